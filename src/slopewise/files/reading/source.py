"""A file's sheets, each read only when it is needed, and choosing among their tables."""

import re
from collections.abc import Iterator

from msgspec import Struct

from slopewise.document.cells.headings import split_heading, split_uncertainty
from slopewise.errors import Problem
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.progress import Progress
from slopewise.files.reading import delimited
from slopewise.files.reading.file_kinds import FileKind, recognised
from slopewise.files.reading.grid import Grid
from slopewise.files.reading.loggers import read_logger
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.regions import Region, likeliest
from slopewise.files.reading.separator import SEPARATOR_LINE, find_separator
from slopewise.files.reading.sheet import Sheet
from slopewise.files.reading.unwrap import unwrap
from slopewise.files.reading.workbook import Workbook
from slopewise.presentation.wording.rounding import counted

_SCRAP = 6
"""With fewer rows than this, a sheet gives way to one that has three times as many."""


class Listed(Struct, frozen=True, eq=False):
    """One of a file's tables, with the sheet that it is on."""

    sheet: Sheet
    region: Region

    @property
    def place(self) -> str:
        """The table's sheet and range as text, such as "Sheet1, B3:D20"."""
        return f"{self.sheet.name}, {self.region.box}" if self.sheet.name else str(self.region.box)

    def description(self, *, with_sheet: bool = True) -> str:
        """Return a line for a list of tables, with this one's place, row count and headings."""
        headings = [heading for heading in self.region.header.headings.values() if heading]
        names = ", ".join(headings[:8]) + (" …" if headings[8:] else "")
        place = self.place if with_sheet else self.region.box
        return f"{place}, {counted(len(self.region.rows), 'row')}: {names or 'no headings'}"

    def has_column(self, name: str) -> bool:
        """Whether a column has this heading or name, in any letter case."""
        headings = self.region.header.headings.values()
        wanted = name.strip().casefold()
        for heading in headings:
            without_uncertainty = split_uncertainty(heading)[0]
            own_name = split_heading(without_uncertainty)[0]
            if wanted in (heading.casefold(), own_name.casefold()):
                return True
        return False


class DataFile:
    """An open file of data, whose sheets are parsed when they are first needed."""

    def __init__(self, options: ReadOptions, progress: Progress) -> None:
        """Start with no sheets. To open a file, use `of_bytes` or `of_text`."""
        self._options, self._progress = options, progress
        self._book: Workbook | None = None
        self._sheets: dict[str, Sheet] = {}
        self.dialect: Dialect | None = None
        """How the file is written, if it is a text file that could be written back as it was."""

    @staticmethod
    def of_bytes(data: bytes, suffix: str, options: ReadOptions, progress: Progress) -> "DataFile":
        kind, data = recognised(data, suffix)
        source = DataFile(options, progress)
        if kind is FileKind.WORKBOOK:
            source._book = Workbook(data)
        elif kind is FileKind.LOGGER:
            grid, notes = read_logger(data, progress)
            source._sheets[""] = Sheet("", grid, notes=notes)
        else:
            text, encoding = delimited.decode(data, options.encoding)
            del data
            source._read_text(text, encoding, pasted=False)
        return source

    @staticmethod
    def of_text(text: str, options: ReadOptions, progress: Progress) -> "DataFile":
        source = DataFile(options, progress)
        source._read_text(text, "utf-8", pasted=True)
        return source

    @property
    def all_names(self) -> tuple[str, ...]:
        """The names of the sheets. A file that is no workbook has one sheet, called ""."""
        return self._book.sheets if self._book else ("",)

    def _names(self, only: str) -> tuple[str, ...]:
        """Return the names of the sheets to look at, the visible ones first."""
        return (self._book.named(only),) if self._book and only else self.all_names

    def sheet(self, name: str) -> Sheet:
        if name not in self._sheets:
            assert self._book is not None
            formats, notes = self._book.formats, []
            if formats.unstored:
                notes.append(
                    f"The workbook has {counted(formats.unstored, 'formula')} with no stored "
                    "value, which come in empty. Open it in a spreadsheet, and save it."
                )
            grid = Grid(self._book.rows(name, self._progress))
            self._sheets[name] = Sheet(name, grid, None, formats, tuple(notes))
        return self._sheets[name]

    def tables(self, sheet: str = "") -> list[Listed]:
        """Return the tables of the named sheet, or of all sheets, in the order of their numbers."""
        sheets = map(self.sheet, self._names(sheet))
        return [Listed(sheet, region) for sheet in sheets for region in sheet.regions]

    def chosen(self, options: ReadOptions) -> list[Listed]:
        """Return the tables that the options ask for, or else the likeliest. Raises a Problem."""
        if options.tables:
            every = self.tables(options.sheet)
            for number in options.tables:
                if not 1 <= number <= len(every):
                    raise Problem(f"There is no table {number}: the last is {len(every)}.")
            return [every[number - 1] for number in options.tables]
        if options.cells or options.gives_lines:
            names = self._names(options.sheet)
            sheet = self.sheet(names[0]) if len(names) == 1 else self._likeliest("").sheet
            return [Listed(sheet, sheet.region_given(options))]
        listed = self.tables(options.sheet) if options.each_with else []
        if having := [one for one in listed if any(map(one.has_column, options.each_with))]:
            return having
        best = self._likeliest(options.sheet)
        if all(map(best.has_column, options.columns)):
            return [best]
        every = self.tables(options.sheet)
        wanted = [name for name in options.columns if any(one.has_column(name) for one in every)]
        having = [one for one in every if all(map(one.has_column, wanted))]
        if len(having) > 1 and not all(map(best.has_column, wanted)):
            numbers = ", ".join(str(every.index(one) + 1) for one in having)
            raise Problem(f"Tables {numbers} all have those columns. Choose one with --table.")
        return having if len(having) == 1 else [best]

    def _likeliest(self, sheet: str) -> Listed:
        best = None
        for one in self._best_of_each_sheet(sheet):
            is_hidden = self._book is not None and one.sheet.name in self._book.hidden
            if not best or (not is_hidden and _worth(one) >= 3 * _worth(best)):
                best = one
            if _worth(best) >= _SCRAP:
                break
        if not best:
            notes = [note for name in self._names(sheet)[:1] for note in self.sheet(name).notes]
            raise Problem(" ".join(["No rows of numbers were found.", *notes]))
        return best

    def _best_of_each_sheet(self, only: str) -> Iterator[Listed]:
        sheets = map(self.sheet, self._names(only))
        return (Listed(sheet, likeliest(sheet.regions)) for sheet in sheets if sheet.regions)

    def _read_text(self, text: str, encoding: str, *, pasted: bool) -> None:
        notes = []
        if not encoding.startswith("utf") and not self._options.encoding and not text.isascii():
            notes.append(
                f"Read the text as {delimited.ENCODINGS.get(encoding, encoding)} ({encoding})."
            )
        encoding = "ascii" if encoding == "utf-8" and text.isascii() else encoding
        ending = re.search(r"\r\n|\r|\n", text)
        text = delimited.tidy(text)
        if not text or text.isspace():
            raise Problem("The file is empty.")
        plain = unwrap(text)
        rewritten, text = plain is not text, plain
        separator = self._options.separator or find_separator(text, pasted=pasted)
        if declared := SEPARATOR_LINE.match(text):
            text = "\n" + text[declared.end() :]
        grid = Grid(delimited.split(text, separator, self._progress))
        self._sheets[""] = Sheet("", grid, separator, None, tuple(notes))
        if separator != " " and not rewritten:
            self.dialect = Dialect(
                separator, ".", encoding, ending[0] if ending else "\n", bool(declared)
            )


def _worth(table: Listed) -> float:
    """Score a table by its rows, which count for little in a lone column or a mere note."""
    region = table.region
    return len(region.rows) * (1 if region.is_a_table and region.numeric_columns > 1 else 0.3)
