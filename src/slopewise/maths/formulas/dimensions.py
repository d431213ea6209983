"""Working out a formula's unit, and the conversions it needs, from the units of its names."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress

import numpy as np

from slopewise.maths.formulas.bare_numbers import (
    bare_numbers,
    doubtful,
    fixed_power,
    half_turn,
    is_bare,
    pi_power,
)
from slopewise.maths.formulas.conversion import (
    check_for_conversion,
    in_own_unit,
    in_unit,
    relabelled,
)
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense, inside
from slopewise.maths.formulas.functions import FROM_A_FIT, LOGARITHMS
from slopewise.maths.formulas.logarithms import unit_inside, unit_of_power, with_logarithm
from slopewise.maths.formulas.sums import unit_info_of_sum
from slopewise.maths.formulas.tree import (
    Call,
    Tree,
    call,
    calls,
    constant_value,
    labelled,
    names_in,
)
from slopewise.maths.formulas.unit_info import Certainty, UnitInfo, operated
from slopewise.maths.formulas.units_across_rows import unit_info_beyond_the_row
from slopewise.maths.uncertainty.uncertain import SourceKind, Uncertain
from slopewise.maths.units.unit import Unit, unit_like
from slopewise.structs import replace

RADIAN, DEGREE = Unit.of("rad"), Unit.of("°")
TRIGONOMETRIC = ("sin", "cos", "tan")
_ELEMENTARY_CHARGE = 1.602e-19


class Interpreter:
    """Works out the units of formulas in the given names. Any method may raise a Doubt."""

    def __init__(
        self,
        names: Mapping[str, UnitInfo],
        in_kelvin: Mapping[str, bool],
        parameters: Collection[str] = (),
        *,
        fit_axes: tuple[UnitInfo, UnitInfo] | None = None,
        for_summaries: "Interpreter | None" = None,
    ) -> None:
        """Take the unit of each name, and what else is known about the formulas' setting.

        `in_kelvin` holds the student's answers so far on whether a name in °C is meant in kelvin.
        `parameters` names a model's parameters, and `fit_axes` are the x and y of the fit that x_at
        and y_at use. Inside a summary such as max(…), names are looked up by `for_summaries`.
        """
        self._fit_axes, self._for_summaries = fit_axes, for_summaries
        self._names = names
        self._in_kelvin = in_kelvin
        self._parameters = set(parameters)
        self._known: dict[Tree, UnitInfo] = {}
        self._bases: list[Unit] = []

    def finished(self, tree: Tree, asked: str = "") -> UnitInfo:
        """Interpret a whole formula, in the unit that is `asked` for or else in its own."""
        whole = self.unit_info(tree)
        if not asked:
            return in_own_unit(whole)
        return self.converted(whole, unit_like(asked, whole.unit))

    def converted(self, part: UnitInfo, unit: Unit) -> UnitInfo:
        """Convert a part to `unit`, first settling whether a °C or °F in it stands for kelvin."""
        scale = part.shifted_scale
        if scale and part.unit.zero is None and not unit.power_of(scale):
            part = self._absolute(part)
        return in_unit(part, unit)

    def unit_info(self, tree: Tree) -> UnitInfo:
        """Return the unit of a formula or a part of one, with the conversions inside it put in."""
        if isinstance(tree, str):
            return self._names[tree]
        if not isinstance(tree, Call):
            return UnitInfo(tree, tree, probe=Uncertain(np.float64(tree)))
        if tree.is_summary and self._for_summaries:
            return self._for_summaries.unit_info(tree)
        if tree not in self._known:
            parts = []
            for position, argument in enumerate(tree.arguments):
                with inside(tree, position):
                    parts.append(self.unit_info(argument))
            with np.errstate(all="ignore"):
                self._known[tree] = self._of_call(tree, parts)
        return self._known[tree]

    def _of_call(self, node: Call, parts: list[UnitInfo]) -> UnitInfo:
        function = node.function
        if not node.is_arithmetic:
            return unit_info_beyond_the_row(node, parts, self._fit_axes)
        if function in ("+", "-", "mean"):
            return unit_info_of_sum(node, parts, self._parameters)
        if function in ("*", "/"):
            return self._product(node, *parts)
        if function in ("^", "sqrt"):
            return self._power(node, parts)
        with inside(node, 0):
            if function == "in":
                return self._in(node, parts[0])
            return self._function(function, parts[0])

    def _function(self, function: str, part: UnitInfo) -> UnitInfo:
        if function == "neg":
            _check_p_scale(part)
        if function in ("neg", "abs"):
            return replace(operated(function, [part], part.unit), angle=part.angle)
        if function in LOGARITHMS:
            part = self._absolute(part)
            part = _plain(part) if len(part.unit.powers) > 1 else part
            return with_logarithm(operated(function, [part], Unit()), function, part)
        if function == "exp":
            part = _as_argument(part)
            return self._undone_logarithm(operated(function, [part], Unit()), math.e, part)
        unit = RADIAN if function in ("asin", "acos", "atan", "radians") else Unit()
        if function in TRIGONOMETRIC:
            part = _in_radians(part)
        elif function not in ("radians", "degrees"):
            part = _as_argument(part)
        elif part.unit not in (Unit(), RADIAN, DEGREE) and part.unit.is_dimensionless:
            part = in_unit(part, DEGREE if function == "radians" else RADIAN)
        whole = operated(function, [part], DEGREE if function == "degrees" else unit)
        return replace(whole.with_parts({}), certainty=Certainty.KNOWN)

    def _in(self, node: Call, part: UnitInfo) -> UnitInfo:
        """Interpret (…)[unit], which converts if that is beyond doubt and otherwise only labels."""
        unit = Unit.parse(node.unit.removeprefix("Δ"))
        is_difference = node.unit.startswith("Δ")
        if is_difference:
            part = part.as_temperature(difference=True)
        whole = relabelled(part, unit)
        if part.unit and part.certainty < Certainty.UNKNOWN and part.unit != unit:
            with suppress(Doubt):
                whole = in_unit(part, unit)
        if is_difference:
            whole = whole.as_temperature(difference=True)
        return replace(whole, written=node.with_argument(0, part.written))

    def _product(self, node: Call, left: UnitInfo, right: UnitInfo) -> UnitInfo:
        sign = 1 if node.function == "*" else -1
        with inside(node, 1):
            if sign < 0 or _cancels_its_scale(right, left.unit):
                right = self._absolute(right)
        with inside(node, 0):
            if _cancels_its_scale(left, right.unit**sign):
                left = self._absolute(left)
        whole = operated(node.function, [left, right], left.unit * right.unit**sign)
        numbers = bare_numbers(whole.written)
        if (turn := half_turn(numbers)) and not (_has_turned(left) or _has_turned(right)):
            old, new = (DEGREE, RADIAN) if turn.power < 0 else (RADIAN, DEGREE)
            if whole.unit.power_of(str(old)) > 0:
                whole = replace(whole, unit=whole.unit * (new / old) ** abs(turn.power))
        if self._is_first_look():
            check_for_conversion(whole)
        for one, other in ((left, right), (right, left)):
            scaled = pi_power(numbers) or self._parameters & set(names_in(other.written))
            if one.angle and not whole.unit and not scaled:
                return replace(whole, angle=one.angle)
        return whole

    def _is_first_look(self) -> bool:
        """Whether a model's parameters have no units yet, and so could hide a conversion."""
        parameters = (self._names[name] for name in self._parameters)
        return any(parameter.certainty is Certainty.FREE for parameter in parameters)

    def _power(self, node: Call, parts: list[UnitInfo]) -> UnitInfo:
        base, exponents = parts[0], parts[1:]
        if base.written == "e" and math.isclose(base.probe.value, _ELEMENTARY_CHARGE, rel_tol=0.01):
            if exponents and is_bare(exponents[0].written):
                charge = node.with_argument(0, labelled("e", base.unit))
                euler = call("exp", exponents[0].written)
                options = [Option(Sense.CONSTANT, charge), Option(Sense.EULER, euler)]
                raise Doubt(Cause.EULER, node, options)
            if exponents:
                return self.unit_info(call("exp", exponents[0].written))
        with inside(node, 0):
            base = self._absolute(base)
        with inside(node, 1):
            exponents = [_as_argument(exponent) for exponent in exponents]
        if (power := fixed_power(node)) is not None:
            return operated(node.function, [base, *exponents], base.unit**power)
        with inside(node, 0):
            base = self._like_other_bases(_plain(base))
        whole = operated("^", [base, *exponents], base.unit.to_any_power())
        if is_bare(base.written):
            return self._undone_logarithm(whole, float(base.probe.value), exponents[0])
        return whole

    def _undone_logarithm(self, whole: UnitInfo, base: float, exponent: UnitInfo) -> UnitInfo:
        if self._parameters & set(names_in(exponent.written)):  # they take up its unit
            exponent = exponent.with_parts({})
        return unit_of_power(whole, base, exponent)

    def _like_other_bases(self, base: UnitInfo) -> UnitInfo:
        """Convert a power's base to the unit of an earlier one, so that x^n + K^n can be added."""
        for unit in self._bases:
            if base.unit.factor_to(unit):
                return in_unit(base, unit)
        self._bases.append(base.unit)
        return base

    def _absolute(self, part: UnitInfo) -> UnitInfo:
        """Prepare a part for a use in which the zero of a temperature matters, such as 1/T.

        Raises a Doubt unless the student has said whether each temperature is meant in kelvin.
        """
        readings = self._readings(part.written)
        for reading in (r for r in readings if r not in self._in_kelvin):
            options = [
                Option(Sense.KELVIN, self._settled(part.written, in_kelvin=True)),
                Option(Sense.ON_ITS_SCALE, self._settled(part.written, in_kelvin=False)),
            ]
            raise Doubt(Cause.KELVIN, reading, options, self.unit_info(reading).unit)
        if readings:
            part = self.unit_info(self._settled(part.written, in_kelvin=True))
        return part.with_parts(part.parts_except(SourceKind.SCALE, SourceKind.MARK))

    def _readings(self, tree: Tree) -> list[Tree]:
        """Return the smallest parts that are temperatures in °C or °F and that scale the tree."""
        unit_info = self.unit_info(tree)
        if not unit_info.shifted_scale:
            return []
        has_parts = isinstance(tree, Call) and tree.function not in ("in", *FROM_A_FIT)
        arguments = tree.arguments if isinstance(tree, Call) and has_parts else ()
        within = [reading for argument in arguments for reading in self._readings(argument)]
        return within or ([tree] if unit_info.unit == Unit.of(unit_info.shifted_scale) else [])

    def _settled(self, tree: Tree, *, in_kelvin: bool) -> Tree:
        """Rewrite each temperature in °C or °F as kelvin (T + 273.15) or as typed (T - 0).

        The student's answer for that name decides, or else `in_kelvin`.
        """
        readings = self._readings(tree)
        if readings == [tree]:
            if not (self._in_kelvin.get(tree, in_kelvin) if isinstance(tree, str) else in_kelvin):
                return call("-", tree, 0.0)
            is_fahrenheit = self.unit_info(tree).shifted_scale == "°F"
            return labelled(tree, "K") if is_fahrenheit else call("+", tree, 273.15)
        if not readings or not isinstance(tree, Call):
            return tree
        arguments = (self._settled(argument, in_kelvin=in_kelvin) for argument in tree.arguments)
        return replace(tree, arguments=tuple(arguments))


def _cancels_its_scale(part: UnitInfo, other: Unit) -> bool:
    """Whether a part in °C or °F meets a unit per another scale, as in R*T with R per kelvin."""
    scale = part.shifted_scale
    others = (Unit.of(symbol) for symbol, power in other.powers if power < 0 and symbol != scale)
    return bool(scale) and any(unit.zero is not None for unit in others)


def _has_turned(part: UnitInfo) -> bool:
    return not is_bare(part.written) and half_turn(bare_numbers(part.written)) is not None


def _plain(part: UnitInfo) -> UnitInfo:
    """Convert a part to a pure number if its units cancel, as eV/J do, and otherwise leave it."""
    return in_unit(part, Unit()) if part.unit and part.unit.is_dimensionless else part


def _as_argument(part: UnitInfo) -> UnitInfo:
    """Make a part a pure number where possible, as the argument of exp or the like must be.

    In e*V/(k*300), the unit that is left over may be that of the number.
    """
    return in_unit(part, Unit()) if part.unit and doubtful(part.written) else _plain(part)


def _check_p_scale(part: UnitInfo) -> None:
    """Raise a Doubt for -log10(c) with c in mM or the like, since a pH is of c in mol/L."""
    tree, molar = part.written, Unit.of("M")
    if isinstance(tree, Call) and tree.function == "log10":
        unit = unit_inside(part, "log10")
        if unit.factor_to(molar) not in (None, 1) and not calls(tree, "in"):
            options = [
                Option(Sense.IN_UNIT, call("log10", labelled(tree.arguments[0], one)), one)
                for one in (molar, unit)
            ]
            raise Doubt(Cause.LOGARITHM, tree.arguments[0], options, unit)


def _in_radians(angle: UnitInfo) -> UnitInfo:
    number = constant_value(angle.written) if is_bare(angle.written) else None
    if angle.angle or (number and not pi_power(bare_numbers(angle.written))):
        senses = (Sense.DEGREES, DEGREE), (Sense.RADIANS, RADIAN)
        options = [Option(sense, labelled(angle.written, unit), unit) for sense, unit in senses]
        raise Doubt(Cause.ANGLE, angle.angle or angle.written, options)
    if not angle.unit or not angle.unit.is_dimensionless:
        return _as_argument(angle)
    if angle.unit == DEGREE and not doubtful(angle.written, math.pi / 180):
        return replace(angle, tree=call("radians", angle.tree), unit=RADIAN)
    return in_unit(angle, RADIAN if "rad" in angle.unit.dimensions else Unit())
