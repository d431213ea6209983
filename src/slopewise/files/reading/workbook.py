"""The sheets of .xlsx, .xls and .ods files, as rows of text."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from io import BytesIO
from itertools import islice

from slopewise.document.cells.times import clock_text
from slopewise.document.checks import check_size
from slopewise.errors import Problem
from slopewise.files.reading.grid import CHUNK, Chunk, Progress

MOST_UNPACKED = 500_000_000
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    ValueError,
    EOFError,
    RuntimeError,
    OverflowError,
)
_SHEETS = r"xl/worksheets/[^/]+\.xml"
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


class Workbook:
    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _readable():
            self.percentages: set[str] = set()
            """The values of the cells that are formatted as percentages, which calamine hides."""
            if data.startswith(_ZIP):
                with zipfile.ZipFile(BytesIO(data)) as archive:
                    _check_unpacked(archive)
                    self.percentages = {_text(float(value)) for value in _percentages(archive)}
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)

    def named(self, name: str) -> str:
        matches = [sheet for sheet in self.sheets if sheet.casefold() == name.casefold()]
        if not matches:
            raise Problem(f"There is no sheet called {name}. It has: {', '.join(self.sheets)}.")
        return matches[0]

    def rows(self, name: str, progress: Progress) -> Iterator[Chunk]:
        with _readable():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end is None:
            return
        check_size(sheet.end[0] + 1, sheet.width)
        rows = sheet.iter_rows()
        for done in range(0, sheet.end[0] + 1, CHUNK):
            progress(done / (sheet.end[0] + 1))
            with _readable():
                chunk = [[_text(cell) for cell in row] for row in islice(rows, CHUNK)]
            if chunk:
                yield Chunk.of_rows(chunk)


@contextmanager
def _readable() -> Iterator[None]:
    from python_calamine import CalamineError

    damaged = Problem("This workbook is damaged, too large or protected by a password.")
    try:
        yield
    except (CalamineError, *_DAMAGE):
        raise damaged from None
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # from Rust, and not importable
            raise damaged from None
        raise


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
        raise Problem(f"This workbook unpacks to more than {MOST_UNPACKED // 10**6} MB.")
    for sheet in _parts(archive, _SHEETS):
        _check_extent(sheet)


def _parts(archive: zipfile.ZipFile, pattern: str) -> Iterator[bytes]:
    return (archive.read(name) for name in archive.namelist() if re.fullmatch(pattern, name))


def _percentages(archive: zipfile.ZipFile) -> Iterator[bytes]:
    for content in _parts(archive, r"content\.xml"):
        yield from re.findall(rb'value-type="percentage" office:value="([^"]+)"', content)
    for styles in _parts(archive, r"xl/styles\.xml"):
        formats = {b"9", b"10", *re.findall(rb'numFmtId="(\d+)" formatCode="[0#.]*%"', styles)}
        used = re.findall(rb'<xf [^>]*?numFmtId="(\d+)"', styles.partition(b"<cellXfs")[2])
        if numbers := b"|".join(b"%d" % i for i, one in enumerate(used) if one in formats):
            cell = rb' s="(?:%s)"(?: t="n")?>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]+)' % numbers
            for sheet in _parts(archive, _SHEETS):
                yield from re.findall(cell, sheet)


def _check_extent(sheet: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far cell could take all the memory."""
    rows = width = 0
    for cell in re.finditer(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', sheet):
        letters = cell[1]
        rows = max(rows, int(cell[2]))
        width = max(width, sum((c - 64) * 26**k for k, c in enumerate(reversed(letters))))
    check_size(rows, width)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet keeps
    if isinstance(cell, timedelta):
        return clock_text(cell.total_seconds())
    return cell.isoformat().replace("T", " ") if isinstance(cell, date | time) else str(cell)
