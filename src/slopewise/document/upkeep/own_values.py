"""What a student measures outside the tables: constants, read-offs, and the runs' settings."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from slopewise.document.cells import numbers
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.model.amounts import spelled_with
from slopewise.document.model.derived import label_pieces
from slopewise.document.model.document import Document
from slopewise.document.model.table import Table
from slopewise.document.model.values import ReadOff
from slopewise.document.names.needs import columns_needed
from slopewise.document.suggest.starters import tables_of_fits
from slopewise.errors import Problem
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace


def with_own_values(starter: Document, source: Document) -> tuple[Document, list[str]]:
    """Copy a student's constants, read-offs and run settings from `source` into `starter`.

    Return the document, and notes that say whose each value is.
    """
    document, notes = starter, []
    theirs = {constant.name: constant.text for constant in source.constants}
    for constant in starter.constants:
        if (text := theirs.get(constant.name, constant.text)) != constant.text:
            notes.append(f"{constant.name} is the file's {text}, not {constant.text}.")
        elif constant.name not in theirs and re.search(r"±|\+/?-", text):  # and so was measured
            notes.append(f"The starter gives {constant.name} = {text}.")
        document = document.with_value(replace(constant, text=_in_unit_of(constant.text, text)))
    for asked in starter.read_offs:
        if own := _own_read_off(starter, source, asked):
            document = document.with_value(own)
        else:
            notes.append(f"The starter gives {_in_words(starter, asked)}.")
    if _ranges(source) - _ranges(starter):
        notes.append("The range that was fitted there is not the one that is fitted here.")
    for table in tables_of_fits(starter):
        twins = (one for one in tables_of_fits(source) if one.name == table.name)
        document, said = _with_settings(document, table, source, next(twins, None))
        notes += said
    return document, notes


def given_values(starter: Document) -> Iterator[str]:
    """Yield, in words, each constant, read-off, range and setting that a starter holds."""
    yield from (f"{one.name} = {one.text}" for one in starter.constants)
    yield from (_in_words(starter, asked) for asked in starter.read_offs)
    if _ranges(starter):
        yield "the fitted range"
    for table in tables_of_fits(starter):
        yield from (f"each run's {c.name}" for c in table.measured if c.cells.filled.any())


def _in_unit_of(given: str, own: str) -> str:
    """Convert a student's constant to the unit for which the starter's formulas were written."""
    wanted, amount = numbers.typed_amount(given).suffix, numbers.typed_amount(own)
    unit = Unit.parse(amount.suffix)
    factor = unit.factor_to(Unit.parse(wanted)) if wanted and amount.suffix else None
    if not factor or factor == 1 or unit.offset_to(Unit.parse(wanted)):
        return own
    spread = f" ± {float(amount.spread) * factor:.15g}" if amount.spread else ""
    return f"{float(amount.number) * factor:.15g}{spread} {wanted}"


def _ranges(document: Document) -> set[tuple[str, str]]:
    every = [one.x_range for one in document.series if one.x_range]
    every += (own for one in document.series for own in one.own_ranges.values())
    return {(one.low, one.high) for one in every}


def _in_words(document: Document, asked: ReadOff) -> str:
    return f"{document.column(asked.columns[0]).name} = {asked.text} for {asked.names[-1]}"


def _own_read_off(starter: Document, source: Document, asked: ReadOff) -> ReadOff | None:
    """The starter's read-off with the student's value, in the column that they gave it in."""
    series = starter.find_series(asked.series)
    ids = {column.name: column.id for column in starter.table(series.table).columns}
    for own in source.read_offs:
        is_its_series = source.find_series(own.series).number == series.number
        if is_its_series and (own.given, own.number) == (asked.given, asked.number):
            names = [source.column(column_id).name for column_id in own.columns]
            columns = asked.columns
            if names and ids.keys() >= set(names):
                columns = tuple(ids[name] for name in names)
            _check_same_scale(starter, columns, source, own)
            units = [source.column(column_id).counted_in for column_id in own.columns]
            wanted = [starter.column(column_id).counted_in for column_id in columns]
            text = own.text if units == wanted else _with_units(own.text, units)
            return replace(asked, text=text, columns=columns)
    return None


def _check_same_scale(
    starter: Document, column_ids: Sequence[int], source: Document, own: ReadOff
) -> None:
    """Refuse a bare value of a column such as ln(V), if the student has V in another unit."""
    amounts = (numbers.parse(value.strip()) for value in own.text.split(";"))
    if all(amount and amount.suffix for amount in amounts):
        return
    wanted = {one.name: one.counted_in for one in starter.table_of(column_ids[0]).measured}
    for column in map(source.column, own.columns):
        table = source.table_of(column.id)
        behind = columns_needed(table, [column.id]) if column.formula and not column.unit else ()
        for typed in (one for one in table.measured if one.id in behind):
            units = {
                Unit.parse(unit) for unit in (typed.counted_in, wanted.get(typed.name)) if unit
            }
            if len(units) > 1:
                raise Problem(
                    f"It reads off at {column.name} = {own.text} with {typed.name} in "
                    f"{typed.counted_in}, but the starter has {typed.name} in {wanted[typed.name]}."
                )


def _with_units(text: str, units: Sequence[str]) -> str:
    """Write its unit after each value of a read-off. Repeats all have the last of `units`."""
    values = (value.strip() for value in text.split(";"))
    return "; ".join(
        spelled_with(value, units[min(at, len(units) - 1)]) for at, value in enumerate(values)
    )


def _labels(document: Document, table: Table) -> list[str]:
    """The label of each row of a table of fits, the same for 0.5 and 0.50 or for a and " a"."""
    labels = Measured.of(Cells.read([label for label, _ in label_pieces(document, table)])).groups
    return [labels.keys[code] if code >= 0 else "" for code in labels.codes.tolist()]


def _with_settings(
    document: Document, table: Table, project: Document, source: Table | None
) -> tuple[Document, list[str]]:
    """What is typed beside the fits in `source`, a table of `project`, goes by the runs' labels."""
    keys = _labels(project, source) if source else []
    rows = np.array([keys.index(k) if k in keys else -1 for k in _labels(document, table)], np.intp)
    theirs = {c.name: c for c in source.measured if c.cells.filled.any()} if source else {}
    notes = []
    for column in table.measured:
        if twin := theirs.get(column.name):
            content = twin.measured.take(rows)
            if column.unit and twin.unit not in ("", column.unit):
                notes.append(f"The file gives {column.name} in {twin.unit}, not {column.unit}.")
            document = document.with_column(replace(column, unit=twin.unit, content=content))
        elif column.cells.filled.any():
            notes.append(f"The starter gives each run's {column.name}.")
    return document, notes
