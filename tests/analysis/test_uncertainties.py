import json
import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from uncertainties import correlated_values, ufloat

from slopewise.document.edits.rows import remove_rows, sort_rows
from slopewise.document.model.document import Conventions
from slopewise.document.model.rows import Rows
from slopewise.presentation.wording.result import result_lines
from slopewise.structs import replace
from support import (
    FIVE,
    PENDULUM,
    analysed,
    at_path,
    change_column,
    change_series,
    configured,
    fit_of,
    outcome,
    pairs,
    result,
    table,
)

seeds = st.integers(0, 10**6)


def noisy(seed, curve=lambda x: 1 + 2 * x):
    random = np.random.default_rng(seed)
    x = np.linspace(1, 10, 9)
    ux, uy = random.uniform(0.02, 0.3, 9), random.uniform(0.1, 0.6, 9)
    return {"x": random.normal(x, ux), "y": random.normal(curve(x), uy), "u_x": ux, "u_y": uy}


def figures(doc):
    return [v for q in outcome(doc).parameters for v in (q.value, q.uncertainty)]


def test_the_pendulum():
    options = (
        "--y",
        "(t/10)^2",
        "--exclude",
        "7",
        "--result",
        "g = 4*pi^2/slope",
        "--accepted",
        "g=g",
    )
    doc = configured(PENDULUM.replace("16.5", "15.5"), *options)
    assert figures(doc)[:2] == pytest.approx([3.99958, 0.10644], abs=5e-6)
    assert re.search(
        "g = 9.87 ± 0.26 m/s²\ng agrees with 9.80665 m/s².*χ² = 1.604", result(doc), re.S
    )


def test_published_cases(reference, cli):
    folder = reference / "reference" / "published"
    cases = json.loads((folder / "expected.json").read_text("utf-8"))
    assert len(cases) >= 10
    for case in cases:
        answer = json.loads(cli("fit", folder / case["file"], *case["options"], "--json")[1])
        for path, expected in case["expect"].items():
            digits = 7 if "--model" in case["options"] else 11
            got = at_path(answer, path)
            assert got == pytest.approx(expected, rel=10**-digits), (case["name"], path)


@pytest.mark.parametrize(
    ("model", "function", "truth"),
    [
        ("line", lambda x, b: b[0] + b[1] * x, [1, 2]),
        ("proportional", lambda x, b: b[0] * x, [2]),
        ("poly2", lambda x, b: b[0] + b[1] * x + b[2] * x**2, [1, 2, 0.3]),
        ("saturation", lambda x, b: b[0] * x / (b[1] + x), [40, 3]),
    ],
)
@pytest.mark.parametrize("seed", range(6))
def test_errors_in_both_against_odrpack(model, function, truth, seed):
    data = noisy(seed, lambda x: function(x, truth))
    oracle = pytest.importorskip("odrpack").odr_fit(
        function, data["x"], data["y"], np.array(truth, float), weight_x=data["u_x"] ** -2,
        weight_y=data["u_y"] ** -2, sstol=1e-15, partol=1e-15, maxit=500, diff_scheme="central",
    )  # fmt: skip
    fit = fit_of(configured(table(**data), "--model", model))
    assert fit.method == "both"
    assert fit.chi_squared == pytest.approx(oracle.sum_square, rel=1e-7)
    assert (np.abs(fit.values - oracle.beta) < 1e-4 * fit.uncertainties).all()
    assert fit.uncertainties == pytest.approx(np.sqrt(np.diag(oracle.cov_beta)), rel=1e-4)


@given(seeds)
def test_weighted_results_against_numpy_and_uncertainties(seed):
    data = noisy(seed)
    del data["u_x"]
    line = np.polyfit(data["x"], data["y"], 1, w=1 / data["u_y"], cov="unscaled")
    slope, intercept = correlated_values(*line)
    expected = ufloat(3, 0.02) * intercept / slope**2
    options = "--constant", "d = 3 ± 0.02", "--result", "r = d*intercept/slope^2"
    found = outcome(configured(table(**data), *options))
    got = found.answers[0].quantity
    assert (got.value, got.uncertainty) == pytest.approx((expected.n, expected.s))
    x, y = found.fitted.fit.mean_point
    assert y == pytest.approx(slope.n * x + intercept.n)


@given(seeds)
def test_swapping_inverts_a_fit_with_errors_in_both(seed):
    doc = table(**noisy(seed))
    slope, spread, *_ = figures(doc)
    assert figures(configured(doc, "--x", "y"))[:2] == pytest.approx([1 / slope, spread / slope**2])


@given(seeds)
def test_sorting_and_a_change_of_units_change_no_result(seed):
    data = noisy(seed)
    doc = change_series(table(**data), excluded=Rows(((2, 3),)))
    ordered = sort_rows(doc, 3, data["u_y"], descending=True)
    assert figures(ordered) == pytest.approx(figures(doc), rel=1e-10)
    scaled = table(**{name: v * (1e-19 if "y" in name else 1e3) for name, v in data.items()})
    expected = np.multiply(figures(doc), [1e-22, 1e-22, 1e-19, 1e-19])
    assert figures(configured(scaled, "--exclude", "3")) == pytest.approx(expected, rel=1e-9, abs=0)


def test_x_and_y_that_share_a_column_are_correlated():
    data = noisy(1)
    slope, spread, *_ = figures(table(**data))
    assert figures(configured(table(**data), "--y", "y + x"))[:2] == pytest.approx(
        [slope + 1, spread]
    )


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("x,y,u_y\n1,2,0.1\n2,4,0\n3,7,\n", [], "none, or 0, in rows 2–3"),
        (FIVE, ["--ux", "0.1"], "because y has none"),
        (FIVE, ["--uy", "1", "--unweighted"], "by choice"),
        ("x,a,b\n1,2,2.1\n2,4,4.4\n3,7,7.1\n", ["--y", "mean(a, b)"], "fewer than 10 repeats"),
    ],
)
def test_bars_that_are_not_weights(content, options, words):
    doc = configured(content, *options)
    assert fit_of(doc).method == "ordinary"
    assert words in result(doc)


def test_bounds_are_not_weights():
    doc = replace(configured(FIVE, "--uy", "2"), conventions=Conventions(propagation="linear"))
    assert fit_of(doc).method == "ordinary"
    assert "bounds, not standard deviations" in result(doc)


@pytest.mark.parametrize("y", ["N", "N/10 - 0.2"])
def test_counts_are_weighted_by_the_fit_and_so_unbiased(y):
    x = np.arange(60.0)
    counts = np.random.default_rng(3).poisson(2 + x / 20)
    assert (counts == 0).any()
    doc = change_column(table(x=x, N=counts), 1, uncertainty="√N")
    fit = fit_of(configured(doc, "--y", y))

    def unlikeliness(line):
        return (line[0] + line[1] * x - counts * np.log(line[0] + line[1] * x)).sum()

    best = minimize(unlikeliness, [2, 0.05], method="Nelder-Mead", tol=1e-12).x
    assert fit.values == pytest.approx(best if y == "N" else best / 10 - [0.2, 0], rel=1e-5)


def test_bars_that_are_too_small_hand_over_to_the_scatter():
    options = "--uy", "0.01", "--result", "r = 2*slope", "--accepted", "r=11", "--at-x", "1"
    text = result(configured(FIVE, *options))
    assert "\nslope = 5.00 ± 0.68\n" in text
    assert "\ntextbook ± of slope = 0.0032\n" in text
    assert text.count("textbook ±") == 4
    assert "r agrees with 11" in text
    assert "too small for the scatter. x was taken as exact." in text


def test_bars_that_are_too_large_point_to_constants():
    text = result(configured(FIVE, "--uy", "100"))
    assert re.search("taken as independent.*too large.*calibration.*constant", text, re.S)


def test_a_constant_reaches_results_and_never_weights():
    options = [
        "--constant",
        "d = 2 ± 0.2 mm",
        "--y",
        "d*y",
        "--result",
        "a = slope",
        "--result",
        "b = slope/d",
    ]
    found = outcome(configured(FIVE, *options))
    a, b = (answer.quantity for answer in found.answers)
    plain = math.sqrt(14 / 30)
    assert found.fitted.fit.method == "ordinary"
    assert (a.uncertainty, b.uncertainty) == pytest.approx((math.hypot(2 * plain, 1), plain))
    assert (a.unit, b.unit) == ("mm", "")
    assert found.parameters[0].uncertainty == pytest.approx(a.uncertainty)
    assert a.shares == pytest.approx({"": 2 * plain, "d": 1})
    assert b.shares == {}


def test_results_convert_and_compare():
    options = [
        "--constant",
        "R",
        "--result",
        "E [kJ/mol] = 1000[1]*slope*R/2",
        "--result",
        "F [kJ/mol] = slope*R",
        "--accepted",
        "F=90 J/mol",
    ]
    text = result(configured(FIVE.replace("x,y", "x (1/K),y"), *options))
    assert "E = 20.8 ± 2.8 kJ/mol" in text
    assert (
        "F does not agree with 0.09 kJ/mol: it is 54% below it and 8.5 uncertainties away." in text
    )


def test_reading_off_a_calibration():
    found = outcome(configured(FIVE, "--at-y", "13;15", "--at-x", "6", "--at-y", "9±0"))
    (unknown,), (predicted,), (exact,) = found.read_values
    s = math.sqrt(14 / 3)
    assert unknown.found.value == pytest.approx(3)
    assert unknown.found.uncertainty == pytest.approx(s / 5 * math.sqrt(1 / 2 + 1 / 5 + 25 / 250))
    assert predicted.found.uncertainty == pytest.approx(s * math.sqrt(1 / 5 + 16 / 10))
    assert exact.found.uncertainty == pytest.approx(s / 5 / math.sqrt(5))
    assert (unknown.extrapolated, predicted.extrapolated) == (False, True)


def test_reading_off_at_a_clock_time():
    doc = configured("t,T\n23:59:00,9\n00:00:00,8\n00:01:00,7.1\n", "--at-x", "23:58:30")
    assert outcome(doc).read_values[0][0].x == (-30,)


def test_two_ranges_cross_at_an_end_point():
    x = np.arange(12.0)
    y = np.abs(x - 5.5) + np.random.default_rng(0).normal(0, 0.05, 12)
    (pair,) = analysed(configured(pairs(x, y), "--x-range", ":5", "--x-range", "6:")).pairs
    (m1, b1), (m2, b2) = (
        correlated_values(*np.polyfit(x[part], y[part], 1, cov=True))
        for part in (np.s_[:6], np.s_[6:])
    )
    across = (b2 - b1) / (m1 - m2)
    for got, expected in zip(
        (pair.difference, *pair.crossing), (m2 - m1, across, m1 * across + b1), strict=True
    ):
        assert (got.value, got.uncertainty) == pytest.approx((expected.n, expected.s))


@pytest.mark.parametrize(
    ("number", "words"), [(1, None), (2, "curve"), (3, "Row 3 lies far"), (4, "Row 8 alone")]
)
def test_the_second_look_on_anscombe(reference, number, words):
    doc = configured(
        (reference / "reference" / "published" / f"anscombe_{number}.csv").read_bytes()
    )
    looks = [line.text for line in result_lines(analysed(doc)) if line.kind == "look"]
    assert [words in look for look in looks] == ([True] if words else [])


def test_rounding_of_the_readings_is_no_evidence():
    assert outcome(pairs(range(6), [0, 2, 4, 6, 8.1, 10])).findings == (False, None, None)


def test_a_bare_zero_is_the_x_intercept_and_no_measurement():
    found = outcome(
        configured(FIVE, "--at-y", "0", "--at-y", "0.0", "--result", "r = -intercept/slope")
    )
    exact, measured = (reading[0].found.uncertainty for reading in found.read_values)
    assert exact == pytest.approx(found.answers[0].quantity.uncertainty)
    assert measured**2 == pytest.approx(exact**2 + 14 / 3 / 25)


def test_readings_keep_their_correlation_in_a_result():
    options = "--at-x", "1", "--at-x", "3", "--at-y", "5", "--at-y", "10"
    results = "--result", "a = reading_2 - reading_1", "--result", "b = reading_4 - reading_3"
    a, b = (answer.quantity for answer in outcome(configured(FIVE, *options, *results)).answers)
    assert (a.value, a.uncertainty) == pytest.approx((10, 2 * math.sqrt(14 / 30)))
    assert b.uncertainty == pytest.approx(math.sqrt(2 * 14 / 3 + 14 / 30) / 5)


def test_a_range_of_clock_times_stays_when_earlier_rows_go():
    doc = configured(
        "t,T\n10:00:00,1\n10:01:00,9\n10:02:00,8\n10:03:00,7\n", "--x-range", "10:01:00.."
    )
    assert (
        figures(remove_rows(doc, doc.tables[0].id, Rows(((0, 1),))))[0]
        == figures(doc)[0]
        == -1 / 60
    )


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (FIVE, ["--accepted", "slope=0.05"], "a factor of about 100: check the units"),
        (FIVE, ["--accepted", "slope=300"], "a factor of about 60: check the units"),
        (FIVE, ["--accepted", "intercept=2"], "too uncertain to test against 2"),
        (FIVE, ["--at-y", "-20;40"], "Are they one sample?"),
        ("x,a,b\n1,2,2.1\n2,4,4.4o\n3,7,7.1\n", ["--y", "mean(a, b)"], "Row 2 has “4.4o”"),
        ("x,m (kg)\n1,2\n2,4\n", ["--y", "m*9.81"], "not known, since 9.81 may have one"),
    ],
)
def test_a_likely_slip_is_pointed_out(content, options, words):
    assert words in result(configured(content, *options))


def test_a_row_within_its_error_bar_is_not_far_from_the_line():
    content = pairs(range(8), [0, 1.001, 2, 3.06, 4, 4.999, 6, 7])
    assert "Row 4 lies far" in result(configured(content, "--uy", "0.01"))
    assert "lies far" not in result(configured(content, "--uy", "0.1"))


def test_a_mistyped_uncertainty_of_x_does_not_make_its_row_exact():
    content = "x,y,u\n1,2.1,0.1\n2,3.9,0.1O\n3,6.2,0.1\n4,7.9,0.2\n"
    doc = configured(content, "--x=x", "--y=y", "--ux=u", "--uy=0.1")
    assert outcome(doc).fitted.weighting.method == "ordinary"
    assert "Row 2 of u has “0.1O”, which is not a number." in result(doc)
