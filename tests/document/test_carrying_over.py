"""What was chosen for some readings goes with them to a new graph, a starter or a new label."""

import pytest

from slopewise.analysis.analysis import analyse
from slopewise.document.cells.cells import Cells
from slopewise.document.edits.deriving import add_table_of_fits, add_table_of_means
from slopewise.document.edits.filling import fill
from slopewise.document.edits.graphs import plot_column
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.rows import put_cells
from slopewise.document.edits.runs import fit_runs
from slopewise.document.edits.series import fit_range
from slopewise.document.edits.starters import without_readings
from slopewise.document.model.series import XRange
from slopewise.document.suggest.runs import runs_in_tables
from slopewise.errors import Problem
from support import configured, outcome, table

REPEATS = {"c": [1, 1, 2, 2, 3, 3, 4, 4], "A": [1, 1.1, 2, 2.1, 3, 3.1, 3.2, 3.3]}


def last_fits(doc):
    return [one.fitted for one in analyse(doc).runs[doc.series[-1].id]]


def test_a_table_of_means_is_fitted_over_the_same_range():
    doc = configured(table(**REPEATS), "--x-range=:3")
    (fitted,) = last_fits(add_table_of_means(doc, doc.series[0].id))
    assert fitted.x.tolist() == [1, 2, 3]


@pytest.mark.parametrize("stacked", [True, False])
def test_a_table_of_means_keeps_the_range_of_one_run(stacked):
    c, a = REPEATS.values()
    if stacked:
        doc = configured(table(c=c * 2, A=a * 2, m=[5] * 8 + [7] * 8), "--x=c", "--y=A", "--by=m")
    else:
        doc = configured(table(c=c, A1=a, A2=a), "--runs")
    series = doc.series[0]
    doc = fit_range(doc, series.id, XRange(series.x[0], "", "3"), doc.runs_of(series)[1].id)
    assert [len(one.rows) for one in last_fits(add_table_of_means(doc, series.id))] == [4, 3]


@pytest.mark.parametrize(("formula", "count"), [("ln(A)", 3), ("2*B", 4)])
def test_a_new_graph_of_the_same_readings_leaves_out_the_same_rows(formula, count):
    doc = table(t=[0, 1, 2, 3], A=[1, 0.8, 3, 0.5], B=[1, 2, 3, 4.1])
    doc = configured(doc, f"--column=z={formula}", "--x=t", "--y=A", "--exclude=3")
    doc = plot_column(doc, doc.series[0].id, doc.tables[0].columns[-1].id, "new graph")
    assert len(last_fits(doc)[0].rows) == count


def test_a_students_read_off_is_converted_with_their_readings():
    teacher = configured("c,V (V)\n1,0.11\n2,0.2\n3,0.31\n", "--at-y=0.2")
    student = configured("c,V (mV)\n1,110\n2,200\n3,310\n", "--at-y=250")
    starter = without_readings(teacher)
    filled = fill(starter, starter.tables, student, {}).document
    alone, marked = (outcome(one).read_values[0][0].found for one in (student, filled))
    assert marked.value == pytest.approx(alone.value)


@pytest.mark.parametrize("labels", ["bcd", "bac", "cab", "xab", "bca"])
def test_runs_keep_their_settings_as_labels_are_retyped_to_one_anothers(labels):
    doc = table(run=list("aaabbbccc"), t=[1, 2, 3] * 3, x=[1, 2.1, 3, 2, 4.1, 6, 3, 6.1, 9])
    doc = configured(doc, "--x=t", "--y=x", "--by=run", "--result=r=slope/slope_a")
    doc = add_table_of_fits(doc, doc.series[0].id)
    doc = put_cells(doc, 0, {doc.series[1].x[0]: Cells.read(["10", "20", "30"])})
    (before,) = last_fits(doc)
    for row in range(9):
        doc = put_cells(doc, row, {doc.tables[0].columns[0].id: Cells.read([labels[row // 3]])})
    (after,) = last_fits(doc)
    assert sorted(zip(after.x, after.y, strict=True)) == list(zip(before.x, before.y, strict=True))
    assert doc.tables[1].row_count == 3


def test_a_project_with_its_own_weighting_keeps_its_graph_when_it_becomes_a_run():
    first = configured(table(**REPEATS), "--uy=0.3")
    doc = add_project(first, configured(first, "--unweighted"))
    doc = fit_runs(doc, doc.series[0].id, runs_in_tables(doc, doc.series[0]))
    assert [one.weighting for one in doc.series] == ["auto", "off"]


def test_a_students_constant_is_converted_to_the_starters_unit():
    teacher = configured(table(**REPEATS), "--constant=d=3 cm", "--result=a=d-1")
    student = configured(table(**REPEATS), "--constant=d=20 ± 1 mm")
    starter = without_readings(teacher)
    found = outcome(fill(starter, starter.tables, student, {}).document).answers[0].quantity
    assert (found.value, found.uncertainty, found.unit) == (1, pytest.approx(0.1), "cm")


def test_a_read_off_on_a_logarithm_of_another_unit_is_refused():
    teacher = configured("t,V (V)\n1,5\n2,3.3\n3,2.2\n", "--y=ln(V)", "--at-y=0.7")
    student = configured("t,V (mV)\n1,5000\n2,3300\n3,2200\n", "--y=ln(V)", "--at-y=7.6")
    starter = without_readings(teacher)
    with pytest.raises(Problem, match="with V in mV, but the starter has V in V"):
        fill(starter, starter.tables, student, {})
