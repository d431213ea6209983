"""The plot with its controls above and its key below."""

import html
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from slopewise.document import models
from slopewise.document.edits.series import choose_columns, choose_table, swap_axes
from slopewise.document.runs import other_runs_columns, shared_names_of
from slopewise.gui.plot.canvas import is_dark
from slopewise.gui.plot.model_choice import ModelChoice
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.state.command_ids import Id
from slopewise.gui.state.commands import Command
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.widgets import named, tool
from slopewise.presentation.scene.scene import Bars, Key, Markers

_GLYPHS = {
    "circle": "●",
    "square": "■",
    "triangle": "▲",
    "wedge": "▼",
    "diamond": "◆",
    "hexagon": "⬢",
}


class PlotPane(QWidget):
    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__()
        self._model, self._selection = model, selection
        self.plot = PlotView(model, selection)
        self.y_choice = _Choice("y column", "The column to plot upwards")
        self.x_choice = _Choice("x column", "The column to plot across")
        self.model_choice = ModelChoice()
        self.series_choice = _Choice("Series", "The series that the controls act on")
        self.table_choice = _Choice("Table of the series", "The table that this series comes from")
        self.table_choice.setMaximumWidth(120)
        self.swap_button = tool("⇄", "Swap x and y", self.swap)
        self.fit_button = tool("Back to fit", "Show all the points again", self.plot.back_to_fit)
        self.key = named(QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText), "Legend")
        self.key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        controls = QHBoxLayout()
        controls.addWidget(self.series_choice)
        controls.addWidget(self.table_choice)
        self._x_label = QLabel("&x")
        for label, choice in ((QLabel("&y"), self.y_choice), (self._x_label, self.x_choice)):
            choice.activated.connect(partial(self._choose, choice))
            label.setBuddy(choice)
            controls.addWidget(label)
            controls.addWidget(choice)
        controls.addWidget(self.swap_button)
        controls.addWidget(self.model_choice)
        controls.addStretch()
        controls.addWidget(self.fit_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 4, 4)
        layout.addLayout(controls)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.key)
        self.series_choice.activated.connect(self._choose_series)
        self.table_choice.activated.connect(self._choose_table)
        selection.seriesChanged.connect(self._follow)
        model.documentChanged.connect(self._follow)
        self.plot.redrawn.connect(self._show_key)
        self._follow()
        self._show_key()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show_key()

    def commands(self) -> list[Command]:
        return [Command(Id.SWAP, "Swap &x and y", self.swap)]

    def swap(self) -> None:
        self._model.apply("Swap x and y", partial(swap_axes, series_id=self._selection.series.id))

    def _choose_series(self) -> None:
        self._selection.select_series(self.series_choice.currentData())

    def _choose_table(self) -> None:
        series_id, table_id = self._selection.series.id, self.table_choice.currentData()
        self._model.apply("Choose table", lambda d: choose_table(d, series_id, table_id))

    def _choose(self, choice: QComboBox, _index: int) -> None:
        series = self._selection.series
        x, y = self.x_choice.currentData(), self.y_choice.currentData()
        if x == y:
            self.swap()
            return
        xs = (x, *(other for other in series.x[1:] if other not in (x, y)))
        step = "Choose x" if choice is self.x_choice else "Choose y"
        self._model.apply(step, partial(choose_columns, series_id=series.id, x=xs, y=y))

    def _follow(self) -> None:
        document, series = self._model.document, self._selection.series
        names = shared_names_of(document, series)
        others = other_runs_columns(series) - {*series.x, series.y}
        columns = [
            (c.id, names.get(c.id) or c.name)
            for c in document.table(series.table).columns
            if c.id not in others
        ]
        self.x_choice.offer(columns, series.x[0])
        self.y_choice.offer(columns, series.y)
        self.model_choice.show_model(series.model)
        binned = isinstance(series.model, models.Histogram)
        for control in (self._x_label, self.x_choice, self.swap_button):
            control.setHidden(binned or series.model == models.Mean(unasked=True))
        on_graph = document.series_on(series.graph)
        self.series_choice.offer(
            [(s.id, s.name or f"Series {s.number}") for s in on_graph], series.id
        )
        self.table_choice.offer([(table.id, table.name) for table in document.tables], series.table)
        self.table_choice.setVisible(len(document.tables) > 1 and not series.has_runs)

    def _show_key(self) -> None:
        self.fit_button.setVisible(self.plot.zoom is not None)
        entries = [_entry(key, is_dark(self)) for key in self.plot.picture.legend]
        self.key.setText(" &nbsp;&nbsp; ".join(entries) or "&nbsp;")


def _entry(key: Key, dark: bool) -> str:
    label, item = html.escape(key.label).replace(" ", "&nbsp;"), key.sample
    if item is None:
        return label
    if isinstance(item, Markers):
        hollow = "□" if item.style.shape == "square" else "○"
        glyph = hollow if item.style.hollow else _GLYPHS[item.style.shape]
    elif isinstance(item, Bars):
        glyph = "⌶" if item.caps else "┃"
    else:
        glyph = "▒" if item.filled else "╍╍" if item.style.dash else "━━"
    return f'<span style="color:{item.style.ink[dark]}">{glyph}</span>&nbsp;{label}'


class _Choice(QComboBox):
    """Of things by id and name. It is hidden while there is only one."""

    def __init__(self, name: str, tooltip: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        named(self, name, tooltip)
        self.setMinimumWidth(84)
        self.setMaximumWidth(170)
        self._offered: list[tuple[int, str]] = []

    def offer(self, choices: list[tuple[int, str]], chosen: int) -> None:
        if choices != self._offered:
            self._offered = choices
            self.clear()
            for choice_id, name in choices:
                self.addItem(name, choice_id)
            self.view().setMinimumWidth(min(500, self.view().sizeHintForColumn(0) + 30))
            self.setHidden(len(choices) == 1)
        self.setCurrentIndex(self.findData(chosen))
