"""Edits that once changed a number without a word."""

from functools import reduce

import numpy as np
import pytest
from scipy.stats import linregress

from slopewise.analysis.analysis import analyse
from slopewise.document.cells.cells import Cells
from slopewise.document.edits import columns, rows
from slopewise.document.edits import series as series_edits
from slopewise.document.edits.deriving import add_table_of_fits, add_table_of_means
from slopewise.document.edits.graphs import duplicate_graph
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.pasting import paste
from slopewise.document.edits.runs import fit_runs
from slopewise.document.edits.tables import remove_table
from slopewise.document.edits.values import put_result
from slopewise.document.model import models
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import XRange
from slopewise.document.model.values import Result
from slopewise.document.suggest.placing import PastedCells
from slopewise.document.suggest.runs import runs_in_tables, table_for_formula
from slopewise.errors import Problem
from slopewise.files.project.codec import decode_project
from slopewise.presentation.wording.result import quantities
from slopewise.structs import replace
from support import (
    FIVE,
    analysed,
    configured,
    document,
    outcome,
    project_bytes,
    result,
    table,
    variable,
)

FOUR = """t (s),x1 (m),x2 (m),x3 (m),x4 (m)
0,0,0.1,0,0.1
1,1.1,2,3.1,4
2,2,4.1,5.9,8.1
3,2.9,6,9.1,11.9
"""


def by_label(doc, graph=0):
    shown = analyse(doc).graphs[doc.graphs[graph].id].series
    return {one.fitted.run.label: [q.value for q in quantities(one)] for one in shown}


def column_id(doc, name):
    return next(column.id for column in doc.columns if column.name == name)


def typed(doc, name, row, *texts):
    return rows.put_cells(doc, row, {column_id(doc, name): Cells.read(texts)})


def all_files(*projects):
    doc = reduce(add_project, projects)
    return fit_runs(doc, doc.series[0].id, runs_in_tables(doc, doc.series[0]))


@pytest.mark.parametrize("gone", ["x1", "x2", "x4"])
def test_removing_a_runs_column_removes_just_that_run(gone):
    doc = configured(FOUR, "--y=2[1]*x1", "--x-range=1:", "--result=top=max(x1)", "--runs")
    expected = {label: found for label, found in by_label(doc).items() if label != gone}
    after = columns.remove_columns(doc, [column_id(doc, gone)])
    assert by_label(after) == by_label(decode_project(project_bytes(after))) == expected


def test_removing_the_first_runs_table_keeps_the_formula_the_result_and_the_range():
    files = [table(t=range(5), y=[0, n, 2.1 * n, 3 * n, 0]) for n in (1, 2, 3)]
    doc = all_files(
        configured(files[0], "--y=y^2", "--x-range=:3", "--result=r=2*slope"), *files[1:]
    )
    expected = dict(list(by_label(doc).items())[1:])
    assert by_label(remove_table(doc, doc.tables[0].id)) == expected


def labelled():
    t = [0, 1, 2, 3] * 3
    y = [n * min(at, 2) + at % 2 / 10 for n in (1, 2, 3) for at in range(4)]
    doc = configured(table(run=list("aaaabbbbcccc"), t=t, y=y), "--x=t", "--y=y", "--by=run")
    doc = series_edits.fit_range(
        doc, doc.series[0].id, XRange(1, "", "2"), doc.tables[0].runs[1].id
    )
    doc = put_result(doc, doc.series[0].id, Result("ratio", "slope/slope_b"))
    return typed(add_table_of_fits(doc, doc.series[0].id), "setting", 0, "10", "20", "30")


def at_once(doc):
    return typed(doc, "run", 4, *"BBBB")


def one_by_one(doc):
    return reduce(lambda doc, row: typed(doc, "run", row, "B"), (5, 4, 7, 6), doc)


def cleared_first(doc):
    return one_by_one(rows.clear_cells(doc, {0: Rows(((4, 8),))}))


@pytest.mark.parametrize("correct", [at_once, one_by_one, cleared_first])
def test_a_run_keeps_its_range_and_its_setting_when_its_label_is_corrected(correct):
    doc = labelled()
    after = correct(doc)
    assert list(by_label(after)) == ["a", "B", "c"]
    assert list(by_label(after).values()) == list(by_label(doc).values())
    assert by_label(after, 1) == by_label(doc, 1)
    assert after.results[0].formula == "slope/slope_B"


def test_new_readings_under_a_new_label_inherit_nothing():
    doc = labelled()
    block = PastedCells([Cells.read(list(cells)) for cells in ("eeee", "0123", "0246")])
    after = paste(doc, doc.tables[0].id, 4, 0, block).document
    assert analysed(after).series[1].fitted.x.tolist() == [0, 1, 2, 3]
    assert variable(after, "setting").numbers.tolist()[:3] == [10, 20, 30]
    assert np.isnan(variable(after, "setting").numbers[3])


@pytest.mark.parametrize("together", [True, False])
def test_a_mean_stays_left_out_when_the_x_of_its_repeats_is_corrected(together):
    doc = table(x=[1, 1, 2, 2, 3, 3, 4, 4], y=[1, 1.2, 9, 9.1, 3, 3.1, 4, 4.2])
    doc = add_table_of_means(doc, doc.series[0].id)
    doc = series_edits.toggle_rows(doc, doc.series[1].id, Rows(((1, 2),)))
    after = (
        typed(doc, "x", 2, "2.5", "2.5")
        if together
        else typed(typed(doc, "x", 2, "2.5"), "x", 3, "2.5")
    )
    assert by_label(after, 1) == by_label(doc, 1)


def test_a_mistyped_x_does_not_take_its_mark_to_the_set_that_it_joins():
    doc = table(x=[1, 1, 7, 2, 3, 3], y=[1, 1.2, 2, 2.1, 3, 3.1])
    doc = add_table_of_means(doc, doc.series[0].id)
    doc = typed(series_edits.toggle_rows(doc, doc.series[1].id, Rows(((1, 2),))), "x", 2, "2")
    assert analyse(doc).outcome(doc.series[1].id).fitted.x.tolist() == [1, 2, 3]


def test_a_column_that_takes_a_parameters_name_does_not_take_its_place():
    doc = configured("t,V\n0,5\n1,3.1\n2,1.9\n3,1.1\n", "--model=exponential", "--column=frac=V/A")
    after = columns.rename_column(doc, 1, "A", "")
    assert after.tables[0].columns[2].formula == "A/A_1"
    assert variable(after, "frac").numbers.tolist() == variable(doc, "frac").numbers.tolist()


def test_a_parameter_that_a_new_model_brings_does_not_hide_a_constant():
    doc = configured(FIVE, "--constant=k=3", "--result=r=k*max(y)")
    after = series_edits.choose_model(doc, doc.series[0].id, models.Named("exponential"))
    assert outcome(after).answers[0].quantity.value == 63


def test_another_graphs_slope_does_not_stand_in_for_one_that_has_gone():
    doc = add_project(configured(FIVE, "--result=r=slope"), document("x,y\n0,0\n1,9\n2,17\n"))
    curved = series_edits.choose_model(doc, doc.series[0].id, models.Polynomial(2))
    assert isinstance(outcome(curved).answers[0], Problem)
    again = series_edits.choose_model(curved, doc.series[0].id, models.LINE)
    assert outcome(again).answers[0].quantity.value == 5


@pytest.mark.parametrize("options", [["--y=y/d"], ["--result=r=slope/d"], ["--model=a*x*d + b"]])
def test_each_project_keeps_its_own_constant_as_a_run(options):
    projects = [configured(FIVE, f"--constant=d={d}±0.1", *options) for d in (2, 5, 2)]
    doc = all_files(*projects)
    alone = [[(q.value, q.uncertainty) for q in quantities(outcome(one))] for one in projects]
    for run, expected in zip(analysed(doc).series, alone, strict=True):
        assert np.array([(q.value, q.uncertainty) for q in quantities(run)]) == pytest.approx(
            np.array(expected)
        )
    assert "Each run has its own d" in result(doc)


def test_a_unique_name_works_on_any_graph_and_in_any_table():
    doc = add_project(configured(FIVE, "--result=g=1/slope"), document("a,b\n0,0\n1,2\n2,4.1\n"))
    doc = put_result(doc, doc.series[1].id, Result("same", "g"))
    doc = columns.add_calculated(doc, doc.tables[1].id, "scaled", "b*g")
    own, other = (analyse(doc).outcome(one.id).answers[0].quantity for one in doc.series)
    assert replace(other, name="g") == own
    assert variable(doc, "scaled").numbers[1] == pytest.approx(0.4)
    twice = duplicate_graph(doc, doc.graphs[0].id)
    assert twice.results_of(doc.series[1].id)[0].formula == "g_1"
    asked = put_result(twice, doc.series[1].id, Result("vague", "g"))
    assert "Write g_1 or g_3" in str(analyse(asked).outcome(doc.series[1].id).answers[1])


def test_a_crossing_has_a_name():
    content = "V (mL),G\n0,9\n1,7.1\n2,4.9\n3,3\n5,3.1\n6,4\n7,5.1\n8,6\n"
    doc = configured(content, "--x-range=:3", "--x-range=5:", "--result=end=crossing_x")
    shown = analysed(doc)
    assert replace(shown.series[0].answers[0].quantity, name="V") == shown.pairs[0].crossing[0]


INHIBITOR = "[S] (mM)\tv 0 mM (µM/min)\tv 1 mM (µM/min)\n1\t2\t1\n2\t4\t2.5\n4\t5\t4\n"


def test_the_name_that_runs_share_works_in_a_formula():
    found = by_label(configured(INHIBITOR, "--runs", "--y=1/v"))
    expected = [linregress([1, 2, 4], 1 / np.array(v)).slope for v in ([2, 4, 5], [1, 2.5, 4])]
    assert [figures[0] for figures in found.values()] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "place"), [("x2 - x1", 0), ("1/x", 1), ("x - x1", 1), ("t^2", 0)]
)
def test_the_columns_of_single_runs_mean_just_themselves(formula, place):
    doc = configured(FOUR, "--runs")
    table_id = table_for_formula(doc, doc.tables[0].id, doc.series[0], formula)
    assert table_id == doc.tables[place].id
    found = variable(columns.add_calculated(doc, table_id, "new", formula), "new").numbers
    t, *xs = np.loadtxt(FOUR.splitlines()[1:], delimiter=",").T
    with np.errstate(divide="ignore"):
        each = [
            eval(formula.replace("^", "**"), {"t": t, "x": x, "x1": xs[0], "x2": xs[1]}) for x in xs
        ]
    expected = np.concatenate(each if place else each[:1])
    assert found == pytest.approx(np.where(np.isinf(expected), np.nan, expected), nan_ok=True)
