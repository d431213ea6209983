"""A logarithm remembers the unit of what it was taken of, and gives it back when it is undone."""

import math
from fractions import Fraction

from slopewise.maths.formulas.bare_numbers import apparent_conversion, doubtful
from slopewise.maths.formulas.conversion import MISSING
from slopewise.maths.formulas.tree import call
from slopewise.maths.formulas.unit_info import Certainty, UnitInfo
from slopewise.maths.uncertainty.uncertain import Source, SourceKind
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace

_BASES = {"ln": math.e, "log10": 10, "log2": 2}
_ROUNDING = 3e-4
"""The tolerance on a power, which is wide enough for 2.303 to count as ln 10."""


def with_logarithm(whole: UnitInfo, function: str, argument: UnitInfo) -> UnitInfo:
    """Return the logarithm `whole` with a record of the unit of its `argument`."""
    unit = argument.unit
    hidden = any(number.may_have_a_unit for number in doubtful(argument.written))
    # ln(V/1000) has one value whether or not the 1000 converts, so there is nothing to ask yet.
    hidden = hidden or apparent_conversion(argument.written, unit) is not None
    if argument.certainty is Certainty.UNKNOWN or (unit and hidden):
        unit = MISSING
    per_e = 1 / math.log(_BASES[function])
    parts = {
        Source(symbol, SourceKind.LOGARITHM): per_e * float(power) for symbol, power in unit.powers
    }
    certainty = Certainty.KNOWN if whole.certainty is Certainty.UNKNOWN else whole.certainty
    return replace(whole.with_parts(parts), certainty=certainty)


def unit_of_power(whole: UnitInfo, base: float, exponent: UnitInfo) -> UnitInfo:
    """Give `whole`, which is base^exponent, the unit of any logarithm that it undoes.

    With V in mV, exp(ln(V)) is in mV again.
    """
    unit = _remembered(exponent, base) if base > 0 else Unit()
    certainty = max(whole.certainty, Certainty.UNKNOWN) if _is_missing(unit) else whole.certainty
    return replace(whole.with_parts({}), unit=unit, certainty=certainty)


def with_units_cancelled(total: UnitInfo) -> UnitInfo:
    """Make a sum such as ln(a) - ln(b) the logarithm of a plain number, if the units cancel.

    With a in V and b in mV, ln(1000) is added.
    """
    parts = {
        s.name: float(part)
        for s, part in total.probe.parts.items()
        if s.kind == SourceKind.LOGARITHM
    }
    if len(parts) < 2 or not all(0 < abs(part) < math.inf for part in parts.values()):
        return total
    least = min(map(abs, parts.values()))
    unit = Unit.product(_raised(Unit.of(symbol), part / least) for symbol, part in parts.items())
    if not (factor := unit.factor_to(Unit())):
        return total
    tree = total.tree if factor == 1 else call("+", total.tree, least * math.log(factor))
    return replace(total.with_parts(total.parts_except(SourceKind.LOGARITHM)), tree=tree)


def unit_inside(logarithm: UnitInfo, function: str) -> Unit:
    """Return the unit of what a logarithm was taken of, or no unit if that is not known."""
    unit = _remembered(logarithm, _BASES[function])
    return Unit() if _is_missing(unit) else unit


def _remembered(exponent: UnitInfo, base: float) -> Unit:
    parts = (
        (s.name, part) for s, part in exponent.probe.parts.items() if s.kind == SourceKind.LOGARITHM
    )
    return Unit.product(_raised(Unit.of(s), float(part) * math.log(base)) for s, part in parts)


def _is_missing(unit: Unit) -> bool:
    return any(symbol.startswith(str(MISSING)) for symbol, _ in unit.powers)


def _raised(unit: Unit, power: float) -> Unit:
    if not abs(power) < 99:
        return MISSING
    fraction = Fraction(power).limit_denominator(2)
    if abs(fraction - power) < _ROUNDING:
        return unit**fraction
    return (unit if power > 0 else unit**-1).to_any_power()  # the intercept of a log-log plot
