"""The unit of a sum, a difference or a mean, whose terms are brought to one unit."""

from collections.abc import Collection, Iterator

from slopewise.maths.formulas.bare_numbers import bare_numbers, doubtful, is_bare, pi_power
from slopewise.maths.formulas.conversion import check_for_conversion, in_unit
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense, inside
from slopewise.maths.formulas.logarithms import with_units_cancelled
from slopewise.maths.formulas.tree import Call, labelled, names_in
from slopewise.maths.formulas.unit_info import (
    DIFFERENCE,
    UNSURE,
    Added,
    Certainty,
    UnitInfo,
    operated,
)
from slopewise.maths.uncertainty.uncertain import SourceKind
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace

_SHIFTS = (("°C", 273, 273.2, "K"), ("°F", 459.6, 460, "°R"))
"""Each entry is a scale, the least and most written for its zero, and its absolute scale."""


def unit_info_of_sum(node: Call, terms: list[UnitInfo], parameters: Collection[str]) -> UnitInfo:
    """Bring the terms of a sum, difference or mean to one unit, and return the whole in it.

    `parameters` names a model's parameters. Raises a Doubt if a term could be meant in several
    ways.
    """
    if shifted := _change_of_scale(node, terms):
        return shifted
    if any(term.written == 1 for term in terms):
        terms = [_as_share(term) for term in terms]
    unit = _common_unit(node, terms)
    converted = []
    for position, term in enumerate(terms):
        if node.function == "+" and term.unit.offset_to(unit) and term.is_absolute:
            term = _added_temperature(term)
        with inside(node, position):
            takes_it = _takes_any_unit(term)
            converted.append(replace(term, unit=unit) if takes_it else in_unit(term, unit))
    whole = operated(node.function, converted, unit)
    if node.function == "-" and node.arguments[1] == 0:
        whole = replace(whole, tree=converted[0].tree)
    if angles := [term.angle for term in terms if term.angle and not unit]:
        whole = replace(whole, angle=angles[0])
    whole = replace(whole, added=(*whole.added, *_added(whole, terms)))
    return _as_temperature(with_units_cancelled(whole), node, converted, parameters)


def _added_temperature(term: UnitInfo) -> UnitInfo:
    """Allow that an added temperature on another scale is a difference, as two are seldom added."""
    if not names_in(term.written):
        return term.as_temperature(difference=True)
    answered = isinstance(term.written, Call) and term.written.function == "in"
    return term if answered else term.with_parts({UNSURE: 1})


def _as_share(term: UnitInfo) -> UnitInfo:
    """Take T/273 in 1 + T/273 as a plain number, since the 273 has the unit that makes it one."""
    if term.unit.is_dimensionless or not doubtful(term.written):
        return term
    certainty = max(term.certainty, Certainty.UNLABELLED)
    return replace(term.with_parts({}), unit=Unit(), certainty=certainty)


def _added(whole: UnitInfo, terms: list[UnitInfo]) -> Iterator[Added]:
    """Yield the added numbers that may be in another unit than the other terms.

    These are any but a simple one, and the 5 of 5 - V where V is 500 mV.
    """
    if not isinstance(whole.written, Call) or whole.unit.is_dimensionless or whole.unit.zero:
        return
    for position, term in enumerate(terms):
        goes_negative = not position and whole.written.function == "-" and whole.probe.value < 0
        if is_bare(term.written) and (doubtful(term.written) or goes_negative):
            yield Added(whole.written, position, whole.unit)


def _takes_any_unit(term: UnitInfo) -> bool:
    """Whether a term takes the unit of the others, as the 2 of L + 2 and unlabelled names do."""
    return is_bare(term.written) or (not term.unit and term.certainty > Certainty.KNOWN)


def _common_unit(node: Call, terms: list[UnitInfo]) -> Unit:
    """Choose the unit of a sum, which is usually that of the first term whose unit is surest."""
    candidates = [i for i, term in enumerate(terms) if not _takes_any_unit(term)]
    if not candidates:
        return Unit()
    position = min(
        candidates,
        key=lambda i: (terms[i].certainty >= Certainty.UNKNOWN, bool(doubtful(terms[i].written))),
    )
    lead, unit = terms[position], terms[position].unit
    if any(terms[i].unit != unit for i in candidates) and lead.certainty < Certainty.UNKNOWN:
        with inside(node, position):
            check_for_conversion(lead)
    if not unit or not unit.is_dimensionless or unit.size == 1:
        return unit
    bare = [i for i, term in enumerate(terms) if is_bare(term.written)]
    if unit.dimensions == {"rad": 1} and len(unit.powers) == 1:
        in_radians = any(pi_power(bare_numbers(terms[i].written)) for i in bare)
        return Unit.of("rad") if in_radians else unit
    if any(not term.unit for term in terms) and (len(unit.powers) > 1 or unit.dimensions):
        return Unit()  # 1 + x/L, with x in mm and L in cm
    for i in (i for i in bare if terms[i].written == 1):
        if doubtful(lead.written):
            return Unit()
        senses = (Sense.WHOLE, Unit()), (Sense.AS_TYPED, unit)
        options = [Option(s, node.with_argument(i, labelled(1.0, u)), u) for s, u in senses]
        raise Doubt(Cause.ONE, node, options, unit)
    return unit


def _change_of_scale(node: Call, terms: list[UnitInfo]) -> UnitInfo | None:
    """Return T + 273.15 or T - 273.15 on its new scale, or None for any other kind of sum."""
    numbers = [term for term in terms if is_bare(term.written)]
    others = [term for term in terms if not is_bare(term.written)]
    if node.function == "mean" or len(numbers) != 1:
        return None
    for scale, least, most, absolute in _SHIFTS:
        if not least <= numbers[0].probe.value <= most:
            continue
        old, new = (scale, absolute) if node.function == "+" else (absolute, scale)
        unit = others[0].unit
        fits = str(unit) in (old, old.lstrip("°")) or (not unit and _takes_any_unit(others[0]))
        if fits and (node.function == "+" or others[0] is terms[0]):
            whole = operated(node.function, terms, Unit.of(new))
            if whole.certainty is Certainty.UNLABELLED:
                whole = replace(whole, certainty=Certainty.KNOWN)
            return whole.as_temperature(difference=False)
    return None


def _as_temperature(
    whole: UnitInfo, node: Call, terms: list[UnitInfo], parameters: Collection[str]
) -> UnitInfo:
    """Mark a sum with temperatures in it as a difference, or as unsure, where that applies.

    T - 21 may be a difference or a corrected temperature. So may T + b, with b to be fitted.
    """
    readings = [
        t for t in terms if any(source.kind == SourceKind.SCALE for source in t.probe.parts)
    ]
    if not readings or (whole.unit.zero is None and not whole.shifted_scale):
        return whole
    for term in terms:
        names = set(names_in(term.written))
        is_offset = names <= set(parameters) and (names or node.function == "-")
        unlabelled = _takes_any_unit(term) and node.function == "-"
        if (
            term not in readings
            and (unlabelled or is_offset)
            and DIFFERENCE not in term.probe.parts
        ):
            return whole.with_parts(whole.parts_except(SourceKind.SCALE) | {UNSURE: 1})
    if len(readings) > 1 and not any(
        source.kind == SourceKind.SCALE for source in whole.probe.parts
    ):
        return whole.with_parts(dict(whole.probe.parts) | {DIFFERENCE: 1})
    return whole
