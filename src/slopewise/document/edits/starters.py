"""Making a starter of a lab."""

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.cells.times import is_notation
from slopewise.document.edits.following import followed
from slopewise.document.model.checks import check_instructions
from slopewise.document.model.document import Document, ReportSpec
from slopewise.document.model.rows import Rows
from slopewise.document.suggest.starters import tables_of_fits
from slopewise.structs import replace


def set_instructions(document: Document, instructions: str, note: str) -> Document:
    return replace(
        document, instructions=check_instructions(instructions.strip()), note=note.strip()
    )


def without_readings(document: Document) -> Document:
    """Nor anything else that was said of them, or by whoever took them. The runs' settings stay."""
    with_settings = {table.id for table in tables_of_fits(document)}
    for table in document.tables:
        if table.id in with_settings:
            document = _with_all_rows_fitted(document, table.id)
        else:
            document = emptied(document, table.id)
    old = document.report
    report = ReportSpec(title=old.title, omitted=old.omitted, route=old.route)
    return followed(replace(document, note="", report=report))


def emptied(document: Document, table_id: int) -> Document:
    """A derived table keeps its rows, which follow from its source."""
    table = document.table(table_id)
    for column in table.measured:
        unit = column.unit if is_notation(column.unit) else column.counted_in
        blank = Cells.blank(table.row_count if table.derivation else 0)
        document = document.with_column(
            replace(column, unit=unit, content=Measured.of(blank, column.counted_in))
        )
    return _with_all_rows_fitted(document, table_id)


def _with_all_rows_fitted(document: Document, table_id: int) -> Document:
    for series in document.series_reading(table_id):
        document = document.with_series(series.with_exclusions(table_id, lambda _: Rows()))
    return document
