"""A table: its columns, where its rows come from, and the runs that they make."""

from itertools import takewhile
from typing import assert_never

from msgspec import Struct

from slopewise.document.model.column import Column, RunLabel
from slopewise.document.model.runs import ColumnSet, Grouping, Run


class Entered(Struct, frozen=True):
    """The origin of a table whose rows the student types, or opens from a file."""


class RunsOf(Struct, frozen=True):
    """The origin of a table of runs, which has the rows of several runs one below another.

    This makes runs that stand side by side, or in several tables, the same as runs with a label
    in each row. Their shared formulas are columns of this table.
    """

    runs: tuple[ColumnSet, ...]


class FitsOf(Struct, frozen=True):
    """The origin of a table of fits, which has a row for each fit of a series."""

    series: int
    rows: tuple[int, ...] = ()
    """The id of the run in each row."""
    labels: tuple[tuple[int, str], ...] = ()
    """Pairs of a run's id and its label, which a row keeps if its run goes."""


class MeansOf(Struct, frozen=True):
    """The origin of a table of means, which has a row for each set of a series' repeats."""

    series: int
    sets: Grouping
    rows: tuple[int, ...] = ()
    """The id of the set in each row."""


TableOrigin = Entered | RunsOf | FitsOf | MeansOf


class Table(Struct, frozen=True):
    """A table of two or more columns with different names. Those with cells are of one length."""

    id: int
    name: str
    columns: tuple[Column, ...]
    origin: TableOrigin = Entered()
    split: Grouping | None = None
    """The labels that divide its rows into runs, within which its formulas work."""
    own_constants: tuple[tuple[str, int], ...] = ()
    """For a name that two merged projects gave to different constants, the id of this table's."""

    @property
    def is_derived(self) -> bool:
        """Whether its rows follow from other tables."""
        return not isinstance(self.origin, Entered)

    @property
    def measured(self) -> list[Column]:
        """The columns whose cells the student types."""
        return [column for column in self.columns if column.is_entered]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def row_count(self) -> int:
        match self.origin:
            case Entered():
                return next((len(c.cells) for c in self.columns if c.is_entered), 0)
            case RunsOf(runs=runs):
                return sum(run.row_count for run in runs)
            case FitsOf(rows=rows) | MeansOf(rows=rows):
                return len(rows)
            case _:
                assert_never(self.origin)

    @property
    def column_sets(self) -> tuple[ColumnSet, ...]:
        """The runs that a table of runs gathers from other tables. Any other table has none."""
        return self.origin.runs if isinstance(self.origin, RunsOf) else ()

    @property
    def runs(self) -> tuple[Run, ...]:
        """The runs that the table's rows are divided into, which may be none."""
        if self.split:
            return tuple(group for group in self.split.groups if group.is_present)
        return self.column_sets

    @property
    def label_column(self) -> Column | None:
        """The column that says which run each row is in, or None if there are no runs."""
        if self.split:
            return next(column for column in self.columns if column.id in self.split.columns)
        labels = (column for column in self.columns if column.supplied == RunLabel())
        return next(labels, None) if self.column_sets else None

    @property
    def source_series(self) -> int | None:
        """The id of the series whose fits or means the table lists, or None."""
        return self.origin.series if isinstance(self.origin, FitsOf | MeansOf) else None

    def first_row_of(self, run_id: int) -> int:
        """Return the row at which a run begins in a table of runs, or 0 in any other table."""
        earlier = takewhile(lambda run: run.id != run_id, self.column_sets if run_id else ())
        return sum(run.row_count for run in earlier)

    def column_set(self, run_id: int) -> ColumnSet | None:
        """Return the run with this id if it is gathered from another table, or else None."""
        return next((run for run in self.column_sets if run.id == run_id), None)
