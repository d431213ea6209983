"""Series on one plot: the change of unit that puts each on the axes of the first."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct

from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.points import Fitted
from slopewise.document.model.document import Document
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


def unit_change(variable: Variable, onto: Variable) -> UnitChange | None:
    """None if the two cannot be brought to one unit."""
    return meaning_change(variable.meaning, onto.meaning)


def meaning_change(own: Meaning, other: Meaning) -> UnitChange | None:
    if own.label == other.label:
        return UnitChange()
    factor, offset = own.unit.factor_to(other.unit), own.unit.offset_to(other.unit)
    if not (own.label and other.label and factor) or (offset and own.is_reading is None):
        return None
    return UnitChange(factor, offset if own.is_reading else 0.0)


def axis_changes(fitted: Fitted, onto: Fitted) -> tuple[UnitChange | None, UnitChange | None]:
    """Across, and up."""
    return unit_change(fitted.plotted_x, onto.plotted_x), unit_change(
        fitted.y_variable, onto.y_variable
    )


class Placement(Struct, frozen=True):
    panel: int
    """Series whose units cannot be made one are kept apart, in panels that count from 0."""
    across: UnitChange
    up: UnitChange
    on_the_right: bool = False
    """Whether it has the second y axis of the first panel."""


def placements(fits: Sequence[Fitted], document: Document) -> list[Placement]:
    """A series has the second y axis if it asks for that, and its units allow."""
    asking = {series.id for series in document.series if series.look.on_the_right}
    left = next((fitted for fitted in fits if fitted.id not in asking), None)
    wanting = [fitted for fitted in fits if fitted.id in asking]
    right = {}
    for fitted in wanting if left else ():
        across = left and _for_drawing(fitted.plotted_x, left.plotted_x)
        if across and (up := _for_drawing(fitted.y_variable, wanting[0].y_variable)):
            right[fitted.key] = Placement(0, across, up, on_the_right=True)
    rest = iter(_in_panels([fitted for fitted in fits if fitted.key not in right]))
    return [right.get(fitted.key) or next(rest) for fitted in fits]


def _in_panels(fits: Sequence[Fitted]) -> list[Placement]:
    """A panel has the units of its first series. What has no unit can go with any."""
    firsts: list[Fitted] = []
    found = []
    for fitted in fits:
        for panel, first in enumerate([*firsts, fitted]):
            across = _for_drawing(fitted.plotted_x, first.plotted_x)
            up = _for_drawing(fitted.y_variable, first.y_variable)
            if across and up:
                found.append(Placement(panel, across, up))
                break
        if found[-1].panel == len(firsts):
            firsts.append(fitted)
    return found


def _for_drawing(variable: Variable, onto: Variable) -> UnitChange | None:
    labelled = variable.meaning.label and onto.meaning.label
    return unit_change(variable, onto) if labelled else UnitChange()
