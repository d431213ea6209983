"""A series with many runs, as a table with a row for each."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.fits.histogram import sample_sd
from slopewise.analysis.fits.points import Solved, Unsolved
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.document import Conventions, Document
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Series
from slopewise.errors import Problem
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.axis_label import axis_label
from slopewise.presentation.wording.data_table import heading_text
from slopewise.presentation.wording.equations import equation
from slopewise.presentation.wording.notes import fit_notes, why_no_fit, worse_than_the_mean
from slopewise.presentation.wording.quantities import (
    bare_text,
    quantity_text,
    r_squared_name,
    range_text,
    verdict,
    why_no_uncertainty,
)
from slopewise.presentation.wording.rounding import counted, near_one, number
from slopewise.presentation.wording.row_notes import row_notes
from slopewise.presentation.wording.sentence import (
    Number,
    Sentence,
    Symbol,
    definition,
    join,
    listed,
    sentence,
    with_numbers,
)
from slopewise.presentation.wording.text_line import Offer, TextLine, advice, table_line
from slopewise.presentation.wording.unknowns import unknown_lines
from slopewise.structs import replace

MOST_NAMED_RUNS = 12
"""The most runs that a figure names. More are drawn as a crowd, with no mean points."""
_MOST_REMARKS = 8
TableColumn = tuple[str, list[str]]
"""A column of the table of runs: its heading, and a cell for each run."""


def runs_lines(analysis: GraphAnalysis, series: Series) -> Iterator[TextLine]:
    """Yield the result of a series of runs: a headline, a table of them, and the remarks."""
    runs, document = analysis.by_series[series.id], analysis.document
    yield TextLine("equation", runs_headline(analysis, series))
    labels = document.run_labels(series)
    variables = analysis.tables[series.table]
    heading = "run"
    if split := variables.table.split:
        heading = heading_text(variables[split.columns[0]], document.conventions)
    columns = [(heading, [labels[one.fitted.run.id] for one in runs])]
    columns += [
        _quantities(found, document.conventions) for found in _every_quantity(runs) if any(found)
    ]
    columns += _statistics(series, runs)
    yield table_line(heading for heading, _ in columns)
    yield from map(table_line, zip(*(cells for _, cells in columns), strict=True))
    yield from questions_asked(runs[0])
    if unknowns := analysis.unknowns.get(series.id):
        yield from unknown_lines(unknowns, runs[0].fitted, document.conventions)
    yield from _unlabelled(analysis, series)
    yield from _own_constants(document, series)
    yield from run_remarks(analysis, series)


def questions_asked(outcome: Outcome) -> Iterator[TextLine]:
    """Yield a series' results and read-offs, each with a link to edit it but with no answer."""
    for result in outcome.results:
        offer = Offer("Edit", Id.CALCULATE, result.id)
        yield TextLine("method", definition(result.name, result.formula), offer=offer)
    for asked in outcome.read_offs:
        text = sentence(
            "Read off at {axis} = {given}.",
            axis=Symbol(asked.given),
            given=with_numbers(asked.text),
        )
        yield TextLine("method", text, offer=Offer("Edit", Id.READ_OFF, asked.id))


def runs_headline(analysis: GraphAnalysis, series: Series) -> str:
    """Return how many runs a series has and what is fitted, such as "5 runs: straight line"."""
    runs = analysis.by_series[series.id]
    noun = "group" if analysis.document.table(series.table).split else "run"
    count, model = counted(len(runs), noun), series.model
    what = model.title.lower()
    match model:
        case models.Named() | models.Custom():
            if solved := next((one for one in runs if one.parameters), None):
                what = equation(solved, analysis.document.conventions.rounding).headline
        case (
            models.Polynomial()
            | models.Plane()
            | models.Mean()
            | models.Histogram()
            | models.NoModel()
        ):
            pass
        case _:
            assert_never(model)
    return Sentence(count, ": ", what)


def _every_quantity(runs: Sequence[Outcome]) -> Iterator[list[Quantity | None]]:
    """For each result, parameter and read-off, its value in each run."""
    for at in range(len(runs[0].results)):
        found = (one.answers[at] if one.answers else None for one in runs)
        yield [answer.quantity if isinstance(answer, Answer) else None for answer in found]
    renamed = {result.formula for result in runs[0].results if not result.unit}  # as by v = slope
    for name in dict.fromkeys(q.name for one in runs for q in one.parameters):
        if name not in renamed:
            yield [next((q for q in one.parameters if q.name == name), None) for one in runs]
    for at in range(len(runs[0].read_offs)):
        read = (one.read_values[at] if one.read_values else None for one in runs)
        yield [v[0].found if isinstance(v, list) and len(v) == 1 else None for v in read]


def _quantities(found: list[Quantity | None], conventions: Conventions) -> TableColumn:
    first, rule = next(one for one in found if one), conventions.rounding
    if any(one and one.unit != first.unit for one in found):
        return first.name, [quantity_text(one, rule) if one else "–" for one in found]
    heading = axis_label(first.name, first.unit, brackets=conventions.labels == "brackets")
    return heading, [bare_text(one, rule) for one in found]


def _statistics(series: Series, runs: Sequence[Outcome]) -> Iterator[TableColumn]:
    counts = [str(len(one.fitted.rows)) for one in runs]
    match model := series.model:
        case models.NoModel():
            yield "n", counts
        case models.Mean() | models.Histogram():
            yield "s.d.", [_sd_cell(one) for one in runs]
            yield "n", counts
        case models.Polynomial() | models.Plane() | models.Named() | models.Custom():
            if any(isinstance(one.fitted, Solved) for one in runs):
                yield r_squared_name(series), [_r_squared_cell(one) for one in runs]
        case _:
            assert_never(model)


def _sd_cell(run: Outcome) -> str:
    return Number(number(sample_sd(run.fitted.y), 3)) if run.parameters else "–"


def _r_squared_cell(run: Outcome) -> str:
    if isinstance(run.fitted, Solved) and run.fitted.fit.r_squared is not None:
        return Number(near_one(run.fitted.fit.r_squared))
    return "–"


def _unlabelled(analysis: GraphAnalysis, series: Series) -> Iterator[TextLine]:
    variables = analysis.tables[series.table]
    if split := variables.table.split:
        labels = variables[split.columns[0]].column
        if rows := Rows.where(~labels.cells.filled & variables[series.y].filled):
            text = sentence(
                "{count} left out, having no {name}: {rows}.",
                count=counted(len(rows), "row"),
                name=Symbol(labels.name),
                rows=rows.in_words(),
            )
            offer = Offer(f"Give each the {labels.name} above it", Id.FILL_DOWN, labels.id)
            yield TextLine("look", text, offer=offer)


def _own_constants(document: Document, series: Series) -> Iterator[TextLine]:
    """Where runs come from projects that gave one name to different constants, say each run's."""
    runs = document.table(series.table).column_sets
    for name in dict.fromkeys(
        n for run in runs for n, _ in document.table(run.table).own_constants
    ):
        own = {run.label: dict(document.table(run.table).own_constants).get(name) for run in runs}
        texts = {constant.id: constant.text for constant in document.constants}
        each = [
            Sentence(with_numbers(texts[one]), " in ", label)
            for label, one in own.items()
            if one is not None
        ]
        if len(set(own.values()) - {None}) > 1:
            yield TextLine(
                "note",
                sentence(
                    "Each run has its own {name}: {values}.",
                    name=Symbol(name),
                    values=listed(each[:12]),
                ),
            )


def run_remarks(analysis: GraphAnalysis, series: Series) -> Iterator[TextLine]:
    """Yield the notes on a series' runs.

    What holds for every run is said once. The rest is said with the runs that it holds for.
    """
    runs = analysis.by_series[series.id]
    said: dict[tuple[str, str], tuple[TextLine, list[RunRows]]] = {}
    for outcome in runs:
        for line in _about_one(outcome, series, series.id in analysis.unknowns):
            said.setdefault((line.kind, line.text), (line, []))[1].append(outcome.fitted.run)
    particular = []
    if series.own_ranges:
        ranged = (one.fitted for one in runs if one.fitted.series.x_range)
        each = join("; ", (Sentence(one.run.label, ", ", range_text(one)) for one in ranged))
        yield TextLine(
            "note",
            sentence("Fitted over these ranges: {each}.", each=each),
            offer=Offer("Change", Id.RANGE),
        )
    for line, parts in said.values():
        if len(parts) == len(runs):
            yield line
        else:
            names = [part.label for part in parts]
            names = names if len(names) <= 6 else [*names[:5], f"{len(names) - 5} more"]
            offer = _for_one_run(line.offer, parts[0]) if line.offer and len(parts) == 1 else None
            particular.append(line.about(listed(names))._replace(offer=offer))
    looks = [line for line in particular if line.kind == "look"]
    yield from (line for line in particular if line not in looks[_MOST_REMARKS:])
    if more := len(looks[_MOST_REMARKS:]):
        yield advice("look", f"There are {more} more such remarks.")


def _for_one_run(offer: Offer, run: RunRows) -> Offer:
    argument = run.id if offer.command is Id.PUT_ROWS_BACK else offer.argument
    return replace(offer, argument=argument, run=run.id)


def _about_one(outcome: Outcome, series: Series, unknowns_listed: bool) -> Iterator[TextLine]:
    fitted = outcome.fitted
    if isinstance(fitted, Unsolved):
        yield TextLine("note", "There is no fit.").advising(why_no_fit(fitted))
    for result, answer in zip(outcome.results, outcome.answers, strict=False):
        if isinstance(answer, Problem):
            yield TextLine(
                "note", sentence("{name} cannot be calculated.", name=Symbol(result.name))
            ).advising(str(answer))
        elif why := why_no_uncertainty(answer.quantity):
            yield why
        elif answer.agreement:
            yield TextLine(
                "note",
                sentence(
                    "{name} {verdict} {accepted}.",
                    name=Symbol(result.name),
                    verdict=verdict(answer.agreement),
                    accepted=with_numbers(result.accepted),
                ),
            )
    if any(
        isinstance(found, list) and any(one.extrapolated for one in found)
        for found in outcome.read_values
    ):
        yield TextLine("note", "What is read off is extrapolated.")
    if isinstance(fitted, Solved):
        yield from worse_than_the_mean(fitted)
        yield from fit_notes(outcome, briefly=True)
    for line in row_notes(outcome, unknowns_listed=unknowns_listed):
        if not (series.own_ranges and line.offer and line.offer.command is Id.RANGE):
            yield line
