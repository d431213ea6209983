"""A column's cells: the text as typed beside what each one says, all as arrays."""

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from slopewise.document.cells import numbers, times
from slopewise.document.cells.numbers import Thousands
from slopewise.document.cells.texts import (
    Texts,
    blanks,
    is_packed,
    joined,
    packed,
    packed_lines,
    unpacked,
)
from slopewise.maths.arrays import Floats, Indexes, Mask, Numbers, picked
from slopewise.maths.fits.linear import decimals
from slopewise.structs import OwnEquality, replace

Hours = NDArray[np.int32]
# Broadcast, so that the arrays which say nothing take no memory.
_NO_SPREADS = np.broadcast_to(np.nan, 2**40)
_ZEROS = np.broadcast_to(np.int32(0), 2**40)
_FEW, _LONG = 100, 10_000
_MOST_SHAPES = 12
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"000000000")
_PLAIN = b"0123456789+-.,eE\n"
_SIMPLE = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")


class Cells(OwnEquality, frozen=True, dict=True):
    """The cells of one column, as arrays with an entry for each row.

    `numbers` and `spreads` (what followed a ±) are NaN where a cell has none. A cell's unit, or its
    kind of time, is `suffixes[codes[row]]`.
    """

    stored: Texts
    numbers: Floats
    spreads: Floats
    codes: NDArray[np.int32]
    suffixes: tuple[str, ...] = ("",)
    hours_on: Hours | None = None
    """The hours to add to each clock time, because the clock has gone round before it."""
    retyped: Mapping[int, str] = {}
    """Edited texts by row, which override `stored`. Copying a million would slow every edit."""

    @staticmethod
    def blank(count: int) -> "Cells":
        return _plain(blanks(count), np.full(count, np.nan))

    @staticmethod
    def read(texts: Sequence[str], thousands: Thousands = "") -> "Cells":
        """Parse texts that have no spaces around them, one for each row."""
        if not thousands and (plain := Cells.if_plain(texts)) is not None:
            return plain
        if not thousands and len(texts) > _FEW and (alike := _if_in_one_unit(texts)) is not None:
            return alike
        stored = packed(texts)
        values, spreads = np.full((2, len(texts)), np.nan)
        codes, suffixes = np.zeros(len(texts), np.int32), {"": 0}
        is_many = len(texts) > _FEW and is_packed(stored)
        if is_many:
            for rows, seconds, places, kinds in _times_in_bulk(stored):
                own = np.array([suffixes.setdefault(kind, len(suffixes)) for kind in kinds])
                values[rows], codes[rows] = seconds, own[places]
        rest = np.flatnonzero(np.isnan(values))
        read = [_read(texts[row], thousands) for row in rest.tolist()]
        values[rest] = [cell[0] for cell in read]
        spreads[rest] = [cell[1] for cell in read]
        codes[rest] = [suffixes.setdefault(cell[2], len(suffixes)) for cell in read]
        return Cells(stored, values, spreads, codes, tuple(suffixes))

    @staticmethod
    def if_plain(texts: Sequence[str]) -> "Cells | None":
        """Parse quickly if each text is empty or a bare number, and otherwise return None."""
        if not _looks_plain("".join(texts[:1])):  # which saves joining a column of dates
            return None
        return Cells.if_plain_lines("\n".join(texts), len(texts))

    @staticmethod
    def if_plain_lines(lines: str, count: int) -> "Cells | None":
        """Parse `count` lines quickly if each is empty or a bare number, or else return None."""
        if count and _looks_plain(lines[:_FEW]) and _looks_plain(lines):
            with suppress(ValueError):
                values = _plain_numbers(lines, count)
                return _plain(packed_lines(lines), values)
        return None

    @staticmethod
    def of_numbers(values: Floats) -> "Cells":
        """Make cells of floats, to the 15 figures that floats can vouch for. NaN is left blank."""
        texts = ["" if value != value else f"{value:.15g}" for value in values.tolist()]
        return Cells.read(texts)

    @staticmethod
    def join(parts: Sequence["Cells"]) -> "Cells":
        """Join runs of cells end to end into one column."""
        text = joined([part._current for part in parts])
        values = np.concatenate([part.numbers for part in parts])
        if all(part.is_plain for part in parts):
            return _plain(text, values)
        codes = {"": 0}
        recoded = [
            np.array([codes.setdefault(s, len(codes)) for s in part.suffixes], np.int32)[part.codes]
            for part in parts
        ]
        spreads = np.concatenate([part.spreads for part in parts])
        hours_on = None
        if any(part.hours_on is not None for part in parts):
            hours_on = np.concatenate([part.added_hours for part in parts])
        return Cells(text, values, spreads, np.concatenate(recoded), tuple(codes), hours_on)

    @cached_property
    def text(self) -> Texts:
        """The text of every cell, as an array of strings."""
        return unpacked(self._current)

    @cached_property
    def _current(self) -> Texts:
        """The text of every cell with the edits applied, still packed if it can be."""
        if not self.retyped:
            return self.stored
        text = unpacked(self.stored) if is_packed(self.stored) else self.stored.copy()
        text[list(self.retyped)] = list(self.retyped.values())
        return text

    def texts(self, start: int, stop: int) -> list[str]:
        """Return the texts of the rows from `start` up to `stop`, without unpacking the rest."""
        texts: list[str] = unpacked(self.stored[start:stop]).tolist()
        for row in (row for row in self.retyped if start <= row < stop):
            texts[row - start] = self.retyped[row]
        return texts

    def text_at(self, row: int) -> str:
        text = self.retyped[row] if row in self.retyped else self.stored[row]
        return text.decode() if isinstance(text, bytes) else str(text)

    def rows_unlike(self, other: "Cells") -> Indexes:
        """Return the rows whose text differs from that in `other`, which is of the same length."""
        if self.stored is not other.stored:
            both_packed = is_packed(self._current) and is_packed(other._current)
            return np.flatnonzero(
                self._current != other._current if both_packed else self.text != other.text
            )
        rows = self.retyped.keys() | other.retyped.keys()
        return np.array([row for row in rows if self.text_at(row) != other.text_at(row)], np.intp)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice | Indexes | Mask) -> "Cells":
        text = self._current[rows]
        if self.is_plain:
            return _plain(text, self.numbers[rows])
        arrays = text, self.numbers[rows], self.spreads[rows], self.codes[rows]
        hours_on = None if self.hours_on is None else self.hours_on[rows]
        return Cells(*arrays, self.suffixes, hours_on)

    def __eq__(self, other: object) -> bool:
        if other is self or not isinstance(other, Cells) or len(self) != len(other):
            return other is self
        if self.stored is other.stored and len(self.rows_unlike(other)):
            return False
        return (
            not ((self.numbers < other.numbers) | (self.numbers > other.numbers)).any()
            and not len(self.rows_unlike(other))
            and np.array_equal(self.added_hours, other.added_hours)
        )

    @property
    def added_hours(self) -> Hours:
        """The hours to add to each row's clock time, which are all 0 if `hours_on` is None."""
        return _ZEROS[: len(self)] if self.hours_on is None else self.hours_on

    def count_suffixes(self) -> dict[int, int]:
        """Return how many numbers have each suffix, by its code, for the suffixes in use."""
        if self.is_plain:
            count = int((~np.isnan(self.numbers)).sum())
            return {0: count} if count else {}
        counts = np.bincount(self.codes[~np.isnan(self.numbers)])
        return {code: int(counts[code]) for code in np.flatnonzero(counts).tolist()}

    def put(self, start: int, new: "Cells") -> "Cells":
        """Return a copy in which `new` overwrites the cells from row `start` on."""
        if len(new) == 1 and len(self) > _LONG and self.is_plain and new.is_plain:
            values = self.numbers.copy()
            values[start] = new.numbers[0]
            return replace(self, numbers=values, retyped={**self.retyped, start: new.text_at(0)})
        return Cells.join([self[:start], new, self[start + len(new) :]])

    def take(self, order: Indexes) -> "Cells":
        """Return the cells of the rows in `order`, with a blank cell for each −1."""
        return (Cells.join([self, Cells.blank(1)]) if (order < 0).any() else self)[order]

    @cached_property
    def is_plain(self) -> bool:
        """Whether no cell has an uncertainty, a unit or a time."""
        return self.codes.strides == (0,) or (
            not self.codes.any() and bool(np.isnan(self.spreads).all())
        )

    @cached_property
    def filled(self) -> Mask:
        """A mask of the cells that hold any text, whether or not it is a number."""
        filled = ~np.isnan(self.numbers)
        return filled if filled.all() else np.strings.str_len(self._current) > 0

    def exact(self, values: Floats) -> Numbers:
        """Return the rows' `values` as Decimals, with any typed digits that a float cannot hold."""
        exact = decimals(values)
        for row in np.flatnonzero(np.strings.str_len(self._current) > 15).tolist():
            reading = numbers.parse(self.text_at(row))
            if reading and float(reading.number) == values[row]:
                exact[row] = reading.number
        return exact

    def marked(self, most: int = 500) -> Iterator[tuple[str, float]]:
        """Yield (text, number) for up to `most` numbers with a point, and as many with a comma."""
        rows = np.flatnonzero(~np.isnan(self.numbers))
        some = self[rows[:: 1 + len(rows) // (40 * most)]]
        for mark in ".,":
            found = np.flatnonzero(np.strings.find(some.text, mark) >= 0)
            found = found[:: 1 + len(found) // most]
            yield from zip(some.text[found].tolist(), some.numbers[found].tolist(), strict=True)

    def grouped_rows(self) -> list[int]:
        """Return the rows in which a number such as 12,000 or 12.000 was read as 12 thousand."""
        rows = np.flatnonzero(np.abs(self.numbers) >= 1000)
        rows = rows[self.numbers[rows] == np.rint(self.numbers[rows])]
        text = self.text[rows]
        marks = np.maximum(np.strings.find(text, ","), np.strings.find(text, "."))
        rows = rows[(marks > 0) & ((marks <= 4) | ~np.isnan(self.spreads[rows]))]
        return [r for r in rows.tolist() if numbers.thousands_in(self.text[r], self.numbers[r])]

    def decimal_marks(self) -> set[str]:
        """Return the decimal marks in use, counting how cells such as 12,000 have been read."""
        sample = list(self.marked())
        marks = numbers.decimal_marks(text for text, _ in sample)
        for text, number in sample:
            thousands = numbers.thousands_in(text, number)
            marks |= {".", ","} - {thousands} if thousands else numbers.two_way_marks(text)
        return marks


def _looks_plain(lines: str) -> bool:
    return lines.isascii() and not lines.encode().translate(None, _PLAIN)


def _plain_numbers(lines: str, count: int) -> Floats:
    """Read a bare number from each line. Raises ValueError if any needs the whole grammar."""
    if "," in lines and re.search(r",(?!\d)", lines):
        raise ValueError(lines)
    lines = lines.replace(",", ".")
    try:  # four times as quick as float(), for the spellings that JSON allows
        listed = msgspec.json.decode("[" + lines.replace("\n", ",") + "]", type=list[float])
    except msgspec.DecodeError:
        listed = [float(text or "nan") for text in lines.split("\n")]
    # Twice as quick as np.fromiter.
    values = np.frombuffer(struct.pack(f"{len(listed)}d", *listed)).reshape(count)
    return np.where(np.abs(values) > numbers.LARGEST, np.nan, values)


def _if_in_one_unit(texts: Sequence[str]) -> Cells | None:
    """Parse numbers that all end in the same unit, as a meter writes them, or return None."""
    ending, suffix = texts[0].lstrip(_PLAIN.decode()), _read(texts[0], "")[2]
    if not suffix or ending.lstrip(" ") != suffix or not all(t.endswith(ending) for t in texts):
        return None
    bare = Cells.if_plain([text.removesuffix(ending) for text in texts])
    if bare is None or np.isnan(bare.numbers).any():
        return None
    codes = np.ones(len(texts), np.int32)
    return Cells(packed(texts), bare.numbers, bare.spreads, codes, ("", suffix))


def _times_in_bulk(texts: Texts) -> Iterator[tuple[Indexes, Floats, Indexes, list[str]]]:
    """Yield the rows of each shape of time stamp, with what `times.parse_alike` finds in them.

    A logger's time stamps have few shapes, so each is parsed once for all its rows.
    """
    data, longest = texts.tobytes(), texts.itemsize
    letters = np.frombuffer(data, np.uint8).reshape(len(texts), longest)
    shapes = np.frombuffer(data.translate(_DIGITS_AS_ZERO), f"V{longest}")
    waiting = np.ones(len(texts), bool)
    for _ in range(_MOST_SHAPES):
        rows = np.flatnonzero(shapes == shapes[waiting.argmax()])
        if len(rows) > 1 and (found := times.parse_alike(picked(letters, rows))):
            yield rows, *found
        waiting[rows] = False
        if not waiting.any():
            return


def _plain(text: Texts, values: Floats) -> Cells:
    return Cells(text, values, _NO_SPREADS[: len(values)], _ZEROS[: len(values)])


@lru_cache(maxsize=4096)
def _read(text: str, thousands: Thousands) -> tuple[float, float, str]:
    if not thousands and _SIMPLE.fullmatch(text):
        return float(text), np.nan, ""
    reading = numbers.parse(text, thousands)
    if reading is None:
        return np.nan, np.nan, ""
    spread = np.nan if reading.spread is None else float(reading.spread)
    return float(reading.number), spread, reading.suffix
