"""Numbers that carry the effect of each source of uncertainty through arithmetic."""
