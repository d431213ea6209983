"""The one formula language: text into a tree of known operations. Nothing is ever executed."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slopewise.errors import Problem
from slopewise.maths.formulas.functions import FUNCTIONS, OPERATIONS
from slopewise.maths.units.unit import plain_spelling

LONGEST, DEEPEST = 400, 30
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LETTER = rf"[^\W\d{_RAISED}]"
_INSIDE = rf"(?:[^\W{_RAISED}]|[\u0300-\u036f])"
_TOKEN = re.compile(
    r'"(?P<quoted>(?:[^"]|"")+)"|(?P<number>(?:\d+(?:\.\d*|,\d+)?|\.\d+)(?:[eE][-+−]?\d+)?)'
    rf"|(?P<name>{_LETTER}{_INSIDE}*)|(?P<raised>[{_RAISED}]+)|(?P<mark>\*\*|[-+*/^(),;−×·÷√])"
)
_BARE = re.compile(rf'(?:{_LETTER}|\[)[^-+*/^(),;−×·÷√"=]*')
_MARKS = {"**": "^", "−": "-", "×": "*", "·": "*", "÷": "/", ";": ","}
_ALIASES = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "average": "mean", "lg": "log10"}


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Tree", ...]


Tree = float | str | Call
"""A number, a name, or an operation."""


class Mistake(Problem):
    """A Problem at one place in a formula."""

    def __init__(self, message: str, formula: str, start: int, stop: int) -> None:
        super().__init__(message)
        self.formula, self.start, self.stop = formula, start, stop


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    stop: int


def call(function: str, *arguments: Tree) -> Call:
    return Call(function, arguments)


def parse(text: str, names: Collection[str], *, free: bool = False) -> Tree:
    """With `free`, names other than `names` are allowed: they are a model's parameters."""
    if len(text) > LONGEST:
        raise Problem(f"A formula can be at most {LONGEST} characters long.")
    parser = _Parser(text, names, free)
    tree = parser.sum(0)
    if parser.next.kind != "end":
        opener = parser.next.kind in ("name", "number", "function") or parser.next.text == "("
        advice = "Write * to multiply." if opener else f"“{parser.next.text}” is out of place."
        raise parser.mistake(advice)
    return tree


def leaves(tree: Tree) -> Iterator[float | str]:
    stack = [tree]
    while stack:
        if isinstance(node := stack.pop(), Call):
            stack += reversed(node.arguments)
        else:
            yield node


def names_in(tree: Tree) -> list[str]:
    """In order of first appearance."""
    return list(dict.fromkeys(leaf for leaf in leaves(tree) if isinstance(leaf, str)))


def mentions(text: str, names: Collection[str]) -> set[str]:
    """Which of `names` the text uses, whether or not it is a valid formula."""
    return {t.text for t in _tokens(text, names) if t.kind == "name" and t.text in names}


def spell(name: str) -> str:
    """A name as it is written in a formula: in quotes if it could be mistaken for arithmetic."""
    return name if _BARE.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def renamed(text: str, names: Collection[str], new: Mapping[str, str]) -> str:
    for token in reversed(_tokens(text, names)):
        if token.kind == "name" and token.text in new:
            text = text[: token.start] + spell(new[token.text]) + text[token.stop :]
    return text


def _tokens(text: str, names: Collection[str]) -> list[_Token]:
    spaced = sorted((n for n in names if n in text and _BARE.fullmatch(n)), key=len, reverse=True)
    tokens, at = [], 0
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        found = _TOKEN.match(text, at)
        kind, word = (str(found.lastgroup), found[0]) if found else ("stray", text[at])
        for name in spaced if kind in ("name", "stray") else ():
            if text.startswith(name, at) and not re.match(_INSIDE, text[at + len(name) :]):
                kind, word = "name", name
                break
        stop = at + len(word)
        function = _ALIASES.get(word.lower(), word.lower())
        if kind == "quoted":
            kind, word = "name", word[1:-1].replace('""', '"')
        elif function in (*FUNCTIONS, "log") and text[stop:].lstrip().startswith("("):
            kind, word = "function", function
        tokens.append(_Token(kind, _MARKS.get(word, word) if kind == "mark" else word, at, stop))
        at = stop
    return tokens


class _Parser:
    def __init__(self, text: str, names: Collection[str], free: bool) -> None:
        self._text, self._names, self._free = text, names, free
        self._tokens = [_Token("end", "", len(text), len(text)), *reversed(_tokens(text, names))]

    @property
    def next(self) -> _Token:
        return self._tokens[-1]

    def mistake(self, message: str, token: _Token | None = None) -> Mistake:
        return Mistake(message, self._text, *(token or self.next)[2:])

    def sum(self, depth: int) -> Tree:
        tree = self._product(depth)
        while mark := self._take("+", "-"):
            tree = self._checked(mark, mark.text, tree, self._product(depth))
        return tree

    def _product(self, depth: int) -> Tree:
        tree = self._signed(depth)
        while mark := self._take("*", "/"):
            tree = self._checked(mark, mark.text, tree, self._signed(depth))
        return tree

    def _signed(self, depth: int) -> Tree:
        if depth > DEEPEST:
            raise self.mistake(f"A formula can be nested at most {DEEPEST} deep.")
        if mark := self._take("-", "+", "√"):
            inner = self._signed(depth + 1)
            function = {"-": "neg", "√": "sqrt"}.get(mark.text)
            return self._checked(mark, function, inner) if function else inner
        tree = self._atom(depth)
        if mark := self._take("^"):
            return self._checked(mark, "^", tree, self._signed(depth + 1))
        if self.next.kind == "raised" and re.fullmatch("⁻?[^⁻]+", self.next.text):
            mark = self._tokens.pop()
            return self._checked(mark, "^", tree, float(plain_spelling(mark.text)[1:]))
        return tree

    def _atom(self, depth: int) -> Tree:
        token = self.next
        if self._take("("):
            return self._arguments(token, depth, 1)[0]
        if token.kind not in ("number", "name", "function"):
            missing = "A number or a name is missing here."
            raise self.mistake(f"“{token.text}” has no meaning here." if token.text else missing)
        self._tokens.pop()
        if token.kind == "number":
            return self._number(token)
        if token.kind == "name":
            return self._name(token)
        if token.text == "log":
            raise self.mistake("log can mean either logarithm: write ln or log10.", token)
        arguments = self._arguments(
            self._tokens.pop(), depth, LONGEST if token.text == "mean" else 1
        )
        if token.text == "mean" and len(arguments) < 2:
            raise self.mistake(
                "mean takes the columns of two or more repeats: mean(t1, t2).", token
            )
        return self._checked(token, token.text, *arguments)

    def _number(self, token: _Token) -> float:
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", token.text):
            raise self.mistake(
                f"{token.text} can be read in two ways. Use a point, or none.", token
            )
        value = float(token.text.replace(",", ".").replace("−", "-"))
        if math.isinf(value):
            raise self.mistake("This number is too large.", token)
        return value

    def _name(self, token: _Token) -> Tree:
        name = token.text
        if name in self._names:
            return name
        if name in ("pi", "π"):
            return math.pi
        if self.next.text == "(":
            raise self.mistake(f"There is no function called {name}. To multiply, write *.", token)
        if self._free and name == "e" and self.next.text == "^":
            raise self.mistake("For a power of e, write exp(…).", token)
        if self._free:
            return name
        known = ", ".join(map(spell, list(self._names)[:12]))
        raise self.mistake(f"Nothing is called {name}. You can use: {known}.", token)

    def _arguments(self, opener: _Token, depth: int, most: int) -> list[Tree]:
        arguments = [self.sum(depth + 1)]
        while len(arguments) < most and self._take(","):
            arguments.append(self.sum(depth + 1))
        if self.next.kind == "end":
            raise self.mistake("This bracket is never closed.", opener)
        if not self._take(")"):
            raise self.mistake(f"An operator or ) is missing before “{self.next.text}”.")
        return arguments

    def _take(self, *marks: str) -> _Token | None:
        return self._tokens.pop() if self.next.kind == "mark" and self.next.text in marks else None

    def _checked(self, token: _Token, function: str, *arguments: Tree) -> Call:
        tree = Call(function, arguments)
        value = constant_value(tree)
        if value is not None and not math.isfinite(value):
            raise self.mistake("This part is too large to calculate, or is undefined.", token)
        return tree


def constant_value(tree: Tree) -> float | None:
    """The value of a tree that has no names in it."""
    if not isinstance(tree, Call):
        return None if isinstance(tree, str) else tree
    values: list[np.float64] = []
    for argument in reversed(tree.arguments):
        if (value := constant_value(argument)) is None:
            return None
        values.insert(0, np.float64(value))
    with np.errstate(all="ignore"):
        return float(OPERATIONS[tree.function].value(*values))
