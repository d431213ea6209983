"""From bytes to a table, whatever shape it comes in."""
