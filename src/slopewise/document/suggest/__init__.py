"""What the student probably wants, judged from the names and cells of a table."""
