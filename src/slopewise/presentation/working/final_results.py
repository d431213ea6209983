"""A sample calculation for each result, and for the steepest and shallowest lines."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import combinations, product

import numpy as np

from slopewise.analysis.fits.other_lines import half_spread
from slopewise.analysis.fits.points import Solved
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.analysis.quantities.quantity import standardised
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.document import Conventions
from slopewise.maths.fits.other_lines import Straight
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.tree import Call, names_in
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain
from slopewise.presentation.wording.quantities import quantity_text
from slopewise.presentation.wording.rounding import as_factor, measured, number, with_unit
from slopewise.presentation.wording.sentence import Symbol, sentence
from slopewise.presentation.working.markup import frac, literal, root, symbol
from slopewise.presentation.working.means import mean_steps
from slopewise.presentation.working.page import Page, Step, step
from slopewise.presentation.working.propagation import as_markup, digits_needed

EXTREMES = "The steepest and shallowest lines"
_n = partial(as_factor, digits=6)


def result_title(answer: Answer) -> str:
    return sentence("Calculating {name}", name=Symbol(answer.quantity.name))


def result_page(outcome: Outcome, answer: Answer, conventions: Conventions) -> Page:
    """Return the page that works out a result and its uncertainty from the fit."""
    expression = answer.number.expression
    found = answer.quantity
    name = symbol(answer.quantity.name)
    values = {one: float(expression.inputs[one].value) for one in names_in(expression.tree)}
    digits = digits_needed(expression.tree, values, found.value)
    symbols, numbers = (as_markup(expression.tree, given, digits) for given in ({}, values))
    worked = f"{numbers} = " if isinstance(expression.tree, Call) else ""
    steps = [
        step(
            "Put the unrounded values into its formula, with any change of unit.",
            f"{name} = {symbols}",
            f"{name} = {worked}{number(found.value, 6)}",
        )
    ]
    for one in names_in(expression.tree):
        for source in expression.inputs[one].parts:
            if source.name == one and source.reading_weights and source.reading_weights.mean:
                steps += mean_steps(source.reading_weights.mean, f"u({symbol(one)})")
    if found.quoted_uncertainty and isinstance(expression.tree, Call):
        steps += _uncertainty(name, answer.number, found.quoted_uncertainty, conventions)
    said = literal(quantity_text(found, conventions.rounding))
    steps.append(step("Round the uncertainty, then the value.", f"{name} = {said}"))
    if answer.by_extremes:
        steps += _by_extremes(outcome, answer, values, conventions)
    return Page(result_title(answer), steps)


def _uncertainty(
    name: str, result: NamedNumber, quoted: float, conventions: Conventions
) -> Iterator[Step]:
    expression = result.expression
    parts = {
        one: standardised(expression.inputs[one], result.scatters)
        for one in names_in(expression.tree)
    }
    parts = {one: own for one, own in parts.items() if any(own.values())}
    slopes = _slopes(expression)
    effects = {}
    for one, own in parts.items():
        spread, slope = math.hypot(*own.values()), frac(f"∂{name}", f"∂{symbol(one)}")
        effects[one] = slopes[one] * spread
        sum_ = (
            f"{slope}·u({symbol(one)}) = {_n(slopes[one])}·{_n(spread)} = {number(effects[one], 6)}"
        )
        yield step(
            sentence("The uncertainty of {name} moves it by this much.", name=Symbol(one)), sum_
        )
    shared = []
    for one, other in combinations(parts, 2):
        covariance = sum(part * parts[other].get(source, 0) for source, part in parts[one].items())
        if abs(term := 2 * slopes[one] * slopes[other] * covariance) > 1e-9 * quoted**2:
            shared.append(term)
            sum_ = f"2·{_n(slopes[one])}·{_n(slopes[other])}·{_n(covariance)} = {number(term, 6)}"
            yield step(
                sentence(
                    "{one} and {other} are not independent. Their covariance adds a term.",
                    one=Symbol(one),
                    other=Symbol(other),
                ),
                sum_,
            )
    sizes = [abs(effect) for effect in effects.values()]
    if conventions.propagation == "linear" and not shared:
        how = "Add the sizes of the effects."
        total = sum(sizes)
        sum_ = " + ".join(map(_n, sizes))
    else:
        how = "The effects add in quadrature."
        total = math.sqrt(max(0, sum(size**2 for size in sizes) + sum(shared)))
        sum_ = root(" + ".join([*(f"{_n(size)}²" for size in sizes), *map(_n, shared)]))
    if len(sizes) > 1:
        yield step(how, f"u({name}) = {sum_} = {number(total, 6)}")
    if not math.isclose(total, quoted, rel_tol=1e-4):
        why = (
            "By the course's conventions, and with the readings that its parts share, that becomes:"
        )
        yield step(why, f"u({name}) = {number(quoted, 6)}")


def _slopes(expression: Expression) -> dict[str, float]:
    """Return the partial derivative of a formula with respect to each of its inputs."""
    sources = {name: Source(name, SourceKind.CONSTANT) for name in names_in(expression.tree)}
    unit = {
        name: Uncertain(expression.inputs[name].value, {own: 1.0}) for name, own in sources.items()
    }
    parts = evaluate(expression.tree, unit).parts
    return {name: float(parts.get(own, 0)) for name, own in sources.items()}


def _by_extremes(
    outcome: Outcome, answer: Answer, values: Mapping[str, float], conventions: Conventions
) -> Iterator[Step]:
    assert answer.by_extremes is not None
    tree = answer.number.expression.tree
    found = answer.quantity
    name = symbol(answer.quantity.name)
    ends = []
    for which in ("steepest", "shallowest"):
        line = outcome.lines[which]
        own = {**values, "slope": line.slope, "intercept": line.intercept}
        ends.append(
            float(evaluate(tree, {n: Uncertain(np.float64(v)) for n, v in own.items()}).value)
        )
        yield step(
            f"The {which} line gives:",
            f"{name} = {as_markup(tree, own, 6)} = {number(ends[-1], 6)}",
        )
    yield _half_spread(found.name, found.value, (ends[0], ends[1]), conventions)
    said = with_unit(measured(found.value, answer.by_extremes, conventions.rounding), found.unit)
    with_constants = ", with the share of the constants" if found.shares else ""
    yield step(f"So from the extremes{with_constants}:", f"{name} = {literal(said)}")


def extremes_page(outcome: Outcome, conventions: Conventions) -> Page:
    """Return the page that works out the steepest and shallowest lines, and the ± from them."""
    steps, lines = [], [outcome.lines[which] for which in ("steepest", "shallowest")]
    for which, line in zip(("steepest", "shallowest"), lines, strict=True):
        (x1, y1), (x2, y2) = _touching(outcome.solved, line)
        fine = partial(as_factor, digits=10)
        slope = frac(f"{fine(y2)} − {fine(y1)}", f"{fine(x2)} − {fine(x1)}")
        height = f"{fine(y1)} − {fine(line.slope)}·{fine(x1)}"
        steps.append(
            step(
                f"The {which} line passes through these two corners of the error bars.",
                f"m = {frac('y_{2} − y_{1}', 'x_{2} − x_{1}')} = {slope} = {number(line.slope, 6)}",
                f"b = y_{{1}} − m·x_{{1}} = {height} = {number(line.intercept, 6)}",
            )
        )
    for best in outcome.parameters:
        one, other = (line.slope if best.name == "slope" else line.intercept for line in lines)
        steps.append(_half_spread(best.name, best.value, (one, other), conventions))
    return Page(EXTREMES, steps)


def _half_spread(
    name: str, best: float, ends: tuple[float, float], conventions: Conventions
) -> Step:
    how, (one, other) = "half their difference", ends
    sum_ = frac(f"|{_n(one)} − {_n(other)}|", 2)
    if conventions.extremes_spread == "larger distance":
        how, farther = "the distance to the farther", max(ends, key=lambda end: abs(end - best))
        sum_ = f"|{_n(farther)} − {_n(best)}|"
    spread = number(half_spread(best, one, other, conventions), 6)
    return step(
        sentence("The uncertainty of {name} is {how}.", name=Symbol(name), how=how),
        f"u({symbol(name)}) = {sum_} = {spread}",
    )


def _touching(fitted: Solved, line: Straight) -> list[tuple[float, float]]:
    """The outermost corners of error boxes that lie on the line."""
    ux, uy = (
        0 if one.bars is None else np.nan_to_num(one.bars[fitted.rows])
        for one in (fitted.xs[0], fitted.y_variable)
    )
    corners = [
        (fitted.x + across * ux, fitted.y + up * uy) for across, up in product((-1, 1), repeat=2)
    ]
    x, y = np.hstack(corners)
    on_it = x[np.abs(y - line.at(x)) <= 1e-9 * np.ptp(y)]
    if fitted.series.model == models.PROPORTIONAL:
        on_it = np.append(on_it, 0)
    ends = np.array([on_it.min(), on_it.max()] if len(set(on_it)) > 1 else [x.min(), x.max()])
    heights = line.at(ends)
    heights[np.abs(heights) < 1e-12 * np.ptp(y)] = 0
    return list(zip(ends.tolist(), heights.tolist(), strict=True))
