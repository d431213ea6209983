"""Formulas laid out as text runs and rules, for the window to draw.

Lengths are in units of the font size, and y is upwards from the baseline. matplotlib could
typeset them too, but it takes 26 ms a formula and cannot break one across lines.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from slopewise.presentation.working.markup import Node, parse, spelled_out

Measure = Callable[[str, bool], float]
"""A function that gives the width of a text, italic or not, in a font of size 1."""
LETTERS = "[A-Za-zα-ορ-ω]"
"""A pattern for the letters that a formula has in italics."""
AXIS = 0.3
"""The height of a minus sign and of a fraction's bar."""
_ABOVE, _BELOW, _GAP = 0.82, 0.24, 0.1


class TextRun(NamedTuple):
    x: float
    y: float
    text: str
    size: float
    italic: bool


class MathBox(Struct):
    width: float = 0.0
    above: float = 0.0
    below: float = 0.0
    runs: list[TextRun] = []
    rules: list[list[tuple[float, float]]] = []

    def put(self, other: "MathBox", x: float, y: float) -> None:
        self.runs += [run._replace(x=run.x + x, y=run.y + y) for run in other.runs]
        self.rules += [[(a + x, b + y) for a, b in rule] for rule in other.rules]
        self.width = max(self.width, x + other.width)
        self.above = max(self.above, other.above + y)
        self.below = max(self.below, other.below - y)


def typeset(markup: str, measure: Measure) -> MathBox:
    """Lay out a formula's markup as a box of text runs and rules."""
    return _row(parse(spelled_out(markup)), measure, 1.0)


def _row(nodes: list[Node], measure: Measure, size: float, *, upright: bool = False) -> MathBox:
    box = MathBox()
    for node in nodes:
        if isinstance(node, str):
            for text in filter(None, [node] if upright else re.split(f"({LETTERS}+)", node)):
                italic = not upright and re.match(LETTERS, text) is not None
                run = TextRun(0, 0, text, size, italic)
                box.put(
                    MathBox(measure(text, italic) * size, _ABOVE * size, _BELOW * size, [run]),
                    box.width,
                    0,
                )
        elif node.kind in "^_":
            script = _row(node.parts[0], measure, max(0.55, 0.72 * size))
            rise = max(0.4 * size, box.above - 0.6 * size) if node.kind == "^" else -0.2 * size
            box.put(script, box.width, rise)
        else:
            parts = [_row(part, measure, size, upright=node.kind == "text") for part in node.parts]
            box.put(_BUILDERS[node.kind](size, *parts), box.width, 0)
    return box


def _fraction(size: float, top: MathBox, bottom: MathBox) -> MathBox:
    width, axis = max(top.width, bottom.width) + 0.4 * size, AXIS * size
    box = MathBox(width, rules=[[(0.1 * size, axis), (width - 0.1 * size, axis)]])
    box.put(top, (width - top.width) / 2, axis + _GAP + top.below)
    box.put(bottom, (width - bottom.width) / 2, axis - 2 * _GAP - bottom.above)
    return box


def _root(size: float, inside: MathBox) -> MathBox:
    top, foot, lead = inside.above + 1.5 * _GAP, -inside.below, 0.7 * size
    tick = [(0.05, foot + 0.45 * size), (0.18 * size, foot + 0.55 * size), (0.36 * size, foot)]
    sign = [*tick, (0.6 * size, top), (lead + inside.width + _GAP, top)]
    box = MathBox(lead + inside.width + 2 * _GAP, top + _GAP, rules=[sign])
    box.put(inside, lead, 0)
    return box


def _bar(size: float, inside: MathBox) -> MathBox:
    tall = any(re.search("[^a-z]", run.text) for run in inside.runs)
    height = (0.9 if tall else 0.7) * size
    box = MathBox(above=height + _GAP, rules=[[(0.1 * size, height), (inside.width, height)]])
    box.put(inside, 0, 0)
    return box


_BUILDERS: dict[str, Callable[..., MathBox]] = {
    "frac": _fraction,
    "sqrt": _root,
    "bar": _bar,
    "text": lambda size, inside: inside,
}
