"""How a graph is shown and exported. None of it changes a fit."""

from dataclasses import dataclass, replace
from typing import Literal

Layer = Literal["points", "errors", "line", "mean", "bars", "residuals", "legend"]
Limits = tuple[float | None, float | None]
NO_LIMITS: Limits = None, None


@dataclass(frozen=True)
class AxisSpec:
    limits: Limits = NO_LIMITS
    log: bool = False


@dataclass(frozen=True)
class FigureSpec:
    """The graph as an exported image."""

    width: float = 160.0
    """In millimetres, like the height."""
    height: float = 120.0
    dpi: int = 300
    title: str = ""
    omitted: frozenset[Layer] = frozenset()
    """Layers that are on screen, but not in the image."""


@dataclass(frozen=True)
class Graph:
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

    def as_exported(self) -> "Graph":
        return replace(self, hidden=self.hidden | self.figure.omitted)

    def with_limits(self, x: Limits, y: Limits) -> "Graph":
        return replace(self, x=replace(self.x, limits=x), y=replace(self.y, limits=y))
