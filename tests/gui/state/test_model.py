from hypothesis import given
from hypothesis import strategies as st

from slopewise.document import edits
from slopewise.document.cells.cells import Cells
from slopewise.document.checks import check_document
from slopewise.document.rows import Rows
from slopewise.gui.state.model import FitModel
from support import FIVE, document, texts

cells = st.sampled_from(["", "1", "2,5", "abc", "3 kHz", "12:30:00", "1 ± 0.1"])


def edit(kind, a, b, text):
    def apply(doc):
        row, position = a % (doc.row_count + 1), b % len(doc.columns)
        column, rows = doc.columns[position], Rows(((row, row + 2),))
        return [
            lambda: edits.put_cells(doc, row, b % 4, [Cells.read([text, "7"])]),
            lambda: edits.clear_cells(doc, {position: rows}),
            lambda: edits.insert_rows(doc, row, 2),
            lambda: edits.remove_rows(doc, rows),
            lambda: edits.insert_column(doc, position),
            lambda: edits.remove_columns(doc, [column.id]),
            lambda: edits.sort_rows(doc, column.id, column.values.numbers, descending=a % 2),
            lambda: edits.rename_column(doc, column.id, text, "m"),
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
