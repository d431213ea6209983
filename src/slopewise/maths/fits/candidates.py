"""Many sets of a curve's parameters, tried and improved all at once."""

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.curve_model import CurveModel, as_columns
from slopewise.structs import replace

_BLOCK_CELLS = 60_000
"""The most candidates times points to take at once, so that the arrays stay in the cache."""


class Trials(Struct, frozen=True, eq=False):
    """A model and the points against which candidate sets of its parameters are tried.

    `x` has the shape (predictors, n), and `y` has n values. The methods take candidates in the
    shape (candidates, parameters). The cost of a candidate is its weighted sum of squared
    residuals, Σw·r².
    """

    model: CurveModel
    x: Floats
    y: Floats
    root: Floats
    """The square root of each point's weight."""
    linear: list[int]
    """The indexes of the parameters that the model is linear in, which need no search."""

    def sample(self, count: int) -> "Trials":
        """Return these trials with about `count` of the points, chosen at seeded random.

        The points with the highest and the lowest y are always among them.
        """
        if len(self.y) <= count:
            return self
        some = np.random.default_rng(0).choice(len(self.y), count, replace=False)
        rows = np.array([self.y.argmax(), self.y.argmin(), *some])
        return replace(self, x=self.x[:, rows], y=self.y[rows], root=self.root[rows])

    def solve_linear(self, candidates: Floats) -> Floats:
        """Fill in each candidate's best linear parameters, in place, and return the costs.

        Solving for these inside the search for the others is known as separable least squares. A
        candidate for which the model is undefined at some point has an infinite cost.
        """
        blocks = np.array_split(candidates, 1 + len(candidates) * len(self.y) // _BLOCK_CELLS)
        with np.errstate(all="ignore"):
            return np.concatenate([self._solve_block(block) for block in blocks])

    def improve(self, candidates: Floats, costs: Floats, steps: int) -> None:
        """Move each candidate downhill by up to `steps` steps, updating both arrays in place.

        This is the Levenberg–Marquardt method. A step δ solves (JᵀWJ + λ·diag(JᵀWJ))·δ = JᵀW·r,
        where J holds the model's derivatives, W the weights and r the residuals. The damping λ
        falls after a step that lowers the cost, and otherwise rises. It finds only a nearby
        minimum, which need not be the lowest.
        """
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
        """For each candidate, fit a sum of `terms` to `left`. Return coefficients and residuals."""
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
