"""The Working tab: one route at a time, typeset, a moment behind the fit."""

import html
from collections.abc import Collection

from PySide6.QtCore import QEvent, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QFontInfo,
    QResizeEvent,
    QShowEvent,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from slopewise.gui.results.formula_image import formula_image
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.style import TIGHT
from slopewise.gui.widgets.widgets import named, tool
from slopewise.presentation.wording.notation import as_html
from slopewise.presentation.working.markup import as_plain, pieces
from slopewise.presentation.working.page import (
    Page,
    Step,
    TermTable,
    page_latex,
    page_text,
    working_spans,
)

DELAY = 120
"""Milliseconds of quiet after a change, so that typing is never held up."""


class WorkingView(QWidget):
    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__()
        self._model, self._selection = model, selection
        self.page = Page("", [])
        self._count = 0
        self._routes_by_row: Collection[str] = ()
        self.route = named(QComboBox(), "Route", "Which working to show")
        self.route.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.text = named(QTextBrowser(), "Working")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.veil = QWidget(self.text)
        self.veil.setStyleSheet("background: rgba(128, 128, 128, 0.45)")
        self.setFocusProxy(self.route)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.refresh)
        self.own_line = QPushButton("Try your own line")
        others = QPushButton("Other ideas of best")
        self.other_lines = QMenu(others)
        others.setMenu(self.other_lines)
        top, footer, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.route, 1)
        top.addWidget(tool("Copy", "Copy the working as text", lambda: self._copy(latex=False)))
        top.addWidget(tool("LaTeX", "Copy the working as LaTeX", lambda: self._copy(latex=True)))
        layout.setContentsMargins(TIGHT, TIGHT, TIGHT, TIGHT)
        layout.addLayout(top)
        layout.addWidget(self.text)
        footer.addWidget(self.own_line)
        footer.addWidget(others)
        layout.addLayout(footer)
        self.route.activated.connect(self.refresh)
        model.fitChanged.connect(self._outdate)
        selection.seriesChanged.connect(self._outdate)
        selection.changed.connect(self._follow_row)

    def refresh(self) -> None:
        from slopewise.presentation.working.pages import pages, propagations

        if self._model.pending:
            return
        rows = self._selection.series_rows.ranges
        found = pages(self._selection.shown, self._selection.shown_index, rows[0][0] if rows else 0)
        self._routes_by_row = propagations(self._selection.variables, 0)
        if list(found) != [self.route.itemText(i) for i in range(self.route.count())]:
            chosen = self.route.currentText()
            self.route.clear()
            self.route.addItems(list(found))
            self.route.setCurrentText(chosen)
        earlier, self.page = self.page, found[self.route.currentText()]()
        scrolled = self.text.verticalScrollBar().value() if earlier.title == self.page.title else 0
        self.text.document().clear()
        self._count = 0
        self.text.setHtml("".join(map(self._html, self.page.parts)))
        self.text.verticalScrollBar().setValue(scrolled)
        self.veil.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._outdate()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._outdate()

    def _follow_row(self) -> None:
        if self.route.currentText() in self._routes_by_row:
            self._outdate()

    def _outdate(self) -> None:
        if self.isVisible():
            self.veil.setGeometry(self.text.rect())
            self.veil.show()
            self._timer.start()

    def _copy(self, *, latex: bool) -> None:
        self.refresh()
        if not self._model.pending:
            QApplication.clipboard().setText((page_latex if latex else page_text)(self.page))

    def _html(self, part: Step | TermTable) -> str:
        if isinstance(part, Step):
            lines = ("".join(map(self._picture, pieces(formula))) for formula in part.formulas)
            formulas = "".join(
                f'<p style="margin:3px 0 3px 24px; text-indent:-14px">{line}</p>' for line in lines
            )
            sentence = as_html(working_spans(part.sentence))
            return f'<p style="margin:9px 0 2px 0">{sentence}</p>{formulas}'
        rows = [
            [self._picture(cell) for cell in part.head],
            *([html.escape(c) for c in row] for row in part.rows),
        ]
        letters = sum(max(map(len, column)) + 1 for column in zip(*part.rows, strict=True))
        wide = (
            letters * self.fontMetrics().horizontalAdvance("0") > self.text.viewport().width() - 30
        )
        body, size = "", "small" if wide else "medium"
        for i, row in enumerate(rows):
            look = ""
            if i in (0, len(rows) - 1):
                look = f"background:{self.palette().window().color().name()}; font-weight:600"
            cells = (f'<td align="right" style="white-space:nowrap">&nbsp;{c}</td>' for c in row)
            body += f'<tr style="{look}">{"".join(cells)}</tr>'
        return (
            '<table cellspacing="0" cellpadding="2" style="margin:6px 0; '
            f'font-size:{size}">{body}</table>'
        )

    def _picture(self, markup: str) -> str:
        ratio = self.devicePixelRatioF()
        colour = self.text.palette().text().color().name()
        size = 1.12 * QFontInfo(self.font()).pixelSize()
        room = max(120, self.text.viewport().width() - 36)
        image = formula_image(markup, self.font().family(), size, room, ratio, colour)
        self._count += 1
        name = f"formula:{self._count}"
        self.text.document().addResource(
            QTextDocument.ResourceType.ImageResource, QUrl(name), image
        )
        width, height = image.width() / ratio, image.height() / ratio
        alt = html.escape(as_plain(markup))
        return (
            f'<img src="{name}" alt="{alt}" width="{width}" '
            f'height="{height}" style="vertical-align:middle">'
        )
