"""Finding the runs that are like a series: beside it, in other tables, or under labels."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np
from msgspec import Struct

from slopewise.document.model.column import Column
from slopewise.document.model.derived import with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.runs import MOST_RUNS, ColumnSet
from slopewise.document.model.series import Series
from slopewise.document.model.table import Table
from slopewise.document.names.namespace import fitted_names
from slopewise.document.names.naming import free_name, namesake
from slopewise.document.names.needs import columns_behind, columns_needed, readings_of_y
from slopewise.maths.formulas.formula import functions_in, mentions
from slopewise.maths.formulas.functions import FROM_A_FIT
from slopewise.maths.units.unit import is_surely_a_unit

_NUMBERING = re.compile(r"[\d.,#_\s]+")
_RUN_WORDS = re.compile(r"(?i)(run|trial|data|set|test|latest|nr|no)?[.:#]*")
_WELL = re.compile(r"[A-H]\d{1,2}")
_DANGLING = re.compile(r" (at|for|with|of|in|bei|à)$")
_JOINTS = " :_-,"


class FoundRun(Struct, frozen=True):
    """Readings like those that a series plots, which could be fitted as one of its runs."""

    label: str
    table: int
    columns: tuple[tuple[int, int], ...]
    """Pairs of a column that the series reads now, and this run's one in its place."""
    y: int
    """The id of its own column that y comes from."""


class _Readings(Struct, frozen=True):
    """The typed columns that a series reads: in its own table, or in that of its first run."""

    table: Table
    behind: set[int]
    in_y: list[Column]


def _readings_of(document: Document, series: Series) -> _Readings:
    table = document.table(series.table)
    behind = columns_behind(document, series)
    in_y = columns_needed(table, [series.y]) - columns_needed(table, series.x)
    for run in table.column_sets[:1]:
        table, own = document.table(run.table), run.sources
        behind = columns_needed(table, [own[i] for i in behind if i in own])
        in_y = columns_needed(table, [own[i] for i in in_y if i in own])
    return _Readings(table, behind, [column for column in table.measured if column.id in in_y])


def fitted_as(document: Document, series: Series, found: FoundRun) -> ColumnSet | None:
    """Return the run of `series` that already has the readings of `found`, or None."""
    for run in document.table(series.table).column_sets:
        if any(column.id == found.y for column in readings_of_y(document, series, run.id)):
            return run
    return None


def table_for_formula(document: Document, table_id: int, series: Series, text: str) -> int:
    """Return the id of the table for a new formula that is typed with `table_id` in view.

    A formula in the names that a series' runs share, such as 1/v, is for their table. One that
    names the columns of single runs, such as x2 - x1, stays in the table in view.
    """
    runs, in_view = document.table(series.table), document.table(table_id)
    if not any(run.table == table_id for run in runs.column_sets):
        return table_id
    same_in_all = set.intersection(*(set(run.columns) for run in runs.column_sets))
    alike = {shared for shared, _ in same_in_all}
    by_run = {column.name for column in runs.columns if column.id not in alike}
    used = mentions(text, [*runs.names, *in_view.names])
    if used - set(in_view.names):
        return runs.id
    if used - set(runs.names):
        return table_id
    of_the_fit = mentions(text, [*used, *fitted_names(document, series)]) - used
    uses_the_fit = of_the_fit or functions_in(text) & FROM_A_FIT.keys()
    return runs.id if used & by_run or uses_the_fit else table_id


def runs_side_by_side(document: Document, series: Series) -> list[FoundRun]:
    """Return a run for each column in its table that is like the one a series' y comes from."""
    table = _readings_of(document, series).table
    lead, ys = _like_y(document, series, evident=False)
    if not lead:
        return []
    twins, place = {lead.id: ys}, ys.index(lead)
    for column in table.measured:
        if column not in ys and (found := _twins(table, column, ys, place)):
            twins[column.id] = found
    labels = run_labels_from([y.name for y in ys])
    return [
        FoundRun(label, table.id, tuple((old, own[i].id) for old, own in twins.items()), ys[i].id)
        for i, label in enumerate(labels)
        if ys[i].cells.filled.any() or not table.row_count
    ]


def runs_in_tables(document: Document, series: Series) -> list[FoundRun]:
    """Return a run for each table that has the columns a series needs, under the same names.

    The list is empty unless there are two or more.
    """
    readings, runs = _readings_of(document, series), []
    own = readings.table
    needed = readings.behind & {column.id for column in own.measured}
    if own.is_derived or not readings.in_y:
        return []
    for table in (table for table in document.tables if not table.is_derived):
        pairs = {
            column.id: table.columns[place].id
            for column in own.measured
            if (place := namesake(table.names, column.name)) is not None
            and table.columns[place].is_entered
        }
        if needed <= pairs.keys() and (table.row_count or not own.row_count):
            y = pairs[readings.in_y[0].id]
            runs.append(FoundRun(table.name, table.id, tuple(pairs.items()), y))
    return runs if len(runs) > 1 else []


def evident_runs(document: Document, series: Series) -> int:
    """Count the runs that a series plainly has, side by side or else in several tables."""
    if not document.table(series.table).row_count:
        return 0
    return evident_beside(document, series) or len(runs_in_tables(document, series))


def evident_beside(document: Document, series: Series) -> int:
    """Count the runs that stand side by side, under names that only numbers tell apart."""
    return sum(bool(y.cells.filled.any()) for y in _like_y(document, series, evident=True)[1])


def label_columns(document: Document, series: Series, rows_each: float = 1.5) -> list[Column]:
    """Return the columns that could tell a series' runs apart, those with words first.

    A column must have at least `rows_each` rows for each of its values, on average.
    """
    table = document.table(series.table)
    if table.column_sets:
        return []
    found = [
        column
        for column in (with_cells(document, one.id) for one in table.columns if one.id != series.y)
        if column.measured.rows_per_value >= rows_each
        and 2 <= len(column.measured.groups.keys) <= MOST_RUNS
    ]
    return sorted(found, key=lambda column: not np.isnan(column.values.numbers).all())


def _like_y(
    document: Document, series: Series, *, evident: bool
) -> tuple[Column | None, list[Column]]:
    """The readings that y comes from, and their like in every run."""
    readings = _readings_of(document, series)
    table, behind = readings.table, readings.behind
    if not readings.in_y or table.is_derived:
        return None, []
    lead = readings.in_y[0]
    ys = _namesakes(table, lead)
    on_a_plate = sum(bool(_WELL.fullmatch(column.name)) for column in table.measured) >= 12
    if on_a_plate and _WELL.fullmatch(lead.name):
        ys = [column for column in table.measured if _WELL.fullmatch(column.name)]
    elif len(ys) < 2 and not evident:
        ys = [c for c in _of_one_kind(table, lead) if c is lead or c.id not in behind]
    usable = 2 <= len(ys) <= MOST_RUNS and sum(y.id in behind for y in ys) == 1
    return (lead, ys) if usable else (None, [])


def shared_name(names: tuple[str, ...]) -> str:
    """Return the part that these column names share, which says what they measure.

    It is "Position" for "Run 1: Position" and "Run 2: Position".
    """
    return _DANGLING.sub("", _shared_words(names))


@lru_cache(maxsize=32)
def _shared_words(names: tuple[str, ...]) -> str:
    if len(set(names)) == 1:
        return names[0]
    everywhere = set.intersection(*(set(_words(name)) for name in names))
    words = (w for w in _words(names[0]) if w in everywhere and not _RUN_WORDS.fullmatch(w))
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    start = re.sub(r"[\d.,#]+$", "", "".join(letters[0] for letters in alike))
    shared = " ".join(words).strip(_JOINTS)
    if not shared and _is_stem(start, names):
        shared = start.strip(_JOINTS)
    return shared


def _is_stem(start: str, names: Sequence[str]) -> bool:
    """As A is of A1 and A_cold, but co is not of cold and cool."""
    return all(not name[len(start) :][:1].isalpha() for name in names) or start.endswith("_")


def _words(name: str) -> list[str]:
    """A number keeps the unit after it."""
    words: list[str] = []
    for word in name.split():
        if words and words[-1][-1].isdigit() and is_surely_a_unit(word) and word != words[0]:
            words[-1] += f" {word}"
        else:
            words.append(word)
    return words


def run_labels_from(names: list[str]) -> list[str]:
    """Label runs by what differs in their columns' names: Trial 1 and Trial 2 give 1 and 2."""
    common = set(_shared_words(tuple(names)).split())
    labels: list[str] = []
    for number, name in enumerate(names, 1):
        own = " ".join(word for word in _words(name) if word.strip(_JOINTS) not in common)
        labels.append(free_name(own.strip(_JOINTS) or str(number), labels))
    return labels


def _namesakes(table: Table, column: Column) -> list[Column]:
    return [other for other in table.measured if _stem(other.name) == _stem(column.name)]


@lru_cache(maxsize=2000)
def _stem(name: str) -> str:
    return _NUMBERING.sub("", name)


def _of_one_kind(table: Table, column: Column) -> list[Column]:
    bars = {other.uncertainty.strip('"') for other in table.columns}
    return [
        other
        for other in table.measured
        if other.values.unit == column.values.unit
        and other.name not in bars
        and not (table.row_count and np.isnan(other.values.numbers).all())
    ]


def _twins(table: Table, column: Column, ys: list[Column], place: int) -> list[Column]:
    """What stands for `column` in each run. There is none if all share it, or it is another's."""
    for family in (_namesakes(table, column), _of_one_kind(table, column)):
        family = [other for other in family if not any(other is y for y in ys)]
        if len(family) == len(ys):
            return family if family[place] is column else []
    return []
