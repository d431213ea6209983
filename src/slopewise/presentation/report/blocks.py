"""The parts of a report. Each format has a way to set every one of them."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from slopewise.presentation.wording.notation import Spans, plain
from slopewise.presentation.working.markup import Node, parse, pieces, spelled_out
from slopewise.presentation.working.typeset import LETTERS


class Atom(Struct, tag="atom"):
    text: str
    italic: bool = False


class Built(Struct, tag="built"):
    """A script has its base as its first part."""

    kind: str
    """frac, sqrt, bar, ^ or _"""
    parts: list["Maths"]


Maths = list[Atom | Built]


class Paragraph(Struct, tag="paragraph"):
    spans: Spans
    style: Literal["title", "byline", "heading", "subheading", "text", "lead-in", "note"] = "text"


class Formula(Struct, tag="formula"):
    pieces: list[Maths]
    """A line may break between them."""


class Picture(Struct, tag="picture"):
    index: int
    """Among the report's figures."""
    caption: Spans


class Table(Struct, tag="table"):
    head: Sequence[Spans | Formula]
    rows: Sequence[Sequence[Spans]]
    caption: Spans = ()
    has_totals: bool = False
    is_of_names: bool = False
    """Whether its cells are aligned on the left, as words are."""


Block = Paragraph | Formula | Picture | Table


def formula(markup: str) -> Formula:
    return Formula([_maths(parse(spelled_out(piece))) for piece in pieces(markup)])


def _maths(nodes: list[Node], *, upright: bool = False) -> Maths:
    found: Maths = []
    for node in nodes:
        if isinstance(node, str) and upright:
            found.append(Atom(plain(node)[0].text))
        elif isinstance(node, str):
            texts = filter(None, re.split(f"({LETTERS})", node.replace("·", "\u2009·\u2009")))
            found += (Atom(text, re.match(LETTERS, text) is not None) for text in texts)
        elif node.kind == "text":
            found += _maths(node.parts[0], upright=True)
        elif node.kind in "^_":
            found[-1:] = [Built(node.kind, [found[-1:] or [Atom(" ")], _maths(node.parts[0])])]
        else:
            found.append(Built(node.kind, [_maths(part) for part in node.parts]))
    return found
