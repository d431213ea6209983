"""Putting a file's readings into a starter."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from slopewise.document.cells import times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.cells.measured import Measured
from slopewise.document.model.amounts import spelled_with
from slopewise.document.model.checks import check_room
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.left_out import leaves_rows_out, with_all_rows_fitted
from slopewise.document.model.table import Table
from slopewise.document.model.uncertainty_rules import uncertainty_formula
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.matching import ChosenMatches, Match, matches, unit_in_name
from slopewise.document.suggest.unknowns import DILUTION, check_dilutions
from slopewise.document.upkeep.after_edit import kept_up
from slopewise.document.upkeep.own_values import with_own_values
from slopewise.errors import Problem
from slopewise.maths.arrays import Indexes
from slopewise.maths.formulas.formula import mentions, renamed
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace


class Filled(Struct, frozen=True):
    """A starter that has been filled with readings, with notes on what was done to them."""

    document: Document
    notes: Sequence[str]
    """Messages on whatever was converted, assumed or left out."""


def fill(
    starter: Document, tables: Sequence[Table], source: Document, chosen: ChosenMatches
) -> Filled:
    """Put the readings of `source` into those of a starter's `tables` whose columns it has."""
    document, notes = starter, []
    found = matches(starter, tables, source, chosen)
    for match in found:
        filling = _Filling(document, match)
        document = filling.done()
        if len(tables) > 1 and match.source.name.lower() != match.table.name.lower():
            notes.append(f"{match.source.name} went into {match.table.name}.")
        notes += filling.notes
    used = {match.source.id for match in found}
    unused = (one for one in source.tables if one.id not in used and not one.is_derived)
    notes += (f"The table {one.name} was not used." for one in unused if one.row_count)
    if any(map(leaves_rows_out, source.series)):
        notes.append("The rows that were left out there are fitted here.")
    document, about_values = with_own_values(kept_up(starter, document), source)
    return Filled(document, [*notes, *about_values])


class _Filling:
    """Of one table."""

    def __init__(self, document: Document, match: Match) -> None:
        self._document = document
        self._table, self._source, self._twins = match.table, match.source, match.twins
        self.notes: list[str] = []
        self._without_units: list[str] = []
        self._names = {twin.name: document.column(i).name for i, twin in self._twins.items()}
        """In the starter, by the name in the file."""

    def done(self) -> Document:
        others = self._other_columns()
        filled = {i: self._filled(self._document.column(i), one) for i, one in self._twins.items()}
        columns = [
            filled.get(column.id) or self._kept(column, filled) if column.is_entered else column
            for column in self._table.columns
        ]
        columns += [replace(other, uncertainty=self._rule_of(other)) for other in others]
        self._remark_on(others, columns)
        check_room(self._document, self._table.id, self._source.row_count, len(columns))
        table = replace(self._table, columns=tuple(columns))
        for column in filled.values():
            if DILUTION.search(column.name):
                check_dilutions(table, column)
        return with_all_rows_fitted(self._document, table.id).with_table(table)

    def _remark_on(self, others: list[Column], columns: list[Column]) -> None:
        if self._without_units:
            names = ", ".join(self._without_units)
            self.notes.append(f"With no unit in the file, it takes {names}.")
        names_here = [column.name for column in columns]
        used = {name for column in columns for name in mentions(column.uncertainty, names_here)}
        numeric = (c.name for c in others if not np.isnan(c.values.numbers).all())
        if unused := [name for name in numeric if name not in used]:
            self.notes.append(f"Not used: {', '.join(unused[:12])}.")

    def _other_columns(self) -> list[Column]:
        """Those that only the file has. What the starter calculates or gives, it does not take."""
        taken = self._document.names(self._table.id)
        constants = {constant.name: constant.text for constant in self._document.constants}
        found: list[Column] = []
        for column in self._source.measured:
            name = column.name
            if name in self._names or not column.cells.filled.any():
                continue
            if name in constants:
                self.notes.append(f"{name} is {constants[name]} here, and not the file's column.")
            elif any(c.name == name and c.is_calculated for c in self._table.columns):
                self.notes.append(f"{name} is calculated here, and not taken from the file.")
            else:
                self._names[name] = free_name(name, [*taken, *self._names.values()])
                column_id = self._document.next_id + len(found)
                found.append(replace(column, id=column_id, name=self._names[name]))
        return found

    def _filled(self, column: Column, twin: Column) -> Column:
        rule = self._rule_of(twin)
        is_another = rule and rule != spelled_with(column.uncertainty, column.counted_in)
        if column.uncertainty and (is_another or _has_spreads(twin)):
            own = rule if is_another else "the ± in its cells"
            self.notes.append(
                f"{column.name} keeps its uncertainty of {column.uncertainty}, not {own}."
            )
        if not column.unit and _is_only_a_label(twin.unit):
            twin = replace(twin, unit="", content=twin.measured.in_unit(""))
        elif not column.unit and twin.values.unit:
            self.notes.append(f"{twin.name} is in {twin.values.unit}; the starter gives no unit.")
        if column.unit and not isinstance(twin.measured.scale, Elapsed):
            column = replace(column, unit=column.counted_in)
        unit, content = column.unit or twin.unit, self._in_unit(twin, column)
        return replace(column, unit=unit, content=content, uncertainty=column.uncertainty or rule)

    def _kept(self, column: Column, filled: dict[int, Column]) -> Column:
        """One that the file lacks."""
        if column.cells.filled.any():
            return replace(column, content=column.measured.take(self._given_rows(column, filled)))
        self.notes.append(f"There is no column {column.name}, so it stays empty.")
        blank = Cells.blank(self._source.row_count)
        return replace(column, content=Measured.of(blank, column.counted_in))

    def _given_rows(self, column: Column, filled: dict[int, Column]) -> Indexes:
        """The starter's row for each of the file's, by what both say of it, such as its name."""
        shared = [c for c in self._table.measured if c.id in filled and c.cells.filled.any()]
        given = _keys(shared, self._table.row_count)
        theirs = _keys([filled[c.id] for c in shared], self._source.row_count)
        names = " and ".join(c.name for c in shared)
        if given == theirs:
            how = f"matched by {names}" if shared else "in the order of the rows"
            self.notes.append(f"{column.name} is the starter's, {how}.")
            return np.arange(len(given))
        lacking = f"There is no column {column.name}, and"
        if not shared:
            raise Problem(
                f"{lacking} the {len(theirs):,} rows "
                f"cannot be matched with the {len(given):,} that are given for it."
            )
        for row, key in enumerate(theirs):
            if given.count(key) != 1:
                raise Problem(f"{lacking} the {names} of row {row + 1} does not tell its value.")
        self.notes.append(f"{column.name} is the starter's, matched by {names}.")
        return np.array([given.index(key) for key in theirs], np.intp)

    def _rule_of(self, column: Column) -> str:
        """Its uncertainty, so that it means the same in the starter."""
        if not uncertainty_formula(column):
            return spelled_with(column.uncertainty, column.counted_in)
        if mentions(column.uncertainty, self._source.names) <= self._names.keys():
            return renamed(column.uncertainty, self._source.names, self._names)
        return ""

    def _in_unit(self, twin: Column, column: Column) -> Measured:
        """Its readings, in the unit for which the starter's formulas and results were written."""
        unit, own = column.unit, twin.values.unit or unit_in_name(twin, column)
        if isinstance(twin.measured.scale, Elapsed) and unit:
            return _times_in(twin, column)
        if unit and not own:
            self._without_units.append(f"{twin.name} in {unit}")
        factor = 1.0
        if own and unit and not _is_the_same(own, unit):
            factor = _factor(twin.name, own, unit)
            self.notes.append(f"{twin.name} was converted from {own} to {unit}.")
        elif not (column.uncertainty and _has_spreads(twin)):
            return twin.measured if twin.values.unit or not unit else twin.measured.in_unit(unit)
        values, texts = twin.values, twin.cells.text.tolist()
        for row in np.flatnonzero(~np.isnan(values.numbers)).tolist():
            texts[row] = f"{values.numbers[row] * factor:.15g}"
            if values.spreads[row] >= 0 and not column.uncertainty:
                texts[row] += f" ± {values.spreads[row] * factor:.15g}"
        return Measured.of(Cells.read(texts), unit or own)


def _times_in(twin: Column, column: Column) -> Measured:
    """As they were written. The starter's unit says what 1:30 means, unless the file's does."""
    unit, counted_in = column.unit, column.counted_in
    _factor(twin.name, twin.values.unit, counted_in)  # which refuses what is no unit of time
    is_said = times.two_fields_in(twin.unit) or (twin.unit and not times.is_notation(unit))
    return (twin.measured if is_said else twin.measured.in_unit(unit)).counting_in(counted_in)


def _is_only_a_label(unit: str) -> bool:
    """As counts and AU are."""
    own = Unit.parse(unit)
    return bool(own) and not own.dimensions and own.size == 1


def _is_the_same(unit: str, other: str) -> bool:
    both = {Unit.parse(unit), Unit.parse(other)}
    return len(both) == 1 or set(map(str, both)) == {"C", "°C"}


def _factor(name: str, own_unit: str, wanted_unit: str) -> float:
    own, wanted = Unit.parse(own_unit), Unit.parse(wanted_unit)
    factor = own.factor_to(wanted)
    if not factor or own.offset_to(wanted):
        raise Problem(f"{name} is in {own}, but should be in {wanted}.")
    return factor


def _has_spreads(column: Column) -> bool:
    return bool((column.values.spreads >= 0).any())


def _keys(columns: Sequence[Column], count: int) -> list[tuple[str, ...]]:
    """What each row holds in these columns, however it is spelt."""

    def spelt(column: Column, row: int) -> str:
        number = column.values.numbers[row]
        text = "".join(column.cells.text_at(row).casefold().split())
        return text if np.isnan(number) else f"{number:.12g}"

    return [tuple(spelt(column, row) for column in columns) for row in range(count)]
