"""The table on screen: moving about and typing, as in a spreadsheet."""

import sys

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPoint,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolButton,
    QWidget,
)

from slopewise.document.model.rows import Rows
from slopewise.document.suggest.starters import still_empty
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.table.headers import Band, Corner, Headings, RowNumbers
from slopewise.gui.table.table_model import Index, TableModel
from slopewise.gui.widgets.style import GAP
from slopewise.gui.widgets.widgets import named

_Key, _Trigger = Qt.Key, QTableView.EditTrigger
_ENTER, _TAB = (_Key.Key_Return, _Key.Key_Enter), (_Key.Key_Tab, _Key.Key_Backtab)


class TableView(QTableView):
    widthChanged = Signal()
    draftChanged = Signal(int, int, str)
    """Emitted with the row, the id of the column, and what has been typed in the cell so far."""
    draftEnded = Signal()
    columnDragged = Signal(int, int)
    """Emitted with the old and the new position of a column that has been dragged."""
    columnWanted = Signal()
    committing = Signal()

    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName("Table of measurements")
        self.cells = TableModel(model, selection)
        self._model, self._selection = model, selection
        self._run_start: int | None = None
        """The column in which a run of Tabs began, to which Enter returns."""
        self.typing_over = False
        """Whether the open editor was started by typing, so that arrow keys leave it."""
        self.headings, self._corner = Headings(self, self.cells), Corner(self)
        self.setHorizontalHeader(self.headings)
        self.setVerticalHeader(RowNumbers(self))
        self.plus = named(QToolButton(self), "Add a column", "Add a column")
        self.plus.setText("+")
        self.plus.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setModel(self.cells)
        self.setItemDelegate(_Delegate(self))
        self.setTabKeyNavigation(True)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.headings.sectionMoved.connect(self._hand_over_move)
        self.cells.lengthened.connect(self._widen, Qt.ConnectionType.QueuedConnection)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        self.selectionModel().currentChanged.connect(self._moved)
        self.cells.headerDataChanged.connect(self._fit_columns)
        selection.changed.connect(self._show_selection)
        selection.tableChanged.connect(self._start_over)
        model.replaced.connect(self._start_over)
        model.documentChanged.connect(self._scroll_if_needed)
        self._start_over()

    def blocks(self) -> list[tuple[range, range]]:
        """Return each selected rectangle as a range of rows and a range of column positions.

        They are ranges because there may be millions of cells.
        """
        current = self.currentIndex()
        ranges = self.selectionModel().selection()
        if ranges.isEmpty():
            ranges = QItemSelection(current, current)
        found = [ranges.at(i) for i in range(ranges.count())]
        last = self._selection.table.row_count  # the empty rows below that one add nothing
        blocks = [
            (
                range(r.top(), min(r.bottom(), max(last, r.top())) + 1),
                range(r.left(), r.right() + 1),
            )
            for r in found
        ]
        return blocks or [(range(1), range(1))]

    def selected_rows(self) -> Rows:
        merged: list[tuple[int, int]] = []
        for start, stop in sorted((rows.start, rows.stop) for rows, _ in self.blocks()):
            if merged and start <= merged[-1][1]:
                start, earlier = merged.pop()
                stop = max(stop, earlier)
            merged.append((start, stop))
        return Rows(tuple(merged))

    def selected_columns(self) -> list[int]:
        return sorted({position for _, columns in self.blocks() for position in columns})

    def go_to(self, row: int, position: int) -> None:
        row = max(0, min(row, self.cells.rowCount() - 1))
        index = self.cells.index(row, max(0, min(position, self.cells.columnCount() - 1)))
        flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(index, flag)

    def show_last_column(self) -> None:
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())

    def commit(self) -> None:
        """Take what is being typed, before a command acts on the document."""
        self.committing.emit()
        editor = self.indexWidget(self.currentIndex())
        if editor is not None and self._is_editing:
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def select_for_menu(self, widget: QWidget, position: QPoint) -> None:
        """Select the column or row whose header was right-clicked, if it is not selected."""
        row, column = self.rowAt(position.y()), self.columnAt(position.x())
        if widget is self.horizontalHeader() and column not in self.selected_columns():
            self.selectColumn(column)
        elif widget is self.verticalHeader() and row not in self.selected_rows():
            self.selectRow(row)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if hasattr(self, "plus"):  # Qt calls this while the headers are being set
            edge = self.frameWidth()
            self._corner.setGeometry(
                edge, edge, self.verticalHeader().width(), self.headings.height()
            )
            self._corner.raise_()
            self._align()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.cells.fill_to(self._rows_in_view + 1)
        self._scroll_if_needed()
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the cells, with dots for a column that the edge cuts off.

        Part of a number would otherwise pass for another number.
        """
        super().paintEvent(event)
        whole = self.viewport().rect()
        left = self.columnViewportPosition(last := self.columnAt(whole.right()))
        if last > 0 and left > 0 and left + self.columnWidth(last) > whole.width() + 2:
            with QPainter(self.viewport()) as painter:
                stop = min(self._selection.table.row_count, self.rowAt(0) + self._rows_in_view + 1)
                for row in range(max(0, self.rowAt(0)), stop):
                    cell = self.visualRect(self.cells.index(row, last)).intersected(whole)
                    painter.fillRect(cell, self.palette().base())
                    painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, "…")

    def scrollContentsBy(self, across: int, down: int) -> None:
        super().scrollContentsBy(across, down)
        if across:
            self._align()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and _tab(event):
            self.keyPressEvent(event)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, position = self.currentIndex().row(), self.currentIndex().column()
        back = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        back |= event.key() == _Key.Key_Backtab
        if event.key() in _ENTER:
            home = position if self._run_start is None else self._run_start
            self.go_to(row + (-1 if back else 1), home)
            self._run_start = None
        elif event.key() == _Key.Key_Up and not row and not event.modifiers():
            if self._selection.table.columns[position].is_entered:
                self.headings.editWanted.emit(position, Band.UNCERTAINTY)
        elif event.matches(QKeySequence.StandardKey.MoveToEndOfDocument):
            self.go_to(self._selection.table.row_count, self.cells.columnCount())
        elif _tab(event):
            is_last = not (row or back) and position == self.cells.columnCount() - 1
            if is_last and self._is_heading_a_new_table():
                self.columnWanted.emit()
            start = position if self._run_start is None else self._run_start
            width = self.cells.columnCount()
            place, step = row * width + position, -1 if back else 1
            typeable = (
                p
                for p in range(place + step, place + step * (width + 1), step)
                if p < 0
                or self.cells.flags(self.cells.index(0, p % width)) & Qt.ItemFlag.ItemIsEditable
            )
            next_row, position = divmod(max(0, next(typeable, place + step)), width)
            self.go_to(next_row, position)
            self._run_start = start if next_row == row else None
        elif self._is_editing:
            super().keyPressEvent(event)
        elif event.key() == _Key.Key_F2:  # which Qt ignores on a Mac
            self.typing_over = False
            self.edit(self.currentIndex(), _Trigger.EditKeyPressed, event)
        elif _is_typed_with_alt(event):
            self.typing_over = self.edit(self.currentIndex(), _Trigger.AnyKeyPressed, event)
        else:
            super().keyPressEvent(event)
            self.typing_over = self._is_editing

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """Pass a dead key or an input method's text on to the editor that it has just opened.

        Qt would lose that character.
        """
        was_editing = self._is_editing
        super().inputMethodEvent(event)
        if not was_editing and (editor := self.indexWidget(self.currentIndex())):
            self.typing_over = True
            QApplication.sendEvent(editor, event)

    @property
    def _is_editing(self) -> bool:
        return self.state() == QTableView.State.EditingState

    def share_draft(self, text: str) -> None:
        index = self.currentIndex()
        self.draftChanged.emit(index.row(), self._selection.table.columns[index.column()].id, text)

    def _hand_over_move(self, _section: int, start: int, end: int) -> None:
        """The order is the document's, so the header goes back to having none of its own."""
        with QSignalBlocker(self.horizontalHeader()):
            self.horizontalHeader().moveSection(end, start)
        self.columnDragged.emit(start, end)

    def _moved(self, now: QModelIndex, before: QModelIndex) -> None:
        self._run_start = None
        columns = self._selection.table.columns
        if now.column() != before.column() and 0 <= now.column() < len(columns):
            self._selection.point_at(columns[now.column()].id)

    def _start_over(self) -> None:
        self._fit_columns()
        self._scroll_if_needed()
        self.go_to(0, self._first_to_fill())
        self.scrollToTop()
        self._share_selection()

    def _first_to_fill(self) -> int:
        """Not one that a teacher has filled in, or that comes from the fits."""
        table = self._selection.table
        if table.row_count:
            for column in still_empty(self._model.document, table):
                return table.names.index(column.name)
        return 0

    def _fit_columns(self) -> None:
        self.cells.forget_lengths()
        for position in range(self.cells.columnCount()):
            texts = [self.cells.index(row, position).data() or "" for row in range(8)]
            widest = max(
                self.headings.width_for(position), *map(self.fontMetrics().horizontalAdvance, texts)
            )
            self.setColumnWidth(position, _width_for(widest))
        self.updateGeometries()
        self.widthChanged.emit()

    def _widen(self, position: int, text: str) -> None:
        wanted = _width_for(self.fontMetrics().horizontalAdvance(text))
        if 0 < self.columnWidth(position) < wanted:
            self.setColumnWidth(position, wanted)
            self.widthChanged.emit()

    @property
    def _rows_in_view(self) -> int:
        return self.viewport().height() // self.verticalHeader().defaultSectionSize()

    def _scroll_if_needed(self) -> None:
        """The last of the empty rows is cut by the edge, which is no reason for a scroll bar."""
        policy, fits = Qt.ScrollBarPolicy, self._selection.table.row_count < self._rows_in_view
        wanted = policy.ScrollBarAlwaysOff if fits else policy.ScrollBarAsNeeded
        if wanted != self.verticalScrollBarPolicy():
            self.setVerticalScrollBarPolicy(wanted)

    def _align(self) -> None:
        """The view starts with a whole column, which Qt gives up at the far end. The + follows the
        last one, or waits at the edge."""
        self.headings.setOffsetToSectionPosition(self.horizontalScrollBar().value())
        self.viewport().update()
        side, header = self.headings.height() // len(Band), self.headings.geometry()
        end = header.left() + self.headings.length() - self.headings.offset()
        self.plus.setGeometry(min(end + 2, header.right() - side), header.top(), side, side)
        self.plus.raise_()

    def _is_heading_a_new_table(self) -> bool:
        table = self._selection.table
        cells = (column.cells for column in table.columns if column.is_entered)
        return table.row_count == 1 and all(one.text[0][:1].isalpha() for one in cells)

    def _share_selection(self) -> None:
        columns = self._selection.table.columns
        ids = (columns[at].id for at in self.selected_columns() if at < len(columns))
        self._selection.select(self.selected_rows(), frozenset(ids))

    def _show_selection(self) -> None:
        rows = self._selection.rows
        if not rows or rows == self.selected_rows() or len(rows.ranges) > 2000:
            return
        chosen, last = QItemSelection(), self.cells.columnCount() - 1
        for start, stop in rows.ranges:
            chosen.select(self.cells.index(start, 0), self.cells.index(stop - 1, last))
        position, fitted = max(0, self.currentIndex().column()), self._selection.outcome.fitted
        ids = [column.id for column in self._selection.table.columns]
        if (own := fitted.run.columns.get(fitted.series.y, -1)) in ids:
            position = ids.index(own)
        first = self.cells.index(rows.ranges[0][0], position)
        self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(chosen, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._selection.select(rows)  # whole rows are lit up, but only one run's points were chosen


def _width_for(text: float) -> int:
    return max(60, min(round(text) + 2 * GAP + 2, 260))


def _tab(event: QKeyEvent) -> bool:
    return event.key() in _TAB and not event.modifiers() & Qt.KeyboardModifier.ControlModifier


def _is_typed_with_alt(event: QKeyEvent) -> bool:
    """Such as µ: with AltGr, which arrives as Ctrl and Alt, or with a Mac's Option key."""
    held = event.modifiers()
    with_alt = Qt.KeyboardModifier.AltModifier in held
    with_ctrl = Qt.KeyboardModifier.ControlModifier in held
    is_text = bool(event.text()) and event.text().isprintable()
    return is_text and with_alt and (with_ctrl or sys.platform == "darwin")


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: TableView) -> None:
        super().__init__(view)
        self._view = view

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        """One that Qt made would leave its Python wrapper behind after every edit."""
        editor = QLineEdit(parent, frame=False)
        editor.textEdited.connect(self._view.share_draft)
        return editor

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        super().destroyEditor(editor, index)
        self._view.draftEnded.emit()

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Leave the editor at once: Qt would do so later, and a quick typist's key be lost."""
        if not isinstance(event, QKeyEvent) or not isinstance(editor, QLineEdit):
            return super().eventFilter(editor, event)
        if event.type() == QEvent.Type.ShortcutOverride and event.key() == _Key.Key_Delete:
            event.accept()  # with Ctrl it deletes a word here, and not the row
            return True
        if event.type() == QEvent.Type.KeyPress:
            sideways = (_Key.Key_Left, _Key.Key_Right) if self._view.typing_over else ()
            if event.key() in (*_ENTER, *_TAB, _Key.Key_Up, _Key.Key_Down, *sideways):
                self._view.commit()
                self._view.typing_over = False
                QApplication.sendEvent(self._view, event)
                return True
        return super().eventFilter(editor, event)
