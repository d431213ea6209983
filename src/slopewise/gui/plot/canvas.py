"""A pyqtgraph widget that shows panels, with the ticks and labels that they come with."""

import html
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from slopewise.gui.plot.scene_item import SceneItem
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import Axis
from slopewise.presentation.scene.placing import grid, place
from slopewise.presentation.scene.scene import Panel


def is_dark(widget: QWidget) -> bool:
    return widget.palette().color(QPalette.ColorRole.Window).lightness() < 128


class _Axis(pg.AxisItem):  # type: ignore[misc]
    """It always runs from 0 to 1, so pyqtgraph never meets 1e-19 or 1.7e9."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setRange(0, 1)
        self.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 1.0)])
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self._shown: object = None

    def show_axis(self, axis: Axis, colour: str, *, labelled: bool = True) -> None:
        if self._shown != (shown := (axis.ticks, axis.label, colour, labelled)):
            self._shown = shown
            self.setPen(colour)
            self.setTextPen(colour)
            self.setTicks([list(axis.ticks)])
            self.setStyle(showValues=labelled)
            self.setLabel(html.escape(axis.label) if labelled else None, color=colour)
            if self.orientation == "bottom":
                self.setHeight(None if labelled else 18)


class _Frame:
    def __init__(self) -> None:
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.box.setPreferredHeight(0)  # so that the stretch factors alone share the height
        self.left, self.bottom = _Axis("left"), _Axis("bottom")
        self.grid, self.item, self.overlay = (SceneItem(self.box) for _ in range(3))
        self.ruling: object = None
        """What the grid was drawn for. Most edits leave it as it is."""


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        self.panels: Sequence[Panel] = ()
        super().__init__()
        self._overlays: Sequence[Panel] = ()
        self.frames: list[_Frame] = []
        self.ci.setSpacing(0)
        self.ci.setContentsMargins(4, 10, 18, 4)

    def show_panels(self, panels: Sequence[Panel]) -> None:
        self.panels = ()
        self._arrange(len(panels))
        dark, metrics = is_dark(self), self.fontMetrics()
        if self.backgroundBrush().color().name() != scene.PAPER[dark]:
            self.setBackground(scene.PAPER[dark])
        widest = max(metrics.horizontalAdvance(text) for p in panels for _, text in p.y.ticks)
        for index, (frame, panel) in enumerate(zip(self.frames, panels, strict=True)):
            frame.left.show_axis(panel.y, scene.TEXT[dark])
            frame.bottom.show_axis(
                panel.x, scene.TEXT[dark], labelled=scene.labels_x(panels, index)
            )
            if self.ci.layout.rowStretchFactor(2 * index) != panel.height:
                self.ci.layout.setRowStretchFactor(2 * index, panel.height)
            if frame.left.fixedWidth != (width := max(widest, 28) + metrics.height() + 20):
                frame.left.setWidth(width)
        self.ci.layout.activate()
        self.panels = panels
        self._draw()

    def show_overlays(self, overlays: Sequence[Panel]) -> None:
        """Items on top of each panel, which can change without the rest being placed again."""
        self._overlays = overlays
        for frame, panel in zip(self.frames, overlays, strict=False):
            rect = QRectF(QPointF(), frame.box.size())
            items = place(panel, rect.width(), rect.height())
            frame.overlay.draw(items, rect, self.devicePixelRatioF(), dark=is_dark(self))

    def area(self, index: int) -> QRectF:
        """Where a panel lies in the widget."""
        box = self.frames[index].box
        return QRectF(box.pos(), box.size())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.panels:
            self.show_panels(self.panels)

    def _arrange(self, count: int) -> None:
        while len(self.frames) > count:
            frame = self.frames.pop()
            self.ci.layout.setRowStretchFactor(2 * len(self.frames), 0)
            for part in (frame.left, frame.box, frame.bottom):
                self.ci.removeItem(part)
                part.deleteLater()
        while len(self.frames) < count:
            row, frame = 2 * len(self.frames), _Frame()
            self.ci.addItem(frame.left, row, 0)
            self.ci.addItem(frame.box, row, 1)
            self.ci.addItem(frame.bottom, row + 1, 1)
            frame.box.sigResized.connect(self._draw)
            self.frames.append(frame)

    def _draw(self) -> None:
        for frame, panel in zip(self.frames, self.panels, strict=False):
            rect = QRectF(QPointF(), frame.box.size())
            size = rect.width(), rect.height()
            ratio, dark = self.devicePixelRatioF(), is_dark(self)
            if (ruling := (panel.x.ticks, panel.y.ticks, size, ratio, dark)) != frame.ruling:
                frame.ruling = ruling
                frame.grid.draw(grid(panel, *size), rect, ratio, dark=dark)
            frame.item.draw(place(panel, *size), rect, ratio, dark=dark)
        self.show_overlays(self._overlays)
