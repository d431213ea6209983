"""The units that a model's parameters must have for it to come out in the unit of y."""

from collections.abc import Mapping
from fractions import Fraction

from slopewise.maths.formulas.formula import Call, Tree, constant_value, names_in
from slopewise.maths.units.unit import Unit

_SAME = ("+", "-", "neg", "abs", "mean")


def parameter_units(tree: Tree, known: Mapping[str, Unit], whole: Unit) -> dict[str, Unit]:
    """Those that the formula settles, beside the `known` ones. In A*x^n, A is not settled."""
    units = dict(known)
    for _ in names_in(tree):
        settled = len(units)
        _impose(tree, whole, units)
        if len(units) == settled:
            break
    return units


def _unit(node: Tree, units: Mapping[str, Unit]) -> Unit | None:
    if not isinstance(node, Call):
        return units.get(node) if isinstance(node, str) else Unit()
    first, *rest = (_unit(part, units) for part in node.arguments)
    if node.function in _SAME:
        return max((unit for unit in (first, *rest) if unit is not None), key=bool, default=None)
    if node.function in ("*", "/"):
        sign = 1 if node.function == "*" else -1
        return None if first is None or rest[0] is None else first * rest[0] ** sign
    if power := _power(node):
        return None if first is None else first**power
    return None if node.function == "^" and first != Unit() else Unit()


def _impose(node: Tree, wanted: Unit | None, units: dict[str, Unit]) -> None:
    if not isinstance(node, Call):
        if isinstance(node, str) and wanted is not None:
            units.setdefault(node, wanted)
        return
    targets: list[Unit | None]
    if node.function in _SAME:
        own = _unit(node, units)
        targets = [wanted if own is None else own] * len(node.arguments)
    elif node.function in ("*", "/"):
        sign = 1 if node.function == "*" else -1
        left, right = (_unit(part, units) for part in node.arguments)
        targets = [
            None if wanted is None or right is None else wanted / right**sign,
            None if wanted is None or left is None else (wanted / left) ** sign,
        ]
    elif power := _power(node):
        targets = [None if wanted is None else wanted ** (1 / power)]
    else:
        targets = [None if node.function == "^" else Unit(), Unit()]
    for part, target in zip(node.arguments, targets, strict=False):
        _impose(part, target, units)


def _power(node: Call) -> Fraction:
    """The fixed power that this raises to, or 0."""
    if node.function == "^":
        return Fraction(constant_value(node.arguments[1]) or 0).limit_denominator(12)
    return Fraction(node.function == "sqrt", 2)
