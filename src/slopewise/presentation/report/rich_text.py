"""The results and the table as HTML, which word processors paste, and as LaTeX."""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import cycle, groupby

from slopewise.presentation.wording.data_table import DataTable
from slopewise.presentation.wording.notation import Spans, as_html, of_name
from slopewise.presentation.wording.sentence import as_spans, join
from slopewise.presentation.wording.text_line import TextLine, line_text
from slopewise.presentation.working.markup import latex_spans
from slopewise.presentation.working.page import latex_table


def line_spans(line: TextLine) -> Spans:
    return as_spans(line_text(line))


def lines_html(lines: Iterable[TextLine]) -> str:
    parts = []
    for kind, group in groupby(lines, lambda line: line.kind):
        if kind == "table":
            head, *rows = (line.text.split("\t") for line in group)
            parts.append(html_table(head, rows))
        elif kind == "detail":
            parts.append(pairs_html(group))
        else:
            tag = "b" if kind in ("heading", "equation") else "span"
            parts += (f"<p><{tag}>{as_html(line_spans(one))}</{tag}></p>" for one in group)
    return "".join(parts)


def value_html(text: str) -> str:
    """Return a text as HTML in which a value never wraps away from its ± or its power of ten."""
    printed = as_html(as_spans(text))
    return printed.replace(" ± ", "&nbsp;±&nbsp;").replace(" × 10", "&nbsp;×&nbsp;10")


def pairs_html(lines: Iterable[TextLine]) -> str:
    rows = (
        f"<tr><td>{as_html(as_spans(line.label))}&nbsp;&nbsp;</td>"
        f"<td>{value_html(line.text)}</td></tr>"
        for line in lines
    )
    return f'<table cellspacing="2" style="margin:4px 0">{"".join(rows)}</table>'


def html_table(
    head: Sequence[str], rows: Iterable[Sequence[str]], *, on_screen: bool = False
) -> str:
    """Return headings and rows of plain text as an HTML table.

    On screen a unit goes under its name, and rows are shaded, since Qt rules them slowly.
    """

    def row(cells: Iterable[str], tag: str, look: str = "") -> str:
        opening = f'<{tag} align="right" style="white-space:nowrap">'
        return f"<tr{look}>{''.join(f'{opening}{cell}</{tag}>' for cell in cells)}</tr>"

    headings = [as_html(of_name(cell)) for cell in head]
    look = 'border="1" style="border-collapse:collapse; border-color:#999; margin:6px 0"'
    shades = [""]
    if on_screen:
        headings = [re.sub(r" (?=/ |\()", "<br>", text, count=1) for text in headings]
        look, shades = 'style="margin:6px 0"', [' style="background:rgba(128, 128, 128, 0.14)"', ""]
    body = (row(map(html.escape, cells), "td", shade) for cells, shade in zip(rows, cycle(shades)))
    content = row(headings, "th") + "".join(body)
    return f'<table cellspacing="0" cellpadding="4" {look}>{content}</table>'


def table_html(table: DataTable) -> str:
    notes = as_html(as_spans(join(" ", table.notes)))
    return f"{html_table(table.head, table.rows)}<p>{notes}</p>"


def table_latex(table: DataTable) -> str:
    notes = latex_spans(as_spans(join(" ", table.notes)))
    return f"{_latex_table(table.head, table.rows)}\n\n{notes}".strip()


def lines_latex(lines: Iterable[TextLine]) -> str:
    parts = []
    for kind, group in groupby(lines, lambda line: line.kind):
        if kind == "table":
            head, *rows = (line.text.split("\t") for line in group)
            parts.append(_latex_table(head, rows))
        else:
            texts = (latex_spans(line_spans(line)) for line in group)
            parts += (rf"\textbf{{{text}}}" if kind == "heading" else text for text in texts)
    return "\n\n".join(parts)


def _latex_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return latex_table([latex_spans(of_name(cell)) for cell in head], rows)
