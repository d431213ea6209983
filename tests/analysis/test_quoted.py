"""The uncertainty to quote, and its interval, where the textbook's would be too small."""

import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

import hard_cases
from slopewise.document.edits.rows import sort_rows
from slopewise.presentation.wording.caption import caption
from support import FIVE, analysed, configured, fit_of, outcome, pairs, result, table

X = np.linspace(1, 10, 8)


@pytest.mark.parametrize("name", hard_cases.CASES)
def test_the_interval_holds_the_truth(name):
    assert hard_cases.held(name, 150) >= 0.9


def test_clean_data_are_seldom_widened():
    assert hard_cases.widened(40, 600) < 0.02


def test_drift_widens_what_is_quoted_and_changes_no_value():
    x = np.arange(100.0)
    y = (x + np.random.default_rng(0).normal(size=100).cumsum()).round(3)
    doc, plain = pairs(x, y), stats.linregress(x, y)
    slope = outcome(doc).parameters[0]
    assert (slope.value, slope.uncertainty) == pytest.approx((plain.slope, plain.stderr))
    assert slope.quoted_uncertainty > 4 * plain.stderr
    assert "Neighbouring residuals move together" in result(doc)
    shown = f"slope = {slope.value:.3f} ± {slope.quoted_uncertainty:.3f}"
    assert shown in result(doc)
    assert shown in caption(analysed(doc), doc.graphs[0])
    by_y = outcome(sort_rows(doc, 1, y, descending=True)).parameters[0]
    assert by_y.quoted_uncertainty == pytest.approx(slope.quoted_uncertainty)


@pytest.mark.parametrize("rule", ["15%", "0.15*y"])
def test_percentage_bars_are_those_of_the_fitted_values(rule):
    y = 2 * X * np.random.default_rng(0).normal(1, 0.15, 8)
    fit = fit_of(configured(pairs(X, y), "--uy", rule, "--model", "proportional"))
    assert fit.values[0] == pytest.approx(np.mean(y / X))
    assert fit.uncertainties[0] == pytest.approx(0.15 * np.mean(y / X) / math.sqrt(8))


def test_a_rule_with_no_value_at_the_fitted_line_keeps_the_bars_that_were_seen():
    x, y = np.arange(1.0, 6), np.array([1, 6, 9, 9.5, 9.9])
    fit = fit_of(configured(pairs(x, y), "--uy", "sqrt(10 - y)"))
    assert sorted(fit.values) == pytest.approx(sorted(np.polyfit(x, y, 1, w=(10 - y) ** -0.5)))


@given(st.integers(0, 999), st.sampled_from([0.02, 0.1, 0.2]))
@example(547, 0.02)  # the best slope is all but zero
def test_x_at_y_has_fiellers_interval(seed, slope):
    y = np.random.default_rng(seed).normal(1 + slope * X, 0.3)
    (m, b), covariance = np.polyfit(X, y, 1, cov=True)
    v = covariance * stats.t.ppf(0.975, 6) ** 2
    roots = np.roots([m * m - v[0, 0], 2 * (m * b - v[0, 1]), b * b - v[1, 1]])
    found = outcome(configured(pairs(X, y), "--at-y", "0", "--result", "r = -intercept/slope"))
    for interval in (found.read_values[0][0].found.interval, found.answers[0].quantity.interval):
        assert interval.is_bounded == (m * m > v[0, 0])
        ends = (interval.low, interval.high) if interval.is_bounded else interval.gap
        if np.isreal(roots).all():
            assert ends == pytest.approx(sorted(roots), rel=0.02, abs=0.01)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("1/intercept", "r = −1 (unbounded: at 95%, below −0.16 or above 0.23)"),
        ("1/intercept^2", "r = 1 (unbounded: at 95%, above 0.025)"),
        ("1/slope", "r = 0.200 ± 0.027 (lopsided: at 95%, 0.139 to 0.35)"),
        ("2*slope", "r = 10.0 ± 1.4\n"),
    ],
)
def test_no_bare_plus_minus_where_it_misleads(formula, words):
    assert words in result(configured(FIVE, "--result", f"r = {formula}"))


def test_a_read_off_near_a_plateau_has_no_upper_limit_and_stays_on_its_branch():
    y = np.random.default_rng(1).normal(X / (2 + X), 0.02)
    doc = configured(pairs(X, y), "--model", "saturation", "--at-y", "0.95", "--at-y", "1.3")
    (near,), beyond = outcome(doc).read_values
    assert (near.found.interval.low > 10, near.found.interval.high) == (True, math.inf)
    assert "on the branch that holds the data" in str(beyond)


def test_averaging_counts_once():
    a, b, c = np.random.default_rng(2).normal(X, 0.1, (3, 8))
    doc = configured(table(x=X, a=a, b=b, c=c), "--y", "mean(a, b, c)")
    s, (slope, *_) = fit_of(doc).residual_sd, outcome(doc).parameters
    middle = fit_of(doc).mean_point[1]
    for count, variance in ((3, 1), (1, 3)):
        found = outcome(configured(doc, "--at-y", ";".join([str(middle)] * count))).read_values[0][
            0
        ]
        assert found.found.uncertainty == pytest.approx(s / slope.value * (variance + 1 / 8) ** 0.5)


def test_fits_that_share_readings_are_not_combined():
    def difference(*ranges):
        options = [part for x_range in ranges for part in ("--x-range", x_range)]
        doc = pairs(X, np.random.default_rng(3).normal(X, 0.1))
        return configured(doc, *options, "--result", "d = slope_2 - slope_1")

    assert outcome(difference(":5", "5:")).answers[0].quantity.uncertainty > 0
    assert outcome(difference(":8", "3:")).answers[0].quantity.uncertainty is None
    assert "fits that share readings" in result(difference(":8", "3:"))
    assert "they share points" in result(difference(":8", "3:"))
