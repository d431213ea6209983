"""A fit inside a formula: y_at(x) and x_at(y), for one value or for a whole column."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from msgspec import Struct

from slopewise.analysis.quantities.quantity import fit_source
from slopewise.analysis.quantities.scatter import Scatter
from slopewise.maths.arrays import Floats, Indexes, Mask, floats
from slopewise.maths.fits.crossings import inverse
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.uncertainty.uncertain import Source, Uncertain, own_uncertainty

NUDGE = 1e-2
"""The share of its uncertainty by which a constant is moved, to see its effect."""
Nudged = Mapping[Source, tuple[Fit, Fit] | None]
"""The fit with each uncertain constant a little higher and lower, if it can be made."""


class FittedCurve(Struct, frozen=True, eq=False, dict=True):
    """A fit against one x, for reading values off it."""

    key: str
    x: Floats
    """The x of each point that was fitted."""
    y: Floats
    y_bars: Floats | None
    axes: tuple[Meaning, Meaning]
    """The units of x and of y."""
    repeats: int
    """How many readings each point's y is the mean of."""
    y_column: int
    rows: Indexes
    """The rows of that column that were fitted."""
    scatter: Scatter
    nudged: Nudged
    is_straight: bool

    def y_at(self, x: Uncertain) -> Uncertain:
        along = Uncertain(floats(x.value) * 0, x.parts) * self._slope(x.value)
        return self._curve(x.value) + along

    def x_at(self, y: Uncertain) -> Uncertain:
        """NaN where the curve does not reach y, or reaches it twice."""
        fit, heights = self.scatter.fit, np.atleast_1d(floats(y.value))
        low, high = self._range
        if self.is_straight:
            x = low + (heights - fit.curve(floats([[low]]))[0]) / fit.values[-1]
        else:
            x = inverse(lambda at: fit.curve(at[None]), heights, low, high)
        x = x.reshape(np.shape(y.value))
        return Uncertain(x, ((y - self._curve(x)) / self._slope(x)).parts)

    def as_readings(self, y: Uncertain, repeats: int) -> Uncertain:
        """A column of y, each a mean of `repeats`, made as uncertain as the standards are."""
        fit, scale = self.scatter.fit, self.scatter.scale
        scale = math.nan if scale is None else scale
        if fit.method == "ordinary":
            sizes = np.full(len(y.value), math.sqrt(max(1, self.repeats / repeats)))
        else:
            own = own_uncertainty(y)
            sizes = np.where(own > 0, own, self.nearest_bars(y.value))
        parts = {source: part for source, part in y.parts.items() if source.is_common}
        source = Source("reading off", "reading", dof=self.scatter.dof, of_fit=self.key)
        return Uncertain(y.value, parts | {source: sizes * scale})

    def nearest_bars(self, y: Floats) -> Floats:
        """For a weighted fit, the uncertainty at each y, from those of the points either side."""
        fit = self.scatter.fit
        assert self.y_bars is not None
        assert fit.weights is not None
        order = np.argsort(self.y)
        sizes = fit.weights**-0.5 if fit.method == "weighted" else self.y_bars
        return np.interp(y, self.y[order], sizes[order])

    def is_beyond_the_data(self, x: Floats) -> Mask:
        low, high = self._range
        return (x < low - 1e-9 * (high - low)) | (x > high + 1e-9 * (high - low))

    @cached_property
    def _range(self) -> tuple[float, float]:
        return float(self.x.min()), float(self.x.max())

    def _slope(self, x: Floats) -> Floats:
        fit, (low, high) = self.scatter.fit, self._range
        if self.is_straight:
            return floats(fit.values[-1])
        return fit.slope_at(np.atleast_1d(x), high - low or 1).reshape(np.shape(x))

    def _curve(self, x: Floats) -> Uncertain:
        fit, at, shape = self.scatter.fit, np.atleast_1d(floats(x))[None], np.shape(x)
        parts = {fit_source(self.key, j): part for j, part in enumerate(fit.curve_factor(at).T)}
        for source, pair in self.nudged.items():
            moved = pair[0].curve(at) - pair[1].curve(at) if pair else at[0] * np.nan
            parts[source] = moved / (2 * NUDGE)
        shaped = {source: part.reshape(shape) for source, part in parts.items()}
        return Uncertain(fit.curve(at).reshape(shape), shaped)
