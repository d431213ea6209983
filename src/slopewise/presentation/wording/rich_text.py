"""The caption, the results and the table as HTML, which word processors paste, and as LaTeX."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from slopewise.presentation.wording.data_table import DataTable
from slopewise.presentation.wording.text_line import TextLine, as_text
from slopewise.presentation.working.markup import latex_text
from slopewise.presentation.working.page import latex_table

_LOOKS = {
    "heading": "font-weight:600; margin-top:10px; text-decoration:underline",
    "equation": "font-size:large; font-weight:600",
    "answer": "font-size:large",
    "look": "font-style:italic",
}


def lines_html(lines: Iterable[TextLine], link: Callable[[TextLine], str] = lambda _: "") -> str:
    parts = []
    for kind, group in groupby(lines, lambda line: line.kind):
        if kind in ("detail", "table"):
            rows = [
                [line.label, line.text] if line.label else line.text.split("\t") for line in group
            ]
            parts.append(
                html_table(rows[0], rows[1:], narrow=True) if kind == "table" else _pairs(rows)
            )
            continue
        for line in group:
            # A value stays with its uncertainty and its power of ten when the line wraps.
            text = (
                html.escape(line.text)
                .replace(" ± ", "&nbsp;±&nbsp;")
                .replace(" × 10", "&nbsp;×&nbsp;10")
            )
            body = f"{html.escape(line.label)} = <b>{text}</b>" if line.label else text
            span = f'<span style="{_LOOKS.get(kind, "")}">{body}</span>'
            above = 10 if kind == "heading" else 0
            parts.append(f'<p style="margin:{above}px 0 7px 0">{span}{link(line)}</p>')
    return "".join(parts)


def html_table(head: Sequence[str], rows: Iterable[Sequence[str]], *, narrow: bool = False) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        opening = f'<{tag} align="right" style="white-space:nowrap">'
        texts = (html.escape(cell) for cell in cells)
        if narrow and tag == "th":  # a unit goes under its name
            texts = (re.sub(r" (?=/ |\()", "<br>", text, count=1) for text in texts)
        return f"<tr>{''.join(f'{opening}{text}</{tag}>' for text in texts)}</tr>"

    look = "border-collapse:collapse; border-color:#999; margin:6px 0"
    body = row(head, "th") + "".join(row(cells, "td") for cells in rows)
    return f'<table border="1" cellspacing="0" cellpadding="3" style="{look}">{body}</table>'


def table_html(table: DataTable) -> str:
    return html_table(table.head, table.rows) + f"<p>{html.escape(' '.join(table.notes))}</p>"


def table_latex(table: DataTable) -> str:
    body = latex_table([latex_text(cell) for cell in table.head], table.rows)
    return f"{body}\n\n{latex_text(' '.join(table.notes))}".strip()


def lines_latex(lines: Iterable[TextLine]) -> str:
    parts = []
    for kind, group in groupby(lines, lambda line: line.kind):
        texts = [as_text([line]) for line in group]
        if kind == "table":
            head, *rows = (text.split("\t") for text in texts)
            parts.append(latex_table([latex_text(cell) for cell in head], rows))
        else:
            parts += [
                rf"\textbf{{{latex_text(t)}}}" if kind == "heading" else latex_text(t)
                for t in texts
            ]
    return "\n\n".join(parts)


def _pairs(rows: list[list[str]]) -> str:
    cells = (
        f"<tr><td>{html.escape(a)}&nbsp;&nbsp;</td><td>{html.escape(b)}</td></tr>" for a, b in rows
    )
    return f'<table cellspacing="2" style="margin:6px 0">{"".join(cells)}</table>'
