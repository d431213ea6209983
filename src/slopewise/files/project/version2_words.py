"""From the English that version 2 used as keys to the ids of version 3.

The tables hold the words as version 2 wrote them, whatever the program says today.
"""

import re
from collections.abc import Iterator

from slopewise.files.project import version2
from slopewise.structs import replace

WORDS = {
    "measurements": "measurements",
    "least-squares line": "fitted_line",
    "least-squares plane": "fitted_plane",
    "least-squares curve": "fitted_curve",
    "mean": "mean",
    "R²": "r_squared",
    "R² (uncentred)": "r_squared_uncentred",
    "error bars": "error_bars",
    "left out": "left_out",
    "mean point": "mean_point",
    "weighted mean": "weighted_mean",
    "95% confidence band": "band",
    "residuals": "residuals",
    "some residuals": "some_residuals",
    "pairwise slopes": "pairwise",
    "least absolute": "absolute",
    "steepest": "steepest",
    "shallowest": "shallowest",
    "read off": "read_off",
    "unknowns": "unknowns",
    "crossing": "crossing",
    "the line that is met": "line_met",
    "area": "area",
    "normal curve": "normal",
    "Poisson distribution": "poisson",
    "points that a log axis cannot show": "off_a_log_axis",
    "unknowns beyond the plot": "unknowns_beyond",
    "your line": "own_line",
    "its squares": "own_squares",
    "its residuals": "own_residuals",
    "the sum if E were 0": "sum_through_mean",
    "sum of squares": "sum_of_squares",
    "weighted sum of squares": "weighted_sum",
    "at": "at",
    "from": "from",
    "to": "to",
    "mean of": "mean_of",
    "extrapolated": "extrapolated",
    "from the extremes": "from_extremes",
    "lopsided": "lopsided",
    "unbounded": "unbounded",
    "below": "below",
    "above": "above",
    "or above": "or_above",
    "any value": "any_value",
}
ROUTES = {
    "From sums": "sums",
    "From means": "means",
    "By calculus": "calculus",
    "Through the mean point": "mean_point",
    "By completing the square": "completed_square",
    "The mean": "mean",
    "The centred normal equations": "normal_equations",
    "What is minimised": "minimised",
    "The fit": "no_fit",
}


def graph_with_ids(graph: version2.Graph) -> version2.Graph:
    """Return a graph of version 2 with the student's words keyed by ids."""
    words = dict(_with_ids(dict(graph.lettering.words)))
    return replace(graph, lettering=replace(graph.lettering, words=tuple(words.items())))


def report_with_ids(report: version2.Report) -> version2.Report:
    """Return a report of version 2 with an id as its route. An unknown title means the first."""
    if report.route is None:
        return report
    return replace(report, route=ROUTES.get(report.route, ""))


def _with_ids(old: dict[str, str]) -> Iterator[tuple[str, str]]:
    for english, own in old.items():
        if english in WORDS:
            yield WORDS[english], own
            if english == "mean":  # it named both the line and the parameter
                yield "name:mean", own
        elif re.fullmatch(r"[\d,]+ runs", english):  # the count is no longer part of the words
            yield "runs", re.sub(r"^[\d,]+ ", "", own)
        elif english == "the x":  # "the x-intercept" was reworded in two halves
            yield "x_intercept", f"{own}-{old.get('intercept', 'intercept')}"
        else:
            yield f"name:{english}", own
