"""The table on screen: moving about and typing, as in a spreadsheet."""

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
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionHeader,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from slopewise.document.rows import Rows
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.table.table_model import Index, TableModel

_Key = Qt.Key
_ENTER, _TAB = (_Key.Key_Return, _Key.Key_Enter), (_Key.Key_Tab, _Key.Key_Backtab)


class TableView(QTableView):
    widthChanged = Signal()
    draftChanged = Signal(int, int, str)
    """The row, the id of the column, and what has been typed so far."""
    draftEnded = Signal()
    columnDragged = Signal(int, int)
    """From one position to another."""

    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName("Table of measurements")
        self.cells = TableModel(model, selection)
        self._selection = selection
        self._run_start: int | None = None
        """The column in which a run of Tabs began, to which Enter returns."""
        self.typing_over = False
        """Whether the open editor was started by typing, so that arrow keys leave it."""
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.setModel(self.cells)
        self.setItemDelegate(_Delegate(self))
        self.setTabKeyNavigation(True)
        self.horizontalHeader().setSectionsMovable(True)
        self.horizontalHeader().sectionMoved.connect(self._hand_over_move)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumWidth(30)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        self.selectionModel().currentChanged.connect(self._moved)
        self.cells.rowsInserted.connect(self._fit_first_rows)
        self.cells.headerDataChanged.connect(self._fit_columns)
        selection.changed.connect(self._show_selection)
        selection.tableChanged.connect(self._start_over)
        model.replaced.connect(self._start_over)
        self._start_over()

    def blocks(self) -> list[tuple[range, range]]:
        """The selected rows and columns, as ranges: there may be millions of cells."""
        current = self.currentIndex()
        ranges = self.selectionModel().selection()
        if ranges.isEmpty():
            ranges = QItemSelection(current, current)
        found = [ranges.at(i) for i in range(ranges.count())]
        blocks = [(range(r.top(), r.bottom() + 1), range(r.left(), r.right() + 1)) for r in found]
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
        self.horizontalScrollBar().setValue(self.horizontalHeader().length())

    def commit(self) -> None:
        """Take what is being typed, before a command acts on the document."""
        editor = self.indexWidget(self.currentIndex())
        if editor is not None and self.state() == QTableView.State.EditingState:
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def select_for_menu(self, widget: QWidget, position: QPoint) -> None:
        """A right click on a heading acts on its column or row, unless that is selected already."""
        row, column = self.rowAt(position.y()), self.columnAt(position.x())
        if widget is self.horizontalHeader() and column not in self.selected_columns():
            self.selectColumn(column)
        elif widget is self.verticalHeader() and row not in self.selected_rows():
            self.selectRow(row)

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
        elif _tab(event):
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
        else:
            editing = self.state() == QTableView.State.EditingState
            self.typing_over = self.typing_over if editing else event.key() != _Key.Key_F2
            super().keyPressEvent(event)
            self.typing_over &= self.state() == QTableView.State.EditingState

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
        if now.column() != before.column() and 0 <= now.column() < len(
            self._selection.table.columns
        ):
            self._selection.point_at(self._selection.table.columns[now.column()].id)

    def _start_over(self) -> None:
        self._fit_columns()
        self.go_to(0, 0)
        self.scrollToTop()
        self._share_selection()

    def _fit_first_rows(self, _parent: object, first: int, _last: int) -> None:
        if first < 4:
            self._fit_columns()

    def _fit_columns(self) -> None:
        for position in range(self.cells.columnCount()):
            texts = [self.cells.index(row, position).data() or "" for row in range(8)]
            heading, *rule = self.cells.headerData(position, Qt.Orientation.Horizontal).split("\n")
            widest = max(map(self.fontMetrics().horizontalAdvance, [heading, *texts]))
            wanted = max(
                [widest, *(min(110, self.fontMetrics().horizontalAdvance(r)) for r in rule)]
            )
            self.setColumnWidth(position, max(64, min(wanted + 18, 240)))
        self.updateGeometries()
        self.widthChanged.emit()

    def _share_selection(self) -> None:
        self._selection.select(self.selected_rows())

    def _show_selection(self) -> None:
        rows = self._selection.rows
        if not rows or rows == self.selected_rows() or len(rows.ranges) > 2000:
            return
        chosen, last = QItemSelection(), self.cells.columnCount() - 1
        for start, stop in rows.ranges:
            chosen.select(self.cells.index(start, 0), self.cells.index(stop - 1, last))
        position, fitted = max(0, self.currentIndex().column()), self._selection.outcome.fitted
        ids = [column.id for column in self._selection.table.columns]
        if (own := fitted.part.columns.get(fitted.series.y, -1)) in ids:
            position = ids.index(own)
        first = self.cells.index(rows.ranges[0][0], position)
        self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(chosen, QItemSelectionModel.SelectionFlag.ClearAndSelect)


def _tab(event: QKeyEvent) -> bool:
    return event.key() in _TAB and not event.modifiers() & Qt.KeyboardModifier.ControlModifier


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


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, view: TableView) -> None:
        super().__init__(orientation, view)
        self.setSectionsClickable(True)
        self.setResizeContentsPrecision(0)

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        """Qt's own asks whether the whole column is selected, one cell at a time."""
        option.section = section
        lines = (self.model().headerData(section, self.orientation()) or "").split("\n")
        if self.orientation() == Qt.Orientation.Horizontal:
            room, elide = self.sectionSize(section) - 8, self.fontMetrics().elidedText
            lines = [elide(line, Qt.TextElideMode.ElideRight, room) for line in lines]
        option.text = "\n".join(lines)
        option.textAlignment = Qt.AlignmentFlag.AlignCenter
        option.state |= QStyle.StateFlag.State_Enabled
