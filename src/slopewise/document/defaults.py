"""The choices made for the student when a table first arrives."""

from collections.abc import Sequence

import numpy as np

from slopewise.document.cells import headings, times
from slopewise.document.cells.values import UNSETTLED_DATE
from slopewise.document.document import Column, Document, Series
from slopewise.document.edits import insert_column
from slopewise.document.pairing import find_pairs, pair_up


def first_document(columns: Sequence[Column]) -> Document:
    document = Document(tuple(columns))
    if len(columns) < 2:
        document = insert_column(document, 1, "y")
    pairs = [pair for pair in find_pairs(document.columns) if pair.sure]
    x, y = _first_axes(document.columns, {pair.uncertainty.id for pair in pairs})
    document = Document(document.columns, (Series((x.id,), y.id),))
    return pair_up(document, [p for p in pairs if p.uncertainty.id not in (x.id, y.id)])


def _first_axes(columns: Sequence[Column], paired: set[int]) -> tuple[Column, Column]:
    """Columns named x and y, else the first two that are likely to be measurements."""
    names = {column.name.lower() for column in columns}
    following = [*columns[1:], None]
    doubts = {
        column.id: (
            not _has_numbers(column),
            column.id in paired or _is_uncertainty(column, names),
            not _varies(column)
            or (_is_time(column) and after is not None and after.values.unit in ("s", "ms", "min")),
            column.heading == " " and not _is_counter(column),
            _is_counter(column),
        )
        for column, after in zip(columns, following, strict=True)
    }
    ranked = sorted(columns, key=lambda column: doubts[column.id])
    named = {c.name.lower(): c for c in reversed(ranked) if not doubts[c.id][0]}
    if "y" in named:
        return named.get("x") or next(c for c in ranked if c is not named["y"]), named["y"]
    x, y = (column for column in columns if any(column is best for best in ranked[:2]))
    return x, y


def _has_numbers(column: Column) -> bool:
    readable = (~np.isnan(column.values.numbers)).sum()
    return bool(2 * readable > column.cells.filled.sum()) or _undated(column)


def _undated(column: Column) -> bool:
    return UNSETTLED_DATE in column.values.refused.values()


def _varies(column: Column) -> bool:
    numbers = column.values.numbers
    spread = np.fmax.reduce(numbers, initial=-np.inf) - np.fmin.reduce(numbers, initial=np.inf)
    return bool(spread > 0) or _undated(column)


def _is_time(column: Column) -> bool:
    return any(map(times.is_time, column.cells.suffixes))


def _is_uncertainty(column: Column, names: set[str]) -> bool:
    subjects = headings.uncertainty_subjects(column.name)
    named = headings.names_an_uncertainty(column.name) or any(s.lower() in names for s in subjects)
    return named and not (column.values.numbers < 0).any()


def _is_counter(column: Column) -> bool:
    if not (headings.names_a_counter(column.name) or column.heading == " "):
        return False
    numbers = column.values.numbers[~np.isnan(column.values.numbers)]
    steps = np.diff(numbers)
    # Trial 1, 2, 3 may start again for each setting, and a failed trial may be missing.
    return bool((numbers % 1 == 0).all() and 2 * (steps == 1).sum() >= len(steps))
