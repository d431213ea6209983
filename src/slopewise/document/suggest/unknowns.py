"""The columns that serve a calibration's unknowns."""

import re
from collections.abc import Sequence

import numpy as np

from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.series import Series
from slopewise.document.model.table import Table
from slopewise.document.names.needs import columns_needed
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in, spell

DILUTION = re.compile(r"(?i)dilu|verdünn|^d\.?f\.?$")


def found_columns(document: Document, series: Series) -> list[Column]:
    """Return the columns that read x off a series' fit, and those that follow from them."""
    table = document.table(series.table)
    direct = {
        c.id for c in table.columns if c.fit_used == series.id and "x_at" in functions_in(c.formula)
    }
    return [c for c in table.columns if direct and direct & columns_needed(table, [c.id])]


def name_column(table: Table, columns: Sequence[Column], series: Series) -> Column | None:
    """Return the first of `columns` that seems meant for the samples' names, or None.

    `columns` are those of `table`, with their cells looked up.
    """
    for column in (c for c in columns if not c.is_calculated and c.id != series.y):
        if table.label_column and column.id == table.label_column.id:
            continue
        filled = column.cells.filled
        words = filled & np.isnan(column.cells.numbers)
        named = re.search(r"(?i)sample|name|tube|well|^id$|probe", column.name)
        has_a_job = column.id in series.x or DILUTION.search(column.name)
        if not has_a_job and (named or 2 * words.sum() > filled.sum()):
            return column
    return None


def is_a_share(dilution: Column) -> bool:
    """Return whether a column of dilutions writes tenfold as 0.1, rather than as 10.

    Raises a Problem if it is written in any other way.
    """
    values = dilution.values.numbers[~np.isnan(dilution.values.numbers)]
    unread = dilution.cells.filled.any() and not len(values)
    mixed = (values < 1).any() and (values > 1).any()
    if unread or mixed or dilution.values.unit not in ("", "x", "×", "fold"):
        raise Problem(f"Write each {dilution.name} as a plain number, such as 10 for tenfold.")
    return bool((values < 1).any())


def check_dilutions(table: Table, dilution: Column) -> None:
    """Raise a Problem unless the dilutions are written as the formula that undoes them expects."""
    name, values = spell(dilution.name), dilution.values.numbers
    for formula in (column.formula for column in table.columns):
        if formula.endswith(f"*{name}") and is_a_share(dilution):
            raise Problem(f"Write each {dilution.name} as 10 for tenfold, and not as 0.1.")
        if formula.endswith(f"/{name}") and not is_a_share(dilution) and (values > 1).any():
            raise Problem(f"Write each {dilution.name} as 0.1 for tenfold, and not as 10.")
