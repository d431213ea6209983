import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from slopewise.maths.fits.fit import NoFit
from slopewise.maths.fits.linear import Terms, fit_linear
from support import exact_line, fit_of, outcome, pairs

wholes = st.integers(-(10**6), 10**6)


@given(
    st.lists(st.tuples(wholes, wholes), min_size=3, max_size=40),
    st.sampled_from([("0", -3), ("1e-7", -15), ("1.7e9", -3), ("1.7e9", -9), ("0", -25)]),
)
def test_fourteen_digits_against_exact_arithmetic(rows, placement):
    offset, power = placement
    x = [str(Decimal(offset) + Decimal(a).scaleb(power)) for a, _ in rows]
    y = [str(Decimal(b).scaleb(-4)) for _, b in rows]
    assume(len({Decimal(v) for v in x}) > 1)
    slope, intercept = outcome(pairs(x, y)).parameters
    m, b, var_m, var_b = exact_line(x, y)
    got = [slope.value, intercept.value, slope.uncertainty, intercept.uncertainty]
    expected = [float(m), float(b), math.sqrt(var_m), math.sqrt(var_b)]
    assert got == pytest.approx(expected, rel=1e-14, abs=0)


def test_typed_decimals_on_a_line_give_exact_zeros():
    fit = fit_of(pairs(["0.1", "0.2", "0.3"], ["0.3", "0.6", "0.9"]))
    assert fit.values.tolist() == [0, 3]
    assert fit.exact
    assert fit.r_squared == 1


def test_a_long_table_of_timestamps_keeps_its_digits():
    rng = np.random.default_rng(1)
    x = 1_700_000_000 + np.arange(6000)
    y = (2 * np.arange(6000) + rng.normal(size=6000)).round(3)
    slope, intercept = outcome(pairs(x, y)).parameters
    m, b, var_m, _ = exact_line(x.tolist(), y.astype(str))
    got = [slope.value, intercept.value, slope.uncertainty]
    assert got == pytest.approx([float(m), float(b), math.sqrt(var_m)], rel=1e-13)


def test_a_long_exact_line_has_no_scatter_from_rounding():
    x = np.arange(6000)
    fit = fit_of(pairs([f"{v / 10:.1f}" for v in x], [f"{3 * v / 10:.1f}" for v in x]))
    assert fit.exact
    assert fit.values[0] == 0


def test_through_the_origin():
    x, y = np.array([[1.0, 2, 3]]), np.array([2.0, 4.5, 5.5])
    fit = fit_linear(x, y, Terms(intercept=False))
    assert fit.values == pytest.approx([27.5 / 14])
    assert fit.uncertainties == pytest.approx([math.sqrt((54.5 - 27.5**2 / 14) / 2 / 14)])
    assert fit.r_squared == pytest.approx(27.5**2 / 14 / 54.5)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1], [2], "few points"),
        ([0.1, 0.1, 0.1], [1, 2, 3], "few x"),
        (["1e-300", "2e-300", "3e-300"], ["1e99", "3e99", "4e99"], "overflow"),
    ],
)
def test_an_impossible_fit_is_a_value_with_a_reason(x, y, cause):
    fit = fit_of(pairs(x, y))
    assert isinstance(fit, NoFit)
    assert fit.cause == cause
