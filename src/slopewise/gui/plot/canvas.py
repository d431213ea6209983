"""A pyqtgraph view that paints a Scene, laid out as it would be in a file."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QFontInfo, QResizeEvent

from slopewise.gui.plot.quick_import import pg
from slopewise.gui.plot.scene_item import SceneItem
from slopewise.gui.widgets.style import is_dark
from slopewise.gui.widgets.text_runs import measurer
from slopewise.presentation.scene.layout import Layout, lay_out
from slopewise.presentation.scene.legend_box import Layer
from slopewise.presentation.scene.lettering import Label
from slopewise.presentation.scene.placing import place
from slopewise.presentation.scene.scene import PAPER, Panel, Scene


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self) -> None:
        self._shown: Scene | None = None
        super().__init__()
        self.laid_out: Layout | None = None
        self._overlays: Sequence[Panel] = ()
        self.back, self.front, self.overlay = SceneItem(), SceneItem(), SceneItem()
        self.back.setCacheMode(self.back.CacheMode.DeviceCoordinateCache)
        for item in (self.back, self.front, self.overlay):
            self.addItem(item)

    @property
    def panels(self) -> Sequence[Panel]:
        return self._shown.panels if self._shown else ()

    def show_scene(self, scene: Scene, overlays: Sequence[Panel] = ()) -> None:
        self._shown, self._overlays = scene, overlays
        if self.isVisible():  # or else it is drawn once it has its size
            self._draw()

    def show_overlays(self, overlays: Sequence[Panel]) -> None:
        """Draw items on top of each panel, without placing the rest of the figure again."""
        self._overlays = overlays
        areas = self.laid_out.frame.areas if self.laid_out else ()
        layers = [
            Layer(area, list(place(panel, area.width, area.height)))
            for panel, area in zip(overlays, areas, strict=False)
            if panel.items
        ]
        self.overlay.draw(layers, self)

    def area(self, index: int) -> QRectF:
        """Return the rectangle of the panel with this index, in the widget's pixels."""
        return QRectF(*self.laid_out.frame.areas[index]) if self.laid_out else QRectF()

    def label_at(self, position: QPointF) -> Label | None:
        """Return the topmost label at this position in the widget, or None if there is none."""
        labels = reversed(self.laid_out.labels if self.laid_out else [])
        return next((one for one in labels if one.box.holds(position.x(), position.y())), None)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._shown:
            self._draw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._shown:
            self.back.parts = ()
            self._draw()

    def _draw(self) -> None:
        assert self._shown is not None
        if self.backgroundBrush().color().name() != (paper := PAPER[is_dark(self)]):
            self.setBackground(paper)
        measure = measurer(self.font().family())
        size = QFontInfo(self.font()).pixelSize()
        self.laid_out = lay_out(
            self._shown, self.width(), self.height(), measure, size, grows=False
        )
        if self.laid_out.back is not self.back.parts:
            self.back.draw(self.laid_out.back, self)
        self.front.draw(self.laid_out.front, self)
        self.show_overlays(self._overlays)
