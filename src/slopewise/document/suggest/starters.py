"""A starter: a lab that is all set up, and waits for its readings."""

from collections.abc import Sequence

from slopewise.document.model import models
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.table import FitsOf, Table
from slopewise.document.names.needs import columns_needed, columns_summed_up


def needed_columns(document: Document, table: Table) -> list[Column]:
    """Return the typed columns that a table's fits and results need, or all if none is needed.

    Of runs that stand side by side, one is enough: the first that has readings, or the first.
    """
    wanted = _used_by_series(document, table)
    for runs in document.tables_of_runs_in(table.id):
        shared = columns_needed(runs, _used_by_series(document, runs), with_bars=True)
        each = [
            [own for column_id, own in run.columns if column_id in shared]
            for run in runs.column_sets
            if run.table == table.id
        ]
        filled = {column.id for column in table.measured if column.cells.filled.any()}
        wanted += next((own for own in each if filled.issuperset(own)), each[0])
    needed = columns_needed(table, wanted, with_bars=True)
    return [column for column in table.measured if column.id in needed] or table.measured


def _used_by_series(document: Document, table: Table) -> list[int]:
    wanted = list(table.split.columns) if table.split else []
    for series in document.series_from(table.id):
        wanted += [series.y] if isinstance(series.model, models.Level) else series.columns
        wanted += columns_summed_up(document, series)
    return wanted


def waiting_tables(document: Document) -> list[Table]:
    """Return the typed tables in which a needed column is still empty."""
    return [
        table
        for table in document.tables
        if not table.is_derived
        and not all(column.cells.filled.any() for column in needed_columns(document, table))
    ]


def has_begun(document: Document) -> bool:
    """Return whether any typed table has readings in all its needed columns."""
    return len(waiting_tables(document)) < sum(not table.is_derived for table in document.tables)


def is_starter(document: Document) -> bool:
    """Whether a lab is set up and waits for its readings, as a new window does not."""
    if document.instructions:
        return bool(waiting_tables(document))
    is_asked = bool(document.results) or any(series.by_run for series in document.series)
    has_rules = any(column.formula or column.uncertainty for column in document.columns)
    return (is_asked or has_rules) and not has_begun(document)


def names_wanted(document: Document, tables: Sequence[Table]) -> tuple[str, ...]:
    return tuple(column.name for table in tables for column in needed_columns(document, table))


def tables_of_fits(document: Document) -> list[Table]:
    return [t for t in document.tables if isinstance(t.origin, FitsOf)]


def still_empty(document: Document, table: Table) -> list[Column]:
    """Return the columns of a table that some run needs, and that have no readings yet."""
    needed = {column.id for column in needed_columns(document, table)}
    for runs in document.tables_of_runs_in(table.id):
        alike = set.intersection(*(set(run.columns) for run in runs.column_sets))
        needed.update(own for run in runs.column_sets for _, own in set(run.columns) - alike)
    return [c for c in table.measured if c.id in needed and not c.cells.filled.any()]
