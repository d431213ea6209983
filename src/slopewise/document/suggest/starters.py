"""A starter: a lab that is all set up, and waits for its readings."""

from collections.abc import Sequence

from slopewise.document.model import models
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document, Table
from slopewise.document.names import references


def needed_columns(document: Document, table: Table) -> list[Column]:
    """Those that its fits and results come from. With no series of its own, all of them."""
    wanted = [] if table.split_by is None else [table.split_by]
    for series in document.series_from(table.id):
        wanted += [series.y] if isinstance(series.model, models.Level) else series.columns
        wanted += references.columns_summed_up(table, series)
    needed = references.columns_needed(table, wanted, with_bars=True)
    return [column for column in table.measured if column.id in needed] or table.measured


def waiting_tables(document: Document) -> list[Table]:
    """Those in which a needed column is still empty."""
    return [
        table
        for table in document.tables
        if not table.derivation
        and not all(column.cells.filled.any() for column in needed_columns(document, table))
    ]


def has_begun(document: Document) -> bool:
    """Whether any table has its readings."""
    return len(waiting_tables(document)) < sum(not table.derivation for table in document.tables)


def is_starter(document: Document) -> bool:
    """And not a new window, or a lab that has merely been given another table."""
    if document.instructions:
        return bool(waiting_tables(document))
    is_asked = any(series.results or series.has_runs for series in document.series)
    has_rules = any(column.formula or column.uncertainty for column in document.columns)
    return (is_asked or has_rules) and not has_begun(document)


def names_wanted(document: Document, tables: Sequence[Table]) -> tuple[str, ...]:
    return tuple(column.name for table in tables for column in needed_columns(document, table))


def tables_of_fits(document: Document) -> list[Table]:
    return [t for t in document.tables if t.derivation and not t.derivation.repeats_by]


def still_empty(document: Document, table: Table) -> list[Column]:
    """Those that are needed, for any run."""
    series = document.series_reading(table.id)
    needed = {column.id for column in needed_columns(document, table)}
    needed.update(own for one in series for run in one.runs for own in run.own_columns)
    return [c for c in table.measured if c.id in needed and not c.cells.filled.any()]
