"""The formula language: its grammar, its units, and carrying uncertainties through it."""
