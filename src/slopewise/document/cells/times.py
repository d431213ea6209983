"""Clock times, stopwatch times and dates, as elapsed seconds.

A cell alone gives its seconds and its kind: CLOCK for h:mm:ss, SHORT for two fields (minutes and
seconds, or hours and minutes), or DATE followed by the date as written. What they mean is settled
for the column as a whole.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from slopewise.maths.arrays import Floats, Indexes, floats

CLOCK, SHORT, DATE = ":clock", ":short", ":date "
HOUR, DAY = 3600, 86400
TwoFields = Literal["", "h:min", "min:s"]
"""What a time such as 12:30 means in a column, or "" if there is none like it."""
DateOrder = Literal["", "dmy", "mdy"]
ORDERS: tuple[DateOrder, DateOrder] = "dmy", "mdy"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = rf"(?:{_MONTHS.replace(' ', '|')})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    rf"|\d\d?\.?[- ]{_MONTH}(?:[- ]\d\d(?:\d\d)?)?|{_MONTH} \d\d?,? \d{{4}}"
)
_TIME = re.compile(
    rf"(?P<date>{_DATE})?(?:(?(date)(?:T|,? +|_))(?P<first>\d{{1,4}}):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:(?:[.,]|:(?=\d{3}$))(?P<fraction>\d{1,9}))?"
    r" ?(?P<half>[ap]\.?m\.?)?(?(date) ?(?:Z|UTC|GMT)?(?P<zone>[-+]\d\d:?\d\d)?))?",
    re.IGNORECASE,
)
_NOTATION = re.compile(
    r"((hh?|hrs?|hours?):(mm?|mins?|minutes?)|(mm?|mins?|minutes?):(ss?|secs?|seconds?))([:.,]\w+)*",
    re.IGNORECASE,
)


def is_time(suffix: str) -> bool:
    """Whether a cell's suffix is a kind of time or date, and not a unit."""
    return suffix.startswith(":")


def parse_time(text: str) -> tuple[Decimal, str] | None:
    """Return a cell's seconds since 0:00 and its kind, or None if it is no time or date.

    Two fields alone, as in 12:30, are counted as minutes and seconds here.
    """
    time = _TIME.fullmatch(text.strip())
    if not time or not time[0]:
        return None
    ticks = _ticks(time, lambda start, stop: int(time.string[start:stop] or 0))
    return Decimal(ticks).scaleb(-_places(time)), _kind(time, time["date"])


def parse_alike(texts: NDArray[np.uint8]) -> tuple[Floats, Indexes, list[str]] | None:
    """Parse many times that differ only in their digits, or return None if they are no times.

    `texts` holds ASCII codes, in the shape (rows, characters). The result is each row's seconds,
    each row's index into a list of kinds, and that list. The seconds are NaN for a row that is no
    time after all, such as 12:75.
    """
    time = _TIME.fullmatch(texts[0].tobytes().decode().rstrip("\0"))
    if not time or not time[0]:
        return None

    def number(start: int, stop: int) -> NDArray[np.int64]:
        total = np.zeros(len(texts), np.int64)
        for digits in texts.T[start:stop]:
            total = 10 * total + (digits - ord("0"))
        return total

    seconds = floats(_ticks(time, number) / 10 ** _places(time))
    seconds[np.maximum(number(*time.span("second")), number(*time.span("third"))) > 59] = np.nan
    dates = texts[:, slice(*time.span("date"))]
    is_new = np.arange(len(texts)) == 0
    for letters in dates.T:
        is_new[1:] |= letters[1:] != letters[:-1]
    return (
        seconds,
        np.cumsum(is_new) - 1,
        [_kind(time, d.tobytes().decode()) for d in dates[is_new]],
    )


def _kind(time: re.Match[str], date: str | None) -> str:
    if date:
        return DATE + date
    return CLOCK if time["third"] or time["half"] else SHORT


def _places(time: re.Match[str]) -> int:
    return len(time["fraction"] or "0")


def _ticks(time: re.Match[str], number: Callable[[int, int], Any]) -> Any:
    """Return the time in units of its last decimal place. `number` reads the digits of a span."""
    first, second, third, fraction = (
        number(*time.span(name)) for name in ("first", "second", "third", "fraction")
    )
    if time["half"]:
        first = first % 12 + (12 if time["half"][0] in "pP" else 0)
    seconds = first * 60 + second
    if _kind(time, time["date"]) != SHORT:
        seconds = seconds * 60 + third
    if zone := time["zone"]:
        start, stop = time.span("zone")
        ahead = number(start + 1, start + 3) * HOUR + number(stop - 2, stop) * 60
        seconds = seconds - ahead if zone[0] == "+" else seconds + ahead
    return seconds * 10 ** _places(time) + fraction


def day_numbers(kinds: Sequence[str], order: DateOrder) -> Floats:
    """Return the ordinal day number of each DATE kind, with NaN where there is no such day."""
    return np.array([_day(kind[len(DATE) :], order) for kind in kinds], float)


def possible_orders(kinds: Sequence[str]) -> list[DateOrder]:
    """Return the order or orders of day and month in which the most of these dates exist."""
    unreal = {order: np.isnan(day_numbers(kinds, order)).sum() for order in ORDERS}
    return [order for order in ORDERS if unreal[order] == min(unreal.values())]


def _day(text: str, order: str) -> int | None:
    numbers = re.findall(r"\d+", text)
    name = re.search("[a-z]{3}", text.lower())
    if name and len(numbers) < 2:
        return None  # without the year, February's length is unknown
    if name:
        (day, year), month = map(int, numbers), _MONTHS.index(name[0]) // 4 + 1
    elif len(numbers[0]) == 4:
        year, month, day = map(int, numbers)
    elif order == "dmy":
        day, month, year = map(int, numbers)
    else:
        month, day, year = map(int, numbers)
    try:
        return date(year + 2000 if year < 100 else year, month, day).toordinal()
    except ValueError:
        return None


def is_notation(unit: str) -> bool:
    """Whether a unit says how times are written, as min:s does, and not what they count in."""
    return _NOTATION.fullmatch(unit) is not None


def two_fields_in(unit: str) -> TwoFields:
    """Return what a column's unit says that 12:30 means, or "" if it does not say."""
    said = re.fullmatch(r"[hm]\w*:\w+|h|hrs?|hours?", unit.lower())
    if not said:
        return ""
    return "h:min" if said[0].startswith("h") else "min:s"


def means_hours(seconds: Floats, unit: str) -> bool:
    """Whether two fields, here read as minutes and seconds, are hours and minutes.

    The column's unit decides if it says so. Otherwise they are a clock's if they could be and do
    not start before six in the morning, or if they pass midnight.
    """
    if said := two_fields_in(unit):
        return said == "h:min"
    if seconds.max() >= 24 * 60 or (seconds % 1).any():
        return False
    midnight = (np.diff(seconds) < -20 * 60).any()
    return bool(seconds.min() >= 6 * 60 or midnight or _passes_one_o_clock(seconds * 60))


def _passes_one_o_clock(seconds: Floats) -> bool:
    """Whether the times rise but for one drop, as a 12-hour clock's do from 12:55 to 1:05."""
    drops = np.flatnonzero(np.diff(seconds) < 0)
    if len(drops) != 1 or not 3600 <= seconds.min() <= seconds.max() < 13 * 3600:
        return False
    return bool(seconds[drops[0]] >= 11 * 3600 and seconds[drops[0] + 1] < 3 * 3600)


def hours_gone_round(seconds: Floats) -> NDArray[np.int32]:
    """Return the hours to add to each clock time, which is given in seconds since 0:00.

    That is 24 for each midnight before it, or 12 after one o'clock on a 12-hour clock. The newest
    reading may come last or first. Times in no order are all on one day.
    """
    none = np.zeros(len(seconds), np.int32)
    steps = np.diff(seconds, prepend=seconds[0])
    if seconds.max() >= DAY:
        return none
    if _passes_one_o_clock(seconds):
        return (12 * np.cumsum(steps < 0)).astype(np.int32)
    short_way_round = (steps + DAY / 2 - 1) % DAY - DAY / 2 + 1
    direction = 1 if np.sign(short_way_round).sum() >= 0 else -1
    days = direction * np.cumsum(direction * steps <= -DAY / 2)
    carried_on = seconds + DAY * days
    out_of_turn = direction * np.diff(carried_on) < 0
    if 5 * out_of_turn.sum() >= len(out_of_turn) and np.ptp(carried_on) > np.ptp(seconds):
        return none
    return np.asarray(24 * (days - days.min()), np.int32)


def clock_text(seconds: float) -> str:
    """Write a number of seconds as hh:mm:ss, with hours that go on past 24."""
    time = timedelta(seconds=seconds)
    minutes, second = divmod(time.days * DAY + time.seconds, 60)
    fraction = f".{time.microseconds:06}".rstrip("0").rstrip(".")
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}{fraction}"
