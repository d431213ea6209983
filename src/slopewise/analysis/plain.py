"""The table as plain values, for CSV and the clipboard: formulas worked out, error bars listed."""

from dataclasses import replace

import numpy as np

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.variables import Variable, Variables
from slopewise.document import edits
from slopewise.document.cells.cells import Cells
from slopewise.document.document import Column
from slopewise.document.pairing import find_pairs, rule_for
from slopewise.maths.fits.fit import Fit


def as_values(variable: Variable) -> Column:
    column = variable.column
    if not column.formula:
        return column
    return Column(column.id, column.name, variable.unit, Cells.of_numbers(variable.numbers))


def plain_columns(variables: Variables) -> list[Column]:
    """With a column u(L) after each L whose error bars would not come back by themselves."""
    document = variables.document
    paired = {p.column.id: rule_for(p) for p in find_pairs(document.columns) if p.sure}
    names, columns = set(document.names), []
    spare = max(column.id for column in document.columns)
    for variable in variables:
        column, bars = variable.column, variable.bars
        columns.append(as_values(variable))
        implied = column.uncertainty == paired.get(column.id, "") and not column.formula
        if bars is not None and not implied:
            names.add(name := edits.free_name(f"u({column.name})", names))
            cells = Cells.of_numbers(np.where(np.isnan(variable.numbers), np.nan, bars))
            columns.append(Column(spare := spare + 1, name, variable.unit, cells))
    named = any(column.heading != "" for column in columns)
    return [replace(c, heading=None) if named and c.heading == "" else c for c in columns]


def with_fitted_values(analysis: Analysis) -> list[Column]:
    columns = plain_columns(analysis.variables)
    for outcome in analysis.series:
        fitted, y = outcome.fitted, outcome.fitted.y_variable
        if isinstance(fitted.fit, Fit):
            residuals = np.full(analysis.document.row_count, np.nan)
            residuals[fitted.rows] = fitted.fit.residuals
            for word, values in (("fitted", y.numbers - residuals), ("residual", residuals)):
                name = edits.free_name(f"{word} {y.name}", {column.name for column in columns})
                columns.append(Column(-len(columns), name, y.unit, Cells.of_numbers(values)))
    return columns
