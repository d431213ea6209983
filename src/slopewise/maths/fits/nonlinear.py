"""Least squares for a formula, from given starting values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.fit import Fit, NoFit, explained, weighted_mean
from slopewise.maths.formulas.propagation import Source, Uncertain, evaluate
from slopewise.maths.formulas.tree import Tree

_EPS = float(np.finfo(float).eps)
_WORST_CONDITION = 1e9


class Stopped(Exception):
    """The answer is no longer wanted."""


def never() -> bool:
    return False


@dataclass(frozen=True, eq=False)
class Model:
    tree: Tree
    predictors: Mapping[str, int]
    """Which row of x each name stands for."""
    parameters: tuple[str, ...]
    fixed: Mapping[str, float] = field(default_factory=dict)
    stopped: Callable[[], bool] = never

    def at(
        self, x: Floats, values: Sequence[Any] | Floats, vary: Sequence[int] = ()
    ) -> list[Floats]:
        """The model, and then its derivative by each parameter in `vary`."""
        names = {name: Uncertain(x[row]) for name, row in self.predictors.items()}
        names |= {name: Uncertain(np.float64(value)) for name, value in self.fixed.items()}
        for i, name in enumerate(self.parameters):
            names[name] = Uncertain(values[i], {Source("", "fit", i): 1.0} if i in vary else {})
        model = evaluate(self.tree, names)
        slopes = (model.parts.get(Source("", "fit", i), 0.0) for i in vary)
        return list(np.broadcast_arrays(x[0], model.value, *slopes)[1:])

    def jacobian(self, x: Floats, values: Floats) -> Floats:
        return np.stack(self.at(x, values, range(len(values)))[1:], axis=1)


def descend(
    model: Model, x: Floats, y: Floats, weights: Floats | None, start: Floats, most: int
) -> tuple[float, Floats]:
    """The lowest Σw·r² within `most` steps from `start`, and where; infinite if it cannot start."""
    from scipy.optimize import least_squares

    root = np.ones_like(y) if weights is None else np.sqrt(weights)
    # The solver's tolerances are absolute, so it is given numbers near 1.
    height = float(np.linalg.norm(root * y)) or 1.0
    root = root / height

    def residuals(scaled: Floats) -> Floats:
        if model.stopped():
            raise Stopped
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
            return np.inf, start
        return 2 * found.cost * height**2, found.x * sizes


def fit_from(
    model: Model, x: Floats, y: Floats, weights: Floats | None, start: Floats
) -> Fit | NoFit:
    """Descend, then check that this is a minimum and that it determines every parameter."""
    cost, values = descend(model, x, y, weights, start, 3000 if len(y) < 5000 else 200)
    if not np.isfinite(cost):
        return NoFit("undefined")
    root = np.ones_like(y) if weights is None else np.sqrt(weights)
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
