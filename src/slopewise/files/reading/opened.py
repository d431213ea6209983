"""How a file is to be read, and what came of it."""

from collections.abc import Sequence

from msgspec import Struct

from slopewise.document.cells import times
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.cells.headings import split_uncertainty
from slopewise.document.model.document import Document
from slopewise.document.suggest import entry
from slopewise.document.suggest.pairing import Pair
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.reading.area import Box


class ReadOptions(Struct, frozen=True):
    """Choices on how to read a file. What is left empty is detected, and lines count from 1."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    decimal: entry.DecimalMark = ""
    dates: times.DateOrder = ""
    header_line: int | None = None
    """The line that holds the names of the columns, or 0 if there is no header."""
    first_line: int | None = None
    last_line: int | None = None
    tables: tuple[int, ...] = ()
    """The tables to take, numbered from 1 within the sheet if one is given, or else the file."""
    cells: Box | None = None
    """A range of cells to take, in place of a table that is found."""
    columns: tuple[str, ...] = ()
    """The names of columns that the table should have, which help to choose it."""
    each_with: tuple[str, ...] = ()
    """Take every table that has a column of one of these names, if any does."""

    @property
    def gives_lines(self) -> bool:
        return (self.header_line, self.first_line, self.last_line) != (None, None, None)


class Opened(Struct, frozen=True):
    """The document that was read from a file, with what there is to say about the reading."""

    document: Document
    reading_notes: tuple[str, ...] = ()
    """Sentences on what was skipped, or assumed of the cells."""
    dialect: Dialect | None = None
    """How to write the file back, or None if it holds anything besides the table."""
    options: ReadOptions = ReadOptions()
    stamp: disk.Stamp | None = None
    pairs: tuple[Pair, ...] = ()
    """The columns that were taken as the uncertainties of others, or could be."""
    has_others: bool = False
    """Whether the file has more tables, or more sheets."""

    @property
    def notes_except_on_times(self) -> list[str]:
        """The reading notes without those on times, for rows that go into another table.

        That table has a say in how their times are read.
        """
        timed = {c.assumed for c in self.document.columns if isinstance(c.measured.scale, Elapsed)}
        return [note for note in self.reading_notes if note not in timed]

    @property
    def notes(self) -> tuple[str, ...]:
        """Every note on the file, both on its reading and on the uncertainties found in it."""
        headed = [c for c in self.document.columns if isinstance(c.heading, str)]
        rules = [(c.name, split_uncertainty(str(c.heading))[1]) for c in headed]
        taken = [f"Took ± {rule} from the heading of {name}." for name, rule in rules if rule]
        return (*self.reading_notes, *taken, *pairing_notes(self.pairs))


def pairing_notes(pairs: Sequence[Pair]) -> list[str]:
    """Return sentences on which columns were taken as uncertainties, and which could be."""
    taken = [pair for pair in pairs if pair.column.uncertainty]
    others = [pair for pair in pairs if not pair.column.uncertainty]
    return [
        *_pairing(taken, "Took {} as the uncertainty of {}"),
        *_pairing(others, "{} could be the uncertainty of {}"),
    ]


def _pairing(pairs: list[Pair], words: str) -> list[str]:
    named = [(pair.uncertainty.name, pair.column.name) for pair in pairs]
    if not named:
        return []
    rest = "".join(f", {other} of {name}" for other, name in named[1:8])
    return [f"{words.format(*named[0])}{rest}."]
