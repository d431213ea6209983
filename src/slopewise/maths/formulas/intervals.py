"""The real interval of a formula that is far from linear in what is uncertain.

It is the range of the formula over the ellipsoid in which its inputs lie. For a ratio that is
exactly Fieller's interval.
"""

import math
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.tree import Call, Tree, call, constant_value, nodes
from slopewise.maths.uncertainty.uncertain import Uncertain

_DIRECTIONS = 720


class Interval(Struct, frozen=True):
    """A range of values from `low` to `high`, either of which may be infinite."""

    low: float
    high: float
    gap: tuple[float, float] | None = None
    """The ends of a stretch that is left out, where the range runs through infinity and back."""

    @property
    def is_bounded(self) -> bool:
        return math.isfinite(self.high - self.low)

    def __contains__(self, value: float) -> bool:
        in_gap = self.gap is not None and self.gap[0] < value < self.gap[1]
        return self.low <= value <= self.high and not in_gap


def range_over_ellipsoid(tree: Tree, values: Mapping[str, float], axes: Floats) -> Interval:
    """Return the range of a formula while its inputs move over an ellipsoid about `values`.

    The inputs are values + axes·z for every z of length up to 1, where `axes` has a row for each of
    `values`. For a ratio over its confidence ellipsoid, this is Fieller's interval. It is unbounded
    if a divisor can be 0. The ellipsoid is sampled, so with many inputs the range can come out too
    narrow.
    """
    axes = np.linalg.qr(axes.T).R.T  # the same ellipsoid, in the fewest dimensions
    moves = axes @ _in_unit_ball(axes.shape[1])
    names = {
        name: Uncertain(v + move) for (name, v), move in zip(values.items(), moves, strict=True)
    }
    found = np.broadcast_to(evaluate(tree, names).value, moves.shape[1])
    known = found[np.isfinite(found)]
    low, high, gap = float(known.min()), float(known.max()), None
    for zero in _poles(tree):
        nearness = np.broadcast_to(evaluate(zero, names).value, found.shape)
        nearness = nearness * np.sign(nearness[0])
        near_side, far_side = (side & np.isfinite(found) for side in (nearness > 0, nearness < 0))
        if not (nearness <= 0).any():
            continue
        ends = []  # their signs say which way the formula runs off on each side of the pole
        for side in (near_side, far_side):
            if side.any():
                next_to_pole = found[side][np.abs(nearness[side]).argmin()]
                ends.append(next_to_pole - np.median(found[near_side]))
        low = -math.inf if min(ends) < 0 else low
        high = math.inf if max(ends) > 0 else high
        if len(ends) == 2 and ends[0] * ends[1] < 0:
            below, above = (far_side, near_side) if ends[0] > 0 else (near_side, far_side)
            edges = float(found[below].max()), float(found[above].min())
            gap = edges if edges[0] < edges[1] else None
    return Interval(low, high, gap)


@cache
def _in_unit_ball(dimensions: int) -> Floats:
    """Return seeded points of shape (dimensions, many): the centre, then shells out to radius 1."""
    if dimensions == 1:
        return np.append(0, np.linspace(-1, 1, 200))[None]
    angles = np.linspace(0, math.tau, _DIRECTIONS, endpoint=False)
    surface = np.array([np.cos(angles), np.sin(angles)])
    if dimensions > 2:
        surface = np.random.default_rng(0).normal(size=(dimensions, 4 * _DIRECTIONS))
        surface /= np.linalg.norm(surface, axis=0)
    shells = [radius * surface[:, ::6] for radius in (0.2, 0.4, 0.6, 0.8)]
    return np.hstack([np.zeros((dimensions, 1)), *shells, surface])


def _poles(tree: Tree) -> Iterator[Tree]:
    """Yield the parts of a formula at whose zero it may be infinite, such as its divisors."""
    for node in (node for node in nodes(tree) if isinstance(node, Call)):
        first, last = node.arguments[0], node.arguments[-1]
        if node.function == "/":
            yield from _factors(last)
        elif node.function in ("ln", "log10", "log2") or (
            node.function == "^" and (constant_value(last) or 0) < 0
        ):
            yield from _factors(first)
        elif node.function == "tan":
            yield call("cos", first)


def _factors(tree: Tree) -> Iterator[Tree]:
    """Yield the factors whose zeros make the tree 0: b for b^2, which itself never changes sign."""
    if isinstance(tree, Call) and tree.function == "*":
        for factor in tree.arguments:
            yield from _factors(factor)
    elif isinstance(tree, Call) and tree.function in ("/", "^", "abs", "sqrt", "neg"):
        yield from _factors(tree.arguments[0])
    else:
        yield tree
