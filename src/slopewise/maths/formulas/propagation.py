"""Evaluating a formula while carrying, to first order, the effect of each independent source."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes
from slopewise.maths.formulas.functions import OPERATIONS
from slopewise.maths.formulas.mixed import Mixed
from slopewise.maths.formulas.tree import Call, Tree, calls, names_in, nodes
from slopewise.structs import OwnEquality, replace

ENOUGH_REPEATS = 10


class Makeup(OwnEquality, frozen=True):
    """What a value that is taken from many rows, such as a blank's mean, owes to each reading."""

    readings: Hashable
    """Which table's. Values from the same readings are correlated."""
    left_out: Hashable
    weights: Mapping["Source", Floats]
    """For an uncertainty of 1. They follow from the rest, so they do not count in a comparison."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Makeup) and self.has_fields_of(
            replace(other, weights=self.weights)
        )

    def __hash__(self) -> int:
        return hash((self.readings, self.left_out))


class Source(NamedTuple):
    """One independent cause of uncertainty or, for the last three kinds, of a probe's moving."""

    name: str
    kind: Literal[
        "reading", "counts", "share", "few repeats", "bound", "deviation", "shared",
        "constant", "fit", "scale", "logarithm", "mark",
    ]  # fmt: skip
    number: int = 0
    repeats: tuple[str, ...] = ()
    """For the scatter of a mean, the names that are averaged."""
    dof: float = math.inf
    """Of a size that is itself estimated from a scatter."""
    makeup: Makeup | None = None
    of_fit: str = ""
    """The key of the fit that it belongs to, if each fit has one such."""

    @property
    def is_common(self) -> bool:
        """Whether it is one error for all rows, and not one for each."""
        return self.kind in ("constant", "fit")


class Uncertain(Struct, frozen=True, eq=False):
    """A number or an array. `parts` is how far one uncertainty of each source moves it, with sign.

    With each source's uncertainty set to 1, `parts` are the exact partial derivatives. A part
    that reaches other rows than its own is `Mixed`.
    """

    value: Any
    parts: Mapping[Source, Any] = {}

    def __add__(self, other: Any) -> "Uncertain":
        return apply("+", [self, _as_uncertain(other)])

    def __sub__(self, other: Any) -> "Uncertain":
        return apply("-", [self, _as_uncertain(other)])

    def __mul__(self, other: Any) -> "Uncertain":
        return apply("*", [self, _as_uncertain(other)])

    def __truediv__(self, other: Any) -> "Uncertain":
        return apply("/", [self, _as_uncertain(other)])

    def take(self, rows: Indexes) -> "Uncertain":
        """These rows of an array, which may then meet others. They never fall in number."""
        parts = {}
        for source, part in self.parts.items():
            if source.is_common:
                parts[source] = part[rows] if np.ndim(part) else part
            else:
                parts[source] = Mixed.of(part).take(rows)
        return Uncertain(self.value[rows], parts)


def _as_uncertain(number: Any) -> Uncertain:
    return number if isinstance(number, Uncertain) else Uncertain(number)


def combine(parts: Iterable[Any], *, linear: bool = False) -> Any:
    """In quadrature, or as the schools' linear sum."""
    sizes: Iterable[Any]
    sizes = (p.size(linear=linear) if isinstance(p, Mixed) else np.abs(p) for p in parts)
    return reduce(np.add if linear else np.hypot, sizes, 0.0)


def _not_here(node: Call) -> Uncertain:
    raise Problem(f"{node.function} cannot be used here.")


def evaluate(
    tree: Tree,
    names: Mapping[str, Uncertain],
    *,
    half_range: bool = False,
    resolution: Callable[[Tree], Any] = lambda _: 0.0,
    beyond_the_row: Callable[[Call], Uncertain] = _not_here,
) -> Uncertain:
    """Outside a function's domain the value is NaN or infinite.

    `resolution` gives that of a repeat, for a mean whose repeats are all equal.
    `beyond_the_row` works out the functions that need other rows, or a fit.
    """

    def walk(node: Tree) -> Uncertain:
        if not isinstance(node, Call):
            return names[node] if isinstance(node, str) else Uncertain(np.float64(node))
        if not node.is_arithmetic:
            return beyond_the_row(node)
        arguments = list(map(walk, node.arguments))
        if node.function == "mean":
            return _mean(node, arguments, half_range, resolution)
        return apply(node.function, arguments)

    with np.errstate(all="ignore"):
        return walk(tree)


def apply(function: str, arguments: Sequence[Uncertain]) -> Uncertain:
    """One operation, with the chain rule for each source."""
    operation = OPERATIONS[function]
    values = [argument.value for argument in arguments]
    value = operation.value(*values)
    parts: dict[Source, Any] = {}
    for argument, partial in zip(arguments, operation.partials, strict=True):
        slope = partial(value, *values) if argument.parts else 0.0
        steep = not np.isfinite(slope).all()
        for source, part in argument.parts.items():
            guarded = steep and not isinstance(part, Mixed)
            moved = np.where(part == 0, 0, slope * part) if guarded else part * slope
            parts[source] = parts[source] + moved if source in parts else moved
    return Uncertain(value, parts)


def mean_name(mean: Call) -> str:
    """That of the source which is the scatter of its repeats."""
    return f"mean({', '.join(names_in(mean))})"


def repeats_in(tree: Tree) -> int:
    """How many readings it averages, as mean(a, b, c) or (a + b + c)/3 do."""
    counts = [len(mean.arguments) for mean in calls(tree, "mean")]
    for total, count in (ratio.arguments for ratio in calls(tree, "/")):
        only_adds = all(not isinstance(n, Call) or n.function == "+" for n in nodes(total))
        if only_adds and count == len(names_in(total)):
            counts.append(len(names_in(total)))
    return max([1, *counts])


def _mean(
    node: Call, repeats: list[Uncertain], half_range: bool, resolution: Callable[[Tree], Any]
) -> Uncertain:
    """The repeats' own scatter replaces their reading errors, which it already contains."""
    values = np.array(np.broadcast_arrays(*(repeat.value for repeat in repeats)), float)
    name, averaged, present = mean_name(node), tuple(names_in(node)), ~np.isnan(values)
    count, lowest = present.sum(axis=0), np.fmin.reduce(values)
    mean = lowest + np.nansum(values - lowest, axis=0) / count
    if half_range:
        source = Source(name, "bound", repeats=averaged)
        spread = (np.fmax.reduce(values) - lowest) / 2
    else:
        few = np.any((count > 0) & (count < ENOUGH_REPEATS))
        source = Source(name, "few repeats" if few else "reading", repeats=averaged)
        spread = np.sqrt(np.nansum((values - mean) ** 2, axis=0) / (count * (count - 1)))
    if np.any(equal := (count > 1) & (spread == 0)):
        least = (
            _least_uncertainty(r, resolution(a))
            for r, a in zip(repeats, node.arguments, strict=True)
        )
        spread = np.where(equal, reduce(np.fmax, least), spread)
    parts = {source: np.where(count > 1, spread, np.nan)}
    for repeat, there in zip(repeats, present, strict=True):
        for common, part in repeat.parts.items():
            if common.is_common:
                parts[common] = parts.get(common, 0) + np.where(there, part, 0) / count
    return Uncertain(mean, parts)


def _least_uncertainty(repeat: Uncertain, resolution: Any) -> Any:
    """The reading's own, or else its resolution."""
    own = combine(p for s, p in repeat.parts.items() if not s.is_common)
    return np.where(own > 0, own, resolution)
