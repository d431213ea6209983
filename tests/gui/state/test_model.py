from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.cells.cells import Cells
from slopewise.document.edits.columns import insert_column, remove_columns, rename_column
from slopewise.document.edits.rows import (
    clear_cells,
    insert_rows,
    put_cells,
    remove_rows,
    sort_rows,
)
from slopewise.document.model.checks import check_document
from slopewise.document.model.rows import Rows
from slopewise.gui.state.model import FitModel
from support import FIVE, document, texts

cells = st.sampled_from(["", "1", "2,5", "abc", "3 kHz", "12:30:00", "1 ± 0.1"])


def edit(kind, a, b, text):
    def apply(doc):
        table = doc.tables[0]
        row, position = a % (table.row_count + 1), b % len(table.columns)
        column, rows = table.columns[position], Rows(((row, row + 2),))
        return [
            lambda: put_cells(doc, row, {column.id: Cells.read([text, "7"])}),
            lambda: clear_cells(doc, {column.id: rows}),
            lambda: insert_rows(doc, table.id, row, 2),
            lambda: remove_rows(doc, table.id, rows),
            lambda: insert_column(doc, table.id, position),
            lambda: remove_columns(doc, [column.id]),
            lambda: sort_rows(doc, column.id, column.values.numbers, descending=a % 2),
            lambda: rename_column(doc, column.id, text, "m"),
        ][kind]()

    return apply


@given(st.lists(st.builds(edit, st.integers(0, 7), st.integers(0, 9), st.integers(0, 9), cells)))
def test_any_edits_all_undone_restore_the_document(qapp, steps):
    model = FitModel()
    model.replace(document(FIVE))
    for step in steps:
        model.apply("Edit", step)
        check_document(model.document)
    edited = texts(model.document)
    model.stack.setIndex(0)
    assert model.document == document(FIVE)
    model.stack.setIndex(model.stack.count())
    assert texts(model.document) == edited
