"""A sheet as it stands in its file, with its tables outlined."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QTableView

from slopewise.files.reading.area import Box, column_letters
from slopewise.files.reading.grid import Grid
from slopewise.gui.widgets.style import is_dark
from slopewise.gui.widgets.widgets import named
from slopewise.presentation.scene.scene import BLUE, GREY

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Cells(QAbstractTableModel):
    def __init__(self, grid: Grid, parent: QTableView) -> None:
        super().__init__(parent)
        self._grid = grid

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._grid.height

    def columnCount(self, parent: Index = _ROOT) -> int:
        return int(self._grid.kinds.shape[1])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return self._grid.row(index.row(), range(index.column(), index.column() + 1))[0][:200]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return column_letters(section) if orientation == Qt.Orientation.Horizontal else section + 1


class SheetView(QTableView):
    """A grid that reports a click on one cell, or a range dragged across several as a Box."""

    cellClicked = Signal(int, int)
    rangeChosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(wordWrap=False)
        named(self, "The file")
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.horizontalHeader().setDefaultSectionSize(76)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setResizeContentsPrecision(0)
        self._grid: Grid | None = None
        self.outlined: Sequence[Box] = ()
        self.chosen: Sequence[Box] = ()

    def show_sheet(self, grid: Grid, outlined: Sequence[Box], chosen: Sequence[Box]) -> None:
        """Show a sheet, with dashes around the `outlined` boxes and the `chosen` ones tinted."""
        if grid is not self._grid:
            self._grid, old = grid, self.model()
            self.setModel(_Cells(grid, self))
            if old:
                old.deleteLater()
        self.outlined, self.chosen = outlined, chosen
        self.viewport().update()

    def go_to(self, box: Box) -> None:
        self.scrollTo(
            self.model().index(min(box.bottom - 1, box.top + 8), min(box.right - 1, box.left + 3))
        )
        self.scrollTo(self.model().index(box.top, box.left))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._take_selection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Take the marked range when Space is pressed. Shift and the arrow keys mark one."""
        if event.key() == Qt.Key.Key_Space:
            self._take_selection()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        dark = is_dark(self)
        with QPainter(self.viewport()) as painter:
            for box in self.outlined:
                painter.setPen(QPen(QColor(GREY[dark]), 2, Qt.PenStyle.DashLine))
                painter.drawRect(self._rect(box))
            for box in self.chosen:
                tint = QColor(BLUE[dark])
                painter.setPen(QPen(tint, 3))
                tint.setAlpha(36)
                painter.setBrush(tint)
                painter.drawRect(self._rect(box))

    def _rect(self, box: Box) -> QRect:
        """Return a box's rectangle in pixels, cut short just outside the view."""
        first = self.model().index(box.top, box.left)
        last = self.model().index(box.bottom - 1, box.right - 1)
        whole = self.visualRect(first).united(self.visualRect(last))
        return whole.intersected(self.viewport().rect().adjusted(-9, -9, 9, 9))

    def _take_selection(self) -> None:
        if not self.model() or (selection := self.selectionModel().selection()).isEmpty():
            return
        marked = selection.at(0)
        box = Box(marked.top(), marked.bottom() + 1, marked.left(), marked.right() + 1)
        self.clearSelection()
        if box.bottom - box.top > 1 or box.right - box.left > 1:
            self.rangeChosen.emit(box)
        else:
            self.cellClicked.emit(box.top, box.left)
