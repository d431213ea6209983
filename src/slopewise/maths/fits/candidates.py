"""Many sets of a curve's parameters, tried and improved all at once."""

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.curve_model import CurveModel, as_columns
from slopewise.structs import replace

_BLOCK_CELLS = 60_000
"""Candidates times points at one go, which keeps the arrays in the processor's cache."""


class Trials(Struct, frozen=True, eq=False):
    """A model against some points. Candidates have the shape (candidates, parameters)."""

    model: CurveModel
    x: Floats
    y: Floats
    root: Floats
    """The square root of each point's weight."""
    linear: list[int]
    """The parameters that are solved for, and not searched."""

    def sample(self, count: int) -> "Trials":
        """Of about so many points, with the highest and the lowest."""
        if len(self.y) <= count:
            return self
        some = np.random.default_rng(0).choice(len(self.y), count, replace=False)
        rows = np.array([self.y.argmax(), self.y.argmin(), *some])
        return replace(self, x=self.x[:, rows], y=self.y[rows], root=self.root[rows])

    def solve_linear(self, candidates: Floats) -> Floats:
        """Fill in the linear parameters of each candidate, and return its Σw·r²."""
        blocks = np.array_split(candidates, 1 + len(candidates) * len(self.y) // _BLOCK_CELLS)
        with np.errstate(all="ignore"):
            return np.concatenate([self._solve_block(block) for block in blocks])

    def improve(self, candidates: Floats, costs: Floats, steps: int) -> None:
        """Move each downhill in place, by the method of Levenberg and Marquardt."""
        damping, every = np.full(len(candidates), 1e-2), range(candidates.shape[1])
        for _ in range(steps):
            with np.errstate(all="ignore"):
                curve, *slopes = self.model.at(self.x, as_columns(candidates), every)
                step = self._least_squares(slopes, self.root * (self.y - curve), damping)[0]
                moved = candidates + step
            new_costs = self.solve_linear(moved)
            better = new_costs < costs
            settled = (np.abs(new_costs - costs) <= 1e-7 * costs) | np.isinf(costs)
            candidates[better], costs[better] = moved[better], new_costs[better]
            damping = np.where(better, np.maximum(damping / 8, 1e-12), damping * 6)
            if settled.all():
                return

    def _solve_block(self, candidates: Floats) -> Floats:
        self.model.check_wanted()
        candidates[:, self.linear] = 0
        rest, *terms = self.model.at(self.x, as_columns(candidates), self.linear)
        left = self.root * (self.y - rest)
        if terms:
            candidates[:, self.linear], left = self._least_squares(terms, left, np.full(1, 1e-13))
        costs = (left**2).sum(axis=1)
        return np.where(np.isfinite(costs) & np.isfinite(candidates).all(axis=1), costs, np.inf)

    def _least_squares(
        self, terms: list[Floats], left: Floats, damping: Floats
    ) -> tuple[Floats, Floats]:
        """For each candidate, the coefficients of `terms` that best give `left`, and the rest."""
        basis = np.stack(terms, axis=1) * self.root
        lengths = np.sqrt((basis * basis).sum(axis=2, keepdims=True))
        usable = np.isfinite(lengths).all(axis=(1, 2)) & np.isfinite(left).all(axis=1)
        lengths[~(lengths > 0)] = 1
        basis /= lengths
        basis[~usable], left = 0, np.where(usable[:, None], left, 0)
        normal = basis @ basis.mT + damping[:, None, None] * np.eye(len(terms))
        solved = np.linalg.solve(normal, basis @ left[:, :, None])
        solved[~usable] = np.nan
        return (solved / lengths)[:, :, 0], left - (solved.mT @ basis)[:, 0]
