"""A row of tabs with a + after them, above a view. A single tab is not shown."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from slopewise.gui.widgets.panels import TabBar
from slopewise.gui.widgets.widgets import caption, named, tip

_WIDEST_NAME = 160


class TabStrip(QWidget):
    chosen = Signal(int)
    """Emitted with the id of what a tab stands for, when that tab is chosen."""

    def __init__(self, view: QWidget, name: str, adding: str) -> None:
        super().__init__()
        self._tabs: Sequence[tuple[int, str]] = ()
        self.bar = named(TabBar(documentMode=True, expanding=False, drawBase=False), name)
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plus = named(QToolButton(autoRaise=True), adding, adding)
        self.plus.setText("+")
        self.plus.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row, layout = QHBoxLayout(), QVBoxLayout(self)
        row.addWidget(self.bar)
        row.addWidget(self.plus)
        row.addStretch()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(row)
        layout.addWidget(view, 1)
        self.bar.currentChanged.connect(lambda index: self.chosen.emit(self._tabs[index][0]))

    def show_tabs(self, tabs: Sequence[tuple[int, str]], current: int) -> None:
        """Show a tab for each (id, name), and select the id `current` without emitting `chosen`."""
        with QSignalBlocker(self.bar):
            if tabs != self._tabs:
                self._tabs = tabs
                while self.bar.count():
                    self.bar.removeTab(0)
                for _, name in tabs:
                    short = self.fontMetrics().elidedText(
                        name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME
                    )
                    self.bar.setTabToolTip(self.bar.addTab(caption(short)), tip(name))
                self.bar.setVisible(len(tabs) > 1)
            self.bar.setCurrentIndex([tab_id for tab_id, _ in tabs].index(current))

    def choose_next(self) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + 1) % self.bar.count())

    def choose_at(self, _bar: QWidget, position: QPoint) -> None:
        self.bar.setCurrentIndex(self.bar.tabAt(position))
