"""The sentences beside a result: how it was found or why there is none, and a second look."""

import math
from collections.abc import Iterator
from typing import assert_never

from slopewise.analysis.fits.points import Fitted, Plotted, Solved, Unsolved
from slopewise.analysis.fits.solvers import CurveSolver
from slopewise.analysis.outcome import Outcome
from slopewise.document.model import models
from slopewise.errors import Problem
from slopewise.maths.fits.fit import Obstacle, is_worse_than_the_mean
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.error_bar_notes import chi_squared_note, unused_bars_notes
from slopewise.presentation.wording.means import ROOT_N, mean_method
from slopewise.presentation.wording.rounding import counted, number
from slopewise.presentation.wording.sentence import (
    Number,
    Symbol,
    definition,
    listed,
    sentence,
)
from slopewise.presentation.wording.text_line import Offer, TextLine, advice

_OBSTACLES: dict[Obstacle, str] = {
    "negative base": "raises a negative base to a power, which has no value",
    "negative root": "takes the square root of a negative number",
    "logarithm": "takes the logarithm of 0 or less",
    "division by zero": "divides by zero",
    "beyond one": "takes the inverse sine or cosine of a number beyond ±1",
    "overflow": "is too large to calculate",
}


def shape_of(fitted: Fitted) -> str:
    """Return the word for what a series' model draws: "line", "mean", "plane" or "curve"."""
    match model := fitted.series.model:
        case models.Polynomial():
            return "line" if fitted.is_straight else "curve"
        case models.Mean() | models.Histogram():
            return "mean"
        case models.Plane():
            return "plane"
        case models.Named() | models.Custom() | models.NoModel():
            return "curve"
        case _:
            assert_never(model)


def plotted_text(fitted: Plotted) -> str:
    """Return the sentence that says what is drawn for a series that has no model."""
    column = fitted.y_variable.column
    if fitted.series.model.text == "curve" and column.formula:
        return sentence(
            "The curve is {definition}. It is not fitted.",
            definition=definition(column.name, column.formula),
        )
    joined = "" if fitted.series.model.text == "none" else ", joined in the order of their rows"
    return sentence(
        "{count}{joined}, with no fit.", count=counted(len(fitted.rows), "point"), joined=joined
    )


def why_no_fit(fitted: Unsolved) -> str:
    """Return the reason why a series could not be fitted, with what to do about it."""
    fit, model, free = fitted.reason, fitted.series.model, fitted.free
    if isinstance(fit, Problem):
        return str(fit)
    x, y = Symbol(fitted.xs[0].name), Symbol(fitted.y_variable.name)
    if fit.cause == "few points" and fitted.is_level:
        return sentence("There are no numbers in {y}.", y=y)
    if fit.cause == "few points" and fitted.is_straight:
        if len(fitted.rows):
            return sentence(
                "One point is not enough for a line. Add a second, with a different {x}.", x=x
            )
        return sentence("A line needs at least two rows with numbers for {x} and {y}.", x=x, y=y)
    if fit.cause == "few x" and model == models.PROPORTIONAL:
        return sentence(
            "Every {x} is 0. A line through the origin needs a point with another {x}.", x=x
        )
    if fit.cause == "few x" and (fitted.is_straight or fitted.against_fitted):
        x = Symbol(fitted.xs[fit.which[0] if fit.which else 0].name)
        return sentence(
            "Every {x} is the same. A {shape} needs at least two different values of {x}.",
            x=x,
            shape=shape_of(fitted),
        )
    if fit.obstacle:
        return sentence(
            "At {x} = {value} the model {fails}. Leave such rows out, or change it.",
            x=x,
            value=Number(number(fit.at, 6)),
            fails=_OBSTACLES[fit.obstacle],
        )
    which = [Symbol(fitted.xs[j].name if fit.cause == "collinear" else free[j]) for j in fit.which]
    remedy = "Check the model, or give starting values."
    return {
        "few points": (
            f"This model has {len(free)} parameters, so it needs at least that many points."
        ),
        "few x": sentence(
            "This model needs at least {count} different values of {x}.", count=str(len(free)), x=x
        ),
        "collinear": sentence(
            "{names} are collinear: one follows from the rest. Leave one out.", names=listed(which)
        ),
        "overflow": "These numbers are too large or too small to fit. Give them in other units.",
        "undetermined": (
            sentence(
                "These data cannot determine {names}. Fix a value, or simplify the model.",
                names=listed(which),
            )
        ),
        "not converged": f"The fit did not converge, so there is no answer. {remedy}",
        "undefined": sentence(
            "The model is undefined or overflows at some {x}. {remedy}", x=x, remedy=remedy
        ),
        "stopped": "The fit was stopped. It starts again with the next change.",
    }[fit.cause]


def method_text(fitted: Solved) -> str:
    """Return the sentences on how a fit was made, and where its uncertainties come from."""
    if fitted.mean:
        return mean_method(fitted.mean)
    fit = fitted.fit
    shape = shape_of(fitted)
    drift = "the scatter, widened for its drift" if fitted.scatter.drift else ""
    if fitted.series.model.text == "poisson":
        if fitted.scatter.bars_too_small:
            return sentence(
                "The counts scatter more than {root_n}, so the mean takes its standard error.",
                root_n=ROOT_N,
            )
        return sentence("The uncertainty of the mean is √(mean/{n}), as for counts.", n=Symbol("n"))
    if fit.method != "ordinary":
        axes = listed(map(Symbol, ["x", "y"] if fit.method == "both" else ["y"]))
        how = ""
        if fit.method == "both":
            how = " (York's method)" if fitted.is_straight else " (orthogonal distance)"
        elif fitted.y_variable.counted:
            how = sentence(", as {root_n} of the fitted counts", root_n=ROOT_N)
        elif fitted.y_variable.is_share:
            how = ", as shares of the fitted values"
        source = "the bars, taken as independent"
        if fitted.scatter.bars_too_small:
            source = "the scatter of the points"
        source = drift or source
        return sentence(
            "Weighted by the error bars in {axes}{how}. The uncertainties come from {source}.",
            axes=axes,
            how=how,
            source=source,
        )
    if drift:
        return f"Ordinary least squares. The uncertainties come from {drift}."
    if not fit.dof:
        points = {1: "one point", 2: "two points"}.get(fit.n, f"{fit.n} points")
        return f"With only {points} the uncertainty is unknown."
    if fit.exact:
        return (
            f"The points lie exactly on the {shape}, so there is no scatter to give an uncertainty."
        )
    return (
        "Ordinary least squares. The uncertainties are standard errors, "
        f"from the scatter of the points about the {shape}."
    )


def fit_notes(outcome: Outcome, *, briefly: bool = False) -> Iterator[TextLine]:
    """Yield the notes and warnings on a solved fit, starting with its method.

    `briefly` leaves out the figures, so that one sentence can serve for many runs.
    """
    fitted, fit = outcome.solved, outcome.solved.fit
    weighted = fitted.weighting.method != "ordinary"
    if fitted.mean:
        usual = fitted.mean.case == "scatter"
    else:
        usual = fit.dof > 0 and not weighted and not fit.exact
    offer = Offer("Don't weight", Id.WEIGHTS) if weighted else None
    method = TextLine("method" if usual else "note", method_text(fitted), offer=offer)
    yield method if fitted.scatter.is_known else method.advising("Add more points to find it.")
    yield from unused_bars_notes(fitted)
    if isinstance(fitted.solver, CurveSolver) and fitted.solver.origin is not None:
        text = sentence(
            "The exponential is written about {x} = {origin}, so its amplitude is the value there.",
            x=Symbol(fitted.xs[0].name),
            origin=Number(number(fitted.solver.origin, 14)),
        )
        yield TextLine(
            "note",
            text,
            offer=None
            if fitted.solver.wanted_origin == "zero"
            else Offer("Use 0", Id.WRITE_ABOUT_ZERO),
        )
    if weighted and fitted.scatter.chance is not None:
        yield chi_squared_note(fitted, fitted.scatter.chance, briefly=briefly)
    if (correlation := fitted.scatter.drift_correlation) is not None:
        how_much = (
            ""
            if briefly
            else sentence(" (correlation {value})", value=Number(number(correlation, 2)))
        )
        yield TextLine(
            "look",
            sentence(
                "Neighbouring residuals move together{how_much}, so the points are not "
                "independent and the uncertainties are widened.",
                how_much=how_much,
            ),
        )
    if fitted.series.model == models.PROPORTIONAL:
        on_line = math.isclose(fit.values[0] * fit.mean_point[0], fit.mean_point[1])
        misses = "" if on_line else ", so it misses the mean point"
        yield TextLine("note", f"The line is forced through the origin{misses}.")
    if common := sorted({name for p in outcome.parameters for name in p.shares if name}):
        text = sentence(
            "The uncertainty of {names} is common to all rows, and is included.",
            names=listed(map(Symbol, common)),
        )
        yield TextLine("note", text)
    yield from (advice("look", text) for text in _second_look(outcome))


def worse_than_the_mean(fitted: Solved) -> Iterator[TextLine]:
    """Yield a warning if a model follows the points worse than their plain mean does."""
    fit = fitted.fit
    can_be_level = (
        isinstance(fitted.series.model, models.Linear)
        and fitted.series.model != models.PROPORTIONAL
    )
    if not can_be_level and is_worse_than_the_mean(fit, fitted.y):
        y = Symbol(fitted.y_variable.name)
        yield TextLine(
            "look", sentence("This model fits worse than the plain mean of {y}.", y=y)
        ).advising("Check it.")


def _second_look(outcome: Outcome) -> Iterator[str]:
    fitted, found, shape = outcome.fitted, outcome.findings, shape_of(outcome.fitted)
    if found.curved and fitted.is_level:
        y, x = Symbol(fitted.y_variable.name), Symbol(fitted.xs[0].name)
        yield sentence("{y} changes steadily with {x}, so its values may not be repeats.", y=y, x=x)
    elif found.curved:
        model = "a straight line" if fitted.is_straight else "this model"
        yield f"The residuals curve, so {model} may not describe these data."
    if found.outlier is not None:
        yield (
            f"Row {fitted.table_rows[found.outlier] + 1} lies far "
            f"from the {shape}, and is worth checking."
        )
    if found.decisive is not None and fitted.has_mean_point:
        row = fitted.table_rows[found.decisive] + 1
        yield f"Row {row} alone decides the slope, so more readings near it would help."
    for parameter in outcome.parameters:
        shaping = parameter.name in outcome.solved.solver.nonlinear
        placing = isinstance(fitted.series.model, models.Named) and parameter.name in ("x0", "phi")
        if shaping and not placing and (parameter.quoted_uncertainty or 0) > abs(parameter.value):
            yield (
                sentence(
                    "{name} is smaller than its uncertainty: these data barely determine it.",
                    name=Symbol(parameter.name),
                )
            )
