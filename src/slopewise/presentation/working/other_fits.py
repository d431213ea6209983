"""The working for a plane, and for any other fit a statement of what is minimised."""

import math
from functools import partial

import numpy as np

from slopewise.analysis.outcome import Outcome
from slopewise.document.model.document import Rule
from slopewise.presentation.wording.equations import equation
from slopewise.presentation.wording.quantities import quantity_text
from slopewise.presentation.wording.rounding import as_factor, number
from slopewise.presentation.wording.sentence import Sentence, Symbol, join, listed, sentence
from slopewise.presentation.working.markup import frac, literal, root
from slopewise.presentation.working.means import mean_steps
from slopewise.presentation.working.page import Page, Step, step
from slopewise.presentation.working.route_names import RouteName


def plane(outcome: Outcome) -> Page:
    """Return the page that solves the centred normal equations of a plane."""
    fitted, fit = outcome.solved, outcome.solved.fit
    count, z = len(fitted.xs), "Σ" if fit.weights is None else "Σw"
    centred = np.vstack([fitted.predictors, fitted.y]) - np.array(fit.mean_point)[:, None]
    sums = (centred * (1 if fit.weights is None else fit.weights)) @ centred.T
    slopes, intercept = fit.values[1:], fit.values[0]
    rises = np.abs(sums[:-1, :-1]) @ np.abs(slopes) / np.maximum(np.abs(sums[:-1, -1]), 1e-300)
    height = np.abs(slopes) @ np.abs(fit.mean_point[:-1]) / (abs(fit.mean_point[-1]) or math.inf)
    digits = min(14, 6 + int(math.log10(min(1e14, max(1, *rises, height)))))

    n = partial(as_factor, digits=digits)
    ks = range(1, count + 1)
    names = join(", ", (_stands_for(f"x{k}", x.name) for k, x in zip(ks, fitted.xs, strict=True)))
    general = " + ".join(f"S_{{j{k}}}·m_{{{k}}}" for k in ks)
    rows = [
        " + ".join(f"{n(row[k - 1])}·m_{{{k}}}" for k in ks) + f" = {n(row[-1])}"
        for row in sums[:-1]
    ]
    at_mean = " + ".join(f"{n(m)}·{n(x)}" for m, x in zip(slopes, fit.mean_point, strict=False))
    model = " + ".join(f"m_{{{k}}}x_{{{k}}}" for k in ks)
    means = [rf"\bar{{x}}_{{{k}}} = {n(fit.mean_point[k - 1])}" for k in ks]
    return Page(
        RouteName.NORMAL_EQUATIONS,
        [
            step(
                sentence("Here {y}, {xs}.", y=_stands_for("y", fitted.y_variable.name), xs=names),
                f"D = {z}(y − b − ({model}))²",
            ),
            step("Find the mean point.", *means, rf"\bar{{y}} = {n(fit.mean_point[-1])}"),
            step(
                "Measure every column from its mean, and add up the products.",
                rf"S_{{jk}} = {z}(x_{{j}} − \bar{{x}}_{{j}})(x_{{k}} − \bar{{x}}_{{k}})",
                rf"S_{{jy}} = {z}(x_{{j}} − \bar{{x}}_{{j}})(y − \bar{{y}})",
            ),
            step(
                "Setting each ∂D/∂m to zero gives one equation for each x.",
                f"{general} = S_{{jy}}",
                *rows,
            ),
            step("Solve them together.", *(f"m_{{{k}}} = {n(slopes[k - 1])}" for k in ks)),
            step(
                "Setting ∂D/∂b to zero gives the intercept.",
                rf"b = \bar{{y}} − Σm_{{k}}\bar{{x}}_{{k}} = {n(intercept)}",
            ),
            step(
                "Put the mean of each x into the plane, and the mean of y comes out.",
                rf"{n(intercept)} + {at_mean} = {n(fit.mean_point[-1])} = \bar{{y}}",
            ),
        ],
    )


def _stands_for(letter: str, name: str) -> Sentence:
    return sentence("{letter} is {name}", letter=Symbol(letter), name=Symbol(name))


def the_mean(outcome: Outcome, rule: Rule) -> Page:
    """Return the page that works out a mean and its uncertainty."""
    fitted, fit = outcome.solved, outcome.solved.fit
    y, bar, mean = fitted.y, r"\bar{y}", float(fit.values[0])
    digits = min(15, 6 + int(math.log10(max(1, abs(mean) / (np.ptp(y) or math.inf)))))
    n, y_is = partial(as_factor, digits=digits), _stands_for("y", fitted.y_variable.name)
    if fitted.mean and fitted.mean.case == "weighted" and fit.weights is not None:
        sums = frac(n(float(fit.weights @ y)), n(float(fit.weights.sum())))
        steps = [
            step(
                sentence("Here {y_is}. Each row has a weight.", y_is=y_is),
                f"w = {frac(1, 'u_{y}²')}",
            ),
            step("Take the weighted mean.", f"{bar} = {frac('Σwy', 'Σw')} = {sums} = {n(mean)}"),
        ]
    else:
        sums = frac(n(math.fsum(y)), fit.n)
        steps = [
            step(
                sentence("Here {y_is}. Take its mean.", y_is=y_is),
                f"{bar} = {frac('Σy', 'n')} = {sums} = {n(mean)}",
            )
        ]
    if not fitted.mean:
        of_counts = f"u = {root(frac(bar, 'n'))} = {n(math.sqrt(mean / fit.n))}"
        steps.append(step("The variance of a count is its mean.", of_counts))
        return Page(RouteName.MEAN, [*steps, *to_quote(outcome, rule)])
    if fitted.mean.case in ("scatter", "instrument") and not fitted.mean.rule.half_range:
        variance = root(frac(f"Σ(y − {bar})²", "n − 1")), root(frac(n(fit.rss), fit.dof))
        sd = f"s = {' = '.join(variance)} = {n(fitted.mean.sd)}"
        steps.append(step("The standard deviation is the spread of one reading.", sd))
    return Page(RouteName.MEAN, [*steps, *mean_steps(fitted.mean, "u"), *to_quote(outcome, rule)])


def what_is_minimised(outcome: Outcome, rule: Rule) -> Page:
    """Return the page that says which sum a curve or a polynomial makes smallest."""
    fitted, fit = outcome.solved, outcome.solved.fit
    bottom = {"weighted": "u_{y}²", "both": "u_{y}² + f′(x)²·u_{x}²"}.get(fit.method)
    total = f"χ² = Σ{frac('(y − f(x))²', bottom)}" if bottom else "D = Σ(y − f(x))²"
    linear = not fitted.solver.nonlinear
    how = "The normal equations are linear, and are solved directly."
    if not linear:
        how = (
            "No formula solves this, so the parameters are "
            "moved downhill until the sum stops falling."
        )
    source = "the error bars" if bottom else "the scatter of the points"
    return Page(
        RouteName.MINIMISED,
        [
            step("The model f(x) is:", literal(equation(outcome, rule).headline)),
            step(
                "Its parameters are those that make this sum smallest.",
                f"{total} = {number(fit.minimised, 6)}",
            ),
            step(how),
            step(f"Their uncertainties come from {source}, and from how sharply the sum rises."),
            *to_quote(outcome, rule),
        ],
    )


def to_quote(outcome: Outcome, rule: Rule) -> list[Step]:
    """Return a step on why the uncertainties quoted are wider than the textbook's, if they are."""
    scatter, reasons = outcome.solved.scatter, []
    if scatter and scatter.bars_too_small:
        reasons.append("the points scatter more than their error bars")
    if scatter and scatter.drift:
        reasons.append("neighbouring residuals move together")
    if any(parameter.shares for parameter in outcome.parameters):
        reasons.append("an uncertain constant moves every row")
    said = [literal(Sentence(q.name, " = ", quantity_text(q, rule))) for q in outcome.parameters]
    return [step(f"Those to quote are wider, since {listed(reasons)}.", *said)] if reasons else []
