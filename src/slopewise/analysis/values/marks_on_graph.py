"""Where on its graph a result's formula has looked: a peak, an area, a line that is met."""

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.fits.points import Points
from slopewise.maths.arrays import Floats
from slopewise.maths.formulas.functions import PLACES
from slopewise.maths.formulas.tree import Call, Tree, calls
from slopewise.structs import replace


class Marks(Struct, frozen=True, eq=False):
    """The points, lines and areas to draw on a graph to show where a result has looked."""

    points: list[tuple[float, float]] = []
    lines: list[tuple[Floats, Floats]] = []
    areas: list[tuple[Floats, Floats]] = []
    """The x and y of the outline of each area."""


def find_marks(tree: Tree, points: Points, scope: Scope) -> Marks:
    """Return the peaks, areas and crossings that a result's formula finds, to draw on its graph.

    Only those that are in the plotted columns are returned.
    """
    marks, x, y = Marks(), points.xs[0], points.y_variable
    x_name, y_name = x.name, y.name
    scope = replace(scope, columns={**scope.columns, x_name: x, y_name: y})
    for node in calls(tree, *PLACES) if not points.against_fitted else ():
        columns = [_without_condition(argument) for argument in node.arguments]
        values = [scope.per_row(scope.evaluate(argument).value) for argument in node.arguments]
        rows = np.flatnonzero(scope.kept & np.isfinite(np.sum(values, axis=0) + x.numbers))
        if not len(rows):
            continue
        if node.function == "meets" and y_name in columns[:2]:
            line = values[1] if columns[0] == y_name else values[0]
            marks.lines.append((x.numbers[rows], line[rows]))
            across, up = (_met_at(node, name, scope) for name in (x_name, y_name))
            marks.points.append((across, up))
        elif node.function in ("area", "peak_area") and columns == [y_name, x_name]:
            xs, ys = x.numbers[rows], y.numbers[rows]
            base = np.zeros(2) if node.function == "area" else ys[[-1, 0]]
            marks.areas.append((np.append(xs, xs[[-1, 0]]), np.append(ys, base)))
        elif columns == [y_name, x_name]:
            at = float(scope.evaluate(node).value)
            rows = rows[np.argsort(x.numbers[rows])]
            marks.points.append((at, float(np.interp(at, x.numbers[rows], y.numbers[rows]))))
    return marks


def _without_condition(tree: Tree) -> Tree:
    return tree.arguments[0] if isinstance(tree, Call) and tree.function == "where" else tree


def _met_at(meets: Call, name: str, scope: Scope) -> float:
    last = meets.arguments[-1]
    has_condition = isinstance(last, Call) and last.function == "where"
    wanted = last.with_argument(0, name) if isinstance(last, Call) and has_condition else name
    return float(scope.evaluate(meets.with_argument(2, wanted)).value)
