"""What goes into the report. It is kept with the project."""

from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit

from slopewise.analysis.fits.points import Solved
from slopewise.document.edits.figure import set_report
from slopewise.document.model.document import Document, ReportSpec
from slopewise.files.export.formats import REPORT_FORMATS
from slopewise.gui.forms.form import Form
from slopewise.gui.state.workspace import Workspace
from slopewise.presentation.working.pages import routes
from slopewise.presentation.working.route_names import RouteName

_ANY_ROUTE = "Sample calculations"
_ID = Qt.ItemDataRole.UserRole
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def ask_for_report(space: Workspace, usual_title: str, usual_format: str) -> str:
    """Ask what goes into the report and store it. Return the chosen format, or "" if cancelled."""
    document, shown = space.model.document, space.selection.shown
    old, form = document.report, Form(space.window, space.model, "Export report", lines=0)
    title = form.text("&Title", old.title, usual_title)
    names = form.text("&Names", old.names, "yours, and your partner's")
    day = form.text("&Date", old.date, date.today().isoformat())
    introduction = form.add("&Introduction", _paragraphs(old.introduction))
    conclusion = form.add("&Conclusion", _paragraphs(old.conclusion))
    parts = form.add("Inc&lude", _parts(document))
    parts.itemChanged.connect(form.changed)
    solved = [outcome for outcome in shown.series if isinstance(outcome.fitted, Solved)]
    offered = [name for outcome in solved[:12] for name in routes(shown, outcome)]
    ways: dict[str | None, str] = {None: "None"}
    ways |= {name.id: name.value for name in offered} or {"": _ANY_ROUTE}
    titles = {name.id: name.value for name in RouteName}
    ways.setdefault(old.route, titles.get(old.route or "", _ANY_ROUTE))
    route = form.choice("&Working", ways, old.route)
    kind = form.choice("&Format", REPORT_FORMATS, usual_format)

    def edit(document: Document) -> Document:
        items = map(parts.item, range(parts.count()))
        report = ReportSpec(
            title=title.text().strip(),
            names=names.text().strip(),
            date=day.text().strip(),
            introduction=introduction.toPlainText().strip(),
            conclusion=conclusion.toPlainText().strip(),
            omitted=frozenset(item.data(_ID) for item in items if item.checkState() != _TICKED),
            route=route.currentData(),
        )
        return set_report(document, report)

    return str(kind.currentData()) if form.edit("Report", edit) else ""


def _paragraphs(text: str) -> QPlainTextEdit:
    field = QPlainTextEdit(text, tabChangesFocus=True, placeholderText="your own words, if any")
    field.setFixedHeight(5 * field.fontMetrics().lineSpacing())
    return field


def _parts(document: Document) -> QListWidget:
    field = QListWidget()
    parts = [(table.id, f"Table: {table.name}") for table in document.tables]
    parts += [(graph.id, f"Graph: {graph.name}") for graph in document.graphs]
    for part_id, words in parts:
        item = QListWidgetItem(words, field)
        item.setData(_ID, part_id)
        item.setCheckState(_UNTICKED if part_id in document.report.omitted else _TICKED)
    field.setFixedHeight(min(6, len(parts)) * field.sizeHintForRow(0) + 8)
    return field
