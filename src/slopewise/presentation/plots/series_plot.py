"""What one series puts on the plot."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fits.points import Fitted, Solved, reader_of
from slopewise.analysis.fits.shared_axes import Placement
from slopewise.analysis.quantities.unit_change import UnitChange
from slopewise.analysis.values.marks_on_graph import Marks
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.graph import NO_LIMITS, Limits
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes, Mask, floats, picked
from slopewise.maths.fits.fit import Fit
from slopewise.maths.uncertainty.uncertain import Uncertain
from slopewise.presentation.plots.styles import LOOKS_IN_A_CROWD, styles
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import Axis, extent_of
from slopewise.presentation.scene.placing import thinned
from slopewise.presentation.scene.scene import Bars, Curve, Markers, Primitive, Style
from slopewise.presentation.wording.comparisons import LINE_NAMES
from slopewise.presentation.wording.details import mean_point_name
from slopewise.presentation.wording.quantities import fit_name, series_name
from slopewise.presentation.wording.result import read_values
from slopewise.presentation.wording.runs import MOST_NAMED_RUNS
from slopewise.presentation.wording.sentence import Number, Sentence
from slopewise.presentation.wording.words import Words
from slopewise.structs import replace

_MOST_RESIDUAL_BARS, _MOST_RINGS, _ENOUGH_OF_A_CURVE = 60, 300, 10_000
_OTHERS = {
    "pairwise": Style(scene.GREEN, 1.4, (6, 2, 1.5, 2)),
    "absolute": Style(scene.PURPLE, 1.6, (1.5, 1.5)),
    "steepest": Style(scene.GREEN, 1.3, (7, 3)),
    "shallowest": Style(scene.PURPLE, 1.3, (3, 2)),
}
_ALONG, _ENDS = np.linspace(0, 1, 800), floats([0, 1])
"""Places on the x axis at which a curve, or a straight line, is worked out."""
_MET = Style(scene.GREEN, 1.3, (7, 3))
RESIDUAL = Style(scene.AMBER, 2, (1.5, 1))
GUIDE = Style(scene.GREY, 1, (4, 3))


class Drawn(NamedTuple):
    """An item on the plot, with its layer and its entry in the key."""

    layer: str
    """The item's place in the drawing order, and for some layers what hides it."""
    item: Primitive
    label: str = ""
    """The item's words in the key to the marks, or "" if it has no entry there."""


class SeriesPlot:
    """The items that one series, or one run of it, puts on the plot."""

    def __init__(self, analysis: GraphAnalysis, index: int, placement: Placement) -> None:
        self._analysis, self.placement = analysis, placement
        self.outcome = analysis.series[index]
        self.fitted = fitted = self.outcome.fitted
        self.fit = fitted.fit if isinstance(fitted, Solved) else None
        self.alone = all(o is self.outcome or _is_a_curve(o.fitted) for o in analysis.series)
        self.left_out: Indexes = fitted.left_out
        for i, other in enumerate(o.fitted for o in analysis.series if len(analysis.by_series) > 1):
            # Two ranges of the same columns draw each point once.
            same = other.series.x == fitted.series.x and other.series.y == fitted.series.y
            if same and i != index and other.run.id == fitted.run.id:
                drawn = np.append(other.rows, other.left_out) if i < index else other.rows
                self.left_out = np.setdiff1d(self.left_out, drawn, assume_unique=True)
        self.in_a_crowd = len(analysis.by_series[fitted.id]) > MOST_NAMED_RUNS
        self.look = analysis.document.find_series(fitted.id).look
        place = index % LOOKS_IN_A_CROWD if self.in_a_crowd else index
        self.marker, self.line = styles(self.look, place, len(fitted.rows), alone=self.alone)
        if _is_a_curve(fitted):
            ink = (
                scene.GREEN
                if self.marker.ink == scene.VERMILION and not self.look.colour
                else self.marker.ink
            )
            self.line = Style(ink, 1.6, scene.DASHES[self.look.line or "dashed"])
        elif fitted.series.model.text == "joined":
            self.line = Style(self.marker.ink, 1.2, self.line.dash)
        self.residuals = self.fit.residuals if self.fit else fitted.y * np.nan
        self._x_bars = None if fitted.against_fitted else self._bars(fitted.xs[0].bars)
        self._y_bars = self._bars(fitted.y_variable.bars)

    def extents(self, x_limits: Limits) -> tuple[list[Floats], list[Floats]]:
        """Return the values that the x axis must hold, and those in view that the y axis must."""
        fitted, marks = self.fitted, self._marks
        across = [fitted.x, fitted.across(self.left_out), marks[:, 0]]
        up = [fitted.y, fitted.y_variable.numbers[self.left_out], marks[:, 1]]
        some = slice(None, None, 1 + len(fitted.y) // _ENOUGH_OF_A_CURVE)
        points = [
            *zip(across, up, strict=True),
            (fitted.x[some], fitted.y[some] - self.residuals[some]),
        ]
        if self._y_bars is not None:
            points += [(fitted.x, fitted.y - self._y_bars), (fitted.x, fitted.y + self._y_bars)]
        up = [y[self._in_view(x, x_limits)] for x, y in points]
        if self._x_bars is not None:
            across += [fitted.x - self._x_bars, fitted.x + self._x_bars]
        up += [y[-2:] for found in self._found for _, y in found.areas]
        return list(map(self.placement.across, across)), list(map(self.placement.up, up))

    def _in_view(self, x: Floats, limits: Limits) -> Mask | slice:
        if limits == NO_LIMITS:
            return slice(None)
        x, (low, high) = self.placement.across(x), limits
        return (x >= (-np.inf if low is None else low)) & (x <= (np.inf if high is None else high))

    def points(self) -> list[Drawn]:
        drawn = (*self._points(), *self._mean(), *self._places())
        return [one._replace(item=self._placed(one.item)) for one in drawn]

    def fits(self, x_axis: Axis, y_axis: Axis, *, band: bool) -> list[Drawn]:
        drawn = self._fits(x_axis, y_axis, band=band)
        placed = [one._replace(item=self._placed(one.item)) for one in drawn]
        if not len(self._marks):
            return placed
        x, y = self._marks.T
        marks = np.column_stack([self.placement.across(x), self.placement.up(y)])
        count = len(marks) - len(self._unknowns)
        placed += guides(marks[:count], x_axis, y_axis, Words.READ_OFF)
        if len(marks) > count:
            squares = Style(scene.TEXT, 7, shape="square", hollow=True)
            placed.append(
                Drawn("marks", Markers(marks[count:, 0], marks[count:, 1], squares), Words.UNKNOWNS)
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
        if self.in_a_crowd:
            return Sentence(
                Number(f"{len(self._analysis.by_series[self.fitted.id]):,}"), " ", Words.RUNS
            )
        if _is_a_curve(self.fitted):
            return series_name(self._analysis, self.fitted)
        unnamed = self.alone and not (self.fitted.series.name or self.fitted.run.id)
        return Words.MEASUREMENTS if unnamed else fit_name(self._analysis, self.fitted)

    def unseen(self, x_axis: Axis, y_axis: Axis) -> int:
        """Return how many of the series' points a logarithmic axis has no place for."""
        if not (x_axis.log or y_axis.log) or _is_a_curve(self.fitted):
            return 0
        fitted, place = self.fitted, self.placement
        x = place.across(np.append(fitted.x, fitted.across(self.left_out)))
        y = place.up(np.append(fitted.y, fitted.y_variable.numbers[self.left_out]))
        return int((((x <= 0) & x_axis.log) | ((y <= 0) & y_axis.log)).sum())

    @property
    def unknowns_not_drawn(self) -> int:
        unknowns = self._analysis.unknowns.get(self.fitted.id)
        is_read_off = unknowns and self.fit and not self.fitted.run.id
        return len(unknowns.samples) - len(self._unknowns) if unknowns and is_read_off else 0

    def _points(self) -> Iterator[Drawn]:
        fitted = self.fitted
        if _is_a_curve(fitted):
            return
        if len(fitted.rows):
            yield Drawn("points", Markers(fitted.x, fitted.y, self.marker))
        for bars in self._error_bars(fitted.y):
            yield Drawn("errors", bars, Words.ERROR_BARS)
        if len(self.left_out):
            x, y = fitted.across(self.left_out), fitted.y_variable.numbers[self.left_out]
            shape = "circle" if self.marker.shape in ("cross", "plus") else self.marker.shape
            hollow = replace(self.marker, hollow=True, shape=shape)
            if len(x) > _MOST_RINGS:  # they would merge into a band, and bury those that count
                hollow = replace(hollow, ink=scene.PALE, size=4)
            yield Drawn("points", Markers(x, y, hollow), Words.LEFT_OUT)

    def _error_bars(self, y: Floats) -> Iterator[Bars]:
        """They lie on the markers, and their caps reach past them."""
        x, caps = self.fitted.x, self.marker.size / 2 + 2
        thin = Style(scene.TEXT, 1, opacity=1 if len(x) <= 200 else 0.3)
        if (bars := self._y_bars) is not None:
            yield Bars(x, y - bars, y + bars, thin, caps=caps)
        if (bars := self._x_bars) is not None:
            yield Bars(y, x - bars, x + bars, thin, upright=False, caps=caps)

    def _residual_bars(self, heights: Floats) -> Bars:
        """Return the bars from points at these heights. In a crowd only some points have one."""
        count = len(heights) * (1 if self.alone else len(self._analysis.series))
        step = 1 if count <= 2 * _MOST_RESIDUAL_BARS else count // _MOST_RESIDUAL_BARS
        x, y, residuals = (values[::step] for values in (self.fitted.x, heights, self.residuals))
        return Bars(x, y, y - residuals, RESIDUAL)

    def _mean(self) -> Iterator[Drawn]:
        fitted, fit = self.fitted, self.fit
        if fit and fitted.has_mean_point and not self.in_a_crowd:
            y = floats(fit.mean_point[-1:])
            x = y if fitted.against_fitted else floats(fit.mean_point[:1])
            size = max(14 if len(self._analysis.series) <= 3 else 10, 1.4 * self.marker.size)
            ring = Style(scene.TEXT, size, shape="diamond", hollow=True)
            yield Drawn("mean", Markers(x, y, ring), mean_point_name(fit))

    def _fits(self, x_axis: Axis, y_axis: Axis, *, band: bool) -> Iterator[Drawn]:
        fitted, fit = self.fitted, self.fit
        if fitted.series.model.text == "joined":
            yield Drawn("line", Curve(*thinned(fitted.x, fitted.y), self.line))
        if _is_a_curve(fitted):
            yield Drawn("line", self._given_curve(x_axis))
        if not fit:
            return
        bent = x_axis.log or y_axis.log or not (fitted.is_straight or fitted.against_fitted)
        x = self.placement.across.undone(x_axis.at(_ALONG if bent else _ENDS))
        y = x if fitted.against_fitted else fit.curve(x[None])
        if len(x) > 2 and not fitted.is_straight:  # do not join the two sides of a pole
            side = np.sign(np.floor(y_axis.place(self.placement.up(y))))
            y = np.where(side * np.roll(side, 1) * np.arange(len(x)) < 0, np.nan, y)
        yield Drawn("line", Curve(x, y, self.line))
        if band and (outline := self._band(fit, x_axis)):
            yield Drawn("band", outline, Words.BAND)
        bars = self._residual_bars(fitted.y)
        yield Drawn(
            "bars", bars, Words.RESIDUALS if len(bars.at) == fit.n else Words.SOME_RESIDUALS
        )
        for name, line in self.outcome.lines.items():
            yield Drawn("others", Curve(x, line.at(x), _OTHERS[name]), LINE_NAMES[name])

    def _given_curve(self, x_axis: Axis) -> Curve:
        """Through its rows, if its formula needs more of each than x."""
        fitted, style = self.fitted, self.line
        x = self.placement.across.undone(x_axis.at(_ALONG))
        try:
            heights = fitted.y_variable.at(fitted.xs[0].column.id, Uncertain(x)).value
            return Curve(x, floats(np.broadcast_to(heights, len(x))), style)
        except Problem:
            order = np.argsort(fitted.x)
            return Curve(*thinned(fitted.x[order], fitted.y[order]), style)

    def residual_items(self) -> list[Primitive]:
        x, residuals = self.fitted.x, self.residuals
        items: list[Primitive] = [
            self._residual_bars(residuals),
            Markers(x, residuals, self.marker),
            *(bars for bars in self._error_bars(residuals) if bars.upright),
        ]
        return [self._placed(item, UnitChange(self.placement.up.factor)) for item in items]

    def residual_reach(self, x_limits: Limits) -> float:
        reach = self.residuals
        if self._y_bars is not None:
            reach = np.abs(reach) + np.nan_to_num(self._y_bars)
        reach = reach[self._in_view(self.fitted.x, x_limits)]
        furthest = max(np.fmax.reduce(reach, initial=0), -np.fmin.reduce(reach, initial=0))
        return float(furthest * self.placement.up.factor)

    def _bars(self, bars: Floats | None) -> Floats | None:
        return picked(bars, self.fitted.rows) if bars is not None and (bars > 0).any() else None

    @cached_property
    def _marks(self) -> Floats:
        """The points on the curve that were read off or calculated, as rows of x and y."""
        against = self.fitted.against_fitted
        marks = [(one.y if against else one.x[0], one.y) for one in read_values(self.outcome)]
        crosses = any(isinstance(a, Answer) and a.is_x_intercept for a in self.outcome.answers)
        if self.fit and crosses and self.fitted.series.model == models.LINE and self.fit.values[1]:
            marks.append((-float(self.fit.values[0]) / float(self.fit.values[1]), 0.0))
        marks += [point for found in self._found for point in found.points]
        return floats(marks + self._unknowns).reshape(-1, 2)

    @cached_property
    def _unknowns(self) -> list[tuple[float, float]]:
        """Those that lie near enough to the standards to be shown with them."""
        unknowns = self._analysis.unknowns.get(self.fitted.id)
        if not unknowns or not reader_of(self.fitted) or self.fitted.run.id:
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
            yield Drawn("others", Curve(*thinned(x, y), _MET), Words.LINE_MET)
        for x, y in (area for found in self._found for area in found.areas):
            shade = Style(self.marker.ink, opacity=0.2)
            yield Drawn("band", Curve(*thinned(x, y), shade, filled=True), Words.AREA)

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
    """Yield a marker for each (x, y) row of `marks`, with lines from it to both axes."""
    for x, y in marks:
        corner = Curve(floats([x_axis.low, x, x]), floats([y, y, y_axis.low]), GUIDE)
        yield Drawn("others", corner, label)
    if len(marks):
        yield Drawn(
            "marks",
            Markers(marks[:, 0], marks[:, 1], Style(scene.TEXT, 8, shape="square", hollow=True)),
        )
