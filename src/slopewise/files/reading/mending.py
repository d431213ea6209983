"""Columns that a spreadsheet or an instrument has stored as something other than they are."""

import re
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import without_hours
from slopewise.document.cells.headings import split_heading
from slopewise.files.reading.cell_formats import CellFormats

_WITH_A_POINT = re.compile(r"\b(min\.sec|mm?\.ss)\b", re.IGNORECASE)
_IN_MINUTES_AND_SECONDS = re.compile(rf"(?i)\bm(m|in)?:s(s|ec)?\b|{_WITH_A_POINT.pattern}")
_UNDER_AN_HOUR = ("min", "mins", "minute", "minutes", "s", "sec", "secs", "seconds")
_EARLY_DATE = re.compile(r"(1899-12-3[01]|1900-0[12]-\d\d)( [\d:.]+)?")
_DAY_ZERO = datetime(1899, 12, 31)
_STEPS = r"(?i)(x ?)?(increment|sample interval|delta ?t)\W*(s\W*)?"
_STARTS = r"(?i)(x ?)?(start|origin)( time)?\W*(s\W*)?"


class Shown(NamedTuple):
    """A column's cells as the spreadsheet showed them, or as they were typed into it."""

    cells: Cells
    note: str = ""
    """A sentence on what was assumed, which is empty if nothing was."""
    two_fields: times.TwoFields = ""
    """What the spreadsheet took 1:30 for, where the heading does not say."""


def as_shown(cells: Cells, heading: str, formats: CellFormats | None) -> Shown:
    """Undo what a spreadsheet did to a column's percentages and times, such as 10% to 0.1.

    `formats` is None for a text file.
    """
    if formats and "%" in heading:
        cells = _percentages(cells, formats)
    if _WITH_A_POINT.search(heading) and (mended := _with_colons(cells)):
        return _as_the_heading_says(cells, mended)
    if cells.is_plain:
        return Shown(cells)
    if formats:
        cells = _durations(cells)
    if says_minutes_and_seconds(heading):
        mended = _minutes_and_seconds(cells, formats) or (None if formats else without_hours(cells))
        return _as_the_heading_says(cells, mended) if mended else Shown(cells)
    if formats and not _shows(cells, formats.hours_and_minutes):
        return Shown(cells)
    if split_heading(heading)[1].lower() in _UNDER_AN_HOUR:
        return Shown(_minutes_and_seconds(cells, formats) or cells)  # to be read as it was typed
    from_zero = formats and np.fmin.reduce(cells.numbers) < times.HOUR
    if from_zero and (typed := _minutes_and_seconds(cells, formats)):
        return Shown(typed, two_fields="h:min")
    return Shown(cells)


def _as_the_heading_says(cells: Cells, mended: Cells) -> Shown:
    first = int((cells.numbers > 0).argmax())
    old, new = cells.text_at(first), mended.text_at(first)
    return Shown(mended, f"Read {old} as {new} in min:s, as its heading says.")


def _with_colons(cells: Cells) -> Cells | None:
    """Reread 1.30, which a spreadsheet makes 1.3, as 1:30. Return None if any cell cannot be."""
    known = ~np.isnan(cells.numbers)
    minutes, seconds = np.divmod(np.round(100 * cells.numbers[known], 6), 100)
    if not (cells.is_plain and known.any()) or ((minutes < 0) | ~np.isin(seconds, range(60))).any():
        return None
    texts = cells.text.tolist()
    for row, minute, second in zip(np.flatnonzero(known), minutes, seconds, strict=True):
        texts[row] = f"{minute:.0f}:{second:02.0f}"
    return Cells.read(texts)


def says_minutes_and_seconds(heading: str) -> bool:
    """Whether a heading holds a format such as min:s or mm.ss."""
    return _IN_MINUTES_AND_SECONDS.search(heading) is not None


def without_the_format(heading: str) -> str:
    """Return a heading without its format such as (min:s)."""
    return re.sub(r"\(\)|\[\]", "", _IN_MINUTES_AND_SECONDS.sub("", heading)).strip(" /,")


def _percentages(cells: Cells, formats: CellFormats) -> Cells:
    """Turn 0.102 back into 10.2 if the cell showed 10.2%, as a heading in % needs."""
    formatted, texts = {f"{value:.15g}" for value in formats.percentages}, cells.text.tolist()
    if not formatted or not set(cells.text[~np.isnan(cells.numbers)].tolist()) <= formatted:
        return cells
    return Cells.read(
        [f"{100 * float(text):.14g}" if text in formatted else text for text in texts]
    )


def _durations(cells: Cells) -> Cells:
    """Turn dates early in 1900 back into the times past 24 hours that they stand for."""
    dated = np.array([suffix.startswith(times.DATE) for suffix in cells.suffixes])[cells.codes]
    texts = cells.text.tolist()
    if not dated.any() or not all(
        _EARLY_DATE.fullmatch(texts[row]) for row in np.flatnonzero(dated)
    ):
        return cells
    for row in np.flatnonzero(dated):
        texts[row] = times.clock_text(
            (datetime.fromisoformat(texts[row]) - _DAY_ZERO).total_seconds()
        )
    return Cells.read(texts)


def _minutes_and_seconds(cells: Cells, formats: CellFormats | None) -> Cells | None:
    """Turn 1:30:00 back into the 1:30 that was typed, or return None if it was not so typed.

    A spreadsheet takes 1:30 for an hour and a half. In a text file, only a time such as 24:30:00
    among shorter ones shows that.
    """
    texts = cells.text.tolist()
    long = [text for text in texts if text.count(":") == 2]
    if not long or not all(text.endswith(":00") for text in long):
        return None
    if formats:
        if _shows(cells, formats.minutes_and_seconds):
            return None
    elif not any(text.count(":") == 1 for text in texts):
        return None
    return Cells.read([re.sub(r"^0?(\d+:\d\d):00$", r"\1", text) for text in texts])


def _shows(cells: Cells, formatted: frozenset[float]) -> bool:
    """Whether any of these times is among those that have some format."""
    seconds = {round(days * times.DAY) for days in formatted} - {0}
    return bool(seconds.intersection(np.round(cells.numbers[~np.isnan(cells.numbers)]).tolist()))


def with_dates(block: list[Cells]) -> list[Cells]:
    """Give clock times their day from a column of dates just before them, if the date changes."""
    block = list(block)
    for position, (days, clock) in enumerate(pairwise(block)):
        dates = [suffix for suffix in days.suffixes if suffix.startswith(times.DATE)]
        timed = {times.CLOCK, times.SHORT} & set(clock.suffixes)
        if len(dates) > 1 and timed and not np.nansum(days.numbers):
            both = np.where(clock.filled, days.text + " " + clock.text, "")
            block[position + 1] = Cells.read(np.strings.strip(both).tolist())
    return block


def sampling(above: list[list[str]]) -> tuple[float, float] | None:
    """Return a time axis's start and increment in seconds from the lines above a table, or None.

    Each value stands below its name, or else beside it.
    """

    def value(pattern: str) -> float | None:
        for row, cells in enumerate(above):
            for at, name in enumerate(cells):
                if not re.fullmatch(pattern, name):
                    continue
                below = [line[at] for line in above[row + 1 : row + 2]]
                beside = cells[at + 1 : at + 2]
                is_pair = len(list(filter(None, cells))) == 2
                near = beside + below if is_pair else below + beside
                for reading in map(numbers.parse, near):
                    if reading and reading.suffix in ("", "s"):
                        return float(reading.number)
                return None
        return None

    start, step = value(_STARTS), value(_STEPS)
    return (start, step) if start is not None and step else None
