"""The same four routes for a line through the origin, which has only a slope."""

from decimal import Decimal

from slopewise.presentation.working.line_routes import (
    RouteSteps,
    X,
    Y,
    add_up,
    given_scatter,
    means,
)
from slopewise.presentation.working.markup import frac, root
from slopewise.presentation.working.page import Step, step
from slopewise.presentation.working.sums import Sums, difference


def from_sums(s: Sums) -> RouteSteps:
    m = s.xy / s.xx
    return (
        [*add_up(s), _slope(s, m, "With no intercept, the slope is a ratio of two totals.")],
        m,
        Decimal(0),
    )


def from_means(s: Sums) -> RouteSteps:
    xy, xx = s.xy / s.count, s.xx / s.count
    ratio = frac(r"\bar{xy}", r"\bar{x²}")
    slope = step(
        f"Divide both totals by {s.N}: the slope is a ratio of two means.",
        f"m = {ratio} = {frac(s(xy), s(xx))} = {s(xy / xx)}",
    )
    return [*add_up(s), slope], xy / xx, Decimal(0)


def by_calculus(s: Sums) -> RouteSteps:
    m, z = s.xy / s.xx, s.sigma
    zero = difference(s.xy, m * s.xx)
    return (
        [
            step("The best line makes the sum of squares D smallest.", f"D = {z}(y − mx)²"),
            step(
                "At a minimum, its derivative is zero.", f"{frac('dD', 'dm')} = −2{z}x(y − mx) = 0"
            ),
            *add_up(s),
            step(
                "That is the one normal equation.",
                f"{z}x²·m = {z}xy",
                f"{s.factor(s.xx)}m = {s(s.xy)}",
            ),
            _slope(s, m, "Solve it."),
            step("It is a minimum.", f"{frac('d²D', 'dm²')} = 2{z}x² = {s(2 * s.xx)} > 0"),
            step(
                "The residuals r = y − mx are orthogonal to x, but need not add up to 0.",
                f"{z}xr = {s(zero)}",
            ),
        ],
        m,
        Decimal(0),
    )


def by_completing_the_square(s: Sums) -> RouteSteps:
    m, z = s.xy / s.xx, s.sigma
    s.allow_for((s.yy, _least(s)))
    return (
        [
            *add_up(s),
            step(
                (
                    "The line is pinned at the origin instead of the "
                    "mean point, so multiply out from there."
                ),
                f"D = {z}(y − mx)² = {z}x²·m² − 2{z}xy·m + {z}y²",
                "D = " + s.terms((s.xx, "m²"), (-2 * s.xy, "m"), (s.yy, "")),
            ),
            step(
                "Complete the square.",
                f"D = {s.factor(s.xx)}(m {'+' if m < 0 else '−'} {s(abs(m))})² + {s(_least(s))}",
            ),
            _slope(s, m, "A square is smallest at zero, the vertex of the parabola."),
        ],
        m,
        Decimal(0),
    )


def ending(s: Sums, m: Decimal, b: Decimal) -> list[Step]:
    on_line = not difference(m * s.mean_x, s.mean_y)
    verdict = "here the mean of y happens to come out" if on_line else "it misses the mean of y"
    return [
        means(s),
        step(
            f"Put the mean of x into the line: {verdict}.",
            (
                f"m{X} = {s.factor(m)}·{s.factor(s.mean_x)} = "
                f"{s(m * s.mean_x)} {'=' if on_line else '≠'} {Y}"
            ),
        ),
        step(
            "If both means were 0, this would be the best line of all, "
            "with or without an intercept."
        ),
    ]


def uncertainties(s: Sums, *, exact: bool) -> list[Step]:
    bottom, own = root(s.sigma + "x²"), root(s(s.xx))
    if s.weighted:
        formula = f"u(m) = {frac(1, bottom)} = {frac(1, own)} = {s(1 / s.xx.sqrt())}"
        return [
            step("The weights hold the error bars, so the uncertainty follows from them.", formula)
        ]
    if s.bar:
        formula = f"u(m) = {frac('s', bottom)} = {frac(s(s.bar), own)} = {s(s.bar / s.xx.sqrt())}"
        return [given_scatter(s, s.bar), step("The uncertainty of the slope follows.", formula)]
    if s.n == 1 or exact:
        return [step("There is no scatter from which to find an uncertainty.")]
    sd = (_least(s) / (s.n - 1)).sqrt()
    return [
        step(
            "The squared residuals add up to D, which gives the scatter s and the uncertainty.",
            f"s = {root(frac('D', 'N − 1'))} = {root(frac(s(_least(s)), s.n - 1))} = {s(sd)}",
            f"u(m) = {frac('s', bottom)} = {frac(s(sd), own)} = {s(sd / s.xx.sqrt())}",
        )
    ]


def _least(s: Sums) -> Decimal:
    return max(Decimal(0), difference(s.yy, s.xy**2 / s.xx))


def _slope(s: Sums, m: Decimal, sentence: str) -> Step:
    ratio = frac(s.sigma + "xy", s.sigma + "x²")
    return step(sentence, f"m = {ratio} = {frac(s(s.xy), s(s.xx))} = {s(m)}")
