"""A fit as a function of x, and of y, for one value or for a whole column."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from msgspec import Struct

from slopewise.analysis.quantities.quantity import fit_source
from slopewise.analysis.quantities.scatter import Scatter
from slopewise.document.cells.numbers import LARGEST
from slopewise.maths.arrays import Floats, Indexes, Mask, floats
from slopewise.maths.fits.crossings import crossings
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.uncertainty.uncertain import Source, Uncertain

NUDGE = 1e-2
"""The share of its uncertainty by which a constant is moved, to see its effect."""
Nudged = Mapping[Source, tuple[Fit, Fit] | None]
"""The fit with each uncertain constant a little higher and lower, if it can be made."""


class FittedCurve(Struct, frozen=True, eq=False, dict=True):
    """A fit against one x, with what is needed to read values off it."""

    key: str
    x: Floats
    """The x of each point that was fitted."""
    y: Floats
    y_bars: Floats | None
    axes: tuple[UnitInfo, UnitInfo]
    """The units of x and of y."""
    repeats: int
    """How many readings each point's y is the mean of."""
    y_column: int
    rows: Indexes
    """The rows of the y column that were fitted."""
    scatter: Scatter
    nudged: Nudged
    is_straight: bool

    def y_at(self, x: Uncertain) -> Uncertain:
        """Return the curve's y at each x, with the uncertainty from both the fit and x."""
        along = Uncertain(floats(x.value) * 0, x.parts) * self.slope_at(x.value)
        return self.height_at(x.value) + along

    def x_at(self, y: Uncertain) -> Uncertain:
        """Return the x at which the curve has each y, with its uncertainty to first order.

        It is NaN where there is no such x, or several.
        """
        found = self.crossings(np.atleast_1d(floats(y.value)))
        x = np.where(np.isnan(found[1:]).all(axis=0), found[0], np.nan).reshape(np.shape(y.value))
        return Uncertain(x, ((y - self.height_at(x)) / self.slope_at(x)).parts)

    def crossings(self, heights: Floats) -> Floats:
        """Return every x at which the curve has each height, with shape (crossings, heights).

        Spare places hold NaN. A level stretch gives no crossing.
        """
        fit, (low, high) = self.scatter.fit, self.span
        if self.is_straight:
            x = low + (heights - fit.curve(floats([[low]]))[0]) / fit.values[-1]
            return np.where(np.abs(x) <= LARGEST, x, np.nan)[None]
        found = crossings(lambda at: fit.curve(at[None]), heights, low, high)
        rises = np.abs(self.slope_at(found)) * (high - low)
        is_level = ~(rises > 1e-9 * np.where(heights == 0, np.ptp(self.y), np.abs(heights)))
        return np.where(is_level, np.nan, found)

    def is_beyond_the_data(self, x: Floats) -> Mask:
        low, high = self.span
        return (x < low - 1e-9 * (high - low)) | (x > high + 1e-9 * (high - low))

    @cached_property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest x that were fitted."""
        return float(self.x.min()), float(self.x.max())

    def slope_at(self, x: Floats) -> Floats:
        fit, (low, high) = self.scatter.fit, self.span
        if self.is_straight:
            return floats(fit.values[-1])
        return fit.slope_at(np.ravel(x), high - low or 1).reshape(np.shape(x))

    def height_at(self, x: Floats) -> Uncertain:
        """Return the curve's y at an exact x, with the uncertainty from the fit and constants."""
        fit, at, shape = self.scatter.fit, np.atleast_1d(floats(x))[None], np.shape(x)
        parts = {fit_source(self.key, j): part for j, part in enumerate(fit.curve_factor(at).T)}
        for source, pair in self.nudged.items():
            moved = pair[0].curve(at) - pair[1].curve(at) if pair else at[0] * np.nan
            parts[source] = moved / (2 * NUDGE)
        shaped = {source: part.reshape(shape) for source, part in parts.items()}
        return Uncertain(fit.curve(at).reshape(shape), shaped)
