from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sciform import Formatter

from slopewise.presentation.wording.rounding import measured, number


@pytest.mark.parametrize(
    ("value", "uncertainty", "rule", "text"),
    [
        (5, 0.6831, "two", "5.00 ± 0.68"),
        (-1, 1.673, "two", "−1.0 ± 1.7"),
        (6.6261e-34, 1.23e-35, "two", "(6.63 ± 0.12) × 10⁻³⁴"),
        (12.345, 0.996, "two", "12.3 ± 1.0"),
        (-0.0001, 0.5, "two", "0.00 ± 0.50"),
        (138843, 8712, "two", "(1.388 ± 0.087) × 10⁵"),
        (1700000000.123, 0.05, "two", "1700000000.123 ± 0.050"),
        (9.8734, 0.263, "one", "9.9 ± 0.3"),
        (9.8734, 0.143, "one", "9.9 ± 0.1"),
        (9.8734, 0.143, "one or two", "9.87 ± 0.14"),
        (9.8734, 0.263, "one or two", "9.9 ± 0.3"),
    ],
)
def test_measured(value, uncertainty, rule, text):
    assert measured(value, uncertainty, rule) == text


@given(st.floats(1, 9e4), st.floats(1e-4, 900))
def test_agrees_with_sciform(value, uncertainty):
    # Clear of ties, which sciform rounds to even, and of 0.996, after which it rounds twice.
    value, uncertainty = float(f"{value:.9f}7"), float(f"{uncertainty:.9f}7")
    assume(not f"{uncertainty:e}".startswith("9.9"))
    oracle = Formatter(round_mode="sig_fig", ndigits=2)(value, uncertainty)
    ours = measured(value, uncertainty)
    assert [Decimal(p).as_tuple() for p in ours.split(" ± ")] == [
        Decimal(p).as_tuple() for p in oracle.split(" ± ")
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (45.0, "45"),
        (0.0, "0"),
        (0.94697, "0.9470"),
        (123456.7, "123457"),
        (1.7e9, "1.7 × 10⁹"),
        (-1.60217e-19, "−1.602 × 10⁻¹⁹"),
    ],
)
def test_number(value, text):
    assert number(value) == text
