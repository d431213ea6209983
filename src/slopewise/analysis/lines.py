"""Other straight lines beside the fit: other ideas of best, the extremes, and the student's own."""

from dataclasses import dataclass

import numpy as np

from slopewise.analysis.fitting import Fitted
from slopewise.document.document import Conventions
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats
from slopewise.maths.fit import Fit
from slopewise.maths.other_lines import (
    MOST_POINTS,
    Straight,
    extreme_lines,
    least_absolute_line,
    pairwise_line,
)

NO_EXTREMES = "No straight line passes through all the error bars."


def other_lines(fitted: Fitted, conventions: Conventions) -> tuple[dict[str, Straight], list[str]]:
    """The lines that were asked for, by name, and why any of them cannot be drawn."""
    wanted, x, y = fitted.series.compare, fitted.x, fitted.y
    if not wanted or not isinstance(fitted.fit, Fit):
        return {}, []
    if not fitted.is_straight or not np.ptp(x):
        return {}, ["Other lines can be compared only with a straight line through different x."]
    if len(x) > MOST_POINTS:
        return {}, [f"Other lines are compared for up to {MOST_POINTS:,} points."]
    finders = {"pairwise": pairwise_line, "absolute": least_absolute_line}
    notes = []
    with np.errstate(all="ignore"):
        lines: dict[str, Straight] = {
            name: find(x, y) for name, find in finders.items() if name in wanted
        }
        try:
            lines |= _extremes(fitted, conventions) if "extremes" in wanted else {}
        except Problem as problem:
            notes.append(str(problem))
        for name, line in list(lines.items()):
            if not np.isfinite([line.intercept, np.square(y - line.at(x)).sum()]).all():
                del lines[name]
                notes.append(f"The {name} line is too steep to be calculated.")
    return lines, notes


def half_spread(best: float, one: float, other: float, conventions: Conventions) -> float:
    if conventions.extremes_spread == "half difference":
        return abs(one - other) / 2
    return max(abs(one - best), abs(other - best))


def _extremes(fitted: Fitted, conventions: Conventions) -> dict[str, Straight]:
    ux, uy = (
        np.zeros(len(fitted.rows)) if v.bars is None else np.nan_to_num(v.bars[fitted.rows])
        for v in (fitted.xs[0], fitted.y_variable)
    )
    boxes = np.array([fitted.x, fitted.y, ux, uy])
    if conventions.extremes_through == "ends":
        boxes = boxes[:, [fitted.x.argmin(), fitted.x.argmax()]]
    if not boxes[2:].any():
        raise Problem("The steepest and shallowest lines need error bars.")
    if fitted.series.model == "proportional":
        boxes = np.column_stack([boxes, np.zeros(4)])
    found = extreme_lines(*boxes)
    if found is None:
        raise Problem(NO_EXTREMES)
    if not np.isfinite(found[0].slope):
        raise Problem("The error bars overlap so far in x that there is no steepest line.")
    return dict(zip(("steepest", "shallowest"), found, strict=True))


@dataclass(frozen=True)
class Trial:
    """The student's own line, by its slope and its height above the mean point."""

    slope: float
    height: float
    squares: bool = False
    revealed: bool = False


@dataclass(frozen=True)
class Bowl:
    """The sum of squares of any line: least + sxx·(slope − best)² + count·height²."""

    least: float
    sxx: float
    count: float
    best: float
    mean_x: float
    mean_y: float

    @staticmethod
    def of(fitted: Fitted) -> "Bowl | None":
        """None unless the fit is a straight line that minimises a plain or weighted sum."""
        fit = fitted.fit
        if not isinstance(fit, Fit) or fitted.series.model != "line" or fit.method == "both":
            return None
        weights = np.ones(fit.n) if fit.weights is None else fit.weights
        mean_x, mean_y = fit.mean_point
        sxx, best = float(weights @ (fitted.x - mean_x) ** 2), float(fit.values[1])
        return Bowl(fit.minimised, sxx, float(weights.sum()), best, mean_x, mean_y) if sxx else None

    def line(self, trial: Trial) -> Straight:
        return Straight(trial.slope, self.mean_x, self.mean_y + trial.height)

    def parts(self, trial: Trial) -> tuple[float, float, float]:
        miss = trial.slope - self.best
        return self.least, self.sxx * miss * miss, self.count * trial.height * trial.height

    def at(self, slopes: Floats, height: float) -> Floats:
        return self.least + self.sxx * (slopes - self.best) ** 2 + self.count * height * height

    @property
    def tilt(self) -> float:
        """A change of slope that is plain to see."""
        return (self.best**2 + 4 * self.least / self.sxx) ** 0.5 or 1.0

    @property
    def lift(self) -> float:
        """A change of height that is plain to see."""
        return float(self.tilt * (self.sxx / self.count) ** 0.5)

    def first_try(self) -> Trial:
        return Trial(float(f"{self.best - self.tilt / 2:.2g}"), float(f"{self.lift / 4:.2g}"))
