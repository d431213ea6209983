"""Document → Analysis. Whatever an edit has not touched is taken from the analysis before it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import assert_never

import numpy as np
from msgspec import Struct

from slopewise.analysis.column_steps import give_up_column, work_out_column
from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.fit_steps import Effort, FitSteps
from slopewise.analysis.fits.comparison import TwoFits, compare_fits
from slopewise.analysis.outcome import Outcome, Outcomes
from slopewise.analysis.plan import AnalysisStep, plan
from slopewise.analysis.steps import DoneSteps, StepCache
from slopewise.analysis.values.unknowns import Unknowns
from slopewise.analysis.work_so_far import WorkSoFar
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph
from slopewise.document.model.runs import NO_RUN
from slopewise.document.names.formulas import FormulaPlace
from slopewise.errors import Problem, unexpected
from slopewise.maths.fits.curve_model import never


class GraphAnalysis(Struct, frozen=True, eq=False, dict=True):
    """The part of an analysis that one graph shows."""

    document: Document
    graph: Graph
    series: tuple[Outcome, ...]
    """The outcome of each series on the graph, or of each of its runs."""
    tables: Mapping[int, TableVariables]
    """The columns of the tables that the graph's series come from, by table id."""

    @cached_property
    def pairs(self) -> list[TwoFits]:
        return compare_fits([outcome.fitted for outcome in self.series], self.graph.compares_all)

    @cached_property
    def by_series(self) -> dict[int, list[Outcome]]:
        found: dict[int, list[Outcome]] = {}
        for outcome in self.series:
            found.setdefault(outcome.fitted.id, []).append(outcome)
        return found

    @cached_property
    def unknowns(self) -> dict[int, Unknowns]:
        """The unknown samples of each series, gathered from all its runs, by the series' id.

        A series is listed only if it has columns that read samples off its fit.
        """
        found = {}
        for series_id, runs in self.by_series.items():
            if each := [outcome.unknowns for outcome in runs if outcome.unknowns]:
                samples = [sample for one in each for sample in one.samples]
                found[series_id] = Unknowns(
                    each[0].columns, samples, sum(one.count for one in each)
                )
        return found

    def problems(self) -> Iterator[Problem]:
        """Yield the Problem of each formula or value that cannot be worked out in any run."""
        found: list[object] = [v.problem for table in self.tables.values() for v in table]
        for runs in self.by_series.values():
            solved = [one for one in runs if not one.why_unsolved]
            if not solved and all(isinstance(one.why_unsolved, Problem) for one in runs):
                found.append(runs[0].why_unsolved)
            each = [[*one.answers, *one.read_values] for one in solved]
            found += [
                alike[0]
                for alike in zip(*each, strict=False)
                if all(isinstance(one, Problem) for one in alike)
            ]
        return (problem for problem in found if isinstance(problem, Problem))


class Analysis(Struct, frozen=True, eq=False, dict=True):
    """Everything that is worked out from one document: its columns, fits and values."""

    document: Document
    tables: Mapping[int, TableVariables]
    """The columns of each table, by its id."""
    runs: Outcomes
    scopes: Mapping[FormulaPlace, Mapping[int, Scope]]
    """What the names in each formula stand for, by the id of the run or `NO_RUN`."""
    steps: DoneSteps
    """What each step was given and gave, for the next analysis to reuse."""
    is_complete: bool
    """False if some fits were put off. Only `tables` can then be relied on, and those columns
    that use such a fit have its earlier values."""

    def outcome(self, series_id: int, run_id: int = NO_RUN) -> Outcome:
        """Return the outcome of one run of a series, or of its first run if it has no such run."""
        runs = self.runs[series_id]
        return next((one for one in runs if one.fitted.run.id == run_id), runs[0])

    @cached_property
    def graphs(self) -> dict[int, GraphAnalysis]:
        """The part of the analysis that each graph shows, by the graph's id."""
        found = {}
        for graph in self.document.graphs:
            series = self.document.series_on(graph.id)
            outcomes = tuple(outcome for one in series for outcome in self.runs[one.id])
            tables = {
                i: self.tables[i] for one in series for i in self.document.tables_read_by(one)
            }
            found[graph.id] = GraphAnalysis(self.document, graph, outcomes, tables)
        return found

    def tables_for(self, document: Document) -> Mapping[int, TableVariables]:
        """Return the columns of another document, by table id, without waiting for a slow fit."""
        return analyse(document, self, effort="quick").tables


@np.errstate(all="ignore")  # what is undefined is NaN, and is shown as such
def analyse(
    document: Document,
    earlier: Analysis | None = None,
    stopped: Callable[[], bool] = never,
    *,
    effort: Effort = "all",
) -> Analysis:
    """Work out a document, taking from `earlier` whatever has not changed.

    A curve's fit gives up once `stopped` says so.
    """
    cache = StepCache(earlier.steps if earlier else {})
    so_far = WorkSoFar(document, plan(document, cache), cache)
    fit_steps = FitSteps(so_far, effort, stopped)
    for step in so_far.plan.order:
        try:
            _take(step, so_far, fit_steps)
        except Exception as error:  # which must cost neither the edit nor any other number
            _give_up(step, so_far, fit_steps, unexpected(error))
    constants = {one.name: so_far.numbers[one.id, NO_RUN] for one in document.constants}
    tables = {}
    for table in document.tables:
        variables = {column.id: so_far.variable(column.id) for column in table.columns}
        tables[table.id] = TableVariables(table, document.conventions, variables, constants)
    runs = {series.id: fit_steps.outcomes(series) for series in document.series}
    return Analysis(document, tables, runs, so_far.scopes, cache.done, not fit_steps.put_off)


def _take(step: AnalysisStep, so_far: WorkSoFar, fit_steps: FitSteps) -> None:
    match step.kind:
        case "column" | "bare column":
            work_out_column(so_far, step)
        case "fit":
            fit_steps.fit(so_far.document.find_series(step.id))
        case "value":
            fit_steps.value(so_far.document.value(step.id))
        case _:
            assert_never(step.kind)


def _give_up(step: AnalysisStep, so_far: WorkSoFar, fit_steps: FitSteps, problem: Problem) -> None:
    match step.kind:
        case "column" | "bare column":
            give_up_column(so_far, step, problem)
        case "fit":
            fit_steps.give_up_fit(so_far.document.find_series(step.id), problem)
        case "value":
            fit_steps.give_up_value(step.id, problem)
        case _:
            assert_never(step.kind)


def table_variables(document: Document) -> Mapping[int, TableVariables]:
    """Return the worked-out columns of each table of a document, by the table's id.

    No fit is made, so a column that uses one is empty.
    """
    return analyse(document, effort="columns").tables
