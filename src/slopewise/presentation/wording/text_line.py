"""A line of the result, before it becomes text, HTML or LaTeX."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import partial
from typing import Literal, NamedTuple

from msgspec import Struct

from slopewise.document.model.column import Column
from slopewise.document.model.document import Conventions
from slopewise.document.model.models import Histogram
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.values import ReadOff, Result
from slopewise.presentation.wording.notation import localised


class Deed(Enum):
    """What a link in the result does."""

    RESULT = auto()
    READ_OFF = auto()
    UNKNOWNS = auto()
    MODEL_OPTIONS = auto()
    RANGE = auto()
    BINS = auto()
    DISTRIBUTION = auto()
    LONE_COLUMN = auto()
    RUNS = auto()
    SPLIT = auto()
    FILL_DOWN = auto()
    TABLE_OF_FITS = auto()
    TABLE_OF_MEANS = auto()
    ZOOM_TO_RANGE = auto()
    SHOW_ALL = auto()
    PUT_ROWS_BACK = auto()
    TOGGLE_WEIGHTS = auto()
    DRAW_EXTREMES = auto()
    USE_END_BARS = auto()
    WRITE_ABOUT_ZERO = auto()
    PROMOTE_FIRST_ROW = auto()


class Offer(Struct, frozen=True):
    words: str
    deed: Deed
    about: Result | ReadOff | Histogram | Column | None = None
    """The one to edit. With none, one is added."""
    run: int = NO_RUN
    """The id of the run that it is for."""


class TextLine(NamedTuple):
    kind: Literal["heading", "equation", "answer", "table", "detail", "method", "note", "look"]
    """A "method" is the usual one and needs no attention. A "look" does."""
    text: str
    """In a table, cells are separated by tabs."""
    label: str = ""
    offer: Offer | None = None
    """A link that the window adds."""
    advice: str = ""
    """The end of `text`, or all of it, that speaks to the student. No report has it."""

    def advising(self, advice: str) -> "TextLine":
        return self._replace(text=f"{self.text} {advice}".strip(), advice=advice)


def as_text(lines: Iterable[TextLine]) -> str:
    return "\n".join(f"{line.label} = {line.text}" if line.label else line.text for line in lines)


def advice(kind: Literal["note", "look"], text: str) -> TextLine:
    return TextLine(kind, text, advice=text)


def for_a_report(lines: Iterable[TextLine]) -> list[TextLine]:
    facts = (line._replace(text=line.text.removesuffix(line.advice).strip()) for line in lines)
    return [line for line in facts if line.text and not line.text.endswith(":")]


def sentences(lines: Iterable[TextLine]) -> list[str]:
    return [line.text for line in lines if line.kind in ("note", "look")]


def table_line(cells: Iterable[str]) -> TextLine:
    return TextLine("table", "\t".join(" ".join(cell.split()) for cell in cells))


def localised_lines(lines: list[TextLine], conventions: Conventions) -> list[TextLine]:
    if conventions.decimal == "point":
        return lines
    own = partial(localised, conventions=conventions)
    return [
        line._replace(text=own(line.text), label=own(line.label), advice=own(line.advice))
        for line in lines
    ]
