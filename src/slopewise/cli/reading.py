"""From a file to the document that the options act on."""

import argparse
from pathlib import Path

from slopewise.document.cells.entry import require_date_order
from slopewise.document.document import Document
from slopewise.document.edits.starters import fill, without_readings
from slopewise.document.starters import is_starter, names_wanted, waiting_tables
from slopewise.errors import Problem
from slopewise.files.reading.area import Box
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import open_file
from slopewise.files.saving import is_project
from slopewise.structs import replace

OTHER_TABLES = "slopewise table FILE --list shows the others."


class Reader:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options = read_options(options)
        self._starter = _starter(options.like) if options.like else None

    def read(self, path: Path) -> tuple[Document, list[str]]:
        """With what was skipped or assumed."""
        if self._starter:
            return self._into(self._starter, path)
        opened = open_file(path, self._options)
        notes = list(opened.notes)
        if opened.has_others and not (self._options.tables or self._options.cells):
            notes.append(OTHER_TABLES)
        return opened.document, notes

    def _into(self, starter: Document, path: Path) -> tuple[Document, list[str]]:
        tables = waiting_tables(starter)
        options = replace(self._options, columns=(), each_with=names_wanted(starter, tables))
        opened = open_file(path, options)
        require_date_order(opened.document.columns)
        filled = fill(starter, tables, opened.document, {})
        left = [
            f"It has no readings for {table.name}." for table in waiting_tables(filled.document)
        ]
        said = () if is_project(path) else opened.reading_notes
        return filled.document, [*said, *filled.notes, *left]


def read_options(options: argparse.Namespace) -> ReadOptions:
    named = [*options.x, *options.y, options.histogram, options.by]
    return ReadOptions(
        sheet=options.sheet,
        encoding=options.encoding,
        decimal=options.decimal,
        dates=options.dates,
        tables=() if options.table is None else (options.table,),
        cells=Box.parse(options.cells) if options.cells else None,
        columns=tuple(filter(None, named)),
    )


def _starter(path: Path) -> Document:
    """A finished lab serves too, without its readings."""
    if not is_project(path):
        raise Problem(f"--like needs a .slopewise project, unlike {path.name}.")
    try:
        document = open_file(path, ReadOptions()).document
    except Problem as problem:
        raise Problem(f"{path.name}: {problem}") from None
    return document if is_starter(document) else without_readings(document)
