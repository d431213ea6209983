"""The student's own line, and the sum of squares of any line."""

import numpy as np
from msgspec import Struct

from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.document.model import models
from slopewise.maths.arrays import Floats
from slopewise.maths.fits.other_lines import Straight


class Trial(Struct, frozen=True):
    """The student's own line, by its slope and its height above the mean point."""

    slope: float
    height: float
    squares: bool = False
    revealed: bool = False


class SumOfSquares(Struct, frozen=True):
    """The sum of squares of any line: least + sxx·(slope − best)² + count·height²."""

    least: float
    sxx: float
    count: float
    best: float
    mean_x: float
    mean_y: float

    @staticmethod
    def of(fitted: Fitted) -> "SumOfSquares | None":
        """Return the sum of squares for a fitted straight line, or None for any other fit.

        The line must minimise a plain or weighted sum, so errors in both x and y give None.
        """
        if not isinstance(fitted, Solved) or fitted.series.model != models.LINE:
            return None
        if (fit := fitted.fit).method == "both":
            return None
        weights = np.ones(fit.n) if fit.weights is None else fit.weights
        mean_x, mean_y = fit.mean_point
        sxx, best = float(weights @ (fitted.x - mean_x) ** 2), float(fit.values[1])
        if not sxx:
            return None
        return SumOfSquares(fit.minimised, sxx, float(weights.sum()), best, mean_x, mean_y)

    def line(self, trial: Trial) -> Straight:
        return Straight(trial.slope, self.mean_x, self.mean_y + trial.height)

    def parts(self, trial: Trial) -> tuple[float, float, float]:
        """Return the least sum, and what the trial's wrong slope and wrong height each add."""
        miss = trial.slope - self.best
        return self.least, self.sxx * miss * miss, self.count * trial.height * trial.height

    def at(self, slopes: Floats, height: float) -> Floats:
        """Return the sum of squares for each slope, of a line `height` above the mean point."""
        return self.least + self.sxx * (slopes - self.best) ** 2 + self.count * height * height

    @property
    def tilt(self) -> float:
        """A change of slope that is large enough to be plain to see on the graph."""
        return (self.best**2 + 4 * self.least / self.sxx) ** 0.5 or 1.0

    @property
    def lift(self) -> float:
        """A change of height that is large enough to be plain to see on the graph."""
        return float(self.tilt * (self.sxx / self.count) ** 0.5)

    def first_try(self) -> Trial:
        """Return a line that is visibly off the best one, for the student to start from."""
        return Trial(float(f"{self.best - self.tilt / 2:.2g}"), float(f"{self.lift / 4:.2g}"))
