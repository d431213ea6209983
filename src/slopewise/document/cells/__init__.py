"""What the text of cells and headings means."""
