"""The sheets of .xlsx, .xls and .ods files, as rows of text."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from io import BytesIO
from itertools import islice

from slopewise.document.cells.times import clock_text
from slopewise.document.model.checks import check_size
from slopewise.errors import Problem
from slopewise.files.progress import Progress
from slopewise.files.reading import cell_formats
from slopewise.files.reading.area import column_number
from slopewise.files.reading.cell_formats import CellFormats
from slopewise.files.reading.grid import CHUNK, Chunk, count_values

MOST_UNPACKED = 500_000_000
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    ValueError,
    EOFError,
    RuntimeError,
    OverflowError,
    LookupError,
    AssertionError,
    struct.error,
)
CellAddress = tuple[int, int]
ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Workbook:
    """An open workbook, whose `sheets` are named with the visible ones first."""

    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _readable():
            self.formats, self._has_merges = CellFormats(), data.startswith(OLE)
            if data.startswith(ZIP):
                with zipfile.ZipFile(BytesIO(data)) as archive:
                    check_unpacked(archive)
                    for sheet in cell_formats.parts(archive, cell_formats.SHEETS):
                        _check_extent(sheet)
                        self._has_merges |= b"<mergeCell" in sheet
                    self.formats = cell_formats.of_zip(archive)
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
            if data.startswith(OLE):
                self.formats = cell_formats.of_xls(data)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.hidden = {s.name for s in sheets if s.visible != SheetVisibleEnum.Visible}

    def named(self, name: str) -> str:
        """Return the exact name of a sheet named in any letter case, or raise a Problem."""
        matches = [sheet for sheet in self.sheets if sheet.casefold() == name.casefold()]
        if not matches:
            raise Problem(f"There is no sheet called {name}. It has: {', '.join(self.sheets)}.")
        return matches[0]

    def rows(self, name: str, progress: Progress) -> Iterator[Chunk]:
        """Yield the cells of the named sheet as text, some rows at a time."""
        with _readable():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
        if sheet.end is None:
            return
        check_size(sheet.end[0] + 1, sheet.end[1] + 1)
        rows, margin = sheet.iter_rows(), [""] * (sheet.end[1] + 1 - sheet.width)
        for done in range(0, sheet.end[0] + 1, CHUNK):
            progress(done / (sheet.end[0] + 1))
            with _readable():
                chunk = [margin + [_text(cell) for cell in row] for row in islice(rows, CHUNK)]
            if not done:
                _fill_merged(chunk, sheet.merged_cell_ranges if self._has_merges else [])
            if chunk:
                yield Chunk.of_rows(chunk)


def _fill_merged(rows: list[list[str]], merges: list[tuple[CellAddress, CellAddress]]) -> None:
    """Copy a setting that is merged down beside its repeats into each row, but not their mean."""
    filled: set[CellAddress] = set()
    for (top, left), (bottom, right) in sorted(merges, key=lambda merge: merge[0][::-1]):
        if left != right or bottom >= len(rows) or left >= len(rows[top]):
            continue
        leads = all(not rows[top][at] or (top, at) in filled for at in range(left))
        if leads and count_values(rows[top][left + 1 :]):
            for row in range(top, bottom + 1):
                rows[row][left] = rows[top][left]
                filled.add((row, left))


@contextmanager
def _readable() -> Iterator[None]:
    from python_calamine import CalamineError
    from xlrd import XLRDError
    from xlrd.compdoc import CompDocError

    damaged = Problem("This workbook is damaged, too large or protected by a password.")
    try:
        yield
    except (CalamineError, XLRDError, CompDocError, *DAMAGE):
        raise damaged from None
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # from Rust, and not importable
            raise damaged from None
        raise


def check_unpacked(archive: zipfile.ZipFile) -> None:
    """Raise a Problem if the archive would unpack to more than `MOST_UNPACKED` bytes."""
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
        raise Problem(f"This file unpacks to more than {MOST_UNPACKED // 10**6} MB.")


def _check_extent(sheet: bytes) -> None:
    """Raise a Problem if a cell lies so far out that the sheet's rectangle would fill memory."""
    rows = width = 0
    for cell in re.finditer(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', sheet):
        rows = max(rows, int(cell[2]))
        width = max(width, column_number(cell[1].decode()))
    check_size(rows, width)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet keeps
    if isinstance(cell, timedelta):
        return clock_text(cell.total_seconds())
    return cell.isoformat().replace("T", " ") if isinstance(cell, date | time) else str(cell)
