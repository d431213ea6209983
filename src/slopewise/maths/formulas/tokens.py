"""Cutting the text of a formula into its names, numbers, units and marks."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from slopewise.maths.formulas.functions import BEYOND_THE_ROW, SUMMARIES
from slopewise.maths.uncertainty.operations import FUNCTIONS
from slopewise.maths.units.spelling import RAISED

_RAISED = RAISED[:-1]
_LETTER = rf"[^\W\d{_RAISED}]"
_INSIDE = rf"(?:[^\W{_RAISED}]|[\u0300-\u036f])"
_TOKEN = re.compile(
    r'"(?P<quoted>(?:[^"]|"")+)"|(?P<number>(?:\d+(?:\.\d*|,\d+)?|\.\d+)(?:[eE][-+−]?\d+)?)'
    rf"|(?P<name>{_LETTER}{_INSIDE}*)|(?P<raised>[{_RAISED}]+)|"
    r"(?P<mark>\*\*|[<>=!]=|<>|[-+*/^(),;−×·÷√<>=≤≥≠])"
)
_TEXT = re.compile(r""""((?:[^"]|"")*)"|'([^']*)'|[“„‘]([^“”’]*)[“”’]""")
BARE_NAME = re.compile(rf'(?:{_LETTER}|\[)[^-+*/^(),;−×·÷√"=]*')
_UNIT = re.compile(r"\[[^\[\]]+\]")
_MARKS = {"**": "^", "−": "-", "×": "*", "·": "*", "÷": "/", ";": ","}
_MARKS |= {"==": "=", "!=": "≠", "<>": "≠", "<=": "≤", ">=": "≥"}
_ALIASES = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "average": "mean", "lg": "log10"}
_ALIASES |= {"avg": "mean", "stdev": "sd", "std": "sd"}
KNOWN_FUNCTIONS = {**FUNCTIONS, **BEYOND_THE_ROW}


class Token(NamedTuple):
    """One piece of a formula, which stands from `start` up to `stop` in its text."""

    kind: str
    text: str
    start: int
    stop: int
    within: tuple[str, ...] = ()
    """The functions inside which it stands."""

    @property
    def summed_up(self) -> bool:
        return any(function in SUMMARIES for function in self.within)


def tokens_in(text: str, names: Collection[str]) -> list[Token]:
    """Cut `text` into tokens. Each of `names` is one token, even if it holds spaces."""
    return list(_tokens_once(text, frozenset(names)))


@lru_cache(maxsize=512)
def _tokens_once(text: str, names: frozenset[str]) -> list[Token]:
    spaced = sorted(
        (n for n in names if n in text and BARE_NAME.fullmatch(n)), key=len, reverse=True
    )
    tokens: list[Token] = []
    at = 0
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        compared = tokens and tokens[-1].text in ("=", "≠")
        if compared and (found := _TEXT.match(text, at)):
            word = found[found.lastindex or 0].replace('""', '"')
            tokens.append(Token("text", word, at, found.end()))
            at = found.end()
            continue
        found = _TOKEN.match(text, at)
        kind, word = (str(found.lastgroup), found[0]) if found else ("stray", text[at])
        for name in spaced if kind in ("name", "stray") else ():
            if text.startswith(name, at) and not re.match(_INSIDE, text[at + len(name) :]):
                kind, word = "name", name
                break
        if kind == "stray" and tokens and _takes_a_unit(tokens[-1]):
            found = _UNIT.match(text, at)
            kind, word = ("unit", found[0]) if found else (kind, word)
        stop = at + len(word)
        function = _ALIASES.get(word.lower(), word.lower())
        if kind == "quoted":
            kind, word = "name", word[1:-1].replace('""', '"')
        elif function in (*KNOWN_FUNCTIONS, "log") and text[stop:].lstrip().startswith("("):
            kind, word = "function", function
        tokens.append(Token(kind, _MARKS.get(word, word) if kind == "mark" else word, at, stop))
        at = stop
    return _with_functions_marked(tokens)


def _with_functions_marked(tokens: list[Token]) -> list[Token]:
    opened_by: list[str] = []
    marked = []
    for before, token in zip(["", *(t.text for t in tokens)], tokens, strict=False):
        if token.kind == "mark" and token.text == "(":
            opened_by.append(before)
        elif token.kind == "mark" and token.text == ")":
            del opened_by[-1:]
        elif token.kind == "mark" and token.text == "," and opened_by[-1:] == ["mean"]:
            opened_by[-1] = ""  # of repeats
        marked.append(token._replace(within=tuple(opened_by)))
    return marked


def _takes_a_unit(token: Token) -> bool:
    return token.kind in ("number", "raised") or token.text == ")"
