"""From a grid of cells to a document, with notes on what was skipped or assumed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from slopewise.document.cells import entry, numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import split_heading, split_uncertainty
from slopewise.document.cells.measured import Measured
from slopewise.document.column import Column, Heading
from slopewise.document.defaults import first_document
from slopewise.document.document import Document
from slopewise.document.naming import free_name
from slopewise.document.pairing import Pair, find_pairs
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.reading.find_header import Header, find_header
from slopewise.files.reading.find_table import Found, find_rows, runs_across
from slopewise.files.reading.grid import Chunk, Grid, Kind
from slopewise.presentation.wording.rounding import counted


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left empty is found from the file. Lines count from 1."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    decimal: entry.DecimalMark = ""
    dates: times.DateOrder = ""
    header_line: int | None = None
    """0 says that there is no header."""
    first_line: int | None = None
    last_line: int | None = None


@dataclass(frozen=True)
class Opened:
    document: Document
    reading_notes: tuple[str, ...] = ()
    """What was skipped, or assumed of the cells."""
    dialect: Dialect | None = None
    """How to write the file back. None if it holds anything besides the table."""
    options: ReadOptions = field(default_factory=ReadOptions)
    stamp: disk.Stamp | None = None
    pairs: tuple[Pair, ...] = ()
    """Columns that were taken as uncertainties, or could be."""

    @property
    def notes(self) -> tuple[str, ...]:
        """All that there is to say about the file."""
        headed = [c for c in self.document.columns if isinstance(c.heading, str)]
        rules = [(c.name, split_uncertainty(str(c.heading))[1]) for c in headed]
        taken = [f"Took ± {rule} from the heading of {name}." for name, rule in rules if rule]
        return (*self.reading_notes, *taken, *pairing_notes(self.pairs))


@dataclass(frozen=True)
class ReadGrid:
    opened: Opened
    decimal_mark: str
    is_whole: bool
    """Whether the table is all that the grid holds."""


def read_grid(grid: Grid, options: ReadOptions, separator: str | None) -> ReadGrid:
    header_row, first, last = (
        None if line is None else line - 1
        for line in (options.header_line, options.first_line, options.last_line)
    )
    if first is None and header_row is not None and header_row >= 0:
        first = header_row + 1
    turned = runs_across(grid) if (header_row, first, last) == (None, None, None) else []
    if turned:
        grid = Grid([Chunk.of_rows(list(zip(*turned, strict=True)))])
    found = find_rows(grid, first, last)
    header = find_header(grid, found, header_row)
    if separator == "," and not options.separator:
        _check_widths(grid, found, header)
    rows = found.rows
    unbroken = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows
    block = [grid.column(position)[unbroken] for position in header.headings]
    skipped = _skipped(grid, found, header)
    if turned:
        skipped.append("Read the rows as columns.")
    if options.decimal and separator is not None:
        thousands = entry.THOUSANDS[options.decimal]
    else:
        thousands = entry.settle(block, decimal=options.decimal, semicolons=separator == ";")
    if thousands == "." and separator is None:
        thousands = ""  # a workbook's own numbers arrive with a decimal point
    block = [entry.with_thousands(cells, thousands) for cells in block]
    dated = _with_dates(block)
    decimal, assumed = _decimal_mark(block, thousands, separator)
    columns = _columns(dated, header, options.dates)
    assumed += [f"{c.name} {c.values.note}." for c in columns if c.values.note]
    whole = not skipped and len(header.rows) <= 1 and dated == block
    document = first_document(columns)
    pairs = tuple(find_pairs(document.tables[0].columns))
    opened = Opened(document, (*skipped, *assumed), options=options, pairs=pairs)
    return ReadGrid(opened, decimal, whole)


def pairing_notes(pairs: Sequence[Pair]) -> list[str]:
    taken = [pair for pair in pairs if pair.column.uncertainty]
    others = [pair for pair in pairs if not pair.column.uncertainty]
    return [
        *_pairing(taken, "Took {} as the uncertainty of {}"),
        *_pairing(others, "{} could be the uncertainty of {}"),
    ]


def _pairing(pairs: list[Pair], words: str) -> list[str]:
    named = [(pair.uncertainty.name, pair.column.name) for pair in pairs]
    rest = "".join(f", {other} of {name}" for other, name in named[1:8])
    return [f"{words.format(*first)}{rest}." for first in named[:1]]


def _check_widths(grid: Grid, found: Found, header: Header) -> None:
    """An unquoted 1,5 or 1,234.5 between commas shifts every cell after it."""
    if not header.rows:
        return
    named = max(position for position, heading in header.headings.items() if heading) + 1
    width = max(named, int(grid.widths[header.rows[-1]]))
    if width >= grid.kinds.shape[1]:
        return
    wide = found.rows[(grid.kinds[found.rows, width - 1 : width + 1] == Kind.VALUE).all(axis=1)]
    sample = [",".join(filter(None, grid.row(row))) for row in wide[:50]]
    if not sample:
        return
    whole_numbers = not any("." in line for line in sample)
    uniform = len(wide) == len(found.rows) and len({line.count(",") for line in sample}) == 1
    grouped = all(re.search(r"(^|,)-?[1-9]\d{0,2},\d{3}(\.\d+)?(,|$)", line) for line in sample)
    doubled = sample[0].count(",") + 1 == 2 * width or any(re.search(r",0\d", s) for s in sample)
    if (doubled and whole_numbers) if uniform else (whole_numbers or grouped):
        raise Problem(
            f"Line {wide[0] + 1} has more cells than the header, so commas may stand inside "
            "its numbers as well as between them. Save the file with semicolons or tabs."
        )


def _skipped(grid: Grid, found: Found, header: Header) -> list[str]:
    filled = np.asarray(grid.kinds.any(axis=1))
    above = int(filled[: found.rows[0]].sum()) - len(header.rows)
    rest = int(filled[found.rows[0] :].sum()) - len(found.rows) - found.comments - found.summaries
    inside = int(filled[found.rows[0] : found.rows[-1]].sum()) + 1 - len(found.rows)
    where = "below" if inside <= found.comments + found.summaries else "in or below"
    counts = (
        (above, "line", " above the table"),
        (found.comments, "commented-out line", ""),
        (found.summaries, "summary row", ""),
        (rest, "line", f" {where} the table"),
    )
    parts = [f"{counted(count, noun)}{place}" for count, noun, place in counts if count > 0]
    if header.beside:
        parts.append("notes beside the table")
    return [f"Skipped {', '.join(parts)}."] if parts else []


def _with_dates(block: list[Cells]) -> list[Cells]:
    """Clock times take their day from a column of dates just before them, if it changes."""
    block = list(block)
    for position, (days, clock) in enumerate(pairwise(block)):
        dates = [suffix for suffix in days.suffixes if suffix.startswith(times.DATE)]
        timed = {times.CLOCK, times.SHORT} & set(clock.suffixes)
        if len(dates) > 1 and timed and not np.nansum(days.numbers):
            both = np.where(clock.filled, days.text + " " + clock.text, "")
            block[position + 1] = Cells.read(np.strings.strip(both).tolist())
    return block


def _decimal_mark(
    block: list[Cells], thousands: numbers.Thousands, separator: str | None
) -> tuple[str, list[str]]:
    sample = [pair for cells in block if cells.is_plain for pair in cells.marked(100)]
    sample = sample or [pair for cells in block for pair in cells.marked(100)]
    grouped = [(text, n) for text, n in sample if numbers.thousands_in(text, n)]
    marks = Counter(
        mark
        for text, _ in sample
        for mark in numbers.decimal_marks([text]) or numbers.two_way_marks(text) - {thousands}
    )
    notes = ["Read commas as decimal marks."] if marks[","] else []
    notes += [f"Read {text} as {number:.15g}." for text, number in grouped[:1]]
    by_default = thousands == "." or (separator == ";" and not thousands)
    commas = by_default if marks[","] == marks["."] else marks[","] > marks["."]
    return "," if commas else ".", notes


def _columns(block: list[Cells], header: Header, dates: times.DateOrder) -> list[Column]:
    columns: list[Column] = []
    taken: set[str] = set()
    for index, (cells, heading) in enumerate(zip(block, header.headings.values(), strict=True)):
        named, rule = split_uncertainty(heading)
        name, unit = split_heading(named)
        unnamed = "xy"[index] if len(block) <= 2 and not header.rows else f"Column {index + 1}"
        taken.add(name := free_name(name or unnamed, taken))
        spelled = heading or (Heading.BLANK if header.rows else Heading.NO_HEADER)
        columns.append(Column(index, name, unit, Measured.of(cells, unit, dates), spelled, rule))
    return columns
