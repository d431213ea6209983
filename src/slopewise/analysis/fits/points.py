"""A series' points, with the fit that was made of them or the reason why there is none."""

import math
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.units_of_names import fitted_unit_infos
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.solvers import Solver
from slopewise.analysis.fits.weighting import Weighting
from slopewise.analysis.quantities.fitted_curve import NUDGE, FittedCurve, Nudged
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.analysis.quantities.quantity import fit_parts
from slopewise.analysis.quantities.scatter import Scatter
from slopewise.document.model import models
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Series
from slopewise.document.names.targets import SCATTER
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes, floats, picked, stacked
from slopewise.maths.fits.fit import Fit, NoFit
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.statistics.distributions import coverage
from slopewise.maths.uncertainty.mean import MeanOfRepeats
from slopewise.maths.uncertainty.uncertain import Uncertain
from slopewise.structs import replace

_MOST_UNKNOWNS = 400
_ROUNDING = 1e-10
"""An effect this small beside y itself is that of the arithmetic."""


class Points(Struct, frozen=True, eq=False, dict=True):
    """The rows of a series, or of one of its runs, that can be plotted."""

    series: Series
    """For a run, this is the series with that run's own range and rows left out."""
    run: RunRows
    xs: list[Variable]
    y_variable: Variable
    ranged: Variable | None
    """The column of which only a range is fitted."""
    rows: Indexes
    """The rows that were fitted."""
    left_out: Indexes
    """Rows with numbers that the student left out, singly or by a range."""
    unreadable: Rows
    """Rows that hold something, but not a number for both x and y."""
    weighting: Weighting
    mean: MeanOfRepeats | None
    """The mean of y, if that is all that is sought and there are points."""

    @property
    def id(self) -> int:
        """The id of the series that these points belong to."""
        return self.series.id

    @property
    def key(self) -> str:
        """A text that tells this fit from every other, and names its sources of uncertainty."""
        return f"{self.id} {self.run.id}"

    @property
    def table_rows(self) -> Indexes:
        """The numbers that the fitted rows have in their table, rather than in their run."""
        return self.run.in_table(self.rows)

    @property
    def is_straight(self) -> bool:
        return self.series.model in models.STRAIGHT

    @property
    def is_level(self) -> bool:
        """Whether only the mean of y is sought."""
        return isinstance(self.series.model, models.Level)

    @property
    def against_row(self) -> bool:
        """Whether the points are plotted against their row numbers, as repeats with no x are."""
        return self.xs[0].column.id not in self.series.x

    @property
    def is_in_no_order(self) -> bool:
        """Whether the points are repeats that were sorted or binned, and so cannot show drift."""
        if isinstance(self.series.model, models.Histogram):
            return True
        steps = np.diff(self.y) if self.against_row else np.array([-1, 1])
        return bool((steps >= 0).all() or (steps <= 0).all())

    @property
    def has_mean_point(self) -> bool:
        """Whether the mean point says something about this model, and so is drawn."""
        return self.is_straight or self.series.model == models.PLANE

    @property
    def against_fitted(self) -> bool:
        """Whether the plot shows y against its fitted value, as it does for several predictors."""
        return len(self.xs) > 1 or self.series.model == models.PLANE

    @property
    def plotted_x(self) -> Variable:
        """The variable whose unit the x axis has."""
        return self.y_variable if self.against_fitted else self.xs[0]

    @cached_property
    def unknowns(self) -> Indexes:
        """The rows with a y and an empty x, as the samples beside a calibration have."""
        rows = np.flatnonzero(~self.xs[0].filled & self.y_variable.known)
        return (
            rows[:0] if len(rows) > _MOST_UNKNOWNS or self.against_fitted or self.is_level else rows
        )

    @property
    def on_the_axes(self) -> list[Variable]:
        """The variables that are plotted: y, followed by x unless y is against its fitted value."""
        return [self.y_variable] if self.against_fitted else [self.y_variable, self.xs[0]]

    @cached_property
    def predictors(self) -> Floats:
        """The x values of the fitted rows, with shape (predictors, n)."""
        return stacked([picked(x.numbers, self.rows) for x in self.xs])

    @cached_property
    def x(self) -> Floats:
        return self.across(self.rows)

    @cached_property
    def y(self) -> Floats:
        return picked(self.y_variable.numbers, self.rows)

    def across(self, rows: Indexes) -> Floats:
        """Return where these rows lie along the plot's x axis, or NaN if that needs a fit."""
        if self.against_fitted:
            return np.full(len(rows), np.nan)
        return picked(self.xs[0].numbers, rows)


class Plotted(Points, frozen=True):
    """Points that are only plotted, because no fit is wanted."""


class Unsolved(Points, frozen=True):
    """Points that could not be fitted, with the reason."""

    reason: NoFit | Problem
    free: tuple[str, ...] = ()
    """The parameters that were to be fitted, which `reason` may count among."""


class Solved(Points, frozen=True):
    """Points with the fit that was made of them."""

    fit: Fit
    solver: Solver
    scatter: Scatter
    nudged: Nudged

    @cached_property
    def reader(self) -> FittedCurve:
        """The fit as a FittedCurve, for reading values off. Use it only if `has_curve`."""
        x, y = self.xs[0], self.y_variable
        return FittedCurve(
            key=self.key,
            x=self.x,
            y=self.y,
            y_bars=None if y.bars is None else picked(y.bars, self.rows),
            axes=(x.unit_info, y.unit_info),
            repeats=y.repeats,
            y_column=y.column.id,
            rows=self.rows,
            scatter=self.scatter,
            nudged=self.nudged,
            is_straight=self.is_straight,
        )

    @property
    def has_curve(self) -> bool:
        """Whether the fit is a line or a curve against one x."""
        return not (self.against_fitted or self.is_level)

    @cached_property
    def named_numbers(self) -> dict[str, NamedNumber]:
        """The fit's parameters and the scatter about it, by the names that formulas use."""
        numbers = {name: (one, self.unit_infos[name]) for name, one in self.parameters.items()}
        if scatter := self.residual_sd:
            numbers.setdefault(SCATTER, (scatter, self.scatter_unit_info))
        scatters = {self.key: self.scatter}
        return {
            name: NamedNumber(Expression.linear(name, number), unit_info, scatters, self.key)
            for name, (number, unit_info) in numbers.items()
        }

    @cached_property
    def parameters(self) -> dict[str, Uncertain]:
        """The value of each parameter, by name, with its sources of uncertainty.

        These are the fit's own, and each uncertain constant that moves it.
        """
        found = {name: Uncertain(np.float64(value)) for name, value in self.solver.fixed.items()}
        for i, name in enumerate(self.solver.free):
            found[name] = self._measure(partial(_parameter, i), self.fit.factor[i])
        if self.series.model.text == "normal" and (sigma := self.residual_sd):
            return found | {"sigma": sigma}
        return {name: found[name] for name in self.solver.unit_infos}

    def curve_at(self, at: Floats) -> Uncertain:
        """Return the fitted y, with its uncertainty, at one point `at` of shape (predictors, 1)."""
        return self._measure(lambda fit: float(fit.curve(at)[0]), self.fit.curve_factor(at)[0])

    @property
    def residual_sd(self) -> Uncertain | None:
        """The scatter s about the fit, with its uncertainty s/√(2·dof), or None if it has none."""
        fit = self.fit
        if fit.residual_sd is None:
            return None
        own = fit.residual_sd / (fit.scale or 1) / math.sqrt(2 * fit.dof)
        factor = np.append(np.zeros_like(fit.values), own)
        return self._measure(lambda one: one.residual_sd or 0.0, factor)

    def band(self, at: Floats) -> Floats | None:
        """Return half the height of the 95% confidence band at m points, or None if it has none.

        `at` has the shape (predictors, m).
        """
        parts = self.scatter.quoted(self.fit.curve_factor(at))
        if not self.scatter.is_known or not parts.any():
            return None
        return floats(np.hypot.reduce(np.abs(parts), axis=1) * coverage(self.scatter.parameter_dof))

    def _measure(self, of: Callable[[Fit], float], factor: Floats) -> Uncertain:
        """Something that follows from the fit, and whose row of the covariance factor is given."""
        parts = fit_parts(self.key, factor)
        for source, pair in self.nudged.items():
            effect = (of(pair[0]) - of(pair[1])) / (2 * NUDGE) if pair else math.nan
            if not abs(effect) <= _ROUNDING * math.hypot(*factor) * self._weighted_height:
                parts[source] = effect
        return Uncertain(np.float64(of(self.fit)), parts)

    @cached_property
    def _weighted_height(self) -> float:
        weights = self.fit.weights
        return float(np.linalg.norm(self.y if weights is None else self.y * np.sqrt(weights)))

    @cached_property
    def unit_infos(self) -> dict[str, UnitInfo]:
        """The UnitInfo of each parameter, by name, for use in a result's formula."""
        axes = [x.unit_info for x in self.xs], self.y_variable.unit_info
        with np.errstate(all="ignore"):
            units, free = self.solver.unit_infos, self.solver.free
            found = fitted_unit_infos(units, free, self.fit, self.predictors, axes)
        return found | {"sigma": self.scatter_unit_info} if self.is_level else found

    @property
    def scatter_unit_info(self) -> UnitInfo:
        y = self.y_variable.unit_info.named("s").with_parts({})
        return replace(y, angle="").as_temperature(difference=True)

    def unit_of(self, parameter: str) -> str:
        return self.solver.unit_infos["mean" if self.is_level else parameter].label

    def across(self, rows: Indexes) -> Floats:
        if not self.against_fitted:
            return super().across(rows)
        return self.fit.curve(np.array([x.numbers[rows] for x in self.xs]))


Fitted = Solved | Unsolved | Plotted


def _parameter(i: int, fit: Fit) -> float:
    return float(fit.values[i])


def reader_of(fitted: Fitted | None) -> FittedCurve | None:
    """Return the curve that values can be read off, or None if the fit has none."""
    return fitted.reader if isinstance(fitted, Solved) and fitted.has_curve else None
