from PySide6.QtCore import QPoint, QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from driver import LEFT
from slopewise.document.model.look import Look
from slopewise.files.project.codec import decode_project
from slopewise.presentation.scene.lettering import Role
from support import FIVE, project_bytes

TWO = "t (s),a (m),b (K)\n1,2,290\n2,4.1,301\n3,5.9,309\n"


def middle_of(lab, role, about=None):
    labels = (one for one in lab.plot.laid_out.labels if one.role is role)
    return QRectF(*next(one for one in labels if about in (None, one.about)).box).center().toPoint()


def double_click(lab, position):
    lab.actions += 1
    QTest.mouseDClick(lab.plot.viewport(), LEFT, pos=position)
    lab.settle()


def test_a_title_two_labels_and_r_squared_in_eight_actions(lab):
    def fill(form):
        lab.type("Charging\tTime t\tV_C")
        assert "Charging" in lab.lettering  # already, behind the form
        lab.press("R²", form)
        lab.press("OK", form)

    lab.open(TWO)
    lab.menu("Add a series")
    lab.actions = 0
    lab.expect(fill)
    lab.press("Edit figure")
    assert lab.actions <= 8
    assert {"Charging", "Time t / s", "VC / m"} <= set(lab.lettering)
    assert sum(line.startswith("R² = ") for line in lab.legend) == 2
    assert decode_project(project_bytes(lab.model.document)) == lab.model.document
    lab.key("Ctrl+Z")
    assert "Charging" not in lab.lettering


def test_a_label_stays_with_its_quantity_and_cannot_change_its_unit(lab):
    def fill(form):
        lab.type("Time (min)")
        assert "That axis is in s" in form.message.text()
        lab.key("Ctrl+A")
        lab.type("Time\n")

    lab.open(TWO)
    lab.expect(fill)
    double_click(lab, middle_of(lab, Role.AXIS, "t"))
    lab.click(lab.window.pane.swap_button)
    assert (lab.plot.panels[0].x.label, lab.plot.panels[0].y.label) == ("a / m", "Time / s")


def test_a_cancelled_form_leaves_the_plot_as_it_was(lab):
    lab.open(FIVE)
    lab.expect(lambda form: (lab.type("Draft"), lab.press("Cancel", form)))
    double_click(lab, lab.pixel(3.5, 2))
    assert "Draft" not in lab.lettering


def test_notes_and_the_legend_are_dragged_and_words_are_changed(lab):
    lab.open(FIVE)
    lab.expect(lab.fill("lamp off\n"))
    lab.menu("Add a note")
    lab.drag(lab.plot.viewport(), middle_of(lab, Role.NOTE), lab.pixel(1, 12))
    assert (middle_of(lab, Role.NOTE) - lab.pixel(1, 12)).manhattanLength() <= 4
    lab.drag(lab.plot.viewport(), middle_of(lab, Role.LEGEND), lab.pixel(4, 2))
    assert lab.plot.laid_out.legend_place == "lower right"
    lab.expect(lab.fill("Messwerte\tSteigung\n"))
    double_click(lab, middle_of(lab, Role.LEGEND))
    assert lab.legend[:3:2] == ["Messwerte", "Steigung = 5.00 ± 0.68"]
    lab.expect("Remove")
    double_click(lab, middle_of(lab, Role.NOTE))
    assert "lamp off" not in lab.lettering


def test_a_series_gets_its_marker_and_a_second_axis(lab):
    def fill(form):
        lab.choose(lab.field("Marker", form), "cross")
        lab.press("On a second y axis", form)
        lab.press("OK", form)

    lab.open(TWO)
    lab.menu("Add a series")
    lab.expect(fill)
    lab.menu("Edit figure")
    assert lab.model.document.series[1].look == Look(marker="cross", on_the_right=True)
    assert lab.plot.area(0) == lab.plot.area(1)


def test_selecting_a_column_rings_no_point(lab):
    lab.open(FIVE)
    lab.click(lab.table.headings.viewport(), QPoint(30, 8))
    assert [len(rings.x) for layer in lab.plot.overlay.parts for rings in layer.items] == [0, 0]


def test_choice_boxes_show_whole_names(lab):
    lab.open(FIVE.replace("x,y", "Concentration of the substrate,Initial rate of the reaction"))
    boxes = [box for box in lab.window.pane.findChildren(QComboBox) if box.isVisible()]
    assert [box.width() >= box.sizeHint().width() for box in boxes] == [True] * 3
