"""The strip beneath the window that says what was skipped, assumed or refused."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QStyle, QToolButton

from slopewise.gui.widgets.style import GAP, MARGIN, TIGHT
from slopewise.gui.widgets.widgets import caption, named, plain_label, tip

_NOTE, _WARNING = QColor(0, 114, 178, 41), QColor(213, 94, 0, 41)
Offers = Mapping[str, Callable[[], object]]
"""The buttons of a notice, as what each label does. One that returns True clears the notice."""


class NoticeBar(QFrame):
    left = Signal()
    """Emitted when the bar is about to hide while it has the focus."""

    def __init__(self) -> None:
        super().__init__()
        self._tint, self._is_passing = _NOTE, False
        self.label = plain_label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons: list[QPushButton] = []
        close = named(QToolButton(autoRaise=True), "Dismiss notice", "Dismiss")
        close.setIcon(self.style().standardIcon(QStyle.StandardPixmap.SP_TitleBarCloseButton))
        close.clicked.connect(self.clear)
        self.setFocusProxy(close)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(MARGIN, TIGHT, GAP, TIGHT)
        self._row.addWidget(self.label, 1)
        self._row.addWidget(close)
        self.hide()

    def say(self, text: str, offers: Offers | None = None, tint: QColor = _NOTE) -> None:
        """Show a notice in place of the last one, with a button for each offer."""
        self.clear()
        self._tint = tint
        self.label.setText(text if len(text) < 420 else text[:400] + "…")
        self.label.setToolTip(tip(text[:3000]))
        for label, act in (offers or {}).items():
            button = QPushButton(caption(label))
            self._buttons.append(button)
            button.clicked.connect(lambda _=False, act=act: self._take(act))
            self._row.insertWidget(self._row.count() - 1, button)
        self.setVisible(bool(text))

    def warn(self, text: str, offers: Offers | None = None) -> None:
        self.say(text, offers, _WARNING)

    def refuse(self, text: str) -> None:
        """Show a warning that lasts only until the next edit."""
        self.warn(text)
        self._is_passing = True

    def hint(self, text: str) -> None:
        """Show a note on what to do next, which lasts only until the next edit."""
        self.say(text)
        self._is_passing = True

    def drop_if_passing(self) -> None:
        """Clear the notice if it is a refusal or a hint."""
        if self._is_passing:
            self.clear()

    def take_back(self, words: str) -> None:
        """Clear the notice if it contains these words, since they no longer hold."""
        if words in self.label.text():
            self.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the tint by hand, as a style sheet would keep the text's colour in a new theme."""
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._tint)

    def _take(self, act: Callable[[], object]) -> None:
        """Carry out an offer, and clear the notice if it returns True."""
        if act() is True:
            self.clear()

    def clear(self) -> None:
        if (focus := self.window().focusWidget()) and self.isAncestorOf(focus):
            self.left.emit()
        while self._buttons:
            button = self._buttons.pop()
            button.hide()
            button.deleteLater()
        self._is_passing = False
        self.label.clear()
        self.hide()
