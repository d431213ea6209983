"""The XML files of Logger Pro and CASSY Lab, as one table with the runs side by side."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import zip_longest
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from msgspec import Struct

from slopewise.document.cells.headings import join_heading
from slopewise.document.model.checks import check_size
from slopewise.document.names.naming import free_name
from slopewise.errors import Problem
from slopewise.files.progress import Progress
from slopewise.files.reading.grid import CHUNK, Chunk, Grid

_GAP = re.compile(r"^Z(\d{1,7}):", re.MULTILINE)


class _Channel(Struct, frozen=True):
    name: str
    unit: str
    run: str
    cells: list[str]


def is_from_a_logger(head: bytes) -> bool:
    """Whether `head`, the start of some XML, is that of a Logger Pro or CASSY Lab file."""
    return re.search(rb"<(cassylab|Document>\s*<(File|DataSet))", head, re.IGNORECASE) is not None


def read_logger(data: bytes, progress: Progress) -> tuple[Grid, tuple[str, ...]]:
    """Return a logger file's cells, and a note on any columns that it names but does not hold."""
    channels = list(_channels(BytesIO(data), len(data), progress))
    filled = [channel for channel in channels if any(channel.cells)]
    missing = dict.fromkeys(c.name for c in channels if all(c.name != f.name for f in filled))
    note = (
        f"The file holds no values for {', '.join(missing)}. If the logger's program calculates "
        "them, export a CSV file there."
    )
    return Grid(_rows(filled)), (note,) if missing else ()


def _rows(channels: list[_Channel]) -> Iterator[Chunk]:
    if not channels:
        raise Problem("This logger's file holds no readings.")
    height = max(len(c.cells) for c in channels)
    several = len({c.run for c in channels}) > 1
    check_size(height, len(channels))
    order = list(dict.fromkeys(channel.run for channel in channels))
    channels.sort(key=lambda channel: order.index(channel.run))
    yield Chunk.of_rows(
        [[join_heading(f"{c.name} {c.run}" if several else c.name, c.unit) for c in channels]]
    )
    for start in range(0, height, CHUNK):
        yield Chunk.of_rows(
            list(zip_longest(*(c.cells[start : start + CHUNK] for c in channels), fillvalue=""))
        )


def _channels(file: IO[bytes], size: int, progress: Progress) -> Iterator[_Channel]:
    """Yield the file's columns, dropping the XML once it is read so that little is ever held."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    values: list[str] = []
    runs: list[str] = []
    number = 0
    try:
        for _, element in iterparse(file, forbid_dtd=True):
            progress(file.tell() / size)
            if element.tag == "value":
                values.append((element.text or "").strip())
                element.clear()
            elif element.tag == "channel":
                number += 1
                if element.findtext("quantity") != "Index":
                    yield _of_cassy(element, f"Run {number}", values)
                values = []
            elif element.tag == "channels":
                number = 0
            elif element.tag == "DataSet":
                runs.append(free_name(_run_name(element, len(runs) + 1), runs))
                yield from _of_logger_pro(element, runs[-1])
                element.clear()
    except DefusedXmlException:
        raise Problem("This file defines XML entities, which no logger's file does.") from None
    except (ParseError, ValueError, LookupError):
        raise Problem("This logger's file is damaged or cut short.") from None


def _of_cassy(channel: Element, run: str, values: list[str]) -> _Channel:
    name = channel.findtext("symbol") or channel.findtext("quantity") or ""
    return _Channel(name.replace("&", ""), channel.findtext("unit") or "", run, values)


def _run_name(data_set: Element, number: int) -> str:
    """Return a run's name, or "Run 3" or the like if it has none or is just called Latest."""
    name = " ".join((data_set.findtext("DataSetName") or "").split())
    return f"Run {number}" if name in ("", "Latest") else name


def _of_logger_pro(data_set: Element, run: str) -> Iterator[_Channel]:
    height = 0
    for column in data_set.iter("DataColumn"):
        name = column.findtext("DataObjectName") or ""
        text = column.findtext("ColumnCells") or ""
        cells = _with_gaps(text) if _GAP.search(text) else text.strip("\n").split("\n")
        height = height or len(cells)
        if _GAP.search(text) and len(cells) != height:
            raise Problem(
                f"{name} has gaps, and its rows cannot be matched with the others. In Logger Pro, "
                "use File > Export As > CSV, and open that."
            )
        yield _Channel(name, column.findtext("ColumnUnits") or "", run, cells)


def _with_gaps(text: str) -> list[str]:
    """Split a Logger Pro column into cells, where Z3: stands for three empty ones."""
    cells: list[str] = []
    for line in text.strip("\n").split("\n"):
        if gap := _GAP.match(line):
            check_size(len(cells) + int(gap[1]), 1)
            cells += [""] * int(gap[1])
        if rest := _GAP.sub("", line):
            cells.append(rest)
    return cells
