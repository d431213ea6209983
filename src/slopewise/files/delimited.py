"""Text into rows of cells: which separator it uses, and how aligned columns line up."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice, pairwise

import numpy as np

from slopewise.document.document import MOST_COLUMNS, MOST_ROWS
from slopewise.document.edits import check_size
from slopewise.errors import Problem
from slopewise.files.grid import COMMENT_MARK, Chunk, Kind, Progress, kind_of
from slopewise.maths.units import Unit

SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Vertical bar", ",": "Comma", " ": "Spaces"}
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ ,;\t]*(?:\n|$)', re.IGNORECASE)
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp932", "gb18030"]
_LONGEST_LINE = 60 * MOST_COLUMNS
_TOKEN = re.compile(r'"[^"]*"(?!\S)|\S+')
_REMARK = re.compile(r"(?<=\d)[ \t]+(?:#|//|% (?=[A-Za-z]{2}))\s*[A-Za-z].*")
_BLOCK = 1 << 16


def decode(data: bytes, encoding: str) -> tuple[str, str]:
    """The text and the name of its encoding, which is detected unless it is given."""
    import chardet

    try:
        if not encoding:
            if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                data = data.translate(None, b"\0\x1a")  # loggers pad with these
            found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)
            if not found["encoding"]:
                raise Problem(
                    "This is not a text file or a workbook, or else its encoding has to be given."
                )
            encoding = found["encoding"]
        return data.decode(encoding), codecs.lookup(encoding).name
    except LookupError:
        raise Problem(f"There is no text encoding called {encoding}.") from None
    except ValueError:
        raise Problem(f"The file is cut short, or is not {encoding} text.") from None


def tidy(text: str) -> str:
    """One kind of line end, and none of the invisible characters that editors leave behind."""
    for old, new in (("\0", ""), ("\ufeff", ""), ("\u200b", ""), ("\r\n", "\n"), ("\r", "\n")):
        text = text.replace(old, new) if old[0] in text else text
    return text


def find_separator(text: str, *, pasted: bool = False) -> str:
    """The separator that gives rows of numbers. "" means that there is only one column."""
    if declared := SEPARATOR_LINE.match(text):
        return declared[1]
    lines = sample(text)
    rows = {mark: [_cells(line, mark) for line in lines] for mark in SEPARATORS}
    values = {mark: [_values(row) for row in rows[mark]] for mark in SEPARATORS}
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


def split(text: str, separator: str, progress: Progress) -> Iterator[Chunk]:
    check_size(text.count("\n") - 1 if len(text) > MOST_ROWS else 0, 1)
    blocks, done, mark = _blocks(text, progress), 0, separator or "\0"
    for block in blocks:
        count = block.count("\n")
        if separator == " ":
            yield Chunk.of_rows(_split_aligned(block.split("\n")[:-1]))
        elif rectangle := _rectangle(block, mark, count):
            yield rectangle
        else:
            # An odd number of quotes may mean that a cell runs on into the next block.
            for more in islice(blocks, 8 * (block.count('"') % 2)):
                if not (block := block + more).count('"') % 2:
                    break
            count = block.count("\n")
            try:
                rows = list(csv.reader(StringIO(block), delimiter=mark, skipinitialspace=True))
            except csv.Error:
                raise Problem(f"A quotation mark after line {done} is never closed.") from None
            if count > len(rows):
                _check_quotes(rows, separator, done)
            yield Chunk.of_rows(rows)
        done += count


def _blocks(text: str, progress: Progress) -> Iterator[str]:
    """Whole lines, each with its end."""
    start = 0
    while start < len(text):
        progress(start / len(text))
        stop = text.find("\n", start + _BLOCK) + 1 or len(text)
        if stop - start > _BLOCK + _LONGEST_LINE:
            raise Problem(f"A line is longer than {_LONGEST_LINE:,} characters.")
        yield text[start:stop].removesuffix("\n") + "\n" if stop == len(text) else text[start:stop]
        start = stop


def _rectangle(block: str, mark: str, count: int) -> Chunk | None:
    """Lines with no quotes and the same number of cells split several times faster as one."""
    width = block.count(mark, 0, block.index("\n")) + 1
    cells = [] if '"' in block else block.replace("\n", f"{mark}\n{mark}").split(mark)[:-1]
    if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\n") != count:
        return None
    check_size(count, width)
    return Chunk([cells[j :: width + 1] for j in range(width)], np.full(count, width, np.int32))


def sample(text: str) -> list[str]:
    """Whole lines from the start, the middle and the end, where metadata cannot outvote data."""
    lines = text[:_BLOCK].split("\n")
    if len(text) > _BLOCK:
        middle = text[len(text) // 2 :][: _BLOCK // 2].split("\n")[1:-1]
        lines = (lines[:-1] or lines)[:60] + middle[:120]
    lines = [line[:2000] for line in lines if line.strip()]
    return lines[:: 1 + len(lines) // 200]


def _cells(line: str, mark: str) -> list[str]:
    if mark == " ":
        return [token for token, _, _ in _tokens(line)][:40]
    return [
        cell.strip() for cell in next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    ]


def _values(row: list[str]) -> int:
    return sum(kind_of(cell) == Kind.VALUE for cell in row)


def _is_one_column_with_commas(lines: list[str], pasted: bool) -> bool:
    """1,5 on each line is one number if a spreadsheet copied it, or if some lines have just 2."""
    lines = [line.strip() for line in lines]
    numeric = [bool(re.fullmatch(r"[-+−]?\d+(,\d+)?([eE][-+]?\d+)?", line)) for line in lines]
    if not any(numeric) or not all(numeric[1:]):
        return False
    if not numeric[0] and re.search(r"[,;\t|]", lines[0]):
        return False
    return pasted or any("," not in line or re.search(r",0\d", line) for line in lines[1:])


def _is_padded_with_tabs(rows: list[list[str]]) -> bool:
    """Short numbers followed by an extra tab, to make the columns line up on screen."""
    gaps = {"" in row[: max(i for i, cell in enumerate(row) if cell)] for row in rows if any(row)}
    lines = ["\t".join(row).strip() for row in rows]
    starts = {tuple(start for _, start, _ in _tokens(line)) for line in lines}
    return gaps == {True, False} and len(starts) == 1


def _check_quotes(rows: list[list[str]], separator: str, line: int) -> None:
    """A cell may run over several lines, but not over rows of the table."""
    for row in rows:
        inside = [text for cell in row for text in cell.split("\n")[1:]]
        if any(_values(text.strip('"').split(separator or None)) >= 2 for text in inside):
            raise Problem(f"Line {line + 1} opens a quotation mark and does not close it.")
        line += 1 + len(inside)


def _tokens(line: str) -> list[tuple[str, int, int]]:
    """The words of a line and where they stand, keeping `1.2 ± 0.1 V` and `t / s` together."""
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
        return dated or word.upper() in ("AM", "PM") or Unit.parse(word).known
    unclosed = before.count("(") + before.count("[") > before.count(")") + before.count("]")
    return unclosed or (word[0] in "([" and before[-1] not in ")]")


def _split_aligned(lines: list[str]) -> list[list[str]]:
    """Split at spaces. Where the columns line up, a gap is an empty cell and not a missing one."""
    lines = [_REMARK.sub("", line) for line in lines] if _REMARK.search("".join(lines)) else lines
    rows = [
        [token for token, _, _ in _tokens(line)]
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
    full = [_tokens(lines[i]) for i in numeric if len(rows[i]) == width][-50:] if odd else []
    spans = [(min(t[1] for t in ts), max(t[2] for t in ts)) for ts in zip(*full, strict=False)]
    gutters = [b[0] - a[1] for a, b in pairwise(spans)]
    for i in odd:
        wide = re.split(r"\s{2,}|\t", lines[i].strip())
        if len(wide) != width:  # Mass (g) Spring length (cm)
            wide = re.split(r"(?<=[)\]])\s+", lines[i].strip())
        if len(wide) == width:
            rows[i] = wide
        elif gutters and min(gutters) > 0 and len(rows[i]) < width and _values(rows[i]):
            cells = [""] * len(spans)
            for text, start, stop in _tokens(lines[i]):
                apart = [max(left - stop, start - right) for left, right in spans]
                cells[apart.index(min(apart))] += " " + text
            rows[i] = cells if sum(map(bool, cells)) == len(rows[i]) else rows[i]
    return rows
