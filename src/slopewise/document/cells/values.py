"""What a column's cells mean together: one unit for all of them, and times as elapsed seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from slopewise.document.cells import times
from slopewise.document.cells.cells import Cells
from slopewise.maths.arrays import Floats
from slopewise.maths.units.unit import Unit, is_surely_a_unit

UNSETTLED_DATE = "Day or month first? Write the date as year-month-day."
_SHIFTED_SCALES = {"°C", "°F"}
_MOST_UNITS = 20


@dataclass(frozen=True, eq=False)
class Values:
    numbers: Floats
    spreads: Floats
    unit: str
    refused: Mapping[int, str] = field(default_factory=dict)
    """Why the cells with this suffix code cannot be used."""
    note: str = ""
    """What was assumed, to follow the column's name."""
    origin: float = 0.0
    """For clock times, the second of the day from which they count."""
    wraps: bool = False
    """Whether the clock goes round among them."""


def resolve(cells: Cells, unit: str, date_order: times.DateOrder) -> Values:
    if cells.is_plain or not cells.codes.any():
        return Values(cells.numbers, cells.spreads, unit)
    counts = np.bincount(cells.codes[~np.isnan(cells.numbers)], minlength=len(cells.suffixes))
    used = {code: cells.suffixes[code] for code in np.flatnonzero(counts).tolist()}
    timed = sum(counts[code] for code, suffix in used.items() if times.is_time(suffix))
    if 2 * timed >= counts.sum():
        return _elapsed(cells, used, unit, date_order)
    return _in_one_unit(cells, used, counts.tolist(), unit)


def _in_one_unit(cells: Cells, used: dict[int, str], counts: list[int], unit: str) -> Values:
    units = {
        code: Unit.parse(suffix)
        for code, suffix in sorted(used.items(), key=lambda item: -counts[item[0]])[:_MOST_UNITS]
        if suffix and not times.is_time(suffix)
    }
    half = sum(counts) / 2
    likely = [code for code in units if is_surely_a_unit(used[code]) or counts[code] > max(half, 1)]
    # In 4.7k it means a thousand, unless it is kelvin in lower case.
    thousands = [
        code for code in units if used[code] == "k" and unit != "K" and (unit or len(used) > 1)
    ]
    likely = [code for code in likely if code not in thousands]
    refused = {
        code: "This is not a number." for code in used if code and code not in likely + thousands
    }
    target = Unit.parse(unit)
    if not unit and likely:
        target = units[min(likely, key=lambda code: (len(used[code]), -counts[code]))]
        harmless = len(likely) == 1 and (
            not _scales(used[likely[0]]) or _stated_once(cells, likely[0])
        )
        if (counts[0] or thousands) and not harmless:
            # Beside 2 kHz, a bare 900 could be in either unit. The fewer cells give way.
            reason = "Some cells have a unit and some have none. Give the column a unit."
            if sum(counts[code] for code in (0, *thousands)) >= half:
                refused |= dict.fromkeys(likely, reason)
                target = Unit()
            else:
                refused |= dict.fromkeys((0, *thousands), reason)
    factors = np.full(len(cells.suffixes), np.nan)
    factors[0] = np.nan if 0 in refused else 1
    for code, own in units.items():
        if code in thousands:
            factors[code] = 1000 * factors[0]
        elif own == target or {str(own), str(target)} == {"C", "°C"}:
            factors[code] = 1
            refused.pop(code, None)
        elif code not in refused:
            shifted = _SHIFTED_SCALES & {str(own), str(target)}
            factors[code] = (None if shifted else own.factor_to(target)) or np.nan
            if np.isnan(factors[code]):
                refused[code] = f"This is in {own}, but the column is in {target}."
    factor = factors[cells.codes]
    numbers = cells.numbers * factor
    converted = (factor != 1) & ~np.isnan(numbers)
    numbers[converted] = [float(f"{number:.15g}") for number in numbers[converted].tolist()]
    note = f"has several units, which were converted to {target}" * bool(converted.any())
    note = "has k read as thousands" if thousands and not likely else note
    return Values(numbers, cells.spreads * factor, unit or str(target), refused, note)


def _scales(suffix: str) -> bool:
    """Whether leaving this off may well change the number, as with kHz, M, % or a strange word."""
    prefixed = suffix[0] in "fpnuμmckMGT" and (len(suffix) == 1 or is_surely_a_unit(suffix[1:]))
    return suffix == "%" or prefixed or not is_surely_a_unit(suffix)


def _stated_once(cells: Cells, code: int) -> bool:
    """As in 1.2 cm, 2.5, 3.7: only the first reading has the unit, and the next is of its size."""
    rows = np.flatnonzero(~np.isnan(cells.numbers))
    if len(rows) < 2 or np.flatnonzero(cells.codes == code).tolist() != [rows[0]]:
        return False
    first, second = np.abs(cells.numbers[rows[:2]])
    return bool(not first or first / 10 <= second <= first * 10)


def _elapsed(cells: Cells, used: dict[int, str], unit: str, order: times.DateOrder) -> Values:
    dated = [code for code, suffix in used.items() if suffix.startswith(times.DATE)]
    starts = np.full(len(cells.suffixes), np.nan)
    refused = dict.fromkeys(used, "The other cells in this column are times.")
    if dated:
        days = times.day_numbers([used[code] for code in dated], order)
        refused |= dict.fromkeys(
            dated, "This is no real date, with its day, month and year." if days else UNSETTLED_DATE
        )
        if days:
            starts[dated] = (np.array(days) - np.fmin.reduce(days)) * times.DAY
    else:
        starts[[code for code, suffix in used.items() if times.is_time(suffix)]] = 0
    refused = {code: why for code, why in refused.items() if np.isnan(starts[code])}
    numbers = cells.numbers + starts[cells.codes]
    rows = ~np.isnan(numbers)
    if not rows.any():
        return Values(numbers, cells.spreads, "s", refused)
    seconds, how = numbers[rows], ""
    short = np.array([suffix == times.SHORT for suffix in cells.suffixes])[cells.codes[rows]]
    stopwatch = False
    if short.any():
        # Beside 1:00:05, 59:30 comes from a stopwatch; beside 12:00:05, 12:00 from a clock.
        hours = times.means_hours(seconds[short], unit)
        seconds[short] *= 60 if hours else 1
        stopwatch = not hours
        other = "min:s" if hours else "h:min"
        how = f"is read as {'hours:minutes' if hours else 'minutes:seconds'} "
        how += f"(if not, give it the unit {other}), and "
    as_read = seconds
    if not dated and not stopwatch:
        seconds = times.past_midnight(seconds)
    origin = 0.0 if stopwatch or (not dated and seconds.min() < 3600) else float(seconds.min())
    numbers[rows] = np.round(seconds - origin, 9 if seconds.max() < 1e6 else 6)
    if stopwatch:  # a stopwatch shows 34.1 until it reaches 1:00
        for code in [code for code in refused if used[code] in ("", "s")]:
            numbers[cells.codes == code] = cells.numbers[cells.codes == code]
            del refused[code]
    first = cells.text[rows][seconds.argmin()] if origin or dated else "0:00"
    note = f"{how}counts seconds from {first}"
    return Values(
        numbers, cells.spreads, "s", refused, note, origin, bool((seconds != as_read).any())
    )
