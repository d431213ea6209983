"""Commands for many runs, and for the tables that are derived from a series."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from slopewise.document.edits.deriving import add_table_of_fits, add_table_of_means
from slopewise.document.edits.graphs import set_graph
from slopewise.document.edits.runs import avoiding_column, fit_runs, fit_together, split_series
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.suggest.runs import (
    FoundRun,
    evident_beside,
    fitted_as,
    label_columns,
    runs_in_tables,
    runs_side_by_side,
)
from slopewise.gui.forms.form import Form
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.rounding import counted
from slopewise.structs import replace

_BESIDE = "side by side"


class RunCommands:
    def __init__(self, space: Workspace) -> None:
        self._window, self._model, self._selection = space.window, space.model, space.selection
        self._notices = space.notices

    def commands(self) -> list[Command]:
        selection = self._selection
        return [
            Command(Id.RUNS, "Fit man&y runs…", self._choose_runs),
            Command(
                Id.TABLE_OF_FITS,
                "Plot the f&its",
                self._plot_the_fits,
                enabled=lambda: selection.series.by_run,
            ),
            Command(
                Id.COMPARE_ALL,
                "Compare neigh&bouring fits",
                self._toggle_comparing,
                checked=lambda: selection.graph.compares_all,
            ),
            Command(Id.FIT_ALL_RUNS, "Fit all runs", self._fit_all),
            Command(Id.SPLIT, "Split", self._split_by),
            Command(Id.MEANS, "Mean ± standard &error", self._average),
            Command(
                Id.MEANS_WITH_SD, "Mean ± standard &deviation", partial(self._average, with_sd=True)
            ),
        ]

    def _fit_all(self) -> None:
        document, series = self._model.document, self._selection.series
        runs = (
            runs_side_by_side(document, series)
            if evident_beside(document, series)
            else runs_in_tables(document, series)
        )
        self._model.apply("Fit all runs", partial(fit_runs, series_id=series.id, runs=runs))

    def _split_by(self, column_id: int) -> None:
        name = self._model.document.column(column_id).name
        self._model.apply(f"Split by {name}", partial(self._split, column_id))

    def _plot_the_fits(self) -> None:
        edit = partial(add_table_of_fits, series_id=self._selection.series.id)
        if self._model.apply("Plot the fits", edit):
            x = self._model.document.column(self._selection.series.x[0])
            if x.is_entered and not x.cells.filled.any():
                self._notices.hint(
                    f"Type each run's mass, concentration or the like under {x.name}."
                )

    def _average(self, *, with_sd: bool = False) -> None:
        edit = partial(add_table_of_means, series_id=self._selection.series.id, with_sd=with_sd)
        self._model.apply("Average the repeats", edit)

    def _split(self, column_id: int, document: Document) -> Document:
        series_id = self._selection.series.id
        return split_series(avoiding_column(document, series_id, column_id), series_id, column_id)

    def _toggle_comparing(self) -> None:
        graph = replace(self._selection.graph, compares_all=not self._selection.graph.compares_all)
        self._model.apply("Compare the fits", lambda document: set_graph(document, graph))

    def _choose_runs(self) -> None:
        series, ways = self._selection.series, self._ways()
        hint = (
            "Each run gets the same model, formulas and results. One that you untick loses its own "
            "range, and its rows that were left out are put back."
        )
        form = Form(self._window, self._model, "Fit many runs", hint)
        names = list(ways)
        way = form.choice("The &runs are", {words: words for words in names}, self._present(ways))
        ticks = form.add("&Fit", QListWidget())
        ticks.itemChanged.connect(form.changed)

        def list_runs() -> None:
            found = ways[way.currentData()]
            ticks.clear()
            form.rows.setRowVisible(ticks, isinstance(found, list) and bool(found))
            for run in found if isinstance(found, list) else ():
                item = QListWidgetItem(run.label)
                is_fitted = fitted_as(self._model.document, series, run) is not None
                dropped = not is_fitted and way.currentData() == self._present(ways)
                item.setCheckState(Qt.CheckState.Unchecked if dropped else Qt.CheckState.Checked)
                ticks.addItem(item)
            form.changed()

        def edit(document: Document) -> Document:
            found = ways[way.currentData()]
            if isinstance(found, Column):
                return self._split(found.id, document)
            states = (ticks.item(row).checkState() for row in range(ticks.count()))
            ticked = [
                run
                for run, state in zip(found, states, strict=False)
                if state == Qt.CheckState.Checked
            ]
            return (
                fit_runs(document, series.id, ticked)
                if found
                else fit_together(document, series.id)
            )

        def preview(document: Document) -> str:
            count = len(document.run_labels(document.find_series(series.id)))
            return f"{counted(count or 1, 'fit')}."

        way.currentIndexChanged.connect(list_runs)
        list_runs()
        form.edit("Fit many runs", edit, preview)

    def _ways(self) -> dict[str, list[FoundRun] | Column]:
        """The likeliest first."""
        document, series = self._model.document, self._selection.series
        beside = runs_side_by_side(document, series)
        in_tables = runs_in_tables(document, series)
        ways: dict[str, list[FoundRun] | Column] = {}
        if evident_beside(document, series):
            ways[_BESIDE] = beside
        if in_tables:
            ways["in several tables"] = in_tables
        likely = label_columns(document, series)
        ways |= {
            f"told apart by {column.name}": column for column in likely if column.id not in series.x
        }
        if beside:
            ways[_BESIDE] = beside
        table = document.table(series.table)
        columns = table.columns
        if table.column_sets:  # which can be told apart only as they were gathered
            columns = () if ways or not table.label_column else (table.label_column,)
        for column in sorted(columns, key=lambda one: one.id in series.x):
            if not column.is_calculated and column.id != series.y and len(ways) < 30:
                ways[f"told apart by {column.name}"] = column
        return ways | {"all one: fit them together": []}

    def _present(self, ways: dict[str, list[FoundRun] | Column]) -> str:
        """The words for the way in which the series' runs are told apart now, if it has any."""
        document, series = self._model.document, self._selection.series
        labels = document.table(series.table).label_column
        for words, way in ways.items() if series.by_run else ():
            if isinstance(way, Column):
                if labels and way.id == labels.id:
                    return words
            elif sum(fitted_as(document, series, run) is not None for run in way) > 1:
                return words
        return ""
