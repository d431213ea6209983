"""Looking up what a derived table takes from its source: its rows, and any cells."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.groups import Groups
from slopewise.document.cells.measured import Measured
from slopewise.document.model.column import Carried, Column, Copied, Gathered, RunLabel
from slopewise.document.model.document import Document
from slopewise.document.model.runs import ColumnSet, Grouping
from slopewise.document.model.table import FitsOf, MeansOf, Table
from slopewise.maths.arrays import Indexes
from slopewise.structs import OwnEquality, replace


class RowSets(OwnEquality, frozen=True):
    """Which rows of its source make each row of a table of fits or of means."""

    codes: Indexes
    """For each row of the source, the row that it goes into, or −1 for none."""
    count: int
    """How many rows the derived table has."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RowSets) or self.count != other.count:
            return False
        return np.array_equal(self.codes, other.codes)

    def single_rows(self, column: Column) -> Indexes:
        """Return, for each set, a row that holds its one value of `column`, or else −1.

        It is −1 if the set has no value or several. Empty cells do not count.

        Empty cells do not count.
        """
        rows = np.flatnonzero((self.codes >= 0) & column.cells.filled)[::-1]
        sets, values = self.codes[rows], column.measured.groups.codes[rows]
        first, lowest, highest = np.full((3, self.count), -1)
        first[sets] = rows
        lowest[sets] = values
        np.minimum.at(lowest, sets, values)
        np.maximum.at(highest, sets, values)
        return np.where(lowest == highest, first, -1)


def source_of(document: Document, table: Table) -> Table:
    """Return the table whose rows are fitted or averaged to make `table`."""
    assert table.source_series is not None
    return document.table(document.find_series(table.source_series).table)


def grouping_of(document: Document, table: Table) -> Grouping | None:
    """Return the groups of source rows that a derived table's rows stand for, or else None."""
    if isinstance(table.origin, MeansOf):
        return table.origin.sets
    return source_of(document, table).split


def groups_in(columns: Sequence[Column]) -> Groups:
    """Group the rows that are alike in all of `columns`, whose cells have been looked up."""
    return reduce(Groups.within, [column.measured.groups for column in columns])


def sets_of_groups(rows: Sequence[int], grouping: Grouping, columns: Sequence[Column]) -> RowSets:
    """Map each source row to the row of a derived table whose rows stand for groups.

    `rows` has the id of the group in each derived row, and `columns` hold the groups' labels.
    """
    places = {row_id: place for place, row_id in enumerate(rows)}
    by_key = {group.key: places.get(group.id, -1) for group in grouping.groups}
    groups = groups_in(columns)
    codes = np.array([*(by_key.get(key, -1) for key in groups.keys), -1])
    return RowSets(codes[groups.codes], len(rows))


def sets_of_runs(rows: Sequence[int], runs: Sequence[ColumnSet]) -> RowSets:
    """Map each row of a table of runs to the row of a derived table that stands for its run.

    `rows` has the id of the run in each derived row.
    """
    codes = [rows.index(run.id) if run.id in rows else -1 for run in runs]
    return RowSets(np.repeat(np.array(codes, np.intp), [run.row_count for run in runs]), len(rows))


def row_sets(document: Document, table: Table) -> RowSets:
    """Return which rows of its source make each row of a table of fits or of means."""
    assert isinstance(table.origin, FitsOf | MeansOf)
    source = source_of(document, table)
    if grouping := grouping_of(document, table):
        columns = [with_cells(document, column_id) for column_id in grouping.columns]
        return sets_of_groups(table.origin.rows, grouping, columns)
    if source.column_sets:
        return sets_of_runs(table.origin.rows, source.column_sets)
    return RowSets(np.full(source.row_count, -1), table.row_count)


def label_pieces(document: Document, table: Table) -> list[tuple[str, int]]:
    """Return (label, number of rows) for each run in turn, down a table of runs or of fits."""
    if isinstance(table.origin, FitsOf):
        labels = dict(table.origin.labels)
        return [(labels.get(run_id, ""), 1) for run_id in table.origin.rows]
    return [(run.label, document.table(run.table).row_count) for run in table.column_sets]


def with_labels(column: Column, pieces: Sequence[tuple[str, int]]) -> Column:
    """Return `column` filled with labels, from `pieces` of (label, number of rows)."""
    labels = Measured.of(Cells.read([label for label, _ in pieces]))
    rows = np.repeat(np.arange(len(pieces)), np.array([count for _, count in pieces], np.intp))
    return replace(column, content=Copied(RunLabel(), (labels.take(rows),)))


def with_cells(document: Document, column_id: int) -> Column:
    """Return a column with its cells, looking them up in other tables if it is supplied."""
    column, table = document.column(column_id), document.table_of(column_id)
    match column.content:
        case RunLabel():
            return with_labels(column, label_pieces(document, table))
        case Carried(column=source_id):
            source = with_cells(document, source_id)
            rows = row_sets(document, table).single_rows(source)
            return replace(column, content=Copied(column.content, (source.measured.take(rows),)))
        case Gathered(is_calculated=False):
            pieces = [_piece(document, run, column_id) for run in table.column_sets]
            unit = next((piece.values.unit for piece in pieces if piece.values.unit), "")
            return replace(column, content=Copied(column.content, tuple(pieces), unit))
        case _:
            return column


def _piece(document: Document, run: ColumnSet, column_id: int) -> Measured:
    if column_id in run.sources:
        return document.column(run.sources[column_id]).measured
    return Measured.of(Cells.blank(document.table(run.table).row_count))


def entered_table_behind(document: Document, table: Table) -> Table:
    """Return the table in which a derived table's readings are typed, or the first of several."""
    while table.is_derived:
        runs = table.column_sets
        table = document.table(runs[0].table) if runs else source_of(document, table)
    return table
