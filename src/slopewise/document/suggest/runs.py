"""Finding the runs that are like a series: beside it, in other tables, or under labels."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np

from slopewise.document.model.column import Column
from slopewise.document.model.document import MOST_RUNS, Document, Table
from slopewise.document.model.series import Run, Series
from slopewise.document.names import references
from slopewise.document.names.naming import free_name, namesake
from slopewise.maths.units.unit import is_surely_a_unit

_NUMBERING = re.compile(r"[\d.,#_\s]+")
_RUN_WORDS = re.compile(r"(?i)(run|trial|data|set|test|latest|nr|no)?[.:#]*")
_WELL = re.compile(r"[A-H]\d{1,2}")
_DANGLING = re.compile(r" (at|for|with|of|in|bei|à)$")
_JOINTS = " :_-,"


def runs_side_by_side(document: Document, series: Series) -> list[Run]:
    """One for each column like y."""
    table = document.table(series.table)
    lead, ys = _like_y(document, series, evident=False)
    if not lead:
        return []
    twins, place = {lead.id: ys}, ys.index(lead)
    for column in table.measured:
        if column not in ys and (found := _twins(table, column, ys, place)):
            twins[column.id] = found
    labels = _labels([y.name for y in ys])
    return [
        Run(label, table.id, tuple((column_id, own[i].id) for column_id, own in twins.items()))
        for i, label in enumerate(labels)
        if ys[i].cells.filled.any() or not table.row_count
    ]


def runs_in_tables(document: Document, series: Series) -> list[Run]:
    """One for each table that has the columns that it needs, under the same names."""
    own, runs = document.table(series.table), []
    needed = references.columns_behind(document, series) & {column.id for column in own.measured}
    for table in (table for table in document.tables if not table.derivation):
        pairs = {
            column.id: table.columns[place].id
            for column in own.measured
            if (place := namesake(table.names, column.name)) is not None
            and table.columns[place].is_entered
        }
        if needed <= pairs.keys() and (table.row_count or not own.row_count):
            runs.append(Run(table.name, table.id, tuple(pairs.items())))
    return runs if len(runs) > 1 and not own.derivation else []


def evident_runs(document: Document, series: Series) -> int:
    if not document.table(series.table).row_count:
        return 0
    return evident_beside(document, series) or len(runs_in_tables(document, series))


def evident_beside(document: Document, series: Series) -> int:
    """How many runs stand side by side, under names that only numbers tell apart."""
    return sum(bool(y.cells.filled.any()) for y in _like_y(document, series, evident=True)[1])


def label_columns(document: Document, series: Series, rows_each: float = 1.5) -> list[Column]:
    """Those that could tell runs apart. Any that hold words come first."""
    found = [
        column
        for column in document.table(series.table).columns
        if column.id != series.y
        and column.measured.rows_per_value >= rows_each
        and 2 <= len(column.measured.groups.keys) <= MOST_RUNS
    ]
    return sorted(found, key=lambda column: not np.isnan(column.values.numbers).all())


def _like_y(
    document: Document, series: Series, *, evident: bool
) -> tuple[Column | None, list[Column]]:
    """The readings that y comes from, and their like in every run."""
    table = document.table(series.table)
    behind = references.columns_behind(document, series)
    in_y = references.columns_needed(table, [series.y]) - references.columns_needed(table, series.x)
    lead = next((column for column in table.measured if column.id in in_y), None)
    if not lead or table.derivation:
        return None, []
    ys = _namesakes(table, lead)
    on_a_plate = sum(bool(_WELL.fullmatch(column.name)) for column in table.measured) >= 12
    if on_a_plate and _WELL.fullmatch(lead.name):
        ys = [column for column in table.measured if _WELL.fullmatch(column.name)]
    elif len(ys) < 2 and not evident:
        ys = [c for c in _of_one_kind(table, lead) if c is lead or c.id not in behind]
    usable = 2 <= len(ys) <= MOST_RUNS and sum(y.id in behind for y in ys) == 1
    return (lead, ys) if usable else (None, [])


def other_runs_columns(series: Series) -> set[int]:
    """Those that stand for the series' own."""
    return {own for run in series.runs for column, own in run.columns if own != column}


def shared_names_of(document: Document, series: Series) -> dict[int, str]:
    """For each of its columns that every run has one of. It is empty if they share no words."""
    names = {column.id: column.name for column in document.columns} if series.runs else {}
    twins: dict[int, list[str]] = {}
    for column, own in (pair for run in series.runs for pair in run.columns):
        twins.setdefault(column, []).append(names[own])
    return {c: _DANGLING.sub("", shared_name(tuple(each))) for c, each in twins.items()}


@lru_cache(maxsize=32)
def shared_name(names: tuple[str, ...]) -> str:
    """What these columns measure: "Position" for "Run 1: Position" and "Run 2: Position"."""
    if len(set(names)) == 1:
        return names[0]
    everywhere = set.intersection(*(set(_words(name)) for name in names))
    words = (w for w in _words(names[0]) if w in everywhere and not _RUN_WORDS.fullmatch(w))
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    start = re.sub(r"[\d.,#]+$", "", "".join(letters[0] for letters in alike))
    return " ".join(words).strip(_JOINTS) or (
        start.strip(_JOINTS) if _is_stem(start, names) else ""
    )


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


def _labels(names: list[str]) -> list[str]:
    common = set(shared_name(tuple(names)).split())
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
