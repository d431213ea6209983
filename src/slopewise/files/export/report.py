"""The PDF report: figure, caption, results, data and, if wanted, the working."""

from collections.abc import Sequence
from io import BytesIO
from itertools import groupby
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.document.graph import FigureSpec, Graph
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.figure import draw_figure, scene_text
from slopewise.files.export.fonts import drawing
from slopewise.files.export.paper import Paper
from slopewise.files.reading.grid import Progress, quiet
from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.wording.caption import caption
from slopewise.presentation.wording.data_table import data_table
from slopewise.presentation.wording.result import result_lines
from slopewise.presentation.wording.text_line import TextLine, as_text
from slopewise.presentation.working import page as working
from slopewise.presentation.working.markup import literal


def save_report(
    path: Path,
    analysis: GraphAnalysis,
    graph: Graph,
    title: str,
    pages: Sequence[working.Page],
    progress: Progress = quiet,
) -> None:
    if path.suffix.lower() != ".pdf":
        raise Problem(f"A report's name must end in .pdf, unlike {path.name}.")
    scene, lines = build_scene(analysis, graph), result_lines(analysis)
    tables = {analysis.document.table(i).name: data_table(analysis, i) for i in analysis.tables}
    note, out = analysis.document.note, BytesIO()
    text = [title, note, scene_text(scene), as_text(lines), *tables]
    for table in tables.values():
        text += [*table.head, *table.notes, *map("".join, table.rows)]
    with (
        drawing("".join(text)),
        PdfPages(out, metadata={"Title": title, "Creator": "Slopewise"}) as pdf,
    ):
        paper = Paper(pdf, progress)
        paper.heading(title[:200], 15)
        paper.paragraph(note[:600])
        paper.make_room_for(
            draw_figure(scene, FigureSpec(height=120 + 8 * min(6, len(analysis.series) - 1)))
        )
        paper.paragraph(f"Figure 1. {caption(analysis, graph)}", 8.5)
        paper.heading("Results")
        _results(paper, lines)
        for name, table in tables.items():
            paper.heading(
                f"Data: {name[:200]}" if len(tables) > 1 else "Data", rows=len(table.rows)
            )
            paper.table([literal(cell) for cell in table.head], table.rows)
            paper.paragraph(" ".join(table.notes), 8.5)
        for page in pages:
            paper.heading(f"Working: {page.title[0].lower()}{page.title[1:]}")
            for part in page.parts:
                if isinstance(part, working.TermTable):
                    paper.table(part.head, part.rows, totals=True)
                    continue
                paper.paragraph(part.sentence)
                for formula in part.formulas:
                    paper.formula(formula)
        paper.turn()
    disk.write(path, [out.getvalue()])


def _results(paper: Paper, lines: list[TextLine]) -> None:
    for kind, group in groupby(lines, lambda line: line.kind):
        if kind == "table":
            head, *rows = (line.text.split("\t") for line in group)
            paper.table([literal(cell) for cell in head], rows)
        elif kind == "detail":
            paper.paragraph(as_text(group).replace("\n", ";   "), 8)
        else:
            for line in group:
                paper.paragraph(as_text([line]), bold=kind in ("heading", "answer"))
