"""The one reader behind Open, drop, paste and the command line."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.edits.graphs import rename_graph
from slopewise.document.edits.tables import rename_table
from slopewise.errors import Problem, Question
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.project.codec import decode_project, looks_like_project
from slopewise.files.reading import delimited
from slopewise.files.reading.grid import Grid, Progress, quiet
from slopewise.files.reading.read_grid import Opened, ReadOptions, read_grid
from slopewise.files.reading.separator import SEPARATOR_LINE, find_separator
from slopewise.files.reading.unwrap import unwrap
from slopewise.files.reading.workbook import Workbook, is_workbook


def open_file(path: Path, options: ReadOptions, progress: Progress = quiet) -> Opened:
    """Read a table or a project. Raises a Problem, which may be a Question."""
    stamp = disk.stamp(path)
    opened = read_bytes(disk.read(path), options, progress, " ".join(path.stem.split()))
    return replace(opened, stamp=stamp)


def read_bytes(
    data: bytes, options: ReadOptions, progress: Progress = quiet, name: str = ""
) -> Opened:
    """A table and its graph are given `name`. Those of a project have their own."""
    if looks_like_project(data):
        document = decode_project(data)
        return Opened(document, (document.note,) if document.note else ())
    if is_workbook(data):
        return _named(_read_workbook(Workbook(data), options, progress), name)
    text, encoding = delimited.decode(data, options.encoding)
    del data
    opened = _named(read_text(text, options, progress), name)
    if opened.dialect is None:
        return opened
    ending = re.search(r"\r\n|\r|\n", text)
    dialect = replace(
        opened.dialect,
        encoding="ascii" if encoding == "utf-8" and text.isascii() else encoding,
        line_end=ending[0] if ending else "\n",
    )
    return replace(opened, dialect=dialect)


def read_text(
    text: str, options: ReadOptions, progress: Progress = quiet, *, pasted: bool = False
) -> Opened:
    text = delimited.tidy(text)
    if not text or text.isspace():
        raise Problem("The file is empty.")
    plain = unwrap(text)
    rewritten, text = plain is not text, plain
    separator = options.separator or find_separator(text, pasted=pasted)
    declared = SEPARATOR_LINE.match(text)
    if declared:
        text = "\n" + text[declared.end() :]
    grid = Grid(delimited.split(text, separator, progress))
    read = read_grid(grid, options, separator)
    if not read.is_whole or separator == " " or rewritten:
        return read.opened
    separator = separator or Dialect.for_decimal(read.decimal_mark).separator
    dialect = Dialect(separator, read.decimal_mark, declares_separator=bool(declared))
    return replace(read.opened, dialect=dialect)


def _named(opened: Opened, name: str) -> Opened:
    if not name:
        return opened
    document, name = opened.document, name.encode(errors="replace").decode()
    document = rename_table(document, document.tables[0].id, name)
    return replace(opened, document=rename_graph(document, document.graphs[0].id, name))


def _read_workbook(book: Workbook, options: ReadOptions, progress: Progress) -> Opened:
    problems = []
    for sheet in [book.named(options.sheet)] if options.sheet else book.sheets:
        try:
            opened = read_grid(Grid(book.rows(sheet, progress)), options, None).opened
        except Question:
            raise
        except Problem as problem:
            problems.append(problem)
            continue
        opened = _with_percentages(opened, book.percentages)
        notes = opened.reading_notes
        if len(book.sheets) > 1:
            notes = (f"Read the sheet {sheet}, one of {len(book.sheets)}.", *notes)
        return replace(opened, reading_notes=notes, options=replace(options, sheet=sheet))
    raise problems[0] if problems else Problem("This workbook has no sheets.")


def _with_percentages(opened: Opened, formatted: set[str]) -> Opened:
    """A cell that shows 10.2% arrives as 0.102, which is wrong under a heading in %."""
    document = opened.document
    for column in (column for column in document.columns if column.unit == "%" and formatted):
        texts = column.cells.text.tolist()
        if set(column.cells.text[~np.isnan(column.cells.numbers)].tolist()) <= formatted:
            shown = [f"{100 * float(text):.14g}" if text in formatted else text for text in texts]
            content = Measured.of(Cells.read(shown), column.unit)
            document = document.with_column(replace(column, content=content))
    return replace(opened, document=document)


def first_lines(path: Path, options: ReadOptions, count: int = 200) -> tuple[list[str], list[str]]:
    """The top of a file as it stands, and the names of its sheets, for a preview."""
    data = disk.read(path)
    if not is_workbook(data):
        text = delimited.tidy(delimited.decode(data, options.encoding)[0][: 500 * count])
        return [line[:500] for line in text.split("\n")[:count]], []
    book = Workbook(data)
    chunk = next(book.rows(options.sheet or book.sheets[0], quiet), None)
    rows = zip(*(column[:count] for column in chunk.columns), strict=True) if chunk else ()
    return ["\t".join(row) for row in rows], list(book.sheets)
