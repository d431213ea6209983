"""Document → Analysis. Whatever an edit has not touched is taken from the analysis before it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from slopewise.analysis.distribution import Distribution, distribution_of
from slopewise.analysis.fitted import Fitted, Plotted, Solved, Unsolved
from slopewise.analysis.fitting import fit_series, unsolved
from slopewise.analysis.lines import other_lines
from slopewise.analysis.quantities import Quantity, Usable, quantity
from slopewise.analysis.readings import ReadValue, read_off
from slopewise.analysis.results import Answer, answers, result_names
from slopewise.analysis.two_lines import TwoLines, compare_lines
from slopewise.analysis.variables import Variables, table_variables
from slopewise.document import models, references
from slopewise.document.document import Conventions, Document
from slopewise.document.graph import Graph
from slopewise.document.series import Series
from slopewise.errors import Problem
from slopewise.maths.fits.curve_model import never
from slopewise.maths.fits.diagnostics import Findings, examine
from slopewise.maths.fits.fit import NoFit
from slopewise.maths.fits.linear import decimals
from slopewise.maths.fits.other_lines import Straight
from slopewise.maths.formulas.formula import functions_in, mentions
from slopewise.maths.formulas.functions import SUMMARIES

MOST_EXAMINED = 20_000
"""Among more points than this, the second look would flag what nobody could see."""
Tables = Mapping[int, Variables]
"""By id."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """All that follows from one series' fit."""

    fitted: Fitted
    parameters: Sequence[Quantity] = ()
    answers: Sequence[Answer | Problem] = ()
    readings: Sequence[list[ReadValue] | Problem] = ()
    lines: dict[str, Straight] = field(default_factory=dict)
    line_notes: Sequence[Problem] = ()
    findings: Findings = Findings()
    distribution: Distribution | None = None

    @property
    def solved(self) -> Solved:
        """For code that is reached only when there is a fit."""
        assert isinstance(self.fitted, Solved)
        return self.fitted

    @property
    def why_unsolved(self) -> NoFit | Problem | None:
        return self.fitted.reason if isinstance(self.fitted, Unsolved) else None


@dataclass(frozen=True, eq=False)
class GraphAnalysis:
    """The part of an analysis that one graph shows."""

    document: Document
    graph: Graph
    series: tuple[Outcome, ...]
    tables: Tables
    """Those that its series come from."""

    @cached_property
    def pairs(self) -> list[TwoLines]:
        return compare_lines([outcome.fitted for outcome in self.series])

    def problems(self) -> Iterator[Problem]:
        """Every formula or value that was asked for and cannot be worked out."""
        found: list[object] = [v.problem for table in self.tables.values() for v in table]
        for outcome in self.series:
            found += [outcome.why_unsolved, *outcome.answers, *outcome.readings]
        return (problem for problem in found if isinstance(problem, Problem))


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    tables: Tables
    outcomes: Mapping[int, Outcome]
    """By the id of their series."""

    @cached_property
    def graphs(self) -> dict[int, GraphAnalysis]:
        found = {}
        for graph in self.document.graphs:
            series = self.document.series_on(graph.id)
            outcomes = tuple(self.outcomes[one.id] for one in series)
            tables = {one.table: self.tables[one.table] for one in series}
            found[graph.id] = GraphAnalysis(self.document, graph, outcomes, tables)
        return found

    def result_names(self, series_id: int) -> dict[str, Usable]:
        """What this series' results can use."""
        own = self.outcomes[series_id].fitted
        everything = [
            (o.fitted, o.readings) for o in self.outcomes.values() if isinstance(o.fitted, Solved)
        ]
        return result_names(own, everything, self.tables[own.series.table].shared)


def analyse(
    document: Document,
    tables: Tables | None = None,
    earlier: Analysis | None = None,
    stopped: Callable[[], bool] = never,
) -> Analysis:
    """A curve's fit gives up once `stopped`."""
    tables = tables or table_variables(document, earlier.tables if earlier else None)
    outcomes, renewed = {}, []
    for series in document.series:
        old = _still_fitted(earlier, series, tables[series.table])
        if old and old.fitted.series == series:
            outcomes[series.id] = old
            continue
        if old:
            fitted = replace(old.fitted, series=series)
        else:
            fitted = fit_series(series, tables[series.table], stopped)
        outcomes[series.id] = _outcome(fitted, document.conventions)
        renewed.append(series)
    # Results come last, since they may use any series' parameters and readings.
    analysis = Analysis(document, tables, outcomes)
    for series in document.series:
        outcome = outcomes[series.id]
        if _needs_answers(outcome, renewed, analysis, earlier):
            scatters = {
                i: o.fitted.scatter for i, o in outcomes.items() if isinstance(o.fitted, Solved)
            }
            names = analysis.result_names(series.id)
            found = answers(
                outcome.fitted, tables[series.table], names, scatters, outcome.lines, document
            )
            outcomes[series.id] = replace(outcome, answers=found)
    return analysis


def is_slow(document: Document, tables: Tables, earlier: Analysis) -> bool:
    """Whether the fits that have to be made again may take long enough to be felt."""
    for series in document.series:
        variables = tables[series.table]
        old = _still_fitted(earlier, series, variables)
        if not (old and old.fitted.series == series) and _is_slow(series, variables):
            return True
    return False


def _is_slow(series: Series, variables: Variables) -> bool:
    if not isinstance(series.model, models.Linear):
        return isinstance(series.model, models.Nonlinear)
    uncertain = any(variables[i].parts for i in (*series.x, series.y))
    curved = series.model not in models.STRAIGHT and not isinstance(series.model, models.Level)
    if variables.table.row_count > 300:
        return uncertain or curved or bool(series.compare)
    return uncertain and curved


def _still_fitted(earlier: Analysis | None, series: Series, variables: Variables) -> Outcome | None:
    """The series' earlier outcome, if nothing that went into its fit has changed."""
    if not earlier or not (old := earlier.outcomes.get(series.id)):
        return None
    was = old.fitted.series
    asked_alike = replace(
        was,
        name=series.name,
        results=series.results,
        readings=series.readings,
        compare=series.compare,
    )
    if asked_alike != series or old.why_unsolved == NoFit("stopped"):
        return None
    before = earlier.tables[series.table]
    return old if all(before[i] is variables[i] for i in series.columns) else None


def _needs_answers(
    outcome: Outcome,
    renewed: list[Series],
    analysis: Analysis,
    earlier: Analysis | None,
) -> bool:
    series, document = outcome.fitted.series, analysis.document
    if not series.results or outcome.why_unsolved:
        return False
    answered = outcome.answers and all(isinstance(one, Answer) for one in outcome.answers)
    if not earlier or not answered:
        return True
    formulas = [result.formula for result in series.results]
    if any(functions_in(formula) & SUMMARIES.keys() for formula in formulas):
        return True
    # A series that has changed may also have lost a name that a result was using.
    old = [one for one in earlier.document.series if one not in document.series]
    changed = [references.shared_names(document, one) for one in renewed]
    changed += [references.shared_names(earlier.document, one) for one in old]
    return any(mentions(formula, names) for formula in formulas for names in changed)


def _outcome(fitted: Fitted, conventions: Conventions) -> Outcome:
    if isinstance(fitted, Plotted):
        return Outcome(fitted, readings=[Problem("There is no fit.")] * len(fitted.series.readings))
    if isinstance(fitted, Unsolved):
        return Outcome(fitted)
    distribution = None
    if isinstance(fitted.series.model, models.Level) and fitted.against_row:
        try:
            distribution = distribution_of(fitted.y, fitted.series.model)
        except Problem as problem:
            return Outcome(unsolved(fitted, problem))
    fit, linear = fitted.fit, conventions.propagation == "linear"
    parameters = [
        quantity(name, number, fitted.unit_of(name), {fitted.id: fitted.scatter}, linear=linear)
        for name, number in fitted.parameters.items()
    ]
    if fitted.is_straight:
        parameters.reverse()  # slope first
    lines, notes = other_lines(fitted, conventions)
    findings = Findings()
    if fit.n <= MOST_EXAMINED and not fitted.is_in_no_order:
        with np.errstate(all="ignore"):
            findings = examine(fit, fitted.predictors, fitted.x, _resolution(fitted))
    readings = [read_off(fitted, asked) for asked in fitted.series.readings]
    return Outcome(fitted, parameters, (), readings, lines, notes, findings, distribution)


def _resolution(fitted: Fitted) -> float:
    """The last decimal place that the readings of y use."""
    sample = decimals(fitted.y[:30])
    return float(10.0 ** min(0, *(value.normalize().as_tuple().exponent for value in sample)))
