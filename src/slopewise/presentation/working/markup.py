r"""Formulas as a little markup, which becomes plain text, LaTeX, or boxes on screen.

It is Unicode text with \frac{a}{b}, \sqrt{a}, \bar{a}, ^{a}, _{a} and \text{words}.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from slopewise.maths.units.spelling import plain_spelling, superscript

_TOKEN = re.compile(r"\\(?:frac|sqrt|bar|text)\{|[_^]\{|\}\{?|[^\\_^{}]+")
_SYMBOLS = {
    "Σ": r"\sum ", "∂": r"\partial ", "Δ": r"\Delta ", "·": r"\cdot ", "×": r"\times ",
    "−": "-", "±": r"\pm ", "χ": r"\chi ", "≠": r"\neq ", "π": r"\pi ", "…": r"\dots ",
    "≈": r"\approx ", "ⁿ": "^{n}",
}  # fmt: skip
_ESCAPES = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "°": r"\textdegree{}",
}  # fmt: skip
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi . pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
_MATHS = (
    {chr(945 + i): rf"\{name} " for i, name in enumerate(_GREEK.split()) if name != "."}
    | {
        c: rf"\{name} "
        for c, name in zip(
            "ΓΘΛΞΠΦΨΩΩµ√",
            ["Gamma", "Theta", "Lambda", "Xi", "Pi", "Phi", "Psi", "Omega", "Omega", "mu", "surd"],
            strict=True,
        )
    }
    | _SYMBOLS
)
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")


class Group(NamedTuple):
    kind: str
    parts: tuple[list["Node"], ...]


Node = str | Group


def literal(text: str) -> str:
    """The student's own text, whatever it holds."""
    return rf"\text{{{quote(text, safe=' ').replace('_', '%5F')}}}"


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
            earlier = levels[-1].pop() if token == "}{" else Group(token.strip("\\{"), ())
            assert isinstance(earlier, Group)
            levels[-1].append(Group(earlier.kind, (*earlier.parts, inner)))
            levels.append(inner)
        elif token != "}":
            levels[-1].append(unquote(token))
    return levels[0]


def pieces(markup: str) -> Iterator[str]:
    """The formula cut before each =, + and − at its top level, where a line may break."""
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
    return _latex(parse(markup))


def latex_text(text: str) -> str:
    """Ordinary text for LaTeX, with its symbols in maths mode and its commands defused."""
    text = re.sub("(.)\u0304", "\0\\1", text)
    text = "".join(f"${_MATHS[c].strip()}$" if c in _MATHS else _ESCAPES.get(c, c) for c in text)
    text = _RAISED.sub(lambda run: f"$^{{{plain_spelling(run[0])[1:]}}}$", text)
    return re.sub("\0(.)", r"$\\bar{\1}$", text).replace("$$", "${}$").replace("${}$", "")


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
            out += "".join(_MATHS.get(c, c) for c in text)
        elif node.kind == "text":
            out += rf"\text{{{latex_text(_plain(node.parts[0]))}}}"
        else:
            command = {"bar": r"\overline", "^": "^", "_": "_"}.get(node.kind, "\\" + node.kind)
            out += command + "".join(f"{{{_latex(part)}}}" for part in node.parts)
    return out
