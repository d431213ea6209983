"""A line of the result, before it becomes text, HTML or LaTeX."""

from collections.abc import Iterable
from functools import partial
from typing import Literal, NamedTuple

from msgspec import Struct

from slopewise.document.model.document import Conventions
from slopewise.document.model.runs import NO_RUN
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.notation import localised


class Offer(Struct, frozen=True):
    """A link in the result, which runs one of the window's commands."""

    words: str
    command: Id
    argument: int | str | None = None
    """What the command is for, such as the id of the result to edit. With None, it has none."""
    run: int = NO_RUN
    """The id of the run to choose first."""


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
