"""Solving one series: with its weights, which may depend on the fit itself."""

from collections.abc import Mapping

import numpy as np

from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.points import Points
from slopewise.analysis.fits.solvers import CurveSolver, LinearSolver, Solver
from slopewise.analysis.quantities.fitted_curve import NUDGE, Nudged
from slopewise.analysis.quantities.named_number import NamedNumber
from slopewise.document.model import models
from slopewise.maths.arrays import Floats, Numbers, floats
from slopewise.maths.fits import errors_in_both
from slopewise.maths.fits.fit import Fit, NoFit
from slopewise.maths.fits.linear import EXACT_ROWS
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, combine

_FEWEST_COUNTS = 0.05
"""A floor for fitted counts, whose weight would otherwise grow without bound."""
_WIDEST_WEIGHTS = 1e80
"""A ratio of weights beyond which the arithmetic loses the light rows."""


class FitJob:
    """Fits one set of points with a solver. `constants` are those that its model names."""

    def __init__(self, points: Points, constants: Mapping[str, NamedNumber]) -> None:
        self._series, self._constants = points.series, constants
        self._method, self._xs, self._y = points.weighting.method, points.xs, points.y_variable
        self._points, self._used = points, points.rows
        self._y_parts = self._parts(self._y)

    def fit_about_best_origin(self, solver: Solver) -> tuple[Solver, Fit | NoFit]:
        """Fit the points, and return the solver that was used with its fit.

        An exponential is written about x = 0 if the data are near it, or if that is asked for and
        fits as well. Otherwise it is written about the lowest x.
        """
        if isinstance(solver, LinearSolver):
            return solver, self.fit(solver)
        moved = solver.about_start_of(self._points.predictors)
        if not moved:
            return solver, self.fit(solver)
        fit = self.fit(moved)
        if solver.wanted_origin == "zero" and isinstance(about_zero := self.fit(solver), Fit):
            as_good = isinstance(fit, NoFit) or about_zero.minimised <= 1.001 * fit.minimised
            return (solver, about_zero) if as_good else (moved, fit)
        return moved, fit

    def fit(self, solver: Solver) -> Fit | NoFit:
        """Fit the points with their weights. For √N or a % in y, refit until the weights settle."""
        x, y = self._points.predictors, self._points.y
        if isinstance(solver, LinearSolver) and self._points.run.count <= EXACT_ROWS:
            x, y = np.array([one.exact[self._used] for one in self._xs]), self._y.exact[self._used]
        following = [
            source
            for source in self._y_parts
            if source.kind in (SourceKind.COUNTS, SourceKind.SHARE)
        ]
        if self._method == "ordinary" or self._points.mean or not following:
            return self._solve(solver, x, y)
        # A reading that x comes from too is taken as it was, if there is another.
        in_x = self._xs[0].parts
        source = max(following, key=lambda s: (s not in in_x, np.abs(self._y_parts[s]).sum()))
        return self._fit_expected(solver, x, y, source)

    def nudged(self, solver: Solver) -> Nudged:
        """Return the fits with each uncertain constant moved a little up and a little down."""
        sources = [source for variable in (*self._xs, self._y) for source in variable.parts]
        for constant in self._constants.values():
            sources += constant.expression.number.parts
        found = {}
        for source in dict.fromkeys(
            source for source in sources if source.kind == SourceKind.CONSTANT
        ):
            up, down = (self._nudged(solver, source, sign * NUDGE) for sign in (1, -1))
            found[source] = (up, down) if isinstance(up, Fit) and isinstance(down, Fit) else None
        return found

    def _nudged(self, solver: Solver, source: Source, step: float) -> Fit | NoFit:
        variables = (*self._xs, self._y)
        columns = [(v.numbers + step * v.parts.get(source, 0))[self._used] for v in variables]
        if not np.isfinite(columns).all():  # the size of this source is not known
            return NoFit("undefined")
        for name, constant in self._constants.items():
            spread = constant.expression.number.parts.get(source)
            if spread and isinstance(solver, CurveSolver):
                solver = solver.shifted(name, step * spread)
        return self._solve(solver, np.array(columns[:-1]), columns[-1])

    def _parts(self, variable: Variable) -> dict[Source, Floats]:
        return {s: np.nan_to_num(part[self._used]) for s, part in variable.own_parts.items()}

    def _solve(self, solver: Solver, x: Numbers, y: Numbers) -> Fit | NoFit:
        if self._series.model.text == "poisson" and len(y):
            return solver(x, y, np.full(len(y), 1 / floats(y).mean()))
        if (mean := self._points.mean) and mean.case == "counts":
            return solver(x, y, np.full(len(y), mean.stated**-2))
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
                solver, x, y, errors, intercept=self._series.model == models.LINE
            )
        return errors_in_both.fit_curve(solver, x, y, errors)

    def _variance(self, parts: dict[Source, Floats]) -> Floats:
        return floats(combine(parts.values(), linear=self._y.linear)) ** 2

    def _fit_expected(self, solver: Solver, x: Numbers, y: Numbers, source: Source) -> Fit | NoFit:
        """For √N or 3%: weight by the readings that the fit expects. Those seen favour low ones."""
        if not (reading := self._y.origin_of(source)):
            return self._solve(solver, x, y)
        observed, is_count = reading.numbers[self._used], source.kind == SourceKind.COUNTS
        values = np.maximum(reading.numbers, 1) if is_count else reading.numbers.copy()
        fit: Fit | NoFit = NoFit("not converged")
        variance = None
        for _ in range(60):
            y_expected, before = self._y.as_if(source.name, values), values[self._used]
            parts = self._parts(y_expected)
            if source not in parts or not self._variance(parts).all():
                break  # the rule gives no uncertainty to what the fit expects
            self._y_parts, earlier, variance = parts, variance, self._variance(parts)
            if earlier is not None and np.allclose(variance, earlier, rtol=1e-9, atol=0):
                break
            fit = self._solve(solver, x, y)
            if isinstance(fit, NoFit):
                break
            own = self._parts(reading.as_if(source.name, values))[source]
            per_unit = self._y_parts[source] / own
            miss = floats(y) - fit.residuals - y_expected.numbers[self._used]
            after = before + np.nan_to_num(miss / per_unit, posinf=0, neginf=0)
            if is_count:
                after = np.clip(after, np.maximum(before / 4, _FEWEST_COUNTS), 4 * before)
            else:  # where the line crosses 0, a percentage of it would weigh without bound
                after = np.where(
                    after * np.sign(observed) < np.abs(observed) / 4, observed / 4, after
                )
            values[self._used] = after
        return fit
