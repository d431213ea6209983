"""The plot with its controls above and its key below."""

import html
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from slopewise.document import edits
from slopewise.document.cells import numbers
from slopewise.document.checks import check_limits
from slopewise.document.document import Document, Layer, Limits
from slopewise.document.models import TITLES
from slopewise.gui.plot.canvas import is_dark
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.form import Form
from slopewise.gui.widgets.widgets import combo, named, tool
from slopewise.presentation.scene.scene import Bars, Key, Markers

_MODELS = TITLES | {"plane": "Plane (several x)…", "": "Your own formula…"}
LAYER_NAMES: dict[Layer, str] = {
    "points": "&Points",
    "errors": "&Error bars",
    "line": "&Line",
    "mean": "&Mean point",
    "bars": "Residual &bars",
    "residuals": "&Residual panel",
    "legend": "Le&gend",
}
_GLYPHS = {
    "circle": "●",
    "square": "■",
    "triangle": "▲",
    "wedge": "▼",
    "diamond": "◆",
    "hexagon": "⬢",
}


class PlotPane(QWidget):
    modelChosen = Signal(str)

    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__()
        self._model, self._selection = model, selection
        self._names: list[tuple[int, str]] = []
        self.plot = PlotView(model, selection)
        self.y_choice = named(QComboBox(), "y column", "The column to plot upwards")
        self.x_choice = named(QComboBox(), "x column", "The column to plot across")
        self.model_choice = named(combo(_MODELS, "line"), "Model", "What to fit")
        self.model_choice.setMaxVisibleItems(len(_MODELS) + 3)
        for first in ("poly2", "plane", ""):
            self.model_choice.insertSeparator(self.model_choice.findData(first))
        self.series_choice = named(QComboBox(), "Series", "The series that the controls act on")
        self.swap_button = tool("⇄", "Swap x and y", self.swap)
        self.fit_button = tool("Back to fit", "Show all the points again", self.plot.back_to_fit)
        self.key = named(QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText), "Legend")
        self.key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        controls = QHBoxLayout()
        controls.addWidget(self.series_choice)
        for name, choice in (("&y", self.y_choice), ("&x", self.x_choice)):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            choice.setMinimumWidth(70)
            choice.setMaximumWidth(170)
            choice.activated.connect(partial(self._choose, choice))
            label = QLabel(name)
            label.setBuddy(choice)
            controls.addWidget(label)
            controls.addWidget(choice)
        self.model_choice.setMinimumWidth(110)
        self.model_choice.view().setMinimumWidth(self.model_choice.sizeHint().width())
        controls.addWidget(self.swap_button)
        controls.addWidget(self.model_choice)
        controls.addStretch()
        controls.addWidget(self.fit_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 4, 4)
        layout.addLayout(controls)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.key)
        self.model_choice.activated.connect(self._choose_model)
        self.series_choice.activated.connect(selection.select_series)
        selection.seriesChanged.connect(self._follow)
        model.documentChanged.connect(self._follow)
        self.plot.redrawn.connect(self._show_key)
        self.series_choice.hide()
        self._follow()
        self._show_key()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show_key()

    def swap(self) -> None:
        series, index = self._selection.series, self._selection.index
        edit = partial(
            edits.choose_columns, index=index, x=(series.y, *series.x[1:]), y=series.x[0]
        )
        self._model.apply("Swap x and y", edit)

    def toggle_layer(self, layer: Layer) -> None:
        hidden = self._model.document.display.hidden ^ {layer}
        step = (
            f"{'Hide' if layer in hidden else 'Show'} {LAYER_NAMES[layer].replace('&', '').lower()}"
        )
        self._model.apply(step, partial(edits.change_display, hidden=hidden))

    def toggle(self, setting: str, step: str) -> None:
        value = not getattr(self._model.document.display, setting)
        self._model.apply(step, lambda document: edits.change_display(document, **{setting: value}))

    def set_limits(self) -> None:
        form = Form(self, self._model, "Axis limits", "An empty limit follows the data.")
        display = self._model.document.display
        fields = [
            form.text(f"{axis} {end}", "" if value is None else f"{value:.15g}", "automatic")
            for axis, limits in (("x", display.x_limits), ("y", display.y_limits))
            for end, value in zip(("from", "to"), limits, strict=True)
        ]

        def edit(document: Document) -> Document:
            x, y = (_limits(fields[i].text(), fields[i + 1].text()) for i in (0, 2))
            return edits.change_display(document, x_limits=x, y_limits=y)

        form.edit("Axis limits", edit)

    def _choose(self, choice: QComboBox, _index: int) -> None:
        series, index = self._selection.series, self._selection.index
        x, y = self.x_choice.currentData(), self.y_choice.currentData()
        if x == y:
            self.swap()
            return
        xs = (x, *(other for other in series.x[1:] if other not in (x, y)))
        step = "Choose x" if choice is self.x_choice else "Choose y"
        self._model.apply(step, partial(edits.choose_columns, index=index, x=xs, y=y))

    def _choose_model(self) -> None:
        self.modelChosen.emit(self.model_choice.currentData())
        self._follow()  # its form may have been cancelled

    def _follow(self) -> None:
        document, series = self._model.document, self._selection.series
        names = [(column.id, column.name) for column in document.columns]
        for choice, chosen in ((self.x_choice, series.x[0]), (self.y_choice, series.y)):
            if names != self._names:
                choice.clear()
                for column_id, name in names:
                    choice.addItem(name, column_id)
                choice.view().setMinimumWidth(min(500, choice.view().sizeHintForColumn(0) + 30))
            choice.setCurrentIndex(choice.findData(chosen))
        self._names = names
        model = series.model if series.model in TITLES else ""
        self.model_choice.setCurrentIndex(self.model_choice.findData(model))
        if self.series_choice.count() != len(document.series):
            self.series_choice.clear()
            self.series_choice.addItems([f"Series {i + 1}" for i in range(len(document.series))])
        if self.series_choice.isHidden() != (len(document.series) == 1):
            self.series_choice.setHidden(len(document.series) == 1)
        self.series_choice.setCurrentIndex(self._selection.index)

    def _show_key(self) -> None:
        self.fit_button.setVisible(self.plot.zoom is not None)
        entries = [_entry(key, is_dark(self)) for key in self.plot.picture.legend]
        self.key.setText(" &nbsp;&nbsp; ".join(entries) or "&nbsp;")


def _entry(key: Key, dark: bool) -> str:
    label, item = html.escape(key.label).replace(" ", "&nbsp;"), key.sample
    if item is None:
        return label
    if isinstance(item, Markers):
        glyph = "○" if item.style.hollow else _GLYPHS[item.style.shape]
    elif isinstance(item, Bars):
        glyph = "⌶" if item.caps else "┃"
    else:
        glyph = "▒" if item.filled else "╍╍" if item.style.dash else "━━"
    return f'<span style="color:{item.style.ink[dark]}">{glyph}</span>&nbsp;{label}'


def _limits(low: str, high: str) -> Limits:
    start, end = (numbers.typed_number(text) if text.strip() else None for text in (low, high))
    return check_limits((start, end))
