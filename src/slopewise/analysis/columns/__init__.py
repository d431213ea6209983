"""A table's columns as numbers, with their units and uncertainties."""
