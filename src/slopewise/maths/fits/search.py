"""Finding starting values for a curve.

Parameters that the model is linear in are solved for exactly, so only the others are searched:
on a named curve's own grid, or else at seeded random among the sizes that the data suggest.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.curves import Trials, frequencies
from slopewise.maths.fits.nonlinear import Model, Stopped, descend
from slopewise.maths.formulas.tree import Call, Tree

_POINTS, _TRIALS, _BLOCK = 400, 6000, 250


def find_start(
    model: Model,
    x: Floats,
    y: Floats,
    weights: Floats | None,
    given: Mapping[str, float],
    trials: Trials | None,
) -> Floats | None:
    """The best of several descents, or None if the model is undefined wherever it was tried."""
    random = np.random.default_rng(0)
    linear = linear_parameters(model, skip=list(given))
    open_ = [i for i, name in enumerate(model.parameters) if i not in linear and name not in given]
    if trials is None:
        tried = [_guesses(x, y, random) for _ in open_]
    else:
        grids = np.meshgrid(*(trials[model.parameters[i]] for i in open_))
        tried = [grid.ravel() for grid in grids]
    starts = np.tile(
        [given.get(name, 0.0) for name in model.parameters], (len(tried[0]) if tried else 1, 1)
    )
    for i, values in zip(open_, tried, strict=True):
        starts[:, i] = values
    if len(y) > _POINTS:
        telling = [y.argmax(), y.argmin(), *random.choice(len(y), _POINTS, replace=False)]
        x, y, weights = x[:, telling], y[telling], None if weights is None else weights[telling]
    root = np.ones_like(y) if weights is None else np.sqrt(weights)
    blocks = np.array_split(starts, 1 + len(starts) // _BLOCK)
    costs = np.concatenate([_solve_linear(model, x, y, root, block, linear) for block in blocks])
    # Candidates that cost the same are copies, which would crowd out the other valleys.
    best = np.unique(np.log(costs + 1e-300).round(3), return_index=True)[1]
    chosen = [i for i in best[: 4 if trials else 6 + 3 * len(open_)] if np.isfinite(costs[i])]
    ends = [descend(model, x, y, weights, starts[i], 60) for i in chosen]
    return min(ends, key=lambda end: end[0])[1] if ends else None


def linear_parameters(model: Model, skip: Sequence[str] = ()) -> list[int]:
    """Parameters in which the model is linear all at once."""
    chosen: list[str] = []
    for name in model.parameters:
        if name not in skip and _degree(model.tree, [*chosen, name]) <= 1:
            chosen.append(name)
    return [model.parameters.index(name) for name in chosen]


def _degree(tree: Tree, names: list[str]) -> int:
    """0 if the tree is free of these names, 1 if it is linear in them, and more if neither."""
    if not isinstance(tree, Call):
        return int(tree in names)
    degrees = [_degree(argument, names) for argument in tree.arguments]
    if tree.function in ("+", "-", "neg"):
        return max(degrees)
    if tree.function in ("*", "/"):
        return degrees[0] + degrees[1] * (1 if tree.function == "*" else 2)
    return 2 * max(degrees)


def _guesses(x: Floats, y: Floats, random: np.random.Generator) -> Floats:
    """A parameter may be a position, a width, a rate, a frequency, a height or a pure number."""
    row = x[random.integers(len(x))]
    span, far, height = np.ptp(row) or 1.0, np.abs(row).max() or 1.0, np.abs(y).max() or 1.0
    sizes = [1, 1, 1, span, span, 1 / span, 1 / span]  # the likeliest count more than once
    sizes += [far, 1 / far, span**2, far**-2, height, 1 / height]
    guesses = random.choice(sizes, _TRIALS) * 10 ** random.normal(0, 0.8, _TRIALS)
    guesses *= random.choice([1, 1, 1, -1], _TRIALS)
    kinds = random.random(_TRIALS)
    guesses[kinds < 0.2] = random.choice(row, _TRIALS)[kinds < 0.2]
    if np.ptp(row):
        strong = frequencies(row, y)[-5:]
        waves = np.concatenate([strong, 2 * np.pi * strong, 1 / strong])
        guesses[kinds > 0.88] = random.choice(waves, _TRIALS)[kinds > 0.88]
    return np.asarray(guesses)


def _solve_linear(
    model: Model, x: Floats, y: Floats, root: Floats, starts: Floats, linear: list[int]
) -> Floats:
    """Fill in the linear parameters of each start, and return its Σw·r²."""
    if model.stopped():
        raise Stopped
    with np.errstate(all="ignore"):
        rest, *terms = model.at(x, list(starts.T[:, :, None]), linear)
        left = np.broadcast_to(root * (y - rest), (len(starts), len(y)))
        if linear:
            basis = np.broadcast_to(np.stack(terms, -2) * root, (len(starts), len(linear), len(y)))
            lengths = np.linalg.norm(basis, axis=2, keepdims=True)
            basis = np.nan_to_num(basis / lengths, posinf=0, neginf=0)
            normal = basis @ basis.mT + 1e-13 * np.eye(len(linear))
            solved = np.linalg.solve(normal, basis @ np.nan_to_num(left)[:, :, None])
            starts[:, linear] = (solved / lengths)[:, :, 0]
            left = left - (solved * basis).sum(axis=1)
            left[~np.isfinite(lengths).all(axis=(1, 2))] = np.nan
        costs = (left**2).sum(axis=1)
    return np.where(np.isfinite(costs) & np.isfinite(starts).all(axis=1), costs, np.inf)
