"""The document: everything the student entered or chose, and nothing that follows from it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.numbers import parse, thousands_in, why_not_a_number
from slopewise.document.cells.times import DateOrder, is_time
from slopewise.document.cells.values import Values, resolve
from slopewise.document.rows import Rows
from slopewise.maths.arrays import Numbers

MOST_ROWS = 5_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 25_000_000
MOST_SERIES = 12
Layer = Literal["points", "errors", "line", "mean", "bars", "residuals", "legend"]
Rule = Literal["two", "one", "one or two"]
"""How many figures an uncertainty is rounded to."""
Comparison = Literal["pairwise", "absolute", "extremes"]
Origin = Literal["auto", "start", "zero"]
"""With "auto" it is their start too, but a result that depends on it asks."""
Limits = tuple[float | None, float | None]
WHOLE = "", ""


@dataclass(frozen=True)
class Column:
    id: int
    name: str
    unit: str
    cells: Cells
    """Blank in a calculated column."""
    date_order: DateOrder = ""
    heading: str | None = field(default=None, compare=False)
    """The header as its file spelled it, until renamed: " " if blank, "" if the file had none."""
    formula: str = ""
    uncertainty: str = ""
    """An amount, a percentage, √N, or a formula, which may be just another column's name."""
    celsius: Literal["", "kelvin", "typed"] = ""
    """How formulas take this column where its being in °C would matter."""

    @cached_property
    def values(self) -> Values:
        return resolve(self.cells, self.unit, self.date_order)

    @cached_property
    def exact(self) -> Numbers:
        return self.cells.exact(self.values.numbers)

    @cached_property
    def resolution(self) -> float:
        """The last decimal place to which the readings were typed, in the column's unit."""
        rows = np.flatnonzero(np.abs(self.cells.numbers) >= 0)[:200]
        steps = []
        for text, number, value in zip(
            self.cells.text[rows], self.cells.numbers[rows], self.values.numbers[rows], strict=True
        ):
            reading = parse(text, thousands_in(text, number))
            if reading and not math.isnan(value):
                scale = value / number if number and not is_time(reading.suffix) else 1.0
                steps.append(10.0 ** int(reading.number.as_tuple().exponent) * scale)
        return float(min(steps, default=0))

    def why_unread(self, row: int) -> str:
        """Why a cell that holds something gives no number."""
        refused = self.values.refused.get(int(self.cells.codes[row]))
        known = refused and not math.isnan(self.cells.numbers[row])
        return str(refused) if known else why_not_a_number(self.cells.text[row])

    @property
    def size_in_bytes(self) -> int:
        return len(self.cells) * (24 if self.cells.is_plain else 52)


@dataclass(frozen=True)
class Constant:
    name: str
    text: str
    """Value, uncertainty and unit as typed: 0.32 ± 0.01 mm."""
    picked: bool = True
    """False for a physical constant that a form added because a formula used its name."""


@dataclass(frozen=True)
class Result:
    name: str
    formula: str
    unit: str = ""
    accepted: str = ""


@dataclass(frozen=True)
class ReadOff:
    """y at a given x, or x at a given y. Repeats, or several predictors, are separated by ;"""

    given: Literal["x", "y"]
    text: str
    averaged: bool = False
    """Whether this y is a mean of as many repeats as each standard is."""


@dataclass(frozen=True)
class Start:
    name: str
    value: float
    fixed: bool = False


@dataclass(frozen=True)
class Series:
    """Which columns are fitted, by id, with what, and what is asked of the fit."""

    x: tuple[int, ...]
    y: int
    model: str = "line"
    """A name from `models.TITLES`, or a formula."""
    starts: tuple[Start, ...] = ()
    weighting: Literal["auto", "on", "off"] = "auto"
    excluded: Rows = Rows()
    x_range: tuple[str, str] = WHOLE
    """Its ends as typed, so that a clock time stays that time when earlier rows go."""
    results: tuple[Result, ...] = ()
    readings: tuple[ReadOff, ...] = ()
    compare: frozenset[Comparison] = frozenset()
    fitted_names: frozenset[str] = frozenset()
    """Names that are the model's parameters, though a physical constant has them too."""
    origin: Origin = "auto"
    """About which x an exponential is written, if its data are far from 0."""


@dataclass(frozen=True)
class Display:
    """How the plot is shown. None of it changes a fit."""

    hidden: frozenset[Layer] = frozenset()
    x_limits: Limits = (None, None)
    y_limits: Limits = (None, None)
    origin: bool = False
    band: bool = False
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Conventions:
    """What differs from one course to the next."""

    rounding: Rule = "two"
    propagation: Literal["quadrature", "linear"] = "quadrature"
    repeats: Literal["standard error", "half range"] = "standard error"
    labels: Literal["slash", "brackets"] = "slash"
    extremes_through: Literal["all", "ends"] = "all"
    extremes_spread: Literal["half difference", "larger distance"] = "half difference"


@dataclass(frozen=True)
class Document:
    """At least two columns, all of one length, with different names; and at least one series."""

    columns: tuple[Column, ...] = (
        Column(0, "x", "", Cells.blank(0)),
        Column(1, "y", "", Cells.blank(0)),
    )
    series: tuple[Series, ...] = (Series((0,), 1),)
    constants: tuple[Constant, ...] = ()
    display: Display = Display()
    conventions: Conventions = Conventions()
    note: str = ""
    """A sentence or two on where the data come from."""

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells)

    @property
    def names(self) -> list[str]:
        """What a column's formula can use."""
        return [column.name for column in self.columns] + [c.name for c in self.constants]

    def column(self, column_id: int) -> Column:
        return next(column for column in self.columns if column.id == column_id)
