"""A mean has one value and one uncertainty, whichever way it is asked for."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.signal import lfilter

from slopewise.analysis.analysis import analyse
from slopewise.document.edits.columns import set_uncertainty
from slopewise.document.edits.constants import set_conventions
from slopewise.document.edits.deriving import add_table_of_means
from slopewise.document.model.document import Conventions
from slopewise.maths.statistics.distributions import variance_ratio_tail
from slopewise.presentation.working.page import page_text
from slopewise.presentation.working.pages import all_pages
from support import analysed, configured, outcome, table, variable

CONVENTIONS = [
    Conventions(),
    Conventions(instrument="larger"),
    Conventions(instrument="ignore"),
    Conventions(propagation="linear"),
    Conventions(repeats="half range"),
]


def by_each_route(values, rule="", spreads=None, conventions=CONVENTIONS[0]):
    """The mean and its quoted uncertainty, by the name of each route."""
    cells = (
        values if spreads is None else [f"{v}±{u}" for v, u in zip(values, spreads, strict=True)]
    )

    def lab(*options, **columns):
        doc = set_conventions(table(**columns), conventions)
        for column in (column for column in doc.columns if column.name.startswith("v")):
            doc = set_uncertainty(doc, column.id, rule)
        return configured(doc, *options)

    def of(quantity):
        return quantity.value, quantity.quoted_uncertainty

    down = {"x": [1] * len(values), "v": cells}
    model = outcome(lab("--x=x", "--y=v", "--model=mean", "--result=m=mean(v)", **down))
    histogram = outcome(lab("--histogram=v", "--model=normal", **down))
    plotted = lab("--x=x", "--y=v", **down)
    doc = add_table_of_means(plotted, plotted.series[0].id)
    means = analyse(doc).tables[doc.tables[1].id][doc.series[1].y]
    across = {f"v{i}": [cell, cell] for i, cell in enumerate(cells)}
    in_row = variable(lab(f"--column=m=mean({', '.join(across)})", **across), "m")
    assert model.answers[0].quantity.uncertainty == pytest.approx(model.parameters[0].uncertainty)
    return {
        "model": of(model.parameters[0]),
        "result": of(model.answers[0].quantity),
        "histogram": of(histogram.parameters[0]),
        "table of means": (means.numbers[0], means.bars[0]),
        "in a row": (in_row.numbers[0], in_row.bars[0]),
    }


def check(routes, value, uncertainty):
    assert routes == dict.fromkeys(routes, pytest.approx((value, uncertainty), rel=1e-7))


@given(
    st.lists(st.integers(100, 140), min_size=2, max_size=12),
    st.sampled_from(["", "0.3", "3%", "√N", "in the cells"]),
    st.sampled_from(CONVENTIONS),
    st.randoms(),
)
def test_every_route_agrees_and_so_do_the_rows_reversed(values, rule, conventions, random):
    spreads = [random.choice([1, 2, 9]) for _ in values] if rule == "in the cells" else None
    rule = "" if spreads else rule
    routes = by_each_route(values, rule, spreads, conventions)
    check(routes, *routes["model"])
    check(
        by_each_route(values[::-1], rule, spreads and spreads[::-1], conventions), *routes["model"]
    )


REPEATS = [2.1, 2.4, 1.8, 2.0, 2.3]
ERROR = stats.sem(REPEATS)


@pytest.mark.parametrize(
    ("rule", "conventions", "expected"),
    [
        ("", Conventions(), ERROR),
        ("0.2", Conventions(), math.hypot(ERROR, 0.2)),
        ("0.2", Conventions(instrument="larger"), 0.2),
        ("0.01", Conventions(instrument="larger"), ERROR),
        ("0.2", Conventions(instrument="ignore"), ERROR),
        ("0.2", Conventions(propagation="linear"), ERROR + 0.2),
        ("", Conventions(repeats="half range"), 0.3),
    ],
)
def test_an_instruments_uncertainty_does_not_average_down(rule, conventions, expected):
    check(by_each_route(REPEATS, rule, conventions=conventions), np.mean(REPEATS), expected)


@pytest.mark.parametrize("scale", [1, 0.05])
def test_values_with_their_own_are_weighted_and_widened_if_chi_squared_fails(scale):
    spreads = scale * np.array([0.2, 0.4, 0.3, 0.1, 0.5])
    mean, total = np.average(REPEATS, weights=spreads**-2, returned=True)
    chi_squared = np.sum(((REPEATS - mean) / spreads) ** 2)
    fails = stats.chi2.sf(chi_squared, 4) < 0.01
    assert fails == (scale < 1)
    expected = total**-0.5 * (math.sqrt(chi_squared / 4) if fails else 1)
    check(by_each_route(REPEATS, spreads=spreads), mean, expected)


def test_equal_repeats_take_one_readings_uncertainty_or_else_its_last_place():
    check(by_each_route(["2.50"] * 3, "0.05"), 2.5, 0.05)
    check(by_each_route(["2.50"] * 3), 2.5, 0.01)


def test_counts_weigh_alike():
    check(by_each_route([0, 4, 2, 6], "√N"), 3, math.sqrt(3 / 4))


def test_a_drifting_logger_widens_every_route_alike():
    values = (5 + lfilter([0.1], [1, -0.9], np.random.default_rng(1).normal(size=60))).round(4)
    routes = by_each_route(values.tolist())
    check(routes, values.mean(), routes["model"][1])
    assert routes["model"][1] > 2 * stats.sem(values)


@pytest.mark.parametrize("options", [["--model=mean"], ["--model=none", "--result=m=mean(v)"]])
def test_the_working_says_which_case_applied(options):
    doc = configured(table(x=range(5), v=REPEATS), "--x=x", "--y=v", "--uy=0.2", *options)
    assert "which does not average down" in "".join(map(page_text, all_pages(analysed(doc))))


@given(st.floats(0.05, 60), st.integers(1, 40), st.integers(1, 400))
def test_the_tail_of_a_ratio_of_variances_is_scipys(ratio, dof, other):
    expected = stats.f.sf(ratio, dof, other)
    assert variance_ratio_tail(ratio, dof, other) == pytest.approx(expected, rel=1e-3, abs=1e-6)


BLANKS = "sample,c,A\nblank,0,0.05\nblank,0,0.052\nblank,0,0.35\ns,2,0.251\ns,4,0.449\ns,6,0.652\n"


@pytest.mark.parametrize(("left_out", "blank"), [("3", 0.051), ("1-3", 0.452 / 3)])
def test_a_mean_in_a_column_passes_over_a_row_that_is_left_out_unless_all_are(left_out, blank):
    net = '--column=N=A - mean(A where sample = "blank")'
    doc = configured(BLANKS, net, "--x=c", "--y=N", f"--exclude={left_out}")
    assert outcome(doc).fitted.y[-1] == pytest.approx(0.652 - blank)


@pytest.mark.parametrize(("rule", "bar"), [("", 0), ("0.001", 0.002)])
def test_averaging_repeats_gives_a_calculated_x_no_uncertainty_but_its_own(rule, bar):
    doc = table(m=[0.1, 0.1, 0.2, 0.2, 0.3, 0.3], L=[2, 2.1, 4.1, 3.9, 6, 6.2])
    doc = configured(configured(doc, f"--ux={rule}"), "--column=F=2*m", "--x=F", "--y=L")
    doc = add_table_of_means(doc, doc.series[0].id)
    bars = analyse(doc).outcome(doc.series[1].id).fitted.xs[0].bars
    assert (0 if bars is None else bars) == pytest.approx(bar)


def test_a_repeat_whose_uncertainty_is_missing_leaves_its_mean_with_none():
    doc = configured("x,a,u(a),b,u(b)\n1,5,0.5,5.1,0.5\n2,6,?,6.02,0.5\n", "--column=m=mean(a, b)")
    bars = variable(doc, "m").bars
    assert bars[0] == pytest.approx(0.5 / 2**0.5)
    assert np.isnan(bars[1])
