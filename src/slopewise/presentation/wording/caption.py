"""A figure's caption: the model, the method, what the bars mean and what was left out."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.points import Plotted, Solved, Unsolved
from slopewise.analysis.fits.shared_axes import placements
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.document import Rule
from slopewise.document.model.graph import Graph
from slopewise.maths.uncertainty.uncertain import SourceKind
from slopewise.presentation.wording.comparisons import LINE_NAMES, extreme_lines
from slopewise.presentation.wording.details import mean_point_name
from slopewise.presentation.wording.equations import equation, line_equation
from slopewise.presentation.wording.means import ROOT_N
from slopewise.presentation.wording.notes import method_text, plotted_text
from slopewise.presentation.wording.one_column import distribution_lines
from slopewise.presentation.wording.quantities import quantity_text, series_name
from slopewise.presentation.wording.result import quoted, read_off_line
from slopewise.presentation.wording.rounding import counted
from slopewise.presentation.wording.row_notes import row_notes
from slopewise.presentation.wording.runs import MOST_NAMED_RUNS, run_remarks, runs_headline
from slopewise.presentation.wording.sentence import (
    Number,
    Sentence,
    Symbol,
    join,
    listed,
    sentence,
    with_decimal_mark,
)
from slopewise.presentation.wording.text_line import for_a_report, line_text


def caption(analysis: GraphAnalysis, graph: Graph) -> str:
    """Return the caption for a graph's figure as a `Sentence`, with the project's decimal mark."""
    said = [one for runs in analysis.by_series.values() for one in _series(analysis, runs)]
    fits = [o for o in analysis.series if isinstance(o.fitted, Solved)]
    if graph.band and fits:
        said.append("The shaded band is the 95% confidence band of the fit.")
    others = dict.fromkeys(LINE_NAMES[name] for outcome in fits for name in outcome.lines)
    if others and len(fits) > 1:
        said.append(sentence("Broken lines: {names}.", names=listed(others)))
    for outcome in fits if len(fits) <= 2 else ():
        for name, line in outcome.lines.items():
            said.append(
                sentence(
                    "The {which} line is {equation}.",
                    which=LINE_NAMES[name],
                    equation=line_equation(outcome.fitted, line),
                )
            )
    if fits and "bars" not in graph.hidden and not all(o.distribution for o in fits):
        said.append("Dotted bars join the points to the fit.")
    places = placements([o.fitted for o in analysis.series], analysis.document)
    right = (
        o.fitted for o, place in zip(analysis.series, places, strict=True) if place.on_the_right
    )
    if names := list(dict.fromkeys(series_name(analysis, fitted) for fitted in right)):
        said.append(sentence("The axis on the right is for {names}.", names=listed(names)))
    for outcome in fits[:1]:
        crowded = len(analysis.by_series[outcome.fitted.id]) > MOST_NAMED_RUNS
        if outcome.fitted.has_mean_point and "mean" not in graph.hidden and not crowded:
            said.append(f"A diamond marks the {mean_point_name(outcome.solved.fit)}.")
        apart = any(place.panel or place.on_the_right for place in places)
        binned = isinstance(outcome.fitted.series.model, models.Histogram)
        if "residuals" not in graph.hidden and not apart and not binned:
            shown = "their histogram" if outcome.distribution else "the residuals"
            said.append(f"The lower panel shows {shown}.")
    return with_decimal_mark(join(" ", dict.fromkeys(said)), analysis.document.conventions)


def _series(analysis: GraphAnalysis, runs: Sequence[Outcome]) -> Iterator[str]:
    outcome = next((one for one in runs if not one.why_unsolved), runs[0])
    fitted = outcome.fitted
    what: str = sentence(
        "{y} against {names}",
        y=Symbol(fitted.y_variable.name),
        names=listed(Symbol(x.name) for x in fitted.xs),
    )
    if fitted.against_row:
        what = Symbol(fitted.y_variable.name)
    if fitted.run.id:
        series = analysis.document.find_series(fitted.id)
        yield sentence("{what}, for {runs}.", what=what, runs=runs_headline(analysis, series))
        yield from (
            line.text for line in for_a_report(run_remarks(analysis, series)) if line.kind != "look"
        )
        yield from _bars(outcome)
        return
    if len(analysis.series) > 1 and fitted.series.x_range:
        what = series_name(analysis, fitted)
    elif fitted.series.name or len(analysis.tables) > 1:
        what = sentence("{series}: {what}", series=series_name(analysis, fitted), what=what)
    rule = analysis.document.conventions.rounding
    if isinstance(fitted, Unsolved):
        yield sentence("{what}. There is no fit.", what=what)
        return
    yield Sentence(what, ". ", _model_text(outcome, rule))
    given = [quoted(answer, rule) for answer in outcome.answers if isinstance(answer, Answer)]
    extremes = [
        line for line in extreme_lines(outcome, analysis.document.conventions) if line.label
    ]
    values = [line_text(line) for line in given or extremes]
    if not values:
        values = [
            Sentence(Symbol(q.name), " = ", quantity_text(q, rule)) for q in outcome.parameters
        ]
    if values:
        yield sentence("It gives {values}.", values=listed(values))
    for asked, found in zip(outcome.read_offs, outcome.read_values, strict=False):
        for one in found if isinstance(found, list) else ():
            yield Sentence(line_text(read_off_line(fitted, asked, one, rule)), ".")
    if isinstance(fitted, Solved):
        yield method_text(fitted)
    if outcome.distribution:
        yield from (line.text for line in distribution_lines(outcome.solved, outcome.distribution))
    if not isinstance(fitted.series.model, models.Histogram):
        yield from _bars(outcome)
    notes = row_notes(outcome, unknowns_listed=fitted.id in analysis.unknowns)
    yield from (line.text for line in for_a_report(notes))
    if len(fitted.left_out) and len(analysis.series) == 1:
        yield "Points left out are drawn hollow."


def _model_text(outcome: Outcome, rule: Rule) -> str:
    """Return the sentence on what was fitted to how many points, or that nothing was."""
    fitted = outcome.fitted
    match model := fitted.series.model:
        case models.NoModel():
            assert isinstance(fitted, Plotted)
            return plotted_text(fitted)
        case models.Mean() | models.Histogram():
            values = counted(outcome.solved.fit.n, "value")
            return sentence("{model} of {values}.", model=model.title, values=values)
        case models.Polynomial() | models.Plane() | models.Named() | models.Custom():
            return sentence(
                "{model} fitted to {count} points: {equation}.",
                model=model.title,
                count=Number(f"{outcome.solved.fit.n:,}"),
                equation=equation(outcome, rule).headline,
            )
        case _:
            assert_never(model)


def _bars(outcome: Outcome) -> Iterator[str]:
    fitted = outcome.fitted
    for variable in fitted.on_the_axes:
        if variable.bars is not None and (variable.bars > 0).any():
            yield sentence(
                "The error bars in {name} are {meaning}.",
                name=Symbol(variable.name),
                meaning=_meaning(variable),
            )


def _meaning(variable: Variable) -> str:
    sources = variable.own_parts
    kinds, averaged = {s.kind for s in sources}, any(s.repeats for s in sources)
    meaning = "one standard uncertainty"
    if SourceKind.BOUND in kinds:
        meaning = "half the range of the repeats"
    elif SourceKind.DEVIATION in kinds:
        meaning = "one standard deviation of the repeats"
    elif averaged:
        meaning = "one standard error of the mean of the repeats"
    elif variable.counted:
        meaning = Sentence(ROOT_N, " of the counts")
    elif variable.linear:
        meaning = "the largest likely error"
    if not variable.column.formula or variable.column.uncertainty:
        return meaning
    how = ""
    if len(sources) > 1:
        how = " as a linear sum" if variable.linear else " in quadrature"
    return sentence("{meaning}, carried through its formula{how}", meaning=meaning, how=how)
