"""A typeset formula as an image for the Working tab."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPen,
    QTransform,
)

from slopewise.presentation.working.typeset import AXIS, typeset

_REFERENCE = 100


@lru_cache(maxsize=8)
def _font(family: str, italic: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont(family, italic=italic)
    font.setPixelSize(_REFERENCE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=300)
def formula_image(
    markup: str, family: str, size: float, room: int, ratio: float, colour: str
) -> QImage:
    """With the maths axis at its middle, so that the pieces of a formula line up."""
    box = typeset(
        markup, lambda text, italic: _font(family, italic)[1].horizontalAdvance(text) / _REFERENCE
    )
    size = min(size, room / (box.width + 0.1))
    half = math.ceil(max(box.above - AXIS, box.below + AXIS) * size + 1)
    width = math.ceil((box.width + 0.1) * size)
    image = QImage(
        round(width * ratio), round(2 * half * ratio), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), 1))
        baseline = half + 0.5 + AXIS * size
        for rule in box.rules:
            painter.drawPolyline(
                [QPointF(x * size, math.floor(baseline - y * size) + 0.5) for x, y in rule]
            )
        for run in box.runs:
            scale = run.size * size / _REFERENCE
            painter.setTransform(
                QTransform(scale, 0, 0, scale, run.x * size, round(baseline - run.y * size))
            )
            painter.setFont(_font(family, run.italic)[0])
            painter.drawText(QPointF(), run.text)
    return image
