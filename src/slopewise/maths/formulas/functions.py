"""The functions that reach beyond one row, and how many arguments each takes."""

RUNNING = {"diff": 1, "derivative": 2, "integral": 2}
"""The functions that give each row a value from its neighbours, with their argument counts."""
PLACES = {"area": 2, "peak_area": 2, "steepest": 2, "peak": 2, "trough": 2, "meets": 3}
SUMMARIES = dict.fromkeys(["first", "last", "min", "max", "sum", "mean", "sd", "count"], 1) | PLACES
"""The functions that give one value for all the rows, with their argument counts."""
AVERAGES = ("mean", "sd")
"""The summaries that pass over rows which are left out of a fit, even in a column."""
LOGARITHMS = ("ln", "log10", "log2")
FROM_A_FIT = {"x_at": 1, "y_at": 1}
BEYOND_THE_ROW = RUNNING | SUMMARIES | FROM_A_FIT
IN_ROW_ORDER = (*RUNNING, "first", "last", "area", "peak_area", "meets")
COMPARISONS = ("=", "≠", "<", "≤", ">", "≥")
ROW = "row"
"""The name by which a formula refers to each row's number."""
