"""A panel of histograms, each with the curve that it is held against."""

from collections.abc import Iterator, Sequence

import numpy as np

from slopewise.analysis.fits.histogram import Distribution
from slopewise.document.model.graph import Graph
from slopewise.maths.arrays import floats
from slopewise.presentation.plots.series_plot import Drawn, SeriesPlot
from slopewise.presentation.scene.axes import extent_of, make_axis
from slopewise.presentation.scene.scene import Curve, Markers, Panel, Style
from slopewise.presentation.wording.data_table import shown_name
from slopewise.presentation.wording.words import Words
from slopewise.structs import replace


def histogram_panel(
    plots: Sequence[SeriesPlot], graph: Graph, brackets: bool
) -> tuple[Panel, list[Drawn]]:
    """Return the panel that shows these series as histograms, and all that is drawn on it.

    The values go across, in the unit that they would have on the y axis.
    """
    binned = [(plot, plot.outcome.distribution) for plot in plots if plot.outcome.distribution]
    drawn = [one for plot, found in binned for one in _drawn(plot, found)]
    items = [one.item for one in drawn if isinstance(one.item, Curve | Markers)]
    y = plots[0].fitted.y_variable
    name = shown_name(y, brackets=brackets)
    across = extent_of(*(item.x for item in items))
    up = extent_of(*(item.y for item in items))
    x_axis = make_axis(name, y.unit, across, graph.x.limits, brackets=brackets)
    limits = graph.y.limits[0] or 0, graph.y.limits[1]
    y_axis = make_axis("frequency", "", (0, up[1]), limits, most=max(2, min(7, int(up[1]))))
    shown = (one.item for one in drawn if one.layer not in graph.hidden)
    return Panel(x_axis, y_axis, tuple(shown)), drawn


def _drawn(plot: SeriesPlot, found: Distribution) -> Iterator[Drawn]:
    place, ink = plot.placement.up, plot.marker.ink
    x = place(np.repeat(found.edges, 3)[1:-1])
    y = np.append(np.column_stack([0 * found.counts, found.counts, found.counts]), 0)
    shade = Curve(x, y, Style(ink, opacity=0.3), filled=True)
    yield Drawn("points", shade)
    yield Drawn("points", Curve(x, y, Style(ink, 1.2, plot.line.dash)))
    middle = floats([found.mean - 3 * found.sd, found.mean + 3 * found.sd])
    if found.curve == "normal":
        at = np.linspace(*extent_of(found.edges, middle), 200)
        yield Drawn("line", Curve(place(at), found.normal_at(at), plot.line), Words.NORMAL)
    elif found.curve == "poisson":
        edges = np.concatenate(
            [found.edges[:1] - found.width, found.edges, found.edges[-1:] + found.width]
        )
        edges = edges[int(edges[1] <= 0) :]
        at, expected = place((edges[:-1] + edges[1:]) / 2), found.poisson_in(edges)
        yield Drawn("line", Curve(at, expected, replace(plot.line, size=1)))
        dots = Markers(at, expected, Style(plot.line.ink, 6))
        yield Drawn("line", dots, Words.POISSON)
