"""The unit of a function that reaches beyond its row, and of a condition."""

from slopewise.errors import Problem
from slopewise.maths.formulas.bare_numbers import is_bare
from slopewise.maths.formulas.conversion import in_unit
from slopewise.maths.formulas.doubt import inside
from slopewise.maths.formulas.functions import COMPARISONS, FROM_A_FIT
from slopewise.maths.formulas.tree import Call
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.structs import replace


def unit_info_beyond_the_row(
    node: Call, parts: list[UnitInfo], fit_axes: tuple[UnitInfo, UnitInfo] | None
) -> UnitInfo:
    """Return the unit of a call such as diff(y) or a < b, from its arguments' in `parts`.

    `fit_axes` are the x and y of the fit that x_at and y_at use. Without them, those two raise a
    Problem.
    """
    function = node.function
    if function in FROM_A_FIT:
        if not fit_axes:
            between = "meets(x, 6, y)" if function == "y_at" else "meets(y, 6, x)"
            raise Problem(f"{function} needs a fit with one x. Between the points, use {between}.")
        found, given = fit_axes if function == "x_at" else fit_axes[::-1]
        parts = [_like(node, 0, parts[0], given)]
    else:
        if function in (*COMPARISONS, "meets"):
            parts = [parts[0], _like(node, 1, parts[1], parts[0]), *parts[2:]]
        found = _of_result(node, parts)
    return replace(
        found,
        written=replace(node, arguments=tuple(part.written for part in parts)),
        tree=replace(node, arguments=tuple(part.tree for part in parts)),
        added=(),
    )


def _of_result(node: Call, parts: list[UnitInfo]) -> UnitInfo:
    function = node.function
    if function in ("where", "first", "last", "min", "max", "mean", "sum"):
        return parts[0]
    if function in ("diff", "sd"):
        return parts[0].with_parts({}).as_temperature(difference=True)
    if function in ("steepest", "peak", "trough", "meets"):
        return parts[-1]
    if function in ("derivative", "integral", "area", "peak_area"):
        y, x = parts
        unit = y.unit / x.unit if function == "derivative" else y.unit * x.unit
        return UnitInfo(node, node, unit, max(y.certainty, x.certainty))
    return UnitInfo(node, node)


def _like(node: Call, position: int, part: UnitInfo, other: UnitInfo) -> UnitInfo:
    """Convert an argument to the unit of `other`. One with no unit is taken to be in it already."""
    if is_bare(part.written) or not part.unit or not other.unit:
        return part
    with inside(node, position):
        return in_unit(part, other.unit)
