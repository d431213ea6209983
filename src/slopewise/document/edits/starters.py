"""Making a starter of a lab."""

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.cells.times import is_notation
from slopewise.document.model.checks import check_instructions
from slopewise.document.model.document import Document, ReportSpec
from slopewise.document.model.left_out import with_all_rows_fitted
from slopewise.document.model.table import FitsOf
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.structs import replace


@document_edit
def set_instructions(document: Document, instructions: str, note: str) -> Document:
    return replace(
        document, instructions=check_instructions(instructions.strip()), note=note.strip()
    )


@document_edit
def without_readings(document: Document) -> Document:
    """Empty every table, and drop the note and the report's text. The runs' settings stay."""
    for table in document.tables:
        document = with_all_rows_fitted(document, table.id)
    for table in document.tables:
        if not isinstance(table.origin, FitsOf):
            document = _emptied(document, table.id)
    old = document.report
    report = ReportSpec(title=old.title, omitted=old.omitted, route=old.route)
    return replace(document, note="", report=report)


@document_edit
def empty_table(document: Document, table_id: int) -> Document:
    """Remove all that is typed in a table. Its columns keep their units."""
    return _emptied(with_all_rows_fitted(document, table_id), table_id)


def _emptied(document: Document, table_id: int) -> Document:
    """A derived table keeps its rows, which follow from its source."""
    table = document.table(table_id)
    for column in table.measured:
        unit = column.unit if is_notation(column.unit) else column.counted_in
        blank = Cells.blank(table.row_count if table.is_derived else 0)
        document = document.with_column(
            replace(column, unit=unit, content=Measured.of(blank, column.counted_in))
        )
    return document
