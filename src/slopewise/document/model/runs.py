"""Runs: sets of readings that are fitted alike, each by itself.

A run is known by its id, so that its range and whatever is typed beside its fit stay with it
when its label is corrected or another run goes.
"""

from msgspec import Struct

from slopewise.document.model.rows import Rows

MOST_RUNS = 200
NO_RUN = 0
"""In place of a run's id, this stands for a whole table."""


class Group(Struct, frozen=True):
    """The rows of a table that hold the same label: one run, or one set of repeats."""

    id: int
    key: str
    """The label in a form that is the same for 0.5 and 0.50, and for Control and control."""
    label: str = ""
    """The label as it is written in the group's first row."""
    is_present: bool = True
    """False once no row holds the label. It is then kept only while something refers to it."""
    last_rows: Rows = Rows()
    """The rows whose labels were just cleared. A new label in them takes the group over."""
    split_from: int = 0
    """The id of the group whose rows are being given this label, one at a time."""
    rows_before: Rows = Rows()
    """The rows that it had before labels began to be retyped, if it has other rows now."""


class Grouping(Struct, frozen=True):
    """A table's rows, gathered by what they hold in some of its columns."""

    columns: tuple[int, ...]
    groups: tuple[Group, ...] = ()
    """The present groups in the order of their first rows, and then any others."""


class ColumnSet(Struct, frozen=True):
    """A run whose readings stand in columns of their own, beside others or in another table."""

    id: int
    label: str
    table: int
    """The table in which its readings are typed."""
    columns: tuple[tuple[int, int], ...]
    """Pairs of a column of the table of runs, and the column that holds this run's part of it."""
    row_count: int = 0
    """How many rows its table has."""

    @property
    def sources(self) -> dict[int, int]:
        """A map from each column of the table of runs to this run's own column, by their ids."""
        return dict(self.columns)


Run = Group | ColumnSet
