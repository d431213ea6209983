"""A field for a formula, which completes names as they are typed."""

import re
from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit

from slopewise.document.model.constants import PHYSICAL
from slopewise.gui.widgets.widgets import combo
from slopewise.maths.formulas.formula import spell
from slopewise.maths.formulas.functions import ROW
from slopewise.presentation.wording.functions import IN_ANY_FORMULA, WITH_A_TABLE

_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


class FormulaField(QLineEdit):
    def __init__(
        self,
        text: str,
        example: str,
        names: Callable[[], Iterable[str]],
        functions: Mapping[str, str] = WITH_A_TABLE | IN_ANY_FORMULA,
    ) -> None:
        """`functions` says what each does, by how it is written."""
        super().__init__(text, placeholderText=example)
        self._functions = functions
        self._names, self._start = names, 0
        self._words = QStringListModel(self)
        self.suggestions = QCompleter(self._words, self)
        self.suggestions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.suggestions.setWidget(self)
        self.suggestions.activated.connect(self._complete)
        self.textEdited.connect(self._suggest)
        self.setToolTip("Use + - * / ^, brackets, pi, names and functions")

    def function_list(self) -> QComboBox:
        """A list of all the functions. The one that is picked is typed in."""
        listed = {usage: f"{usage}    {words}" for usage, words in self._functions.items()}
        field = combo({"": "Insert a function…"} | listed, "")
        field.setMaxVisibleItems(22)

        def insert() -> None:
            self.insert(_opening(field.currentData()))
            field.setCurrentIndex(0)
            self.setFocus()
            self.deselect()

        field.activated.connect(insert)
        return field

    def event(self, event: QEvent) -> bool:
        """Enter takes a suggestion only if one has been picked, and Tab takes the first."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            popup, key = self.suggestions.popup(), event.key()
            if popup and popup.isVisible() and key in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
                picked = popup.selectionModel().hasSelection() and popup.currentIndex().data()
                popup.hide()
                if key == Qt.Key.Key_Tab or (key in _ENTER and picked):
                    self._complete(picked or self._words.stringList()[0])
                if key not in _ENTER or picked:
                    return True
        return super().event(event)

    def _suggest(self) -> None:
        before = self.text()[: self.cursorPosition()]
        word = re.search(r'"?(?<![\w.])[^\W\d][\w ]*$', before)
        typed, names = word[0].lstrip('"') if word else "", list(self._names())
        words = [spell(name) for name in names if name.lower().startswith(typed.lower())]
        openings = dict.fromkeys(map(_opening, self._functions))
        words += [opening for opening in openings if opening.startswith(typed)]
        if word and words and typed.strip() not in (*names, *PHYSICAL, "pi", ROW):
            self._start = word.start()
            self._words.setStringList(words[:30])
            self.suggestions.complete()
        elif popup := self.suggestions.popup():
            popup.hide()

    def _complete(self, word: str) -> None:
        self.setSelection(self._start, self.cursorPosition() - self._start)
        self.insert(word)
        if popup := self.suggestions.popup():
            popup.hide()


def _opening(usage: str) -> str:
    """`max(` for `max(y)`."""
    return "".join(usage.partition("(")[:2])
