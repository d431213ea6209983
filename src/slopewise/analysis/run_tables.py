"""A run that stands in other columns, as the series' own table with its readings put in."""

from collections.abc import Iterator, Mapping

from slopewise.analysis.columns.run_rows import Part
from slopewise.analysis.from_fits import are_same
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.model.column import Column, Formula
from slopewise.document.model.document import Document, Table
from slopewise.document.model.series import Series
from slopewise.document.model.uncertainty_rules import amounts_in, is_counts
from slopewise.document.names import references
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.runs import shared_names_of
from slopewise.maths.formulas.formula import spell
from slopewise.structs import replace


def run_tables(
    document: Document, series: Series, earlier: Mapping[str, Table]
) -> Iterator[tuple[Table, Part]]:
    """With only the columns that it needs. What is as it was in `earlier` is that object."""
    table, every = document.table(series.table), {column.id: column for column in document.columns}
    used = [*series.columns, *references.columns_summed_up(table, series)]
    needed = references.columns_needed(table, used, with_bars=True)
    names = {
        column_id: name or ("x" if column_id in series.x else "y")
        for column_id, name in shared_names_of(document, series).items()
    }
    for run in series.runs:
        old, own = earlier.get(run.label), dict(run.columns)
        before = {column.id: column for column in old.columns} if old else {}
        columns = []
        for column in (column for column in table.columns if column.id in needed):
            made = [column]
            if column.id in own:
                made = _with_readings(column, every[own[column.id]], document.names(table.id))
            elif column.is_entered and run.table != table.id:
                blank = Cells.blank(document.table(run.table).row_count)
                made = [replace(column, content=Measured.of(blank, column.unit))]
            columns += [before[one.id] if before.get(one.id) == one else one for one in made]
        new = (
            old
            if old and are_same(old.columns, columns)
            else Table(table.id, table.name, tuple(columns))
        )
        yield new, Part(run.table, run.label, run.label, columns=own, names=names)


def _with_readings(column: Column, own: Column, taken: list[str]) -> list[Column]:
    """Readings in another unit stand in a column of their own, and are converted by a formula.

    An uncertainty that is an amount is the run's own. One that is a formula is shared.
    """
    unit, own_unit = column.values.unit, own.values.unit
    has_amount = own.uncertainty and (is_counts(own.uncertainty) or amounts_in(own.uncertainty))
    if not unit or not own_unit or unit == own_unit:
        rule = own.uncertainty if has_amount else column.uncertainty
        return [replace(column, content=own.content, uncertainty=rule)]
    name = free_name(f"{column.name} in {own_unit}", taken)
    readings = replace(own, name=name, uncertainty=own.uncertainty if has_amount else "")
    converted = replace(column, unit=unit, content=Formula(spell(name)))
    return [readings, replace(converted, uncertainty="") if has_amount else converted]
