"""Lines that are best in some other sense than least squares. All are exact, none sampled."""

from typing import NamedTuple

import numpy as np

from slopewise.maths.arrays import Floats

MOST_POINTS = 5000
"""The most points to find these lines for, since the work grows with the square of the number."""
_BLOCK = 100


class Straight(NamedTuple):
    """A line by its slope and a point on it, which keeps its digits far from the origin."""

    slope: float
    x: float
    y: float

    @property
    def intercept(self) -> float:
        rise = self.slope * self.x
        return self.y - rise if abs(self.y - rise) > 1e-14 * abs(rise) else 0.0

    def at(self, x: Floats) -> Floats:
        return self.y + self.slope * (x - self.x)


def pairwise_line(x: Floats, y: Floats) -> Straight:
    """Return the line through the mean point with the average slope of all pairs of points.

    The slope is the mean of (yⱼ − yᵢ)/(xⱼ − xᵢ) over the pairs whose x differ, and there must be
    one. Unlike the Theil–Sen median of those slopes, it can be thrown far off by two points with
    nearly the same x.
    """
    order = np.argsort(x)
    x, y = x[order], y[order]
    total, pairs = 0.0, 0
    for start in range(0, len(x), _BLOCK):
        rows = slice(start, start + _BLOCK)
        run = x[start:] - x[rows, None]
        rise = y[start:] - y[rows, None]
        ahead = run > 0
        total += float(np.divide(rise, run, out=rise, where=ahead).sum(where=ahead))
        pairs += int(np.count_nonzero(ahead))
    return Straight(total / pairs, float(x.mean()), float(y.mean()))


def least_absolute_line(x: Floats, y: Floats) -> Straight:
    """Return the line of least absolute deviations, which minimises Σ|y − line|.

    It resists outliers in y, but not points far out in x, and it need not be unique. At least two x
    must differ.

    Some best line passes through two points, and the best line through one given point has the
    weighted median of the slopes to the others. So turn the line about each point on it in turn.
    The sum is convex: when no turn lowers it, nothing does.
    """
    best, least = Straight(0.0, 0.0, 0.0), np.inf
    pivots = [int(np.argsort(x)[len(x) // 2])]
    while pivots and least:
        pivot = pivots.pop()
        run, rise = x - x[pivot], y - y[pivot]
        slopes, weights = rise[run != 0] / run[run != 0], np.abs(run[run != 0])
        order = np.argsort(slopes)
        reach = np.cumsum(weights[order])
        slope = float(slopes[order[np.searchsorted(reach, reach[-1] / 2)]])
        misses = np.abs(rise - slope * run)
        if (total := misses.sum()) < least * (1 - 1e-13):
            best, least = Straight(slope, float(x[pivot]), float(y[pivot])), total
            on_line = np.flatnonzero(misses <= 1e-9 * (np.abs(rise) + np.ptp(y)))
            pivots = on_line[np.unique(x[on_line], return_index=True)[1]].tolist()
    return best


def extreme_lines(x: Floats, y: Floats, ux: Floats, uy: Floats) -> tuple[Straight, Straight] | None:
    """Return the steepest and the shallowest line through every error box, or None if none fits.

    A point's box is x ± ux by y ± uy. Slopes are infinite if the boxes overlap so much in x that
    nothing limits them.
    """
    found: list[Straight] = []
    slack = 1e-13 * float(np.abs(y).max() + uy.max())
    for sign in (1, -1):  # falling lines are rising lines in a mirror
        top, bottom = sign * y + uy, sign * y - uy
        least, most = 0.0, np.inf
        for start in range(0, len(x), _BLOCK):
            # A rising line passes below one box's top left corner and above another's bottom right.
            rows = slice(start, start + _BLOCK)
            run, rise = (x - ux)[rows, None] - (x + ux), top[rows, None] - bottom
            with np.errstate(all="ignore"):
                slopes = rise / run
            most = min(most, slopes.min(where=run > 0, initial=np.inf))
            least = max(least, slopes.max(where=run < 0, initial=0))
            most = -np.inf if ((run == 0) & (rise < -slack)).any() else most
        if least <= most + slack / np.ptp(x):
            for slope in (float(least), float(most)):
                touch = int(np.argmin(top - slope * (x - ux - x[0]))) if slope < np.inf else 0
                found.append(
                    Straight(sign * slope, float((x - ux)[touch]), sign * float(top[touch]))
                )
    if not found:
        return None
    low, high = min(found), max(found)
    return (low, high) if abs(low.slope) > abs(high.slope) else (high, low)
