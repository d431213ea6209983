"""Bringing a part of a formula to a unit, or doubting that it should be. See docs/methods.md."""

import math
from dataclasses import replace

import numpy as np

from slopewise.maths.formulas.bare_numbers import (
    BareNumber,
    apparent_conversion,
    bare_numbers,
    doubtful,
    pi_power,
    with_units,
)
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.meaning import Certainty, Meaning
from slopewise.maths.formulas.propagation import Source, Uncertain
from slopewise.maths.formulas.tree import Tree, call, labelled
from slopewise.maths.units.equivalents import simplest
from slopewise.maths.units.table import WORTH
from slopewise.maths.units.unit import ANY_POWER, Unit

MISSING = Unit.of("?")
"""Stands for a part of a unit that is not known, and may not be an SI one."""


def in_unit(part: Meaning, unit: Unit) -> Meaning:
    """Converted, or labelled if no other reading is possible. Otherwise raises a Doubt."""
    if part.certainty is Certainty.FREE:
        return replace(part, unit=unit)
    factor = _factor(part, unit)
    if factor is None:
        return _of_another_kind(part, unit)
    offset = part.unit.offset_to(unit)
    unlabelled = part.certainty is Certainty.UNLABELLED and not part.unit
    if factor != 1 and (unlabelled or part.certainty is Certainty.UNKNOWN):
        assumed = Option(Sense.PLAIN, labelled(part.written, part.unit), part.unit)
        raise Doubt(Cause.NO_UNIT, part.written, [assumed, _as_typed(part, unit)], part.unit)
    if factor != 1 and (numbers := doubtful(part.written, factor)):
        raise _about_numbers(part, numbers, unit)
    if offset and part.is_reading is None:
        raise _reading_or_difference(part, unit)
    return _converted(part, unit, factor, offset if part.is_reading else 0.0)


def relabelled(part: Meaning, unit: Unit) -> Meaning:
    """The same numbers, said to be in `unit`."""
    known = replace(part, unit=unit, certainty=Certainty.KNOWN, angle="")
    was_difference = part.unit.zero is not None and part.is_reading is False
    return known.as_temperature(difference=was_difference)


def in_own_unit(whole: Meaning) -> Meaning:
    """A finished formula for which no unit is asked."""
    numbers = doubtful(whole.written)
    with_a_unit = [number for number in numbers if number.may_have_a_unit]
    if len(numbers) == 1 or all(number.is_power_of_ten for number in with_a_unit):
        check_for_conversion(whole)
    unit = _with_turns_settled(whole)
    is_percentage = not unit and any(number.value == 100 for number in numbers)
    if not with_a_unit and not is_percentage:
        return replace(whole, unit=simplest(unit))
    if unit and any(number.is_power_of_ten for number in with_a_unit):
        unit *= MISSING
    return replace(whole, unit=unit, certainty=Certainty.UNKNOWN)


def check_for_conversion(part: Meaning, unit: Unit | None = None) -> None:
    """Raise a Doubt if a number looks like a change from its unit, or from `unit`."""
    part = part if unit is None else replace(part, unit=unit)
    if part.certainty is Certainty.UNKNOWN:
        return
    if found := apparent_conversion(part.written, part.unit):
        raise _about_numbers(part, *found)


def _factor(part: Meaning, unit: Unit) -> float | None:
    turns, ratio = part.unit.turns_to(unit), part.unit / unit
    if turns and ratio.is_dimensionless and pi_power(bare_numbers(part.written)) == turns:
        return float(f"{ratio.size:.15g}")  # the student has put in the 2π
    factor = part.unit.factor_to(unit)
    if factor is None and turns and ratio.is_dimensionless:
        two_pi = call("*", 2.0, math.pi)
        turned = call("*", two_pi, part.written) if turns > 0 else call("/", part.written, two_pi)
        options = [Option(Sense.TIMES_TWO_PI, turned, unit)] if abs(turns) == 1 else []
        raise Doubt(Cause.TURNS, part.written, [*options, _as_typed(part, unit)], part.unit)
    return factor


def _of_another_kind(part: Meaning, unit: Unit) -> Meaning:
    """What is missing may be the unit of a bare number, or of something that has no label."""
    numbers = doubtful(part.written) if part.unit else bare_numbers(part.written)
    fitted_power = any(symbol.endswith(ANY_POWER) for symbol, _ in part.unit.powers)
    if not numbers and not fitted_power and part.certainty is Certainty.KNOWN:
        raise Doubt(Cause.OTHER_KIND, part.written, [_as_typed(part, unit)], part.unit)
    ratio = unit / part.unit
    strange = any(
        symbol not in WORTH and ratio.power_of(symbol) and not Unit.of(symbol).is_coherent
        for symbol, _ in part.unit.powers
    )
    if math.isclose(ratio.size, 1, rel_tol=1e-9) and not strange:
        return relabelled(part, unit)
    options = [_as_typed(part, unit)]
    if not strange and not fitted_power and (missing := _in_si(ratio)):
        if len(numbers) == 1 and not numbers[0].in_a_sum:
            formula = with_units(part.written, {numbers[0]: missing ** (1 / numbers[0].power)})
        else:
            formula = labelled(part.written, part.unit * missing)
        options.insert(0, Option(Sense.IN_SI, formula, missing))
    about = numbers[0].tree if len(numbers) == 1 else part.written
    raise Doubt(Cause.NUMBER if numbers else Cause.NO_UNIT, about, options, part.unit)


def _in_si(unit: Unit) -> Unit | None:
    """The coherent unit of the same kind, if all of this one is known."""
    own = Unit(tuple(p for p in unit.powers if Unit.of(p[0]).is_coherent))
    rest = (unit / own).dimensions.items()
    bases = Unit.product(Unit.of(base) ** power for base, power in rest if base != "cycle")
    return simplest(own * bases) if bases.is_coherent else None


def _about_numbers(part: Meaning, numbers: list[BareNumber], unit: Unit) -> Doubt:
    plain = with_units(part.written, dict.fromkeys(numbers, Unit()))
    converted: Tree = labelled(part.written, unit)
    free = part.certainty is Certainty.FREE  # then only a number can be given a unit
    simple = len(numbers) == 1 and not numbers[0].in_a_sum and not part.unit.offset_to(unit)
    own = (unit / part.unit) ** (1 / numbers[-1].power)
    if free or (simple and len(own.powers) <= 2):
        converted = with_units(part.written, dict.fromkeys(numbers, Unit()) | {numbers[-1]: own})
    options = [Option(Sense.PLAIN, plain, part.unit), Option(Sense.AS_TYPED, converted, unit)]
    about = numbers[0].tree if len(numbers) == 1 else part.written
    return Doubt(Cause.NUMBER, about, options, part.unit)


def _reading_or_difference(part: Meaning, unit: Unit) -> Doubt:
    options = [
        Option(Sense.READING, labelled(part.written, part.unit), part.unit),
        Option(Sense.DIFFERENCE, labelled(part.written, f"Δ{part.unit}"), part.unit),
    ]
    if part.unit.factor_to(unit) != 1:
        options.append(_as_typed(part, unit))
    return Doubt(Cause.READING, part.written, options, part.unit)


def _as_typed(part: Meaning, unit: Unit) -> Option:
    return Option(Sense.AS_TYPED, labelled(part.written, unit), unit)


def _converted(part: Meaning, unit: Unit, factor: float, offset: float) -> Meaning:
    tree = part.tree if factor == 1 else call("*", factor, part.tree)
    if offset:
        tree = call("+" if offset > 0 else "-", tree, abs(offset))
    parts: dict[Source, float] = {}
    for source, moved in part.probe.parts.items():
        if source.kind == "scale" and unit.zero is not None:
            source = Source(str(unit), "scale")
        parts[source] = parts.get(source, 0) + moved * factor
    probe = Uncertain(np.float64(part.probe.value * factor + offset), parts)
    certainty = Certainty.KNOWN if unit else part.certainty
    return Meaning(part.written, tree, unit, certainty, probe, "" if unit else part.angle)


def _with_turns_settled(whole: Meaning) -> Unit:
    """2*pi*f is in rad/s, and 2*pi/omega in s. An angle times a length is a length."""
    unit, pi = whole.unit, pi_power(bare_numbers(whole.written))
    if pi == 1 and unit.dimensions == {"cycle": 1, "s": -1}:
        exchange = {"Hz": "rad/s", "kHz": "rad/ms", "rpm": "rad/min"}
        return Unit.parse(exchange.get(str(unit), str(unit)))
    radians = unit.power_of("rad")
    beside = [power for symbol, power in unit.powers if symbol != "rad"]
    is_arc = radians > 0 and any(power > 0 for power in beside)
    cancelled = beside and radians * pi < 0
    return unit.replaced("rad", Unit()) if is_arc or cancelled else unit
