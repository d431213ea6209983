"""Which column of a table each pasted column goes to."""

from collections.abc import Mapping, Sequence
from itertools import count

from msgspec import Struct

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import split_heading
from slopewise.document.cells.measured import Measured
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.rows import Rows
from slopewise.document.model.table import Table
from slopewise.document.names.naming import namesake

ChosenPlaces = Mapping[int, int | None]
"""For pasted columns that were asked about, by their index: a position, or None for a new one."""


class PastedCells(Struct, frozen=True):
    """Cells on their way into a table."""

    columns: Sequence[Cells | Measured]
    """The cells of each column. Those that were copied from a table come with their meaning."""
    headings: Sequence[str] = ()
    marks: Sequence[Mapping[int, Rows]] = ()
    """For each copied column, the rows of it that each series left out, by the series' id."""

    @property
    def cells(self) -> list[Cells]:
        return [c.cells if isinstance(c, Measured) else c for c in self.columns]

    @property
    def names(self) -> list[str]:
        return [split_heading(heading)[0] for heading in self.headings]

    def with_headings_as_cells(self) -> "PastedCells":
        pairs = zip(self.headings, self.cells, strict=True)
        return PastedCells([Cells.join([Cells.read([first]), rest]) for first, rest in pairs])


def places(table: Table, position: int, block: PastedCells, chosen: ChosenPlaces) -> list[int]:
    """Return the position in `table` for each pasted column.

    A column goes where it was `chosen` to, or to the column of its name. The rest fill up from
    `position`.
    """
    found = _namesakes(table, position, block)
    for index, place in chosen.items():
        found[index] = place
    free = (place for place in count(position) if place not in found)
    if chosen or any(place is not None for place in found):
        free = (p for p in free if p >= len(table.columns) or _is_blank(table.columns[p]))
    new = count(len(table.columns))
    for index, place in enumerate(found):
        if place is None:
            found[index] = next(p for p in (new if index in chosen else free) if p not in found)
    return [place for place in found if place is not None]


def next_doubt(
    table: Table, position: int, block: PastedCells, chosen: ChosenPlaces
) -> tuple[int, list[int]] | None:
    """Return the next pasted column to ask the student about, or None if there is no doubt.

    The result is the index of a pasted column with no namesake, and the positions of the columns
    that it might stand for.
    """
    if len(block.headings) < 2 or _goes_beside(table, position, block):
        return None
    found = _namesakes(table, position, block)
    formulas = any(column.formula for column in table.columns)
    if is_unnamed(table) and set(found) == {None}:
        return None
    candidates = [
        place
        for place, column in enumerate(table.columns)
        if place not in (*found, *chosen.values())
        and column.is_entered
        and (column.cells.filled.any() or (formulas and not table.row_count))
    ]
    doubtful = [index for index, place in enumerate(found) if place is None and index not in chosen]
    return (doubtful[0], candidates) if doubtful and candidates else None


def may_be_a_reading(table: Table, row: int, position: int, block: PastedCells) -> bool:
    """Whether the word at the top of a lone column could stand for a reading, as "spilt" might."""
    if len(block.headings) != 1:
        return False
    name, unit = split_heading(block.headings[0])
    if unit or namesake(table.names, name) is not None:
        return False
    fills_the_table = len(block.columns[0]) + 1 == table.row_count
    return row > 0 or fills_the_table or not _is_blank(table.columns[position])


def is_unnamed(table: Table) -> bool:
    """Whether its columns are still the x and y of a new table."""
    return table.names == Document().tables[0].names


def _namesakes(table: Table, position: int, block: PastedCells) -> list[int | None]:
    if not block.headings or _goes_beside(table, position, block):
        return [None] * len(block.columns)
    found: list[int | None] = []
    for name in block.names:
        place = namesake(table.names, name)
        found.append(None if place in found else place)
    return found


def _goes_beside(table: Table, position: int, block: PastedCells) -> bool:
    """Whether the cursor is in an empty column that is meant for a second run."""
    named = position in (namesake(table.names, name) for name in block.names)
    return table.row_count > 0 and _is_blank(table.columns[position]) and not named


def _is_blank(column: Column) -> bool:
    return column.is_entered and not column.cells.filled.any()
