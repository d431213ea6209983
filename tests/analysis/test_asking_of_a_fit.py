"""Accepted values, read-offs, ranges and comparisons, each against its own arithmetic."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

from slopewise.analysis.analysis import analyse
from slopewise.analysis.columns.positions import range_of
from slopewise.analysis.fits.own_line import SumOfSquares, Trial
from slopewise.analysis.plain_values import with_fitted_values
from slopewise.analysis.questions import open_questions
from slopewise.document.edits.merging import add_as_series
from slopewise.document.edits.series import fit_range
from slopewise.document.model.document import Conventions
from slopewise.maths.fits.curve_model import never
from slopewise.structs import replace
from support import analysed, configured, document, outcome, pairs, result, variables_of

X, Y = np.arange(1.0, 7), np.array([2.3, 3.8, 6.4, 7.7, 10.4, 11.8])
LINE = stats.linregress(X, Y)


def agreement(header, formula, accepted, *options, y=Y):
    doc = configured(
        pairs(X, y, header), f"--result=r={formula}", f"--accepted=r={accepted}", *options
    )
    found = outcome(doc).answers[0]
    return getattr(found, "agreement", found)


@pytest.mark.parametrize(
    ("header", "formula", "accepted", "value", "own"),
    [
        ("t (s),L (m)", "slope", "200 ± 30 cm/s", 2, 0.3),
        ("t (s),L (m)", "slope", "mine", 2.5, 0.1),
        ("t (s),T (°C)", "intercept", "274.15 K", 1, 0),
        ("t (s),T (K)", "intercept", "-273 °C", 0.15, 0),
        ("t (s),ΔT (°C)", "intercept", "1 K", 1, 0),
        ("x,y", "slope", "2 m/s", 2, 0),
    ],
)
def test_an_accepted_value_is_brought_to_the_results_unit(header, formula, accepted, value, own):
    found = agreement(header, formula, accepted, "--constant=mine=2.5±0.1 m/s")
    best, spread = (
        (LINE.slope, LINE.stderr) if formula == "slope" else (LINE.intercept, LINE.intercept_stderr)
    )
    assert found.accepted == pytest.approx(value)
    assert found.distance == pytest.approx(abs(best - value) / math.hypot(spread, own))


@pytest.mark.parametrize(
    ("header", "accepted", "cause"),
    [("t (s),L (m)", "2 kg", "is in m/s, so it cannot"), ("x,y", "2 cm/s", "Give it a unit")],
)
def test_an_accepted_value_that_cannot_be_compared(header, accepted, cause):
    assert cause in str(agreement(header, "slope", accepted))


def test_agreement_needs_an_uncertainty_and_0_has_no_percentage():
    exact = outcome(configured(pairs([0, 1], [0, 2]), "--accepted=slope=2.5")).answers[0].agreement
    assert (exact.accepted, exact.percent, exact.distance, exact.agrees) == (2.5, -20, None, False)
    assert agreement("x,y", "intercept", "0").percent is None


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(("reach", "agrees"), [(0.97, True), (1.03, False)])
def test_agreement_follows_each_side_of_a_lopsided_interval(side, reach, agrees):
    y = Y + np.array([3, -3, 2, 0, -2, 2])
    line = stats.linregress(X, y)
    accepted = 1 / (line.slope + side * reach * stats.t.ppf(0.975, 4) * line.stderr)
    assert agreement("x,y", "1/slope", f"{accepted:.9g}", y=y).agrees == agrees


def test_the_uncertainty_of_a_given_x_reaches_the_y_that_is_read_off():
    exact, unsure = (
        r[0].found for r in outcome(configured(pairs(X, Y), "--at-x=3", "--at-x=3±0.2")).read_values
    )
    assert unsure.uncertainty == pytest.approx(math.hypot(exact.uncertainty, 0.2 * LINE.slope))


@pytest.mark.parametrize(
    ("times", "asked", "seconds"),
    [
        (["23:00:00", "23:40:00", "00:20:00"], "00:10", 4200),
        (["23:00", "23:40", "00:20"], "22:50:30", -570),
        (["0:00:10", "0:00:50", "0:01:30"], "1:10", 70),
        (["2024-03-01", "2024-03-02", "2024-03-05"], "2024-03-04 06:00", 3.25 * 86400),
    ],
)
def test_a_time_is_read_off_on_the_columns_own_clock(times, asked, seconds):
    assert outcome(configured(pairs(times, [1, 2, 4]), f"--at-x={asked}")).read_values[0][0].x == (
        seconds,
    )


@pytest.mark.parametrize(
    ("x", "ends", "texts"),
    [
        ([10, 20, 30, 40, 50], (19.9876, 40.0123), ("19.9", "40.1")),
        (["23:00", "23:30", "00:00", "00:30", "01:00"], (1000, 6000), ("23:30", "00:30")),
    ],
)
def test_a_dragged_range_holds_the_points_that_were_inside(x, ends, texts):
    doc = pairs(x, [1, 2, 4, 5, 7])
    dragged = range_of(variables_of(doc)[0], *ends)
    assert (dragged.low, dragged.high) == texts
    assert outcome(fit_range(doc, doc.series[0].id, dragged)).fitted.rows.tolist() == [1, 2, 3]


def test_two_lines_in_other_units_are_compared_in_the_first_ones():
    second = 9 - 0.5 * Y
    doc = pairs(X, Y, "t (s),T (°C)")
    doc = add_as_series(
        doc, pairs(1000 * X, np.round(second + 273.15, 6), "t (ms),T (K)"), doc.series[0].id
    )
    (pair,), other = analysed(doc).pairs, stats.linregress(X, second)
    x = (other.intercept - LINE.intercept) / (LINE.slope - other.slope)
    assert pair.difference.value == pytest.approx(other.slope - LINE.slope)
    assert [q.value for q in pair.crossing] == pytest.approx([x, LINE.intercept + LINE.slope * x])
    unlike = add_as_series(
        pairs(X, Y, "t (s),L (m)"), pairs(X, Y, "t (s),L (kg)"), doc.series[0].id
    )
    assert "because their units differ" in result(unlike)


def test_extreme_lines_through_the_first_and_last_bars_only():
    doc = configured(pairs(X, Y), "--uy=0.1", "--compare=extremes")
    assert "No straight line passes" in result(doc)
    lines = outcome(replace(doc, conventions=Conventions(extremes_through="ends"))).lines
    assert [lines[name].slope for name in ("steepest", "shallowest")] == pytest.approx(
        [9.7 / 5, 9.3 / 5]
    )


@pytest.mark.parametrize(("low", "possible"), [(1.9, True), (1.7, False)])
def test_bars_at_one_x_must_overlap_for_any_line_to_pass(low, possible):
    doc = configured(pairs([1, 1, 2, 3], [low, 2, 3, 4]), "--uy=0.1", "--compare=extremes")
    assert bool(outcome(doc).lines) == possible


def test_the_interval_of_an_x_read_off_a_curve_ends_where_the_band_does():
    y = np.array([2.6, 3.5, 5.4, 5.3, 6.6, 6.2])
    found = outcome(configured(pairs(X, y), "--model=saturation", "--at-y=5.5±0"))
    quantity, fitted = found.read_values[0][0].found, found.fitted

    def edge(x, sign):
        return (fitted.fit.curve(np.array([[x]])) + sign * fitted.band(np.array([[x]])))[0] - 5.5

    ends = (
        optimize.brentq(edge, 1, quantity.value, (1,)),
        optimize.brentq(edge, quantity.value, 50, (-1,)),
    )
    assert (quantity.interval.low, quantity.interval.high) == pytest.approx(ends, rel=0.01)


def test_equal_repeats_of_a_calculated_column_take_its_readings_last_place():
    options = "--constant=k=3", "--column=c=k*a", "--column=d=k*b", "--column=m=mean(c, d)"
    scaled = list(variables_of(configured("a,b\n1.5,1.5\n", *options)))[-1]
    plain = list(variables_of(configured("a,b\n1.5,1.5\n", "--column=m=mean(a, b)")))[-1]
    assert scaled.bars == pytest.approx(3 * plain.bars)
    assert plain.bars[0] > 0


def test_a_doubt_in_an_uncertainty_is_answered_in_the_uncertainty():
    doc = configured("L (m),d (cm)\n1,2\n2,3\n", "--ux=d/100")
    (question,) = open_questions(analyse(doc), never)
    assert question.name == "u(L)"
    offered = {
        round(variables_of(c.document)[0].bars[0], 9): c.values[0].value for c in question.choices
    }
    assert offered == pytest.approx({0.02: 0.02, 0.0002: 0.0002})


def test_fitted_values_and_residuals_are_listed_for_the_rows_that_were_fitted():
    doc = configured(document("x,y (m)\n0,1\n9,9\n1,3\n2,8\n"), "--exclude=2")
    *_, fitted, residual = with_fitted_values(analysed(doc), doc.tables[0].id)
    assert [(c.name, c.unit) for c in (fitted, residual)] == [
        ("fitted y", "m"),
        ("residual y", "m"),
    ]
    assert fitted.values.numbers == pytest.approx([0.5, np.nan, 4, 7.5], nan_ok=True)
    assert residual.values.numbers == pytest.approx([0.5, np.nan, -1, 0.5], nan_ok=True)


def test_the_sum_of_squares_of_ones_own_line_is_the_direct_sum():
    sums = SumOfSquares.of(outcome(configured(pairs(X, Y), "--uy=0.1 + x/10")).fitted)
    trial = Trial(1.3, 0.4)
    direct = np.sum(((Y - sums.line(trial).at(X)) / (0.1 + X / 10)) ** 2)
    assert sum(sums.parts(trial)) == pytest.approx(direct)
    assert sums.at(np.array([1.3]), 0.4) == pytest.approx([direct])


def test_a_far_exponential_with_no_free_amplitude_is_not_moved():
    x = 100 + X
    found = outcome(configured(pairs(x, 5 * np.exp(-0.02 * x) + 1), "--model=5*exp(-k*x) + c"))
    assert [q.value for q in found.parameters] == pytest.approx([0.02, 1])


@pytest.mark.parametrize(
    ("formula", "repeats"),
    [("2[1]*a", 1), ("mean(a, b, c)", 3), ("(a + b + c)/3", 3), ("(a + b)/3", 1), ("(a - b)/2", 1)],
)
def test_how_many_readings_a_formula_averages(formula, repeats):
    doc = configured("a,b,c\n1,2,4\n", f"--column=m={formula}")
    assert list(variables_of(doc))[-1].repeats == repeats


def test_a_constant_in_every_repeat_is_not_averaged_away():
    doc = configured(
        "x,a,b\n0,0,0\n1,1,1.2\n2,2,2.4\n3,3,3.6\n", "--constant=k=2±0.1", "--y=mean(k*a, k*b)"
    )
    assert outcome(doc).parameters[0].shares["k"] == pytest.approx(0.1 * 1.1)


def test_with_errors_in_both_the_sum_of_squares_is_of_the_vertical_residuals():
    found = outcome(configured(pairs(X, Y), "--ux=0.1", "--uy=0.2"))
    slope, intercept = (q.value for q in found.parameters)
    rss = np.sum((Y - slope * X - intercept) ** 2)
    assert found.fitted.fit.rss == pytest.approx(rss)
    assert found.fitted.fit.r_squared == pytest.approx(1 - rss / np.sum((Y - Y.mean()) ** 2))


def test_no_x_is_read_off_where_a_curve_is_level():
    content = "x,y\n-2,-8\n-1,-1.1\n0,0\n1,1\n2,8.2\n"
    (found,) = outcome(configured(content, "--model", "a*x^3", "--at-y", "0")).read_values
    assert "level there" in str(found)
