"""The columns of a table of fits: each run's parameters and results, and its settings."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.variable import Variable, broken
from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.analysis.quantities.named_number import NamedNumber
from slopewise.analysis.quantities.quantity import standardised
from slopewise.analysis.quantities.unit_change import unit_change_between
from slopewise.document.model.column import Carried, Column, Copied
from slopewise.document.model.derived import RowSets
from slopewise.document.model.document import Conventions
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats
from slopewise.maths.uncertainty.uncertain import ENOUGH_REPEATS, Source, SourceKind
from slopewise.structs import replace


class RunValue(Struct, frozen=True):
    """A parameter or a result of one run, and the fit that it is from."""

    number: NamedNumber
    fitted: Fitted


def of_fits(
    column: Column, name: str, values: Sequence[RunValue | None], conventions: Conventions
) -> Variable:
    """Return a column with each run's value for `name`, in the unit of the first that has one."""
    first = next((value.number.unit_info for value in values if value), None)
    if not first:
        return broken(column, len(values), Problem(f"No run has a value for {name}."))
    numbers = np.full(len(values), np.nan)
    parts: dict[Source, Floats] = {}
    fits = (value.fitted for value in values if value and isinstance(value.fitted, Solved))
    rough = any(fitted.scatter.parameter_dof < ENOUGH_REPEATS - 1 for fitted in fits)
    for row, value in enumerate(values):
        if value and (change := unit_change_between(value.number.unit_info, first)):
            number = value.number.expression.number
            numbers[row] = change(float(number.value))
            for source, part in standardised(number, value.number.scatters).items():
                in_table = _among_runs(source, value, rough=rough)
                parts.setdefault(in_table, np.zeros(len(values)))[row] += part * change.factor
    linear = conventions.propagation == "linear"
    return Variable(
        column, first.label, first.named(column.name), numbers, (), parts=parts, linear=linear
    )


def carried(column: Column, source: Variable, sets: RowSets) -> Variable:
    """Return a column with the one value that `source` has in each run or set of repeats."""
    rows = sets.single_rows(source.column)
    cells = Copied(Carried(source.column.id), (source.column.measured.take(rows),))
    variable = source.take(rows, replace(column, content=cells))
    # Its bars no longer follow a reading that this table has.
    parts = {
        one if one.is_common else one._replace(kind=SourceKind.READING): part
        for one, part in variable.parts.items()
    }
    return replace(variable, parts=parts)


def _among_runs(source: Source, value: RunValue, *, rough: bool) -> Source:
    """A run's own errors are its row's. A constant, or another series' fit, is common to all."""
    fitted = value.fitted
    if source.kind == SourceKind.FIT and source.name == fitted.key:
        return source._replace(
            name="each fit", kind=SourceKind.FEW_REPEATS if rough else SourceKind.READING
        )
    if source.kind == SourceKind.FIT:
        dof = value.number.scatters[source.name].parameter_dof
        return source._replace(
            name="another fit", kind=SourceKind.CONSTANT, dof=dof, of_fit=source.name
        )
    from_its_rows = source.reading_weights and source.reading_weights.readings == (
        fitted.run.table,
        fitted.run.id,
    )
    if from_its_rows or source.of_fit == fitted.key:
        return Source(source.name, SourceKind.READING, source.number)
    return source._replace(kind=SourceKind.CONSTANT)
