"""An exponential far from x = 0, written about the start of its data.

About x = 0 its amplitude would be a number such as 1e-420, which means nothing and overflows.
"""

from collections.abc import Collection

import numpy as np

from slopewise.maths.fits.candidates import Trials
from slopewise.maths.fits.curve_model import CurveModel, degree
from slopewise.maths.formulas.tree import Call, Tree, call, calls, substituted
from slopewise.structs import replace

FAR = 5
"""How many times their own range the data must lie from 0."""


def is_far(low: float, high: float) -> bool:
    return high > low and min(abs(low), abs(high)) > FAR * (high - low)


def written_about(tree: Tree, predictors: Collection[str], origin: float) -> Tree:
    """With x − origin for x in each exponent that is in proportion to x."""
    function = "-" if origin > 0 else "+"
    moved: dict[Tree, Tree] = {name: call(function, name, abs(origin)) for name in predictors}
    powers: list[Call] = calls(tree, "exp", "^")
    new: dict[Tree, Tree] = {
        power: replace(power, arguments=(*power.arguments[:-1], substituted(exponent, moved)))
        for power in powers
        if degree(exponent := power.arguments[-1], predictors) == 1
        and not any(degree(total, predictors) for total in calls(exponent, "+", "-"))
    }
    return substituted(tree, new)


def origin_is_immaterial(model: CurveModel, given: Collection[str]) -> bool:
    """Whether it has exponentials, and amplitudes that are free to make up for another origin."""
    moved = written_about(model.tree, model.predictors, 0.3)
    if moved == model.tree:
        return False
    plain = replace(model, fixed=dict.fromkeys(model.fixed, 0.7))
    x = np.linspace(0.2, 1.5, 30)[None]
    values = np.linspace(0.6, 0.9, len(model.parameters))
    curve = plain.at(x, values)[0]
    trials = Trials(plain.part(moved), x, curve, np.ones_like(curve), model.linear(skip=given))
    return bool(trials.solve_linear(values[None].copy())[0] <= 1e-16 * (curve @ curve))
