"""Which of a file's tables and columns stand for which of a starter's."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from slopewise.document.cells.headings import join_heading
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.table import Table
from slopewise.document.names.naming import namesake
from slopewise.document.suggest.starters import needed_columns, still_empty
from slopewise.errors import Problem
from slopewise.maths.units.spelling import plain_spelling
from slopewise.maths.units.unit import Unit, unit_like

ChosenMatches = Mapping[str, str]
"""The answers so far: a choice for the `name` of each Unmatched."""
OWN = ""
"""The choice of none of the file's columns, which leaves the starter's as it is."""
_NONE = {OWN: "None of them"}


class Unmatched(Problem):
    """The Problem that it is not clear what in a file stands for a starter's `name`.

    `choices` has the words for each possible answer.
    """

    def __init__(self, name: str, message: str, question: str, choices: dict[str, str]) -> None:
        super().__init__(message)
        self.name, self.question, self.choices = name, question, choices


class SeveralTables(Unmatched):
    """The Problem that several of a file's tables could stand for one of a starter's."""

    pass


class Match(Struct, frozen=True):
    """A starter's `table`, with the file's table `source` that is to fill it."""

    table: Table
    source: Table
    twins: Mapping[int, Column]
    """The file's column for each of the starter's that has one, by id."""


def matches(
    starter: Document, tables: Sequence[Table], source: Document, chosen: ChosenMatches
) -> list[Match]:
    """Match each of a starter's `tables` to a table of `source` that has its columns, if any.

    Raises an Unmatched if none matches, or if the student has to choose.
    """
    sources = [table for table in source.tables if not table.is_derived]
    alike: dict[tuple[str, ...], list[Table]] = {}
    for table in tables:
        alike.setdefault(tuple(c.name for c in _to_find(starter, table)), []).append(table)
    pairs: list[tuple[Table, Table]] = []
    for names, targets in alike.items():
        wanted = _to_find(starter, targets[0])
        having = [one for one in sources if _has(one, wanted, chosen)]
        pairs += _paired(", ".join(names), targets, having, chosen)
    if not pairs:
        raise _nearest_miss(starter, tables, sources, chosen)
    return [_checked(starter, table, one, chosen) for table, one in pairs]


def unit_in_name(twin: Column, column: Column) -> str:
    """Return the unit at the end of a name, as ms in t_ms, or "" if there is none to take.

    `twin` is the file's column. It must have no unit of its own, and the ending must suit the
    starter's `column`.
    """
    _, mark, ending = twin.name.rpartition("_")
    suits = mark and column.unit and Unit.parse(ending).factor_to(Unit.parse(column.unit))
    return ending if suits and not twin.values.unit else ""


def _to_find(starter: Document, table: Table) -> list[Column]:
    """A column that the teacher has filled in need not be in the file."""
    return [c for c in needed_columns(starter, table) if not c.cells.filled.any()]


def _paired(
    names: str, targets: list[Table], having: list[Table], chosen: ChosenMatches
) -> list[tuple[Table, Table]]:
    """Tables that need the same columns go by their names, and the rest in order."""
    named = [(t, one) for t in targets for one in having if t.name.lower() == one.name.lower()]
    targets = [table for table in targets if all(table is not t for t, _ in named)]
    having = [table for table in having if all(table is not one for _, one in named)]
    if targets and len(having) > len(targets):
        about = f"the table of {names}"
        if about not in chosen:
            choices = {one.name: one.name for one in having}
            message = f"{len(having)} tables have the columns {names}: {'; '.join(choices)}."
            raise SeveralTables(about, message, "Which one holds the readings?", choices)
        having = [one for one in having if one.name == chosen[about]]
    return [*named, *zip(targets, having, strict=False)]


def _has(source: Table, wanted: list[Column], chosen: ChosenMatches) -> bool:
    found = [_twin(source, c, chosen) for c in wanted if chosen.get(c.name) != OWN]
    return all(found) and bool(found or not wanted)


def _twin(source: Table, column: Column, chosen: ChosenMatches) -> Column | None:
    readings = [one for one in source.measured if one.cells.filled.any()]
    if column.name in chosen:
        return next((one for one in readings if one.name == chosen[column.name]), None)
    readings = [one for one in readings if one.name not in chosen.values()]
    names = [one.name for one in readings]
    place = namesake(names, column.name)
    if place is None:
        place = namesake(list(map(_joined_up, names)), _joined_up(column.name))
    if place is not None:
        return readings[place]
    with_units = (one for one in readings if one.name.rpartition("_")[0] == column.name)
    return next((one for one in with_units if unit_in_name(one, column)), None)


def _joined_up(name: str) -> str:
    """r1 for r_1, r 1 and r₁."""
    return re.sub(r"[ _]", "", plain_spelling(name))


def _nearest_miss(
    starter: Document, tables: Sequence[Table], sources: list[Table], chosen: ChosenMatches
) -> Unmatched:
    tries = [(table, one, _twins(table, one, chosen)) for table in tables for one in sources]
    table, source, twins = max(tries, key=lambda one: len(one[2]))
    lacking = [column for column in _to_find(starter, table) if column.id not in twins]
    missing = min(lacking, key=lambda column: column.name in chosen)
    fitting = {i: twin for i, twin in twins.items() if _suits(twin, starter.column(i))}
    choices = _choices([one for one in _spare(source, fitting) if _suits(one, missing)])
    may_stay_empty = twins and missing.name not in chosen
    return _missing(missing, source, choices | (_NONE if may_stay_empty else {}))


def _twins(table: Table, source: Table, chosen: ChosenMatches) -> dict[int, Column]:
    return {c.id: twin for c in table.measured if (twin := _twin(source, c, chosen))}


def _checked(starter: Document, table: Table, source: Table, chosen: ChosenMatches) -> Match:
    """No column that is left over may be the one that the student meant."""
    twins = _twins(table, source, chosen)
    spare = _spare(source, twins)
    given = [c for c in table.measured if not np.isnan(c.values.numbers).all()]
    for column in (c for c in (*still_empty(starter, table), *given) if c.name not in chosen):
        if twin := twins.get(column.id):
            numbered = re.compile(rf"{re.escape(twin.name)} \d+")  # as a repeated heading is
            if copies := [one for one in spare if numbered.fullmatch(one.name)]:
                message = f"{len(copies) + 1} columns are called {twin.name}."
                choices = _choices([twin, *copies])
                raise Unmatched(column.name, message, "Which one holds the readings?", choices)
        elif rivals := [one for one in spare if _might_replace(one, column)]:
            raise _missing(column, source, _choices(rivals) | _NONE)
    return Match(table, source, twins)


def _spare(source: Table, twins: Mapping[int, Column]) -> list[Column]:
    taken = {twin.id for twin in twins.values()}
    return [c for c in source.measured if c.id not in taken and c.cells.filled.any()]


def _might_replace(other: Column, column: Column) -> bool:
    numbers = other.values.numbers
    is_the_same = np.array_equal(numbers, column.values.numbers, equal_nan=True)
    has_its_unit = _suits(other, column) and bool(column.values.unit or not other.values.unit)
    return has_its_unit and not np.isnan(numbers).all() and not is_the_same


def _suits(other: Column, column: Column) -> bool:
    own, wanted = Unit.parse(other.values.unit), Unit.parse(column.counted_in)
    return not own or not wanted or unit_like(str(own), wanted).factor_to(wanted) is not None


def _choices(spare: list[Column]) -> dict[str, str]:
    return {one.name: join_heading(one.name, one.values.unit) for one in spare}


def _missing(column: Column, source: Table, choices: dict[str, str]) -> Unmatched:
    names = [one.name for one in source.measured if one.cells.filled.any()]
    message = f"There is no column {column.name}. The columns are: {', '.join(names[:20])}."
    if column.name in source.names and column.name not in names:
        message = f"{column.name} has no readings."
    return Unmatched(column.name, message, f"Which one holds {column.name}?", choices)
