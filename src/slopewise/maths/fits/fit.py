"""What every kind of fit returns."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Numbers

Method = Literal["ordinary", "weighted", "both"]
Obstacle = Literal[
    "negative base", "negative root", "logarithm", "division by zero", "beyond one", "overflow"
]


class NoFit(Struct, frozen=True):
    """The reason why a fit has no answer.

    `which` holds the indexes of the predictors at fault or, if the cause is "undetermined", those
    of the parameters.
    """

    cause: Literal[
        "few points",
        "few x",
        "collinear",
        "overflow",
        "undetermined",
        "not converged",
        "undefined",
        "stopped",
    ]
    which: tuple[int, ...] = ()
    obstacle: Obstacle | None = None
    """What makes the model undefined at the x in `at`, if that is known."""
    at: float = 0.0


class Fit(Struct, frozen=True, eq=False):
    """A parameter vector with its covariance, and how it was found.

    The covariance is kept as a factor: `factor @ factor.T` is (JᵀWJ)⁻¹. Propagating through the
    factor keeps its digits where slope and intercept are almost perfectly correlated, as they are
    with timestamps for x.
    """

    values: Floats
    factor: Floats
    curve: Callable[[Floats], Floats]
    """A function from x of shape (predictors, m) to the m fitted values of y."""
    curve_factor: Callable[[Floats], Floats]
    """A function from x to the covariance factor of the fitted y, of shape (m, parameters)."""
    residuals: Floats
    weights: Floats | None
    rss: float
    """The plain sum of squared residuals, never weighted."""
    minimised: float
    """The sum Σw·r² that was minimised, which is `rss` for an ordinary fit and χ² otherwise."""
    r_squared: float | None
    mean_point: tuple[float, ...]
    method: Method
    adjusted: tuple[Numbers, Numbers] | None = None
    """For a fit with errors in x too, the moved x and y of which this is the weighted fit."""

    @property
    def n(self) -> int:
        """The number of points that were fitted."""
        return len(self.residuals)

    @property
    def dof(self) -> int:
        """The degrees of freedom, which are the number of points less that of the parameters."""
        return self.n - len(self.values)

    @property
    def exact(self) -> bool:
        """Whether there are more points than parameters, and all of them lie on the curve."""
        return self.dof > 0 and self.minimised == 0

    @property
    def residual_sd(self) -> float | None:
        """The scatter √(rss/dof) in the unit of y, or None with no degrees of freedom."""
        return math.sqrt(self.rss / self.dof) if self.dof else None

    @property
    def chi_squared(self) -> float | None:
        return None if self.method == "ordinary" else self.minimised

    @property
    def scatter_scale(self) -> float | None:
        """The multiplier √(Σw·r²/dof) of `factor` for uncertainties from the scatter.

        It is None with no degrees of freedom.
        """
        return math.sqrt(self.minimised / self.dof) if self.dof else None

    @property
    def scale(self) -> float | None:
        """The multiplier of `factor`: `scatter_scale` for an ordinary fit, and otherwise 1.

        None means that the uncertainties are unknown.
        """
        return self.scatter_scale if self.method == "ordinary" else 1.0

    @property
    def uncertainties(self) -> Floats | None:
        """The standard uncertainty of each parameter, or None if they are unknown."""
        return None if self.scale is None else np.hypot.reduce(self.factor, axis=1) * self.scale

    def slope_at(self, x: Floats, span: float) -> Floats:
        """Return dy/dx at each x, by a central difference, for a curve in one predictor.

        `span` is the range of the data in x, which sets the size of the step.
        """
        before, after = x - 1e-6 * span, x + 1e-6 * span
        return (self.curve(after[None]) - self.curve(before[None])) / (after - before)


def weighted_mean(values: Floats, weights: Floats | None) -> float:
    """Return Σw·v/Σw, or the plain mean without weights. Equal values give exactly that value."""
    return float(values[0] + np.average(values - values[0], weights=weights))


def explained(
    y: Floats, weights: Floats | None, minimised: float, *, centred: bool
) -> float | None:
    """Return the coefficient of determination, R² = 1 − minimised/Σw·(y − ȳ)².

    Unless `centred`, ȳ is taken as 0, as for a line through the origin. The result is None if the
    divisor is 0, and negative if the fit is worse than the constant ȳ.
    """
    squares = (y - centred * weighted_mean(y, weights)) ** 2
    total = float(squares.sum() if weights is None else weights @ squares)
    return 1 - minimised / total if total else None


def is_worse_than_the_mean(fit: Fit, y: Floats) -> bool:
    """Whether a level line at the mean of y would lie closer to the points than the fit does."""
    if fit.method == "both":  # its χ² counts the distances in x too
        share = explained(y, None, fit.rss, centred=True)
    else:
        share = explained(y, fit.weights, fit.minimised, centred=True)
    return share is not None and share < -1e-6
