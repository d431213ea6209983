"""Places along a column that the student types: a value to read off at, or a range's end."""

import numpy as np

from slopewise.analysis.columns.units_of_names import as_unit_of
from slopewise.analysis.columns.variable import Variable
from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.model.checks import check_limits
from slopewise.document.model.series import XRange
from slopewise.errors import Problem
from slopewise.maths.arrays import Mask
from slopewise.structs import replace

_DUST = 1e-14
"""What a change of unit may add to a number, as a share of it. It must not move a row out."""


def value_on(variable: Variable, text: str) -> tuple[float, float | None]:
    """Read `text` as (value, uncertainty or None), in the column's unit or on its clock.

    For a column in s, "2 min" gives (120.0, None). Raises a Problem if the unit does not suit.
    """
    number, spread, suffix = numbers.typed_amount(text)
    if times.is_time(suffix) and not np.isnan(elapsed := _elapsed(variable, text)):
        return elapsed, None
    unit = variable.unit_info.unit
    typed = as_unit_of(variable.unit_info, suffix)
    factor, offset = typed.factor_to(unit), typed.offset_to(unit)
    unlabelled = suffix and not variable.unit_info.label
    if factor is None or unlabelled or (offset and variable.unit_info.is_absolute is None):
        raise Problem(f"{text} is not in the unit of {variable.name}.")
    value = float(number) * factor + (offset if variable.unit_info.is_absolute else 0)
    return value, None if spread is None else float(spread) * factor


def rows_in_range(x_range: XRange, x: Variable) -> Mask:
    """Return a mask of the rows in which `x` lies within `x_range`, ends included.

    Raises a Problem if an end cannot be read.
    """
    start, end = (value_on(x, text)[0] if text else None for text in (x_range.low, x_range.high))
    check_limits((start, end))
    inside = np.ones(len(x.numbers), bool)
    if start is not None:
        inside &= x.numbers >= start - _DUST * abs(start)
    if end is not None:
        inside &= x.numbers <= end + _DUST * abs(end)
    return inside


def range_of(x: Variable, low: float, high: float) -> XRange:
    """Turn a range that was dragged from `low` to `high` into text that might have been typed.

    For clock times within one day, the ends are the earliest and latest readings inside it.
    Otherwise they are rounded numbers.
    """
    inside = np.flatnonzero((x.numbers >= low) & (x.numbers <= high))
    clock = x.column.measured.clock
    in_one_day = clock and clock.start and np.nanmax(x.numbers) * clock.unit_size < times.DAY
    if in_one_day and np.ptp(x.numbers[inside]) > 0:
        first, last = (inside[pick(x.numbers[inside])] for pick in (np.argmin, np.argmax))
        return XRange(x.column.id, x.column.cells.text_at(first), x.column.cells.text_at(last))
    return rounded_range(x, low, high)


def rounded_range(x: Variable, low: float, high: float) -> XRange:
    """Return the range with its ends rounded outwards, by at most 1% of its width."""
    step = 10 ** np.floor(np.log10(high - low) - 2)
    ends = np.floor(low / step) * step, np.ceil(high / step) * step
    return XRange(x.column.id, f"{ends[0]:.15g}", f"{ends[1]:.15g}")


def _elapsed(variable: Variable, text: str) -> float:
    """A time on the column's scale, or NaN. A time of day is taken on the day nearest the data."""
    measured, cell = variable.column.measured, Cells.read([text])
    scale = measured.scale
    if not isinstance(scale, Elapsed) or np.isnan(variable.numbers).all():
        return np.nan
    if not scale.dated and not scale.two_fields:  # beside 12:00:05, 12:30 is half past
        scale = replace(scale, two_fields="h:min" if scale.start else "min:s")
    if scale.is_clock and scale.start:
        cell = scale.near(cell, float(np.nanmean(variable.numbers)))
    return float(scale.read(cell).numbers[0])
