"""Reading off: y at a given x, and x at a given y."""

import math

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.positions import value_on
from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.analysis.quantities.quantity import (
    Quantity,
    expression_quantity,
    new_reading_source,
    quantity,
)
from slopewise.document.cells import numbers
from slopewise.document.model.values import ReadOff
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.fits.crossings import crossings, within_band
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.formulas.tree import call
from slopewise.maths.statistics.distributions import coverage
from slopewise.maths.uncertainty.uncertain import Source, Uncertain, apply
from slopewise.structs import replace

X_INTERCEPT = "0"
"""A y written just so is no measurement, and brings no uncertainty."""
_MOST_CROSSINGS = 4


class ReadValue(Struct, frozen=True):
    x: tuple[float, ...]
    y: float
    found: Quantity
    """Whichever of the two was read off."""
    number: NamedNumber
    """The same, for formulas to use."""
    extrapolated: bool
    repeats: int = 1
    borrowed: bool = False
    """Whether the given y took the uncertainty of the nearest standards."""
    discordant: bool = False
    """Whether the repeats differ far more than the standards scatter."""
    fewer_repeats: bool = False
    """Whether it is the mean of fewer readings than each standard is, and so less sure."""


def read_off(fitted: Fitted, asked: ReadOff) -> list[ReadValue] | Problem:
    """A curve may reach one y several times."""
    if not isinstance(fitted, Solved):
        return Problem("There is no fit.")
    own = Source("read-off", "reading", 1000 * asked.number, of_fit=fitted.key)
    if fitted.is_level:
        return Problem("A mean is the same at every x.")
    try:
        with np.errstate(all="ignore"):
            if asked.given == "x":
                return [_y_at(fitted, asked, own)]
            return _x_at(fitted, asked, own)
    except Problem as problem:
        return problem.to_keep()


def _texts(asked: ReadOff) -> list[str]:
    return [text.strip() for text in asked.text.split(";") if text.strip()]


def _y_at(fitted: Solved, asked: ReadOff, own: Source) -> ReadValue:
    texts, curve, variable = _texts(asked), fitted.fit.curve, fitted.y_variable
    if len(texts) != len(fitted.xs):
        raise Problem(f"Give one value for {'; '.join(x.name for x in fitted.xs)}.")
    given = [value_on(x, text) for x, text in zip(fitted.xs, texts, strict=True)]
    at = floats([[value] for value, _ in given])
    on_curve = fitted.curve_at(at)
    if not abs(on_curve.value) <= numbers.LARGEST:
        raise Problem("The model is undefined there.")
    parts = dict(on_curve.parts)
    for j, (_, spread) in enumerate(given):
        if spread:
            step = np.eye(len(given))[:, [j]] * spread * 1e-3
            effect = (curve(at + step) - curve(at - step))[0] / 2e-3
            parts[own._replace(number=own.number + j)] = effect
    number = Uncertain(on_curve.value, parts)
    return ReadValue(
        x=tuple(at[:, 0].tolist()),
        y=float(number.value),
        found=quantity(
            asked.name or variable.name,
            number,
            variable.meaning.label,
            {fitted.key: fitted.scatter},
        ),
        number=_named(Expression.linear(str(own), number), variable.meaning, fitted),
        extrapolated=_outside(fitted, at),
    )


def _x_at(fitted: Solved, asked: ReadOff, source: Source) -> list[ReadValue]:
    texts, fit = _texts(asked), fitted.fit
    if fitted.against_fitted:
        raise Problem("With several x, many points give the same y. Read off y instead.")
    if not texts:
        raise Problem(f"Give a value of {fitted.y_variable.name}.")
    given = [value_on(fitted.y_variable, text) for text in texts]
    y, count = math.fsum(value for value, _ in given) / len(given), len(given)
    spreads = [spread for _, spread in given if spread is not None]
    # A standard that is a mean of repeats has had its averaging counted in the scatter already.
    repeats = 1 if asked.averaged else fitted.y_variable.repeats
    size = 1.0 if fit.method == "ordinary" else float(fitted.reader.nearest_bars(floats(y)))
    own: dict[Source, float] = {}
    if spreads:
        own = {source: math.hypot(*spreads) / math.sqrt(len(spreads) * count)}
    elif texts != [X_INTERCEPT]:  # as uncertain as a standard is, on the fit's own scale
        share = repeats / (min(count, repeats) if repeats > 1 else count)
        own = {new_reading_source(fitted.key, asked.names[0]): size * math.sqrt(share)}
    expected = max(spreads, default=size * math.sqrt(repeats) * (fit.scale or math.inf))
    readings = []
    for x in _crossings(fitted, y):
        expression, found = _located(fitted, x, Uncertain(np.float64(y), own), str(source))
        reading = ReadValue(
            x=(x,),
            y=y,
            found=replace(found, name=asked.name or found.name),
            number=_named(expression, fitted.xs[0].meaning, fitted),
            extrapolated=_outside(fitted, floats([[x]])),
            repeats=count,
            borrowed=bool(own) and not spreads and fit.method != "ordinary",
            discordant=float(np.std([value for value, _ in given])) > 4 * expected,
            fewer_repeats=bool(own) and not spreads and count < repeats,
        )
        readings.append(reading)
    return readings


def _located(fitted: Solved, x: float, y: Uncertain, key: str) -> tuple[Expression, Quantity]:
    """The x at which the curve has the height y, with the interval in which it could have."""
    fit, variable, scatters = fitted.fit, fitted.xs[0], {fitted.key: fitted.scatter}
    name, unit = variable.name, variable.meaning.label
    rise = Uncertain(np.float64(0), apply("-", [y, fitted.curve_at(floats([[x]]))]).parts)
    span = float(np.ptp(fitted.x))
    if fitted.is_straight:
        slope = fitted.parameters["slope"]
    else:
        slope = Uncertain(fit.slope_at(floats([x]), span)[0])
    # A constant moves x itself. Only the fit's own uncertainty makes the ratio lopsided.
    moved = {s: part / slope.value for s, part in rise.parts.items() if s.kind == "constant"}
    inputs = {
        f"{key} x": Uncertain(np.float64(x), moved),
        f"{key} rise": _without_constants(rise),
        f"{key} slope": _without_constants(slope),
    }
    expression = Expression(call("+", f"{key} x", call("/", f"{key} rise", f"{key} slope")), inputs)
    found = expression_quantity(name, expression, unit, scatters)
    if fitted.is_straight or not found.half_width_95:
        return expression, found
    k = coverage(found.dof)

    def spread(at: Floats) -> Floats:
        return floats(np.linalg.norm(fitted.scatter.quoted(fit.curve_factor(at[None])), axis=1))

    # What the reading and the constants add is taken to be the same at every x.
    others = max(0.0, (found.half_width_95 / k * slope.value) ** 2 - spread(floats([x]))[0] ** 2)

    def holds(at: Floats) -> Mask:
        return np.abs(fit.curve(at[None]) - float(y.value)) <= k * np.sqrt(spread(at) ** 2 + others)

    return expression, found.within(within_band(holds, x, found.half_width_95))


def _without_constants(number: Uncertain) -> Uncertain:
    return Uncertain(number.value, {s: p for s, p in number.parts.items() if s.kind != "constant"})


def _crossings(fitted: Solved, y: float) -> list[float]:
    fit = fitted.fit
    low, high = float(fitted.x.min()), float(fitted.x.max())
    if fitted.is_straight:
        slope = float(fit.values[-1])
        x = low + (y - float(fit.curve(floats([[low]]))[0])) / slope if slope else math.inf
        if not abs(x) <= numbers.LARGEST:
            raise Problem("The line is level, so it gives no x for a y.")
        return [x]
    found = crossings(lambda at: fit.curve(at[None]) - y, low, high, float(np.ptp(fitted.y)))
    if len(found) > _MOST_CROSSINGS:
        raise Problem(f"The curve reaches that value {len(found)} times.")
    if not found:
        raise Problem("The curve does not reach that value on the branch that holds the data.")
    rises = np.abs(fit.slope_at(floats(found), high - low)) * (high - low)
    if not (rises > 1e-9 * (abs(y) or np.ptp(fitted.y))).all():
        raise Problem("The curve is level there, so it gives no x for that y.")
    return found


def _outside(fitted: Solved, at: Floats) -> bool:
    low, high = fitted.predictors.min(axis=1), fitted.predictors.max(axis=1)
    slack = 1e-9 * (high - low)
    return bool(((at[:, 0] < low - slack) | (at[:, 0] > high + slack)).any())


def _named(expression: Expression, meaning: Meaning, fitted: Solved) -> NamedNumber:
    return NamedNumber(expression, meaning, {fitted.key: fitted.scatter}, fitted.key)
