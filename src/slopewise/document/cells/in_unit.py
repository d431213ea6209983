"""Cells that are numbers, some of which may carry a unit, brought to one unit."""

import numpy as np
from msgspec import Struct

from slopewise.document.cells import times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.values import Values
from slopewise.maths.units.unit import Unit, is_surely_a_unit

_SHIFTED_SCALES = {"°C", "°F"}
_MOST_UNITS = 20
_NOT_A_NUMBER = "This is not a number."
_A_TIME = "This is a time, but the other cells are plain numbers. Write them all in one way."
_SOME_BARE = "Some cells have a unit and some have none. Give the column a unit."


class InUnit(Struct, frozen=True):
    """The rules by which a column of numbers, some perhaps with units, is read in one unit."""

    unit: str = ""
    """The unit to read in, which is the column's own or else the one that its cells brought."""
    takes_bare_numbers: bool = True
    """Whether a number with no unit is accepted. Beside 2 kHz, 900 could be in Hz or in kHz."""
    k_is_thousand: bool = False
    """Whether a k after a number means a thousand, as in 4.7k, and not kelvin."""
    own_units: frozenset[str] = frozenset()
    """Unknown words that count as units in this column, because most of its cells have them."""

    @staticmethod
    def of(cells: Cells, unit: str) -> "InUnit":
        """Choose the likeliest rules for these cells, in a column whose `unit` may be empty."""
        by_code = cells.count_suffixes()
        counts = {cells.suffixes[code]: count for code, count in by_code.items()}
        half = sum(counts.values()) / 2
        k_is_thousand = "k" in counts and unit != "K" and bool(unit or len(counts) > 1)
        bare = counts.pop("", 0) + (counts.pop("k") if k_is_thousand else 0)
        commonest = sorted(counts, key=lambda suffix: -counts[suffix])[:_MOST_UNITS]
        written = [suffix for suffix in commonest if not times.is_time(suffix)]
        own = frozenset(s for s in written if counts[s] > max(half, 1) and not is_surely_a_unit(s))
        likely = [suffix for suffix in written if suffix in own or is_surely_a_unit(suffix)]
        if unit or not likely:
            return InUnit(unit, True, k_is_thousand, own)
        harmless = len(likely) == 1 and (not _scales(likely[0]) or _stated_once(cells, likely[0]))
        if bare >= half and not harmless:  # the fewer cells give way
            return InUnit("", True, k_is_thousand)
        shortest = min(likely, key=len)
        return InUnit(str(Unit.parse(shortest)), harmless and bare > 0, k_is_thousand, own)

    def read(self, cells: Cells) -> Values:
        """Return the cells' numbers converted to `unit`, with NaN for any that cannot be."""
        if cells.is_plain and self.takes_bare_numbers:
            return Values(cells.numbers, cells.spreads, self.unit)
        factors, refused = np.full(len(cells.suffixes), np.nan), {}
        for code in cells.count_suffixes():
            found = self._factor(cells.suffixes[code])
            if isinstance(found, str):
                refused[code] = found
            else:
                factors[code] = found
        factor = factors[cells.codes]
        numbers = cells.numbers * factor
        converted = (factor != 1) & ~np.isnan(numbers)
        numbers[converted] = [float(f"{number:.15g}") for number in numbers[converted].tolist()]
        changed = {cells.suffixes[code] for code in np.unique(cells.codes[converted]).tolist()}
        note = ""
        if self.k_is_thousand and changed == {"k"}:
            note = "has k read as thousands"
        elif changed:
            note = f"has several units, which were converted to {Unit.parse(self.unit)}"
        return Values(numbers, cells.spreads * factor, self.unit, refused, note)

    def _factor(self, suffix: str) -> float | str:
        """Return the factor from this suffix to the column's unit, or the reason there is none."""
        if not suffix or (suffix == "k" and self.k_is_thousand):
            size = 1000.0 if suffix else 1.0
            return size if self.takes_bare_numbers else _SOME_BARE
        if times.is_time(suffix):
            return _A_TIME
        own, target = Unit.parse(suffix), Unit.parse(self.unit)
        spellings = {str(own), str(target)}
        if own == target or spellings == {"C", "°C"}:
            return 1.0
        if suffix not in self.own_units and not is_surely_a_unit(suffix):
            return _NOT_A_NUMBER
        if not self.unit:
            return _SOME_BARE
        factor = None if spellings & _SHIFTED_SCALES else own.factor_to(target)
        return factor or f"This is in {own}, but the column is in {target}."


def _scales(suffix: str) -> bool:
    """Whether leaving this off may well change the number, as with kHz, M, % or a strange word."""
    prefixed = suffix[0] in "fpnuμmckMGT" and (len(suffix) == 1 or is_surely_a_unit(suffix[1:]))
    return suffix == "%" or prefixed or not is_surely_a_unit(suffix)


def _stated_once(cells: Cells, suffix: str) -> bool:
    """Whether only the first reading has the unit and the next is of its size: 1.2 cm, 2.5."""
    rows = np.flatnonzero(~np.isnan(cells.numbers))
    with_unit = np.flatnonzero(cells.codes == cells.suffixes.index(suffix))
    if len(rows) < 2 or with_unit.tolist() != [rows[0]]:
        return False
    first, second = np.abs(cells.numbers[rows[:2]])
    return bool(not first or first / 10 <= second <= first * 10)
