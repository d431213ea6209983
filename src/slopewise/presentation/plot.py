"""Analysis → Scene: what the plot shows."""

from dataclasses import replace

import numpy as np

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.trial import Bowl, Trial
from slopewise.document.document import Display
from slopewise.maths.arrays import Floats, floats
from slopewise.presentation import scene, trial_plot
from slopewise.presentation.axes import Axis, axis_label, extent_of, make_axis
from slopewise.presentation.scene import Curve, Panel, Primitive, Scene, Style
from slopewise.presentation.series_plot import Drawn, SeriesPlot, guides

_DRAWING = ["band", "bars", "others", "errors", "line", "own", "mean", "points", "marks"]
_LEGEND = ["points", "errors", "line", "band", "own", "others", "mean", "bars", "marks"]


def build_scene(
    analysis: Analysis,
    display: Display,
    trial: Trial | None = None,
    active: int = 0,
    *,
    figure: bool = True,
) -> Scene:
    """With a `trial`, only the `active` series is drawn, with the student's line on it.

    A `figure` carries the results in its legend. On screen they stand beside the plot.
    """
    plots = [SeriesPlot(analysis, index) for index in range(len(analysis.series))]
    bowl = Bowl.of(plots[active].fitted) if trial else None
    crossings = floats([]) if bowl else _crossings(analysis)
    plots = [plots[active]] if bowl else plots
    brackets = analysis.document.conventions.labels == "brackets"
    with np.errstate(all="ignore"):
        x_axis, y_axis = _axes(plots, crossings.reshape(-1, 2), display, brackets)
        drawn = [one for plot in plots for one in (*plot.points(), *plot.mean())]
        fits = [
            one
            for plot in plots
            for one in plot.fits(x_axis, y_axis, band=display.band, results=figure)
        ]
        below = []
        if trial and bowl:
            drawn += [one for one in fits if trial.revealed and one.layer == "line"]
            drawn += trial_plot.own_line(plots[0].fitted, bowl, trial, x_axis, y_axis)
            below.append(trial_plot.parabola(plots[0].fitted, bowl, trial, brackets))
        else:
            drawn += [*fits, *guides(crossings.reshape(-1, 2), x_axis, y_axis, "crossing")]
            if "residuals" not in display.hidden:
                below.append(_residual_panel(plots, x_axis, brackets))
    drawn = [one for one in drawn if one.layer not in display.hidden]
    # A crowd of points would bury the line and the mean point, which otherwise go beneath them.
    raised = ("line", "mean") if sum(len(plot.fitted.rows) for plot in plots) > 30 else ()
    order = sorted(drawn, key=lambda one: (one.layer in raised, _DRAWING.index(one.layer)))
    main = Panel(x_axis, y_axis, tuple(one.item for one in order))
    return Scene((main, *below), () if "legend" in display.hidden else _legend(drawn))


def greyed(picture: Scene) -> Scene:
    """As shown while a newer one is being worked out."""

    def grey(item: Primitive) -> Primitive:
        return replace(
            item, style=replace(item.style, ink=scene.GREY, opacity=item.style.opacity * 0.4)
        )

    panels = (replace(panel, items=tuple(map(grey, panel.items))) for panel in picture.panels)
    return replace(picture, panels=tuple(panels))


def _crossings(analysis: Analysis) -> Floats:
    """Those that are real, and near enough to the data to be worth showing."""
    found = []
    for pair in analysis.pairs:
        if (
            pair.crossing
            and pair.difference
            and abs(pair.difference.value) > (pair.difference.reach or 0)
        ):
            low, high = extent_of(*(analysis.series[i].fitted.x for i in (pair.first, pair.second)))
            if 2 * low - high <= pair.crossing[0].value <= 2 * high - low:
                found.append([part.value for part in pair.crossing])
    return floats(found)


def _axes(plots: list[SeriesPlot], extra: Floats, display: Display, brackets: bool) -> list[Axis]:
    series = [plot.fitted for plot in plots]
    origin = np.zeros(int(display.origin or any(f.series.model == "proportional" for f in series)))
    extents = [plot.extents() for plot in plots]
    ups = [(f.y_variable.name, f.y_variable.unit) for f in series]
    acrosses = [
        (f"fitted {name}", unit) if f.against_fitted else (f.xs[0].name, f.xs[0].unit)
        for f, (name, unit) in zip(series, ups, strict=True)
    ]
    axes = []
    for side, (names, limits, log) in enumerate(
        ((acrosses, display.x_limits, display.log_x), (ups, display.y_limits, display.log_y))
    ):
        values = [array for extent in extents for array in extent[side]]
        extent = extent_of(*values, origin, extra[:, side], positive=log)
        name, unit = _shared_name(names, brackets)
        axes.append(make_axis(name, unit, extent, limits, log=log, brackets=brackets))
    return axes


def _shared_name(named: list[tuple[str, str]], brackets: bool) -> tuple[str, str]:
    """One name and unit for an axis that several columns share."""
    named = list(dict.fromkeys(named))
    if len({unit for _, unit in named}) > 1:
        return ", ".join(axis_label(name, unit, brackets=brackets) for name, unit in named), ""
    names = [name for name, _ in named]
    common = [word for word in names[0].split() if all(word in name.split() for name in names)]
    return " ".join(common) or ", ".join(names), named[0][1]


def _residual_panel(plots: list[SeriesPlot], x_axis: Axis, brackets: bool) -> Panel:
    reach = extent_of(*(plot.residual_reach() for plot in plots))[1] or 1.0
    units = {plot.fitted.y_variable.unit for plot in plots}
    unit = units.pop() if len(units) == 1 else ""
    y_axis = make_axis("residual", unit, (-reach, reach), most=5, brackets=brackets)
    ink = scene.VERMILION if len(plots) == 1 else scene.GREY
    zero = Curve(x_axis.at(np.array([0.0, 1.0])), np.zeros(2), Style(ink, 1.2))
    items = [item for plot in plots if plot.fit for item in plot.residual_items()]
    return Panel(x_axis, y_axis, (zero, *items) if items else ())


def _legend(drawn: list[Drawn]) -> tuple[scene.Key, ...]:
    ordered = sorted((one for one in drawn if one.label), key=lambda one: _LEGEND.index(one.layer))
    keys: dict[object, scene.Key] = {}
    for one in ordered:
        keys.setdefault((one.label, one.details), one.key)
    return tuple(keys.values())
