"""The result in words: what the panel shows, the clipboard takes and the command line prints."""

import math
from collections.abc import Iterator

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fits.points import Fitted, Plotted, Solved, Unsolved
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.analysis.values.agreement import Agreement
from slopewise.analysis.values.read_offs import X_INTERCEPT, ReadValue
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.document import Conventions, Rule
from slopewise.document.model.values import ReadOff
from slopewise.document.suggest.defaults import lone_column
from slopewise.errors import Problem
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.tree import names_in
from slopewise.maths.units.unit import Unit
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.comparisons import (
    by_extremes,
    comparison_lines,
    extreme_lines,
    pair_lines,
)
from slopewise.presentation.wording.equations import equation
from slopewise.presentation.wording.notes import (
    fit_notes,
    plotted_text,
    why_no_fit,
    worse_than_the_mean,
)
from slopewise.presentation.wording.one_column import distribution_lines, spread_lines
from slopewise.presentation.wording.quantities import (
    describe_constant,
    interval_text,
    quantity_text,
    r_squared_name,
    series_name,
    verdict,
)
from slopewise.presentation.wording.questions import unknown_unit
from slopewise.presentation.wording.rounding import (
    near_one,
    number,
    resolved,
    rounded_to,
    with_unit,
)
from slopewise.presentation.wording.row_notes import row_notes
from slopewise.presentation.wording.runs import questions_asked, runs_lines
from slopewise.presentation.wording.text_line import Offer, TextLine, advice, localised_lines
from slopewise.presentation.wording.unknowns import unknown_lines


def result_lines(analysis: GraphAnalysis) -> list[TextLine]:
    series = (series_lines(analysis, series_id) for series_id in analysis.by_series)
    return [line for lines in series for line in lines] + pair_lines(analysis)


def series_lines(
    analysis: GraphAnalysis, series_id: int, *, details: bool = True
) -> list[TextLine]:
    series, first = analysis.document.find_series(series_id), analysis.by_series[series_id][0]
    lines = list(
        runs_lines(analysis, series)
        if first.fitted.run.id
        else fit_lines(analysis, first, details=details)
    )
    if len(analysis.by_series) > 1 or series.name:
        lines.insert(0, TextLine("heading", series_name(analysis, first.fitted)))
    return localised_lines(lines, analysis.document.conventions)


def quantities(outcome: Outcome) -> list[Quantity]:
    answers = [answer.quantity for answer in outcome.answers if isinstance(answer, Answer)]
    return [*outcome.parameters, *answers, *(reading.found for reading in read_values(outcome))]


def read_values(outcome: Outcome) -> list[ReadValue]:
    return [one for found in outcome.read_values if not isinstance(found, Problem) for one in found]


def full_precision(analysis: GraphAnalysis) -> list[list[str]]:
    """Rows of name, value, the uncertainty to quote, and unit."""
    return [
        [
            _named(q, outcome),
            repr(q.value),
            "" if q.uncertainty is None else repr(q.quoted_uncertainty),
            q.unit,
        ]
        for outcome in analysis.series
        for q in quantities(outcome)
    ]


def _named(quantity: Quantity, outcome: Outcome) -> str:
    return ", ".join(filter(None, [quantity.name, outcome.fitted.run.label]))


def quoted(answer: Answer, rule: Rule) -> TextLine:
    """With the uncertainty from the extreme lines, if they are drawn."""
    return (by_extremes(answer.quantity, answer.by_extremes, rule) or answer_lines(answer, rule))[0]


def to_quote(outcome: Outcome, conventions: Conventions) -> list[TextLine]:
    """What the lab is likely to be for: a result, or else what is read off or fitted."""
    rule, fitted = conventions.rounding, outcome.fitted
    answers = [answer for answer in outcome.answers if isinstance(answer, Answer)]
    for answer in ([one for one in answers if one.agreement] or answers)[-1:]:
        return [quoted(answer, rule)]
    if not isinstance(fitted, Solved):
        return []
    if len(outcome.read_offs) == len(read_values(outcome)) == 1:
        return [read_off_line(fitted, outcome.read_offs[0], read_values(outcome)[0], rule)]
    names = fitted.solver.nonlinear or ("slope", "mean")
    found = [one for one in outcome.parameters if one.name in names][:3]
    widest = [line for line in extreme_lines(outcome, conventions) if line.label == "slope"]
    return widest or [TextLine("answer", quantity_text(one, rule), one.name) for one in found]


def mean_point_name(fit: Fit) -> str:
    return "mean point" if fit.weights is None else "weighted mean"


def mean_point_text(fitted: Solved) -> str:
    fit = fitted.fit
    columns = zip(
        fit.mean_point, (*fitted.predictors, fitted.y), (*fitted.xs, fitted.y_variable), strict=True
    )
    return f"({', '.join(with_unit(resolved(m, np.ptp(v)), c.unit) for m, v, c in columns)})"


def answer_lines(answer: Answer, rule: Rule) -> list[TextLine]:
    found = answer.quantity
    lines = [TextLine("answer", quantity_text(found, rule), found.name)]
    if found.overlapping:
        why = "it combines fits that share readings, and so are not independent"
        lines.append(TextLine("look", f"{found.name} is given no uncertainty: {why}."))
    if remark := unknown_unit(found.name, answer.unit_info):
        lines.append(advice("note", remark))
    if answer.agreement:
        lines.append(_agreement(found, answer.agreement))
    lines += by_extremes(found, answer.by_extremes, rule)
    if answer.agreement and answer.by_extremes:
        inside = abs(found.value - answer.agreement.accepted) <= answer.by_extremes
        where = "within" if inside else "outside"
        lines.append(
            TextLine("note", f"The accepted value lies {where} the range from the extremes.")
        )
    return lines


def read_off_line(fitted: Fitted, asked: ReadOff, reading: ReadValue, rule: Rule) -> TextLine:
    given = reading.given
    known = (
        zip(fitted.xs, reading.x, strict=True) if given == "x" else [(fitted.y_variable, reading.y)]
    )
    where = ", ".join(
        f"{v.name} = {with_unit(number(value, 10 if given == 'x' else 6), v.unit)}"
        for v, value in known
    )
    remarks = []
    if reading.given_as:
        remarks.append(f"from {reading.given_as} = {asked.text}")
    elif ":" in asked.text:
        remarks.append(asked.text)
    if reading.sample and reading.sample.count > 1:
        remarks.append(f"mean of {reading.sample.count}")
    if (given, asked.text) == ("y", X_INTERCEPT):
        remarks.append("the x-intercept")
    if reading.extrapolated:
        remarks.append("extrapolated")
    text = f"{quantity_text(reading.found, rule)} at {where}"
    if remarks:
        text += f" ({', '.join(remarks)})"
    return TextLine("answer", text, reading.found.name)


def fit_lines(
    analysis: GraphAnalysis, outcome: Outcome, *, details: bool = True
) -> Iterator[TextLine]:
    fitted, conventions = outcome.fitted, analysis.document.conventions
    rule = conventions.rounding
    if isinstance(fitted, Unsolved):
        offer = None
        if lone := lone_column(analysis.document, fitted.series):
            offer = Offer(f"Mean and histogram of {lone.name}", Id.LONE_COLUMN)
        yield advice("note", why_no_fit(fitted))._replace(offer=offer)
        yield from row_notes(outcome)
        yield from questions_asked(outcome)
        return
    if isinstance(fitted, Plotted):
        yield from _asked(outcome, rule)
        yield TextLine("method", plotted_text(fitted))
        yield from row_notes(outcome)
        return
    yield from worse_than_the_mean(fitted)
    written = equation(outcome, rule)
    if not fitted.is_level:
        yield TextLine("equation", written.headline)
    for parameter in outcome.parameters:
        fixed = " (fixed)" if parameter.name in fitted.solver.fixed else ""
        yield TextLine("answer", quantity_text(parameter, rule) + fixed, parameter.name)
    if fitted.is_level:
        yield from spread_lines(fitted, rule)
    yield from extreme_lines(outcome, conventions)
    yield from _asked(outcome, rule)
    if unknowns := analysis.unknowns.get(fitted.id):
        yield from unknown_lines(unknowns, fitted, conventions)
    yield from _constants_not_picked(analysis, outcome)
    if outcome.distribution:
        yield from distribution_lines(fitted, outcome.distribution)
    yield from fit_notes(outcome)
    yield from row_notes(outcome, unknowns_listed=bool(unknowns))
    yield from comparison_lines(outcome)
    yield from _log_notes(analysis, fitted)
    if written.with_numbers != written.headline:
        yield TextLine("detail", written.with_numbers.partition(" = ")[2], fitted.y_variable.name)
    if details:
        pairs = [*(() if fitted.is_level else _statistics(fitted)), *_intervals(outcome, rule)]
        yield from (TextLine("detail", text, label) for label, text in pairs)


def _asked(outcome: Outcome, rule: Rule) -> Iterator[TextLine]:
    for result, answer in zip(outcome.results, outcome.answers, strict=False):
        if isinstance(answer, Problem):
            first = TextLine("look", f"{result.name} cannot be calculated.").advising(str(answer))
            rest = []
        else:
            first, *rest = answer_lines(answer, rule)
        yield from (first._replace(offer=Offer("Edit", Id.CALCULATE, result.id)), *rest)
    for asked, found in zip(outcome.read_offs, outcome.read_values, strict=True):
        if isinstance(found, Problem):
            lines = [
                TextLine("look", f"Nothing can be read off at {asked.text}.").advising(str(found))
            ]
        else:
            lines = [read_off_line(outcome.fitted, asked, one, rule) for one in found]
        yield from (line._replace(offer=Offer("Edit", Id.READ_OFF, asked.id)) for line in lines)
    samples = [reading.sample for reading in read_values(outcome) if reading.sample]
    if any(sample.discordant for sample in samples):
        text = "Those repeats differ far more than the points scatter, so their own scatter counts."
        yield TextLine("look", text).advising("Are they one sample?")
    if any(sample.fewer_repeats for sample in samples):
        repeats = outcome.fitted.y_variable.repeats
        text = f"Each standard is a mean of {repeats}, so a value from fewer readings is less sure."
        yield TextLine("note", text).advising("Give all its repeats, with ; between them.")
    if any(sample.borrowed for sample in samples):
        yield TextLine(
            "note", "A reading given without ± takes the uncertainty of the nearest standards."
        )


def _constants_not_picked(analysis: GraphAnalysis, outcome: Outcome) -> Iterator[TextLine]:
    """The physical constants that a form added, where these numbers depend on them."""
    fitted = outcome.solved
    trees = [answer.unit_info.tree for answer in outcome.answers if isinstance(answer, Answer)]
    used = {name for tree in trees for name in names_in(tree)} - fitted.parameters.keys()
    used.update(*(variable.constants for variable in (*fitted.xs, fitted.y_variable)))
    for constant in analysis.document.constants:
        if not constant.picked and constant.name in used:
            yield TextLine("note", describe_constant(constant))


def _agreement(found: Quantity, agreement: Agreement) -> TextLine:
    accepted = with_unit(number(agreement.accepted, 6), found.unit)
    gaps = []
    if agreement.percent is not None and abs(agreement.percent) > 1e-10:
        gaps.append(
            f"{number(abs(agreement.percent), 2)}% "
            f"{'below' if agreement.percent < 0 else 'above'} it"
        )
    if agreement.distance is None:
        return TextLine(
            "note",
            f"{found.name} {verdict(agreement)} {accepted}"
            + "".join(f": it is {gap}" for gap in gaps)
            + ".",
        )
    if found.plus_minus_misleads:
        gaps.append(f"{'inside' if agreement.agrees else 'outside'} its 95% interval")
    else:
        distance = agreement.distance
        gaps.append(
            f"{f'{distance:.1f}' if distance < 10 else number(distance, 3)} uncertainties away"
        )
    line = TextLine(
        "note", f"{found.name} {verdict(agreement)} {accepted}: it is {' and '.join(gaps)}."
    )
    if not agreement.agrees and (factor := _factor_of_units(found.value, agreement.accepted)):
        return line.advising(f"That is a factor of about {number(factor)}: check the units.")
    return line


def _factor_of_units(value: float, accepted: float) -> float | None:
    """The one between them, if it is that of a prefix, of minutes or of hours."""
    ratio = value / accepted if accepted else 0
    if not 0 < ratio < math.inf:
        return None
    power = abs(math.log10(ratio))
    factors = (60, 3600, 10.0 ** min(max(2, round(power)), 300))
    return next((one for one in factors if abs(math.log10(one) - power) < 0.06), None)


def _log_notes(analysis: GraphAnalysis, fitted: Fitted) -> Iterator[TextLine]:
    graph = analysis.graph
    if graph.y.log and fitted.series.model == models.LINE:
        model = "Power law" if graph.x.log else "Exponential"
        yield advice(
            "note", f"A straight line bends on this axis. {model} is the model that looks straight."
        )
    if graph.x.log or graph.y.log:
        unseen = int((((fitted.x <= 0) & graph.x.log) | ((fitted.y <= 0) & graph.y.log)).sum())
        if unseen:
            points = "1 point is" if unseen == 1 else f"{unseen:,} points are"
            yield TextLine(
                "note", f"{points} in the fit but not shown: a log axis has no 0 or below."
            )


def _statistics(fitted: Solved) -> Iterator[tuple[str, str]]:
    fit, unit = fitted.fit, fitted.y_variable.unit
    yield mean_point_name(fit), mean_point_text(fitted)
    yield "n", str(fit.n)
    if fit.r_squared is not None:
        if fitted.series.model == models.LINE and fit.r_squared >= 0:
            yield "r", near_one(math.copysign(math.sqrt(fit.r_squared), fit.values[-1]))
        yield r_squared_name(fitted.series), near_one(fit.r_squared)
    yield "sum of squares", with_unit(number(fit.rss), str(Unit.parse(unit) ** 2))
    if fit.residual_sd is not None:
        yield "residual s.d.", with_unit(number(fit.residual_sd, 3), unit)


def _intervals(outcome: Outcome, rule: Rule) -> Iterator[tuple[str, str]]:
    found = quantities(outcome)
    for one in found:
        twins = sum(other.name == one.name for other in found) > 1
        name = f"{one.name} ≈ {number(one.value, 3)}" if twins else one.name
        if text := interval_text(one, rule):
            yield f"95% for {name}", text
        if one.is_widened and one.uncertainty:
            yield f"textbook ± of {name}", _spread_text(one.uncertainty, one, rule)
        for source, share in one.shares.items():
            yield f"± of {name} from {source or 'the fit'}", _spread_text(share, one, rule)


def _spread_text(spread: float, of: Quantity, rule: Rule) -> str:
    return with_unit(rounded_to(spread, spread, rule) if spread else "0", of.unit)
