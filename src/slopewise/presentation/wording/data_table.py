"""The table as it is shown, on screen and in a report."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.variable import Variable
from slopewise.document.cells import numbers
from slopewise.document.column import Supplied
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
    if not variable.column.is_calculated:
        return str(variable.column.cells.text[row])
    value = variable.numbers[row]
    if np.isnan(value):
        return "undefined" if variable.undefined[row] else ""
    spread = 0 if variable.shown_spreads is None else variable.shown_spreads[row]
    if 0 < spread < np.inf:
        return measured(value, spread, conventions.rounding)
    counted = isinstance(content := variable.column.content, Supplied) and content.kind == "count"
    return number(round_off(value), 6, padded=not counted)


def data_table(analysis: GraphAnalysis, table_id: int) -> DataTable:
    """One of the graph's tables. A wide one is cut down to the columns that the fits use."""
    document, variables = analysis.document, list(analysis.tables[table_id])
    fits = [o.fitted for o in analysis.series if o.fitted.part.table == table_id]
    plotted = [variable for fitted in fits for variable in (*fitted.xs, fitted.y_variable)]
    plotted += [variable for variable in variables if variable.scatters]
    used = {column.id for variable in plotted for column in (variable.column, *variable.inputs)}
    used |= {fitted.part.columns.get(column_id, column_id) for fitted in fits for column_id in used}
    used |= {
        v.column.id for v in variables if np.isnan(v.numbers[:MOST_ROWS]).all() and v.filled.any()
    }
    used |= {v.column.id for v in variables if v.column.id == document.table(table_id).split_by}
    notes, count = [], document.table(table_id).row_count
    if len(variables) > _MOST_COLUMNS and len(used) < len(variables):
        variables = [variable for variable in variables if variable.column.id in used]
        notes.append("Only the columns that are plotted, or calculated from, are listed.")
    if count > MOST_ROWS:
        notes.append(f"These are the first {MOST_ROWS:,} of {count:,} rows.")
        count = MOST_ROWS
    notes += [note for variable in variables for note in _definitions(variable)]
    for constant in document.constants:
        notes.append(
            f"{constant.name} = {with_raised_digits(re.sub('[+]/?-', '±', constant.text))}."
        )
    notes += dict.fromkeys(f"{r.name} = {r.formula}." for one in fits for r in one.series.results)
    if document.conventions.propagation == "linear":
        notes.append("Uncertainties are combined as linear sums.")
    out = np.full(count, bool(fits))
    for fitted in fits:
        out[fitted.table_rows[fitted.table_rows < count]] = False
    for fitted in fits:
        excluded = fitted.series.excluded.mask(len(fitted.y_variable.numbers))
        out |= fitted.part.table_rows(excluded).mask(count)
    if out.any():
        notes.append("* Left out of a fit.")
    rows = []
    for row in range(count):
        label = f"* {row + 1}" if out[row] else str(row + 1)
        rows.append([label, *(cell_text(v, row, document.conventions) for v in variables)])
    head = ["Row", *(heading_text(variable, document.conventions) for variable in variables)]
    return DataTable(head, rows, notes)


def _definitions(variable: Variable) -> Iterator[str]:
    column = variable.column
    if column.formula not in ("", column.name):
        yield f"{column.name} = {column.formula}."
    if column.uncertainty:
        amount = numbers.parse(column.uncertainty)
        unit = variable.unit if amount and not amount.suffix else ""
        yield f"The uncertainty of {column.name} is {column.uncertainty} {unit}".strip() + "."
