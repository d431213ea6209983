"""Unknowns: rows of a calibration's table that have a y and no x."""

from slopewise.document.edits.columns import add_calculated, insert_column
from slopewise.document.model import models
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.unknowns import DILUTION, found_columns, is_a_share, name_column
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import spell


def add_unknowns(document: Document, series_id: int) -> Document:
    """Columns for their x, and for that times their dilution. Names and dilutions get one too."""
    series = document.find_series(series_id)
    if len(series.x) > 1 or isinstance(series.model, models.Level | models.NoModel):
        raise Problem("Unknowns need a fit against one x.")
    table = document.table(series.table)
    x = document.column(series.x[0])
    y = document.column(series.y)
    if found_columns(document, series):
        raise Problem(f"To add an unknown, give a row its {y.name} and leave its {x.name} empty.")
    if not name_column(table, series) and not table.derivation:
        document = insert_column(document, table.id, 0, "sample")
    dilution = next((c for c in table.columns if DILUTION.search(c.name) and c is not x), None)
    if not dilution:
        document = insert_column(document, table.id, name="dilution")
        dilution = document.table(table.id).columns[-1]
    found = free_name(f"{x.name} found", document.names(table.id))
    document = add_calculated(document, table.id, found, f"x_at({spell(y.name)})", "", series_id)
    final = free_name(f"{x.name} undiluted", document.names(table.id))
    return add_calculated(document, table.id, final, spell(found) + _undiluted(dilution))


def _undiluted(dilution: Column) -> str:
    sign = "/" if is_a_share(dilution) else "*"
    name = f"({spell(dilution.name)})[1]" if dilution.values.unit else spell(dilution.name)
    return sign + name
