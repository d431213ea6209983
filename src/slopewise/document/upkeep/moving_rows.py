"""Writing cells and moving rows, so that the marks on rows that are left out go with them."""

from collections.abc import Mapping

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.model.checks import check_room
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.left_out import left_out_in, with_left_out
from slopewise.document.model.rows import Rows
from slopewise.document.model.table import FitsOf, MeansOf, Table
from slopewise.document.suggest.defaults import with_second_column
from slopewise.document.upkeep.moving_marks import without_marks_on_gaps
from slopewise.errors import Problem
from slopewise.maths.arrays import Indexes
from slopewise.structs import replace


def with_cells_written(
    document: Document, row: int, written: Mapping[int, Cells | Measured]
) -> Document:
    """Write cells into one table, from `row` down.

    The table grows to hold them. `written` has the cells for each column, by its id.
    """
    table = document.table_of(next(iter(written)))
    missing = row + max(map(len, written.values())) - table.row_count
    if missing > 0:
        document = with_empty_rows(document, table.id, table.row_count, missing)
    for column_id, cells in written.items():
        column = document.column(column_id)
        check_takes_cells(column)
        content = column.measured.put(row, cells, column.unit)
        document = document.with_column(replace(column, content=content))
    document = without_marks_on_gaps(trimmed(document, table.id), table.id)
    return with_second_column(document, table.id)


def with_empty_rows(document: Document, table_id: int, row: int, number: int) -> Document:
    """Return the document with `number` empty rows put into a table, above `row`."""
    table = document.table(table_id)
    check_has_own_rows(table)
    check_room(document, table_id, table.row_count + number, len(table.columns))
    order = np.insert(np.arange(table.row_count), row, np.full(number, -1))
    return rearranged(document, table_id, order)


def rearranged(document: Document, table_id: int, order: Indexes) -> Document:
    """Return the document with a table's rows in this `order`. An index of −1 is an empty row."""
    table = document.table(table_id)
    for left_out in left_out_in(document, table_id):
        if left_out.rows:
            moved = np.append(left_out.rows.mask(table.row_count), False)[order]
            document = with_left_out(document, replace(left_out, rows=Rows.where(moved)))
    columns = (
        replace(column, content=column.measured.take(order)) if column.is_entered else column
        for column in table.columns
    )
    origin = table.origin
    if isinstance(origin, FitsOf | MeansOf):
        origin = replace(origin, rows=tuple(np.append(origin.rows, 0)[order].astype(int).tolist()))
    return document.with_table(replace(table, columns=tuple(columns), origin=origin))


def check_has_own_rows(table: Table) -> None:
    """Raise a Problem if rows cannot be added to this table or removed from it."""
    if table.is_derived:
        raise Problem(f"The rows of {table.name} follow from another table, so they are fixed.")


def check_takes_cells(column: Column) -> None:
    """Raise a Problem if the student cannot type into this column."""
    if column.formula:
        raise Problem(f"{column.name} is calculated. To change it, double-click its name.")
    if not column.is_entered:
        raise Problem(f"{column.name} follows from another table. Change the readings there.")


def trimmed(document: Document, table_id: int) -> Document:
    """Return the document without the empty rows at the end of a table.

    The view shows empty rows of its own.
    """
    table = document.table(table_id)
    if table.is_derived:
        return document
    if table.row_count and any(
        column.cells.text_at(table.row_count - 1) for column in table.measured
    ):
        return document
    filled = np.flatnonzero(np.any([column.cells.filled for column in table.measured], axis=0))
    return rearranged(document, table_id, np.arange(filled.max(initial=-1) + 1))
