"""One column of readings, and the list of models, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from slopewise.document.model.models import LINE

REPEATS = "T (s)\n2.01\n1.98\n2.05\n1.96\n2.00\n2.03\n2.02\n1.99\n2.00\n"


def test_a_second_column_brings_the_line_back(lab):
    lab.paste("1\n2\n3\n4\n")
    assert "mean = 2.50 ± 0.65" in lab.result
    lab.cell(0, 1)
    lab.paste("2.1\n3.9\n6.1\n7.9\n")
    assert (lab.model.document.series[0].model, lab.legend[1][:10]) == (LINE, "y = 1.960 ")


def test_one_typed_column_offers_its_mean(lab):
    lab.type("1\n2\n3\n")
    lab.link("Mean and histogram of x")
    assert "mean = 2.00 ± 0.58" in lab.result


def test_the_bins_can_be_changed(lab):
    lab.paste(REPEATS)
    lab.expect(lab.fill("0.05\n"))
    lab.link("Change")
    assert lab.window.selection.outcome.distribution.counts.tolist() == [3, 5, 1]
    assert lab.plot.panels[0].y.label == "frequency"


def test_selected_cells_show_their_mean(lab):
    lab.paste(REPEATS)
    assert not lab.window.sheet.summary.isVisible()
    lab.cell(2, 0, Qt.KeyboardModifier.ShiftModifier)
    assert lab.window.sheet.summary.text() == "n = 3   mean = 2.0133 s   s.d. = 0.0351 s"


def test_a_model_that_is_not_listed_is_shown_while_it_is_in_use(lab):
    choice = lab.window.pane.model_choice
    lab.paste("x\ty\n0\t1\n1\t3\n2\t7\n3\t13\n4\t22\n")
    lab.choose(choice, "Cubic")
    assert (choice.currentText(), "c3 =" in lab.result) == ("Cubic", True)
    lab.choose(choice, "Joined points")
    assert (choice.findText("Cubic"), len(lab.plot.panels)) == (-1, 1)
    assert "5 points, joined in the order of their rows, with no fit." in lab.result


def test_a_sort_that_would_change_a_derivative_asks_first(lab):
    lab.paste("t\tx\n0\t0\n1\t5\n2\t3\n")
    lab.expect(lab.fill("v\tderivative(x, t)\n"), "Cancel")
    lab.key("Ctrl+M")
    before = lab.model.document
    lab.cell(0, 1)
    lab.menu("Sort ascending")
    assert lab.asked[-1].startswith("Sorting would change v")
    assert lab.model.document == before


def test_a_given_curve_is_smooth_and_is_not_fitted(lab):
    lab.paste("L (m)\tT (s)\n0.2\t0.9\n0.6\t1.56\n1.0\t2.0\n")
    before = lab.window.selection.outcome.parameters
    lab.expect(lab.fill("theory\t2*pi*sqrt(L/g)\n"))
    lab.menu("Draw a given curve")
    (curve,) = [item for item in lab.plot.panels[0].items if item.style.dash == (5, 2)]
    assert len(curve.x) > 100
    assert curve.y == pytest.approx(2 * np.pi * np.sqrt(curve.x / 9.80665))
    assert lab.window.selection.outcome.parameters == before
