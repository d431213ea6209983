"""Figures, reports and text for handing in."""
