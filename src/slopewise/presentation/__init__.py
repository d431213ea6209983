"""Rounding, the wording of results, the working, and the scene to draw."""
