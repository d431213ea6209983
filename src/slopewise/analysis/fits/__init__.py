"""The fit of one series or one run, and the lines that are held against it."""
