"""The result as text that can be selected and copied."""

import html
from itertools import groupby

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QApplication, QFrame, QTextBrowser

from slopewise.files.resources import examples
from slopewise.gui.model import FitModel
from slopewise.presentation.result import Line, as_text, full_precision, result_lines

_STYLES = {
    "equation": "font-size:large; font-weight:600",
    "answer": "font-size:large",
    "method": "",
    "note": "",
}


class ResultView(QTextBrowser):
    exampleChosen = Signal(object)

    def __init__(self, model: FitModel) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Result")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(10)
        self._model = model
        self.anchorClicked.connect(self._follow_link)
        model.fitChanged.connect(self._follow)
        self._follow()

    def copy_all(self) -> None:
        QApplication.clipboard().setText(as_text(result_lines(self._model.analysis)))

    def copy_unrounded(self) -> None:
        QApplication.clipboard().setText(full_precision(self._model.analysis))

    def _follow(self) -> None:
        scrolled = self.verticalScrollBar().value()
        lines = result_lines(self._model.analysis)
        self.setHtml(_html(lines) if self._model.document.row_count else _welcome(lines))
        self.verticalScrollBar().setValue(scrolled)

    def _follow_link(self, link: QUrl) -> None:
        self.exampleChosen.emit(examples()[int(link.path())])


def _html(lines: list[Line]) -> str:
    parts = []
    for kind, group in groupby(lines, lambda line: line.kind):
        texts = [(html.escape(line.label), html.escape(line.text)) for line in group]
        if kind == "detail":
            rows = (
                f"<tr><td>{label}&nbsp;&nbsp;</td><td>{text}</td></tr>" for label, text in texts
            )
            parts.append(f'<table cellspacing="2" style="margin:10px 0">{"".join(rows)}</table>')
            continue
        for label, text in texts:
            # A value stays with its uncertainty and its power of ten when the line wraps.
            text = text.replace(" ± ", "&nbsp;±&nbsp;").replace(" × 10", "&nbsp;×&nbsp;10")
            body = f"{label} = <b>{text}</b>" if label else text
            parts.append(f'<p style="margin:0 0 8px 0; {_STYLES[kind]}">{body}</p>')
    return "".join(parts)


def _welcome(lines: list[Line]) -> str:
    links = (
        f'<a href="example:{index}">{html.escape(path.stem)}</a>'
        for index, path in enumerate(examples())
    )
    return (
        "<h3>Type your readings into the table</h3>"
        "<p>Or paste them from a spreadsheet, or drop a file on this window. "
        "Double-click a column's heading to give its name and unit.</p>"
        f"{_html(lines)}<h4>Or open an example</h4><p>{'<br>'.join(links)}</p>"
    )
