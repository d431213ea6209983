"""Document → Analysis. Whatever an edit has not touched is taken from the analysis before it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from slopewise.analysis.all_tables import Tables, runs_of, table_variables
from slopewise.analysis.columns.whole_table import Variables
from slopewise.analysis.fit_names import names_for_results, with_own_names
from slopewise.analysis.fits.comparison import TwoFits, compare_fits
from slopewise.analysis.fits.fit_series import fit_series, refused, unsolved
from slopewise.analysis.fits.points import Solved
from slopewise.analysis.from_fits import are_same
from slopewise.analysis.order import Task, plan
from slopewise.analysis.outcome import Outcome, Outcomes, outcome_of
from slopewise.analysis.quantities.quantity import Usable
from slopewise.analysis.values.results import Answer, answers
from slopewise.analysis.values.unknowns import Unknowns, unknowns_of
from slopewise.document.model import models
from slopewise.document.model.document import MOST_RUNS, Document
from slopewise.document.model.graph import Graph
from slopewise.document.model.series import Series
from slopewise.errors import Problem
from slopewise.maths.fits.curve_model import never
from slopewise.maths.fits.fit import NoFit
from slopewise.maths.formulas.formula import functions_in, mentions
from slopewise.maths.formulas.functions import SUMMARIES
from slopewise.structs import replace

_CIRCLE = "This goes in a circle: it uses a column that comes from it."


class GraphAnalysis(Struct, frozen=True, eq=False, dict=True):
    """The part of an analysis that one graph shows."""

    document: Document
    graph: Graph
    series: tuple[Outcome, ...]
    """One for each series, or for each of its runs."""
    tables: Mapping[int, Variables]
    """Those that its series come from."""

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
        """By series, for those that have columns for them."""
        found = {}
        for series_id, runs in self.by_series.items():
            series = self.document.find_series(series_id)
            if unknowns := unknowns_of(self.document, series, self.tables[series.table], runs):
                found[series_id] = unknowns
        return found

    def problems(self) -> Iterator[Problem]:
        """Every formula or value that was asked for, and cannot be worked out in any run."""
        found: list[object] = [v.problem for table in self.tables.values() for v in table]
        for runs in self.by_series.values():
            each = [[one.why_unsolved, *one.answers, *one.readings] for one in runs]
            found += [
                alike[0]
                for alike in zip(*each, strict=False)
                if all(isinstance(one, Problem) for one in alike)
            ]
        return (problem for problem in found if isinstance(problem, Problem))


class Analysis(Struct, frozen=True, eq=False, dict=True):
    document: Document
    tables: Tables
    runs: Outcomes

    def outcome(self, series_id: int, key: str = "") -> Outcome:
        """That of the run with this key, or else the series' first."""
        runs = self.runs[series_id]
        return next((one for one in runs if one.fitted.part.key == key), runs[0])

    @cached_property
    def graphs(self) -> dict[int, GraphAnalysis]:
        found = {}
        for graph in self.document.graphs:
            series = self.document.series_on(graph.id)
            outcomes = tuple(outcome for one in series for outcome in self.runs[one.id])
            used = (
                table for one in series for table in (one.table, *(run.table for run in one.runs))
            )
            found[graph.id] = GraphAnalysis(
                self.document, graph, outcomes, {i: self.tables[i] for i in used}
            )
        return found

    def result_names(self, series_id: int) -> dict[str, Usable]:
        """What this series' results can use."""
        names = names_for_results(self.document, self.document.find_series(series_id), self.runs)
        return with_own_names(self.outcome(series_id), names)

    def tables_for(self, document: Document) -> Tables:
        """Those of another document, with the fits as they stand here."""
        return table_variables(document, self.tables, self.runs)


def analyse(
    document: Document,
    tables: Tables | None = None,
    earlier: Analysis | None = None,
    stopped: Callable[[], bool] = never,
) -> Analysis:
    """A curve's fit gives up once `stopped`."""
    # Until its turn comes, each series has its earlier outcomes. Nothing that is kept uses them.
    runs = {
        one.id: earlier.runs[one.id]
        for one in document.series
        if earlier and one.id in earlier.runs
    }
    tables = tables or table_variables(document, earlier.tables if earlier else None, runs)
    fresh: dict[int, Sequence[Outcome]] = {}
    for task, uses_fitted_columns, is_circular in plan(document):
        series = document.find_series(task.series)
        if uses_fitted_columns:
            tables = table_variables(document, tables, runs)
        if task.is_results and not uses_fitted_columns:
            found = runs[series.id]
        else:
            found = _fits(document, series, tables, runs, stopped)
        if is_circular:
            found = [_in_a_circle(outcome, task) for outcome in found]
        elif task.is_results:
            found = _with_answers(document, series, found, fresh, earlier)
        runs[series.id] = fresh[series.id] = found
    return Analysis(document, table_variables(document, tables, runs), runs)


def is_slow(document: Document, tables: Tables, earlier: Analysis) -> bool:
    """Whether the fits that have to be made again may take long enough to be felt."""
    changed = [one for one in document.series if _may_have_changed(one, tables, earlier)]
    if changed and any(
        t.derivation or any(c.fit_used is not None for c in t.columns) for t in document.tables
    ):
        changed += [
            document.find_series(one.task.series)
            for one in plan(document)
            if one.uses_fitted_columns
        ]
    return any(_is_slow(document, series, tables[series.table]) for series in changed)


def _may_have_changed(series: Series, tables: Tables, earlier: Analysis) -> bool:
    if series not in earlier.document.series or earlier.outcome(series.id).why_unsolved == NoFit(
        "stopped"
    ):
        return True
    if _has_other_constants(series, tables[series.table], earlier.tables[series.table]):
        return True
    if series.has_runs:
        return any(tables[i] is not earlier.tables.get(i) for i in series.tables)
    return any(
        tables[series.table][i] is not earlier.tables[series.table][i] for i in series.columns
    )


def _is_slow(document: Document, series: Series, variables: Variables) -> bool:
    if isinstance(series.model, models.Nonlinear) or len(document.run_labels(series)) > 12:
        return True
    if isinstance(series.model, models.NoModel):
        return False
    uncertain = any(variables[i].parts for i in (*series.x, series.y))
    curved = series.model not in models.STRAIGHT and not isinstance(series.model, models.Level)
    if variables.table.row_count > 300:
        return uncertain or curved or bool(series.compare)
    return uncertain and curved


def _fits(
    document: Document, series: Series, tables: Tables, runs: Outcomes, stopped: Callable[[], bool]
) -> list[Outcome]:
    old = {outcome.fitted.part.key: outcome for outcome in runs.get(series.id, ())}
    found = []
    for run, variables in runs_of(document, series, tables, runs):
        was = old.get(variables.part.key)
        if run.split and variables.table.row_count:
            problem = Problem(f"To be split, a table needs from 1 to {MOST_RUNS} different labels.")
            found.append(Outcome(refused(run, variables, problem)))
        elif not was or not _still_holds(was, run, variables):
            found.append(outcome_of(fit_series(run, variables, stopped), document.conventions))
        elif was.fitted.series != run:
            found.append(
                outcome_of(
                    replace(was.fitted, series=run, variables=variables), document.conventions
                )
            )
        elif _has_results_to_renew(was, variables):
            found.append(replace(was, fitted=replace(was.fitted, variables=variables), answers=()))
        else:
            found.append(was)
    return found


def _still_holds(old: Outcome, series: Series, variables: Variables) -> bool:
    """Whether nothing that went into its fit has changed."""
    was, before = old.fitted.series, old.fitted.variables
    asked_alike = replace(
        was,
        name=series.name,
        results=series.results,
        readings=series.readings,
        compare=series.compare,
    )
    if (
        asked_alike != series
        or old.why_unsolved == NoFit("stopped")
        or str(old.why_unsolved) == _CIRCLE
        or _has_other_constants(series, variables, before)
    ):
        return False
    return before.part.is_like(variables.part) and all(
        before[i] is variables[i] for i in series.columns
    )


def _has_other_constants(series: Series, variables: Variables, before: Variables) -> bool:
    """For its model. Those of its columns make them other columns."""
    model = series.model.text if isinstance(series.model, models.Custom) else ""
    return variables.shared.differs_for(before.shared, model)


def _has_results_to_renew(old: Outcome, variables: Variables) -> bool:
    before, results = old.fitted.variables, old.fitted.series.results
    reads_its_table = any(functions_in(result.formula) & SUMMARIES.keys() for result in results)
    return before is not variables and (reads_its_table or before.shared != variables.shared)


def _in_a_circle(outcome: Outcome, task: Task) -> Outcome:
    if task.is_results:
        return replace(outcome, answers=[Problem(_CIRCLE)] * len(outcome.fitted.series.results))
    return Outcome(unsolved(outcome.fitted, Problem(_CIRCLE)))


def _with_answers(
    document: Document,
    series: Series,
    runs: Sequence[Outcome],
    fresh: Outcomes,
    earlier: Analysis | None,
) -> list[Outcome]:
    names = names_for_results(document, series, fresh)
    every = (
        one for outcomes in fresh.values() for one in outcomes if isinstance(one.fitted, Solved)
    )
    scatters = {one.fitted.key: one.solved.scatter for one in every}
    others_changed = not earlier or _uses_what_changed(series, names, earlier)
    found = []
    for outcome in runs:
        answered = outcome.answers and all(isinstance(one, Answer) for one in outcome.answers)
        if not outcome.why_unsolved and (others_changed or not answered):
            own = answers(
                outcome.fitted, with_own_names(outcome, names), scatters, outcome.lines, document
            )
            outcome = replace(outcome, answers=own, scatters=scatters)
        found.append(outcome)
    return found


def _uses_what_changed(series: Series, names: Mapping[str, Usable], earlier: Analysis) -> bool:
    """Of other fits. One that has changed may also have lost a name that a result was using."""
    if series.id not in earlier.runs:
        return True
    old = names_for_results(earlier.document, earlier.document.find_series(series.id), earlier.runs)
    used = {name for result in series.results for name in mentions(result.formula, {*old, *names})}

    def numbers(usable: Usable | None) -> list[object]:
        return [*usable.derived.inputs.values()] if usable else []

    return not all(are_same(numbers(old.get(name)), numbers(names.get(name))) for name in used)
