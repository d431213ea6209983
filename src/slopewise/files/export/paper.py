"""A4 pages that text, formulas and tables flow down, for the report."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from slopewise.files.reading.grid import Progress
from slopewise.presentation.working.markup import pieces
from slopewise.presentation.working.typeset import MathBox, typeset

WIDTH, HEIGHT, MARGIN = 595.3, 841.9, 70.9
"""In points, like every length here."""
TEXT_WIDTH = WIDTH - 2 * MARGIN
_UNBROKEN = 16
"""A table starts on a new page unless this many of its rows fit."""
_SIZE, _LEADING, _PAD = 9.0, 1.45, 14


class Paper:
    def __init__(self, pdf: PdfPages, progress: Progress) -> None:
        self._progress = progress
        self._pdf, self._number = pdf, 1
        self._page = Figure((WIDTH / 72, HEIGHT / 72))
        self._top = HEIGHT - MARGIN
        self._measure = cache(_measure)

    def turn(self) -> None:
        self._write(WIDTH / 2, MARGIN / 2, str(self._number), 8, ha="center")
        self._page.savefig(self._pdf, format="pdf")  # type: ignore[arg-type]
        self._page, self._top = Figure((WIDTH / 72, HEIGHT / 72)), HEIGHT - MARGIN
        self._number += 1
        self._progress(1 - 5 / (5 + self._number))  # how many pages there will be is not known

    def make_room_for(self, figure: Figure) -> None:
        """Make this figure's canvas the page, with what it shows moved down to here."""
        width, height = figure.get_size_inches() * 72
        area = Bbox.from_bounds(
            MARGIN / WIDTH, (self._top - height) / HEIGHT, width / WIDTH, height / HEIGHT
        )
        for axes in figure.axes:
            axes.set_position(Bbox(area.p0 + axes.get_position().get_points() * area.size))
        for legend in figure.legends:
            anchor = np.divide(legend.get_bbox_to_anchor().p0, figure.bbox.size)
            legend.set_bbox_to_anchor(tuple(area.p0 + anchor * area.size), figure.transFigure)
        figure.set_size_inches(WIDTH / 72, HEIGHT / 72)
        written, self._page = self._page.texts, figure
        for text in written:
            figure.text(
                *text.get_position(), text.get_text(), fontproperties=text.get_fontproperties()
            )
        self._top -= height + 6

    def heading(self, text: str, size: float = 11.5, rows: int = 3) -> None:
        """On the same page as the `rows` of a table that follow it."""
        self._need(55 + 13 * min(rows, _UNBROKEN))
        if self._top < HEIGHT - MARGIN:
            self._top -= 10
        self.paragraph(text, size, bold=True)

    def paragraph(self, text: str, size: float = _SIZE, *, bold: bool = False) -> None:
        room, lines = TEXT_WIDTH / size / (1.15 if bold else 1), [""]
        words = text.replace(" ± ", "\xa0±\xa0").split(" ")
        for word in (w[i : i + 40] for w in words for i in range(0, len(w), 40)):
            longer = f"{lines[-1]} {word}".lstrip(" ")
            lines[-1:] = [longer] if self._measure(longer, False) <= room else [lines[-1], word]
        for line in filter(None, lines):
            self._need(size * _LEADING)
            self._top -= size * _LEADING
            weight = "bold" if bold else "normal"
            self._write(
                MARGIN, self._top + 0.3 * size, line.replace("\xa0", " "), size, weight=weight
            )
        self._top -= 3

    def formula(self, markup: str) -> None:
        lines = [MathBox()]
        for box in (typeset(piece, self._measure) for piece in pieces(markup)):
            if lines[-1].width and (lines[-1].width + box.width) * _SIZE > TEXT_WIDTH - 20:
                lines.append(MathBox())
            lines[-1].put(box, lines[-1].width, 0)
        for line in lines:
            size = min(_SIZE, (TEXT_WIDTH - 20) / (line.width or 1))
            self._need((line.above + line.below) * size + 4)
            self._draw(line, MARGIN + 20, self._top - line.above * size, size)
            self._top -= (line.above + line.below) * size + 4

    def table(
        self, head: Sequence[str], rows: Sequence[Sequence[str]], *, totals: bool = False
    ) -> None:
        """The head is markup, and is repeated on each page. A wide table goes on beneath itself."""
        boxes = [typeset(cell, self._measure) for cell in head]
        rows = [
            [c if len(c) <= 48 else c[:47] + "…" for c in (" ".join(t.split()) for t in row)]
            for row in rows
        ]
        widths = [
            max(box.width, *(self._measure(row[j], False) for row in rows), 0) * (_SIZE - 1) + _PAD
            for j, box in enumerate(boxes)
        ]
        groups = [[0]]
        for j in range(1, len(head)):
            if len(groups[-1]) > 1 and sum(widths[k] for k in (*groups[-1], j)) > TEXT_WIDTH:
                groups.append([0])
            groups[-1].append(j)
        for group in groups:
            edges = MARGIN + np.cumsum([widths[j] for j in group])
            for index, row in enumerate(rows):
                if self._need(13 if index else 20 + 13 * min(len(rows), _UNBROKEN)) or not index:
                    for j, edge in zip(group, edges, strict=True):
                        self._draw(
                            boxes[j], edge - boxes[j].width * (_SIZE - 1), self._top - 12, _SIZE - 1
                        )
                    self._top -= 17
                    self._rule([(MARGIN, self._top), (edges[-1], self._top)])
                if totals and index == len(rows) - 1:
                    self._top -= 3
                    self._rule([(MARGIN, self._top), (edges[-1], self._top)])
                self._top -= 13
                for j, edge in zip(group, edges, strict=True):
                    self._write(edge, self._top + 2, row[j], _SIZE - 1, ha="right")
            self._top -= 8

    def _need(self, height: float) -> bool:
        if full := self._top - height < MARGIN:
            self.turn()
        return full

    def _draw(self, box: MathBox, x: float, y: float, size: float) -> None:
        for run in box.runs:
            style = "italic" if run.italic else "normal"
            indent = (
                self._measure(run.text[: len(run.text) - len(run.text.lstrip())], False) * run.size
            )
            self._write(
                x + (run.x + indent) * size,
                y + run.y * size,
                run.text.strip(),
                run.size * size,
                style=style,
            )
        for rule in box.rules:
            self._rule([(x + a * size, y + b * size) for a, b in rule])

    def _write(self, x: float, y: float, text: str, size: float, **look: Any) -> None:
        self._page.text(x / WIDTH, y / HEIGHT, text, size=size, **look)

    def _rule(self, points: list[tuple[float, float]]) -> None:
        x, y = (np.array(points) / (WIDTH, HEIGHT)).T
        self._page.add_artist(Line2D(x, y, color="black", linewidth=0.5))


def _measure(text: str, italic: bool) -> float:
    """Between bars, because the width of spaces at the ends would otherwise not count."""
    font = FontProperties(size=1, style="italic" if italic else "normal")
    with_text, bare = (
        text_to_path.get_text_width_height_descent(t, font, False)[0] for t in (f"|{text}|", "||")
    )
    return float(with_text - bare)
