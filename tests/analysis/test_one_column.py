"""The mean, the histogram and its verdict, against scipy; and series with no fit."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from slopewise.maths.statistics import histograms
from support import FIVE, configured, outcome, result, table

REPEATS = np.random.default_rng(3).normal(2.01, 0.04, 20).round(2)
COUNTS = np.random.default_rng(3).poisson(4.2, 200)


def fit_json(cli, write, values, *options):
    status, out, errors = cli("fit", write("N\n" + "\n".join(map(str, values))), "--json", *options)
    assert status == 0, errors
    return json.loads(out)


def test_a_file_of_one_column_gives_its_mean(cli, write):
    found = fit_json(cli, write, REPEATS)
    mean = found["parameters"]["mean"]
    assert (found["model"], found["n"], list(found["parameters"])) == ("mean", 20, ["mean"])
    assert [mean["value"], mean["uncertainty"], found["sd"]] == pytest.approx(
        [REPEATS.mean(), stats.sem(REPEATS), REPEATS.std(ddof=1)]
    )
    assert mean["interval"] == pytest.approx(stats.ttest_1samp(REPEATS, 0).confidence_interval())


@pytest.mark.parametrize("width", ["0.01", "0.1"])
def test_the_curves_come_from_the_values_and_not_from_the_bins(cli, write, width):
    options = "--histogram", "N", "--model", "normal", "--bin-width", width
    found = fit_json(cli, write, REPEATS, *options)
    values = {name: one["value"] for name, one in found["parameters"].items()}
    assert values == pytest.approx({"mean": REPEATS.mean(), "sigma": REPEATS.std(ddof=1)})
    assert np.diff(found["histogram"]["edges"]) == pytest.approx(float(width))


def test_counts_against_poisson(cli, write):
    found = fit_json(cli, write, COUNTS, "--histogram", "N", "--model", "poisson")
    mean = found["parameters"]["mean"]
    assert [mean["value"], mean["uncertainty"]] == pytest.approx(
        [COUNTS.mean(), (COUNTS.mean() / 200) ** 0.5]
    )
    assert found["histogram"]["counts"] == np.bincount(COUNTS)[COUNTS.min() :].tolist()
    assert "are consistent with a Poisson" in " ".join(found["notes"])
    assert "is for counts, which are whole numbers" in result(
        configured(table(T=REPEATS), "--model", "poisson")
    )


@given(st.lists(st.integers(-300, 300), min_size=1, max_size=40), st.sampled_from([1, 2, 5, 25]))
def test_a_value_on_an_edge_counts_in_the_bin_above(hundredths, width):
    values, steps = np.array(hundredths) / 100, np.array(hundredths) // width
    edges = histograms.bin_edges(values, width / 100, None, counts=False)
    assert (
        histograms.bin_counts(values, edges).tolist() == np.bincount(steps - steps.min()).tolist()
    )


@pytest.mark.parametrize(
    ("test", "draw", "rejected"),
    [
        (histograms.normal_chance, lambda r: r.normal(0, 1, 20), (0, 0.03)),
        (histograms.normal_chance, lambda r: r.normal(0, 1, 100).round(), (0, 0.03)),
        (histograms.normal_chance, lambda r: r.exponential(1, 50), (0.9, 1)),
        (histograms.poisson_chance, lambda r: r.poisson(0.8, 100), (0, 0.03)),
        (histograms.poisson_chance, lambda r: r.poisson(400, 30), (0, 0.03)),
        (histograms.poisson_chance, lambda r: r.negative_binomial(3, 0.3, 100), (0.9, 1)),
        (histograms.poisson_chance, lambda r: r.binomial(10, 0.7, 100), (0.9, 1)),
    ],
)
def test_how_often_the_verdict_is_no(test, draw, rejected):
    random = np.random.default_rng(0)
    share = np.mean([test(draw(random).astype(float)) < 0.01 for _ in range(300)])
    assert rejected[0] <= share <= rejected[1]


def test_sorting_repeats_does_not_make_them_look_as_if_they_drifted():
    values = np.random.default_rng(1).normal(5, 1, 60).round(3)
    plain, ordered = (outcome(table(y=v)).parameters[0] for v in (values, np.sort(values)))
    assert ordered.quoted_uncertainty == pytest.approx(plain.quoted_uncertainty)


def test_a_mean_over_a_range_of_x_and_with_weights():
    assert "mean = 17.0 ± 4.0" in result(configured(FIVE, "--model", "mean", "--x-range", "3:"))
    (mean,) = outcome(table(y=["10 ± 1", "12 ± 2", "11 ± 2"])).parameters
    assert (mean.value, mean.uncertainty) == pytest.approx((10.5, 1.5**-0.5))


def test_no_fit_has_no_parameters_but_may_have_results(cli, write, tmp_path):
    options = "--model", "none", "--result", "top = max(y)", "--report", tmp_path / "a.pdf"
    found = json.loads(cli("fit", write(FIVE), "--json", "--working", *options)[1])
    assert (found["n"], found["parameters"], found["results"]["top"]["value"]) == (5, {}, 21)


def test_pearsons_test_loses_one_degree_of_freedom_to_the_mean():
    seen = np.array([24, 26, 36, 8, 6])  # how often 0, 1, 2, 3 and 4 were counted
    counts = np.repeat(np.arange(5.0), seen)
    below = stats.poisson.cdf(np.arange(4), counts.mean())
    expected = len(counts) * np.diff([0, *below, 1])
    pearson = stats.chisquare(seen, expected, ddof=1).pvalue
    assert histograms.poisson_chance(counts) == pytest.approx(2 * pearson)
