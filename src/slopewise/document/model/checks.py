"""What must hold of any document. Edits keep to it; a document from a file has to be checked."""

from collections.abc import Sequence

from slopewise.document.model import models
from slopewise.document.model.column import Supplied
from slopewise.document.model.constants import constant_reading
from slopewise.document.model.document import Document, Table
from slopewise.document.model.graph import Graph, Lettering, Limits
from slopewise.document.model.series import Series
from slopewise.errors import Problem

MOST_ROWS = 5_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 25_000_000
"""In all the tables together."""
MOST_SERIES = 12
"""On one graph."""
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
    """That this table may grow to this size."""
    others = (table for table in document.tables if table.id != table_id)
    check_size(rows, columns, sum(table.row_count * len(table.columns) for table in others))


def check_counts(document: Document) -> Document:
    """That a document which has gained tables, graphs or series is within the limits."""
    if max(len(document.tables), len(document.graphs)) > MOST_TABS:
        raise Problem(f"A project holds up to {MOST_TABS} tables, and as many graphs.")
    if any(len(document.series_on(graph.id)) > MOST_SERIES for graph in document.graphs):
        raise Problem(f"One graph holds up to {MOST_SERIES} series.")
    last = document.tables[-1]
    check_room(document, last.id, last.row_count, len(last.columns))
    return document


def check_document(document: Document) -> None:
    if not (document.tables and document.graphs):
        raise Problem("It needs a table and a graph.")
    check_counts(document)
    readings = [reading for series in document.series for reading in series.readings]
    _check_distinct(document.ids, "Each table, column, series and graph needs an id of its own.")
    for numbers in ([one.number for one in document.series], [one.number for one in readings]):
        _check_distinct(numbers, "Each series and read-off needs a number of its own.")
    for table in document.tables:
        _check_table(document, table)
    for series in document.series:
        _check_series(document, series)
    for graph in document.graphs:
        _check_graph(document, graph)
    for constant in document.constants:
        constant_reading(constant)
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
    if len(table.columns) < 2 or len({len(column.cells) for column in table.measured}) > 1:
        raise Problem("A table needs two or more columns of one length.")
    _check_distinct(["", *document.names(table.id)], "Each column needs a name of its own.")
    if table.split_by not in (None, *(c.id for c in table.columns if not c.is_calculated)):
        raise Problem("A table is split by a column that it does not have.")
    series = {one.id: one for one in document.series}
    if any(column.fit_used not in (None, *series) for column in table.columns):
        raise Problem("A formula uses a fit that is not there.")
    supplied = [column.content for column in table.columns if isinstance(column.content, Supplied)]
    if not (derivation := table.derivation):
        if supplied:
            raise Problem("A column comes from nowhere.")
        return
    earlier = document.tables[: document.tables.index(table)]
    source = next(
        (
            t
            for t in earlier
            if derivation.series in series and t.id == series[derivation.series].table
        ),
        None,
    )
    taken = {one.column for one in supplied if one.kind not in ("label", "fit")}
    if not source or not {*taken, *derivation.repeats_by} <= {c.id for c in source.columns}:
        raise Problem("A table comes from a series or a column that is not there.")
    if any(len(column.cells) != len(derivation.keys) for column in table.measured):
        raise Problem("A derived table needs a key for each row.")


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
    if series.split and (series.runs or table.split_by is None):
        raise Problem("A series is split, but its table is not.")
    _check_distinct(["", *(run.label for run in series.runs)], "Each run needs its own label.")
    entered = {other.id: {column.id for column in other.measured} for other in document.tables}
    for run in series.runs:
        own = entered.get(run.table, set())
        if not own or not all(a in entered[table.id] and b in own for a, b in run.columns):
            raise Problem("A run uses a column that is not there.")


def _check_graph(document: Document, graph: Graph) -> None:
    if not document.series_on(graph.id):
        raise Problem("A graph needs a series.")
    check_limits(graph.x.limits)
    check_limits(graph.y.limits)
    check_lettering(graph.lettering)
    for name, (least, most) in FIGURE_SIZES.items():
        if not least <= getattr(graph.figure, name) <= most:
            raise Problem(f"A figure's {name} must be from {least} to {most}.")
