"""The table as it is shown, on screen and in a report."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.variables import Variable
from slopewise.document.cells import numbers
from slopewise.document.document import Conventions
from slopewise.maths.arrays import round_off
from slopewise.maths.formulas.dimensions import LOGARITHMS
from slopewise.maths.formulas.logarithms import unit_inside
from slopewise.maths.formulas.tree import Call
from slopewise.maths.units.spelling import with_raised_digits
from slopewise.presentation.scene.axes import axis_label
from slopewise.presentation.wording.rounding import measured, number

MOST_ROWS, _MOST_COLUMNS = 1000, 8


class DataTable(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str]


def heading_text(variable: Variable, conventions: Conventions) -> str:
    brackets = conventions.labels == "brackets"
    return axis_label(shown_name(variable, brackets=brackets), variable.unit, brackets=brackets)


def shown_name(variable: Variable, *, brackets: bool) -> str:
    """ln(V / mV) for a column called ln(V), since its values depend on that unit."""
    named = re.fullmatch(r"(ln|lg|log10|log2|log)(?: ?\((.+)\)|[ _]?(\w+))", variable.name)
    tree = variable.calculation and variable.calculation.written
    if not named or not isinstance(tree, Call) or tree.function not in LOGARITHMS:
        return variable.name
    unit = unit_inside(variable.meaning, tree.function)
    if not unit or str(unit) in variable.name.partition("/")[2]:
        return variable.name
    return f"{named[1]}({axis_label(named[2] or named[3], str(unit), brackets=brackets)})"


def cell_text(variable: Variable, row: int, conventions: Conventions) -> str:
    """A reading as typed, and a calculated value rounded to its uncertainty."""
    if not variable.column.formula:
        return str(variable.column.cells.text[row])
    value = variable.numbers[row]
    if np.isnan(value):
        return "undefined" if variable.undefined[row] else ""
    spread = 0 if variable.bars is None else variable.bars[row]
    if 0 < spread < np.inf:
        return measured(value, spread, conventions.rounding)
    return number(round_off(value), 6, padded=True)


def data_table(analysis: Analysis) -> DataTable:
    """A wide table is cut down to the columns that the fits use."""
    document, variables = analysis.document, list(analysis.variables)
    plotted = [v for o in analysis.series for v in (*o.fitted.xs, o.fitted.y_variable)]
    used = {column.id for v in plotted for column in (v.column, *v.inputs)}
    notes = []
    if len(variables) > _MOST_COLUMNS and len(used) < len(variables):
        variables = [v for v in variables if v.column.id in used]
        notes.append("Only the columns that are plotted, or calculated from, are listed.")
    if document.row_count > MOST_ROWS:
        notes.append(f"These are the first {MOST_ROWS:,} of {document.row_count:,} rows.")
    for variable in variables:
        column = variable.column
        notes += [f"{column.name} = {column.formula}."] * (column.formula not in ("", column.name))
        if column.uncertainty:
            unit = (
                variable.unit
                if (amount := numbers.parse(column.uncertainty)) and not amount.suffix
                else ""
            )
            notes.append(
                f"The uncertainty of {column.name} is {column.uncertainty} {unit}".strip() + "."
            )
    for constant in document.constants:
        notes.append(
            f"{constant.name} = {with_raised_digits(re.sub('[+]/?-', '±', constant.text))}."
        )
    notes += [f"{r.name} = {r.formula}." for series in document.series for r in series.results]
    if document.conventions.propagation == "linear":
        notes.append("Uncertainties are combined as linear sums.")
    count = min(document.row_count, MOST_ROWS)
    out = np.all(
        [np.isin(range(count), o.fitted.rows, invert=True) for o in analysis.series], axis=0
    )
    out |= np.any([series.excluded.mask(count) for series in document.series], axis=0)
    notes += ["* Left out of a fit."] * bool(out.any())
    rows = [
        [
            f"{'* ' * int(out[row])}{row + 1}",
            *(cell_text(v, row, document.conventions) for v in variables),
        ]
        for row in range(count)
    ]
    return DataTable(
        ["Row", *(heading_text(v, document.conventions) for v in variables)], rows, notes
    )
