"""What one series puts on the plot."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fitted import Fitted, Plotted, Solved
from slopewise.analysis.marks import Marks
from slopewise.analysis.results import Answer, reader_of
from slopewise.analysis.shared_axes import Placement, UnitChange
from slopewise.document import models
from slopewise.document.graph import NO_LIMITS, Limits
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes, Mask, floats
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.propagation import Uncertain
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import Axis, extent_of
from slopewise.presentation.scene.placing import thinned
from slopewise.presentation.scene.scene import Bars, Curve, Key, Markers, Primitive, Shape, Style
from slopewise.presentation.wording.comparisons import LINE_NAMES
from slopewise.presentation.wording.equations import line_equation
from slopewise.presentation.wording.notes import shape_of
from slopewise.presentation.wording.quantities import (
    fit_name,
    quantity_text,
    range_text,
    series_name,
)
from slopewise.presentation.wording.result import (
    fit_lines,
    mean_point_name,
    mean_point_text,
    readings,
)
from slopewise.presentation.wording.rounding import counted
from slopewise.presentation.wording.runs import MOST_NAMED_RUNS
from slopewise.presentation.wording.text_line import as_text

_INKS = scene.BLUE, scene.VERMILION, scene.GREEN, scene.PURPLE, scene.GREY
_SHAPES: tuple[Shape, ...] = "circle", "square", "triangle", "wedge", "hexagon"
_DASHES = (), (6, 2), (6, 2, 1.5, 2), (1.5, 1.5)
_OTHERS = {
    "pairwise": Style(scene.GREEN, 1.4, (6, 2, 1.5, 2)),
    "absolute": Style(scene.PURPLE, 1.6, (1.5, 1.5)),
    "steepest": Style(scene.GREEN, 1.3, (7, 3)),
    "shallowest": Style(scene.PURPLE, 1.3, (3, 2)),
}
_MOST_LINES = 14
_MET = Style(scene.GREEN, 1.3, (7, 3))
GUIDE = Style(scene.GREY, 1, (4, 3))


class Drawn(NamedTuple):
    layer: str
    """Its place in the drawing order, and for some layers what hides it."""
    item: Primitive
    label: str = ""
    details: tuple[str, ...] = ()

    @property
    def key(self) -> Key:
        return Key(self.label, self.item, self.details)


class SeriesPlot:
    def __init__(self, analysis: GraphAnalysis, index: int, placement: Placement) -> None:
        self._analysis, self.placement = analysis, placement
        self.outcome = analysis.series[index]
        self.fitted = fitted = self.outcome.fitted
        self.fit = fitted.fit if isinstance(fitted, Solved) else None
        self._alone = all(o is self.outcome or _is_a_curve(o.fitted) for o in analysis.series)
        self.left_out: Indexes = fitted.left_out
        for i, other in enumerate(o.fitted for o in analysis.series if len(analysis.by_series) > 1):
            # Two ranges of the same columns draw each point once.
            same = other.series.x == fitted.series.x and other.series.y == fitted.series.y
            if same and i != index and other.part.key == fitted.part.key:
                drawn = np.append(other.rows, other.left_out) if i < index else other.rows
                self.left_out = np.setdiff1d(self.left_out, drawn, assume_unique=True)
        self._in_a_crowd = len(analysis.by_series[fitted.id]) > MOST_NAMED_RUNS
        count, ink, shape = len(fitted.rows), _INKS[index % 5], _SHAPES[(index + index // 5) % 5]
        size = 7 if count <= 100 else 4 if count <= 2000 else 3
        self.marker = Style(ink, size * (1 if shape == "circle" else 1.3), shape=shape)
        self.line = Style(scene.VERMILION if self._alone else ink, 1.6, _DASHES[index % 4])
        self.bar = Style(scene.AMBER, 3 if count <= 100 else 1)
        self.residuals = self.fit.residuals if self.fit else fitted.y * np.nan
        self._x_bars = None if fitted.against_fitted else self._bars(fitted.xs[0].bars)
        self._y_bars = self._bars(fitted.y_variable.bars)

    def extents(self, x_limits: Limits) -> tuple[list[Floats], list[Floats]]:
        """The values that the x axis has to hold, and those in view that the y axis has to."""
        fitted, marks = self.fitted, self._marks()
        across = [fitted.x, fitted.across(self.left_out), marks[:, 0]]
        up = [fitted.y, fitted.y_variable.numbers[self.left_out], marks[:, 1]]
        of_each_point = [fitted.y - self.residuals]
        if self._y_bars is not None:
            of_each_point += [fitted.y - self._y_bars, fitted.y + self._y_bars]
        places = [*across, *(fitted.x for _ in of_each_point)]
        up = [
            y[self._in_view(x, x_limits)] for x, y in zip(places, up + of_each_point, strict=True)
        ]
        if self._x_bars is not None:
            across += [fitted.x - self._x_bars, fitted.x + self._x_bars]
        up += [y[-2:] for found in self._found for _, y in found.areas]
        return list(map(self.placement.across, across)), list(map(self.placement.up, up))

    def _in_view(self, x: Floats, limits: Limits) -> Mask | slice:
        if limits == NO_LIMITS:
            return slice(None)
        x, (low, high) = self.placement.across(x), limits
        return (x >= (-np.inf if low is None else low)) & (x <= (np.inf if high is None else high))

    def points(self, *, results: bool) -> list[Drawn]:
        drawn = (*self._points(results=results), *self._mean(results=results), *self._places())
        return [one._replace(item=self._placed(one.item)) for one in drawn]

    def fits(self, x_axis: Axis, y_axis: Axis, *, band: bool, results: bool) -> list[Drawn]:
        drawn = self._fits(x_axis, y_axis, band=band, results=results)
        x, y = self._marks().T
        marks = np.column_stack([self.placement.across(x), self.placement.up(y)])
        placed = [one._replace(item=self._placed(one.item)) for one in drawn]
        count = len(marks) - len(self._unknowns())
        placed += guides(marks[:count], x_axis, y_axis, "read off")
        if len(marks) > count:
            squares = Style(scene.TEXT, 8, shape="square", hollow=True)
            placed.append(
                Drawn("marks", Markers(marks[count:, 0], marks[count:, 1], squares), "unknowns")
            )
        return placed

    def _placed(self, item: Primitive, up: UnitChange | None = None) -> Primitive:
        """In the units of the axes."""
        across, up = self.placement.across, up or self.placement.up
        if across.is_none and up.is_none:
            return item
        if not isinstance(item, Bars):
            return replace(item, x=across(item.x), y=up(item.y))
        at, along = (across, up) if item.upright else (up, across)
        return replace(item, at=at(item.at), start=along(item.start), end=along(item.end))

    @property
    def name(self) -> str:
        if self._in_a_crowd:
            return counted(len(self._analysis.by_series[self.fitted.id]), "run")
        unnamed = self._alone and not (self.fitted.series.name or self.fitted.part.key)
        return "measurements" if unnamed else fit_name(self._analysis, self.fitted)

    def _points(self, *, results: bool) -> Iterator[Drawn]:
        fitted = self.fitted
        if _is_a_curve(fitted):
            return
        if len(fitted.rows):
            details = (
                self.results()
                if results and (isinstance(fitted, Plotted) or fitted.part.key)
                else ()
            )
            yield Drawn("points", Markers(fitted.x, fitted.y, self.marker), self.name, details)
        thin = Style(scene.TEXT if self._alone else self.marker.ink, 1)
        if (bars := self._y_bars) is not None:
            yield Drawn(
                "errors",
                Bars(fitted.x, fitted.y - bars, fitted.y + bars, thin, caps=True),
                "error bars",
            )
        if (bars := self._x_bars) is not None:
            item = Bars(fitted.y, fitted.x - bars, fitted.x + bars, thin, upright=False, caps=True)
            yield Drawn("errors", item, "error bars")
        if len(self.left_out):
            x, y = fitted.across(self.left_out), fitted.y_variable.numbers[self.left_out]
            mask = np.zeros(len(fitted.y_variable.numbers), bool)
            mask[self.left_out] = True
            rows = () if fitted.part.key else (f"({Rows.where(mask).in_words(most=3)})",)
            yield Drawn(
                "points", Markers(x, y, replace(self.marker, hollow=True)), "left out", rows
            )

    def _mean(self, *, results: bool) -> Iterator[Drawn]:
        fitted, fit = self.fitted, self.fit
        if fit and fitted.has_mean_point and not self._in_a_crowd:
            y = floats(fit.mean_point[-1:])
            x = y if fitted.against_fitted else floats(fit.mean_point[:1])
            marker = Markers(x, y, Style(scene.TEXT, 13, shape="diamond"))
            details = (mean_point_text(self.outcome.solved),) if results and self._alone else ()
            yield Drawn("mean", marker, mean_point_name(fit), details)

    def _fits(self, x_axis: Axis, y_axis: Axis, *, band: bool, results: bool) -> Iterator[Drawn]:
        fitted, fit = self.fitted, self.fit
        if fitted.series.model.text == "joined":
            joints = Style(self.marker.ink, 1.2, self.line.dash)
            yield Drawn("line", Curve(*thinned(fitted.x, fitted.y), joints))
        if _is_a_curve(fitted):
            yield Drawn("line", self._given_curve(x_axis), series_name(self._analysis, fitted))
        if not fit:
            return
        bent = x_axis.log or y_axis.log or not (fitted.is_straight or fitted.against_fitted)
        x = self.placement.across.undone(x_axis.at(np.linspace(0, 1, 800 if bent else 2)))
        y = x if fitted.against_fitted else fit.curve(x[None])
        if len(x) > 2 and not fitted.is_straight:  # do not join the two sides of a pole
            side = np.sign(np.floor(y_axis.place(self.placement.up(y))))
            y = np.where(side * np.roll(side, 1) * np.arange(len(x)) < 0, np.nan, y)
        curve = Curve(x, y, self.line)
        name = series_name(self._analysis, self.fitted)
        label = f"least-squares {shape_of(fitted)}" if self._alone else f"fit to {name}"
        if fitted.is_level:
            label = "mean" if self._alone else f"mean of {name}"
        if fitted.part.key:  # the run's name and its numbers stand beside its marker
            label, results = f"least-squares {shape_of(fitted)}s", False
        yield Drawn("line", curve, label, self.results() if results else ())
        if band and (outline := self._band(fit, x_axis)):
            yield Drawn("band", outline, "95% confidence band")
        yield Drawn(
            "bars", Bars(fitted.x, fitted.y, fitted.y - self.residuals, self.bar), "residuals"
        )
        for name, line in self.outcome.lines.items():
            item = Curve(x, line.at(x), _OTHERS[name])
            yield Drawn("others", item, LINE_NAMES[name], (f"({line_equation(fitted, line)})",))

    def _given_curve(self, x_axis: Axis) -> Curve:
        """Through its rows, if its formula needs more of each than x."""
        fitted, style = self.fitted, Style(self.marker.ink, 1.6, (6, 2))
        style = replace(style, ink=scene.GREEN) if style.ink == scene.VERMILION else style
        x = self.placement.across.undone(x_axis.at(np.linspace(0, 1, 800)))
        try:
            names = fitted.y_variable.column.name, fitted.xs[0].column.name
            return Curve(x, fitted.variables.scope.along(*names, x), style)
        except Problem:
            order = np.argsort(fitted.x)
            return Curve(*thinned(fitted.x[order], fitted.y[order]), style)

    def residual_items(self) -> list[Primitive]:
        x, residuals = self.fitted.x, self.residuals
        items: list[Primitive] = [Bars(x, np.zeros_like(x), residuals, self.bar)]
        if (bars := self._y_bars) is not None:
            items.append(Bars(x, residuals - bars, residuals + bars, Style(scene.TEXT), caps=True))
        items.append(Markers(x, residuals, self.marker))
        return [self._placed(item, UnitChange(self.placement.up.factor)) for item in items]

    def residual_reach(self, x_limits: Limits) -> Floats:
        bars = 0 if self._y_bars is None else np.nan_to_num(self._y_bars)
        reach = floats(np.abs(self.residuals) + bars) * self.placement.up.factor
        return reach[self._in_view(self.fitted.x, x_limits)]

    def _bars(self, bars: Floats | None) -> Floats | None:
        return bars[self.fitted.rows] if bars is not None and (bars > 0).any() else None

    def _marks(self) -> Floats:
        """The points on the curve that were read off or calculated, as rows of x and y."""
        against = self.fitted.against_fitted
        marks = [(one.y if against else one.x[0], one.y) for one in readings(self.outcome)]
        crosses = any(isinstance(a, Answer) and a.is_x_intercept for a in self.outcome.answers)
        if self.fit and crosses and self.fitted.series.model == models.LINE and self.fit.values[1]:
            marks.append((-float(self.fit.values[0]) / float(self.fit.values[1]), 0.0))
        marks += [point for found in self._found for point in found.points]
        return floats(marks + self._unknowns()).reshape(-1, 2)

    def _unknowns(self) -> list[tuple[float, float]]:
        """Those that lie near enough to the standards to be shown with them."""
        unknowns = self._analysis.unknowns.get(self.fitted.id)
        if not unknowns or not reader_of(self.fitted) or self.fitted.part.key:
            return []
        low, high = extent_of(self.fitted.x)
        heights = floats([sample.y for sample in unknowns.samples])
        found = self.outcome.solved.reader.x_at(Uncertain(heights)).value
        near = (found >= 2 * low - high) & (found <= 2 * high - low)
        return list(zip(found[near], heights[near], strict=True))

    @property
    def _found(self) -> list[Marks]:
        return [answer.marks for answer in self.outcome.answers if isinstance(answer, Answer)]

    def _places(self) -> Iterator[Drawn]:
        for x, y in (line for found in self._found for line in found.lines):
            yield Drawn("others", Curve(*thinned(x, y), _MET), "the line that is met")
        for x, y in (area for found in self._found for area in found.areas):
            shade = Style(self.marker.ink, opacity=0.2)
            yield Drawn("band", Curve(*thinned(x, y), shade, filled=True), "area")

    def results(self) -> tuple[str, ...]:
        if self.fitted.part.key:
            answers = [
                answer.quantity for answer in self.outcome.answers if isinstance(answer, Answer)
            ]
            rule, leading = (
                self._analysis.document.conventions.rounding,
                [*answers[::-1], *self.outcome.parameters],
            )
            return (
                ()
                if self._in_a_crowd
                else tuple(f"({q.name} = {quantity_text(q, rule)})" for q in leading[:1])
            )
        lines = fit_lines(self._analysis, self.outcome)
        said = [as_text([line]) for line in lines if line.kind in ("equation", "answer")]
        if self.fitted.series.x_range:
            return (*said[:_MOST_LINES], f"for {range_text(self.fitted)}")
        return tuple(said[:_MOST_LINES])

    def _band(self, fit: Fit, x_axis: Axis) -> Curve | None:
        at = self.placement.across.undone(x_axis.at(np.linspace(0, 1, 300)))[None]
        if self.fitted.against_fitted:
            at = self.fitted.predictors[:, np.argsort(self.fitted.x)[:: 1 + fit.n // 1000]]
        middle = fit.curve(at)
        x = middle if self.fitted.against_fitted else at[0]
        if (reach := self.outcome.solved.band(at)) is None:
            return None
        outline = np.append(x, x[::-1]), np.append(middle + reach, (middle - reach)[::-1])
        return Curve(*outline, Style(self.line.ink, opacity=0.16), filled=True)


def _is_a_curve(fitted: Fitted) -> bool:
    return fitted.series.model.text == "curve"


def guides(marks: Floats, x_axis: Axis, y_axis: Axis, label: str) -> Iterator[Drawn]:
    """From each point across to the y axis and down to the x axis."""
    for x, y in marks:
        corner = Curve(floats([x_axis.low, x, x]), floats([y, y, y_axis.low]), GUIDE)
        yield Drawn("others", corner, label)
    if len(marks):
        yield Drawn(
            "marks",
            Markers(marks[:, 0], marks[:, 1], Style(scene.TEXT, 9, shape="square", hollow=True)),
        )
