"""Columns that are separated by spaces, and may line up."""

import re
from collections import Counter
from itertools import pairwise

from slopewise.files.reading.grid import COMMENT_MARK, Kind, count_values, kind_of
from slopewise.maths.units.unit import is_surely_a_unit

_TOKEN = re.compile(r'"[^"]*"(?!\S)|\S+')
_REMARK = re.compile(r"(?<=\d)[ \t]+(?:#|//|% (?=[A-Za-z]{2}))\s*[A-Za-z].*")


def words(line: str) -> list[tuple[str, int, int]]:
    """Return (text, start, stop) for each word of a line. `1.2 ± 0.1 V` or `t / s` is one word."""
    line = line.expandtabs()
    tokens: list[tuple[str, int, int]] = []
    for found in _TOKEN.finditer(line):
        word, start = found[0], found.start()
        if tokens and start - tokens[-1][2] == 1 and _belongs(tokens[-1][0], word):
            start = tokens.pop()[1]
        tokens.append((line[start : found.end()], start, found.end()))
    return [(text.strip('"'), start, stop) for text, start, stop in tokens]


def _belongs(before: str, word: str) -> bool:
    joiners = ("±", "+/-", "×", "/")
    if word in joiners or before.endswith(joiners) or COMMENT_MARK.fullmatch(before):
        return True
    if kind_of(before) == Kind.VALUE:
        dated = ":" in word and ":" not in before and kind_of(f"{before} {word}") == Kind.VALUE
        return dated or word.upper() in ("AM", "PM") or is_surely_a_unit(word)
    unclosed = before.count("(") + before.count("[") > before.count(")") + before.count("]")
    return unclosed or (word[0] in "([" and before[-1] not in ")]")


def split_aligned(lines: list[str]) -> list[list[str]]:
    """Split lines into cells at spaces. Where the columns line up, a gap becomes an empty cell."""
    if not "".join(lines).encode(errors="replace").translate(None, b"0123456789+-.,eE \t"):
        rows = list(map(str.split, lines))
        if len(set(map(len, rows))) == 1:  # nothing but numbers, and none is missing
            return rows
    lines = [_REMARK.sub("", line) for line in lines]
    rows = [
        [token for token, _, _ in words(line)]
        if re.search(r"[^-+.,\deE\s]", line)
        else line.split()
        for line in lines
    ]
    numeric = [i for i, row in enumerate(rows) if len(row) > 1 and kind_of(row[-1]) == Kind.VALUE]
    counts = Counter(len(rows[i]) for i in numeric)
    if not counts:
        return rows
    width = max(n for n, times in counts.items() if 4 * times >= max(counts.values()))
    odd = [i for i, row in enumerate(rows) if row and len(row) != width]
    full = [words(lines[i]) for i in numeric if len(rows[i]) == width][-50:] if odd else []
    spans = [(min(t[1] for t in ts), max(t[2] for t in ts)) for ts in zip(*full, strict=False)]
    gutters = [b[0] - a[1] for a, b in pairwise(spans)]
    for i in odd:
        wide = re.split(r"\s{2,}|\t", lines[i].strip())
        if len(wide) != width:  # Mass (g) Spring length (cm)
            wide = re.split(r"(?<=[)\]])\s+", lines[i].strip())
        if len(wide) == width:
            rows[i] = wide
        elif (
            gutters
            and min(gutters) > 0
            and len(rows[i]) < width
            and _is_placed(lines[i], rows[i], spans)
        ):
            cells = [""] * len(spans)
            for text, start, stop in words(lines[i]):
                apart = [max(left - stop, start - right) for left, right in spans]
                cells[apart.index(min(apart))] += " " + text
            rows[i] = cells if sum(map(bool, cells)) == len(rows[i]) else rows[i]
    return rows


def _is_placed(line: str, row: list[str], spans: list[tuple[int, int]]) -> bool:
    """Whether a short row's words can be put in columns by where they stand in the line.

    That holds for a row of readings, and for headings that leave the first column without one.
    """
    return bool(count_values(row)) or (len(row) > 1 and words(line)[0][1] >= spans[0][1])
