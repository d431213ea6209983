"""The choices made for the student when a table first arrives."""

import math
from collections.abc import Sequence

import numpy as np

from slopewise.document.cells import headings
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import UNSETTLED_DATE, Elapsed
from slopewise.document.cells.measured import Measured
from slopewise.document.model import models
from slopewise.document.model.column import Column, Heading
from slopewise.document.model.derived import with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph
from slopewise.document.model.series import Series
from slopewise.document.model.table import Table
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.pairing import find_pairs, pair_up
from slopewise.maths.units.unit import Unit, is_surely_a_unit
from slopewise.structs import replace

_SAMPLE = 2000


def first_document(columns: Sequence[Column], time: Column | None = None) -> Document:
    """Make a project of one table and one graph from new columns, guessing what to plot.

    The columns' ids count from 0. `time` is a column that was made from the numbers of the samples,
    and becomes x.
    """
    if len(columns) < 2:
        blank = Measured.of(Cells.blank(len(columns[0].cells)))
        columns = [*columns, Column(1, free_name("y", [columns[0].name]), "", blank)]
    table = Table(len(columns), "Table 1", tuple(columns))
    graph = Graph(table.id + 1, "Graph 1")
    if time:
        signals = [c for c in columns if not (np.diff(c.values.numbers) == 1).all()]
        x, y = time, next(iter(_ranked(signals, besides=time)), columns[0])
    else:
        x, y = first_axes(columns)
    series = Series(graph.id + 1, number=1, table=table.id, graph=graph.id, x=(x.id,), y=y.id)
    pairs = [p for p in find_pairs(columns) if p.sure and p.uncertainty.id not in (x.id, y.id)]
    return with_lone_column(pair_up(Document((table,), (series,), (graph,)), pairs), table.id)


def lone_column(document: Document, series: Series) -> Column | None:
    """Return the only column of readings in a series' table, if there is just one, or None.

    Any others are empty, or hold labels or uncertainties. The series must be a straight line with
    no results or read-offs, and the column must be plotted and have three numbers or more.
    """
    if series.model != models.LINE or document.values_of(series.id):
        return None
    columns = document.table(series.table).columns
    if document.table(series.table).is_derived:
        return None
    bars = {column.uncertainty.strip('"') for column in columns}
    filled = [c for c in columns if c.name not in bars and not _is_blank_or_labels(c)]
    if len(filled) != 1 or filled[0].id not in (*series.x, series.y):
        return None
    return filled[0] if (~np.isnan(filled[0].values.numbers)).sum() > 2 else None


def with_lone_column(document: Document, table_id: int) -> Document:
    """Make the series of a table that has just one column of readings show their mean."""
    for series in document.series_from(table_id):
        if column := lone_column(document, series):
            x = series.x if column.id == series.y else (series.y,)
            mean = models.Mean(unasked=True)
            document = document.with_series(replace(series, x=x, y=column.id, model=mean))
    return document


def with_second_column(document: Document, table_id: int) -> Document:
    """Turn a mean that was shown unasked back into a line, once a second column has readings."""
    order = [column.id for column in document.table(table_id).columns]
    for series in document.series_from(table_id):
        unused = series.model == models.Mean(unasked=True) and not document.results_of(series.id)
        if unused and not _is_blank_or_labels(document.column(series.x[0])):
            x, y = sorted((series.x[0], series.y), key=order.index)
            document = document.with_series(replace(series, x=(x,), y=y, model=models.LINE))
    return document


def _is_blank_or_labels(column: Column) -> bool:
    if column.is_calculated or not np.isnan(column.cells.numbers).all():
        return False
    return all(text[:1].isalpha() for text in column.cells.text[column.cells.filled][:100].tolist())


def first_axes(columns: Sequence[Column]) -> tuple[Column, Column]:
    """Guess which two columns to plot, and return them as (x, y).

    They are those named x and y, or else the first two that are likely to be different
    measurements.
    """
    ranked = _ranked(columns)
    named = {c.name.lower(): c for c in reversed(ranked) if _has_numbers(c)}
    if "y" in named:
        return named.get("x") or next(c for c in ranked if c is not named["y"]), named["y"]
    both = ranked[0], _ranked(columns, besides=ranked[0])[0]
    x, y = (column for column in columns if any(column is best for best in both))
    return x, y


def _ranked(columns: Sequence[Column], besides: Column | None = None) -> list[Column]:
    """The likeliest to be plotted first. With `besides`, to be plotted with that one."""
    paired = {pair.uncertainty.id for pair in find_pairs(columns) if pair.sure}
    names = {column.name.lower() for column in columns}
    following = [*columns[1:], None]
    doubts = {
        column.id: (
            not _has_numbers(column),
            column.id in paired or _is_uncertainty(column, names),
            not _varies(column)
            or (_is_time(column) and after is not None and after.values.unit in ("s", "ms", "min")),
            column.heading is Heading.BLANK and not _is_counter(column),
            besides is not None and _adds_nothing_to(besides, column),
            _is_counter(column) or _labels_runs(column, columns),
        )
        for column, after in zip(columns, following, strict=True)
    }
    return sorted((c for c in columns if c is not besides), key=lambda column: doubts[column.id])


def _adds_nothing_to(x: Column, column: Column) -> bool:
    """As x in another unit does, or a small Δx."""
    a, b = x.values.numbers[:_SAMPLE], column.values.numbers[:_SAMPLE]
    if x.is_calculated or column.is_calculated:
        return False
    a, b = a[~np.isnan(a + b)], b[~np.isnan(a + b)]
    if len(a) < 3 or not np.ptp(a) or not np.ptp(b):
        return False
    if headings.difference_subject(column.name) == x.name and np.abs(b).max() < np.ptp(a) / 4:
        return True
    along = (a - a.mean()) / np.ptp(a)
    across = (b - b.mean()) / np.ptp(b)
    miss = np.abs(across - along * (along @ across) / (along @ along)).max()
    own, other = Unit.parse(x.values.unit), Unit.parse(column.values.unit)
    if miss < 1e-9 and len(a) > 4 and (_is_time(x) or round(100 * np.ptp(b) / np.ptp(a), 6) % 1):
        return True  # no measurement is so exact
    if own and other and own != other:
        return bool(own.factor_to(other) and miss < 0.01)
    same_name = column.name.casefold().startswith(x.name.casefold())
    tens = round(math.log10(np.ptp(b) / np.ptp(a)), 9)
    return bool(miss < 1e-9 and (same_name or (tens and tens % 1 == 0)))


def _has_numbers(column: Column) -> bool:
    readable = (~np.isnan(column.values.numbers)).sum()
    return bool(2 * readable > column.cells.filled.sum()) or _undated(column)


def _undated(column: Column) -> bool:
    return UNSETTLED_DATE in column.values.refused.values()


def _varies(column: Column) -> bool:
    numbers = column.values.numbers
    spread = np.fmax.reduce(numbers, initial=-np.inf) - np.fmin.reduce(numbers, initial=np.inf)
    return bool(spread > 0) or _undated(column)


def _is_time(column: Column) -> bool:
    return isinstance(column.measured.scale, Elapsed)


def _is_uncertainty(column: Column, names: set[str]) -> bool:
    subjects = headings.uncertainty_subjects(column.name)
    named = headings.names_an_uncertainty(column.name) or any(s.lower() in names for s in subjects)
    return named and not (column.values.numbers < 0).any()


def _labels_runs(column: Column, columns: Sequence[Column]) -> bool:
    """It holds one setting for each sweep of another column, as Temp does beside Time."""
    if column.measured.rows_per_value < 3 or len(columns) < 3:
        return False

    def changes(of: Column) -> int:
        return int((np.diff(of.values.numbers[:4000]) != 0).sum())

    sweeps = (
        c for c in columns if c.measured.rows_per_value >= 2 and _varies(c) and not _is_counter(c)
    )
    blocks = 3 * changes(column) < min(4000, len(column.cells))
    return blocks and any(
        changes(sweep) > 2 * changes(column) and _sweeps(sweep) for sweep in sweeps
    )


def _sweeps(column: Column) -> bool:
    """It rises step by step, and starts again."""
    steps = np.diff(column.values.numbers[:4000])
    return bool(0 < 2 * (steps < 0).sum() <= (steps > 0).sum())


def _is_counter(column: Column) -> bool:
    """Or an ID. Under any name but a quantity's, numbers that count the rows make one."""
    numbers = column.values.numbers[:_SAMPLE]
    numbers = numbers[~np.isnan(numbers)]
    steps = np.diff(numbers)
    if (numbers % 1).any() or not len(steps):
        return False
    if headings.names_an_id(column.name):
        return True
    if headings.names_a_counter(column.name) or column.heading is Heading.BLANK:
        # Trial 1, 2, 3 may start again for each setting, and a failed trial may be missing.
        return bool(2 * (steps == 1).sum() >= len(steps))
    is_measured = is_surely_a_unit(column.values.unit)
    is_measured = (
        is_measured or headings.names_a_count(column.name) or column.heading is Heading.NO_HEADER
    )
    return not is_measured and len(steps) > 2 and numbers[0] in (0, 1) and bool((steps == 1).all())


def likeliest_axes(document: Document, table_id: int) -> tuple[int, int]:
    """Return the ids of the x and y that a new series of this table should have."""
    x, y = first_axes([with_cells(document, c.id) for c in document.table(table_id).columns])
    return x.id, y.id
