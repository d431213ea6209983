"""The choices made for the student when a table first arrives."""

from collections.abc import Sequence

import numpy as np

from slopewise.document.cells import headings
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import UNSETTLED_DATE, Elapsed
from slopewise.document.cells.measured import Measured
from slopewise.document.column import Column, Heading
from slopewise.document.document import Document, Table
from slopewise.document.graph import Graph
from slopewise.document.naming import free_name
from slopewise.document.pairing import find_pairs, pair_up
from slopewise.document.series import Series


def first_document(columns: Sequence[Column]) -> Document:
    """Of columns whose ids count from 0."""
    if len(columns) < 2:
        blank = Measured.of(Cells.blank(len(columns[0].cells)))
        columns = [*columns, Column(1, free_name("y", [columns[0].name]), "", blank)]
    table = Table(len(columns), "Table 1", tuple(columns))
    graph = Graph(table.id + 1, "Graph 1")
    x, y = first_axes(columns)
    series = Series(graph.id + 1, number=1, table=table.id, graph=graph.id, x=(x.id,), y=y.id)
    pairs = [p for p in find_pairs(columns) if p.sure and p.uncertainty.id not in (x.id, y.id)]
    return pair_up(Document((table,), (series,), (graph,)), pairs)


def first_axes(columns: Sequence[Column]) -> tuple[Column, Column]:
    """Columns named x and y, else the first two that are likely to be measurements."""
    paired = {pair.uncertainty.id for pair in find_pairs(columns) if pair.sure}
    names = {column.name.lower() for column in columns}
    following = [*columns[1:], None]
    doubts = {
        column.id: (
            not _has_numbers(column),
            column.id in paired or _is_uncertainty(column, names),
            not _varies(column)
            or (_is_time(column) and after is not None and after.values.unit in ("s", "ms", "min")),
            column.heading is Heading.BLANK and not _is_counter(column),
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
    return isinstance(column.measured.scale, Elapsed)


def _is_uncertainty(column: Column, names: set[str]) -> bool:
    subjects = headings.uncertainty_subjects(column.name)
    named = headings.names_an_uncertainty(column.name) or any(s.lower() in names for s in subjects)
    return named and not (column.values.numbers < 0).any()


def _is_counter(column: Column) -> bool:
    if not (headings.names_a_counter(column.name) or column.heading is Heading.BLANK):
        return False
    numbers = column.values.numbers[~np.isnan(column.values.numbers)]
    steps = np.diff(numbers)
    # Trial 1, 2, 3 may start again for each setting, and a failed trial may be missing.
    return bool((numbers % 1 == 0).all() and 2 * (steps == 1).sum() >= len(steps))
