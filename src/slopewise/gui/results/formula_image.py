"""A typeset formula as an image for the Working tab."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QPen,
)

from slopewise.gui.widgets.text_runs import measurer, paint_runs
from slopewise.presentation.working.typeset import AXIS, typeset


@lru_cache(maxsize=300)
def formula_image(
    markup: str, family: str, size: float, room: int, ratio: float, colour: str
) -> QImage:
    """With the maths axis at its middle, so that the pieces of a formula line up."""
    box = typeset(markup, measurer(family))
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
        runs = (
            run._replace(x=run.x * size, y=baseline - run.y * size, size=run.size * size)
            for run in box.runs
        )
        paint_runs(painter, runs, family)
    return image
