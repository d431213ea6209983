"""Cells with what they mean. That is settled as they come in, and no later edit changes it."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from slopewise.document.cells import times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed, is_unit_of_time
from slopewise.document.cells.groups import Groups
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.cells.times import DateOrder
from slopewise.document.cells.values import Values
from slopewise.maths.arrays import Floats, Indexes, Mask
from slopewise.structs import replace


class Measured(Struct, frozen=True, dict=True):
    """A column's cells, with the `scale` that turns them into numbers in one unit."""

    cells: Cells
    scale: InUnit | Elapsed

    @staticmethod
    def of(cells: Cells, unit: str = "", date_order: DateOrder = "") -> "Measured":
        """Settle what the cells mean, from all of them and the unit in their heading."""
        if cells.is_plain:
            return Measured(cells, InUnit(unit))
        counts = cells.count_suffixes()
        timed = sum(count for code, count in counts.items() if times.is_time(cells.suffixes[code]))
        if timed and (2 * timed >= sum(counts.values()) or times.is_notation(unit)):
            return Measured(*Elapsed.of(cells, unit, date_order))
        return Measured(replace(cells, hours_on=None), InUnit.of(cells, unit))

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def values(self) -> Values:
        return self.scale.read(self.cells)

    @cached_property
    def groups(self) -> Groups:
        return Groups.of(self.cells, self.values.numbers)

    @cached_property
    def rows_per_value(self) -> float:
        """The average number of rows that hold the same text, judged from the first 4,000."""
        texts = [text for text in self.cells.texts(0, 4000) if text]
        return len(texts) / len(set(texts)) if texts else 0.0

    @property
    def date_order(self) -> DateOrder:
        return self.scale.date_order if isinstance(self.scale, Elapsed) else ""

    @property
    def clock(self) -> Elapsed | None:
        """The scale if the cells are times of day, and otherwise None."""
        return self.scale if isinstance(self.scale, Elapsed) and self.scale.is_clock else None

    def take(self, order: Indexes) -> "Measured":
        """Return the rows in `order` on the same scale, with a blank cell for each −1."""
        return replace(self, cells=self.cells.take(order))

    def put(self, row: int, new: "Cells | Measured", unit: str) -> "Measured":
        """Return a copy with `new` written from `row` on, in a column that has this `unit`.

        The new cells alter the scale only if the rest keep their values. Cells that were copied
        from a table come with their scale. Times count in the unit that the column had, for which
        its formulas and results were written.
        """
        cells = new if isinstance(new, Cells) else new.cells
        written = slice(row, row + len(cells))
        kept = replace(self, cells=self._with_cells(written, cells))
        if kept.cells.is_plain and self.scale == InUnit(unit):
            return kept
        others = ~np.isnan(self.values.numbers)
        others[written] = False
        if (
            isinstance(new, Measured)
            and new.suits(unit)
            and (new.scale == self.scale or not others.any())
        ):
            return Measured(self.cells.put(row, cells), new.scale).counting_in(self.values.unit)
        if not others.any():
            if len(cells) > 1:
                return self._in_place_of_all(kept.cells, unit)
            return self._afresh(kept.cells, unit)
        unread = np.isnan(kept.values.numbers[written]) & ~np.isnan(cells.numbers)
        if not unread.any():
            return kept
        afresh = self._afresh(kept.cells, unit)
        return afresh if self._agrees_with(afresh, others) else kept

    def suits(self, unit: str) -> bool:
        """Whether these cells can keep their scale when pasted into a column with this unit."""
        if isinstance(self.scale, Elapsed):
            return ":" not in unit or self.scale.two_fields in ("", unit)
        return not self.cells.is_plain and unit in ("", self.scale.unit)

    def counting_in(self, unit: str) -> "Measured":
        """Return times counted in `unit`. Nothing changes for other cells or other units."""
        if isinstance(self.scale, InUnit):
            return self
        return Measured(self.cells, self.scale.counting_in(unit))

    def _afresh(self, cells: Cells, unit: str) -> "Measured":
        """Settle the scale anew. Under min:s or the like, plain numbers are in the times' unit."""
        afresh, counted_in = Measured.of(cells, unit, self.date_order), self.values.unit
        if isinstance(afresh.scale, InUnit) and times.is_notation(unit):
            return Measured.of(cells, counted_in if is_unit_of_time(counted_in) else "s")
        return afresh.counting_in(counted_in)

    def _in_place_of_all(self, cells: Cells, unit: str) -> "Measured":
        """Settle the scale of cells that replace all the old ones. A stopwatch stays in min:s."""
        afresh = self._afresh(cells, unit)
        was_stopwatch = isinstance(self.scale, Elapsed) and self.scale.two_fields == "min:s"
        if was_stopwatch and afresh.clock and afresh.clock.within_a_day:
            return self._afresh(cells, "min:s")
        return afresh

    def in_unit(self, unit: str) -> "Measured":
        """Return the cells as they read once the student gives the column this unit.

        Times are read anew only if the unit says how they are written, as min:s does.
        """
        afresh = self._afresh(self.cells, unit)
        if isinstance(self.scale, InUnit):
            return afresh.counting_in(unit)
        said = times.two_fields_in(unit)
        if said and self.scale.two_fields not in ("", said):
            return afresh.counting_in(unit)
        scale = replace(self.scale, within_a_day=self.scale.within_a_day and not said)
        return Measured(self.cells, scale.counting_in(unit))

    def _with_cells(self, written: slice, new: Cells) -> Cells:
        """Write in cells. A corrected clock time keeps its day, and new ones follow on."""
        row, clock = written.start, self.clock
        new = replace(new, hours_on=None)
        if not clock:
            return self.cells.put(row, new)
        old = self.values.numbers[row]
        if len(new) > 1 or np.isnan(old):
            return clock.following_on(self.cells.put(row, new), written)
        new = clock.near(new, old, twelve_hour=bool(self.cells.added_hours[row] % 24))
        change = abs(clock.read(new).numbers[0] - old) * clock.unit_size
        if change > times.HOUR and _in_order(np.delete(self.values.numbers, row)):
            # A slip of hours may have made a midnight for the times below it.
            return clock.following_on(self.cells.put(row, new), slice(row, len(self)))
        return self.cells.put(row, new)

    def _agrees_with(self, other: "Measured", rows: Mask) -> bool:
        same_unit = self.values.unit in ("", other.values.unit)
        return same_unit and np.array_equal(self.values.numbers[rows], other.values.numbers[rows])


def _in_order(numbers: Floats) -> bool:
    """Whether the numbers only rise or only fall, but for one step at the most."""
    steps = np.diff(numbers[~np.isnan(numbers)])
    return bool(min((steps < 0).sum(), (steps > 0).sum()) <= 1)
