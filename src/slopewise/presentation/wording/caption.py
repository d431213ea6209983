"""A figure's caption: the model, the method, what the bars mean and what was left out."""

from collections.abc import Iterator, Sequence

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.points import Plotted, Solved, Unsolved
from slopewise.analysis.fits.shared_axes import placements
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.graph import Graph
from slopewise.maths.uncertainty.uncertain import SourceKind
from slopewise.presentation.wording.comparisons import LINE_NAMES, extreme_lines
from slopewise.presentation.wording.equations import equation, line_equation
from slopewise.presentation.wording.notation import localised
from slopewise.presentation.wording.notes import listed, method_text, plotted_text
from slopewise.presentation.wording.one_column import distribution_lines
from slopewise.presentation.wording.quantities import quantity_text, series_name
from slopewise.presentation.wording.result import mean_point_name, quoted, read_off_line
from slopewise.presentation.wording.rounding import counted
from slopewise.presentation.wording.row_notes import row_notes
from slopewise.presentation.wording.runs import MOST_NAMED_RUNS, run_remarks, runs_headline
from slopewise.presentation.wording.text_line import as_text, for_a_report


def caption(analysis: GraphAnalysis, graph: Graph) -> str:
    said = [
        sentence for runs in analysis.by_series.values() for sentence in _series(analysis, runs)
    ]
    fits = [o for o in analysis.series if isinstance(o.fitted, Solved)]
    if graph.band and fits:
        said.append("The shaded band is the 95% confidence band of the fit.")
    if others := list(dict.fromkeys(LINE_NAMES[name] for o in fits for name in o.lines)):
        said += [f"Broken lines: {listed(others)}."] if len(fits) > 1 else []
    for outcome in fits if len(fits) <= 2 else ():
        for name, line in outcome.lines.items():
            said.append(f"The {LINE_NAMES[name]} line is {line_equation(outcome.fitted, line)}.")
    if fits and "bars" not in graph.hidden and not all(o.distribution for o in fits):
        said.append("Dotted bars join the points to the fit.")
    places = placements([o.fitted for o in analysis.series], analysis.document)
    right = (
        o.fitted for o, place in zip(analysis.series, places, strict=True) if place.on_the_right
    )
    if names := list(dict.fromkeys(series_name(analysis, fitted) for fitted in right)):
        said.append(f"The axis on the right is for {listed(names)}.")
    for outcome in fits[:1]:
        crowded = len(analysis.by_series[outcome.fitted.id]) > MOST_NAMED_RUNS
        if outcome.fitted.has_mean_point and "mean" not in graph.hidden and not crowded:
            said.append(f"A diamond marks the {mean_point_name(outcome.solved.fit)}.")
        apart = any(place.panel or place.on_the_right for place in places)
        binned = isinstance(outcome.fitted.series.model, models.Histogram)
        if "residuals" not in graph.hidden and not apart and not binned:
            shown = "their histogram" if outcome.distribution else "the residuals"
            said.append(f"The lower panel shows {shown}.")
    return localised(" ".join(dict.fromkeys(said)), analysis.document.conventions)


def _series(analysis: GraphAnalysis, runs: Sequence[Outcome]) -> Iterator[str]:
    outcome = next((one for one in runs if not one.why_unsolved), runs[0])
    fitted = outcome.fitted
    what = f"{fitted.y_variable.name} against {listed([x.name for x in fitted.xs])}"
    if fitted.against_row:
        what = fitted.y_variable.name
    if fitted.run.id:
        series = analysis.document.find_series(fitted.id)
        yield f"{what}, for {runs_headline(analysis, series)}."
        yield from (
            line.text for line in for_a_report(run_remarks(analysis, series)) if line.kind != "look"
        )
        yield from _bars(outcome)
        return
    if len(analysis.series) > 1 and fitted.series.x_range:
        what = series_name(analysis, fitted)
    elif fitted.series.name or len(analysis.tables) > 1:
        what = f"{series_name(analysis, fitted)}: {what}"
    rule, title = analysis.document.conventions.rounding, fitted.series.model.title
    if isinstance(fitted, Unsolved):
        yield f"{what}. There is no fit."
        return
    if isinstance(fitted, Plotted):
        yield f"{what}. {plotted_text(fitted)}"
    elif fitted.is_level:
        yield f"{what}. {title} of {counted(fitted.fit.n, 'value')}."
    else:
        written = equation(outcome, rule).headline
        yield f"{what}. {title} fitted to {fitted.fit.n:,} points: {written}."
    given = [quoted(answer, rule) for answer in outcome.answers if isinstance(answer, Answer)]
    extremes = [
        line for line in extreme_lines(outcome, analysis.document.conventions) if line.label
    ]
    said = [as_text([line]) for line in given or extremes]
    if said := said or [f"{q.name} = {quantity_text(q, rule)}" for q in outcome.parameters]:
        yield f"It gives {listed(said)}."
    read = zip(outcome.read_offs, outcome.read_values, strict=False)
    for asked, found in ((asked, found) for asked, found in read if isinstance(found, list)):
        yield from (f"{as_text([read_off_line(fitted, asked, one, rule)])}." for one in found)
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


def _bars(outcome: Outcome) -> Iterator[str]:
    fitted = outcome.fitted
    for variable in fitted.on_the_axes:
        if variable.bars is not None and (variable.bars > 0).any():
            yield f"The error bars in {variable.name} are {_meaning(variable)}."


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
        meaning = "√N of the counts"
    elif variable.linear:
        meaning = "the largest likely error"
    if not variable.column.formula or variable.column.uncertainty:
        return meaning
    how = "" if len(sources) < 2 else " as a linear sum" if variable.linear else " in quadrature"
    return f"{meaning}, carried through its formula{how}"
