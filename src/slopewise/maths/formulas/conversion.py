"""Bringing a part of a formula to a unit, or doubting that it should be. See docs/methods.md."""

import math
from fractions import Fraction

import numpy as np

from slopewise.maths.formulas.bare_numbers import (
    BareNumber,
    apparent_conversion,
    bare_numbers,
    doubtful,
    makes,
    pi_power,
    with_units,
)
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.tree import Tree, call, labelled, substituted
from slopewise.maths.formulas.unit_info import Certainty, UnitInfo
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain
from slopewise.maths.units.equivalents import simplest, usual_units_of, with_kinds_cancelled
from slopewise.maths.units.table import WORTH
from slopewise.maths.units.unit import ANY_POWER, Unit
from slopewise.structs import replace

MISSING = Unit.of("?")
"""A placeholder for a part of a unit that is not known, and may not be an SI one."""


def in_unit(part: UnitInfo, unit: Unit) -> UnitInfo:
    """Return a part of a formula in `unit`, with any conversion put into its tree.

    It is only labelled with the unit if nothing else could be meant. Raises a Doubt if it could be
    meant in several ways, or cannot be converted.
    """
    if part.certainty is Certainty.FREE:
        return replace(part, unit=unit)
    factor = _factor(part, unit)
    if factor is None:
        return _of_another_kind(part, unit)
    offset = part.unit.offset_to(unit)
    unlabelled = part.certainty is Certainty.UNLABELLED and not part.unit
    if factor != 1 and (unlabelled or part.certainty is Certainty.UNKNOWN):
        assumed = Option(Sense.IN_UNIT, labelled(part.written, part.unit), part.unit)
        raise Doubt(Cause.NO_UNIT, part.written, [assumed, _as_typed(part, unit)], part.unit)
    if factor != 1 and (numbers := doubtful(part.written, factor)):
        raise _about_numbers(part, numbers, unit)
    if factor != 1 or len(unit.powers) != len(part.unit.powers):
        _check_added(part, unit)
    if offset and part.is_absolute is None:
        raise _reading_or_difference(part, unit)
    return _converted(part, unit, factor, offset if part.is_absolute else 0.0)


def relabelled(part: UnitInfo, unit: Unit) -> UnitInfo:
    """Return the part with its numbers unchanged, but declared to be in `unit`."""
    known = replace(part, unit=unit, certainty=Certainty.KNOWN, angle="", added=())
    was_difference = part.unit.zero is not None and part.is_absolute is False
    return known.as_temperature(difference=was_difference)


def in_own_unit(whole: UnitInfo) -> UnitInfo:
    """Return a whole formula in the simplest form of its own unit, for when none is asked for.

    The unit is marked as unknown if a number such as 9.81 may hide some of it. Raises a Doubt if a
    number looks like a conversion.
    """
    numbers = doubtful(whole.written)
    with_a_unit = [number for number in numbers if number.may_have_a_unit]
    if len(numbers) == 1 or all(number.is_power_of_ten for number in with_a_unit):
        check_for_conversion(whole)
    unit = _with_turns_settled(whole)
    is_percentage = not unit and any(number.value == 100 for number in numbers)
    if not with_a_unit and not is_percentage:
        if len(unit.powers) > 2 and whole.certainty < Certainty.UNKNOWN:
            uncancelled = replace(whole, unit=unit)
            unit = with_kinds_cancelled(unit)
            whole = in_unit(uncancelled, unit)
        return replace(whole, unit=simplest(unit))
    for number in with_a_unit:  # 1000/T may be in 10⁻³ K⁻¹
        if unit and number.is_power_of_ten:
            unit *= Unit.ten_to(-round(number.effect / math.log(10)))
    return replace(whole, unit=unit, certainty=Certainty.UNKNOWN)


def check_for_conversion(part: UnitInfo, unit: Unit | None = None) -> None:
    """Raise a Doubt if a number in the part looks like a conversion from its unit, or `unit`."""
    part = part if unit is None else replace(part, unit=unit)
    if part.certainty is Certainty.UNKNOWN:
        return
    if found := apparent_conversion(part.written, part.unit):
        raise _about_numbers(part, *found)


def _factor(part: UnitInfo, unit: Unit) -> float | None:
    """Return the factor that converts the part to `unit`, or None if it is of another kind.

    A turn is 2π radians or just one turn, and people disagree on when, so that may raise a Doubt.
    """
    ratio, turns = part.unit / unit, part.unit.turns_to(unit)
    cycles = ratio.dimensions.get("cycle", Fraction())
    in_hertz = "Hz" in str(ratio)
    if not ratio.is_dimensionless or not cycles or (in_hertz and not turns):
        return part.unit.factor_to(unit)
    if pi_power(bare_numbers(part.written)) == cycles:
        return float(f"{ratio.size:.15g}")  # the student has put in the 2π
    if turns and not in_hertz:
        return part.unit.factor_to(unit)
    two_pi = call("*", 2.0, math.pi)
    two_pi = two_pi if abs(cycles) == 1 else call("^", two_pi, float(abs(cycles)))
    turned = call("*", two_pi, part.written) if cycles > 0 else call("/", part.written, two_pi)
    kept = part.unit * Unit.of("rev") ** -cycles * Unit.of("rad") ** turns
    options = [
        Option(Sense.TIMES_TWO_PI, turned, unit),
        Option(Sense.WHOLE_TURNS, labelled(part.written, kept), unit),
    ]
    raise Doubt(Cause.TURNS, part.written, options, part.unit)


def _of_another_kind(part: UnitInfo, unit: Unit) -> UnitInfo:
    """Relabel a part whose dimensions differ from those of `unit` if that is safe, or raise Doubt.

    What is missing may be the unit of a bare number, or of something that has no label.
    """
    ratio, every = unit / part.unit, [n for n in bare_numbers(part.written) if not n.is_pi]
    suspects = doubtful(part.written) if part.unit else every
    fitted_power = any(symbol.endswith(ANY_POWER) for symbol, _ in part.unit.powers)
    strange = any(
        symbol not in WORTH and ratio.power_of(symbol) and not Unit.of(symbol).is_coherent
        for symbol, _ in part.unit.powers
    )
    may_hide_a_unit = suspects or fitted_power or part.certainty > Certainty.KNOWN
    if may_hide_a_unit and math.isclose(ratio.size, 1, rel_tol=1e-9) and not strange:
        return relabelled(part, unit)
    numbers, options = suspects or every, []
    missing = None if strange or fitted_power else _in_si(ratio)
    if missing and len(numbers) == 1 and not numbers[0].in_a_sum and abs(numbers[0].power) == 1:
        own = missing ** numbers[0].power
        for one in (own, *usual_units_of(own)[:2]):
            options.append(Option(Sense.IN_UNIT, with_units(part.written, {numbers[0]: one}), one))
        raise Doubt(
            Cause.NUMBER_UNIT, numbers[0].tree, [*options, _as_typed(part, unit)], part.unit
        )
    whole = simplest(part.unit * missing) if missing and may_hide_a_unit else None
    if not whole:
        whole = _with_fitted_power_settled(part.unit, unit)
    if whole:
        options.append(Option(Sense.IN_UNIT, labelled(part.written, whole), whole))
    cause = Cause.NO_UNIT if may_hide_a_unit else Cause.OTHER_KIND
    raise Doubt(cause, part.written, [*options, _as_typed(part, unit)], part.unit)


def _with_fitted_power_settled(own: Unit, wanted: Unit) -> Unit | None:
    """Return `own` with a value for its fitted power n that makes it convert to `wanted`, or None.

    (cmⁿ)²/s² becomes cm/s² if an acceleration is wanted, with n = 1/2.
    """
    for power in map(Fraction, ("1", "1/2", "2", "3", "1/3", "3/2", "4")):
        unit = Unit.product(
            Unit.of(s.removesuffix(ANY_POWER)) ** (p * power if s.endswith(ANY_POWER) else p)
            for s, p in own.powers
        )
        if unit.factor_to(wanted):
            return unit
    return None


def _check_added(part: UnitInfo, wanted: Unit) -> None:
    """Raise a Doubt if an added number could be in either of two units.

    The 5 of 5 - V may be in the mV of V, or in the volts that are wanted.
    """
    for added in part.added:
        other = wanted if added.unit.factor_to(wanted) else _in_si(added.unit)
        if other and added.unit.factor_to(other) != 1:
            number, options = added.sum.arguments[added.position], []
            for sense, unit in ((Sense.PLAIN, added.unit), (Sense.IN_UNIT, other)):
                new = added.sum.with_argument(added.position, labelled(number, unit))
                options.append(Option(sense, substituted(part.written, {added.sum: new}), unit))
            raise Doubt(Cause.NUMBER_UNIT, number, options, added.unit)


def _in_si(unit: Unit) -> Unit | None:
    """Return the coherent SI unit of the same kind, or None if a symbol is not known."""
    own = Unit(tuple(p for p in unit.powers if Unit.of(p[0]).is_coherent))
    rest = (unit / own).dimensions.items()
    bases = Unit.product(Unit.of(base) ** power for base, power in rest if base != "cycle")
    return simplest(own * bases) if bases.is_coherent else None


def _about_numbers(part: UnitInfo, numbers: list[BareNumber], unit: Unit) -> Doubt:
    plain = with_units(part.written, dict.fromkeys(numbers, Unit()))
    converted: Tree = labelled(part.written, unit)
    free = part.certainty is Certainty.FREE  # then only a number can be given a unit
    simple = len(numbers) == 1 and not numbers[0].in_a_sum and not part.unit.offset_to(unit)
    own = (unit / part.unit) ** (1 / numbers[-1].power)
    if free or (simple and len(own.powers) <= 2):
        converted = with_units(part.written, dict.fromkeys(numbers, Unit()) | {numbers[-1]: own})
    options = [Option(Sense.PLAIN, plain, part.unit), Option(Sense.AS_TYPED, converted, unit)]
    for symbol, power in (unit / part.unit).powers:
        step = Unit.of(symbol) ** power
        step /= _in_si(step) or Unit()
        for number in numbers:
            if step.is_dimensionless and not number.in_a_sum and makes([number], 1 / step.size):
                units = dict.fromkeys(numbers, Unit()) | {number: step ** (1 / number.power)}
                options.append(Option(Sense.PARTLY, with_units(part.written, units), step))
    about = numbers[0].tree if len(numbers) == 1 else part.written
    return Doubt(Cause.NUMBER, about, options, part.unit)


def _reading_or_difference(part: UnitInfo, unit: Unit) -> Doubt:
    options = [
        Option(Sense.READING, labelled(part.written, part.unit), part.unit),
        Option(Sense.DIFFERENCE, labelled(part.written, f"Δ{part.unit}"), part.unit),
    ]
    if part.unit.factor_to(unit) != 1:
        options.append(_as_typed(part, unit))
    return Doubt(Cause.READING, part.written, options, part.unit)


def _as_typed(part: UnitInfo, unit: Unit) -> Option:
    return Option(Sense.AS_TYPED, labelled(part.written, unit), unit)


def _converted(part: UnitInfo, unit: Unit, factor: float, offset: float) -> UnitInfo:
    tree = part.tree if factor == 1 else call("*", factor, part.tree)
    if offset:
        tree = call("+" if offset > 0 else "-", tree, abs(offset))
    parts: dict[Source, float] = {}
    for source, moved in part.probe.parts.items():
        if source.kind == SourceKind.SCALE and unit.zero is not None:
            source = Source(str(unit), SourceKind.SCALE)
        parts[source] = parts.get(source, 0) + moved * factor
    probe = Uncertain(np.float64(part.probe.value * factor + offset), parts)
    certainty = Certainty.KNOWN if unit else part.certainty
    added = part.added if factor == 1 else ()
    return UnitInfo(part.written, tree, unit, certainty, probe, "" if unit else part.angle, added)


def _with_turns_settled(whole: UnitInfo) -> Unit:
    """Return the formula's unit with radians put in or taken out as its factors of π imply.

    2*pi*f is in rad/s, and 2*pi/omega in s. An angle times a length is a length.
    """
    unit, pi = whole.unit, pi_power(bare_numbers(whole.written))
    if pi and pi == unit.dimensions.get("cycle"):
        for old, new in (("Hz", "rad/s"), ("kHz", "rad/ms"), ("rpm", "rad/min"), ("rev", "rad")):
            unit = unit.replaced(old, Unit.parse(new))
    radians = unit.power_of("rad")
    beside = [power for symbol, power in unit.powers if symbol != "rad"]
    is_arc = radians > 0 and any(power > 0 for power in beside)
    cancelled = beside and radians * pi < 0
    return unit.replaced("rad", Unit()) if is_arc or cancelled else unit
