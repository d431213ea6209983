"""Lines that hold a table inside some wrapping, as serial monitors and notes write them."""

import re

from slopewise.document.cells.headings import from_latex
from slopewise.files.reading.separator import find_separator, sample

_NUMBER = r"[-+−]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"
_STAMPED = re.compile(r"^(\d\d:\d\d:\d\d(?:\.\d+)?) -> ", re.MULTILINE)
_LABELLED = re.compile(
    rf"([^\W\d][\w ()/°%]{{0,30}}?) ?[:=] ?"
    rf"({_NUMBER}(?: ?[^\s\d,;|:=]+(?=[\s,;|]|$)(?! ?[:=]))?)[\s,;|]*"
)
_LATEX_RULES = re.compile(
    r"\\\\(\[[^\]]*\])?|\\(hline|(top|mid|bottom)rule)|\\(begin|end|cline|caption|label).*"
)
_ENCLOSED = re.compile(
    rf'^(?:[(\[]({_NUMBER}[,;][^()\[\]\n]+)[)\]],?|"([^"\n]*[,;][^"\n]*)") *$', re.MULTILINE
)


def unwrap(text: str) -> str:
    """Return the plain table inside wrapped lines, or `text` itself if most are not wrapped.

    Wrappings include a serial monitor's time stamps, LaTeX, and labels as in `t: 5, V: 2.1`.
    """
    lines = sample(text)

    def mostly(hits: int) -> bool:
        return hits > max(1, 0.6 * len(lines))

    if mostly(sum(bool(_STAMPED.match(line)) for line in lines)):
        inner = unwrap(_STAMPED.sub("", text))
        separator = find_separator(inner) or "\t"
        matches = map(_STAMPED.match, text.split("\n"))
        stamps = [found[1] if found else "" for found in matches]
        rows = inner.split("\n")
        stamps[:0] = [""] * (len(rows) - len(stamps))  # labels have become a header
        return "\n".join(
            f"{stamp if re.match(_NUMBER, row) else 'clock'}{separator}{row}" if row else ""
            for stamp, row in zip(stamps, rows, strict=True)
        )
    if mostly(sum(bool(re.search(r"&.*\\\\|\d ?& ?[-\d]|^\s*\\[a-z]", line)) for line in lines)):
        return "\n".join(map(_without_latex, text.split("\n")))
    enclosed = [found for line in lines if (found := _ENCLOSED.match(line))]
    if mostly(sum(not re.fullmatch(r"-?\d+,\d+", found[2] or "") for found in enclosed)):
        return _ENCLOSED.sub(lambda found: found[1] or found[2], text)
    labels = [tuple(_labelled(line)) for line in lines]
    usual = max(set(labels) - {()}, key=labels.count, default=())
    if usual and mostly(labels.count(usual)):
        cells = (_labelled(line) for line in text.split("\n"))
        rows = ["\t".join(row.get(name, "") for name in usual).rstrip() for row in cells]
        return "\n".join(["\t".join(usual), *rows])
    return _with_label_column(text, lines)


def _without_latex(line: str) -> str:
    """Turn a row of a LaTeX tabular into plain cells with tabs between them."""
    line = _LATEX_RULES.sub("", line)
    line = re.sub(r"\\(?:SI|qty)\{([^{}]*)\}\{([^{}]*)\}", r"\1 \2", line)
    line = re.sub(r"\\(?:text\w*|math\w+|num|si|unit)\b|[${}]|\\[,;!]", "", from_latex(line))
    return "\t".join(cell.strip() for cell in re.split(r"(?<!\\)&", line.replace("\\%", "%")))


def _labelled(line: str) -> dict[str, str]:
    """Return the values by label in a line such as `t: 500, V: 2.11`, or none for other lines."""
    found = list(_LABELLED.finditer(line.strip())) if len(line) < 500 else []
    is_whole_line = sum(len(pair[0]) for pair in found) == len(line.strip())
    return {pair[1]: pair[2] for pair in found} if is_whole_line else {}


def _with_label_column(text: str, lines: list[str]) -> str:
    """Add the heading "row" to a header that is one cell short, above quoted row numbers."""
    first = re.match(r'"1"([ ,;\t])[^"]', lines[1]) if len(lines) > 1 and text[0] == '"' else None
    if first and lines[0].count('"') // 2 == lines[1].count(first[1]):
        return f'"row"{first[1]}{text}'
    return text
