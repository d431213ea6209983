"""The command line: a second door to the same code, with no Qt."""
