"""Results, notes and tables as text."""
