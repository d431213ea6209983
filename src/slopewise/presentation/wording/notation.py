"""What students type, as it is printed: V_C with its subscript, theta as θ, quantities in italics.

Text becomes `Spans`, which every renderer takes as plain characters. None of it is ever markup.
"""

import html
import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from slopewise.document.model.document import Document
from slopewise.maths.units.spelling import GREEK, RAISED
from slopewise.maths.units.unit import is_surely_a_unit


class Span(NamedTuple):
    """A run of characters that are all printed alike."""

    text: str
    italic: bool = False
    shift: Literal["", "sub", "sup"] = ""


Spans = tuple[Span, ...]

_GREEK = {name: letter for name, letter in GREEK.items() if name.islower()} | {"Delta": "Δ"}
_LETTER = "A-Za-zα-ωΑ-Ω"
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_TOKEN = re.compile(
    rf"(?P<word>[^\W{RAISED}]+(?:(?<=_)\{{[^{{}}]{{1,20}}\}}|(?<=_\d)/\d(?!\w))?)"
    r"|\^(?P<power>[-−+]?(?:\d+(?:[.,]\d+)?|[^\W\d_]+)|\([^()]{1,20}\)|\{[^{}]{1,20}\})"
)
_SUBSCRIPTED = re.compile(r"([^\W\d_]+)_(\{.+\}|\d/\d|[^\W_]{1,12})")
_RUN_TOGETHER = re.compile(
    rf"([{_LETTER}])(\d{{1,3}}|max|min|avg|rms)|(K)(m|a|d)|(E)(a)|([EI]C)(50)"
)
_UNIT_OF_A_NAME = re.compile(r"(?<= / )(?:\([^()]*(?:\([^()]*\))?\)|[^(),]*)|(?<=[\d)])\[[^]]*\]")
_AFTER_A_NUMBER = re.compile(rf"(?:(?<=[\d{RAISED}])|(?<=\d\))) ((?:[^\s,;:]+ ?){{1,4}})")
_LABELLED = re.compile(r"(?i)\b(run|sample|part|group|trial|vitamin|series|channel|tube|probe) $")
_ALSO_WORDS = frozenset(["alpha", "beta", "gamma", "delta", "pi", "chi", "mu", "nu"])
"""Names of Greek letters that are also ordinary words, as in "beta particles"."""
_ALWAYS_QUANTITIES = frozenset("nprxyR")


def printable(text: str) -> str:
    """Return the text with a space for each character that cannot be printed."""
    return _UNPRINTABLE.sub(" ", text)


def plain(text: str) -> Spans:
    """Return spans that print the text upright, just as it is."""
    return (Span(printable(text)),)


@lru_cache(maxsize=2048)
def of_name(text: str) -> Spans:
    """Return the spans of a name, heading or equation, in which any lone letter is a quantity."""
    units = [found.span() for found in _UNIT_OF_A_NAME.finditer(text)]
    units += () if re.search("[=*·+]", text) else _units_in(text)
    bracketed = re.search(r" (?:[(\[]|in (?=[^ ]+$))(.+?)[)\]]?$", text)
    if bracketed and is_surely_a_unit(bracketed[1]):
        units.append(bracketed.span())
    return joined(_spans(text, units, None))


@lru_cache(maxsize=2048)
def of_prose(text: str, names: frozenset[str] = frozenset()) -> Spans:
    """Return the spans of free prose that has no slots, such as the student's introduction.

    A lone letter is a quantity only if it is among `names`, or is one such as x or n.
    """
    return joined(_spans(text, list(_units_in(text)), names | _ALWAYS_QUANTITIES))


def of_unit(text: str) -> Spans:
    """Return the spans of a unit, which are upright, with any power after a ^ raised."""
    return joined(_spans(text, [(0, len(text))], None))


def names_of(document: Document) -> frozenset[str]:
    """Return the words that a document's columns, constants and results are named with."""
    named = [column.name for column in document.columns] + [c.name for c in document.constants]
    named += [result.name for result in document.results]
    return frozenset(re.findall(rf"[^\W{RAISED}]+", " ".join(named)))


def as_html(spans: Spans) -> str:
    """Return the spans as HTML, with their characters escaped."""
    parts = []
    for span in spans:
        text = f"<i>{html.escape(span.text)}</i>" if span.italic else html.escape(span.text)
        parts.append(f"<{span.shift}>{text}</{span.shift}>" if span.shift else text)
    return "".join(parts)


def characters(spans: Spans) -> str:
    """Return the characters of the spans, without their italics and shifts."""
    return "".join(span.text for span in spans)


def _units_in(text: str) -> Iterator[tuple[int, int]]:
    """The longest unit after each number, unless it is a term of a sum."""
    for found in _AFTER_A_NUMBER.finditer(re.sub(r" (?=[-−+×=±] |\d)", ",", text)):
        words = found[1].split()
        for count in range(len(words), 0, -1):
            unit = " ".join(words[:count]).rstrip(".")
            unit = unit[:-1] if unit.count(")") > unit.count("(") else unit
            end = found.start(1) + len(unit)
            if is_surely_a_unit(unit) and not re.match(" [−+] ", text[end:]):
                yield found.start(1), end
                break
    yield from (found.span() for found in re.finditer(r"(?<=[\d)])\[[^]]*\]", text))


def _spans(
    text: str, units: list[tuple[int, int]], names: Collection[str] | None
) -> Iterator[Span]:
    text, done = printable(text), 0
    for token in _TOKEN.finditer(text):
        start, word = token.start(), token["word"]
        if token["power"] and not text[start - 1 : start].strip():
            continue
        yield Span(text[done:start])
        done = token.end()
        in_a_unit = any(first <= start < last for first, last in units)
        if token["power"]:
            power = token["power"].strip("(){}").replace("-", "−")
            inside = plain(power) if in_a_unit else of_name(power)
            yield from (span._replace(shift="sup") for span in inside)
        elif in_a_unit or _stays_upright(word, text[:start], text[done:], names):
            yield Span(word)
        elif word == "Delta" and re.match(rf"[ _][{_LETTER}]\b", text[done:]):
            done += 1
            yield Span("Δ")
        else:
            is_named = names is None or word in names or text.startswith((" =", "^"), done)
            yield from _symbol(word, is_named=is_named)
    yield Span(text[done:])


def _stays_upright(word: str, before: str, after: str, names: Collection[str] | None) -> bool:
    """Whether a word is printed as it is: it has a bar over it, or it is ordinary English."""
    has_a_bar = after.startswith("\u0304")
    may_be_english = names is not None and word in _ALSO_WORDS and word not in names
    goes_on_in_words = re.match(" [a-z]{3}", after) is not None
    return (
        has_a_bar or _is_a_plain_word(word, before, after) or (may_be_english and goes_on_in_words)
    )


def _is_a_plain_word(word: str, before: str, after: str) -> bool:
    """Whether a word is no quantity, like the a of "mass of a ball" or the A of "Sample A"."""
    if len(word) > 2 or "_" in word:
        return False
    is_article = word == "a" and re.match(r" [a-z]{3}", after) and not re.match(" against", after)
    is_part = before.endswith(("'", "’", "°", "$")) or re.match(r"\.[a-z]", after)
    return bool(is_article or is_part or _LABELLED.search(before) or re.search(r"\b\w\.$", before))


def _symbol(word: str, *, is_named: bool) -> Iterator[Span]:
    base, below = word, ""
    if (found := _SUBSCRIPTED.fullmatch(word)) and (len(found[1]) <= 2 or found[1] in _GREEK):
        base, below = found[1], found[2].strip("{}")
    elif is_named and (found := _RUN_TOGETHER.fullmatch(word)):
        base, below = filter(None, found.groups())
    if base == "Delta" and len(below) == 1:
        base, below = f"Δ{below}", ""
    if re.fullmatch(rf"[Δδ][{_LETTER}]|p[KH]", base) and base != "pH":
        yield Span(base[0])
        base, is_named = base[1], True
    letter = _GREEK.get(base, base)
    is_quantity = is_named or bool(below) or letter != base
    yield Span(letter, is_quantity and re.fullmatch("[A-Za-zα-ορ-ω]", letter) is not None)
    yield Span(_GREEK.get(below, below), shift="sub")


def joined(spans: Iterable[Span]) -> Spans:
    """Return the spans without the empty ones, and with neighbours that look alike made one."""
    found: list[Span] = []
    for span in (span for span in spans if span.text):
        if found and found[-1][1:] == span[1:]:
            span = span._replace(text=found.pop().text + span.text)
        found.append(span)
    return tuple(found)
