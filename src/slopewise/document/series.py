"""A series: which columns are fitted, with what, and what is asked of the fit."""

from dataclasses import dataclass
from typing import Literal

from slopewise.document.models import LINE, Model
from slopewise.document.rows import Rows

Comparison = Literal["pairwise", "absolute", "extremes"]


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
    number: int = 0
    """The 2 of reading_2. It is given when the read-off joins a document, and never changes."""
    name: str = ""


@dataclass(frozen=True)
class XRange:
    """It stays with its column, so that it picks the same rows whatever is plotted."""

    column: int
    low: str
    """As typed, or empty for no limit."""
    high: str


@dataclass(frozen=True)
class Series:
    """Its table, graph and columns are given by id."""

    id: int
    number: int
    """The 2 of slope_2. It never changes."""
    table: int
    graph: int
    x: tuple[int, ...]
    y: int
    model: Model = LINE
    name: str = ""
    weighting: Literal["auto", "on", "off"] = "auto"
    excluded: Rows = Rows()
    x_range: XRange | None = None
    results: tuple[Result, ...] = ()
    readings: tuple[ReadOff, ...] = ()
    compare: frozenset[Comparison] = frozenset()

    @property
    def columns(self) -> tuple[int, ...]:
        """All that its fit reads."""
        ranged = (self.x_range.column,) if self.x_range else ()
        return (*self.x, self.y, *ranged)
