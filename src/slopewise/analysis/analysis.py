"""Document → Analysis."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from slopewise.analysis.fitting import Fitted, fit_series
from slopewise.analysis.lines import other_lines
from slopewise.analysis.quantities import Quantity, quantity
from slopewise.analysis.readings import ReadValue, read_off
from slopewise.analysis.results import Answer, answers
from slopewise.analysis.two_lines import TwoLines, compare_lines
from slopewise.analysis.variables import Variables
from slopewise.document import models
from slopewise.document.document import Document
from slopewise.errors import Problem
from slopewise.maths.fits.curve_model import never
from slopewise.maths.fits.diagnostics import Findings, examine
from slopewise.maths.fits.fit import Fit
from slopewise.maths.fits.linear import decimals
from slopewise.maths.fits.other_lines import Straight

MOST_EXAMINED = 20_000
"""Among more points than this, the second look would flag what nobody could see."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """All that follows from one series' fit."""

    fitted: Fitted
    parameters: Sequence[Quantity] = ()
    answers: Sequence[Answer | Problem] = ()
    readings: Sequence[list[ReadValue] | Problem] = ()
    lines: dict[str, Straight] = field(default_factory=dict)
    line_notes: Sequence[str] = ()
    findings: Findings = Findings()


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    variables: Variables
    series: tuple[Outcome, ...]
    pairs: Sequence[TwoLines]

    def problems(self) -> Iterator[Problem]:
        """Every formula or value that was asked for and cannot be worked out."""
        found: list[object] = [variable.problem for variable in self.variables]
        for outcome in self.series:
            found += [outcome.fitted.fit, *outcome.answers, *outcome.readings]
        return (problem for problem in found if isinstance(problem, Problem))


def analyse(
    document: Document,
    variables: Variables | None = None,
    earlier: Analysis | None = None,
    stopped: Callable[[], bool] = never,
) -> Analysis:
    """Fits that still hold are taken from `earlier`. A curve's fit gives up once `stopped`."""
    variables = variables or Variables(document)
    fits = [
        _still_valid(earlier, document, index) or fit_series(index, variables, stopped)
        for index in range(len(document.series))
    ]
    outcomes = [_outcome(fitted, document) for fitted in fits]
    # Results come last, since they may use any series' parameters and readings.
    readings = [found for outcome in outcomes for found in outcome.readings]
    for index, outcome in enumerate(outcomes):
        found = answers(index, fits, readings, variables, outcome.lines)
        outcomes[index] = replace(outcome, answers=found)
    return Analysis(document, variables, tuple(outcomes), compare_lines(fits))


def _still_valid(earlier: Analysis | None, document: Document, index: int) -> Fitted | None:
    if earlier is None or index >= len(earlier.series):
        return None
    old, series, fitted = earlier.document, document.series[index], earlier.series[index].fitted
    asked: dict[str, Any] = {
        "results": series.results,
        "readings": series.readings,
        "compare": series.compare,
    }
    same = replace(old, series=document.series, display=document.display) == document
    if same and isinstance(fitted.fit, Fit) and replace(fitted.series, **asked) == series:
        return replace(fitted, series=series)
    return None


def is_slow(document: Document) -> bool:
    """Whether analysing may take long enough to be felt."""
    rows = document.row_count
    uncertain = any(c.uncertainty or c.formula or not c.cells.is_plain for c in document.columns)
    return any(
        series.model not in models.LINEAR
        or (rows > 300 and (uncertain or series.compare or series.model not in models.STRAIGHT))
        or (uncertain and series.model not in models.STRAIGHT)
        for series in document.series
    )


def _outcome(fitted: Fitted, document: Document) -> Outcome:
    if not (scatter := fitted.scatter):
        return Outcome(fitted)
    fit, linear = scatter.fit, document.conventions.propagation == "linear"
    parameters = [
        quantity(name, number, fitted.unit_of(name), {fitted.index: scatter}, linear=linear)
        for name, number in fitted.parameters.items()
    ]
    if fitted.is_straight:
        parameters.reverse()  # slope first
    lines, notes = other_lines(fitted, document.conventions)
    findings = Findings()
    if fit.n <= MOST_EXAMINED:
        with np.errstate(all="ignore"):
            findings = examine(fit, fitted.predictors, fitted.x, _resolution(fitted))
    readings = [read_off(fitted, scatter, i) for i in range(len(fitted.series.readings))]
    return Outcome(fitted, parameters, (), readings, lines, notes, findings)


def _resolution(fitted: Fitted) -> float:
    """The last decimal place that the readings of y use."""
    sample = decimals(fitted.y[:30])
    return float(10.0 ** min(0, *(value.normalize().as_tuple().exponent for value in sample)))
