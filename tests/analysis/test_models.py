import json
import re

import numpy as np
import pytest
from scipy.special import xlogy

import simulations
import typed_models
from slopewise.analysis.analysis import analyse
from slopewise.analysis.questions import open_questions
from slopewise.document.edits.series import set_origin
from slopewise.files.project.codec import decode_project
from slopewise.maths.fits.curve_model import never
from support import FIVE, configured, fit_of, outcome, pairs, project_bytes, result, table

X = np.linspace(0.5, 10, 25)
NOISE = np.random.default_rng(5).normal(0, 0.02, 25)


def values(doc):
    return {q.name: q.value for q in outcome(doc).parameters}


def test_nist_linear_to_13_digits(reference):
    paths = list((reference / "reference" / "nist" / "linear").glob("*.dat"))
    assert len(paths) == 11
    assert [path.stem for path in paths if min(simulations.nist(path, {})) < 13] == []


@pytest.mark.parametrize("start", [1, 2])
def test_nist_nonlinear_to_6_digits(reference, start):
    folder = reference / "reference" / "nist"
    formulas = json.loads((folder / "models.json").read_text())
    assert len(formulas) == 27
    for name in formulas:
        parameters, spreads = simulations.nist(
            folder / "nonlinear" / f"{name}.dat", formulas, start
        )
        assert parameters >= 6, name
        assert spreads >= 4 or name == "Lanczos1", name


@pytest.mark.parametrize("name", simulations.CURVES)
def test_named_curves_find_their_own_start(name):
    assert simulations.curve_successes(name, 12) == 1


@pytest.mark.parametrize("hill", [1.3, -1.3])
def test_the_top_of_a_dose_response_is_its_upper_level(hill):
    doses = np.array([0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100])
    responses = 5 + 90 / (1 + (1.2 / np.maximum(doses, 1e-30)) ** hill) + NOISE[:10]
    found = values(configured(pairs(doses, responses), "--model", "dose-response"))
    assert found == pytest.approx({"Bottom": 5, "Top": 95, "EC50": 1.2, "Hill": hill}, rel=0.01)


@pytest.mark.parametrize("kind", simulations.KINDS)
def test_95_percent_intervals_hold_95_percent_of_the_time(kind):
    shares = simulations.coverage(kind, 1500)
    assert shares.pop("look") < 0.055
    # An unknown whose repeats happen to disagree gets a wider interval, which adds up to 1%.
    most = {name: 0.975 if at else 0.965 for at, name in enumerate(shares)}
    assert all(0.935 <= share <= most[name] for name, share in shares.items()), shares


@pytest.mark.parametrize(
    ("formula", "y", "expected"),
    [
        ("Vm*x/(K+x)", 200 * X / (0.6 + X), {"Vm": 200, "K": 0.6}),
        ("a*(1 - exp(-x/tau))", 5 * (1 - np.exp(-X / 3)), {"a": 5, "tau": 3}),
        ("L/(1 + exp(-r*(x - m)))", 8 / (1 + np.exp(-1.5 * (X - 4))), {"L": 8, "r": 1.5, "m": 4}),
        ("a*cos(w*x)^2 + c", 4 * np.cos(0.9 * X) ** 2 + 1, {"a": 4, "w": 0.9, "c": 1}),
    ],
)
def test_a_typed_formula_needs_no_start(formula, y, expected):
    doc = configured(pairs(X, y + NOISE), "--model", formula)
    assert values(doc) == pytest.approx(expected, rel=0.03)
    assert values(decode_project(project_bytes(doc))) == values(doc)


def test_nist_nonlinear_with_no_starting_values(reference):
    folder = reference / "reference" / "nist"
    formulas = json.loads((folder / "models.json").read_text())
    paths = {name: folder / "nonlinear" / f"{name}.dat" for name in formulas}
    assert [n for n in formulas if not typed_models.nist_unaided(paths[n], formulas[n])] == []


@pytest.mark.parametrize("formula", typed_models.MODELS)
def test_a_textbook_model_gives_its_physical_parameters(formula):
    assert typed_models.successes(formula, 10) == (1, 0)


def test_a_given_start_overrides_the_choice_among_equal_fits():
    x = np.arange(25.0)
    doc = configured(pairs(x, 2 * np.sin(0.5 * x + 1) + NOISE), "--model", "A*sin(w*x + p)")
    assert values(doc) == pytest.approx({"A": 2, "w": 0.5, "p": 1}, abs=0.02)
    other = values(configured(doc, "--start", "w=6.78", "--start", "A=-2"))
    assert other == pytest.approx({"A": -2, "w": 0.5 + 2 * np.pi, "p": 1 - np.pi}, abs=0.02)


@pytest.mark.parametrize(
    ("model", "amplitude"), [("exponential", "A"), ("C + V*2^(-x/T)", "V"), ("a*b^x", "a")]
)
@pytest.mark.parametrize(("start", "step"), [(2015, 1), (8, 0.01)])
def test_an_exponential_far_from_0_is_written_about_its_start(model, amplitude, start, step):
    doc = configured(pairs(start + step * np.arange(25), 5 * 0.8 ** np.arange(25) + NOISE))
    doc = configured(doc, "--model", model)
    assert values(doc)[amplitude] == pytest.approx(5, abs=0.05)
    assert f"(x − {start})" in result(doc).splitlines()[0]


def test_an_exponential_can_stay_about_0_where_that_can_be_calculated():
    def about_zero(rate):
        doc = configured(pairs(100 + X, np.exp(-rate * X)), "--model", "exponential")
        return values(set_origin(doc, doc.series[0].id, "zero"))["A"]

    assert about_zero(0.1) == pytest.approx(np.exp(10))
    assert about_zero(8) == pytest.approx(np.exp(-4))


@pytest.mark.parametrize(
    ("model", "curve", "expected"),
    [
        ("d + (a - d)/(1 + (c/x)^b)", lambda x: 1 + 4 * x**2 / (9 + x**2), {"c": 3, "b": 2}),
        ("I*(sin(a*x)/(a*x))^2", lambda x: 5 * np.sinc(x / np.pi) ** 2, {"I": 5, "a": 1}),
        ("a*x*ln(x) + b", lambda x: 2 * xlogy(x, x) + 1, {"a": 2, "b": 1}),
    ],
)
def test_a_limit_at_zero_is_used(model, curve, expected):
    doc = configured(pairs(X - 0.5, curve(X - 0.5)), "--model", model)
    assert fit_of(doc).n == 25
    assert {name: values(doc)[name] for name in expected} == pytest.approx(expected)


def test_exact_data_give_a_linear_formula_an_exact_zero():
    doc = configured(
        pairs([0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1]), "--model", "a*x + b*x^2 + c"
    )
    assert values(doc) == {"a": pytest.approx(3), "b": 0, "c": 0}


@pytest.mark.parametrize(
    ("model", "x", "curve", "expected"),
    [
        (
            "A*(exp(-a*x) - exp(-b*x))", X,
            lambda x: 10 * (np.exp(-0.2 * x) - np.exp(-1.5 * x)), {"A": 10, "a": 0.2, "b": 1.5},
        ),
        (
            "A*cos(a*x)*cos(b*x + p)", np.arange(200) / 10,
            lambda x: 2 * np.cos(x / 2) * np.cos(6 * x + 0.3), {"A": 2, "a": 0.5, "b": 6, "p": 0.3},
        ),
        (
            "A*sin(2*pi*x/P + p)", np.random.default_rng(0).uniform(0, 60, 40),
            lambda x: np.sin(2 * np.pi * x / 1.7 + 1), {"A": 1, "P": 1.7, "p": 1},
        ),
        ("A*exp(-k*(x - 2000))", 2010 + X, lambda x: np.exp((2000 - x) / 10), {"A": 1, "k": 0.1}),
    ],
)  # fmt: skip
def test_harder_typed_models(model, x, curve, expected):
    assert values(configured(pairs(x, curve(x)), "--model", model)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("header", "options", "expected"),
    [
        ("x (μM),y (V)", ["5*x/(K + x)"], {"K": (3, "μM")}),
        ("x (μM),y (%)", ["A/(1 + 10^((L - log10(x))*n))"], {"A": (5, "%"), "n": (1, "")}),
        ("x (V),y (V)", ["A*x/(n*V + x)", "--constant", "V = 1500 mV"], {"n": (2, "")}),
    ],
)
def test_parameters_are_in_their_simplest_units(header, options, expected):
    found = outcome(configured(pairs(X, 5 * X / (3 + X), header), "--model", *options))
    got = {q.name: (round(q.value, 6), q.unit) for q in found.parameters}
    assert expected.items() <= got.items()


def test_a_held_exponent_gives_the_amplitude_its_unit():
    options = "--model", "power", "--fix", "n=0.5", "--result", "g [m/s^2] = 4*pi^2/A^2"
    assert "g = 9.8696" in result(configured(pairs(X, X**0.5 / 5, "L (cm),T (s)"), *options))


def test_a_result_that_depends_on_where_an_exponential_starts_asks():
    options = "--model", "exponential", "--result", "r = A*exp(-k*100)"
    (question,) = open_questions(analyse(configured(pairs(100 + X, np.exp(-X)), *options)), never)
    answers = [choice.values[0].value for choice in question.choices]
    assert answers == pytest.approx([np.exp(-100.5), 1], rel=1e-4, abs=0)


def test_a_fixed_parameter_is_not_fitted():
    doc = configured(pairs(X, 3 * X**2.02 + NOISE), "--model", "power", "--fix", "n=2")
    y = 3 * X**2.02 + NOISE
    assert values(doc) == pytest.approx({"A": (X**2 @ y) / (X**4).sum(), "n": 2})
    assert fit_of(doc).dof == 24
    assert "n = 2 (fixed)" in result(doc)


@pytest.mark.parametrize(
    ("y", "model", "words"),
    [
        (2 * X + NOISE, "a*b*x", "cannot determine a and b"),
        (2 * X + NOISE, "a*ln(-x) + b", "At x = 0.5 the model takes the logarithm of 0 or less"),
        (2 * X + NOISE, "a*(x - 3)^n", "raises a negative base"),
        (2 * X + NOISE, "a/(x - 10)", "At x = 10 the model divides by zero"),
        (9 + NOISE, "proportional", "^This model fits worse than the plain mean of y"),
        (2 * X + X**2 / 50, "saturation", "cannot determine|did not converge|barely determine"),
        (2 * X, "straight", "A model is a formula in x"),
    ],
)
def test_what_is_no_answer_says_so(y, model, words):
    assert re.search(words, result(configured(pairs(X, y), "--model", model)))


def test_a_plane():
    a, b = np.random.default_rng(1).normal(size=(2, 25))
    y = 1 + 2 * a - 3 * b + NOISE
    doc = configured(table(a=a, b=b, y=y), "--x", "a", "--x", "b", "--at-x", "1;1")
    oracle = np.linalg.lstsq(np.c_[np.ones(25), a, b], y)[0]
    assert values(doc) == pytest.approx(
        dict(zip(["intercept", "slope_a", "slope_b"], oracle, strict=True))
    )
    assert outcome(doc).read_values[0][0].y == pytest.approx(oracle.sum())


def test_collinear_columns_are_named():
    doc = table(a=X, b=NOISE, c=X**2, y=X + NOISE)
    text = result(configured(doc, "--x", "a", "--x", "c", "--x", "b", "--x", "2*a + b"))
    assert "a, b and 2*a + b are collinear" in text


def test_a_polynomial_and_both_of_its_readings():
    text = result(configured(FIVE.replace("x,y", "t (s),d (m)"), "--model", "poly2"))
    assert text.startswith("d = 1 + 1 t + 1 t²\nc0 = 1 m\nc1 = 1 m/s\nc2 = 1 m/s²\n")
    doc = configured(pairs(X, (X - 5) ** 2 + NOISE), "--model", "poly2", "--at-y", "9")
    assert [r.found.value for r in outcome(doc).read_values[0]] == pytest.approx([2, 8], abs=0.01)


def test_several_series_print_a_line_each(cli, write):
    path = write("t,a,b\n1,1.0,8.1\n2,2.1,5.9\n3,2.9,4.0\n4,4.0,2.1\n")
    first, second = map(
        json.loads, cli("fit", path, "--y", "a", "--y", "b", "--json")[1].splitlines()
    )
    assert (first["y"], second["y"]) == ("a", "b")
    assert second["crossing"]["x"]["value"] == pytest.approx(3.35, abs=0.01)
    assert any("The slopes differ" in note for note in second["notes"])


def test_a_log_axis_changes_the_view_and_not_the_fit():
    plain, logged = configured(FIVE), configured(FIVE, "--log", "xy")
    assert values(plain) == values(logged)
    assert "1 point is in the fit but not shown" in result(logged)
