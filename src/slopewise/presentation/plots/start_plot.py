"""The points with the curve from which a fit would start."""

import numpy as np

from slopewise.analysis.columns.positions import rows_in_range
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.fits.solvers import curve_solver
from slopewise.document.model.series import Series
from slopewise.maths.arrays import Floats
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import extent_of, make_axis
from slopewise.presentation.scene.scene import Curve, Markers, Panel, Style
from slopewise.structs import replace


def points_alone(variables: TableVariables, series: Series) -> Panel:
    """Return a panel with just the points of a series that would be fitted."""
    x, y = _data(variables, series)
    x_axis, y_axis = (
        make_axis(variables[i].name, variables[i].unit, extent_of(values), most=6)
        for i, values in ((series.x[0], x[0]), (series.y, y))
    )
    return Panel(x_axis, y_axis, (Markers(x[0], y, Style(scene.BLUE, 5)),))


def starting_curve(variables: TableVariables, series: Series) -> Panel:
    """Return a panel with a series' points and its model at the starting values.

    With several x, the starting model is joined point to point along the first.
    """
    panel = points_alone(variables, series)
    solver, (x, y) = curve_solver(series, variables), _data(variables, series)
    solver = solver.about_start_of(x) or solver
    if len(y) < len(solver.free) or (start := solver.start(x, y)) is None:
        return panel
    at = panel.x.at(np.linspace(0, 1, 400))[None] if len(x) == 1 else x[:, np.argsort(x[0])[:2000]]
    curve = Curve(at[0], solver.model.at(at, start)[0], Style(scene.VERMILION, 1.6, (4, 2)))
    return replace(panel, items=(*panel.items, curve))


def _data(variables: TableVariables, series: Series) -> tuple[Floats, Floats]:
    data = np.array([variables[i].numbers for i in (*series.x, series.y)])
    wanted = ~np.isnan(data).any(axis=0) & ~series.excluded.mask(data.shape[1])
    if series.x_range:
        wanted &= rows_in_range(series.x_range, variables[series.x_range.column])
    data = data[:, wanted]
    return data[:-1], data[-1]
