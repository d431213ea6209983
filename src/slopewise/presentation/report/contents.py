"""The one description of a report, from which both the PDF and the Word file are set."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby

from msgspec import Struct

from slopewise.analysis.analysis import Analysis, GraphAnalysis
from slopewise.document.model import table as tables
from slopewise.document.model.document import ReportSpec
from slopewise.document.model.graph import FigureSpec
from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.report.blocks import Block, Paragraph, Picture, TableBlock, formula
from slopewise.presentation.report.rich_text import line_spans
from slopewise.presentation.scene.scene import Scene
from slopewise.presentation.wording.caption import caption
from slopewise.presentation.wording.data_table import data_table
from slopewise.presentation.wording.notation import Spans, names_of, of_name, of_prose, plain
from slopewise.presentation.wording.result import result_lines
from slopewise.presentation.wording.sentence import (
    Sentence,
    all_parts,
    as_spans,
    definition,
    join,
    with_decimal_mark,
)
from slopewise.presentation.wording.text_line import TextLine, for_a_report
from slopewise.presentation.working.markup import as_plain
from slopewise.presentation.working.page import Page, TermTable, working_spans
from slopewise.presentation.working.pages import all_pages

_WIDEST_TABLE = 76
"""The most characters across a table. One that needs more goes on beneath itself."""
_LONGEST_CELL = 24


class Report(Struct, frozen=True):
    title: str
    blocks: list[Block]
    figures: list[tuple[Scene, FigureSpec]]


def describe_report(analysis: Analysis, every: Iterable[GraphAnalysis], spec: ReportSpec) -> Report:
    """Return the blocks and figures of the report that `spec` asks for.

    `every` holds all graphs of the analysis, each with the limits that it is to have.
    """
    graphs = [graph for graph in every if graph.graph.id not in spec.omitted]
    figures = [(build_scene(one, one.graph), one.graph.figure) for one in graphs]
    return Report(spec.title, list(_Writer(analysis, spec, graphs).blocks()), figures)


class _Writer:
    def __init__(self, analysis: Analysis, spec: ReportSpec, graphs: list[GraphAnalysis]) -> None:
        self._analysis, self._spec, self._graphs = analysis, spec, graphs
        self._names, self._table_numbers = names_of(analysis.document), count(1)

    def blocks(self) -> Iterator[Block]:
        spec = self._spec
        yield Paragraph(self._prose(spec.title), "title")
        yield from (Paragraph(plain(line), "byline") for line in (spec.names, spec.date) if line)
        yield from self._own("Introduction", spec.introduction)
        if note := self._analysis.document.note:
            yield Paragraph(self._prose(note), "note")
        yield from self._data()
        if self._graphs:
            yield Paragraph(plain("Results"), "heading")
        for index, graph in enumerate(self._graphs):
            yield from self._graph(index, graph)
        if spec.route is not None:
            yield from self._working(spec.route)
        yield from self._own("Conclusion", spec.conclusion)

    def _prose(self, text: str) -> Spans:
        return of_prose(text, self._names)

    def _own(self, heading: str, text: str) -> Iterator[Block]:
        if text.strip():
            yield Paragraph(plain(heading), "heading")
        yield from (
            Paragraph(self._prose(one)) for one in re.split(r"\s*\n\s*", text.strip()) if one
        )

    def _data(self) -> Iterator[Block]:
        document = self._analysis.document
        fits = [outcome.fitted for graph in self._graphs for outcome in graph.series]
        listed_tables = [
            t for t in document.tables if t.id not in self._spec.omitted and _adds_something(t)
        ]
        if listed_tables:
            yield Paragraph(plain("Data"), "heading")
        for table in listed_tables:
            listed = data_table(document, self._analysis.tables[table.id], fits)
            name = "Readings" if re.fullmatch(r"Table \d+", table.name) else table.name
            yield from self._table(name, listed.head, listed.rows)
            if listed.notes:
                yield Paragraph(as_spans(join(" ", listed.notes)), "note")

    def _graph(self, index: int, graph: GraphAnalysis) -> Iterator[Block]:
        if len(self._graphs) > 1:
            yield Paragraph(of_name(graph.graph.name), "subheading")
        said = caption(graph, graph.graph)
        yield Picture(index, as_spans(Sentence(f"Figure {index + 1}. ", said)))
        results = (one for outcome in graph.series for one in outcome.results)
        if formulas := dict.fromkeys(definition(one.name, one.formula) for one in results):
            note = with_decimal_mark(
                Sentence(join(". ", formulas), "."), graph.document.conventions
            )
            yield Paragraph(as_spans(note), "note")
        lines = for_a_report(result_lines(graph))
        starts = [at for at, line in enumerate(lines) if line.kind == "heading" or not at]
        for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
            yield from self._results(lines[start:stop], set(all_parts(said)))

    def _results(self, lines: list[TextLine], already_said: set[str]) -> Iterator[Block]:
        """Yield the blocks for one series' lines, less the notes that the caption has."""
        for line in (line for line in lines if line.kind in ("heading", "equation")):
            yield Paragraph(line_spans(line), "subheading" if line.kind == "heading" else "lead-in")
        yield from self._pairs("Results", [line for line in lines if line.kind == "answer"])
        for is_table, group in groupby(lines, lambda line: line.kind == "table"):
            if is_table:
                head, *rows = (line.text.split("\t") for line in group)
                yield from self._table(f"By {head[0]}", head, rows)
        notes = (line.text for line in lines if line.kind in ("method", "note", "look"))
        if text := join(" ", (note for note in notes if note not in already_said)):
            yield Paragraph(as_spans(text))
        yield from self._pairs("Statistics", [line for line in lines if line.kind == "detail"])

    def _pairs(self, title: str, lines: list[TextLine]) -> Iterator[Block]:
        if lines:
            rows = [[as_spans(line.label), as_spans(line.text)] for line in lines]
            head = [plain("Quantity"), plain("Value")]
            yield TableBlock(head, rows, self._numbered(title), is_of_names=True)

    def _numbered(self, title: str) -> Spans:
        return (*plain(f"Table {next(self._table_numbers)}. "), *of_name(title))

    def _table(
        self, title: str, head: Sequence[str], rows: Sequence[Sequence[str]]
    ) -> Iterator[Block]:
        numbered = self._numbered(title)
        for part, columns in enumerate(_side_by_side(head, rows)):
            yield TableBlock(
                [of_name(head[at]) for at in columns],
                [[plain(" ".join(row[at].split())) for at in columns] for row in rows],
                (*numbered, *plain(", continued")) if part else numbered,
            )

    def _working(self, route: str) -> Iterator[Block]:
        pages: list[Page] = []
        for graph in self._graphs:
            pages += [page for page in all_pages(graph, route) if page not in pages]
        if pages:
            yield Paragraph(plain("Working"), "heading")
        for page in pages:
            yield Paragraph(working_spans(page.title), "subheading")
            for part in page.parts:
                if isinstance(part, TermTable):
                    for columns in _side_by_side(list(map(as_plain, part.head)), part.rows):
                        rows = [[plain(row[at]) for at in columns] for row in part.rows]
                        yield TableBlock(
                            [formula(part.head[at]) for at in columns], rows, has_totals=True
                        )
                elif not part.is_aside:
                    yield Paragraph(
                        working_spans(part.sentence), "lead-in" if part.formulas else "text"
                    )
                    yield from map(formula, part.formulas)


def _side_by_side(head: Sequence[str], rows: Sequence[Sequence[str]]) -> list[list[int]]:
    """The columns of each part of a table. The first is in them all."""
    widths = [
        3 + min(_LONGEST_CELL, max(map(len, column))) for column in zip(head, *rows, strict=True)
    ]
    parts = [[0]]
    for at in range(1, len(head)):
        if len(parts[-1]) > 1 and sum(widths[one] for one in (*parts[-1], at)) > _WIDEST_TABLE:
            parts.append([0])
        parts[-1].append(at)
    return parts


def _adds_something(table: tables.Table) -> bool:
    """A table of runs repeats the readings, so it is listed only for its calculated columns."""
    has_formulas = any(column.formula for column in table.columns)
    return bool(table.row_count) and (has_formulas or not table.column_sets)
