"""The sums that every route starts from, and how many digits it takes to follow the route."""

from collections.abc import Callable, Sequence
from decimal import Decimal, getcontext

import numpy as np

from slopewise.analysis.fits.points import Solved
from slopewise.maths.fits.fit import Fit
from slopewise.maths.fits.linear import EXACT_ROWS, decimals
from slopewise.presentation.wording.rounding import as_factor, number
from slopewise.presentation.working.page import TermTable

_FEW, _FIGURES = 14, 6
Term = tuple[str, Callable[[Decimal, Decimal], Decimal], Decimal]
"""A column's head, its entry for a row's x and y, and its total."""


def is_plain(fit: Fit) -> bool:
    """Whether a fit's sums can be shown without weights, since it has none or they are equal."""
    return fit.weights is None or (fit.method == "weighted" and not np.ptp(fit.weights))


def precision(fit: Fit) -> int:
    """Return enough digits for a fit's lightest row to still count in a sum with its heaviest."""
    return 90 if fit.weights is None else 90 + 2 * int(np.ptp(np.log10(fit.weights)))


class Sums:
    """The sums of a straight-line fit, as Decimals. With weights, every sum carries them.

    Make and use it within a decimal context that has the `precision` of the fit.
    """

    def __init__(self, fitted: Solved) -> None:
        fit = fitted.fit
        self.n, self.weighted = fit.n, not is_plain(fit)
        self.bar = None
        """The one size of error bar that all rows have, if that is why the sums are plain."""
        if fit.weights is not None and not self.weighted:
            self.bar = Decimal(f"{fit.weights[0] ** -0.5:.14g}")
        self.digits = _FIGURES
        exact = len(fitted.y_variable.numbers) <= EXACT_ROWS
        x, y = (
            (v.exact if exact else v.numbers)[fitted.rows]
            for v in (fitted.xs[0], fitted.y_variable)
        )
        if fit.adjusted:
            x, y = fit.adjusted[0][0], fit.adjusted[1]
        w = fit.weights if self.weighted and fit.weights is not None else np.ones(fit.n)
        w = decimals(w) if exact else w
        shown = np.arange(fit.n) if fit.n <= _FEW else np.r_[:8, fit.n - 2 : fit.n]
        self._rows = list(
            zip(fitted.rows[shown] + 1, *(decimals(v[shown]) for v in (x, y, w)), strict=True)
        )
        # Summed about the heaviest point and moved back exactly, so that floats lose nothing.
        i = w.argmax()
        x0, y0, dx, dy = Decimal(x[i]), Decimal(y[i]), x - x[i], y - y[i]
        self.count, sx, sy = (Decimal(v.sum()) for v in (w, w * dx, w * dy))
        self.x, self.y = sx + self.count * x0, sy + self.count * y0
        self.xx = Decimal((w * dx) @ dx) + x0 * (sx + self.x)
        self.yy = Decimal((w * dy) @ dy) + y0 * (sy + self.y)
        self.xy = Decimal((w * dx) @ dy) + x0 * sy + y0 * self.x
        self.mean_x, self.mean_y = self.x / self.count, self.y / self.count
        self.sxx = self.xx - self.x * self.x / self.count
        self.sxy = difference(self.xy, self.x * self.y / self.count)
        self.syy = difference(self.yy, self.y * self.y / self.count)
        self.sigma, self.N = ("Σw", "Σw") if self.weighted else ("Σ", "N")

    def allow_for(self, *subtractions: tuple[Decimal, Decimal]) -> None:
        """Print more digits, for those that each subtraction of (large, remainder) cancels."""
        lost = [(large / left).adjusted() for large, left in subtractions if left and large]
        self.digits = min(32, _FIGURES + max([0, *lost]))

    def __call__(self, value: Decimal | int) -> str:
        return number(Decimal(value), self.digits)

    def factor(self, value: Decimal | int) -> str:
        return as_factor(Decimal(value), self.digits)

    def terms(self, *terms: tuple[Decimal, str]) -> str:
        """Write pairs of a coefficient and a name as a sum, such as 10m² − 100m + 264."""
        text = ""
        for value, name in terms:
            if text:
                text += " − " if value < 0 else " + "
            elif value < 0:
                text = "−"
            text += self.factor(abs(value)) + name
        return text

    def table(self, columns: Sequence[Term], plain: Sequence[Term] = ()) -> TermTable:
        """Return a table of each row's terms, with their totals.

        With weights, `columns` are multiplied by them and `plain` are not.
        """
        w = "w" if self.weighted else ""
        head = ["", *(name for name, _, _ in plain), *w, *(w + name for name, _, _ in columns)]
        rows = [
            [str(row), *(self(term(x, y)) for _, term, _ in plain), *self._if_weighted(weight)]
            + [self(weight * term(x, y)) for _, term, _ in columns]
            for row, x, y, weight in self._rows
        ]
        if self.n > _FEW:
            rows.insert(8, ["…"] * len(head))
        totals = ["" if self.weighted else self(total) for _, _, total in plain]
        totals += self._if_weighted(self.count) + [self(total) for _, _, total in columns]
        return TermTable(head, [*rows, ["Σ", *totals]])

    def _if_weighted(self, weight: Decimal) -> list[str]:
        """The cell in the column of weights, if there is one."""
        return [self(weight)] if self.weighted else []


def difference(a: Decimal, b: Decimal) -> Decimal:
    """Return a − b, or exactly 0 where only the rounding of the decimal context is left."""
    return a - b if abs(a - b) > abs(a).scaleb(-getcontext().prec // 2) else Decimal(0)
