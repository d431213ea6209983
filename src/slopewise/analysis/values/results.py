"""A result: the value of its formula, with its uncertainty and its verdict."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.columns.variable import uncertainty_problem
from slopewise.analysis.fits.other_lines import half_spread
from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.analysis.fits.solvers import CurveSolver
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.analysis.quantities.quantity import Quantity, expression_quantity
from slopewise.analysis.values.agreement import Agreement, agreement
from slopewise.analysis.values.marks_on_graph import Marks, find_marks
from slopewise.analysis.values.result_formulas import result_number
from slopewise.document.model.document import Conventions
from slopewise.document.model.values import Result
from slopewise.errors import Problem
from slopewise.maths.fits.other_lines import Straight
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.tree import Tree, names_in
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.uncertainty.uncertain import SourceKind, Uncertain, combine
from slopewise.structs import replace


class Answer(Struct, frozen=True, eq=False):
    """The value that a result has for one fit, with its verdict and its marks on the graph."""

    quantity: Quantity
    number: NamedNumber
    """The result in the form that other formulas use."""
    agreement: Agreement | None = None
    by_extremes: float | None = None
    """The uncertainty that the steepest and shallowest lines give it."""
    is_x_intercept: bool = False
    marks: Marks = Marks()

    @property
    def unit_info(self) -> UnitInfo:
        return self.number.unit_info


def answer(
    result: Result, written: Tree | Problem, scope: Scope, fitted: Fitted, extremes: list[Straight]
) -> Answer | Problem:
    """Work out a result's parsed formula for one fit, or return the Problem that prevents it.

    If its accepted value named one of the project's constants, the caller has put in the value.

    `extremes` are the steepest and shallowest lines, if they are drawn.
    """
    if isinstance(written, Problem):
        return written
    if problem := uncertainty_problem(scope.columns.values()):
        return problem
    try:
        named = result_number(result, written, scope, fitted.key)
        if isinstance(fitted, Solved):
            _check_origin(fitted, named)
        found = _answer(result, named, extremes, scope.conventions)
        return replace(found, marks=find_marks(named.unit_info.tree, fitted, scope))
    except Problem as problem:
        return problem.to_keep()


def _answer(
    result: Result, named: NamedNumber, extremes: list[Straight], conventions: Conventions
) -> Answer:
    expression, linear = named.expression, conventions.propagation == "linear"
    number, unit = expression.number, named.unit_info.label
    if not np.isfinite(number.value):
        raise Problem("It is undefined for this fit.")
    value = expression_quantity(result.name, expression, unit, named.scatters, linear=linear)
    found = Answer(value, named, is_x_intercept=_is_x_intercept(expression))
    ends = [evaluate(expression.tree, _on_line(expression.inputs, line)).value for line in extremes]
    if ends and np.isfinite(ends).all():
        spread = half_spread(value.value, ends[0], ends[1], conventions)
        common = [
            part for source, part in number.parts.items() if source.kind == SourceKind.CONSTANT
        ]
        found = replace(found, by_extremes=float(combine([spread, *common], linear=linear)))
    if result.accepted:
        found = replace(found, agreement=agreement(value, named.unit_info, result.accepted))
    return found


def _check_origin(fitted: Solved, named: NamedNumber) -> None:
    """A*exp(-k*2030) was written for the model as it was typed, and not as it is shown."""
    solver, tree = fitted.solver, named.unit_info.written
    if isinstance(solver, CurveSolver) and solver.origin and solver.wanted_origin == "auto":
        used = set(names_in(named.expression.tree)) & set(solver.free)
        amplitudes = sorted(used - set(solver.nonlinear))
        if amplitudes and used & set(solver.nonlinear):
            options = [Option(Sense.AT_START, tree), Option(Sense.AT_ZERO, tree)]
            raise Doubt(Cause.ORIGIN, amplitudes[0], options)


def _on_line(values: Mapping[str, Uncertain], line: Straight) -> dict[str, Uncertain]:
    slope, intercept = (Uncertain(np.float64(v)) for v in (line.slope, line.intercept))
    return {**values, "slope": slope, "intercept": intercept}


def _is_x_intercept(expression: Expression) -> bool:
    """Whether it is built on intercept/slope, so that the plot should reach y = 0."""
    tree, values = expression.tree, expression.inputs
    if not {"intercept", "slope"} <= set(names_in(tree)):
        return False
    doubled = {name: Uncertain(2 * values[name].value) for name in ("intercept", "slope")}
    return math.isclose(evaluate(tree, values).value, evaluate(tree, {**values, **doubled}).value)
