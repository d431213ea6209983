"""Places along a column that the student types: a value to read off at, or a range's end."""

import numpy as np

from slopewise.analysis.meanings import as_unit_of
from slopewise.analysis.variables import Variable
from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.values import resolve
from slopewise.document.checks import check_limits
from slopewise.document.document import Series
from slopewise.errors import Problem
from slopewise.maths.arrays import Mask


def value_on(variable: Variable, text: str) -> tuple[float, float | None]:
    """A typed value and its uncertainty, in the column's unit or on its clock."""
    number, spread, suffix = numbers.typed_reading(text)
    column = variable.column
    if times.is_time(suffix) and column.values.note:
        row = int(np.argmax(~np.isnan(variable.numbers)))
        cells = Cells.join([column.cells, Cells.read([text])])
        seconds = resolve(cells, column.unit, column.date_order).numbers
        value = seconds[-1] - seconds[row] + variable.numbers[row]
        if column.values.origin and not suffix.startswith(times.DATE):  # on the nearest day
            value -= times.DAY * np.round((value - np.nanmean(variable.numbers)) / times.DAY)
        if not np.isnan(value):
            return float(value), None
    unit = variable.meaning.unit
    typed = as_unit_of(variable.meaning, suffix)
    factor, offset = typed.factor_to(unit), typed.offset_to(unit)
    unlabelled = suffix and not variable.meaning.label
    if factor is None or unlabelled or (offset and variable.meaning.is_reading is None):
        raise Problem(f"{text} is not in the unit of {variable.name}.")
    value = float(number) * factor + (offset if variable.meaning.is_reading else 0)
    return value, None if spread is None else float(spread) * factor


def wanted_rows(series: Series, x: Variable) -> Mask:
    """Those that the student has not left out, singly or by a range."""
    start, end = (value_on(x, text)[0] if text else None for text in series.x_range)
    low, high = (np.nan if limit is None else limit for limit in check_limits((start, end)))
    return ~(series.excluded.mask(len(x.numbers)) | (x.numbers < low) | (x.numbers > high))


def range_of(x: Variable, low: float, high: float) -> tuple[str, str]:
    """A range that was dragged out, as it might have been typed: on a clock, by its readings."""
    inside = np.flatnonzero((x.numbers >= low) & (x.numbers <= high))
    if x.column.values.origin and np.ptp(x.numbers[inside]):
        first, last = (inside[pick(x.numbers[inside])] for pick in (np.argmin, np.argmax))
        return x.column.cells.text[first], x.column.cells.text[last]
    step = 10 ** np.floor(np.log10(high - low) - 2)
    return f"{np.floor(low / step) * step:.15g}", f"{np.ceil(high / step) * step:.15g}"
