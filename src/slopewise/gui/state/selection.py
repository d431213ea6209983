"""What the student is pointing at. It is shared by the views, and is no part of the document."""

from PySide6.QtCore import QObject, Signal

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.fits.own_line import SumOfSquares, Trial
from slopewise.analysis.outcome import Outcome
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import NO_RUN, ColumnSet
from slopewise.document.model.series import Series
from slopewise.document.model.table import Table
from slopewise.document.names.needs import columns_behind
from slopewise.gui.state.model import FitModel


class Selection(QObject):
    """The series, run, table and rows that the student has chosen.

    One series is chosen, and with it the graph in view. Choosing a series shows its table, and
    choosing a table chooses a series that plots it.
    """

    changed = Signal()
    """Emitted when the selected rows change."""
    seriesChanged = Signal()
    graphChanged = Signal()
    tableChanged = Signal()
    trialChanged = Signal()

    def __init__(self, model: FitModel) -> None:
        """Start on the first series.

        Make this before the views, so that it has followed an edit by the time they do.
        """
        super().__init__(model)
        self._model, self._document = model, model.document
        self.series = model.document.series[0]
        self.table = model.document.table(self.series.table)
        self.run = NO_RUN
        """The id of the chosen run, if the series has several."""
        self.rows = Rows()
        """The selected rows of `table`."""
        self.columns: frozenset[int] = frozenset()
        """The ids of the columns in which they were selected. There are none if on the plot."""
        self.trial: Trial | None = None
        """The student's own line, while they are trying one."""
        self._tried: Series | None = None
        model.documentChanged.connect(self._follow)
        model.fitChanged.connect(self._check_trial)
        model.replaced.connect(self._start_over)

    @property
    def graph(self) -> Graph:
        return self._document.graph(self.series.graph)

    @property
    def variables(self) -> TableVariables:
        """The worked-out columns of the table in view."""
        return self._model.tables[self.table.id]

    @property
    def series_rows(self) -> Rows:
        """The selected rows if the chosen fit's readings are in the table in view, or else none."""
        return self.rows if self.outcome.fitted.run.table == self.table.id else Rows()

    @property
    def shown(self) -> GraphAnalysis:
        """The analysis of the graph on screen, which lags behind while a fit is pending."""
        graphs = self._model.analysis.graphs
        return graphs.get(self.series.graph) or next(iter(graphs.values()))

    @property
    def shown_index(self) -> int:
        """The index of the chosen series, or of its chosen run, in `shown.series`."""
        fits = [outcome.fitted for outcome in self.shown.series]
        own = [index for index, fitted in enumerate(fits) if fitted.id == self.series.id]
        return next((index for index in own if fits[index].run.id == self.run), [*own, 0][0])

    @property
    def outcome(self) -> Outcome:
        return self.shown.series[self.shown_index]

    @property
    def sums(self) -> SumOfSquares | None:
        return SumOfSquares.of(self.outcome.fitted)

    @property
    def shows_the_fit(self) -> bool:
        """Whether the best fit's numbers may be shown.

        While the student tries their own line, they are hidden until asked for.
        """
        return not self.trial or self.trial.revealed

    @property
    def runs(self) -> list[int]:
        """The ids of the runs that the selected cells belong to, among runs in their own columns.

        A column that they share, such as their time, belongs to them all.
        """
        in_view = [run for run in self._column_sets if run.table == self.table.id]
        if not (self.columns and in_view):
            return [self.outcome.fitted.run.id]
        plotted = columns_behind(self._document, self.series)
        each = [{own for shared, own in run.columns if shared in plotted} for run in in_view]
        unshared = self.columns - set.intersection(*each)
        owners = [run for run, own in zip(in_view, each, strict=True) if own & unshared]
        return [run.id for run in owners or in_view]

    def select(self, rows: Rows, columns: frozenset[int] = frozenset()) -> None:
        self.columns = columns
        if rows != self.rows:
            self.rows = rows
            self._choose_run(self._run_of(rows))
            self.changed.emit()

    def point_at(self, column_id: int) -> None:
        """Choose the run that this column belongs to, if it belongs to just one."""
        owners = [run.id for run in self._column_sets if column_id in run.sources.values()]
        self._choose_run(owners[0] if len(owners) == 1 else NO_RUN)

    def select_series(self, series_id: int, run_id: int = NO_RUN) -> None:
        """Choose a series, and one of its runs if `run_id` is given. Show its table of readings."""
        series = self._document.find_series(series_id)
        run_id = run_id or (self.run if series_id == self.series.id else NO_RUN)
        self._go_to(series, self._table_of_readings(series, run_id))
        self._choose_run(run_id)

    def select_graph(self, graph_id: int) -> None:
        if graph_id != self.series.graph:
            on_graph = self._document.series_on(graph_id)
            self.select_series(
                next(
                    (s for s in on_graph if self.table.id in self._document.tables_read_by(s)),
                    on_graph[0],
                ).id
            )

    def select_table(self, table_id: int) -> None:
        """Bring a table into view, and choose a series that plots it, if any does.

        The chosen series is preferred, and then one on the graph in view.
        """
        plotted = self._document.series_reading(table_id)
        in_view = [series for series in plotted if series.graph == self.series.graph]
        chosen = [self.series] if self.series in plotted else [*in_view, *plotted, self.series]
        self._go_to(chosen[0], self._document.table(table_id))
        runs = [run.id for run in self._column_sets if run.table == table_id]
        if runs and self.run not in runs:
            self._choose_run(runs[0])

    def try_line(self, trial: Trial | None) -> None:
        """Show `trial` as the student's own line, or with None stop showing one."""
        if trial != self.trial and (trial is None or abs(trial.slope) + abs(trial.height) < 1e120):
            self.trial, self._tried = trial, self.series
            self.trialChanged.emit()

    @property
    def _column_sets(self) -> tuple[ColumnSet, ...]:
        return self._document.table(self.series.table).column_sets if self.series.by_run else ()

    def _table_of_readings(self, series: Series, run_id: int) -> Table:
        """For a run in columns of its own, the table in which it is typed."""
        table = self._document.table(series.table)
        if not (table.column_sets and series.by_run):
            return table
        in_view = (run for run in table.column_sets if run.table == self.table.id)
        run = table.column_set(run_id) or next(in_view, table.column_sets[0])
        return self._document.table(run.table)

    def _run_of(self, rows: Rows) -> int:
        """The id of the run that the first of these rows is in, if the table in view has runs."""
        if not (rows and self.series.by_run) or self.series.table != self.table.id:
            return NO_RUN
        row = rows.ranges[0][0]
        for run in (outcome.fitted.run for outcome in self.shown.by_series.get(self.series.id, ())):
            start = self.table.first_row_of(run.id)
            if start <= row < start + run.count if run.rows is None else row in run.rows:
                return run.id
        return NO_RUN

    def _choose_run(self, run_id: int) -> None:
        if run_id and run_id != self.run:
            self.run = run_id
            self.try_line(None)
            self.seriesChanged.emit()

    def _go_to(self, series: Series, table: Table) -> None:
        other_series, other_table = series.id != self.series.id, table.id != self.table.id
        other_graph = series.graph != self.series.graph
        self.series, self.table = series, table
        if other_series:
            self.try_line(None)
        if other_graph:
            self.graphChanged.emit()
        if other_table:
            self.rows = Rows()
            self.tableChanged.emit()
        if other_series:
            self.seriesChanged.emit()

    def _follow(self) -> None:
        """Show what an edit or an undo has added or changed, if that is out of view."""
        before, now = self._document, self._model.document
        self._document = now
        series = _series_to_show(before, now, self.series)
        moved = (series.id, series.table) != (self.series.id, self.series.table)
        changed = [table for table in now.tables if not any(table is old for old in before.tables)]
        is_asked_anew = (now.series, now.values) != (before.series, before.values)
        if is_asked_anew or not all(table.is_derived for table in changed):
            changed = [table for table in changed if not table.is_derived]  # which only followed
        kept = next((table for table in now.tables if table.id == self.table.id), None)
        if moved or not kept:
            self._go_to(series, self._table_of_readings(series, self.run))
            return
        self.series, self.table = series, kept
        if changed and not any(table is kept for table in changed):
            self.select_table(changed[0].id)

    def _check_trial(self) -> None:
        tried, now = self._tried, self.series
        if self.trial and tried and (not self.sums or (tried.x, tried.y) != (now.x, now.y)):
            self.try_line(None)

    def _start_over(self) -> None:
        self.try_line(None)
        self.select_series(self._document.series_on(self._document.graphs[0].id)[0].id)


def _series_to_show(before: Document, now: Document, chosen: Series) -> Series:
    old_ids = [series.id for series in before.series]
    added = [series for series in now.series if series.id not in old_ids]
    if added and (added[0].model.text != "curve" or chosen not in now.series):
        return added[0]
    kept = next((series for series in now.series if series.id == chosen.id), None)
    if not kept:
        place = before.graphs.index(before.graph(chosen.graph))
        neighbour = now.graphs[min(place, len(now.graphs) - 1)]
        return (now.series_on(chosen.graph) or now.series_on(neighbour.id))[0]
    changed = [
        series
        for series in now.series
        if series not in before.series
        or now.graph(series.graph) not in before.graphs
        or now.values_of(series.id) != before.values_of(series.id)
    ]
    in_view = any(series.graph == kept.graph for series in changed)
    return changed[0] if changed and not in_view and now.tables is before.tables else kept
