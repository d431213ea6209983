"""Keys, gestures and formats that Windows and macOS have, sent as their events would be."""

import sys

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from support import FIVE, names, texts

CTRL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier


@pytest.fixture
def mac(monkeypatch, request):
    with monkeypatch.context() as patch:
        import driver  # noqa: F401 (loaded for the real system)

        patch.setattr(sys, "platform", "darwin")
        return request.getfixturevalue("lab")


def send(event):
    QApplication.sendEvent(QApplication.focusWidget(), event)


def committed(text):
    event = QInputMethodEvent()
    event.setCommitString(text)
    return event


@pytest.mark.parametrize(
    "first",
    [
        lambda: [QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_mu, CTRL | ALT, "µ")],
        lambda: [committed("µ")],
        lambda: [QInputMethodEvent("m", []), committed("µ")],
    ],
    ids=["AltGr", "dead key", "input method"],
)
def test_any_character_starts_an_edit(lab, first):
    lab.open(FIVE)
    lab.cell(1, 0)
    for event in first():
        send(event)
    lab.type("g")
    lab.key("Right")
    assert texts(lab.model.document)[0][1] == "µg"


def test_a_pinch_zooms_about_the_fingers(lab):
    lab.open(FIVE)
    before, spot = lab.plot.panels[0].x, QPointF(lab.pixel(1, 3))
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(kind, device, 2, spot, spot, spot, 0.1, QPointF())
    QApplication.sendEvent(lab.plot.viewport(), pinch)
    after = lab.plot.panels[0].x
    assert (before.high - before.low) / (after.high - after.low) == pytest.approx(1.1, abs=0.01)
    assert (lab.pixel(1, 3) - spot.toPoint()).manhattanLength() <= 2


def test_a_mac_keeps_its_own_keys(mac):
    mac.open(FIVE)
    mac.expect(mac.fill("z\t2*y\n"))
    mac.key("Meta+M")
    assert names(mac.model.document)[-1][0] == "z"
    mac.key("Ctrl+Z", "Ctrl+W")
    assert not mac.window.isVisible()


def test_the_copied_image_is_also_a_png_file_with_its_resolution(lab):
    lab.open(FIVE)
    lab.key("Ctrl+Shift+C")
    copied = QApplication.clipboard().mimeData()
    assert b"pHYs" in copied.data('application/x-qt-windows-mime;value="PNG"').data()[:100]
    assert not copied.imageData().hasAlphaChannel()
