"""Why a model has no value at some x, whatever its parameters are."""

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.curve_model import CurveModel
from slopewise.maths.fits.fit import NoFit, Obstacle
from slopewise.maths.formulas.tree import Call, nodes

_OBSTACLES: dict[str, Obstacle] = {
    "^": "negative base",
    "sqrt": "negative root",
    "/": "division by zero",
    "asin": "beyond one",
    "acos": "beyond one",
    **dict.fromkeys(("ln", "log10", "log2"), "logarithm"),
}


def why_undefined(model: CurveModel, x: Floats) -> NoFit | None:
    """Return the operation and the x at which the model has no value, such as ln(x) at 0.

    The result is None if parameters of some ordinary size and sign give it a value at the lowest x,
    the highest, and the one nearest 0.
    """
    x = x[:, [x[0].argmin(), x[0].argmax(), np.abs(x[0]).argmin()]]
    ordinary = np.linspace(0.6, 0.9, len(model.parameters))
    far = 3.1 * np.abs(x).max() or 1.0
    tried = [ordinary * sign * size for size in (1, far, 1 / far) for sign in (1, -1)]
    curves = [model.at(x, values)[0] for values in tried]
    if any(np.isfinite(curve).all() for curve in curves):
        return None
    row = int(np.argmin(np.isfinite(curves[0])))
    at = x[:, [row]]
    for node in reversed([node for node in nodes(model.tree) if isinstance(node, Call)]):
        value = model.part(node).at(at, ordinary)[0][0]
        if not np.isfinite(value):
            obstacle = _OBSTACLES.get(node.function, "overflow")
            if obstacle == "negative base" and np.isinf(value):
                obstacle = "overflow"
            return NoFit("undefined", obstacle=obstacle, at=float(at[0, 0]))
    return None
