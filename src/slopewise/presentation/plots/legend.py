"""The words on a figure: a short legend, the key to the marks, and the student's own."""

from collections.abc import Iterator, Sequence
from typing import assert_never, get_args

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fits.points import Solved
from slopewise.document.model import models
from slopewise.document.model.graph import Graph, Stated
from slopewise.presentation.plots.series_plot import Drawn, SeriesPlot
from slopewise.presentation.scene.axes import relabelled
from slopewise.presentation.scene.scene import Key, Sample, Scene, Style
from slopewise.presentation.wording.equations import equation
from slopewise.presentation.wording.notation import Spans, names_of, of_prose
from slopewise.presentation.wording.notes import shape_of
from slopewise.presentation.wording.quantities import r_squared_name
from slopewise.presentation.wording.result import to_quote
from slopewise.presentation.wording.rounding import near_one
from slopewise.presentation.wording.sentence import (
    Number,
    Sentence,
    Symbol,
    all_parts,
    as_spans,
    with_decimal_mark,
    with_parts_changed,
)
from slopewise.presentation.wording.words import Words, id_of_name
from slopewise.structs import replace

_ORDER = ["points", "errors", "line", "band", "own", "others", "mean", "bars", "marks"]
_NAMES_OF_FITS = {
    "line": Words.FITTED_LINE,
    "plane": Words.FITTED_PLANE,
    "curve": Words.FITTED_CURVE,
    "mean": Words.MEAN,
}
_LONGEST_EQUATION = 48
"""The most characters of an equation with numbers. A longer one keeps its parameters' names."""


def stated(analysis: GraphAnalysis, graph: Graph) -> frozenset[Stated]:
    """Return what the legend says of each fit: what was chosen, or else all of it for one fit."""
    if graph.lettering.stated is not None:
        return graph.lettering.stated
    fits = sum(isinstance(outcome.fitted, Solved) for outcome in analysis.series)
    return frozenset(get_args(Stated) if fits <= 1 else ())


class Legend:
    """Writes the texts of one graph's figure, in the student's words and decimal mark."""

    def __init__(self, analysis: GraphAnalysis, graph: Graph) -> None:
        self._analysis, self._graph = analysis, graph
        self._conventions, self._own = analysis.document.conventions, dict(graph.lettering.words)
        self._stated = stated(analysis, graph)

    def on(self, scene: Scene) -> Scene:
        """Return the scene with the student's title, labels, notes, grid and legend."""
        lettering, names = self._graph.lettering, names_of(self._analysis.document)
        labels = dict(lettering.labels)
        axes = {
            id(axis): relabelled(axis, labels.get(axis.name, ""), self._conventions)
            for panel in scene.panels
            for axis in (panel.x, panel.y)
        }
        return replace(
            scene,
            panels=tuple(
                replace(one, x=axes[id(one.x)], y=axes[id(one.y)]) for one in scene.panels
            ),
            legend=() if "legend" in self._graph.hidden else scene.legend,
            title=of_prose(lettering.title, names),
            notes=tuple((of_prose(note.text, names), note) for note in lettering.notes),
            legend_place=lettering.legend,
            grid=self._graph.grid,
        )

    def of_series(self, plots: Sequence[SeriesPlot], *, with_fits: bool = True) -> tuple[Key, ...]:
        """Return the legend's lines for these series, with their results if `with_fits`."""
        keys: list[Key] = []
        crowds = set()
        for plot in plots:
            if plot.fitted.id in crowds or not (len(plot.fitted.rows) or len(plot.left_out)):
                continue
            if plot.in_a_crowd:
                crowds.add(plot.fitted.id)
            keys += self._of_one(plot, with_fit=with_fits and not plot.in_a_crowd)
        return tuple(keys)

    def of_own_line(self, style: Style, written: str, sum_: tuple[str, str]) -> tuple[Key, ...]:
        """Return the legend's lines for the student's line, given its equation and sum of squares.

        `sum_` is the name of the sum, and its value.
        """
        line = Key(self._printed(written))
        return (
            self._key(Words.OWN_LINE, (Sample("line", style),)),
            line,
            self._key(sum_[0], (), Sentence(" = ", sum_[1])),
        )

    def of_marks(self, drawn: Sequence[Drawn], not_drawn: dict[Words, int]) -> tuple[Key, ...]:
        """Return the key to what is drawn, and the count of each kind of thing that is not.

        What is missing is said even if the legend is hidden.
        """
        hidden = self._graph.hidden
        shown = [one for one in drawn if one.label and one.layer not in hidden]
        shown.sort(key=lambda one: _ORDER.index(one.layer))
        first: dict[str, Drawn] = {}
        for one in shown:
            first.setdefault(one.label, one)
        keys = [
            self._key(label, (Sample.of(one.item),))
            for label, one in first.items()
            if "legend" not in hidden
        ]
        keys += [self._key(words, (), f": {count}") for words, count in not_drawn.items() if count]
        return tuple(keys)

    def _of_one(self, plot: SeriesPlot, *, with_fit: bool) -> Iterator[Key]:
        points, line = self._samples(plot)
        arrow = " →" if plot.placement.on_the_right else ""
        if not (plot.fit and with_fit):
            yield self._key(plot.name, points if plot.fit else line + points, arrow)
            yield from self._quoted(plot) if with_fit and plot.alone else ()
            return
        outcome, rule = plot.outcome, self._conventions.rounding
        yield self._key(plot.name, points if plot.alone else line + points, arrow)
        line = line if plot.alone else ()
        if "equation" in self._stated and not plot.fitted.is_level:
            written = equation(outcome, rule)
            is_short = len(written.with_numbers) <= _LONGEST_EQUATION
            text = written.with_numbers if is_short else written.headline
            yield Key(self._printed(text), line)
        elif line:
            yield self._key(_NAMES_OF_FITS[shape_of(plot.fitted)], line)
        yield from self._quoted(plot)
        if (
            "r_squared" in self._stated
            and plot.fit.r_squared is not None
            and not plot.fitted.is_level
        ):
            name = r_squared_name(plot.fitted.series)
            yield self._key(name, (), Sentence(" = ", Number(near_one(plot.fit.r_squared))))

    def _quoted(self, plot: SeriesPlot) -> list[Key]:
        lines = to_quote(plot.outcome, self._conventions) if "quote" in self._stated else []
        return [self._key(line.label, (), Sentence(" = ", line.text)) for line in lines]

    def _samples(self, plot: SeriesPlot) -> tuple[tuple[Sample, ...], tuple[Sample, ...]]:
        """Return the samples of a series' points and of its line, where these are drawn."""
        model, hidden = plot.fitted.series.model, self._graph.hidden
        match model:
            case models.Histogram():
                return (Sample("area", Style(plot.marker.ink, opacity=0.3)),), ()
            case models.NoModel():
                has_points, has_line = model.text != "curve", model.text != "none"
            case (
                models.Polynomial()
                | models.Plane()
                | models.Mean()
                | models.Named()
                | models.Custom()
            ):
                has_points, has_line = True, plot.fit is not None
            case _:
                assert_never(model)
        points = (Sample("marker", plot.marker),) if has_points and "points" not in hidden else ()
        line = (Sample("line", plot.line),) if has_line and "line" not in hidden else ()
        return points, line

    def _key(self, name: str, samples: tuple[Sample, ...], value: str = "") -> Key:
        """Return a name and the `value` after it as a key, in the student's words if they have any.

        The name is one of the program's phrases, or else that of a series, a run or a quantity.
        """
        ids = _ids_in(name)
        if not ids:
            ids = [id_of_name(name)]
            name = self._own.get(ids[0]) or name
        text = with_parts_changed(Sentence(Symbol(name), value), self._in_own_words)
        return Key(self._printed(text), samples, (*ids, *_ids_in(value)))

    def _in_own_words(self, part: str) -> str:
        return self._own.get(part.id, part) if isinstance(part, Words) else part

    def _printed(self, text: str) -> Spans:
        return as_spans(with_decimal_mark(text, self._conventions))


def _ids_in(text: str) -> list[str]:
    """Return the ids of the phrases in a text that the student can replace."""
    return [part.id for part in all_parts(text) if isinstance(part, Words)]
