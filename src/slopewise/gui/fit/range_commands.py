"""Commands for which rows the chosen series fits, and for places among them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from slopewise.analysis.columns.positions import range_of, rounded_range, rows_in_range
from slopewise.analysis.columns.variable import Variable
from slopewise.document.edits.series import fit_range, fit_second_range, toggle_rows
from slopewise.document.edits.values import put_result
from slopewise.document.model.document import Document
from slopewise.document.model.left_out import rows_left_out
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import XRange
from slopewise.document.suggest.ready_made import PLACE_WORDS, Landmark, place_on
from slopewise.gui.forms.form import Form
from slopewise.gui.state.commands import Command
from slopewise.gui.state.selection import Selection
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.widgets import caption
from slopewise.presentation.command_ids import Id

_PLACES = {
    Id.STEEPEST: Landmark.STEEPEST,
    Id.PEAK: Landmark.PEAK,
    Id.TROUGH: Landmark.TROUGH,
    Id.AREA: Landmark.AREA,
    Id.PEAK_AREA: Landmark.PEAK_AREA,
}


class RangeCommands:
    def __init__(self, space: Workspace) -> None:
        self._window, self._model, self._selection = space.window, space.model, space.selection

    def commands(self) -> list[Command]:
        selection = self._selection
        return [
            Command(
                Id.TOGGLE_ROWS,
                "&Leave out or put back rows",
                self._toggle_rows,
                ("Ctrl+K",),
                enabled=lambda: (
                    selection.table.id
                    in (selection.outcome.fitted.run.table, selection.series.table)
                ),
            ),
            Command(Id.RANGE, "Fit only a &range of x…", self.edit_range),
            Command(
                Id.SECOND_RANGE,
                "Fit a seco&nd range of x…",
                partial(self.edit_range, second=True),
                enabled=lambda: selection.series.x_range is not None,
            ),
            *(
                Command(command_id, f"&{PLACE_WORDS[place]}", partial(self._find, place))
                for command_id, place in _PLACES.items()
            ),
        ]

    def edit_range(self, *, second: bool = False) -> None:
        """Open the form for the range that the chosen series fits, or for a `second` range."""
        series, fitted = self._selection.series, self._selection.outcome.fitted
        labels = self._model.document.run_labels(series)
        variables = self._model.tables[series.table]
        old = fitted.series.x_range or XRange(series.x[0], "", "")
        hint = "Leave an end empty for no limit. You can also hold Shift and drag across the plot."
        title = "Fit a second range" if second else "Fit only a range"
        form = Form(self._window, self._model, title, hint)
        name = caption(variables[old.column].name)
        low = form.text(f"{name} from", "" if second else old.low)
        high = form.text(f"{name} to", "" if second else old.high)
        own = fitted.run.id if fitted.run.id in series.own_ranges else NO_RUN
        which = form.choice("&For", {NO_RUN: "All the runs"} | labels, own)
        form.rows.setRowVisible(which, bool(labels) and not second)

        def edit(document: Document) -> Document:
            x_range = XRange(old.column, low.text().strip(), high.text().strip())
            rows_in_range(x_range, _ranged(self._selection, old.column))  # refuses a bad end
            if second:
                return fit_second_range(document, series.id, x_range)
            return fit_range(document, series.id, x_range, which.currentData())

        form.edit("Range of x", edit)

    def offer_range(self, low: float, high: float, position: QPoint) -> None:
        """Select the rows in a range that was dragged on the plot, and offer what to do with it.

        `low` and `high` are in the unit of the chosen series' x. The menu opens at `position` on
        the screen.
        """
        fitted = self._selection.outcome.fitted
        across, part = fitted.across(np.arange(len(fitted.y_variable.numbers))), fitted.run
        rows = part.table_rows((across >= low) & (across <= high))
        if not rows:
            return
        self._selection.select_series(fitted.id, part.id)
        self._selection.select(rows)
        menu = QMenu(self._window)
        menu.aboutToHide.connect(menu.deleteLater)

        def offer(words: str, step: str, edit: Callable[..., Document], **details: object) -> None:
            edit = partial(edit, series_id=fitted.id, **details)
            menu.addAction(words, partial(self._model.apply, step, edit))

        leave_out = "&Leave out, or put back, these points"
        of_the_run = f" of {caption(part.label)}" if part.id else ""
        offer(leave_out + of_the_run, "Leave rows out", toggle_rows, rows=rows, run_id=part.id)
        if not (fitted.against_fitted or fitted.against_row):
            x_range = range_of(fitted.xs[0], low, high)
            if part.id:
                offer(
                    f"Fit only &this range{of_the_run}",
                    "Range of x",
                    fit_range,
                    x_range=x_range,
                    run_id=part.id,
                )
            of_all = " of every run" if part.id else ""
            offer(f"&Fit only this range{of_all}", "Range of x", fit_range, x_range=x_range)
            if self._selection.series.x_range:
                offer(
                    "Fit this range as a &second line",
                    "Range of x",
                    fit_second_range,
                    x_range=x_range,
                )
            menu.addSeparator()
            within = rounded_range(fitted.xs[0], low, high)
            for place, words in PLACE_WORDS.items():
                menu.addAction(f"{words} here", partial(self._find, place, within))
        menu.popup(position)

    def _find(self, place: Landmark, within: XRange | None = None) -> None:
        series = self._selection.series
        result = place_on(self._model.document, series, place, within)
        self._model.apply(
            PLACE_WORDS[place], partial(put_result, series_id=series.id, result=result)
        )

    def _toggle_rows(self) -> None:
        series, rows = self._selection.series, self._selection.rows
        count = self._selection.table.row_count
        runs = [NO_RUN] if self._selection.table.id == series.table else self._selection.runs
        chosen, document = rows.mask(count), self._model.document
        still_in = [
            run
            for run in runs
            if not rows_left_out(document, series, run).mask(count)[chosen].all()
        ]

        def edit(document: Document) -> Document:
            for run_id in still_in or runs:
                document = toggle_rows(document, series.id, rows, run_id)
            return document

        self._model.apply("Leave rows out" if still_in else "Put rows back", edit)


def _ranged(selection: Selection, column_id: int) -> Variable:
    """The column as the chosen run has it, since a time of day is read on that run's clock."""
    fitted = selection.outcome.fitted
    own = [one for one in (fitted.ranged, *fitted.xs) if one and one.column.id == column_id]
    return own[0] if own else selection.shown.tables[fitted.series.table][column_id]
