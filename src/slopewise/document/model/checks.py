"""What must hold of any document. Edits keep to it; a document from a file has to be checked."""

from collections.abc import Sequence
from typing import assert_never

from slopewise.document.model import models
from slopewise.document.model.column import (
    Carried,
    FitValue,
    Gathered,
    RunLabel,
    Statistic,
)
from slopewise.document.model.constants import constant_amount
from slopewise.document.model.derived import source_of
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph, Lettering, Limits
from slopewise.document.model.runs import MOST_RUNS, NO_RUN, Grouping
from slopewise.document.model.series import Series
from slopewise.document.model.table import Entered, FitsOf, MeansOf, RunsOf, Table
from slopewise.document.model.values import Constant, ReadOff, Value
from slopewise.errors import Problem

MOST_ROWS = 5_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 25_000_000
"""The most cells that all the tables of a project may hold together."""
MOST_SERIES = 12
"""The most series that one graph may hold."""
MOST_TABS = 200
LONGEST_LABEL, MOST_NOTES = 400, 20
LONGEST_INSTRUCTIONS = 10_000
FIGURE_SIZES = {"width": (80, 400), "height": (60, 400), "dpi": (72, 600)}


def check_size(rows: int, columns: int, other_cells: int = 0) -> None:
    for size, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns + other_cells, MOST_CELLS, "cells"),
    ):
        if size > most:
            raise Problem(f"The table is too large: Slopewise takes up to {most:,} {what}.")


def check_room(document: Document, table_id: int, rows: int, columns: int) -> None:
    """Raise a Problem if the table may not grow to this many rows and columns."""
    others = [table for table in document.tables if table.id != table_id]
    cells = sum(table.row_count * len(table.columns) for table in others if not table.column_sets)
    check_size(rows, columns, cells)


def check_counts(document: Document) -> Document:
    """Return `document`, or raise a Problem if it has too many tables, graphs, series or cells."""
    if max(len(document.tables), len(document.graphs)) > MOST_TABS:
        raise Problem(f"A project holds up to {MOST_TABS} tables, and as many graphs.")
    if any(len(document.series_on(graph.id)) > MOST_SERIES for graph in document.graphs):
        raise Problem(f"One graph holds up to {MOST_SERIES} series.")
    last = [table for table in document.tables if not table.column_sets][-1]
    check_room(document, last.id, last.row_count, len(last.columns))
    return document


def check_document(document: Document) -> None:
    """Raise a Problem if the parts of a document do not fit together."""
    if all(table.is_derived for table in document.tables) or not document.graphs:
        raise Problem("It needs a table and a graph.")
    check_counts(document)
    readings = document.read_offs
    _check_distinct(document.ids, "Each of its parts needs an id of its own.")
    for numbers in ([one.number for one in document.series], [one.number for one in readings]):
        _check_distinct(numbers, "Each series and read-off needs a number of its own.")
    for table in document.tables:
        _check_table(document, table)
    for series in document.series:
        _check_series(document, series)
    for graph in document.graphs:
        _check_graph(document, graph)
    for value in document.values:
        _check_value(document, value)
    check_instructions(document.instructions)


def check_instructions(text: str) -> str:
    if len(text) > LONGEST_INSTRUCTIONS:
        raise Problem(f"The instructions can have up to {LONGEST_INSTRUCTIONS:,} characters.")
    return text


def check_limits(limits: Limits) -> Limits:
    low, high = limits
    if low is not None and high is not None and not low < high:
        raise Problem("An axis or a range must end above where it starts.")
    if max(abs(low or 0), abs(high or 0)) > 1e200:
        raise Problem("An axis or a range cannot reach that far.")
    return limits


def check_lettering(lettering: Lettering) -> Lettering:
    texts = [lettering.title, *(note.text for note in lettering.notes)]
    texts += [own for _, own in (*lettering.labels, *lettering.words)]
    if max(map(len, texts)) > LONGEST_LABEL:
        raise Problem(f"A text on a figure can have up to {LONGEST_LABEL} characters.")
    if len(lettering.notes) > MOST_NOTES:
        raise Problem(f"A figure can have up to {MOST_NOTES} notes.")
    return lettering


def _check_distinct(values: Sequence[object], complaint: str) -> None:
    if len(set(values)) < len(values):
        raise Problem(complaint)


def _check_table(document: Document, table: Table) -> None:
    if len(table.columns) < 2 or any(len(c.cells) != table.row_count for c in table.measured):
        raise Problem("A table needs two or more columns of one length.")
    _check_distinct(["", *document.names(table.id)], "Each column needs a name of its own.")
    if table.split:
        _check_grouping(table.split, table)
        if len(table.split.columns) > 1 or table.column_sets:
            raise Problem("A table can be split in only one way.")
    series_ids = [series.id for series in document.series]
    if any(column.fit_used not in (None, *series_ids) for column in table.columns):
        raise Problem("A formula uses a fit that is not there.")
    constants = [constant.id for constant in document.constants]
    if any(constant_id not in constants for _, constant_id in table.own_constants):
        raise Problem("A table has a constant that is not there.")
    earlier = document.tables[: document.tables.index(table)]
    match table.origin:
        case Entered():
            _check_supplied(table, ())
        case RunsOf():
            _check_supplied(table, (RunLabel, Gathered))
            _check_runs(document, table)
        case FitsOf():
            _check_supplied(table, (RunLabel, Carried, FitValue))
            _check_source(document, table, earlier)
        case MeansOf():
            _check_supplied(table, (Carried, Statistic))
            _check_source(document, table, earlier)
            _check_grouping(table.origin.sets, source_of(document, table))
        case _:
            assert_never(table.origin)


def _check_supplied(table: Table, kinds: tuple[type, ...]) -> None:
    if any(column.supplied and not isinstance(column.supplied, kinds) for column in table.columns):
        raise Problem("A column comes from nowhere.")


def _check_grouping(grouping: Grouping, table: Table) -> None:
    with_cells = {column.id for column in table.columns if not column.is_calculated}
    if not grouping.columns or not with_cells.issuperset(grouping.columns):
        raise Problem("Rows are grouped by a column that is not there.")
    _check_distinct([NO_RUN, *(group.id for group in grouping.groups)], "A run needs an id.")
    _check_distinct([group.key for group in grouping.groups], "Each run needs its own label.")


def _check_source(document: Document, table: Table, earlier: Sequence[Table]) -> None:
    """A table of fits or of means must stand after the one that it comes from."""
    series = next((one for one in document.series if one.id == table.source_series), None)
    source = next((one for one in earlier if series and one.id == series.table), None)
    taken = {column.source_column for column in table.columns} - {None}
    if not source or not taken <= {column.id for column in source.columns}:
        raise Problem("A table comes from a series or a column that is not there.")


def _check_runs(document: Document, table: Table) -> None:
    runs = table.column_sets
    if not 1 <= len(runs) <= MOST_RUNS or table.measured or not table.label_column:
        raise Problem(f"A table of runs needs 1 to {MOST_RUNS} runs, and no cells of its own.")
    _check_distinct([NO_RUN, *(run.id for run in runs)], "A run needs an id.")
    _check_distinct(["", *(run.label for run in runs)], "Each run needs its own label.")
    gathered = {column.id for column in table.columns if isinstance(column.content, Gathered)}
    entered = {t.id: {c.id for c in t.columns} for t in document.tables if not t.is_derived}
    for run in runs:
        own = entered.get(run.table, set())
        if not own or not all(a in gathered and b in own for a, b in run.columns):
            raise Problem("A run uses a column that is not there.")


def _check_value(document: Document, value: Value) -> None:
    if isinstance(value, Constant):
        constant_amount(value)
    elif value.series not in (series.id for series in document.series):
        raise Problem("A result or a read-off belongs to a series that is not there.")
    elif isinstance(value, ReadOff):
        table = document.table(document.find_series(value.series).table)
        if not value.columns or not set(value.columns) <= {c.id for c in table.columns}:
            raise Problem("A value is read off at a column that is not there.")


def _check_series(document: Document, series: Series) -> None:
    table = next((table for table in document.tables if table.id == series.table), None)
    if not table or series.graph not in (graph.id for graph in document.graphs):
        raise Problem("A series uses a table or a graph that is not there.")
    if not series.x or not set(series.columns) <= {column.id for column in table.columns}:
        raise Problem("A series uses a column that is not there.")
    if len(series.x) > 1 and not models.takes_several_x(series.model):
        raise Problem(f"The model {series.model.text} takes one x.")
    if not all(0 <= start < stop <= table.row_count for start, stop in series.excluded.ranges):
        raise Problem("A series leaves out a row that is not there.")
    if series.by_run and not table.label_column:
        raise Problem("A series is split, but its table is not.")


def _check_graph(document: Document, graph: Graph) -> None:
    if not document.series_on(graph.id):
        raise Problem("A graph needs a series.")
    check_limits(graph.x.limits)
    check_limits(graph.y.limits)
    check_lettering(graph.lettering)
    for name, (least, most) in FIGURE_SIZES.items():
        if not least <= getattr(graph.figure, name) <= most:
            raise Problem(f"A figure's {name} must be from {least} to {most}.")
