from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from slopewise.analysis.fits.own_line import SumOfSquares, Trial
from slopewise.maths.fits.other_lines import extreme_lines, least_absolute_line, pairwise_line
from support import configured, outcome, pairs, result, table

small = st.integers(-6, 6)
points = st.lists(st.tuples(small, small), min_size=2, max_size=14).filter(
    lambda rows: len({x for x, _ in rows}) > 1
)


def test_three_ideas_of_best():
    found = outcome(configured("0,0\n1,3\n4,4\n", "--compare", "pairwise", "--compare", "absolute"))
    slopes = [
        found.parameters[0].value,
        found.lines["pairwise"].slope,
        found.lines["absolute"].slope,
    ]
    assert slopes == pytest.approx([11 / 13, 13 / 9, 1])
    assert found.lines["absolute"].intercept == 0


@given(points)
def test_pairwise_is_the_exact_average(rows):
    slopes = [Fraction(b[1] - a[1], b[0] - a[0]) for a, b in combinations(rows, 2) if a[0] != b[0]]
    assert pairwise_line(*np.array(rows, float).T).slope == pytest.approx(sum(slopes) / len(slopes))


def test_pairwise_across_its_blocks():
    x, y = np.random.default_rng(0).normal(size=(2, 350))
    i, j = np.triu_indices(350, 1)
    assert pairwise_line(x, y).slope == pytest.approx(np.mean((y[i] - y[j]) / (x[i] - x[j])))


@given(points)
def test_no_line_through_two_points_beats_the_absolute_line(rows):
    x, y = np.array(rows, float).T
    best = np.abs(y - least_absolute_line(x, y).at(x)).sum()
    for (x1, y1), (x2, y2) in combinations(rows, 2):
        if x1 != x2:
            assert best <= np.abs(y - y1 - (y2 - y1) / (x2 - x1) * (x - x1)).sum() + 1e-9


@given(points, st.floats(-9, 9), st.floats(-9, 9), st.booleans())
def test_three_parts_add_up_and_no_line_beats_the_fit(rows, slope, height, weighted):
    x, y = np.array(rows, float).T
    u = 1 + np.arange(len(x)) % 3 * weighted
    fitted = outcome(table(x=x, y=y, u_y=u) if weighted else pairs(x, y)).fitted
    sums, trial = SumOfSquares.of(fitted), Trial(slope, height)
    direct = (((y - sums.line(trial).at(x)) / u) ** 2).sum()
    assert sum(sums.parts(trial)) == pytest.approx(direct, abs=1e-9)
    assert fitted.fit.minimised <= direct + 1e-9


@pytest.mark.parametrize("sign", [1, -1])
def test_steepest_and_shallowest(sign):
    y = sign * np.array([2.1, 3.9, 6.2, 7.8, 10.1])
    lines = outcome(configured(pairs(range(1, 6), y), "--uy", "0.3", "--compare", "extremes")).lines
    found = [
        sign * v
        for name in ("steepest", "shallowest")
        for v in (lines[name].slope, lines[name].intercept)
    ]
    assert found == pytest.approx([2.1, -0.3, 28 / 15, 7 / 15])


@given(st.integers(0, 999))
def test_extremes_through_boxes_against_linear_programming(seed):
    random = np.random.default_rng(seed)
    x = np.arange(6.0)
    y, ux, uy = (
        3 * x + random.normal(0, 0.6, 6),
        random.uniform(0, 0.2, 6),
        random.uniform(0.1, 0.8, 6),
    )
    limits = np.r_[np.c_[x - ux, np.ones(6)], -np.c_[x + ux, np.ones(6)]], np.r_[y + uy, uy - y]
    oracle = [linprog([sign, 0], *limits, bounds=(None, None)) for sign in (-1, 1)]
    found = extreme_lines(x, y, ux, uy)
    assert (found is not None) == oracle[0].success
    for line, answer in zip(found or (), oracle, strict=False):
        assert (line.slope, line.intercept) == pytest.approx(answer.x)


def test_says_when_it_cannot_compare():
    tight = configured("1,1\n2,5\n3,3\n", "--uy", "0.1", "--compare", "extremes")
    assert "No straight line passes through all" in result(tight)
    many = configured(pairs(range(5001), np.arange(5001) % 7), "--compare", "absolute")
    assert "up to 5,000 points" in result(many)
