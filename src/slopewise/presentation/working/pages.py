"""Which pages of working there are for the fit on screen."""

from collections.abc import Callable
from decimal import localcontext
from functools import partial

from slopewise.analysis.analysis import GraphAnalysis, Outcome
from slopewise.analysis.fitted import Solved, Unsolved
from slopewise.document import models
from slopewise.document.document import Rule
from slopewise.presentation.wording.notes import why_no_fit
from slopewise.presentation.wording.rounding import number
from slopewise.presentation.working import line_routes, origin_routes, other_fits
from slopewise.presentation.working.markup import frac
from slopewise.presentation.working.other_fits import to_quote
from slopewise.presentation.working.page import Page, Step, step
from slopewise.presentation.working.propagation import PROPAGATION, propagation
from slopewise.presentation.working.sums import Sums, is_plain, precision

Route = Callable[[Sums], line_routes.Derivation]
_LINE: dict[str, Route] = {
    "From sums": line_routes.from_sums,
    "From means": line_routes.from_means,
    "By calculus": line_routes.by_calculus,
    "Through the mean point": line_routes.through_the_mean,
}
_ORIGIN: dict[str, Route] = {
    "From sums": origin_routes.from_sums,
    "From means": origin_routes.from_means,
    "By calculus": origin_routes.by_calculus,
    "By completing the square": origin_routes.by_completing_the_square,
}


def pages(analysis: GraphAnalysis, index: int, row: int = 0) -> dict[str, Callable[[], Page]]:
    """By title, each made only when it is asked for. Propagation is shown for `row`."""
    outcome = analysis.series[index]
    fitted = outcome.fitted
    rule = analysis.document.conventions.rounding
    found: dict[str, Callable[[], Page]]
    if isinstance(fitted, Unsolved):
        found = {"The fit": lambda: Page("The fit", [step(why_no_fit(fitted))])}
    elif fitted.is_straight:
        routes = _LINE if fitted.series.model == models.LINE else _ORIGIN
        found = {
            title: partial(_straight, title, route, outcome, rule)
            for title, route in routes.items()
        }
    elif fitted.series.model == models.PLANE:
        found = {"The centred normal equations": partial(other_fits.plane, outcome)}
    else:
        found = {"What is minimised": partial(other_fits.what_is_minimised, outcome, rule)}
    variables = analysis.tables[fitted.series.table]
    for variable in variables:
        if variable.calculation and variable.bars is not None and not variable.column.uncertainty:
            found[PROPAGATION + variable.name] = partial(propagation, variables, variable, row)
    return found


def all_pages(analysis: GraphAnalysis) -> dict[tuple[int, str], Callable[[], Page]]:
    """Of every series, with propagation shown once, for the first row that is fitted."""
    found: dict[tuple[int, str], Callable[[], Page]] = {}
    propagated: set[int] = set()
    for index, outcome in enumerate(analysis.series):
        row = int(outcome.fitted.rows[0]) if len(outcome.fitted.rows) else 0
        table_id = outcome.fitted.series.table
        for title, make in pages(analysis, index, row).items():
            if table_id not in propagated or not title.startswith(PROPAGATION):
                found[index, title] = make
        propagated.add(table_id)
    return found


def _straight(title: str, route: Route, outcome: Outcome, rule: Rule) -> Page:
    fitted, fit = outcome.solved, outcome.solved.fit
    kind = line_routes if fitted.series.model == models.LINE else origin_routes
    with localcontext(prec=precision(fit)):
        sums = Sums(fitted)
        parts, m, b = route(sums)
        closing = [
            *kind.uncertainties(sums, exact=fit.exact),
            *to_quote(outcome, rule),
            *kind.ending(sums, m, b),
        ]
    answer = (float(m), float(b))[: len(fit.values)]
    return Page(title, [*_opening(fitted), *parts, *closing], answer)


def _opening(fitted: Solved) -> list[Step]:
    fit = fitted.fit
    x, y = (
        f"{v.name} in {v.unit}" if v.unit else v.name for v in (fitted.xs[0], fitted.y_variable)
    )
    line = "y = mx + b" if fitted.series.model == models.LINE else "y = mx"
    named = "" if (x, y) == ("x", "y") else f"Here x is {x}, and y is {y}. "
    steps = [step(f"{named}The line is:", line)]
    if fit.method == "weighted" and is_plain(fit):
        steps.append(step("All the error bars are the same size, so the weights cancel."))
    elif fit.method == "weighted":
        follows = fitted.y_variable.counted or fitted.y_variable.is_share
        how = ", from the reading that the line expects" if follows else ""
        steps.append(step(f"Each row has a weight{how}.", f"w = {frac(1, 'u_{y}²')}"))
    elif fit.method == "both":
        shared = fitted.xs[0].own_parts.keys() & fitted.y_variable.own_parts.keys()
        variance = "u_{y}² + m²u_{x}²"
        if shared:
            variance += r" − 2m·\text{cov}(x, y)"
        slope = number(fit.values[-1], 6)
        steps += [
            step(
                f"The weights depend on the slope, so they are repeated until it settles: {slope}.",
                f"w = {frac(1, variance)}",
            ),
            step(
                "Each point is also slid, parallel to the line, to its likeliest x, which keeps "
                "its residual. Below are these final weights and points; their mean lies on the "
                "line too."
            ),
        ]
    return steps
