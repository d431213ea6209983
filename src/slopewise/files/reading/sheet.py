"""One sheet of a workbook, or the whole of any other file, with the tables on it."""

from functools import cached_property

from msgspec import Struct

from slopewise.errors import Problem
from slopewise.files.reading.area import Area
from slopewise.files.reading.cell_formats import CellFormats
from slopewise.files.reading.find_rows import find_rows
from slopewise.files.reading.grid import Grid
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.regions import Region, find_regions


class Sheet(Struct, frozen=True, eq=False, dict=True):
    """The cells of one sheet, with what is known of how they were stored."""

    name: str
    grid: Grid
    separator: str | None = None
    """The character between the cells of a text file, or None for any other kind of file."""
    formats: CellFormats | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def regions(self) -> list[Region]:
        """The tables that were found on the sheet, in reading order."""
        try:
            return find_regions(self.grid)
        except Problem:
            return []

    def region_given(self, options: ReadOptions) -> Region:
        """Return the table that the options mark out, by a range of cells or by line numbers."""
        if options.cells:
            area = Area(self.grid, options.cells)
            if not area.kinds.size:
                raise Problem(f"There is nothing in {options.cells}.")
            return Region.across(area) or Region.of(area, find_rows(area, last=area.height - 1))
        header, first, last = (
            None if line is None else line - 1
            for line in (options.header_line, options.first_line, options.last_line)
        )
        if first is None and header is not None and header >= 0:
            first = header + 1
        return Region.of(Area(self.grid), find_rows(Area(self.grid), first, last), header)
