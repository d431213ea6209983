import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from uncertainties import ufloat, umath

from slopewise.errors import Problem
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.formula import Mistake, parse, renamed, written
from slopewise.maths.formulas.parameter_units import interpret_model
from slopewise.maths.formulas.tree import call, constant_value, labelled, nodes
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain, combine
from slopewise.maths.units.unit import Unit

VALUES = {"x": 3.0, "θ": 0.5, "fall time": 4.0, "u(L)": 2.0, "T²": 7.0, "T": 5.0, "[S]": 8.0}


def value(text):
    names = {name: Uncertain(np.float64(v)) for name, v in VALUES.items()}
    return evaluate(parse(text, names), names).value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -9),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("12/x/2", 2),
        ("1 - x - 2", -4),
        ("x² − 2×x ** 2", -9),
        ("1,5*x", 4.5),
        ("4*pi^2/1e2", 4 * math.pi**2 / 100),
        ("SIN(θ) + √(fall time)", math.sin(0.5) + 2),
        ('fall time/"u(L)"', 2),
        ("T² + T", 12),
        ("1/[S]", 0.125),
        ("mean(x, T; 4)", 4),
        ("2[m/s^2]*e^(x - 3)", 2),
    ],
)
def test_values(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ("log(x)", "write ln or log10", "log"),
        ("2x", r"Write \* to multiply", "x"),
        ("2[S]", r"Write \* to multiply", "[S]"),
        ("e^2", "write exp", "e"),
        ("(x + 1", "never closed", "("),
        ("x + y", "Nothing is called y", "y"),
        ("x +", "missing", ""),
        ("x + 9^9^9", "too large", "^"),
        ("1e999", "too large", "1e999"),
        ("x.real", "out of place", "."),
        ("__import__('os')", "no function", "__import__"),
        ("(" * 40 + "x" + ")" * 40, "nested", "("),
        ("-" * 50 + "x", "nested", "-"),
    ],
)
def test_a_mistake_is_pointed_at(text, cause, place):
    with pytest.raises(Mistake, match=cause) as caught:
        value(text)
    assert text[caught.value.start : caught.value.stop] == place


def test_the_longest_formula_works_and_a_longer_one_is_refused():
    assert value("+".join("x" * 200)) == 600
    with pytest.raises(Problem, match="400 characters"):
        value("x+" * 10**6)


def test_renaming_touches_only_that_name():
    assert renamed("t*tan(t) + t2", ["t", "t2"], {"t": "a/b"}) == '"a/b"*tan("a/b") + t2'


FUNCTIONS = ["sqrt", "exp", "ln", "log10", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"]
expressions = st.recursive(
    st.sampled_from(["a", "b", "1.5"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner)
        | st.builds("{}({})".format, st.sampled_from(FUNCTIONS), inner)
        | st.builds("{}({}/9)".format, st.sampled_from(["asin", "acos"]), inner)
    ),
    max_leaves=6,
)


@pytest.mark.filterwarnings("ignore:Using UFloat objects")
@given(expressions)
def test_propagation_against_the_uncertainties_package(text):
    given_ = {"a": (0.7, 0.01), "b": (1.9, 0.05)}
    functions = {
        name: getattr(umath, name.replace("ln", "log")) for name in [*FUNCTIONS, "asin", "acos"]
    }
    try:
        expected = eval(f"a*{text}", functions | {k: ufloat(*v) for k, v in given_.items()})
        assume(math.isfinite(expected.n + expected.s))
    except (ArithmeticError, ValueError, TypeError):
        assume(False)
    names = {
        k: Uncertain(np.float64(v), {Source(k, SourceKind.READING): u})
        for k, (v, u) in given_.items()
    }
    got = evaluate(parse(f"a*{text}", names), names)
    assert (got.value, combine(got.parts.values())) == pytest.approx((expected.n, expected.s))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("V*x/(K + x)", {"V": "m", "K": "s"}),
        ("A*exp(-k*x) + C", {"A": "m", "k": "s⁻¹", "C": "m"}),
        ("A/(1 + ((x - x0)/w)^2)", {"A": "m", "x0": "s", "w": "s"}),
        ("g*x^2/2", {"g": "m/s²"}),
        ("A*x^n", {"A": "m/sⁿ", "n": ""}),
        ("V*x^n/(K^n + x^n)", {"V": "m", "n": "", "K": "s"}),
        ("d + (a - d)/(1 + (x/c)^b)", {"d": "m", "a": "m", "c": "s", "b": ""}),
        ("A/sqrt(1 + Q^2*(x/t - t/x)^2)", {"A": "m", "Q": "", "t": "s"}),
        ("A*sin(w*x + phi)", {"A": "m", "w": "rad/s", "phi": "rad"}),
        ("A*cos(2*pi*(x - t)/T)", {"A": "m", "t": "s", "T": "s"}),
        ("A*exp(-E/(8.314*x))", {"A": "m", "E": ""}),
    ],
)
def test_units_of_parameters(text, expected):
    x, y = UnitInfo.of("x", Unit.parse("s"), 1), UnitInfo.of("y", Unit.parse("m"), 1)
    found = interpret_model(parse(text, ["x"], free=True), {"x": x}, list(expected), y, {})[1]
    assert {name: unit_info.label for name, unit_info in found.items()} == expected


trees = st.recursive(
    st.sampled_from(["x", "fall time", "u(L)", 2.0, 1.6e-19, 1e22, math.pi]),
    lambda inner: (
        st.builds(call, st.sampled_from(["+", "-", "*", "/", "^"]), inner, inner)
        | st.builds(call, st.sampled_from(["neg", "ln"]), inner)
        | st.builds(labelled, inner, st.sampled_from(["1", "m/s²"]))
    ),
    max_leaves=8,
)


@given(trees)
def test_a_tree_is_written_so_that_it_parses_back(tree):
    assume(all(math.isfinite(constant_value(node) or 0) for node in nodes(tree)))
    assert parse(written(tree), VALUES) == tree
