"""Commands that act on the chosen series: what is fitted, how, and what is asked of it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QMenu, QWidget

from slopewise.analysis.positions import range_of, wanted_rows
from slopewise.document import edits, models, series_edits
from slopewise.document.document import WHOLE, Comparison, Document, ReadOff
from slopewise.document.rows import Rows
from slopewise.gui.fit.model_form import ModelForm
from slopewise.gui.results.result_forms import edit_reading, edit_result
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.state.worker import current_analysis
from slopewise.gui.table.column_forms import ColumnForms
from slopewise.gui.widgets.form import Form
from slopewise.gui.widgets.notice_bar import NoticeBar
from slopewise.gui.widgets.widgets import caption


class FitCommands(QObject):
    def __init__(
        self,
        window: QWidget,
        model: FitModel,
        selection: Selection,
        notices: NoticeBar,
        columns: ColumnForms,
    ) -> None:
        super().__init__(window)
        self._window, self._model, self._selection = window, model, selection
        self._notices, self._columns = notices, columns

    def follow(self, target: str) -> None:
        """Take up an offer in the result, such as 0/result/2: series, command, and which one."""
        index, command, *which = target.split("/")
        self._selection.select_series(int(index))
        commands: dict[str, Any] = {
            "result": self.result,
            "reading": self.reading,
            "weights": self.toggle_weights,
            "extremes": partial(self.toggle_line, "extremes"),
            "ends": self._use_end_bars,
            "all": partial(self._change, "Put rows back", excluded=Rows()),
            "zero": partial(self._change, "Write about 0", origin="zero"),
            "range": self.x_range,
            "model": self.model_options,
            "headings": partial(
                self._model.apply, "Use row 1 as headings", edits.promote_first_row
            ),
            "unknowns": self._read_off_unknowns,
            "stop": self._model.stop_fitting,
        }
        commands[command](*map(int, which))

    def result(self, at: int | None = None) -> None:
        at = len(self._selection.series.results) if at is None else at
        if self._has_fit():
            edit_result(
                self._window, self._model, self._selection.index, at, self._columns.constants
            )

    def reading(self, at: int | None = None) -> None:
        at = len(self._selection.series.readings) if at is None else at
        if self._has_fit():
            edit_reading(self._window, self._model, self._selection.index, at)

    def choose_model(self, name: str) -> None:
        """A plane, or "" for a formula, needs a form first."""
        index, current = self._selection.index, self._selection.series.model
        if name in ("plane", ""):
            kind = name or current * (current not in models.TITLES)
            ModelForm(self._window, self._model, index, kind).choose()
        else:
            self._model.apply(
                "Choose model", partial(series_edits.choose_model, index=index, model=name)
            )

    def model_options(self) -> None:
        ModelForm(
            self._window, self._model, self._selection.index, self._selection.series.model
        ).choose()

    def toggle_rows(self) -> None:
        series, rows = self._selection.series, self._selection.rows
        count = self._model.document.row_count
        out = series.excluded.mask(count)[rows.mask(count)].all()
        edit = partial(series_edits.toggle_rows, index=self._selection.index, rows=rows)
        self._model.apply("Put rows back" if out else "Leave rows out", edit)

    def toggle_weights(self) -> None:
        weighting = self._selection.outcome.fitted.weighting
        used = weighting.method != "ordinary"
        wanted = (
            "off" if used else "on" if weighting.reason in ("few repeats", "bounds") else "auto"
        )
        self._change("Weighting", weighting=wanted)
        if not used and weighting.reason in ("", "x alone"):
            self._notices.say("To weight the fit, give y an uncertainty: double-click its heading.")

    def toggle_line(self, line: Comparison) -> None:
        self._change("Other lines", compare=self._selection.series.compare ^ {line})

    def toggle_trial(self) -> None:
        sums = self._selection.sums
        self._selection.try_line(sums.first_try() if sums and not self._selection.trial else None)
        if not sums:
            self._notices.say("Your own line needs a straight-line fit that is not weighted in x.")

    def x_range(self, *, second: bool = False) -> None:
        index, variable = self._selection.index, self._model.variables[self._selection.series.x[0]]
        hint = "Leave an end empty for no limit. You can also hold Shift and drag across the plot."
        form = Form(
            self._window, self._model, "Fit a second range" if second else "Fit only a range", hint
        )
        ends = WHOLE if second else self._selection.series.x_range
        low, high = (
            form.text(f"{caption(variable.name)} {word}", end)
            for word, end in zip(("from", "to"), ends, strict=True)
        )

        def edit(document: Document) -> Document:
            x_range = low.text().strip(), high.text().strip()
            wanted_rows(replace(document.series[index], x_range=x_range), variable)
            return series_edits.fit_range(document, index, x_range, second=second)

        if form.edit("Range of x", edit) and second:
            self._select_last()

    def offer_range(self, low: float, high: float, position: QPoint) -> None:
        """What to do with a range that was dragged out on the plot."""
        index, fitted = self._selection.index, self._selection.outcome.fitted
        across = fitted.across(np.arange(len(fitted.y_variable.numbers)))
        rows = Rows.where((across >= low) & (across <= high))
        if not rows:
            return
        self._selection.select(rows)
        menu = QMenu(self._window)
        menu.aboutToHide.connect(menu.deleteLater)
        edit = partial(series_edits.toggle_rows, index=index, rows=rows)
        menu.addAction(
            "&Leave out, or put back, these points",
            partial(self._model.apply, "Leave rows out", edit),
        )
        if not fitted.against_fitted:
            limits = range_of(fitted.xs[0], low, high)
            choices = {"&Fit only this range": False}
            if fitted.series.x_range != WHOLE:
                choices["Fit this range as a &second line"] = True
            for words, second in choices.items():
                edit = partial(series_edits.fit_range, index=index, x_range=limits, second=second)
                menu.addAction(words, partial(self._model.apply, "Range of x", edit))
        menu.popup(position)

    def add_series(self) -> None:
        if self._model.apply(
            "Add series", partial(series_edits.add_next_series, index=self._selection.index)
        ):
            self._select_last()

    def remove_series(self) -> None:
        self._model.apply(
            "Remove series", partial(series_edits.remove_series, index=self._selection.index)
        )

    def _select_last(self) -> None:
        self._selection.select_series(len(self._model.document.series) - 1)

    def _has_fit(self) -> bool:
        ready = current_analysis(self._window, self._model) is not None
        if ready and not self._selection.outcome.parameters:
            self._notices.say("That needs a fit first.")
        return ready and bool(self._selection.outcome.parameters)

    def _change(self, step: str, **changes: Any) -> None:
        self._model.apply(
            step, partial(edits.change_series, index=self._selection.index, **changes)
        )

    def _read_off_unknowns(self) -> None:
        fitted = self._selection.outcome.fitted
        values = fitted.y_variable.numbers[fitted.unknowns].tolist()
        texts = (f"{value:.15g}" if value else "0.0" for value in values)  # 0 is the x-intercept
        asked = (*fitted.series.readings, *(ReadOff("y", text, averaged=True) for text in texts))
        self._change("Read off", readings=tuple(dict.fromkeys(asked)))

    def _use_end_bars(self) -> None:
        conventions = replace(self._model.document.conventions, extremes_through="ends")
        self._model.apply(
            "Conventions", lambda document: replace(document, conventions=conventions)
        )
