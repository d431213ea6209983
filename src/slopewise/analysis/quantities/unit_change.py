"""The change from one unit to another, which for a temperature includes its zero."""

from typing import TypeVar

from msgspec import Struct

from slopewise.maths.arrays import Floats
from slopewise.maths.formulas.unit_info import UnitInfo

N = TypeVar("N", float, Floats)


class UnitChange(Struct, frozen=True):
    """A conversion between two units: new = old · factor + offset. Call it to convert."""

    factor: float = 1.0
    offset: float = 0.0

    @property
    def is_none(self) -> bool:
        return self.factor == 1 and self.offset == 0

    def __call__(self, values: N) -> N:
        return values if self.is_none else values * self.factor + self.offset

    def undone(self, values: N) -> N:
        return values if self.is_none else (values - self.offset) / self.factor


def unit_change_between(own: UnitInfo, other: UnitInfo) -> UnitChange | None:
    """Return the change from unit `own` to unit `other`, or None if it cannot be made."""
    if own.label == other.label:
        return UnitChange()
    factor, offset = own.unit.factor_to(other.unit), own.unit.offset_to(other.unit)
    if not (own.label and other.label and factor) or (offset and own.is_absolute is None):
        return None
    return UnitChange(factor, offset if own.is_absolute else 0.0)
