"""Unknowns: rows of a calibration's table that have a y and no x."""

import re

from slopewise.document.edits.columns import add_calculated, insert_column
from slopewise.document.model import models
from slopewise.document.model.column import Column
from slopewise.document.model.derived import with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.table import Table
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.unknowns import DILUTION, found_columns, is_a_share, name_column
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.document.upkeep.gathering import with_shared_column
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in, spell
from slopewise.maths.formulas.functions import LOGARITHMS

_LOGARITHM = re.compile(r"\s*(?P<minus>[-−])?\s*(?P<function>ln|lg|log10|log2)\s*\([^()]*\)\s*")


@document_edit
def add_unknowns(document: Document, series_id: int) -> Document:
    """Add columns for the x of a calibration's unknowns, and for that times their dilution.

    Their names and dilutions get a column each too, if they have none.
    """
    series = document.find_series(series_id)
    if len(series.x) > 1 or isinstance(series.model, models.Level | models.NoModel):
        raise Problem("Unknowns need a fit against one x.")
    table = document.table(series.table)
    x, y = document.column(series.x[0]), document.column(series.y)
    if found_columns(document, series):
        raise Problem(f"To add an unknown, give a row its {y.name} and leave its {x.name} empty.")
    columns = [with_cells(document, column.id) for column in table.columns]
    if not name_column(table, columns, series) and table.source_series is None:
        document = _with_typed_column(document, table, "sample", 0)
    found = free_name(f"{x.name} found", document.names(table.id))
    x_at = f"x_at({spell(y.name)})"
    if functions_in(x.formula).intersection(LOGARITHMS) and not _LOGARITHM.fullmatch(x.formula):
        # Nothing says what a dilution does to such an x.
        return add_calculated(document, table.id, found, x_at, "", series_id)
    dilution = next((c for c in columns if DILUTION.search(c.name) and c.id != x.id), None)
    if not dilution:
        document = _with_typed_column(document, table, "dilution")
        dilution = document.table(table.id).columns[-1]
    document = add_calculated(document, table.id, found, x_at, "", series_id)
    final = free_name(f"{x.name} undiluted", document.names(table.id))
    return add_calculated(document, table.id, final, _undiluted(x, spell(found), dilution))


def _with_typed_column(
    document: Document, table: Table, name: str, position: int | None = None
) -> Document:
    """For a table of runs, the column is typed in the table of each run."""
    if not table.column_sets:
        return insert_column(document, table.id, position, name)
    for table_id in dict.fromkeys(run.table for run in table.column_sets):
        if name not in document.table(table_id).names:
            document = insert_column(document, table_id, position, name)
    return with_shared_column(document, table.id, name)


def _undiluted(x: Column, found: str, dilution: Column) -> str:
    """Write the formula that undoes a dilution. If x is log10(c), it adds log10 of the dilution."""
    name = f"({spell(dilution.name)})[1]" if dilution.values.unit else spell(dilution.name)
    logarithm = _LOGARITHM.fullmatch(x.formula)
    if not logarithm:
        return found + ("/" if is_a_share(dilution) else "*") + name
    sign = "+" if is_a_share(dilution) == bool(logarithm["minus"]) else "-"
    return f"{found} {sign} {logarithm['function']}({name})"
