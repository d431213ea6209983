"""The columns that serve a calibration's unknowns."""

import re

import numpy as np

from slopewise.document import references
from slopewise.document.column import Column
from slopewise.document.document import Document, Table
from slopewise.document.series import Series
from slopewise.maths.formulas.formula import functions_in

DILUTION = re.compile(r"(?i)dilu|verdünn|^d\.?f\.?$")


def found_columns(document: Document, series: Series) -> list[Column]:
    """Those that read x off its fit, and those that follow from them."""
    table = document.table(series.table)
    direct = {
        c.id for c in table.columns if c.fit_used == series.id and "x_at" in functions_in(c.formula)
    }
    return [
        c for c in table.columns if direct and direct & references.columns_needed(table, [c.id])
    ]


def name_column(table: Table, series: Series) -> Column | None:
    """The first that is meant for text."""
    for column in (c for c in table.columns if not c.is_calculated and c.id != series.y):
        filled = column.cells.filled
        words = filled & np.isnan(column.cells.numbers)
        named = re.search(r"(?i)sample|name|tube|well|^id$|probe", column.name)
        has_a_job = column.id in series.x or DILUTION.search(column.name)
        if not has_a_job and (named or 2 * words.sum() > filled.sum()):
            return column
    return None
