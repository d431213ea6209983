"""One pyqtgraph item that paints the layers and labels of a figure, in batches."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from slopewise.gui.plot.quick_import import pg
from slopewise.gui.widgets.style import is_dark
from slopewise.gui.widgets.text_runs import paint_runs
from slopewise.presentation.scene.legend_box import Layer
from slopewise.presentation.scene.lettering import Label
from slopewise.presentation.scene.scene import OUTLINES, Bars, Boxes, Curve, Markers, Placed, Style

Stroke = Callable[[QPainter], None]


class SceneItem(pg.GraphicsObject):  # type: ignore[misc]
    """A graphics item that paints layers and labels.

    Everything is prepared in `draw`, because an exception inside `paint` ends the process.
    """

    def __init__(self) -> None:
        super().__init__()
        self.parts: Sequence[Layer | Label] = ()
        self._strokes: list[Stroke] = []
        self._rect = QRectF()

    def draw(self, parts: Sequence[Layer | Label], view: QWidget) -> None:
        """Prepare to paint `parts` in the size, font and theme of `view`, and repaint."""
        if (rect := QRectF(view.rect())) != self._rect:
            self.prepareGeometryChange()
            self._rect = rect
        ratio = view.devicePixelRatioF()
        dark = is_dark(view)
        family = view.font().family()
        self.parts = parts
        self._strokes = [
            _label(part, family, dark) if isinstance(part, Label) else _layer(part, ratio, dark)
            for part in parts
        ]
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: Any) -> None:
        for stroke in self._strokes:
            stroke(painter)


@lru_cache(maxsize=256)  # most edits leave most labels as they were
def _label(label: Label, family: str, dark: bool) -> Stroke:
    runs, colour = list(label.placed_runs()), QColor(label.ink[dark])

    def stroke(painter: QPainter) -> None:
        painter.setPen(colour)
        paint_runs(painter, runs, family, -90 if label.is_turned else 0)

    return stroke


def _layer(layer: Layer, ratio: float, dark: bool) -> Stroke:
    left, top, width, height = layer.area
    strokes = [_stroke(item, height, ratio, dark) for item in layer.items if _has_any(item)]

    def stroke(painter: QPainter) -> None:
        painter.save()
        painter.translate(left, top)
        painter.setClipRect(QRectF(0, 0, width, height), Qt.ClipOperation.IntersectClip)
        for one in strokes:
            one(painter)
        painter.restore()

    return stroke


def _has_any(item: Placed) -> bool:
    if isinstance(item, Bars):
        return len(item.at) > 0
    return len(item.side if isinstance(item, Boxes) else item.x) > 0


def _stroke(item: Placed, height: float, ratio: float, dark: bool) -> Stroke:
    if isinstance(item, Markers):
        return _markers(item, height, ratio, dark)
    if isinstance(item, Bars):
        return _bars(item, height, ratio, _colour(item.style, dark))
    if isinstance(item, Boxes):
        return _boxes(item, height, _colour(item.style, dark))
    return _curve(item, height, _colour(item.style, dark))


def _colour(style: Style, dark: bool) -> QColor:
    colour = QColor(style.ink[dark])
    colour.setAlphaF(style.opacity)
    return colour


def _batch(kind: type, fields: list[Any], count: int) -> Any:
    batch = pg.Qt.internals.PrimitiveArray(kind, len(fields))
    batch.resize(count)
    for column, values in zip(batch.ndarray().T, fields, strict=True):
        column[:] = values
    return batch


def _markers(item: Markers, height: float, ratio: float, dark: bool) -> Stroke:
    stamp = _stamp(item.style, ratio, dark)
    side = stamp.width()
    x, y = ((np.floor(v * ratio) + side % 2 / 2) / ratio for v in (item.x, height - item.y))
    fields = [x, y, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1]
    batch = _batch(QPainter.PixmapFragment, fields, len(x))

    def stroke(painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        arguments: list[Any] = [*batch.drawargs(), stamp]
        painter.drawPixmapFragments(*arguments)

    return stroke


@lru_cache(maxsize=64)
def _stamp(style: Style, ratio: float, dark: bool) -> QPixmap:
    corners = OUTLINES[style.shape] * [1, -1] * style.size * ratio / 2
    side = int(2 * np.abs(corners).max() + 3 * ratio) | 1
    stamp = QPixmap(side, side)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if style.hollow:
            painter.setPen(QPen(_colour(style, dark), 1.3 * ratio))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_colour(style, dark))
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners + side / 2]))
    return stamp


def _bars(item: Bars, height: float, ratio: float, colour: QColor) -> Stroke:
    """Prepare bars as rectangles on whole pixels, which fill far faster than a wide pen strokes."""
    width = max(1, round(item.style.size * ratio))
    at, start = (item.at, height - item.end) if item.upright else (height - item.at, item.start)
    across = (np.floor(at * ratio) - width // 2) / ratio
    length = item.end - item.start
    if item.upright:
        fields = [across, start, width / ratio, length]
    else:
        fields = [start, across, length, width / ratio]
    batch = _batch(QRectF, fields, len(at))

    def stroke(painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRects(*batch.drawargs())

    return stroke


def _boxes(item: Boxes, height: float, colour: QColor) -> Stroke:
    count, faint = len(item.side), QColor(colour)
    batch = _batch(
        QRectF, [item.left, height - item.bottom - item.side, item.side, item.side], count
    )
    faint.setAlphaF(0.2 if count <= 30 else 0.06)

    def stroke(painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(colour, 0))
        painter.setBrush(faint)
        painter.drawRects(*batch.drawargs())

    return stroke


def _curve(item: Curve, height: float, colour: QColor) -> Stroke:
    connect = "finite" if np.isnan(item.x + item.y).any() else "all"
    path = pg.arrayToQPath(item.x, height - item.y, connect, finiteCheck=connect == "finite")
    pen = QPen(colour, item.style.size, c=Qt.PenCapStyle.FlatCap)
    if item.style.dash:
        pen.setDashPattern(list(item.style.dash))

    def stroke(painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if item.filled:
            painter.fillPath(path, colour)
        else:
            painter.strokePath(path, pen)

    return stroke
