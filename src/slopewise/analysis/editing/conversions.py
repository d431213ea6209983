"""Telling a quantity that an edit has converted from one whose unit it has merely corrected."""

import numpy as np
from msgspec import Struct

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.quantities.unit_change import UnitChange, unit_change_between
from slopewise.document.cells import numbers
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.formulas.unit_info import UnitInfo


class Conversion(Struct, frozen=True):
    """How the numbers of a quantity have changed with its unit."""

    change: UnitChange
    old_unit: str
    new_unit: str

    def restated(self, text: str, *, is_difference: bool = False) -> str:
        """Rewrite a typed amount so that it means the same after the conversion.

        A bare number gets its old unit, as 180 becomes 180 s. Where that cannot be written, the
        number is converted, with no offset if it `is_difference`.
        """
        amount = numbers.parse(text)
        if not amount or amount.suffix:
            return text
        with_unit = numbers.parse(f"{text} {self.old_unit}")
        if with_unit and with_unit.suffix not in ("", "%") and self.new_unit not in ("", "%"):
            return f"{text} {self.old_unit}"
        value = float(amount.number)
        value = value * self.change.factor if is_difference else self.change(value)
        spread = f" ± {float(amount.spread) * self.change.factor:.15g}" if amount.spread else ""
        return f"{value:.15g}{spread}"


def change_between(old: UnitInfo, new: UnitInfo) -> UnitChange | None:
    """Return the change from unit `old` to unit `new`, or None if there is no way to convert.

    A plain number converts to % and back.
    """
    if {old.label, new.label} == {"", "%"}:
        return UnitChange(100.0 if new.label else 0.01)
    return unit_change_between(old, new)


def conversion(old: UnitInfo, new: UnitInfo, before: Floats, after: Floats) -> Conversion | None:
    """Return how a quantity was converted, given its units and values before and after an edit.

    Return None if it was not, as when the unit was corrected and the numbers stayed.
    """
    change = change_between(old, new)
    if not change or change.is_none:
        return None
    if np.isnan(before).all() and np.isnan(after).all():  # as in a starter
        before, after = floats(old.probe.value), floats(new.probe.value)
    if np.shape(before) == np.shape(after) and np.allclose(before, after, 1e-9, 0, equal_nan=True):
        return None
    return Conversion(change, old.label, new.label)


def conversion_of(old: Variable, new: Variable) -> Conversion | None:
    """Return how a column was converted from `old` to `new`, or None if it was not."""
    return (
        None if old is new else conversion(old.unit_info, new.unit_info, old.numbers, new.numbers)
    )


def converted_columns(old: Analysis, new: Analysis) -> dict[int, Conversion]:
    """Return the Conversion of each column that was converted between two analyses, by its id."""
    before = {one.column.id: one for table in old.tables.values() for one in table}
    found = {}
    for variable in (one for table in new.tables.values() for one in table):
        was = before.get(variable.column.id)
        if was and (change := conversion_of(was, variable)):
            found[variable.column.id] = change
    return found
