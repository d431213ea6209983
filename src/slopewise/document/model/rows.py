"""A set of rows, kept as ranges so that a million selected rows cost nothing."""

import re

import numpy as np
from msgspec import Struct

from slopewise.errors import Problem
from slopewise.maths.arrays import Mask


class Rows(Struct, frozen=True):
    """A set of rows, stored as half-open ranges that count from 0.

    As text, rows count from 1, so the range (8, 12) is written 9-12.
    """

    ranges: tuple[tuple[int, int], ...] = ()

    @staticmethod
    def where(mask: Mask) -> "Rows":
        if not mask.any():
            return Rows()
        edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
        return Rows(tuple(zip(edges[::2], edges[1::2], strict=True)))

    @staticmethod
    def parse(text: str, count: int) -> "Rows":
        """Read text such as "7, 9-12", which counts from 1, as rows of a table of `count` rows."""
        ranges = []
        for part in filter(None, re.split(r"\s*[,;]\s*", text.strip())):
            found = re.fullmatch(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?", part)
            if not found:
                raise Problem(f"“{part}” is not a row or a range of rows, such as 7 or 9-12.")
            first, last = int(found[1]), int(found[2] or found[1])
            if not 1 <= first <= last <= count:
                raise Problem(f"There is no row {part}: the rows run from 1 to {count}.")
            ranges.append((first - 1, last))
        return Rows.where(Rows(tuple(ranges)).mask(count))

    def mask(self, count: int) -> Mask:
        mask = np.zeros(count, bool)
        for start, stop in self.ranges:
            mask[start:stop] = True
        return mask

    def __len__(self) -> int:
        return sum(stop - start for start, stop in self.ranges)

    def __contains__(self, row: int) -> bool:
        return any(start <= row < stop for start, stop in self.ranges)

    def __str__(self) -> str:
        return ", ".join(f"{a + 1}-{b}" if b > a + 1 else str(b) for a, b in self.ranges)

    def in_words(self, noun: str = "row", most: int = 6) -> str:
        """Name the rows for a message, as in "row 7" or "rows 7, 9–12".

        After the first `most` ranges, it says how many more rows there are.
        """
        named = Rows(self.ranges[:most])
        more = f" and {len(self) - len(named):,} more" if named != self else ""
        nouns = noun if len(self) == 1 else f"{noun}s"
        return f"{nouns} {str(named).replace('-', '–')}{more}"
