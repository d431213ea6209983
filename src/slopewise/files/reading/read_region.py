"""From one table on a sheet to a document, with notes on what was skipped or assumed."""

import re
from collections import Counter

import numpy as np
from msgspec import Struct

from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import split_heading, split_uncertainty
from slopewise.document.cells.measured import Measured
from slopewise.document.model.checks import check_size
from slopewise.document.model.column import Column, Heading
from slopewise.document.names.naming import free_name
from slopewise.document.suggest import entry
from slopewise.document.suggest.defaults import first_document
from slopewise.document.suggest.pairing import find_pairs
from slopewise.errors import Problem
from slopewise.files.reading import mending
from slopewise.files.reading.find_header import Header
from slopewise.files.reading.grid import Kind
from slopewise.files.reading.opened import Opened, ReadOptions
from slopewise.files.reading.regions import Region
from slopewise.files.reading.sheet import Sheet
from slopewise.maths.units.unit import Unit
from slopewise.presentation.wording.rounding import counted
from slopewise.structs import replace


class ReadRegion(Struct, frozen=True):
    """One table as it was read, with what is needed to write it back in the same style."""

    opened: Opened
    decimal_mark: str
    is_whole: bool
    """Whether the table is all that the sheet holds, as it stands there."""


def read_region(sheet: Sheet, region: Region, options: ReadOptions) -> ReadRegion:
    """Turn one table on a sheet into a document, settling its decimal marks, units and times."""
    separator, headings = sheet.separator, list(region.header.headings.values())
    if separator == "," and not (options.separator or region.turned_from):
        _check_widths(region)
    check_size(len(region.rows), len(headings))
    block = [region.cells(position) for position in region.header.headings]
    if options.decimal and separator is not None:
        thousands = entry.THOUSANDS[options.decimal]
    else:
        thousands = entry.settle(block, decimal=options.decimal, semicolons=separator == ";")
    if thousands == "." and separator is None:
        thousands = ""  # a workbook's own numbers arrive with a decimal point
    block = [entry.with_thousands(cells, thousands) for cells in block]
    decimal, assumed = _decimal_mark(block, thousands, separator)
    shown = [
        mending.as_shown(*column, sheet.formats) for column in zip(block, headings, strict=True)
    ]
    mended = mending.with_dates([one.cells for one in shown])
    two_fields = [one.two_fields for one in shown]
    columns = _with_segments(_columns(mended, two_fields, region.header, options.dates), region)
    assumed += [one.note for one in shown if one.note]
    assumed += [column.assumed for column in columns if column.assumed]
    if timed := _with_time_axis(columns, region):
        columns = timed
        assumed.append(f"{timed[-1].name} comes from the start and the increment.")
    if region.found.segments:
        assumed.append(f"Its parts are fitted as one, until you split it by {columns[-1].name}.")
    skipped = ["Read the rows as columns."] if region.turned_from else _skipped(sheet, region)
    unaltered = mended == block and len(columns) == len(block) and not timed and not region.members
    alone = len(sheet.regions) == 1 and not skipped and len(region.header.rows) <= 1
    document = first_document(columns, time=columns[-1] if timed else None)
    pairs = tuple(find_pairs(document.tables[0].columns))
    opened = Opened(document, (*skipped, *sheet.notes, *assumed), options=options, pairs=pairs)
    return ReadRegion(opened, decimal, alone and unaltered)


def _check_widths(region: Region) -> None:
    """Raise a Problem if an unquoted 1,5 or 1,234.5 seems to have shifted the cells after it."""
    area, found, header = region.area, region.found, region.header
    if not any(header.headings.values()):
        return
    named = max(position for position, heading in header.headings.items() if heading) + 1
    width = max(named, int(area.grid.widths[area.box.top + header.rows[-1]]) - area.box.left)
    if width >= area.width:
        return
    wide = found.rows[(area.kinds[found.rows, width - 1 : width + 1] == Kind.VALUE).all(axis=1)]
    sample = [",".join(filter(None, area.row(row))) for row in wide[:50]]
    if not sample:
        return
    whole_numbers = not any("." in line for line in sample)
    uniform = len(wide) == len(found.rows) and len({line.count(",") for line in sample}) == 1
    grouped = all(re.search(r"(^|,)-?[1-9]\d{0,2},\d{3}(\.\d+)?(,|$)", line) for line in sample)
    doubled = sample[0].count(",") + 1 == 2 * width or any(re.search(r",0\d", s) for s in sample)
    is_shifted = (doubled and whole_numbers) if uniform else (whole_numbers or grouped)
    if is_shifted:
        line = area.box.top + wide[0] + 1
        raise Problem(
            f"Line {line} has more cells than the header, so commas may stand inside "
            "its numbers as well as between them. Save the file with semicolons or tabs."
        )


def _skipped(sheet: Sheet, region: Region) -> list[str]:
    """Return a note that counts what the sheet holds outside its tables, if there is anything."""
    rest, box, found = sheet.grid.kinds != Kind.EMPTY, region.box, region.found
    for other in (other for other in sheet.regions if not other.box.overlaps(box)):
        rest[other.box.slices] = False
    own = [region.area.box.left + position for position in region.header.headings]
    beside = any(rest[region.rows, j].any() for j in range(rest.shape[1]) if j not in own)
    lines = np.asarray(rest.any(axis=1))
    lines[region.rows] = False
    for rows in (region.header.rows, found.summaries, found.settings, list(found.segments)):
        lines[np.array(rows, int) + region.area.box.top] = False
    inside = int(lines[region.rows[0] : box.bottom].sum()) > found.comments
    counts = (
        (int(lines[: region.rows[0]].sum()), "line", " above the table"),
        (found.comments, "commented-out line", ""),
        (len(found.summaries), "summary row", ""),
        (len(found.settings), "row", " of settings"),
        (
            int(lines[region.rows[0] :].sum()) - found.comments,
            "line",
            " in or below the table" if inside else " below the table",
        ),
    )
    parts = [f"{counted(count, noun)}{place}" for count, noun, place in counts if count > 0]
    if beside:
        parts.append("notes beside the table")
    return [f"Skipped {', '.join(parts)}."] if parts else []


def _with_segments(columns: list[Column], region: Region) -> list[Column]:
    """Add a column of the lines that stood between the table's parts, so it can be split."""
    if not (segments := region.found.segments):
        return columns
    which = np.searchsorted(list(segments), region.found.rows) - 1
    name = free_name("segment", [column.name for column in columns])
    cells = Cells.read(list(segments.values())).take(which)
    return [*columns, Column(len(columns), name, "", Measured.of(cells))]


def _with_time_axis(columns: list[Column], region: Region) -> list[Column]:
    """Return the columns and a new one of time, if the lines above give a start and an increment.

    The list is empty if they do not, or if a column already serves as the time.
    """
    first, grid = int(region.rows[0]), region.area.grid
    axis = mending.sampling([grid.row(row) for row in range(max(0, first - 40), first)])
    filled = [column for column in columns if column.cells.filled.any()]
    if not axis or any(Unit.parse(c.values.unit).factor_to(Unit.of("s")) for c in filled):
        return []
    numbers = filled[0].values.numbers
    if not (np.diff(numbers) == 1).all():
        if (np.diff(numbers) > 0).all():
            return []
        numbers = np.arange(len(numbers), dtype=float)
    exact = np.round(axis[0] / axis[1] + numbers, 9) * axis[1]
    name = free_name("time", [column.name for column in filled])
    time = Column(0, name, "s", Measured.of(Cells.of_numbers(exact), "s"))
    return [replace(column, id=index) for index, column in enumerate([*filled, time])]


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


def _columns(
    block: list[Cells], two_fields: list[times.TwoFields], header: Header, dates: times.DateOrder
) -> list[Column]:
    columns: list[Column] = []
    taken: set[str] = set()
    for index, (cells, heading) in enumerate(zip(block, header.headings.values(), strict=True)):
        named, rule = split_uncertainty(heading)
        name, unit = split_heading(named)
        if mending.says_minutes_and_seconds(named) and ":" not in unit:
            name, unit = mending.without_the_format(named) or name, "min:s"
        unnamed = "xy"[index] if len(block) <= 2 and not header.rows else f"Column {index + 1}"
        name = free_name(name or unnamed, taken)
        taken.add(name)
        spelled = heading or (Heading.BLANK if header.rows else Heading.NO_HEADER)
        content = Measured.of(cells, two_fields[index] or unit, dates)
        columns.append(Column(index, name, unit, content, spelled, rule))
    return columns
