"""The live plot: it follows the model, and zooms, pans, points and selects."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from slopewise.analysis.analysis import Fitted
from slopewise.document.document import Display, Limits
from slopewise.document.rows import Rows
from slopewise.gui.canvas import Canvas
from slopewise.gui.dialogs import tip
from slopewise.gui.model import FitModel, Selection
from slopewise.presentation.axes import Axis
from slopewise.presentation.plot import build_scene, describe_point, heights, highlights

_REACH = 9
"""How near a point, in pixels, counts as on it."""
_PANS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Left: (-0.1, 0),
    Qt.Key.Key_Right: (0.1, 0),
    Qt.Key.Key_Up: (0, 0.1),
    Qt.Key.Key_Down: (0, -0.1),
}


class PlotView(Canvas):
    redrawn = Signal()

    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__()
        self.setAccessibleName("Plot")
        self.setMinimumSize(320, 260)
        self.setAcceptDrops(False)
        self._model, self._selection = model, selection
        self.zoom: tuple[Limits, Limits] | None = None
        self._subject: object = None
        self._pressed: QPointF | None = None
        self._dragged = False
        model.fitChanged.connect(self.redraw)
        model.replaced.connect(self.back_to_fit)
        selection.changed.connect(self._highlight)
        self.redraw()

    @property
    def display(self) -> Display:
        """The document's settings, with the limits that are on screen."""
        display = self._model.document.display
        return (
            replace(display, x_limits=self.zoom[0], y_limits=self.zoom[1]) if self.zoom else display
        )

    @property
    def _fitted(self) -> Fitted:
        return self._model.analysis.series[0]

    def redraw(self) -> None:
        document = self._model.document
        shown = document.display
        subject = (
            [(s.x, s.y) for s in document.series],
            shown.x_limits,
            shown.y_limits,
            shown.origin,
        )
        if subject != self._subject:
            self._subject, self.zoom = subject, None
        self.picture = build_scene(self._model.analysis, self.display)
        self._overlays = ()
        self.show_panels(self.picture.panels)
        self._highlight()
        self.redrawn.emit()

    def back_to_fit(self) -> None:
        if self.zoom:
            self.zoom = None
            self.redraw()

    def zoom_by(self, factor: float, about: tuple[float, float] = (0.5, 0.5)) -> None:
        self._move(*((at - at / factor, at + (1 - at) / factor) for at in about))

    def point_at(self, position: QPointF) -> int | None:
        """The index, among the plotted points, of the one under the pointer."""
        fitted = self._fitted
        for index, (panel, y) in enumerate(zip(self.panels, heights(fitted), strict=False)):
            area = self.area(index)
            if area.contains(position):
                across, up = self._share(position, index)
                left, right = panel.x.at(across + np.array([-_REACH, _REACH]) / area.width())
                near = np.flatnonzero((fitted.x >= left) & (fitted.x <= right))
                distance = np.hypot(
                    (panel.x.place(fitted.x[near]) - across) * area.width(),
                    (panel.y.place(y[near]) - up) * area.height(),
                )
                if (distance <= _REACH).any():
                    return int(near[np.nanargmin(distance)])
        return None

    def wheelEvent(self, event: QWheelEvent) -> None:
        across, up = self._share(event.position())
        self.zoom_by(1.002 ** event.angleDelta().y(), (across, up if 0 <= up <= 1 else 0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left = event.button() == Qt.MouseButton.LeftButton
        self._pressed, self._dragged = event.position() if left else None, False
        index = None if left else self.point_at(event.position())
        if index is not None and int(self._fitted.rows[index]) not in self._selection.rows:
            self._select(index, add=False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._pressed is None:
            index = self.point_at(position)
            text = "" if index is None else tip("\n".join(describe_point(self._fitted, index)))
            QToolTip.showText(event.globalPosition().toPoint(), text, self)
        elif self._dragged or (position - self._pressed).manhattanLength() > 4:
            across, up = np.subtract(self._share(self._pressed), self._share(position))
            self._pressed, self._dragged = position, True
            self._move((across, 1 + across), (up, 1 + up))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._pressed is not None and not self._dragged
        self._pressed = None
        if clicked and (index := self.point_at(event.position())) is not None:
            self._select(index, add=bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.back_to_fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PANS:
            across, up = _PANS[event.key()]
            self._move((across, 1 + across), (up, 1 + up))
        else:
            event.ignore()

    def _select(self, index: int, *, add: bool) -> None:
        mask = (self._selection.rows if add else Rows()).mask(self._model.document.row_count)
        mask[self._fitted.rows[index]] ^= True
        self._selection.select(Rows.where(mask))

    def _share(self, position: QPointF, index: int = 0) -> tuple[float, float]:
        """How far across and up a panel this position is, from 0 to 1."""
        area = self.area(index)
        across, up = position.x() - area.left(), area.bottom() - position.y()
        return across / max(1, area.width()), up / max(1, area.height())

    def _move(self, across: tuple[float, float], up: tuple[float, float]) -> None:
        def limits(axis: Axis, places: tuple[float, float]) -> Limits:
            low, high = axis.at(np.array(places)).tolist()
            return (low, high) if -1e200 < low < high < 1e200 else (axis.low, axis.high)

        self.zoom = limits(self.panels[0].x, across), limits(self.panels[0].y, up)
        self.redraw()

    def _highlight(self) -> None:
        rows, count = self._selection.rows, self._model.document.row_count
        self.show_overlays(highlights(self.picture, self._fitted, rows, count))
