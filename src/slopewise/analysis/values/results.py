"""Results calculated from a fit's parameters, and how they compare with an accepted value."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.units import as_unit_of
from slopewise.analysis.fits.other_lines import half_spread
from slopewise.analysis.fits.points import Fitted, Plotted, Solved
from slopewise.analysis.fits.solvers import CurveSolver
from slopewise.analysis.from_fits import FromFits
from slopewise.analysis.quantities.fitted_curve import CurveReader
from slopewise.analysis.quantities.quantity import (
    Derived,
    Quantity,
    Scatters,
    Usable,
    derived_quantity,
)
from slopewise.analysis.values.marks_on_graph import Marks, find_marks
from slopewise.analysis.values.result_formulas import ResultScope
from slopewise.document.cells import numbers
from slopewise.document.model.constants import PHYSICAL, parse_constant
from slopewise.document.model.document import Constant, Document
from slopewise.document.model.series import Result
from slopewise.errors import Problem
from slopewise.maths.fits.other_lines import Straight
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.meaning import Certainty, Meaning
from slopewise.maths.formulas.tree import names_in
from slopewise.maths.statistics.distributions import coverage
from slopewise.maths.uncertainty.uncertain import Uncertain, combine
from slopewise.structs import replace


class Agreement(Struct, frozen=True):
    accepted: float
    """In the result's unit."""
    percent: float | None
    distance: float | None
    """In standard uncertainties; None if there are none to count in."""
    agrees: bool
    is_vague: bool = False
    """Whether it agrees only because it is too uncertain to disagree with anything."""


class Answer(Struct, frozen=True):
    quantity: Quantity
    meaning: Meaning
    agreement: Agreement | None = None
    by_extremes: float | None = None
    """The uncertainty that the steepest and shallowest lines give it."""
    is_x_intercept: bool = False
    usable: Usable | None = None
    marks: Marks = Marks()


def reader_of(fitted: Fitted) -> CurveReader | None:
    has_one_x = not (fitted.against_fitted or fitted.is_level)
    return fitted.reader if isinstance(fitted, Solved) and has_one_x else None


def answers(
    fitted: Fitted,
    names: dict[str, Usable],
    scatters: Scatters,
    lines: Mapping[str, Straight],
    document: Document,
) -> list[Answer | Problem]:
    """One for each of the series' results, which joins `names` for the later ones to use."""
    extremes = [lines[name] for name in ("steepest", "shallowest") if name in lines]
    fits = FromFits(names, reader_of(fitted))
    kept = ~fitted.series.excluded.mask(fitted.variables.table.row_count)
    if isinstance(fitted, Plotted):  # whose range can be for nothing else
        kept[fitted.left_out] = False
    scope = ResultScope(fits, fitted.variables.scope, kept)
    found: list[Answer | Problem] = []
    for result in fitted.series.results:
        try:
            named = scope.usable(result)
            if isinstance(fitted, Solved):
                _check_origin(fitted, named)
            answer = _answer(result, named, scatters, extremes, document)
            marks = find_marks(named.meaning.tree, fitted, scope)
            names[result.name] = Usable(named.derived, named.meaning.named(result.name))
            found.append(replace(answer, usable=names[result.name], marks=marks))
        except Problem as problem:
            found.append(problem.to_keep())
    return found


def _check_origin(fitted: Solved, named: Usable) -> None:
    """A*exp(-k*2030) was written for the model as it was typed, and not as it is shown."""
    solver, tree = fitted.solver, named.meaning.written
    if isinstance(solver, CurveSolver) and solver.origin and solver.wanted_origin == "auto":
        used = set(names_in(named.derived.tree)) & set(solver.free)
        amplitudes = sorted(used - set(solver.nonlinear))
        if amplitudes and used & set(solver.nonlinear):
            options = [Option(Sense.AT_START, tree), Option(Sense.AT_ZERO, tree)]
            raise Doubt(Cause.ORIGIN, amplitudes[0], options)


def _answer(
    result: Result, named: Usable, scatters: Scatters, extremes: list[Straight], document: Document
) -> Answer:
    derived, conventions = named.derived, document.conventions
    linear, number = conventions.propagation == "linear", derived.number
    if not np.isfinite(number.value):
        raise Problem("It is undefined for this fit.")
    found = derived_quantity(result.name, derived, named.meaning.label, scatters, linear=linear)
    answer = Answer(found, named.meaning, is_x_intercept=_is_x_intercept(derived))
    ends = [evaluate(derived.tree, _on_line(derived.inputs, line)).value for line in extremes]
    if ends and np.isfinite(ends).all():
        spread = half_spread(found.value, ends[0], ends[1], conventions)
        common = [part for source, part in number.parts.items() if source.kind == "constant"]
        answer = replace(answer, by_extremes=float(combine([spread, *common], linear=linear)))
    if result.accepted:
        answer = replace(answer, agreement=_compare(answer, result.accepted, document))
    return answer


def _on_line(values: Mapping[str, Uncertain], line: Straight) -> dict[str, Uncertain]:
    slope, intercept = (Uncertain(np.float64(v)) for v in (line.slope, line.intercept))
    return {**values, "slope": slope, "intercept": intercept}


def _is_x_intercept(derived: Derived) -> bool:
    """Whether it is built on intercept/slope, so that the plot should reach y = 0."""
    tree, values = derived.tree, derived.inputs
    if not {"intercept", "slope"} <= set(names_in(tree)):
        return False
    doubled = {name: Uncertain(2 * values[name].value) for name in ("intercept", "slope")}
    return math.isclose(evaluate(tree, values).value, evaluate(tree, {**values, **doubled}).value)


def _compare(answer: Answer, text: str, document: Document) -> Agreement:
    result, meaning = answer.quantity, answer.meaning
    constants: dict[str, Constant] = {c.name: c for c in document.constants}
    if text in constants or text in PHYSICAL:
        text = (constants.get(text) or parse_constant(text)).text
    value, spread, unit = numbers.typed_reading(text)
    own = as_unit_of(meaning, unit)
    factor, offset = own.factor_to(meaning.unit), own.offset_to(meaning.unit)
    if unit and not meaning.label and meaning.certainty > Certainty.KNOWN:
        if own.size != 1 or not meaning.unit.is_coherent:
            raise Problem(f"Give it a unit, so that it can be compared with a value in {unit}.")
        factor, offset = 1.0, 0.0
    if factor is None or (offset and meaning.is_reading is None):
        has = f"is in {result.unit}" if result.unit else "has no unit"
        raise Problem(f"The result {has}, so it cannot be compared with {unit}.")
    accepted = float(value) * factor + (offset if meaning.is_reading else 0)
    difference = result.value - accepted
    percent = 100 * difference / abs(accepted) if accepted else None
    interval = result.interval
    if not result.quoted_uncertainty or not interval:
        return Agreement(accepted, percent, None, False)
    its_own = float(spread or 0) * factor
    distance = abs(difference) / math.hypot(result.quoted_uncertainty, its_own)
    side = result.value - interval.low if difference > 0 else interval.high - result.value
    agrees = abs(difference) <= math.hypot(side, coverage(result.dof) * its_own)
    if interval.gap:
        agrees = accepted in interval
    is_vague = not interval.is_bounded or 0 < abs(accepted) < (result.half_width_95 or 0)
    return Agreement(accepted, percent, distance, agrees, agrees and is_vague)
