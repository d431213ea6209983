"""The tables: typing, the clipboard, rows, columns and constants."""
