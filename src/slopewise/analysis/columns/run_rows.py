"""Which of the student's readings are being worked on: a whole table's, or one run's."""

from collections.abc import Collection, Mapping

import numpy as np

from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import NO_RUN, ColumnSet
from slopewise.maths.arrays import Indexes, Mask
from slopewise.structs import OwnEquality, replace


class RunRows(OwnEquality, frozen=True):
    """The rows of one run, or of a whole table, and where the student sees them."""

    table: int
    """The id of the table that shows these rows."""
    count: int
    id: int = NO_RUN
    label: str = ""
    rows: Indexes | None = None
    """The numbers of these rows in their table, or None if they are all of it."""
    columns: Mapping[int, int] = {}
    """For each column of a table of runs, the id of the one that holds this run's readings."""
    column_sets: tuple[ColumnSet, ...] = ()
    """For a whole table of runs, the runs that make it."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RunRows):
            return False
        if self.rows is other.rows or self.rows is None or other.rows is None:
            same_rows = self.rows is other.rows
        else:
            same_rows = np.array_equal(self.rows, other.rows)
        return same_rows and replace(self, rows=None).has_fields_of(replace(other, rows=None))

    def in_table(self, rows: Indexes) -> Indexes:
        """Convert row numbers that count within this run to row numbers of its table."""
        return rows if self.rows is None else self.rows[rows]

    def table_rows(self, mask: Mask) -> Rows:
        """Return the table's numbers for the rows that `mask` picks among this run's rows."""
        if self.rows is None or not mask.any():
            return Rows.where(mask)
        return Rows.where(np.bincount(self.rows[mask]) > 0)

    def own_rows(self, rows: Rows) -> Rows:
        """Return those of the table's `rows` that are in this run, numbered within the run."""
        if self.rows is None or not rows:
            return rows
        return Rows.where(rows.mask(int(self.rows[-1]) + 1)[self.rows])

    def cells(self, column_ids: Collection[int], rows: Indexes) -> dict[int, Indexes]:
        """Find the typed cells behind some of this run's columns and rows.

        The result maps the id of each column that holds such cells to their rows in it.
        """
        if not self.column_sets:
            return {self.columns.get(i, i): self.in_table(rows) for i in column_ids}
        found: dict[int, Indexes] = {}
        start = 0
        for run in self.column_sets:
            own = rows[(rows >= start) & (rows < start + run.row_count)] - start
            found |= {source: own for shared, source in run.columns if shared in column_ids}
            start += run.row_count
        return found
