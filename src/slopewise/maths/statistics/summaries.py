"""One value from a whole column. Its arrays have no gaps, and at least one row."""

import math

import numpy as np
from msgspec import Struct

from slopewise.maths.statistics.means import Means
from slopewise.maths.statistics.running import trapezoids
from slopewise.maths.uncertainty.mean import MeanOfRepeats
from slopewise.maths.uncertainty.uncertain import Uncertain


class Summary(Struct, frozen=True, eq=False):
    """One value that is taken from a column, with how the column's errors move it."""

    value: float
    effects: Uncertain
    """An array whose sum moves, to first order, as the value does."""
    spread: float = 0.0
    """A further uncertainty, which no source accounts for."""
    dof: float = math.inf
    mean: MeanOfRepeats | None = None


def summary(function: str, y: Uncertain) -> Summary:
    """Return the count, sum, sd, first, last, min or max of y, as named by `function`."""
    values, count = y.value, len(y.value)
    if function == "count":
        return Summary(count, Uncertain(values))
    if function == "sum":
        return Summary(values.sum(), y)
    if function == "sd":
        offsets = values - values[0] - np.mean(values - values[0])
        sd = np.sqrt(offsets @ offsets / (count - 1))
        return Summary(sd, y * np.nan_to_num(offsets / ((count - 1) * sd)))
    row = {"first": 0, "last": count - 1, "min": values.argmin(), "max": values.argmax()}[function]
    return Summary(values[row], y.take(np.array([row])))


def mean_of_repeats(y: Uncertain, means: Means) -> Summary:
    """Return the mean of y as a Summary, with the uncertainty that the rule for means gave it.

    `means` has that mean as its one set.
    """
    mean, effects = means.one(0), y * means.shares
    if mean.case in ("weighted", "counts", "single"):  # the readings' own errors make its own
        extra = math.sqrt(max(0, np.nan_to_num(mean.uncertainty**2 - mean.textbook**2)))
        return Summary(mean.value, effects, extra, mean.dof, mean)
    common = {source: part for source, part in effects.parts.items() if source.is_common}
    return Summary(mean.value, Uncertain(effects.value, common), mean.uncertainty, mean.dof, mean)


def mean_as_a_shift(y: Uncertain, means: Means) -> Summary:
    """Return the mean of y for a use such as y - mean(y), where y's spread is no error of it.

    Only the readings' own uncertainties move it. `means` has that mean as its one set.
    """
    return Summary(float(means.value[0]), y * means.shares)


def area(y: Uncertain, x: Uncertain) -> Summary:
    """Return the area under y against x, by the trapezoid rule.

    It is the same whether x rises or falls down the table. If x turns round, the way back counts
    against the way out, so that a loop gives the area that it encloses.
    """
    only_falls = bool((np.diff(x.value) <= 0).all())
    return summary("sum", trapezoids(y, x * -1 if only_falls else x))


def peak_area(y: Uncertain, x: Uncertain) -> Summary:
    """Return the area of y above the straight line from the first row to the last.

    It is found by the trapezoid rule.
    """
    first = np.zeros(len(y.value), np.intp)
    last = np.full(len(y.value), len(y.value) - 1)
    share = (x - x.take(first)) / (x.take(last) - x.take(first))
    return area(y - y.take(first) - (y.take(last) - y.take(first)) * share, x)
