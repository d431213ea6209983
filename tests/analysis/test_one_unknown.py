"""An unknown has one value and one interval, whether it is read off or stands in rows."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from slopewise.document.edits.columns import add_calculated
from slopewise.document.edits.graphs import plot_column
from slopewise.document.edits.runs import split_series
from slopewise.document.edits.series import choose_columns
from slopewise.document.edits.unknowns import add_unknowns
from slopewise.document.edits.values import put_result
from slopewise.document.model.values import Result
from slopewise.errors import Problem
from support import configured, document, outcome, result

STANDARDS = "c,A,sample\n1,.101,\n2,.198,\n3,.303,\n4,.399,\n5,.502,\n"
FLAT = "c,A,sample\n1,.30,\n2,.34,\n3,.29,\n4,.35,\n5,.33,\n"
BENT = "c,A,sample\n1,.33,\n2,.50,\n3,.61,\n4,.66,\n6,.76,\n8,.79,\n"


def both_ways(standards, readings, *options):
    rows = "".join(f",{reading},X\n" for reading in readings)
    doc = configured(standards + rows, "--at-y", ";".join(readings), *options)
    doc = put_result(
        add_unknowns(doc, doc.series[0].id), doc.series[0].id, Result("r", "reading_1")
    )
    found = outcome(doc)
    return (
        found.read_values[0][0].found,
        found.unknowns.samples[0].values[0],
        found.answers[0].quantity,
    )


def figures(quantity):
    interval = quantity.interval
    return (
        quantity.value,
        quantity.uncertainty,
        quantity.quoted_uncertainty,
        interval.low,
        interval.high,
    )


@given(
    st.sampled_from(
        [(STANDARDS, "line"), (FLAT, "line"), (STANDARDS, "poly2"), (BENT, "saturation")]
    ),
    st.lists(st.integers(340, 460), min_size=1, max_size=4),
    st.sampled_from(["", "0.004", "2%", "0.0001"]),
    st.sampled_from(["", "±0.02"]),
)
def test_a_read_off_and_rows_agree(lab, readings, rule, own):
    texts = [f"{reading / 1000}{own}" for reading in readings]
    first, *others = both_ways(lab[0], texts, "--model", lab[1], "--uy", rule)
    for other in others:
        assert figures(other) == pytest.approx(figures(first), rel=1e-6)


def test_repeats_that_disagree_bring_their_own_scatter():
    line = stats.linregress(range(1, 6), [0.101, 0.198, 0.303, 0.399, 0.502])
    read, in_rows, _ = both_ways(STANDARDS, [".24", ".25", ".27"])
    of_line = line.stderr * math.sqrt(2 + (read.value - 3) ** 2)
    expected = math.hypot(stats.sem([0.24, 0.25, 0.27]), of_line) / line.slope
    assert (read.uncertainty, in_rows.uncertainty) == pytest.approx((expected, expected))


def test_on_a_nearly_flat_line_every_route_is_unbounded():
    assert not any(one.interval.is_bounded for one in both_ways(FLAT, [".32"]))


NET = "c (mM),A\n0,0.10\n1,0.2\n2,0.31\n3,0.39\n4,0.51\n"


def with_plotted(doc, formula, place):
    added = add_calculated(doc, doc.tables[0].id, "new", formula)
    return plot_column(added, doc.series[0].id, doc.next_id, place)


@pytest.mark.parametrize("rule", ["", "0.01"])
@pytest.mark.parametrize("formula", ["A - first(A)", "1000[1]*A"])
def test_a_value_that_was_read_off_stays_one_of_its_own_column(formula, rule):
    doc = configured(NET, "--at-y=0.25", "--uy", rule)
    before, after = (
        outcome(d).read_values[0][0].found for d in (doc, with_plotted(doc, formula, "y"))
    )
    assert figures(after) == pytest.approx(figures(before))
    assert "(from A = 0.25)" in result(with_plotted(doc, formula, "y"))


def test_a_given_x_goes_through_the_formula_too():
    doc = configured(NET, "--at-x=2.5±0.1")
    before, after = (
        outcome(d).read_values[0][0].found for d in (doc, with_plotted(doc, "c - 7", "x"))
    )
    assert figures(after) == pytest.approx(figures(before))


def test_nothing_is_read_off_a_column_that_does_not_follow_from_it():
    doc = configured("c,A,B\n0,1,5\n1,2,7\n2,3.1,9\n", "--at-y=2.5")
    assert "It is a value of A" in result(choose_columns(doc, doc.series[0].id, (0,), 2))


def test_a_result_that_reads_off_a_number_is_not_redirected():
    with pytest.raises(Problem, match="r is read off this fit"):
        with_plotted(configured(document(NET), "--result=r=x_at(0.25)"), "A - first(A)", "y")


def test_a_sample_read_once_is_less_sure_than_standards_that_are_means_of_three():
    repeats = [[0.09, 0.1, 0.11], [0.2, 0.21, 0.22], [0.28, 0.29, 0.3], [0.4, 0.41, 0.42]]
    content = "c,A1,A2,A3\n" + "".join(
        f"{c},{a},{b},{d}\n" for c, (a, b, d) in enumerate(repeats, start=1)
    )
    options = "--column=A=mean(A1, A2, A3)", "--x=c", "--y=A", "--at-y=0.25"
    found = outcome(configured(content, *options)).read_values[0][0].found
    line = stats.linregress(range(1, 5), [sum(row) / 3 for row in repeats])
    scatter = line.stderr * math.sqrt(5)
    expected = scatter / line.slope * math.sqrt(3 + 1 / 4 + (found.value - 2.5) ** 2 / 5)
    assert found.quoted_uncertainty == pytest.approx(expected)


@pytest.mark.parametrize(("formula", "sign"), [("log10(c)", 1), ("-log10(c)", -1)])
@pytest.mark.parametrize("dilution", [10, 0.1])
def test_a_dilution_shifts_a_logarithm(formula, sign, dilution):
    content = f"sample,c,E,dilution\n,1,0.5,\n,10,58.1,\n,100,117.9,\nu,,100,{dilution}\n"
    doc = configured(content, f"--column=p={formula}", "--x=p", "--y=E")
    found, undiluted = outcome(add_unknowns(doc, doc.series[0].id)).unknowns.samples[0].values
    assert undiluted.value == pytest.approx(found.value + sign)
    assert undiluted.quoted_uncertainty == pytest.approx(found.quoted_uncertainty)


def test_an_unknown_is_the_same_when_its_table_is_split_for_another_series():
    content = "c,A,sample,day\n1,.1,,a\n2,.21,,a\n3,.29,,b\n4,.41,,b\n,.25,X,a\n,.26,X,b\n"
    doc = configured(content, "--x=c", "--y=A")
    doc = add_unknowns(doc, doc.series[0].id)
    split = plot_column(doc, doc.series[0].id, doc.series[0].y, "new graph")
    split = split_series(split, split.series[1].id, doc.tables[0].columns[3].id)
    whole, beside = (outcome(one).unknowns.samples[0].values[0] for one in (doc, split))
    assert figures(beside) == pytest.approx(figures(whole))
