"""The document: everything the student entered or chose, and nothing that follows from it."""

from collections.abc import Iterator
from typing import Literal, TypeVar

from msgspec import Struct

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.model.column import Column
from slopewise.document.model.graph import Graph
from slopewise.document.model.series import Series
from slopewise.structs import OwnEquality, replace

MOST_RUNS = 200
Rule = Literal["two", "one", "one or two"]
"""How many figures an uncertainty is rounded to."""


class Derivation(Struct, frozen=True):
    """Of a derived table. It has a row for each of a series' fits, or for each set of repeats."""

    series: int
    repeats_by: tuple[int, ...] = ()
    """The columns in which repeats are alike. With none, the rows are fits."""
    keys: tuple[str, ...] = ()
    """Of the run or group in each row."""


class Table(Struct, frozen=True):
    """At least two columns with different names. Those that have cells are of one length."""

    id: int
    name: str
    columns: tuple[Column, ...]
    split_by: int | None = None
    """The column whose labels divide it into groups, within which its formulas work."""
    derivation: Derivation | None = None

    @property
    def measured(self) -> list[Column]:
        return [column for column in self.columns if column.is_entered]

    @property
    def row_count(self) -> int:
        if self.derivation:
            return len(self.derivation.keys)
        return next((len(column.cells) for column in self.columns if column.is_entered), 0)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


class Constant(Struct, frozen=True):
    name: str
    text: str
    """Value, uncertainty and unit as typed: 0.32 ± 0.01 mm."""
    picked: bool = True
    """False for a physical constant that a form added because a formula used its name."""


class Conventions(Struct, frozen=True):
    """What differs from one course to the next."""

    rounding: Rule = "two"
    propagation: Literal["quadrature", "linear"] = "quadrature"
    repeats: Literal["standard error", "half range"] = "standard error"
    labels: Literal["slash", "brackets"] = "slash"
    extremes_through: Literal["all", "ends"] = "all"
    extremes_spread: Literal["half difference", "larger distance"] = "half difference"
    decimal: Literal["point", "comma"] = "point"


class ReportSpec(Struct, frozen=True):
    """What the student has written and chosen for the report."""

    title: str = ""
    names: str = ""
    date: str = ""
    introduction: str = ""
    conclusion: str = ""
    omitted: frozenset[int] = frozenset()
    """The ids of graphs and tables."""
    route: str | None = None
    """The title of the route of the working. With None there is no working."""


class Issued(Struct, frozen=True):
    """The highest id, and the highest numbers, that have been given out. None is given twice."""

    id: int = 0
    series: int = 0
    reading: int = 0


Member = TypeVar("Member", Table, Column, Series, Graph)
_EMPTY = Measured.of(Cells.blank(0))


class Document(OwnEquality, frozen=True):
    """At least one table and one graph, and a series on each graph.

    Every table, column, series and graph has an id that nothing else has, or has had.
    """

    tables: tuple[Table, ...] = (
        Table(2, "Table 1", (Column(0, "x", "", _EMPTY), Column(1, "y", "", _EMPTY))),
    )
    series: tuple[Series, ...] = (Series(4, number=1, table=2, graph=3, x=(0,), y=1),)
    graphs: tuple[Graph, ...] = (Graph(3, "Graph 1"),)
    constants: tuple[Constant, ...] = ()
    conventions: Conventions = Conventions()
    note: str = ""
    """A sentence or two on where the data come from."""
    instructions: str = ""
    """A teacher's, for the window only."""
    report: ReportSpec = ReportSpec()
    retired: Issued = Issued()
    """What had been issued when something was last removed. It does not count in a comparison."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and self.has_fields_of(
            replace(other, retired=self.retired)
        )

    @property
    def columns(self) -> Iterator[Column]:
        return (column for table in self.tables for column in table.columns)

    @property
    def ids(self) -> list[int]:
        parts: list[Table | Column | Series | Graph]
        parts = [*self.tables, *self.columns, *self.series, *self.graphs]
        return [part.id for part in parts]

    @property
    def next_id(self) -> int:
        """This and all above it are free."""
        return self.issued.id + 1

    @property
    def issued(self) -> Issued:
        readings = (reading.number for series in self.series for reading in series.readings)
        return Issued(
            id=max([self.retired.id, *self.ids]),
            series=max([self.retired.series, *(series.number for series in self.series)]),
            reading=max([self.retired.reading, *readings]),
        )

    def table(self, table_id: int) -> Table:
        return next(table for table in self.tables if table.id == table_id)

    def graph(self, graph_id: int) -> Graph:
        return next(graph for graph in self.graphs if graph.id == graph_id)

    def column(self, column_id: int) -> Column:
        return next(column for column in self.columns if column.id == column_id)

    def find_series(self, series_id: int) -> Series:
        return next(series for series in self.series if series.id == series_id)

    def table_of(self, column_id: int) -> Table:
        return next(t for t in self.tables if any(column.id == column_id for column in t.columns))

    def series_on(self, graph_id: int) -> list[Series]:
        return [series for series in self.series if series.graph == graph_id]

    def series_from(self, table_id: int) -> list[Series]:
        return [series for series in self.series if series.table == table_id]

    def series_reading(self, table_id: int) -> list[Series]:
        """Those from this table, and those that have a run in it."""
        return [series for series in self.series if table_id in series.tables]

    def run_labels(self, series: Series) -> dict[str, str]:
        """By key. It is empty if the series has just one fit."""
        if series.split and (split_by := self.table(series.table).split_by) is not None:
            measured = self.column(split_by).measured
            if len(measured.groups.keys) <= MOST_RUNS:
                labels = measured.cells.text[measured.groups.first_rows].tolist()
                return dict(zip(measured.groups.keys, labels, strict=True))
        return {run.label: run.label for run in series.runs}

    def names(self, table_id: int) -> list[str]:
        """What the formulas in this table can use."""
        return self.table(table_id).names + [constant.name for constant in self.constants]

    def with_table(self, table: Table) -> "Document":
        """In place of the one with the same id, like the three that follow."""
        return replace(self, tables=_swapped(self.tables, table))

    def with_column(self, column: Column) -> "Document":
        table = self.table_of(column.id)
        return self.with_table(replace(table, columns=_swapped(table.columns, column)))

    def with_series(self, series: Series) -> "Document":
        return replace(self, series=_swapped(self.series, series))

    def with_graph(self, graph: Graph) -> "Document":
        return replace(self, graphs=_swapped(self.graphs, graph))


def _swapped(parts: tuple[Member, ...], new: Member) -> tuple[Member, ...]:
    return tuple(new if part.id == new.id else part for part in parts)
