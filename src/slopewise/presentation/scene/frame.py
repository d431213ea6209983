"""The part of a figure that holds the data: its title, and each panel's axes, ticks and grid."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from slopewise.document.model.graph import GridLines
from slopewise.maths.arrays import floats
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import Axis
from slopewise.presentation.scene.legend_box import Layer
from slopewise.presentation.scene.lettering import LEADING, Label, Pen, Rect, Role
from slopewise.presentation.scene.scene import Bars, Ink, Style
from slopewise.presentation.wording.notation import Spans, of_name, plain
from slopewise.structs import replace

EDGE = 8
_TICK, _GAP, _BETWEEN = 4, 3, 16
_TITLE, _LABEL = 1.25, 1.08
"""The sizes of the title and of the axes' labels, as multiples of that of the ticks."""


class PanelAxes(NamedTuple):
    """All that the frame needs to know of a panel. `height` is relative to the others'."""

    x: Axis
    y: Axis
    height: int
    is_right: bool
    labels_x: bool


class Frame(Struct, frozen=True, eq=False):
    """A page's size in pixels, with the title, axes and grids that are drawn on it."""

    width: float
    height: float
    areas: tuple[Rect, ...]
    """The rectangle inside the axes of each panel."""
    parts: tuple[Layer | Label, ...]


@lru_cache(maxsize=8)
def frame(
    panels: tuple[PanelAxes, ...],
    title: Spans,
    grid: GridLines,
    page: tuple[float, float],
    beneath: float,
    least: float,
    pen: Pen,
    size: float,
) -> Frame:
    """Arrange the title and the panels' axes on a `page` of this width and height in pixels.

    A height of `beneath` is left free at the foot. The page grows taller if the first panel needs
    that to be `least` high. `size` is that of the ticks' text.
    """
    width, height = page
    heading = pen.write(title, size * _TITLE, width - 2 * EDGE, centred=True)
    top = EDGE + (heading.box.height + size * 0.9 if title else size * 0.6)
    feet = [_foot(panel, pen, size, 0.8 * width) for panel in panels]
    shares = [0 if panel.is_right else panel.height for panel in panels]
    # A panel is the last in its place unless the next one lies on top of it.
    is_last = [not following.is_right for following in panels[1:]] + [True]
    all_feet = sum(foot for foot, last in zip(feet, is_last, strict=True) if last)
    room = height - top - beneath - all_feet
    each = max(room / sum(shares), least / shares[0], 4)
    if least:
        height += each * sum(shares) - room
    spans: list[tuple[float, float]] = []
    for share, foot, last in zip(shares, feet, is_last, strict=True):
        spans.append((round(top), np.ceil(share * each)) if share else spans[-1])
        top += share * each + (foot if last else 0)
    names = [
        _name(panel.y, pen, size, tall + _BETWEEN - 4).turned()
        for panel, (_, tall) in zip(panels, spans, strict=True)
    ]
    left, right = (_margin(panels, names, pen, size, is_right=side) for side in (False, True))
    overhang = max(pen.write(plain(panel.x.ticks[-1][1]), size).box.width / 2 for panel in panels)
    left, right = max(left, overhang + 2), max(right, overhang + 2, EDGE)
    wide = max(10, round(width - left - right))
    areas = tuple(Rect(round(left), start, wide, tall) for start, tall in spans)
    parts: list[Layer | Label] = []
    for panel, area, name in zip(panels, areas, names, strict=True):
        name = name.at(0, area.top + (area.height - name.box.height) / 2)
        name = name.at(width - EDGE - name.box.width if panel.is_right else EDGE, name.box.top)
        if not panel.is_right:
            parts += _grid(panel, area, grid)
        parts += [_lines(panel, area), name]
        parts += _tick_labels(panel, area, pen, size)
        if panel.labels_x:
            name = _name(panel.x, pen, size, 0.8 * width)
            parts.append(
                _centred(name, area, width, area.bottom + _TICK + 2 * _GAP + LEADING * size)
            )
    if title:
        parts.append(replace(_centred(heading, areas[0], width, EDGE), role=Role.TITLE))
    return Frame(width, height, areas, tuple(parts))


def _name(axis: Axis, pen: Pen, size: float, room: float) -> Label:
    label = pen.write(of_name(axis.label), size * _LABEL, room, centred=True)
    return replace(label, role=Role.AXIS, about=axis.name)


def _foot(panel: PanelAxes, pen: Pen, size: float, room: float) -> float:
    if not panel.labels_x:
        return _BETWEEN
    return _TICK + LEADING * size + _name(panel.x, pen, size, room).box.height + 3 * _GAP + size / 2


def _margin(
    panels: Sequence[PanelAxes], names: Sequence[Label], pen: Pen, size: float, *, is_right: bool
) -> float:
    own = [at for at, panel in enumerate(panels) if panel.is_right == is_right]
    if not own:
        return 0
    ticks = max(
        pen.write(plain(text), size).box.width for at in own for _, text in panels[at].y.ticks
    )
    return EDGE + max(names[at].box.width for at in own) + max(ticks, 1.5 * size) + _TICK + 3 * _GAP


def _centred(label: Label, area: Rect, width: float, top: float) -> Label:
    left = area.left + (area.width - label.box.width) / 2
    return label.at(max(EDGE, min(left, width - EDGE - label.box.width)), top)


def _grid(panel: PanelAxes, area: Rect, grid: GridLines) -> Iterator[Layer]:
    def ruled(x: Sequence[float], y: Sequence[float], ink: Ink) -> Layer:
        at_x, at_y = floats(x) * area.width, floats(y) * area.height
        upright = Bars(at_x, at_x * 0, at_x * 0 + area.height, Style(ink))
        return Layer(
            area, [upright, Bars(at_y, at_y * 0, at_y * 0 + area.width, Style(ink), False)]
        )

    if grid == "minor":
        yield ruled(panel.x.minor, panel.y.minor, scene.FINE_GRID)
    if grid != "off":
        yield ruled([at for at, _ in panel.x.ticks], [at for at, _ in panel.y.ticks], scene.GRID)


def _lines(panel: PanelAxes, area: Rect) -> Layer:
    """Return a panel's axes and their ticks, in an area that is larger by a margin all round."""
    margin, style = _TICK + 1.0, Style(scene.TEXT)
    side, outwards = (margin + area.width, 0) if panel.is_right else (margin, -_TICK)
    x = margin + floats([at for at, _ in panel.x.ticks]) * area.width
    y = margin + floats([at for at, _ in panel.y.ticks]) * area.height
    low = floats([margin])
    items = [
        Bars(floats([side]), low, low + area.height, style),
        Bars(low, low, low + area.width, style, upright=False),
        Bars(x, x * 0 + margin - _TICK, x * 0 + margin, style),
        Bars(y, y * 0 + side + outwards, y * 0 + side + outwards + _TICK, style, upright=False),
    ]
    around = Rect(
        area.left - margin, area.top - margin, area.width + 2 * margin, area.height + 2 * margin
    )
    return Layer(around, items)


def _tick_labels(panel: PanelAxes, area: Rect, pen: Pen, size: float) -> list[Label]:
    up, across = [], []
    for at, text in panel.y.ticks:
        label, gap = pen.write(plain(text), size), _TICK + _GAP
        left = area.right + gap if panel.is_right else area.left - gap - label.box.width
        rise = max(at * area.height, label.box.height / 2 - _TICK - _GAP)
        up.append(label.at(left, area.bottom - rise - label.box.height / 2))
    for at, text in panel.x.ticks if panel.labels_x else ():
        label = pen.write(plain(text), size)
        left = area.left + at * area.width - label.box.width / 2
        across.append(label.at(left, area.bottom + _TICK + _GAP))
    return _apart(up, 0) + _apart(across, size / 2)


def _apart(labels: list[Label], gap: float) -> list[Label]:
    """Keep every label, or every second or third, so that none touches the next."""
    for step in range(1, len(labels)):
        boxes = [label.box._replace(width=label.box.width + gap) for label in labels[::step]]
        if not any(one.overlaps(other) for one, other in pairwise(boxes)):
            return labels[::step]
    return labels[:1]
