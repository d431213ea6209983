"""Whole sentences with typed slots, which become plain text, spans, or text with decimal commas.

    sentence("{name} is {value}.", name=Symbol("g"), value=Number("9.81"))

Only a `Symbol` is printed in italics, and only a `Number` takes a decimal comma. A slot that is
filled with an ordinary string, such as a run's label or a cell's text, is never altered.

A `Sentence` is a string, and reads as its plain text. An f-string, `+` or `str.join` gives that
text without the slots, so put sentences together with `sentence`, `Sentence` or `join`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from string import Formatter
from typing import Self

from slopewise.document.model.document import Conventions
from slopewise.presentation.wording.notation import Spans, joined, of_name, of_unit, plain

_QUOTED = r'"[^"]*"|“[^”]*”'
_DECIMAL = r"(?<![\w.])\d+\.\d+(?!\.?\d)"
_COUNT = r"\d+(?:,\d\d\d)+(?= (?:point|row|value|run|bin)s\b)"
_COMMA_IN_BRACKETS = r", (?=[-−]?\d[^()]*\))"
_NUMBERS = re.compile(f"{_QUOTED}|(?P<number>{_DECIMAL}|{_COUNT}|{_COMMA_IN_BRACKETS})")


class Number(str):
    """A number that is written with a decimal point, and with commas between any thousands."""


class UnitText(str):
    """A unit, which is printed upright with its powers raised."""


class Sentence(str):
    """A text that remembers the words and slots that it was put together from."""

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        made = super().__new__(cls, "".join(parts))
        made.parts = parts
        return made


class Symbol(Sentence):
    """A name or a formula, which is printed with italics, subscripts and Greek letters."""


class Remark(Sentence):
    """The words after a value, such as " (fixed)", which the result panel prints smaller."""


BETWEEN_NUMBERS = Number(", ")
"""The comma in a list of numbers, which becomes a semicolon beside decimal commas."""


def sentence(template: str, /, **slots: str) -> Sentence:
    """Return the template with each {name} in it filled by the slot of that name."""
    parts = []
    for words, name in _parsed(template):
        if words:
            parts.append(words)
        if name:
            parts.append(slots[name])
    return Sentence(*parts)


@lru_cache(maxsize=512)
def _parsed(template: str) -> list[tuple[str, str | None]]:
    return [(words, name) for words, name, _, _ in Formatter().parse(template)]


def join(separator: str, texts: Iterable[str]) -> Sentence:
    """Return the texts with a separator between them, as `str.join` does, but with their slots."""
    parts: list[str] = []
    for text in texts:
        parts += [separator, text]
    return Sentence(*parts[1:])


def listed(names: Iterable[str]) -> Sentence:
    """Return the names as "a, b and c", with any slots that they have."""
    every = list(names)
    if len(every) < 2:
        return Sentence(*every)
    return Sentence(join(", ", every[:-1]), " and ", every[-1])


def with_numbers(text: str) -> Sentence:
    """Return a formula or an amount that was typed, with a `Number` slot for each number in it.

    Digits in quotes or in a word, such as those of PM2.5, are no number.
    """
    parts, done = [], 0
    for found in _NUMBERS.finditer(text):
        if found["number"]:
            parts += [text[done : found.start()], Number(found["number"])]
            done = found.end()
    return Sentence(*parts, text[done:])


def definition(name: str, formula: str) -> Symbol:
    """Return "name = formula" for a formula that the student typed."""
    return Symbol(name, " = ", with_numbers(formula))


def all_parts(text: str) -> Iterator[str]:
    """Yield a text, and then every sentence, slot and run of words in it, at any depth."""
    yield text
    if isinstance(text, Sentence):
        for part in text.parts:
            yield from all_parts(part)


def with_parts_changed(text: str, change: Callable[[str], str]) -> str:
    """Return the text with each of its innermost parts replaced by what `change` makes of it."""
    if isinstance(text, Sentence):
        return type(text)(*(with_parts_changed(part, change) for part in text.parts))
    return change(text)


def with_decimal_mark(text: str, conventions: Conventions) -> str:
    """Return the text with the conventions' decimal mark in its `Number` slots."""
    if conventions.decimal == "point":
        return text
    return with_parts_changed(text, _with_decimal_comma)


def _with_decimal_comma(part: str) -> str:
    if not isinstance(part, Number):
        return part
    if part == BETWEEN_NUMBERS:
        return "; "
    return part.replace(",", "\u202f").replace(".", ",")


def localised(text: str, conventions: Conventions) -> str:
    """Return a text that has no slots, such as a form's preview, with the decimal mark."""
    if conventions.decimal == "point":
        return text
    return with_decimal_mark(with_numbers(text), conventions)


def as_spans(text: str) -> Spans:
    """Return the spans that print a text: symbols as notation, and all else as it is."""
    if isinstance(text, Symbol):
        return of_name(str(text))
    if isinstance(text, UnitText):
        return of_unit(text)
    if isinstance(text, Sentence):
        return joined(span for part in text.parts for span in as_spans(part))
    return plain(text)


def split_at_remark(text: str) -> tuple[str, str]:
    """Return what stands before the first `Remark` of a text, and the rest, which may be empty."""
    if isinstance(text, Remark):
        return "", text
    if isinstance(text, Sentence):
        for at, part in enumerate(text.parts):
            before, remark = split_at_remark(part)
            if remark:
                return Sentence(*text.parts[:at], before), Sentence(remark, *text.parts[at + 1 :])
    return text, ""
