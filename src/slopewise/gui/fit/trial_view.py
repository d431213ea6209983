"""The panel for trying one's own line: its fields, and its sum of squares in three parts."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from slopewise.document.cells.numbers import typed_number
from slopewise.errors import Problem
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.widgets import named, plain_label
from slopewise.presentation.plots.trial_plot import part_names, sum_name
from slopewise.presentation.wording.equations import equation, line_equation
from slopewise.presentation.wording.rounding import number
from slopewise.structs import replace

_HINT = (
    "Make the sum as small as you can. Drag near an end "
    "of the line to tilt it, and near the middle "
    "to shift it. On the plot, the arrow keys do the same."
)


class TrialView(QWidget):
    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__()
        self._model, self._selection = model, selection
        self.equation = plain_label()
        self.total = plain_label()
        self.best = plain_label()
        bold = QFont()
        bold.setBold(True)
        for label in (self.equation, self.total):
            label.setFont(bold)
        self.slope = named(QLineEdit(), "Slope")
        self.height_field = named(QLineEdit(), "Height above the mean point")
        self.squares = QCheckBox("Draw the s&quares")
        self.reveal = QCheckBox("Show the &best line")
        done = QPushButton("Done")
        fields, parts, layout = QFormLayout(), QGridLayout(), QVBoxLayout(self)
        fields.addRow("Slope m", self.slope)
        fields.addRow("Height E above the mean point", self.height_field)
        self.parts = [
            (plain_label(), QLabel(), QProgressBar(textVisible=False, maximum=1000))
            for _ in range(3)
        ]
        for i, (name, value, bar) in enumerate(self.parts):
            bar.setFixedHeight(8)
            value.setMinimumWidth(90)
            value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
            parts.addWidget(name, 2 * i, 0)
            parts.addWidget(value, 2 * i, 1)
            parts.addWidget(named(bar, "Share of the sum"), 2 * i + 1, 0, 1, 2)
        parts.setColumnStretch(0, 1)
        layout.addWidget(plain_label(_HINT))
        layout.addLayout(fields)
        layout.addWidget(self.equation)
        layout.addWidget(self.total)
        layout.addLayout(parts)
        for widget in (self.squares, self.reveal, self.best):
            layout.addWidget(widget)
        layout.addStretch()
        layout.addWidget(done, alignment=Qt.AlignmentFlag.AlignRight)
        self.setFocusProxy(self.slope)
        self.slope.textEdited.connect(self._setter("slope", typed_number))
        self.height_field.textEdited.connect(self._setter("height", typed_number))
        self.squares.clicked.connect(self._setter("squares", bool))
        self.reveal.clicked.connect(self._setter("revealed", bool))
        done.clicked.connect(lambda: selection.try_line(None))
        selection.trialChanged.connect(self._follow)
        model.fitChanged.connect(self._follow)

    def _setter(self, field: str, read: Callable[[Any], Any]) -> Callable[[Any], None]:
        def change(value: Any) -> None:
            with suppress(Problem):  # half typed
                if self._selection.trial:
                    self._selection.try_line(replace(self._selection.trial, **{field: read(value)}))

        return change

    def _follow(self) -> None:
        trial, outcome = self._selection.trial, self._selection.outcome
        sums = self._selection.sums if trial else None
        if not trial or not sums:
            return
        parts = sums.parts(trial)
        for field, value in ((self.slope, trial.slope), (self.height_field, trial.height)):
            if not field.hasFocus():
                field.setText(f"{value:.5g}")
        self.squares.setChecked(trial.squares)
        self.reveal.setChecked(trial.revealed)
        self.equation.setText(line_equation(outcome.fitted, sums.line(trial)))
        self.total.setText(f"Its {sum_name(outcome.solved)} is {number(sum(parts))}")
        for (name, value_label, bar), words, part in zip(
            self.parts, part_names(outcome.solved), parts, strict=True
        ):
            name.setText("\n".join(filter(None, words)))
            value_label.setText(number(part))
            bar.setValue(round(1000 * part / sum(parts)) if 0 < sum(parts) < float("inf") else 0)
        best = equation(outcome, self._model.document.conventions.rounding).headline
        self.best.setText(f"The best line is {best}." if trial.revealed else "")
