"""Which of the student's readings a set of variables holds: a whole table, or one run."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from slopewise.document.model.rows import Rows
from slopewise.maths.arrays import Indexes, Mask


class Part(Struct, frozen=True, eq=False):
    table: int
    """The one in which the student sees them."""
    key: str = ""
    """Of the run. It is empty for a whole table."""
    label: str = ""
    rows: Indexes | None = None
    """Where they stand in that table, if they are not all of it."""
    columns: Mapping[int, int] = {}
    """For a column of the series, the one that holds this run's readings."""
    names: Mapping[int, str] = {}
    """What such a column is called where it stands for all the runs."""

    def is_like(self, other: "Part") -> bool:
        def described(part: Part) -> object:
            return part.table, part.key, part.label, part.columns, part.names

        if self.rows is None or other.rows is None:
            return self.rows is other.rows and described(self) == described(other)
        return np.array_equal(self.rows, other.rows) and described(self) == described(other)

    def in_table(self, rows: Indexes) -> Indexes:
        return rows if self.rows is None else self.rows[rows]

    def table_rows(self, mask: Mask) -> Rows:
        """Some of its own rows, as they are numbered in the table."""
        if self.rows is None or not mask.any():
            return Rows.where(mask)
        return Rows.where(np.bincount(self.rows[mask]) > 0)

    def own_rows(self, rows: Rows) -> Rows:
        """The reverse."""
        if self.rows is None or not rows:
            return rows
        return Rows.where(rows.mask(int(self.rows[-1]) + 1)[self.rows])
