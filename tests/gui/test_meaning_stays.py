"""Everyday edits in the window, after which every number still means what it did."""

import pytest
from PySide6.QtCore import Qt
from scipy.stats import linregress

from slopewise.document.model.rows import Rows
from slopewise.gui.table.headers import Band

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


@pytest.mark.parametrize(
    ("first", "last", "expected"), [(2, 2, [4, 3, 4]), (0, 2, [3, 3, 4]), (0, 0, [3, 3, 3])]
)
def test_a_row_is_left_out_of_the_runs_whose_cells_are_selected(lab, first, last, expected):
    lab.open(RUNS)
    lab.link("Fit all 3 runs")
    lab.cell(1, first)
    lab.cell(1, last, SHIFT)
    lab.key("Ctrl+K")
    assert [len(one.fitted.rows) for one in lab.window.selection.shown.series] == expected


def test_a_point_that_is_clicked_is_left_out_of_its_own_run_only(lab):
    lab.open(RUNS)
    lab.link("Fit all 3 runs")
    lab.click(lab.plot.viewport(), lab.pixel(3, 6))
    lab.key("Ctrl+K")
    assert [len(one.fitted.rows) for one in lab.window.selection.shown.series] == [4, 3, 4]


def test_a_run_is_called_after_its_renamed_column(lab):
    lab.open(RUNS)
    lab.link("Fit all 3 runs")
    before = list(slopes(lab).values())
    lab.cell(0, 2)
    lab.expect(lab.fill("hot\n"))
    lab.key("Ctrl+L")
    assert slopes(lab) == dict(zip(["x1", "hot", "x3"], before, strict=True))


def test_pasting_over_one_of_the_columns_behind_y_puts_no_row_back(lab):
    lab.open("x,A,B\n0,0.1,0.1\n1,2,0.1\n2,44,0.1\n3,6.2,0.1\n4,8,0.1\n")
    lab.expect(lab.fill("y\tA-B\n"))
    lab.key("Ctrl+M")
    lab.choose(lab.window.pane.y_choice, "y")
    lab.cell(2, 1)
    lab.key("Ctrl+K")
    lab.cell(0, 2)
    lab.paste("0.2\n" * 5)
    assert lab.window.selection.outcome.fitted.rows.tolist() == [0, 1, 3, 4]


def test_an_uncertainty_that_serves_every_run_is_shown_above_each(lab):
    lab.open(RUNS)
    lab.link("Fit all 3 runs")
    lab.click(
        lab.table.headings.viewport(), lab.table.headings.place_of(2, Band.UNCERTAINTY).center()
    )
    lab.type("0.5\n")
    assert [lab.table.cells.heading(at).rule for at in range(4)] == ["", *["± 0.5"] * 3]


@pytest.mark.parametrize("first", [0, 1])
def test_a_mark_goes_with_readings_that_are_moved_to_another_column(lab, first):
    lab.open(OUTLIER)
    lab.click(lab.table.plus)
    lab.type("z\n")
    lab.key("Escape")
    lab.cell(2, 1)
    lab.key("Ctrl+K")
    lab.cell(0, first)
    lab.cell(5, 1, SHIFT)
    lab.key("Ctrl+X")
    lab.cell(0, first + 1)
    lab.key("Ctrl+V")
    assert lab.model.document.series[0].excluded == Rows(((2, 3),))


def test_a_result_that_names_one_run_does_not_share_out_its_marks(lab):
    lab.open(RUNS)
    lab.expect(lab.fill("b = mean(x3)\n"))
    lab.key("Ctrl+R")
    lab.link("Fit all 3 runs")
    lab.cell(3, 3)
    lab.key("Ctrl+K")
    assert [len(one.fitted.rows) for one in lab.window.selection.shown.series] == [4, 4, 3]


def test_swapping_the_axes_names_the_results_that_use_the_slope(lab):
    lab.open(OUTLIER)
    lab.expect(lab.fill("r = 1/slope\n"))
    lab.key("Ctrl+R")
    lab.menu("Swap x and y")
    assert (
        lab.notice == "The fit is now of x against y. Check that the formula for r still suits it."
    )
