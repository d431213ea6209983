"""A Scene as a PNG, SVG or PDF figure, drawn by matplotlib."""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.path import Path as Outline
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from slopewise.document.graph import FigureSpec
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.fonts import drawing
from slopewise.files.export.formats import FORMATS
from slopewise.maths.arrays import Floats
from slopewise.presentation.scene.layout import PIXELS_A_MILLIMETRE, Layout, lay_out
from slopewise.presentation.scene.lettering import Label
from slopewise.presentation.scene.scene import (
    OUTLINES,
    Bars,
    Boxes,
    Curve,
    Markers,
    Placed,
    Scene,
)
from slopewise.presentation.wording.notation import characters
from slopewise.presentation.working.typeset import Measure

_PIXELS = 96
_POINT = 72 / _PIXELS
_TEXT = 12
"""Pixels, which is 9 points."""


def save_figure(path: Path, scene: Scene, page: FigureSpec) -> None:
    kind = path.suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise Problem(f"A figure's name must end in .png, .svg or .pdf, unlike {path.name}.")
    disk.write(path, [render(scene, page, kind)])


def render(scene: Scene, page: FigureSpec, kind: str) -> bytes:
    out = BytesIO()
    options: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
    with drawing(_all_text(scene)) as measure:
        _draw(on_paper(scene, page, measure)).savefig(out, format=kind, dpi=page.dpi, **options)
    return out.getvalue()


def on_paper(scene: Scene, page: FigureSpec, measure: Measure) -> Layout:
    width, height = (side * PIXELS_A_MILLIMETRE for side in (page.width, page.height))
    return lay_out(scene, width, height, measure, _TEXT, grows=True)


def _all_text(scene: Scene) -> str:
    spans = [scene.title, *(key.text for key in (*scene.legend, *scene.marks))]
    spans += [text for text, _ in scene.notes]
    labels = [axis.label for panel in scene.panels for axis in (panel.x, panel.y)]
    return "".join([*labels, *map(characters, spans)])


def _draw(layout: Layout) -> Figure:
    width, height = layout.frame.width, layout.frame.height
    figure = Figure((width / _PIXELS, height / _PIXELS), dpi=_PIXELS)
    inches = figure.dpi_scale_trans
    for part in (*layout.back, *layout.front):
        if isinstance(part, Label):
            artists = _texts(
                part, Affine2D().scale(1, -1).translate(0, height).scale(1 / _PIXELS) + inches
            )
        else:
            area = part.area
            within = (
                Affine2D().translate(area.left, height - area.bottom).scale(1 / _PIXELS) + inches
            )
            clip = TransformedBbox(Bbox.from_bounds(0, 0, area.width, area.height), within)
            artists = [_artist(item) for item in part.items]
            for artist in artists:
                artist.set(transform=within, clip_box=clip)
        for artist in artists:
            figure.add_artist(artist).set_zorder(len(figure.artists))
    return figure


def _texts(label: Label, transform: Transform) -> list[Artist]:
    look: dict[str, Any] = {"color": label.ink.light, "transform": transform}
    look |= {"rotation": 90 if label.is_turned else 0, "rotation_mode": "anchor"}
    return [
        Text(
            run.x,
            run.y,
            run.text,
            size=run.size * _POINT,
            style="italic" if run.italic else "normal",
            **look,
        )
        for run in label.placed_runs()
    ]


def _artist(item: Placed) -> Artist:
    style, points = item.style, _points(item)
    look: dict[str, Any] = {"color": style.ink.light, "alpha": style.opacity}
    if isinstance(item, Boxes):
        squares = list(points.reshape(-1, 4, 2))
        return PolyCollection(squares, fc=(style.ink.light, 0.2), ec=style.ink.light, lw=0.6)
    if isinstance(item, Curve) and item.filled:
        return Polygon(points, linewidth=0, **look)
    if isinstance(item, Markers):
        corners = OUTLINES[style.shape]
        look |= {
            "linestyle": "none",
            "marker": "o"
            if style.shape == "circle"
            else Outline([*corners, corners[0]], closed=True),
            "markersize": style.size * _POINT * np.abs(corners).max(),
            "markerfacecolor": "none" if style.hollow else style.ink.light,
            "markeredgewidth": 0.9 if style.hollow else 0,
        }
    else:
        dashes = (0, style.dash) if style.dash and isinstance(item, Curve) else "solid"
        look |= {"linewidth": style.size * _POINT, "linestyle": dashes, "solid_capstyle": "butt"}
    return Line2D(points[:, 0], points[:, 1], **look)


def _points(item: Placed) -> Floats:
    """Shape (n, 2), with NaN between one bar and the next."""
    if isinstance(item, Boxes):
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        origins = np.column_stack([item.left, item.bottom])[:, None]
        return np.asarray(origins + item.side[:, None, None] * corners).reshape(-1, 2)
    if not isinstance(item, Bars):
        return np.column_stack([item.x, item.y])
    along = np.column_stack([item.start, item.end, item.at * np.nan]).ravel()
    return np.column_stack([np.repeat(item.at, 3), along][:: 1 if item.upright else -1])
