"""A Scene as a PNG, SVG or PDF figure, drawn by matplotlib."""

import textwrap
from collections.abc import Sequence
from io import BytesIO
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path as Outline
from matplotlib.transforms import Bbox

from slopewise.document.graph import FigureSpec
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.fonts import drawing
from slopewise.files.export.formats import FORMATS
from slopewise.maths.arrays import Floats
from slopewise.presentation.scene.placing import grid, place
from slopewise.presentation.scene.scene import (
    OUTLINES,
    Bars,
    Boxes,
    Curve,
    Key,
    Markers,
    Panel,
    Placed,
    Scene,
    labels_x,
)

_PIXELS = 96
_POINT = 72 / _PIXELS
_LEGEND: dict[str, Any] = {
    "loc": "upper left",
    "fontsize": 7.5,
    "framealpha": 1,
    "labelspacing": 0.4,
}
_CAPPED = Outline([(0, -1), (0, 1), (-0.5, 1), (0.5, 1), (-0.5, -1), (0.5, -1)], [1, 2] * 3)
_CORNERS: dict[Any, tuple[int, int]] = {
    "upper left": (0, 1),
    "lower right": (1, 0),
    "upper right": (1, 1),
    "lower left": (0, 0),
}


def save_figure(path: Path, scene: Scene, page: FigureSpec) -> None:
    kind = path.suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise Problem(f"A figure's name must end in .png, .svg or .pdf, unlike {path.name}.")
    disk.write(path, [render(scene, page, kind)])


def render(scene: Scene, page: FigureSpec, kind: str) -> bytes:
    out = BytesIO()
    options: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
    with drawing(scene_text(scene) + page.title):
        draw_figure(scene, page).savefig(out, format=kind, dpi=page.dpi, **options)
    return out.getvalue()


def scene_text(scene: Scene) -> str:
    labels = [axis.label for panel in scene.panels for axis in (panel.x, panel.y)]
    return "".join(labels + [text for key in scene.legend for text in (key.label, *key.details)])


def draw_figure(scene: Scene, page: FigureSpec, *, legend_inside: bool = True) -> Figure:
    """The legend takes a corner that nothing passes through, or else goes beneath the axes."""
    figure = Figure((page.width / 25.4, page.height / 25.4), dpi=_PIXELS)
    FigureCanvasAgg(figure)
    ratios = [panel.height for panel in scene.panels]
    all_axes = figure.subplots(len(ratios), squeeze=False, height_ratios=ratios)[:, 0]
    for index, (axes, panel) in enumerate(zip(all_axes, scene.panels, strict=True)):
        _frame(axes, panel, page, ratios[index] / sum(ratios), last=labels_x(scene.panels, index))
    all_axes[0].set_title(textwrap.fill(page.title, int(page.width / 2.3)), fontsize=11)
    figure.align_ylabels()
    room = 0.0 if legend_inside else _legend_beneath(figure, scene.legend)
    ConstrainedLayoutEngine(rect=(0, room, 1, 1 - room)).execute(figure)
    drawn = [_fill(axes, panel) for axes, panel in zip(all_axes, scene.panels, strict=True)]
    if scene.legend and legend_inside:
        legend = all_axes[0].legend(*_entries(scene.legend, 60), edgecolor="#cccccc", **_LEGEND)
        if not _find_corner(legend, all_axes[0], drawn[0]):
            return draw_figure(scene, page, legend_inside=False)
    return figure


def _legend_beneath(figure: Figure, keys: Sequence[Key]) -> float:
    """In as many columns as fit side by side. Returns the share of the height that it takes."""
    keys = sorted(keys, key=lambda key: len(key.details) > 1)
    lines = np.cumsum([max(1, len(key.details)) + 0.3 for key in keys])
    width, height = figure.bbox.size
    for count in (4, 3, 2, 1):
        splits = combinations(range(1, len(keys)), count - 1)
        cuts = min(
            splits,
            key=lambda c: np.diff([0, *lines[[i - 1 for i in c]], lines[-1]]).max(),
            default=(),
        )
        groups = (keys[a:b] for a, b in pairwise([0, *cuts, len(keys)]))
        legends = [
            figure.legend(*_entries(g, int(width / 7)), frameon=False, **_LEGEND) for g in groups
        ]
        sizes = np.array([legend.get_window_extent().size for legend in legends]) + 10
        if sizes[:, 0].sum() <= width or count == 1:
            break
        figure.legends.clear()
    lefts = (width - sizes[:, 0].sum()) / 2 + np.cumsum(sizes[:, 0]) - sizes[:, 0]
    room = min(0.6, float(sizes[:, 1].max() / height))
    for legend, left in zip(legends, lefts, strict=True):
        legend.set_bbox_to_anchor((left / width, room), figure.transFigure)
    return room


def _frame(axes: Axes, panel: Panel, page: FigureSpec, part: float, *, last: bool) -> None:
    axes.set(xlim=(0, 1), ylim=(0, 1))
    for side, axis in ((axes.xaxis, panel.x), (axes.yaxis, panel.y)):
        side.set_ticks([at for at, _ in axis.ticks], [text for _, text in axis.ticks])
    axes.tick_params(labelbottom=last)
    axes.set_xlabel(textwrap.fill(panel.x.label, int(page.width / 2.1)) if last else "")
    axes.set_ylabel(textwrap.fill(panel.y.label, max(17, int(page.height * part / 2.1))))


def _fill(axes: Axes, panel: Panel) -> list[Placed]:
    """Draw the panel, and return its items in pixels, without the grid."""
    size = axes.bbox.size
    placed = list(place(panel, *size))
    for order, item in enumerate([*grid(panel, *size), *placed]):
        x, y = (_points(item) / size).T
        look: dict[str, Any] = _look(item) | {"zorder": 1 + order / 1000}
        if isinstance(item, Boxes):
            squares = np.column_stack([x, y]).reshape(-1, 6, 2)[:, :4]
            colour, zorder = item.style.ink.light, look["zorder"]
            axes.add_collection(
                PolyCollection(list(squares), fc=(colour, 0.2), ec=colour, lw=0.6, zorder=zorder)
            )
        elif isinstance(item, Curve) and item.filled:
            axes.fill(x, y, **look)
        else:
            axes.add_line(Line2D(x, y, **look))
    return placed


def _points(item: Placed) -> Floats:
    """Shape (n, 2), with NaN between one bar and the next."""
    if isinstance(item, Boxes):
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0], [np.nan, np.nan]])
        origins = np.column_stack([item.left, item.bottom])[:, None]
        return np.asarray(origins + item.side[:, None, None] * corners).reshape(-1, 2)
    if not isinstance(item, Bars):
        return np.column_stack([item.x, item.y])
    along = np.column_stack([item.start, item.end, item.at * np.nan]).ravel()
    return np.column_stack([np.repeat(item.at, 3), along][:: 1 if item.upright else -1])


def _look(item: Placed) -> dict[str, Any]:
    style = item.style
    look: dict[str, Any] = {"color": style.ink.light, "alpha": style.opacity}
    if isinstance(item, Markers):
        corners, angle = OUTLINES[style.shape]
        return look | {
            "linestyle": "none",
            "marker": "o" if style.shape == "circle" else (corners, 0, angle - 90),
            "markersize": style.size * _POINT,
            "markerfacecolor": "none" if style.hollow else style.ink.light,
            "markeredgewidth": 0.9 * style.hollow,
        }
    if isinstance(item, Curve) and item.filled:
        return look | {"linewidth": 0}
    dashes = (0, style.dash) if style.dash else "solid"
    return look | {"linewidth": style.size * _POINT, "linestyle": dashes, "solid_capstyle": "butt"}


def _entries(keys: Sequence[Key], width: int) -> tuple[list[Any], list[str]]:
    handles: list[Any] = []
    for key in keys:
        item = key.sample
        if item is None:
            handles.append(Line2D([], [], linestyle="none"))
        elif isinstance(item, Bars):
            bar: dict[str, Any] = {
                "marker": _CAPPED if item.caps else "|",
                "markerfacecolor": "none",
            }
            bar |= {"markersize": 9, "markeredgewidth": item.style.size * _POINT}
            look: dict[str, Any] = _look(item) | bar | {"linestyle": "none"}
            handles.append(Line2D([], [], **look))
        elif isinstance(item, Curve) and item.filled:
            handles.append(Patch(**_look(item)))
        else:
            handles.append(Line2D([], [], **_look(item)))
    lines = [
        key.details if len(key.details) > 1 else [" ".join([key.label, *key.details])]
        for key in keys
    ]
    return handles, ["\n".join(textwrap.fill(line, width) for line in entry) for entry in lines]


def _find_corner(legend: Legend, axes: Axes, items: list[Placed]) -> bool:
    size = np.add(legend.get_window_extent().size, 14)  # its distance from the frame, and some air
    room = axes.bbox.size - size
    for name, corner in _CORNERS.items() if (room > 0).all() else ():
        box = Bbox([room * corner, room * corner + size])
        if not any(_touches(item, box) for item in items):
            legend.set_loc(name)
            return True
    return False


def _touches(item: Placed, box: Bbox) -> bool:
    points = _points(item)
    if isinstance(item, Markers):
        return bool(box.count_contains(points))
    return len(points) > 0 and bool(Outline(points).intersects_bbox(box, filled=False))
