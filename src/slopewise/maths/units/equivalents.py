"""Other units for the same quantity: the simplest that is worth the same, and everyday ones."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations

from slopewise.maths.units.table import EVERYDAY, WORTH
from slopewise.maths.units.unit import Unit

_USUAL = ("s", "m", "g", "K", "mol", "L", "N", "J", "W", "Pa", "V", "A", "Ω", "C", "F", "H", "T")
_IDIOMS = ("J s", "Pa s", "N/m", "J/K", "Ω m", "m/s", "m/s²", "C/kg", "J/mol", "N s", "s⁻¹", "kg⁻¹")
_COMPOUND = ("km/h", "mph", "g/cm³", "N/m", "J", "N", "Ω", "Ω m", "W", "Pa", "mol/L")
_IN_MANUALS = (
    "mol/L", "mL", "cm", "g", "g/mol", "g/mL", "J/(g K)", "kJ/mol", "L/mol", "L/(mol cm)",
)  # fmt: skip
_MOST_SYMBOLS = 7


@lru_cache(maxsize=256)
def simplest(unit: Unit, *, keep_ratio: bool = False) -> Unit:
    """Return the shortest unit that is worth exactly the same, such as J s for V C/Hz.

    A ratio of two symbols says more as it stands, and is mostly kept. But V/mA becomes kΩ, unless
    `keep_ratio` is set, as it is for a slope.
    """
    if unit == Unit.of("Hz") ** -1:
        return Unit.of("s")
    if not 2 <= len(unit.powers) <= _MOST_SYMBOLS:
        return unit
    is_ratio = len(unit.powers) == 2 and unit.powers[0][1] * unit.powers[1][1] < 0
    if is_ratio and unit != Unit.parse("kg/s²"):
        if _is_same(unit, Unit()):
            return Unit()
        named = None if keep_ratio else _shorter(unit, whole=True)
        return named if named and str(named).endswith(("Ω", "F", "H")) else unit
    for count in range(len(unit.powers), 1, -1):
        for group in map(Unit, combinations(unit.powers, count)):
            shorter = _shorter(group, whole=count == len(unit.powers))
            if shorter is not None:
                rest = unit / group
                return simplest(shorter * rest) if rest else shorter
    return unit


def with_kinds_cancelled(unit: Unit) -> Unit:
    """Cancel symbols of the same kind if at most one symbol is left: J m/nm becomes J.

    V/mV becomes no unit, but a share such as mg/kg is kept. The new unit may differ in size, so
    values must be converted to it.
    """
    fraction = simplest(unit)
    kinds = {base for symbol, _ in fraction.powers for base in Unit.of(symbol).dimensions}
    is_share = len(fraction.powers) == 2 and kinds in ({"kg"}, {"m"}, {"mol"})  # such as mg/kg
    if len(fraction.powers) < 2 or is_share:
        return unit
    for left in (Unit(), *(Unit.of(symbol) for symbol, power in unit.powers if power == 1)):
        if not (unit / left).dimensions.keys() - {"cycle"}:
            return left
    return unit


def usual_units_of(kind: Unit) -> list[Unit]:
    """Return the units, such as g/mL, in which a lab manual might give a number of this kind."""
    return [unit for unit in map(Unit.parse, _IN_MANUALS) if unit.factor_to(kind)]


def everyday_others(unit: Unit) -> Iterator[Unit]:
    """Yield the units that a student might convert `unit` to by hand, the likeliest first."""
    symbols = [symbol for symbol, _ in unit.powers[:_MOST_SYMBOLS] if symbol in WORTH]
    in_si = {s: next((u for u in _like(s) if u.is_coherent), Unit.of(s)) for s in symbols}
    yield _exchanged(unit, {s: in_si[s] for s in symbols if WORTH[s].size != 1})
    for symbol in symbols:
        yield from (_exchanged(unit, {symbol: other}) for other in _like(symbol))
    yield from (other for other in map(Unit.parse, _COMPOUND) if unit.factor_to(other))


def _exchanged(unit: Unit, others: dict[str, Unit]) -> Unit:
    return Unit.product(others.get(s, Unit.of(s)) ** power for s, power in unit.powers)


def _like(symbol: str) -> list[Unit]:
    dimensions = WORTH[symbol].dimensions
    alike = [Unit.of(s) for s in EVERYDAY if s != symbol and WORTH[s].dimensions == dimensions]
    if symbol in ("L", "mL", "μL"):
        alike.append(Unit.parse("m³"))
    if symbol in ("rpm", "Hz"):
        alike.append(Unit.parse("rad/s"))
    return alike if dimensions else [Unit(), *alike]


def _shorter(group: Unit, *, whole: bool) -> Unit | None:
    if {symbol for symbol, _ in group.powers} == {"N", "m"}:  # a torque is no energy
        return None
    for candidate in _candidates():
        fewer = len(candidate.powers) < len(group.powers)
        if (fewer or str(candidate) == "N/m") and _is_same(group, candidate):
            return candidate if whole or len(candidate.powers) < 2 else None
    return None


@cache
def _candidates() -> list[Unit]:
    prefixed = [p + s for p in ("", "m", "k", "μ", "n", "M") for s in _USUAL if p + s in WORTH]
    prefixed = [*(symbol for symbol in prefixed if symbol != "ks"), "GPa"]
    return [Unit(), *map(Unit.of, prefixed), *map(Unit.parse, _IDIOMS)]


def _is_same(one: Unit, other: Unit) -> bool:
    """Whether two units are worth the same. `one` may drop cycles, as in s Hz, but not radians."""
    if not math.isclose(one.size, other.size, rel_tol=1e-12):
        return False
    return {base: n for base, n in one.dimensions.items() if base != "cycle"} == other.dimensions
