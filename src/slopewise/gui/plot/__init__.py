"""The live plot and its controls."""
