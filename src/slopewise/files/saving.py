"""Saving a document, and knowing beforehand what a CSV file would not hold."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from slopewise.analysis.plain import plain_columns
from slopewise.analysis.tables import table_variables
from slopewise.analysis.variables import Variables
from slopewise.document import models
from slopewise.document.column import Column
from slopewise.document.document import Conventions, Document
from slopewise.document.edits.rows import remove_rows
from slopewise.document.graph import Graph
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect, encode_csv, spelled
from slopewise.files.project.codec import encode_project
from slopewise.files.reading.grid import Progress, quiet
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import read_bytes

PROJECT_SUFFIX = ".slopewise"
_TRIAL_ROWS = 2000


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def save_project(path: Path, document: Document) -> None:
    disk.write(path, [encode_project(document)])


def save_table(
    path: Path, variables: Variables, dialect: Dialect, progress: Progress = quiet
) -> None:
    disk.write(path, encode_csv(plain_columns(variables), dialect, progress))


def lost_in_csv(
    document: Document, table_id: int, dialect: Dialect, usual: Conventions = Conventions()
) -> list[str]:
    """What would differ after saving this table and opening it with the `usual` conventions."""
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
        "the results": any(one.results for one in series),
        "the values read off": any(one.readings for one in series),
        "the runs": any(one.has_runs for one in series),
        "the other lines": any(one.compare for one in series),
        "the other series": len(series) > len(document.graphs),
        "the name of the series": any(one.name for one in series),
        "the formulas": any(column.formula for column in table.columns),
        "the constants": document.constants,
        "the plot's settings": graph != plain_graph,
        "the figure's title": graph.figure.title,
        "the conventions": document.conventions != usual,
        "the note": document.note,
    }
    lost = [words for words, present in found.items() if present]
    if len(document.tables) > 1 or any(column.fit_used is not None for column in table.columns):
        return lost
    return list(dict.fromkeys([*lost, *_changed_by_a_trial(document, table_id, dialect)]))


def _changed_by_a_trial(document: Document, table_id: int, dialect: Dialect) -> Iterator[str]:
    """Write and read the two ends of the table, less the empty rows, which a reader drops."""
    filled = [column.cells.filled for column in document.table(table_id).measured]
    dropped = np.atleast_1d(~np.any(filled, axis=0))
    dropped[_TRIAL_ROWS:-_TRIAL_ROWS] = True
    before = table_variables(remove_rows(document, table_id, Rows.where(dropped)))[table_id]
    columns = plain_columns(before)
    options = ReadOptions(decimal="comma" if dialect.decimal == "," else "point")
    try:
        back = read_bytes(b"".join(encode_csv(columns, dialect)), options).document
    except Problem:
        back = None
    if not back or _as_written(columns, dialect) != _as_written(back.tables[0].columns, dialect):
        yield "names or text rows that would be read differently"
        return
    if len(document.series) == 1 and _axes(back) != _axes(document):
        yield "your choice of x and y"
    after = {variable.name: variable for variable in table_variables(back)[back.tables[0].id]}
    for variable in before:
        rows, twin = ~np.isnan(variable.numbers), after[variable.name]
        if (
            not variable.column.formula
            and twin.column.cells.is_plain != variable.column.cells.is_plain
        ):
            yield f"how {variable.name} was typed"
        elif twin.column.values.note != variable.column.values.note:
            yield f"how {variable.name} is read"
        old, new = (np.zeros(0) if v.bars is None else v.bars[rows] for v in (variable, twin))
        same = len(old) == len(new) and np.allclose(old, new, 1e-12, 0, equal_nan=True)
        if not same or any(source.kind != "reading" for source in variable.own_parts):
            yield "where the uncertainties come from"


def _as_written(columns: Sequence[Column], dialect: Dialect) -> list[tuple[str, str, list[str]]]:
    return [(c.name, c.unit, spelled(c.cells, dialect.decimal)) for c in columns]


def _axes(document: Document) -> list[str]:
    return [document.column(i).name for i in (*document.series[0].x, document.series[0].y)]
