"""The document: everything the student entered or chose, and nothing that follows from it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from slopewise.document.cells import Cells
from slopewise.document.times import DateOrder
from slopewise.document.values import Values, resolve
from slopewise.maths.arrays import Numbers

MOST_ROWS = 5_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 25_000_000
Layer = Literal["points", "line", "mean", "bars", "residuals", "legend"]
Limits = tuple[float | None, float | None]


@dataclass(frozen=True)
class Column:
    id: int
    name: str
    unit: str
    cells: Cells
    date_order: DateOrder = ""
    heading: str | None = field(default=None, compare=False)
    """The header as its file spelled it, until renamed: " " if blank, "" if the file had none."""

    @cached_property
    def values(self) -> Values:
        return resolve(self.cells, self.unit, self.date_order)

    @cached_property
    def exact(self) -> Numbers:
        return self.cells.exact(self.values.numbers)

    @property
    def size_in_bytes(self) -> int:
        return len(self.cells) * (24 if self.cells.is_plain else 52)


@dataclass(frozen=True)
class Series:
    """Which columns are fitted, by id, and with what."""

    x: tuple[int, ...]
    y: int
    model: str = "line"


@dataclass(frozen=True)
class Display:
    """How the plot is shown. None of it changes a fit."""

    hidden: frozenset[Layer] = frozenset()
    x_limits: Limits = (None, None)
    y_limits: Limits = (None, None)
    origin: bool = False


@dataclass(frozen=True)
class Document:
    """At least two columns, all of one length, with different names; and at least one series."""

    columns: tuple[Column, ...] = (
        Column(0, "x", "", Cells.blank(0)),
        Column(1, "y", "", Cells.blank(0)),
    )
    series: tuple[Series, ...] = (Series((0,), 1),)
    display: Display = Display()

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells)

    def column(self, column_id: int) -> Column:
        return next(column for column in self.columns if column.id == column_id)
