"""Places in the data themselves: the steepest point, a peak, and where two columns meet.

Noisy data are averaged in blocks, which double in size until the place stands clear of the noise.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.statistics.summaries import Summary
from slopewise.maths.uncertainty.uncertain import Uncertain, own_uncertainty

_CLEAR = 12
"""A feature must stand out from its neighbours by this many times its noise."""
_FEWEST_BLOCKS, _FEWEST_FOR_NOISE = 8, 12


class _Spot(NamedTuple):
    blocks: slice
    """The three or four blocks of rows that decide the place."""
    contrast: float
    """How far the place stands out from its neighbours, as a difference in y."""
    doubt: float
    """The uncertainty in x that comes of having no readings between the blocks."""


def steepest(y: Uncertain, x: Uncertain) -> Summary:
    """Return the x at which y is steepest, where its second derivative passes through 0.

    This is the top of the parabola through the steepest slope between neighbouring rows and the
    slopes either side. Raises a Problem with fewer than four different x, or if the place is at the
    very end of the data.
    """
    return _placed(y, x, _steepest_spot, lambda y, x: _top(*_slopes(y, x)), "steepest point")


def peak(y: Uncertain, x: Uncertain) -> Summary:
    """Return the x at the top of the parabola through the highest row and its neighbours.

    This is known as parabolic interpolation. Raises a Problem with fewer than four different x, or
    if the highest row is at the very end of the data.
    """
    return _placed(y, x, _highest_spot, _top, "peak")


def trough(y: Uncertain, x: Uncertain) -> Summary:
    """Return the x at the bottom of the parabola through the lowest row and its neighbours."""
    return _placed(y * -1, x, _highest_spot, _top, "trough")


def meets(one: Uncertain, other: Uncertain, wanted: Uncertain) -> Summary:
    """Return the value of `wanted`, interpolated linearly to where `one` equals `other`.

    Raises a Problem if the two never cross, or cross more often than noise explains.
    """
    gap = one - other
    noise, below = noise_of(gap.value), gap.value < 0
    before = np.flatnonzero(below[:-1] != below[1:])
    if not len(before):
        raise Problem("The two do not meet.")
    if np.abs(gap.value[before[0] + 1 : before[-1] + 1]).max(initial=0) > 5 * noise:
        raise Problem("The two meet more than once. Say which rows to look at, with where.")
    row = before[[len(before) // 2]]
    g0, g1 = gap.take(row), gap.take(row + 1)
    w0, w1 = wanted.take(row), wanted.take(row + 1)
    found = w0 + (w1 - w0) * g0 / (g0 - g1)
    spread = np.ptp(wanted.value[before]) / 2
    if not own_uncertainty(gap).any():
        along = (w1.value - w0.value) / (g1.value - g0.value)
        spread = math.hypot(spread, noise * along[0], noise_of(wanted.value))
    return Summary(found.value[0], found, spread)


def noise_of(values: Floats) -> float:
    """Estimate the standard deviation of the noise in a series, or return 0 for too few values.

    The estimate is the median size of the third differences, divided by 0.6745·√20. A smooth curve
    hardly has any, but one that bends sharply from row to row is mistaken for noise.
    """
    if len(values) < _FEWEST_FOR_NOISE:
        return 0.0
    sizes = np.abs(np.diff(values, 3)) / math.sqrt(20)
    if typical := np.median(sizes):
        return float(typical / 0.6745)
    flickers = np.mean(sizes > 0) > 0.2  # in the last digit of a coarse instrument
    return float(sizes.std()) if flickers else 0.0


def _placed(
    y: Uncertain,
    x: Uncertain,
    find: Callable[[Floats, Floats, float], _Spot],
    position: Callable[[Floats, Floats], float],
    what: str,
) -> Summary:
    distinct, rank = np.unique(x.value, return_inverse=True)
    if len(distinct) < 4:
        raise Problem(f"To find a {what} takes at least four different values of x.")
    noise, size = noise_of(np.bincount(rank, y.value) / np.bincount(rank)), 1
    while True:
        block = rank // size
        counts = np.bincount(block)
        heights, places = (np.bincount(block, one.value) / counts for one in (y, x))
        spot = find(heights, places, noise / math.sqrt(size))
        if spot.contrast >= _CLEAR * noise / math.sqrt(size) or len(counts) < 2 * _FEWEST_BLOCKS:
            break
        size *= 2
    if spot.blocks.start < 0 or spot.blocks.stop > len(counts):
        raise Problem(f"There is no {what} inside these rows: it is at their very end.")
    near = heights[spot.blocks], places[spot.blocks]
    if not np.isfinite(value := position(*near)):
        raise Problem(f"These rows have no {what}.")
    by_y, by_x = np.zeros((2, len(counts)))
    by_y[spot.blocks] = _gradient(lambda moved: position(moved, near[1]), near[0])
    by_x[spot.blocks] = _gradient(lambda moved: position(near[0], moved), near[1])
    by_y, by_x = (by_y / counts)[block], (by_x / counts)[block]
    from_noise = 0.0 if own_uncertainty(y).any() else noise * float(np.linalg.norm(by_y))
    return Summary(value, y * by_y + x * by_x, math.hypot(spot.doubt, from_noise))


def _steepest_spot(y: Floats, x: Floats, noise: float) -> _Spot:
    rises, runs = np.abs(np.diff(y)), np.diff(x)
    at = int(((rises - 3 * noise) / runs).argmax())
    slopes = rises / runs
    while slopes[near := _around(at)].max() > slopes[at]:
        at = near.start + int(slopes[near].argmax())
    beside = np.delete(slopes[near], at - near.start).mean()
    sharpness = 1 - beside / slopes[at] if slopes[at] else 1.0
    return _Spot(slice(at - 1, at + 3), sharpness * rises[at], sharpness * runs[at] / math.sqrt(12))


def _highest_spot(y: Floats, x: Floats, _noise: float) -> _Spot:
    at = int(y.argmax())
    near = _around(at)
    drop = y[at] - np.delete(y[near], at - near.start).mean()
    sharpness = drop / np.ptp(y) if drop else 1.0
    return _Spot(slice(at - 1, at + 2), drop, sharpness * np.ptp(x[near]) / 2 / math.sqrt(12))


def _around(at: int) -> slice:
    return slice(max(0, at - 1), at + 2)


def _slopes(y: Floats, x: Floats) -> tuple[Floats, Floats]:
    """Return the slopes between neighbouring points, and the x midway between each pair."""
    return np.diff(y) / np.diff(x), (x[:-1] + x[1:]) / 2


def _top(y: Floats, x: Floats) -> float:
    """Return the x at which the parabola through three points turns."""
    (left, right), (start, end) = _slopes(y, x)
    return float(start + (end - start) * left / (left - right))


def _gradient(function: Callable[[Floats], float], at: Floats) -> Floats:
    steps = 1e-5 * (np.ptp(at) or 1) * np.eye(len(at))
    return floats(
        [(function(at + step) - function(at - step)) / (2 * step.sum()) for step in steps]
    )
