"""Differences, derivatives and integrals down a column. Only `diff` takes arrays with gaps."""

import numpy as np

from slopewise.errors import Problem
from slopewise.maths.arrays import Floats
from slopewise.maths.uncertainty.uncertain import Uncertain


def diff(y: Uncertain) -> Uncertain:
    """Return each row minus the one before. The first row is NaN."""
    rows = np.arange(len(y.value))
    return (y - y.take(np.maximum(rows - 1, 0))) * np.where(rows > 0, 1, np.nan)


def check_one_sweep(x: Floats) -> None:
    """Raise a Problem if x jumps back and starts again. It may turn round, as in a loop."""
    steps = np.diff(x) * np.sign(np.median(np.diff(x))) if len(x) > 2 else x[:0]
    jumps = np.flatnonzero(steps[:-1] < -np.ptp(x) / 2)
    if len(jumps) and 3 * (steps < 0).sum() < len(steps):
        raise Problem(
            f"x starts again after {x[jumps[0]]:.6g}, so these rows hold several runs. "
            "Split the table by run, or average the repeats."
        )


def derivative(y: Uncertain, x: Uncertain) -> Uncertain:
    """Return dy/dx in each row, as the slope of the parabola through it and two neighbours.

    This three-point finite difference allows uneven steps. It magnifies noise, and has no value
    where two of the three x are equal. Two rows give the slope of their line.
    """
    count = len(y.value)
    first = np.clip(np.arange(count) - 1, 0, max(0, count - 3))
    neighbours = [np.minimum(first + step, count - 1) for step in range(3)]
    y0, y1, y2 = (y.take(rows) for rows in neighbours)
    x0, x1, x2 = (x.take(rows) for rows in neighbours)
    before = (y1 - y0) / (x1 - x0)
    if count < 3:
        return before
    bend = ((y2 - y1) / (x2 - x1) - before) / (x2 - x0)
    return before + bend * ((x - x0) + (x - x1))


def trapezoids(y: Uncertain, x: Uncertain) -> Uncertain:
    """Return the area (y₀ + y₁)·(x₁ − x₀)/2 between each row and the one before, 0 at the first."""
    before = np.maximum(np.arange(len(y.value)) - 1, 0)
    return (y + y.take(before)) * (x - x.take(before)) / 2


def integral(y: Uncertain, x: Uncertain) -> Uncertain:
    """Return the running integral of y over x by the trapezoid rule, from 0 in the first row.

    It takes y as straight between rows, so it is poor where y bends much within a step.
    """
    pieces = trapezoids(y, x)
    parts = {
        source: np.cumsum(part) if source.is_common else part.running_sum()
        for source, part in pieces.parts.items()
    }
    return Uncertain(np.cumsum(pieces.value), parts)
