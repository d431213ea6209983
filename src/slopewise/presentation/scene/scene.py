"""A picture as a few primitives. The window and the export draw these and know nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from slopewise.analysis.shared_axes import Placement
from slopewise.maths.arrays import Floats
from slopewise.presentation.scene.axes import Axis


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
GRID = Ink("#e7e7e7", "#35383c")
PAPER = Ink("#ffffff", "#1e2022")

Shape = Literal["circle", "square", "triangle", "wedge", "diamond", "hexagon"]
OUTLINES: dict[Shape, tuple[int, float]] = {
    "circle": (32, 0),
    "square": (4, 45),
    "triangle": (3, 90),
    "wedge": (3, 270),
    "diamond": (4, 0),
    "hexagon": (6, 0),
}
"""Each marker is a regular polygon: its number of corners, and the angle of the first."""


@dataclass(frozen=True)
class Style:
    """Sizes are in screen pixels, of which there are 96 to the inch on paper."""

    ink: Ink
    size: float = 1.0
    """A line's width, or a marker's diameter."""
    dash: tuple[float, ...] = ()
    """Lengths on and off, in line widths."""
    shape: Shape = "circle"
    hollow: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Markers:
    x: Floats
    y: Floats
    style: Style


@dataclass(frozen=True, eq=False)
class Bars:
    """Segments parallel to an axis: each stands `at` one value and runs from `start` to `end`."""

    at: Floats
    start: Floats
    end: Floats
    style: Style
    upright: bool = True
    caps: bool = False
    squares: bool = False
    """Draw the square on each upright bar. Only the renderer knows what looks square."""


@dataclass(frozen=True, eq=False)
class Boxes:
    """Squares, outlined and faintly filled. They exist only in pixels."""

    left: Floats
    bottom: Floats
    side: Floats
    style: Style


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through the points, broken at NaN, or the area inside it if `filled`."""

    x: Floats
    y: Floats
    style: Style
    filled: bool = False


Primitive = Markers | Bars | Curve
Placed = Primitive | Boxes


@dataclass(frozen=True, eq=False)
class Panel:
    x: Axis
    y: Axis
    items: tuple[Primitive, ...]
    """From back to front."""
    height: int = 7
    """Relative to the other panels."""


@dataclass(frozen=True, eq=False)
class Key:
    """A legend entry. The screen shows `label`. A figure stands alone, so it adds a single
    detail, or shows several in the label's place."""

    label: str
    sample: Primitive | None = None
    details: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Scene:
    """The main panel and any below it. Those that share an x axis label it once."""

    panels: tuple[Panel, ...]
    legend: tuple[Key, ...]
    placements: Mapping[str, Placement]
    """By the key of each fit, for those that are drawn."""


def labels_x(panels: Sequence[Panel], index: int) -> bool:
    return index == len(panels) - 1 or panels[index + 1].x is not panels[index].x
