"""What a column's form shows while it is being filled in."""

import numpy as np

from slopewise.analysis.analysis import Analysis
from slopewise.document.model.document import Document
from slopewise.maths.formulas.doubt import Doubt
from slopewise.presentation.wording.cell_text import cell_text
from slopewise.presentation.wording.questions import question_text, unknown_unit
from slopewise.presentation.wording.rounding import measured, number


def column_preview(column_id: int, now: Analysis, document: Document) -> str:
    """Return a column's first few values as text, or the question that stands in their way.

    Raises the column's Problem if it has any other.
    """
    table = document.table_of(column_id)
    variable = now.tables_for(document)[table.id][column_id]
    if isinstance(variable.problem, Doubt):
        return f"{question_text(variable.problem, variable.name)} You will be asked next."
    if variable.problem:
        raise variable.problem
    if variable.bars is None and not variable.column.is_calculated:
        return ""
    shown, spreads = [], variable.shown_spreads
    for row in np.flatnonzero(variable.filled)[:4].tolist():
        value, bar = variable.numbers[row], np.nan if spreads is None else spreads[row]
        rounded = 0 < bar < np.inf and not np.isnan(value)
        shown.append(
            measured(value, bar, document.conventions.rounding)
            if rounded
            else cell_text(variable, row, document.conventions) or "?"
        )
    values = ";   ".join(shown) + (" …" if table.row_count > 4 else "")
    values = values or "no values yet"
    if variable.unit:
        values += f" (in {variable.unit})"
    if variable.calculation and (remark := unknown_unit(variable.name, variable.calculation)):
        values += f"\n{remark}"
    if undefined := int(variable.undefined.sum()):
        values += f"\nUndefined in {number(undefined)} of the rows."
    return f"{variable.name} = {values}"
