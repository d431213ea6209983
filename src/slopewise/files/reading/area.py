"""A rectangle of a sheet, seen as if it were all there is."""

import re

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from slopewise.document.cells.cells import Cells
from slopewise.errors import Problem
from slopewise.files.reading.grid import Grid
from slopewise.maths.arrays import Floats, Indexes
from slopewise.structs import replace


class Box(Struct, frozen=True):
    """A rectangle of cells, counted from 0, that stops just before `bottom` and `right`."""

    top: int
    bottom: int
    left: int
    right: int

    @staticmethod
    def parse(text: str) -> "Box":
        """Read a spreadsheet range such as B3:D20, or raise a Problem."""
        found = re.fullmatch(
            r"([A-Z]{1,3})(\d{1,8}) ?[:-] ?([A-Z]{1,3})(\d{1,8})", text.strip().upper()
        )
        if not found or not (0 < int(found[2]) <= int(found[4])):
            raise Problem(f"Write a range of cells as B3:D20, unlike {text[:40]}.")
        left, right = sorted(column_number(found[group]) for group in (1, 3))
        return Box(int(found[2]) - 1, int(found[4]), left - 1, right)

    def __str__(self) -> str:
        first, last = column_letters(self.left), column_letters(self.right - 1)
        return f"{first}{self.top + 1}:{last}{self.bottom}"

    def __or__(self, other: "Box") -> "Box":
        return Box(
            min(self.top, other.top),
            max(self.bottom, other.bottom),
            min(self.left, other.left),
            max(self.right, other.right),
        )

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row < self.bottom and self.left <= column < self.right

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)


def column_letters(position: int) -> str:
    """Return a spreadsheet's letters for a column counted from 0: A for 0, and AA for 26."""
    rest, last = divmod(position, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    """Return the number of a spreadsheet's column, counted from 1: 1 for A, and 27 for AA."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


class Area:
    """A view of a rectangle of a grid, whose rows and columns count from its own corner."""

    def __init__(self, grid: Grid, box: Box | None = None) -> None:
        height, width = grid.kinds.shape
        box = box or Box(0, height, 0, width)
        self.grid = grid
        self.box = replace(box, bottom=min(box.bottom, height), right=min(box.right, width))
        self.kinds = grid.kinds[self.box.slices]
        self.height, self.width = self.kinds.shape

    def rows(self, start: int, stop: int) -> "Area":
        return Area(
            self.grid, replace(self.box, top=self.box.top + start, bottom=self.box.top + stop)
        )

    def columns(self, start: int, stop: int) -> "Area":
        return Area(
            self.grid, replace(self.box, left=self.box.left + start, right=self.box.left + stop)
        )

    def kinds_in(self, rows: Indexes) -> NDArray[np.uint8]:
        """Return `kinds[rows]`, but still stored by column, which sums several times faster."""
        return self.kinds.T.take(rows, axis=1).T

    def row(self, row: int) -> list[str]:
        return self.grid.row(self.box.top + row, range(self.box.left, self.box.right))

    def numbers(self, position: int) -> Floats:
        return np.concatenate([cells.numbers for cells in self._parts(position)])

    def column(self, position: int) -> Cells:
        return Cells.join(self._parts(position))

    def _parts(self, position: int) -> list[Cells]:
        return self.grid.parts(self.box.left + position, self.box.top, self.box.bottom)
