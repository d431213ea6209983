"""A sample calculation for a value that is read off a fit."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fits.points import Solved
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.quantity import Quantity, standardised
from slopewise.document.model.document import Conventions
from slopewise.maths.arrays import floats
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain
from slopewise.presentation.wording.quantities import quantity_text
from slopewise.presentation.wording.rounding import as_factor, number
from slopewise.presentation.working.markup import frac, literal, root, symbol
from slopewise.presentation.working.page import Page, step

READING_OFF = "Reading off a value"
_ALONG = Source("along x", SourceKind.CONSTANT)
_n = partial(as_factor, digits=6)


class SampleReadOff(NamedTuple):
    x: float
    y: float
    finds_x: bool
    found: Quantity


def sample_read_off(analysis: GraphAnalysis, outcome: Outcome) -> SampleReadOff | None:
    """Return the value to show the working for: a fit's first read-off, or its first unknown."""
    fitted = outcome.fitted
    if not isinstance(fitted, Solved) or len(fitted.xs) > 1 or fitted.is_level:
        return None
    for found in outcome.read_values:
        if isinstance(found, list) and found:
            return SampleReadOff(found[0].x[0], found[0].y, found[0].given == "y", found[0].found)
    unknowns = None if fitted.run.id else analysis.unknowns.get(fitted.id)
    for sample in unknowns.samples if unknowns else ():
        x = float(fitted.reader.x_at(Uncertain(floats([sample.y]))).value[0])
        if (first := sample.values[0]) and math.isclose(first.value, x, rel_tol=1e-6):
            return SampleReadOff(x, sample.y, True, first)
    return None


def read_off_page(outcome: Outcome, reading: SampleReadOff, conventions: Conventions) -> Page:
    """Return the page that works out a value read off a fit, and its uncertainty."""
    fitted, found = outcome.solved, reading.found
    x, y = symbol(fitted.xs[0].name), symbol(fitted.y_variable.name)
    name, given = (
        (x, f"{y} = {_n(reading.y)}") if reading.finds_x else (y, f"{x} = {_n(reading.x)}")
    )
    worked = [given, f"{name} = {number(found.value, 6)}"]
    if fitted.is_straight:
        values = {one.name: one.value for one in outcome.parameters}
        m, b = (as_factor(values.get(one, 0), 8) for one in ("slope", "intercept"))
        sum_ = f"m·{x} + b = {m}·{_n(reading.x)} + {b}"
        if reading.finds_x:
            sum_ = f"{frac(f'{y} − b', 'm')} = {frac(f'{_n(reading.y)} − {b}', m)}"
        worked[1] = f"{name} = {sum_} = {number(found.value, 6)}"
    steps = [step("Put the known value into the fit, with its parameters unrounded.", *worked)]
    if total := found.quoted_uncertainty:
        own = _from_the_fit(outcome, reading)
        steps.append(
            step(
                "The fit's own uncertainty there moves it by this much.",
                f"u_{{1}} = {number(own, 6)}",
            )
        )
        if total > own * (1 + 1e-6):
            rest = math.sqrt(total**2 - own**2)
            both = f"u({name}) = {root(f'{_n(own)}² + {_n(rest)}²')} = {number(total, 6)}"
            steps.append(
                step(
                    "That of the reading itself adds the rest.",
                    f"u_{{2}} = {number(rest, 6)}",
                    both,
                )
            )
    said = literal(quantity_text(found, conventions.rounding))
    return Page(
        READING_OFF, [*steps, step("Round the uncertainty, then the value.", f"{name} = {said}")]
    )


def _from_the_fit(outcome: Outcome, reading: SampleReadOff) -> float:
    """Return the uncertainty that a read-off takes from the covariance of the parameters."""
    reader = outcome.solved.reader
    height = reader.y_at(Uncertain(np.float64(reading.x), {_ALONG: 1.0}))
    parts = standardised(height, {reader.key: reader.scatter})
    steepness = parts.pop(_ALONG)
    return math.hypot(*parts.values()) / (abs(steepness) if reading.finds_x else 1)
