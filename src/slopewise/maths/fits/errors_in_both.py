"""Fits with uncertainties in both x and y.

Each point is moved to the x at which it most probably lies, and weighted by its effective
variance u(y − slope·x)². For a line that is York's solution (Am. J. Phys. 72, 367); for a curve,
orthogonal distance regression.
"""

import math
from collections.abc import Callable

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Numbers, floats
from slopewise.maths.fits.fit import Fit, NoFit, explained, weighted_mean
from slopewise.maths.fits.linear import decimals
from slopewise.structs import replace

Solve = Callable[[Numbers, Numbers, Floats | None], Fit | NoFit]
"""A least-squares fitter, which takes x of shape (predictors, n), y and optional weights."""
_ANGLES = 90


class Errors(Struct, frozen=True, eq=False):
    """The variances of each point's x and y, and the covariance between the two."""

    x_variance: Floats
    y_variance: Floats
    covariance: Floats

    def weights(self, slope: Floats | float) -> Floats:
        """Return each point's weight, 1/(var y + slope²·var x − 2·slope·cov).

        The bracket is known as the effective variance.
        """
        variance = self.y_variance + slope * (slope * self.x_variance - 2 * self.covariance)
        return 1 / np.clip(variance, 1e-14 * self.y_variance, 1e300)

    def shifts(self, slope: Floats | float, residuals: Floats) -> Floats:
        """Return how far each point must move in x to lie at its likeliest place on the line."""
        return self.weights(slope) * residuals * (slope * self.x_variance - self.covariance)


def fit_line(
    solve: Solve, x: Numbers, y: Numbers, errors: Errors, *, intercept: bool
) -> Fit | NoFit:
    """Fit a straight line to points with errors in x and y, which gives York's solution.

    It minimises χ² = Σw·(y − intercept − slope·x)², where the weights w depend on the slope. χ² can
    have several minima, so the line's angle is scanned before bisection closes in on the lowest.
    `x` has the shape (1, n). There is no fit if the best line is vertical.
    """
    start = solve(x, y, 1 / errors.y_variance)
    if isinstance(start, NoFit) or not start.minimised:
        slope = 0.0 if isinstance(start, NoFit) else float(start.values[-1])
        return _finish(solve(x, y, errors.weights(slope)), x, y, intercept)
    across, up = floats(x[0] - x[0, 0] * intercept), floats(y - y[0] * intercept)
    aspect = float((np.ptp(up) or np.abs(up).max()) / (np.ptp(across) or np.abs(across).max()))

    def residuals(slope: float) -> tuple[Floats, Floats]:
        weights, left = errors.weights(slope), up - slope * across
        return weights, left - intercept * (weights @ left) / weights.sum()

    def chi_squared(angle: float) -> float:
        weights, left = residuals(aspect * math.tan(angle))
        return float(weights @ left**2)

    step = math.pi / _ANGLES
    angles = [math.atan(start.values[-1] / aspect), *(step * (np.arange(_ANGLES) + 0.5))]
    best = min(angles, key=chi_squared)
    low, high = best - step, best + step
    for _ in range(56):
        middle = (low + high) / 2
        slope = aspect * math.tan(middle)
        weights, left = residuals(slope)
        shifts = errors.shifts(slope, left)
        if (weights * left) @ (across + shifts) > 0:  # χ² still falls as the slope rises
            low = middle
        else:
            high = middle
    if abs(slope) > 1e12 * aspect:
        return NoFit("few x")
    return _finish_moved(solve, x, y, shifts, slope * shifts, weights, intercept)


def fit_curve(solve: Solve, x: Numbers, y: Numbers, errors: Errors) -> Fit | NoFit:
    """Fit a curve to points with errors in x and y, by orthogonal distance regression.

    `x` has the shape (1, n). The points are moved towards the curve and fitted again, until the
    parameters settle. That can fail where the curve bends sharply within an x error bar. The points
    then stay put and only the weights are iterated, which is the effective variance method.
    """
    across, up = floats(x[0]), floats(y)
    span, start = float(np.ptp(across)), solve(x, y, 1 / errors.y_variance)
    for moving in (1, 0):
        fit, shifts = start, np.zeros_like(across)
        for _ in range(80):
            if isinstance(fit, NoFit):
                break
            slope = fit.slope_at(across + shifts, span)
            left = up - fit.curve((across + shifts)[None]) + slope * shifts
            shifts = moving * errors.shifts(slope, left)
            slope = fit.slope_at(across + shifts, span)
            if not np.isfinite(slope).all():
                break
            before = fit
            fit = _finish_moved(solve, x, y, shifts, slope * shifts, errors.weights(slope), True)
            if isinstance(fit, Fit):
                limit = 1e-7 * np.hypot.reduce(fit.factor, axis=1) + 1e-11 * np.abs(fit.values)
                if (np.abs(fit.values - before.values) <= limit).all():
                    return fit
    return fit if isinstance(fit, NoFit) else NoFit("not converged")


def _finish_moved(
    solve: Solve, x: Numbers, y: Numbers, dx: Floats, dy: Floats, weights: Floats, centred: bool
) -> Fit | NoFit:
    moved_x = x + (decimals(dx) if x.dtype == object else dx)
    moved_y = y + (decimals(dy) if y.dtype == object else dy)
    fit = solve(moved_x, moved_y, weights)
    if isinstance(fit, Fit):
        residuals = floats(y) - fit.curve(floats(x))
        fit = replace(fit, residuals=residuals, adjusted=(moved_x, moved_y))
    return _finish(fit, x, y, centred)


def _finish(fit: Fit | NoFit, x: Numbers, y: Numbers, centred: bool) -> Fit | NoFit:
    if isinstance(fit, NoFit):
        return fit
    rss = float(fit.residuals @ fit.residuals)
    r_squared = explained(floats(y), fit.weights, fit.minimised, centred=centred)
    mean_point = tuple(weighted_mean(floats(values), fit.weights) for values in (*x, y))
    if not np.isfinite([rss, r_squared or 0, *mean_point]).all():
        return NoFit("overflow")
    return replace(fit, method="both", rss=rss, r_squared=r_squared, mean_point=mean_point)
