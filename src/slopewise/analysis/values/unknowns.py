"""The unknowns beside a calibration: rows with a y and no x, gathered into samples."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.points import Solved
from slopewise.analysis.quantities.fitted_curve import FittedCurve
from slopewise.analysis.quantities.inverse_prediction import predictions, sample_of
from slopewise.analysis.quantities.named_number import Expression
from slopewise.analysis.quantities.quantity import Quantity, expression_quantity
from slopewise.document.model.column import Column
from slopewise.document.suggest.unknowns import DILUTION
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes, floats
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.tree import Call, Tree
from slopewise.maths.uncertainty.row_covariance import RowCovariance
from slopewise.maths.uncertainty.uncertain import Uncertain

MOST_LISTED = 400


class Unknown(Struct, frozen=True, eq=False):
    """One unknown sample beside a calibration. Rows of one name and dilution are its repeats."""

    name: str
    run: RunRows
    rows: Indexes
    """Its rows, as they are numbered in the table that shows them."""
    y: float
    values: list[Quantity | None]
    """Its value in each of the columns that are read off, or None where it has none."""
    extrapolated: bool


class Unknowns(Struct, frozen=True, eq=False):
    """The samples of one fit, or of all of a series' runs."""

    columns: list[Variable]
    """The columns that read x off the fit, and those that follow from them."""
    samples: list[Unknown]
    count: int
    """How many rows hold unknowns. Only the first `MOST_LISTED` of each run are in `samples`."""


def unknowns_of(fitted: Solved, columns: list[Variable], names: Column | None) -> Unknowns:
    """Gather a fit's rows that have a y and no x into samples, and find their `columns`' values.

    `names` is the column of the samples' names, if there is one.
    """
    x, y, run = fitted.xs[0], fitted.y_variable, fitted.run
    kept = ~fitted.series.excluded.mask(run.count)
    rows = np.flatnonzero(kept & np.isnan(x.numbers) & ~x.undefined & y.known)
    names = names or next(iter(x.inputs), None)
    readings = {column.id for column in y.inputs}
    settings = [column for one in columns for column in one.inputs if column.id not in readings]
    by_sample: dict[tuple[str, object], list[int]] = {}
    for row, shown in zip(rows[:MOST_LISTED].tolist(), run.in_table(rows).tolist(), strict=False):
        name = names.cells.text_at(row).strip("?-") if names else ""
        others = tuple(column.cells.text_at(row) for column in settings)
        by_sample.setdefault((name or f"row {shown + 1}", others), []).append(row)
    reader, samples = _SampleReader(fitted.reader, columns), []
    for (name, _), own in by_sample.items():
        repeats = np.array(own)
        beyond = any(v.extrapolated is not None and v.extrapolated[repeats].any() for v in columns)
        values = [reader.value(variable, repeats) for variable in columns]
        height = float(y.numbers[repeats].mean())
        samples.append(Unknown(name, run, run.in_table(repeats), height, values, beyond))
    return Unknowns(columns, samples, len(rows))


class _SampleReader:
    """Follows the columns' formulas once for each sample, from the mean of its readings."""

    def __init__(self, curve: FittedCurve, columns: Sequence[Variable]) -> None:
        self._curve = curve
        self._columns = {variable.name: variable for variable in columns}
        self._evaluated: dict[tuple[str, Tree], Uncertain] = {}

    def value(self, variable: Variable, rows: Indexes) -> Quantity | None:
        if any(DILUTION.search(one.name) and one.measured.clock for one in variable.inputs):
            return None  # 1:10, which has been read as a time
        try:
            expression = self._of_column(variable, rows)
        except Problem:
            return None
        if not np.isfinite(expression.number.value):
            return None
        return expression_quantity(
            variable.name, expression, variable.unit, variable.scatters, linear=variable.linear
        )

    def _of_column(self, variable: Variable, rows: Indexes) -> Expression:
        if not variable.calculation or variable.column.uncertainty:
            return Expression.linear(variable.name, _averaged(variable.number, rows))
        return self._of_part(variable, variable.calculation.tree, rows)

    def _of_part(self, variable: Variable, tree: Tree, rows: Indexes) -> Expression:
        if isinstance(tree, str) and tree in self._columns:
            return self._of_column(self._columns[tree], rows)
        if isinstance(tree, float):
            return Expression(tree, {})
        name = formula.written(tree)
        if isinstance(tree, Call) and tree.is_arithmetic:
            parts = [self._of_part(variable, argument, rows) for argument in tree.arguments]
            return Expression.joining(tree, parts)
        if isinstance(tree, Call) and tree.function == "x_at":
            readings = self._in_all_rows(variable, tree.arguments[0])
            if np.ndim(readings.value):
                return self._predicted(name, _in_rows(readings, rows), variable.repeats)
        return Expression.linear(name, _averaged(self._in_all_rows(variable, tree), rows))

    def _predicted(self, name: str, readings: Uncertain, each: int) -> Expression:
        found = []
        if np.isfinite(readings.value).all():
            found = predictions(self._curve, sample_of(self._curve, name, readings, each).y, name)
        if len(found) != 1:
            raise Problem("The curve does not reach it, or does so twice.")
        return found[0]

    def _in_all_rows(self, variable: Variable, tree: Tree) -> Uncertain:
        assert variable.evaluate is not None
        if (variable.name, tree) not in self._evaluated:
            self._evaluated[variable.name, tree] = variable.evaluate(tree)
        return self._evaluated[variable.name, tree]


def _in_rows(number: Uncertain, rows: Indexes) -> Uncertain:
    """These rows of a column, or as many copies of a single number."""

    def picked_from(values: Any) -> Floats:
        sizes = values.size() if isinstance(values, RowCovariance) else floats(values)
        return sizes[rows] if sizes.ndim else np.full(len(rows), sizes)

    parts = {source: picked_from(part) for source, part in number.parts.items()}
    return Uncertain(picked_from(number.value), parts)


def _averaged(number: Uncertain, rows: Indexes) -> Uncertain:
    """What a sample's repeats share, such as their dilution. Its errors do not average down."""
    own = _in_rows(number, rows)
    return Uncertain(own.value.mean(), {source: float(p.mean()) for source, p in own.parts.items()})
