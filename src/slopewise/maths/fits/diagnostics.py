"""A second look at the residuals. Each test speaks up for 1% of well-behaved data."""

import math
from typing import NamedTuple

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.fit import Fit
from slopewise.maths.statistics.distributions import t_tails

LEVEL = 0.01
_LEVERAGE = 0.95


class Findings(NamedTuple):
    """What the residuals of a fit show. `outlier` and `decisive` are indexes among its points."""

    curved: bool = False
    outlier: int | None = None
    decisive: int | None = None
    """The point, if any, that alone decides the fit."""


def examine(fit: Fit, x: Floats, along: Floats, resolution: float) -> Findings:
    """Test a fit's residuals for a curve, an outlier and a point that alone decides the fit.

    `x` has the shape (predictors, n), and `along` is the plotted x. Scatter below the `resolution`
    of the readings, in the unit of y, is no evidence.

    A curve is found by a t test of one more power of x, and an outlier by the largest externally
    studentised residual, with Bonferroni's correction. Both use
    t² = drop/((total − drop)/(dof − 1)), where drop is what the extra term, or leaving out the
    point, takes off the total Σw·r². A point is decisive if its leverage is above 0.95.

    The tests assume independent, normal errors, and two outliers can hide each other. With fewer
    than two degrees of freedom, nothing is found.
    """
    if fit.dof < 2 or not fit.minimised:
        return Findings()
    root = np.ones(fit.n) if fit.weights is None else np.sqrt(fit.weights)
    basis = np.linalg.qr(root[:, None] * fit.curve_factor(x))[0]
    leverage = (basis**2).sum(axis=1)
    residuals = root * fit.residuals
    total = float(residuals @ residuals)
    floor = float(np.sort(root)[fit.n // 2] * resolution) ** 2 / 12

    def chance(drop: float) -> float:
        """Return the chance that one more parameter takes `drop` off the sum of squares by luck."""
        left = max((total - drop) / (fit.dof - 1), floor, 1e-12 * total)
        return t_tails(math.sqrt(drop / left), fit.dof - 1)

    drops = residuals**2 / np.maximum(1 - leverage, 1e-9)
    worst = int(drops.argmax())
    outlier = chance(float(drops[worst])) * fit.n < LEVEL
    curved = False
    if np.ptp(along):
        power = max(2, len(fit.values)) if len(x) == 1 else 2
        bend = root * ((along - along.mean()) / np.ptp(along)) ** power
        novel = bend - basis @ (basis.T @ bend)
        if novel @ novel > 1e-12 * (bend @ bend):
            drop = float(novel @ residuals) ** 2 / float(novel @ novel)
            curved = chance(drop) < LEVEL and not (outlier and drops[worst] > drop)
    # A point weighs heavily by its error bar too, which is no fault of where it lies.
    plain = leverage if fit.weights is None else (np.linalg.qr(fit.curve_factor(x))[0] ** 2).sum(1)
    decisive = int(plain.argmax()) if min(plain.max(), leverage.max()) > _LEVERAGE else None
    within_its_bar = fit.weights is not None and drops[worst] < 1
    return Findings(curved, worst if outlier and not (curved or within_its_bar) else None, decisive)
