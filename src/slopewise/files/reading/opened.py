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
    tables: tuple[int, ...] = ()
    """Their numbers among those of the sheet, if one is given, or else of the file."""
    cells: Box | None = None
    """A range to take, in place of a table that is found."""
    columns: tuple[str, ...] = ()
    """Names that the table should have."""
    each_with: tuple[str, ...] = ()
    """Take every table that has a column of one of these names, if any does."""

    @property
    def gives_lines(self) -> bool:
        return (self.header_line, self.first_line, self.last_line) != (None, None, None)


class Opened(Struct, frozen=True):
    document: Document
    reading_notes: tuple[str, ...] = ()
    """What was skipped, or assumed of the cells."""
    dialect: Dialect | None = None
    """How to write the file back. None if it holds anything besides the table."""
    options: ReadOptions = ReadOptions()
    stamp: disk.Stamp | None = None
    pairs: tuple[Pair, ...] = ()
    """Columns that were taken as uncertainties, or could be."""
    has_others: bool = False
    """Whether the file has more tables, or more sheets."""

    @property
    def notes_except_on_times(self) -> list[str]:
        """For readings that go into another table, which has a say in how times are read."""
        timed = {c.assumed for c in self.document.columns if isinstance(c.measured.scale, Elapsed)}
        return [note for note in self.reading_notes if note not in timed]

    @property
    def notes(self) -> tuple[str, ...]:
        """All that there is to say about the file."""
        headed = [c for c in self.document.columns if isinstance(c.heading, str)]
        rules = [(c.name, split_uncertainty(str(c.heading))[1]) for c in headed]
        taken = [f"Took ± {rule} from the heading of {name}." for name, rule in rules if rule]
        return (*self.reading_notes, *taken, *pairing_notes(self.pairs))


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
