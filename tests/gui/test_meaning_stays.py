"""Everyday edits in the window, after which every number still means what it did."""

import pytest
from PySide6.QtCore import Qt
from scipy.stats import linregress

from slopewise.document.model.rows import Rows

SHIFT = Qt.KeyboardModifier.ShiftModifier
OUTLIER = "x,y\n0,0.1\n1,1.9\n2,44\n3,6.1\n4,7.9\n5,10\n"
RUNS = "t (s),x1 (m),x2 (m),x3 (m)\n1,1.1,2.0,3.1\n2,2.0,4.1,5.9\n3,2.9,6.0,9.1\n4,4.2,8,12\n"


def slopes(lab):
    return {
        one.fitted.run.label: one.parameters[0].value for one in lab.window.selection.shown.series
    }


@pytest.mark.parametrize("pasted_at", [1, 2])
def test_a_row_that_is_left_out_stays_so_when_it_is_cut_and_pasted(lab, pasted_at):
    lab.open(OUTLIER)
    lab.cell(2, 0)
    lab.key("Ctrl+K")
    before = slopes(lab)
    lab.cell(1, 0)
    lab.cell(5, 1, SHIFT)
    lab.key("Ctrl+X")
    lab.cell(pasted_at, 0)
    lab.key("Ctrl+V")
    assert lab.model.document.series[0].excluded == Rows(((pasted_at + 1, pasted_at + 2),))
    assert slopes(lab) == pytest.approx(before)


def test_removing_the_first_run_leaves_the_others_with_their_own_slopes(lab):
    lab.open(RUNS)
    lab.link("Fit all 3 runs")
    before = slopes(lab)
    lab.cell(0, 1)
    lab.menu("Remove columns")
    assert slopes(lab) == {label: before[label] for label in list(before)[1:]}


def test_a_formula_in_the_name_that_the_runs_share_is_worked_out_for_each(lab):
    lab.open(RUNS)
    lab.link("Fit all 3 runs")
    lab.expect(lab.fill("slowness\t1/x\n"))
    lab.key("Ctrl+M")
    lab.choose(lab.window.pane.y_choice, "slowness")
    t, *runs = (column.values.numbers for column in lab.model.document.tables[0].columns)
    assert list(slopes(lab).values()) == pytest.approx([linregress(t, 1 / x).slope for x in runs])
