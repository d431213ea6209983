"""Edits to a table's cells and rows."""

from collections.abc import Mapping

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.model.derived import with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.rows import Rows
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.document.upkeep.moving_marks import without_marks_on_gaps
from slopewise.document.upkeep.moving_rows import (
    check_has_own_rows,
    check_takes_cells,
    rearranged,
    trimmed,
    with_cells_written,
    with_empty_rows,
)
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes
from slopewise.structs import replace


@document_edit
def put_cells(document: Document, row: int, written: Mapping[int, Cells | Measured]) -> Document:
    """Write cells into one table, from `row` down.

    The table grows to hold them. `written` has the cells for each column, by its id.
    """
    return with_cells_written(document, row, written)


@document_edit
def clear_cells(document: Document, cleared: Mapping[int, Rows]) -> Document:
    """Empty cells of one table. `cleared` has the rows to empty, by the id of each column."""
    table = document.table_of(next(iter(cleared)))
    for column in table.measured:
        if column.id in cleared:
            mask = cleared[column.id].mask(table.row_count)
            content = column.measured.take(np.where(mask, -1, np.arange(table.row_count)))
            document = document.with_column(replace(column, content=content))
    return without_marks_on_gaps(trimmed(document, table.id), table.id)


@document_edit
def fill_down(document: Document, column_id: int) -> Document:
    """Fill each empty cell of a column with the label above it, unless its whole row is empty."""
    column, table = document.column(column_id), document.table_of(column_id)
    check_takes_cells(column)
    above = np.maximum.accumulate(np.where(column.cells.filled, np.arange(table.row_count), -1))
    in_use = np.any([other.cells.filled for other in table.measured], axis=0)
    content = column.measured.take(np.where(in_use, above, -1))
    return document.with_column(replace(column, content=content))


@document_edit
def insert_rows(document: Document, table_id: int, row: int, number: int) -> Document:
    """Put `number` empty rows into a table, above `row`."""
    return with_empty_rows(document, table_id, row, number)


@document_edit
def remove_rows(document: Document, table_id: int, rows: Rows) -> Document:
    check_has_own_rows(document.table(table_id))
    kept = np.flatnonzero(~rows.mask(document.table(table_id).row_count))
    return trimmed(rearranged(document, table_id, kept), table_id)


@document_edit
def sort_rows(document: Document, column_id: int, keys: Floats, *, descending: bool) -> Document:
    """Sort a table's rows by `keys`, which are the numbers of the column `column_id`.

    Rows with text follow alphabetically, and then those with empty cells.
    """
    column, table = with_cells(document, column_id), document.table_of(column_id)
    if table.column_sets:
        raise Problem(f"The rows of {table.name} are in the order of the readings. Sort those.")
    order = np.argsort(-keys if descending else keys, kind="stable")
    if not column.is_calculated:
        numeric = int((~np.isnan(keys)).sum())
        order[numeric:] = _alphabetically(column.cells, order[numeric:], descending=descending)
    if (np.diff(order) > 0).all():
        return document
    return trimmed(rearranged(document, table.id, order), table.id)


def _alphabetically(cells: Cells, rows: Indexes, *, descending: bool) -> Indexes:
    words, empty = rows[cells.filled[rows]], rows[~cells.filled[rows]]
    words = words[np.argsort(np.strings.lower(cells.text[words]), kind="stable")]
    return np.concatenate([words[::-1] if descending else words, empty])
