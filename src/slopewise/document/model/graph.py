"""How a graph is shown and exported. None of it changes a fit."""

from typing import Literal

from msgspec import Struct

from slopewise.structs import replace

Layer = Literal["points", "errors", "line", "mean", "bars", "residuals", "legend"]
GridLines = Literal["off", "major", "minor"]
LegendPlace = Literal["auto", "upper left", "upper right", "lower left", "lower right", "below"]
Stated = Literal["equation", "quote", "r_squared"]
Rewordings = tuple[tuple[str, str], ...]
"""Pairs of a key, which says what is reworded, and the student's words for it."""
Limits = tuple[float | None, float | None]
NO_LIMITS: Limits = None, None


class AxisSpec(Struct, frozen=True):
    limits: Limits = NO_LIMITS
    log: bool = False


class FigureSpec(Struct, frozen=True):
    """The size and the resolution of a graph's exported image."""

    width: float = 160.0
    """The image's width in millimetres, the unit of its height too."""
    height: float = 120.0
    dpi: int = 300


class Note(Struct, frozen=True):
    """The student's own text on the plot."""

    text: str
    x: float = 0.5
    """Where the note's middle is, from 0 to 1 across the plot. `y` goes upwards in the same way."""
    y: float = 0.5


class Lettering(Struct, frozen=True):
    title: str = ""
    labels: Rewordings = ()
    """The student's axis labels, by the name of what is plotted, so none outlives its quantity."""
    words: Rewordings = ()
    """The student's words in the legend and the key.

    Each is keyed by a phrase's id, such as "left_out", or by a name, as in "name:slope".
    """
    notes: tuple[Note, ...] = ()
    legend: LegendPlace = "auto"
    stated: frozenset[Stated] | None = None
    """What the legend says of each fit. With None, all of it for a single fit, and else nothing."""


class Graph(Struct, frozen=True):
    id: int
    name: str
    x: AxisSpec = AxisSpec()
    y: AxisSpec = AxisSpec()
    hidden: frozenset[Layer] = frozenset()
    origin: bool = False
    band: bool = False
    compares_all: bool = False
    """Whether more than two lines are compared, each with the next."""
    figure: FigureSpec = FigureSpec()
    grid: GridLines = "major"
    lettering: Lettering = Lettering()

    def lettered(self, lettering: Lettering) -> "Graph":
        return replace(self, lettering=lettering)

    def with_limits(self, x: Limits, y: Limits) -> "Graph":
        return replace(self, x=replace(self.x, limits=x), y=replace(self.y, limits=y))
