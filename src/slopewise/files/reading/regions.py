"""Every table on a sheet.

The sheet is cut along its empty columns and rows, again and again, until each piece holds one
thing. Pieces that stand side by side and belong together, as runs do, are then joined.
"""

import re
from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import islice, pairwise
from operator import or_

import numpy as np
from msgspec import Struct

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import split_heading
from slopewise.errors import Problem
from slopewise.files.reading.area import Area, Box
from slopewise.files.reading.find_header import Header, find_header
from slopewise.files.reading.find_rows import Found, find_blocks, find_rows
from slopewise.files.reading.grid import Chunk, Grid, Kind
from slopewise.maths.arrays import Indexes, Mask
from slopewise.maths.units.unit import is_surely_a_unit
from slopewise.structs import replace

MOST_PIECES = 2000
_DEEPEST = 60


class Region(Struct, frozen=True, eq=False, dict=True):
    """A table, and the area in which it was found."""

    area: Area
    found: Found
    header: Header
    members: tuple["Region", ...] = ()
    """The regions side by side that were joined into this one. Each has only its own rows."""

    turned_from: Box | None = None
    """The table's place on the sheet if it was typed across the page. `area` is then a copy."""

    @staticmethod
    def across(area: Area) -> "Region | None":
        """Read an area of a few rows, each a name and then its readings, as a table of columns.

        The result is None if the area is not laid out like that.
        """
        if area.height > 40:
            return None
        values = (area.kinds == Kind.VALUE).sum(1)
        words = (area.kinds >= Kind.TEXT).sum(1)
        rows = np.flatnonzero(values)
        gaps = np.flatnonzero(np.diff(rows) > 1)
        if gaps.size and values[rows[gaps[0] + 1 :]].max() < 2:
            rows = rows[: gaps[0] + 1]  # less the results below it
        if len(rows) < 2 or (len(rows) > values[rows].min() and words.max() <= 2):
            return None
        used = np.flatnonzero(area.kinds[rows].any(axis=0))
        left, right = int(used[0]), int(used[-1]) + 1
        is_named = np.isin(area.kinds[rows, left], (Kind.TEXT, Kind.SUMMARY, Kind.EXTREME)).all()
        if not is_named or (words[rows] != 1).any() or values[rows].min() < 3:
            return None
        lines = [area.row(row)[left:right] for row in rows.tolist()]
        if words.max() > 2:  # it has headings, which name trials if the rows have the units
            stated = (split_heading(line[0])[1] for line in lines)
            units = {unit for unit in stated if is_surely_a_unit(unit)}
            rows = np.append(rows[0] - 1, rows)
            corner, *trials = area.row(max(0, rows[0]))[left:right]
            if len(units) < 2 or rows[0] < 0 or any(split_heading(t)[1] or not t for t in trials):
                return None
            lines.insert(0, [corner or "trial", *trials])
        copy = Area(Grid([Chunk.of_rows(list(zip(*lines, strict=True)))]))
        place = area.rows(int(rows[0]), int(rows[-1]) + 1).columns(left, right).box
        return replace(Region.of(copy, find_rows(copy, first=1), 0), turned_from=place)

    @staticmethod
    def of(area: Area, found: Found, header_row: int | None = None) -> "Region":
        return Region(area, found, find_header(area, found, header_row))

    @cached_property
    def box(self) -> Box:
        """The rectangle that the table takes up on the sheet, with its heading."""
        if self.turned_from:
            return self.turned_from
        corner = self.area.box
        rows = self.found.rows
        columns = list(self.header.headings)
        top, bottom = min([*self.header.rows, int(rows[0])]), int(rows[-1]) + 1
        return Box(
            corner.top + top,
            corner.top + bottom,
            corner.left + columns[0],
            corner.left + columns[-1] + 1,
        )

    @property
    def rows(self) -> Indexes:
        """The rows of measurements, counted from the top of the grid and not of the area."""
        return self.found.rows + self.area.box.top

    @property
    def is_headed(self) -> bool:
        return any(self.header.headings.values())

    @cached_property
    def numeric_columns(self) -> int:
        """The number of columns that hold at least two numbers in their first 500 rows."""
        sample = self.area.kinds_in(self.found.rows[:500])[:, list(self.header.headings)]
        return int(((sample == Kind.VALUE).sum(axis=0) > 1).sum())

    @property
    def is_a_table(self) -> bool:
        """Whether it is large enough for a table, and not a note or a list of constants."""
        count = len(self.found.rows)
        if self.numeric_columns > 1:
            return count >= (2 if self.is_headed else 3)
        if self.is_headed and self.header.headings.get(int(self.found.core[0])):
            return count >= 3
        return count >= 5 and len(self.header.headings) == 1

    def cells(self, position: int) -> Cells:
        """Return the table's cells in the column at this position in the area."""
        rows, on_sheet = self.found.rows, self.area.box.left + position
        cells = self.area.column(position)
        for member in self.members:
            if member.area.box.left <= on_sheet < member.area.box.right:
                own = np.isin(self.rows, member.rows, kind="table")
                return cells.take(np.where(own, rows, -1))
        return cells[slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows]


def find_regions(grid: Grid) -> list[Region]:
    """Return a sheet's tables in reading order or, if nothing looks like one, the best there is."""
    pieces = list(islice(_pieces(Area(grid), 0), MOST_PIECES))
    pieces.sort(key=lambda piece: (piece.box.left, piece.box.top))
    tables = [region for region in _with_neighbours_joined(pieces) if region.is_a_table]
    tables.sort(key=lambda region: (region.box.top, region.box.left))
    return tables or [Region.of(Area(grid), find_rows(Area(grid)))]


def likeliest(regions: list[Region]) -> Region:
    """Return the region that is likeliest to be the main table.

    Among those at least half as long as the longest, it is the one nearest the top left corner,
    with headings if possible.
    """
    regions = [
        region for region in regions if region.numeric_columns > 1 and len(region.rows) > 2
    ] or regions
    longest = max(len(region.rows) for region in regions)
    large = [region for region in regions if 2 * len(region.rows) >= longest]
    return min(large, key=lambda one: (not one.is_headed, one.box.top + 2 * one.box.left))


def _pieces(area: Area, depth: int) -> Iterator[Region]:
    values = area.kinds == Kind.VALUE
    if not values.any():
        return
    can_go_deeper = depth < _DEEPEST
    parts = (_strips(area, values) or _bands(area, values)) if can_go_deeper else []
    if not parts and (turned := Region.across(area)):
        yield turned
    elif not parts:
        try:
            blocks = find_blocks(area)
        except Problem:
            return
        ends = [
            int(block.rows[-1]) + 1 + len(block.summaries[block.summaries > block.rows[-1]])
            for block in blocks
        ]
        if len(blocks) == 1 or not can_go_deeper:
            region = Region.of(area, blocks[0])
            yield region
            parts = [area.rows(0, region.box.top - area.box.top), area.rows(ends[0], area.height)]
        else:
            parts = [area.rows(*rows) for rows in pairwise([0, *ends[:-1], area.height])]
    if can_go_deeper:
        for part in parts:
            yield from _pieces(part, depth + 1)


def _strips(area: Area, values: Mask) -> list[Area]:
    """Cut an area at empty columns. Only rows with numbers, or just above them, bridge a gap."""
    bridging = np.asarray(values.any(axis=1))
    bridging[:-1] |= bridging[1:]
    used = np.array([column[bridging].any() for column in area.kinds.T])
    starts = np.flatnonzero(used & ~np.append(False, used[:-1]))
    numeric = np.logical_or.reduceat(values.any(axis=0), starts)
    cuts = starts[numeric][1:].tolist()  # a strip of mere text stays with its neighbour
    return [area.columns(*ends) for ends in pairwise([0, *cuts, area.width])] if cuts else []


def _bands(area: Area, values: Mask) -> list[Area]:
    """Cut an area at the empty rows after which the numbers stand in other columns."""
    filled = np.asarray(area.kinds.any(axis=1))
    edges = np.flatnonzero(np.diff(filled, prepend=False, append=False))
    starts, stops = edges[::2], edges[1::2]
    used = np.logical_or.reduceat(values, starts)
    numeric = np.flatnonzero(used.any(axis=1))
    cuts, above = [], used[numeric[0]]
    for at in np.flatnonzero((used[numeric[1:]] != used[numeric[:-1]]).any(axis=1)).tolist():
        band, end_of_last = numeric[at + 1], int(stops[numeric[at]])
        first = starts[band] + int(values[starts[band] : stops[band]].any(axis=1).argmax())
        words = (area.kinds[end_of_last:first][:, used[band]] >= Kind.TEXT).sum(axis=1)
        headed = words.max(initial=0) >= min(2, used[band].sum())
        is_elsewhere = (used[band] & ~above).sum() > 1 or not (used[band] & above).any()
        own, last = used[band], used[numeric[at]]
        is_unlike = (own ^ last).sum() >= max(2, (own | last).sum() / 3)
        is_long = stops[band] - first > 2 and (own & ~last).any()
        if headed or is_elsewhere or (is_unlike and (is_long or starts[band] - end_of_last > 1)):
            cuts.append(end_of_last)
            above = used[band]
        above = above | used[band]
    return [area.rows(*ends) for ends in pairwise([0, *cuts, area.height])] if cuts else []


def _with_neighbours_joined(pieces: list[Region]) -> Iterator[Region]:
    """Join the pieces that belong side by side. They must come in order from left to right."""
    groups: list[list[Region]] = []
    for piece in pieces:
        group = next((group for group in groups if _belongs_beside(group[-1], piece)), None)
        if group:
            group.append(piece)
        else:
            groups.append([piece])
    return (_joined(group) if len(group) > 1 else group[0] for group in groups)


def _belongs_beside(left: Region, right: Region) -> bool:
    """Whether `right` is the next run, or the rest of a table that has an empty column in it."""
    gap = right.box.left - left.box.right
    same_start = left.rows[0] == right.rows[0] or (
        left.is_headed and right.is_headed and left.box.top == right.box.top
    )
    if not 0 <= gap <= 2 or not same_start or left.turned_from or right.turned_from:
        return False
    if left.is_headed and _stems(left) == _stems(right):
        return True
    if left.is_headed != right.is_headed:
        return gap == 1 and np.array_equal(left.rows, right.rows)
    lone = min(len(left.header.headings), len(right.header.headings)) == 1
    last = left.rows[-1], left.area.box.top + left.found.summaries.max(initial=0)
    return gap <= 1 and (lone if left.is_headed else right.rows[-1] in last)


def _stems(region: Region) -> list[str]:
    return [re.sub(r"[\d\s]+", "", heading) for heading in region.header.headings.values()]


def _joined(members: list[Region]) -> Region:
    """Join regions side by side. A row of means under one is dropped from all, except in runs."""
    first = members[0]
    area = Area(first.area.grid, reduce(or_, (member.area.box for member in members)))
    rows = reduce(np.union1d, (member.rows for member in members))
    summaries = np.concatenate([member.found.summaries + member.area.box.top for member in members])
    if any(_stems(member) != _stems(first) for member in members):
        rows = np.setdiff1d(rows, summaries)
    core = np.concatenate([m.found.core + m.area.box.left - area.box.left for m in members])
    found = replace(
        first.found,
        core=core,
        rows=rows - area.box.top,
        summaries=np.unique(summaries) - area.box.top,
        segments={},
    )
    header = find_header(area, found)
    own = {
        m.area.box.left - area.box.left + j: text
        for m in members
        for j, text in m.header.headings.items()
    }
    headings = {position: header.headings.get(position) or text for position, text in own.items()}
    return Region(area, found, replace(header, headings=headings), tuple(members))
