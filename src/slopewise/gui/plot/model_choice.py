"""The list of models: the usual ones, and the rest behind one entry."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu

from slopewise.document.model import models
from slopewise.gui.widgets.widgets import named

_USUAL = [
    ["line", "proportional", "poly2"],
    ["exponential", "exponential-offset", "growth", "power"],
    ["saturation", "logistic", "dose-response"],
    ["mean", "histogram", "none", "joined"],
]
_OTHERS = [
    ["gaussian", "lorentzian", "sine", "damped-sine"],
    [f"poly{degree}" for degree in range(3, 11)],
    ["plane", "curve"],
]
_OWN, _MORE = "", "more"


class ModelChoice(QComboBox):
    """A drop-down list of models, which emits `chosen` with the one that the student picks."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(maxVisibleItems=30)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        named(self, "Model", "What to fit")
        self.others = QMenu(self)
        for group in _USUAL:
            for text in group:
                self.addItem(_title(text), text)
            self.insertSeparator(self.count())
        self.addItem("Your own formula…", _OWN)
        self.addItem("More models…", _MORE)
        self._usual, self._shown = self.count(), 0
        for group in _OTHERS:
            self.others.addSeparator()
            for text in group:
                self.others.addAction(_title(text), partial(self._choose, text))
        self.view().setMinimumWidth(self.sizeHint().width())
        self.activated.connect(lambda: self._choose(self.currentData()))

    def show_model(self, model: models.Model) -> None:
        """Show `model` as the current one. A less usual one is listed only while it is in use."""
        text = _OWN if isinstance(model, models.Custom) else model.text
        text = "histogram" if isinstance(model, models.Histogram) else text
        if self.itemData(self._usual) != text:
            self.removeItem(self._usual)
        if self.findData(text) < 0:
            self.addItem(_title(text), text)
        self._shown = self.findData(text)
        self.setCurrentIndex(self._shown)

    def _choose(self, text: str) -> None:
        if text == _MORE:
            self.others.popup(self.mapToGlobal(self.rect().bottomLeft()))
        else:
            self.chosen.emit(models.from_text(text))
        self.setCurrentIndex(self._shown)  # its form may have been cancelled


def _title(text: str) -> str:
    return "Plane (several x)…" if text == "plane" else models.from_text(text).title
