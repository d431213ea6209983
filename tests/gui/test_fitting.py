import threading

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit

from slopewise.analysis.analysis import analyse
from slopewise.document.model.rows import Rows
from slopewise.files.project.codec import decode_project
from slopewise.gui.state import model
from slopewise.gui.widgets.help import Guide
from slopewise.presentation.scene import scene
from support import FIVE, PENDULUM, names, project_bytes, variables_of

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_the_working_follows_and_is_greyed_until_then(lab, qtbot):
    lab.open(FIVE)
    lab.key("Ctrl+2")
    working = lab.window.working
    lab.choose(working.route, "By calculus")
    lab.cell(4, 1)
    lab.type("31\n")
    assert working.veil.isVisible()
    qtbot.waitUntil(working.veil.isHidden)
    assert working.page.answer == (7, -3)
    lab.press("LaTeX")
    assert r"\frac{\partial D}{\partial m}" in QApplication.clipboard().text()
    lab.press("Copy")
    assert "30m + 10b = 180" in QApplication.clipboard().text()


def test_trying_a_line_of_ones_own(lab, tmp_path):
    lab.open(FIVE)
    lab.key("Ctrl+T")
    view, selection = lab.window.own_line, lab.window.selection
    assert not any(line.startswith(("slope", "R²")) for line in lab.legend)
    assert not lab.window.result.isVisible()
    start = selection.trial
    lab.drag(lab.plot.viewport(), lab.pixel(4, 15), lab.pixel(4, 19))
    assert selection.trial.slope - start.slope == pytest.approx(2, abs=0.1)
    lab.drag(lab.plot.viewport(), lab.pixel(2, 11), lab.pixel(2, 8))
    assert selection.trial.height - start.height == pytest.approx(-3, abs=0.1)
    before = selection.trial
    lab.key("Right", "Up")
    assert min(selection.trial.slope - before.slope, selection.trial.height - before.height) > 0
    lab.click(view.slope)
    view.slope.selectAll()
    lab.type("4\t1")
    assert [value.text() for _, value, _ in view.parts] == ["14", "10", "5"]
    lab.press("Draw the squares")
    (squares,) = [
        item for item in lab.plot.laid_out.front[0].items if isinstance(item, scene.Boxes)
    ]
    assert squares.side / squares.side[0] == pytest.approx([1, 3, 3, 1, 3])
    lab.press("Show the best line")
    lab.expect("Export", tmp_path / "a.svg")
    lab.key("Ctrl+E")
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert all(words in svg for words in ("= 14 + 10 + 5", "− 1.0<", ">slope<"))
    lab.press("Done")
    assert lab.window.result.isVisible()
    assert not lab.window.isWindowModified()


def test_other_ideas_of_best(lab):
    lab.open("0,0\n1,3\n4,4\n")
    lab.menu("Average of pairwise slopes")
    lab.menu("Least absolute deviations")
    assert "pairwise slopes 1.444 −0.07407" in " ".join(lab.result.split())
    assert "least absolute 1 0 4 2" in " ".join(lab.result.split())


def test_pairing_is_visible_and_one_click_undoes_it(lab):
    lab.open(PENDULUM)
    assert lab.notice == "Took dL as the uncertainty of L, dt of t."
    assert "Weighted by the error bars in x and y" in lab.result
    lab.press("Undo pairing")
    assert "Ordinary least squares" in lab.result
    lab.expect("Don't save")
    lab.open("L,ΔL,F\n10,3,1\n12,3,2\n15,4,3\n")
    lab.press("Use as error bars")
    assert lab.model.document.tables[0].columns[0].uncertainty == "ΔL"


def test_the_formula_editor_completes_previews_and_points(lab):
    def write(form):
        field = lab.field("Formula", form)
        lab.type("\t1/fa\t")
        assert field.text() == "1/fall time"
        assert "0.500 ± 0.025;" in form.message.text()
        lab.type(" + log(2)")
        assert 'color:white">log</span>' in form.message.text()
        assert not form.buttons.button(form.buttons.StandardButton.Ok).isEnabled()
        field.setText("ln(fall time - 3)")
        lab.press("OK", form)

    lab.open("h,fall time (s)\n1,2 ± 0.1\n2,4 ± 0.1\n3,5 ± 0.1\n")
    lab.expect(write)
    lab.key("Ctrl+M")
    assert [row[2] for row in lab.rows] == ["undefined", "0.000 ± 0.100", "0.693 ± 0.050", ""]
    lab.cell(1, 1)
    lab.type("6\t9\n")
    assert lab.rows[1:3] == [["2", "6", "1.099"], ["9", "5 ± 0.1", "0.693 ± 0.050"]]
    lab.cell(0, 1)
    lab.menu("Remove columns")
    assert "cannot be removed" in lab.notice


def test_an_angle_is_asked_about_once(lab):
    lab.open("a,b\n30,1\n90,2\n")
    lab.expect(lab.fill("s\tsin(a)\n"), lab.fill("c\tcos(2*a)\n"))
    lab.key("Ctrl+2", "Ctrl+M")
    assert lab.window.result.isVisible()
    assert "in radians?\nDegrees\nrow 1 = 0.5\nRadians\nrow 1 = −0.9880" in lab.result
    lab.link("Degrees")
    lab.key("Ctrl+M")
    assert lab.rows[0] == ["30", "1", "0.500", "0.500"]


def pick(lab, index):
    menu = QApplication.activePopupWidget()
    lab.click(menu, menu.actionGeometry(menu.actions()[index]).center())


def test_dragging_a_range_leaves_points_out_and_draws_them_hollow(lab):
    lab.open(FIVE)
    lab.drag(lab.plot.viewport(), lab.pixel(2.5, 5), lab.pixel(4.3, 5), SHIFT)
    pick(lab, 0)
    assert lab.model.document.series[0].excluded == Rows(((3, 5),))
    assert "Left out of the fit: rows 4–5." in lab.result
    assert lab.colour_at(4, 21) != scene.BLUE.light
    assert lab.table.model().index(3, 0).data(Qt.ItemDataRole.FontRole).strikeOut()
    lab.link("Put back")
    assert "5.00 ± 0.68" in lab.result


def test_a_titration_from_two_dragged_ranges(lab):
    lab.open("V,G\n0,9.1\n1,6.9\n2,5.0\n3,3.1\n5,3.0\n6,4.1\n7,4.9\n8,6.0\n")
    for low, high, choice in ((-0.3, 3.5, 1), (4.5, 8.3, 2)):
        lab.drag(lab.plot.viewport(), lab.pixel(low, 6), lab.pixel(high, 6), SHIFT)
        pick(lab, choice)
    assert "they cross at V = 3.6" in lab.result
    assert "left out" not in lab.legend


def test_a_second_file_becomes_a_second_series(lab, write):
    lab.open(FIVE)
    lab.expect(write("x,y\n0,2\n1,3.1\n2,3.9\n", "b.csv"))
    lab.menu("Add a file as another series")
    assert [name for name, _ in names(lab.model.document)] == ["x", "y", "x", "y"]
    lab.click(lab.plot.viewport(), lab.pixel(2, 3.9))
    assert lab.window.pane.table_choice.currentText() == "b"
    assert lab.rows[0] == ["0", "2"]
    assert "The slopes differ" in lab.result


def test_a_range_is_dragged_in_the_unit_of_the_axis_and_kept_in_that_of_the_series(lab, write):
    lab.open("L (m),F (N)\n0,1\n1,3\n2,7\n3,13\n")
    lab.expect(write("L (cm),F (N)\n0,2\n100,4\n200,6.1\n300,1\n", "b.csv"))
    lab.menu("Add a file as another series")
    lab.click(lab.plot.viewport(), lab.pixel(3, 1))
    lab.drag(lab.plot.viewport(), lab.pixel(0.5, 9), lab.pixel(2.5, 9), SHIFT)
    lab.pick("Fit only this range")
    assert lab.window.selection.outcome.fitted.y.tolist() == [4, 6.1]


def test_a_typed_formula_with_a_fixed_parameter(lab, qtbot):
    def write(form):
        lab.type("a*x^p + c")
        lab.click(lab.field("Start of c", form))
        lab.type("1")
        lab.click(lab.field("Fix c", form), QPoint(6, 10))
        qtbot.waitUntil(lambda: len(form.canvas.panels[0].items) == 2)
        assert form.canvas.panels[0].items[1].style.dash
        lab.press("OK", form)

    lab.open(FIVE)
    lab.expect(write)
    lab.choose(lab.window.pane.model_choice, "Your own formula…")
    assert "y = a·xp + c" in lab.result
    assert "c = 1 (fixed)" in lab.result


def test_a_plane_is_plotted_against_its_fitted_values(lab):
    def tick(form):
        form.columns.setCurrentRow(1)
        lab.type(" \n")

    lab.open("a,b,y\n0,0,1\n2,0,5\n0,2,7\n2,2,12\n")
    lab.expect(tick)
    lab.choose(lab.window.pane.model_choice, "Plane (several x)…")
    assert lab.plot.panels[0].x.label == "fitted y"
    (mean,) = [item for item in lab.plot.panels[0].items if item.style.shape == "diamond"]
    assert (*mean.x, *mean.y) == pytest.approx((6.25, 6.25))


def test_a_slow_fit_greys_the_plot_and_an_outdated_one_is_dropped(lab, qtbot, monkeypatch):
    def slow(*arguments, effort="all"):
        if effort == "all":
            release.wait(30)
        return analyse(*arguments, effort=effort)

    lab.open(FIVE)
    lab.choose(lab.window.pane.model_choice, "Power law")
    release, seen = threading.Event(), []
    monkeypatch.setattr(model, "analyse", slow)
    lab.model.fitChanged.connect(
        lambda: seen.append(lab.model.pending or lab.model.analysis.document)
    )
    for text in ("30", "40"):
        lab.table.model().setData(lab.table.model().index(4, 1), text)
    assert lab.result.startswith("Fitting…")
    assert lab.colour_at(3, 13) != scene.BLUE.light
    with qtbot.waitSignal(lab.model.fitChanged):
        release.set()
    assert seen[2:] == [lab.model.document]
    assert lab.colour_at(4, 40) == scene.BLUE.light


def test_conventions_are_remembered_for_new_tables(lab):
    def brackets(form):
        lab.choose(lab.field("Labels", form), "L (m)")
        lab.press("OK", form)

    lab.expect(brackets)
    lab.menu("Course conventions")
    lab.stop()
    lab.start()
    lab.open(PENDULUM)
    assert lab.plot.panels[0].x.label == "L (m)"
    assert not lab.window.isWindowModified()


def test_handing_in(lab, tmp_path):
    def with_working(form):
        lab.choose(lab.field("Working", form), "From means")
        lab.press("OK", form)

    lab.open(FIVE.replace("x,y", "x,<b>&y"))
    lab.expect(with_working, tmp_path / "report", tmp_path / "fitted")
    lab.key("Ctrl+P")
    lab.menu("Export fitted values")
    assert "From means" in "".join(
        p.extract_text() for p in PdfReader(tmp_path / "report.pdf").pages
    )
    assert (tmp_path / "fitted.csv").read_text("utf-8-sig").splitlines()[1] == "0,1,-1,2"
    lab.menu("Copy table for a report")
    assert ">&lt;<i>b</i>&gt;&amp;<i>y</i></th>" in QApplication.clipboard().mimeData().html()
    lab.menu("Caption as LaTeX")
    assert (
        QApplication.clipboard()
        .text()
        .startswith(r"\caption{\textless{}\textit{b}\textgreater{}\&\textit{y} against")
    )


def test_help_opens_the_guide(lab):
    lab.key("F1")
    guide = lab.window.findChild(Guide)
    assert "uncertainty" in guide.text.toPlainText()
    guide.close()


def test_everything_has_a_name_and_a_key(lab):
    lab.open(FIVE)
    controls = [
        w
        for kind in (QAbstractButton, QComboBox, QLineEdit)
        for w in lab.window.centralWidget().findChildren(kind)
    ]
    own = [w for w in controls if type(w) is not QAbstractButton and "Scroll" not in w.objectName()]
    assert [
        w for w in own if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))
    ] == []
    for top in lab.window.menuBar().actions():
        letters = [a.text().partition("&")[2][:1].lower() for a in top.menu().actions() if a.text()]
        assert sorted(letters) == sorted(set(letters) - {""}), top.text()
    keys = [
        key.toString() for action in lab.window.findChildren(QAction) for key in action.shortcuts()
    ]
    assert len(keys) == len(set(keys))
    visited = []
    for _ in range(3):
        lab.key("F6")
        visited.append(QApplication.focusWidget())
    assert visited == [lab.window.pane.y_choice, lab.window.result, lab.table]


def test_headings_typed_into_row_1(lab):
    lab.type("I (mA)\tV (V)\n1\t2\n2\t4.1\n")
    lab.link("Use row 1 as headings")
    assert names(lab.model.document) == [("I", "mA"), ("V", "V")]
    assert lab.rows[0] == ["1", "2"]


def test_unknowns_in_the_table_are_read_off_with_one_click(lab):
    lab.open(FIVE + ",14\n,0\n")
    assert "2 rows left out, having no x: rows 6–7." in lab.result
    lab.link("Read off their x")
    assert "row 6\n3.00 ± 0.49\nrow 7\n0.20 ± 0.53" in lab.result  # 0 is a reading here
    assert lab.rows[5] == ["", "", "14", "", "3.00 ± 0.49", ""]


def test_a_number_that_may_be_a_change_of_unit_is_asked_about_in_place(lab):
    def write(form):
        lab.type("l = L/100")
        assert "does 100 already convert cm to m?" in form.message.text()
        lab.type("\n")

    lab.open("L (cm),T\n50,1\n80,2\n")
    lab.expect(write)
    lab.key("Ctrl+M")
    assert lab.rows[0][2] == ""
    assert "row 1 = 0.5 cm\nYes, as I typed it, in m\nrow 1 = 0.5 m" in lab.result
    lab.link("Yes")
    assert (lab.rows[0][2], lab.plot.panels[0].x.label) == ("0.5000", "l / m")
    assert (
        variables_of(decode_project(project_bytes(lab.model.document)))[
            lab.model.document.tables[0].columns[2].id
        ].unit
        == "m"
    )
    lab.key("Ctrl+Z")
    assert "already convert" in lab.result


@pytest.mark.parametrize(("answer", "words"), [("Fit it", "g = 9.8"), ("The physical", "h0 = ")])
def test_a_constant_that_a_form_added_is_named_and_never_takes_a_parameter(lab, answer, words):
    lab.open("t (s),h (m)\n1,4.9\n2,19.7\n3,44.1\n4,78.5\n")
    lab.expect(lab.fill("r = slope/g\n"), lab.fill("h0 + g*x^2/2\n"))
    lab.key("Ctrl+R")
    assert "g is the standard acceleration of gravity, 9.80665 m/s²." in lab.result
    lab.choose(lab.window.pane.model_choice, "Your own formula…")
    assert "is g to be fitted, or is it the physical constant?" in lab.result
    lab.link(answer)
    assert words in lab.result
    assert ("\ng = " in lab.result) == (answer == "Fit it")
