"""The document: everything the student entered or chose, and nothing that follows from it."""

from collections.abc import Iterator
from typing import Literal, TypeVar

from msgspec import Struct

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.model.column import Column
from slopewise.document.model.graph import Graph
from slopewise.document.model.runs import NO_RUN, Run
from slopewise.document.model.series import Series
from slopewise.document.model.table import FitsOf, MeansOf, Table
from slopewise.document.model.values import Constant, ReadOff, Result, Value
from slopewise.maths.uncertainty.mean import MeanRule
from slopewise.structs import OwnEquality, replace

Rule = Literal["two", "one", "one or two"]
"""How many figures an uncertainty is rounded to."""


class Conventions(Struct, frozen=True):
    """The rules for rounding, uncertainties and labels that differ from course to course."""

    rounding: Rule = "two"
    propagation: Literal["quadrature", "linear"] = "quadrature"
    repeats: Literal["standard error", "half range"] = "standard error"
    labels: Literal["slash", "brackets"] = "slash"
    extremes_through: Literal["all", "ends"] = "all"
    extremes_spread: Literal["half difference", "larger distance"] = "half difference"
    decimal: Literal["point", "comma"] = "point"
    instrument: Literal["add", "larger", "ignore"] = "add"
    """In a mean of repeats, how their column's one ± is combined with their scatter."""

    @property
    def mean_rule(self) -> MeanRule:
        """Those of the conventions that bear on a mean, as a MeanRule."""
        return MeanRule(self.repeats == "half range", self.propagation == "linear", self.instrument)


class ReportSpec(Struct, frozen=True):
    """What the student has written and chosen for the report."""

    title: str = ""
    names: str = ""
    date: str = ""
    introduction: str = ""
    conclusion: str = ""
    omitted: frozenset[int] = frozenset()
    """The ids of the graphs and tables that are left out of the report."""
    route: str | None = None
    """The id of the route of the working, or "" for the first. With None there is no working."""


class Issued(Struct, frozen=True):
    """The highest id, and the highest numbers, that have been given out. None is given twice."""

    id: int = 0
    series: int = 0
    reading: int = 0


Member = TypeVar("Member", Table, Column, Series, Graph, Value)
_EMPTY = Measured.of(Cells.blank(0))


class Document(OwnEquality, frozen=True):
    """A whole project: everything that the student has entered or chosen.

    It has at least one table and one graph, and a series on each graph.

    Every table, column, run, series, graph and value has an id that nothing else has or had.
    """

    tables: tuple[Table, ...] = (
        Table(2, "Table 1", (Column(0, "x", "", _EMPTY), Column(1, "y", "", _EMPTY))),
    )
    series: tuple[Series, ...] = (Series(4, number=1, table=2, graph=3, x=(0,), y=1),)
    graphs: tuple[Graph, ...] = (Graph(3, "Graph 1"),)
    values: tuple[Value, ...] = ()
    conventions: Conventions = Conventions()
    note: str = ""
    """A sentence or two on where the data come from."""
    instructions: str = ""
    """What a teacher has written for students. It is shown in the window, and in no report."""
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
    def constants(self) -> list[Constant]:
        return [value for value in self.values if isinstance(value, Constant)]

    @property
    def results(self) -> list[Result]:
        return [value for value in self.values if isinstance(value, Result)]

    @property
    def read_offs(self) -> list[ReadOff]:
        return [value for value in self.values if isinstance(value, ReadOff)]

    @property
    def ids(self) -> list[int]:
        parts: list[Table | Column | Series | Graph | Value | Run]
        parts = [*self.tables, *self.columns, *self.series, *self.graphs, *self.values]
        for table in self.tables:
            parts += table.split.groups if table.split else table.column_sets
            if isinstance(table.origin, MeansOf):
                parts += table.origin.sets.groups
        ids = [part.id for part in parts]
        # A row of a table of fits may outlive its run, whose id is then still not free.
        rows = {i for t in self.tables if isinstance(t.origin, FitsOf) for i in t.origin.rows}
        return [*ids, *sorted(rows.difference(ids, [NO_RUN]))] if rows else ids

    @property
    def next_id(self) -> int:
        """The lowest id that has never been given out. All ids above it are free too."""
        return self.issued.id + 1

    @property
    def issued(self) -> Issued:
        readings = (read_off.number for read_off in self.read_offs)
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
        """Return the series that plot this table, and those that have a run in it."""
        gathering = [table.id for table in self.tables_of_runs_in(table_id)]
        return [series for series in self.series if series.table in (table_id, *gathering)]

    def tables_of_runs_in(self, table_id: int) -> list[Table]:
        """Return the tables of runs that take readings from this table."""
        return [t for t in self.tables if any(run.table == table_id for run in t.column_sets)]

    def tables_read_by(self, series: Series) -> list[int]:
        """Return the id of a series' own table, then the ids of those its runs are typed in."""
        sources = (run.table for run in self.table(series.table).column_sets)
        return list(dict.fromkeys([series.table, *sources]))

    def value(self, value_id: int) -> Value:
        return next(value for value in self.values if value.id == value_id)

    def results_of(self, series_id: int) -> list[Result]:
        return [result for result in self.results if result.series == series_id]

    def read_offs_of(self, series_id: int) -> list[ReadOff]:
        return [read_off for read_off in self.read_offs if read_off.series == series_id]

    def values_of(self, series_id: int) -> list[Result | ReadOff]:
        """Return the results of a series, followed by its read-offs."""
        return [*self.results_of(series_id), *self.read_offs_of(series_id)]

    def runs_of(self, series: Series) -> tuple[Run, ...]:
        """Return the runs that a series fits one by one, or none if it has just one fit."""
        return self.table(series.table).runs if series.by_run else ()

    def run_labels(self, series: Series) -> dict[int, str]:
        """Return the label of each run that a series fits, by the run's id."""
        return {run.id: run.label for run in self.runs_of(series)}

    def names(self, table_id: int) -> list[str]:
        """Return the names that a new column of this table cannot have: columns and constants."""
        return self.table(table_id).names + [constant.name for constant in self.constants]

    def with_table(self, table: Table) -> "Document":
        """Return the document with `table` in place of the one that has its id."""
        return replace(self, tables=_swapped(self.tables, table))

    def with_column(self, column: Column) -> "Document":
        table = self.table_of(column.id)
        return self.with_table(replace(table, columns=_swapped(table.columns, column)))

    def with_series(self, series: Series) -> "Document":
        return replace(self, series=_swapped(self.series, series))

    def with_graph(self, graph: Graph) -> "Document":
        return replace(self, graphs=_swapped(self.graphs, graph))

    def with_value(self, value: Value) -> "Document":
        return replace(self, values=_swapped(self.values, value))


def _swapped(parts: tuple[Member, ...], new: Member) -> tuple[Member, ...]:
    return tuple(new if part.id == new.id else part for part in parts)
