"""Pasting a block of cells, which may have headings, into a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from slopewise.document import models
from slopewise.document.cells import numbers
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import split_heading
from slopewise.document.cells.measured import Measured
from slopewise.document.checks import check_room
from slopewise.document.document import Document, Table
from slopewise.document.edits.columns import insert_column, name_columns, set_unit
from slopewise.document.edits.merging import with_new_ids
from slopewise.document.edits.rows import insert_rows, put_cells, trimmed
from slopewise.document.edits.series import choose_columns
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.units.unit import Unit


@dataclass(frozen=True)
class Block:
    columns: Sequence[Cells]
    headings: Sequence[str] = ()

    def with_headings_as_cells(self) -> "Block":
        pairs = zip(self.headings, self.columns, strict=True)
        return Block([Cells.join([Cells.read([first]), rest]) for first, rest in pairs])


@dataclass(frozen=True)
class Pasted:
    document: Document
    notes: Sequence[str] = ()
    """Whatever was not simply put where the cursor was."""


def paste(document: Document, table_id: int, row: int, position: int, block: Block) -> Pasted:
    """With headings, columns go by name, and from the first row they replace the whole column."""
    table = document.table(table_id)
    names = [split_heading(heading) for heading in block.headings]
    places = _places(table, position, [name for name, _ in names] or [""] * len(block.columns))
    check_room(
        document, table_id, row + len(block.columns[0]), max(len(table.columns), max(places) + 1)
    )
    while len(document.table(table_id).columns) <= max(places):
        document = insert_column(document, table_id)
    targets = [document.table(table_id).columns[place] for place in places]
    calculated = [column.name for column in targets if column.formula]
    written = {
        c.id: cells for c, cells in zip(targets, block.columns, strict=True) if not c.formula
    }
    if not written:
        raise Problem(f"{calculated[0]} is calculated. To change it, double-click its heading.")
    notes = []
    if places != list(range(position, position + len(places))):
        notes.append("The pasted columns were matched to these by name.")
    if calculated:
        notes.append(
            f"Nothing was pasted into {', '.join(calculated)}, where a formula gives the values."
        )
    if not names:
        return Pasted(put_cells(document, row, written), notes)
    headings = {c.id: name for c, name in zip(targets, names, strict=True) if not c.formula}
    if row:
        _check_units(document, headings)
        notes.append("The pasted header was left out, since these rows join the table.")
        return Pasted(put_cells(document, row, written), notes)
    if any(document.column(i).cells.filled[len(cells) :].any() for i, cells in written.items()):
        notes.append("The pasted columns replace these whole, so the old readings below are gone.")
    document = _with_headings(document, table_id, headings)
    return Pasted(_replace_columns(document, table_id, written), notes)


def may_be_a_reading(table: Table, row: int, block: Block) -> bool:
    """Whether the word at the top of a lone column could stand for a reading, as "spilt" might."""
    if len(block.headings) != 1:
        return False
    name, unit = split_heading(block.headings[0])
    if unit or _namesake(table, name) is not None:
        return False
    return row > 0 or len(block.columns[0]) + 1 == table.row_count


def takes_any_table(document: Document, table_id: int, other: Table) -> bool:
    """Whether this table is empty, and has nothing set up that `other` should be fitted into."""
    table = document.table(table_id)
    set_up = any(column.formula or column.uncertainty for column in table.columns)
    as_new = table.names == Document().tables[0].names
    in_common = {name.casefold() for name in table.names} & {
        name.casefold() for name in other.names
    }
    clashing = set(other.names).intersection(constant.name for constant in document.constants)
    several = len({(series.x, series.y) for series in document.series_from(table_id)}) > 1
    return not (table.row_count or set_up or clashing or several) and (as_new or not in_common)


def fill_table(document: Document, table_id: int, other: Document) -> Document:
    """With the columns of `other`, whose ids follow `next_id`. Models and results stay."""
    other = with_new_ids(other, document.next_id)
    columns, first = other.tables[0].columns, other.series[0]
    check_room(document, table_id, other.tables[0].row_count, len(columns))
    table, series_ids = document.table(table_id), [one.id for one in document.series_from(table_id)]
    for series_id in series_ids:
        series = document.find_series(series_id)
        own = {document.column(series.x[0]).id: (other.column(first.x[0]).name, "")}
        if isinstance(series.model, models.Custom):  # so that its formula says x
            document = name_columns(document, table_id, own)
        x_range = series.x_range and replace(series.x_range, column=first.x[0])
        document = document.with_series(replace(document.find_series(series_id), x_range=x_range))
    for series_id in series_ids:
        document = choose_columns(document, series_id, first.x, first.y)
    return document.with_table(replace(table, columns=columns))


def _places(table: Table, position: int, names: list[str]) -> list[int]:
    """The position for each pasted column. Those with no namesake fill up from `position`."""
    found = [_namesake(table, name) for name in names]
    here = table.columns[position]
    beside = table.row_count and not here.formula and not here.cells.filled.any()
    if beside and position not in found:  # a second run, in columns of its own
        found = [None] * len(names)
    free = (p for p in range(position, len(table.columns) + len(names)) if p not in found)
    if any(place is not None for place in found):
        free = (p for p in free if p >= len(table.columns) or not table.columns[p].formula)
    places: list[int] = []
    for place in found:
        places.append(next(free) if place is None or place in places else place)
    return places


def _namesake(table: Table, name: str) -> int | None:
    if name in table.names:
        return table.names.index(name)
    alike = [i for i, other in enumerate(table.names) if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 and len(name) > 1 else None  # but t is not T


def _check_units(document: Document, headings: dict[int, tuple[str, str]]) -> None:
    for column_id, (name, unit) in headings.items():
        column = document.column(column_id)
        if unit and column.unit and Unit.parse(unit) != Unit.parse(column.unit):
            raise Problem(f"The pasted {name} is in {unit}, but {column.name} is in {column.unit}.")


def _with_headings(
    document: Document, table_id: int, headings: dict[int, tuple[str, str]]
) -> Document:
    """A column of the same name keeps its spelling, and its unit unless another is pasted."""
    table, renamed = document.table(table_id), {}
    for column_id, (name, unit) in headings.items():
        place = _namesake(table, name)
        if place is None or table.columns[place].id != column_id:
            renamed[column_id] = name, unit
        elif unit:
            document = set_unit(
                _with_amount_in_old_unit(document, column_id, unit), column_id, unit
            )
    return name_columns(document, table_id, renamed)


def _with_amount_in_old_unit(document: Document, column_id: int, unit: str) -> Document:
    """An uncertainty of 0.1 in a column of cm stays 0.1 cm when readings in m arrive."""
    column = document.column(column_id)
    amount = numbers.parse(column.uncertainty)
    if not amount or amount.suffix or column.unit in ("", unit):
        return document
    return document.with_column(replace(column, uncertainty=f"{column.uncertainty} {column.unit}"))


def _replace_columns(document: Document, table_id: int, written: dict[int, Cells]) -> Document:
    """Rows that were left out are put back if they now hold other readings."""
    count = document.table(table_id).row_count
    if (missing := max(map(len, written.values())) - count) > 0:
        document, count = insert_rows(document, table_id, count, missing), count + missing
    changed = {}
    for column_id, cells in written.items():
        column = document.column(column_id)
        cells = Cells.join([cells, Cells.blank(count - len(cells))])
        changed[column_id] = cells.text != column.cells.text
        content = Measured.of(cells, column.unit, column.measured.date_order)
        document = document.with_column(replace(column, content=content))
    for series in document.series_from(table_id):
        used = [
            i for i in changed if i in series.columns or _is_calculated(document, series.columns)
        ]
        renewed = np.any([np.zeros(count, bool), *(changed[i] for i in used)], axis=0)
        excluded = Rows.where(series.excluded.mask(count) & ~renewed)
        document = document.with_series(replace(series, excluded=excluded))
    return trimmed(document, table_id)


def _is_calculated(document: Document, column_ids: Sequence[int]) -> bool:
    return any(document.column(column_id).formula for column_id in column_ids)
