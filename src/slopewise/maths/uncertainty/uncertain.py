"""A number or an array that carries, to first order, the effect of each independent source."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Indexes, floats
from slopewise.maths.uncertainty.mean import Mean
from slopewise.maths.uncertainty.operations import OPERATIONS
from slopewise.maths.uncertainty.row_covariance import Mixed
from slopewise.structs import OwnEquality

ENOUGH_REPEATS = 10


class Makeup(OwnEquality, frozen=True):
    """What a value that is taken from many rows, such as a blank's mean, owes to each reading."""

    readings: Hashable
    """Which table's. Values from the same readings are correlated."""
    left_out: Hashable
    weights: Mapping["Source", Floats]
    """How far each reading moves it, for an uncertainty of 1. They count in no comparison."""
    mean: Mean | None = None
    """How its uncertainty was found, if it is a mean."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Makeup):
            return False
        return (self.readings, self.left_out) == (other.readings, other.left_out)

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
    is_instrument: bool = False
    """Whether it is one ± for a whole column, which does not average down over repeats."""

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


def own_uncertainty(number: Uncertain) -> Floats:
    """The uncertainty of each row, without what is common to all rows."""
    return floats(combine(part for source, part in number.parts.items() if not source.is_common))


def _as_uncertain(number: Any) -> Uncertain:
    return number if isinstance(number, Uncertain) else Uncertain(number)


def combine(parts: Iterable[Any], *, linear: bool = False) -> Any:
    """In quadrature, or as the schools' linear sum."""
    sizes: Iterable[Any]
    sizes = (p.size(linear=linear) if isinstance(p, Mixed) else np.abs(p) for p in parts)
    return reduce(np.add if linear else np.hypot, sizes, 0.0)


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
