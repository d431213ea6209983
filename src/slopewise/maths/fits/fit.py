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
    """Why there is no answer. `which` counts the predictors or parameters at fault, from 0."""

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
    """What makes a model undefined, and `at` which x."""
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
    """The fitted y at x of shape (predictors, m)."""
    curve_factor: Callable[[Floats], Floats]
    """Like `factor`, for the fitted y at x: shape (m, parameters)."""
    residuals: Floats
    weights: Floats | None
    rss: float
    """The plain sum of squared residuals, never weighted."""
    minimised: float
    """Σw·r², which is `rss` for an ordinary fit and χ² otherwise."""
    r_squared: float | None
    mean_point: tuple[float, ...]
    method: Method
    adjusted: tuple[Numbers, Numbers] | None = None
    """With errors in x too: the points moved along the curve, of which this is the weighted fit."""

    @property
    def n(self) -> int:
        return len(self.residuals)

    @property
    def dof(self) -> int:
        return self.n - len(self.values)

    @property
    def exact(self) -> bool:
        """There are more points than parameters, and all lie on the curve."""
        return self.dof > 0 and self.minimised == 0

    @property
    def residual_sd(self) -> float | None:
        return math.sqrt(self.rss / self.dof) if self.dof else None

    @property
    def chi_squared(self) -> float | None:
        return None if self.method == "ordinary" else self.minimised

    @property
    def scatter_scale(self) -> float | None:
        """What multiplies `factor` when the scatter is the source of the uncertainties."""
        return math.sqrt(self.minimised / self.dof) if self.dof else None

    @property
    def scale(self) -> float | None:
        """What multiplies `factor`. None means that the uncertainties are unknown."""
        return self.scatter_scale if self.method == "ordinary" else 1.0

    @property
    def uncertainties(self) -> Floats | None:
        return None if self.scale is None else np.hypot.reduce(self.factor, axis=1) * self.scale

    def slope_at(self, x: Floats, span: float) -> Floats:
        """dy/dx of a curve in one predictor, whose data cover `span`."""
        before, after = x - 1e-6 * span, x + 1e-6 * span
        return (self.curve(after[None]) - self.curve(before[None])) / (after - before)


def weighted_mean(values: Floats, weights: Floats | None) -> float:
    return float(values[0] + np.average(values - values[0], weights=weights))


def explained(
    y: Floats, weights: Floats | None, minimised: float, *, centred: bool
) -> float | None:
    """R², or None if y does not vary."""
    squares = (y - centred * weighted_mean(y, weights)) ** 2
    total = float(squares.sum() if weights is None else weights @ squares)
    return 1 - minimised / total if total else None


def is_worse_than_the_mean(fit: Fit, y: Floats) -> bool:
    if fit.method == "both":  # its χ² counts the distances in x too
        share = explained(y, None, fit.rss, centred=True)
    else:
        share = explained(y, fit.weights, fit.minimised, centred=True)
    return share is not None and share < -1e-6
