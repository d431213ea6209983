"""The result as text that can be selected and copied, with links to what can be done next."""

import html
import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSettings, Qt, QUrl, Signal
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QFrame, QTextBrowser

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.questions import Choice, OpenQuestion
from slopewise.document.suggest.starters import is_starter, still_empty, waiting_tables
from slopewise.files.resources import example_name, examples
from slopewise.gui.results.result_page import ResultPage, is_folded
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.style import GAP, MARGIN, TIGHT, is_dark, muted
from slopewise.presentation.scene.scene import BLUE, Ink
from slopewise.presentation.wording.comparisons import pair_lines
from slopewise.presentation.wording.notation import as_html, names_of, of_prose
from slopewise.presentation.wording.offers import standing_offers
from slopewise.presentation.wording.questions import (
    choice_values,
    choice_words,
    hint,
    question_text,
)
from slopewise.presentation.wording.result import series_lines, to_quote
from slopewise.presentation.wording.runs import questions_asked
from slopewise.presentation.wording.sentence import listed
from slopewise.presentation.wording.text_line import Offer, TextLine, localised_lines

_ASKING = Ink("#fdf1d6", "#473c20")
_WIDEST = 540
_WELCOME = (
    "<h3>Type your readings into the table</h3>"
    "<p>Or paste them from a spreadsheet, or drop a file on this window. A line needs at least "
    "two rows. Each column's name, unit and uncertainty go above it.</p>"
)


class ResultView(QTextBrowser):
    exampleChosen = Signal(object)
    offerTaken = Signal(int, object)
    """Emitted with the id of a series and the Offer, when a link in its result is followed."""
    fileWanted = Signal()
    widthChanged = Signal()
    asked = Signal()
    """Emitted when the result shows a question that it did not show before."""

    def __init__(self, model: FitModel, selection: Selection, settings: QSettings) -> None:
        super().__init__(openLinks=False)
        self._settings = settings
        self.is_unfolded = bool(settings.value("result/unfolded", False, bool))
        self.setAccessibleName("Result")
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # never within a number
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(MARGIN)
        self._model, self._selection = model, selection
        self._questions: set[str] = set()
        self.width_needed = 0
        self._shows_instructions = True
        self._open_group = 0
        """Of the examples."""
        self._links: list[Callable[[], object]] = []
        """What each link on show does. Its address is its place here."""
        self.anchorClicked.connect(self._follow_link)
        model.fitChanged.connect(self._follow)
        selection.graphChanged.connect(self._follow)
        selection.seriesChanged.connect(self._scroll_to_series)
        self._recolour()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._recolour()

    def _recolour(self) -> None:
        self.document().setDefaultStyleSheet(
            f"a[href] {{ color: {BLUE[is_dark(self)]}; text-decoration: none }}"
        )
        self._follow()

    def _follow(self) -> None:
        scrolled, self._links = self.verticalScrollBar().value(), []
        if self._model.pending:
            self.setHtml(f"<p>Fitting… {self._link('Stop', self._model.stop_fitting)}</p>")
            return
        analysis = self._selection.shown
        plotted = {
            t for s in self._model.document.series for t in self._model.document.tables_read_by(s)
        }
        questions = [
            question
            for question in self._model.questions
            if question.concerns(analysis) or question.subject.table not in plotted
        ]
        asking, document = "".join(map(self._question, questions)), self._model.document
        has_points = any(len(outcome.fitted.rows) for outcome in analysis.series)
        if not has_points and is_starter(document):
            self._show(asking + self._instructions() + self._to_come(analysis))
        elif any(variables.table.row_count for variables in analysis.tables.values()):
            self._show(asking + self._result(analysis) + self._instructions())
        else:
            self._show(asking + self._welcome())
        texts = {question_text(question.doubt, question.name) for question in questions}
        if texts - self._questions:
            self.asked.emit()
        else:
            self.verticalScrollBar().setValue(scrolled)
        self._questions = texts
        self._ask_for_room()

    def _show(self, page: str) -> None:
        """A scroll bar that went and came back would have a long table laid out three times."""
        if self.verticalScrollBar().isVisible():
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHtml(page)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def _result(self, analysis: GraphAnalysis) -> str:
        page, parts = self._page(), []
        for series_id, runs in analysis.by_series.items():
            lines = series_lines(analysis, series_id, details=self.is_unfolded)
            after = partial(self._after_line, series_id)
            offers = [
                self._offer(series_id, offer) for offer in standing_offers(analysis, series_id)
            ]
            leading = (
                [] if runs[0].fitted.run.id else to_quote(runs[0], analysis.document.conventions)
            )

            leading = localised_lines(leading, analysis.document.conventions)
            parts.append(page.series(lines, leading, after, offers))
            folded = [line for line in lines if is_folded(line)]
            if folded or (runs[0].parameters and not runs[0].fitted.run.id):
                words = f"{'▾' if self.is_unfolded else '▸'} Method and statistics"
                parts.append(page.paragraph(self._link(words, self._fold)))
                parts.append(page.lines(folded, after) if self.is_unfolded else "")
        compared = page.lines(pair_lines(analysis), lambda _: "")
        return "".join([compared, *parts] if len(analysis.by_series) > 1 else [*parts, compared])

    def _instructions(self) -> str:
        if not (text := self._model.document.instructions):
            return ""
        title = self._link(
            f"{'▾' if self._shows_instructions else '▸'} Instructions", self._fold_instructions
        )
        lines = text.splitlines() if self._shows_instructions else []
        names = names_of(self._model.document)
        body = (
            f'<p style="margin:0 0 {TIGHT}px 0">{as_html(of_prose(line, names))}</p>'
            for line in lines
        )
        return f'<p style="margin:{GAP}px 0"><b>{title}</b></p>{"".join(body)}'

    def _fold_instructions(self) -> None:
        self._shows_instructions = not self._shows_instructions
        self._follow()

    def _to_come(self, analysis: GraphAnalysis) -> str:
        """What a starter waits for, and what it will work out."""
        document, page = analysis.document, self._page()
        empty = (c for table in waiting_tables(document) for c in still_empty(document, table))
        wanted = listed(list(dict.fromkeys(column.name for column in empty)))
        link = self._link("open a data file…", self.fileWanted.emit)
        parts = [f"<p>Type or paste your readings of {html.escape(wanted)}, or {link}</p>"]
        if given := [f"{one.name} = {one.text}" for one in document.constants if one.picked]:
            parts.append(f"<p>It takes {html.escape(listed(given))}, from Data > Constants.</p>")
        for series in document.series_on(analysis.graph.id):
            offers = [self._offer(series.id, one) for one in standing_offers(analysis, series.id)]
            after = partial(self._after_line, series.id)
            parts.append(
                page.series(
                    list(questions_asked(analysis.by_series[series.id][0])), [], after, offers
                )
            )
        return "".join(parts)

    def _page(self) -> ResultPage:
        return ResultPage(self.font().pointSizeF(), muted(self).name())

    def _fold(self) -> None:
        self.is_unfolded = not self.is_unfolded
        self._settings.setValue("result/unfolded", self.is_unfolded)
        self._follow()

    def _ask_for_room(self) -> None:
        """A table of runs or of unknowns may need more width than the panel has."""
        shown, needed = self._selection.shown, 0
        if shown.unknowns or len(shown.series) > len(shown.by_series):
            spills = math.ceil(self.document().size().width()) - self.viewport().width()
            needed = min(_WIDEST, self.width() + spills + 20) if spills > 0 else self.width_needed
        if needed != self.width_needed:
            self.width_needed = needed
            self.widthChanged.emit()

    def _question(self, question: OpenQuestion) -> str:
        parts = [f"<b>{html.escape(question_text(question.doubt, question.name))}</b>"]
        for choice in question.choices:
            link = self._link(choice_words(choice), partial(self._answer, choice))
            parts.append(f"{link}<br>{html.escape(choice_values(choice))}")
        if advice := hint(question.doubt):
            parts.append(html.escape(advice))
        body = "".join(f'<p style="margin:0 0 7px 0">{part}</p>' for part in parts)
        cell = f'<td bgcolor="{_ASKING[is_dark(self)]}">{body}</td>'
        return (
            f'<table width="100%" cellpadding="8" style="margin-bottom:8px"><tr>{cell}</tr></table>'
        )

    def _welcome(self) -> str:
        if len(self._model.document.tables) > 1:
            return _WELCOME
        parts = []
        for place, (group, paths) in enumerate(examples().items()):
            if place != self._open_group:
                parts.append(f"<p>▸ {self._link(group, partial(self._show_group, place))}</p>")
                continue
            links = [
                self._link(example_name(p), partial(self.exampleChosen.emit, p)) for p in paths
            ]
            listed = f'<p style="margin:2px 0 0 18px">{"<br>".join(links)}</p>'
            parts.append(f'<p style="margin-bottom:0">▾ <b>{html.escape(group)}</b></p>{listed}')
        return f"{_WELCOME}<p>Or open an example:</p>{''.join(parts)}"

    def _show_group(self, place: int) -> None:
        self._open_group = place
        self._follow()

    def _scroll_to_series(self) -> None:
        if len(self._selection.shown.by_series) > 1 and not self.underMouse():
            self.scrollToAnchor(f"series{self._selection.series.id}")

    def _after_line(self, series_id: int, line: TextLine) -> str:
        if line.kind == "heading":
            number = self._model.analysis.document.find_series(series_id).number
            return f' &nbsp;<a name="series{series_id}"><small>series {number}</small></a>'
        return f" &nbsp;{self._offer(series_id, line.offer)}" if line.offer else ""

    def _offer(self, series_id: int, offer: Offer) -> str:
        return self._link(offer.words, partial(self.offerTaken.emit, series_id, offer))

    def _link(self, words: str, act: Callable[[], object]) -> str:
        self._links.append(act)
        text = html.escape(words).replace(" ", "&nbsp;" if len(words) < 20 else " ")
        return f'<a href="link:{len(self._links) - 1}">{text}</a>'

    def _follow_link(self, link: QUrl) -> None:
        self._links[int(link.path())]()

    def _answer(self, choice: Choice) -> None:
        self._model.apply("Answer", lambda _: choice.document)
