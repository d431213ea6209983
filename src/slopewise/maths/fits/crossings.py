"""Where a curve reaches a given height, and how far either way it might."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.formulas.intervals import Interval

_STEPS, _REACH = 3000, 10
_MOST_BRANCHES, _MOST_ROUNDS = 200, 40


CurveFunction = Callable[[Floats], Floats]


def crossings(curve: CurveFunction, heights: Floats, low: float, high: float) -> Floats:
    """Return every x at which a curve has each height, rising, in shape (crossings, heights).

    A height with fewer crossings than another has NaN for the rest. The data run from `low` to
    `high`. Beyond them the curve is followed only for a height that it does not reach among
    them, and only until it turns or jumps. Near crossings then hide any far ones.
    """
    span = high - low
    among = _branches(curve, np.linspace(low - 1e-9 * span, high + 1e-9 * span, _STEPS))
    found = [_on_branch(curve, heights, branch) for branch in among]
    if (wanting := np.isnan([heights * np.nan, *found]).all(axis=0) & ~np.isnan(heights)).any():
        outwards = np.append(0, np.geomspace(1e-4, _REACH, _STEPS)) * span
        beyond = [
            _branches(curve, grid, first_only=True) for grid in (low - outwards, high + outwards)
        ]
        wanted = np.where(wanting, heights, np.nan)
        far = floats([_on_branch(curve, wanted, branch) for side in beyond for branch in side])
        is_near = (far >= low - span) & (far <= high + span)
        found += list(np.where(is_near | ~is_near.any(axis=0), far, np.nan))
    rising = np.sort(floats([heights * np.nan, *found]), axis=0)
    rising[1:][np.diff(rising, axis=0) <= 1e-9 * span] = np.nan  # where two branches meet
    rising = np.sort(rising, axis=0)
    return floats(rising[: max(1, (~np.isnan(rising)).sum(axis=0).max(initial=0))])


def _branches(curve: CurveFunction, grid: Floats, *, first_only: bool = False) -> list[Floats]:
    """The stretches of `grid` along which the curve only rises or only falls."""
    steps = np.diff(curve(grid))
    signs = np.where(np.isfinite(steps), np.sign(steps), 2)
    # A level step goes on in the direction of the one before it.
    signs = signs[np.maximum.accumulate(np.where(signs != 0, np.arange(len(signs)), 0))]
    turns = [0, *(np.flatnonzero(np.diff(signs)) + 1), len(signs)]
    stretches = list(pairwise(turns))[: 1 if first_only else _MOST_BRANCHES]
    return [grid[start : end + 1] for start, end in stretches if abs(signs[start]) == 1]


def _on_branch(curve: CurveFunction, heights: Floats, grid: Floats) -> Floats:
    """The x for each height on one branch, or NaN, by false position within a step of the grid."""
    levels = curve(grid)
    if levels[0] > levels[-1]:
        grid, levels = grid[::-1], levels[::-1]
    found = np.full(len(heights), np.nan)
    reached = np.flatnonzero((heights >= levels[0]) & (heights <= levels[-1]))
    wanted = heights[reached]
    after = np.clip(np.searchsorted(levels, wanted), 1, len(grid) - 1)
    left, right = grid[after - 1], grid[after]
    below, above = levels[after - 1] - wanted, levels[after] - wanted
    rise, x, miss = above - below, left, below
    for _ in range(_MOST_ROUNDS if len(reached) else 0):
        x = np.where(above > below, left - below * (right - left) / (above - below), left)
        miss = curve(x) - wanted
        if not (np.abs(miss) > 1e-11 * rise + 4e-16 * np.abs(wanted)).any():
            break
        is_low = miss < 0
        left, below = np.where(is_low, x, left), np.where(is_low, miss, below)
        right, above = np.where(is_low, right, x), np.where(is_low, above, miss)
    is_met = np.abs(miss) <= 1e-4 * rise + 1e-15 * np.abs(wanted)  # which it is not at a pole
    found[reached[is_met]] = x[is_met]
    return found


def within_band(holds: Callable[[Floats], Mask], x: float, guess: float) -> Interval:
    """Return the interval around x in which `holds` is true.

    An end is infinite if it never fails. `guess` is about how far it reaches, and sets the scale of
    the search.
    """
    outwards, ends = np.geomspace(1e-2, 1e6, _STEPS) * guess, []
    for sign in (-1, 1):
        fails = np.flatnonzero(~holds(x + sign * outwards))
        ends.append(x + sign * float(outwards[fails[0]]) if len(fails) else sign * math.inf)
    return Interval(ends[0], ends[1])
