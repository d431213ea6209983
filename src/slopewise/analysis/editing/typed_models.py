"""Refusing a conversion that would make a typed model a different curve.

In 9.81*x + c, the 9.81 has whatever unit makes the term a y. Nothing says which of a model's
numbers are like that, so the fits before and after are compared instead.
"""

import numpy as np

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.editing.conversions import conversion_of
from slopewise.analysis.fits.points import Solved
from slopewise.document.model import models
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats


def check_same_curves(old: Analysis, new: Analysis) -> None:
    """Raise a Problem if a typed model fits the same points differently in their new units."""
    for series in new.document.series:
        if not isinstance(series.model, models.Custom):
            continue
        earlier = {one.fitted.run.id: one.fitted for one in old.runs.get(series.id, ())}
        for after in (outcome.fitted for outcome in new.runs[series.id]):
            before = earlier.get(after.run.id)
            if isinstance(before, Solved) and isinstance(after, Solved) and _differ(before, after):
                raise Problem(
                    f"The model {series.model.text} would mean something else in the new unit. "
                    "First give its numbers their units, as in 0.1[V/s]*t or exp(-t/1[s])."
                )


def _differ(before: Solved, after: Solved) -> bool:
    """Whether the points have only been converted, and yet their residuals are not the same."""
    if len(before.rows) != len(after.rows) or len(before.xs) != len(after.xs):
        return False
    is_converted, factors = False, []
    for one, other in zip(
        (before.y_variable, *before.xs), (after.y_variable, *after.xs), strict=True
    ):
        change = conversion_of(one, other)
        numbers = one.numbers[before.rows]
        if not _close(
            change.change(numbers) if change else numbers, other.numbers[after.rows], 1e-9
        ):
            return False
        is_converted |= change is not None
        factors.append(change.change.factor if change else 1.0)
    expected = before.fit.residuals * factors[0]
    is_rounding = np.abs(expected - after.fit.residuals).max() < 1e-7 * np.abs(after.y).max()
    return is_converted and not is_rounding and not _close(expected, after.fit.residuals, 1e-3)


def _close(one: Floats, other: Floats, share: float) -> bool:
    """Whether two arrays differ nowhere by more than this share of the largest value."""
    return bool(np.abs(one - other).max() <= share * np.abs(other).max())
