"""The row numbers, and above each column its name, unit and ±, which are typed in place."""

from enum import IntEnum

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFontInfo, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyleOptionHeader,
    QTableView,
    QWidget,
)

from slopewise.gui.table.table_model import TableModel
from slopewise.gui.widgets.style import GAP, LARGE, TIGHT, muted
from slopewise.gui.widgets.text_runs import measurer, paint_runs
from slopewise.presentation.scene.lettering import Label, Pen
from slopewise.presentation.wording.notation import of_name, plain

_Key = Qt.Key


class Band(IntEnum):
    """One of the three lines of a column's heading."""

    NAME = 0
    UNIT = 1
    UNCERTAINTY = 2


class RowNumbers(QHeaderView):
    def __init__(self, view: QTableView) -> None:
        super().__init__(Qt.Orientation.Vertical, view)
        self.setSectionsClickable(True)
        self.setResizeContentsPrecision(0)
        self.setDefaultSectionSize(self.fontMetrics().height() + GAP)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("unit") + GAP + TIGHT)

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        """Describe a row's number for painting.

        Qt's own method is slow, since it asks whether the whole row is selected one cell at a time.
        """
        option.section, option.text = section, str(section + 1)
        option.textAlignment = Qt.AlignmentFlag.AlignCenter
        option.state |= QStyle.StateFlag.State_Enabled


class Corner(QWidget):
    """The table's top left corner, which labels the lines for the unit and the ±."""

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().window())
            painter.setPen(muted(self))
            for band, text in ((Band.UNIT, "unit"), (Band.UNCERTAINTY, "±")):
                painter.drawText(_band(self.rect(), band), Qt.AlignmentFlag.AlignCenter, text)


class Headings(QHeaderView):
    editWanted = Signal(int, object)
    """Emitted with a column's position and the Band of its heading that is to be edited."""

    def __init__(self, view: QTableView, cells: TableModel) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._cells = cells
        self.setSectionsClickable(True)
        self.setSectionsMovable(True)
        self.setResizeContentsPrecision(0)
        self.sectionDoubleClicked.connect(lambda section: self.editWanted.emit(section, Band.NAME))

    def sizeHint(self) -> QSize:
        return QSize(0, len(Band) * (self.fontMetrics().height() + GAP - 1))

    def place_of(self, section: int, band: Band) -> QRect:
        whole = QRect(
            self.sectionViewportPosition(section), 0, self.sectionSize(section), self.height()
        )
        return _band(whole, band)

    def width_for(self, section: int) -> float:
        """Return the width in pixels that a heading needs. Its formula or rule counts up to 110."""
        name, unit, rule = (label.box.width for label in self._labels(section, 1e9))
        return max(name, unit, min(rule, 110))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        band, section = at.y() * len(Band) // self.height(), self.logicalIndexAt(at)
        is_inside = section >= 0 and all(
            self.logicalIndexAt(at + QPoint(dx, 0)) == section for dx in (-4, 4)
        )
        if (
            (band or self._cells.is_empty)
            and is_inside
            and event.button() == Qt.MouseButton.LeftButton
        ):
            self.editWanted.emit(section, Band(min(band, Band.UNCERTAINTY)))
        else:
            super().mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        """Paint one column's name, unit and ±.

        Qt's own method is slow, since it asks whether the whole column is selected one cell at a
        time.
        """
        palette, heading = self.palette(), self._cells.heading(section)
        painter.save()
        painter.fillRect(rect, palette.window())
        for band, label in zip(Band, self._labels(section, rect.width() - GAP), strict=True):
            cell = _band(rect, band)
            if band and heading.is_entered:
                painter.fillRect(cell, palette.alternateBase())
            painter.setPen(palette.mid().color())
            painter.drawPolyline([cell.topRight(), cell.bottomRight(), cell.bottomLeft()])
            painter.setPen(
                palette.text().color() if not band or heading.is_entered else muted(self)
            )
            left = (cell.width() - label.box.width) / 2
            top = (cell.height() - label.box.height) / 2
            paint_runs(
                painter,
                label.at(cell.x() + left, cell.y() + top).placed_runs(),
                self.font().family(),
            )
        painter.restore()

    def _labels(self, section: int, room: float) -> list[Label]:
        name, unit, rule, _ = self._cells.heading(section)
        pen = Pen(measurer(self.font().family()), 1)
        size = QFontInfo(self.font()).pixelSize()
        return [
            pen.write(of_name(name), size * LARGE, room),
            pen.write(plain(unit), size, room),
            pen.write(plain(rule.removeprefix("± ")), size, room),
        ]


class HeadingEditor(QLineEdit):
    """The field for typing in a heading. Tab goes across and Enter down, as among cells."""

    ended = Signal(int, int)
    """Emitted when typing ends, with the steps to take across and down."""
    cancelled = Signal()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            steps: dict[int, tuple[int, int]] = {
                _Key.Key_Tab: (1, 0),
                _Key.Key_Backtab: (-1, 0),
                _Key.Key_Return: (0, 1),
                _Key.Key_Enter: (0, 1),
                _Key.Key_Down: (0, 1),
                _Key.Key_Up: (0, -1),
            }
            if event.key() in steps:
                self.ended.emit(*steps[event.key()])
                return True
            if event.key() == _Key.Key_Escape:
                self.cancelled.emit()
                return True
        return super().event(event)


def _band(whole: QRect, band: Band) -> QRect:
    top, bottom = (whole.height() * edge // len(Band) for edge in (band, band + 1))
    return QRect(whole.left(), whole.top() + top, whole.width(), bottom - top)
