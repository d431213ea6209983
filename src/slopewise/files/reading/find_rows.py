"""Which rows of an area are the measurements.

The *core* columns are those that hold numbers in the commonest kind of row. Rows are judged by
what they have in the core, and cut into blocks at headings and empty rows.
"""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from slopewise.document.cells.cells import Cells
from slopewise.errors import Problem
from slopewise.files.reading.area import Area
from slopewise.files.reading.grid import Kind
from slopewise.maths.arrays import Floats, Indexes, Mask

_MOST_TYPED = 5000
"""A table with more rows than this was not laid out by hand."""
_SAMPLE = re.compile(r"(?i)(unk|unbekannt|inconnu|desconocid|blank|(sample|probe|muestra) ?\w?$)")


class Found(Struct, frozen=True):
    """The `rows` of an area that hold a table's measurements, and its `core` columns.

    `comments` counts the commented-out lines that were dropped.
    """

    core: Indexes
    rows: Indexes
    comments: int
    summaries: Indexes
    """The rows that were dropped for holding a mean, a total or the like."""
    settings: Indexes
    """The rows that were dropped for holding a setting, such as "tilt, 15"."""
    segments: Mapping[int, str]
    """The lines such as "Segment 2:" that stand between the table's rows, by row."""


def find_rows(area: Area, first: int | None = None, last: int | None = None) -> Found:
    """Find the block of rows that is likeliest to be the table, or raise a Problem if none is.

    `first` and `last` fix its ends instead. They count from 0, and both are included.
    """
    lines = _lines_of(area, first, last)
    blocks = lines.blocks()
    if first is not None or last is not None:
        start = 0 if first is not None else lines.top(blocks[0][0])
        stop = len(lines.rows) if last is not None else lines.bottom(blocks[0][1])
        return lines.found(start, stop)
    sizes = [int(lines.typical[start:stop].sum()) for start, stop in blocks]
    start, stop = blocks[int(np.argmax(sizes))]
    return lines.found(lines.top(start), lines.bottom(stop))


def find_blocks(area: Area) -> list[Found]:
    """Find every block of rows that are like the area's commonest row, from top to bottom."""
    lines = _lines_of(area, None, None)
    return [lines.found(lines.top(start), lines.bottom(stop)) for start, stop in lines.blocks()]


def _lines_of(area: Area, first: int | None, last: int | None) -> "_Lines":
    kinds = area.kinds
    usable = (kinds != Kind.EMPTY).any(axis=1)
    usable[: first or 0] = False
    usable[len(usable) if last is None else last + 1 :] = False
    values = (kinds == Kind.VALUE).sum(axis=1, dtype=np.int16) * usable
    comment = _comments(area) & usable
    marked = np.flatnonzero(comment & (values > 1))[:50].tolist()
    numbered = sum(bool(re.fullmatch(r"#\d+", area.row(row)[0])) for row in marked)
    if not values[~comment].any() or numbered > (values[~comment] > 1).sum():
        comment[:] = False  # labels such as #1 and #2
    if not values.any():
        raise Problem("No rows of numbers were found.")
    voters = np.flatnonzero(~comment & (values >= min(2, values[~comment].max())))
    wordless = voters[(kinds >= Kind.TEXT).sum(axis=1, dtype=np.int16)[voters] == 0]
    voters = wordless if 4 * len(wordless) > len(voters) and len(wordless) > 2 else voters
    core = _core(kinds[voters[:: 1 + len(voters) // 2000]] == Kind.VALUE)
    summary = _summaries(area, core, usable & ~comment & (values > 0))
    summary |= _unlabelled_means(area, core) | _unlabelled_total(area, core)
    ruled = ~(kinds > Kind.MISSING).any(axis=1)
    plain = usable & ~comment & ~summary & ~ruled
    setting = _settings(area, core, plain)
    plain &= ~setting & ~_numbered_headings(area, core, plain)
    lines = _Lines(area, core, np.flatnonzero(plain), _Dropped(comment, summary, setting))
    if not lines.typical.any():
        raise Problem("No rows of numbers were found.")
    return lines


def _comments(area: Area) -> Mask:
    comment = np.zeros(area.height, bool)
    rows = np.flatnonzero((area.kinds == Kind.COMMENT).any(axis=1))
    kinds = area.kinds[rows]
    comment[rows] = kinds[np.arange(len(rows)), (kinds > 0).argmax(axis=1)] == Kind.COMMENT
    return comment


def _core(values: Mask) -> Indexes:
    patterns, latest, counts = np.unique(
        values[::-1], axis=0, return_index=True, return_counts=True
    )
    return np.flatnonzero(patterns[np.lexsort((-latest, patterns.sum(axis=1), counts))[-1]])


def _summaries(area: Area, core: Indexes, numeric: Mask) -> Mask:
    """Mark the rows labelled Mean, Total or the like, in the table and not in notes beside it."""
    kinds = area.kinds
    left = int(core[0])
    while left and kinds[numeric, left - 1].any():
        left -= 1
    labels = kinds[:, left : core[-1] + 1]
    summary = (labels == Kind.SUMMARY).any(axis=1) & numeric
    if summary.any():  # alone, "max" may label a fringe, and "std" a standard
        weak = (labels == Kind.EXTREME).any(axis=1) & numeric
        summary |= weak & (np.cumsum((numeric & ~summary & ~weak)[::-1])[::-1] == 0)
    rows = np.flatnonzero(numeric & (kinds[:, core] == Kind.VALUE).all(axis=1))
    if summary[rows[0]] and summary[rows].mean() > 0.2:
        return np.zeros(len(summary), bool)  # a column that says "average" of each reading
    beside = kinds[rows[-1], core[-1] + 1 :]
    if len(rows) > 2 and Kind.SUMMARY in beside[:1] and not beside[1:].any():
        summary[rows[-1]] = kinds[rows[-2], core[-1] + 1] != Kind.SUMMARY
    return np.asarray(summary)


def _unlabelled_means(area: Area, core: Indexes) -> Mask:
    """Mark a last row, set apart, that holds each column's mean to the figures that it shows."""
    means = np.zeros(area.height, bool)
    if area.height > _MOST_TYPED or len(core) < 2:
        return means
    rows = np.flatnonzero((area.kinds[:, core] == Kind.VALUE).all(axis=1))
    if len(rows) > 3 and not area.kinds[rows[-1] - 1].any():
        columns = (area.numbers(position)[rows] for position in core)
        texts = area.row(rows[-1])
        places = (len(re.sub(r"^[^.,]*[.,]?", "", texts[position])) for position in core)
        means[rows[-1]] = all(
            abs(v[-1] - v[:-1].mean()) <= min(0.51 * 10.0**-place, 0.02 * np.ptp(v)) + 1e-12
            for v, place in zip(columns, places, strict=True)
        )
    return means


def _unlabelled_total(area: Area, core: Indexes) -> Mask:
    """Mark a last row that has nothing in the first column, and the sum of each of the others."""
    total = np.zeros(area.height, bool)
    if area.height > _MOST_TYPED or len(core) < 2:
        return total
    *rows, last = np.flatnonzero((area.kinds[:, core] == Kind.VALUE).any(axis=1))
    if len(rows) > 3 and not area.kinds[last, : core[0] + 1].any():
        columns = (area.numbers(at) for at in core if area.kinds[last, at] == Kind.VALUE)
        total[last] = all(
            v[last] and np.isclose(v[last], np.nansum(v[rows]), 1e-9, 0) for v in columns
        )
    return total


def _settings(area: Area, core: Indexes, plain: Mask) -> Mask:
    """Mark rows such as "tilt, 15, 0.26", which are labelled, set apart and unlike the rest."""
    setting = np.zeros(area.height, bool)
    if not core[0] or area.height > _MOST_TYPED:
        return setting
    numeric = plain & (area.kinds[:, core] == Kind.VALUE).any(axis=1)
    labelled = numeric & (area.kinds[:, core[0] - 1] == Kind.TEXT)
    filled = np.pad(area.kinds.any(axis=1), 1)
    alone = labelled & ~filled[:-2] & ~filled[2:]
    usual = numeric & ~alone
    if usual.sum() < 4:
        return setting
    if alone.any():
        for position in core:
            values = area.numbers(position)
            low, high = np.fmin.reduce(values[usual]), np.fmax.reduce(values[usual])
            span = high - low
            setting |= alone & ((values < low - span) | (values > high + span))
    setting[np.flatnonzero(usual)[-1] :] = False  # which may be a last, far reading
    assigns = labelled & np.isin(
        np.strings.slice(area.column(core[0] - 1).text, -1, None), ["=", ":"]
    )
    return setting | (assigns if 3 * assigns.sum() <= numeric.sum() else False)


def _numbered_headings(area: Area, core: Indexes, plain: Mask) -> Mask:
    """Mark a first row of numbers that are really headings, with an empty corner before them.

    They are 1, 2, 3 … as above the wells of a plate, or settings under one merged heading.
    """
    heading = np.zeros(area.height, bool)
    top = np.flatnonzero(plain[:200] & ((area.kinds[:200, core] == Kind.VALUE).sum(axis=1) > 1))
    if len(top) < 3:
        return heading
    (first, second), corner = top[:2], int(area.kinds[top[1]].astype(bool).argmax())
    above, below = (Cells.read(area.row(row)[corner + 1 :]).numbers for row in (first, second))
    above, below = above[~np.isnan(above)], below[~np.isnan(below)]
    has_no_label = (
        not re.search(r"\w", area.row(first)[corner]) and area.kinds[top[1:], corner].all()
    )
    counts = len(above) > 2 and (np.diff(above) == 1).all() and above[0] % 1 == 0
    named = area.kinds[first - 1] >= Kind.TEXT
    is_under_a_group = first and named[corner] and named[corner + 1 :].sum() == 1
    sets = is_under_a_group and len(above) > 2 and len(_directions(above)) == 1
    heading[first] = has_no_label and (sets or (counts and not (np.diff(below) == 1).all()))
    return heading


class _Dropped(NamedTuple):
    comments: Mask
    summaries: Mask
    settings: Mask


class _Lines:
    """The rows that are neither empty, comments nor summaries. Indexes count these."""

    def __init__(self, area: Area, core: Indexes, rows: Indexes, dropped: _Dropped) -> None:
        self.area, self.core, self.rows, self._dropped = area, core, rows, dropped
        self._segments: dict[int, str] = {}
        kinds = area.kinds_in(rows)[:, core]
        self.values = (kinds == Kind.VALUE).sum(axis=1, dtype=np.int16)
        self.words = (kinds >= Kind.TEXT).sum(axis=1, dtype=np.int16)
        self.typical = (self.words == 0) & (self.values > len(core) // 2)
        self.wordy = self.words > np.where(self.words > 1, self.values, 2 * self.values)
        is_empty = ~np.asarray(area.kinds.any(axis=1))
        is_empty[:-1] &= ~dropped.settings[1:]
        empty = np.cumsum(is_empty, dtype=np.int32)[rows]
        gaps = np.diff(empty, prepend=empty[:1])
        spacing = np.median(gaps[1:]) if len(gaps) > 3 and gaps[1:].all() else 0
        self.gaps = np.maximum(gaps - int(spacing), 0)
        """The number of empty rows before each line, beyond those of a double-spaced file."""
        for line in np.flatnonzero(self.wordy & (self.words == 1))[:_MOST_TYPED].tolist():
            self.wordy[line] = line < 3 or not self._is_a_sample(line)
        self._parameters = self._parameter_lines(kinds)
        self.wordy[self._parameters] = True
        self.repeated = np.zeros(len(rows), bool)
        """A mask of the lines to drop, such as copies of the header at the top of each page."""

    def _parameter_lines(self, kinds: NDArray[np.uint8]) -> list[int]:
        """Return the lines such as "R (ohm), 220", after which the first column starts again."""
        labelled = np.flatnonzero((kinds[:, 0] == Kind.TEXT) & (self.values > 0))[:_MOST_TYPED]
        if not len(labelled):
            return []
        key = self.area.numbers(int(self.core[0]))[self.rows]

        def restarts(line: int) -> bool:
            before, after = (_directions(key[at : at + 3]) for at in (line - 3, line + 1))
            jump = _directions(key[line - 1 : line + 2 : 2])
            return len(before) == 1 and before == after and bool(jump - before)

        def label(line: int) -> str:
            return self.area.row(self.rows[line])[int(self.core[0])]

        labels = {label(line) for line in labelled.tolist() if line > 2 and restarts(line)}
        named = {text for text in labels if not re.search(r"^[^a-zA-Zα-ω]*\d", text)}
        return [line for line in labelled.tolist() if label(line) in named] if named else []

    def found(self, start: int, stop: int) -> Found:
        rows = self.rows[start:stop][~self.repeated[start:stop]]
        inside = slice(rows[0], self.rows[stop] if stop < len(self.rows) else self.area.height)
        comments, summaries, settings = (np.flatnonzero(m[inside]) + rows[0] for m in self._dropped)
        opening = self.rows[max(0, start - 1)]
        segments = {row: text for row, text in self._segments.items() if opening <= row < rows[-1]}
        return Found(self.core, rows, len(comments), summaries, settings, segments)

    def blocks(self) -> list[tuple[int, int]]:
        cuts = np.flatnonzero((self.gaps[1:] > 0) | np.diff(self.wordy)) + 1
        if not len(cuts[cuts > self.typical.argmax()]):
            return [(int(cuts.max(initial=0)), len(self.rows))]
        key = self.area.numbers(int(self.core[0]))[self.rows]
        blocks: list[tuple[int, int]] = []
        directions: set[float] = set()
        latest = np.nan
        for start, stop in pairwise([0, *cuts.tolist(), len(self.rows)]):
            if not self.typical[start:stop].any():
                if blocks and blocks[-1][1] == start and self._are_unknowns(start, stop):
                    blocks[-1] = (blocks[-1][0], stop)
                continue
            own = key[start:stop][self.typical[start:stop]]
            steps = _directions(np.array([latest, own[0]]))
            steps |= _directions(own)
            continues = len(directions) == 1 and steps <= directions
            restarts = len(directions) == 1 and not continues
            if blocks and self._joins(blocks[-1], start, stop, continues, restarts):
                blocks[-1] = (blocks[-1][0], stop)
                directions |= steps
            else:
                blocks.append((start, stop))
                directions = _directions(own)
            latest = own[-1]
        return blocks

    def _joins(
        self, block: tuple[int, int], start: int, stop: int, continues: bool, restarts: bool
    ) -> bool:
        """Whether lines start … stop carry on `block`, whose first column they may continue."""
        between = range(block[1], start)
        gap = self.gaps[block[1] : start + 1].max()
        long = stop - start >= 3
        if not self.wordy[block[1] : start].any():
            before, after = (
                self.area.kinds[self.rows[i]] == Kind.VALUE for i in (block[1] - 1, start)
            )
            wider = (after & ~before).sum() > 1 and not continues
            return len(between) <= 1 and not wider and not (gap > 1 and restarts)
        if len(between) == 1 and block[0] > 1 and self._are_segments(block[0] - 1, block[1]):
            self.repeated[block[1]] = True
            return True
        if list(between) == [block[1]] and block[1] in self._parameters:
            row = int(self.rows[block[1]])
            self._segments[row] = " ".join(filter(None, self.area.row(row)))
            self.repeated[block[1]] = True
            return True
        headings = [i for i in between if len(self._words(i)) > 1]
        if headings:
            above = [self._words(i) for i in range(max(0, block[0] - 3), block[0])]
            repeats = continues and all(self._words(i) in above for i in headings)
            self.repeated[headings] = repeats
            return repeats
        return (continues and (long or not gap)) or (not gap and long and not restarts)

    def _are_unknowns(self, start: int, stop: int) -> bool:
        """Whether these lines are named samples with a reading but no x, after one empty row."""
        kinds = self.area.kinds[self.rows[max(0, start - 3) : stop]]
        is_named = (kinds[:, : self.core[0]] == Kind.TEXT).all(axis=0).any()
        has_no_x = not kinds[start - stop :, self.core[0]].any()
        return bool(
            self.gaps[start] == 1 and is_named and has_no_x and self.values[start:stop].all()
        )

    def _are_segments(self, first: int, later: int) -> bool:
        """Whether these lines number the parts of one table, whose heading is above the first."""
        rows = self.rows[[first, later]].tolist()
        one, other = (" ".join(filter(None, self.area.row(row))) for row in rows)
        numbered = one != other and re.sub(r"[\d.,]+", "", one) == re.sub(r"[\d.,]+", "", other)
        dividers = one != other and self.area.kinds[rows].astype(bool).sum() == 2
        if not (numbered or dividers) or self.words[first - 1] < min(2, len(self.core)):
            return False
        self._segments |= dict(zip(rows, (one.rstrip(" :"), other.rstrip(" :")), strict=True))
        return True

    def _words(self, line: int) -> set[str]:
        row = self.rows[line]
        texts = self.area.row(row)
        return {texts[j] for j in self.core if self.area.kinds[row, j] >= Kind.TEXT}

    def top(self, start: int) -> int:
        """Return the table's first line. One with a slip in it counts if a header is above it."""
        first = start + int(self.typical[start:].argmax())
        header = start - 1
        if header >= 0 and self.words[header] == len(self.core) and not self.gaps[start]:
            return start
        while first > start and not self.words[first - 1] and self.values[first - 1]:
            first -= 1
        return first

    def bottom(self, stop: int) -> int:
        """Return the line after the table's last. "Operator, 7" is left out, but not "5, oops"."""
        usual = self.rows[:stop][self.typical[:stop]][-200:]
        own = (self.area.kinds[usual] == Kind.VALUE).any(axis=0)
        while not self.typical[stop - 1]:
            row = self.rows[stop - 1]
            texts = self.area.row(row)
            first = next(filter(None, (texts[position] for position in self.core)), "")
            numeric = (self.area.kinds[row, own] == Kind.VALUE).any()
            if self._is_a_sample(stop - 1):
                break
            is_metadata = first[:1].isalpha() and self.words[stop - 1] and not _SAMPLE.match(first)
            if numeric and not is_metadata:
                break
            stop -= 1
        return stop

    def _is_a_sample(self, line: int) -> bool:
        """Whether the line has a number, and its name to the left, as the rows above it have."""
        if Kind.VALUE not in self.area.kinds[self.rows[line]]:
            return False
        left = self.area.kinds[self.rows[max(0, line - 3) : line + 1], : self.core[0]]
        return not self.gaps[line] and bool((left == Kind.TEXT).all(axis=0).any())


def _directions(numbers: Floats) -> set[float]:
    steps = np.diff(numbers)
    return {sign for sign in (-1.0, 1.0) if (steps * sign > 0).any()}
