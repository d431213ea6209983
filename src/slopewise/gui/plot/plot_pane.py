"""The plot with its controls above it."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QLabel, QVBoxLayout, QWidget

from slopewise.document.edits import Edit
from slopewise.document.edits.series import choose_columns, choose_table, swap_axes
from slopewise.document.model import models
from slopewise.document.names.namespace import parameters_of
from slopewise.gui.plot.model_choice import ModelChoice
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.state.commands import Command
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.flow_layout import FlowLayout
from slopewise.gui.widgets.notice_bar import NoticeBar
from slopewise.gui.widgets.style import TIGHT
from slopewise.gui.widgets.widgets import named, tool
from slopewise.maths.formulas.formula import mentions
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.sentence import listed

_WIDEST_NAME = 340


class PlotPane(QWidget):
    def __init__(self, model: FitModel, selection: Selection, notices: NoticeBar) -> None:
        super().__init__()
        self._model, self._selection, self._notices = model, selection, notices
        self.plot = PlotView(model, selection)
        self.y_choice = _Choice("y column", "The column to plot upwards")
        self.x_choice = _Choice("x column", "The column to plot across")
        self.model_choice = ModelChoice()
        self.series_choice = _Choice("Series", "The series that the controls act on")
        self.table_choice = _Choice("Table of the series", "The table that this series comes from")
        self.swap_button = tool("⇄", "Swap x and y", self.swap)
        self.fit_button = tool("Back to fit", "Show all the points again", self.plot.back_to_fit)
        controls = FlowLayout()
        controls.addWidget(self.series_choice)
        controls.addWidget(self.table_choice)
        self._x_label = QLabel("&x")
        for label, choice in ((QLabel("&y"), self.y_choice), (self._x_label, self.x_choice)):
            choice.activated.connect(partial(self._choose, choice))
            label.setBuddy(choice)
            controls.addWidget(label)
            controls.addWidget(choice)
        for control in (self.swap_button, self.model_choice, self.fit_button):
            controls.addWidget(control)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(TIGHT, 0, TIGHT, TIGHT)
        layout.setSpacing(TIGHT)
        layout.addLayout(controls)
        layout.addWidget(self.plot, 1)
        self.series_choice.activated.connect(self._choose_series)
        self.table_choice.activated.connect(self._choose_table)
        selection.seriesChanged.connect(self._follow)
        model.documentChanged.connect(self._follow)
        self.plot.redrawn.connect(self._show_zoom)
        self._follow()
        self._show_zoom()

    def commands(self) -> list[Command]:
        return [Command(Id.SWAP, "Swap &x and y", self.swap)]

    def swap(self) -> None:
        self._replot("Swap x and y", partial(swap_axes, series_id=self._selection.series.id))

    def _replot(self, step: str, edit: Edit) -> None:
        """Change what is plotted, and name the results whose slope is now another one."""
        before = self._selection.series
        if not self._model.apply(step, edit):
            return
        document, series = self._model.document, self._selection.series
        parameters = parameters_of(document, series)
        results = document.results_of(series.id)
        names = [result.name for result in results if mentions(result.formula, parameters)]
        if names and (series.x, series.y) != (before.x, before.y):
            x, y = document.column(series.x[0]).name, document.column(series.y).name
            self._notices.say(
                f"The fit is now of {y} against {x}. Check that the formula for "
                f"{listed(names)} still suits it."
            )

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
        self._replot(step, partial(choose_columns, series_id=series.id, x=xs, y=y))

    def _follow(self) -> None:
        document, series = self._model.document, self._selection.series
        columns = [(column.id, column.name) for column in document.table(series.table).columns]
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
        self.table_choice.setVisible(len(document.tables) > 1 and not series.by_run)

    def _show_zoom(self) -> None:
        self.fit_button.setVisible(self.plot.zoom is not None)


class _Choice(QComboBox):
    """Of things by id and name. It is hidden while there is only one."""

    def __init__(self, name: str, tooltip: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        named(self, name, tooltip)
        self.setMinimumWidth(64)
        self.setMaximumWidth(_WIDEST_NAME)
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
