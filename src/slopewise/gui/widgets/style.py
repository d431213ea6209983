"""One set of spacings, type sizes and icons, for light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from slopewise.files.resources import RESOURCES

TIGHT, GAP, MARGIN = 4, 8, 12
"""The spacings in pixels within a group of controls, between groups, and around a page."""
LARGE, LEADING_ANSWER = 1.15, 1.5
"""Sizes of larger text, as multiples of the system's font size."""
ICON = 18


def is_dark(widget: QWidget) -> bool:
    return widget.palette().color(QPalette.ColorRole.Window).lightness() < 128


def muted(widget: QWidget) -> QColor:
    """Return the grey for text that only explains, to suit the widget's theme."""
    return QColor("#b0b4b8" if is_dark(widget) else "#5c6166")


def icon(name: str, widget: QWidget) -> QIcon:
    """Return the icon with this name, drawn in the colour of the widget's text."""
    colour = widget.palette().windowText().color().name().encode()
    source = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour)
    picture = QPixmap(4 * ICON, 4 * ICON)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(source).render(painter)
    return QIcon(picture)
