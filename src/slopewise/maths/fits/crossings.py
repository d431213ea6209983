"""Where a curve reaches a given height, and how far either way it might."""

import math
from collections.abc import Callable

import numpy as np

from slopewise.maths.arrays import Floats, Mask
from slopewise.maths.formulas.intervals import Interval

Gap = Callable[[Floats], Floats]
"""The curve less the height that is sought."""
_STEPS, _REACH = 3000, 10


def crossings(gap: Gap, low: float, high: float, height: float) -> list[float]:
    """Those among the data, or else nearby on the same branch. `height` is the range of y."""
    span = high - low
    if found := _on_grid(gap, np.linspace(low - 1e-9 * span, high + 1e-9 * span, _STEPS), height):
        return found
    outwards = np.append(0, np.geomspace(1e-4, _REACH, _STEPS)) * span
    found = [x for grid in (low - outwards, high + outwards) for x in _beyond(gap, grid, height)]
    near = [x for x in found if low - span <= x <= high + span]
    return near or found


def within_band(holds: Callable[[Floats], Mask], x: float, guess: float) -> Interval:
    """The stretch around x in which `holds` is true. `guess` is about how far it reaches."""
    outwards, ends = np.geomspace(1e-2, 1e6, _STEPS) * guess, []
    for sign in (-1, 1):
        fails = np.flatnonzero(~holds(x + sign * outwards))
        ends.append(x + sign * float(outwards[fails[0]]) if len(fails) else sign * math.inf)
    return Interval(ends[0], ends[1])


def _beyond(gap: Gap, grid: Floats, height: float) -> list[float]:
    """The branch ends where the curve turns back, jumps at a pole, or has no value."""
    steps = np.diff(gap(grid))
    ends = np.flatnonzero(~(steps * np.sign(steps[0]) >= 0))
    return _on_grid(gap, grid[: ends[0] + 1] if len(ends) else grid, height)


def _on_grid(gap: Gap, grid: Floats, height: float) -> list[float]:
    gaps = gap(grid)
    before = np.flatnonzero(((gaps[:-1] < 0) != (gaps[1:] < 0)) & np.isfinite(np.diff(gaps)))
    if not len(before):
        return []
    left, right = grid[before], grid[before + 1]
    for _ in range(60):
        middle = (left + right) / 2
        same = (gap(middle) < 0) == (gaps[before] < 0)
        left, right = np.where(same, middle, left), np.where(same, right, middle)
    return list(left[np.abs(gap(left)) <= 1e-6 * height].tolist())  # a pole changes sign too
