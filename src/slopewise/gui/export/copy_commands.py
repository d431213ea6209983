"""Copying the result, the caption and the table, for a word processor or for LaTeX."""

import html
from collections.abc import Iterable, Sequence
from typing import Literal

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QApplication

from slopewise.analysis.analysis import Analysis
from slopewise.files.export.csv_writer import as_text as harmless
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.worker import current_analysis
from slopewise.gui.widgets.notice_bar import NoticeBar
from slopewise.presentation.wording import rich_text
from slopewise.presentation.wording.caption import caption
from slopewise.presentation.wording.data_table import data_table
from slopewise.presentation.wording.result import full_precision, result_lines
from slopewise.presentation.wording.text_line import as_text
from slopewise.presentation.working.markup import latex_text

Part = Literal["result", "caption", "table"]


class CopyCommands(QObject):
    def __init__(self, plot: PlotView, model: FitModel, notices: NoticeBar) -> None:
        super().__init__(plot)
        self._plot, self._model, self._notices = plot, model, notices

    def copy(self, part: Part, *, latex: bool = False) -> None:
        if analysis := current_analysis(self._plot, self._model):
            text, rich, source = self._forms(analysis, part)
            data = QMimeData()
            data.setText(source if latex else text)
            if not latex:
                data.setHtml(f'<meta charset="utf-8">{rich}')
            QApplication.clipboard().setMimeData(data)
            self._notices.say(f"The {part} is on the clipboard.")

    def copy_unrounded(self) -> None:
        if analysis := current_analysis(self._plot, self._model):
            QApplication.clipboard().setText(_for_a_spreadsheet(full_precision(analysis)))

    def _forms(self, analysis: Analysis, part: Part) -> tuple[str, str, str]:
        if part == "caption":
            text = caption(analysis, self._plot.display)
            return text, f"<p>{html.escape(text)}</p>", rf"\caption{{{latex_text(text)}}}"
        if part == "result":
            lines = result_lines(analysis)
            return as_text(lines), rich_text.lines_html(lines), rich_text.lines_latex(lines)
        table = data_table(analysis)
        text = _for_a_spreadsheet([table.head, *table.rows, *([note] for note in table.notes)])
        return text, rich_text.table_html(table), rich_text.table_latex(table)


def _for_a_spreadsheet(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join("\t".join(harmless(" ".join(cell.split())) for cell in row) for row in rows)
