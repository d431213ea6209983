"""The unit of a formula, and the conversions that its sums and functions need."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from slopewise.errors import Problem, Question
from slopewise.maths.formulas.formula import Call, Tree, call, constant_value, leaves, spell
from slopewise.maths.units.unit import Unit

ZERO_CELSIUS = 273.15
_KELVIN, _CELSIUS, _RADIAN, _DEGREE = map(Unit.parse, ("K", "°C", "rad", "°"))
_CELSIUS_SPELLINGS = {"°c", "degc", "deg c", "celsius", "*c", "oc", "° c", "℃", "ºc"}
_DEGREE_SPELLINGS = {"°", "deg", "degree", "degrees", "grad"}


class Doubt(Question):
    """A Question about one name in a formula."""

    def __init__(self, name: str, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message, option, choices)
        self.name = name


@dataclass(frozen=True)
class Typed:
    """A tree with its unit."""

    tree: Tree
    unit: Unit | None = Unit()
    """None for what involves a model's parameter, whose unit is whatever fits."""
    celsius: str = ""
    """The name of a Celsius reading that this is in proportion to."""
    maybe_angle: bool = False
    """A bare column with no unit."""
    remark: str = ""
    """What was assumed about a factor such as 1000."""
    question: str = ""
    """What a form should ask before it accepts that assumption."""
    as_read: "Typed | None" = None
    """The Celsius reading that this was turned into kelvin from."""


def is_celsius(unit: str) -> bool:
    return unit.lower() in _CELSIUS_SPELLINGS


def _in_kelvin(reading: Typed) -> Typed:
    return Typed(call("+", reading.tree, ZERO_CELSIUS), _KELVIN, as_read=reading)


def with_units(tree: Tree, names: Mapping[str, Typed], kelvin: Mapping[str, bool]) -> Typed:
    """The tree with its conversions written in. `kelvin` holds the answers about °C so far."""
    try:
        return _walk(tree, names)
    except Doubt as doubt:
        if doubt.option != "celsius" or doubt.name not in kelvin:
            raise
        reading = names[doubt.name]
        settled = _in_kelvin(reading) if kelvin[doubt.name] else replace(reading, celsius="")
        return with_units(tree, {**names, doubt.name: settled}, kelvin)


def convert(typed: Typed, wanted: str) -> Typed:
    """To the unit that the student asks for, unless the formula has plainly converted already."""
    unit = Unit.parse(wanted)
    if not typed.unit:
        return replace(typed, unit=unit)
    own = _round_factors(typed.tree)
    if not wanted:
        other = typed.unit.scaled_by(own)
        remark = (
            f"It is taken to be still in {typed.unit}. If the factor "
            f"turns it into {other}, give that as its unit."
        )
        question = f"Fill in the unit: {other} if the factor converts it, or {typed.unit} if not."
        return replace(typed, remark=remark, question=question) if other else typed
    if typed.celsius and is_celsius(str(typed.unit)) and unit == _KELVIN:
        return _in_kelvin(typed)
    factor = typed.unit.factor_to(unit)
    if factor is None or (typed.unit == _KELVIN and is_celsius(wanted)):
        raise Problem(
            f"The formula gives {typed.unit}, which cannot be turned into {wanted}.{_hint([typed])}"
        )
    if factor != 1 and math.isclose(own, factor):
        remark = f"The factor in the formula is taken as the change from {typed.unit} to {wanted}."
        return replace(typed, unit=unit, remark=remark)
    return replace(typed, tree=_scaled(typed.tree, factor), unit=unit)


def _hint(parts: list[Typed]) -> str:
    numbers = (leaf for part in parts for leaf in leaves(part.tree) if not isinstance(leaf, str))
    if any(number > 4 or number % 1 for number in numbers if number != math.pi):
        return (
            " A number has no unit: write g, c, e, h, k or R, or a constant of your own, instead."
        )
    return ""


def _walk(tree: Tree, names: Mapping[str, Typed]) -> Typed:
    if not isinstance(tree, Call):
        return names.get(tree, Typed(tree, None)) if isinstance(tree, str) else Typed(tree)
    function = tree.function
    parts = [_walk(argument, names) for argument in tree.arguments]
    first = parts[0]
    if function in ("+", "-", "mean"):
        return _sum(function, parts)
    if function in ("*", "/"):
        return _product(function, *parts)
    if function in ("neg", "abs"):
        return Typed(call(function, first.tree), first.unit, first.celsius)
    if function in ("^", "sqrt", "ln", "log10", "log2"):
        _refuse_celsius(first)
    if function in ("^", "sqrt"):
        trees = [first.tree, *(_pure(part) for part in parts[1:])]
        power = constant_value(trees[1]) if function == "^" else 0.5
        if power is None or first.unit is None or abs(power) > 99:
            return Typed(call(function, _pure(first), *trees[1:]), first.unit and None)
        return Typed(call(function, *trees), first.unit ** Fraction(power).limit_denominator(12))
    if function in ("sin", "cos", "tan"):
        return Typed(call(function, _in_radians(first)))
    if function in ("radians", "degrees"):
        return Typed(call(function, first.tree), _RADIAN if function == "radians" else _DEGREE)
    angle = function in ("asin", "acos", "atan")
    return Typed(call(function, _pure(first)), _RADIAN if angle else Unit())


def _sum(function: str, parts: list[Typed]) -> Typed:
    shift = next((v for part in parts if (v := constant_value(part.tree)) is not None), 0)
    if shift:  # in T - 20 and T + 273, the number is meant for T as it was read
        parts = [part.as_read or part for part in parts]
    scales = [bool(part.celsius) and is_celsius(str(part.unit)) for part in parts]
    if 273 <= shift <= 273.2 and function != "mean":
        tree = call(function, *(part.tree for part in parts))
        if function == "+" and any(scales):
            return Typed(tree, _KELVIN)
        if function == "-" and parts[0].unit == _KELVIN:
            return Typed(tree, _CELSIUS)
    if function != "+" and any(scales) and any(part.unit == _KELVIN for part in parts):
        parts = [_in_kelvin(p) if scale else p for p, scale in zip(parts, scales, strict=True)]
    if any(part.unit == Unit() for part in parts):
        parts = [p if (pure := _pure(p)) is p.tree else Typed(pure) for p in parts]
    unit = next((part.unit for part in parts if part.unit), parts[0].unit and parts[-1].unit)
    trees = []
    for part in parts:
        factor = part.unit.factor_to(unit) if part.unit and unit else 1.0
        if factor is None:
            raise Problem(
                f"A quantity in {part.unit} cannot be combined with one in {unit}.{_hint(parts)}"
            )
        trees.append(_scaled(part.tree, factor))
    # A difference of temperatures, or one with a parameter added, is the same on either scale.
    absolute = function != "-" and all(part.unit is not None for part in parts)
    return Typed(call(function, *trees), unit, max(part.celsius for part in parts) * absolute)


def _product(function: str, left: Typed, right: Typed) -> Typed:
    if function == "/":
        _refuse_celsius(right)
        if right.unit == _KELVIN:
            _refuse_celsius(left)
    tree = call(function, left.tree, right.tree)
    if left.unit is None or right.unit is None:
        return Typed(tree, None, left.celsius or right.celsius)
    unit = left.unit * right.unit if function == "*" else left.unit / right.unit
    if _converts_angle(tree) and not (_converts_angle(left.tree) or _converts_angle(right.tree)):
        unit = _RADIAN if str(unit) in _DEGREE_SPELLINGS else _DEGREE if unit == _RADIAN else unit
    return Typed(tree, unit, left.celsius or right.celsius)


def _converts_angle(tree: Tree) -> bool:
    """As in theta*pi/180, which must not be converted a second time."""
    numbers = {leaf for leaf in leaves(tree) if not isinstance(leaf, str)}
    return bool(numbers & {180, 360}) and any(abs(n - math.pi) < 0.002 for n in numbers)


def _in_radians(angle: Typed) -> Tree:
    if angle.maybe_angle:
        name = str(angle.tree)
        choices = {"°": "Degrees", "rad": "Radians"}
        raise Doubt(name, f"Is {name} in degrees or in radians?", "angle", choices)
    if str(angle.unit).lower() in _DEGREE_SPELLINGS:
        return call("radians", angle.tree)
    return _scaled(angle.tree, 1e-3) if str(angle.unit) == "mrad" else _pure(angle)


def _refuse_celsius(part: Typed) -> None:
    if name := part.celsius:
        raise Doubt(
            name,
            f"{name} is in °C, and this formula gives another answer in kelvin. Which is meant?",
            "celsius",
            {"kelvin": f"Kelvin: {spell(name)} + 273.15", "typed": "°C, as typed"},
        )


def _pure(part: Typed) -> Tree:
    """As a pure number, if its units cancel, as eV/J do. Otherwise as it stands."""
    if not part.unit or len(part.unit.powers) < 2:
        return part.tree
    return _scaled(part.tree, part.unit.factor_to(Unit()) or 1.0)


def _scaled(tree: Tree, factor: float) -> Tree:
    return tree if factor == 1 else call("*", factor, tree)


def _round_factors(tree: Tree) -> float:
    """The product of the factors such as 1000 and 60 that stand in a product."""
    if not isinstance(tree, Call) or constant_value(tree) is not None:
        value = abs(constant_value(tree) or 1.0)
        ten = abs(math.log10(value) - round(math.log10(value))) < 1e-12
        return value if ten or value in (60, 3600) else 1.0
    first = _round_factors(tree.arguments[0])
    if tree.function in ("*", "/"):
        return first * _round_factors(tree.arguments[1]) ** (1 if tree.function == "*" else -1)
    power = constant_value(tree.arguments[1]) if tree.function == "^" else None
    if power is not None and abs(power * math.log10(first or 1)) < 100:
        return float(first**power)
    return first if tree.function in ("neg", "abs", "+", "-") else 1.0
