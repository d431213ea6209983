"""One series: which rows are used, how they are weighted, and the fit."""

from collections.abc import Callable, Mapping
from typing import Any, assert_never

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.positions import rows_in_range
from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.histogram import are_counts
from slopewise.analysis.fits.points import Fitted, Plotted, Points, Solved, Unsolved
from slopewise.analysis.fits.solvers import CurveSolver, LinearSolver, Solver
from slopewise.analysis.fits.weighted_solving import FitJob
from slopewise.analysis.fits.weighting import choose_weighting, weighting_of_mean
from slopewise.analysis.quantities.named_number import NamedNumber
from slopewise.analysis.quantities.scatter import Scatter
from slopewise.document.model import models
from slopewise.document.model.column import Column, Formula
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Series
from slopewise.errors import Problem
from slopewise.maths.arrays import Mask, rows_of
from slopewise.maths.fits.curve_model import Stopped, never
from slopewise.maths.fits.fit import Fit, NoFit
from slopewise.maths.formulas.functions import ROW
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.statistics.means import mean_of, repeats_in_rows
from slopewise.maths.uncertainty.mean import MeanRule
from slopewise.structs import replace


class FitInputs(Struct, frozen=True):
    """All that goes into the fit of a series, or of one of its runs."""

    series: Series
    """The series with only what bears on the fit, and this run's own range and rows left out."""
    run: RunRows
    columns: Mapping[int, Variable]
    """The columns that the series reads, by id."""
    constants: Mapping[str, NamedNumber]
    """The constants that the series' model names, by name."""
    mean_rule: MeanRule
    obstacle: str = ""
    """Why it cannot be fitted, if that is known beforehand."""


def fit_series(inputs: FitInputs, stopped: Callable[[], bool] = never) -> Fitted:
    """Fit one series or run, and return its points with the fit or the reason for having none."""
    series = inputs.series
    if inputs.obstacle:
        return refused(inputs, Problem(inputs.obstacle))
    wanted = ~series.excluded.mask(inputs.run.count)
    if series.x_range:
        ranged = inputs.columns[series.x_range.column]
        try:
            wanted &= rows_in_range(series.x_range, ranged)
        except Problem as problem:
            return refused(inputs, Problem(f"The range of {ranged.name}: {problem}"))
    points = _points(inputs, wanted)
    try:
        return _fitted(points, inputs, stopped)
    except Problem as problem:
        return unsolved(points, problem.to_keep())
    except Stopped:
        return unsolved(points, NoFit("stopped"))


def refused(inputs: FitInputs, problem: Problem) -> Unsolved:
    """Return all the points of `inputs` unfitted, with `problem` as the reason."""
    return unsolved(_points(inputs, np.ones(inputs.run.count, bool)), problem)


def _points(inputs: FitInputs, wanted: Mask) -> Points:
    series = inputs.series
    xs, y = [inputs.columns[i] for i in series.x], inputs.columns[series.y]
    if isinstance(series.model, models.Level):
        lacks_an_x = (np.isnan(xs[0].numbers) & ~np.isnan(y.numbers)).any()
        if lacks_an_x or isinstance(series.model, models.Histogram):
            xs = [_row_numbers(y)]
    readable, filled = np.ones(len(wanted), bool), np.zeros(len(wanted), bool)
    for variable in (*xs, y):
        readable &= variable.known
        filled |= variable.filled
    used = readable & wanted
    weighting, mean = choose_weighting(series, xs, y, used), None
    if isinstance(series.model, models.Level) and series.model.text != "poisson" and used.any():
        repeats = repeats_in_rows(y.number, rows_of(used), y.resolution)
        choice = "off" if y.lacks_its_uncertainty else series.weighting
        mean = mean_of(repeats, replace(inputs.mean_rule, weighting=choice)).one(0)
        weighting = weighting_of_mean(mean, weighting)
    return Points(
        series=series,
        run=inputs.run,
        xs=xs,
        y_variable=y,
        ranged=inputs.columns[series.x_range.column] if series.x_range else None,
        rows=rows_of(used),
        left_out=np.flatnonzero(readable & ~wanted),
        unreadable=Rows.where(filled & ~readable),
        weighting=weighting,
        mean=mean,
    )


def _row_numbers(y: Variable) -> Variable:
    numbers = np.where(y.filled, np.arange(1.0, len(y.numbers) + 1), np.nan)
    return Variable(Column(-1, ROW, "", Formula(ROW)), "", UnitInfo(ROW, ROW), numbers, ())


def unsolved(points: Points, reason: NoFit | Problem) -> Unsolved:
    return Unsolved(**_fields(points), reason=reason)


def _fields(points: Points) -> dict[str, Any]:
    return {name: getattr(points, name) for name in Points.__struct_fields__}


def _fitted(points: Points, inputs: FitInputs, stopped: Callable[[], bool]) -> Fitted:
    model, xs, y = points.series.model, points.xs, points.y_variable
    for variable in (*xs, y):
        if variable.is_broken:
            raise Problem(f"{variable.name} cannot be calculated. {variable.problem}")
    if model.text == "poisson" and len(points.y) and not are_counts(points.y):
        raise Problem(
            f"A Poisson curve is for counts, which are whole numbers from 0 up and not all 0. "
            f"{y.name} is not like that."
        )
    solver: Solver
    match model:
        case models.NoModel():
            return Plotted(**_fields(points))
        case models.Polynomial() | models.Plane() | models.Mean() | models.Histogram():
            solver = LinearSolver(model, xs, y)
        case models.Named() | models.Custom():
            solver = CurveSolver(model, xs, y, inputs.constants, stopped)
        case _:
            assert_never(model)
    job = FitJob(points, inputs.constants)
    solver, fit = job.fit_about_best_origin(solver)
    if isinstance(fit, NoFit):
        return Unsolved(**_fields(points), reason=fit, free=solver.free)
    cells = points.run.cells(_noisy_columns(xs, y, fit), points.rows)
    if points.mean:
        scatter = Scatter.of_mean(fit, points.mean, cells)
    else:
        along = fit.curve(points.predictors) if points.against_fitted else points.predictors[0]
        along = np.zeros_like(along) if points.is_in_no_order else along
        scatter = Scatter.of(fit, points.predictors, along, cells)
    nudged = job.nudged(solver)
    return Solved(**_fields(points), fit=fit, solver=solver, scatter=scatter, nudged=nudged)


def _noisy_columns(xs: list[Variable], y: Variable, fit: Fit) -> frozenset[int]:
    """The measured columns that the fit takes to have errors."""
    in_x = {column.id for x in xs for column in x.inputs}
    in_y = {column.id for column in y.inputs}
    if fit.method == "both":
        return frozenset(in_x | in_y)
    return frozenset(in_y - in_x or in_y)
