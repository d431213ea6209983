"""The form for a model with choices: a plane's columns, a typed formula, starting values."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QLineEdit, QListWidget, QWidget

from slopewise.analysis.fits.solvers import MOST_PARAMETERS, curve_solver
from slopewise.document.cells import numbers
from slopewise.document.edits.series import choose_model
from slopewise.document.model import models
from slopewise.document.model.document import Document
from slopewise.document.model.models import Start
from slopewise.document.model.series import Series
from slopewise.errors import Problem
from slopewise.gui.forms.form import Form
from slopewise.gui.forms.formula_field import FormulaField
from slopewise.gui.plot.canvas import Canvas
from slopewise.gui.state.model import FitModel
from slopewise.gui.widgets.widgets import named
from slopewise.maths.formulas.doubt import Doubt
from slopewise.presentation.plots.start_plot import points_alone, starting_curve
from slopewise.presentation.scene.scene import Scene
from slopewise.presentation.wording.functions import IN_ANY_FORMULA
from slopewise.presentation.wording.questions import question_text
from slopewise.structs import replace


class ModelForm(Form):
    def __init__(
        self, parent: QWidget, model: FitModel, series: Series, kind: models.Model
    ) -> None:
        """Build the form for giving `series` the model `kind`, whose formula may still be empty."""
        self._series, self._kind = series, kind
        self._typed, plane = isinstance(kind, models.Custom), kind == models.PLANE
        hint = "Every name other than x is a parameter to be fitted." if self._typed else ""
        super().__init__(parent, model, "Your own formula" if self._typed else kind.title, hint)
        self._others = [c for c in model.document.table(series.table).columns if c.id != series.y]
        self._names: list[str] = []
        names = lambda: ["x", *(c.name for c in self._others)]  # noqa: E731
        self.formula = self.add(
            "&y =", FormulaField(kind.text, "Vm*x/(K + x)", names, IN_ANY_FORMULA)
        )
        self.rows.setRowVisible(self.formula, self._typed)
        self.columns = self.add("&x", QListWidget())
        self.columns.setMaximumHeight(160 if plane else 70)
        for column in self._others:
            self.columns.addItem(column.name)
            state = (
                Qt.CheckState.Checked if column.id in self._series.x else Qt.CheckState.Unchecked
            )
            self.columns.item(self.columns.count() - 1).setCheckState(state)
        self.columns.itemChanged.connect(self.changed)
        self.rows.setRowVisible(self.columns, plane or (self._typed and len(self._others) > 1))
        self.starts = [self._start_row() for _ in range(MOST_PARAMETERS)]
        self.canvas = named(Canvas(), "The starting curve")
        self.canvas.setFixedSize(420, 300)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if plane:
            self.canvas.hide()
        self.body.removeItem(self.rows)
        sides = QHBoxLayout()
        sides.addLayout(self.rows, 1)
        sides.addWidget(self.canvas, 1)
        self.body.insertLayout(self.body.indexOf(self.message), sides, 9)
        self._timer = QTimer(self, singleShot=True, interval=250)
        self._timer.timeout.connect(self._draw)
        self._show_parameters([])
        with suppress(Problem):
            self.canvas.show_scene(Scene((points_alone(model.tables[series.table], series),)))
        if not self._typed:
            (self.columns if plane else self.starts[0][1]).setFocus()

    def choose(self) -> bool:
        return self.edit("Choose model", self._edited, self._check_model)

    def _start_row(self) -> tuple[QLabel, QLineEdit, QCheckBox]:
        label = QLabel(textFormat=Qt.TextFormat.PlainText)
        value = self.watch(QLineEdit(placeholderText="start: automatic"))
        value.setMinimumWidth(200)
        row, fixed = QHBoxLayout(), self.watch(QCheckBox("fixed"))
        row.addWidget(value)
        row.addWidget(fixed)
        self.rows.addRow(label, row)
        return label, value, fixed

    def _show_parameters(self, names: list[str]) -> None:
        typed = {
            n: (v.text(), f.isChecked())
            for n, (_, v, f) in zip(self._names, self.starts, strict=False)
        }
        starts = self._kind.starts if isinstance(self._kind, models.Nonlinear) else ()
        stored = {start.name: (f"{start.value:.15g}", start.fixed) for start in starts}
        self._names = names[:MOST_PARAMETERS]
        for i, (label, value, fixed) in enumerate(self.starts):
            name = self._names[i] if i < len(self._names) else ""
            text, held = (stored | typed).get(name, ("", False))
            label.setText(name)
            with QSignalBlocker(value), QSignalBlocker(fixed):
                named(value, f"Start of {name}").setText(text)
                named(fixed, f"Fix {name}").setChecked(held)
            self.rows.setRowVisible(label, bool(name))

    def _edited(self, document: Document) -> Document:
        ticked = [
            c.id
            for i, c in enumerate(self._others)
            if self.columns.item(i).checkState() == Qt.CheckState.Checked
        ]
        if not ticked:
            raise Problem("Tick the columns that y depends on.")
        text = self.formula.text().strip().removeprefix("y =").strip()
        model = models.from_text(text)
        if isinstance(model, models.Nonlinear):
            if isinstance(self._kind, models.Nonlinear) and type(model) is type(self._kind):
                model = replace(self._kind, text=text, starts=())
            starts = self._starts(replace(self._series, x=tuple(ticked), model=model))
            model = replace(model, starts=starts)
        return choose_model(document, self._series.id, model, tuple(ticked))

    def _starts(self, series: Series) -> tuple[Start, ...]:
        with suppress(Doubt):  # it is asked about once the form has closed
            names = list(curve_solver(series, self._model.tables[series.table]).unit_infos)
            if names != self._names:
                self._show_parameters(names)
        starts = []
        for name, (_, value, fixed) in zip(self._names, self.starts, strict=False):
            if value.text().strip():
                starts.append(Start(name, numbers.typed_number(value.text()), fixed.isChecked()))
            elif fixed.isChecked():
                raise Problem(f"Give the value at which to fix {name}.")
        return tuple(starts)

    def _check_model(self, document: Document) -> str:
        series = document.find_series(self._series.id)
        if isinstance(series.model, models.Linear):
            return ""
        self._timer.start()
        try:
            solver = curve_solver(series, self._model.tables[series.table])
        except Doubt as doubt:
            return f"{question_text(doubt, 'the model')} You will be asked next."
        return f"y = {solver.formula}\nThe dashed curve is where the fit starts."

    def _draw(self) -> None:
        with suppress(Problem), np.errstate(all="ignore"):
            series = self._edited(self._model.document).find_series(self._series.id)
            if isinstance(series.model, models.Nonlinear):
                self.canvas.show_scene(
                    Scene((starting_curve(self._model.tables[series.table], series),))
                )
