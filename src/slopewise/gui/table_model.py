"""The document as Qt's table model, with one empty row below it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from slopewise.document.document import Column
from slopewise.document.numbers import why_not_a_number
from slopewise.gui.dialogs import tip
from slopewise.gui.model import FitModel
from slopewise.presentation.axes import axis_label

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_DISPLAY, _EDIT, _TIP = _Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole
_BACKGROUND, _ALIGNMENT = _Role.BackgroundRole, _Role.TextAlignmentRole
_DESCRIPTION = _Role.AccessibleDescriptionRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_MARKED = QColor(213, 94, 0, 70)


class TableModel(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self, model: FitModel) -> None:
        super().__init__(model)
        self._model = model
        self._rows, self._columns = 1, 2
        self._headings: list[str] = []
        model.documentChanged.connect(self._follow)
        self._follow()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self._columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT
        if role not in (_DISPLAY, _BACKGROUND, _EDIT, _TIP, _DESCRIPTION):
            return None
        document, row = self._model.document, index.row()
        if row >= document.row_count or index.column() >= len(document.columns):
            return None
        column = document.columns[index.column()]
        if role in (_DISPLAY, _EDIT):
            return column.cells.text[row]
        reason = self._reason(column, row)
        if not reason:
            return None
        return _MARKED if role == _BACKGROUND else tip(reason) if role == _TIP else reason

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        self.typed.emit(index.row(), index.column(), str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1) if role == _DISPLAY else None
        if role not in (_DISPLAY, _TIP) or section >= len(self._headings):
            return None
        heading = self._headings[section]
        return tip(f"{heading}\nDouble-click to name it and give its unit.") if role else heading

    def _reason(self, column: Column, row: int) -> str:
        """Why a cell is left out. In a column that is not plotted, text is just text."""
        if not np.isnan(column.values.numbers[row]) or not column.cells.text[row]:
            return ""
        if not any(column.id in (*series.x, series.y) for series in self._model.document.series):
            return ""
        reason = column.values.refused.get(int(column.cells.codes[row]))
        if np.isnan(column.cells.numbers[row]) or not reason:
            reason = why_not_a_number(column.cells.text[row])
        naming = "" if row else " To name the column, double-click its heading."
        return f"{reason} The row is left out of the fit.{naming}"

    def _follow(self) -> None:
        """Grow or shrink at the ends. A reset would lose the cursor and the scroll position."""
        document = self._model.document
        rows, columns = document.row_count + 1, len(document.columns)
        if rows > self._rows:
            self.beginInsertRows(_ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(_ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()
        if columns > self._columns:
            self.beginInsertColumns(_ROOT, self._columns, columns - 1)
            self._columns = columns
            self.endInsertColumns()
        elif columns < self._columns:
            self.beginRemoveColumns(_ROOT, columns, self._columns - 1)
            self._columns = columns
            self.endRemoveColumns()
        headings = [axis_label(column.name, column.values.unit) for column in document.columns]
        if headings != self._headings:
            self._headings = headings
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)
        self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))
