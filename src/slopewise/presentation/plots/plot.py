"""Analysis → Scene: what the plot shows."""

from dataclasses import replace

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fitted import Plotted
from slopewise.analysis.shared_axes import placements, unit_change
from slopewise.analysis.trial import SumOfSquares, Trial
from slopewise.analysis.variable import Variable
from slopewise.document import models
from slopewise.document.graph import NO_LIMITS, Graph, Limits
from slopewise.maths.arrays import Floats, floats
from slopewise.presentation.plots import trial_plot
from slopewise.presentation.plots.histogram_plot import histogram_panel
from slopewise.presentation.plots.series_plot import Drawn, SeriesPlot, guides
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import Axis, axis_label, extent_of, make_axis
from slopewise.presentation.scene.scene import Curve, Panel, Primitive, Scene, Style
from slopewise.presentation.wording.data_table import shown_name

_DRAWING = ["band", "bars", "others", "errors", "line", "own", "mean", "points", "marks"]
_LEGEND = ["points", "errors", "line", "band", "own", "others", "mean", "bars", "marks"]


def build_scene(
    analysis: GraphAnalysis,
    graph: Graph,
    trial: Trial | None = None,
    active: int = 0,
    *,
    figure: bool = True,
) -> Scene:
    """With a `trial`, only the `active` series is drawn, with the student's line on it.

    A `figure` carries the results in its legend. On screen they stand beside the plot.
    """
    fits = [outcome.fitted for outcome in analysis.series]
    brackets = analysis.document.conventions.labels == "brackets"
    with np.errstate(all="ignore"):
        if trial and (sums := SumOfSquares.of(fits[active])):
            alone = SeriesPlot(analysis, active, placements([fits[active]])[0])
            return _trial_scene(alone, sums, trial, graph, brackets, figure)
        plots = [SeriesPlot(analysis, i, place) for i, place in enumerate(placements(fits))]
        panels: list[Panel] = []
        legend, places = [], {}
        for number in range(1 + max(plot.placement.panel for plot in plots)):
            together = [plot for plot in plots if plot.placement.panel == number]
            # Limits that were set or zoomed to are those of the first panel.
            own = graph.with_limits(NO_LIMITS, NO_LIMITS) if number else graph
            binned = [p for p in together if isinstance(p.fitted.series.model, models.Histogram)]
            if binned:
                panel, drawn = histogram_panel(binned, own, brackets, results=figure)
                panels.append(panel)
                legend += drawn
            if not (together := [plot for plot in together if plot not in binned]):
                continue
            crossings = _crossings(analysis, together)
            x_axis, y_axis = _axes(together, crossings, own, brackets)
            drawn = [one for plot in together for one in plot.points(results=figure)]
            for plot in together:
                drawn += plot.fits(x_axis, y_axis, band=graph.band, results=figure)
                places[plot.fitted.key] = replace(plot.placement, panel=len(panels))
            drawn += guides(crossings, x_axis, y_axis, "crossing")
            panels.append(_panel(x_axis, y_axis, drawn, together, graph))
            legend += drawn
            if "residuals" in graph.hidden or len(together) < len(plots):
                continue
            if all(plot.outcome.distribution for plot in plots):
                unzoomed = graph.with_limits(NO_LIMITS, NO_LIMITS)
                panels.append(histogram_panel(plots, unzoomed, brackets, results=False)[0])
            elif not all(isinstance(plot.fitted, Plotted) for plot in plots):
                panels.append(_residual_panel(together, x_axis, own.x.limits, brackets))
    return Scene(tuple(panels), _legend(legend, graph), places)


def _trial_scene(
    plot: SeriesPlot,
    sums: SumOfSquares,
    trial: Trial,
    graph: Graph,
    brackets: bool,
    figure: bool,
) -> Scene:
    x_axis, y_axis = _axes([plot], np.empty((0, 2)), graph, brackets)
    fits = plot.fits(x_axis, y_axis, band=False, results=figure)
    drawn = plot.points(results=figure) + [
        one for one in fits if trial.revealed and one.layer == "line"
    ]
    drawn += trial_plot.own_line(plot.outcome.solved, sums, trial, x_axis, y_axis)
    parabola = trial_plot.parabola(plot.outcome.solved, sums, trial, brackets)
    panels = _panel(x_axis, y_axis, drawn, [plot], graph), replace(parabola, height=4)
    return Scene(panels, _legend(drawn, graph), {plot.fitted.key: plot.placement})


def _panel(
    x_axis: Axis, y_axis: Axis, drawn: list[Drawn], plots: list[SeriesPlot], graph: Graph
) -> Panel:
    # A crowd of points would bury the line and the mean point, which otherwise go beneath them.
    raised = ("line", "mean") if sum(len(plot.fitted.rows) for plot in plots) > 30 else ()
    shown = [one for one in drawn if one.layer not in graph.hidden]
    shown.sort(key=lambda one: (one.layer in raised, _DRAWING.index(one.layer)))
    return Panel(x_axis, y_axis, tuple(one.item for one in shown))


def greyed(picture: Scene) -> Scene:
    """As shown while a newer one is being worked out."""

    def grey(item: Primitive) -> Primitive:
        return replace(
            item, style=replace(item.style, ink=scene.GREY, opacity=item.style.opacity * 0.4)
        )

    panels = (replace(panel, items=tuple(map(grey, panel.items))) for panel in picture.panels)
    return replace(picture, panels=tuple(panels))


def _crossings(analysis: GraphAnalysis, plots: list[SeriesPlot]) -> Floats:
    """Those that are real, and near enough to the data to be worth showing."""
    found, places = [], {plot.fitted.key: plot.placement for plot in plots}
    for pair in analysis.pairs:
        if (
            pair.crossing
            and {pair.first.key, pair.second.key} <= places.keys()
            and pair.difference
            and abs(pair.difference.value) > (pair.difference.half_width_95 or 0)
        ):
            both = pair.first, pair.second
            low, high = extent_of(*(places[one.key].across(one.x) for one in both))
            place, (x, y) = places[pair.first.key], pair.crossing
            if 2 * low - high <= place.across(x.value) <= 2 * high - low:
                found.append([place.across(x.value), place.up(y.value)])
    return floats(found).reshape(-1, 2)


def _axes(plots: list[SeriesPlot], extra: Floats, graph: Graph, brackets: bool) -> list[Axis]:
    series = [plot.fitted for plot in plots]
    origin = np.zeros(
        int(graph.origin or any(f.series.model == models.PROPORTIONAL for f in series))
    )
    series = [f for f in series if f.series.model.text != "curve"] or series
    measured = [plot for plot in plots if plot.fitted in series]
    extents = [plot.extents(graph.x.limits) for plot in measured]
    low, high = extent_of(*(array for _, up in extents for array in up))
    for across, up in (plot.extents(graph.x.limits) for plot in plots if plot not in measured):
        lowest, highest = extent_of(*up)  # a given curve that runs far off is left to do so
        if 2 * low - high <= lowest and highest <= 2 * high - low:
            extents.append((across, up))
    ups = [_on_axis(f.y_variable, series[0].y_variable, brackets) for f in series]
    acrosses = [_on_axis(f.plotted_x, series[0].plotted_x, brackets) for f in series]
    acrosses = [
        (f"fitted {name}" if f.against_fitted else name, unit)
        for f, (name, unit) in zip(series, acrosses, strict=True)
    ]
    axes = []
    for side, (names, limits, log) in enumerate(
        ((acrosses, graph.x.limits, graph.x.log), (ups, graph.y.limits, graph.y.log))
    ):
        values = [array for extent in extents for array in extent[side]]
        extent = extent_of(*values, origin, extra[:, side], positive=log)
        name, unit = _shared_name(names, brackets)
        axes.append(make_axis(name, unit, extent, limits, log=log, brackets=brackets))
    return axes


def _on_axis(variable: Variable, first: Variable, brackets: bool) -> tuple[str, str]:
    """Its name, and its unit once it is on the axis of `first`."""
    unit = first.unit if unit_change(variable, first) else variable.unit
    return shown_name(variable, brackets=brackets), unit


def _shared_name(named: list[tuple[str, str]], brackets: bool) -> tuple[str, str]:
    """One name and unit for an axis that several columns share."""
    named = list(dict.fromkeys(named))
    if len({unit for _, unit in named}) > 1:
        return ", ".join(axis_label(name, unit, brackets=brackets) for name, unit in named), ""
    names = [name for name, _ in named]
    common = [word for word in names[0].split() if all(word in name.split() for name in names)]
    return " ".join(common) or ", ".join(names), named[0][1]


def _residual_panel(plots: list[SeriesPlot], x_axis: Axis, limits: Limits, brackets: bool) -> Panel:
    reach = extent_of(*(plot.residual_reach(limits) for plot in plots))[1] or 1.0
    first = plots[0].fitted.y_variable
    unit = first.unit if all(unit_change(p.fitted.y_variable, first) for p in plots) else ""
    y_axis = make_axis("residual", unit, (-reach, reach), most=5, brackets=brackets)
    ink = scene.VERMILION if len(plots) == 1 else scene.GREY
    zero = Curve(x_axis.at(np.array([0.0, 1.0])), np.zeros(2), Style(ink, 1.2))
    items = [item for plot in plots if plot.fit for item in plot.residual_items()]
    return Panel(x_axis, y_axis, (zero, *items) if items else (), height=2)


def _legend(drawn: list[Drawn], graph: Graph) -> tuple[scene.Key, ...]:
    if "legend" in graph.hidden:
        return ()
    shown = (one for one in drawn if one.label and one.layer not in graph.hidden)
    ordered = sorted(shown, key=lambda one: (_LEGEND.index(one.layer), one.item.style.hollow))
    keys: dict[object, scene.Key] = {}
    for one in ordered:
        keys.setdefault((one.label, one.details), one.key)
    return tuple(keys.values())
