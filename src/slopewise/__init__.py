"""Slopewise: fit a line to lab measurements."""

__version__ = "0.1.0"
