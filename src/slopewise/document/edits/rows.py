"""Edits to a table's cells and rows."""

from collections.abc import Mapping

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.model.checks import check_room
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document, Table
from slopewise.document.model.rows import Rows
from slopewise.document.suggest.defaults import with_second_column
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes
from slopewise.structs import replace


def put_cells(document: Document, row: int, written: Mapping[int, Cells | Measured]) -> Document:
    """Write down these columns of one table from `row`, which grows to hold the cells."""
    table = document.table_of(next(iter(written)))
    missing = row + max(map(len, written.values())) - table.row_count
    if missing > 0:
        document = insert_rows(document, table.id, table.row_count, missing)
    for column_id, cells in written.items():
        column = document.column(column_id)
        check_takes_cells(column)
        content = column.measured.put(row, cells, column.unit)
        document = document.with_column(replace(column, content=content))
    return with_second_column(trimmed(document, table.id), table.id)


def check_takes_cells(column: Column) -> None:
    if column.formula:
        raise Problem(f"{column.name} is calculated. To change it, double-click its name.")
    if not column.is_entered:
        raise Problem(f"{column.name} follows from another table. Change the readings there.")


def _check_own_rows(table: Table) -> None:
    if table.derivation:
        raise Problem(f"The rows of {table.name} follow from another table, so they are fixed.")


def clear_cells(document: Document, cleared: Mapping[int, Rows]) -> Document:
    """Empty these rows of these columns of one table."""
    table = document.table_of(next(iter(cleared)))
    for column in table.measured:
        if column.id in cleared:
            mask = cleared[column.id].mask(table.row_count)
            content = column.measured.take(np.where(mask, -1, np.arange(table.row_count)))
            document = document.with_column(replace(column, content=content))
    return trimmed(document, table.id)


def fill_down(document: Document, column_id: int) -> Document:
    """Each empty cell takes the label above it, unless its whole row is empty."""
    column, table = document.column(column_id), document.table_of(column_id)
    check_takes_cells(column)
    above = np.maximum.accumulate(np.where(column.cells.filled, np.arange(table.row_count), -1))
    in_use = np.any([other.cells.filled for other in table.measured], axis=0)
    content = column.measured.take(np.where(in_use, above, -1))
    return document.with_column(replace(column, content=content))


def insert_rows(document: Document, table_id: int, row: int, number: int) -> Document:
    table = document.table(table_id)
    _check_own_rows(table)
    check_room(document, table_id, table.row_count + number, len(table.columns))
    order = np.insert(np.arange(table.row_count), row, np.full(number, -1))
    return rearranged(document, table_id, order)


def remove_rows(document: Document, table_id: int, rows: Rows) -> Document:
    _check_own_rows(document.table(table_id))
    kept = np.flatnonzero(~rows.mask(document.table(table_id).row_count))
    return trimmed(rearranged(document, table_id, kept), table_id)


def sort_rows(document: Document, column_id: int, keys: Floats, *, descending: bool) -> Document:
    """Sort by `keys`, the column's numbers. Text follows alphabetically, then empty cells."""
    column, table = document.column(column_id), document.table_of(column_id)
    order = np.argsort(-keys if descending else keys, kind="stable")
    if not column.is_calculated:
        numeric = int((~np.isnan(keys)).sum())
        order[numeric:] = _alphabetically(column.cells, order[numeric:], descending=descending)
    if (np.diff(order) > 0).all():
        return document
    return trimmed(rearranged(document, table.id, order), table.id)


def trimmed(document: Document, table_id: int) -> Document:
    """Without empty rows at the end: the table view always shows one of its own."""
    table = document.table(table_id)
    if table.derivation:
        return document
    if table.row_count and any(
        column.cells.text_at(table.row_count - 1) for column in table.measured
    ):
        return document
    filled = np.flatnonzero(np.any([column.cells.filled for column in table.measured], axis=0))
    return rearranged(document, table_id, np.arange(filled.max(initial=-1) + 1))


def _alphabetically(cells: Cells, rows: Indexes, *, descending: bool) -> Indexes:
    words, empty = rows[cells.filled[rows]], rows[~cells.filled[rows]]
    words = words[np.argsort(np.strings.lower(cells.text[words]), kind="stable")]
    return np.concatenate([words[::-1] if descending else words, empty])


def rearranged(document: Document, table_id: int, order: Indexes) -> Document:
    """Move whole rows, with their exclusions. An index of −1 is a new, empty row."""
    table = document.table(table_id)

    def moved(excluded: Rows) -> Rows:
        return Rows.where(np.append(excluded.mask(table.row_count), False)[order])

    for series in document.series_reading(table_id):
        document = document.with_series(series.with_exclusions(table_id, moved))
    columns = (
        replace(column, content=column.measured.take(order)) if column.is_entered else column
        for column in table.columns
    )
    if derivation := table.derivation:
        keys = tuple(derivation.keys[row] if row >= 0 else "" for row in order.tolist())
        derivation = replace(derivation, keys=keys)
    return document.with_table(replace(table, columns=tuple(columns), derivation=derivation))
