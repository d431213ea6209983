"""One series: which rows are used, how they are weighted, and the fit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from slopewise.analysis.meanings import fitted_meanings
from slopewise.analysis.positions import wanted_rows
from slopewise.analysis.quantities import fit_parts
from slopewise.analysis.solvers import CurveSolver, LinearSolver, Solver
from slopewise.analysis.variables import Variable, Variables
from slopewise.analysis.weighting import Weighting, choose_weighting
from slopewise.document import models
from slopewise.document.document import Series
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes, Mask, Numbers, floats
from slopewise.maths.fits import errors_in_both
from slopewise.maths.fits.curve_model import Stopped
from slopewise.maths.fits.fit import Fit, NoFit
from slopewise.maths.fits.linear import EXACT_ROWS
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.formulas.propagation import Source, Uncertain, combine

_FEWEST_COUNTS = 0.05
"""A floor for fitted counts, whose weight would otherwise grow without bound."""
_WIDEST_WEIGHTS = 1e80
"""A ratio of weights beyond which the arithmetic loses the light rows."""
_NUDGE = 1e-2


@dataclass(frozen=True, eq=False)
class Fitted:
    series: Series
    xs: list[Variable]
    y_variable: Variable
    rows: Indexes
    """The rows that were fitted."""
    left_out: Indexes
    """Rows with numbers that the student left out, singly or by a range."""
    unreadable: Rows
    """Rows that hold something, but not a number for both x and y."""
    weighting: Weighting
    fit: Fit | NoFit | Problem
    solver: Solver | None = None
    parameters: Mapping[str, Uncertain] = field(default_factory=dict)

    @property
    def is_straight(self) -> bool:
        return self.series.model in models.STRAIGHT

    @property
    def has_mean_point(self) -> bool:
        """Whether the mean point says something about this model, and so is drawn."""
        return self.is_straight or self.series.model == "plane"

    @property
    def against_fitted(self) -> bool:
        """With several predictors, the plot shows y against its fitted value."""
        return len(self.xs) > 1 or self.series.model == "plane"

    @property
    def unknowns(self) -> Indexes:
        """Rows with a y and an empty x, as the samples beside a calibration have."""
        rows = np.flatnonzero(~self.xs[0].filled & ~np.isnan(self.y_variable.numbers))
        return rows if len(rows) <= 20 and not self.against_fitted else rows[:0]

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        """What each parameter means in a result's formula."""
        if not isinstance(self.fit, Fit) or not self.solver:
            return {}
        axes = [x.meaning for x in self.xs], self.y_variable.meaning
        with np.errstate(all="ignore"):
            units, free = self.solver.meanings, self.solver.free
            return fitted_meanings(units, free, self.fit, self.predictors, axes)

    def unit_of(self, parameter: str) -> str:
        return self.solver.meanings[parameter].label if self.solver else ""

    @cached_property
    def predictors(self) -> Floats:
        return np.array([x.numbers[self.rows] for x in self.xs])

    @cached_property
    def x(self) -> Floats:
        return self.across(self.rows)

    @cached_property
    def y(self) -> Floats:
        return self.y_variable.numbers[self.rows]

    def across(self, rows: Indexes) -> Floats:
        """Where these rows lie along the plot's x axis."""
        if not self.against_fitted:
            return self.xs[0].numbers[rows]
        at = np.array([x.numbers[rows] for x in self.xs])
        return self.fit.curve(at) if isinstance(self.fit, Fit) else at[0] * np.nan


def fit_series(index: int, variables: Variables, stopped: Callable[[], bool]) -> Fitted:
    series, count = variables.document.series[index], variables.document.row_count
    xs, y = [variables[i] for i in series.x], variables[series.y]
    readable, filled = np.ones(count, bool), np.zeros(count, bool)
    for variable in (*xs, y):
        readable &= ~np.isnan(variable.numbers)
        filled |= variable.filled
    try:
        wanted, trouble = wanted_rows(series, xs[0]), None
    except Problem as problem:
        wanted, trouble = readable, Problem(f"The range of {xs[0].name}: {problem}")
    used = readable & wanted
    rows = np.flatnonzero(used), np.flatnonzero(readable & ~wanted), Rows.where(filled & ~readable)
    weighting = choose_weighting(series, xs, y, used)
    try:
        if trouble:
            raise trouble
        for variable in (*xs, y):
            if variable.column.formula and variable.problem and not variable.calculation:
                raise Problem(f"{variable.name} cannot be calculated. {variable.problem}")
        linear = series.model in models.LINEAR
        solver = LinearSolver(series, xs, y) if linear else CurveSolver(series, variables, stopped)
        job = _Job(series, variables, used, weighting)
        with np.errstate(all="ignore"):
            solver, fit = job.fit_about_best_origin(solver)
            parameters = job.parameters(index, solver, fit) if isinstance(fit, Fit) else {}
    except Problem as problem:
        return Fitted(series, xs, y, *rows, weighting, problem)
    except Stopped:
        return Fitted(series, xs, y, *rows, weighting, NoFit("stopped"))
    return Fitted(series, xs, y, *rows, weighting, fit, solver, parameters)


class _Job:
    def __init__(
        self, series: Series, variables: Variables, used: Mask, weighting: Weighting
    ) -> None:
        self._series, self._variables, self._method = series, variables, weighting.method
        self._used = used
        self._xs, self._y = [variables[i] for i in series.x], variables[series.y]
        self._y_parts = self._parts(self._y)

    def fit_about_best_origin(self, solver: Solver) -> tuple[Solver, Fit | NoFit]:
        """An exponential is written about x = 0 if it is near, or if that is asked and works."""
        if isinstance(solver, LinearSolver):
            return solver, self.fit(solver)
        moved = solver.about_start_of(np.array([x.numbers[self._used] for x in self._xs]))
        if not moved:
            return solver, self.fit(solver)
        fit = self.fit(moved)
        if self._series.about_zero and isinstance(about_zero := self.fit(solver), Fit):
            as_good = isinstance(fit, NoFit) or about_zero.minimised <= 1.001 * fit.minimised
            return (solver, about_zero) if as_good else (moved, fit)
        return moved, fit

    def fit(self, solver: Solver) -> Fit | NoFit:
        exact = isinstance(solver, LinearSolver) and len(self._used) <= EXACT_ROWS
        columns = [(v.exact if exact else v.numbers)[self._used] for v in (*self._xs, self._y)]
        x, y = np.array(columns[:-1]), columns[-1]
        counted = [source for source in self._y_parts if source.kind == "counts"]
        if self._method == "ordinary" or not counted:
            return self._solve(solver, x, y)
        return self._fit_counts(
            solver, x, y, max(counted, key=lambda s: np.abs(self._y_parts[s]).sum())
        )

    def parameters(self, index: int, solver: Solver, fit: Fit) -> dict[str, Uncertain]:
        """Each with the fit's sources, and with how far each uncertain constant moves it."""
        effects = {}
        for constant in self._variables.constants.values():
            for source, spread in constant.parts.items():
                moved = [self._nudged(solver, source, spread, sign * _NUDGE) for sign in (1, -1)]
                effects[source] = (moved[0] - moved[1]) / (2 * _NUDGE)
        free = {
            name: Uncertain(
                fit.values[i],
                fit_parts(index, fit.factor[i]) | {s: e[i] for s, e in effects.items() if e[i]},
            )
            for i, name in enumerate(solver.free)
        }
        return {name: free.get(name) or Uncertain(solver.fixed[name]) for name in solver.meanings}

    def _nudged(self, solver: Solver, source: Source, spread: float, step: float) -> Floats:
        variables = (*self._xs, self._y)
        if isinstance(solver, LinearSolver) and not any(source in v.parts for v in variables):
            return np.zeros(len(solver.free))
        columns = [(v.numbers + step * v.parts.get(source, 0))[self._used] for v in variables]
        fit = self._solve(
            solver.shifted(source.name, step * spread), np.array(columns[:-1]), columns[-1]
        )
        return fit.values if isinstance(fit, Fit) else np.full(len(solver.free), np.nan)

    def _parts(self, variable: Variable) -> dict[Source, Floats]:
        return {s: np.nan_to_num(part[self._used]) for s, part in variable.own_parts.items()}

    def _solve(self, solver: Solver, x: Numbers, y: Numbers) -> Fit | NoFit:
        if self._method == "ordinary" or not len(y):
            return solver(x, y, None)
        y_variance = self._variance(self._y_parts)
        if y_variance.max() > _WIDEST_WEIGHTS * y_variance.min():
            return NoFit("overflow")
        if self._method == "weighted":
            return solver(x, y, 1 / y_variance)
        x_parts = self._parts(self._xs[0])
        shared = sum(part * self._y_parts.get(source, 0) for source, part in x_parts.items())
        errors = errors_in_both.Errors(self._variance(x_parts), y_variance, floats(shared))
        if self._series.model in models.STRAIGHT:
            return errors_in_both.fit_line(
                solver, x, y, errors, intercept=self._series.model == "line"
            )
        return errors_in_both.fit_curve(solver, x, y, errors)

    def _variance(self, parts: dict[Source, Floats]) -> Floats:
        return floats(combine(parts.values(), linear=self._y.linear)) ** 2

    def _fit_counts(self, solver: Solver, x: Numbers, y: Numbers, source: Source) -> Fit | NoFit:
        """Weight by the counts that the fit expects: those observed favour the low readings."""
        observed = next(v.numbers for v in self._variables if v.name == source.name)
        counts = np.maximum(observed, 1)
        fit: Fit | NoFit | None = None
        for _ in range(60):
            expected = Variables(self._variables.document, (source.name, counts))[self._series.y]
            self._y_parts, before = self._parts(expected), counts[self._used]
            fit = self._solve(solver, x, y)
            if isinstance(fit, NoFit):
                break
            per_count = self._y_parts[source] / np.sqrt(before)
            step = np.nan_to_num(
                (floats(y) - fit.residuals - expected.numbers[self._used]) / per_count
            )
            counts[self._used] = np.clip(
                before + step, np.maximum(before / 4, _FEWEST_COUNTS), 4 * before
            )
            if np.allclose(counts[self._used], before, rtol=1e-9, atol=0):
                break
        return fit or NoFit("not converged")
