"""The functions that reach beyond one row, and how many arguments each takes."""

RUNNING = {"diff": 1, "derivative": 2, "integral": 2}
"""These give a value in each row from its neighbours. The numbers count their arguments."""
PLACES = {"area": 2, "peak_area": 2, "steepest": 2, "peak": 2, "trough": 2, "meets": 3}
SUMMARIES = dict.fromkeys(["first", "last", "min", "max", "sum", "mean", "sd", "count"], 1) | PLACES
"""These give one value for all the rows."""
FROM_A_FIT = {"x_at": 1, "y_at": 1}
BEYOND_THE_ROW = RUNNING | SUMMARIES | FROM_A_FIT
IN_ROW_ORDER = (*RUNNING, "first", "last", "area", "peak_area", "meets")
COMPARISONS = ("=", "≠", "<", "≤", ">", "≥")
ROW = "row"
"""The name of each row's number."""
