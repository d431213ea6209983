"""Small things that dialogs and panels share: plain text, named widgets, and questions."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QLabel,
    QMessageBox,
    QToolButton,
    QWidget,
)

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)


def tip(text: str) -> str:
    """Return a tooltip that shows `text` as it is, whatever markup it seems to hold."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def caption(text: str) -> str:
    """Escape text for a button or menu, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


def named(widget: W, name: str, tooltip: str = "") -> W:
    """Give a widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip)
    return widget


def tool(text: str, name: str, act: Callable[[], object]) -> QToolButton:
    """Return a tool button that shows `text`, has `name` as its tooltip, and calls `act`."""
    button = named(QToolButton(), name, name)
    button.setText(text)
    button.clicked.connect(lambda: act())
    return button


def plain_label(text: str = "") -> QLabel:
    """Return a label that wraps its text and never reads it as markup."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)


def ask(parent: QWidget, text: str, choices: Mapping[str, str], cancel: str = "Cancel") -> str:
    """Ask a question, and return the key of the choice that is pressed, or "" for cancel.

    `choices` maps each key to its button's label, and the first is the default.
    """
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
    """Show a modal dialog, have it deleted afterwards, and return whether it was accepted."""
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def combo(choices: Mapping[T, str], value: T) -> QComboBox:
    """Return a drop-down list of labels by key, set to the key `value` or else to the first."""
    field = QComboBox()
    for key, label in choices.items():
        field.addItem(label, key)
    field.setCurrentIndex(max(0, field.findData(value)))
    return field


def tick(text: str, *, on: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(on)
    return box
