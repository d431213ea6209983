"""The links under a result, for what is likely to be wanted next."""

from collections.abc import Iterator
from typing import assert_never

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fits.histogram import are_counts
from slopewise.analysis.fits.points import Fitted
from slopewise.analysis.outcome import Outcome
from slopewise.document.model import models
from slopewise.document.model.derived import with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.graph import NO_LIMITS
from slopewise.document.model.series import Series
from slopewise.document.model.table import FitsOf, MeansOf
from slopewise.document.names.namespace import fitted_names
from slopewise.document.suggest.runs import evident_runs, label_columns
from slopewise.document.suggest.unknowns import found_columns
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.text_line import Offer


def standing_offers(analysis: GraphAnalysis, series_id: int) -> list[Offer]:
    """Return the links that stand under a series' result, in their order."""
    series, runs = analysis.document.find_series(series_id), analysis.by_series[series_id]
    outcome = next((one for one in runs if not one.why_unsolved), runs[0])
    if series.model.text == "curve":
        return []
    return [
        *_for_the_fit(outcome),
        *_for_runs(analysis.document, series),
        *_for_the_view(analysis, series),
    ]


def _for_runs(document: Document, series: Series) -> Iterator[Offer]:
    table = document.table(series.table)
    followers = {type(one.origin) for one in document.tables if one.source_series == series.id}
    if series.by_run and FitsOf not in followers and fitted_names(document, series):
        yield Offer("Plot the fits", Id.TABLE_OF_FITS)
    is_split = bool(table.split) and series.by_run
    if not is_split and (count := evident_runs(document, series)) > len(table.column_sets):
        yield Offer(f"Fit all {count} runs", Id.FIT_ALL_RUNS)
    if table.column_sets or found_columns(document, series):
        return
    is_level, x = isinstance(series.model, models.Level), with_cells(document, series.x[0])
    labels = [] if is_split else label_columns(document, series, rows_each=3)
    for column in [column for column in labels if is_level or column.id != x.id][:2]:
        yield Offer(f"Split by {column.name}", Id.SPLIT, column.id)
    per_run = x.measured.rows_per_value / max(1, len(document.run_labels(series)))
    if per_run >= 2 and not is_level and MeansOf not in followers:
        yield Offer("Average the repeats", Id.MEANS)


def _for_the_view(analysis: GraphAnalysis, series: Series) -> Iterator[Offer]:
    if series.x_range or series.own_ranges:
        zoomed = analysis.graph.x.limits != NO_LIMITS
        yield (
            Offer("Show all", Id.SHOW_ALL)
            if zoomed
            else Offer("Zoom to the range", Id.ZOOM_TO_RANGE)
        )


def _for_the_fit(outcome: Outcome) -> list[Offer]:
    fitted, model = outcome.fitted, outcome.fitted.series.model
    offers = []
    if not outcome.why_unsolved or outcome.results or not fitted.run.count:
        offers.append(Offer("+ Calculate", Id.CALCULATE))
    if outcome.parameters and not fitted.is_level:
        offers.append(Offer("+ Read off", Id.READ_OFF))
    match model:
        case models.Plane():
            offers.append(Offer("Columns…", Id.STARTS))
        case models.Named() | models.Custom():
            offers.append(Offer("Starting values…", Id.STARTS))
        case models.Mean() | models.Histogram():
            if fitted.against_row:
                offers += _distributions(model, fitted)
        case models.Polynomial() | models.NoModel():
            pass
        case _:
            assert_never(model)
    return offers


def _distributions(model: models.Level, fitted: Fitted) -> list[Offer]:
    choices = {"With a normal curve": models.Histogram("normal")}
    if are_counts(fitted.y) or not len(fitted.y):  # as in a starter
        choices["With a Poisson curve"] = models.Histogram("poisson")
    choices["Histogram alone"] = models.Histogram()
    others = {words: other for words, other in choices.items() if other.text != model.text}
    return [Offer(words, Id.DISTRIBUTION, other.text) for words, other in others.items()]
