"""One column of a table: readings, a formula, or values that come from another table."""

import math
from enum import Enum, auto
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.cells.measured import Measured
from slopewise.document.cells.numbers import parse, thousands_in, why_not_a_number
from slopewise.document.cells.times import is_notation
from slopewise.document.cells.values import Values
from slopewise.maths.arrays import Numbers
from slopewise.structs import OwnEquality, replace


class Heading(Enum):
    """What a column's file had above it, if not a heading of its own."""

    NOT_FROM_A_FILE = auto()
    BLANK = auto()
    NO_HEADER = auto()


class Formula(Struct, frozen=True):
    text: str
    series: int | None = None
    """If it uses any fit: the one that `slope` and `x_at` mean."""


class Supplied(Struct, frozen=True):
    """What a derived table takes from its source, for each run or group."""

    kind: Literal["label", "carried", "fit", "mean", "mean and sd", "sd", "count"]
    column: int | None = None
    """The one that is carried or averaged."""
    name: str = ""
    """Of the fit's parameter or result."""
    copy: Measured | None = None
    """The cells of a label or a carried column, which `following` keeps up to date."""


class Digits(Struct, frozen=True):
    count: int
    kind: Literal["decimals", "figures"] = "decimals"


class Column(OwnEquality, frozen=True, dict=True):
    id: int
    name: str
    unit: str
    content: Measured | Formula | Supplied
    heading: str | Heading = Heading.NOT_FROM_A_FILE
    """As its file spelled it, until it is renamed. It does not count in a comparison."""
    uncertainty: str = ""
    """An amount, a percentage, √N, or a formula, which may be just another column's name."""
    celsius: Literal["", "kelvin", "typed"] = ""
    """How formulas take this column where its being in °C would matter."""
    digits: Digits | None = None
    """How it is shown, which changes no value. With None, readings are as typed."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Column) and self.has_fields_of(
            replace(other, heading=self.heading)
        )

    @property
    def formula(self) -> str:
        return self.content.text if isinstance(self.content, Formula) else ""

    @property
    def fit_used(self) -> int | None:
        return self.content.series if isinstance(self.content, Formula) else None

    @property
    def is_entered(self) -> bool:
        """Whether its cells are the student's to change."""
        return isinstance(self.content, Measured)

    @property
    def is_calculated(self) -> bool:
        if isinstance(self.content, Supplied):
            return self.content.copy is None
        return isinstance(self.content, Formula)

    @cached_property
    def measured(self) -> Measured:
        """A calculated column has no cells at all."""
        if isinstance(self.content, Measured):
            return self.content
        if isinstance(self.content, Supplied) and self.content.copy is not None:
            return self.content.copy
        return Measured.of(Cells.blank(0), self.unit)

    @property
    def cells(self) -> Cells:
        return self.measured.cells

    @property
    def values(self) -> Values:
        return self.measured.values

    @property
    def counted_in(self) -> str:
        """The unit of its numbers, also of those to come. A notation alone means seconds."""
        unit = self.values.unit
        return "s" if is_notation(unit) else unit

    @property
    def assumed(self) -> str:
        """What was assumed of its cells, if anything, and what to do if that is wrong."""
        values = self.values
        return f"{self.name} {values.note}. {values.advice}".strip() if values.note else ""

    @cached_property
    def exact(self) -> Numbers:
        return self.cells.exact(self.values.numbers)

    @cached_property
    def resolution(self) -> float:
        """The last decimal place to which the readings were typed, in the column's unit."""
        rows = np.flatnonzero(np.abs(self.cells.numbers) >= 0)[:200]
        steps = []
        for row in rows.tolist():
            text, number = self.cells.text_at(row), self.cells.numbers[row]
            value = self.values.numbers[row]
            reading = parse(text, thousands_in(text, number))
            if reading and not math.isnan(value):
                scale = value / number if number else 1.0
                if isinstance(self.measured.scale, Elapsed):
                    scale = 1 / self.measured.scale.unit_size
                steps.append(10.0 ** int(reading.number.as_tuple().exponent) * scale)
        return float(min(steps, default=0))

    def why_unread(self, row: int) -> str:
        """Why a cell that holds something gives no number."""
        refused = self.values.refused.get(int(self.cells.codes[row]))
        known = refused and not math.isnan(self.cells.numbers[row])
        return str(refused) if known else why_not_a_number(self.cells.text_at(row))

    @property
    def size_in_bytes(self) -> int:
        return len(self.cells) * (24 if self.cells.is_plain else 52)
