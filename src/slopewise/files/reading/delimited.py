"""Bytes into text, and text into rows of cells."""

import codecs
import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.model.checks import MOST_COLUMNS, MOST_ROWS, check_size
from slopewise.errors import Problem
from slopewise.files.progress import Progress
from slopewise.files.reading.aligned import split_aligned
from slopewise.files.reading.grid import AROUND_THE_TABLE, Chunk, count_values

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16-le": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac-roman": "Western (old Mac)",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_DETECTED = ["ascii", *_UNICODE, "cp1252", "cp932", "gb18030"]
_LONGEST_LINE = 60 * MOST_COLUMNS
_COLOUR_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_FULL_WIDTH = re.compile("[０-９]")
_NARROWED = str.maketrans("０１２３４５６７８９．，－＋：；　", "0123456789.,-+:; ")
_BLOCK = 1 << 16
_EVERY_BYTE = bytes(range(256))


def decode(data: bytes, encoding: str) -> tuple[str, str]:
    """Return the text of some bytes and the name of its encoding, detected if none is given."""
    import chardet

    try:
        if not encoding:
            found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_DETECTED)
            if not found["encoding"]:
                raise Problem(
                    "This is not a text file or a workbook, or else its encoding has to be given."
                )
            encoding = found["encoding"]
        return data.decode(encoding), codecs.lookup(encoding).name
    except LookupError:
        raise Problem(f"There is no text encoding called {encoding}.") from None
    except ValueError:
        raise Problem(f"The file is cut short, or is not {encoding} text.") from None


def tidy(text: str) -> str:
    """Give the text one kind of line end, and drop the invisible characters that editors leave."""
    text = _COLOUR_CODE.sub("", text) if "\x1b" in text else text
    text = text if text.isascii() or not _FULL_WIDTH.search(text) else text.translate(_NARROWED)
    for old, new in (
        ("\0", ""),
        ("\x1a", ""),
        ("\ufeff", ""),
        ("\u200b", ""),
        ("\r\n", "\n"),
        ("\r", "\n"),
    ):
        text = text.replace(old, new) if old[0] in text else text
    return text


def split(text: str, separator: str, progress: Progress) -> Iterator[Chunk]:
    """Yield the cells of a text, some rows at a time. An empty `separator` means one column."""
    blocks, done, mark = _blocks(text, progress), 0, separator or "\0"
    if len(text) > MOST_ROWS:  # refuse now, and not after reading up to the limit
        lines = text.count("\n")
        marks_a_line = 0 if mark == " " else text.count(mark) // (lines + 1)
        check_size(lines - AROUND_THE_TABLE, 1 + marks_a_line)
    for block in blocks:
        count = block.count("\n")
        if separator == " ":
            yield Chunk.of_rows(split_aligned(block.split("\n")[:-1]))
        elif rectangle := _rectangle(block, mark, count):
            yield rectangle
        else:
            # An odd number of quotes may mean that a cell runs on into the next block.
            for more in islice(blocks, 8 * (block.count('"') % 2)):
                if not (block := block + more).count('"') % 2:
                    break
            count = block.count("\n")
            try:
                rows = list(csv.reader(StringIO(block), delimiter=mark, skipinitialspace=True))
            except csv.Error:
                raise Problem(f"A quotation mark after line {done} is never closed.") from None
            if count > len(rows):
                _check_quotes(rows, separator, done)
            yield Chunk.of_rows(rows)
        done += count


def _blocks(text: str, progress: Progress) -> Iterator[str]:
    """Yield the text in blocks of whole lines, each line with its end."""
    start = 0
    while start < len(text):
        progress(start / len(text))
        stop = text.find("\n", start + _BLOCK) + 1 or len(text)
        if stop - start > _BLOCK + _LONGEST_LINE:
            raise Problem(f"A line is longer than {_LONGEST_LINE:,} characters.")
        yield text[start:stop].removesuffix("\n") + "\n" if stop == len(text) else text[start:stop]
        start = stop


def _rectangle(block: str, mark: str, count: int) -> Chunk | None:
    """Split lines with no quotes and equal numbers of cells quickly, or else return None."""
    width = block.count(mark, 0, block.index("\n")) + 1
    others = _EVERY_BYTE.translate(None, f'{mark}"\n'.encode())
    if (
        block.encode(errors="replace").translate(None, others)
        != f"{mark * (width - 1)}\n".encode() * count
    ):
        return None
    check_size(count, width)
    lines = block[:-1].replace(mark, "\n")
    cells = Cells.if_plain_lines(lines, count * width) or lines.split("\n")
    return Chunk([cells[j::width] for j in range(width)], np.full(count, width, np.int32))


def _check_quotes(rows: list[list[str]], separator: str, line: int) -> None:
    """Raise a Problem if a quoted cell runs over rows of the table, and not just over lines."""
    for row in rows:
        inside = [text for cell in row for text in cell.split("\n")[1:]]
        if any(count_values(text.strip('"').split(separator or None)) >= 2 for text in inside):
            raise Problem(f"Line {line + 1} opens a quotation mark and does not close it.")
        line += 1 + len(inside)
