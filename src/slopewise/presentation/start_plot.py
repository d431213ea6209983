"""The points with the curve from which a fit would start."""

import numpy as np

from slopewise.analysis.solvers import CurveSolver
from slopewise.analysis.variables import Variables
from slopewise.presentation import scene
from slopewise.presentation.axes import extent_of, make_axis
from slopewise.presentation.scene import Curve, Markers, Panel, Primitive, Style


def starting_curve(variables: Variables, index: int) -> Panel:
    """With several x, the starting model is joined point to point along the first."""
    document = variables.document
    series, solver = document.series[index], CurveSolver(document.series[index], variables)
    columns = [variables[i] for i in (*series.x, series.y)]
    data = np.array([column.numbers for column in columns])
    data = data[:, ~np.isnan(data).any(axis=0) & ~series.excluded.mask(document.row_count)]
    x, y = data[:-1], data[-1]
    x_axis = make_axis(columns[0].name, columns[0].unit, extent_of(x[0]), most=6)
    y_axis = make_axis(columns[-1].name, columns[-1].unit, extent_of(y), most=6)
    items: list[Primitive] = [Markers(x[0], y, Style(scene.BLUE, 5))]
    if len(y) >= len(solver.free) and (start := solver.start(x, y)) is not None:
        at = (
            x_axis.at(np.linspace(0, 1, 400))[None]
            if len(x) == 1
            else x[:, np.argsort(x[0])[:2000]]
        )
        items.append(Curve(at[0], solver.at(at, start), Style(scene.VERMILION, 1.6, (4, 2))))
    return Panel(x_axis, y_axis, tuple(items))
