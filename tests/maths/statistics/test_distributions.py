import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from slopewise.maths.statistics.distributions import chi_squared_tail, coverage, t_tails

dofs = st.integers(1, 40) | st.integers(1, 10**6)


@given(dofs, st.floats(0, 4))
def test_students_t_against_scipy(dof, t):
    assert t_tails(t, dof) == pytest.approx(2 * special.stdtr(dof, -t), rel=1e-4)
    assert coverage(dof) == pytest.approx(special.stdtrit(dof, 0.975), rel=1e-7)


@given(dofs, st.floats(-3, 3))
def test_chi_squared_against_scipy(dof, sigmas):
    value = max(0, dof + sigmas * math.sqrt(2 * dof))
    assert chi_squared_tail(value, dof) == pytest.approx(special.chdtrc(dof, value), abs=1e-5)


def test_error_bars_give_1_96():
    assert coverage(math.inf) == pytest.approx(1.959964)
