"""Analysis → Scene: what the plot shows."""

from typing import assert_never

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.own_line import SumOfSquares, Trial
from slopewise.analysis.fits.points import Plotted
from slopewise.analysis.fits.shared_axes import Placement, placements, unit_change
from slopewise.document.model import models
from slopewise.document.model.graph import NO_LIMITS, AxisSpec, Graph, Limits
from slopewise.maths.arrays import Floats, floats
from slopewise.presentation.plots import trial_plot
from slopewise.presentation.plots.histogram_plot import histogram_panel
from slopewise.presentation.plots.legend import Legend
from slopewise.presentation.plots.series_plot import Drawn, SeriesPlot, guides
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import Axis, extent_of, make_axis
from slopewise.presentation.scene.scene import Curve, Panel, Primitive, Scene, Style, merged
from slopewise.presentation.wording.axis_label import axis_label
from slopewise.presentation.wording.data_table import shown_name
from slopewise.presentation.wording.equations import line_equation
from slopewise.presentation.wording.words import Words
from slopewise.structs import replace

_DRAWING = ["band", "bars", "others", "line", "own", "mean", "points", "errors", "marks"]


def build_scene(
    analysis: GraphAnalysis, graph: Graph, trial: Trial | None = None, active: int = 0
) -> Scene:
    """Return all that a graph's figure shows, in the coordinates of the data.

    With a `trial`, only the `active` series is drawn, with the student's line on it.
    """
    fits, document = [outcome.fitted for outcome in analysis.series], analysis.document
    brackets, legend = document.conventions.labels == "brackets", Legend(analysis, graph)
    with np.errstate(all="ignore"):
        if trial and (sums := SumOfSquares.of(fits[active])):
            alone = SeriesPlot(analysis, active, placements([fits[active]], document)[0])
            return legend.on(_trial_scene(alone, sums, trial, graph, brackets, legend))
        plots = [SeriesPlot(analysis, *placed) for placed in enumerate(placements(fits, document))]
        stack = _Stack(analysis, graph, brackets)
        for number in range(1 + max(plot.placement.panel for plot in plots)):
            stack.add([plot for plot in plots if plot.placement.panel == number])
        if "residuals" not in graph.hidden and len(stack.panels) == 1 and stack.places:
            stack.add_residuals(plots)
        not_drawn = {
            Words.OFF_A_LOG_AXIS: stack.unseen,
            Words.UNKNOWNS_BEYOND: sum(plot.unknowns_not_drawn for plot in plots),
        }
        marks = legend.of_marks(stack.drawn, not_drawn)
        return legend.on(Scene(tuple(stack.panels), stack.places, legend.of_series(plots), marks))


class _Stack:
    """Panels, from the top down."""

    def __init__(self, analysis: GraphAnalysis, graph: Graph, brackets: bool) -> None:
        self._analysis, self._graph, self._brackets = analysis, graph, brackets
        self._unlimited = graph.with_limits(NO_LIMITS, NO_LIMITS)
        self.panels: list[Panel] = []
        self.drawn: list[Drawn] = []
        self.places: dict[str, Placement] = {}
        self.unseen = 0

    def add(self, plots: list[SeriesPlot]) -> None:
        """Add panels for series whose units agree. Only the top one takes the graph's limits."""
        graph = self._unlimited if self.panels else self._graph
        binned = [plot for plot in plots if _is_binned(plot.fitted.series.model)]
        if binned:
            panel, drawn = histogram_panel(binned, graph, self._brackets)
            self.panels.append(panel)
            self.drawn += drawn
        right = [plot for plot in plots if plot.placement.on_the_right and plot not in binned]
        left = [plot for plot in plots if plot not in binned and plot not in right]
        left, right = (left, right) if left else (right, [])
        if not left:
            return
        crossings = _crossings(self._analysis, left)
        x_axis, y_axis = _axes(left, crossings, graph, self._brackets)
        if right:
            x_axis = _axes(left + right, crossings, graph, self._brackets)[0]
        self._draw(left, x_axis, y_axis, list(guides(crossings, x_axis, y_axis, Words.CROSSING)))
        if right:
            own = replace(graph, y=AxisSpec())
            self._draw(right, x_axis, _axes(right, crossings[:0], own, self._brackets)[1], [])
            self.panels[-1] = replace(self.panels[-1], role="right")

    def add_residuals(self, plots: list[SeriesPlot]) -> None:
        if all(plot.outcome.distribution for plot in plots):
            self.panels.append(histogram_panel(plots, self._unlimited, self._brackets)[0])
        elif not all(isinstance(plot.fitted, Plotted) for plot in plots):
            limits = self._graph.x.limits
            self.panels.append(_residual_panel(plots, self.panels[0].x, limits, self._brackets))

    def _draw(
        self, plots: list[SeriesPlot], x_axis: Axis, y_axis: Axis, drawn: list[Drawn]
    ) -> None:
        for plot in plots:
            drawn += plot.points() + plot.fits(x_axis, y_axis, band=self._graph.band)
            self.places[plot.fitted.key] = replace(plot.placement, panel=len(self.panels))
            self.unseen += plot.unseen(x_axis, y_axis)
        self.panels.append(_panel(x_axis, y_axis, drawn, plots, self._graph))
        self.drawn += drawn


def _is_binned(model: models.Model) -> bool:
    """Whether a series with this model is drawn as bins, rather than as points of y against x."""
    match model:
        case models.Histogram():
            return True
        case (
            models.Polynomial()
            | models.Plane()
            | models.Mean()
            | models.Named()
            | models.Custom()
            | models.NoModel()
        ):
            return False
        case _:
            assert_never(model)


def _trial_scene(
    plot: SeriesPlot, sums: SumOfSquares, trial: Trial, graph: Graph, brackets: bool, legend: Legend
) -> Scene:
    x_axis, y_axis = _axes([plot], np.empty((0, 2)), graph, brackets)
    fits = plot.fits(x_axis, y_axis, band=False) if trial.revealed else []
    drawn = plot.points() + [one for one in fits if one.layer == "line"]
    drawn += trial_plot.own_line(plot.outcome.solved, sums, trial, x_axis, y_axis)
    parabola = trial_plot.parabola(plot.outcome.solved, sums, trial, brackets)
    panels = _panel(x_axis, y_axis, drawn, [plot], graph), replace(parabola, height=4)
    keys = legend.of_series([plot], with_fits=trial.revealed)
    keys += legend.of_own_line(
        trial_plot.OWN,
        line_equation(plot.fitted, sums.line(trial)),
        trial_plot.own_sum(plot.outcome.solved, sums, trial),
    )
    return Scene(panels, {plot.fitted.key: plot.placement}, keys, legend.of_marks(drawn, {}))


def _panel(
    x_axis: Axis, y_axis: Axis, drawn: list[Drawn], plots: list[SeriesPlot], graph: Graph
) -> Panel:
    # A crowd of points would bury the line and the mean point, which otherwise go beneath them.
    most = max(len(plot.fitted.rows) for plot in plots)
    raised = []
    if most > 30:
        raised.append("line")
    if most > 100:
        raised.append("mean")
    shown = [one for one in drawn if one.layer not in graph.hidden]
    shown.sort(
        key=lambda one: (one.layer in raised, _DRAWING.index(one.layer), not one.item.style.hollow)
    )
    return Panel(x_axis, y_axis, _batched([one.item for one in shown], plots))


def _batched(items: list[Primitive], plots: list[SeriesPlot]) -> tuple[Primitive, ...]:
    """A crowd of runs is drawn far sooner as one item for each look."""
    return merged(items) if all(plot.in_a_crowd for plot in plots) else tuple(items)


def greyed(picture: Scene) -> Scene:
    """Return a scene in faint grey, as it is shown while a newer one is being worked out."""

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
    has_origin = graph.origin or any(f.series.model == models.PROPORTIONAL for f in series)
    origin = floats([0] if has_origin else [])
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
    for side, names, spec in ((0, acrosses, graph.x), (1, ups, graph.y)):
        values = [array for extent in extents for array in extent[side]]
        extent = extent_of(*values, origin, extra[:, side], positive=spec.log)
        name, unit = _shared_name(names, brackets)
        axes.append(make_axis(name, unit, extent, spec.limits, log=spec.log, brackets=brackets))
    return axes


def _on_axis(variable: Variable, first: Variable, brackets: bool) -> tuple[str, str]:
    """Return a column's name, and its unit once it is on the axis of `first`."""
    unit = first.unit if unit_change(variable, first) else variable.unit
    return shown_name(variable, brackets=brackets), unit


def _shared_name(named: list[tuple[str, str]], brackets: bool) -> tuple[str, str]:
    """One name and unit for an axis that several columns share."""
    named = list(dict.fromkeys(named))
    if len({unit for _, unit in named}) > 1:
        return ", ".join(axis_label(name, unit, brackets=brackets) for name, unit in named), ""
    names = [name for name, _ in named]
    common = [word for word in names[0].split() if all(word in name.split() for name in names)]
    listed = names if len(names) <= 3 else [names[0], "…", names[-1]]
    return " ".join(common) or ", ".join(listed), named[0][1]


def _residual_panel(plots: list[SeriesPlot], x_axis: Axis, limits: Limits, brackets: bool) -> Panel:
    reach = min(max(plot.residual_reach(limits) for plot in plots), 1e200) or 1.0
    first = plots[0].fitted.y_variable
    unit = first.unit if all(unit_change(p.fitted.y_variable, first) for p in plots) else ""
    y_axis = make_axis("residual", unit, (-reach, reach), most=5, brackets=brackets)
    ink = plots[0].line.ink if len(plots) == 1 else scene.GREY
    zero = Curve(x_axis.at(np.array([0.0, 1.0])), np.zeros(2), Style(ink, 1.2))
    items = [item for plot in plots if plot.fit for item in plot.residual_items()]
    return Panel(
        x_axis, y_axis, (zero, *_batched(items, plots)) if items else (), height=2, role="residuals"
    )
