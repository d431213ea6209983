"""Least squares for a formula, from given starting values."""

import math

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, blocks, floats
from slopewise.maths.fits.candidates import Trials
from slopewise.maths.fits.curve_model import CurveModel
from slopewise.maths.fits.fit import Fit, NoFit, explained, weighted_mean

_EPS = float(np.finfo(float).eps)
_WORST_CONDITION = 1e9
_ENOUGH_POINTS = 2000
"""A sample of this many points is enough to come near the minimum, and to judge rounding."""
_MOST_DAMPED_STEPS, _MOST_STEPS, _MOST_HALVINGS = 1000, 200, 12
_ARRIVED = 1e-10
"""The descent ends once a further step could explain no more than this share of the residuals."""


class _Linearised(Struct, frozen=True, eq=False):
    """The weighted problem near these values, reduced to a few numbers by a QR decomposition."""

    values: Floats
    triangle: Floats
    """The triangular factor R of the derivatives, with the residuals as one more column."""

    @staticmethod
    def at(points: Trials, values: Floats) -> "_Linearised":
        size = len(values) + 1
        triangles = [np.zeros((size, size))]
        for rows in blocks(len(points.y)):
            points.model.check_wanted()
            curve, *slopes = points.model.at(points.x[:, rows], values, range(len(values)))
            block = np.array([*slopes, points.y[rows] - curve]) * points.root[rows]
            triangles.append(floats(np.linalg.qr(block.T, mode="r")))
        return _Linearised(values, floats(np.linalg.qr(np.vstack(triangles), mode="r")))

    @property
    def slopes(self) -> Floats:
        return self.triangle[:-1, :-1]

    @property
    def miss(self) -> float:
        """The root of Σw·r². It is NaN if the model or a derivative has no value somewhere."""
        return math.hypot(*self.triangle[:, -1]) if np.isfinite(self.triangle).all() else math.nan

    @property
    def to_go(self) -> float:
        """The part of `miss` that one more step could remove. It is 0 at a minimum."""
        return math.hypot(*self.triangle[:-1, -1])

    def step(self) -> Floats:
        lengths = np.hypot.reduce(self.slopes, axis=0)
        lengths[lengths == 0] = 1
        return floats(np.linalg.lstsq(self.slopes / lengths, self.triangle[:-1, -1])[0] / lengths)


def _approached(points: Trials, start: Floats) -> _Linearised:
    """Come near the minimum that lies downhill from `start`, by damped steps on a sample."""
    some, candidates = points.sample(_ENOUGH_POINTS), start[None].copy()
    some.improve(candidates, some.solve_linear(candidates), _MOST_DAMPED_STEPS)
    here, there = _Linearised.at(points, start), _Linearised.at(points, candidates[0])
    return here if here.miss <= there.miss else there  # a sample has a minimum of its own


def _refined(points: Trials, here: _Linearised) -> _Linearised:
    """Take Gauss–Newton steps on all the points, for as long as they get nearer the minimum."""
    for _ in range(_MOST_STEPS):
        if not here.to_go > _ARRIVED * here.miss:
            break
        step = here.step()
        for halvings in range(_MOST_HALVINGS):
            there = _Linearised.at(points, here.values + step / 2**halvings)
            # At the very end, the sum of squares is too blunt to tell which is nearer.
            is_level = there.miss <= here.miss * (1 + 1e-12) and there.to_go < 0.9 * here.to_go
            if is_level or there.miss < here.miss * (1 - 1e-12):
                break
        else:
            break
        here = there
    return here


def fit_from(
    model: CurveModel, x: Floats, y: Floats, weights: Floats | None, start: Floats
) -> Fit | NoFit:
    """Fit a model by nonlinear least squares, going downhill from the parameters in `start`.

    `x` has the shape (predictors, n). Σw·(y − model)² is minimised by Levenberg–Marquardt steps and
    then Gauss–Newton ones, so the minimum is a local one. The covariance (JᵀWJ)⁻¹, where J holds
    the derivatives, takes the model as linear near that minimum.

    There is no fit if the descent stops short, or if the data leave a parameter undetermined, as
    they do a and b in a*b*x.
    """
    root = np.ones_like(y) if weights is None else np.sqrt(weights)
    points = Trials(model, x, y, root, linear=[])
    with np.errstate(all="ignore"):
        found = _refined(points, _approached(points, start))
        values = found.values
        residuals = y - model.at(x, values)[0]
        if not np.isfinite(residuals).all():
            return NoFit("undefined")
        lengths = np.hypot.reduce(found.slopes, axis=0)
        idle = ~np.isfinite(lengths) | (lengths < 1e-300)
        if idle.any():
            return NoFit("undetermined", tuple(np.flatnonzero(idle).tolist()))
        _, sizes, turns = np.linalg.svd(found.slopes / lengths)
        if sizes[-1] * _WORST_CONDITION < sizes[0]:
            return NoFit("undetermined", tuple(np.flatnonzero(np.abs(turns[-1]) > 0.05).tolist()))
        factor = turns.T / sizes / lengths[:, None]
        some = points.sample(_ENOUGH_POINTS)
        effects = np.abs(model.jacobian(some.x, values)) @ np.abs(values)
        rounding = 8 * _EPS * (np.abs(some.y).max() + effects.max())
        if found.to_go > 1e-4 * found.miss + 8 * rounding * np.linalg.norm(root):
            return NoFit("not converged")
        if np.abs(residuals).max() <= rounding:
            residuals = np.zeros_like(y)
            # What is smaller than the arithmetic can resolve is zero, not 1.4e-17.
            resolved = np.hypot.reduce(factor, axis=1) * rounding * np.linalg.norm(root)
            values = np.where(np.abs(values) <= resolved, 0.0, values)
        minimised = float(root**2 @ residuals**2)
        if not np.isfinite(np.abs(factor).max() * max(1, minimised)):
            return NoFit("overflow")
    return Fit(
        values=values,
        factor=factor,
        curve=lambda at: model.at(at, values)[0],
        curve_factor=lambda at: model.jacobian(at, values) @ factor,
        residuals=residuals,
        weights=weights,
        rss=float(residuals @ residuals),
        minimised=minimised,
        r_squared=explained(y, weights, minimised, centred=True),
        mean_point=tuple(weighted_mean(column, weights) for column in (*x, y)),
        method="ordinary" if weights is None else "weighted",
    )
