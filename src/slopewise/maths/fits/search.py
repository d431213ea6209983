"""Finding starting values for a curve.

Parameters that the model is linear in are solved for exactly, so only the others are searched:
on a named curve's own grid, or else at seeded random among the sizes that the data suggest.
"""

from collections.abc import Mapping

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.candidates import Trials
from slopewise.maths.fits.curve_model import CurveModel
from slopewise.maths.fits.curves import StartGrid
from slopewise.maths.fits.guesses import Guesses
from slopewise.maths.fits.waves import Sampling, find_waves, strong_cycles, uneven_cycles

_POINTS = 300
_DRAWS_EACH, _MOST_DRAWS = 800, 4000
_MOST_ROUNDS = 8
_POOR, _FAR_BETTER = 0.1, 0.25
"""A start is poor if it leaves more than `_POOR` of the spread of y unexplained.

A faster wave then replaces it if that leaves less than `_FAR_BETTER` times as much.
"""


def find_start(
    model: CurveModel,
    x: Floats,
    y: Floats,
    weights: Floats | None,
    given: Mapping[str, float],
    grid: StartGrid | None,
) -> Floats | None:
    """Return the best starting values found, one for each parameter of the model.

    `x` has the shape (predictors, n). The search sets out from the values that are `given`, and
    tries the other parameters on the `grid`, or at random if there is none. The result is None if
    the model is undefined wherever it was tried.
    """
    root = np.ones_like(y) if weights is None else np.sqrt(weights)
    trials = Trials(model, x, y, root, model.linear(skip=given)).sample(_POINTS)
    waves = find_waves(model)
    search = _Search(trials, Sampling(waves, x, given, closest=False))
    searched = [
        i for i, name in enumerate(model.parameters) if i not in trials.linear and name not in given
    ]
    first = np.array([given.get(name, 0.0) for name in model.parameters])
    if grid is not None or not searched:
        mesh = np.meshgrid(*((grid or {})[model.parameters[i]] for i in searched))
        candidates = np.tile(first, (mesh[0].size if searched else 1, 1))
        for i, values in zip(searched, mesh, strict=True):
            candidates[:, i] = values.ravel()
        search.consider(candidates, keep=6)
    else:
        cycles = strong_cycles(x[0], y) if waves and np.ptp(x[0]) else np.empty(0)
        _at_random(search, Guesses(model, waves, x, y, cycles), first, searched, len(waves))
    spread = np.cov(trials.y, aweights=trials.root**2, ddof=0) * (trials.root @ trials.root)
    is_poor_wave = waves and searched and search.cost > _POOR * spread
    cycles = uneven_cycles(x[0], y) if is_poor_wave else np.empty(0)
    if len(cycles):
        # Uneven steps have no exact aliases, and can show a faster wave than their median could.
        faster = _Search(trials, Sampling(waves, x, given, closest=True))
        _at_random(faster, Guesses(model, waves, x, y, cycles), first, searched, len(waves))
        if faster.cost < _FAR_BETTER * search.cost:
            return faster.best
    return search.best


def _at_random(
    search: "_Search", guesses: Guesses, first: Floats, searched: list[int], waves: int
) -> None:
    count = min(_MOST_DRAWS, _DRAWS_EACH * len(searched))
    candidates = np.tile(first, (count, 1))
    for i in searched:
        candidates[:, i] = guesses.draw(i, count)
    search.consider(candidates, keep=8 * len(searched))
    # With several peaks or periods, some are right by now: draw the others again.
    random = np.random.default_rng(0)
    patience = len(searched) // 2 if len(searched) > 2 or waves > 1 else 0
    for _ in range(_MOST_ROUNDS):
        if search.best is None or not patience:
            break
        candidates, before = np.tile(search.best, (count // 2, 1)), search.cost
        for i in searched:
            again = random.random(len(candidates)) < min(0.5, 2 / len(searched))
            candidates[again, i] = guesses.draw(i, int(again.sum()))
        search.consider(candidates, keep=6 * len(searched))
        if search.cost > 0.999 * before:
            patience -= 1


class _Search:
    def __init__(self, trials: Trials, sampling: Sampling) -> None:
        self._trials, self._sampling = trials, sampling
        self.best: Floats | None = None
        self.cost = np.inf

    def consider(self, candidates: Floats, keep: int) -> None:
        """Improve the best `keep` a little, and the best few of those as far as they go."""
        candidates = candidates[~self._sampling.too_fast(candidates)]
        if not len(candidates):
            return
        costs = self._trials.solve_linear(candidates)
        for count, steps in ((keep, 10), (max(3, keep // 4), 40)):
            # Candidates that cost the same are copies, which would crowd out the other valleys.
            distinct = np.unique(np.log(costs + 1e-300).round(3), return_index=True)[1]
            chosen = distinct[np.isfinite(costs[distinct])][:count]
            if not len(chosen):
                return
            candidates, costs = candidates[chosen], costs[chosen]
            self._trials.improve(candidates, costs, steps)
            costs[self._sampling.too_fast(candidates)] = np.inf
        if costs.min() < self.cost:
            self.best, self.cost = candidates[costs.argmin()], costs.min()
