"""Arrays in, numbers out: fits, formulas, propagation and units."""
