"""Which character separates the cells of a text."""

import csv
import re

from slopewise.files.reading.aligned import words
from slopewise.files.reading.grid import Kind, count_values, kind_of

_REACH = 1 << 16
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Vertical bar", ",": "Comma", " ": "Spaces"}
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ ,;\t]*(?:\n|$)', re.IGNORECASE)


def find_separator(text: str, *, pasted: bool = False) -> str:
    """Return the separator that best gives rows of numbers, or "" if there is only one column."""
    if declared := SEPARATOR_LINE.match(text):
        return declared[1]
    lines = sample(text)
    rows = {mark: [_cells(line, mark) for line in lines] for mark in SEPARATORS}
    values = {mark: [count_values(row) for row in rows[mark]] for mark in SEPARATORS}
    if _is_one_column_with_commas(lines, pasted):
        return ""
    for least in (2, 1, 0):
        good = {
            mark: [(n, row) for n, row in zip(values[mark], rows[mark], strict=True) if n >= least]
            for mark in SEPARATORS
        }
        # The share of a row's cells that are numbers tells "1,5 2,5" from "1, 5, 2".
        shares = {
            mark: [n / max(1, sum(map(bool, row))) for n, row in good[mark] if len(row) > 1]
            for mark in SEPARATORS
        }
        most = max(map(len, shares.values()))
        if least < 2 and 2 * most < sum(kind_of(line.strip()) == Kind.VALUE for line in lines):
            return ""
        for mark in "\t;|":
            if most and 2 * len(shares[mark]) >= most:
                padded = mark == "\t" and _is_padded_with_tabs([row for _, row in good[mark]])
                return " " if padded and not pasted else mark
        if least == 2 and most > len(lines) // 20:
            worded = any(re.search("[a-df-z]", "".join(row)) for _, row in good[","])
            return " " if sum(shares[" "]) >= sum(shares[","]) + 1e-6 * worded else ","
        if least < 2 and shares[","]:
            return ","
    return ""


def sample(text: str) -> list[str]:
    """Return up to 200 lines from the start and the middle, so metadata cannot outvote data."""
    lines = text[:_REACH].split("\n")
    if len(text) > _REACH:
        middle = text[len(text) // 2 :][: _REACH // 2].split("\n")[1:-1]
        lines = (lines[:-1] or lines)[:60] + middle[:120]
    lines = [line[:2000] for line in lines if line.strip()]
    return lines[:: 1 + len(lines) // 200]


def _cells(line: str, mark: str) -> list[str]:
    if mark == " ":
        return [token for token, _, _ in words(line)][:40]
    return [
        cell.strip() for cell in next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    ]


def _is_one_column_with_commas(lines: list[str], pasted: bool) -> bool:
    """Whether lines such as 1,5 are one number each, as when pasted or when some are just 2."""
    lines = [line.strip() for line in lines]
    numeric = [bool(re.fullmatch(r"[-+−]?\d+(,\d+)?([eE][-+]?\d+)?", line)) for line in lines]
    if not any(numeric) or not all(numeric[1:]):
        return False
    if not numeric[0] and re.search(r"[,;\t|]", lines[0]):
        return False
    return pasted or any("," not in line or re.search(r",0\d", line) for line in lines[1:])


def _is_padded_with_tabs(rows: list[list[str]]) -> bool:
    """Whether short numbers are followed by an extra tab, to line the columns up on screen."""
    gaps = {"" in row[: max(i for i, cell in enumerate(row) if cell)] for row in rows if any(row)}
    lines = ["\t".join(row).strip() for row in rows]
    starts = {tuple(start for _, start, _ in words(line)) for line in lines}
    return gaps == {True, False} and len(starts) == 1
