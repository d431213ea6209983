"""A picture as a few primitives. The window and the export draw these and know nothing else."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from slopewise.analysis.fits.shared_axes import Placement
from slopewise.document.model.graph import GridLines, LegendPlace, Note
from slopewise.document.model.look import Colour, Dash, Shape
from slopewise.maths.arrays import Floats
from slopewise.presentation.scene.axes import Axis
from slopewise.presentation.wording.notation import Spans
from slopewise.structs import replace


class Ink(NamedTuple):
    """A colour on white, and its counterpart on a dark ground."""

    light: str
    dark: str


# From the colour-blind safe palette of Okabe and Ito, lightened for the dark ground.
BLUE = Ink("#0072b2", "#56b4e9")
VERMILION = Ink("#d55e00", "#ff8a4c")
GREEN = Ink("#007f5f", "#2fd0a2")
PURPLE = Ink("#b0508a", "#e59ac6")
AMBER = Ink("#e69f00", "#d9a521")
TEXT = Ink("#000000", "#ffffff")
GREY = Ink("#555555", "#b4b4b4")
PALE = Ink("#c4c4c4", "#5a5d61")
GRID = Ink("#dedede", "#3a3d42")
FINE_GRID = Ink("#f0f0f0", "#292b2f")
PAPER = Ink("#ffffff", "#1e2022")

INKS: dict[Colour, Ink] = {
    "blue": BLUE,
    "vermilion": VERMILION,
    "green": GREEN,
    "purple": PURPLE,
    "brown": Ink("#8a5a00", "#e0b050"),
    "sky": Ink("#3c9fd6", "#a6dcf7"),
    "grey": GREY,
    "black": TEXT,
}
DASHES: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (5, 2),
    "dash-dot": (6, 2, 1.5, 2),
    "dotted": (1.5, 1.5),
    "long dashes": (11, 3),
    "dash-dot-dot": (6, 2, 1.5, 2, 1.5, 2),
}


def _polygon(corners: int, first: float, radii: Sequence[float] = (1,)) -> Floats:
    angles = np.radians(first + np.arange(corners) * 360 / corners)
    return np.asarray(np.resize(radii, corners) * [np.cos(angles), np.sin(angles)]).T


def _cross(turned_by: float) -> Floats:
    arm = np.array([1.15 - 0.17j, 1.15 + 0.17j, 0.17 + 0.17j]) * np.exp(1j * np.radians(turned_by))
    corners = np.outer(1j ** np.arange(4), arm).ravel()
    return np.column_stack([corners.real, corners.imag])


_BOWTIE = np.array([[-1, -0.9], [1, 0.9], [1, -0.9], [-1, 0.9]]) * 1.05
OUTLINES: dict[Shape, Floats] = {
    "circle": _polygon(32, 0),
    "square": _polygon(4, 45, [1.25]),
    "triangle": _polygon(3, 90, [1.4]),
    "wedge": _polygon(3, 270, [1.4]),
    "cross": _cross(45) * 1.3,
    "plus": _cross(0) * 1.3,
    "star": _polygon(10, 90, [1.6, 0.65]),
    "left": _polygon(3, 180, [1.4]),
    "right": _polygon(3, 0, [1.4]),
    "bowtie": _BOWTIE * 1.15,
    "hourglass": _BOWTIE[:, ::-1] * 1.15,
    "diamond": _polygon(4, 0, [1, 1.5]),
}
"""The corners of each marker, which weighs about as much as a circle of radius 1."""


class Style(Struct, frozen=True):
    """How an item is drawn. Sizes are in screen pixels, of which paper has 96 to the inch."""

    ink: Ink
    size: float = 1.0
    """A line's width, or a marker's diameter."""
    dash: tuple[float, ...] = ()
    """The lengths of the dashes and of the gaps between them in turn, in line widths."""
    shape: Shape = "circle"
    hollow: bool = False
    opacity: float = 1.0


class Markers(Struct, frozen=True, eq=False):
    x: Floats
    y: Floats
    style: Style


class Bars(Struct, frozen=True, eq=False):
    """Segments parallel to an axis: each stands `at` one value and runs from `start` to `end`."""

    at: Floats
    start: Floats
    end: Floats
    style: Style
    upright: bool = True
    caps: float = 0
    """How far a cap reaches to each side, in pixels."""
    squares: bool = False
    """Whether to draw the square on each upright bar, which takes shape only in pixels."""


class Boxes(Struct, frozen=True, eq=False):
    """Squares, outlined and faintly filled. They exist only in pixels."""

    left: Floats
    bottom: Floats
    side: Floats
    style: Style


class Curve(Struct, frozen=True, eq=False):
    """A line through the points, broken at NaN, or the area inside it if `filled`."""

    x: Floats
    y: Floats
    style: Style
    filled: bool = False


Primitive = Markers | Bars | Curve
Placed = Primitive | Boxes


class Panel(Struct, frozen=True, eq=False):
    """One pair of axes with the items drawn in it, whose coordinates are those of the data."""

    x: Axis
    y: Axis
    items: tuple[Primitive, ...]
    """The items to draw, from back to front."""
    height: int = 7
    """The panel's height, relative to those of the other panels."""
    role: Literal["main", "right", "residuals"] = "main"
    """A "right" panel lies on the one before it, with its y axis on the other side."""


class Sample(Struct, frozen=True):
    """The small picture of a marker, line or area that stands beside a key's text."""

    kind: Literal["marker", "line", "area", "bar", "capped bar"]
    style: Style

    @staticmethod
    def of(item: Primitive) -> "Sample":
        if isinstance(item, Bars):
            return Sample("capped bar" if item.caps else "bar", item.style)
        if isinstance(item, Curve):
            return Sample("area" if item.filled else "line", item.style)
        return Sample("marker", item.style)


class Key(Struct, frozen=True):
    """A line of the legend, or an entry in the key to the marks."""

    text: Spans
    samples: tuple[Sample, ...] = ()
    words: tuple[str, ...] = ()
    """The ids of the phrases and names in the text, which the student can replace."""


class Scene(Struct, frozen=True, eq=False):
    """A whole figure: the main panel, any below it, and the texts around them."""

    panels: tuple[Panel, ...]
    placements: Mapping[str, Placement] = {}
    """The panel and the change of units for each fit that is drawn, by the key of the fit."""
    legend: tuple[Key, ...] = ()
    """The lines of the legend, which name the series and give their results."""
    marks: tuple[Key, ...] = ()
    """The key beneath the plot, which says what else is drawn and what cannot be."""
    title: Spans = ()
    notes: tuple[tuple[Spans, Note], ...] = ()
    legend_place: LegendPlace = "auto"
    grid: GridLines = "major"


def labels_x(panels: Sequence[Panel], index: int) -> bool:
    """Whether this panel labels its x axis. Of those that share one, only the last does."""
    return index == len(panels) - 1 or panels[index + 1].x is not panels[index].x


def merged(items: Sequence[Primitive]) -> tuple[Primitive, ...]:
    """Merge markers that are drawn alike into one item in the first one's place, and bars too."""
    found: dict[object, Primitive] = {}
    for item in items:
        look: object = item
        if isinstance(item, Bars):
            look = item.style, item.upright, item.caps
            if isinstance(old := found.get(look), Bars):
                at, start = np.append(old.at, item.at), np.append(old.start, item.start)
                item = replace(item, at=at, start=start, end=np.append(old.end, item.end))
        elif isinstance(item, Markers):
            look = item.style
            if isinstance(old := found.get(look), Markers):
                item = Markers(np.append(old.x, item.x), np.append(old.y, item.y), item.style)
        found[look] = item
    return tuple(found.values())
