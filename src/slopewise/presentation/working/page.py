"""One page of working, as steps and tables, and that page as text or LaTeX."""

from collections.abc import Sequence
from typing import NamedTuple

from slopewise.document.model.document import Conventions
from slopewise.presentation.wording.notation import Spans, of_prose
from slopewise.presentation.wording.sentence import Sentence, as_spans, with_decimal_mark
from slopewise.presentation.working.markup import (
    as_latex,
    as_plain,
    latex_spans,
    latex_text,
    with_decimal_commas,
)


class Step(NamedTuple):
    """A sentence of the working, and the formulas in markup that follow it."""

    sentence: str
    formulas: Sequence[str] = ()
    is_aside: bool = False
    """Whether the step only teaches, and so is in no report."""


class TermTable(NamedTuple):
    """A table of each row's terms. Its head is markup, and its last row holds the totals."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]


class Page(NamedTuple):
    title: str
    parts: Sequence[Step | TermTable]
    answer: tuple[float, ...] = ()
    """The slope, and any intercept, as this route found them by itself."""


def step(sentence: str, *formulas: str) -> Step:
    return Step(sentence, formulas)


def working_spans(text: str) -> Spans:
    """Return the spans of a page's title or a step's sentence.

    One that has no slots holds none of the student's names, and only its algebra is in italics.
    """
    return as_spans(text) if isinstance(text, Sentence) else of_prose(text)


def localised_page(page: Page, conventions: Conventions) -> Page:
    """Return the page with the conventions' decimal mark in its numbers."""
    if conventions.decimal == "point":
        return page

    def own(texts: Sequence[str]) -> list[str]:
        return [with_decimal_commas(text) for text in texts]

    parts = [
        part._replace(
            sentence=with_decimal_mark(part.sentence, conventions), formulas=own(part.formulas)
        )
        if isinstance(part, Step)
        else TermTable(part.head, list(map(own, part.rows)))
        for part in page.parts
    ]
    return page._replace(parts=parts)


def page_text(page: Page) -> str:
    """Return a page as plain text, with its formulas indented and its tables aligned."""
    blocks = [f"{page.title}\n{'-' * len(page.title)}"]
    for part in page.parts:
        if isinstance(part, Step):
            blocks.append(
                "\n".join([part.sentence, *(f"    {as_plain(f)}" for f in part.formulas)])
            )
        else:
            rows = [[as_plain(cell) for cell in part.head], *part.rows]
            widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
            blocks.append("\n".join("".join(map(str.rjust, row, widths)) for row in rows))
    return "\n\n".join(blocks)


def page_latex(page: Page) -> str:
    """Return a page as LaTeX, for a document that uses amsmath."""
    blocks = [rf"\paragraph{{{latex_spans(working_spans(page.title))}}}"]
    for part in page.parts:
        if isinstance(part, Step):
            formulas = (rf"\[ {as_latex(formula)} \]" for formula in part.formulas)
            blocks.append("\n".join([latex_spans(working_spans(part.sentence)), *formulas]))
        else:
            head = [f"${as_latex(cell)}$" if cell else "" for cell in part.head]
            blocks.append(latex_table(head, part.rows, totals=True))
    return "\n\n".join(blocks)


def latex_table(head: Sequence[str], rows: Sequence[Sequence[str]], *, totals: bool = False) -> str:
    """Return a LaTeX tabular. `head` is LaTeX already, and `rows` are plain text."""
    body = [" & ".join(map(latex_text, row)) + r" \\" for row in rows]
    body = ["{}" + line if line.startswith(("[", "*")) else line for line in body]
    if totals:
        body.insert(-1, r"\hline")
    top = [rf"\begin{{tabular}}{{{'r' * len(head)}}}", " & ".join(head) + r" \\ \hline"]
    return "\n".join([*top, *body, r"\end{tabular}"])
