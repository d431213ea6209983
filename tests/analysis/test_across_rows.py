"""Functions across rows, against the uncertainties package and by hand."""

import math
from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from uncertainties import nominal_value, std_dev, ufloat, umath

from slopewise.document.edits.columns import remove_columns, rename_column
from slopewise.errors import Problem
from slopewise.maths.formulas.doubt import Doubt
from slopewise.maths.formulas.formula import parse, written
from slopewise.maths.formulas.functions import BEYOND_THE_ROW
from slopewise.maths.uncertainty.operations import FUNCTIONS
from slopewise.presentation.wording.functions import IN_ANY_FORMULA, WITH_A_TABLE
from support import answer, configured, outcome, result, table, variable

ROWS = 7
FALL = "t (s),h (cm)\n0,100\n0.1,95\n0.3,55\n0.4,20\n0.6,-80\n"
ASSAY = "sample,c (mM),A\nBlank,0,0.05\nblank,0,0.07\ns1,1,0.27\ns2,2,0.45\ns3,3,0.67\ns4,4,0.85\n"


def slopes(y, x):
    """By Lagrange's formula."""
    found = []
    for row, at in enumerate(x):
        first = min(max(row - 1, 0), len(x) - 3)
        three = range(first, first + 3)
        others = [[x[k] for k in three if k != j] for j in three]
        terms = zip(three, others, strict=True)
        found.append(
            sum(y[j] * (2 * at - a - b) / ((x[j] - a) * (x[j] - b)) for j, (a, b) in terms)
        )
    return found


def running_area(y, x):
    pieces = (
        (a + b) / 2 * (end - start)
        for (a, b), (start, end) in zip(pairwise(y), pairwise(x), strict=True)
    )
    return list(accumulate(pieces, initial=0))


def sd(y):
    mean = sum(y) / len(y)
    return umath.sqrt(sum((value - mean) ** 2 for value in y) / (len(y) - 1))


ALONG = {
    "derivative({}, x)": slopes,
    "integral({}, x)": running_area,
    "sin(({})[rad])": lambda y, x: [umath.sin(value) for value in y],
    "({})*x": lambda y, x: [a * b for a, b in zip(y, x, strict=True)],
}
SUMMED = {
    "first({})": lambda y: y[0],
    "last({})": lambda y: y[-1],
    "sum({})": sum,
    "sum({} where row > 2)": lambda y: sum(y[2:]),
    "sum({0})/count({0})": lambda y: sum(y) / len(y),
    "max({} + z)": None,
    "sd({} + z)": None,
}


@st.composite
def formulas(draw, columns, summaries, depth=3):
    """A formula, with its value in each row."""
    if not depth or not draw(st.integers(0, 5)):
        name = draw(st.sampled_from(["y", "z"]))
        return name, columns[name]
    text, values = draw(formulas(columns, summaries, depth - 1))
    kind = draw(st.sampled_from([*ALONG, "+", *(SUMMED if summaries else ())]))
    if kind in ALONG:
        return kind.format(text), ALONG[kind](values, columns["x"])
    other_text, others = draw(formulas(columns, summaries, min(1, depth - 1)))
    if kind == "+":
        return f"{other_text} + {text}", [a + b for a, b in zip(values, others, strict=True)]
    with_z = [a + b for a, b in zip(values, columns["z"], strict=True)]
    of_sum = {"max({} + z)": lambda y: max(y, key=nominal_value), "sd({} + z)": sd}
    whole = of_sum[kind](with_z) if kind in of_sum else SUMMED[kind](values)
    return f"{other_text} - {kind.format(text)}", [other - whole for other in others]


def uncertain_table(seed):
    random = np.random.default_rng(seed)
    values = {"x": np.cumsum(random.uniform(0.5, 1.5, ROWS))}
    values |= {"y": random.normal(size=ROWS), "z": random.normal(size=ROWS)}
    spreads = {name: random.uniform(0.01, 0.1, ROWS) for name in values}
    cells = {n: [f"{v} ± {u}" for v, u in zip(values[n], spreads[n], strict=True)] for n in values}
    return table(**cells), {name: list(map(ufloat, values[name], spreads[name])) for name in values}


@given(st.data(), st.integers(0, 1000))
def test_each_rows_uncertainty_agrees_with_the_uncertainties_package(data, seed):
    doc, columns = uncertain_table(seed)
    text, expected = data.draw(formulas(columns, summaries=False))
    found = variable(configured(doc, "--column", f"f = {text}"), "f")
    assert found.numbers == pytest.approx(list(map(nominal_value, expected)), abs=1e-10)
    assert found.bars == pytest.approx(list(map(std_dev, expected)), abs=1e-7)


@given(st.data(), st.integers(0, 1000), st.integers(1, ROWS), st.booleans())
def test_a_value_from_many_rows_agrees_with_the_uncertainties_package(data, seed, row, in_a_column):
    doc, columns = uncertain_table(seed)
    text, expected = data.draw(formulas(columns, summaries=True))
    options = ("--column", f"f = {text}") if in_a_column else ()
    found = answer(doc, f"last({'f' if in_a_column else text} where row = {row})", *options)
    assert found.value == pytest.approx(nominal_value(expected[row - 1]), abs=1e-10)
    assert found.uncertainty == pytest.approx(std_dev(expected[row - 1]), abs=1e-7)


def column(content, formula, *options):
    return variable(configured(content, "--column", f"f = {formula}", *options), "f")


def test_a_derivative_is_exact_for_a_parabola_at_uneven_steps_and_at_the_ends():
    speed = column(FALL, "derivative(h, t)")
    assert (speed.numbers, speed.unit) == (pytest.approx([0, -100, -300, -400, -600]), "cm/s")
    assert column(FALL, "derivative(derivative(h, t), t)").numbers == pytest.approx([-1000] * 5)


def test_a_derivative_bridges_an_empty_cell_and_a_difference_does_not():
    gap = "t,h\n0,0\n1,1\n2,\n3,9\n4,16\n"
    expected = [0, 2, np.nan, 6, 8]
    assert column(gap, "derivative(h, t)").numbers == pytest.approx(expected, nan_ok=True)
    expected = [np.nan, 1, np.nan, np.nan, 7]
    assert column(gap, "diff(h)/diff(t)").numbers == pytest.approx(expected, nan_ok=True)


def test_rows_that_share_readings_have_bars_but_no_weights():
    doc = configured(configured(FALL, "--uy", "0.1"), "--column", "f = diff(h)", "--y", "f")
    assert variable(doc, "f").bars[1:] == pytest.approx([0.1 * math.sqrt(2)] * 4)
    assert outcome(doc).solved.fit.method == "ordinary"
    assert "the rows share readings, so they are not independent" in result(doc)


@pytest.mark.parametrize(
    ("formula", "value", "unit"),
    [
        ("last(integral(h, t))", 22.5, "cm s"),
        ("area(h, t where 0.1 <= t <= 0.4)", 18.75, "cm s"),
        ("max(h) - min(h)", 180, "cm"),
        ("count(h where h > 0 and t != 0)", 3, ""),
        ("count(h where t < 0 or t > 500[ms])", 1, ""),
        ("sum(row)", 15, ""),
        ("first(h)/last(t)*slope/slope", 100 / 0.6, "cm/s"),
    ],
)
def test_results_sum_up_columns(formula, value, unit):
    found = answer(FALL, formula)
    assert (found.value, found.unit) == (pytest.approx(value), unit)


@pytest.mark.parametrize("stated", [(), ("--uy", "0.01")])
def test_a_blanks_uncertainty_is_common_to_all_rows(stated):
    plain = configured(ASSAY, "--x", "c", "--y", "A", *stated)
    net = configured(plain, "--column", 'n = A - mean(A where sample = "blank")', "--y", "n")
    (slope, intercept), (net_slope, net_intercept) = (outcome(d).parameters for d in (plain, net))
    of_blank = math.hypot(0.01, 0.01) if stated else 0.01
    assert net_intercept.value == pytest.approx(intercept.value - 0.06)
    assert net_intercept.uncertainty == pytest.approx(math.hypot(intercept.uncertainty, of_blank))
    assert net_slope.uncertainty == pytest.approx(slope.uncertainty)


def test_taking_off_the_mean_of_a_column_adds_no_uncertainty_for_its_spread():
    doc = configured(ASSAY, "--x", "c - mean(c)", "--y", "A")
    assert outcome(doc).parameters[1].shares == {}


def test_a_result_leaves_out_the_rows_that_are_left_out():
    assert answer(FALL, "min(h)", "--exclude", "5").value == 20


def test_inside_a_summary_a_name_is_the_column_and_outside_it_the_parameter():
    doc = configured(
        "t,A\n0,8\n1,4\n2,2\n3,1\n", "--model", "exponential", "--result", "r = sum(A)/A"
    )
    doc = rename_column(doc, 1, "absorbance", "")
    assert doc.results[0].formula == "sum(absorbance)/A"
    assert outcome(doc).answers[0].quantity.value == pytest.approx(15 / 8)


def test_a_column_that_a_result_sums_up_cannot_be_removed():
    doc = configured(ASSAY, "--x", "c", "--y", "A", "--result", 'b = mean(A where sample = "A")')
    with pytest.raises(Problem, match="sample cannot be removed, because the result b"):
        remove_columns(doc, [0])
    assert rename_column(doc, 2, "B", "").results[0].formula == 'mean(B where sample = "A")'


def test_units_are_not_guessed_inside_these_functions():
    doc = configured(FALL, "--column", "v [m/s] = derivative(h/100, t)")
    assert isinstance(variable(doc, "v").problem, Doubt)
    rise = configured("t (s),T (°C)\n0,20\n1,25\n", "--column", "d [K] = T - first(T)")
    assert variable(rise, "d").numbers.tolist() == [0, 5]
    assert answer("t (s),T (°C)\n0,20\n1,25\n2,26\n", "(max(T))[K]").value == pytest.approx(299.15)


@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        ("derivitive(A, c)", "There is no function called derivitive. Did you mean derivative?"),
        ("fft(A)", "There is no function called fft. There are: sqrt"),
        ("derivative(A)", "derivative takes y and then x."),
        ("max(3)", "max takes a column."),
        ("mean(A where c)", "Compare it with something"),
        ("mean(A where sample = blanc)", 'No row has sample = "blanc".'),
    ],
)
def test_mistakes_are_explained(formula, complaint):
    assert complaint in str(column(ASSAY, formula).problem)


def test_a_result_needs_one_value():
    assert "h has a value in each row" in str(answer(FALL, "2*h"))


@pytest.mark.parametrize(
    "text", ['mean(a where b = "x ""y""" and a < 2 or b ≠ "")', "a - 1 where a ≥ b"]
)
def test_conditions_are_written_as_they_parse(text):
    assert written(parse(text, ["a", "b"])) == text


def test_the_editor_lists_every_function():
    listed = {usage.partition("(")[0] for usage in IN_ANY_FORMULA | WITH_A_TABLE}
    assert listed == {*FUNCTIONS, *BEYOND_THE_ROW, "row"}


@pytest.mark.parametrize("step", [1, -1])
def test_an_area_is_the_same_whichever_way_x_runs(step):
    doc = table(x=[0, 1, 2, 3][::step], F=[0, 2, 4, 6][::step])
    assert answer(doc, "area(F, x)", "--model=none").value == pytest.approx(9)


def test_a_result_says_that_it_lacks_the_uncertainty_of_one_reading():
    doc = configured("x,y,u\n1,2.1,0.1\n2,3.9,\n3,6.3,0.1\n", "--uy=u", "--result=a=sum(y)")
    assert "a is given no uncertainty: the ± of a reading" in result(doc)
