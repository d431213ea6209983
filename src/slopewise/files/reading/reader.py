"""The one reader behind Open, drop, paste and the command line."""

from collections import Counter
from functools import reduce
from pathlib import Path

from slopewise.document.edits.graphs import rename_graph
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.tables import rename_table
from slopewise.document.suggest.pairing import find_pairs
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.progress import Progress, quiet
from slopewise.files.reading.file_kinds import looks_like_project
from slopewise.files.reading.opened import Opened, ReadOptions
from slopewise.files.reading.read_region import read_region
from slopewise.files.reading.source import DataFile, Listed
from slopewise.structs import replace


def open_file(path: Path, options: ReadOptions, progress: Progress = quiet) -> Opened:
    """Read a table or a project. Raises a Problem, which may be a Question."""
    stamp = disk.stamp(path)
    opened = read_bytes(disk.read(path), options, progress, disk.shown(path.stem), path.suffix)
    return replace(opened, stamp=stamp)


def open_source(path: Path, options: ReadOptions, progress: Progress = quiet) -> DataFile:
    """Open a data file so that its tables can be listed. Raises a Problem for a project."""
    if looks_like_project(data := disk.read(path)):
        raise Problem("This is a project, whose tables are all opened.")
    return DataFile.of_bytes(data, path.suffix, options, progress)


def read_bytes(
    data: bytes, options: ReadOptions, progress: Progress = quiet, name: str = "", suffix: str = ""
) -> Opened:
    """Read a table or a project from a file's bytes.

    A table and its graph are given `name`, while those of a project keep their own.
    """
    if looks_like_project(data):
        from slopewise.files.project.codec import decode_project

        document = decode_project(data)
        return Opened(document, (document.note,) if document.note else ())
    source = DataFile.of_bytes(data, suffix, options, progress)
    del data
    return read_source(source, options, name)


def read_pasted(text: str, options: ReadOptions, progress: Progress = quiet) -> Opened:
    return read_source(DataFile.of_text(text, options, progress), options)


def read_source(source: DataFile, options: ReadOptions, name: str = "") -> Opened:
    """Read the tables that the options choose from an open file, with a tab for each."""
    chosen = source.chosen(options)
    if len(chosen) == 1:
        sheet = chosen[0].sheet.name if options.each_with else ""  # a starter's tables go by it
        return _read(source, chosen[0], options, sheet or name)
    sheets = Counter(table.sheet.name for table in chosen if options.each_with)
    names = [t.sheet.name if sheets[t.sheet.name] == 1 else t.place for t in chosen]
    each = [_read(source, table, options, own) for table, own in zip(chosen, names, strict=True)]
    notes = (
        f"{t.place}: {' '.join(one.reading_notes)}"
        for t, one in zip(chosen, each, strict=True)
        if one.reading_notes
    )
    document = reduce(add_project, (one.document for one in each))
    pairs = tuple(pair for table in document.tables for pair in find_pairs(table.columns))
    return Opened(document, tuple(notes), options=options, pairs=pairs, has_others=True)


def _read(source: DataFile, table: Listed, options: ReadOptions, name: str) -> Opened:
    read = read_region(table.sheet, table.region, options)
    document = read.opened.document
    sheets = len(source.all_names)
    tables = len(table.sheet.regions)
    notes = []
    is_one = len(options.tables) < 2
    if sheets > 1 and is_one:
        notes.append(f"Read the sheet {table.sheet.name}, one of {sheets}.")
    if tables > 1 and is_one and not (options.cells or options.gives_lines):
        notes.append(f"Read {table.region.box}, one of {tables} tables.")
    if name := " ".join(name.split()):
        document = rename_graph(
            rename_table(document, document.tables[0].id, name), document.graphs[0].id, name
        )
    dialect = source.dialect if read.is_whole else None
    if dialect:
        separator = dialect.separator or Dialect.for_decimal(read.decimal_mark).separator
        dialect = replace(dialect, separator=separator, decimal=read.decimal_mark)
    return replace(
        read.opened,
        document=document,
        reading_notes=(*notes, *read.opened.reading_notes),
        dialect=dialect,
        has_others=sheets > 1 or tables > 1,
    )
