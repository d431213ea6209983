"""The arithmetic that a formula may use, each operation with its partial derivatives."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Operation(NamedTuple):
    """A function that works on numbers or arrays, with its partial derivatives."""

    value: Callable[..., Any]
    partials: tuple[Callable[..., Any], ...] = ()
    """The derivative by each argument, as a function of the result and then the arguments."""


def _unary(value: Callable[..., Any], derivative: Callable[[Any, Any], Any]) -> Operation:
    return Operation(value, (derivative,))


OPERATORS = {
    "+": Operation(np.add, (lambda f, a, b: 1.0, lambda f, a, b: 1.0)),
    "-": Operation(np.subtract, (lambda f, a, b: 1.0, lambda f, a, b: -1.0)),
    "*": Operation(np.multiply, (lambda f, a, b: b, lambda f, a, b: a)),
    "/": Operation(np.divide, (lambda f, a, b: 1 / b, lambda f, a, b: -f / b)),
    "^": Operation(
        np.power,
        (lambda f, a, b: b * a ** (b - 1), lambda f, a, b: np.where(f == 0, 0, f * np.log(a))),
    ),
    "in": _unary(np.positive, lambda f, x: 1.0),
    "neg": _unary(np.negative, lambda f, x: -1.0),
}


FUNCTIONS = {
    "sqrt": _unary(np.sqrt, lambda f, x: 0.5 / f),
    "abs": _unary(np.abs, lambda f, x: np.copysign(1, x)),
    "exp": _unary(np.exp, lambda f, x: f),
    "ln": _unary(np.log, lambda f, x: 1 / x),
    "log10": _unary(np.log10, lambda f, x: 1 / (x * np.log(10))),
    "log2": _unary(np.log2, lambda f, x: 1 / (x * np.log(2))),
    "sin": _unary(np.sin, lambda f, x: np.cos(x)),
    "cos": _unary(np.cos, lambda f, x: -np.sin(x)),
    "tan": _unary(np.tan, lambda f, x: 1 + f**2),
    "asin": _unary(np.arcsin, lambda f, x: 1 / np.sqrt(1 - x**2)),
    "acos": _unary(np.arccos, lambda f, x: -1 / np.sqrt(1 - x**2)),
    "atan": _unary(np.arctan, lambda f, x: 1 / (1 + x**2)),
    "sinh": _unary(np.sinh, lambda f, x: np.cosh(x)),
    "cosh": _unary(np.cosh, lambda f, x: np.sinh(x)),
    "tanh": _unary(np.tanh, lambda f, x: 1 - f**2),
    "radians": _unary(np.radians, lambda f, x: np.pi / 180),
    "degrees": _unary(np.degrees, lambda f, x: 180 / np.pi),
    "mean": Operation(lambda *repeats: np.mean(repeats)),
}


OPERATIONS = FUNCTIONS | OPERATORS
