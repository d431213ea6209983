"""One series: which rows are used, how they are weighted, and the fit."""

from collections.abc import Callable
from typing import Any

import numpy as np

from slopewise.analysis.columns.positions import wanted_rows
from slopewise.analysis.columns.run_rows import Part
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.columns.whole_table import Variables
from slopewise.analysis.fits.histogram import are_counts
from slopewise.analysis.fits.points import Fitted, Plotted, Points, Solved, Unsolved
from slopewise.analysis.fits.solvers import CurveSolver, LinearSolver, Solver
from slopewise.analysis.fits.weighted_solving import FitJob
from slopewise.analysis.fits.weighting import choose_weighting
from slopewise.analysis.quantities.scatter import Scatter
from slopewise.document.model import models
from slopewise.document.model.column import Column, Formula
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Series
from slopewise.errors import Problem
from slopewise.maths.arrays import Mask, rows_of
from slopewise.maths.fits.curve_model import Stopped
from slopewise.maths.fits.fit import Fit, NoFit
from slopewise.maths.formulas.functions import ROW
from slopewise.maths.formulas.meaning import Meaning
from slopewise.structs import replace


def refused(series: Series, variables: Variables, problem: Problem) -> Unsolved:
    return unsolved(_points(series, variables, np.ones(variables.table.row_count, bool)), problem)


def fit_series(series: Series, variables: Variables, stopped: Callable[[], bool]) -> Fitted:
    try:
        points = _points(series, variables, wanted_rows(series, variables))
    except Problem as problem:
        ranged = variables[series.x_range.column if series.x_range else series.x[0]]
        return refused(series, variables, Problem(f"The range of {ranged.name}: {problem}"))
    try:
        with np.errstate(all="ignore"):
            return _fitted(points, variables, stopped)
    except Problem as problem:
        return unsolved(points, problem.to_keep())
    except Stopped:
        return unsolved(points, NoFit("stopped"))


def _points(series: Series, variables: Variables, wanted: Mask) -> Points:
    xs, y = [variables[i] for i in series.x], variables[series.y]
    *xs, y = (_as_shown(variable, variables.part) for variable in (*xs, y))
    if isinstance(series.model, models.Level):
        lacks_an_x = (np.isnan(xs[0].numbers) & ~np.isnan(y.numbers)).any()
        if lacks_an_x or isinstance(series.model, models.Histogram):
            xs = [_row_numbers(y)]
    readable, filled = np.ones(len(wanted), bool), np.zeros(len(wanted), bool)
    for variable in (*xs, y):
        readable &= variable.known
        filled |= variable.filled
    used = readable & wanted
    return Points(
        series=series,
        variables=variables,
        xs=xs,
        y_variable=y,
        ranged=_as_shown(variables[series.x_range.column], variables.part)
        if series.x_range
        else None,
        rows=rows_of(used),
        left_out=np.flatnonzero(readable & ~wanted),
        unreadable=Rows.where(filled & ~readable),
        weighting=choose_weighting(series, xs, y, used),
    )


def _as_shown(variable: Variable, part: Part) -> Variable:
    """Under the name that suits every run."""
    name = part.names.get(variable.column.id, variable.name)
    return variable if name == variable.name else replace(variable, shown_name=name)


def _row_numbers(y: Variable) -> Variable:
    numbers = np.where(y.filled, np.arange(1.0, len(y.numbers) + 1), np.nan)
    return Variable(Column(-1, ROW, "", Formula(ROW)), "", Meaning(ROW, ROW), numbers, ())


def unsolved(points: Points, reason: NoFit | Problem) -> Unsolved:
    return Unsolved(**_fields(points), reason=reason)


def _fields(points: Points) -> dict[str, Any]:
    return {name: getattr(points, name) for name in Points.__struct_fields__}


def _fitted(points: Points, variables: Variables, stopped: Callable[[], bool]) -> Fitted:
    series, xs, y = points.series, points.xs, points.y_variable
    for variable in (*xs, y):
        if variable.is_broken:
            raise Problem(f"{variable.name} cannot be calculated. {variable.problem}")
    swapped = {*points.part.columns, *points.part.columns.values()}
    if swapped and not swapped.intersection(column.id for column in y.inputs):
        raise Problem(f"The other runs have no column like {y.name}.")
    if isinstance(series.model, models.NoModel):
        return Plotted(**_fields(points))
    if series.model.text == "poisson" and len(points.y) and not are_counts(points.y):
        raise Problem(
            f"A Poisson curve is for counts, and {y.name} is not all whole numbers from 0 up."
        )
    solver: Solver
    if isinstance(series.model, models.Linear):
        solver = LinearSolver(series.model, xs, y)
    else:
        solver = CurveSolver(series, variables, stopped)
    job = FitJob(points, variables)
    solver, fit = job.fit_about_best_origin(solver)
    if isinstance(fit, NoFit):
        return Unsolved(**_fields(points), reason=fit, free=solver.free)
    x = points.predictors
    along = fit.curve(x) if points.against_fitted else x[0]
    if points.is_in_no_order:
        along = np.zeros_like(along)
    noisy = frozenset(points.part.columns.get(i, i) for i in _noisy_columns(xs, y, fit))
    scatter = Scatter.of(fit, x, along, noisy, points.table_rows)
    nudged = job.nudged(solver)
    return Solved(**_fields(points), fit=fit, solver=solver, scatter=scatter, nudged=nudged)


def _noisy_columns(xs: list[Variable], y: Variable, fit: Fit) -> frozenset[int]:
    """The measured columns that the fit takes to have errors."""
    in_x = {column.id for x in xs for column in x.inputs}
    in_y = {column.id for column in y.inputs}
    if fit.method == "both":
        return frozenset(in_x | in_y)
    return frozenset(in_y - in_x or in_y)
