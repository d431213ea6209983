"""The change from one unit to another, which for a temperature includes its zero."""

from typing import TypeVar

from msgspec import Struct

from slopewise.maths.arrays import Floats
from slopewise.maths.formulas.meaning import Meaning

N = TypeVar("N", float, Floats)


class UnitChange(Struct, frozen=True):
    factor: float = 1.0
    offset: float = 0.0

    @property
    def is_none(self) -> bool:
        return self.factor == 1 and self.offset == 0

    def __call__(self, values: N) -> N:
        return values if self.is_none else values * self.factor + self.offset

    def undone(self, values: N) -> N:
        return values if self.is_none else (values - self.offset) / self.factor


def meaning_change(own: Meaning, other: Meaning) -> UnitChange | None:
    if own.label == other.label:
        return UnitChange()
    factor, offset = own.unit.factor_to(other.unit), own.unit.offset_to(other.unit)
    if not (own.label and other.label and factor) or (offset and own.is_reading is None):
        return None
    return UnitChange(factor, offset if own.is_reading else 0.0)
