"""A fit's equation, with enough digits that it gives the fitted values back."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import assert_never
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.analysis.fits.solvers import CurveSolver
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.document.model import models
from slopewise.document.model.document import Rule
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.fits.linear import Terms
from slopewise.maths.fits.other_lines import Straight
from slopewise.maths.formulas.formula import spell, written
from slopewise.maths.formulas.tree import Tree, substituted
from slopewise.maths.units.spelling import superscript
from slopewise.presentation.wording.quantities import digits_without_spread
from slopewise.presentation.wording.rounding import as_decimal, last_place, to_place, written_out
from slopewise.presentation.wording.sentence import Number, Sentence, Symbol, join, with_numbers

_WORSE = 1.03
"""How much the rounding may raise the sum of squares."""
_MOST_EXTRA_DIGITS = 4
"""Rather than take more, a line or a polynomial is written about its mean point."""
_MOST_TERMS, _SAMPLE = 4, 300
Prediction = Callable[[Floats], Floats]
"""A function from the coefficients to the fitted values."""


class Equation(Struct, frozen=True):
    """A fit's equation, in the forms in which it is printed."""

    headline: Symbol
    """The equation, with its parameters' names instead of numbers if it is a curve or is long."""
    with_numbers: Symbol
    right_side: Symbol
    """What follows the = of `with_numbers`."""
    formula: str
    """The right side of `with_numbers`, in the formula language and in x."""


class _Term(Struct, frozen=True):
    coefficient: Decimal
    predictor: int
    power: int


_found: WeakKeyDictionary[Outcome, dict[Rule, Equation]] = WeakKeyDictionary()


def equation(outcome: Outcome, rule: Rule) -> Equation:
    """Return the equation of a solved fit. It is worked out once, for the result and the legend."""
    known = _found.setdefault(outcome, {})
    if rule not in known:
        known[rule] = _equation(outcome, rule)
    return known[rule]


def _equation(outcome: Outcome, rule: Rule) -> Equation:
    fitted, fit = outcome.solved, outcome.solved.fit
    rows = slice(None, None, 1 + fit.n // _SAMPLE)
    judge = _Judge(
        fitted.y[rows], fit.residuals[rows], None if fit.weights is None else fit.weights[rows]
    )
    x = fitted.predictors[:, rows]
    by_name = {parameter.name: parameter for parameter in outcome.parameters}
    parameters = [by_name[name] for name in fitted.solver.free]
    places = [_place(parameter, rule) for parameter in parameters]
    match model := fitted.series.model:
        case models.Named() | models.Custom():
            assert isinstance(fitted.solver, CurveSolver)
            return _of_curve(fitted, fitted.solver, judge, x, fit.values, places)
        case models.Polynomial() | models.Plane() | models.Mean() | models.Histogram():
            return _of_terms(fitted, model.terms, judge, x, parameters, places)
        case models.NoModel():
            raise ValueError("A series with no model has no equation.")
        case _:
            assert_never(model)


def _of_terms(
    fitted: Solved,
    form: Terms,
    judge: "_Judge",
    x: Floats,
    parameters: list[Quantity],
    places: list[int],
) -> Equation:
    """Return the equation of a model that is a sum of powers of its x, each with a coefficient."""
    fit, y = fitted.fit, fitted.y_variable.name
    powers = form.powers(len(x))
    basis, centre = np.array([x[j] ** power for j, power in powers]).T, Decimal(0)
    values, extra = judge.rounded(fit.values, places, basis.__matmul__)
    if extra > _MOST_EXTRA_DIGITS and len(x) == 1 and not powers[0][1]:
        centre = to_place(fit.mean_point[0], as_decimal(np.ptp(x)).adjusted() - 2).normalize()
        values = _about(float(centre), x[0], len(powers), fit.curve(x), judge)
    terms = [_Term(value, *power) for value, power in zip(values, powers, strict=True)]
    shown = [
        (term, parameter)
        for term, parameter in zip(terms, parameters, strict=True)
        if term.coefficient or parameter.uncertainty or (term.power and fitted.is_straight)
    ]
    if fitted.is_straight:
        shown.reverse()  # the slope comes first
    shown_terms = [term for term, _ in shown]
    right_side = Symbol(_sum(fitted, shown_terms, centre))
    headline = numbers = Symbol(y, " = ", right_side)
    if len(shown) > _MOST_TERMS:
        names = [p.name + _factor(fitted.xs[term.predictor].name, term.power) for term, p in shown]
        headline = Symbol(y, " = ", " + ".join(names))
    return Equation(headline, numbers, right_side, _formula(fitted, shown_terms, centre))


def line_equation(fitted: Fitted, line: Straight) -> str:
    """Return the equation of a straight line other than the fit's, in the series' own names."""
    x = floats([fitted.x.min(), fitted.x.max()])
    judge = _Judge(line.at(x), np.zeros(2), None, exactness=1e-3)
    places = [_figures(line.slope, 5), _figures(line.intercept, 4)]
    basis = np.array([x, x**0]).T
    slope, intercept = judge.rounded([line.slope, line.intercept], places, basis.__matmul__)[0]
    terms = [_Term(slope, 0, 1), *([_Term(intercept, 0, 0)] if intercept else [])]
    return Symbol(fitted.y_variable.name, " = ", _sum(fitted, terms, Decimal(0)))


class _Judge(Struct, frozen=True, eq=False):
    """Decides whether rounded coefficients still follow the fit at these points."""

    y: Floats
    residuals: Floats
    weights: Floats | None
    exactness: float = 1e-5
    """A miss by this share of the range of y is allowed where there are no residuals."""

    def rounded(
        self, values: Sequence[float] | Floats, places: Sequence[int], curve: Prediction
    ) -> tuple[list[Decimal], int]:
        """The values to these places or more, and the most places that one of them gained."""
        exact, now = floats(values), list(places)
        with np.errstate(all="ignore"):
            while True:
                rounded = [to_place(v, place) for v, place in zip(exact, now, strict=True)]
                inexact = np.flatnonzero(floats(rounded) != exact)
                if not len(inexact) or self._follows(curve(floats(rounded))):
                    return rounded, max(old - new for old, new in zip(places, now, strict=True))
                alone = [
                    np.where(np.arange(len(exact)) == i, floats(rounded), exact) for i in inexact
                ]
                harm = [np.abs(curve(one) - self.y + self.residuals).sum() for one in alone]
                now[inexact[np.argmax(harm)]] -= 1

    def _follows(self, curve: Floats) -> bool:
        misses = self.y - curve
        if not self.residuals.any():
            height = np.ptp(self.y) or abs(self.y[0])
            return bool(np.abs(misses).max() <= self.exactness * height)
        weightings = [np.ones_like(misses), *([] if self.weights is None else [self.weights])]
        return all(
            np.sum(w * misses**2) <= _WORSE * np.sum(w * self.residuals**2) for w in weightings
        )


def _place(parameter: Quantity, rule: Rule) -> int:
    if parameter.quoted_uncertainty:
        return last_place(parameter.quoted_uncertainty, rule)
    return _figures(parameter.value, digits_without_spread(parameter.value))


def _figures(value: float, most: int) -> int:
    """The last place of a value with so many figures, less any zeros at its end."""
    rounded = to_place(value, as_decimal(value).adjusted() + 1 - most).normalize()
    place = int(rounded.as_tuple().exponent)
    return min(0, place) if abs(value) < 1e6 else place


def _about(centre: float, x: Floats, count: int, curve: Floats, judge: _Judge) -> list[Decimal]:
    """The coefficients of the powers of x − centre."""
    span, powers = np.ptp(x), np.arange(count)
    scaled = np.linalg.lstsq(((x - centre) / span)[:, None] ** powers, curve)[0]
    values, basis = scaled / span**powers, (x - centre)[:, None] ** powers
    return judge.rounded(values, [_figures(value, 4) for value in values], basis.__matmul__)[0]


def _of_curve(
    fitted: Fitted, solver: CurveSolver, judge: _Judge, x: Floats, values: Floats, places: list[int]
) -> Equation:
    model, y = solver.model, fitted.y_variable.name
    rounded = judge.rounded(values, places, lambda some: model.at(x, some)[0])[0]
    numbers: dict[Tree, Tree] = dict(zip(model.parameters, map(float, rounded), strict=True))
    numbers |= {name: float(value) for name, value in model.fixed.items()}
    if len(fitted.xs) == 1:
        numbers |= dict.fromkeys(model.predictors, "x")
    formula = written(substituted(model.tree, numbers))
    headline = Symbol(y, " = ", _tidy(fitted, solver, solver.formula))
    right_side = Symbol(_tidy(fitted, solver, formula))
    return Equation(headline, Symbol(y, " = ", right_side), right_side, formula)


def _sum(fitted: Fitted, terms: list[_Term], centre: Decimal) -> str:
    parts: list[str] = []
    for term in terms:
        name = fitted.xs[term.predictor].name
        if centre:
            name = Sentence(name, " − " if centre > 0 else " + ", Number(f"{abs(centre):f}"))
        coefficient = written_out(term.coefficient)
        if parts:
            parts.append(" − " if coefficient.startswith("−") else " + ")
            coefficient = coefficient.removeprefix("−")
        parts += [Number(coefficient), _factor(name, term.power)]
    return Sentence(*parts) if parts else "0"


def _formula(fitted: Fitted, terms: list[_Term], centre: Decimal) -> str:
    texts = []
    for term in terms:
        x = "x" if len(fitted.xs) == 1 else spell(fitted.xs[term.predictor].name)
        if centre:
            x = f"({x} {'-' if centre > 0 else '+'} {abs(centre):f})"
        factor = {0: "", 1: f"*{x}"}.get(term.power, f"*{x}^{term.power}")
        texts.append(f"{term.coefficient:z}".lower() + factor)
    return _signed(texts or ["0"])


def _bracketed(name: str) -> str:
    return Sentence("(", name, ")") if re.search(r"[-+−/*]", name) else name


def _factor(name: str, power: int) -> str:
    if not power:
        return ""
    raised = Sentence("(", name, ")") if power > 1 and not name.isidentifier() else _bracketed(name)
    times = " × " if len(name) > 2 or not name[0].isalpha() else " "
    return Sentence(times, raised, superscript(power) if power > 1 else "")


def _signed(terms: list[str]) -> str:
    rest = (f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in terms[1:])
    return terms[0] + "".join(rest)


def _tidy(fitted: Fitted, solver: CurveSolver, formula: str) -> str:
    pieces = re.split(r"(?<![\w\"])x(?![\w\"])", formula.replace("[1]", ""))
    name = _bracketed(fitted.xs[0].name)
    named = len(fitted.xs) == 1 and name not in solver.unit_infos
    tidy = (p.replace("**", "^").replace("*", "·").replace("-", "−") for p in pieces)
    tidy = (re.sub(r"\^2(?![\d.])", "²", re.sub(r"\bpi\b", "π", piece)) for piece in tidy)
    return join(name if named else "x", map(with_numbers, tidy))
