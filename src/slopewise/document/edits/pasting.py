"""Pasting a block of cells, which may have headings, into a table."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import split_heading
from slopewise.document.cells.measured import Measured
from slopewise.document.edits.columns import insert_column, name_columns, set_unit
from slopewise.document.model import models
from slopewise.document.model.checks import check_room
from slopewise.document.model.document import Document
from slopewise.document.model.graph import NO_LIMITS
from slopewise.document.model.table import Table
from slopewise.document.names.naming import namesake
from slopewise.document.suggest.defaults import with_lone_column
from slopewise.document.suggest.placing import ChosenPlaces, PastedCells, is_unnamed, places
from slopewise.document.suggest.starters import is_starter
from slopewise.document.upkeep.after_edit import document_edit, kept_up
from slopewise.document.upkeep.moving_marks import with_marks_pasted
from slopewise.document.upkeep.moving_rows import check_takes_cells, with_cells_written
from slopewise.document.upkeep.renumbering import renumbered, with_ids_from
from slopewise.errors import Problem
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace


class Pasted(Struct, frozen=True):
    """The document after a paste, with notes for the student."""

    document: Document
    notes: Sequence[str] = ()
    """Messages on whatever was not simply put where the cursor was."""


def paste(
    document: Document,
    table_id: int,
    row: int,
    position: int,
    block: PastedCells,
    chosen: ChosenPlaces | None = None,
) -> Pasted:
    """Paste `block` into a table, with its top left cell at `row` and column `position`.

    With headings, columns go by name, and from the first row they replace the whole column.
    """
    before, table = document, document.table(table_id)
    found = places(table, position, block, chosen or {})
    width = max(len(table.columns), max(found) + 1)
    check_room(document, table_id, row + len(block.columns[0]), width)
    while len(document.table(table_id).columns) < width:
        document = insert_column(document, table_id)
    targets = [document.table(table_id).columns[place] for place in found]
    calculated = [column.name for column in targets if not column.is_entered]
    written = {c.id: cells for c, cells in zip(targets, block.columns, strict=True) if c.is_entered}
    if not written:
        check_takes_cells(targets[0])
    notes = []
    if found != list(range(position, position + len(found))) and not chosen:
        notes.append("The pasted columns were matched to these by name.")
    if calculated:
        notes.append(
            f"Nothing was pasted into {', '.join(calculated)}, whose values are worked out."
        )
    names = zip(targets, map(split_heading, block.headings), strict=False)
    headings = {column.id: name for column, name in names if column.is_entered}
    if not headings:
        document = with_cells_written(document, row, written)
    elif row:
        _check_units(document, headings)
        added = {i: name for i, name in headings.items() if i not in before.ids}
        document = with_cells_written(name_columns(document, table_id, added), row, written)
        notes.append("The pasted header was left out, since these rows join the table.")
    else:
        if any(document.column(i).cells.filled[len(cells) :].any() for i, cells in written.items()):
            notes.append(
                "The pasted columns replace these whole, so the old readings below are gone."
            )
        document = _replace_columns(_with_headings(document, table_id, headings), table_id, written)
    brought = dict(zip((column.id for column in targets), block.marks, strict=False))
    marks = {column_id: brought.get(column_id) for column_id in written}
    rows = slice(row, row + len(block.columns[0]))
    document = with_marks_pasted(before, document, table_id, rows, marks)
    said = {column.values.note for column in table.columns} | {""}
    notes += [c.assumed for c in map(document.column, written) if c.values.note not in said]
    document = document if table.row_count else with_lone_column(document, table_id)
    return Pasted(kept_up(before, document), notes)


def takes_any_table(document: Document, table_id: int, other: Table) -> bool:
    """Whether this table is empty, and has nothing set up that `other` should be fitted into."""
    table = document.table(table_id)
    set_up = any(column.formula or column.uncertainty for column in table.columns)
    readers = document.series_reading(table_id)
    set_up |= not is_unnamed(table) and is_starter(document)
    sources = {one.source_series for one in document.tables}
    set_up |= table.is_derived or table.split is not None
    set_up |= any(one.by_run or one.table != table_id or one.id in sources for one in readers)
    in_common = {name.casefold() for name in table.names} & {
        name.casefold() for name in other.names
    }
    clashing = set(other.names).intersection(constant.name for constant in document.constants)
    several = len({(series.x, series.y) for series in document.series_from(table_id)}) > 1
    return not (table.row_count or set_up or clashing or several) and (
        is_unnamed(table) or not in_common
    )


@document_edit
def fill_table(document: Document, table_id: int, other: Document) -> Document:
    """Give an empty table the columns of `other`. Its models, results and read-offs stay.

    The x and y of `other` take the ids of the old x and y, so that all that used those uses them.
    """
    other = with_ids_from(other, document.next_id)
    check_room(document, table_id, other.tables[0].row_count, len(other.tables[0].columns))
    for series in document.series_from(table_id)[:1]:
        other = renumbered(other, {other.series[0].x[0]: series.x[0], other.series[0].y: series.y})
    first, columns = other.series[0], other.tables[0].columns
    for series in document.series_from(table_id):
        series = series.with_ranges(lambda one: one if one.column in first.columns else None)
        is_plain = series.model in (models.LINE, models.Mean(unasked=True))
        if is_plain and not document.results_of(series.id):
            series = replace(series, model=first.model)
        graph = document.graph(series.graph).with_limits(NO_LIMITS, NO_LIMITS)
        document = document.with_series(replace(series, x=first.x)).with_graph(graph)
    return document.with_table(replace(document.table(table_id), columns=columns))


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
        place = namesake(table.names, name)
        if place is None or table.columns[place].id != column_id:
            renamed[column_id] = name, unit
        elif unit:
            document = set_unit(document, column_id, unit)
    return name_columns(document, table_id, renamed)


def _replace_columns(
    document: Document, table_id: int, written: Mapping[int, Cells | Measured]
) -> Document:
    count = document.table(table_id).row_count
    for column in [document.column(column_id) for column_id in written]:
        emptied = column.measured.take(np.full(count, -1))
        document = document.with_column(replace(column, content=emptied))
    return with_cells_written(document, 0, written)
