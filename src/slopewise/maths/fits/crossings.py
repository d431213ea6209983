"""Where a curve reaches a given height, and how far either way it might."""

import math
from collections.abc import Callable
from itertools import pairwise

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
    branches = (_one_branch(gap, grid) for grid in (low - outwards, high + outwards))
    found = [x for branch in branches for x in _on_grid(gap, branch, height)]
    near = [x for x in found if low - span <= x <= high + span]
    return near or found


def inverse(curve: Callable[[Floats], Floats], heights: Floats, low: float, high: float) -> Floats:
    """Like `crossings` for many heights at once, with NaN for any that has none, or several."""
    outwards = np.append(0, np.geomspace(1e-4, _REACH, _STEPS)) * (high - low)
    beyond = [_one_branch(curve, grid) for grid in (low - outwards, high + outwards)]
    grid = np.linspace(low, high, _STEPS)
    rising = np.diff(curve(grid)) > 0
    turns = [0, *(np.flatnonzero(rising[:-1] != rising[1:]) + 1), _STEPS - 1]
    among = [grid[start : end + 1] for start, end in pairwise(turns)]
    found, count = np.full(len(heights), np.nan), np.zeros(len(heights), int)
    for branches in (among, beyond):
        wanting = count == 0
        for branch in (branch for branch in branches if len(branch) > 1):
            x = _on_branch(curve, heights, branch)
            hit = wanting & ~np.isnan(x)
            found[hit], count = x[hit], count + hit
    return np.where(count == 1, found, np.nan)


def _on_branch(curve: Callable[[Floats], Floats], heights: Floats, grid: Floats) -> Floats:
    """The curve only rises, or only falls, along `grid`."""
    levels = curve(grid)
    order = np.argsort(levels)
    grid, levels = grid[order], levels[order]
    after = np.clip(np.searchsorted(levels, heights), 1, len(grid) - 1)
    run = (grid[after] - grid[after - 1]) / (levels[after] - levels[after - 1])
    x = np.interp(heights, levels, grid, left=np.nan, right=np.nan)
    for _ in range(5):
        x = x + (heights - curve(x)) * run
    return x


def within_band(holds: Callable[[Floats], Mask], x: float, guess: float) -> Interval:
    """The stretch around x in which `holds` is true. `guess` is about how far it reaches."""
    outwards, ends = np.geomspace(1e-2, 1e6, _STEPS) * guess, []
    for sign in (-1, 1):
        fails = np.flatnonzero(~holds(x + sign * outwards))
        ends.append(x + sign * float(outwards[fails[0]]) if len(fails) else sign * math.inf)
    return Interval(ends[0], ends[1])


def _one_branch(gap: Gap, grid: Floats) -> Floats:
    """It ends where the curve turns back, jumps at a pole, or has no value."""
    steps = np.diff(gap(grid))
    ends = np.flatnonzero(~(steps * np.sign(steps[0]) >= 0))
    return grid[: ends[0] + 1] if len(ends) else grid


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
