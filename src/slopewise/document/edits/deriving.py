"""Adding a table of fits or of means, with its graph."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import names_a_counter
from slopewise.document.edits.columns import insert_column, set_unit
from slopewise.document.edits.rows import put_cells
from slopewise.document.edits.series import add_series
from slopewise.document.edits.values import put_result
from slopewise.document.model import models
from slopewise.document.model.column import Carried, Column, FitValue, RunLabel, Statistic
from slopewise.document.model.derived import groups_in, row_sets, with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph
from slopewise.document.model.runs import Group, Grouping
from slopewise.document.model.series import RunSettings, Series, XRange
from slopewise.document.model.table import FitsOf, MeansOf, Table
from slopewise.document.names.namespace import fitted_names
from slopewise.document.names.naming import free_name
from slopewise.document.names.needs import columns_behind, columns_needed
from slopewise.document.upkeep.after_edit import document_edit, kept_up
from slopewise.document.upkeep.derived_tables import MOST_SETS
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions_summed_up
from slopewise.maths.units.unit import is_surely_a_unit
from slopewise.structs import replace

_SETTING = re.compile(
    r"[^\d]*?(?P<setting>(?<![\w.])-?\d+(?:[.,]\d+)?|\d+(?:[.,]\d+)?) ?(?P<unit>[^\d]*)"
)


@document_edit
def add_table_of_fits(document: Document, series_id: int) -> Document:
    """Add a table with a row for each of a series' fits, and a graph of it.

    It is plotted against a setting of the runs. If they have none, that column is empty.
    """
    series = document.find_series(series_id)
    if not (names := fitted_names(document, series)):
        raise Problem("There is nothing to put in it yet. Choose a model, or calculate a result.")
    source, ids = document.table(series.table), count(document.next_id + 1)
    origin = FitsOf(series_id, tuple(document.run_labels(series)))
    columns = []
    if source.split and series.by_run:
        columns = _carried(document, series, origin, source.split.columns, ids)
    if not columns:
        columns = [Column(next(ids), _free(document, "run"), "", RunLabel())]
    document = _with_table(document, "Fits", origin, columns)
    table = document.tables[-1]
    x = next((column.id for column in table.columns if _is_a_setting(document, column)), None)
    if x is None:
        x, document = document.next_id, _with_settings(document, table)
    results = document.results_of(series_id)
    wanted = results[-1].name if results else _main_parameter(names)
    y = next(column.id for column in table.columns if column.content == FitValue(wanted))
    return _with_graph(document, Series(0, 0, table.id, 0, (x,), y))


@document_edit
def add_table_of_means(document: Document, series_id: int, *, with_sd: bool = False) -> Document:
    """Add a table with the mean of y at each x, in each run, and a graph of it.

    The bars are the uncertainties of the means or, `with_sd`, one standard deviation.
    """
    series = document.find_series(series_id)
    source, y = document.table(series.table), document.column(series.y)
    labels = source.label_column if series.by_run else None
    by = _alike_in_repeats(document, series, labels)
    ids = count(document.next_id + 1)
    keys = groups_in([with_cells(document, column_id) for column_id in by]).keys
    groups = tuple(Group(next(ids), key) for key in keys)
    origin = MeansOf(series_id, Grouping(by, groups), tuple(group.id for group in groups))
    columns = _carried(document, series, origin, by, ids)
    for x in map(document.column, series.x):
        if x.is_calculated:
            columns.append(Column(next(ids), x.name, "", Statistic("mean", x.id)))
    means = Statistic("mean and sd" if with_sd else "mean", y.id)
    columns.append(Column(next(ids), y.name, "", means))
    twins = {column.source_column: column.id for column in columns}
    for name, statistic in (
        (f"s.d. of {y.name}", Statistic("sd", y.id)),
        ("n", Statistic("count", y.id)),
    ):
        name = _free(document, name, [column.name for column in columns])
        columns.append(Column(next(ids), name, "", statistic))
    split = Grouping((twins[labels.id],)) if labels else None
    document = _with_table(document, "Means", origin, columns, split)
    table = document.tables[-1]
    x_ids = tuple(twins[column_id] for column_id in series.x)
    model = models.NoModel() if isinstance(series.model, models.Level) else series.model
    plotted = Series(0, 0, table.id, 0, x_ids, twins[y.id], model, by_run=series.by_run)
    document = _with_graph(document, _with_ranges_of(document, series, plotted, twins))
    lacking = set(source.names) - set(table.names)
    for result in document.results_of(series_id) if model == series.model else ():
        if mentions_summed_up(result.formula, lacking):
            break
        document = put_result(document, document.series[-1].id, result)
    return document


def _with_ranges_of(
    document: Document, series: Series, means: Series, twins: Mapping[int | None, int]
) -> Series:
    """Give the series of means the ranges of the series that it averages.

    `twins` has the id of each column of means, by that of the column which it comes from.
    """

    def carried_over(x_range: XRange) -> XRange:
        if x_range.column not in twins:
            name = document.column(x_range.column).name
            raise Problem(f"The fit is limited to a range of {name}, in which the repeats differ.")
        return replace(x_range, column=twins[x_range.column])

    if series.x_range:
        means = replace(means, x_range=carried_over(series.x_range))
    runs = {label: run_id for run_id, label in document.run_labels(means).items()}
    labels = document.run_labels(series)
    for run_id, x_range in series.own_ranges.items():
        if labels.get(run_id) in runs:
            means = means.with_settings(RunSettings(runs[labels[run_id]], carried_over(x_range)))
    return means


def _alike_in_repeats(document: Document, series: Series, labels: Column | None) -> tuple[int, ...]:
    """The ids of the columns in which repeats are alike: the runs' labels, and those behind x."""
    source = document.table(series.table)
    behind = columns_needed(source, series.x)
    by = [c.id for c in source.columns if c.id in behind and not c.is_calculated]
    if labels and labels.id not in by:
        by.insert(0, labels.id)
    if series.y in (*by, *series.x):
        name = document.column(series.y).name
        raise Problem(f"Rows with the same x have the same {name}, so there is nothing to average.")
    groups = groups_in([with_cells(document, column_id) for column_id in by]) if by else None
    if not groups or 0 < len(groups.keys) == (groups.codes >= 0).sum():
        raise Problem(f"No two rows have the same {document.column(series.x[0]).name}.")
    if len(groups.keys) > MOST_SETS:
        raise Problem(f"A table of means can have up to {MOST_SETS:,} rows.")
    return tuple(by)


def _carried(
    document: Document,
    series: Series,
    origin: FitsOf | MeansOf,
    making: Sequence[int],
    ids: Iterator[int],
) -> list[Column]:
    """The columns that have one value in each run or set, led by those `making` the sets."""
    sets = row_sets(document, Table(0, "", (), origin))
    readings = {series.y} if sets.count else columns_behind(document, series)
    found = []
    for column in document.table(series.table).columns:
        if column.id in making:
            found.append(column)
        elif column.is_calculated or column.id in readings:
            continue
        elif (sets.single_rows(with_cells(document, column.id)) >= 0).all():
            found.append(column)
    found.sort(key=lambda column: column.id not in making)
    return [Column(next(ids), c.name, "", Carried(c.id), celsius=c.celsius) for c in found]


def _with_table(
    document: Document,
    name: str,
    origin: FitsOf | MeansOf,
    columns: list[Column],
    split: Grouping | None = None,
) -> Document:
    name = free_name(name, [table.name for table in document.tables])
    table = Table(document.next_id, name, tuple(columns), origin, split)
    return kept_up(document, replace(document, tables=(*document.tables, table)))


def _with_graph(document: Document, series: Series) -> Document:
    name = free_name(document.table(series.table).name, [graph.name for graph in document.graphs])
    graph = Graph(document.next_id, name)
    document = replace(document, graphs=(*document.graphs, graph))
    return add_series(document, replace(series, graph=graph.id))


def _is_a_setting(document: Document, column: Column) -> bool:
    """Numbers that differ, and do not just count the runs."""
    if not isinstance(column.content, Carried):
        return False
    column = with_cells(document, column.id)
    values = column.values.numbers
    if not len(values):  # in a starter
        return bool(column.values.unit)
    counts = names_a_counter(column.name) and not column.values.unit
    return not counts and not np.isnan(values).any() and len(set(values.tolist())) > 1


def _with_settings(document: Document, table: Table) -> Document:
    """A column for the student to fill, unless every label holds an amount, as "S 0.5 mM" does."""
    column_id, document = document.next_id, insert_column(document, table.id, 1, "setting")
    labels = with_cells(document, table.columns[0].id).cells.text.tolist()
    found = [_SETTING.fullmatch(label) for label in labels]
    units = {one["unit"].strip(" )]") if one else "" for one in found}
    if not found or not all(map(is_surely_a_unit, units)) or len(units) > 1:
        return document
    cells = Cells.read([one["setting"] for one in found if one])
    return set_unit(put_cells(document, 0, {column_id: cells}), column_id, *units)


def _main_parameter(names: list[str]) -> str:
    """The rate or the position, sooner than the amplitude."""
    return next((name for name in ("k", "r", "x0", "f", "EC50") if name in names), names[0])


def _free(document: Document, name: str, taken: Sequence[str] = ()) -> str:
    return free_name(name, [*taken, *(constant.name for constant in document.constants)])
