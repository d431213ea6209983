"""The legend and the key as blocks of samples and text, and a free corner for the legend."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from slopewise.document.model.graph import LegendPlace
from slopewise.maths.arrays import Floats, floats
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.lettering import LEADING, Label, Pen, Rect, Role
from slopewise.presentation.scene.scene import (
    Bars,
    Boxes,
    Curve,
    Key,
    Markers,
    Placed,
    Sample,
    Style,
)
from slopewise.structs import replace

PAD = 6
CORNERS: dict[LegendPlace, tuple[int, int]] = {
    "upper left": (0, 0),
    "lower right": (1, 1),
    "upper right": (1, 0),
    "lower left": (0, 1),
}


class Layer(NamedTuple):
    """Items clipped to an area, in pixels from its lower left corner, with y upwards."""

    area: Rect
    items: Sequence[Placed]


class KeyBox(Struct, frozen=True, eq=False):
    """A legend or a key that has been arranged as a block, with its size in pixels."""

    width: float = 0
    height: float = 0
    entries: tuple[tuple[Key, Label, float], ...] = ()
    """Each key with its placed text, and the width of the sample that stands left of the text."""

    def at(self, left: float, top: float, *, framed: bool = False) -> Iterator[Layer | Label]:
        """Yield the block's samples and labels, with its top left corner at this place."""
        items: list[Placed] = []
        if framed:
            x, y = floats([0, 1, 1, 0, 0]), floats([0, 0, 1, 1, 0])
            x, y = 1.5 + x * (self.width - 3), 1.5 + y * (self.height - 3)
            items += [Curve(x, y, Style(scene.PAPER), filled=True), Curve(x, y, Style(scene.GRID))]
        for key, label, room in self.entries:
            middle = self.height - label.box.top - (label.runs[0].size if label.runs else 0) * 0.65
            for sample in key.samples:
                items += _sample(sample, label.box.left - room, room - PAD, middle)
        yield Layer(Rect(left, top, self.width, self.height), items)
        for _, label, _ in self.entries:
            yield label.at(left + label.box.left, top + label.box.top)


def in_columns(keys: Sequence[Key], pen: Pen, size: float, room: float, most: int = 1) -> KeyBox:
    """Arrange keys in as many columns as fit the width `room`, up to `most`.

    A result stays under its series.
    """
    if not keys:
        return KeyBox()
    indent = 2.2 * size + PAD
    labels = [pen.write(key.text, size, room - indent - 2 * PAD) for key in keys]
    starts = [at for at, key in enumerate(keys) if key.samples or not at]
    for count in range(min(most, len(starts)), 0, -1):
        per_column = (len(starts) + count - 1) // count  # rounded up
        cuts = [*starts[::per_column], len(keys)]
        entries, left, height = [], float(PAD), 0.0
        for start, stop in pairwise(cuts):
            top = PAD - 1.0
            for key, label in zip(keys[start:stop], labels[start:stop], strict=True):
                entries.append(
                    (key, replace(label.at(left + indent, top), role=Role.LEGEND), indent)
                )
                top += max(label.box.height, LEADING * size) + 1
            left += indent + max(label.box.width for label in labels[start:stop]) + 3 * PAD
            height = max(height, top + PAD - 1)
        if left - 2 * PAD <= room:
            break
    return KeyBox(round(left - 2 * PAD) + 1, round(height), tuple(entries))


@lru_cache(maxsize=8)
def in_rows(keys: tuple[Key, ...], pen: Pen, size: float, room: float) -> KeyBox:
    """Arrange keys from left to right, starting a new row whenever the width `room` is full."""
    entries: list[tuple[Key, Label, float]] = []
    left = top = width = height = 0.0
    for key in keys:
        is_wide = any(sample.kind in ("line", "area") for sample in key.samples)
        indent = (2 if is_wide else 1.2) * size + PAD if key.samples else 0
        label = pen.write(key.text, size, room - indent)
        if left and left + indent + label.box.width > room:
            left, top = 0, height
        label = replace(label.at(left + indent, top + 1), role=Role.KEY)
        entries.append((key, label, indent))
        width, height = max(width, label.box.right), max(height, label.box.bottom + 1)
        left = label.box.right + 2 * PAD
    return KeyBox(width, height, tuple(entries))


def in_corner(block: KeyBox, area: Rect, place: LegendPlace) -> Rect | None:
    """Return the block's rectangle in this corner of the area, or None if it is too large."""
    spare = area.width - block.width - 2 * PAD, area.height - block.height - 2 * PAD
    if min(spare) < 0:
        return None
    left, top = np.multiply(spare, CORNERS[place]).tolist()
    return Rect(
        round(area.left + PAD + left), round(area.top + PAD + top), block.width, block.height
    )


def inked(area: Rect, items: Sequence[Placed]) -> Floats:
    """Return rectangles that between them cover the items, in the page's pixels.

    The shape is (4, rectangles), with rows for left, right, top and bottom.
    """
    found = [np.zeros((4, 0))]
    for item in items:
        if isinstance(item, Bars):
            sides = [item.at, item.at, item.start, item.end]
            found.append(np.array(sides if item.upright else sides[2:] + sides[:2]))
        elif not isinstance(item, Boxes) and len(item.x):
            x, y = item.x, item.y
            if isinstance(item, Curve) and len(x) < 200:
                between = np.linspace(0, len(x) - 1, 400)
                x, y = (np.interp(between, np.arange(len(x)), along) for along in (x, y))
            found.append(np.array([x, x, y, y]))
    left, right, low, high = np.hstack(found)
    return np.array([area.left + left, area.left + right, area.bottom - high, area.bottom - low])


def covers(box: Rect, ink: Floats) -> bool:
    """Whether a box comes within `PAD` pixels of any of the rectangles that `inked` gave."""
    left, right, top, bottom = ink
    across = (right > box.left - PAD) & (left < box.right + PAD)
    return bool((across & (bottom > box.top - PAD) & (top < box.bottom + PAD)).any())


def _sample(like: Sample, left: float, width: float, y: float) -> list[Placed]:
    middle, style = floats([left + width / 2]), like.style
    if like.kind == "marker":
        return [Markers(middle, floats([y]), replace(style, size=min(9, max(6, style.size))))]
    if like.kind == "capped bar":
        ends, across = floats([y - 5, y + 5]), np.repeat(middle, 2)
        caps = Bars(ends, across - 3, across + 3, style, upright=False)
        return [Bars(middle, ends[:1], ends[1:], style), caps]
    if like.kind == "bar":
        return [Curve(np.repeat(middle, 2), floats([y - 6, y + 6]), style)]
    if like.kind == "area":
        x = left + width * floats([0.1, 0.9, 0.9, 0.1])
        return [Curve(x, y + floats([-4, -4, 4, 4]), style, filled=True)]
    return [Curve(floats([left, left + width]), floats([y, y]), style)]
