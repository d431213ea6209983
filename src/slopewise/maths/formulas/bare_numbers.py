"""The numbers without a unit that scale a formula, and what each of them may be standing for.

Nothing here decides a value. It decides whether there is anything to ask.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from slopewise.maths.formulas.functions import FROM_A_FIT
from slopewise.maths.formulas.tree import Call, Tree, calls, constant_value, labelled, names_in
from slopewise.maths.units.equivalents import everyday_others
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace

_ROUNDING = 0.006
"""The relative tolerance within which 57.3, 133 and 1.6e-19 match the factors they stand for."""
_MATHEMATICAL = (math.log(2), math.log(10), math.sqrt(2), 4 * math.pi**2)
_FAMILIAR = (9.81, 981, 8.314, 0.0821, 1.987, 4.184, 22.41)
"""Well-known constants that have a unit and are of an everyday size, such as g and R."""
_SCALED_BY: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(["neg", "abs", "where", "diff", "first", "last", "min", "max"], (1,)),
    **dict.fromkeys(["sum", "sd"], (1,)),
    **dict.fromkeys(["*", "integral", "area", "peak_area"], (1, 1)),
    **dict.fromkeys(["/", "derivative"], (1, -1)),
    **dict.fromkeys(["steepest", "peak", "trough"], (0, 1)),
    "meets": (0, 0, 1),
}


class BareNumber(Struct, frozen=True):
    """A number without a unit that multiplies or divides a formula, as the 100 of L/100 does."""

    tree: Tree
    """The number as it was written, which may be an expression such as 10^-3."""
    value: float
    power: Fraction
    """The power with which it scales the formula. The 10 of (t/10)^2 has the power −2."""
    in_a_sum: bool
    """Whether the number scales only one term of a sum, as the 2 of a + 2*b does."""

    @property
    def effect(self) -> float:
        """The natural logarithm of the factor by which this number multiplies the formula."""
        return math.log(self.value) * float(self.power)

    @property
    def is_pi(self) -> bool:
        """Whether the number is π or 2π, exactly or written out as 3.14 or 6.28."""
        return self._is_about(math.pi) or self._is_about(math.tau)

    def _is_about(self, exact: float) -> bool:
        return math.isclose(self.value, exact, rel_tol=6e-4)

    @property
    def is_simple(self) -> bool:
        """Whether it is π or the like, a whole number below 10, or a few halves or quarters."""
        ratio = Fraction(self.value)
        known = self.is_pi or any(map(self._is_about, _MATHEMATICAL))
        return known or (ratio.numerator < 10 and ratio.denominator in (1, 2, 4))

    @property
    def is_power_of_ten(self) -> bool:
        return math.isclose(10 ** round(math.log10(self.value)), self.value)

    @property
    def may_have_a_unit(self) -> bool:
        """Whether it looks like a physical constant, such as 9.81 or 6.63e-34.

        Any number from 1000 up or from 0.001 down counts, since a factor that only tidies an axis
        changes the unit too.
        """
        familiar = any(math.isclose(self.value, known, rel_tol=_ROUNDING) for known in _FAMILIAR)
        return familiar or not 1e-3 < self.value < 1e3


def is_bare(tree: Tree) -> bool:
    """Whether the tree is made of plain numbers only, with no name, unit or value from a fit."""
    return not names_in(tree) and not calls(tree, "in", *FROM_A_FIT)


def bare_numbers(tree: Tree) -> list[BareNumber]:
    """Return the numbers that scale a formula, such as the 2 and the 100 of 2*L/100.

    Exponents, numbers that are added, and numbers inside a function such as sin are left out.
    """
    found: list[BareNumber] = []

    def note(number: BareNumber) -> Tree:
        found.append(number)
        return number.tree

    _rebuilt(tree, note, Fraction(1), in_a_sum=False)
    return found


def doubtful(tree: Tree, factor: float | None = None) -> list[BareNumber]:
    """Return the numbers in a formula that may be conversions of units, as in L/100.

    Simple numbers count only if together they make the conversion's `factor`, as 5/9 can.
    """
    numbers = bare_numbers(tree)
    if turn := half_turn(numbers):
        numbers.remove(turn)
    if found := [number for number in numbers if not number.is_simple]:
        return found
    whole = [number for number in numbers if not number.is_pi]
    return whole if factor and whole and makes(whole, factor) else []


def pi_power(numbers: Sequence[BareNumber]) -> Fraction:
    """Return the net power of π among the numbers: 1 for 2*pi*f, and −1 for omega/(2*pi)."""
    return sum((number.power for number in numbers if number.is_pi), Fraction())


def half_turn(numbers: Sequence[BareNumber]) -> BareNumber | None:
    """Return the 180 of pi/180 or 180/pi, or the 360 of 2*pi/360, or None if there is none."""
    pi = pi_power(numbers)
    return next((n for n in numbers if n.value in (180, 360) and n.power * pi < 0), None)


def with_units(tree: Tree, units: dict[BareNumber, Unit]) -> Tree:
    """Return the tree with these numbers labelled by their units, as in L/100[cm/m]."""

    def label(number: BareNumber) -> Tree:
        return labelled(number.tree, units[number]) if number in units else number.tree

    return _rebuilt(tree, label, Fraction(1), in_a_sum=False)


def apparent_conversion(tree: Tree, unit: Unit) -> tuple[list[BareNumber], Unit] | None:
    """Return the numbers that look like a conversion from `unit`, and the unit they lead to.

    For L/100 in cm, these are the 100 and m. The result is None if no numbers look like one.
    """
    every = [number for number in bare_numbers(tree) if not number.is_pi]
    suspects = doubtful(tree)
    groups = [suspects, *([number] for number in suspects)] if suspects else [every]
    if suspects and "cycle" in unit.dimensions:  # as in n*pi/30
        groups.append(bare_numbers(tree))
    if not unit or (not suspects and len(every) < 2):
        return None
    for group in groups:
        for other, factor, is_length in _conversions(unit):
            # d/2000 turns a diameter in mm into a radius in m.
            halved = is_length and len(group) == 1 and group[0].value >= 100
            shares = (1, 2 ** -abs(float(group[0].power))) if halved else (1,)
            if any(makes(group, factor * share) for share in shares):
                return group, other
    return None


@lru_cache(maxsize=64)
def _conversions(unit: Unit) -> list[tuple[Unit, float, bool]]:
    found = []
    for other in everyday_others(unit):
        factor = (unit / other).size * math.tau ** float(unit.turns_to(other))
        if 0 < factor < math.inf and not math.isclose(factor, 1, rel_tol=0.1):
            found.append((other, factor, set(unit.dimensions) == {"m"}))
    return found


def makes(numbers: Sequence[BareNumber], factor: float) -> bool:
    """Whether the numbers together multiply the formula by `factor`, to within 0.6%."""
    return abs(sum(number.effect for number in numbers) - math.log(factor)) < _ROUNDING


def _rebuilt(
    tree: Tree, change: Callable[[BareNumber], Tree], power: Fraction, *, in_a_sum: bool
) -> Tree:
    """Return the tree with each number that scales it replaced by what `change` returns."""
    if isinstance(tree, str):
        return tree
    if not isinstance(tree, Call) or (_is_one_number(tree) and is_bare(tree)):
        value = abs(constant_value(tree) or 0)
        return change(BareNumber(tree, value, power, in_a_sum)) if value else tree
    arguments = list(tree.arguments)
    if tree.function in ("+", "-", "mean"):
        scaled = [i for i, term in enumerate(arguments) if not is_bare(term)]
        powers = dict.fromkeys(scaled, Fraction(1))
        in_a_sum = in_a_sum or len(scaled) > 1
    else:
        powers = {i: own for i, own in enumerate(_powers(tree)) if own}
    for i, own in powers.items():
        arguments[i] = _rebuilt(arguments[i], change, power * own, in_a_sum=in_a_sum)
    return replace(tree, arguments=tuple(arguments))


def _is_one_number(tree: Call) -> bool:
    return tree.function in ("+", "-") or (tree.function == "^" and tree.arguments[0] == 10)


def _powers(tree: Call) -> list[Fraction]:
    """Return the power with which each argument, from the first on, scales the operation."""
    if tree.function in ("^", "sqrt"):
        return [power] if (power := fixed_power(tree)) else []
    return [Fraction(sign) for sign in _SCALED_BY.get(tree.function, ())]


def fixed_power(tree: Call) -> Fraction | None:
    """Return the exponent of a power or root as a simple fraction, or None if it is not one."""
    exponent = 0.5 if tree.function == "sqrt" else constant_value(tree.arguments[1])
    if exponent is None or abs(exponent) > 99:
        return None
    fraction = Fraction(exponent).limit_denominator(12)
    return fraction if abs(fraction - exponent) < 0.004 else None
