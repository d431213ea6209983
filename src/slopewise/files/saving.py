"""Saving a document, and knowing beforehand what a CSV file would not hold."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from slopewise.document import edits
from slopewise.document.document import Display, Document
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.csv_writer import Dialect, encode_csv, spelled
from slopewise.files.grid import Progress, quiet
from slopewise.files.project import encode_project
from slopewise.files.reader import ReadOptions, read_bytes

PROJECT_SUFFIX = ".slopewise"
_TRIAL_ROWS = 2000


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def save(path: Path, document: Document, dialect: Dialect, progress: Progress = quiet) -> None:
    if is_project(path):
        disk.write(path, [encode_project(document)])
    else:
        disk.write(path, encode_csv(document.columns, dialect, progress))


def lost_in_csv(document: Document, dialect: Dialect) -> list[str]:
    """What would be different after saving as CSV and opening again, found by trying it."""
    trial = _trial(document)
    options = ReadOptions(decimal="comma" if dialect.decimal == "," else "point")
    try:
        back = read_bytes(b"".join(encode_csv(trial.columns, dialect)), options).document
    except Problem:
        back = None
    lost = []
    if back is None or _table(back, dialect) != _table(trial, dialect):
        lost.append("names or text rows that would be read differently")
    elif _axes(back) != _axes(trial):
        lost.append("your choice of x and y")
    if any(series.model != "line" for series in document.series):
        lost.append("the model")
    if replace(document.display, hidden=frozenset()) != Display():
        lost.append("the plot's settings")
    return lost


def _trial(document: Document) -> Document:
    """The two ends of the table, without empty rows, which a reader is right to drop."""
    dropped = ~np.any([column.cells.filled for column in document.columns], axis=0)
    dropped[_TRIAL_ROWS:-_TRIAL_ROWS] = True
    return edits.remove_rows(document, Rows.where(dropped))


def _table(document: Document, dialect: Dialect) -> list[tuple[str, str, list[str]]]:
    return [(c.name, c.unit, spelled(c.cells, dialect.decimal)) for c in document.columns]


def _axes(document: Document) -> list[list[int]]:
    ids = [column.id for column in document.columns]
    return [[ids.index(i) for i in (*series.x, series.y)] for series in document.series]
