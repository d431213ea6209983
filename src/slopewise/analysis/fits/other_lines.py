"""Other straight lines beside the fit: other ideas of best, and the extremes."""

import numpy as np

from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.document.model import models
from slopewise.document.model.document import Conventions
from slopewise.errors import Problem
from slopewise.maths.fits.other_lines import (
    MOST_POINTS,
    Straight,
    extreme_lines,
    least_absolute_line,
    pairwise_line,
)


class NoExtremes(Problem):
    """No line passes through all the error bars, though one may through the first and last."""


def other_lines(
    fitted: Solved, conventions: Conventions
) -> tuple[dict[str, Straight], list[Problem]]:
    """Return the other lines that the series asks for, by name, and why any cannot be drawn."""
    wanted, x, y = fitted.series.compare, fitted.x, fitted.y
    if not wanted:
        return {}, []
    if not fitted.is_straight or not np.ptp(x):
        return {}, [
            Problem("Other lines can be compared only with a straight line through different x.")
        ]
    if len(x) > MOST_POINTS:
        return {}, [Problem(f"Other lines are compared for up to {MOST_POINTS:,} points.")]
    finders = {"pairwise": pairwise_line, "absolute": least_absolute_line}
    notes = []
    with np.errstate(all="ignore"):
        lines: dict[str, Straight] = {
            name: find(x, y) for name, find in finders.items() if name in wanted
        }
        try:
            lines |= _extremes(fitted, conventions) if "extremes" in wanted else {}
        except Problem as problem:
            notes.append(problem.to_keep())
        for name, line in list(lines.items()):
            if not np.isfinite([line.intercept, np.square(y - line.at(x)).sum()]).all():
                del lines[name]
                notes.append(Problem(f"The {name} line is too steep to be calculated."))
    return lines, notes


def half_spread(best: float, one: float, other: float, conventions: Conventions) -> float:
    """Return the uncertainty of `best`, given its values on the two extreme lines.

    By the convention chosen, it is half their difference or the larger distance from `best`.
    """
    if conventions.extremes_spread == "half difference":
        return abs(one - other) / 2
    return max(abs(one - best), abs(other - best))


def _extremes(fitted: Fitted, conventions: Conventions) -> dict[str, Straight]:
    ux, uy = (
        np.zeros(len(fitted.rows)) if v.bars is None else np.nan_to_num(v.bars[fitted.rows])
        for v in (fitted.xs[0], fitted.y_variable)
    )
    boxes = np.array([fitted.x, fitted.y, ux, uy])
    if conventions.extremes_through == "ends":
        boxes = boxes[:, [fitted.x.argmin(), fitted.x.argmax()]]
    if not boxes[2:].any():
        raise Problem("The steepest and shallowest lines need error bars.")
    if fitted.series.model == models.PROPORTIONAL:
        boxes = np.column_stack([boxes, np.zeros(4)])
    found = extreme_lines(*boxes)
    if found is None:
        raise NoExtremes("No straight line passes through all the error bars.")
    if not np.isfinite(found[0].slope):
        raise Problem("The error bars overlap so far in x that there is no steepest line.")
    return dict(zip(("steepest", "shallowest"), found, strict=True))
