"""Copying the result, the caption and the table, for a word processor or for LaTeX."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.files.export.csv_writer import as_text as harmless
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.presentation.command_ids import Id
from slopewise.presentation.report import rich_text
from slopewise.presentation.wording.caption import caption
from slopewise.presentation.wording.data_table import data_table
from slopewise.presentation.wording.notation import as_html
from slopewise.presentation.wording.result import full_precision, result_lines
from slopewise.presentation.wording.sentence import as_spans
from slopewise.presentation.wording.text_line import as_text, for_a_report
from slopewise.presentation.working.markup import latex_spans

CopiedText = Literal["result", "caption", "table"]


class CopyCommands:
    def __init__(self, space: Workspace, plot: PlotView) -> None:
        self._space, self._plot = space, plot

    def commands(self) -> list[Command]:
        copy, selection = self._copy, self._space.selection
        return [
            Command(
                Id.COPY_RESULT,
                "Copy r&esult",
                partial(copy, "result"),
                ("Ctrl+Shift+R",),
                "Copy the result for a report",
                enabled=lambda: selection.shows_the_fit,
            ),
            Command(Id.COPY_UNROUNDED, "Copy result u&nrounded", self._copy_unrounded),
            Command(Id.COPY_CAPTION, "Copy capti&on", partial(copy, "caption")),
            Command(Id.COPY_TABLE, "Copy ta&ble for a report", partial(copy, "table")),
            Command(Id.RESULT_AS_LATEX, "&Result as LaTeX", partial(copy, "result", latex=True)),
            Command(Id.CAPTION_AS_LATEX, "&Caption as LaTeX", partial(copy, "caption", latex=True)),
            Command(Id.TABLE_AS_LATEX, "&Table as LaTeX", partial(copy, "table", latex=True)),
        ]

    def _copy(self, part: CopiedText, *, latex: bool = False) -> None:
        if analysis := self._space.current_analysis():
            text, rich, source = self._forms(analysis, part)
            data = QMimeData()
            data.setText(source if latex else text)
            if not latex:
                data.setHtml(f'<meta charset="utf-8">{rich}')
            QApplication.clipboard().setMimeData(data)
            self._space.notices.say(f"The {part} is on the clipboard.")

    def _copy_unrounded(self) -> None:
        if analysis := self._space.current_analysis():
            QApplication.clipboard().setText(_for_a_spreadsheet(full_precision(analysis)))

    def _forms(self, analysis: GraphAnalysis, part: CopiedText) -> tuple[str, str, str]:
        """As plain text, as HTML and as LaTeX."""
        if part == "caption":
            text = caption(analysis, self._plot.graph)
            spans = as_spans(text)
            return text, f"<p>{as_html(spans)}</p>", rf"\caption{{{latex_spans(spans)}}}"
        if part == "result":
            lines = for_a_report(result_lines(analysis))
            return (
                as_text(lines),
                rich_text.lines_html(lines),
                rich_text.lines_latex(lines),
            )
        table = data_table(
            analysis.document,
            analysis.tables[self._space.selection.outcome.fitted.run.table],
            [outcome.fitted for outcome in analysis.series],
        )
        text = _for_a_spreadsheet([table.head, *table.rows, *([note] for note in table.notes)])
        return text, rich_text.table_html(table), rich_text.table_latex(table)


def _for_a_spreadsheet(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join("\t".join(harmless(" ".join(cell.split())) for cell in row) for row in rows)
