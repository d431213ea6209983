"""One value from a whole column. Its arrays have no gaps, and at least one row."""

import math

import numpy as np
from msgspec import Struct

from slopewise.maths.statistics.distributions import chi_squared_tail
from slopewise.maths.statistics.running import trapezoids
from slopewise.maths.uncertainty.uncertain import Uncertain, combine

_LEVEL = 0.01


class Summary(Struct, frozen=True, eq=False):
    value: float
    effects: Uncertain
    """An array whose sum moves, to first order, as the value does."""
    spread: float = 0.0
    """A further uncertainty, which no source accounts for."""
    dof: float = math.inf


def summary(function: str, y: Uncertain) -> Summary:
    values, count = y.value, len(y.value)
    if function == "count":
        return Summary(count, Uncertain(values))
    if function == "sum":
        return Summary(values.sum(), y)
    if function == "mean":
        return Summary(values[0] + np.mean(values - values[0]), y / count)
    if function == "sd":
        offsets = values - values[0] - np.mean(values - values[0])
        sd = np.sqrt(offsets @ offsets / (count - 1))
        return Summary(sd, y * np.nan_to_num(offsets / ((count - 1) * sd)))
    row = {"first": 0, "last": count - 1, "min": values.argmin(), "max": values.argmax()}[function]
    return Summary(values[row], y.take(np.array([row])))


def mean_of_repeats(y: Uncertain) -> Summary:
    """Their standard error counts, if they have no uncertainties or scatter far more than those."""
    mean, count = summary("mean", y), len(y.value)
    if count < 2:
        return mean
    scatter = summary("sd", y).value ** 2
    stated = float(np.mean(own_uncertainty(y) ** 2))
    if math.isnan(stated):
        return mean
    if stated and not chi_squared_tail((count - 1) * scatter / stated, count - 1) < _LEVEL:
        return mean
    return Summary(mean.value, mean.effects, math.sqrt((scatter - stated) / count), count - 1)


def area(y: Uncertain, x: Uncertain) -> Summary:
    return summary("sum", trapezoids(y, x))


def peak_area(y: Uncertain, x: Uncertain) -> Summary:
    """Above the straight line from the first row to the last."""
    first = np.zeros(len(y.value), np.intp)
    last = np.full(len(y.value), len(y.value) - 1)
    share = (x - x.take(first)) / (x.take(last) - x.take(first))
    return area(y - y.take(first) - (y.take(last) - y.take(first)) * share, x)


def own_uncertainty(y: Uncertain) -> np.ndarray:
    """Of each row, without what is common to all."""
    return np.asarray(combine(part for source, part in y.parts.items() if not source.is_common))
