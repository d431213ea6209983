"""A number or an array that carries, to first order, the effect of each independent source."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import StrEnum, auto
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Indexes, floats
from slopewise.maths.uncertainty.mean import MeanOfRepeats
from slopewise.maths.uncertainty.operations import OPERATIONS
from slopewise.maths.uncertainty.row_covariance import RowCovariance
from slopewise.structs import OwnEquality

ENOUGH_REPEATS = 10


class SourceKind(StrEnum):
    """What sort of cause a source is. It decides whether its bars can be a fit's weights."""

    READING = auto()
    """Each row has an error of its own, of a known size."""
    COUNTS = auto()
    """Each row has an error of its own, which is the square root of its count."""
    SHARE = auto()
    """Each row has an error of its own, which grows with the reading, as 3% does."""
    FEW_REPEATS = auto()
    """The size is estimated from so few repeats that it is too rough to weight by."""
    BOUND = auto()
    """The size is a limit, such as half a range, and no standard deviation."""
    DEVIATION = auto()
    """The size is the spread of single readings, and not the uncertainty of their mean."""
    SHARED = auto()
    """The errors of different rows move together, as those of a derivative do."""
    CONSTANT = auto()
    """One error is common to all rows, as that of a constant or a blank is."""
    FIT = auto()
    """One error of a fit is common to all rows. It is still to be scaled by that fit's scatter."""
    SCALE = auto()
    """This is no error, but tracks how a value would move with the zero of a temperature scale."""
    LOGARITHM = auto()
    """This is no error, but tracks the unit of what a logarithm was taken of."""
    MARK = auto()
    """This is no error, but marks a temperature as a difference, or as possibly one."""


class ReadingWeights(OwnEquality, frozen=True):
    """How much a value taken from many rows, such as a blank's mean, depends on each reading."""

    readings: Hashable
    """What identifies the readings' table and run. Values from the same ones are correlated."""
    left_out: Hashable
    weights: Mapping["Source", Floats]
    """How far each reading moves it, for an uncertainty of 1. They count in no comparison."""
    mean: MeanOfRepeats | None = None
    """How its uncertainty was found, if it is a mean."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ReadingWeights):
            return False
        return (self.readings, self.left_out) == (other.readings, other.left_out)

    def __hash__(self) -> int:
        return hash((self.readings, self.left_out))


class Source(NamedTuple):
    """One independent cause of uncertainty, such as the readings of one column, or a constant."""

    name: str
    kind: SourceKind
    number: int = 0
    repeats: tuple[str, ...] = ()
    """For the scatter of a mean, the names that are averaged."""
    dof: float = math.inf
    """The degrees of freedom of the source's size, if that is itself estimated from a scatter."""
    reading_weights: ReadingWeights | None = None
    of_fit: str = ""
    """The key of the fit that it belongs to, if each fit has one such."""
    is_instrument: bool = False
    """Whether it is one ± for a whole column, which does not average down over repeats."""

    @property
    def is_common(self) -> bool:
        """Whether it is one error for all rows, and not one for each."""
        return self.kind in (SourceKind.CONSTANT, SourceKind.FIT)


class Uncertain(Struct, frozen=True, eq=False):
    """A number or an array, with the effect on it of each source of uncertainty.

    `parts` holds how far one standard uncertainty of each source moves the value, with its sign.
    With each source's uncertainty set to 1, `parts` are the exact partial derivatives. A part that
    reaches other rows than its own is a `RowCovariance`.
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
        """Return these `rows` of an array, keeping track of which reading each error is from.

        They can then be combined with other rows, as in a difference. `rows` must never fall from
        one entry to the next.
        """
        parts = {}
        for source, part in self.parts.items():
            if source.is_common:
                parts[source] = part[rows] if np.ndim(part) else part
            else:
                parts[source] = RowCovariance.of(part).take(rows)
        return Uncertain(self.value[rows], parts)


def own_uncertainty(number: Uncertain) -> Floats:
    """Return each row's uncertainty in quadrature, without the sources common to all rows."""
    return floats(combine(part for source, part in number.parts.items() if not source.is_common))


def _as_uncertain(number: Any) -> Uncertain:
    return number if isinstance(number, Uncertain) else Uncertain(number)


def combine(parts: Iterable[Any], *, linear: bool = False) -> Any:
    """Return the total of these parts of an uncertainty: √Σp², or Σ|p| if `linear`.

    The linear sum is the one that schools teach.
    """
    sizes: Iterable[Any]
    sizes = (p.size(linear=linear) if isinstance(p, RowCovariance) else np.abs(p) for p in parts)
    return reduce(np.add if linear else np.hypot, sizes, 0.0)


def apply(function: str, arguments: Sequence[Uncertain]) -> Uncertain:
    """Apply one operation, such as "*" or "sin", and propagate each source by the chain rule."""
    operation = OPERATIONS[function]
    values = [argument.value for argument in arguments]
    value = operation.value(*values)
    parts: dict[Source, Any] = {}
    for argument, partial in zip(arguments, operation.partials, strict=True):
        slope = partial(value, *values) if argument.parts else 0.0
        steep = not np.isfinite(slope).all()
        for source, part in argument.parts.items():
            guarded = steep and not isinstance(part, RowCovariance)
            moved = np.where(part == 0, 0, slope * part) if guarded else part * slope
            parts[source] = parts[source] + moved if source in parts else moved
    return Uncertain(value, parts)
