"""The two kinds of dialog: a question with buttons, and a form that checks itself as one types."""

import html
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QMessageBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from slopewise.document.document import Document
from slopewise.errors import Problem
from slopewise.gui.model import FitModel

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)


def tip(text: str) -> str:
    """A tooltip that shows `text` as it is, whatever markup it seems to hold."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def caption(text: str) -> str:
    """Text for a button or menu, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


def named(widget: W, name: str, tooltip: str = "") -> W:
    """Give a widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip)
    return widget


def tool(text: str, name: str, act: Callable[[], object]) -> QToolButton:
    button = named(QToolButton(), name, name)
    button.setText(text)
    button.clicked.connect(lambda: act())
    return button


def plain_label(text: str = "") -> QLabel:
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)


def ask(parent: QWidget, text: str, choices: Mapping[str, str], cancel: str = "Cancel") -> str:
    """The key of the button pressed, or "" for cancel. The first choice is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "Slopewise", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    role = QMessageBox.ButtonRole
    buttons = {
        key: box.addButton(caption(label), role.ActionRole) for key, label in choices.items()
    }
    box.setEscapeButton(box.addButton(cancel, role.RejectRole))
    box.setDefaultButton(next(iter(buttons.values())))
    run(box)
    return next((key for key, button in buttons.items() if button is box.clickedButton()), "")


def run(dialog: QDialog) -> bool:
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


class Form(QDialog):
    """Fields that make one edit. OK works only while the edit would."""

    def __init__(self, parent: QWidget, model: FitModel, title: str, hint: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(420)
        self._model = model
        self._check: Callable[[], None] = lambda: None
        self._fields: list[QWidget] = []
        self.rows = QFormLayout()
        self.message = plain_label()
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetMinimumSize)
        layout.addStrut(400)
        if hint:
            layout.addWidget(plain_label(hint))
        layout.addLayout(self.rows)
        layout.addWidget(self.message, 1)
        layout.addWidget(self.buttons)

    def text(self, label: str, value: str = "", example: str = "") -> QLineEdit:
        field = QLineEdit(value, placeholderText=example)
        field.textChanged.connect(self.changed)
        self.add(label, field)
        return field

    def choice(self, label: str, choices: Mapping[T, str], value: T) -> QComboBox:
        field = combo(choices, value)
        field.currentIndexChanged.connect(self.changed)
        self.add(label, field)
        return field

    def tick(self, label: str, *, value: bool) -> QCheckBox:
        field = QCheckBox(label)
        field.setChecked(value)
        field.toggled.connect(self.changed)
        self._fields.append(field)
        self.rows.addRow(field)
        return field

    def add(self, label: str, field: QWidget) -> None:
        field.setAccessibleName(label.replace("&", ""))
        self._fields.append(field)
        self.rows.addRow(label, field)

    def changed(self) -> None:
        self._check()

    def edit(
        self,
        step: str,
        edit: Callable[[Document], Document],
        preview: Callable[[Document], str] = lambda _: "",
    ) -> bool:
        """Show the form, and on OK make `edit`, which reads the fields, an undo step."""

        def check() -> None:
            try:
                message, fine = preview(edit(self._model.document)), True
            except Problem as problem:
                message, fine = str(problem), False
            self.message.setText(message)
            self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(fine)

        self._check = check
        check()
        for first, second in pairwise([*self._fields, *self.buttons.buttons()]):
            self.setTabOrder(first, second)
        self._fields[0].setFocus()
        accepted = run(self)
        self._check = lambda: None
        return accepted and self._model.apply(step, edit)


def combo(choices: Mapping[T, str], value: T) -> QComboBox:
    field = QComboBox()
    for key, label in choices.items():
        field.addItem(label, key)
    field.setCurrentIndex(max(0, field.findData(value)))
    return field
