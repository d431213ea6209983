"""Measuring and painting runs of text at any size, in the window's font."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTransform

from slopewise.presentation.working.typeset import Measure, TextRun

_REFERENCE = 100


@lru_cache(maxsize=8)
def _font(family: str, italic: bool) -> QFont:
    font = QFont(family, italic=italic)
    font.setPixelSize(_REFERENCE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=4)
def measurer(family: str) -> Measure:
    """Return a function that gives a text's width in this font family, at a size of 1."""
    metrics = [QFontMetricsF(_font(family, italic)) for italic in (False, True)]
    return lambda text, italic: metrics[italic].horizontalAdvance(text) / _REFERENCE


def paint_runs(painter: QPainter, runs: Iterable[TextRun], family: str, angle: int = 0) -> None:
    """Paint runs of text, each turned by `angle` degrees. Places are in pixels, y downwards."""
    base = painter.transform()
    for run in runs:
        painter.setTransform(_placing(run, angle) * base)
        painter.setFont(_font(family, run.italic))
        painter.drawText(0, 0, run.text)
    painter.setTransform(base)


@lru_cache(maxsize=512)
def _placing(run: TextRun, angle: int) -> QTransform:
    scale = run.size / _REFERENCE
    x, y = (round(run.x), run.y) if angle else (run.x, round(run.y))
    return QTransform().translate(x, y).rotate(angle).scale(scale, scale)
