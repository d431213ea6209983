"""Reading off: y at a given x, and x at a given y."""

import math
from dataclasses import dataclass

import numpy as np

from slopewise.analysis.fitting import Fitted
from slopewise.analysis.positions import value_on
from slopewise.analysis.quantities import Quantity, fit_parts, quantity
from slopewise.document import numbers
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.formulas.propagation import Source, Uncertain

X_INTERCEPT = "0"
"""A y written just so is no measurement, and brings no uncertainty."""
_STEPS, _MOST_CROSSINGS = 3000, 4


@dataclass(frozen=True)
class Reading:
    x: tuple[float, ...]
    y: float
    found: Quantity
    """Whichever of the two was read off."""
    meaning: Meaning
    number: Uncertain
    """The same with its sources, for use in a result's formula."""
    extrapolated: bool
    repeats: int = 1
    borrowed: bool = False
    """Whether the given y took the uncertainty of the nearest standards."""
    discordant: bool = False
    """Whether the repeats differ far more than the standards scatter."""


def read_off(index: int, fitted: Fitted, fit: Fit, which: int) -> list[Reading] | Problem:
    """A curve may reach one y several times."""
    asked, own = fitted.series.readings[which], Source(f"reading {index}", "reading", 1000 * which)
    texts = [text.strip() for text in asked.text.split(";") if text.strip()]
    try:
        with np.errstate(all="ignore"):
            if asked.given == "x":
                return [_y_at(index, fitted, fit, texts, own)]
            return _x_at(index, fitted, fit, texts, own)
    except Problem as problem:
        return problem


def _y_at(index: int, fitted: Fitted, fit: Fit, texts: list[str], own: Source) -> Reading:
    if len(texts) != len(fitted.xs):
        raise Problem(f"Give one value for {'; '.join(x.name for x in fitted.xs)}.")
    given = [value_on(x, text) for x, text in zip(fitted.xs, texts, strict=True)]
    at = floats([[value] for value, _ in given])
    y, parts = float(fit.curve(at)[0]), fit_parts(index, fit.curve_factor(at)[0])
    if not abs(y) <= numbers.LARGEST:
        raise Problem("The model is undefined there.")
    for j, (_, spread) in enumerate(given):
        if spread:
            step = np.eye(len(given))[:, [j]] * spread * 1e-3
            parts[own._replace(number=own.number + j)] = (
                fit.curve(at + step) - fit.curve(at - step)
            )[0] / 2e-3
    variable = fitted.y_variable
    number = Uncertain(np.float64(y), parts)
    found = quantity(variable.name, number, variable.meaning.label, {index: fit})
    return Reading(
        tuple(at[:, 0].tolist()), y, found, variable.meaning, number, _outside(fitted, at)
    )


def _x_at(index: int, fitted: Fitted, fit: Fit, texts: list[str], source: Source) -> list[Reading]:
    if fitted.against_fitted:
        raise Problem("With several x, many points give the same y. Read off y instead.")
    if not texts:
        raise Problem(f"Give a value of {fitted.y_variable.name}.")
    given = [value_on(fitted.y_variable, text) for text in texts]
    y, count = math.fsum(value for value, _ in given) / len(given), len(given)
    spreads = [spread for _, spread in given if spread is not None]
    size = 1.0 if fit.method == "ordinary" else _nearest_bar(fitted, fit, y)
    own: dict[Source, float] = {}
    if spreads:
        own = {source: math.hypot(*spreads) / math.sqrt(len(spreads) * count)}
    elif texts != [X_INTERCEPT]:  # as uncertain as a standard is, on the fit's own scale
        own = fit_parts(index, floats([size / math.sqrt(count)]), 100 + source.number)
    borrowed = bool(own) and not spreads and fit.method != "ordinary"
    expected = max(spreads, default=size * (fit.scale or math.inf))
    discordant = float(np.std([value for value, _ in given])) > 4 * expected
    readings, variable = [], fitted.xs[0]
    for x, slope in _crossings(fitted, fit, y):
        at = floats([[x]])
        moves = fit_parts(index, -fit.curve_factor(at)[0]) | own
        number = Uncertain(np.float64(x), {cause: part / slope for cause, part in moves.items()})
        found = quantity(variable.name, number, variable.meaning.label, {index: fit})
        readings.append(
            Reading(
                (x,),
                y,
                found,
                variable.meaning,
                number,
                _outside(fitted, at),
                count,
                borrowed,
                discordant,
            )
        )
    return readings


def _nearest_bar(fitted: Fitted, fit: Fit, y: float) -> float:
    """Interpolated between the standards either side."""
    bars = fitted.y_variable.bars
    assert bars is not None
    assert fit.weights is not None
    order = np.argsort(fitted.y)
    sizes = fit.weights**-0.5 if fit.method == "weighted" else bars[fitted.rows]
    return float(np.interp(y, fitted.y[order], sizes[order]))


def _crossings(fitted: Fitted, fit: Fit, y: float) -> list[tuple[float, float]]:
    """Each x at which the curve reaches y, with its slope there: among the data, or else nearby."""
    low, span = float(fitted.x.min()), float(np.ptp(fitted.x))
    if fitted.is_straight:
        slope = float(fit.values[-1])
        x = low + (y - float(fit.curve(floats([[low]]))[0])) / slope if slope else math.inf
        if not abs(x) <= numbers.LARGEST:
            raise Problem("The line is level, so it gives no x for a y.")
        return [(x, slope)]
    for reach in (1e-9, 1, 10):
        grid = np.linspace(low - reach * span, low + (1 + reach) * span, _STEPS)
        gaps = fit.curve(grid[None]) - y
        before = np.flatnonzero(((gaps[:-1] < 0) != (gaps[1:] < 0)) & np.isfinite(np.diff(gaps)))
        left, right = grid[before], grid[before + 1]
        for _ in range(60):
            middle = (left + right) / 2
            same = (fit.curve(middle[None]) < y) == (gaps[before] < 0)
            left, right = np.where(same, middle, left), np.where(same, right, middle)
        # A pole changes sign too.
        left = left[np.abs(fit.curve(left[None]) - y) <= 1e-6 * np.ptp(fitted.y)]
        if len(left) > _MOST_CROSSINGS:
            raise Problem(f"The curve reaches that value {len(left)} times.")
        if len(left):
            return list(zip(left.tolist(), fit.slope_at(left, span), strict=True))
    raise Problem("The curve does not reach that value anywhere near the data.")


def _outside(fitted: Fitted, at: Floats) -> bool:
    low, high = fitted.predictors.min(axis=1), fitted.predictors.max(axis=1)
    slack = 1e-9 * (high - low)
    return bool(((at[:, 0] < low - slack) | (at[:, 0] > high + slack)).any())
