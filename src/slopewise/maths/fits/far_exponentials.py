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
"""Data count as far from 0 if they lie more than this many times their own range from it."""


def is_far(low: float, high: float) -> bool:
    """Whether x values from `low` to `high` lie more than `FAR` times their range from 0."""
    return high > low and min(abs(low), abs(high)) > FAR * (high - low)


def written_about(tree: Tree, predictors: Collection[str], origin: float) -> Tree:
    """Return the tree with x − origin for x in each exponent that is in proportion to x.

    With an origin of 2015, A*exp(-k*x) becomes A*exp(-k*(x - 2015)).
    """
    function = "-" if origin > 0 else "+"
    moved: dict[Tree, Tree] = {name: call(function, name, abs(origin)) for name in predictors}
    powers: list[Call] = calls(tree, "exp", "^")
    new: dict[Tree, Tree] = {}
    for power in powers:
        exponent = power.arguments[-1]
        if degree(exponent, predictors) != 1:
            continue
        has_x_in_a_sum = any(degree(total, predictors) for total in calls(exponent, "+", "-"))
        if not has_x_in_a_sum:
            arguments = (*power.arguments[:-1], substituted(exponent, moved))
            new[power] = replace(power, arguments=arguments)
    return substituted(tree, new)


def origin_is_immaterial(model: CurveModel, given: Collection[str]) -> bool:
    """Whether the model has exponentials, with amplitudes that can make up for another origin.

    A parameter for which a start is `given` does not count as free to do so.
    """
    moved = written_about(model.tree, model.predictors, 0.3)
    if moved == model.tree:
        return False
    plain = replace(model, fixed=dict.fromkeys(model.fixed, 0.7))
    x = np.linspace(0.2, 1.5, 30)[None]
    values = np.linspace(0.6, 0.9, len(model.parameters))
    curve = plain.at(x, values)[0]
    trials = Trials(plain.part(moved), x, curve, np.ones_like(curve), model.linear(skip=given))
    return bool(trials.solve_linear(values[None].copy())[0] <= 1e-16 * (curve @ curve))
