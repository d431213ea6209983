"""Edits that give a series a fit for each of many runs, or one for them all."""

from collections.abc import Iterator, Sequence
from itertools import count

from slopewise.document.edits.series import choose_columns
from slopewise.document.model import models
from slopewise.document.model.amounts import range_in
from slopewise.document.model.derived import with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.runs import MOST_RUNS, ColumnSet, Grouping
from slopewise.document.model.series import RunSettings, Series
from slopewise.document.model.table import RunsOf, Table
from slopewise.document.names.naming import free_name, namesake
from slopewise.document.names.needs import readings_of_y
from slopewise.document.suggest.defaults import first_axes
from slopewise.document.suggest.runs import FoundRun, fitted_as
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.document.upkeep.gathering import with_runs_gathered
from slopewise.errors import Problem
from slopewise.structs import replace


@document_edit
def split_series(document: Document, series_id: int, column_id: int) -> Document:
    """Give a series a fit for each value of a column. Formulas then work within each run."""
    column, table = with_cells(document, column_id), document.table_of(column_id)
    series = document.find_series(series_id)
    if table.label_column and table.label_column.id == column_id:
        return document.with_series(replace(series, by_run=True))
    if column.is_calculated:
        raise Problem(
            f"{column.name} is calculated. Split by a column that holds labels or settings."
        )
    if len(column.measured.groups.keys) > MOST_RUNS:
        raise Problem(f"{column.name} has more than {MOST_RUNS} different values.")
    others = (one for one in document.series_from(table.id) if one.id != series_id)
    if table.label_column and (table.column_sets or any(one.by_run for one in others)):
        raise Problem(f"This table is split by {table.label_column.name} already.")
    document = document.with_table(replace(table, split=Grouping((column_id,))))
    return document.with_series(replace(series, by_run=True, run_settings=()))


@document_edit
def avoiding_column(document: Document, series_id: int, column_id: int) -> Document:
    """Plot the next best columns if a series has the column of labels as its x or y.

    That column may have been taken for an axis when the table came in.
    """
    series, table = document.find_series(series_id), document.table_of(column_id)
    others = [with_cells(document, c.id) for c in table.columns if c.id != column_id]
    if column_id not in (*series.x, series.y) or isinstance(series.model, models.Level):
        return document
    if len(others) == 1:
        mean = replace(series, x=(column_id,), y=others[0].id, model=models.Mean())
        return document.with_series(mean) if series.model == models.LINE else document
    x, y = first_axes(others)
    return choose_columns(document, series_id, (x.id,), y.id)


@document_edit
def fit_together(document: Document, series_id: int) -> Document:
    """Give a series one fit for the rows of all its runs."""
    series = document.find_series(series_id)
    pooled = replace(series, by_run=False).with_ranges(lambda _: None)
    document = document.with_series(replace(pooled, x_range=series.x_range))
    if any(one.by_run for one in document.series_from(series.table)):
        return document
    return document.with_table(replace(document.table(series.table), split=None))


@document_edit
def fit_runs(document: Document, series_id: int, runs: Sequence[FoundRun]) -> Document:
    """Give a series a fit for each of these runs, which stand side by side or in several tables.

    A run that a series of its own has fitted so far keeps that one's range and the rows that it
    left out. That series goes, unless something would be lost with it.
    """
    if not runs:
        raise Problem("Tick the runs to fit.")
    old = document.find_series(series_id)
    twins = [_series_of(document, old, run) for run in runs]
    joining = {twin.id for twin in twins if twin and _can_join(document, old, twin)}
    after = replace(document, series=tuple(s for s in document.series if s.id not in joining))
    if document.table(old.table).column_sets:
        after = _with_other_runs(after, old, runs)
    else:
        if any(c.source_column is not None for t in _followers(document, old) for c in t.columns):
            raise Problem("Another table comes from this series' rows. Add another series.")
        pooled = replace(old, by_run=False, run_settings=())
        if not any(one.by_run for one in after.series_from(old.table) if one is not old):
            after = after.with_table(replace(after.table(old.table), split=None))
        after = with_runs_gathered(after.with_series(pooled), series_id, runs)
    series = replace(after.find_series(series_id), by_run=True)
    for run, twin in zip(after.table(series.table).column_sets, twins, strict=True):
        if twin and run.id not in {one.id for one in document.table(old.table).column_sets}:
            series = series.with_settings(_settings_from(document, twin, old, series, run))
    return after.with_series(series)


def _followers(document: Document, series: Series) -> list[Table]:
    return [table for table in document.tables if table.source_series == series.id]


def _series_of(document: Document, series: Series, run: FoundRun) -> Series | None:
    """The series that fits just this run's readings, if there is one."""
    candidates = [one for one in document.series_from(run.table) if not one.by_run or one is series]
    for other in sorted(candidates, key=lambda one: one is not series):
        is_like = other.model in (series.model, models.LINE)
        if is_like and any(column.id == run.y for column in readings_of_y(document, other)):
            return other if other is series or _plots_alike(document, series, other) else None
    if run.table in document.tables_read_by(series):
        return None
    return next((one for one in candidates if _is_as_opened(document, one)), None)


def _plots_alike(document: Document, series: Series, other: Series) -> bool:
    """Whether `other` is not one of several views of the run, such as a second range."""
    if other.table != series.table:
        return True
    return document.column(other.y).is_entered and other.y != series.y


def _is_as_opened(document: Document, series: Series) -> bool:
    return series.model == models.LINE and len(document.series_on(series.graph)) == 1


def _can_join(document: Document, series: Series, twin: Series) -> bool:
    is_used = any(column.fit_used == twin.id for column in document.columns)
    is_used = is_used or bool(document.values_of(twin.id) or _followers(document, twin))
    return twin is not series and not is_used and twin.weighting in ("auto", series.weighting)


def _settings_from(
    document: Document, twin: Series, old: Series, series: Series, run: ColumnSet
) -> RunSettings:
    """What `twin` left out of the run, for `series`, which was `old` before it had the runs."""
    x_range = None
    if twin is not old and twin.x_range:
        column = document.column(twin.x_range.column)
        shared = [one for one, own in run.columns if own == column.id]
        if column.id in twin.x and document.column(old.x[0]).name == column.name:
            shared.append(series.x[0])
        if shared:
            x_range = replace(twin.x_range, column=shared[0])
        if x_range and column.counted_in != document.column(old.x[0]).counted_in:
            x_range = range_in(x_range, column.counted_in)
    return RunSettings(run.id, x_range, twin.excluded)


def _with_other_runs(document: Document, series: Series, runs: Sequence[FoundRun]) -> Document:
    """The document with these in a series' table of runs. Those that it has stay as they are."""
    table, ids = document.table(series.table), count(document.next_id)
    first, chosen = table.column_sets[0], []
    known = [fitted_as(document, series, run) for run in runs]
    labels = [run.label for run in known if run]
    for found, run in zip(runs, known, strict=True):
        if not run:
            labels.append(free_name(found.label, labels))
            columns = tuple(_pairs_for(document, table, first, found))
            run = ColumnSet(next(ids), labels[-1], found.table, columns)
        chosen.append(run)
    return document.with_table(replace(table, origin=RunsOf(tuple(chosen))))


def _pairs_for(
    document: Document, table: Table, first: ColumnSet, found: FoundRun
) -> Iterator[tuple[int, int]]:
    """A new run's columns: those that were found like the first run's, and those that all share."""
    in_place_of, own_table = dict(found.columns), document.table(found.table)
    for shared, of_first in first.columns:
        names = {
            document.column(run.sources[shared]).name
            for run in table.column_sets
            if shared in run.sources
        }
        place = namesake(own_table.names, names.pop()) if len(names) == 1 else None
        is_common = len(table.column_sets) > 1 and place is not None and found.table == first.table
        if of_first in in_place_of and not is_common:
            yield shared, in_place_of[of_first]
        elif place is not None:
            yield shared, own_table.columns[place].id
