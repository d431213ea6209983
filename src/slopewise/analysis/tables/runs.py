"""Taking a table apart into its runs, and putting their columns together again."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.variable import Variable, broken
from slopewise.analysis.quantities.scatter import Scatter
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.model.column import Column, Copied
from slopewise.document.model.derived import with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.runs import MOST_RUNS
from slopewise.document.model.table import Table
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes
from slopewise.maths.formulas.tree import Tree
from slopewise.maths.uncertainty.row_covariance import RowCovariance
from slopewise.maths.uncertainty.uncertain import Source, Uncertain
from slopewise.structs import replace


def rows_of_runs(document: Document, table: Table) -> list[RunRows]:
    """Return the rows of each of a table's runs. The list is empty if it has no runs."""
    if not table.split:
        return [
            RunRows(run.table, run.row_count, run.id, run.label, columns=run.sources)
            for run in table.column_sets
        ]
    labels, found = with_cells(document, table.split.columns[0]), []
    for group in table.split.groups:
        if group.is_present:
            rows = labels.measured.groups.rows[group.key]
            found.append(RunRows(table.id, len(rows), group.id, _label(labels, rows[0]), rows))
    return found


def in_run(column: Column, run: RunRows) -> Column:
    """Return a typed column with only the cells of `run`, a run that is picked by its label."""
    assert run.rows is not None
    return replace(column, content=column.measured.take(run.rows))


def supplied_in_run(variable: Variable, run: RunRows) -> Variable:
    """Return only the rows of `run` from a column that is supplied by another table."""
    assert run.rows is not None
    column = variable.column
    if isinstance(column.content, Copied):
        cells = replace(column.content, pieces=(column.measured.take(run.rows),))
        column = replace(column, content=cells)
    return variable.take(run.rows, column)


def with_readings_of(shared: Column, source: Column | None, count: int, unit: str) -> Column:
    """Return the column `shared` of a table of runs, holding one run's cells from `source`.

    Times then count in `unit`. With no source, it has `count` blank cells.
    """
    if not source:
        return replace(shared, content=Measured.of(Cells.blank(count), unit))
    content = source.measured.counting_in(unit) if source.values.unit != unit else source.measured
    return replace(
        shared,
        unit=source.unit,
        content=content,
        uncertainty=source.uncertainty or shared.uncertainty,
        celsius=shared.celsius or source.celsius,
    )


def stitched(
    column: Column, pieces: Sequence[tuple[RunRows, Variable]], inputs: Sequence[Column], count: int
) -> Variable:
    """Join each run's piece into a column of `count` rows. A piece with no values leaves a gap.

    `inputs` are the whole columns with cells that it comes from.
    """
    sound = [variable for _, variable in pieces if not variable.is_broken]
    if not sound:
        problem = next((variable.problem for _, variable in pieces), None)
        return broken(column, count, problem or Problem(f"It needs 1 to {MOST_RUNS} groups."))
    numbers, beyond = np.full(count, np.nan), np.zeros(count, bool)
    places = _places([run for run, _ in pieces])
    parts: dict[Source, Floats] = {}
    scatters: dict[str, Scatter] = {}
    for rows, (_, variable) in zip(places, pieces, strict=True):
        numbers[rows] = variable.numbers
        scatters.update(variable.scatters)
        if variable.extrapolated is not None:
            beyond[rows] = variable.extrapolated
        for source, part in variable.parts.items():
            alike = source._replace(reading_weights=None, dof=math.inf, of_fit="")
            if alike not in parts:
                parts[alike] = np.zeros(count)
            parts[alike][rows] += part

    def remake(name: str, readings: Floats) -> Variable:
        again = [
            (r, v.as_if(name, readings[at])) for (r, v), at in zip(pieces, places, strict=True)
        ]
        return stitched(column, again, inputs, count)

    return replace(
        sound[0],
        column=column,
        numbers=numbers,
        inputs=tuple(inputs),
        parts=parts,
        problem=next((variable.problem for variable in sound if variable.problem), None),
        exact_parts=None,
        scatters=scatters,
        extrapolated=beyond,
        uses=(),
        formula_resolution=None,
        remake=remake,
        evaluate=partial(_evaluated, pieces, count),
        formula_at=None,
    )


def _evaluated(pieces: Sequence[tuple[RunRows, Variable]], count: int, tree: Tree) -> Uncertain:
    """Work out a part of a column's formula within each run, and join the pieces."""
    values = np.full(count, np.nan)
    parts: dict[Source, Floats] = {}
    for rows, (_, variable) in zip(_places([run for run, _ in pieces]), pieces, strict=True):
        if variable.evaluate:
            number = variable.evaluate(tree)
            values[rows] = number.value
            for source, part in number.parts.items():
                size = part.size() if isinstance(part, RowCovariance) else part
                parts.setdefault(source, np.zeros(count))[rows] = size
    return Uncertain(values, parts)


def _places(runs: Sequence[RunRows]) -> list[slice | Indexes]:
    """Where the rows of each run stand in the whole table."""
    ends = accumulate(run.count for run in runs)
    return [
        slice(end - run.count, end) if run.rows is None else run.rows
        for run, end in zip(runs, ends, strict=True)
    ]


def _label(column: Column, row: int) -> str:
    """A word stands by itself, and a number with its column's name and unit: m = 20 g."""
    text = column.cells.text_at(row)
    if np.isnan(column.values.numbers[row]):
        return text
    unit = "" if column.cells.codes[row] else column.values.unit
    return f"{column.name} = {text} {unit}".strip()
