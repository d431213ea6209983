"""Results calculated from a fit's parameters, and how they compare with an accepted value."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from slopewise.analysis.fitting import Fitted
from slopewise.analysis.lines import half_spread
from slopewise.analysis.meanings import as_unit_of
from slopewise.analysis.quantities import Quantity, fit_parts, quantity
from slopewise.analysis.readings import Reading
from slopewise.analysis.variables import Variables
from slopewise.document import numbers
from slopewise.document.definitions import PHYSICAL, parse_constant
from slopewise.document.document import Constant, Document, Result
from slopewise.errors import Problem
from slopewise.maths.fits.distributions import coverage
from slopewise.maths.fits.fit import Fit
from slopewise.maths.fits.other_lines import Straight
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.dimensions import Interpreter
from slopewise.maths.formulas.meaning import Certainty, Meaning
from slopewise.maths.formulas.propagation import Uncertain, combine, evaluate
from slopewise.maths.formulas.tree import Tree, names_in

Readings = Sequence[list[Reading] | Problem]
"""Those of every series, in turn."""
_HALF_LIFE = {"Half-life": Result("half-life", "ln(2)/k"), "Time constant": Result("tau", "1/k")}
_FOR_A_LINE = {
    "x-intercept": Result("x-intercept", "-intercept/slope"),
    "Limit of detection": Result("LOD", "3.3[1]*s/abs(slope)"),
    "Limit of quantitation": Result("LOQ", "10[1]*s/abs(slope)"),
}
READY_MADE = {"line": _FOR_A_LINE, "exponential": _HALF_LIFE, "exponential-offset": _HALF_LIFE}


@dataclass(frozen=True)
class Agreement:
    accepted: float
    """In the result's unit."""
    percent: float | None
    distance: float | None
    """In standard uncertainties; None if there are none to count in."""
    agrees: bool


@dataclass(frozen=True)
class Answer:
    quantity: Quantity
    meaning: Meaning
    agreement: Agreement | None = None
    by_extremes: float | None = None
    """The uncertainty that the steepest and shallowest lines give it."""
    is_x_intercept: bool = False


def result_names(
    index: int, fits: Sequence[Fitted], readings: Readings, variables: Variables
) -> dict[str, tuple[Uncertain, Meaning]]:
    """What a result's formula can use. With several series, slope_2 is the second one's slope."""
    fitted, names = fits[index], {}
    if isinstance(fitted.fit, Fit) and (s := fitted.fit.residual_sd) is not None:
        spread = np.array([s / (fitted.fit.scale or 1) / math.sqrt(2 * fitted.fit.dof)])
        parts = fit_parts(index, spread, len(fitted.fit.values))
        names["s"] = Uncertain(np.float64(s), parts), _of_scatter(fitted.y_variable.meaning)
    names |= {
        name: (value, variables.meanings[name]) for name, value in variables.constants.items()
    }
    numbered = [(f"_{i}", other) for i, other in enumerate(fits, 1) if len(fits) > 1]
    for suffix, other in [*numbered, ("", fitted)]:
        for name, value in other.parameters.items():
            names[name + suffix] = value, other.meanings[name].named(name + suffix)
    for i, found in enumerate(readings, 1):
        if not isinstance(found, Problem) and len(found) == 1:
            name = f"reading_{i}"
            names[name] = found[0].number, found[0].meaning.named(name)
    own = [*fitted.parameters, *names]
    return {name: names[name] for name in own}


def answers(
    index: int,
    fits: Sequence[Fitted],
    readings: Readings,
    variables: Variables,
    lines: Mapping[str, Straight],
) -> list[Answer | Problem]:
    """One for each of the series' results. A later one may use an earlier one."""
    fitted, document = fits[index], variables.document
    if not isinstance(fitted.fit, Fit) or not fitted.series.results:
        return []
    known = result_names(index, fits, readings, variables)
    meanings = {name: meaning for name, (_, meaning) in known.items()}
    values = {name: value for name, (value, _) in known.items()}
    extremes = [
        _on_line(values, lines[name]) for name in ("steepest", "shallowest") if name in lines
    ]
    solved = {i: other.fit for i, other in enumerate(fits) if isinstance(other.fit, Fit)}
    linear = document.conventions.propagation == "linear"
    found: list[Answer | Problem] = []
    for result in fitted.series.results:
        try:
            tree = formula.parse(result.formula, values)
            meaning = Interpreter(meanings, {}).finished(tree, result.unit)
            number, *ends = (evaluate(meaning.tree, names) for names in (values, *extremes))
            if not np.isfinite(number.value):
                raise Problem("It is undefined for this fit.")
            unit = meaning.label
            answer = Answer(quantity(result.name, number, unit, solved, linear=linear), meaning)
            if ends and np.isfinite([end.value for end in ends]).all():
                spread = half_spread(
                    number.value, ends[0].value, ends[1].value, document.conventions
                )
                common = [part for s, part in number.parts.items() if s.kind == "constant"]
                answer = replace(
                    answer, by_extremes=float(combine([spread, *common], linear=linear))
                )
            if result.accepted:
                answer = replace(answer, agreement=_compare(answer, result.accepted, document))
        except Problem as problem:
            found.append(problem)
            continue
        found.append(replace(answer, is_x_intercept=_is_x_intercept(tree, values)))
        meanings[result.name] = meaning.named(result.name)
        for names, value in zip((values, *extremes), (number, *ends), strict=True):
            names[result.name] = value
    return found


def _of_scatter(y: Meaning) -> Meaning:
    return replace(y.named("s").with_parts({}), angle="").as_temperature(difference=True)


def _on_line(values: Mapping[str, Uncertain], line: Straight) -> dict[str, Uncertain]:
    slope, intercept = (Uncertain(np.float64(v)) for v in (line.slope, line.intercept))
    return {**values, "slope": slope, "intercept": intercept}


def _is_x_intercept(tree: Tree, values: Mapping[str, Uncertain]) -> bool:
    """Whether it is built on intercept/slope, so that the plot should reach y = 0."""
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
    if not result.believed:
        return Agreement(accepted, percent, None, False)
    distance = abs(difference) / math.hypot(result.believed, float(spread or 0) * factor)
    return Agreement(accepted, percent, distance, distance <= coverage(result.dof))
