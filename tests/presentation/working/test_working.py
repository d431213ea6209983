import re
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.presentation.working.markup import as_latex, as_plain, literal
from slopewise.presentation.working.page import page_latex, page_text
from slopewise.presentation.working.pages import pages
from support import FIVE, PENDULUM, analysed, configured, pairs, table

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def working(doc):
    return {title: page() for title, page in pages(analysed(doc), 0).items()}


@pytest.mark.parametrize(
    ("route", "expected"),
    [
        (
            "From sums",
            ["N = 5", "Σ 10 45 140 30", "(140 − 10·45/5)/(30 − 10²/5) = 50/10 = 5", "9 − 5·2 = −1"],
        ),
        ("From means", ["140/5 = 28", "30/5 = 6", "(28 − 2·9)/(6 − 2²) = 10/2 = 5"]),
        (
            "By calculus",
            [
                "30m + 10b = 140",
                "10m + 5b = 45",
                "10² = 50",
                "4Δ = 200 > 0",
                "2Σx² = 60 > 0",
                "1 2 0 4 2 −1 −1 1 3 −2 −4 4 4 −1 −3 1 5 2 8 4 Σ 0 0 14",
                "Σr = 0",
                "Σxr = 0",
            ],
        ),
        (
            "Through the mean point",
            ["10m² − 100m + 264 + 5E²", "10(m − 5)² + 14", "Sxy/Sxx = 50/10 = 5"],
        ),
    ],
)
def test_every_check_value_appears_in_its_route(route, expected):
    text = " ".join(page_text(working(configured(FIVE))[route]).split())
    ending = ["5·2 + (−1) = 9 = y\u0304", "b = 0 m = Σxy/Σx²", "√(14/3)"]
    assert [part for part in expected + ending if part not in text] == []


def arithmetic(text):
    """The value of a side of an equation that is only numbers, else None."""
    text = re.sub(r" × 10([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)", lambda m: "e" + m[1].translate(RAISED), text)
    if not re.fullmatch(r"[-−+·/()²√\d.e ]+", text) or not re.search(r"\d", text):
        return None
    text = re.sub(r"[\d.]+(e-?\d+)?", r"D('\g<0>')", text.replace("−", "-").replace("·", "*"))
    text = re.sub(r"√(D\('[^']*'\))", r"√(\1)", text).replace("√", "root").replace("²", "**2")
    return eval(text, {"D": Decimal, "root": Decimal.sqrt})


@given(
    st.integers(0, 999),
    st.sampled_from([(0, 1), (1.7e9, 1), (0, 1e-7), (300, 1)]),
    st.sampled_from([[], ["--uy", "u"], ["--uy", "2"], ["--uy", "u", "--ux", "u/3"]]),
    st.sampled_from(["line", "proportional"]),
)
def test_routes_agree_with_the_fit_and_each_step_can_be_redone(seed, placement, bars, model):
    random = np.random.default_rng(seed)
    steps = np.arange(random.integers(3, 20))
    x, y = (
        placement[0] + steps * placement[1],
        (random.normal(0, 3) * steps + random.normal(5, 1, len(steps))).round(2),
    )
    bars = bars if placement[1] == 1 else bars[:2]
    doc = configured(table(x=x, y=y, u=1 + steps % 3 / 2), "--model", model, *bars)
    expected = [q.value for q in analysed(doc).series[0].parameters]
    routes = working(doc)
    assert len(routes) == 4
    for page in routes.values():
        assert page.answer == pytest.approx(expected, rel=1e-12)
        for line in (line for line in page_text(page).splitlines() if " = " in line):
            sides = [v for v in map(arithmetic, line.strip().split(" = ")) if v is not None]
            if len(sides) > 1:
                assert list(map(float, sides)) == pytest.approx(
                    [float(sides[-1])] * len(sides), rel=1e-3
                ), line


def test_cancelling_sums_point_to_the_mean_point_and_long_tables_are_cut():
    routes = working(pairs(1_700_000_000 + np.arange(6000), np.arange(6000) % 7))
    assert "use the route through the mean point" in page_text(routes["From sums"])
    assert "cancel" not in page_text(routes["Through the mean point"])
    assert len(page_text(routes["From sums"]).splitlines()) < 70
    assert routes["From sums"].answer == pytest.approx(routes["Through the mean point"].answer)


def test_other_fits():
    (curve,) = working(configured(FIVE, "--model", "exponential")).values()
    assert "D = Σ(y − f(x))²" in page_text(curve)
    (plane,) = working(
        configured("a,b,y\n0,0,1\n2,0,5\n0,2,7\n2,2,12\n", "--x", "a", "--x", "b")
    ).values()
    assert "4·m1 + 0·m2 = 9" in page_text(plane)
    assert "0.75 + 2.25·1 + 3.25·1 = 6.25" in page_text(plane)


def test_propagation_for_one_row():
    text = page_text(working(configured(PENDULUM, "--y", "(t/10)^2"))["Uncertainty of (t/10)^2"])
    assert "(11.1/10)² = 1.2321" in text
    assert "0.222·0.2 = 0.0444" in text
    assert "1.232 ± 0.044 s²" in text


def test_latex_is_ascii_and_keeps_the_students_text_as_text():
    name = r"a_b} \input{x} 5% $"
    assert as_plain(literal(name)) == name
    assert as_latex(literal(name)) == r"\text{a\_b\} \textbackslash{}input\{x\} 5\% \$}"
    for page in working(configured(FIVE.replace("x,y", "θ (°),T² (µs)"))).values():
        latex = page_latex(page)
        assert latex.isascii()
        assert r"\frac{50}{10}" in latex or r"\frac{10}{2}" in latex or r"\Delta" in latex
