import json
import math

import numpy as np
import pytest

from slopewise.document.edits.columns import remove_columns, rename_column
from slopewise.document.model.document import Conventions
from slopewise.errors import Problem
from slopewise.files.export.csv_writer import Dialect
from slopewise.maths.formulas.doubt import Doubt
from slopewise.presentation.wording.questions import question_text
from slopewise.structs import replace
from support import (
    PENDULUM,
    change_column,
    configured,
    document,
    fit_of,
    lost,
    opened,
    outcome,
    result,
    save,
    variables_of,
    with_column,
)

DATA = "a (cm),b (mm),T (°C),θ (°),n,p (%)\n10,5,20,30,9,50\n20,8,40,60,16,25\n"


def last(doc):
    return variables_of(doc)[doc.tables[0].columns[-1].id]


@pytest.mark.parametrize(
    ("text", "asked", "value", "unit"),
    [
        ("a + b", "", 10.5, "cm"),
        ("a^2/b", "", 20, "cm²/mm"),
        ("a^2/b", "m", 2, "m"),
        ("a/100[cm/m]", "", 0.1, "m"),
        ("a/100[1]", "m", 0.001, "m"),
        ("((a/100)^2)[m^2]", "", 0.01, "m²"),
        ("(a)[m]", "", 0.1, "m"),
        ("1 + b/a", "", 1.05, ""),
        ("sqrt(a*a)", "", 10, "cm"),
        ("ln(a)", "", math.log(10), ""),
        ("2 - log10(p)", "", 2 - math.log10(50), ""),
        ("sin(θ)", "", 0.5, ""),
        ("sin(θ*pi/180)", "", 0.5, ""),
        ("asin(p)", "°", 30, "°"),
        ("T + 273.15", "", 293.15, "K"),
        ("T", "K", 293.15, "K"),
        ("1/(T + 273.15)", "", 1 / 293.15, "K⁻¹"),
        ("1/(T - 0)", "", 1 / 20, "°C⁻¹"),
        ("exp(ln(b))", "cm", 0.5, "cm"),
        ("ln(T - 18)", "", math.log(2), ""),
    ],
)
def test_units_follow_and_convert(text, asked, value, unit):
    variable = last(with_column(document(DATA), text, asked))
    assert (variable.numbers[0], variable.unit) == (pytest.approx(value), unit)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a + T", "in °C, which cannot be turned into cm"),
        ("1/T", "kelvin"),
        ("1/(8.314*T)", "kelvin"),
        ("T^4", "kelvin"),
        ("ln(T)", "kelvin"),
        ("cos(n)", "degrees or in radians"),
        ("c + 1", "circle"),
    ],
)
def test_formulas_that_would_mislead_give_no_numbers(text, cause):
    variable = last(with_column(document(DATA), text))
    problem = variable.problem
    assert cause in (question_text(problem, "c") if isinstance(problem, Doubt) else str(problem))
    assert np.isnan(variable.numbers).all()


@pytest.mark.parametrize(("answer", "value"), [("kelvin", 2 / 293.15), ("typed", 2 / 20)])
def test_the_answer_about_celsius_is_kept_with_the_column(answer, value):
    doc = with_column(change_column(document(DATA), 2, celsius=answer), "(T - 18)/T")
    assert last(doc).numbers[0] == pytest.approx(value)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--x", "1/T"], "(T + 273.15)"),
        (["--x", "sin(n)"], '"sin((n)[°])" for row 1 = 0.1564, or "sin((n)[rad])"'),
        (["--x", "T", "--model", "A*exp(-E/x)"], "273.15"),
        (["--uy", "-0.1"], "cannot be negative"),
        (["--uy", "15[cm] - a"], "cannot be negative, as in row 2"),
        (["--result", "r = 9^9^9"], "too large"),
    ],
)
def test_the_command_line_refuses(cli, write, options, advice):
    status, _, errors = cli("fit", write(DATA), *options)
    assert status == 1
    assert advice in errors


@pytest.mark.parametrize(
    ("rule", "bars"),
    [
        ("0.2", [0.2, 0.2]),
        ("± 2 mm", [0.2, 0.2]),
        ("3%", [0.3, 0.6]),
        ("√N", [10**0.5, 20**0.5]),
        ("0.01*a + 0.5", [0.6, 0.7]),
        ("b", [0.5, 0.8]),
        ("2% + 0.01", [0.21, 0.41]),
        ("±(2% of reading + 1 mm)", [0.3, 0.5]),
        ("1% + 2 digits", [2.1, 2.2]),
        ("1e+1", [10, 10]),
    ],
)
def test_ways_to_give_an_uncertainty(rule, bars):
    doc = change_column(document(DATA), 0, uncertainty=rule)
    assert variables_of(doc)[0].bars == pytest.approx(bars)


def test_an_amount_is_one_even_beside_a_column_of_that_name():
    doc = change_column(document("a,3%,t\n10,7,1\n20,8,2\n"), 0, uncertainty="3%")
    assert variables_of(doc)[0].bars == pytest.approx([0.3, 0.6])


def test_propagation_goes_back_to_the_readings():
    doc = with_column(document("a,b\n3 ± 0.3,4 ± 0.4\n"), "a + b", name="d")
    assert last(doc).bars == pytest.approx([0.5])
    assert last(with_column(doc, "d - b")).bars == pytest.approx([0.3])
    assert last(with_column(doc, "a - a")).bars == [0]
    assert last(replace(doc, conventions=Conventions(propagation="linear"))).bars == pytest.approx(
        [0.7]
    )


def test_the_mean_of_repeats():
    doc = with_column(document("a,b,d\n1,2,6\n4,,6\n5,,\n"), "mean(a, b, d)")
    assert last(doc).numbers.tolist() == [3, 5, 5]
    np.testing.assert_allclose(last(doc).bars, [(7 / 3) ** 0.5, 1, np.nan])
    assert last(replace(doc, conventions=Conventions(repeats="half range"))).bars[0] == 2.5


def test_equal_repeats_are_as_uncertain_as_one_reading():
    doc = document("a (s),b (s)\n1.20,1.20\n1.3,1.5\n")
    assert last(with_column(doc, "mean(a, b)")).bars == pytest.approx([0.01, 0.1])
    assert last(with_column(doc, "mean(a/2, b/2)", "ms")).bars == pytest.approx([5, 50])
    doc = change_column(doc, 0, uncertainty="0.05")
    assert last(with_column(doc, "mean(a, b)")).bars == pytest.approx([0.05, math.hypot(0.1, 0.05)])


def test_renaming_breaks_nothing_and_a_column_in_use_stays():
    doc = configured(PENDULUM, "--y", "(t/10)^2")
    renamed = rename_column(rename_column(doc, 2, "ten swings, τ", "s"), 3, "±", "s")
    assert outcome(renamed).parameters == outcome(doc).parameters
    with pytest.raises(Problem, match=r"the formula of .* uses it"):
        remove_columns(doc, [2, 3])
    with pytest.raises(Problem, match="the uncertainty of L uses it"):
        remove_columns(doc, [1])


def test_a_cycle_is_explained():
    doc = with_column(with_column(document(DATA), "d + 1"), "c + 1", name="d")
    assert "needs" in str(last(doc).problem)


def test_a_row_outside_the_domain_is_declared():
    text = result(configured("x,y\n1,-2\n2,3\n3,9\n4,20\n", "--y", "ln(y)"))
    assert "1 row left out, as ln(y) is undefined: row 1." in text


@pytest.mark.parametrize(
    ("header", "cells", "verdict"),
    [
        ("u(L)", [5, 5, 5, 5], "Took"),
        ("u_L", [0.1, 0.1, 0.2, 0.2], "Took"),
        ("L_err", [0.1, 0.1, 0.2, 0.2], "Took"),
        ("L_err", [0.1, -0.1, 0.2, 0.2], ""),
        ("u(L)", ["1 ± 0.1"] * 4, ""),
        ("dL", [0.1, 0.1, 0.1, 0.1], "Took"),
        ("ΔL", [3, 3, 3, 3], "could be"),
        ("ΔL", [0, 0.1, 0.3, 10], "could be"),
        ("dL", ["", 0.1, 0.2, 9.7], "could be"),
    ],
)
def test_pairing(header, cells, verdict):
    rows = zip([20, 20.1, 20.3, 30], cells, [1, 2, 3, 5], strict=True)
    read = opened(f"L,{header},F\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    assert bool(read.document.tables[0].columns[0].uncertainty) == (verdict == "Took")
    assert [verdict in note for note in read.notes] == [True] * bool(verdict)


def test_error_bars_and_weights_survive_a_csv(tmp_path, cli):
    doc = configured("x,y (V)\n1,2\n2,4.1\n3,5.9\n", "--uy", "0.1", "--ux", "0.05")
    assert lost(doc, Dialect()) == ["the uncertainty rules"]
    save(tmp_path / "a.csv", doc, Dialect())
    answer = json.loads(cli("fit", tmp_path / "a.csv", "--json")[1])
    assert (answer["method"], answer["chi_squared"]) == (
        "both",
        pytest.approx(fit_of(doc).chi_squared),
    )


def test_a_calculated_column_is_saved_in_full(tmp_path):
    doc = with_column(document(PENDULUM), "t/7", name="T")
    assert lost(doc, Dialect()) == ["the formulas"]
    save(tmp_path / "a.csv", doc, Dialect())
    header, first = (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()[:2]
    assert header.endswith(",T (s),u(T) (s)")
    assert first.endswith(",1.58571428571429,0.0285714285714286")
