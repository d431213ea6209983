"""What a measured column, a constant or a fit's parameter means to a formula that uses it."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.meaning import DIFFERENCE, UNSURE, Certainty, Meaning
from slopewise.maths.uncertainty.uncertain import Source, Uncertain
from slopewise.maths.units.unit import Unit, unit_like
from slopewise.structs import replace

_TEMPERATURE = re.compile(r"(?i:temp)|^[Δ∆d]?(?:[Tθϑ]|theta)(?![a-z]{3})|(?i:^delta[ _]?t)")
_DIFFERENCE = re.compile(
    r"^[Δ∆δ]|^d[Tθt](?![a-z]{3})|(?i:^delta|\b(?:rise|drop|change|diff\w*|depression|elevation)\b)"
)
_PLAIN_TEMPERATURE = re.compile(
    r"(?:[Ttθϑ]|theta)[\d_]?\w{0,4}|(?i:(?!excess)(?:\w+ )?temp\w*\.?(?: \w{1,2})?)|θ \w+"
)
_RATE = re.compile(r"(?i)^[kλγf](?![a-z]{4})|rate|lambda|gamma")
_CHARGE = re.compile(r"(?i)^[Δd]?[qe](?![a-z])|charge|ladung|carga")
_SAMPLE = 200


def measured_meaning(name: str, unit: str, value: float) -> Meaning:
    """`value` is a typical one. T (C) is in °C, where Q (C) is in coulombs.

    A temperature is a reading or a difference only if its name plainly says so.
    """
    if unit in ("C", "F") and _TEMPERATURE.search(name):
        unit = "°" + unit
    is_difference = _DIFFERENCE.search(name) is not None
    own = unit_like(unit, Unit.parse("1/s")) if _RATE.search(name) else Unit.parse(unit)
    meaning = Meaning.of(name, own, value, difference=is_difference)
    if own.zero is not None and not is_difference and not _PLAIN_TEMPERATURE.fullmatch(name):
        return meaning.with_parts({**meaning.probe.parts, UNSURE: 1})
    if unit == "C" and abs(value) > 1 and not is_difference and not _CHARGE.search(name):
        return meaning.with_parts({Source("C", "scale"): 1})  # so that 1/water asks about kelvin
    return meaning


def fitted_meanings(
    units: Mapping[str, Meaning],
    free: Sequence[str],
    fit: Fit,
    x: Floats,
    axes: tuple[Sequence[Meaning], Meaning],
) -> dict[str, Meaning]:
    """The parameters, with how each would move if the zero of an axis did.

    That tells which are readings of temperature, and which are logarithms. `x` has the shape
    (predictors, n), and `axes` are the meanings of the predictors and of y.
    """
    xs, y = axes
    at = x[:, :: 1 + x.shape[1] // _SAMPLE]
    shifts = [(y, np.ones(at.shape[1]))] if y.probe.parts else []
    for row, meaning in enumerate(xs):
        if meaning.probe.parts:
            step = np.eye(len(xs))[:, [row]] * 1e-5 * (np.ptp(at[row]) or 1)
            shifts.append((meaning, (fit.curve(at - step) - fit.curve(at + step)) / step.sum() / 2))
    parts: list[dict[Source, float]] = [{} for _ in free]
    for meaning, shift in shifts:
        for own, response in zip(parts, _responses(fit, at, shift), strict=True):
            for source, part in meaning.probe.parts.items() if response else ():
                own[source] = own.get(source, 0) + part * response
    found = dict(units)
    for name, value, own in zip(free, fit.values, parts, strict=True):
        meaning = replace(units[name], probe=Uncertain(value, own))
        if not own and meaning.unit.zero is not None and meaning.unit == y.unit and y.is_reading:
            meaning = meaning.with_parts({DIFFERENCE: 1})
        unlabelled = meaning.certainty is Certainty.UNLABELLED and not meaning.unit
        found[name] = replace(meaning, angle=name) if unlabelled else meaning
    return found


def _responses(fit: Fit, at: Floats, shift: Floats) -> list[float]:
    """How far each parameter moves for the curve to move by `shift`; NaN if it cannot follow."""
    basis = fit.curve_factor(at)
    if not np.isfinite(basis).all() or not np.isfinite(shift).all():
        return [np.nan] * len(fit.values)
    steps = np.linalg.lstsq(basis, shift)[0]
    if np.linalg.norm(basis @ steps - shift) > 1e-4 * np.linalg.norm(shift):
        return [np.nan] * len(fit.values)
    moves = fit.factor @ steps
    noise = 1e-6 * np.hypot.reduce(fit.factor, axis=1) * np.linalg.norm(steps)
    return list(np.where(np.abs(moves) > noise, moves, 0))


def as_unit_of(meaning: Meaning, text: str) -> Unit:
    """The unit of a value that is typed for this quantity. With none, it has the quantity's."""
    return unit_like(text, meaning.unit) if text else meaning.unit
