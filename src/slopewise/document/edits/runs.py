"""Edits that give a series many runs, or just one again."""

from collections.abc import Sequence

from slopewise.document.edits.series import choose_columns
from slopewise.document.model import models
from slopewise.document.model.document import MOST_RUNS, Document
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Run, Series
from slopewise.document.names import references
from slopewise.document.suggest.defaults import first_axes
from slopewise.errors import Problem
from slopewise.structs import replace


def split_series(document: Document, series_id: int, column_id: int) -> Document:
    """A fit for each value of this column. The table's formulas then work within each group."""
    column, table = document.column(column_id), document.table_of(column_id)
    if column.is_calculated:
        raise Problem(
            f"{column.name} is calculated. Split by a column that holds labels or settings."
        )
    if len(column.measured.groups.keys) > MOST_RUNS:
        raise Problem(f"{column.name} has more than {MOST_RUNS} different values.")
    others = (one for one in document.series_from(table.id) if one.id != series_id)
    if table.split_by not in (None, column_id) and any(one.split for one in others):
        assert table.split_by is not None
        raise Problem(
            f"Another series has this table split by {document.column(table.split_by).name}."
        )
    series = document.find_series(series_id)
    if series.split and table.split_by == column_id:
        return document
    split = replace(series, split=True, runs=(), own_ranges=())
    after = document.with_table(replace(table, split_by=column_id)).with_series(split)
    return references.after_removal(document, after)


def avoiding_column(document: Document, series_id: int, column_id: int) -> Document:
    """If the labels' column was taken for x or y when the table came in, plot the next best."""
    series, table = document.find_series(series_id), document.table_of(column_id)
    others = [column for column in table.columns if column.id != column_id]
    if column_id not in (*series.x, series.y) or isinstance(series.model, models.Level):
        return document
    if len(others) == 1:
        mean = replace(series, x=(column_id,), y=others[0].id, model=models.Mean())
        return document.with_series(mean) if series.model == models.LINE else document
    x, y = first_axes(others)
    return choose_columns(document, series_id, (x.id,), y.id)


def fit_runs(document: Document, series_id: int, runs: Sequence[Run]) -> Document:
    """With no runs, the series is one again. Any plain series of one of the runs joins this."""
    series = old = document.find_series(series_id)
    ranges = {
        key: x_range for key, x_range in old.own_ranges if any(run.label == key for run in runs)
    }
    joined, kept = [], []
    for run in runs:
        twin = _series_of(document, old, run)
        earlier = next((one for one in old.runs if set(one.columns) <= set(run.columns)), None)
        kept.append(replace(run, excluded=(earlier or twin or run).excluded))
        if twin and twin is not old:
            joined.append(twin.id)
            if twin.x_range and twin.x_range.column in twin.x:
                ranges[run.label] = replace(twin.x_range, column=old.x[0])
    excluded = Rows() if runs else next((r for r in old.runs if r.is_the_series_own), old).excluded
    series = replace(
        old, split=False, runs=tuple(kept), own_ranges=tuple(ranges.items()), excluded=excluded
    )
    left = tuple(series if one is old else one for one in document.series if one.id not in joined)
    graphs = tuple(graph for graph in document.graphs if any(one.graph == graph.id for one in left))
    after = replace(document, series=left, graphs=graphs)
    if not any(one.split for one in after.series_from(old.table)):
        after = after.with_table(replace(after.table(old.table), split_by=None))
    return references.after_removal(document, after)


def _series_of(document: Document, series: Series, run: Run) -> Series | None:
    """The one that plots just this run, if nothing would be lost with it."""
    if run.is_the_series_own:
        return series
    own = dict(run.columns)
    x = tuple(own.get(column_id, column_id) for column_id in series.x)
    y = own.get(series.y)
    used = {column.fit_used for column in document.columns}
    for other in document.series_from(run.table):
        asked = other.results or other.readings or other.has_runs or other.id in used
        if not asked and other.model in (series.model, models.LINE):
            as_opened = run.table != series.table and len(document.series_on(other.graph)) == 1
            if (other.x, other.y) == (x, y) or (as_opened and other.model == models.LINE):
                return other
    return None
