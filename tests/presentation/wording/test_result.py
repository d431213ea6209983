import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.model.document import Document
from slopewise.document.model.models import PROPORTIONAL
from support import FIVE, change_series, document, pairs, result


def test_the_five_points():
    lines = result(document(FIVE)).splitlines()
    assert lines[:3] == ["y = 5.00 x − 1.0", "slope = 5.00 ± 0.68", "intercept = −1.0 ± 1.7"]
    assert {"mean point = (2, 9)", "n = 5", "r = 0.9731", "R² = 0.9470"} <= set(lines)
    assert {"sum of squares = 14", "residual s.d. = 2.16"} <= set(lines)


def test_names_and_units_are_the_students_own():
    text = result(document(FIVE.replace("x,y", "Length (m),T² (s^2)")))
    assert "T² = 5.00 × Length − 1.0" in text
    assert "slope = 5.00 ± 0.68 s²/m" in text
    assert "sum of squares = 14 s⁴" in text


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([1], [2], "Add a second"),
        ([2, 2, 2], [1, 2, 3], "Every x is the same"),
        ([1, 2], [2, 5], "y = 3 x − 1\n.*uncertainty is unknown"),
        ([0.1, 0.2, 0.3], [0.3, 0.6, 0.9], "y = 3 x\n.*intercept = 0\n.*exactly on the line"),
        ([1, 2, 3], [4, 4, 4], "slope = 0\n.*exactly on the line"),
    ],
)
def test_plain_words_where_there_is_no_uncertainty(x, y, words):
    text = result(pairs(x, y))
    assert re.search(words, text, re.DOTALL)
    assert "±" not in text


def test_an_empty_table_says_what_is_needed():
    assert "at least two rows" in result(Document())


def test_through_the_origin():
    text = result(change_series(document(FIVE), model=PROPORTIONAL))
    assert "slope = 4.67 ± 0.36" in text
    assert "misses the mean point" in text
    assert "R² (uncentred)" in text
    assert "intercept" not in text


def test_rows_left_out_are_counted():
    assert re.search("2 rows left out.*rows 6–7", result(document(FIVE + "5,oops\n6,\n")))


extreme = st.floats(-1e99, 1e99) | st.integers(-2, 2)


@given(st.lists(st.tuples(extreme, extreme), min_size=1, max_size=6))
def test_never_nan_or_a_false_zero(rows):
    text = result(pairs(*zip(*rows, strict=True)))
    assert not re.search(r"\b(nan|inf)|± 0(\.0*)?(?![.\d])", text, re.IGNORECASE)
