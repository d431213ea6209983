"""A series' model made ready to fit: its parameters' names and units, and a way to solve it."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy

from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.quantities.named_number import NamedNumber
from slopewise.document.model import models
from slopewise.document.model.series import Series
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Numbers, floats, round_off
from slopewise.maths.fits.curve_fit import CurveFitter
from slopewise.maths.fits.curve_model import CurveModel, never
from slopewise.maths.fits.curves import CURVES
from slopewise.maths.fits.far_exponentials import is_far, origin_is_immaterial, written_about
from slopewise.maths.fits.fit import Fit, NoFit
from slopewise.maths.fits.linear import fit_linear
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.parameter_units import interpret_model
from slopewise.maths.formulas.tree import Tree, calls, names_in, substituted
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.units.equivalents import simplest
from slopewise.structs import replace

MOST_PARAMETERS = 12


class LinearSolver:
    """Fits a model that is linear in its parameters: a polynomial, a plane or a mean."""

    def __init__(self, model: models.Linear, xs: list[Variable], y: Variable) -> None:
        self.terms = model.terms
        self._typed = not any(variable.column.is_calculated for variable in (*xs, y))
        self.fixed: dict[str, float] = {}
        self.unit_infos: dict[str, UnitInfo] = {}
        """The unit of each parameter by name, in the order of the fit's vector."""
        names = models.parameter_names(model, [x.name for x in xs])
        for name, (j, power) in zip(names, self.terms.powers(len(xs)), strict=False):
            unit, certainty = y.unit_info.unit, y.unit_info.certainty
            if power:
                unit = simplest(unit / xs[j].unit_info.unit ** power, keep_ratio=True)
                certainty = max(certainty, xs[j].unit_info.certainty)
            self.unit_infos[name] = UnitInfo(name, name, unit, certainty)
        self.free = tuple(self.unit_infos)
        self.nonlinear: tuple[str, ...] = ()

    def __call__(self, x: Numbers, y: Numbers, weights: Floats | None) -> Fit | NoFit:
        return fit_linear(x, y, self.terms, weights, typed=self._typed)


class CurveSolver:
    """Fits a named curve or a typed formula. Making one may raise a Problem or a Doubt."""

    def __init__(
        self,
        chosen: models.Nonlinear,
        xs: Sequence[Variable],
        y: Variable,
        in_reach: Mapping[str, NamedNumber],
        stopped: Callable[[], bool] = never,
    ) -> None:
        """Parse the model and find its units. `in_reach` are the constants that it may name."""
        named = CURVES[chosen.text] if isinstance(chosen, models.Named) else None
        self.formula, self.wanted_origin = chosen.formula, chosen.origin
        predictors = {"x": 0} if len(xs) == 1 else {}
        constants: dict[str, float] = {}
        if isinstance(chosen, models.Custom):
            own = chosen.fitted_names
            predictors |= {x.name: row for row, x in enumerate(xs) if x.name not in own}
            constants = {
                name: float(constant.expression.number.value)
                for name, constant in in_reach.items()
                if name not in own and name not in predictors
            }
        self._written = formula.parse(self.formula, [*constants, *predictors], free=True)
        names = names_in(self._written)
        if not predictors.keys() & set(names):
            listed = " or ".join(map(formula.spell, predictors))
            raise Problem(f"A model is a formula in {listed}, or one of: {models.NAMES}.")
        _ask_about_constants({n: in_reach[n] for n in names if n in constants}, self._written)
        parameters = [name for name in names if name not in constants and name not in predictors]
        self.given = {start.name: start.value for start in chosen.starts if not start.fixed}
        self.fixed = {start.name: start.value for start in chosen.starts if start.fixed}
        self.free = tuple(name for name in parameters if name not in self.fixed)
        for name in sorted({*self.given, *self.fixed} - set(parameters)):
            raise Problem(f"The model has no parameter {name}. It has: {', '.join(parameters)}.")
        if not 1 <= len(self.free) <= MOST_PARAMETERS:
            raise Problem(f"A model needs from 1 to {MOST_PARAMETERS} parameters to fit.")
        unit_infos = {name: in_reach[name].unit_info.named(name) for name in constants}
        unit_infos |= {name: xs[row].unit_info.named(name) for name, row in predictors.items()}
        in_kelvin = {
            name: xs[row].column.celsius == "kelvin"
            for name, row in predictors.items()
            if xs[row].column.celsius
        }
        # A unit can be raised to an exponent that is held, as to any other number.
        held: dict[Tree, Tree] = {
            power: power.with_argument(1, self.fixed[exponent])
            for power in calls(self._written, "^")
            if isinstance(exponent := power.arguments[1], str) and exponent in self.fixed
        }
        tree, self.unit_infos = interpret_model(
            substituted(self._written, held), unit_infos, parameters, y.unit_info, in_kelvin
        )
        model = CurveModel(tree, predictors, self.free, constants | self.fixed, stopped)
        self._fitter = CurveFitter(model, self.given, named)
        self.nonlinear = tuple(n for i, n in enumerate(self.free) if i not in model.linear())
        self.origin: float | None = None
        """The x about which its exponentials are written, if that is not 0."""

    @property
    def model(self) -> CurveModel:
        return self._fitter.model

    def __call__(self, x: Numbers, y: Numbers, weights: Floats | None) -> Fit | NoFit:
        return self._fitter(floats(x), floats(y), weights)

    def start(self, x: Floats, y: Floats) -> Floats | None:
        return self._fitter.start(x, y, None, self.given)

    def about_start_of(self, x: Floats) -> "CurveSolver | None":
        """Return a solver for the same curve written about the lowest x, rather than about 0.

        Return None unless the curve is an exponential and x is far from 0. `x` has the shape
        (predictors, n).
        """
        if len(x) > 1 or not x.size or not is_far(x.min(), x.max()):
            return None
        if not origin_is_immaterial(self.model, self.given):
            return None
        origin, predictors = round_off(float(x.min())), self.model.predictors
        other = self._with(self.model.part(written_about(self.model.tree, predictors, origin)))
        other.formula = formula.written(written_about(self._written, predictors, origin))
        other.origin = origin
        return other

    def shifted(self, constant: str, step: float) -> "CurveSolver":
        """Return a copy of this solver in which `step` is added to the named constant."""
        fixed = dict(self.model.fixed)
        if constant in fixed and constant not in self.fixed:
            fixed[constant] += step
        return self._with(replace(self.model, fixed=fixed))

    def _with(self, model: CurveModel) -> "CurveSolver":
        other = copy(self)
        other._fitter = copy(self._fitter)
        other._fitter.model = model
        return other


def curve_solver(series: Series, variables: TableVariables) -> CurveSolver:
    """Return the solver for a series whose model is a curve, in the units of a whole table."""
    assert isinstance(series.model, models.Nonlinear)
    xs = [variables[column_id] for column_id in series.x]
    return CurveSolver(series.model, xs, variables[series.y], variables.constants)


def _ask_about_constants(used: Mapping[str, NamedNumber], tree: Tree) -> None:
    for name, number in used.items():
        if number.constant and not number.constant.picked:
            options = [Option(Sense.PARAMETER, tree), Option(Sense.CONSTANT, tree)]
            raise Doubt(Cause.CONSTANT, name, options)


Solver = LinearSolver | CurveSolver
