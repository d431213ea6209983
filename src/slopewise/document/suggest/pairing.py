"""Recognising the columns that are other columns' uncertainties."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slopewise.document.cells import headings
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.maths.formulas.formula import spell
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace


class Pair(NamedTuple):
    """A column, and another column that seems to hold its uncertainties."""

    column: Column
    uncertainty: Column
    sure: bool
    """Whether the match is sure enough to pair the columns without asking."""


def find_pairs(columns: Sequence[Column]) -> list[Pair]:
    """Find the typed columns that hold another's uncertainties, as u(L) does for L."""
    columns = [column for column in columns if column.is_entered]
    names = {c.name.lower(): c for c in columns} | {c.name: c for c in columns}
    found: dict[int, Pair] = {}
    for before, other in zip((None, *columns), columns, strict=False):
        clear = headings.uncertainty_subjects(other.name)
        for name in (*clear, headings.difference_subject(other.name) or ""):
            column = names.get(name) or (names.get(name.lower()) if len(name) > 1 else None)
            if column and column is not other and _could_be(other, column):
                pair = Pair(column, other, name in clear or _is_small(other, column))
                if column.id not in found or (pair.sure and not found[column.id].sure):
                    found[column.id] = pair
                break
        if before and headings.names_an_uncertainty(other.name) and _could_be(other, before):
            found.setdefault(before.id, Pair(before, other, _is_small(other, before)))
    measured = {pair.column.id for pair in found.values() if pair.sure}
    return [pair for pair in found.values() if pair.uncertainty.id not in measured]


def rule_for(pair: Pair) -> str:
    """Return the formula that gives `pair.column` its uncertainty from the other column."""
    if _is_percentage(pair.uncertainty, pair.column):
        return f"{spell(pair.uncertainty.name)} * abs({spell(pair.column.name)})"
    return spell(pair.uncertainty.name)


def pair_up(document: Document, pairs: list[Pair], *, undo: bool = False) -> Document:
    """Give each pair's column its uncertainty from the other, or with `undo` take it away."""
    ids = {column.id for column in document.columns}
    for pair in (p for p in pairs if {p.column.id, p.uncertainty.id} <= ids):
        now = Pair(document.column(pair.column.id), document.column(pair.uncertainty.id), True)
        rule = "" if undo else rule_for(now)
        document = document.with_column(replace(now.column, uncertainty=rule))
    return document


def _is_percentage(other: Column, column: Column) -> bool:
    return other.values.unit == "%" != column.values.unit


def _factor(other: Column, column: Column) -> float | None:
    own, wanted = Unit.parse(other.values.unit), Unit.parse(column.values.unit)
    return own.factor_to(wanted) if own and wanted else 1.0


def _could_be(other: Column, column: Column) -> bool:
    numbers = other.values.numbers
    return (
        not (numbers < 0).any()
        and bool((~np.isnan(numbers + column.values.numbers)).any())
        and bool(np.isnan(other.values.spreads).all() and np.isnan(column.values.spreads).all())
        and (_is_percentage(other, column) or _factor(other, column) is not None)
    )


def _is_small(other: Column, column: Column) -> bool:
    """Small beside L's range, and neither L minus a constant nor its successive differences."""
    values = column.values.numbers
    changes = other.values.numbers * (_factor(other, column) or np.nan)
    known = ~np.isnan(values + changes)
    if not known.any() or np.median(changes[known]) >= np.ptp(values[known]) / 10:
        return False
    close = 0.02 * np.ptp(values[known])
    if min(np.ptp((values + sign * changes)[known]) for sign in (1, -1)) <= close:
        return False
    steps = np.abs(np.diff(values))
    for aligned in (changes[1:], changes[:-1]):
        both = ~np.isnan(steps + aligned)
        if both.any() and np.allclose(steps[both], aligned[both], rtol=0.02, atol=0):
            return False
    return True
