"""The parts of a report. Each format has a way to set every one of them."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from slopewise.presentation.wording.notation import Spans, printable
from slopewise.presentation.working.markup import Node, parse, pieces, spelled_out
from slopewise.presentation.working.typeset import LETTERS

_DOT = "\u2009·\u2009"
"""A multiplication dot with room around it, so that it is not taken for a decimal point."""


class Atom(Struct, tag="atom"):
    text: str
    italic: bool = False


class Built(Struct, tag="built"):
    """A piece of a formula that is built of parts. A script has its base as its first part."""

    kind: str
    """What is built: "frac", "sqrt", "bar", "^", "_", "()" or "||"."""
    parts: list["Maths"]


Maths = list[Atom | Built]


class Paragraph(Struct, tag="paragraph"):
    spans: Spans
    style: Literal["title", "byline", "heading", "subheading", "text", "lead-in", "note"] = "text"


class FormulaBlock(Struct, tag="formula"):
    pieces: list[Maths]
    """The pieces of the formula, between which a line may break."""


class Picture(Struct, tag="picture"):
    index: int
    """The picture's place among the report's figures."""
    caption: Spans


class TableBlock(Struct, tag="table"):
    head: Sequence[Spans | FormulaBlock]
    rows: Sequence[Sequence[Spans]]
    caption: Spans = ()
    has_totals: bool = False
    is_of_names: bool = False
    """Whether its cells are aligned on the left, as words are."""


Block = Paragraph | FormulaBlock | Picture | TableBlock


def formula(markup: str) -> FormulaBlock:
    """Return a formula's markup as the block that a report sets."""
    return FormulaBlock([_maths(parse(_raised(spelled_out(piece)))) for piece in pieces(markup)])


def _raised(markup: str) -> str:
    """So that the square of a tall bracket stands at its top."""
    return markup.replace(")²", ")^{2}")


def _maths(nodes: list[Node]) -> Maths:
    found: Maths = []
    for node in nodes:
        if isinstance(node, str):
            for text in filter(None, re.split(f"({LETTERS}|[()|])", node.replace("·", _DOT))):
                _add(found, Atom(text, re.match(LETTERS, text) is not None))
        elif node.kind == "text":
            for text in filter(None, re.split("([()])", "".join(map(str, node.parts[0])))):
                _add(found, Atom(printable(text)))
        elif node.kind in "^_":
            found[-1:] = [Built(node.kind, [found[-1:] or [Atom(" ")], _maths(node.parts[0])])]
        else:
            found.append(Built(node.kind, [_maths(part) for part in node.parts]))
    return found


def _add(found: Maths, atom: Atom) -> None:
    """A bracket that closes makes one thing of all back to its partner."""
    partner = Atom({")": "(", "|": "|"}.get(atom.text, ""))
    if partner.text and partner in found:
        start = len(found) - 1 - found[::-1].index(partner)
        found[start:] = [Built(partner.text + atom.text, [found[start + 1 :]])]
    else:
        found.append(atom)
