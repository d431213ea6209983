"""Least squares for a formula, from given starting values."""

import numpy as np

from slopewise.maths.arrays import Floats, floats
from slopewise.maths.fits.curve_model import CurveModel
from slopewise.maths.fits.fit import Fit, NoFit, explained, weighted_mean

_EPS = float(np.finfo(float).eps)
_WORST_CONDITION = 1e9


def _descend(
    model: CurveModel, x: Floats, y: Floats, root: Floats, start: Floats, most: int
) -> Floats | None:
    """The lowest place within `most` steps of `start`, or None if it cannot start."""
    from scipy.optimize import least_squares

    # The solver's tolerances are absolute, so it is given numbers near 1.
    height = float(np.linalg.norm(root * y)) or 1.0
    root = root / height

    def residuals(scaled: Floats) -> Floats:
        model.check_wanted()
        return root * (model.at(x, scaled * sizes)[0] - y)

    def jacobian(scaled: Floats) -> Floats:
        slopes = root[:, None] * model.jacobian(x, scaled * sizes) * sizes
        return np.nan_to_num(slopes, posinf=1e100, neginf=-1e100)

    with np.errstate(all="ignore"):
        effects = np.linalg.norm(root[:, None] * model.jacobian(x, start), axis=0)
        spare = np.where(np.isfinite(effects) & (effects > 1e-300), 1 / effects, 1)
        sizes = np.where(start != 0, np.abs(start), spare)
        try:
            found = least_squares(
                residuals, start / sizes, jacobian, ftol=1e-15, xtol=1e-15, gtol=None, max_nfev=most
            )
        except (ValueError, np.linalg.LinAlgError):
            return None
        return floats(found.x * sizes)


def _solve_directly(model: CurveModel, x: Floats, y: Floats, root: Floats) -> Floats | None:
    """For a model that is linear in every parameter. The second step refines the first."""
    values = np.zeros(len(model.parameters))
    with np.errstate(all="ignore"):
        terms = root[:, None] * model.jacobian(x, values)
        lengths = np.linalg.norm(terms, axis=0)
        lengths[lengths == 0] = 1
        for _ in range(2):
            left = root * (y - model.at(x, values)[0])
            if not np.isfinite(lengths).all() or not np.isfinite(left).all():
                return None
            values = values + np.linalg.lstsq(terms / lengths, left)[0] / lengths
    return values


def fit_from(
    model: CurveModel, x: Floats, y: Floats, weights: Floats | None, start: Floats
) -> Fit | NoFit:
    """Descend, then check that this is a minimum and that it determines every parameter."""
    root = np.ones_like(y) if weights is None else np.sqrt(weights)
    if len(model.linear()) == len(start):
        values = _solve_directly(model, x, y, root)
    else:
        values = _descend(model, x, y, root, start, 3000 if len(y) < 5000 else 200)
    if values is None:
        return NoFit("undefined")
    with np.errstate(all="ignore"):
        residuals, slopes = y - model.at(x, values)[0], model.jacobian(x, values)
        lengths = np.linalg.norm(root[:, None] * slopes, axis=0)
        idle = ~np.isfinite(lengths) | (lengths < 1e-300)
        if idle.any():
            return NoFit("undetermined", tuple(np.flatnonzero(idle).tolist()))
        basis, sizes, turns = np.linalg.svd(root[:, None] * slopes / lengths, full_matrices=False)
        if sizes[-1] * _WORST_CONDITION < sizes[0]:
            return NoFit("undetermined", tuple(np.flatnonzero(np.abs(turns[-1]) > 0.05).tolist()))
        factor = turns.T / sizes / lengths[:, None]
        rounding = 8 * _EPS * (np.abs(y).max() + (np.abs(slopes) @ np.abs(values)).max())
        to_go = np.linalg.norm(basis.T @ (root * residuals))
        if to_go > 1e-4 * np.linalg.norm(root * residuals) + 8 * rounding * np.linalg.norm(root):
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
