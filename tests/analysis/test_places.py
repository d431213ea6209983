"""Places on a graph, and a fit inside a result."""

import numpy as np
import pytest

from support import answer, configured, outcome, table

VOLUMES = np.r_[np.arange(0, 22, 2), np.arange(22, 27, 0.25), np.arange(27, 40, 2)]


def titration(volumes, end):
    return 7 + 0.03 * (volumes - end) + 0.75 * np.arcsinh((volumes - end) / 0.03)


def skewed_peak(x, top):
    return np.exp(-((x - top) ** 2) / 2) * (1 + 0.05 * (x - top) ** 3 / (1 + (x - top) ** 2))


SHAPES = {
    "titration by hand": ("steepest", VOLUMES, titration, 0.02, (24, 25), 0.08),
    "drop counter": ("steepest", np.arange(0, 40, 0.04), titration, 0.02, (24, 25), 0.02),
    "noisy sigmoid": (
        "steepest",
        np.arange(0, 20, 0.01),
        lambda x, m: np.tanh(x - m),
        0.02,
        (9, 11),
        0.15,
    ),
    "few points": ("peak", np.arange(0, 10.0), skewed_peak, 0.005, (4, 6), 0.2),
    "noisy peak": ("peak", np.arange(0, 10, 0.005), skewed_peak, 0.03, (4, 6), 0.05),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_place_is_found_within_its_uncertainty(shape):
    function, x, curve, noise, ends, most = SHAPES[shape]
    random, held, sizes = np.random.default_rng(0), [], []
    for truth in random.uniform(*ends, 40):
        y = random.normal(curve(x, truth), noise).round(4)
        found = answer(table(x=x.round(3), y=y), f"{function}(y, x)")
        held.append(truth in found.interval)
        sizes.append(found.uncertainty)
    assert np.mean(held) >= 0.9
    assert np.median(sizes) < most


def test_the_order_of_the_rows_and_repeated_x_do_not_move_a_place():
    x = np.array([0, 1, 2, 4, 5, 6.0])
    shuffled = np.r_[x[::-1], x]
    assert answer(
        table(x=shuffled, y=(shuffled - 2.6) ** 2), "trough(y, x)"
    ).value == pytest.approx(2.6)


def test_the_second_of_two_end_points_is_found_in_its_range():
    x = np.arange(0, 30, 0.5)
    doc = table(x=x, y=titration(x, 10.25) + titration(x, 20.25) / 2)
    assert answer(doc, "steepest(y, x)").value == pytest.approx(10.25, abs=0.01)
    assert answer(doc, "steepest(y, x where x > 15)").value == pytest.approx(20.25, abs=0.01)


@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        ("peak(y, x)", "no peak inside these rows"),
        ("steepest(y, x where x < 2)", "at least four"),
        ("meets(y, 100, x)", "do not meet"),
        ("meets(y, 2, x)", "more than once"),
    ],
)
def test_a_place_that_is_not_there_is_not_made_up(formula, complaint):
    assert complaint in str(answer(table(x=range(6), y=[9, 4, 1, 0, 1, 4]), formula))


def test_where_the_fit_moved_along_meets_the_points():
    strain = np.linspace(0, 0.02, 81)
    stress = np.minimum(70_000 * strain, 270 + 2000 * strain)
    doc = configured(table(e=strain, s=stress), "--x-range", ":0.003")
    at = (270 + 140) / 68_000
    assert answer(doc, "meets(s, y_at(e - 0.002), s)").value == pytest.approx(270 + 2000 * at)
    marks = (
        outcome(configured(doc, "--result", "y = meets(s, y_at(e - 0.002), e)")).answers[0].marks
    )
    assert marks.points == [pytest.approx((at, 270 + 2000 * at))]


@pytest.mark.parametrize("model", ["line", "poly2", "saturation"])
def test_the_fit_in_a_result_is_what_is_read_off(model):
    content = table(x=[1, 2, 3, 4, 6, 8], y=[1.1, 1.9, 2.8, 3.4, 4.6, 5.5])
    doc = configured(content, "--model", model, "--at-x", "5", "--at-y", "3 ± 0.1")
    doc = configured(doc, "--constant", "given = 3 ± 0.1")
    for (reading,), formula in zip(
        outcome(doc).read_values, ["y_at(5)", "x_at(given)"], strict=True
    ):
        found = answer(doc, formula)
        assert found.value == pytest.approx(reading.found.value)
        assert found.uncertainty == pytest.approx(reading.found.uncertainty, rel=1e-5)


def test_an_area_is_refused_where_x_starts_again_but_not_round_a_loop():
    assert "several runs" in str(answer(table(x=[0, 1, 2, 3, 4] * 2, y=range(10)), "area(y, x)"))
    assert answer(table(x=[0, 2, 2, 0, 0], y=[3, 3, 1, 1, 3]), "area(y, x)").value == 4


def test_a_peaks_area_above_its_baseline_and_within_the_range():
    doc = table(x=range(7), y=[9, 11, 12, 16, 14, 15, 30])
    options = "--model", "joined", "--x-range", "1:5"
    assert answer(doc, "peak_area(y, x)", *options).value == pytest.approx(3)
    assert answer(doc, "area(y, x)", *options).value == pytest.approx(55)
