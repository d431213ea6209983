"""Edits to the table and to what is fitted, each a function from a document to a document."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from slopewise.document.cells import times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import split_heading
from slopewise.document.definitions import check_unused, with_names
from slopewise.document.document import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, WHOLE, Column, Document
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.arrays import Indexes

Edit = Callable[[Document], Document]


def check_size(rows: int, columns: int) -> None:
    for size, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if size > most:
            raise Problem(f"The table is too large: Slopewise takes up to {most:,} {what}.")


def free_name(name: str, taken: Collection[str]) -> str:
    """`name`, or "name 2", "name 3" … if it is taken."""
    return next(n for k in count(1) if (n := f"{name} {k}" if k > 1 else name) not in taken)


def change_column(document: Document, column_id: int, **changes: Any) -> Document:
    columns = (replace(c, **changes) if c.id == column_id else c for c in document.columns)
    return replace(document, columns=tuple(columns))


def change_series(document: Document, index: int, **changes: Any) -> Document:
    series = (replace(s, **changes) if i == index else s for i, s in enumerate(document.series))
    return replace(document, series=tuple(series))


def change_display(document: Document, **changes: Any) -> Document:
    return replace(document, display=replace(document.display, **changes))


def choose_columns(document: Document, index: int, x: tuple[int, ...], y: int) -> Document:
    """Plot other columns. Limits and ranges that were set for the old ones go."""
    old = document.series[index]
    stale = [name for name, same in (("x", x == old.x), ("y", y == old.y)) if not same]
    document = change_display(document, **{f"{name}_limits": (None, None) for name in stale})
    x_range = old.x_range if x == old.x else WHOLE
    return change_series(document, index, x=x, y=y, x_range=x_range)


def put_cells(document: Document, row: int, position: int, block: Sequence[Cells]) -> Document:
    """Write a block, given column by column, and grow the table to hold it."""
    rows = max(document.row_count, row + len(block[0]))
    check_size(rows, max(len(document.columns), position + len(block)))
    while len(document.columns) < position + len(block):
        document = insert_column(document, len(document.columns))
    if rows > document.row_count:
        document = insert_rows(document, document.row_count, rows - document.row_count)
    for column, cells in zip(document.columns[position:], block, strict=False):
        if column.formula:
            raise Problem(f"{column.name} is calculated. To change it, double-click its heading.")
        document = change_column(document, column.id, cells=column.cells.put(row, cells))
    return _trimmed(document)


def clear_cells(document: Document, cleared: Mapping[int, Rows]) -> Document:
    """Empty these rows of the columns at these positions."""
    for position, rows in cleared.items():
        column = document.columns[position]
        order = np.where(rows.mask(document.row_count), -1, np.arange(document.row_count))
        document = change_column(document, column.id, cells=column.cells.take(order))
    return _trimmed(document)


def insert_rows(document: Document, row: int, number: int) -> Document:
    check_size(document.row_count + number, len(document.columns))
    return _rearranged(document, np.insert(np.arange(document.row_count), row, [-1] * number))


def remove_rows(document: Document, rows: Rows) -> Document:
    return _trimmed(_rearranged(document, np.flatnonzero(~rows.mask(document.row_count))))


def sort_rows(document: Document, column_id: int, keys: Any, *, descending: bool) -> Document:
    """Sort by `keys`, the column's numbers. Text follows alphabetically, then empty cells."""
    cells = document.column(column_id).cells
    order = np.argsort(-keys if descending else keys, kind="stable")
    numeric = int((~np.isnan(keys)).sum())
    rest = order[numeric:]
    words = rest[cells.filled[rest]]
    words = words[np.argsort(np.strings.lower(cells.text[words]), kind="stable")]
    order[numeric:] = np.concatenate([words[:: -1 if descending else 1], rest[~cells.filled[rest]]])
    if (np.diff(order) > 0).all():
        return document
    for column in document.columns:
        document = _with_days_spelled_out(document, column)
    return _trimmed(_rearranged(document, order))


def insert_column(document: Document, position: int, name: str = "", unit: str = "") -> Document:
    columns = list(document.columns)
    check_size(document.row_count, len(columns) + 1)
    name = free_name(name or f"Column {len(columns) + 1}", document.names)
    column_id = max(column.id for column in columns) + 1
    columns.insert(position, Column(column_id, name, unit, Cells.blank(document.row_count)))
    return replace(document, columns=tuple(columns))


def remove_columns(document: Document, column_ids: Collection[int]) -> Document:
    """A series goes with its x or y. The last one instead takes a column it does not use yet."""
    columns = tuple(column for column in document.columns if column.id not in column_ids)
    if len(columns) < 2:
        raise Problem("A table needs two columns. To empty one, select it and press Delete.")
    check_unused(document, [document.column(column_id).name for column_id in column_ids])
    whole = tuple(
        s for s in document.series if s.y not in column_ids and set(s.x) - set(column_ids)
    )
    document = replace(document, series=whole or document.series[:1])
    for index, series in enumerate(document.series):
        spare = (column.id for column in columns if column.id not in (*series.x, series.y))
        x = tuple(i for i in series.x if i not in column_ids) or (next(spare),)
        if series.y in column_ids:
            y = next(spare, x[-1])
            x = tuple(i for i in x if i != y)
        else:
            y = series.y
        document = choose_columns(document, index, x, y)
    return _trimmed(replace(document, columns=columns))


def rename_column(document: Document, column_id: int, name: str, unit: str) -> Document:
    name, unit = " ".join(name.split()), " ".join(unit.split())
    column = document.column(column_id)
    if not name:
        raise Problem("A column needs a name.")
    if name != column.name and name in document.names:
        raise Problem(f"The name {name} is already taken.")
    if (name, unit) == (column.name, column.unit):
        return document
    document = with_names(document, {column.name: name})
    return change_column(document, column_id, unit=unit, heading=None)


def name_columns(document: Document, position: int, names: Iterable[tuple[str, str]]) -> Document:
    """Give the columns from `position` on these names and units, numbering any that repeat."""
    named = [(c, new) for c, new in zip(document.columns[position:], names, strict=False) if new[0]]
    taken = set(document.names) - {column.name for column, _ in named}
    renames = {}
    for column, (name, unit) in named:
        renames[column.name] = free_name(name, taken)
        taken.add(renames[column.name])
        document = change_column(document, column.id, unit=unit, heading=None)
    return with_names(document, renames)


def promote_first_row(document: Document) -> Document:
    """Take the headings from what was typed into row 1, as one would in a spreadsheet."""
    texts = [column.cells.text[0] if document.row_count else "" for column in document.columns]
    if not any(texts):
        raise Problem("Row 1 is empty.")
    return remove_rows(name_columns(document, 0, map(split_heading, texts)), Rows(((0, 1),)))


def _rearranged(document: Document, order: Indexes) -> Document:
    """Move whole rows, with their exclusions. An index of −1 is a new, empty row."""
    columns = tuple(replace(column, cells=column.cells.take(order)) for column in document.columns)
    series = tuple(
        replace(
            one, excluded=Rows.where(np.append(one.excluded.mask(document.row_count), False)[order])
        )
        if one.excluded
        else one
        for one in document.series
    )
    return replace(document, columns=columns, series=series)


def _trimmed(document: Document) -> Document:
    """Drop empty rows at the end: the table view always shows one of its own."""
    if not document.row_count or any(column.cells.text[-1] for column in document.columns):
        return document
    filled = np.flatnonzero(np.any([column.cells.filled for column in document.columns], axis=0))
    return _rearranged(document, np.arange(filled.max(initial=-1) + 1))


def _with_days_spelled_out(document: Document, column: Column) -> Document:
    """Only their order says which clock times follow midnight, so 00:05 becomes 24:05 first."""
    cells, values = column.cells, column.values
    seconds = values.numbers + values.origin
    if not values.wraps:
        return document
    texts = zip(cells.text.tolist(), seconds.tolist(), strict=True)
    spelled = [text if np.isnan(second) else times.clock_text(second) for text, second in texts]
    return change_column(document, column.id, cells=Cells.read(spelled))
