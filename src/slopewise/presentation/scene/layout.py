"""A Scene at a given size: where every panel, line and word goes. Renderers only paint it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from slopewise.document.model.graph import LegendPlace
from slopewise.presentation.scene.frame import EDGE, Frame, PanelAxes, frame
from slopewise.presentation.scene.legend_box import (
    CORNERS,
    PAD,
    KeyBox,
    Layer,
    covers,
    in_columns,
    in_corner,
    in_rows,
    inked,
)
from slopewise.presentation.scene.lettering import Label, Pen, Rect, Role
from slopewise.presentation.scene.placing import place
from slopewise.presentation.scene.scene import Key, Scene, labels_x
from slopewise.presentation.working.typeset import Measure
from slopewise.structs import replace

PIXELS_A_MILLIMETRE = 96 / 25.4
LEAST_PLOT = 60 * PIXELS_A_MILLIMETRE
_LEGEND, _KEY = 0.92, 0.85
"""The sizes of the legend's text and of the key's, as multiples of that of the ticks."""


class Layout(Struct, frozen=True, eq=False):
    """Everything in a figure, placed in pixels. `back` is painted first, and then `front`."""

    frame: Frame
    back: tuple[Layer | Label, ...]
    """The frame's parts and the key. Most edits leave this the very same object."""
    front: tuple[Layer | Label, ...]
    """Each panel's items in the order of the panels, and then the legend and the notes."""
    legend_place: LegendPlace

    @property
    def labels(self) -> list[Label]:
        return [one for one in (*self.back, *self.front) if isinstance(one, Label)]


def lay_out(
    scene: Scene, width: float, height: float, measure: Measure, size: float, *, grows: bool
) -> Layout:
    """Place a scene on a page of this width and height, with text of this `size`, all in pixels.

    If the plot would be squeezed, a figure that `grows` gets taller. Any other shortens its texts.
    """
    least = min(LEAST_PLOT, 0.5 * height) if grows else 0.35 * height
    for most_lines in (30, 3) if grows else (4, 2, 1):
        pen = Pen(measure, most_lines)
        layout = _Arranger(scene, width, height, pen, size, least * grows).layout()
        plot = layout.frame.areas[0]
        if plot.width >= 0.5 * width and (grows or plot.height >= least):
            break
    return layout


class _Arranger(Struct, frozen=True):
    scene: Scene
    width: float
    height: float
    pen: Pen
    size: float
    least: float

    def layout(self) -> Layout:
        """Place everything. A note with no room joins the key, and such a legend goes below."""
        scene, room = self.scene, self.width - 2 * EDGE
        marks, is_below = scene.marks, scene.legend_place == "below"
        on_plot = list(range(len(scene.notes)))
        while True:
            below = in_columns(
                scene.legend if is_below else (), self.pen, self.size * _LEGEND, room, 4
            )
            key = in_rows(marks, self.pen, self.size * _KEY, room)
            whole = self._frame(below.height + key.height + PAD)
            plot = whole.areas[0]
            notes = list(self._notes(on_plot, plot))
            if homeless := [at for at in on_plot if all(note.about != at for note in notes)]:
                marks += tuple(Key(scene.notes[at][0]) for at in homeless)
                on_plot = [at for at in on_plot if at not in homeless]
                continue
            layers = [
                Layer(area, list(place(panel, area.width, area.height)))
                for panel, area in zip(scene.panels, whole.areas, strict=True)
            ]
            where, inside = ("below", []) if is_below else self._inside(layers, notes)
            if where != "below" or is_below:
                break
            is_below = True
        beneath = _centred(below, whole, key.height)
        return Layout(whole, _with_key(whole, key), (*layers, *inside, *notes, *beneath), where)

    def _frame(self, beneath: float) -> Frame:
        panels = self.scene.panels
        axes = tuple(
            PanelAxes(one.x, one.y, one.height, one.role == "right", labels_x(panels, at))
            for at, one in enumerate(panels)
        )
        title, grid = self.scene.title, self.scene.grid
        return frame(
            axes, title, grid, (self.width, self.height), beneath, self.least, self.pen, self.size
        )

    def _notes(self, indexes: list[int], plot: Rect) -> Iterator[Label]:
        """Yield each note at its place, or as near above or below it as the earlier ones allow."""
        taken: list[Rect] = []
        for index in indexes:
            spans, note = self.scene.notes[index]
            label = self.pen.write(spans, self.size, 0.6 * plot.width)
            _, _, width, height = label.box
            left = plot.left + note.x * plot.width - width / 2
            left = max(plot.left + PAD, min(left, plot.right - width))
            wanted = plot.bottom - note.y * plot.height - height / 2
            tops = np.arange(plot.top, plot.bottom - height - 2, 2.0)
            for top in tops[np.argsort(np.abs(tops - wanted))].tolist():
                box = Rect(left, top, width, height)
                if not any(box.overlaps(other) for other in taken):
                    taken.append(box)
                    yield replace(label, box=box, role=Role.NOTE, about=index)
                    break

    def _inside(
        self, layers: Sequence[Layer], notes: Sequence[Label]
    ) -> tuple[LegendPlace, list[Layer | Label]]:
        """Place the legend in the chosen corner or a free one, or else return "below"."""
        wanted, plot = self.scene.legend_place, layers[0].area
        if not self.scene.legend:
            return wanted, []
        block = in_columns(self.scene.legend, self.pen, self.size * _LEGEND, 0.8 * plot.width)
        items = [item for layer in layers if layer.area == plot for item in layer.items]
        ink = inked(plot, items if wanted == "auto" else [])
        for corner in CORNERS if wanted == "auto" else [wanted]:
            box = in_corner(block, plot, corner)
            if box and not covers(box, ink) and not any(box.overlaps(note.box) for note in notes):
                return corner, list(block.at(box.left, box.top, framed=True))
        return "below", []


@lru_cache(maxsize=8)
def _with_key(whole: Frame, key: KeyBox) -> tuple[Layer | Label, ...]:
    return (*whole.parts, *_centred(key, whole, 0))


def _centred(block: KeyBox, whole: Frame, room_below: float) -> Iterator[Layer | Label]:
    """Yield a block's parts centred under the first panel, at the foot of the page."""
    plot, top = whole.areas[0], whole.height - PAD - room_below - block.height
    left = min(plot.left + (plot.width - block.width) / 2, whole.width - EDGE - block.width)
    if block.entries:
        yield from block.at(round(max(EDGE, left)), round(top))
