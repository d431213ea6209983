"""Typing a column's name, unit or uncertainty above it, and adding a column."""

from collections.abc import Callable
from functools import partial

from slopewise.document.cells.headings import split_heading
from slopewise.document.edits import columns
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.table.headers import Band, HeadingEditor
from slopewise.gui.table.table_view import TableView
from slopewise.gui.widgets.widgets import named

_STEPS = {Band.NAME: "Name column", Band.UNIT: "Unit", Band.UNCERTAINTY: "Uncertainty"}
_EXAMPLES = {Band.NAME: "name", Band.UNIT: "m/s^2", Band.UNCERTAINTY: "0.2 or 3%"}


class HeadingEditing:
    def __init__(self, space: Workspace, view: TableView, form: Callable[[Column], None]) -> None:
        """Let the headings of `view` be typed in. A column that is not typed opens `form`."""
        self._model = space.model
        self._selection = space.selection
        self._notices = space.notices
        self._view = view
        self._form = form
        self._open: tuple[Column, int, Band] | None = None
        self.editor = named(HeadingEditor(view.headings.viewport()), "Heading")
        self.editor.hide()
        self.editor.ended.connect(self._go_on)
        self.editor.cancelled.connect(self._close)
        self.editor.editingFinished.connect(self.commit)
        view.headings.editWanted.connect(self.edit)
        view.columnWanted.connect(self._add_column)
        view.committing.connect(self.commit)
        view.plus.clicked.connect(self._add_and_name)
        view.horizontalScrollBar().valueChanged.connect(self.commit)
        space.model.documentChanged.connect(self._close)

    def edit(self, position: int, band: Band) -> None:
        self._view.commit()
        if not 0 <= position < len(self._selection.table.columns):
            return
        column = self._selection.table.columns[position]
        self._view.go_to(self._view.currentIndex().row(), position)
        if not column.is_entered:
            self._form(column)
            return
        self._open = column, position, band
        self.editor.setGeometry(self._view.headings.place_of(position, band))
        self.editor.setPlaceholderText(_EXAMPLES[band])
        self.editor.setText((column.name, column.unit, column.uncertainty)[band])
        self.editor.selectAll()
        self.editor.show()
        self.editor.setFocus()

    def commit(self) -> None:
        if opened := self._open:
            text, is_changed = self.editor.text().strip(), self.editor.isModified()
            self._close()
            column, _, band = opened
            if is_changed:
                self._model.apply(_STEPS[band], partial(_changed, column, band, text))
                if column.assumed not in ("", self._model.document.column(column.id).assumed):
                    self._notices.take_back(column.assumed)

    def _close(self) -> None:
        if self._open:
            self._open = None
            if self.editor.hasFocus():
                self._view.setFocus()
            self.editor.hide()

    def _go_on(self, across: int, down: int) -> None:
        if not self._open:
            return
        _, position, band = self._open
        self.commit()
        table = self._selection.table
        if band + down > Band.UNCERTAINTY:
            self._view.go_to(0, position)
            return
        if position + across == len(table.columns) and band is Band.NAME and not table.row_count:
            self._add_column()
        onwards = self._selection.table.columns[max(0, position + across) :][:1]
        if onwards and onwards[0].is_entered:
            self.edit(max(0, position + across), Band(max(0, band + down)))

    def _add_column(self) -> bool:
        table_id = self._selection.table.id
        return self._model.apply("Add column", partial(columns.insert_column, table_id=table_id))

    def _add_and_name(self) -> None:
        self._view.commit()
        if self._add_column():
            self.edit(len(self._selection.table.columns) - 1, Band.NAME)


def _changed(column: Column, band: Band, text: str, document: Document) -> Document:
    if band is Band.UNCERTAINTY:
        return columns.set_uncertainty(document, column.id, text)
    if band is Band.UNIT:
        return columns.type_unit(document, column.id, text)
    name, unit = split_heading(text)
    return columns.rename_column(document, column.id, name, unit or column.unit)
