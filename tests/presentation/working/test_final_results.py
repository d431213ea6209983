import re

import numpy as np
import pytest
from uncertainties import correlated_values

from slopewise.presentation.working.page import page_text
from slopewise.presentation.working.pages import pages
from support import analysed, configured, pairs

X, Y = [1, 2, 3, 4, 5], [3.1, 4.9, 7.2, 8.8, 11.1]


def last_numbers(doc, title):
    text = page_text(pages(analysed(doc), 0)[title]())
    return [float(n.replace("−", "-")) for n in re.findall(r"= (−?[\d.]+)$", text, re.MULTILINE)]


def test_a_result_from_slope_and_intercept_shows_their_covariance():
    slope, intercept = correlated_values(*np.polyfit(X, Y, 1, cov=True))
    found = last_numbers(
        configured(pairs(X, Y), "--result", "r = -intercept/slope"), "Calculating r"
    )
    wanted = -intercept / slope
    assert len(found) == 5
    assert (found[0], found[-1]) == pytest.approx((wanted.n, wanted.s), rel=1e-5)


def test_the_extreme_lines_come_from_corners_of_the_bars():
    doc = configured(pairs([1, 3, 5], [2, 6, 10]), "--uy", "0.4", "--compare", "extremes")
    assert last_numbers(doc, "The steepest and shallowest lines") == [2.2, -0.6, 1.8, 0.6, 0.2, 0.6]


def test_a_read_off_follows_the_calibration_formula():
    x, (m, b) = np.array(X), np.polyfit(X, Y, 1)
    s, sxx, at = np.std(Y - m * x - b, ddof=2), np.sum((x - 3) ** 2), (8 - b) / m
    line = s / m * np.sqrt(1 / 5 + (at - 3) ** 2 / sxx)
    found = last_numbers(configured(pairs(X, Y), "--at-y", "8"), "Reading off a value")
    assert found == pytest.approx([8, at, line, s / m, np.hypot(line, s / m)], rel=1e-5)
