"""Making a starter of a lab, and putting a file's readings into one."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from slopewise.document import references
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.cells.measured import Measured
from slopewise.document.checks import check_instructions, check_room
from slopewise.document.column import Column
from slopewise.document.document import Document, ReportSpec, Table
from slopewise.document.edits.amounts import spelled_with
from slopewise.document.edits.following import followed
from slopewise.document.edits.placing import namesake
from slopewise.document.naming import free_name
from slopewise.document.rows import Rows
from slopewise.document.starters import needed_columns
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions, renamed
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace

Chosen = Mapping[str, str]
"""For columns that were asked about: the name in the starter, and the one in the file."""


class Unmatched(Problem):
    """The file has no column of this name. Those in `spare` might stand for it."""

    def __init__(self, name: str, source: Table, spare: list[str]) -> None:
        super().__init__(
            f"There is no column {name}. The columns are: {', '.join(source.names[:20])}."
        )
        self.name, self.spare = name, spare


class Filled(Struct, frozen=True):
    document: Document
    notes: Sequence[str]
    """Whatever was converted, assumed or left out."""


def set_instructions(document: Document, instructions: str, note: str) -> Document:
    return replace(
        document, instructions=check_instructions(instructions.strip()), note=note.strip()
    )


def without_readings(document: Document) -> Document:
    """Nor anything else that was said of them, or by whoever took them."""
    for table in document.tables:
        document = emptied(document, table.id)
    old = document.report
    report = ReportSpec(title=old.title, omitted=old.omitted, route=old.route)
    return followed(replace(document, note="", report=report))


def emptied(document: Document, table_id: int) -> Document:
    """A derived table keeps its rows, which follow from its source."""
    table = document.table(table_id)
    for series in document.series_reading(table_id):
        document = document.with_series(series.with_exclusions(table_id, lambda _: Rows()))
    for column in table.measured:
        in_unit = column.measured.scale
        unit = column.unit or (in_unit.unit if isinstance(in_unit, InUnit) else "")
        blank = Cells.blank(table.row_count if table.derivation else 0)
        document = document.with_column(
            replace(column, unit=unit, content=Measured.of(blank, unit))
        )
    return document


def fill(starter: Document, tables: Sequence[Table], source: Document, chosen: Chosen) -> Filled:
    """Put the readings of `source` into those of these tables whose columns it has."""
    document, notes = starter, []
    for table, readings in _pairs(starter, tables, source, chosen):
        filling = _Filling(document, table, readings, chosen)
        document = filling.done()
        notes += filling.notes
    if any(series.excluded or any(run.excluded for run in series.runs) for series in source.series):
        notes.append("The rows that were left out there are fitted here.")
    return Filled(followed(document), notes)


def _pairs(
    starter: Document, tables: Sequence[Table], source: Document, chosen: Chosen
) -> list[tuple[Table, Table]]:
    """Tables that need the same columns are matched by their names, or else in order."""
    sources = [table for table in source.tables if not table.derivation]
    alike: dict[tuple[str, ...], list[Table]] = {}
    for table in tables:
        alike.setdefault(_names_to_find(starter, table), []).append(table)
    pairs: list[tuple[Table, Table]] = []
    for names, targets in alike.items():
        having = [one for one in sources if all(_twin(one, name, chosen) for name in names)]
        if len(having) > len(targets):
            raise Problem(f"{len(having)} tables have the columns {', '.join(names)}. Choose one.")
        named = [(t, one) for t in targets for one in having if one.name == t.name]
        pairs += named if len(named) == len(having) else zip(targets, having, strict=False)
    if pairs:
        return pairs
    options = [(names, one) for names in alike for one in sources]
    names, nearest = max(options, key=lambda p: sum(bool(_twin(p[1], n, chosen)) for n in p[0]))
    matched = {twin.id for name in names if (twin := _twin(nearest, name, chosen))}
    spare = [c.name for c in nearest.measured if c.id not in matched and c.cells.filled.any()]
    raise Unmatched(next(n for n in names if not _twin(nearest, n, chosen)), nearest, spare)


def _names_to_find(starter: Document, table: Table) -> tuple[str, ...]:
    """A column that the teacher has filled in need not be in the file."""
    return tuple(c.name for c in needed_columns(starter, table) if not c.cells.filled.any())


def _twin(source: Table, name: str, chosen: Chosen) -> Column | None:
    place = namesake(source, chosen.get(name, name))
    column = None if place is None else source.columns[place]
    is_taken = column and name not in chosen and column.name in chosen.values()
    return (
        column
        if column and column.is_entered and column.cells.filled.any() and not is_taken
        else None
    )


class _Filling:
    """Of one table."""

    def __init__(self, document: Document, table: Table, source: Table, chosen: Chosen) -> None:
        self._document, self._table, self._source = document, table, source
        self.notes: list[str] = []
        self._twins = {
            c.id: twin for c in table.measured if (twin := _twin(source, c.name, chosen))
        }
        self._names = {twin.name: document.column(i).name for i, twin in self._twins.items()}
        """In the starter, by the name in the file."""

    def done(self) -> Document:
        others = self._other_columns()
        columns = [
            self._filled(column) if column.is_entered else column for column in self._table.columns
        ]
        columns += [replace(other, uncertainty=self._rule_of(other)) for other in others]
        check_room(self._document, self._table.id, self._source.row_count, len(columns))
        document = emptied(self._document, self._table.id)
        return document.with_table(replace(self._table, columns=tuple(columns)))

    def _other_columns(self) -> list[Column]:
        """Those that only the file has. What the starter calculates, it does not take."""
        taken = self._document.names(self._table.id)
        found: list[Column] = []
        for column in self._source.measured:
            if column.name in self._names or not column.cells.filled.any():
                continue
            if column.name in self._table.names:
                self.notes.append(f"{column.name} is calculated here, and not taken from the file.")
                continue
            self._names[column.name] = free_name(column.name, [*taken, *self._names.values()])
            column_id = self._document.next_id + len(found)
            found.append(replace(column, id=column_id, name=self._names[column.name]))
        return found

    def _filled(self, column: Column) -> Column:
        if not (twin := self._twins.get(column.id)):
            return self._kept(column)
        rule = self._rule_of(twin)
        if rule and column.uncertainty and rule != spelled_with(column.uncertainty, column.unit):
            self.notes.append(
                f"{column.name} keeps its uncertainty of {column.uncertainty}, not {rule}."
            )
        unit, content = column.unit or twin.unit, self._in_unit(twin, column)
        return replace(column, unit=unit, content=content, uncertainty=column.uncertainty or rule)

    def _kept(self, column: Column) -> Column:
        count = self._source.row_count
        if not column.cells.filled.any():
            self.notes.append(f"There is no column {column.name}, so it stays empty.")
            return replace(column, content=Measured.of(Cells.blank(count), column.unit))
        if len(column.cells) != count:
            raise Problem(
                f"There is no column {column.name}, and the {count:,} rows "
                f"cannot be matched with the {len(column.cells):,} that are given for it."
            )
        self.notes.append(f"The rows are taken in the order in which {column.name} is given.")
        return column

    def _rule_of(self, column: Column) -> str:
        """Its uncertainty, so that it means the same in the starter."""
        if not references.uncertainty_formula(column):
            return spelled_with(column.uncertainty, column.unit)
        if mentions(column.uncertainty, self._source.names) <= self._names.keys():
            return renamed(column.uncertainty, self._source.names, self._names)
        return ""

    def _in_unit(self, twin: Column, column: Column) -> Measured:
        """Its readings, in the unit for which the starter's formulas and results were written."""
        values, unit = twin.values, column.unit
        if unit and not values.unit:
            self.notes.append(f"{twin.name} has no unit, and is taken to be in {unit}.")
            return twin.measured.in_unit(unit)
        if isinstance(twin.measured.scale, Elapsed) and ":" in unit:
            return twin.measured.in_unit(unit)
        own, wanted = Unit.parse(values.unit), Unit.parse(unit)
        if not unit or own == wanted or {str(own), str(wanted)} == {"C", "°C"}:
            return twin.measured
        factor = own.factor_to(wanted)
        if not factor or own.offset_to(wanted):
            raise Problem(f"{twin.name} is in {own}, but should be in {wanted}.")
        self.notes.append(f"{twin.name} was converted from {own} to {wanted}.")
        texts = twin.cells.text.tolist()
        for row in np.flatnonzero(~np.isnan(values.numbers)).tolist():
            spread = values.spreads[row] * factor
            texts[row] = f"{values.numbers[row] * factor:.15g}" + (
                f" ± {spread:.15g}" if spread >= 0 else ""
            )
        return Measured.of(Cells.read(texts), unit)
