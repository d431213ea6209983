"""The sentences beside a result: how it was found or why there is none, and a second look."""

import math
from collections.abc import Iterator

from slopewise.analysis.fits.points import Fitted, Plotted, Solved, Unsolved
from slopewise.analysis.fits.solvers import CurveSolver
from slopewise.analysis.outcome import Outcome
from slopewise.document.model import models
from slopewise.errors import Problem
from slopewise.maths.fits.diagnostics import LEVEL
from slopewise.maths.fits.fit import Obstacle, is_worse_than_the_mean
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.means import mean_method
from slopewise.presentation.wording.rounding import counted, number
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
    if fitted.is_straight:
        return "line"
    if fitted.is_level:
        return "mean"
    return "plane" if fitted.series.model == models.PLANE else "curve"


def plotted_text(fitted: Plotted) -> str:
    column = fitted.y_variable.column
    if fitted.series.model.text == "curve" and column.formula:
        return f"The curve is {column.name} = {column.formula}. It is not fitted."
    joined = "" if fitted.series.model.text == "none" else ", joined in the order of their rows"
    return f"{counted(len(fitted.rows), 'point')}{joined}, with no fit."


def why_no_fit(fitted: Unsolved) -> str:
    fit, model, free = fitted.reason, fitted.series.model, fitted.free
    if isinstance(fit, Problem):
        return str(fit)
    x, y = fitted.xs[0].name, fitted.y_variable.name
    if fit.cause == "few points" and fitted.is_level:
        return f"There are no numbers in {y}."
    if fit.cause == "few points" and fitted.is_straight:
        if len(fitted.rows):
            return f"One point is not enough for a line. Add a second, with a different {x}."
        return f"A line needs at least two rows with numbers for {x} and {y}."
    if fit.cause == "few x" and model == models.PROPORTIONAL:
        return f"Every {x} is 0. A line through the origin needs a point with another {x}."
    if fit.cause == "few x" and (fitted.is_straight or fitted.against_fitted):
        x = fitted.xs[fit.which[0] if fit.which else 0].name
        return (
            f"Every {x} is the same. A {shape_of(fitted)} needs "
            f"at least two different values of {x}."
        )
    if fit.obstacle:
        where = f"At {x} = {number(fit.at, 6)}"
        return f"{where} the model {_OBSTACLES[fit.obstacle]}. Leave such rows out, or change it."
    which = [fitted.xs[j].name if fit.cause == "collinear" else free[j] for j in fit.which]
    remedy = "Check the model, or give starting values."
    return {
        "few points": (
            f"This model has {len(free)} parameters, so it needs at least that many points."
        ),
        "few x": f"This model needs at least {len(free)} different values of {x}.",
        "collinear": f"{listed(which)} are collinear: one follows from the rest. Leave one out.",
        "overflow": "These numbers are too large or too small to fit. Give them in other units.",
        "undetermined": (
            f"These data cannot determine {listed(which)}. Fix a value, or simplify the model."
        ),
        "not converged": f"The fit did not converge, so there is no answer. {remedy}",
        "undefined": f"The model is undefined or overflows at some {x}. {remedy}",
        "stopped": "The fit was stopped. It starts again with the next change.",
    }[fit.cause]


def listed(names: list[str]) -> str:
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def method_text(fitted: Solved) -> str:
    """How a fit was made, and where its uncertainties come from."""
    if fitted.mean:
        return mean_method(fitted.mean)
    fit = fitted.fit
    shape = shape_of(fitted)
    drift = "the scatter, widened for its drift" if fitted.scatter.drift else ""
    if fitted.series.model.text == "poisson":
        if fitted.scatter.bars_too_small:
            return "The counts scatter more than √N, so the mean takes its standard error."
        return "The uncertainty of the mean is √(mean/n), as for counts."
    if fit.method != "ordinary":
        axes = "x and y" if fit.method == "both" else "y"
        how = ""
        if fit.method == "both":
            how = " (York's method)" if fitted.is_straight else " (orthogonal distance)"
        elif fitted.y_variable.counted:
            how = ", as √N of the fitted counts"
        elif fitted.y_variable.is_share:
            how = ", as shares of the fitted values"
        source = "the bars, taken as independent"
        if fitted.scatter.bars_too_small:
            source = "the scatter of the points"
        source = drift or source
        return f"Weighted by the error bars in {axes}{how}. The uncertainties come from {source}."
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
    """`briefly` leaves out the figures, so that one sentence can serve for many runs."""
    fitted, fit = outcome.solved, outcome.solved.fit
    weighted = fitted.weighting.method != "ordinary"
    usual = (
        fitted.mean.case == "scatter" if fitted.mean else fit.dof and not (weighted or fit.exact)
    )
    offer = Offer("Don't weight", Id.WEIGHTS) if weighted else None
    method = TextLine("method" if usual else "note", method_text(fitted), offer=offer)
    yield method if fitted.scatter.is_known else method.advising("Add more points to find it.")
    yield from _unused_bars(fitted)
    if isinstance(fitted.solver, CurveSolver) and fitted.solver.origin is not None:
        x = f"{fitted.xs[0].name} = {number(fitted.solver.origin, 14)}"
        text = f"The exponential is written about {x}, so its amplitude is the value there."
        yield TextLine(
            "note",
            text,
            offer=None
            if fitted.solver.wanted_origin == "zero"
            else Offer("Use 0", Id.WRITE_ABOUT_ZERO),
        )
    if weighted and fitted.scatter.chance is not None:
        yield _verdict(fitted, fitted.scatter.chance, briefly=briefly)
    if (correlation := fitted.scatter.drift_correlation) is not None:
        how_much = "" if briefly else f" (correlation {number(correlation, 2)})"
        yield TextLine(
            "look",
            f"Neighbouring residuals move together{how_much}, "
            "so the points are not independent and the uncertainties are widened.",
        )
    if fitted.series.model == models.PROPORTIONAL:
        on_line = math.isclose(fit.values[0] * fit.mean_point[0], fit.mean_point[1])
        misses = "" if on_line else ", so it misses the mean point"
        yield TextLine("note", f"The line is forced through the origin{misses}.")
    if common := sorted({name for p in outcome.parameters for name in p.shares if name}):
        text = f"The uncertainty of {listed(common)} is common to all rows, and is included."
        yield TextLine("note", text)
    yield from (advice("look", text) for text in _second_look(outcome))


def worse_than_the_mean(fitted: Solved) -> Iterator[TextLine]:
    fit = fitted.fit
    can_be_level = (
        isinstance(fitted.series.model, models.Linear)
        and fitted.series.model != models.PROPORTIONAL
    )
    if not can_be_level and is_worse_than_the_mean(fit, fitted.y):
        y = fitted.y_variable.name
        yield TextLine("look", f"This model fits worse than the plain mean of {y}.").advising(
            "Check it."
        )


def _unused_bars(fitted: Fitted) -> Iterator[TextLine]:
    _, reason, rows = fitted.weighting
    rows = fitted.run.table_rows(rows.mask(len(fitted.y_variable.numbers)))
    x, y = fitted.xs[0].name, fitted.y_variable.name
    drawn = "The error bars are drawn but not used as weights"
    averaged = any(s.repeats for v in (*fitted.xs, fitted.y_variable) for s in v.parts)
    too_few = "fewer than 10 repeats" if averaged else "fits to so few points"
    anyway = Offer("Weight anyway", Id.WEIGHTS)
    extremes = Offer("Draw the steepest and shallowest lines", Id.EXTREMES)
    offer_extremes = fitted.is_straight and "extremes" not in fitted.series.compare
    reasons = {
        "unreadable": ("No error bars are used, so the uncertainties are from the scatter.", None),
        "off": (f"{drawn}, by choice.", Offer("Weight by them", Id.WEIGHTS)),
        "x alone": (f"{drawn}, because {y} has none.", None),
        "missing": (f"{drawn}, because {y} has none, or 0, in {rows.in_words()}.", None),
        "few repeats": (
            f"{drawn}: {too_few} give too rough an estimate of them.",
            anyway,
        ),
        "bounds": (
            f"{drawn}: they are bounds, not standard deviations.",
            extremes if offer_extremes else None,
        ),
        "shared": (f"{drawn}: the rows share readings, so they are not independent.", None),
        "deviations": (f"{drawn}: they show the spread of single readings, not of means.", None),
        "several x": ("With several x, their error bars are not used.", None),
        "tied": (
            f"{drawn}, because those of {x} and {y} come from one and the same reading.",
            None,
        ),
    }
    if reason:
        yield TextLine("note", reasons[reason][0], offer=reasons[reason][1])
    elif rows:
        yield TextLine(
            "note", f"{x} is taken as exact in {rows.in_words()}, where it has no uncertainty."
        )


def _verdict(fitted: Solved, p: float, *, briefly: bool) -> TextLine:
    fit = fitted.fit
    degrees = f"{counted(fit.dof, 'degree')} of freedom"
    start = "By χ²" if briefly else f"χ² = {number(fit.minimised)} for {degrees}"
    if p < LEVEL:
        exact = _taken_as_exact(fitted)
        were = "was" if len(exact) == 1 else "were"
        cause = f" {listed(exact)} {were} taken as exact." if exact else ""
        instead = "The uncertainties come from the scatter instead."
        return TextLine(
            "look", f"{start}: the error bars are too small for the scatter.{cause} {instead}"
        )
    if p > 1 - LEVEL:
        return TextLine("look", f"{start}: the error bars are too large for the scatter.").advising(
            "An error that is the same in every row, such as a calibration, "
            "belongs in a constant and not in the bars."
        )
    return TextLine("note", f"{start}: the scatter matches the error bars.")


def _taken_as_exact(fitted: Fitted) -> list[str]:
    """The measured columns behind x and y that bring no uncertainty."""
    variables = [*fitted.xs, fitted.y_variable]
    parts = [source for variable in variables for source in variable.own_parts]
    sources = {source.name for source in parts}
    averaged = {name for source in parts for name in source.repeats}
    inputs = (c.name for v in variables if v.name not in sources for c in v.inputs)
    return [name for name in dict.fromkeys(inputs) if name not in sources | averaged]


def _second_look(outcome: Outcome) -> Iterator[str]:
    fitted, found, shape = outcome.fitted, outcome.findings, shape_of(outcome.fitted)
    if found.curved and fitted.is_level:
        y, x = fitted.y_variable.name, fitted.xs[0].name
        yield f"{y} changes steadily with {x}, so its values may not be repeats."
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
                f"{parameter.name} is smaller than its uncertainty: these data barely determine it."
            )
