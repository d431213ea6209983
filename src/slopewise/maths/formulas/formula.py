"""The one formula language: text into a tree of known operations. Nothing is ever executed."""

import math
import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from slopewise.errors import Problem
from slopewise.maths.formulas.functions import BEYOND_THE_ROW, COMPARISONS, FROM_A_FIT
from slopewise.maths.formulas.tokens import BARE_NAME, KNOWN_FUNCTIONS, Token, tokens_in
from slopewise.maths.formulas.tree import (
    Call,
    Tree,
    call,
    calls,
    constant_value,
    labelled,
    names_in,
)
from slopewise.maths.units.spelling import plain_spelling

LONGEST, DEEPEST = 400, 30
_BINDING = {"where": 1, "or": 2, "and": 3} | dict.fromkeys(COMPARISONS, 4)
_BINDING |= {"+": 5, "-": 5, "*": 6, "/": 6, "neg": 7, "^": 8}


class Mistake(Problem):
    """A Problem at one place in a formula."""

    def __init__(self, message: str, formula: str, start: int, stop: int) -> None:
        super().__init__(message)
        self.formula, self.start, self.stop = formula, start, stop


class UnknownName(Mistake):
    """A formula uses a name that nothing has."""

    @property
    def name(self) -> str:
        return unspelled(self.formula[self.start : self.stop])


def parse(text: str, names: Collection[str], *, free: bool = False) -> Tree:
    """Parse a formula in `names` into a tree, or raise a Problem that says what is wrong.

    With `free`, other names are allowed too: they are a model's parameters.
    """
    if len(text) > LONGEST:
        raise Problem(f"A formula can be at most {LONGEST} characters long.")
    parser = _Parser(text, names, free)
    tree = parser.whole(0)
    if parser.next.kind != "end":
        opener = parser.next.kind in ("name", "number", "function") or parser.next.text == "("
        advice = "Write * to multiply." if opener else f"“{parser.next.text}” is out of place."
        raise parser.mistake(advice)
    return tree


def mentions(text: str, names: Collection[str]) -> set[str]:
    """Return those of `names` that the text uses, whether or not it is a valid formula."""
    return {t.text for t in tokens_in(text, names) if t.kind == "name" and t.text in names}


def mentions_as_values(text: str, names: Collection[str]) -> set[str]:
    """Return those of `names` that the text uses, not counting the e of e^x."""
    tokens = (token for token in tokens_in(text, names) if not _is_euler(text, token))
    return {token.text for token in tokens if token.kind == "name" and token.text in names}


def mentions_summed_up(text: str, names: Collection[str]) -> set[str]:
    """Return those of `names` that the text uses inside a summary, such as the F of max(F).

    There, a result's formula means columns.
    """
    return {t.text for t in tokens_in(text, names) if t.summed_up and t.kind == "name"} & set(names)


def name_uses(text: str, names: Collection[str]) -> set[tuple[str, bool]]:
    """Return a (name, is inside a summary such as max) pair for each use of one of `names`."""
    tokens = (token for token in tokens_in(text, names) if token.kind == "name")
    return {(token.text, token.summed_up) for token in tokens if token.text in names}


def functions_in(text: str) -> set[str]:
    return {token.text for token in tokens_in(text, ()) if token.kind == "function"}


def spell(name: str) -> str:
    """Return a name as a formula must write it: in quotes if it could pass for arithmetic."""
    return name if BARE_NAME.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def unspelled(text: str) -> str:
    """Return the name that `spell` wrote as `text`, by taking off any quotes."""
    return text[1:-1].replace('""', '"') if text.startswith('"') else text


def written(tree: Tree, needs: int = 0) -> str:
    """Return the text of a formula that parses to `tree`.

    It is put in brackets if its outermost operator binds less tightly than `needs`.
    """
    if isinstance(tree, str):
        return spell(tree)
    if not isinstance(tree, Call):
        text = "pi" if tree == math.pi else repr(float(tree)).removesuffix(".0").replace("e+", "e")
        return f"({text})" if tree < 0 and needs > _BINDING["*"] else text
    if tree.function == "text":
        return '"' + tree.text.replace('"', '""') + '"'
    first, own = tree.arguments[0], _BINDING.get(tree.function)
    if tree.function == "in":
        plain = isinstance(first, float) and first >= 0 and first != math.pi
        return f"{written(first) if plain else f'({written(first)})'}[{tree.unit}]"
    if own is None:
        return f"{tree.function}({', '.join(map(written, tree.arguments))})"
    if tree.function == "neg":
        text = "-" + written(first, own)
    elif tree.function == "^":
        exponent = tree.arguments[1]
        raised = f"({written(exponent)})" if calls(exponent, "in") else written(exponent, own - 1)
        text = f"{written(first, own + 1)}^{raised}"
    else:
        mark = f" {tree.function} " if own <= _BINDING["+"] else tree.function
        text = written(first, own) + mark + written(tree.arguments[1], own + 1)
    return f"({text})" if own < needs else text


def renamed(
    text: str,
    names: Collection[str],
    new: Mapping[str, str],
    new_in_summaries: Mapping[str, str] | None = None,
) -> str:
    """Return a formula's text with each name that is a key of `new` replaced by its value.

    `names` are all that it may use. If `new_in_summaries` is given, it applies instead inside a
    summary such as max(…).
    """
    for token in reversed(tokens_in(text, names)):
        here = new_in_summaries if token.summed_up and new_in_summaries is not None else new
        if token.kind == "name" and token.text in here:
            text = text[: token.start] + spell(here[token.text]) + text[token.stop :]
    return text


def renamed_within(text: str, names: Collection[str], function: str, old: str, new: str) -> str:
    """Return a formula's text with the name `old` changed to `new`, only inside `function`."""
    for token in reversed(tokens_in(text, names)):
        if token.kind == "name" and token.text == old and function in token.within:
            text = text[: token.start] + spell(new) + text[token.stop :]
    return text


def _no_such_function(name: str, free: bool) -> str:
    if free and len(name) <= 2:  # a parameter, as in a(x + 1)
        return "Write * to multiply."
    if close := get_close_matches(name.lower(), KNOWN_FUNCTIONS, 1):
        return f"There is no function called {name}. Did you mean {close[0]}?"
    return f"There is no function called {name}. There are: {', '.join(KNOWN_FUNCTIONS)}."


def _is_euler(text: str, token: Token) -> bool:
    """An e raised to more than a number, as in e^x. In e^2 it may be the elementary charge."""
    raised = re.match(r"\s*(\^|\*\*)(?![-−+\s]*[\d.])", text[token.stop :])
    return token.text == "e" and raised is not None


class _Parser:
    def __init__(self, text: str, names: Collection[str], free: bool) -> None:
        self._text, self._names, self._free = text, names, free
        self.tokens_in = [Token("end", "", len(text), len(text)), *reversed(tokens_in(text, names))]

    @property
    def next(self) -> Token:
        return self.tokens_in[-1]

    def mistake(self, message: str, token: Token | None = None) -> Mistake:
        token = token or self.next
        return Mistake(message, self._text, token.start, token.stop)

    def whole(self, depth: int) -> Tree:
        tree = self.sum(depth)
        if self._free or not self._take_word("where"):
            return tree
        return call("where", tree, self._either(depth))

    def _either(self, depth: int) -> Tree:
        tree = self._both(depth)
        while self._take_word("or"):
            tree = call("or", tree, self._both(depth))
        return tree

    def _both(self, depth: int) -> Tree:
        tree = self._comparison(depth)
        while self._take_word("and"):
            tree = call("and", tree, self._comparison(depth))
        return tree

    def _comparison(self, depth: int) -> Tree:
        """Parse a comparison, or two that share a term, as in 1 < t < 2."""
        left = self.sum(depth)
        if not (mark := self._take(*COMPARISONS)):
            raise self.mistake('Compare it with something, as in t < 2 or sample = "blank".')
        token = self.next
        is_word = token.kind == "name" and token.text not in (*self._names, "pi")
        if token.kind == "text" or (is_word and mark.text in ("=", "≠")):
            if not isinstance(left, str):
                raise self.mistake("Only a column can be compared with text.")
            return call(mark.text, left, Call("text", (), text=self.tokens_in.pop().text))
        middle = self.sum(depth)
        tree = call(mark.text, left, middle)
        if mark := self._take(*COMPARISONS):
            tree = call("and", tree, call(mark.text, middle, self.sum(depth)))
        return tree

    def _take_word(self, word: str) -> bool:
        found = self.next.kind == "name" and self.next.text.lower() == word
        if found:
            self.tokens_in.pop()
        return found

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

    def _signed(self, depth: int, *, exponent: bool = False) -> Tree:
        """In 10^-19[J], the unit belongs to the power and not to its `exponent`."""
        if depth > DEEPEST:
            raise self.mistake(f"A formula can be nested at most {DEEPEST} deep.")
        if mark := self._take("-", "+", "√"):
            inner = self._signed(depth + 1, exponent=exponent)
            function = {"-": "neg", "√": "sqrt"}.get(mark.text)
            return self._checked(mark, function, inner) if function else inner
        if "e" not in self._names and _is_euler(self._text, self.next):
            mark = self.tokens_in[-2]
            del self.tokens_in[-2:]
            return self._checked(mark, "exp", self._signed(depth + 1))
        tree = self._atom(depth)
        tree = tree if exponent else self._with_unit(tree)
        if mark := self._take("^"):
            tree = self._checked(mark, "^", tree, self._signed(depth + 1, exponent=True))
        elif self.next.kind == "raised" and re.fullmatch("⁻?[^⁻]+", self.next.text):
            mark = self.tokens_in.pop()
            tree = self._checked(mark, "^", tree, float(plain_spelling(mark.text)[1:]))
        return tree if exponent else self._with_unit(tree)

    def _with_unit(self, tree: Tree) -> Tree:
        if self.next.kind != "unit":
            return tree
        return labelled(tree, self.tokens_in.pop().text[1:-1].strip())

    def _atom(self, depth: int) -> Tree:
        token = self.next
        if self._take("("):
            return self._arguments(token, depth, 1)[0]
        if token.kind not in ("number", "name", "function"):
            missing = "A number or a name is missing here."
            raise self.mistake(f"“{token.text}” has no meaning here." if token.text else missing)
        self.tokens_in.pop()
        if token.kind == "number":
            return self._number(token)
        if token.kind == "name":
            return self._name(token)
        if token.text == "log":
            raise self.mistake("log can mean either logarithm: write ln or log10.", token)
        return self._function(token, depth)

    def _function(self, token: Token, depth: int) -> Tree:
        function = token.text
        arguments = self._arguments(self.tokens_in.pop(), depth, LONGEST)
        tree, wanted = call(function, *arguments), BEYOND_THE_ROW.get(function, 1)
        if len(arguments) != wanted and function != "mean":
            things = {1: "one thing", 2: "y and then x", 3: "three things"}[wanted]
            raise self.mistake(f"{function} takes {things}.", token)
        if not tree.is_arithmetic and self._free:
            raise self.mistake(f"A model cannot use {function} so. Calculate a column.", token)
        if not tree.is_arithmetic and function not in FROM_A_FIT and not names_in(tree):
            raise self.mistake(f"{function} takes a column.", token)
        return self._checked(token, function, *arguments)

    def _number(self, token: Token) -> float:
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", token.text):
            raise self.mistake(
                f"{token.text} can be read in two ways. Use a point, or none.", token
            )
        value = float(token.text.replace(",", ".").replace("−", "-"))
        if math.isinf(value):
            raise self.mistake("This number is too large.", token)
        return value

    def _name(self, token: Token) -> Tree:
        name = token.text
        if name in self._names:
            return name
        if name in ("pi", "π"):
            return math.pi
        if self.next.text == "(":
            raise self.mistake(_no_such_function(name, self._free), token)
        if name == "e" and self.next.text == "^":
            raise self.mistake("For a power of e, write exp(…).", token)
        if self._free:
            return name
        known = ", ".join(map(spell, list(self._names)[:12]))
        message = f"Nothing is called {name}. You can use: {known}."
        raise UnknownName(message, self._text, token.start, token.stop)

    def _arguments(self, opener: Token, depth: int, most: int) -> list[Tree]:
        arguments = [self.whole(depth + 1)]
        while len(arguments) < most and self._take(","):
            arguments.append(self.whole(depth + 1))
        if self.next.kind == "end":
            raise self.mistake("This bracket is never closed.", opener)
        if not self._take(")"):
            raise self.mistake(f"An operator or ) is missing before “{self.next.text}”.")
        return arguments

    def _take(self, *marks: str) -> Token | None:
        return (
            self.tokens_in.pop() if self.next.kind == "mark" and self.next.text in marks else None
        )

    def _checked(self, token: Token, function: str, *arguments: Tree) -> Call:
        tree = Call(function, arguments)
        value = constant_value(tree)
        if value is not None and not math.isfinite(value):
            raise self.mistake("This part is too large to calculate, or is undefined.", token)
        return tree
