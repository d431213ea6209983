"""A series: which columns are fitted, with what, and what is asked of the fit."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from slopewise.document.model.look import Look
from slopewise.document.model.models import LINE, Model
from slopewise.document.model.rows import Rows
from slopewise.structs import replace

Comparison = Literal["pairwise", "absolute", "extremes"]


class Result(Struct, frozen=True):
    name: str
    formula: str
    unit: str = ""
    accepted: str = ""


class ReadOff(Struct, frozen=True):
    """y at a given x, or x at a given y. Repeats, or several predictors, are separated by ;"""

    given: Literal["x", "y"]
    text: str
    averaged: bool = False
    """Whether this y is a mean of as many repeats as each standard is."""
    number: int = 0
    """The 2 of reading_2. It is given when the read-off joins a document, and never changes."""
    name: str = ""


class XRange(Struct, frozen=True):
    """It stays with its column, so that it picks the same rows whatever is plotted."""

    column: int
    low: str
    """As typed, or empty for no limit."""
    high: str


class Run(Struct, frozen=True):
    """Other readings in the place of a series' own, so that its formulas serve for them too."""

    label: str
    table: int
    columns: tuple[tuple[int, int], ...]
    """Pairs of a column of the series' table, and the one that stands for it in this run."""
    excluded: Rows = Rows()

    @property
    def is_the_series_own(self) -> bool:
        return all(column == own for column, own in self.columns)

    @property
    def own_columns(self) -> list[int]:
        return [own for _, own in self.columns]


class Series(Struct, frozen=True):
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
    split: bool = False
    """Whether it has a fit for each group of its table."""
    runs: tuple[Run, ...] = ()
    """Or else one for each of these."""
    own_ranges: tuple[tuple[str, XRange], ...] = ()
    """For the runs or groups with these keys, in place of `x_range`."""
    look: Look = Look()

    @property
    def has_runs(self) -> bool:
        return self.split or bool(self.runs)

    @property
    def tables(self) -> set[int]:
        return {self.table, *(run.table for run in self.runs)}

    def range_of(self, key: str) -> XRange | None:
        found = dict(self.own_ranges).get(key, self.x_range)
        return found if found and (found.low or found.high) else None

    def run(self, key: str) -> Run | None:
        return next((run for run in self.runs if run.label == key), None)

    def with_exclusions(self, table_id: int, change: Callable[[Rows], Rows]) -> "Series":
        """Wherever it leaves out rows of this table."""
        runs = (
            replace(run, excluded=change(run.excluded))
            if run.table == table_id and run.excluded
            else run
            for run in self.runs
        )
        is_own = self.table == table_id and self.excluded
        return replace(
            self, runs=tuple(runs), excluded=change(self.excluded) if is_own else self.excluded
        )

    @property
    def columns(self) -> tuple[int, ...]:
        """All that its fit reads."""
        ranges = (self.x_range, *(x_range for _, x_range in self.own_ranges))
        return (*self.x, self.y, *dict.fromkeys(one.column for one in ranges if one))
