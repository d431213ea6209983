"""The cells of a column as they are shown, all to the same place or number of figures."""

import math
import re
from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from slopewise.analysis.columns.variable import Variable
from slopewise.document.cells.cells import Cells
from slopewise.document.model.column import Digits
from slopewise.document.model.document import Conventions, Rule
from slopewise.maths.arrays import Floats, round_off
from slopewise.presentation.wording.rounding import as_decimal, in_a_column, last_place, measured
from slopewise.presentation.wording.sentence import Number, with_decimal_mark

Format = Callable[[float, float], str]
"""A function that writes a value with its uncertainty, which may be 0."""
_SAMPLE = 500
_MOST_TYPED = 13
"""The most figures that are typed. A cell with more came from a program, or is a time stamp."""
_formats: WeakKeyDictionary[Variable, dict[Rule, Format]] = WeakKeyDictionary()


def cell_text(variable: Variable, row: int, conventions: Conventions) -> str:
    """Return the text that one row of a column shows.

    A reading is as it was typed, unless its column sets the digits. Any other value is rounded.
    """
    column, value = variable.column, variable.numbers[row]
    if not column.is_calculated:
        text = column.cells.text_at(row)
        is_bare = value == column.cells.numbers[row] and not column.cells.codes[row]
        is_noisy = len(text) > _MOST_TYPED and _figures(text) > _MOST_TYPED and abs(value) < 1e8
        if not (is_bare and (column.digits or is_noisy)):
            return text
        spread = column.cells.spreads[row]
    elif np.isnan(value):
        return "undefined" if variable.undefined[row] else ""
    else:
        spread = 0 if variable.shown_spreads is None else variable.shown_spreads[row]
    known, rule = _formats.setdefault(variable, {}), conventions.rounding
    if rule not in known:
        known[rule] = _format(variable, rule)
    text = known[rule](value, spread if 0 < spread < np.inf else 0)
    return str(with_decimal_mark(Number(text), conventions))


def _format(variable: Variable, rule: Rule) -> Format:
    rows = np.flatnonzero(np.isfinite(variable.numbers))
    rows = rows[:: 1 + len(rows) // _SAMPLE]
    values, column = variable.numbers[rows], variable.column
    largest = float(np.abs(values).max(initial=0))
    if column.digits:
        return _with_digits(column.digits, largest)
    if not column.is_calculated:
        return _tidied(column.cells[rows])
    spreads = np.zeros(0) if variable.shown_spreads is None else variable.shown_spreads[rows]
    spreads = spreads[(spreads > 0) & np.isfinite(spreads)]
    if not len(spreads):
        figures = max((_typed_figures(one.cells) for one in variable.inputs), default=5) + 1
        return _bare(values, min(6, max(4, figures)))
    if spreads.max() > 100 * spreads.min():
        bare = _bare(values, 4)
        return lambda value, spread: measured(value, spread, rule) if spread else bare(value, 0)
    place = min(last_place(float(np.median(spreads)), rule), _top(spreads.min()))
    return lambda value, spread: in_a_column(value, spread, place, max(largest, spreads.max()))


def _with_digits(digits: Digits, largest: float) -> Format:
    if digits.kind == "decimals":
        place = -digits.count + (_top(largest) if 0 < largest < 1e-4 else 0)
        return lambda value, spread: in_a_column(value, spread, place, largest)

    def to_figures(value: float, spread: float) -> str:
        rounded = float(f"{value:.{max(1, digits.count)}g}")  # 9.996 has become 10.0
        return in_a_column(value, spread, _top(rounded) + 1 - max(1, digits.count), abs(rounded))

    return to_figures


def _bare(values: Floats, figures: int) -> Format:
    """Return a format for values with no uncertainty, which tells close ones apart.

    All have the same last place, unless they span decades.
    """
    sizes = np.abs(values[np.abs(values) > 1e-12 * np.abs(values).max(initial=0)])
    if not len(sizes):
        return lambda value, _: in_a_column(value, 0, _top(value) - 2 if value else 0, abs(value))
    largest, extent = float(sizes.max()), float(np.ptp(values))
    if largest > 300 * sizes.min() and values.min() * values.max() > 0:
        return _with_digits(Digits(figures, "figures"), largest)
    place = _top(largest) + 1 - figures
    place = min(place, _top(extent) - 2) if extent > 1e-12 * largest else place
    place = min(place, 0) if largest < 1e6 else place
    if place < 0 and all(round_off(value) % 1 == 0 for value in values.tolist()):
        place = 0
    return lambda value, spread: in_a_column(value, spread, place, largest)


def _tidied(cells: Cells) -> Format:
    """Return a format for long readings: 0.07000000000000023 is 0.07, and a third is rounded."""
    bare = _bare(cells.numbers, 6)

    def tidy(value: float, spread: float) -> str:
        short = as_decimal(float(f"{value:.{_MOST_TYPED}g}")).normalize()
        if len(short.as_tuple().digits) < _MOST_TYPED - 2:
            return in_a_column(value, spread, min(0, int(short.as_tuple().exponent)), abs(value))
        return bare(value, spread)

    return tidy


def _typed_figures(cells: Cells) -> int:
    rows = np.flatnonzero(~np.isnan(cells.numbers[:50])).tolist()
    return max((_figures(cells.text_at(row)) for row in rows), default=0)


def _figures(text: str) -> int:
    return len(re.sub(r"\D", "", re.split("[eE±( ]", text)[0]).lstrip("0"))


def _top(value: float) -> int:
    """Return the power of ten of a value's first figure."""
    return math.floor(math.log10(abs(value))) if value else 0
