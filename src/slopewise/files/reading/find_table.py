"""Which rows of a grid are the measurements.

The *core* columns are those that hold numbers in the commonest kind of row. Rows are judged by
what they have in the core, and cut into blocks at headings and empty rows.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from slopewise.errors import Problem
from slopewise.files.reading.grid import Grid, Kind
from slopewise.maths.arrays import Floats, Indexes, Mask


@dataclass(frozen=True)
class Found:
    core: Indexes
    rows: Indexes
    comments: int
    summaries: int


def find_rows(grid: Grid, first: int | None = None, last: int | None = None) -> Found:
    """With `first` or `last` (counted from 0), every row between them is taken."""
    kinds = grid.kinds
    usable = (kinds != Kind.EMPTY).any(axis=1)
    usable[: first or 0] = False
    usable[len(usable) if last is None else last + 1 :] = False
    values = (kinds == Kind.VALUE).sum(axis=1, dtype=np.int16) * usable
    comment = _comments(grid) & usable
    if not values[~comment].any():
        comment[:] = False  # labels such as #1 and #2
    if not values.any():
        raise Problem("No rows of numbers were found.")
    voters = np.flatnonzero(~comment & (values >= min(2, values[~comment].max())))
    wordless = voters[(kinds >= Kind.TEXT).sum(axis=1, dtype=np.int16)[voters] == 0]
    voters = wordless if 4 * len(wordless) > len(voters) and len(wordless) > 2 else voters
    core = _core(kinds[voters[:: 1 + len(voters) // 2000]] == Kind.VALUE)
    summary = _summaries(grid, core, usable & ~comment & (values > 0))
    ruled = ~(kinds > Kind.MISSING).any(axis=1)
    lines = _Lines(grid, core, np.flatnonzero(usable & ~comment & ~summary & ~ruled))
    if not lines.typical.any():
        raise Problem("No rows of numbers were found.")
    blocks = lines.blocks()
    if first is not None or last is not None:
        start = 0 if first is not None else lines.top(blocks[0][0])
        stop = len(lines.rows) if last is not None else lines.bottom(blocks[0][1])
    else:
        sizes = [int(lines.typical[start:stop].sum()) for start, stop in blocks]
        enough = max(max(sizes) / 2, min(3, max(sizes)))
        large = [block for block, size in zip(blocks, sizes, strict=True) if size >= enough]
        headed = (b for b in large if b[0] and lines.words[b[0] - 1] == len(core))
        start, stop = next(headed, large[0])
        start, stop = lines.top(start), lines.bottom(stop)
    rows = lines.rows[start:stop][~lines.repeated[start:stop]]
    after = lines.rows[stop] if stop < len(lines.rows) else grid.height
    inside = slice(rows[0], after)
    return Found(core, rows, int(comment[inside].sum()), int(summary[inside].sum()))


def runs_across(grid: Grid) -> list[list[str]]:
    """The rows of a table typed across the page, each a name and then its readings; else none."""
    if grid.height > 40:
        return []
    values, words = (grid.kinds == Kind.VALUE).sum(axis=1), (grid.kinds >= Kind.TEXT).sum(axis=1)
    rows = np.flatnonzero(values)
    named = (grid.kinds[rows, 0] == Kind.TEXT).all() and words.max(initial=0) <= 2
    across = 2 <= len(rows) < values[rows].min(initial=999) and (words[rows] == 1).all()
    return [grid.row(row) for row in rows.tolist()] if named and across else []


def _comments(grid: Grid) -> Mask:
    comment = np.zeros(grid.height, bool)
    rows = np.flatnonzero((grid.kinds == Kind.COMMENT).any(axis=1))
    kinds = grid.kinds[rows]
    comment[rows] = kinds[np.arange(len(rows)), (kinds > 0).argmax(axis=1)] == Kind.COMMENT
    return comment


def _core(values: Mask) -> Indexes:
    patterns, latest, counts = np.unique(
        values[::-1], axis=0, return_index=True, return_counts=True
    )
    return np.flatnonzero(patterns[np.lexsort((-latest, patterns.sum(axis=1), counts))[-1]])


def _summaries(grid: Grid, core: Indexes, numeric: Mask) -> Mask:
    """Rows labelled Mean, Total and the like, in the table itself and not in notes beside it."""
    kinds = grid.kinds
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


class _Lines:
    """The rows that are neither empty, comments nor summaries. Indexes count these."""

    def __init__(self, grid: Grid, core: Indexes, rows: Indexes) -> None:
        self.grid, self.core, self.rows = grid, core, rows
        kinds = grid.kinds_in(rows)[:, core]
        self.values = (kinds == Kind.VALUE).sum(axis=1, dtype=np.int16)
        self.words = (kinds >= Kind.TEXT).sum(axis=1, dtype=np.int16)
        self.typical = (self.words == 0) & (self.values > len(core) // 2)
        self.wordy = self.words > np.where(self.words > 1, self.values, 2 * self.values)
        empty = np.cumsum(~grid.kinds.any(axis=1), dtype=np.int32)[rows]
        gaps = np.diff(empty, prepend=empty[:1])
        spacing = np.median(gaps[1:]) if len(gaps) > 3 and gaps[1:].all() else 0
        self.gaps = np.maximum(gaps - int(spacing), 0)
        """Empty rows before each line, beyond those of a double-spaced file."""
        self.repeated = np.zeros(len(rows), bool)
        """Copies of the header, as printed at the top of each page."""

    def blocks(self) -> list[tuple[int, int]]:
        cuts = np.flatnonzero((self.gaps[1:] > 0) | np.diff(self.wordy)) + 1
        if not len(cuts[cuts > self.typical.argmax()]):
            return [(int(cuts.max(initial=0)), len(self.rows))]
        key = self.grid.numbers(int(self.core[0]))[self.rows]
        blocks: list[tuple[int, int]] = []
        directions: set[float] = set()
        latest = np.nan
        for start, stop in pairwise([0, *cuts.tolist(), len(self.rows)]):
            if not self.typical[start:stop].any():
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
                self.grid.kinds[self.rows[i]] == Kind.VALUE for i in (block[1] - 1, start)
            )
            wider = (after & ~before).sum() > 1 and not continues
            return len(between) <= 1 and not wider and not (gap > 1 and restarts)
        headings = [i for i in between if len(self._words(i)) > 1]
        if headings:
            above = [self._words(i) for i in range(max(0, block[0] - 3), block[0])]
            repeats = continues and all(self._words(i) in above for i in headings)
            self.repeated[headings] = repeats
            return repeats
        return (continues and (long or not gap)) or (not gap and long and not restarts)

    def _words(self, line: int) -> set[str]:
        row = self.rows[line]
        texts = self.grid.row(row)
        return {texts[j] for j in self.core if self.grid.kinds[row, j] >= Kind.TEXT}

    def top(self, start: int) -> int:
        """Where the table starts: a first row with a slip in it counts if a header is above."""
        first = start + int(self.typical[start:].argmax())
        header = start - 1
        if header >= 0 and self.words[header] == len(self.core) and not self.gaps[start]:
            return start
        while first > start and not self.words[first - 1] and self.values[first - 1]:
            first -= 1
        return first

    def bottom(self, stop: int) -> int:
        """Where the table ends: "Operator, 7" beneath it is metadata, and "5, oops" is not."""
        while not self.typical[stop - 1]:
            row = self.rows[stop - 1]
            first = self.grid.row(row)[self.core[0]]
            numeric = (self.grid.kinds[row] == Kind.VALUE).any()
            if numeric and not (first[:1].isalpha() and self.words[stop - 1]):
                break
            stop -= 1
        return stop


def _directions(numbers: Floats) -> set[float]:
    steps = np.diff(numbers)
    return {sign for sign in (-1.0, 1.0) if (steps * sign > 0).any()}
