"""Which uncertainty of a fit is the one to quote: the textbook's, or a wider one."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Indexes, floats
from slopewise.maths.fits.diagnostics import LEVEL
from slopewise.maths.fits.fit import Fit
from slopewise.maths.statistics.distributions import chi_squared_tail
from slopewise.maths.statistics.drift import Drift, find_drift
from slopewise.maths.uncertainty.mean import MeanOfRepeats


class Scatter(Struct, frozen=True, eq=False):
    """How a fit's points scatter about it, which decides the uncertainty to quote."""

    fit: Fit
    chance: float | None
    """The chance of a χ² this large if the error bars are right, or None if there is no χ²."""
    drift: Drift | None
    cells: Mapping[int, Indexes]
    """The readings whose errors make this scatter: by the id of each column, their rows."""

    mean: MeanOfRepeats | None = None
    """For the Mean model, the one rule for means decides the uncertainty of its parameter."""

    @staticmethod
    def of_mean(fit: Fit, mean: MeanOfRepeats, cells: Mapping[int, Indexes]) -> "Scatter":
        """Return the Scatter of a fit of the Mean model, whose uncertainty `mean` decides."""
        return Scatter(fit, _chance(fit), None, cells, mean)

    @staticmethod
    def of(fit: Fit, x: Floats, along: Floats, cells: Mapping[int, Indexes]) -> "Scatter":
        """Return the Scatter of a fit, after testing its χ² and its residuals for drift.

        `x` holds the predictors, with shape (predictors, n), and `along` the plotted x.
        """
        chance = _chance(fit)
        plain = Scatter(fit, chance, None, cells)
        if not fit.minimised:
            return plain
        root = 1.0 if fit.weights is None else np.sqrt(fit.weights)
        residuals = fit.residuals if fit.weights is None else root * fit.residuals

        def basis() -> Floats:
            return floats((root * fit.curve_factor(x).T).T)

        drift = find_drift(residuals, along, len(fit.values), basis, plain.scale or 0)
        return Scatter(fit, chance, drift, cells)

    @property
    def bars_too_small(self) -> bool:
        """Whether χ² is too large for the error bars to be believed."""
        return self.chance is not None and self.chance < LEVEL

    @property
    def scale(self) -> float | None:
        """The number that turns the fit's covariance factor into uncertainties, if it is known.

        It is the fit's own scale, but comes from the scatter if the error bars cannot be believed.
        """
        return self.fit.scatter_scale if self.bars_too_small else self.fit.scale

    @property
    def dof(self) -> float:
        """The degrees of freedom of `scale`, which are infinite if it comes from error bars."""
        from_scatter = self.bars_too_small or self.fit.method == "ordinary"
        return self.fit.dof if from_scatter else math.inf

    @property
    def is_known(self) -> bool:
        """Whether the parameters have uncertainties. A line through two points has none."""
        return self.scale is not None if self.mean is None else self.mean.uncertainty >= 0

    @property
    def drift_correlation(self) -> float | None:
        """The correlation between neighbouring residuals if they drift, or else None."""
        if self.mean:
            return self.mean.drift_correlation
        return self.drift.correlation if self.drift else None

    @property
    def parameter_dof(self) -> float:
        if self.mean:
            return self.mean.dof
        return self.drift.dof if self.drift else self.dof

    def textbook(self, factor: Floats) -> Floats:
        """Scale rows of the fit's covariance factor to give the textbook's uncertainty."""
        if self.mean:
            return floats(factor * self.mean.textbook / abs(self.fit.factor[0, 0]))
        return factor * (self.fit.scale or 0)

    def quoted(self, factor: Floats) -> Floats:
        """Scale rows of the fit's covariance factor to give the uncertainty to quote."""
        if self.mean:
            return floats(factor * self.mean.uncertainty / abs(self.fit.factor[0, 0]))
        return factor @ self.drift.spread if self.drift else factor * (self.scale or 0)

    def shares_readings_with(self, other: "Scatter") -> bool:
        """Return whether some reading is in both fits, so that they are not independent."""
        shared = self.cells.keys() & other.cells.keys()
        return any(np.isin(self.cells[column], other.cells[column]).any() for column in shared)


def _chance(fit: Fit) -> float | None:
    has_chi_squared = fit.chi_squared is not None and fit.dof > 0
    return chi_squared_tail(fit.minimised, fit.dof) if has_chi_squared else None
