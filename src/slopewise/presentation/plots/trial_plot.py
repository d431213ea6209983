"""The student's own line: on the plot, on the parabola of its sum of squares, and in words."""

import numpy as np

from slopewise.analysis.fits.own_line import SumOfSquares, Trial
from slopewise.analysis.fits.points import Solved
from slopewise.maths.arrays import floats
from slopewise.presentation.plots.series_plot import GUIDE, RESIDUAL, Drawn
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import Axis, make_axis
from slopewise.presentation.scene.scene import Bars, Curve, Markers, Panel, Primitive, Style
from slopewise.presentation.wording.rounding import number
from slopewise.presentation.wording.sentence import Number, Sentence, join
from slopewise.presentation.wording.words import Words

OWN = Style(scene.GREEN, 2.2)


def sum_name(fitted: Solved) -> str:
    """Return what a fit's sum of squares is called, which depends on whether it is weighted."""
    return Words.SUM_OF_SQUARES if fitted.weighting.method == "ordinary" else Words.WEIGHTED_SUM


def part_names(fitted: Solved) -> list[tuple[str, str]]:
    """Return the words and the formula for each of the three parts of a sum of squares."""
    count = "N" if fitted.weighting.method == "ordinary" else "Σw"
    return [
        ("What no line can remove", ""),
        ("The cost of the wrong slope", "Sxx·(m − best m)²"),
        ("The cost of missing the mean point", f"{count}·E²"),
    ]


def own_line(
    fitted: Solved, sums: SumOfSquares, trial: Trial, x_axis: Axis, y_axis: Axis
) -> list[Drawn]:
    """Return the student's line, with its residuals and the handles by which it is dragged."""
    line = sums.line(trial)
    x = x_axis.at(np.linspace(0, 1, 300 if x_axis.log or y_axis.log else 2))
    is_plain = trial.squares or len(fitted.x) > 100
    style = Style(scene.AMBER, opacity=1 if len(fitted.x) <= 200 else 0.3) if is_plain else RESIDUAL
    bars = Bars(fitted.x, fitted.y, line.at(fitted.x), style, squares=trial.squares)
    handles = np.append(x_axis.at(floats([0.12, 0.88])), sums.mean_x)
    return [
        Drawn("bars", bars, Words.OWN_SQUARES if trial.squares else Words.OWN_RESIDUALS),
        Drawn("own", Curve(x, line.at(x), OWN)),
        Drawn("own", Curve(x[:0], x[:0], GUIDE), Words.SUM_THROUGH_MEAN),
        Drawn("marks", Markers(handles, line.at(handles), Style(scene.GREEN, 14, hollow=True))),
    ]


def own_sum(fitted: Solved, sums: SumOfSquares, trial: Trial) -> tuple[str, str]:
    """Return the name of the student's sum of squares, and its value as the sum of its parts."""
    parts = sums.parts(trial)
    terms = join(" + ", (Number(number(part)) for part in parts))
    return sum_name(fitted), Sentence(Number(number(sum(parts))), " = ", terms)


def parabola(fitted: Solved, sums: SumOfSquares, trial: Trial, brackets: bool) -> Panel:
    """Return the panel of the sum of squares against the slope.

    One curve is for the line's own height, and a dashed one for lines through the mean point.
    """
    # Doubling, so that the axes hold still for most of a drag.
    least_reach = 0.8 * sums.tilt
    doublings = np.ceil(np.log2(max(1, abs(trial.slope - sums.best) / least_reach)))
    reach = least_reach * 2**doublings
    top = sums.least + sums.sxx * reach**2
    top *= 2 ** np.ceil(np.log2(max(1, sum(sums.parts(trial)) / top)))
    unit = fitted.unit_of("slope")
    x_axis = make_axis("slope", unit, (sums.best - reach, sums.best + reach), brackets=brackets)
    y_axis = make_axis("sum of squares", "", (0, top), (0, None), most=4)
    slopes = x_axis.at(np.linspace(0, 1, 80))
    dot = floats([trial.slope])
    items: list[Primitive] = [
        Curve(slopes, sums.at(slopes, 0), GUIDE),
        Curve(slopes, sums.at(slopes, trial.height), Style(scene.GREEN, 1.4)),
        Markers(dot, sums.at(dot, trial.height), Style(scene.GREEN, 11)),
    ]
    if trial.revealed:
        items.append(
            Markers(
                floats([sums.best]), floats([sums.least]), Style(scene.VERMILION, 9, shape="wedge")
            )
        )
    return Panel(x_axis, y_axis, tuple(items))
