"""The statistics and intervals that are folded away beneath a result."""

import math
from collections.abc import Iterator

import numpy as np

from slopewise.analysis.fits.points import Solved
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.document.model import models
from slopewise.document.model.document import Rule
from slopewise.maths.fits.fit import Fit
from slopewise.maths.units.unit import Unit
from slopewise.presentation.wording.quantities import interval_text, r_squared_name
from slopewise.presentation.wording.rounding import (
    near_one,
    number,
    resolved,
    rounded_to,
    with_unit,
)
from slopewise.presentation.wording.sentence import (
    BETWEEN_NUMBERS,
    Number,
    Sentence,
    Symbol,
    join,
    sentence,
)
from slopewise.presentation.wording.text_line import TextLine
from slopewise.presentation.wording.words import Words


def detail_lines(fitted: Solved, found: list[Quantity], rule: Rule) -> Iterator[TextLine]:
    """Yield a fit's statistics, and then the interval and the shares of each quantity `found`."""
    pairs = [] if fitted.is_level else list(_statistics(fitted))
    pairs += _intervals(found, rule)
    for label, text in pairs:
        yield TextLine("detail", text, label)


def mean_point_name(fit: Fit) -> str:
    """Return what a fit's mean point is called, which depends on whether it is weighted."""
    return Words.MEAN_POINT if fit.weights is None else Words.WEIGHTED_MEAN


def mean_point_text(fitted: Solved) -> str:
    """Return a fit's mean point with its units, such as "(0.5 m, 1.25 s)"."""
    fit = fitted.fit
    columns = zip(
        fit.mean_point, (*fitted.predictors, fitted.y), (*fitted.xs, fitted.y_variable), strict=True
    )
    means = (
        with_unit(resolved(mean, np.ptp(values)), column.unit) for mean, values, column in columns
    )
    return Sentence("(", join(BETWEEN_NUMBERS, means), ")")


def _statistics(fitted: Solved) -> Iterator[tuple[str, str]]:
    fit, unit = fitted.fit, fitted.y_variable.unit
    yield mean_point_name(fit), mean_point_text(fitted)
    yield Symbol("n"), str(fit.n)
    if fit.r_squared is not None:
        if fitted.series.model == models.LINE and fit.r_squared >= 0:
            correlation = math.copysign(math.sqrt(fit.r_squared), fit.values[-1])
            yield Symbol("r"), Number(near_one(correlation))
        yield r_squared_name(fitted.series), Number(near_one(fit.r_squared))
    yield "sum of squares", with_unit(number(fit.rss), str(Unit.parse(unit) ** 2))
    if fit.residual_sd is not None:
        yield "residual s.d.", with_unit(number(fit.residual_sd, 3), unit)


def _intervals(found: list[Quantity], rule: Rule) -> Iterator[tuple[str, str]]:
    for one in found:
        twins = sum(other.name == one.name for other in found) > 1
        name = (
            sentence("{name} ≈ {value}", name=Symbol(one.name), value=Number(number(one.value, 3)))
            if twins
            else Symbol(one.name)
        )
        if text := interval_text(one, rule):
            yield sentence("95% for {name}", name=name), text
        if one.is_widened and one.uncertainty:
            yield (
                sentence("textbook ± of {name}", name=name),
                _spread_text(one.uncertainty, one, rule),
            )
        for source, share in one.shares.items():
            origin = Symbol(source) if source else "the fit"
            yield (
                sentence("± of {name} from {origin}", name=name, origin=origin),
                _spread_text(share, one, rule),
            )


def _spread_text(spread: float, of: Quantity, rule: Rule) -> str:
    return with_unit(rounded_to(spread, spread, rule) if spread else "0", of.unit)
