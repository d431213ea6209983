"""How a series is drawn. Whatever is None follows from its place among the others."""

from typing import Literal

from msgspec import Struct

Shape = Literal[
    "circle", "square", "triangle", "wedge", "cross", "plus", "star", "left", "right", "bowtie",
    "hourglass", "diamond",
]  # fmt: skip
Colour = Literal["blue", "vermilion", "green", "purple", "brown", "sky", "grey", "black"]
Dash = Literal["solid", "dashed", "dash-dot", "dotted", "long dashes", "dash-dot-dot"]


class Look(Struct, frozen=True):
    marker: Shape | None = None
    colour: Colour | None = None
    line: Dash | None = None
    size: int | None = None
    """The size of a marker, in pixels of which there are 96 to the inch."""
    on_the_right: bool = False
    """Whether it has the second y axis."""
