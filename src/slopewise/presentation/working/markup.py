r"""Formulas as a little markup, which becomes plain text, LaTeX, or boxes on screen.

It is Unicode text with \frac{a}{b}, \sqrt{a}, \bar{a}, ^{a}, _{a}, \text{words} and
\name{V_C}.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from slopewise.maths.units.spelling import GREEK, plain_spelling, superscript
from slopewise.presentation.wording.notation import Span, Spans, of_name
from slopewise.presentation.wording.sentence import Number, with_parts_changed

_TOKEN = re.compile(r"\\(?:frac|sqrt|bar|text|name)\{|[_^]\{|\}\{?|[^\\_^{}]+")
_SYMBOLS = {
    "Σ": r"\sum ", "∂": r"\partial ", "Δ": r"\Delta ", "·": r"\cdot ", "×": r"\times ",
    "−": "-", "±": r"\pm ", "χ": r"\chi ", "≠": r"\neq ", "π": r"\pi ", "…": r"\dots ",
    "≈": r"\approx ", "†": r"\dagger ", "→": r"\to ", "≤": r"\leq ", "≥": r"\geq ", "∞": r"\infty ",
    "ο": "o", "ⁿ": "^{n}", "√": r"\surd ", "ς": r"\varsigma ",
    "\N{OHM SIGN}": r"\Omega ", "\N{MICRO SIGN}": r"\mu ",
}  # fmt: skip
_ESCAPES = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "°": r"\textdegree{}",
}  # fmt: skip
_GREEK = {
    letter: rf"\{name} "
    for name, letter in GREEK.items()
    if letter.islower() or letter in "ΓΘΛΞΠΦΨΩ"  # LaTeX has no others
}
_MATHS = _GREEK | _SYMBOLS
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")


class MarkupGroup(NamedTuple):
    kind: str
    parts: tuple[list["Node"], ...]


Node = str | MarkupGroup


def literal(text: str) -> str:
    """Return markup that prints any text upright. Only its `Number` slots can take a comma."""

    def escaped(part: str) -> str:
        if isinstance(part, Number):
            return quote(part, safe=" ,")
        return quote(part, safe=" ", errors="replace").replace("_", "%5F").replace(".", "%2E")

    return rf"\text{{{with_parts_changed(text, escaped)}}}"


def symbol(name: str) -> str:
    """Return markup that prints a quantity's name with its subscripts and Greek letters."""
    return literal(name).replace("text", "name", 1)


def with_decimal_commas(markup: str) -> str:
    """Return the markup with decimal commas, and semicolons in its lists.

    The points and commas of names and words are escaped, so they stay.
    """
    return markup.replace(", ", "; ").replace(".", ",")


def spelled_out(markup: str) -> str:
    """Return the markup with each name replaced by the scripts and text that print it."""

    def printed(span: Span) -> str:
        text = span.text if span.italic else literal(span.text)
        return {"sub": f"_{{{text}}}", "sup": f"^{{{text}}}"}.get(span.shift, text)

    return re.sub(
        r"\\name\{(.*?)\}", lambda one: "".join(map(printed, of_name(unquote(one[1])))), markup
    )


def frac(top: object, bottom: object) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


def root(inside: object) -> str:
    return rf"\sqrt{{{inside}}}"


def parse(markup: str) -> list[Node]:
    levels: list[list[Node]] = [[]]
    for token in _TOKEN.findall(markup):
        if token[0] == "}":
            levels.pop()
        if token[-1] == "{":
            inner: list[Node] = []
            earlier = levels[-1].pop() if token == "}{" else MarkupGroup(token.strip("\\{"), ())
            assert isinstance(earlier, MarkupGroup)
            levels[-1].append(MarkupGroup(earlier.kind, (*earlier.parts, inner)))
            levels.append(inner)
        elif token != "}":
            levels[-1].append(unquote(token))
    return levels[0]


def pieces(markup: str) -> Iterator[str]:
    """Yield a formula in pieces, cut before each =, + and − at its top level.

    A line may break between them.
    """
    depth = start = 0
    for at, character in enumerate(markup):
        if character in "{(":
            depth += 1
        elif character in "})":
            depth -= 1
        if not depth and markup[at : at + 3] in (" = ", " + ", " − ") and at - start > 2:
            yield markup[start:at]
            start = at
    yield markup[start:]


def as_plain(markup: str) -> str:
    return _plain(parse(markup))


def as_latex(markup: str) -> str:
    return _latex(parse(spelled_out(markup)))


def latex_text(text: str) -> str:
    """Return ordinary text as LaTeX, with its symbols in maths mode and its commands defused."""

    def defused(found: re.Match[str]) -> str:
        if found["raised"]:
            return (
                rf"\textsuperscript{{{latex_text(plain_spelling(found[0])[1:].replace('-', '−'))}}}"
            )
        if found["barred"]:
            return rf"\ensuremath{{\bar{{{found['barred']}}}}}"
        if found[0] in _MATHS:
            return rf"\ensuremath{{{_MATHS[found[0]].strip()}}}"
        return _ESCAPES.get(found[0], found[0] if found[0].isprintable() else " ")

    pattern = rf"(?s)(?P<raised>{_RAISED.pattern})|(?P<barred>[A-Za-z])\u0304|."
    return re.sub(pattern, defused, text)


def latex_spans(spans: Spans) -> str:
    parts = []
    for span in spans:
        text = rf"\textit{{{latex_text(span.text)}}}" if span.italic else latex_text(span.text)
        script = {"sub": "textsubscript", "sup": "textsuperscript"}.get(span.shift)
        parts.append(rf"\{script}{{{text}}}" if script else text)
    return "".join(parts)


def _plain(nodes: list[Node]) -> str:
    out = ""
    for node in nodes:
        if isinstance(node, str):
            out += node
            continue
        first, *rest = map(_plain, node.parts)
        if node.kind == "frac":
            out += f"{_bracketed(first)}/{_bracketed(rest[0], '·')}"
        elif node.kind == "bar":
            out += first + "\u0304" if len(first) == 1 else f"mean({first})"
        elif node.kind == "^":
            out += superscript(int(first)) if first.isdecimal() else "^" + _bracketed(first, "·")
        else:
            out += "√" + _bracketed(first, "·") if node.kind == "sqrt" else first
    return out


def _bracketed(text: str, also: str = " ") -> str:
    outside = re.sub(r"\([^()]*\)", "", text)
    return f"({text})" if re.search(f"[ /{also}]", outside) else text


def _latex(nodes: list[Node]) -> str:
    out = ""
    for node in nodes:
        if isinstance(node, str):
            text = _RAISED.sub(lambda run: f"^{{{plain_spelling(run[0])[1:]}}}", node)
            text = "{}" + text if text.startswith("^") and re.search(r"\^\{.*\}$", out) else text
            out += "".join(_MATHS.get(c, c) for c in re.sub(r"(?<=\d),(?=\d)", "{,}", text))
        elif node.kind == "text":
            out += rf"\text{{{latex_text(_plain(node.parts[0]))}}}"
        else:
            command = {"bar": r"\overline", "^": "^", "_": "_"}.get(node.kind, "\\" + node.kind)
            is_second_script = node.kind in "^_" and re.search(r"[_^]\{.*\}$", out)
            out += (
                ("{}" if is_second_script else "")
                + command
                + "".join(f"{{{_latex(part)}}}" for part in node.parts)
            )
    return out
