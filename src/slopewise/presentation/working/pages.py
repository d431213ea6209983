"""Which pages of working there are for the fit on screen."""

from collections.abc import Callable
from decimal import localcontext
from functools import partial
from typing import assert_never

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.fits.points import Plotted, Solved, Unsolved
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.document import Rule
from slopewise.presentation.wording.notes import plotted_text, why_no_fit
from slopewise.presentation.wording.quantities import series_name
from slopewise.presentation.wording.rounding import number
from slopewise.presentation.wording.sentence import (
    Number,
    Sentence,
    Symbol,
    UnitText,
    join,
    sentence,
)
from slopewise.presentation.working import line_routes, origin_routes, other_fits
from slopewise.presentation.working.final_results import (
    EXTREMES,
    extremes_page,
    result_page,
    result_title,
)
from slopewise.presentation.working.markup import frac
from slopewise.presentation.working.other_fits import to_quote
from slopewise.presentation.working.page import Page, Step, localised_page, step
from slopewise.presentation.working.propagation import can_be_shown, propagation, propagation_title
from slopewise.presentation.working.reading_off import READING_OFF, read_off_page, sample_read_off
from slopewise.presentation.working.route_names import RouteName
from slopewise.presentation.working.sums import Sums, is_plain, precision

Route = Callable[[Sums], line_routes.RouteSteps]
_LINE: dict[RouteName, Route] = {
    RouteName.SUMS: line_routes.from_sums,
    RouteName.MEANS: line_routes.from_means,
    RouteName.CALCULUS: line_routes.by_calculus,
    RouteName.MEAN_POINT: line_routes.through_the_mean,
}
_ORIGIN: dict[RouteName, Route] = {
    RouteName.SUMS: origin_routes.from_sums,
    RouteName.MEANS: origin_routes.from_means,
    RouteName.CALCULUS: origin_routes.by_calculus,
    RouteName.COMPLETED_SQUARE: origin_routes.by_completing_the_square,
}


Pages = dict[str, Callable[[], Page]]
"""Functions that each make a page when it is asked for, by the page's title."""


def pages(analysis: GraphAnalysis, index: int, row: int = 0) -> Pages:
    """Return every page of working for the fit with this index. Propagation is shown for `row`."""
    outcome = analysis.series[index]
    run = outcome.fitted.run
    found: Pages = {name.value: make for name, make in routes(analysis, outcome).items()}
    found |= conclusions(analysis, outcome)
    for table_id in (run.table, outcome.fitted.series.table):
        variables = analysis.tables[table_id]
        found |= propagations(variables, row + variables.table.first_row_of(run.id))
    return {title: partial(_made, make, analysis) for title, make in found.items()}


def _made(make: Callable[[], Page], analysis: GraphAnalysis) -> Page:
    return localised_page(make(), analysis.document.conventions)


def conclusions(analysis: GraphAnalysis, outcome: Outcome) -> Pages:
    """Return the pages that lead from a fit to the numbers that are handed in."""
    found: Pages = {}
    conventions = analysis.document.conventions
    if {"steepest", "shallowest"} <= outcome.lines.keys():
        found[EXTREMES] = partial(extremes_page, outcome, conventions)
    for answer in (answer for answer in outcome.answers if isinstance(answer, Answer)):
        found[result_title(answer)] = partial(result_page, outcome, answer, conventions)
    if reading := sample_read_off(analysis, outcome):
        found[READING_OFF] = partial(read_off_page, outcome, reading, conventions)
    return found


def routes(analysis: GraphAnalysis, outcome: Outcome) -> dict[RouteName, Callable[[], Page]]:
    """Return the ways of working out a fit, each as a function that makes its page."""
    fitted, rule = outcome.fitted, analysis.document.conventions.rounding
    if isinstance(fitted, Unsolved):
        return {RouteName.NO_FIT: lambda: Page(RouteName.NO_FIT, [step(why_no_fit(fitted))])}
    match model := fitted.series.model:
        case models.NoModel():
            assert isinstance(fitted, Plotted)
            return {RouteName.NO_FIT: lambda: Page(RouteName.NO_FIT, [step(plotted_text(fitted))])}
        case models.Mean() | models.Histogram():
            return {RouteName.MEAN: partial(other_fits.the_mean, outcome, rule)}
        case models.Polynomial(degree=1):
            ways = _LINE if model.intercept else _ORIGIN
            return {
                name: partial(_straight, name, way, outcome, rule) for name, way in ways.items()
            }
        case models.Plane():
            return {RouteName.NORMAL_EQUATIONS: partial(other_fits.plane, outcome)}
        case models.Polynomial() | models.Named() | models.Custom():
            return {RouteName.MINIMISED: partial(other_fits.what_is_minimised, outcome, rule)}
        case _:
            assert_never(model)


def propagations(variables: TableVariables, row: int) -> Pages:
    """Return a page for each calculated column whose uncertainty in `row` can be followed."""
    return {
        propagation_title(variable): partial(propagation, variables, variable, row)
        for variable in variables
        if can_be_shown(variable, variables)
    }


def all_pages(analysis: GraphAnalysis, route: str | None = None) -> list[Page]:
    """Return the working for every series on a graph, or for its first run.

    With no `route` all are taken. Otherwise it is the one with this id, or else the series' first.
    Propagation is shown for a table's first fitted row.
    """
    wanted: list[Callable[[], Page]] = []
    tables = dict(analysis.tables)
    for outcome, *_ in analysis.by_series.values():
        if variables := tables.pop(outcome.fitted.series.table, None):
            wanted += propagations(variables, int(next(iter(outcome.fitted.rows), 0))).values()
        ways = routes(analysis, outcome)
        own = list(ways.values())
        if route is not None:
            by_id = {name.id: make for name, make in ways.items()}
            own = [by_id.get(route, own[0])] if isinstance(outcome.fitted, Solved) else []
        whose = series_name(analysis, outcome.fitted) if len(analysis.by_series) > 1 else ""
        wanted += (
            partial(_of, whose, make) for make in (*own, *conclusions(analysis, outcome).values())
        )
    return [_made(make, analysis) for make in wanted]


def _of(series: str, make: Callable[[], Page]) -> Page:
    page = make()
    return page._replace(title=Sentence(page.title, ", for ", series)) if series else page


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


def _with_its_unit(variable: Variable) -> Sentence:
    if not variable.unit:
        return Symbol(variable.name)
    return sentence("{name} in {unit}", name=Symbol(variable.name), unit=UnitText(variable.unit))


def _opening(fitted: Solved) -> list[Step]:
    fit = fitted.fit
    x, y = _with_its_unit(fitted.xs[0]), _with_its_unit(fitted.y_variable)
    said: list[str] = []
    if fitted.run.id:
        said.append(sentence("This is for {run}.", run=fitted.run.label))
    if (x, y) != ("x", "y"):
        template = "Here {x} is {across}, and {y} is {up}."
        said.append(sentence(template, x=Symbol("x"), y=Symbol("y"), across=x, up=y))
    line = "y = mx + b" if fitted.series.model == models.LINE else "y = mx"
    steps = [step(join(" ", [*said, "The line is:"]), line)]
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
                sentence(
                    "The weights depend on the slope, "
                    "so they are repeated until it settles: {slope}.",
                    slope=Number(slope),
                ),
                f"w = {frac(1, variance)}",
            ),
            step(
                "Each point is also slid, parallel to the line, to its likeliest x, which keeps "
                "its residual. Below are these final weights and points; their mean lies on the "
                "line too."
            ),
        ]
    return steps
