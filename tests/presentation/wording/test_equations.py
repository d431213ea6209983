import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from support import analysed, configured, first_json, pairs, result, value_of_equation

STEPS = np.arange(12)


@given(
    st.integers(0, 999),
    st.sampled_from([(0, 1), (2010, 1), (1.7e9, 60), (-300, 0.5), (1e-9, 1e-9)]),
    st.sampled_from(["line", "poly2", "poly3", "poly5", "exponential", "a*x + b"]),
    st.sampled_from([[], ["--uy", "2%"]]),
)
def test_the_printed_equation_follows_the_fit(seed, placement, model, bars):
    x = placement[0] + STEPS * placement[1]
    y = np.random.default_rng(seed).normal(390 + 2 * STEPS + 0.02 * STEPS**2, 0.3).round(2)
    answer = json.loads(first_json(analysed(configured(pairs(x, y), "--model", model, *bars))))
    assert np.sum((y - value_of_equation(answer["equation"], x)) ** 2) < 1.05 * answer["rss"]


def test_far_from_0_a_line_is_written_about_its_mean_point():
    text = result(pairs(1_700_000_000 + STEPS, 3 * STEPS + STEPS % 2 / 10))
    assert text.startswith("y = 3.002 × (x − 1700000005.5) + 16.55\n")


def test_a_curve_is_given_with_its_numbers_and_its_conversions():
    doc = pairs(10 * STEPS, 2 * np.cos(np.radians(10 * STEPS)), "θ (°),y")
    answer = json.loads(first_json(analysed(configured(doc, "--model", "A*cos(θ)"))))
    assert answer["equation"] == "2*cos(radians(x))"
