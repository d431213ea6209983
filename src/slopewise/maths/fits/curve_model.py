"""A formula as a function of x and of its parameters."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.tree import Call, Tree, names_in
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain
from slopewise.structs import replace

ParameterValues = Sequence[Any] | Floats
"""A value for each parameter, which is a number or a column of shape (candidates, 1)."""


class Stopped(Exception):
    """Raised to abandon a fit whose answer is no longer wanted."""


def never() -> bool:
    """Return False. This is the `stopped` function of a fit that cannot be cancelled."""
    return False


class CurveModel(Struct, frozen=True, eq=False):
    """A parsed formula whose names are sorted into predictors, parameters and fixed values."""

    tree: Tree
    predictors: Mapping[str, int]
    """The row of x that each predictor's name stands for."""
    parameters: tuple[str, ...]
    fixed: Mapping[str, float] = {}
    stopped: Callable[[], bool] = never

    def at(self, x: Floats, values: ParameterValues, vary: Sequence[int] = ()) -> list[Floats]:
        """Return the model's y at x, and then its derivative by each parameter index in `vary`.

        `x` has the shape (predictors, n). Each array returned has the shape (n,), or (candidates,
        n) if `values` are columns. At x = 0, where (x/c)^b and sin(x)/x trip the arithmetic, any
        limit that exists is used.
        """
        found = self._evaluate(x, values, vary)
        zeros = np.flatnonzero(x[0] == 0)
        if not len(zeros) or all(np.isfinite(array[..., zeros]).all() for array in found):
            return found
        near, nearer = (x[:, zeros].copy() for _ in range(2))
        near[0], nearer[0] = np.multiply([1e-10, 1e-14], np.abs(x[0]).max() or 1)
        rough = self._evaluate(near, values, ())
        limits = self._evaluate(nearer, values, vary)
        with np.errstate(all="ignore"):
            height = np.fmax.reduce(np.abs(found[0]), axis=-1, keepdims=True)
            settles = np.abs(rough[0] - limits[0]) <= 1e-6 * np.fmax(height, np.abs(limits[0]))
        value = found[0][..., zeros]
        exists = np.isfinite(value) | (np.isnan(value) & settles)
        found = [array.copy() for array in found]
        for array, limit in zip(found, limits, strict=True):
            own = array[..., zeros]
            array[..., zeros] = np.where(exists & ~np.isfinite(own), limit, own)
        return found

    def jacobian(self, x: Floats, values: Floats) -> Floats:
        """Return the model's derivatives by its parameters, in the shape (n, parameters)."""
        return np.stack(self.at(x, values, range(len(values)))[1:], axis=1)

    def part(self, tree: Tree) -> "CurveModel":
        """Return a model of another formula, such as a part of this one, with the same names."""
        return replace(self, tree=tree)

    def uses_x(self, tree: Tree) -> bool:
        return any(name in self.predictors for name in names_in(tree))

    def linear(self, skip: Collection[str] = ()) -> list[int]:
        """Return the indexes of parameters in which the model is linear all at once.

        For a*b*x + c, these are a and c. Parameters named in `skip` are passed over.
        """
        chosen: list[str] = []
        for name in self.parameters:
            if name not in skip and degree(self.tree, [*chosen, name]) <= 1:
                chosen.append(name)
        return [self.parameters.index(name) for name in chosen]

    def check_wanted(self) -> None:
        """Raise `Stopped` if the fit has been cancelled."""
        if self.stopped():
            raise Stopped

    def _evaluate(self, x: Floats, values: ParameterValues, vary: Sequence[int]) -> list[Floats]:
        names = {name: Uncertain(x[row]) for name, row in self.predictors.items()}
        names |= {name: Uncertain(np.float64(value)) for name, value in self.fixed.items()}
        for i, name in enumerate(self.parameters):
            names[name] = Uncertain(
                values[i], {Source("", SourceKind.FIT, i): 1.0} if i in vary else {}
            )
        model = evaluate(self.tree, names)
        slopes = (model.parts.get(Source("", SourceKind.FIT, i), 0.0) for i in vary)
        return list(np.broadcast_arrays(x[0], values[0], model.value, *slopes)[2:])


def as_columns(candidates: Floats) -> list[Floats]:
    """Split an array of shape (candidates, parameters) into the columns for `CurveModel.at`."""
    return list(candidates.T[:, :, None])


def degree(tree: Tree, names: Collection[str]) -> int:
    """Return 0 if the tree is free of these names, 1 if it is linear in them, and else more."""
    if not isinstance(tree, Call):
        return int(tree in names)
    degrees = [degree(argument, names) for argument in tree.arguments]
    if tree.function in ("+", "-", "neg", "radians"):
        return max(degrees)
    if tree.function in ("*", "/"):
        return degrees[0] + degrees[1] * (1 if tree.function == "*" else 2)
    return 2 * max(degrees)
