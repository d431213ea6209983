"""All that follows from one fit."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from slopewise.analysis.fits.fit_series import unsolved
from slopewise.analysis.fits.histogram import Distribution, distribution_of
from slopewise.analysis.fits.other_lines import other_lines
from slopewise.analysis.fits.points import Fitted, Solved, Unsolved
from slopewise.analysis.quantities.quantity import Quantity, quantity
from slopewise.analysis.values.read_offs import ReadValue
from slopewise.analysis.values.results import Answer
from slopewise.analysis.values.unknowns import Unknowns
from slopewise.document.model import models
from slopewise.document.model.document import Conventions
from slopewise.document.model.series import Series
from slopewise.document.model.values import ReadOff, Result
from slopewise.errors import Problem
from slopewise.maths.fits.diagnostics import Findings, examine
from slopewise.maths.fits.fit import NoFit
from slopewise.maths.fits.linear import decimals
from slopewise.maths.fits.other_lines import Straight
from slopewise.structs import replace

MOST_EXAMINED = 20_000
"""Among more points than this, the second look would flag what nobody could see."""


class Outcome(Struct, frozen=True, eq=False, dict=True, weakref=True):
    """A series' fit, or one run's, with all that is shown beside it."""

    fitted: Fitted
    parameters: Sequence[Quantity] = ()
    results: Sequence[Result] = ()
    answers: Sequence[Answer | Problem] = ()
    """The answer for each of `results`. There are none if the fit has failed."""
    read_offs: Sequence[ReadOff] = ()
    read_values: Sequence[list[ReadValue] | Problem] = ()
    """What each of `read_offs` finds. There are none if the fit has failed."""
    unknowns: Unknowns | None = None
    """Its samples, if the table has columns that read them off."""
    lines: dict[str, Straight] = {}
    line_notes: Sequence[Problem] = ()
    findings: Findings = Findings()
    distribution: Distribution | None = None

    @property
    def solved(self) -> Solved:
        """The fit as a Solved. Use it only in code that is reached when there is a fit."""
        assert isinstance(self.fitted, Solved)
        return self.fitted

    @property
    def why_unsolved(self) -> NoFit | Problem | None:
        return self.fitted.reason if isinstance(self.fitted, Unsolved) else None


Outcomes = Mapping[int, Sequence[Outcome]]
"""The outcomes of each series by its id: a single one, or one for each run."""


def outcome_of(fitted: Fitted, series: Series, conventions: Conventions) -> Outcome:
    """Return a fit's parameters, other lines and checks, without its results or read-offs.

    `series` is the full series, which also has the name and the other lines that are asked for.
    """
    fitted = replace(fitted, series=series)
    if not isinstance(fitted, Solved):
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
    return Outcome(
        fitted,
        parameters,
        lines=lines,
        line_notes=notes,
        findings=findings,
        distribution=distribution,
    )


def _resolution(fitted: Fitted) -> float:
    """The last decimal place that the readings of y use."""
    sample = decimals(fitted.y[:30])
    return float(10.0 ** min(0, *(value.normalize().as_tuple().exponent for value in sample)))
