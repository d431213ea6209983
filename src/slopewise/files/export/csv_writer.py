"""Writing tables as CSV, for this program and for spreadsheets."""

import codecs
import csv
import re
from collections.abc import Iterator, Sequence
from io import StringIO

import numpy as np
from msgspec import Struct

from slopewise.document.cells import numbers
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import join_heading
from slopewise.document.model.column import Column, Heading
from slopewise.files.progress import Progress, quiet

_CHUNK = 20_000
_RUNS = re.compile(r"'*[-=+@]")
_ONE_MARK = re.compile(r"[-+]?[0-9]+[.,][0-9]+(?:[eE][-+]?[0-9]+)?")
_HARMLESS = re.compile(r"[-+][\d.,]*(?:[eE][-+]?\d+)?")


class Dialect(Struct, frozen=True):
    """How a CSV file is written. The default suits a spreadsheet that uses decimal points."""

    separator: str = ","
    decimal: str = "."
    encoding: str = "utf-8-sig"
    line_end: str = "\r\n"
    declares_separator: bool = False

    @staticmethod
    def for_decimal(mark: str) -> "Dialect":
        """Return the dialect of spreadsheets with this decimal mark: semicolons go with a comma."""
        return Dialect(";", ",") if mark == "," else Dialect()


def as_text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return "'" + text if _RUNS.match(text) and not _HARMLESS.fullmatch(text) else text


def spelled(cells: Cells, decimal: str) -> list[str]:
    """Return the cells as typed, but with one decimal mark, and safe to open in a spreadsheet."""
    texts: list[str] = cells.text.tolist()
    joined = "".join(texts)
    other, grouped = {".": ",", ",": "."}[decimal], set(cells.grouped_rows())
    marked = [row for row, text in enumerate(texts) if other in text] if other in joined else []
    for row in grouped.union(marked):
        if row not in grouped and _ONE_MARK.fullmatch(texts[row]):
            texts[row] = texts[row].replace(other, decimal)
        elif not np.isnan(cells.numbers[row]):
            texts[row] = numbers.respell(texts[row], cells.numbers[row], decimal)
    plain = not np.isnan(cells.numbers).any() and not re.search(r"[^-+.,\deE]", joined)
    return texts if plain else [as_text(text) for text in texts]


def heading(column: Column) -> str:
    """Return a column's heading as its file had it, or else made from its name and unit."""
    if column.heading is Heading.BLANK:
        return ""
    own = column.heading if isinstance(column.heading, str) else None
    return as_text((own or join_heading(column.name, column.unit)).strip())


def lines(rows: Sequence[Sequence[str]], separator: str, line_end: str = "\n") -> str:
    """Join rows of cells into CSV text, with quotes where they are needed."""
    out = StringIO()
    csv.writer(out, delimiter=separator, lineterminator=line_end).writerows(rows)
    return out.getvalue()


def encode_csv(
    columns: Sequence[Column], dialect: Dialect, progress: Progress = quiet
) -> Iterator[bytes]:
    """Yield the bytes of a CSV file of these columns, a block of rows at a time."""
    encoder = codecs.getincrementalencoder(_encoding(columns, dialect.encoding))()
    top = f"sep={dialect.separator}{dialect.line_end}" if dialect.declares_separator else ""
    if any(column.heading is not Heading.NO_HEADER for column in columns):
        top += lines([[heading(column) for column in columns]], dialect.separator, dialect.line_end)
    yield encoder.encode(top)
    count = len(columns[0].cells)
    for start in range(0, count, _CHUNK):
        progress(start / count)
        block = [spelled(c.cells[start : start + _CHUNK], dialect.decimal) for c in columns]
        rows = list(zip(*block, strict=True))
        yield encoder.encode(lines(rows, dialect.separator, dialect.line_end))


def _encoding(columns: Sequence[Column], wanted: str) -> str:
    """Return `wanted` if it can hold the text, or else UTF-8 with the mark that Excel needs."""
    try:
        for column in columns:
            "".join([heading(column), *column.cells.text.tolist()]).encode(wanted)
    except UnicodeEncodeError:
        return "utf-8-sig"
    return wanted
