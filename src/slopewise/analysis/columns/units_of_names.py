"""What a measured column, a constant or a fit's parameter means to a formula that uses it."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.unit_info import DIFFERENCE, UNSURE, Certainty, UnitInfo
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain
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


def measured_unit_info(name: str, unit: str, value: float) -> UnitInfo:
    """Interpret the `unit` of a column or a constant, with its name as a clue.

    `value` is a typical value of it. T (C) is in °C, where Q (C) is in coulombs. A temperature is a
    reading or a difference only if its name plainly says so.
    """
    if unit in ("C", "F") and _TEMPERATURE.search(name):
        unit = "°" + unit
    is_difference = _DIFFERENCE.search(name) is not None
    own = unit_like(unit, Unit.parse("1/s")) if _RATE.search(name) else Unit.parse(unit)
    unit_info = UnitInfo.of(name, own, value, difference=is_difference)
    if own.zero is not None and not is_difference and not _PLAIN_TEMPERATURE.fullmatch(name):
        return unit_info.with_parts({**unit_info.probe.parts, UNSURE: 1})
    if unit == "C" and abs(value) > 1 and not is_difference and not _CHARGE.search(name):
        return unit_info.with_parts(
            {Source("C", SourceKind.SCALE): 1}
        )  # so that 1/water asks about kelvin
    return unit_info


def fitted_unit_infos(
    units: Mapping[str, UnitInfo],
    free: Sequence[str],
    fit: Fit,
    x: Floats,
    axes: tuple[Sequence[UnitInfo], UnitInfo],
) -> dict[str, UnitInfo]:
    """Return each parameter's UnitInfo, with how it would move if the zero of an axis did.

    That tells which are readings of temperature, and which are logarithms. `x` has the shape
    (predictors, n), and `axes` are the UnitInfos of the predictors and of y.
    """
    xs, y = axes
    at = x[:, :: 1 + x.shape[1] // _SAMPLE]
    shifts = [(y, np.ones(at.shape[1]))] if y.probe.parts else []
    for row, unit_info in enumerate(xs):
        if unit_info.probe.parts:
            step = np.eye(len(xs))[:, [row]] * 1e-5 * (np.ptp(at[row]) or 1)
            shifts.append(
                (unit_info, (fit.curve(at - step) - fit.curve(at + step)) / step.sum() / 2)
            )
    parts: list[dict[Source, float]] = [{} for _ in free]
    for unit_info, shift in shifts:
        for own, response in zip(parts, _responses(fit, at, shift), strict=True):
            for source, part in unit_info.probe.parts.items() if response else ():
                own[source] = own.get(source, 0) + part * response
    found = dict(units)
    for name, value, own in zip(free, fit.values, parts, strict=True):
        unit_info = replace(units[name], probe=Uncertain(value, own))
        if (
            not own
            and unit_info.unit.zero is not None
            and unit_info.unit == y.unit
            and y.is_absolute
        ):
            unit_info = unit_info.with_parts({DIFFERENCE: 1})
        unlabelled = unit_info.certainty is Certainty.UNLABELLED and not unit_info.unit
        found[name] = replace(unit_info, angle=name) if unlabelled else unit_info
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


def as_unit_of(unit_info: UnitInfo, text: str) -> Unit:
    """Parse the unit `text` of a value typed for a quantity. No text means the quantity's unit."""
    return unit_like(text, unit_info.unit) if text else unit_info.unit
