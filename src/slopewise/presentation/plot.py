"""Analysis → Scene: what the plot shows."""

from dataclasses import replace

import numpy as np

from slopewise.analysis.analysis import Analysis, Fitted
from slopewise.document.document import Display
from slopewise.document.rows import Rows
from slopewise.maths.arrays import Floats
from slopewise.maths.fit import Fit
from slopewise.presentation import scene
from slopewise.presentation.axes import Axis, extent_of, make_axis
from slopewise.presentation.result import equation, mean_point_text, quantity_text
from slopewise.presentation.rounding import number, with_unit
from slopewise.presentation.scene import Bars, Curve, Key, Markers, Panel, Primitive, Scene, Style


def build_scene(analysis: Analysis, display: Display) -> Scene:
    fitted = analysis.series[0]
    fit, hidden = fitted.fit, display.hidden
    origin = np.zeros(int(display.origin or fitted.series.model == "proportional"))
    x_axis, y_axis = (
        make_axis(column.name, column.values.unit, extent_of(*values), limits)
        for column, values, limits in (
            (fitted.x_column, [fitted.x, origin], display.x_limits),
            (fitted.y_column, [fitted.y, origin, _fitted_values(fitted)], display.y_limits),
        )
    )
    points = Markers(fitted.x, fitted.y, _point_style(len(fitted.x)))
    keys = {"points": Key("measurements", points)} if len(fitted.x) else {}
    below: list[Panel] = []
    if isinstance(fit, Fit):
        ends = x_axis.at(np.array([0.0, 1.0]))
        line = Curve(ends, fit.curve(ends[None]), Style(scene.VERMILION, 1.6))
        results = [equation(fitted), *(f"{p.name} = {quantity_text(p)}" for p in fitted.parameters)]
        mean_x, mean_y = np.array(fit.mean_point)[:, None]
        mean = Markers(mean_x, mean_y, Style(scene.TEXT, 12, shape="diamond"))
        bars = Bars(fitted.x, fitted.y, _fitted_values(fitted), _bar_style(fit.n))
        keys["line"] = Key("least-squares line", line, tuple(results))
        keys["mean"] = Key("mean point", mean, (mean_point_text(fitted, fit),))
        keys["bars"] = Key("residuals", bars)
    if "residuals" not in hidden:
        below.append(_residual_panel(fitted, x_axis))
    shown = {layer: key for layer, key in keys.items() if layer not in hidden}
    order = ("bars", *("line", "points")[:: 1 if len(fitted.x) <= 100 else -1], "mean")
    layers = (shown[layer].sample for layer in order if layer in shown)
    main = Panel(x_axis, y_axis, tuple(item for item in layers if item))
    return Scene((main, *below), () if "legend" in hidden else tuple(shown.values()))


def highlights(picture: Scene, fitted: Fitted, rows: Rows, row_count: int) -> list[Panel]:
    """For each panel, a ring around the point of each selected row."""
    chosen = np.flatnonzero(rows.mask(row_count)[fitted.rows])
    point = _point_style(len(fitted.x))
    style = Style(scene.TEXT, point.size + 8, hollow=True, opacity=0.8)
    if len(chosen) > 200:
        style = replace(point, ink=scene.GREEN)
    return [
        replace(panel, items=(Markers(fitted.x[chosen], y[chosen], style),))
        for panel, y in zip(picture.panels, heights(fitted), strict=False)
    ]


def heights(fitted: Fitted) -> tuple[Floats, Floats]:
    """Where the points stand in the main panel and in the residual panel."""
    return fitted.y, fitted.fit.residuals if isinstance(fitted.fit, Fit) else fitted.y * np.nan


def describe_point(fitted: Fitted, index: int) -> list[str]:
    row = int(fitted.rows[index])
    lines = [f"Row {row + 1}"]
    for column in (fitted.x_column, fitted.y_column):
        value = number(column.values.numbers[row], 15)
        lines.append(f"{column.name} = {with_unit(value, column.values.unit)}")
    if isinstance(fitted.fit, Fit):
        residual = number(fitted.fit.residuals[index], 3)
        lines.append(f"residual = {with_unit(residual, fitted.y_column.values.unit)}")
    return lines


def _fitted_values(fitted: Fitted) -> Floats:
    return fitted.y - heights(fitted)[1]


def _residual_panel(fitted: Fitted, x_axis: Axis) -> Panel:
    residuals = heights(fitted)[1]
    reach = max(map(abs, extent_of(residuals))) or 1.0
    y_axis = make_axis("residual", fitted.y_column.values.unit, (-reach, reach), most=5)
    zero = Curve(x_axis.at(np.array([0.0, 1.0])), np.zeros(2), Style(scene.VERMILION, 1.2))
    items: list[Primitive] = [
        Bars(fitted.x, np.zeros_like(residuals), residuals, _bar_style(len(residuals))),
        *[zero] * isinstance(fitted.fit, Fit),
        Markers(fitted.x, residuals, _point_style(len(residuals))),
    ]
    return Panel(x_axis, y_axis, tuple(items))


def _point_style(count: int) -> Style:
    return Style(scene.BLUE, 7 if count <= 100 else 4 if count <= 2000 else 3)


def _bar_style(count: int) -> Style:
    return Style(scene.AMBER, 3 if count <= 100 else 1)
