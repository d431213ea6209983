"""The strip beneath the window that says what was skipped, assumed or refused."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QStyle, QToolButton

from slopewise.gui.widgets.style import GAP, MARGIN, TIGHT
from slopewise.gui.widgets.widgets import caption, named, plain_label, tip

_NOTE, _WARNING = QColor(0, 114, 178, 41), QColor(213, 94, 0, 41)
Offers = Mapping[str, Callable[[], object]]


class NoticeBar(QFrame):
    left = Signal()
    """The bar had the focus, and is going."""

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
        self.clear()
        self._tint = tint
        self.label.setText(text if len(text) < 420 else text[:400] + "…")
        self.label.setToolTip(tip(text[:3000]))
        for label, act in (offers or {}).items():
            self._buttons.append(button := QPushButton(caption(label)))
            button.clicked.connect(lambda _=False, act=act: self._take(act))
            self._row.insertWidget(self._row.count() - 1, button)
        self.setVisible(bool(text))

    def warn(self, text: str, offers: Offers | None = None) -> None:
        self.say(text, offers, _WARNING)

    def refuse(self, text: str) -> None:
        """A warning that holds only until the next edit."""
        self.warn(text)
        self._is_passing = True

    def hint(self, text: str) -> None:
        """Likewise, for what to do next."""
        self.say(text)
        self._is_passing = True

    def drop_if_passing(self) -> None:
        if self._is_passing:
            self.clear()

    def take_back(self, words: str) -> None:
        """Drop the notice if it has them, since they no longer hold."""
        if words in self.label.text():
            self.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A style sheet would keep the text in its old colour when the theme changes."""
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._tint)

    def _take(self, act: Callable[[], object]) -> None:
        """An offer that returns True has made the notice out of date."""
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
