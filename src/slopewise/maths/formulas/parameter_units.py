"""The units that a model's parameters must have for it to come out in the unit of y.

Each sum and each function gives an equation between units. They are solved with the algebra of
`Unit` itself, in which a parameter stands as a symbol until an equation gives its unit.
"""

from collections.abc import Collection, Mapping
from fractions import Fraction

from slopewise.maths.formulas.bare_numbers import bare_numbers, fixed_power, is_bare, pi_power
from slopewise.maths.formulas.conversion import MISSING, check_for_conversion
from slopewise.maths.formulas.dimensions import DEGREE, RADIAN, TRIGONOMETRIC, Interpreter
from slopewise.maths.formulas.tree import Call, Tree, calls, names_in
from slopewise.maths.formulas.unit_info import Certainty, UnitInfo
from slopewise.maths.units.equivalents import simplest, with_kinds_cancelled
from slopewise.maths.units.unit import Unit

_UNSOLVED = "\0"
"""The first character of a symbol that stands for a unit yet to be found."""
_PRIME = 9973
"""A fitted exponent stands in as a fraction with this denominator, which no real one has."""


def interpret_model(
    tree: Tree,
    names: Mapping[str, UnitInfo],
    parameters: Collection[str],
    y: UnitInfo,
    in_kelvin: Mapping[str, bool],
) -> tuple[Tree, dict[str, UnitInfo]]:
    """Return the model's tree with its conversions put in, and the unit of each parameter.

    For a*x + b with x in s and y in m, a is in m/s and b in m. Raises a Doubt if the model could be
    meant in several ways.
    """
    free = {name: UnitInfo(name, name, certainty=Certainty.FREE) for name in parameters}
    first_look = Interpreter({**names, **free}, in_kelvin, parameters)
    whole = first_look.unit_info(tree)
    if not y.unit.is_dimensionless:  # as in 100*g*x^2/2, for y in cm and g in m/s²
        check_for_conversion(whole, y.unit**-1)
    used = [y, *(names[name] for name in names_in(tree) if name in names)]
    certainty = max(unit_info.certainty for unit_info in used)
    units = _Equations(first_look, parameters).solve(whole.written, y)
    found = {
        name: UnitInfo(name, name, unit, certainty)
        for name, unit in units.items()
        if unit is not None
    }
    second_look = Interpreter({**names, **free, **found}, in_kelvin, parameters)
    whole = second_look.unit_info(whole.written)
    if y.unit and y.certainty < Certainty.UNKNOWN:
        whole = second_look.converted(_as_y(whole, y), y.unit)
    rest = Unit() if all(unit_info.unit.is_coherent for unit_info in used) else MISSING
    unknown = {name: UnitInfo(name, name, rest, Certainty.UNKNOWN) for name in parameters}
    return whole.tree, unknown | found


def _as_y(whole: UnitInfo, y: UnitInfo) -> UnitInfo:
    """Mark a model as a temperature, or as a difference of two, to match y."""
    return whole if y.is_absolute is None else whole.as_temperature(difference=not y.is_absolute)


class _Equations:
    def __init__(self, interpreter: Interpreter, parameters: Collection[str]) -> None:
        self._interpreter, self._parameters = interpreter, parameters
        self._firm: list[Unit] = []
        """Each of these units must cancel to a plain number."""
        self._weak: list[Unit] = []
        """Each of these units cancels too, unless the firm ones have left nothing to choose."""
        self._exponents: dict[Tree, Fraction] = {}

    def solve(self, tree: Tree, y: UnitInfo) -> dict[str, Unit | None]:
        """Return each parameter's unit, or None for one whose unit the model does not settle."""
        terms = [self._unit(term) for term in _terms(tree) if not is_bare(term)]
        if y.unit:
            outermost = [term / y.unit for term in terms]
        else:  # its terms agree, in whatever unit they have
            outermost = [term / terms[0] for term in terms] + terms
        units = {name: Unit.of(_UNSOLVED + name) for name in self._parameters}
        equations = [*self._firm, *self._weak, *outermost]
        while equations:
            equation = equations.pop(0)
            if unsolved := _unsolved(equation):
                symbol = unsolved[0]
                unit = equation.replaced(symbol, Unit()) ** (-1 / equation.power_of(symbol))
                equations = [other.replaced(symbol, unit) for other in equations]
                units = {name: other.replaced(symbol, unit) for name, other in units.items()}
        return {name: self._readable(name, unit, tree) for name, unit in units.items()}

    def _unit(self, tree: Tree) -> Unit:
        """Return the tree's unit in terms of the parameters', and note the equations it implies."""
        if is_bare(tree):
            constant = any(number.may_have_a_unit for number in bare_numbers(tree))
            return Unit.of(f"{_UNSOLVED * 2}{len(self._firm)} {tree}") if constant else Unit()
        if not set(names_in(tree)) & set(self._parameters) and not _has_constant(tree):
            return self._interpreter.unit_info(tree).unit
        if not isinstance(tree, Call):
            return Unit.of(f"{_UNSOLVED}{tree}")
        if tree.function in ("+", "-", "mean"):
            return self._of_sum(tree)
        first, *rest = map(self._unit, tree.arguments)
        if tree.function in ("*", "/"):
            return first * rest[0] if tree.function == "*" else first / rest[0]
        if tree.function in ("neg", "abs"):
            return first
        if tree.function in ("^", "sqrt"):
            self._weak[:0] = rest
            return first ** self._power(tree, first)
        if tree.function == "in":
            unit = self._interpreter.unit_info(tree).unit
            self._firm.append(first / unit)
            return unit
        self._weak.insert(0, first / DEGREE if tree.function == "radians" else first)
        return self._interpreter.unit_info(tree).unit if tree.function != "exp" else Unit()

    def _of_sum(self, tree: Call) -> Unit:
        units = [self._unit(term) for term in tree.arguments if not is_bare(term)]
        lead = max(units, key=lambda unit: bool(_unsolved(unit)))
        self._firm += [unit / lead for unit in units]
        if len(units) < len(tree.arguments):
            self._weak.append(lead)
        return lead

    def _power(self, tree: Call, base: Unit) -> Fraction:
        if (power := fixed_power(tree)) is not None:
            return power
        self._weak.append(base)
        stand_in = Fraction(_PRIME + 1 + len(self._exponents), _PRIME)
        return self._exponents.setdefault(tree.arguments[1], stand_in)

    def _readable(self, name: str, unit: Unit, tree: Tree) -> Unit | None:
        fitted = Unit(tuple(p for p in unit.powers if p[1].denominator > 12))
        if _unsolved(unit):
            return None
        if fitted:
            simple = all(isinstance(exponent, str) for exponent in self._exponents)
            simple = simple and all(p.denominator == _PRIME for _, p in fitted.powers)
            return self._with_fitted_power(unit) if simple and len(self._exponents) == 1 else None
        unit = simplest(with_kinds_cancelled(unit))
        return RADIAN * unit if _turns_radians(name, unit, tree) else unit

    def _with_fitted_power(self, unit: Unit) -> Unit:
        """Write the fitted exponent's stand-in as ⁿ, giving s/cmⁿ for the A of A*x^n."""
        (stand_in,) = self._exponents.values()
        whole, raised = Unit(), Unit()
        for symbol, power in unit.powers:
            count = round((power - round(power)) * _PRIME)
            whole *= Unit.of(symbol) ** (power - count * stand_in)
            raised *= Unit.of(symbol) ** count
        return whole * raised.to_any_power()


def _terms(tree: Tree) -> list[Tree]:
    if isinstance(tree, Call) and tree.function in ("+", "-"):
        return [term for argument in tree.arguments for term in _terms(argument)]
    return [tree]


def _unsolved(unit: Unit) -> list[str]:
    """Return the unsolved symbols in a unit: parameters first, then numbers that may have one."""
    return sorted(
        (s for s, _ in unit.powers if s[0] == _UNSOLVED), key=lambda s: s.count(_UNSOLVED)
    )


def _has_constant(tree: Tree) -> bool:
    return any(number.may_have_a_unit for number in bare_numbers(tree))


def _turns_radians(name: str, unit: Unit, tree: Tree) -> bool:
    """Whether this is the phi or the omega of sin(omega*x + phi)."""
    if any(power > 0 for _, power in unit.powers) or "rad" in unit.dimensions:
        return False
    for wave in calls(tree, *TRIGONOMETRIC):
        for term in _terms(wave.arguments[0]):
            if term == name:
                return not unit
            if isinstance(term, Call) and term.function == "*" and name in term.arguments:
                return bool(unit) and not pi_power(bare_numbers(term))
    return False
