"""A series' model made ready to fit: its parameters' names and units, and a way to solve it."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

import numpy as np

from slopewise.analysis.variables import Variable, Variables
from slopewise.document import models
from slopewise.document.document import Series
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Numbers, floats
from slopewise.maths.fits.curves import CURVES, usual_form
from slopewise.maths.fits.fit import Fit, NoFit
from slopewise.maths.fits.linear import fit_linear
from slopewise.maths.fits.nonlinear import Model, fit_from, never
from slopewise.maths.fits.search import find_start, linear_parameters
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.formulas.parameter_units import interpret_model
from slopewise.maths.formulas.tree import names_in
from slopewise.maths.units.equivalents import simplest

MOST_PARAMETERS = 12


class LinearSolver:
    def __init__(self, series: Series, xs: list[Variable], y: Variable) -> None:
        self._terms = models.LINEAR[series.model]
        self._typed = not any(variable.column.formula for variable in (*xs, y))
        self.fixed: dict[str, float] = {}
        self.meanings: dict[str, Meaning] = {}
        """By parameter, in the order of the fit's vector."""
        for j, power in self._terms.powers(len(xs)):
            name = f"c{power}" if self._terms.degree > 1 else "slope" if power else "intercept"
            if series.model == "plane" and power:
                name += f"_{xs[j].name}"
            unit, certainty = y.meaning.unit, y.meaning.certainty
            if power:
                unit = simplest(unit / xs[j].meaning.unit ** power)
                certainty = max(certainty, xs[j].meaning.certainty)
            self.meanings[name] = Meaning(name, name, unit, certainty)
        self.free = tuple(self.meanings)
        self.nonlinear: tuple[str, ...] = ()

    def __call__(self, x: Numbers, y: Numbers, weights: Floats | None) -> Fit | NoFit:
        return fit_linear(x, y, self._terms, weights, typed=self._typed)

    def shifted(self, constant: str, step: float) -> "LinearSolver":
        return self


class CurveSolver:
    """The first call finds a start. Later ones, with other weights, go on from the last answer."""

    def __init__(
        self, series: Series, variables: Variables, stopped: Callable[[], bool] = never
    ) -> None:
        xs, y = [variables[i] for i in series.x], variables[series.y]
        self._curve = CURVES.get(series.model)
        predictors = {"x": 0} if len(xs) == 1 else {}
        constants: dict[str, float] = {}
        if not self._curve:
            predictors |= {x.name: row for row, x in enumerate(xs)}
            constants = {name: float(c.value) for name, c in variables.constants.items()}
            constants = {n: c for n, c in constants.items() if n not in series.fitted_names}
        self.formula = self._curve.formula if self._curve else series.model
        known = constants.keys() | predictors.keys()
        tree = formula.parse(self.formula, known, free=True)
        names = names_in(tree)
        if not predictors.keys() & set(names):
            listed = " or ".join(map(formula.spell, predictors))
            raise Problem(f"A model is a formula in {listed}, or one of: {models.NAMES}.")
        parameters = [name for name in names if name not in known]
        self.given = {start.name: start.value for start in series.starts if not start.fixed}
        self.fixed = {start.name: start.value for start in series.starts if start.fixed}
        self.free = tuple(name for name in parameters if name not in self.fixed)
        for name in sorted({*self.given, *self.fixed} - set(parameters)):
            raise Problem(f"The model has no parameter {name}. It has: {', '.join(parameters)}.")
        if not 1 <= len(self.free) <= MOST_PARAMETERS:
            raise Problem(f"A model needs from 1 to {MOST_PARAMETERS} parameters to fit.")
        for constant in variables.document.constants:
            if not constant.picked and constant.name in set(names) & constants.keys():
                senses = Sense.PARAMETER, Sense.CONSTANT
                raise Doubt(Cause.CONSTANT, constant.name, [Option(s, tree) for s in senses])
        meanings = {name: variables.meanings[name] for name in constants}
        meanings |= {name: xs[row].meaning.named(name) for name, row in predictors.items()}
        in_kelvin = {
            name: variables.kelvin[xs[row].name]
            for name, row in predictors.items()
            if xs[row].name in variables.kelvin
        }
        tree, self.meanings = interpret_model(tree, meanings, parameters, y.meaning, in_kelvin)
        held = {name: value for name, value in constants.items() if name not in predictors}
        self._model = Model(tree, predictors, self.free, held | self.fixed, stopped)
        linear = linear_parameters(self._model)
        self.nonlinear = tuple(name for i, name in enumerate(self.free) if i not in linear)
        self._latest: Floats | None = None

    def __call__(self, x: Numbers, y: Numbers, weights: Floats | None) -> Fit | NoFit:
        x, y = floats(x), floats(y)
        if len(y) < len(self.free):
            return NoFit("few points")
        if len(self.free) > 1 and not np.ptp(x, axis=1).any():
            return NoFit("few x")
        start = self.start(x, y, weights) if self._latest is None else self._latest
        fit = NoFit("undefined") if start is None else fit_from(self._model, x, y, weights, start)
        if isinstance(fit, NoFit) and self.given and self._latest is None:
            # Starting values are hints. If they lead nowhere, look further.
            start = self._search(x, y, weights, {})
            again = fit if start is None else fit_from(self._model, x, y, weights, start)
            fit = again if isinstance(again, Fit) else fit
        if isinstance(fit, Fit) and self._curve and not self.fixed:
            usual = floats(list(usual_form(dict(zip(self.free, fit.values, strict=True))).values()))
            fit = (
                fit if (usual == fit.values).all() else fit_from(self._model, x, y, weights, usual)
            )
        if isinstance(fit, Fit):
            self._latest = fit.values
        return fit

    def start(self, x: Floats, y: Floats, weights: Floats | None = None) -> Floats | None:
        if len(self.given) == len(self.free):
            return floats([self.given[name] for name in self.free])
        return self._search(x, y, weights, self.given)

    def at(self, x: Floats, values: Floats) -> Floats:
        return self._model.at(x, values)[0]

    def shifted(self, constant: str, step: float) -> "CurveSolver":
        """The same, with one constant moved a little."""
        other, fixed = copy(self), dict(self._model.fixed)
        if constant in fixed and constant not in self.fixed:
            fixed[constant] += step
        other._model = replace(self._model, fixed=fixed)
        return other

    def _search(
        self, x: Floats, y: Floats, weights: Floats | None, given: dict[str, float]
    ) -> Floats | None:
        with np.errstate(all="ignore"):
            trials = self._curve.trials(x[0], y) if self._curve and np.ptp(x) else None
            return find_start(self._model, x, y, weights, given, trials)


Solver = LinearSolver | CurveSolver
