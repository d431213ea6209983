"""A line of the result, before it becomes text, HTML or LaTeX."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class TextLine(NamedTuple):
    kind: Literal["heading", "equation", "answer", "table", "detail", "method", "note", "look"]
    """A "method" is the usual one and needs no attention. A "look" does."""
    text: str
    """In a table, cells are separated by tabs."""
    label: str = ""
    offer: tuple[str, str] | None = None
    """The words and the target of a link that the window adds."""


def as_text(lines: Iterable[TextLine]) -> str:
    return "\n".join(f"{line.label} = {line.text}" if line.label else line.text for line in lines)


def sentences(lines: Iterable[TextLine]) -> list[str]:
    return [line.text for line in lines if line.kind in ("note", "look")]
