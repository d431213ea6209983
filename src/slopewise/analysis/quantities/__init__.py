"""Single numbers with their uncertainties, as fits give them and formulas use them."""
