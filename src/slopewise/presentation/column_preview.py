"""What a column's form shows while it is being filled in."""

import numpy as np

from slopewise.analysis.variables import Variables
from slopewise.document.document import Document
from slopewise.errors import Problem
from slopewise.maths.formulas.dimensions import Doubt
from slopewise.presentation.data_table import cell_text
from slopewise.presentation.rounding import measured, number, with_unit


def column_preview(column_id: int, document: Document) -> str:
    """The first few values, or the reason why there are none."""
    variable = Variables(document)[column_id]
    if isinstance(doubt := variable.problem, Doubt):
        if doubt.name in (constant.name for constant in document.constants):
            raise Problem(f"{doubt.name} is in °C. For kelvin, add 273.15 to it.")
        return f"{doubt} You will be asked next."
    if variable.problem:
        raise variable.problem
    if variable.typed and variable.typed.question:
        raise Problem(variable.typed.question)
    if variable.bars is None and not variable.column.formula:
        return ""
    shown = []
    for row in np.flatnonzero(variable.filled)[:4].tolist():
        value, bar = variable.numbers[row], np.nan if variable.bars is None else variable.bars[row]
        rounded = 0 < bar < np.inf and not np.isnan(value)
        shown.append(
            measured(value, bar, document.conventions.rounding)
            if rounded
            else cell_text(variable, row, document.conventions) or "?"
        )
    values = with_unit(
        ";   ".join(shown) + " …" * (document.row_count > 4),
        variable.unit and f"(in {variable.unit})",
    )
    values += f"\n{variable.typed.remark}" if variable.typed and variable.typed.remark else ""
    undefined = int(variable.undefined.sum())
    return (
        f"{variable.name} = {values}"
        + f"\nUndefined in {number(undefined)} of the rows." * bool(undefined)
    )
