"""Quantities and equations in words, rounded by the document's rule."""

import re

from slopewise.analysis.analysis import Analysis, Outcome
from slopewise.analysis.fitting import Fitted
from slopewise.analysis.quantities import Quantity
from slopewise.analysis.solvers import CurveSolver
from slopewise.document import models, numbers
from slopewise.document.document import WHOLE, Rule
from slopewise.maths.fits.other_lines import Straight
from slopewise.maths.units.spelling import superscript
from slopewise.presentation.rounding import measured, number, rounded_to, with_unit


def quantity_text(quantity: Quantity, rule: Rule) -> str:
    """Value, uncertainty and unit. An uncertainty that is unknown or nil is left to the notes."""
    if not quantity.uncertainty:
        return with_unit(_value(quantity, rule), quantity.unit)
    text = with_unit(measured(quantity.value, quantity.uncertainty, rule), quantity.unit)
    if quantity.scatter:
        text += f" (± {rounded_to(quantity.scatter, quantity.scatter, rule)} from the scatter)"
    return text


def interval_text(quantity: Quantity, rule: Rule) -> str:
    reach = quantity.reach
    if not reach:
        return ""
    low, high = (rounded_to(quantity.value + sign * reach, reach, rule) for sign in (-1, 1))
    return with_unit(f"{low} to {high}", quantity.unit)


def equation(outcome: Outcome, rule: Rule) -> str:
    fitted = outcome.fitted
    y = fitted.y_variable.name
    if isinstance(fitted.solver, CurveSolver):
        return f"{y} = {_curve(fitted, fitted.solver)}"
    powers = models.LINEAR[fitted.series.model].powers(len(fitted.xs))
    factors = [_factor(fitted.xs[j].name, power) for j, power in powers]
    terms = zip(outcome.parameters, factors[:: -1 if fitted.is_straight else 1], strict=True)
    shown = [(q, f) for q, f in terms if q.value or q.uncertainty or (f and fitted.is_straight)]
    if len(shown) > 4:
        return f"{y} = " + " + ".join(q.name + factor for q, factor in shown)
    return f"{y} = " + _signed([_value(q, rule) + factor for q, factor in shown] or ["0"])


def line_equation(fitted: Fitted, line: Straight) -> str:
    terms = [number(line.slope, 5) + _factor(fitted.xs[0].name, 1)]
    terms += [number(line.intercept, 4)] * bool(line.intercept)
    return f"{fitted.y_variable.name} = {_signed(terms)}"


def series_name(analysis: Analysis, index: int) -> str:
    """Its y, and whatever else it takes to tell it from the others."""
    fitted = analysis.series[index].fitted
    twins = [o.fitted for o in analysis.series if o.fitted.series.y == fitted.series.y]
    name = fitted.y_variable.name
    if len(twins) > 1 and fitted.series.x_range != WHOLE:
        return f"{name}, {range_text(fitted)}"
    if len({twin.series.x for twin in twins}) > 1:
        return f"{name} against {fitted.xs[0].name}"
    return f"{name} ({index + 1})" if len(twins) > 1 else name


def range_text(fitted: Fitted) -> str:
    low, high = fitted.series.x_range
    words = f"from {low} to {high}" if low and high else f"from {low}" if low else f"up to {high}"
    bare = (end := numbers.parse(high or low)) is not None and not end.suffix
    return with_unit(f"{fitted.xs[0].name} {words}".replace(" -", " −"), fitted.xs[0].unit * bare)


def _value(quantity: Quantity, rule: Rule) -> str:
    if quantity.uncertainty:
        return rounded_to(quantity.value, quantity.uncertainty, rule)
    short = float(f"{quantity.value:.12g}") == float(f"{quantity.value:.15g}")
    return number(quantity.value, 12 if short else 6)


def _bracketed(name: str) -> str:
    return f"({name})" if re.search(r"[-+−/*]", name) else name


def _factor(name: str, power: int) -> str:
    if not power:
        return ""
    raised = f"({name})" if power > 1 and not name.isidentifier() else _bracketed(name)
    times = " × " if len(name) > 2 or not name[0].isalpha() else " "
    return times + raised + superscript(power) * (power > 1)


def _signed(terms: list[str]) -> str:
    return terms[0] + "".join(f" − {t[1:]}" if t[0] == "−" else f" + {t}" for t in terms[1:])


def _curve(fitted: Fitted, solver: CurveSolver) -> str:
    pieces = re.split(r"(?<![\w\"])x(?![\w\"])", solver.formula)
    name = _bracketed(fitted.xs[0].name)
    named = len(fitted.xs) == 1 and name not in solver.meanings
    tidy = (p.replace("**", "^").replace("*", "·").replace("-", "−") for p in pieces)
    tidy = (re.sub(r"\^2(?![\d.])", "²", re.sub(r"\bpi\b", "π", piece)) for piece in tidy)
    return (name if named else "x").join(tidy)
