"""The pieces of a quoted interval, each against its formula."""

import math

import numpy as np
import pytest
from scipy import stats

from slopewise.analysis.analysis import analyse
from slopewise.document.edits.graphs import duplicate_graph
from slopewise.document.edits.values import put_result
from slopewise.document.model.document import Conventions
from slopewise.document.model.values import Result
from slopewise.structs import replace
from support import analysed, configured, outcome, pairs

X, Y = np.arange(1.0, 7), np.array([2.3, 3.8, 6.4, 7.7, 10.4, 11.8])
LINE = stats.linregress(X, Y)


def test_the_band_is_t_times_the_standard_error_of_the_line():
    at, s = np.array([0, 3.5, 9]), LINE.stderr * math.sqrt(17.5)
    expected = stats.t.ppf(0.975, 4) * s * np.sqrt(1 / 6 + (at - 3.5) ** 2 / 17.5)
    assert outcome(pairs(X, Y)).fitted.band(at[None]) == pytest.approx(expected)


def test_degrees_of_freedom_combine_by_welch_and_satterthwaite():
    found = outcome(configured(pairs(X, Y), "--constant=d=1±0.08", "--result=r=slope + d"))
    variance = LINE.stderr**2 + 0.08**2
    dof = variance**2 / (LINE.stderr**4 / 4)
    quantity = found.answers[0].quantity
    assert quantity.dof == pytest.approx(dof)
    assert quantity.half_width_95 == pytest.approx(stats.t.ppf(0.975, dof) * variance**0.5, 0.01)


@pytest.mark.parametrize(("accepted", "own", "agrees"), [("2.5", 0, False), ("2.5±0.3", 0.3, True)])
def test_an_accepted_values_own_uncertainty_counts(accepted, own, agrees):
    found = outcome(configured(pairs(X, Y), f"--accepted=slope={accepted}")).answers[0].agreement
    assert found.distance == pytest.approx((2.5 - LINE.slope) / math.hypot(LINE.stderr, own))
    assert found.percent == pytest.approx(100 * (LINE.slope - 2.5) / 2.5)
    assert found.agrees == agrees


def test_lines_that_share_points_are_not_compared():
    (apart,) = analysed(configured(pairs(X, Y), "--x-range=:3", "--x-range=4:")).pairs
    (sharing,) = analysed(configured(pairs(X, Y), "--x-range=:4", "--x-range=4:")).pairs
    halves = [stats.linregress(X[rows], Y[rows]) for rows in (slice(3), slice(3, 6))]
    assert apart.difference.uncertainty == pytest.approx(math.hypot(*(h.stderr for h in halves)))
    assert (sharing.difference, sharing.obstacle) == (None, "shared points")


def test_a_duplicated_graph_is_no_second_measurement():
    doc = pairs(X, Y)
    doc = duplicate_graph(doc, doc.graphs[0].id)
    doc = put_result(doc, doc.series[0].id, Result("r", "(slope_1 + slope_2)/2"))
    found = analyse(doc).outcome(doc.series[0].id).answers[0].quantity
    assert (found.overlapping, found.uncertainty) == (True, None)


@pytest.mark.parametrize("rule", ["half difference", "larger distance"])
def test_the_uncertainty_from_the_extreme_lines(rule):
    doc = configured(pairs(X, Y), "--uy=0.5", "--compare=extremes", "--result=r=1/slope")
    found = outcome(replace(doc, conventions=Conventions(extremes_spread=rule)))
    low, high = (1 / found.lines[name].slope for name in ("steepest", "shallowest"))
    sides = 1 / LINE.slope - low, high - 1 / LINE.slope
    assert max(sides) > 1.05 * min(sides)
    expected = max(sides) if rule == "larger distance" else (high - low) / 2
    assert found.answers[0].by_extremes == pytest.approx(expected)


def test_a_linear_sum_is_what_is_quoted_under_that_convention():
    doc = configured(pairs(X, Y), "--constant=d=1±0.08", "--result=r=slope + d")
    found = outcome(replace(doc, conventions=Conventions(propagation="linear"))).answers[0].quantity
    assert found.quoted_uncertainty == pytest.approx(LINE.stderr + 0.08)


@pytest.mark.parametrize("scale", [1e-19, 1, 1e19])
def test_a_lopsided_interval_does_not_depend_on_the_size_of_the_numbers(scale):
    y = (Y + np.array([1.5, -1.5, 1, 0, -1, 1])) * scale
    line = stats.linregress(X, y)
    reach = stats.t.ppf(0.975, 4) * line.stderr
    interval = outcome(configured(pairs(X, y), "--result=r=1/slope")).answers[0].quantity.interval
    ends = 1 / (line.slope + reach), 1 / (line.slope - reach)
    assert (interval.low, interval.high) == pytest.approx(ends, rel=1e-3, abs=0)
