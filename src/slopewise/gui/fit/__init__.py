"""Choosing what is fitted, and how."""
