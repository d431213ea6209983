"""Painting a laid-out figure on any of matplotlib's renderers."""

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from slopewise.maths.arrays import Floats
from slopewise.presentation.scene.layout import Layout
from slopewise.presentation.scene.legend_box import Layer
from slopewise.presentation.scene.lettering import Label, Rect
from slopewise.presentation.scene.scene import OUTLINES, PAPER, Bars, Boxes, Curve, Markers, Style
from slopewise.presentation.working.typeset import Measure, TextRun
from slopewise.structs import replace

PIXELS_AN_INCH = 96
_POINT = 72 / PIXELS_AN_INCH


class Painter:
    """Paints a layout on a matplotlib renderer, in the colours for white paper."""

    def __init__(self, layout: Layout, renderer: RendererBase, measure: Measure) -> None:
        self._layout, self._renderer, self._measure = layout, renderer, measure
        self._scale = float(np.asarray(renderer.points_to_pixels(_POINT)))
        self._area = Rect(0, 0, layout.frame.width, layout.frame.height)

    def paint(self) -> None:
        x = np.array([-1, 2, 2, -1]) * self._area.width
        y = np.array([-1, -1, 2, 2]) * self._area.height
        self._curve(Curve(x, y, Style(PAPER), filled=True))
        for part in (*self._layout.back, *self._layout.front):
            if isinstance(part, Label):
                self._label(part)
            else:
                self._layer(part)

    def _layer(self, layer: Layer) -> None:
        self._area = layer.area
        for item in layer.items:
            if isinstance(item, Markers):
                self._markers(item)
            elif isinstance(item, Bars):
                self._bars(item)
            elif isinstance(item, Boxes):
                self._boxes(item)
            else:
                self._curve(item)

    def _label(self, label: Label) -> None:
        pen = self._renderer.new_gc()
        height = self._renderer.get_canvas_width_height()[1]
        pen.set_foreground(label.ink.light)
        for run in replace(label, runs=tuple(map(self._stripped, label.runs))).placed_runs():
            font = FontProperties(
                size=run.size * _POINT, style="italic" if run.italic else "normal"
            )
            x, up = run.x * self._scale, (self._layout.frame.height - run.y) * self._scale
            y = height - up if self._renderer.flipy() else up
            self._renderer.draw_text(pen, x, y, run.text, font, 90 if label.is_turned else 0)
        pen.restore()

    def _stripped(self, run: TextRun) -> TextRun:
        """Turn a run's leading spaces into a shift to the right, since SVG viewers drop them."""
        text = run.text.lstrip(" ")
        spaces = run.text.removesuffix(text)
        return run._replace(x=run.x + run.size * self._measure(spaces, run.italic), text=text)

    def _markers(self, item: Markers) -> None:
        style, corners = item.style, OUTLINES[item.style.shape]
        is_round = style.shape == "circle"
        outline = Path.unit_circle() if is_round else Path([*corners, corners[0]], closed=True)
        size = Affine2D().scale(style.size * self._scale / 2)
        pen = self._pen(style, 1.2 if style.hollow else 0)
        pen.set_snap(False)
        fill = None if style.hollow else to_rgba(style.ink.light, style.opacity)
        if len(item.x):
            places = Path(np.column_stack([item.x, item.y]))
            self._renderer.draw_markers(pen, outline, size, places, self._in_area, fill)
        pen.restore()

    def _bars(self, item: Bars) -> None:
        across = np.repeat(item.at, 3)
        along = np.column_stack([item.start, item.end, item.at * np.nan]).ravel()
        x, y = (across, along) if item.upright else (along, across)
        self._path(self._pen(item.style, item.style.size), x, y)

    def _boxes(self, item: Boxes) -> None:
        for left, bottom, side in zip(item.left, item.bottom, item.side, strict=True):
            x = left + side * np.array([0, 1, 1, 0, 0])
            y = bottom + side * np.array([0, 0, 1, 1, 0])
            self._path(self._pen(item.style, 0.8), x, y, to_rgba(item.style.ink.light, 0.2))

    def _curve(self, item: Curve) -> None:
        style = item.style
        pen = self._pen(style, 0 if item.filled else style.size)
        if style.dash:
            pen.set_dashes(0, [length * style.size * _POINT for length in style.dash])
        self._path(
            pen, item.x, item.y, to_rgba(style.ink.light, style.opacity) if item.filled else None
        )

    def _path(
        self,
        pen: GraphicsContextBase,
        x: Floats,
        y: Floats,
        fill: tuple[float, float, float, float] | None = None,
    ) -> None:
        """Draw a line through the points, broken at each NaN."""
        if len(x):
            self._renderer.draw_path(pen, Path(np.column_stack([x, y])), self._in_area, fill)
        pen.restore()

    def _pen(self, style: Style, width: float) -> GraphicsContextBase:
        pen = self._renderer.new_gc()
        pen.set_foreground(to_rgba(style.ink.light, style.opacity), isRGBA=True)
        pen.set_linewidth(width * _POINT)
        whole = Bbox.from_bounds(0, 0, self._area.width, self._area.height)
        pen.set_clip_rectangle(whole.transformed(self._in_area))
        return pen

    @property
    def _in_area(self) -> Affine2D:
        bottom = self._layout.frame.height - self._area.bottom
        return Affine2D().translate(self._area.left, bottom).scale(self._scale)
