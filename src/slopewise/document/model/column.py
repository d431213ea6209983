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
from slopewise.maths.units.unit import Unit
from slopewise.structs import OwnEquality, replace


class Heading(Enum):
    """Why a column has no heading from a file: it had no file, a blank heading, or no header."""

    NOT_FROM_A_FILE = auto()
    BLANK = auto()
    NO_HEADER = auto()


class Formula(Struct, frozen=True):
    """The content of a column that is calculated from other columns."""

    text: str
    series: int | None = None
    """The series whose fit `slope` and `x_at` mean, if the formula uses one."""


class RunLabel(Struct, frozen=True):
    """The content of the column that holds each row's run label, in a table of runs or fits."""


class Gathered(Struct, frozen=True):
    """The content of a column in a table of runs that joins one column from each run.

    Each run's ColumnSet says which column that is.
    """

    is_calculated: bool = False
    """Whether any run's column is calculated, so that there are no cells to show."""


class Carried(Struct, frozen=True):
    """The content of a column that holds the one value of a source column in each run or set."""

    column: int


class FitValue(Struct, frozen=True):
    """The content of a column in a table of fits: a parameter or a result of each run."""

    name: str


class Statistic(Struct, frozen=True):
    """The content of a column in a table of means: a statistic of each set of repeats."""

    kind: Literal["mean", "mean and sd", "sd", "count"]
    column: int


Supplied = RunLabel | Gathered | Carried | FitValue | Statistic
"""The contents of a column that its table's origin supplies."""


class Copied(Struct, frozen=True, dict=True):
    """The content of a supplied column once its cells are looked up. No document holds one."""

    source: Supplied
    pieces: tuple[Measured, ...]
    """The cells, in pieces that are joined only if they are needed."""
    unit: str = ""

    @cached_property
    def measured(self) -> Measured:
        """All the cells joined: as typed, or converted if the pieces differ in unit or clock."""
        first = self.pieces[0]
        if len(self.pieces) == 1:
            return first
        if all(piece.scale == first.scale for piece in self.pieces):
            return Measured(Cells.join([piece.cells for piece in self.pieces]), first.scale)
        return Measured.of(Cells.join(list(map(self._in_its_unit, self.pieces))), self.unit)

    def _in_its_unit(self, piece: Measured) -> Cells:
        own, wanted = Unit.parse(piece.values.unit), Unit.parse(self.unit)
        factor = own.factor_to(wanted) if own and wanted else 1.0
        if piece.cells.is_plain and factor == 1 and not own.offset_to(wanted):
            return piece.cells
        converted = piece.values.numbers * (factor or np.nan) + own.offset_to(wanted)
        return Cells.of_numbers(converted)


class Digits(Struct, frozen=True):
    """How many decimals, or significant figures, a column is shown with."""

    count: int
    kind: Literal["decimals", "figures"] = "decimals"


class Column(OwnEquality, frozen=True, dict=True):
    id: int
    name: str
    unit: str
    content: Measured | Formula | Supplied | Copied
    heading: str | Heading = Heading.NOT_FROM_A_FILE
    """The file's spelling of the heading, until it is renamed. It counts in no comparison."""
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
        """The id of the series whose fit its formula uses as its own, if there is one."""
        return self.content.series if isinstance(self.content, Formula) else None

    @property
    def is_entered(self) -> bool:
        """Whether its cells are the student's to change."""
        return isinstance(self.content, Measured)

    @property
    def supplied(self) -> Supplied | None:
        """What the table's origin puts into the column, or None if it is typed or a formula."""
        if isinstance(self.content, Copied):
            return self.content.source
        return self.content if isinstance(self.content, Supplied) else None

    @property
    def source_column(self) -> int | None:
        """The id of the column that this one carries over or sums up, or None."""
        supplied = self.supplied
        return supplied.column if isinstance(supplied, Carried | Statistic) else None

    @property
    def is_calculated(self) -> bool:
        """Whether it has numbers that are worked out, and so has no cells."""
        if isinstance(self.content, Gathered):
            return self.content.is_calculated
        return isinstance(self.content, Formula | FitValue | Statistic)

    @cached_property
    def measured(self) -> Measured:
        """The column's cells with their meaning. For a supplied column, use `with_cells` first."""
        if isinstance(self.content, Measured):
            return self.content
        if isinstance(self.content, Copied):
            return self.content.measured
        return Measured.of(Cells.blank(0), self.unit)

    @property
    def cells(self) -> Cells:
        return self.measured.cells

    @property
    def values(self) -> Values:
        return self.measured.values

    @property
    def counted_in(self) -> str:
        """The unit of the column's numbers, including any that are still to be typed.

        A notation for times alone, such as min:s, means seconds.
        """
        unit = self.values.unit
        return "s" if is_notation(unit) else unit

    @property
    def assumed(self) -> str:
        """A message on what was assumed of the cells and what to do if it is wrong, or else ""."""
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
        """Return, in words, why the cell in `row` holds something but gives no number."""
        refused = self.values.refused.get(int(self.cells.codes[row]))
        known = refused and not math.isnan(self.cells.numbers[row])
        return str(refused) if known else why_not_a_number(self.cells.text_at(row))

    @property
    def size_in_bytes(self) -> int:
        return len(self.cells) * (24 if self.cells.is_plain else 52)
