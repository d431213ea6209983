"""Cells that are times or dates, as the time since a start."""

import re

import numpy as np
from msgspec import Struct

from slopewise.document.cells import times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.times import DAY, HOUR, DateOrder, TwoFields
from slopewise.document.cells.values import Values
from slopewise.maths.arrays import Floats, Mask
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace

UNSETTLED_DATE = "Day or month first? Write the date as year-month-day."
_NO_SUCH_DATE = "This is no real date, with its day, month and year."
_NOT_A_TIME = "The other cells in this column are times."
_MINUTES_OR_SECONDS = "Minutes or seconds? Write it with a colon, like the other times."
_NO_SUCH_HOUR = "The other times are hours:minutes. If not, give the column the unit min:s."
_OTHERWISE = {
    "hours:minutes": "minutes:seconds, give it the unit min:s",
    "hours:minutes:seconds": "minutes:seconds:hundredths, give it the unit min:s",
    "minutes:seconds": "hours:minutes, give it the unit h:min",
}
_THREE_FIELDS = re.compile(r"0?(\d\d?:[0-5]\d):(\d\d)")
_IN_WORDS: dict[float, str] = {1: "seconds", 60: "minutes", HOUR: "hours", DAY: "days"}


class Elapsed(Struct, frozen=True):
    """The rules by which a column of times or dates becomes the time since a start, in `unit`."""

    start: str = ""
    """The time from which the others count, as it was written. It is empty for 0:00."""
    dated: bool = False
    date_order: DateOrder = ""
    """Day or month first. It is empty while that makes no difference, or has yet to be said."""
    two_fields: TwoFields = ""
    within_a_day: bool = False
    """Whether two fields were taken for h:min only because they looked like a clock's."""
    takes_bare_numbers: bool = False
    """Whether a bare number counts as seconds, as a stopwatch shows 34.1 until it reaches 1:00."""
    unit: str = "s"

    @staticmethod
    def of(cells: Cells, unit: str, order: DateOrder) -> "tuple[Cells, Elapsed]":
        """Return the cells with any midnights allowed for, and the likeliest rules to read them."""
        cells = replace(cells, hours_on=None)
        kinds = [cells.suffixes[code] for code in cells.count_suffixes()]
        if dates := [kind for kind in kinds if _is_date(kind)]:
            return cells, _of_dates(cells, dates, order)
        scale = Elapsed()
        if times.SHORT in kinds:
            # Beside 1:00:05, 59:30 comes from a stopwatch; beside 12:00:05, 12:00 from a clock.
            hours = times.means_hours(
                cells.numbers[cells.codes == cells.suffixes.index(times.SHORT)], unit
            )
            guessed = hours and not times.two_fields_in(unit)
            scale = Elapsed(two_fields="h:min" if hours else "min:s", within_a_day=guessed)
        if not scale.is_clock:
            in_seconds = scale.counting_in(unit).unit_size == 1 and _has_bare_seconds(cells, scale)
            return cells, replace(scale, takes_bare_numbers=in_seconds)
        cells = scale.following_on(cells, slice(0, len(cells)))
        seconds = scale.read(cells).numbers
        first = int(np.nanargmin(seconds))
        return cells, replace(scale, start=cells.text_at(first) if seconds[first] >= HOUR else "")

    @property
    def is_clock(self) -> bool:
        """Whether these are times of day, which go round."""
        return not self.dated and self.two_fields != "min:s"

    @property
    def unit_size(self) -> float:
        """The length in seconds of the unit that the times count in."""
        return Unit.parse(self.unit).size

    def counting_in(self, unit: str) -> "Elapsed":
        """Return these rules counting in `unit`, or unchanged if that is no unit of time."""
        return replace(self, unit=unit) if is_unit_of_time(unit) else self

    def read(self, cells: Cells) -> Values:
        """Return each cell's time since the start, in `unit`, with a note on how it was read."""
        counted = self._dated_seconds(cells) if self.dated else self._seconds(cells)
        numbers = counted.numbers
        numbers = np.round(numbers, 9 if np.fmax.reduce(numbers, initial=0) < 1e6 else 6)
        read_as = self._read_as(numbers)
        note = "" if np.isnan(numbers).all() else self._note(read_as)
        if cells.hours_on is not None and cells.hours_on.any():
            noon = (cells.hours_on % 24).any()
            note += ", on a 12-hour clock that passes noon" if noon else ", and passes midnight"
        numbers, spreads = numbers / self.unit_size, counted.spreads / self.unit_size
        advice = f"For {_OTHERWISE[read_as]}." if read_as else ""
        return Values(numbers, spreads, self.unit, counted.refused, note, advice)

    def following_on(self, cells: Cells, new: slice) -> Cells:
        """Put each clock time in the rows `new` on the day that follows from the time above."""
        on_the_dial = self._on_the_dial(cells)
        rows = np.flatnonzero(~np.isnan(on_the_dial))
        added = rows[(rows >= new.start) & (rows < new.stop)]
        above, below = rows[rows < new.start][-1:], rows[rows >= new.stop][:1]
        if not len(added):
            return cells
        anchor = above if len(above) else below
        run = np.sort(np.concatenate([anchor, added]))
        hours = times.hours_gone_round(on_the_dial[run])
        if len(anchor):
            hours += cells.added_hours[anchor[0]] - hours[run == anchor[0]][0]
        latest = rows[rows < new.start][-5:]
        steps = np.diff(on_the_dial[latest] + HOUR * cells.added_hours[latest])
        if len(steps) and np.median(steps) >= 0:  # 14:25 after a slip of 2:20 is not yesterday's
            hours = np.maximum(hours, cells.added_hours[latest].min())
        hours[(on_the_dial[run] >= 13 * HOUR) & (hours % 24 == 12)] -= 12  # a 24-hour clock
        hours_on = cells.added_hours.copy()
        hours_on[run] = hours
        return replace(cells, hours_on=hours_on if hours_on.any() else None)

    def near(self, cell: Cells, value: float, *, twelve_hour: bool = False) -> Cells:
        """Put one clock time on the day, or half day, that brings it nearest to `value`.

        `value` is a time since the start, in `unit`.
        """
        cell = replace(cell, hours_on=None)
        turn = 12 if twelve_hour and self._on_the_dial(cell)[0] < 13 * HOUR else 24
        seconds = (value - self.read(cell).numbers) * self.unit_size
        turns = np.nan_to_num(np.round(seconds / (turn * HOUR)))
        return replace(cell, hours_on=(turn * turns).astype(np.int32))

    def _on_the_dial(self, cells: Cells) -> Floats:
        """Return the seconds since 0:00, with NaN for cells that are not this kind of time."""
        factors = {times.CLOCK: 1.0}
        if self.two_fields == "h:min":
            factors[times.SHORT] = 60
        elif self.two_fields == "min:s":
            factors |= {times.SHORT: 1, "": 1, "s": 1}
        factor = np.array([factors.get(suffix, np.nan) for suffix in cells.suffixes])[cells.codes]
        seconds = cells.numbers * factor
        if not self.takes_bare_numbers:
            seconds[_bare(cells)] = np.nan
        if self.within_a_day:
            seconds[(factor == 60) & (seconds > DAY)] = np.nan
        return np.asarray(seconds)

    def _seconds(self, cells: Cells) -> Values:
        seconds = self._on_the_dial(cells) + HOUR * cells.added_hours
        if self.start:
            seconds -= self._on_the_dial(Cells.read([self.start]))[0]
        unread = np.unique(cells.codes[np.isnan(seconds) & ~np.isnan(cells.numbers)]).tolist()
        reasons = {times.SHORT: _NO_SUCH_HOUR} if self.within_a_day else {}
        if self.two_fields == "min:s":
            reasons[""] = _MINUTES_OR_SECONDS
        refused = {code: reasons.get(cells.suffixes[code], _NOT_A_TIME) for code in unread}
        return Values(seconds, cells.spreads, "s", refused)

    def _dated_seconds(self, cells: Cells) -> Values:
        used = list(cells.count_suffixes())
        dated = [code for code in used if _is_date(cells.suffixes[code])]
        refused = dict.fromkeys(set(used) - set(dated), _NOT_A_TIME)
        if not self.start:
            refused |= dict.fromkeys(dated, UNSETTLED_DATE)
            return Values(np.full(len(cells), np.nan), cells.spreads, "s", refused)
        start = Cells.read([self.start])
        kinds = [start.suffixes[-1], *(cells.suffixes[code] for code in dated)]
        orders = [self.date_order] if self.date_order else times.ORDERS
        days = [times.day_numbers(kinds, order) for order in orders]
        days_on = np.full(len(cells.suffixes), np.nan)
        for i, code in enumerate(dated, 1):
            one, other = days[0][i] - days[0][0], days[-1][i] - days[-1][0]
            if one == other:
                days_on[code] = one
            else:
                refused[code] = _NO_SUCH_DATE if np.isnan([one, other]).all() else UNSETTLED_DATE
        seconds = DAY * days_on[cells.codes] + cells.numbers - start.numbers[0]
        return Values(seconds, cells.spreads, "s", refused)

    def _read_as(self, seconds: Floats) -> str:
        """Say how the times were read, such as "hours:minutes", or "" if there is no other way."""
        if self.two_fields:
            return "hours:minutes" if self.two_fields == "h:min" else "minutes:seconds"
        if self.dated or self.start:
            return ""
        return "hours:minutes:seconds" if _are_far_apart(seconds) else ""

    def _note(self, read_as: str) -> str:
        counting = f"counts {_IN_WORDS.get(self.unit_size, self.unit)} from {self.start or '0:00'}"
        return f"is read as {read_as}, and {counting}" if read_as else counting


def without_hours(cells: Cells) -> Cells | None:
    """Reread 0:45:00 and 1:30:40 as 0:45 and 1:30.40, a stopwatch's times with hundredths.

    The result is None if the cells could not be such times.
    """
    if times.CLOCK not in cells.suffixes or not _are_far_apart(cells.numbers):
        return None
    texts = cells.text.tolist()
    if not all(_THREE_FIELDS.fullmatch(text) for text in texts if ":" in text):
        return None
    return Cells.read([_THREE_FIELDS.sub(r"\1.\2", text).removesuffix(".00") for text in texts])


def _are_far_apart(seconds: Floats) -> bool:
    """Whether the times run from the first hour to beyond it, at least a minute apart."""
    known = seconds[~np.isnan(seconds)]
    if not len(known) or not known.min() < HOUR <= known.max() < 100 * HOUR:
        return False
    return bool(np.diff(np.unique(known[:1000])).min(initial=60) >= 60)


def is_unit_of_time(unit: str) -> bool:
    return bool(unit and ":" not in unit and Unit.parse(unit).factor_to(Unit.parse("s")))


def _bare(cells: Cells) -> Mask:
    """Mark the numbers with neither a colon nor a unit, except 0, which is the same in any unit."""
    no_suffix = np.array([not suffix for suffix in cells.suffixes])[cells.codes]
    return np.asarray(no_suffix & (np.abs(cells.numbers) > 0))


def _has_bare_seconds(cells: Cells, scale: Elapsed) -> bool:
    """Whether there are bare numbers that must be seconds, unlike those of 0:30, 1, 1:30, 2."""
    bare, others = _bare(cells), scale.read(cells).numbers
    as_minutes = np.where(bare, 60 * cells.numbers, others)
    steps = np.diff(as_minutes[~np.isnan(as_minutes)])
    in_order = (steps >= 0).all() or (steps <= 0).all()
    of_their_size = np.nanmax(as_minutes) <= 2 * np.nanmax(others) + 60
    return bool(bare.any()) and not (in_order and of_their_size)


def _of_dates(cells: Cells, dates: list[str], given: DateOrder) -> Elapsed:
    possible = times.possible_orders(dates)
    order = possible[0] if len(possible) == 1 else given
    days = [times.day_numbers(dates, one) for one in ([order] if order else possible)]
    gaps = [these - np.fmin.reduce(these) for these in days]
    if not np.array_equal(gaps[0], gaps[-1], equal_nan=True):
        return Elapsed(dated=True)
    by_kind = dict(zip(dates, gaps[0].tolist(), strict=True))
    days_on = np.array([by_kind.get(suffix, np.nan) for suffix in cells.suffixes])
    seconds = DAY * days_on[cells.codes] + cells.numbers
    if np.isnan(seconds).all():
        first = np.argmax(cells.codes == cells.suffixes.index(dates[0]))
    else:
        first = np.argmax(seconds == np.fmin.reduce(seconds))
    return Elapsed(cells.text_at(int(first)), dated=True, date_order=order)


def _is_date(suffix: str) -> bool:
    return suffix.startswith(times.DATE)
