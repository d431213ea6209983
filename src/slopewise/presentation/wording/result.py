"""The result in words: what the panel shows, the clipboard takes and the command line prints."""

from collections.abc import Iterator

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fits.points import Fitted, Plotted, Solved, Unsolved
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.analysis.values.read_offs import X_INTERCEPT, ReadValue
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.document import Conventions, Rule
from slopewise.document.model.values import ReadOff
from slopewise.document.suggest.defaults import lone_column
from slopewise.errors import Problem
from slopewise.maths.formulas.tree import names_in
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.agreement import agreement_line
from slopewise.presentation.wording.comparisons import (
    by_extremes,
    comparison_lines,
    extreme_lines,
    pair_lines,
)
from slopewise.presentation.wording.details import detail_lines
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
    quantity_text,
    series_name,
    why_no_uncertainty,
)
from slopewise.presentation.wording.questions import unknown_unit
from slopewise.presentation.wording.rounding import counted, number, with_unit
from slopewise.presentation.wording.row_notes import row_notes
from slopewise.presentation.wording.runs import questions_asked, runs_lines
from slopewise.presentation.wording.sentence import (
    Remark,
    Sentence,
    Symbol,
    join,
    sentence,
    with_numbers,
)
from slopewise.presentation.wording.text_line import Offer, TextLine, advice, localised_lines
from slopewise.presentation.wording.unknowns import unknown_lines
from slopewise.presentation.wording.words import Words


def result_lines(analysis: GraphAnalysis) -> list[TextLine]:
    """Return every line of a graph's result: those of each series, and then the comparisons."""
    series = (series_lines(analysis, series_id) for series_id in analysis.by_series)
    return [line for lines in series for line in lines] + pair_lines(analysis)


def series_lines(
    analysis: GraphAnalysis, series_id: int, *, details: bool = True
) -> list[TextLine]:
    """Return the lines of one series' result, with the decimal mark."""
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
    """Return a fit's parameters, then its calculated results, and then what was read off it."""
    answers = [answer.quantity for answer in outcome.answers if isinstance(answer, Answer)]
    return [*outcome.parameters, *answers, *(reading.found for reading in read_values(outcome))]


def read_values(outcome: Outcome) -> list[ReadValue]:
    """Return the values that were read off a fit, leaving out the read-offs that failed."""
    return [one for found in outcome.read_values if not isinstance(found, Problem) for one in found]


def full_precision(analysis: GraphAnalysis) -> list[list[str]]:
    """Return a row for each quantity on a graph: name, unrounded value, ± to quote, and unit."""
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
    """Return the line that quotes a result, with the ± from the extreme lines if they are drawn."""
    if from_extremes := by_extremes(answer.quantity, answer.by_extremes, rule):
        return from_extremes[0]
    return answer_lines(answer, rule)[0]


def to_quote(outcome: Outcome, conventions: Conventions) -> list[TextLine]:
    """Return the lines that the lab is likely to be for: a result, a read-off or the parameters."""
    rule, fitted = conventions.rounding, outcome.fitted
    answers = [answer for answer in outcome.answers if isinstance(answer, Answer)]
    if answers:
        tested = [answer for answer in answers if answer.agreement]
        last = tested[-1] if tested else answers[-1]
        return [quoted(last, rule)]
    if not isinstance(fitted, Solved):
        return []
    if len(outcome.read_offs) == len(read_values(outcome)) == 1:
        return [read_off_line(fitted, outcome.read_offs[0], read_values(outcome)[0], rule)]
    names = fitted.solver.nonlinear or ("slope", "mean")
    found = [one for one in outcome.parameters if one.name in names][:3]
    widest = [line for line in extreme_lines(outcome, conventions) if line.label == "slope"]
    return widest or [
        TextLine("answer", quantity_text(one, rule), Symbol(one.name)) for one in found
    ]


def answer_lines(answer: Answer, rule: Rule) -> list[TextLine]:
    """Return the line with a result's value, followed by the notes on it."""
    found = answer.quantity
    lines = [TextLine("answer", quantity_text(found, rule), Symbol(found.name))]
    if why := why_no_uncertainty(found):
        lines.append(why)
    if remark := unknown_unit(found.name, answer.unit_info):
        lines.append(advice("note", remark))
    if answer.agreement:
        lines.append(agreement_line(found, answer.agreement))
    lines += by_extremes(found, answer.by_extremes, rule)
    if answer.agreement and answer.by_extremes:
        inside = abs(found.value - answer.agreement.accepted) <= answer.by_extremes
        where = "within" if inside else "outside"
        lines.append(
            TextLine("note", f"The accepted value lies {where} the range from the extremes.")
        )
    return lines


def read_off_line(fitted: Fitted, asked: ReadOff, reading: ReadValue, rule: Rule) -> TextLine:
    """Return the line for one value that was read off a fit, with where it was read."""
    given = reading.given
    known = (
        zip(fitted.xs, reading.x, strict=True) if given == "x" else [(fitted.y_variable, reading.y)]
    )
    digits = 10 if given == "x" else 6
    places = [
        Sentence(Symbol(variable.name), " = ", with_unit(number(value, digits), variable.unit))
        for variable, value in known
    ]
    parts: list[str] = [" ", Words.AT, " ", join(", ", places)]
    if remarks := list(_read_off_remarks(asked, reading)):
        parts += [" (", join(", ", remarks), ")"]
    text = Sentence(quantity_text(reading.found, rule), Remark(*parts))
    return TextLine("answer", text, Symbol(reading.found.name))


def _read_off_remarks(asked: ReadOff, reading: ReadValue) -> Iterator[str]:
    if reading.given_as:
        yield Sentence(Words.FROM, " ", Symbol(reading.given_as), " = ", with_numbers(asked.text))
    elif ":" in asked.text:
        yield with_numbers(asked.text)
    if reading.sample and reading.sample.count > 1:
        yield Sentence(Words.MEAN_OF, f" {reading.sample.count}")
    if (reading.given, asked.text) == ("y", X_INTERCEPT):
        yield Symbol(Words.X_INTERCEPT)
    if reading.extrapolated:
        yield Words.EXTRAPOLATED


def fit_lines(
    analysis: GraphAnalysis, outcome: Outcome, *, details: bool = True
) -> Iterator[TextLine]:
    """Yield the lines of one fit's result, with decimal points, and statistics if `details`."""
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
        value = quantity_text(parameter, rule)
        if parameter.name in fitted.solver.fixed:
            value = Sentence(value, Remark(" (fixed)"))
        yield TextLine("answer", value, Symbol(parameter.name))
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
        yield TextLine("detail", written.right_side, Symbol(fitted.y_variable.name))
    if details:
        yield from detail_lines(fitted, quantities(outcome), rule)


def _asked(outcome: Outcome, rule: Rule) -> Iterator[TextLine]:
    for result, answer in zip(outcome.results, outcome.answers, strict=False):
        if isinstance(answer, Problem):
            first = TextLine(
                "look", sentence("{name} cannot be calculated.", name=Symbol(result.name))
            ).advising(str(answer))
            rest = []
        else:
            first, *rest = answer_lines(answer, rule)
        yield from (first._replace(offer=Offer("Edit", Id.CALCULATE, result.id)), *rest)
    for asked, found in zip(outcome.read_offs, outcome.read_values, strict=True):
        if isinstance(found, Problem):
            lines = [
                TextLine(
                    "look",
                    sentence("Nothing can be read off at {given}.", given=with_numbers(asked.text)),
                ).advising(str(found))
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
            points = "1 point is" if unseen == 1 else Sentence(counted(unseen, "point"), " are")
            yield TextLine(
                "note",
                sentence(
                    "{points} in the fit but not shown: a log axis has no 0 or below.",
                    points=points,
                ),
            )
