"""A line of the result, before it becomes text, HTML or LaTeX."""

from collections.abc import Iterable
from functools import partial
from typing import Literal, NamedTuple

from msgspec import Struct

from slopewise.document.model.document import Conventions
from slopewise.document.model.runs import NO_RUN
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.sentence import Sentence, join, with_decimal_mark


class Offer(Struct, frozen=True):
    """A link in the result, which runs one of the window's commands."""

    words: str
    command: Id
    argument: int | str | None = None
    """What the command is for, such as the id of the result to edit. With None, it has none."""
    run: int = NO_RUN
    """The id of the run to choose first."""


class TextLine(NamedTuple):
    """One line of the result. Its statement, label and advice may each be a `Sentence`."""

    kind: Literal["heading", "equation", "answer", "table", "detail", "method", "note", "look"]
    """A "method" is the usual one and needs no attention. A "look" does."""
    statement: str
    """What the line says is so. In a table, cells are separated by tabs."""
    label: str = ""
    """The name that stands before the = of an answer or a detail."""
    offer: Offer | None = None
    """A link that the window adds after the line."""
    advice: str = ""
    """What the line then says to the student. No report has it."""

    @property
    def text(self) -> str:
        """The statement, followed by any advice."""
        if self.statement and self.advice:
            return Sentence(self.statement, " ", self.advice)
        return self.statement or self.advice

    def advising(self, advice: str) -> "TextLine":
        """Return the line with this advice after its statement."""
        return self._replace(advice=advice)

    def about(self, subject: str) -> "TextLine":
        """Return the line with a subject and a colon before it, as in "Run 2: There is no fit."."""
        if self.statement:
            return self._replace(statement=Sentence(subject, ": ", self.statement))
        return self._replace(advice=Sentence(subject, ": ", self.advice))


def line_text(line: TextLine) -> str:
    """Return a line as "label = text", or as its text alone if it has no label."""
    return Sentence(line.label, " = ", line.text) if line.label else line.text


def as_text(lines: Iterable[TextLine]) -> str:
    """Return the lines as plain text, one beneath the other."""
    return "\n".join(map(line_text, lines))


def advice(kind: Literal["note", "look"], text: str) -> TextLine:
    """Return a line that only speaks to the student, and so is in no report."""
    return TextLine(kind, "", advice=text)


def for_a_report(lines: Iterable[TextLine]) -> list[TextLine]:
    """Return the lines without their advice, leaving out those that hold nothing else."""
    return [line._replace(advice="") for line in lines if line.statement]


def sentences(lines: Iterable[TextLine]) -> list[str]:
    """Return the texts of the notes and warnings among these lines."""
    return [line.text for line in lines if line.kind in ("note", "look")]


def table_line(cells: Iterable[str]) -> TextLine:
    """Return a row of a table. Tabs and line breaks within a cell become single spaces."""
    return TextLine("table", join("\t", map(_on_one_line, cells)))


def _on_one_line(cell: str) -> str:
    tidied = " ".join(cell.split())
    return cell if tidied == cell else tidied


def localised_lines(lines: list[TextLine], conventions: Conventions) -> list[TextLine]:
    """Return the lines with the conventions' decimal mark in their numbers."""
    if conventions.decimal == "point":
        return lines
    own = partial(with_decimal_mark, conventions=conventions)
    return [
        line._replace(statement=own(line.statement), label=own(line.label), advice=own(line.advice))
        for line in lines
    ]
