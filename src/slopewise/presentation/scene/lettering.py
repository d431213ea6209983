"""Spans of text, wrapped and placed. Lengths are in pixels, and y runs downwards."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from slopewise.presentation.scene.scene import TEXT, Ink
from slopewise.presentation.wording.notation import Span, Spans, joined
from slopewise.presentation.working.typeset import Measure, TextRun
from slopewise.structs import replace

LEADING = 1.3
_SCRIPT = 0.72
_DROP = {"": 0.0, "sub": 0.2, "sup": -0.38}
_KEPT_AT_THE_END = 16


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def overlaps(self, other: "Rect") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Role(Enum):
    """The part that a label plays in a figure, which tells what has been pointed at."""

    TITLE = auto()
    AXIS = auto()
    LEGEND = auto()
    KEY = auto()
    NOTE = auto()


class Label(Struct, frozen=True):
    """A text that has been broken into lines, and the box that it takes up on the page."""

    runs: tuple[TextRun, ...]
    """The pieces of text, each placed by its baseline from the corner at which the text starts."""
    box: Rect
    is_turned: bool = False
    """Whether the text reads upwards, from the lower left corner of its box."""
    ink: Ink = TEXT
    role: Role | None = None
    about: int | str = ""
    """The name of the axis, or the index of the note, that the label belongs to."""

    def at(self, left: float, top: float) -> "Label":
        return replace(self, box=self.box._replace(left=left, top=top))

    def turned(self) -> "Label":
        """Return the label turned to read upwards, with its box at the origin."""
        return replace(self, box=Rect(0, 0, self.box.height, self.box.width), is_turned=True)

    def placed_runs(self) -> Iterator[TextRun]:
        """Yield the runs with their places on the page, and not within the label."""
        for run in self.runs:
            if self.is_turned:
                yield run._replace(x=self.box.left + run.y, y=self.box.bottom - run.x)
            else:
                yield run._replace(x=self.box.left + run.x, y=self.box.top + run.y)


class Pen(Struct, frozen=True):
    """Sets text as labels, using a font's `measure` of widths."""

    measure: Measure
    most_lines: int
    """The most lines that a label may have. A text that needs more loses its middle."""

    def write(
        self, spans: Spans, size: float, room: float = 1e9, *, centred: bool = False
    ) -> Label:
        """Return the spans as a label at the origin, of this `size`, wrapped to fit `room`."""
        return _written(self, spans, size, room, centred)


@lru_cache(maxsize=512)
def _written(pen: Pen, spans: Spans, size: float, room: float, centred: bool) -> Label:
    def width(span: Span) -> float:
        return pen.measure(span.text, span.italic) * size * (_SCRIPT if span.shift else 1)

    lines = [list(spans)] if spans else []
    if sum(map(width, spans)) > room or any("\n" in span.text for span in spans):
        letters = [span._replace(text=letter) for span in spans for letter in span.text]
        broken = _wrapped(letters, list(map(width, letters)), room)
        if len(broken) > pen.most_lines:
            broken[pen.most_lines - 1 :] = [_elided(broken[pen.most_lines - 1 :], width, room)]
        lines = [list(joined(line)) for line in broken]
    widths = [sum(map(width, line)) for line in lines]
    runs = []
    for number, line in enumerate(lines):
        x = (max(widths) - widths[number]) / 2 if centred else 0.0
        for span in line:
            y = size * (LEADING * number + 0.98 + _DROP[span.shift])
            runs.append(
                TextRun(x, y, span.text, size * (_SCRIPT if span.shift else 1), span.italic)
            )
            x += width(span)
    return Label(tuple(runs), Rect(0, 0, max(widths, default=0), LEADING * size * len(lines)))


def _wrapped(letters: list[Span], widths: list[float], room: float) -> list[list[Span]]:
    """Break letters into lines at spaces, though not beside ±, or else wherever a line is full."""
    text, lines, start = "".join(letter.text for letter in letters), [], 0
    breaks = {found.start() for found in re.finditer(r"(?<![±×/]) (?![±×])|\n", text)}
    while start < len(text):
        stop, used = start + 1, widths[start]
        while stop < len(text) and used + widths[stop] <= room and text[stop] != "\n":
            used, stop = used + widths[stop], stop + 1
        if stop < len(text):
            stop = max((at for at in breaks if start < at <= stop), default=stop)
        lines.append([letter for letter in letters[start:stop] if letter.text != "\n"])
        start = stop + (text[stop : stop + 1] in (" ", "\n"))
    return lines


def _elided(lines: list[list[Span]], width: Callable[[Span], float], room: float) -> list[Span]:
    """Shorten lines to one with an ellipsis, keeping the end, where a unit or a value stands."""
    letters = [letter for line in lines for letter in [*line, Span(" ")]][:-1]
    head, tail = lines[0][:], [Span("…"), *letters[len(lines[0]) :][-_KEPT_AT_THE_END:]]
    excess = sum(map(width, head + tail)) - room
    while excess > 0 and (head or len(tail) > 1):
        from_head = len(head) > len(tail) or len(tail) == 1
        dropped = head.pop() if from_head else tail.pop(1)  # the ellipsis stays
        excess -= width(dropped)
    return head + tail
