"""Saving a document, and knowing beforehand what a CSV file would not hold."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from slopewise.analysis.analysis import table_variables
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.plain_values import plain_columns
from slopewise.document.model import models
from slopewise.document.model.column import Column
from slopewise.document.model.document import Conventions, Document, ReportSpec
from slopewise.document.model.graph import Graph
from slopewise.document.model.look import Look
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect, encode_csv, spelled
from slopewise.files.progress import Progress, quiet
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import open_file, read_bytes
from slopewise.maths.arrays import Mask
from slopewise.maths.uncertainty.uncertain import SourceKind

PROJECT_SUFFIX = ".slopewise"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def save_project(path: Path, document: Document) -> None:
    from slopewise.files.project.codec import encode_project

    disk.write(path, encode_project(document))


def save_table(
    path: Path, variables: TableVariables, dialect: Dialect, progress: Progress = quiet
) -> None:
    disk.write(path, encode_csv(plain_columns(variables), dialect, progress))


def lost_in_csv(
    document: Document,
    table_id: int,
    dialect: Dialect,
    usual: Conventions = Conventions(),
    progress: Progress = quiet,
) -> list[str]:
    """List, in words, what would be lost by saving one table as CSV and opening it again.

    It is taken to be opened with the `usual` conventions.
    """
    series, graph, table = document.series, document.graphs[0], document.table(table_id)
    plain_graph = Graph(graph.id, graph.name, hidden=graph.hidden, figure=graph.figure)
    found = {
        "the other tables": len(document.tables) > 1,
        "the other graphs": len(document.graphs) > 1,
        "the model": any(
            one.model not in (models.LINE, models.Mean(unasked=True)) for one in series
        ),
        "the choice of weighting": any(one.weighting != "auto" for one in series),
        "the points left out": any(one.excluded or one.x_range for one in series),
        "the results": document.results,
        "the values read off": document.read_offs,
        "the runs": any(one.by_run for one in series),
        "the other lines": any(one.compare for one in series),
        "the other series": len(series) > len(document.graphs),
        "the name of the series": any(one.name for one in series),
        "the formulas": any(column.formula for column in table.columns),
        "the constants": document.constants,
        "the plot's settings": graph != plain_graph,
        "the series' style": any(one.look != Look() for one in series),
        "the decimal places": any(column.digits for column in table.columns),
        "the report": document.report != ReportSpec(),
        "the conventions": document.conventions != usual,
        "the note": document.note,
        "the instructions": document.instructions,
    }
    lost = [words for words, present in found.items() if present]
    if len(document.tables) > 1 or any(column.fit_used is not None for column in table.columns):
        return lost
    return list(dict.fromkeys([*lost, *_changed_by_a_trial(document, table_id, dialect, progress)]))


def _changed_by_a_trial(
    document: Document, table_id: int, dialect: Dialect, progress: Progress
) -> Iterator[str]:
    """Write the table and read it back, which should drop just its empty rows."""
    before = table_variables(document)[table_id]
    columns = plain_columns(before)
    kept = np.atleast_1d(np.any([column.cells.filled for column in columns], axis=0))
    options = ReadOptions(decimal="comma" if dialect.decimal == "," else "point")
    written = b"".join(encode_csv(columns, dialect, lambda done: progress(done / 2)))
    try:
        back = read_bytes(written, options, lambda done: progress((1 + done) / 2)).document
    except Problem:
        progress(1)  # which raises if the Problem was that it is cancelled
        back = None
    if not back or not _are_alike(columns, kept, back.tables[0].columns, dialect):
        yield "its names and every row, since some text would be read as a heading or a note"
        return
    if len(document.series) == 1 and _axes(back) != _axes(document):
        yield "your choice of x and y"
    after = {variable.name: variable for variable in table_variables(back)[back.tables[0].id]}
    for variable in before:
        twin = after[variable.name]
        column, cells = variable.column, variable.column.cells
        if not column.formula and twin.column.cells.is_plain != cells.is_plain:
            yield f"how {variable.name} was typed"
        elif twin.column.values.note != column.values.note:
            yield f"how {variable.name} is read"
        if column.uncertainty and column.uncertainty != twin.column.uncertainty:
            yield "the uncertainty rules"
            continue
        old, new = (
            np.zeros(0) if one.bars is None else one.bars[~np.isnan(one.numbers)]
            for one in (variable, twin)
        )
        same = len(old) == len(new) and np.allclose(old, new, 1e-12, 0, equal_nan=True)
        if not same or any(source.kind != SourceKind.READING for source in variable.own_parts):
            yield "where the uncertainties come from"


def _are_alike(
    columns: Sequence[Column], kept: Mask, back: Sequence[Column], dialect: Dialect
) -> bool:
    if [(c.name, c.unit) for c in columns] != [(c.name, c.unit) for c in back]:
        return False
    pairs = ((one.cells[kept], other.cells) for one, other in zip(columns, back, strict=True))
    return all(
        old == new or spelled(old, dialect.decimal) == spelled(new, dialect.decimal)
        for old, new in pairs
    )


def holds_more_than_a_table(path: Path, progress: Progress = quiet) -> bool:
    """Return whether the file at `path` holds more than a plain table, or cannot be understood.

    An instrument's own file holds more, with its settings above the readings.
    """
    try:
        return path.stat().st_size > 0 and not open_file(path, ReadOptions(), progress).dialect
    except Problem:
        return True
    except OSError:
        return False


def _axes(document: Document) -> list[str]:
    return [document.column(i).name for i in (*document.series[0].x, document.series[0].y)]
