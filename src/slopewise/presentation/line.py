"""A line of the result, before it becomes text, HTML or LaTeX."""

from typing import Literal, NamedTuple


class Line(NamedTuple):
    kind: Literal["heading", "equation", "answer", "table", "detail", "method", "note", "look"]
    """A "method" is the usual one and needs no attention. A "look" does."""
    text: str
    """In a table, cells are separated by tabs."""
    label: str = ""
    offer: tuple[str, str] | None = None
    """The words and the target of a link that the window adds."""
