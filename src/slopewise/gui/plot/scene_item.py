"""One pyqtgraph item that paints a whole panel, in batches."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from slopewise.presentation.scene.scene import OUTLINES, Bars, Boxes, Curve, Markers, Placed, Style

Stroke = Callable[[QPainter], None]


class SceneItem(pg.GraphicsObject):  # type: ignore[misc]
    """All is prepared in `draw`, because an exception inside `paint` ends the process."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.items: list[Placed] = []
        self._strokes: list[Stroke] = []
        self._rect = QRectF()

    def draw(self, items: Iterable[Placed], rect: QRectF, ratio: float, *, dark: bool) -> None:
        """`items` are in pixels, and `ratio` is the screen's scaling."""
        if rect != self._rect:
            self.prepareGeometryChange()
            self._rect = rect
        self.items = list(items)
        self._strokes = [_stroke(item, rect.height(), ratio, dark) for item in self.items]
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setClipRect(self._rect)
        for stroke in self._strokes:
            stroke(painter)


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
        if len(x):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            arguments: list[Any] = [*batch.drawargs(), stamp]
            painter.drawPixmapFragments(*arguments)

    return stroke


@lru_cache(maxsize=64)
def _stamp(style: Style, ratio: float, dark: bool) -> QPixmap:
    side = int((style.size + 2) * ratio) | 1
    stamp = QPixmap(side, side)
    stamp.fill(Qt.GlobalColor.transparent)
    corners, first = OUTLINES[style.shape]
    angles = np.radians(first + np.arange(corners) * 360 / corners)
    outline = side / 2 + style.size * ratio / 2 * np.array([np.cos(angles), -np.sin(angles)])
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if style.hollow:
            painter.setPen(QPen(_colour(style, dark), 1.3 * ratio))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_colour(style, dark))
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in outline.T]))
    return stamp


def _bars(item: Bars, height: float, ratio: float, colour: QColor) -> Stroke:
    """As rectangles on whole pixels, which fill far faster than a wide pen strokes."""
    width = max(1, round(item.style.size * ratio))
    at, start = (item.at, height - item.end) if item.upright else (height - item.at, item.start)
    across = (np.floor(at * ratio) - width // 2) / ratio
    length = item.end - item.start
    fields = [across, start, width / ratio, length]
    batch = _batch(
        QRectF, fields if item.upright else [start, across, length, width / ratio], len(at)
    )

    def stroke(painter: QPainter) -> None:
        if len(at):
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
        if count:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QPen(colour, 0))
            painter.setBrush(faint)
            painter.drawRects(*batch.drawargs())

    return stroke


def _curve(item: Curve, height: float, colour: QColor) -> Stroke:
    path = pg.arrayToQPath(item.x, height - item.y, connect="finite")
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
