"""A dialog of fields that make one edit, checked and previewed as the student types."""

import html
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from slopewise.analysis.editing.apply_edit import edited
from slopewise.document.cells.numbers import typed_number
from slopewise.document.edits import Edit
from slopewise.document.model.document import Document
from slopewise.errors import Problem, Unfinished
from slopewise.gui.state.model import FitModel
from slopewise.gui.widgets.style import muted
from slopewise.gui.widgets.widgets import combo, plain_label, run
from slopewise.maths.formulas.formula import Mistake
from slopewise.presentation.wording.sentence import localised

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)
_Button = QDialogButtonBox.StandardButton


class Form(QDialog):
    """OK works only while the edit would."""

    def __init__(
        self,
        parent: QWidget,
        model: FitModel,
        title: str,
        hint: str = "",
        lines: int = 4,
        width: int = 76,
    ) -> None:
        """`lines` are kept free for its message, and its `width` is in characters."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self._model = model
        self._check: Callable[[], None] = lambda: None
        self._fields: list[QWidget] = []
        self.rows = QFormLayout()
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.message = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.message.setMinimumHeight(lines * self.fontMetrics().lineSpacing())
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.body = QVBoxLayout(self)
        self.body.addStrut(width * self.fontMetrics().averageCharWidth())
        if hint:
            self.body.addWidget(plain_label(hint))
        self.body.addLayout(self.rows)
        self.body.addWidget(self.message, 1)
        self.body.addWidget(self.buttons)

    def text(self, label: str, value: str = "", example: str = "") -> QLineEdit:
        return self.add(label, QLineEdit(value, placeholderText=example))

    def number(self, label: str, value: float | None) -> Callable[[], float | None]:
        """A field that may be left to be automatic, as a function that reads it."""
        field = self.text(label, "" if value is None else f"{value:.15g}", "automatic")
        field.selectAll()
        return lambda: typed_number(field.text()) if field.text().strip() else None

    def choice(self, label: str, choices: Mapping[T, str], value: T) -> QComboBox:
        return self.add(label, combo(choices, value))

    def add(self, label: str, field: W) -> W:
        field.setAccessibleName(label.replace("&", ""))
        self.rows.addRow(label, field)
        return self.watch(field)

    def beside(self, label: str, fields: Sequence[QWidget]) -> None:
        row = QHBoxLayout()
        for field in fields:
            row.addWidget(self.watch(field))
        self.rows.addRow(label, row)

    def scroll_rows(self) -> None:
        """For a form that may have more rows than the screen has room for."""
        area, place = QScrollArea(widgetResizable=True), self.body.indexOf(self.rows)
        area.setFrameShape(QScrollArea.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.body.removeItem(self.rows)
        self.rows.setParent(None)
        area.setWidget(page := QWidget())
        page.setLayout(self.rows)
        self.body.insertWidget(place, area, 9)

    def stand_clear_of(self, view: QWidget) -> None:
        """At the right edge of its window, so that the view shows what the form does."""
        self.adjustSize()
        corner = view.window().geometry().topRight()
        self.move(corner.x() - self.width(), view.mapToGlobal(QPoint()).y())

    def watch(self, field: W) -> W:
        """Check the form whenever this field changes."""
        self._fields.append(field)
        if isinstance(field, QComboBox):
            field.currentTextChanged.connect(self.changed)
        elif isinstance(field, QCheckBox):
            field.toggled.connect(self.changed)
        elif hasattr(field, "textChanged"):
            field.textChanged.connect(self.changed)
        return field

    def button(self, text: str, act: Callable[[], object]) -> None:
        button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ResetRole)
        button.setAutoDefault(False)
        button.clicked.connect(lambda: act())
        button.clicked.connect(self.changed)

    def removable(self, step: str, edit: Edit) -> None:
        def remove() -> None:
            self._check = lambda: None
            self._model.apply(step, edit)
            self.reject()

        self.button("Remove", remove)

    def changed(self) -> None:
        self._check()

    def edit(
        self, step: str, edit: Edit, preview: Callable[[Document], str] = lambda _: ""
    ) -> bool:
        """Show the form, and on OK make `edit`, which reads the fields, an undo step."""

        def check(*, at_first: bool = False) -> None:
            try:
                after = edited(self._model.document, edit, self._model.latest)
                message, fine = html.escape(localised(preview(after), after.conventions)), True
            except Unfinished as hint:
                text = html.escape(str(hint))
                message, fine = f'<span style="color:{muted(self).name()}">{text}</span>', False
            except Problem as problem:
                is_blank = at_first and not any(map(QLineEdit.text, self.findChildren(QLineEdit)))
                message, fine = "" if is_blank else _pointed_at(problem), False
            self.message.setText(message.replace("\n", "<br>"))
            self.buttons.button(_Button.Ok).setEnabled(fine)
            self.resize(self.width(), max(self.height(), self.body.heightForWidth(self.width())))

        self.adjustSize()
        self._check = check
        check(at_first=True)
        for first, second in pairwise([*self._fields, *self.buttons.buttons()]):
            self.setTabOrder(first, second)
        (self.focusWidget() or [*self._fields, self.buttons][0]).setFocus()
        accepted = run(self)
        self._check = lambda: None
        return accepted and self._model.apply(step, edit)


def _pointed_at(problem: Problem) -> str:
    message = html.escape(str(problem))
    if not isinstance(problem, Mistake) or not problem.formula.strip():
        return message
    text, start, stop = problem.formula, problem.start, problem.stop
    before, here, after = map(html.escape, (text[:start][-30:], text[start:stop], text[stop:][:30]))
    mark = f'<span style="background:#d55e00; color:white">{here or "&nbsp;&nbsp;"}</span>'
    return f"<tt>{before}{mark}{after}</tt><br>{message}"
