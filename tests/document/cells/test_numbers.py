from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.cells import numbers
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.headings import join_heading, split_heading
from slopewise.document.cells.numbers import parse, respell


@pytest.mark.parametrize(
    ("text", "number", "spread", "suffix"),
    [
        ("0.300", "0.3", None, ""),
        ("1,5", "1.5", None, ""),
        ("−1.2e−3", "-0.0012", None, ""),
        ("+.5", "0.5", None, ""),
        ("3×10^-4", "0.0003", None, ""),
        ("3 x 10⁻⁴", "0.0003", None, ""),
        ("10^3", "1000", None, ""),
        ("1,234,567.5", "1234567.5", None, ""),
        ("1.234,5", "1234.5", None, ""),
        ("1\u202f234,5", "1234.5", None, ""),
        ("１２．５", "12.5", None, ""),
        ("12%", "12", None, "%"),
        ("26.63°C", "26.63", None, "°C"),
        ("1.2 ± 0.1", "1.2", "0.1", ""),
        ("1,2+/-0,1 V", "1.2", "0.1", "V"),
        ("200 ± 5%", "200", "10", ""),
        ("(6.63 ± 0.12) × 10^-34 J s", "6.63e-34", "0.12e-34", "J s"),
        ("1.234(12)", "1.234", "0.012", ""),
    ],
)
def test_spellings(text, number, spread, suffix):
    assert parse(text) == (Decimal(number), spread and Decimal(spread), suffix)


@pytest.mark.parametrize(
    "text",
    ["", "abc", "nan", "inf", "1_000", "1.2.3", "1,2,3", "1e999", "1 2", "(5)", "<5", "1 ± -2",
     "1.2 ± 0.1 × 10^-3", "2 m ± 3 mm", "3-4", "=1+1"],
)  # fmt: skip
def test_not_numbers(text):
    assert parse(text) is None
    assert np.isnan(Cells.read([text]).numbers[0])


@given(st.lists(st.text("0123456789+-.,eE", max_size=7), min_size=1, max_size=3))
def test_a_cell_reads_the_same_in_bulk_as_alone(texts):
    alone = [float(r.number) if (r := parse(text)) else np.nan for text in texts]
    np.testing.assert_array_equal(Cells.read(texts).numbers, alone)


@pytest.mark.parametrize(
    ("text", "number", "decimal", "spelled"),
    [
        ("0,300", 0.3, ".", "0.300"),
        ("1.50 ± 0.05", 1.5, ",", "1,50 ± 0,05"),
        ("12,000", 12000, ".", "12000"),
        ("12,000", 12, ".", "12.000"),
        ("1,234.5", 1234.5, ",", "1234,5"),
        ("1,234.5", 1234.5, ".", "1,234.5"),
        ("1,5 ± 11,5", 1.5, ".", "1.5 ± 11.5"),
    ],
)
def test_respelling_keeps_the_digits(text, number, decimal, spelled):
    assert respell(text, number, decimal) == spelled


@pytest.mark.parametrize(
    ("heading", "name", "unit"),
    [
        ("t (s)", "t", "s"),
        ("t [s]", "t", "s"),
        ("t / s", "t", "s"),
        ("t/s", "t", "s"),
        ("v / (m/s)", "v", "m/s"),
        ("T(°C)", "T", "°C"),
        ("Zeit in s", "Zeit", "s"),
        ("Time (s) Run #2", "Time Run #2", "s"),
        ("u(L) (m)", "u(L)", "m"),
        ("u (m/s)", "u", "m/s"),
        ("u(L)", "u(L)", ""),
        ("ln(k)", "ln(k)", ""),
        ("1/T", "1/T", ""),
        ("I(D1)", "I(D1)", ""),
        ("uSv/h", "uSv/h", ""),
        ("w/o shield", "w/o shield", ""),
    ],
)
def test_headings(heading, name, unit):
    assert split_heading(heading) == (name, unit)
    assert split_heading(join_heading(name, unit)) == (name, unit)


@pytest.mark.parametrize("text", ["2.l", "2.1 ± 0.l", "2.1 +- 0.I", "3.O"])
def test_a_letter_in_place_of_the_first_decimal_is_no_unit(text):
    assert numbers.parse(text) is None
