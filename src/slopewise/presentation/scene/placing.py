"""A panel's primitives in pixels: clipped to the view, and thinned where they pile up.

Thinning goes by occupied pixel and never by stride, so every outlier is still drawn.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from slopewise.maths.arrays import Floats, blocks
from slopewise.presentation.scene.axes import Axis
from slopewise.presentation.scene.scene import (
    Bars,
    Boxes,
    Curve,
    Markers,
    Panel,
    Placed,
)
from slopewise.structs import replace

_CROWD = 2500
_CELL = 2
_CAP = 3
_MOST_CAPPED = 200


def place(panel: Panel, width: float, height: float) -> Iterator[Placed]:
    """Yield a panel's items in pixels, with x rightwards and y upwards from the lower left."""

    def right(values: Floats) -> Floats:
        return panel.x.place(values, width)

    def up(values: Floats) -> Floats:
        return panel.y.place(values, height)

    for item in panel.items:
        with np.errstate(all="ignore"):
            placed: list[Placed]
            if isinstance(item, Markers):
                placed = [_markers(item, panel, width, height)]
            elif isinstance(item, Curve):
                placed = [_curve(item, right(item.x), up(item.y), width, height)]
            elif item.upright:
                placed = _bars(item, right(item.at), up(item.start), up(item.end), width, height)
            else:
                placed = _bars(item, up(item.at), right(item.start), right(item.end), height, width)
        yield from placed


def _markers(item: Markers, panel: Panel, width: float, height: float) -> Markers:
    rows = _one_to_a_cell(item, panel, width, height) if len(item.x) > _CROWD else slice(None)
    x, y = panel.x.place(item.x[rows], width), panel.y.place(item.y[rows], height)
    seen = (x >= 0) & (x <= width) & (y >= 0) & (y <= height)
    return Markers(x[seen], y[seen], item.style)


def _one_to_a_cell(item: Markers, panel: Panel, width: float, height: float) -> NDArray[np.int32]:
    """Return one row for each small cell of the view that holds any markers.

    A ring of cells around the view takes all the points outside it.
    """
    columns, rows = int(width / _CELL) + 1, int(height / _CELL) + 1
    owners = np.full((columns + 2) * (rows + 2), -1, np.int32)
    for block in blocks(len(item.x)):
        cells = _cells(panel.x, item.x[block], columns) * (rows + 2)
        cells += _cells(panel.y, item.y[block], rows)
        owners[cells.astype(np.intp)] = np.arange(block.start, block.stop, dtype=np.int32)
    return owners[owners >= 0]


def _cells(axis: Axis, values: Floats, count: int) -> NDArray[np.int32]:
    """Return each value's cell along an axis: 1 to `count` in view, and 0 or count + 1 outside."""
    places = axis.place(values, count)
    places += 1
    return np.asarray(places.astype(np.int32).clip(np.int32(0), np.int32(count + 1)))


def _bars(
    item: Bars, at: Floats, start: Floats, end: Floats, width: float, length: float
) -> list[Placed]:
    low, high = np.minimum(start, end), np.maximum(start, end)
    seen = (at >= 0) & (at <= width) & (high >= 0) & (low <= length)
    at, low, high = (at, low, high) if seen.all() else (at[seen], low[seen], high[seen])
    if item.squares and len(at) <= _CROWD:
        low, high = np.maximum(low, -20 * length), np.minimum(high, 20 * length)
        return [Boxes(np.where(at > width / 2, at - (high - low), at), low, high - low, item.style)]
    low, high = np.maximum(low, -_CAP), np.minimum(high, length + _CAP)
    if len(at) > _CROWD:
        return [Bars(*_merged(at, low, high, width, length), item.style, item.upright)]
    if item.style.dash and len(at) <= _MOST_CAPPED:
        on, off = np.multiply(item.style.dash[:2], item.style.size)
        which, step = np.nonzero(np.arange(0, length + _CAP, on + off) < (high - low)[:, None])
        low = low[which] + step * (on + off)
        return [Bars(at[which], low, np.minimum(low + on, high[which]), item.style, item.upright)]
    bars: list[Placed] = [Bars(at, low, high, item.style, item.upright)]
    if item.caps and len(at) <= _MOST_CAPPED:
        middles, ends = np.tile(at, 2), np.concatenate([low, high])
        bars.append(
            Bars(ends, middles - item.caps, middles + item.caps, item.style, not item.upright)
        )
    return bars


def _merged(
    at: Floats, low: Floats, high: Floats, width: float, length: float
) -> tuple[Floats, Floats, Floats]:
    """Merge the bars that overlap in each column of pixels, and return (at, low, high) for them."""
    rows = int(length) + 2 * _CAP + 2
    size = rows * (int(width) + 1)
    origins = at.astype(np.int32) * rows + _CAP
    reach = np.zeros(size, np.int32)
    np.maximum.at(reach, origins + low.astype(np.int32), origins + high.astype(np.int32) + 1)
    starts = np.flatnonzero(reach > 0)
    ends = np.maximum.accumulate(reach[starts])
    first = np.append(True, starts[1:] > ends[:-1])
    starts, ends = starts[first], ends[np.append(first[1:], True)]
    return starts // rows + 0.5, starts % rows - float(_CAP), ends % rows - float(_CAP)


def _curve(item: Curve, x: Floats, y: Floats, width: float, height: float) -> Curve:
    """Cut the curve just outside the view: painters crawl along a line a million pixels long."""
    if len(x) and np.abs(x - width / 2).max() < width and np.abs(y - height / 2).max() < height:
        return replace(item, x=x, y=y)
    drawn = np.isfinite(x + y)
    x, y = (v[drawn] if item.filled else np.where(drawn, v, np.nan) for v in (x, y))
    y, x = _within(y, x, -20, height + 20)
    x, y = _within(x, y, -20, width + 20)
    return replace(item, x=x, y=y)


def _within(values: Floats, others: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    for edge in (low, high):
        before = np.flatnonzero(np.sign(values[:-1] - edge) * np.sign(values[1:] - edge) < 0)
        if len(before):
            share = (edge - values[before]) / (values[before + 1] - values[before])
            crossing = others[before] + share * (others[before + 1] - others[before])
            values = np.insert(values, before + 1, edge)
            others = np.insert(others, before + 1, crossing)
    return np.clip(values, low, high), others


def thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Thin a long line to its ends and the highest and lowest point of each block of rows."""
    size = len(x) // _CROWD
    if size < 4:
        return x, y
    blocks = y[: (len(y) - 3) // size * size].reshape(-1, size)
    starts = size * np.arange(len(blocks))
    extremes = starts + blocks.argmin(axis=1), starts + blocks.argmax(axis=1)
    rows = np.unique(np.concatenate([[0], *extremes, np.arange(blocks.size - 1, len(y))]))
    return x[rows], y[rows]
