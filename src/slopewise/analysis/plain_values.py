"""The table as plain values, for CSV and the clipboard: formulas worked out, error bars listed."""

from itertools import count

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.fits.points import Solved
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.cells.headings import split_uncertainty
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.cells.measured import Measured
from slopewise.document.model.column import Column, Heading
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.pairing import find_pairs, rule_for
from slopewise.maths.arrays import Floats
from slopewise.structs import replace


def as_values(variable: Variable) -> Column:
    column = variable.column
    if column.is_entered:
        return column
    if not column.is_calculated:
        return Column(column.id, column.name, variable.unit, column.measured)
    return _of_numbers(column.id, column.name, variable.unit, variable.numbers)


def plain_columns(variables: TableVariables) -> list[Column]:
    """Return a table's columns with their formulas replaced by values, for export.

    A column u(L) follows each L whose error bars would not come back by themselves on import.
    """
    table = variables.table
    paired = {p.column.id: rule_for(p) for p in find_pairs(table.columns) if p.sure}
    names, columns = set(variables.names), []
    spare_ids = count(max(column.id for column in table.columns) + 1)
    for variable in variables:
        column, bars = variable.column, variable.shown_spreads
        columns.append(_readable_again(as_values(variable)))
        headed = split_uncertainty(column.heading)[1] if isinstance(column.heading, str) else ""
        implied = column.uncertainty == paired.get(column.id, headed) and column.is_entered
        if bars is not None and not implied:
            names.add(name := free_name(f"u({column.name})", names))
            bars = np.where(np.isnan(variable.numbers), np.nan, bars)
            columns.append(_of_numbers(next(spare_ids), name, variable.unit, bars))
    if all(column.heading is Heading.NO_HEADER for column in columns):
        return columns
    return [
        replace(c, heading=Heading.NOT_FROM_A_FILE) if c.heading is Heading.NO_HEADER else c
        for c in columns
    ]


def with_fitted_values(analysis: GraphAnalysis, table_id: int) -> list[Column]:
    """Return a table's plain columns, followed by each fit's fitted values and residuals."""
    if len({outcome.fitted.run.table for outcome in analysis.series if outcome.fitted.run.id}) > 1:
        return _runs_one_below_another(analysis)
    variables = analysis.tables[table_id]
    columns = plain_columns(variables)
    found: dict[object, tuple[Variable, Floats, Floats]] = {}
    for fitted in (outcome.fitted for outcome in analysis.series):
        if isinstance(fitted, Solved) and fitted.run.table == table_id:
            y = fitted.y_variable
            own = fitted.run.columns.get(y.column.id)
            named = y if own is None else variables[own]
            key = fitted.key if fitted.run.columns else fitted.id  # groups share their columns
            if key not in found:
                empty = np.full(variables.table.row_count, np.nan)
                found[key] = named, empty, empty.copy()
            _, values, residuals = found[key]
            values[fitted.table_rows] = fitted.y - fitted.fit.residuals
            residuals[fitted.table_rows] = fitted.fit.residuals
    for y, *both in found.values():
        for word, values in zip(("fitted", "residual"), both, strict=True):
            name = free_name(f"{word} {y.name}", {column.name for column in columns})
            columns.append(_of_numbers(-len(columns), name, y.unit, values))
    return columns


def _runs_one_below_another(analysis: GraphAnalysis) -> list[Column]:
    """For runs in several tables: just the points that were fitted."""
    runs = [one.fitted for one in analysis.series if one.fitted.run.id]
    residuals = [r.fit.residuals if isinstance(r, Solved) else r.y * np.nan for r in runs]
    x, y = runs[0].plotted_x, runs[0].y_variable
    labels = Cells.read([run.run.label for run in runs for _ in run.rows])
    found = {
        x.name: (x.unit, [run.x for run in runs]),
        y.name: (y.unit, [run.y for run in runs]),
        f"fitted {y.name}": (y.unit, [r.y - own for r, own in zip(runs, residuals, strict=True)]),
        f"residual {y.name}": (y.unit, residuals),
    }
    columns = [Column(0, free_name("run", found), "", Measured.of(labels))]
    for name, (unit, values) in found.items():
        columns.append(_of_numbers(len(columns), name, unit, np.concatenate(values)))
    return columns


def _of_numbers(column_id: int, name: str, unit: str, numbers: Floats) -> Column:
    return Column(column_id, name, unit, Measured.of(Cells.of_numbers(numbers), unit))


def _readable_again(column: Column) -> Column:
    """As typed, unless the text alone would now be read otherwise, as sorted clock times may be."""
    if column.cells.is_plain and column.measured.scale == InUnit(column.unit):
        return column
    values = column.values
    afresh = Measured.of(column.cells, column.unit, column.measured.date_order)
    afresh = afresh.counting_in(values.unit)
    known = ~np.isnan(values.numbers)
    shifts = afresh.values.numbers[known] - values.numbers[known]
    if isinstance(column.measured.scale, Elapsed):  # where they count from is in no file
        shifts = np.round(shifts - shifts[:1], 5)
    if afresh.values.unit == values.unit and not shifts.any():
        return column
    return _of_numbers(column.id, column.name, values.unit, values.numbers)
