from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPalette, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from driver import NONE
from slopewise.presentation.scene import scene
from support import FIVE

POINT, BAR, MEAN = scene.BLUE.light, scene.AMBER.light, "#000000"


def is_near(lab, at, colour):
    """The mean point is a ring, and a residual bar is dotted."""
    image, middle = lab.plot.viewport().grab().toImage(), lab.pixel(*at)
    around = (middle + QPoint(x, y) for x in range(-7, 8) for y in range(-2, 3))
    found = (np.subtract(image.pixelColor(one).getRgb(), QColor(colour).getRgb()) for one in around)
    return any(np.abs(difference).max() < 45 for difference in found)


def test_everything_follows_an_edit_and_its_undo(lab, qtbot):
    lab.open(FIVE)
    assert "slope = 5.00 ± 0.68" in lab.result
    assert all(map(partial(is_near, lab), [(4, 21), (2, 9), (4, 20)], [POINT, MEAN, BAR]))
    lab.cell(4, 1)
    with qtbot.waitSignals([lab.model.documentChanged, lab.model.fitChanged], order="strict"):
        lab.type("31\n")
    assert "slope = 7.0 ± 1.8" in lab.result
    assert all(map(partial(is_near, lab), [(4, 31), (2, 11), (4, 28)], [POINT, MEAN, BAR]))
    assert is_near(lab, (3.5, 21.5), scene.VERMILION.light)
    lab.key("Ctrl+Z")
    assert "slope = 5.00 ± 0.68" in lab.result
    assert is_near(lab, (2, 9), MEAN)


@pytest.mark.parametrize(("x", "y"), [(1e-19, 0), (1e-3, 1.7e9)])
def test_extreme_scales_plot_in_the_right_place(lab, x, y):
    rows = [(y + x * i, 1e-19 * v) for i, v in enumerate([1, 3, 7, 13, 21])]
    lab.open("".join(f"{a:.13g},{b:.3g}\n" for a, b in rows))
    assert [lab.colour_at(*row) for row in rows] == [POINT] * 5
    assert is_near(lab, (y + 2 * x, 9e-19), MEAN)


def test_each_layer_can_be_hidden(lab):
    lab.open(FIVE)
    for name, at, colour in (
        ("Mean point", (2, 9), MEAN),
        ("Residual bars", (4, 20), BAR),
        ("Points", (4, 21), POINT),
    ):
        lab.menu(name)
        assert not is_near(lab, at, colour)
    lab.menu("Line")
    lab.menu("Residual panel")
    assert [panel.items for panel in lab.plot.panels] == [()]
    assert not lab.window.isWindowModified()
    lab.menu("Residual panel")
    assert lab.plot.area(0).height() > 2 * lab.plot.area(1).height() > 80


def test_selection_is_shared_both_ways(lab):
    lab.open(FIVE)
    lab.click(lab.plot.viewport(), lab.pixel(3, 13))
    assert lab.cursor[0] == 3
    lab.cell(1, 0)
    (ring,) = lab.plot.overlay.parts[0].items
    assert ring.x + lab.plot.area(0).left() == pytest.approx([lab.pixel(1, 3).x()], abs=1)


def test_hovering_describes_the_point(lab):
    lab.open(FIVE)
    QTest.mouseMove(lab.plot.viewport(), lab.pixel(2, 7))
    assert "Row 3<br>x = 2<br>y = 7<br>residual = −2" in QToolTip.text()


def test_zoom_pan_and_back_to_fit(lab):
    lab.open(FIVE)
    fitted, spot = lab.plot.panels[0].x, lab.pixel(1, 3)
    wheel = QWheelEvent(
        QPointF(spot), QPointF(spot), QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, NONE,
        Qt.ScrollPhase.NoScrollPhase, False,
    )  # fmt: skip
    QApplication.sendEvent(lab.plot.viewport(), wheel)
    zoomed = lab.plot.panels[0].x
    assert zoomed.high - zoomed.low < (fitted.high - fitted.low) / 2
    assert (lab.pixel(1, 3) - spot).manhattanLength() <= 2
    lab.drag(lab.plot.viewport(), spot, spot + QPoint(80, -40))
    assert (lab.pixel(1, 3) - spot - QPoint(80, -40)).manhattanLength() <= 3
    assert lab.plot.panels[1].x == lab.plot.panels[0].x
    lab.press("Back to fit")
    assert lab.plot.panels[0].x == fitted


def test_manual_limits_and_the_origin(lab):
    lab.open("x,y\n100,50\n101,52\n102,53\n")
    lab.menu("Include the origin")
    assert lab.plot.panels[0].x.low <= 0 >= lab.plot.panels[0].y.low
    lab.expect(lab.fill("90\t110\n"))
    lab.menu("Axis limits")
    assert (lab.plot.panels[0].x.low, lab.plot.panels[0].x.high) == (90, 110)


def test_choosing_columns_and_model(lab):
    lab.open("a,b,c\n1,2,3\n2,4,7\n")
    lab.choose(lab.window.pane.y_choice, "c")
    assert "c = 4 a − 1" in lab.result
    lab.click(lab.window.pane.swap_button)
    assert "a = 0.25 c + 0.25" in lab.result
    lab.choose(lab.window.pane.model_choice, "Line through the origin")
    assert "forced through the origin" in lab.result


def test_an_open_window_follows_a_change_to_a_dark_theme(lab):
    lab.open("Title\n" + FIVE)
    lab.window.setPalette(QPalette(QColor("#303030")))
    lab.settle()
    assert lab.colour_at(4, 21) == scene.BLUE.dark
    assert is_near(lab, (2, 9), scene.TEXT.dark)
    assert scene.BLUE.dark in lab.window.result.toHtml()
    assert lab.window.notices.label.palette().windowText().color().lightness() > 200
