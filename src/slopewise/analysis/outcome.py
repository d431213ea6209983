"""All that follows from one fit."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from slopewise.analysis.fits.fit_series import unsolved
from slopewise.analysis.fits.histogram import Distribution, distribution_of
from slopewise.analysis.fits.other_lines import other_lines
from slopewise.analysis.fits.points import Fitted, Plotted, Solved, Unsolved
from slopewise.analysis.quantities.quantity import (
    Derived,
    Quantity,
    Scatters,
    Usable,
    quantity,
    standardised,
)
from slopewise.analysis.values.read_offs import ReadValue, read_off
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.document import Conventions
from slopewise.document.names import references
from slopewise.errors import Problem
from slopewise.maths.fits.diagnostics import Findings, examine
from slopewise.maths.fits.fit import NoFit
from slopewise.maths.fits.linear import decimals
from slopewise.maths.fits.other_lines import Straight
from slopewise.maths.uncertainty.uncertain import Uncertain

MOST_EXAMINED = 20_000
"""Among more points than this, the second look would flag what nobody could see."""


class Outcome(Struct, frozen=True, eq=False, dict=True, weakref=True):
    fitted: Fitted
    parameters: Sequence[Quantity] = ()
    answers: Sequence[Answer | Problem] = ()
    readings: Sequence[list[ReadValue] | Problem] = ()
    lines: dict[str, Straight] = {}
    line_notes: Sequence[Problem] = ()
    findings: Findings = Findings()
    distribution: Distribution | None = None
    scatters: Scatters = {}
    """Of the fits that its parameters and answers come from."""

    @property
    def solved(self) -> Solved:
        """For code that is reached only when there is a fit."""
        assert isinstance(self.fitted, Solved)
        return self.fitted

    @property
    def why_unsolved(self) -> NoFit | Problem | None:
        return self.fitted.reason if isinstance(self.fitted, Unsolved) else None

    @cached_property
    def usables(self) -> dict[str, Usable]:
        """Its parameters and results."""
        answered = (answer for answer in self.answers if isinstance(answer, Answer))
        return self.parameters_as("") | {a.quantity.name: a.usable for a in answered if a.usable}

    @cached_property
    def as_quoted(self) -> dict[str, Uncertain]:
        """The same, with the fits' parts at the size that is quoted."""
        numbers = {name: usable.derived.number for name, usable in self.usables.items()}
        return {
            n: Uncertain(one.value, standardised(one, self.scatters)) for n, one in numbers.items()
        }

    def parameters_as(self, suffix: str) -> dict[str, Usable]:
        fitted, found = self.fitted, {}
        if isinstance(fitted, Solved):
            for name, value in fitted.parameters.items():
                meaning = fitted.meanings[name].named(name + suffix)
                found[name + suffix] = Usable(Derived.linear(name + suffix, value), meaning)
        return found

    @cached_property
    def shared(self) -> dict[str, Usable]:
        """What other series can use of it, if it is its series' only fit."""
        series = self.fitted.series
        names: dict[str, Usable] = {}
        for suffix in references.suffixes(series):
            names |= self.parameters_as(suffix)
        for asked, found in zip(series.readings, self.readings, strict=False):
            if not isinstance(found, Problem) and len(found) == 1:
                for name in references.reading_names(asked):
                    names[name] = Usable(found[0].derived, found[0].meaning.named(name))
        return names


Outcomes = Mapping[int, Sequence[Outcome]]
"""By the id of their series: one, or one for each run."""


def outcome_of(fitted: Fitted, conventions: Conventions) -> Outcome:
    if isinstance(fitted, Plotted):
        return Outcome(fitted, readings=[Problem("There is no fit.")] * len(fitted.series.readings))
    if isinstance(fitted, Unsolved):
        return Outcome(fitted)
    distribution = None
    if isinstance(fitted.series.model, models.Level) and fitted.against_row:
        try:
            distribution = distribution_of(fitted.y, fitted.series.model)
        except Problem as problem:
            return Outcome(unsolved(fitted, problem.to_keep()))
    fit, linear = fitted.fit, conventions.propagation == "linear"
    scatters = {fitted.key: fitted.scatter}
    parameters = [
        quantity(name, number, fitted.unit_of(name), scatters, linear=linear)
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
    return Outcome(fitted, parameters, (), readings, lines, notes, findings, distribution, scatters)


def _resolution(fitted: Fitted) -> float:
    """The last decimal place that the readings of y use."""
    sample = decimals(fitted.y[:30])
    return float(10.0 ** min(0, *(value.normalize().as_tuple().exponent for value in sample)))
