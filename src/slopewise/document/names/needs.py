"""Which columns a series, a result or another column needs."""

from collections.abc import Collection

from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import Series
from slopewise.document.model.table import MeansOf, Table
from slopewise.document.model.uncertainty_rules import uncertainty_formula
from slopewise.maths.formulas.formula import functions_in, mentions, mentions_summed_up
from slopewise.maths.formulas.functions import IN_ROW_ORDER, ROW


def columns_needed(table: Table, ids: Collection[int], *, with_bars: bool = False) -> set[int]:
    """Return `ids` with the ids of all columns that their formulas use, however indirectly.

    `with_bars` adds those that the formulas for their uncertainties use.
    """
    columns = {column.name: column for column in table.columns}
    found, waiting = set(), [column for column in table.columns if column.id in ids]
    while waiting:
        column = waiting.pop()
        if column.id not in found:
            found.add(column.id)
            used = mentions(column.formula, columns)
            if with_bars:
                used |= mentions(uncertainty_formula(column, columns), columns)
            waiting += [columns[name] for name in used]
    return found


def columns_behind(document: Document, series: Series) -> set[int]:
    """Return the ids of the columns that a series' points come from, directly or by formulas."""
    return columns_needed(document.table(series.table), series.columns)


def columns_summed_up(document: Document, series: Series) -> list[int]:
    """Return the ids of the columns that a series' results use, as max(F) uses F."""
    table, names = document.table(series.table), set()
    for result in document.results_of(series.id):
        names |= mentions_summed_up(result.formula, table.names)
    return [column.id for column in table.columns if column.name in names]


def columns_in_use(document: Document, table: Table) -> set[int]:
    """Return the ids of the columns of `table` that anything outside it uses directly."""
    used = set(table.split.columns if table.split else ())
    for series in document.series_from(table.id):
        used.update(series.columns, columns_summed_up(document, series))
        used.update(*(read_off.columns for read_off in document.read_offs_of(series.id)))
    for other in document.tables:
        used.update(c.source_column for c in other.columns if c.source_column is not None)
        used.update(*(run.sources.values() for run in other.column_sets))
        if isinstance(other.origin, MeansOf):
            used.update(other.origin.sets.columns)
    return used.intersection(column.id for column in table.columns)


def readings_of_y(document: Document, series: Series, run_id: int = NO_RUN) -> list[Column]:
    """Return the typed columns that a series' y comes from, in the table that holds this run."""
    table = document.table(series.table)
    needed = columns_needed(table, [series.y])
    if run := table.column_set(run_id):
        table = document.table(run.table)
        needed = columns_needed(table, [own for shared, own in run.columns if shared in needed])
    return [column for column in table.measured if column.id in needed]


def in_row_order(document: Document, table_id: int) -> list[str]:
    """Return the names of the columns and results that depend on the order of a table's rows."""
    tables = [document.table(table_id), *document.tables_of_runs_in(table_id)]
    formulas = [(column.name, column.formula) for table in tables for column in table.columns]
    for series in document.series_reading(table_id):
        formulas += [(result.name, result.formula) for result in document.results_of(series.id)]
    numbered = {ROW} - set(document.names(table_id))
    return [
        name
        for name, text in formulas
        if functions_in(text).intersection(IN_ROW_ORDER) or mentions(text, numbered)
    ]
