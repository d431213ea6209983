"""Every cell of a file or sheet, parsed and sorted into kinds, before the table is found."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.model.checks import check_size
from slopewise.maths.units.unit import is_surely_a_unit

CHUNK = 4000
AROUND_THE_TABLE = 1000
"""The number of lines that a file may have beyond the limit on its table's rows."""
COMMENT_MARK = re.compile(r"(?:#+|//|%+|!|;(?= ))\s*")
ESCAPED = re.compile(r"'+[-=+@]")
"""Matches text that was written behind an apostrophe, so that no spreadsheet runs it."""
_SUMMARY = re.compile(
    r"(?:<-+ ?|← ?)?(?:(?:grand|sample|arithmetic|weighted) )?"
    r"(?:means?|averages?|avg|ave|totals?|sums?|σ|∑|"
    r"median|sd|sem|s\.d|st\.? ?dev\S*|std\.? (?:dev|err)\w*|standard (?:deviation|error)|"
    r"variance|slope|intercept|gradient|mittel(?:wert)?|summe|gesamt|durchschnitt|moyenne|somme|"
    r"m[eé]dia|promedio|suma|soma|średnia|gemiddelde|среднее|сумма|итого|平均值?|合計|总计)"
    r"\.?(?: (?:values?|of .*|\(.*\)|[^\s\d]{1,2}))? ?[:=]?",
    re.IGNORECASE,
)
_MAYBE_SUMMARY = re.compile(
    r"(?:min|max)(?:imum)?\.?:?|range|count|std"
    r"|n|(\d\d ?% )?ci|conf.*|%? ?(cv|rsd|error|uncert\w*).{0,8}|se|mode|iqr|r(²|\^?2)",
    re.IGNORECASE,
)
_OUT_OF_RANGE = re.compile(
    r"[<>≤≥]=? ?(?:[-+]?[\d.,]+(?:e[-+]?\d+)?(?: ?\S{1,8})?|lo[dq]|m?dl)|"
    r"[-+]?(?:(?:over|under)[- ]?(?:load|flow|range)?|ovl?d?|ovrflw|ovf|o\.?l\.?|0l)|b[dq]l|"
    r"saturated|off[- ]scale|out of range|too (?:high|low)|not detected|no (?:data|reading|signal)",
    re.IGNORECASE,
)
"""Matches what stands in for a reading that an instrument could not make, such as "OL"."""


class Kind(IntEnum):
    """What a cell holds. Every kind from TEXT on is text.

    SUMMARY is a label such as "mean", and EXTREME one such as "max" that only may be a summary's.
    """

    EMPTY = 0
    MISSING = 1
    VALUE = 2
    TEXT = 3
    COMMENT = 4
    SUMMARY = 5
    EXTREME = 6


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Kind:
    reading = numbers.parse(text)
    return Kind.VALUE if reading and _is_usual(reading.suffix) else _kind_of_text(text)


def count_values(row: Iterable[str]) -> int:
    """Return how many of a row's cells are numbers or times."""
    return sum(kind_of(cell) == Kind.VALUE for cell in row)


def _is_usual(suffix: str) -> bool:
    return not suffix or times.is_time(suffix) or is_surely_a_unit(suffix)


@lru_cache(maxsize=4096)
def _kind_of_text(text: str) -> Kind:
    if numbers.is_missing(text) or re.fullmatch(r"[-=_:+| ]+", text):
        return Kind.MISSING if text else Kind.EMPTY
    if _OUT_OF_RANGE.fullmatch(text):
        return Kind.MISSING
    if COMMENT_MARK.match(text):
        return Kind.COMMENT
    if _MAYBE_SUMMARY.fullmatch(text):
        return Kind.EXTREME
    return Kind.SUMMARY if _SUMMARY.fullmatch(text) else Kind.TEXT


def _kinds(cells: Cells) -> NDArray[np.uint8]:
    value = ~np.isnan(cells.numbers)
    if not cells.is_plain:
        repeated = np.bincount(cells.codes, minlength=len(cells.suffixes)) >= 3
        value &= (repeated | [_is_usual(suffix) for suffix in cells.suffixes])[cells.codes]
    kinds = value.astype(np.uint8) * np.uint8(Kind.VALUE)
    if not value.all():
        kinds[~value] = [_kind_of_text(text) for text in cells.text[~value].tolist()]
    return kinds


def _tidy(texts: Sequence[str]) -> Sequence[str]:
    stripped = list(map(str.strip, texts))
    if "'" not in "".join(stripped):
        return stripped
    return [text[1:] if text[:1] == "'" and ESCAPED.match(text) else text for text in stripped]


def _parsed(column: Sequence[str] | Cells) -> Cells:
    if isinstance(column, Cells):
        return column
    return Cells.if_plain(column) or Cells.read(_tidy(column))


class Chunk(NamedTuple):
    """Some consecutive rows of a file, stored column by column."""

    columns: Sequence[Sequence[str] | Cells]
    widths: NDArray[np.int32]
    """The number of cells that each row had."""

    @staticmethod
    def of_rows(rows: Sequence[Sequence[str]]) -> "Chunk":
        widths = np.array([len(row) for row in rows], np.int32)
        check_size(len(rows), int(widths.max()))
        return Chunk(list(zip_longest(*rows, fillvalue="")) or [[""] * len(rows)], widths)


class Grid:
    """All the cells of a sheet, with the kind of each in `kinds`, of shape (rows, columns).

    Rows arrive in chunks, so that a large file never exists as Python strings.
    """

    def __init__(self, chunks: Iterable[Chunk]) -> None:
        self._chunks: list[list[Cells]] = []
        self._starts: list[int] = []
        self.height = width = 0
        widths = []
        for columns, counts in chunks:
            widths.append(counts)
            self._starts.append(self.height)
            self.height += len(counts)
            width = max(width, len(columns))
            check_size(self.height - AROUND_THE_TABLE, width)
            self._chunks.append(list(map(_parsed, columns)))
        self.widths = np.concatenate(widths) if widths else np.zeros(0, np.int32)
        self.kinds = np.zeros((self.height, max(width, 1)), np.uint8, order="F")
        for start, chunk in zip(self._starts, self._chunks, strict=True):
            for position, cells in enumerate(chunk):
                self.kinds[start:, position][: len(cells)] = _kinds(cells)

    def row(self, row: int, positions: range | None = None) -> list[str]:
        index = bisect_right(self._starts, row) - 1
        chunk, own = self._chunks[index], row - self._starts[index]
        positions = positions or range(self.kinds.shape[1])
        return [chunk[j].text_at(own) if j < len(chunk) else "" for j in positions]

    def parts(self, position: int, top: int, bottom: int) -> list[Cells]:
        """Return a column's cells from row `top` up to `bottom`, in one piece for each chunk."""
        parts = []
        for index in range(bisect_right(self._starts, top) - 1, bisect_left(self._starts, bottom)):
            chunk, start = self._chunks[index], self._starts[index]
            cells = chunk[position] if position < len(chunk) else Cells.blank(len(chunk[0]))
            is_whole = top <= start and start + len(cells) <= bottom
            parts.append(cells if is_whole else cells[max(0, top - start) : bottom - start])
        return parts or [Cells.blank(0)]

    def column(self, position: int) -> Cells:
        return Cells.join(self.parts(position, 0, self.height))
