"""Adding a table of fits or of means, with its graph."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, takewhile

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import names_a_counter
from slopewise.document.edits.columns import insert_column, set_unit
from slopewise.document.edits.following import fitted_names, followed
from slopewise.document.edits.rows import put_cells
from slopewise.document.edits.series import add_series
from slopewise.document.model import models
from slopewise.document.model.column import Column, Supplied
from slopewise.document.model.derived import is_alike_within, source_groups
from slopewise.document.model.document import Derivation, Document, Table
from slopewise.document.model.graph import Graph
from slopewise.document.model.series import Series
from slopewise.document.names import references
from slopewise.document.names.naming import free_name
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions_summed_up
from slopewise.maths.units.unit import is_surely_a_unit
from slopewise.structs import replace

_SETTING = re.compile(
    r"[^\d]*?(?P<setting>(?<![\w.])-?\d+(?:[.,]\d+)?|\d+(?:[.,]\d+)?) ?(?P<unit>[^\d]*)"
)


def add_table_of_fits(document: Document, series_id: int) -> Document:
    """It is plotted against a setting of the runs. If they have none, that column is empty."""
    series = document.find_series(series_id)
    if not (names := fitted_names(document, series)):
        raise Problem("There is nothing to put in it yet. Choose a model, or calculate a result.")
    derivation, ids = Derivation(series_id), count(document.next_id + 1)
    columns = _carried(document, series, derivation, ids)
    if not columns:
        columns = [Column(next(ids), _free(document, "run"), "", Supplied("label"))]
    document = _with_table(document, "Fits", derivation, columns)
    table = document.tables[-1]
    x = next((column.id for column in table.columns if _is_a_setting(column)), None)
    if x is None:
        x, document = document.next_id, _with_settings(document, table)
    wanted = series.results[-1].name if series.results else _main_parameter(series, names)
    y = next(c.id for c in table.columns if c.content == Supplied("fit", name=wanted))
    return _with_graph(document, Series(0, 0, table.id, 0, (x,), y))


def add_table_of_means(document: Document, series_id: int, *, with_sd: bool = False) -> Document:
    """A row for each x, in each group if the series is split. The bars are standard errors."""
    series = document.find_series(series_id)
    source = document.table(series.table)
    if series.runs:
        raise Problem("For repeats that stand side by side, calculate a column: mean(a, b, c).")
    behind = references.columns_needed(source, series.x)
    by = [
        column.id for column in source.columns if column.id in behind and not column.is_calculated
    ]
    if series.split and source.split_by is not None and source.split_by not in by:
        by.insert(0, source.split_by)
    if series.y in (*by, *series.x):
        name = document.column(series.y).name
        raise Problem(f"Rows with the same x have the same {name}, so there is nothing to average.")
    derivation, ids = Derivation(series_id, tuple(by)), count(document.next_id + 1)
    groups = source_groups(document, derivation) if by else None
    if not groups or 0 < len(groups.keys) == (groups.codes >= 0).sum():
        raise Problem(f"No two rows have the same {document.column(series.x[0]).name}.")
    columns, y = _carried(document, series, derivation, ids), document.column(series.y)
    for x in map(document.column, series.x):
        if x.is_calculated:
            columns.append(Column(next(ids), x.name, "", Supplied("mean", x.id)))
    columns.append(
        Column(next(ids), y.name, "", Supplied("mean and sd" if with_sd else "mean", y.id))
    )
    twins = {c.content.column: c.id for c in columns if isinstance(c.content, Supplied)}
    for name, statistic in (
        (f"s.d. of {y.name}", Supplied("sd", y.id)),
        ("n", Supplied("count", y.id)),
    ):
        name = _free(document, name, [column.name for column in columns])
        columns.append(Column(next(ids), name, "", statistic))
    document = _with_table(document, "Means", derivation, columns)
    table = replace(document.tables[-1], split_by=twins[source.split_by] if series.split else None)
    x_ids = tuple(twins[column_id] for column_id in series.x)
    model = models.NoModel() if isinstance(series.model, models.Level) else series.model
    means = Series(0, 0, table.id, 0, x_ids, twins[y.id], model, split=series.split)
    lacking = set(source.names) - set(table.names)
    results = tuple(takewhile(lambda r: not mentions_summed_up(r.formula, lacking), series.results))
    return _with_graph(
        document.with_table(table), replace(means, results=results if model == series.model else ())
    )


def _carried(
    document: Document, series: Series, derivation: Derivation, ids: Iterator[int]
) -> list[Column]:
    """The columns that have one value in each group, led by those that make the groups."""
    if not (groups := source_groups(document, derivation)):
        return []
    source = document.table(series.table)
    making = derivation.repeats_by or (source.split_by,)
    readings = {series.y} if groups.keys else references.columns_behind(document, series)
    found = [
        column
        for column in source.columns
        if column.id in making
        or (
            not column.is_calculated
            and column.id not in readings
            and is_alike_within(column, groups).all()
        )
    ]
    found.sort(key=lambda column: column.id not in making)
    return [
        Column(next(ids), c.name, "", Supplied("carried", c.id), celsius=c.celsius) for c in found
    ]


def _with_table(
    document: Document, name: str, derivation: Derivation, columns: list[Column]
) -> Document:
    name = free_name(name, [table.name for table in document.tables])
    table = Table(document.next_id, name, tuple(columns), derivation=derivation)
    return followed(replace(document, tables=(*document.tables, table)))


def _with_graph(document: Document, series: Series) -> Document:
    name = free_name(document.table(series.table).name, [graph.name for graph in document.graphs])
    graph = Graph(document.next_id, name)
    document = replace(document, graphs=(*document.graphs, graph))
    return add_series(document, replace(series, graph=graph.id))


def _is_a_setting(column: Column) -> bool:
    """Numbers that differ, and do not just count the runs."""
    if not isinstance(column.content, Supplied) or column.content.kind != "carried":
        return False
    values = column.values.numbers
    if not len(values):  # in a starter
        return bool(column.values.unit)
    counts = names_a_counter(column.name) and not column.values.unit
    return not counts and not np.isnan(values).any() and len(set(values.tolist())) > 1


def _with_settings(document: Document, table: Table) -> Document:
    """A column for the student to fill, unless every label holds an amount, as "S 0.5 mM" does."""
    column_id, document = document.next_id, insert_column(document, table.id, 1, "setting")
    found = [_SETTING.fullmatch(label) for label in table.columns[0].cells.text.tolist()]
    units = {one["unit"].strip(" )]") if one else "" for one in found}
    if not found or not all(map(is_surely_a_unit, units)) or len(units) > 1:
        return document
    cells = Cells.read([one["setting"] for one in found if one])
    return set_unit(put_cells(document, 0, {column_id: cells}), column_id, *units)


def _main_parameter(series: Series, names: list[str]) -> str:
    """The rate or the position, sooner than the amplitude."""
    return next((name for name in ("k", "r", "x0", "f", "EC50") if name in names), names[0])


def _free(document: Document, name: str, taken: Sequence[str] = ()) -> str:
    return free_name(name, [*taken, *(constant.name for constant in document.constants)])
