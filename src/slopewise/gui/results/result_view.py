"""The result as text that can be selected and copied, with links to what can be done next."""

import html

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtWidgets import QFrame, QTextBrowser

from slopewise.analysis.questions import OpenQuestion
from slopewise.document import models
from slopewise.files.resources import example_name, examples
from slopewise.gui.plot.canvas import is_dark
from slopewise.gui.state.model import FitModel
from slopewise.presentation.scene.scene import BLUE, Ink
from slopewise.presentation.wording.comparisons import pair_lines
from slopewise.presentation.wording.questions import (
    choice_values,
    choice_words,
    hint,
    question_text,
)
from slopewise.presentation.wording.result import series_lines
from slopewise.presentation.wording.rich_text import lines_html
from slopewise.presentation.wording.text_line import TextLine

_ASKING = Ink("#fdf1d6", "#473c20")


class ResultView(QTextBrowser):
    exampleChosen = Signal(object)
    offerTaken = Signal(str)
    asked = Signal()
    """There is a question that was not there before."""

    def __init__(self, model: FitModel) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Result")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(10)
        self._model = model
        self._questions: set[str] = set()
        self.anchorClicked.connect(self._follow_link)
        model.fitChanged.connect(self._follow)
        self._recolour()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._recolour()

    def _recolour(self) -> None:
        self.document().setDefaultStyleSheet(f"a {{ color: {BLUE[is_dark(self)]} }}")
        self._follow()

    def _follow(self) -> None:
        scrolled = self.verticalScrollBar().value()
        if self._model.pending:
            self.setHtml(f"<p>Fitting… {_link('Stop', '0/stop')}</p>")
        else:
            self.setHtml(self._result() if self._model.document.row_count else _welcome())
            questions = {question_text(q.doubt, q.name) for q in self._model.questions}
            if questions - self._questions:
                self.asked.emit()
            else:
                self.verticalScrollBar().setValue(scrolled)
            self._questions = questions

    def _result(self) -> str:
        analysis, parts = self._model.analysis, []
        for index, outcome in enumerate(analysis.series):
            lines, model = series_lines(analysis, index), outcome.fitted.series.model
            offers = (
                {"+ Calculate": "result", "+ Read off": "reading"} if outcome.parameters else {}
            )
            if model not in models.LINEAR or model == "plane":
                offers["Columns…" if model == "plane" else "Starting values…"] = "model"
            links = " &nbsp;&nbsp; ".join(
                _link(words, f"{index}/{to}") for words, to in offers.items()
            )
            details = [line for line in lines if line.kind == "detail"]
            parts += [
                lines_html(lines[: len(lines) - len(details)], _offer),
                f"<p>{links}</p>" * bool(links),
            ]
            parts.append(lines_html(details))
        asked = "".join(
            _question(i, question, is_dark(self))
            for i, question in enumerate(self._model.questions)
        )
        return asked + lines_html(pair_lines(analysis)) + "".join(parts)

    def _follow_link(self, link: QUrl) -> None:
        if link.scheme() == "example":
            self.exampleChosen.emit(
                [p for group in examples().values() for p in group][int(link.path())]
            )
        elif link.scheme() == "answer":
            question, choice = map(int, link.path().split("/"))
            answered = self._model.questions[question].choices[choice].document
            self._model.apply("Answer", lambda _: answered)
        else:
            self.offerTaken.emit(link.path())


def _link(words: str, target: str, scheme: str = "do") -> str:
    text = html.escape(words).replace(" ", "&nbsp;" if len(words) < 20 else " ")
    return f'<a href="{scheme}:{target}">{text}</a>'


def _offer(line: TextLine) -> str:
    return f" &nbsp;{_link(*line.offer)}" if line.offer else ""


def _question(index: int, question: OpenQuestion, dark: bool) -> str:
    parts = [f"<b>{html.escape(question_text(question.doubt, question.name))}</b>"]
    for number, choice in enumerate(question.choices):
        link = _link(choice_words(choice), f"{index}/{number}", "answer")
        parts.append(f"{link}<br>{html.escape(choice_values(choice))}")
    if advice := hint(question.doubt):
        parts.append(html.escape(advice))
    body = "".join(f'<p style="margin:0 0 7px 0">{part}</p>' for part in parts)
    cell = f'<td bgcolor="{_ASKING[dark]}">{body}</td>'
    return f'<table width="100%" cellpadding="8" style="margin-bottom:8px"><tr>{cell}</tr></table>'


def _welcome() -> str:
    parts, count = [], 0
    for group, paths in examples().items():
        links = (
            _link(example_name(path), str(i), "example") for i, path in enumerate(paths, count)
        )
        parts.append(f"<p><b>{html.escape(group)}</b><br>{'<br>'.join(links)}</p>")
        count += len(paths)
    return (
        "<h3>Type your readings into the table</h3>"
        "<p>Or paste them from a spreadsheet, or drop a file on this window. A line needs at least "
        "two rows. Double-click a heading for its name, unit and uncertainty.</p>"
        f"<p>Or open an example:</p>{''.join(parts)}"
    )
