"""Four routes to the least-squares line. Each works out its own slope and intercept."""

from decimal import Decimal

from slopewise.presentation.working.markup import frac, root
from slopewise.presentation.working.page import Step, TermTable, step
from slopewise.presentation.working.sums import Sums, Term, difference

RouteSteps = tuple[list[Step | TermTable], Decimal, Decimal]
X, Y = r"\bar{x}", r"\bar{y}"
SXX, SXY, SYY = "S_{xx}", "S_{xy}", "S_{yy}"


def means(s: Sums) -> Step:
    return step(
        "Divide the totals to get the mean point.",
        f"{X} = {frac(s.sigma + 'x', s.N)} = {frac(s(s.x), s(s.count))} = {s(s.mean_x)}",
        f"{Y} = {frac(s.sigma + 'y', s.N)} = {frac(s(s.y), s(s.count))} = {s(s.mean_y)}",
    )


def add_up(s: Sums, *, products: bool = True) -> list[Step | TermTable]:
    singles: list[Term] = [("x", lambda x, y: x, s.x), ("y", lambda x, y: y, s.y)]
    more: list[Term] = [("xy", lambda x, y: x * y, s.xy), ("x²", lambda x, y: x * x, s.xx)]
    columns = list(singles) if s.weighted else []
    if products:
        columns += more
    table = s.table(columns, singles)
    return [step(f"Add up the terms of all {s.n:,} rows.", f"{s.N} = {s(s.count)}"), table]


def from_sums(s: Sums) -> RouteSteps:
    top, bottom = difference(s.xy, s.x * s.y / s.count), s.xx - s.x**2 / s.count
    m, p, z = top / bottom, s.factor, s.sigma
    b = _allow_for_raw_sums(s, m)
    general = frac(f"{z}xy − {frac(f'{z}x·{z}y', s.N)}", f"{z}x² − {frac(f'({z}x)²', s.N)}")
    own = frac(
        f"{s(s.xy)} − {frac(f'{p(s.x)}·{p(s.y)}', s(s.count))}",
        f"{s(s.xx)} − {frac(p(s.x) + '²', s(s.count))}",
    )
    slope = step(
        "The slope comes straight from the totals.",
        f"m = {general}",
        f"m = {own} = {frac(s(top), s(bottom))} = {s(m)}",
    )
    return [*add_up(s), *_cancelling(s), slope, means(s), _intercept(s, m, b)], m, b


def from_means(s: Sums) -> RouteSteps:
    xy, xx, p = s.xy / s.count, s.xx / s.count, s.factor
    top, bottom = difference(xy, s.mean_x * s.mean_y), xx - s.mean_x**2
    m = top / bottom
    b = _allow_for_raw_sums(s, m)
    products = step(
        "Find the means of the products in the same way.",
        rf"\bar{{xy}} = {frac(s.sigma + 'xy', s.N)} = {frac(s(s.xy), s(s.count))} = {s(xy)}",
        rf"\bar{{x²}} = {frac(s.sigma + 'x²', s.N)} = {frac(s(s.xx), s(s.count))} = {s(xx)}",
    )
    own = frac(f"{s(xy)} − {p(s.mean_x)}·{p(s.mean_y)}", f"{s(xx)} − {p(s.mean_x)}²")
    slope = step(
        "The slope compares how x and y vary together with how x varies alone.",
        "m = " + frac(rf"\bar{{xy}} − {X}·{Y}", rf"\bar{{x²}} − {X}²"),
        f"m = {own} = {frac(s(top), s(bottom))} = {s(m)}",
    )
    return [*add_up(s), *_cancelling(s), means(s), products, slope, _intercept(s, m, b)], m, b


def by_calculus(s: Sums) -> RouteSteps:
    z, n, p = s.sigma, s.N, s.factor
    delta = s.count * s.xx - s.x**2
    m = difference(s.count * s.xy, s.x * s.y) / delta
    b = difference(s.xx * s.y, s.x * s.xy) / delta
    _allow_for_raw_sums(s, m, (s.xx * s.y, b * delta))

    def residual(x: Decimal, y: Decimal) -> Decimal:
        return difference(y, m * x + b)

    checks: list[Term] = [
        ("r", residual, difference(s.y, m * s.x + s.count * b)),
        ("xr", lambda x, y: x * residual(x, y), difference(s.xy, m * s.xx + b * s.x)),
        ("r²", lambda x, y: residual(x, y) ** 2, least(s)),
    ]
    parts: list[Step | TermTable] = [
        step("The best line makes the sum of squares D smallest.", f"D = {z}(y − mx − b)²"),
        step(
            "At a minimum, both partial derivatives are zero.",
            f"{frac('∂D', '∂m')} = −2{z}x(y − mx − b) = 0",
            f"{frac('∂D', '∂b')} = −2{z}(y − mx − b) = 0",
        ),
        *add_up(s),
        *_cancelling(s),
        step(
            "Multiplied out, they are the normal equations.",
            f"{z}x²·m + {z}x·b = {z}xy",
            f"{z}x·m + {n}·b = {z}y",
            f"{s.terms((s.xx, 'm'), (s.x, 'b'))} = {s(s.xy)}",
            f"{s.terms((s.x, 'm'), (s.count, 'b'))} = {s(s.y)}",
        ),
        step(
            "Solve the two together.",
            f"Δ = {n}·{z}x² − ({z}x)² = {p(s.count)}·{p(s.xx)} − {p(s.x)}² = {s(delta)}",
            f"m = {frac(f'{n}·{z}xy − {z}x·{z}y', 'Δ')} = "
            f"{frac(f'{p(s.count)}·{p(s.xy)} − {p(s.x)}·{p(s.y)}', s(delta))} = {s(m)}",
            f"b = {frac(f'{z}x²·{z}y − {z}x·{z}xy', 'Δ')} = "
            f"{frac(f'{p(s.xx)}·{p(s.y)} − {p(s.x)}·{p(s.xy)}', s(delta))} = {s(b)}",
        ),
        step(
            "The second-derivative test shows that this is a minimum.",
            f"{frac('∂²D', '∂m²')} = 2{z}x² = {s(2 * s.xx)} > 0",
            (
                f"{frac('∂²D', '∂m²')}·{frac('∂²D', '∂b²')} − "
                f"({frac('∂²D', '∂m∂b')})² = 4Δ = {s(4 * delta)} > 0"
            ),
        ),
        step(
            "The residuals r = y − mx − b are orthogonal to 1 and to x: the fit is a projection.",
            f"{z}r = {s(checks[0][2])}",
            f"{z}xr = {s(checks[1][2])}",
        ),
        s.table(checks),
        means(s),
    ]
    return parts, m, b


def through_the_mean(s: Sums) -> RouteSteps:
    m, z, p = s.sxy / s.sxx, s.sigma, s.factor
    b = difference(s.mean_y, m * s.mean_x)
    s.allow_for(
        (s.mean_y, b),
        (s.syy, least(s)),
        (s.mean_x, (s.sxx / s.count).sqrt()),
        (s.mean_y, (s.syy / s.count).sqrt()),
    )

    def dx(x: Decimal, y: Decimal) -> Decimal:
        return difference(x, s.mean_x)

    def dy(x: Decimal, y: Decimal) -> Decimal:
        return difference(y, s.mean_y)

    squares: list[Term] = [
        ("X²", lambda x, y: dx(x, y) ** 2, s.sxx),
        ("XY", lambda x, y: dx(x, y) * dy(x, y), s.sxy),
        ("Y²", lambda x, y: dy(x, y) ** 2, s.syy),
    ]
    shifted = f"(m {'+' if m < 0 else '−'} {s(abs(m))})²"
    parts: list[Step | TermTable] = [
        *add_up(s, products=False),
        means(s),
        step(
            "Write any line by its slope m and its height E above the mean point.",
            f"y = m(x − {X}) + {Y} + E",
        ),
        step("Measure each point from the mean point.", f"X = x − {X}", f"Y = y − {Y}"),
        s.table(squares, [("X", dx, Decimal(0)), ("Y", dy, Decimal(0))]),
        step(
            "Name the totals.",
            f"{SXX} = {z}X² = {s(s.sxx)}",
            f"{SXY} = {z}XY = {s(s.sxy)}",
            f"{SYY} = {z}Y² = {s(s.syy)}",
        ),
        step(
            f"Square the residuals and add: {z}X and {z}Y are 0, so the cross terms with E vanish.",
            f"D = {z}(Y − mX − E)² = {SXX}·m² − 2{SXY}·m + {SYY} + {s.N}·E²",
            "D = " + s.terms((s.sxx, "m²"), (-2 * s.sxy, "m"), (s.syy, ""), (s.count, "E²")),
        ),
        step(
            "Any E but 0 makes D larger, so take E = 0 and complete the square.",
            f"D = {SXX}·(m − {frac(SXY, SXX)})² + {SYY} − {frac(SXY + '²', SXX)}",
            f"D = {p(s.sxx)}{shifted} + {s(least(s))}",
        ),
        step(
            "A square is smallest at zero, the vertex of the parabola.",
            f"m = {frac(SXY, SXX)} = {frac(s(s.sxy), s(s.sxx))} = {s(m)}",
        ),
        _intercept(s, m, b),
    ]
    return parts, m, b


def least(s: Sums) -> Decimal:
    return max(Decimal(0), difference(s.syy, s.sxy**2 / s.sxx))


def ending(s: Sums, m: Decimal, b: Decimal) -> list[Step]:
    z, p = s.sigma, s.factor
    return [
        step(
            "Put the mean of x into the line, and the mean of y comes out.",
            f"m{X} + b = {p(m)}·{p(s.mean_x)} + {p(b)} = {s(difference(m * s.mean_x, -b))} = {Y}",
        ),
        step(
            "An aside: for data whose means are both 0, the formulas would shrink to these.",
            "b = 0",
            f"m = {frac(z + 'xy', z + 'x²')}",
        )._replace(is_aside=True),
    ]


def uncertainties(s: Sums, *, exact: bool) -> list[Step]:
    if not (s.weighted or s.bar) and (s.n == 2 or exact):
        why = "The points lie exactly on the line" if exact else "Two points always fit exactly"
        return [step(f"{why}, so there is no scatter from which to find an uncertainty.")]
    p, z = s.factor, s.sigma
    spread = step("The spread of x fixes the slope.", f"{SXX} = {z}(x − {X})² = {s(s.sxx)}")
    inside = root(f"{frac(1, s.N)} + {frac(X + '²', SXX)}")
    own = root(f"{frac(1, s(s.count))} + {frac(p(s.mean_x) + '²', s(s.sxx))}")
    lever = (1 / s.count + s.mean_x**2 / s.sxx).sqrt()
    if s.weighted:
        return [
            spread,
            step(
                "The weights hold the error bars, so the uncertainties follow from them alone.",
                f"u(m) = {frac(1, root(SXX))} = {frac(1, root(s(s.sxx)))} = {s(1 / s.sxx.sqrt())}",
                f"u(b) = {inside} = {own} = {s(lever)}",
            ),
        ]
    sd = s.bar or (least(s) / (s.n - 2)).sqrt()
    return [
        given_scatter(s, s.bar)
        if s.bar
        else step(
            (
                "The squared residuals add up to D, "
                "which gives the scatter s; the line used up 2 points."
            ),
            f"s = {root(frac('D', 'N − 2'))} = {root(frac(s(least(s)), s.n - 2))} = {s(sd)}",
        ),
        spread,
        step(
            "The uncertainties follow. That of b grows with the distance of the data from x = 0.",
            (
                f"u(m) = {frac('s', root(SXX))} = {frac(s(sd), root(s(s.sxx)))} "
                f"= {s(sd / s.sxx.sqrt())}"
            ),
            f"u(b) = s·{inside} = {p(sd)}·{own} = {s(sd * lever)}",
        ),
    ]


def given_scatter(s: Sums, bar: Decimal) -> Step:
    return step("The error bars give the uncertainty s of each point.", f"s = {s(bar)}")


def _intercept(s: Sums, m: Decimal, b: Decimal) -> Step:
    return step(
        "The line passes through the mean point, which gives the intercept.",
        f"b = {Y} − m{X} = {s(s.mean_y)} − {s.factor(m)}·{s.factor(s.mean_x)} = {s(b)}",
    )


def _allow_for_raw_sums(s: Sums, m: Decimal, *more: tuple[Decimal, Decimal]) -> Decimal:
    b = difference(s.mean_y, m * s.mean_x)
    s.allow_for((s.xx, s.sxx), (s.xy, s.sxy), (s.mean_y, b), *more)
    return b


def _cancelling(s: Sums) -> list[Step]:
    if s.xx < 10_000 * s.sxx:
        return []
    return [
        step(
            "These sums nearly cancel, because x is far from "
            f"0 beside its spread: it takes {s.digits} "
            "digits to follow them. On a calculator, use the route through the mean point."
        )
    ]
