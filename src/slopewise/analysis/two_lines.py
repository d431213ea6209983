"""Two straight lines compared: whether their slopes differ, and where they cross."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from slopewise.analysis.fitting import Fitted
from slopewise.analysis.quantities import Quantity, fit_parts, quantity
from slopewise.document.numbers import LARGEST
from slopewise.maths.arrays import floats
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.propagation import Uncertain


@dataclass(frozen=True)
class TwoLines:
    first: int
    second: int
    obstacle: str = ""
    difference: Quantity | None = None
    """The second slope minus the first."""
    crossing: tuple[Quantity, Quantity] | None = None


def compare_lines(fits: Sequence[Fitted]) -> list[TwoLines]:
    """Each straight line with the next."""
    lines = [i for i, one in enumerate(fits) if one.is_straight and isinstance(one.fit, Fit)]
    return [_compare(i, j, fits[i], fits[j]) for i, j in pairwise(lines)]


def _compare(i: int, j: int, first: Fitted, second: Fitted) -> TwoLines:
    x, y = first.xs[0], first.y_variable
    if (x.unit, y.unit) != (second.xs[0].unit, second.y_variable.unit):
        return TwoLines(i, j, "their units differ")
    if first.series.y == second.series.y and np.isin(first.rows, second.rows).any():
        return TwoLines(i, j, "they share points, so they are not independent")
    one, other = first.fit, second.fit
    assert isinstance(one, Fit)
    assert isinstance(other, Fit)
    solved, slopes = {i: one, j: other}, (float(one.values[-1]), float(other.values[-1]))
    gap = slopes[1] - slopes[0]
    parts = fit_parts(i, -one.factor[-1]) | fit_parts(j, other.factor[-1])
    difference = quantity("difference", Uncertain(gap, parts), first.unit_of("slope"), solved)
    at = floats([[one.mean_point[0]]])
    with np.errstate(all="ignore"):
        at = at + (one.curve(at) - other.curve(at)) / gap
        if not abs(at.item()) < LARGEST:
            return TwoLines(i, j, "", difference)
        moves = one.curve_factor(at)[0] / gap, -other.curve_factor(at)[0] / gap
    along = Uncertain(at.item(), fit_parts(i, moves[0]) | fit_parts(j, moves[1]))
    # Raising one line slides the crossing along the other.
    heights = fit_parts(i, moves[0] * slopes[1]) | fit_parts(j, moves[1] * slopes[0])
    up = Uncertain(one.curve(at)[0], heights)
    crossing = quantity(x.name, along, x.unit, solved), quantity(y.name, up, y.unit, solved)
    return TwoLines(i, j, "", difference, crossing)
