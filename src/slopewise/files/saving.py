"""Saving a document, and knowing beforehand what a CSV file would not hold."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from slopewise.analysis.plain import plain_columns
from slopewise.analysis.variables import Variables
from slopewise.document import edits
from slopewise.document.document import Conventions, Display, Document, Series
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect, encode_csv, spelled
from slopewise.files.project.codec import encode_project
from slopewise.files.reading.grid import Progress, quiet
from slopewise.files.reading.read_grid import ReadOptions
from slopewise.files.reading.reader import read_bytes

PROJECT_SUFFIX = ".slopewise"
_TRIAL_ROWS = 2000
_SETTINGS = {
    "model": "the model",
    "starts": "the model",
    "weighting": "the choice of weighting",
    "excluded": "the points left out",
    "x_range": "the points left out",
    "results": "the results",
    "readings": "the values read off",
    "compare": "the other lines",
}


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def save(path: Path, document: Document, dialect: Dialect, progress: Progress = quiet) -> None:
    if is_project(path):
        disk.write(path, [encode_project(document)])
    else:
        disk.write(path, encode_csv(plain_columns(Variables(document)), dialect, progress))


def lost_in_csv(
    document: Document, dialect: Dialect, usual: Conventions = Conventions()
) -> list[str]:
    """What would differ after saving as CSV and opening again with the `usual` conventions."""
    first = Series((), 0)
    lost = [
        words
        for name, words in _SETTINGS.items()
        if any(getattr(series, name) != getattr(first, name) for series in document.series)
    ]
    others = {
        "the other series": len(document.series) > 1,
        "the formulas": any(column.formula for column in document.columns),
        "the constants": document.constants,
        "the plot's settings": replace(document.display, hidden=frozenset()) != Display(),
        "the conventions": document.conventions != usual,
        "the note": document.note,
    }
    lost += [words for words, present in others.items() if present]
    return list(dict.fromkeys(lost + _changed_by_a_trial(document, dialect)))


def _changed_by_a_trial(document: Document, dialect: Dialect) -> list[str]:
    """Write and read the two ends of the table, less the empty rows, which a reader drops."""
    dropped = ~np.any([column.cells.filled for column in document.columns], axis=0)
    dropped[_TRIAL_ROWS:-_TRIAL_ROWS] = True
    before = Variables(edits.remove_rows(document, Rows.where(dropped)))
    columns = plain_columns(before)
    options = ReadOptions(decimal="comma" if dialect.decimal == "," else "point")
    misread = ["names or text rows that would be read differently"]
    try:
        back = read_bytes(b"".join(encode_csv(columns, dialect)), options).document
    except Problem:
        return misread
    tables = [
        [(c.name, c.unit, spelled(c.cells, dialect.decimal)) for c in table]
        for table in (columns, back.columns)
    ]
    if tables[0] != tables[1]:
        return misread
    lost = ["your choice of x and y"] * (_axes(back) != _axes(document))
    after = {variable.name: variable for variable in Variables(back)}
    for variable in before:
        rows = ~np.isnan(variable.numbers)
        bars = variable.bars, after[variable.name].bars
        old, new = (np.zeros(0) if these is None else these[rows] for these in bars)
        same = len(old) == len(new) and np.allclose(old, new, 1e-12, 0, equal_nan=True)
        if not same or any(source.kind != "reading" for source in variable.own_parts):
            lost.append("where the uncertainties come from")
    return lost


def _axes(document: Document) -> list[str]:
    return [document.column(i).name for i in (*document.series[0].x, document.series[0].y)]
