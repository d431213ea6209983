"""The steps that fit a series and work out its values, once for each of its runs."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, Literal, assert_never

from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.fits.fit_series import FitInputs, fit_series, refused
from slopewise.analysis.fits.points import Plotted, Solved, Unsolved
from slopewise.analysis.outcome import Outcome, outcome_of
from slopewise.analysis.values.constants import constant_number
from slopewise.analysis.values.read_offs import ReadValue, read_off
from slopewise.analysis.values.results import Answer, answer
from slopewise.analysis.values.unknowns import Unknowns, unknowns_of
from slopewise.analysis.work_so_far import WorkSoFar
from slopewise.document.model import models
from slopewise.document.model.column import Column
from slopewise.document.model.left_out import rows_left_out
from slopewise.document.model.look import Look
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import MOST_RUNS, NO_RUN
from slopewise.document.model.series import Series
from slopewise.document.model.values import Constant, ReadOff, Result, Value
from slopewise.document.names.formulas import FormulaPlace
from slopewise.document.names.targets import FitId, ValueTarget
from slopewise.document.suggest.unknowns import found_columns, name_column
from slopewise.errors import Problem, unexpected
from slopewise.maths.fits.fit import NoFit
from slopewise.structs import replace

Effort = Literal["all", "quick", "columns"]
"""Which fits to make: all of them, only those that will not be felt, or none."""
_MOST_QUICK_RUNS, _MOST_QUICK_ROWS = 12, 300


class FitSteps:
    """Runs the steps for fits and values, stores them in `so_far`, and gathers the outcomes."""

    def __init__(self, so_far: WorkSoFar, effort: Effort, stopped: Callable[[], bool]) -> None:
        self._so_far, self._effort, self._stopped = so_far, effort, stopped
        self._document, self._cache = so_far.document, so_far.cache
        self._outcomes: dict[FitId, Outcome] = {}
        self._found: dict[tuple[int, int], Any] = {}
        """What each result and read-off has come to, by its id and that of the run."""
        self.put_off: set[int] = set()
        """The ids of the series that have a fit still to be made."""

    def fit(self, series: Series) -> None:
        """Fit and store each run of a series, or put off those that are too slow for now."""
        stale = 0
        for run in self._runs_of(series):
            fit_id, own = FitId(series.id, run.id), self._for_run(series, run)
            inputs, key = self._inputs(series, own, run), ("fit", fit_id)
            is_known = self._cache.knows(key, inputs)
            stale += not is_known
            if not is_known and self._is_for_later(series, inputs, stale):
                self.put_off.add(series.id)
                self._cache.put_off(("outcome", fit_id))
                if earlier := self._cache.put_off(key):
                    self._so_far.fits[fit_id] = earlier
                continue
            fitted = self._cache.run(key, partial(fit_series, stopped=self._stopped), inputs)
            if isinstance(fitted, Unsolved) and fitted.reason == NoFit("stopped"):
                self._cache.forget(key)
            self._so_far.fits[fit_id] = fitted
            self._outcomes[fit_id] = self._cache.run(
                ("outcome", fit_id), outcome_of, fitted, own, self._document.conventions
            )

    def value(self, value: Value) -> None:
        """Work out and store a constant, or a result or a read-off for each run of its series."""
        if isinstance(value, Constant):
            number = self._cache.run(("value", value.id), constant_number, value)
            self._so_far.numbers[value.id, NO_RUN] = number
            return
        series = self._document.find_series(value.series)
        for run in self._runs_of(series):
            key, outcome = ("value", value.id, run.id), self._outcomes.get(FitId(series.id, run.id))
            if not outcome:
                found = self._cache.put_off(key)
            elif outcome.why_unsolved:
                continue
            elif isinstance(value, Result):
                found = self._answer(key, value, series, outcome)
            else:
                fitted = self._so_far.fits[FitId(series.id, run.id)]
                columns = [self._so_far.variable(i, run.id) for i in value.columns]
                conventions = self._document.conventions
                found = self._cache.run(key, read_off, fitted, value, columns, conventions)
            self._found[value.id, run.id] = found
            if isinstance(found, list) and len(found) == 1:
                found = found[0]
            if isinstance(found, Answer | ReadValue):
                self._so_far.numbers[value.id, run.id] = found.number

    def give_up_fit(self, series: Series, problem: Problem) -> None:
        """Mark each run of `series` that has no outcome yet as unsolved because of `problem`."""
        for run in self._runs_of(series):
            if (fit_id := FitId(series.id, run.id)) not in self._outcomes:
                own = self._for_run(series, run)
                inputs = self._inputs(series, replace(own, model=models.NoModel()), run)
                fitted = replace(refused(inputs, problem), series=own)
                self._so_far.fits[fit_id], self._outcomes[fit_id] = fitted, Outcome(fitted)

    def give_up_value(self, value_id: int, problem: Problem) -> None:
        """Store `problem` for a result or a read-off, in each run where it has no value yet."""
        for run_id in {fit_id.run for fit_id in self._outcomes}:
            self._found.setdefault((value_id, run_id), problem)

    def outcomes(self, series: Series) -> list[Outcome]:
        """Return the outcome of each run of `series` that has one, with its values added."""
        results, read_offs = (
            self._document.results_of(series.id),
            self._document.read_offs_of(series.id),
        )
        found, read_off_columns = [], found_columns(self._document, series)
        for run in self._runs_of(series):
            fit_id = FitId(series.id, run.id)
            if not (outcome := self._outcomes.get(fit_id)):
                continue
            values = {} if outcome.why_unsolved else self._found
            answers = [values[one.id, run.id] for one in results if values]
            read_values = [values[one.id, run.id] for one in read_offs if values]
            unknowns = self._unknowns(series, run, read_off_columns) if read_off_columns else None
            extras = results, answers, read_offs, read_values, unknowns
            found.append(self._cache.run(("values", fit_id), _with_values, outcome, *extras))
        return found

    def _unknowns(self, series: Series, run: RunRows, columns: Sequence[Column]) -> Unknowns | None:
        fitted, table = (
            self._so_far.fits[FitId(series.id, run.id)],
            self._document.table(series.table),
        )
        if not isinstance(fitted, Solved) or not fitted.has_curve:
            return None
        own = {column.id: self._so_far.variable(column.id, run.id) for column in table.columns}
        names = name_column(table, [variable.column for variable in own.values()], series)
        variables = [own[column.id] for column in columns]
        try:
            return self._cache.run(
                ("unknowns", series.id, run.id), unknowns_of, fitted, variables, names
            )
        except Exception as error:  # the columns still show their values
            unexpected(error)
            return None

    def _runs_of(self, series: Series) -> list[RunRows]:
        runs = self._so_far.runs[series.table] if series.by_run else []
        return runs or [self._so_far.whole(self._document.table(series.table))]

    def _for_run(self, series: Series, run: RunRows) -> Series:
        """The series as if this run were all that it had."""
        excluded = run.own_rows(rows_left_out(self._document, series, run.id))
        x_range = series.range_of(run.id)
        return replace(series, excluded=excluded, x_range=x_range, by_run=False, run_settings=())

    def _inputs(self, series: Series, own: Series, run: RunRows) -> FitInputs:
        constants = {}
        if isinstance(own.model, models.Custom):
            for name, target in self._so_far.plan.names.for_model(own).uses(own.model.text):
                if isinstance(target, ValueTarget) and (number := self._so_far.number(target, run)):
                    constants[name] = number
        obstacle = ""
        if series.by_run and not run.id and run.count:
            obstacle = f"To be split, a table needs from 1 to {MOST_RUNS} different labels."
        needed = replace(own, number=0, graph=0, name="", compare=frozenset(), look=Look())
        columns = {i: self._so_far.variable(i, run.id) for i in own.columns}
        return FitInputs(
            needed, run, columns, constants, self._document.conventions.mean_rule, obstacle
        )

    def _is_for_later(self, series: Series, inputs: FitInputs, stale_runs: int) -> bool:
        if self._effort != "quick":
            return self._effort == "columns"
        if stale_runs > _MOST_QUICK_RUNS:
            return True
        is_long = self._document.table(series.table).row_count > _MOST_QUICK_ROWS
        uncertain = any(inputs.columns[i].parts for i in (*series.x, series.y))
        match series.model:
            case models.NoModel():
                return False
            case models.Named() | models.Custom():
                return True
            case models.Polynomial(degree=1) | models.Mean() | models.Histogram():
                return is_long and (uncertain or bool(series.compare))
            case models.Polynomial() | models.Plane():
                return is_long or uncertain
            case _:
                assert_never(series.model)

    def _answer(
        self, key: Hashable, result: Result, series: Series, outcome: Outcome
    ) -> Answer | Problem:
        run, table = outcome.fitted.run, self._document.table(series.table)
        fitted = self._so_far.fits[FitId(series.id, run.id)]
        bound = self._so_far.plan.formulas[FormulaPlace("result", result.id)]
        left_out = fitted.series.excluded
        if isinstance(fitted, Plotted) and len(fitted.left_out):  # its range is for nothing else
            mask = left_out.mask(run.count)
            mask[fitted.left_out] = True
            left_out = Rows.where(mask)
        scope = replace(self._so_far.scope(bound, table, run), left_out=left_out)
        if scope.all_runs:
            in_all = rows_left_out(self._document, series)
            scope = replace(scope, all_runs=replace(scope.all_runs, left_out=in_all))
        for constant in self._document.constants:
            if constant.name == result.accepted:
                number = self._so_far.number(ValueTarget(constant.id), run)
                typed = number.constant if number else None
                result = replace(result, accepted=(typed or constant).text)
        extremes = [
            outcome.lines[one] for one in ("steepest", "shallowest") if one in outcome.lines
        ]
        found: Answer | Problem = self._cache.run(
            key, answer, result, bound.tree, scope, fitted, extremes
        )
        return found


def _with_values(
    outcome: Outcome,
    results: Sequence[Result],
    answers: Sequence[Answer | Problem],
    read_offs: Sequence[ReadOff],
    read_values: Sequence[list[ReadValue] | Problem],
    unknowns: Unknowns | None,
) -> Outcome:
    outcome = replace(outcome, results=results, answers=answers)
    return replace(outcome, read_offs=read_offs, read_values=read_values, unknowns=unknowns)
