"""The lines of a result as the panel's HTML: the answer first, large and aligned."""

from collections.abc import Callable, Sequence
from itertools import groupby

from msgspec import Struct

from slopewise.gui.widgets.style import GAP, LARGE, LEADING_ANSWER, TIGHT
from slopewise.presentation.report.rich_text import html_table, pairs_html, value_html
from slopewise.presentation.wording.notation import as_html
from slopewise.presentation.wording.sentence import as_spans, split_at_remark
from slopewise.presentation.wording.text_line import TextLine

After = Callable[[TextLine], str]
"""A function that gives the HTML of the link that follows a line."""
_MOST_ROWS_ABOVE_LINKS, _LONGEST_LARGE, _LONGEST_ALIGNED = 16, 27, 16


def is_folded(line: TextLine) -> bool:
    """Whether a line is behind "Method and statistics". No warning is, nor a line with a link."""
    return line.kind in ("method", "detail") and not line.offer


class ResultPage(Struct, frozen=True):
    points: float
    """The size of the ordinary text, in points."""
    muted: str

    def series(
        self, lines: list[TextLine], leading: list[TextLine], after: After, offers: Sequence[str]
    ) -> str:
        """Return the HTML for one series' lines and links, leaving out the lines that are folded.

        The first `leading` answer is large, and only a heading or a warning stands before it.
        """
        wanted = {(line.label, line.text) for line in leading[:1]}
        shown = [line for line in lines if not is_folded(line)]
        first = [line for line in shown if (line.label, line.text) in wanted][:1]
        rest = [line for line in shown if line not in first]
        opening = rest[:1] if rest and rest[0].kind in ("heading", "look") else []
        links = self.paragraph(" &nbsp;&nbsp; ".join(offers)) if offers else ""
        is_long = sum(line.kind == "table" for line in rest) > _MOST_ROWS_ABOVE_LINKS
        head = self.lines(opening, after) + "".join(self._large(line, after) for line in first)
        body = self.lines(rest[len(opening) :], after)
        return head + (links + body if is_long else body + links)

    def lines(self, lines: Sequence[TextLine], after: After) -> str:
        parts = []
        for kind, group in groupby(lines, lambda line: line.kind):
            if kind == "table":
                head, *rows = (line.text.split("\t") for line in group)
                parts.append(html_table(head, rows, on_screen=True))
            elif kind == "detail":
                parts.append(pairs_html(group))
            elif kind == "answer":
                parts.append(self._aligned(list(group), after))
            else:
                parts += (self.paragraph(self._text(line) + after(line)) for line in group)
        return "".join(parts)

    def paragraph(self, body: str) -> str:
        return f'<p style="margin:0 0 {GAP}px 0">{body}</p>'

    def _text(self, line: TextLine) -> str:
        if line.kind in ("heading", "equation"):
            weight = "font-weight:600" if line.kind == "heading" else ""
            return self._sized(as_html(as_spans(line.text)), LARGE, weight)
        text = value_html(line.text)
        if line.kind == "look":
            return f'<span style="color:#d55e00; font-weight:700">!</span>&nbsp;{text}'
        return f'<span style="color:{self.muted}">{text}</span>'

    def _large(self, line: TextLine, after: After) -> str:
        is_short = len(line.label + split_at_remark(line.text)[0]) <= _LONGEST_LARGE
        return self.paragraph(
            "".join(self._answer(line, LEADING_ANSWER if is_short else LARGE, after))
        )

    def _answer(self, line: TextLine, size: float, after: After) -> tuple[str, str]:
        """Return the HTML of an answer's name, and that of the rest of its line."""
        value, remark = (value_html(text) for text in split_at_remark(line.text))
        name = self._sized(f"{as_html(as_spans(line.label))}&nbsp;= ", size)
        return name, self._sized(value, size, "font-weight:600") + remark + after(line)

    def _aligned(self, lines: list[TextLine], after: After) -> str:
        """On their = signs, unless a long name would squeeze the values."""
        pairs = [self._answer(line, LARGE, after) for line in lines]
        if max(len(line.label) for line in lines) > _LONGEST_ALIGNED:
            return "".join(self.paragraph(name + value) for name, value in pairs)
        cell = f'td style="padding-bottom:{TIGHT}px'
        rows = (
            f'<tr><{cell}; white-space:pre" align="right">{name}</td><{cell}">{value}</td></tr>'
            for name, value in pairs
        )
        return (
            f'<table cellspacing="0" style="margin:{GAP}px 0 {TIGHT}px 0">{"".join(rows)}</table>'
        )

    def _sized(self, body: str, factor: float, more: str = "") -> str:
        return f'<span style="font-size:{self.points * factor:.1f}pt; {more}">{body}</span>'
