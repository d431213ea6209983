"""Keeping each derived table's rows and columns in step with its source, after any edit."""

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.edits.rows import rearranged
from slopewise.document.model import models
from slopewise.document.model.column import Column, Supplied
from slopewise.document.model.derived import carried_rows, source_groups
from slopewise.document.model.document import Document, Table
from slopewise.document.model.series import Series
from slopewise.document.names import references
from slopewise.document.names.naming import free_name
from slopewise.errors import Problem
from slopewise.structs import replace

MOST_SETS = 10_000
"""Of repeats."""


def followed(document: Document) -> Document:
    """A row whose run has gone stays for as long as it holds something that was typed."""
    for table_id in [table.id for table in document.tables if table.derivation]:
        document = _with_fitted_columns(_with_rows(document, table_id), table_id)
        for column in document.table(table_id).columns:
            if isinstance(old := column.content, Supplied) and old.kind in ("label", "carried"):
                new = replace(old, copy=_copy(document, document.table(table_id), old))
                if new != old:
                    document = document.with_column(replace(column, content=new))
    return document


def _with_rows(document: Document, table_id: int) -> Document:
    table = document.table(table_id)
    assert table.derivation is not None
    old, series = table.derivation.keys, document.find_series(table.derivation.series)
    if table.derivation.repeats_by and (groups := source_groups(document, table.derivation)):
        if len(groups.keys) > MOST_SETS:
            raise Problem(f"{table.name} would have more than {MOST_SETS:,} rows.")
        wanted = dict.fromkeys(groups.keys)
    else:
        wanted = dict.fromkeys(document.run_labels(series) if series.has_runs else [""])
    typed = np.any([np.zeros(len(old), bool), *(c.cells.filled for c in table.measured)], axis=0)
    staying = [row for row, key in enumerate(old) if key in wanted or typed[row]]
    known = set(old)
    added = [key for key in wanted if key not in known]
    if len(staying) == len(old) and not added:
        return document
    document = rearranged(document, table_id, np.array(staying + [-1] * len(added), np.intp))
    derivation = replace(table.derivation, keys=(*(old[row] for row in staying), *added))
    return document.with_table(replace(document.table(table_id), derivation=derivation))


def _copy(document: Document, table: Table, supplied: Supplied) -> Measured:
    assert table.derivation is not None
    keys, groups = table.derivation.keys, source_groups(document, table.derivation)
    if supplied.column is None:
        labels = document.run_labels(document.find_series(table.derivation.series))
        return Measured.of(Cells.read([labels.get(key, key) for key in keys]))
    column = document.column(supplied.column)
    return column.measured.take(
        carried_rows(column, groups, keys) if groups else np.full(len(keys), -1)
    )


def _with_fitted_columns(document: Document, table_id: int) -> Document:
    """One for each parameter and result. One that has lost its source goes, unless it is in use."""
    table = document.table(table_id)
    assert table.derivation is not None
    if table.derivation.repeats_by:
        return document
    names = fitted_names(document, document.find_series(table.derivation.series))
    have = {
        c.content.name: c
        for c in table.columns
        if isinstance(c.content, Supplied) and c.content.name
    }
    lost = {column.id for name, column in have.items() if name not in names}
    if not lost and have.keys() >= set(names):
        return document
    users = [column.id for column in table.columns if column.id not in lost]
    for series in document.series_from(table_id):
        users += [*series.columns, *references.columns_summed_up(table, series)]
    users += [
        c.content.column
        for c in document.columns
        if isinstance(c.content, Supplied) and c.content.column is not None
    ]
    needed = references.columns_needed(table, users, with_bars=True)
    columns = [column for column in table.columns if column.id in needed]
    for column_id, name in enumerate((n for n in names if n not in have), document.next_id):
        taken = [*(c.name for c in columns), *(constant.name for constant in document.constants)]
        columns.append(Column(column_id, free_name(name, taken), "", Supplied("fit", name=name)))
    if len(columns) < 2:  # which is no table
        return document
    after = document.with_table(replace(table, columns=tuple(columns)))
    return replace(after, retired=document.issued)


def fitted_names(document: Document, series: Series) -> list[str]:
    """Its parameters, in the order in which they are shown, and then its results."""
    parameters = references.parameters(document, series)
    names = [name for name in references.own_names(document, series) if name in parameters]
    names = names[::-1] if series.model in models.STRAIGHT else names
    return list(dict.fromkeys([*names, *(result.name for result in series.results)]))
