"""A panel's primitives in pixels: clipped to the view, and thinned where they pile up.

Thinning goes by occupied pixel and never by stride, so every outlier is still drawn.
"""

from collections.abc import Iterator

import numpy as np

from slopewise.maths.arrays import Floats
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
    """Each item, with x to the right and y upwards from the lower left corner."""

    def right(values: Floats) -> Floats:
        return panel.x.place(values) * width

    def up(values: Floats) -> Floats:
        return panel.y.place(values) * height

    for item in panel.items:
        with np.errstate(all="ignore"):
            placed: list[Placed]
            if isinstance(item, Markers):
                placed = [_markers(item, right(item.x), up(item.y), width, height)]
            elif isinstance(item, Curve):
                placed = [_curve(item, right(item.x), up(item.y), width, height)]
            elif item.upright:
                placed = _bars(item, right(item.at), up(item.start), up(item.end), width, height)
            else:
                placed = _bars(item, up(item.at), right(item.start), right(item.end), height, width)
        yield from placed


def _markers(item: Markers, x: Floats, y: Floats, width: float, height: float) -> Markers:
    seen = (x >= 0) & (x <= width) & (y >= 0) & (y <= height)
    x, y = (x, y) if seen.all() else (x[seen], y[seen])
    if len(x) > _CROWD:
        rows = int(height / _CELL) + 1
        owners = np.full(rows * (int(width / _CELL) + 1), -1, np.int32)
        cells = (x / _CELL).astype(np.int32) * rows + (y / _CELL).astype(np.int32)
        owners[cells] = np.arange(len(x), dtype=np.int32)
        x, y = x[owners[owners >= 0]], y[owners[owners >= 0]]
    return replace(item, x=x, y=y)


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
    """The union of the bars in each column of pixels."""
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
    """Points to be joined, less those that are not the highest or lowest of their neighbours."""
    size = len(x) // _CROWD
    if size < 4:
        return x, y
    blocks = y[: (len(y) - 3) // size * size].reshape(-1, size)
    starts = size * np.arange(len(blocks))
    extremes = starts + blocks.argmin(axis=1), starts + blocks.argmax(axis=1)
    rows = np.unique(np.concatenate([[0], *extremes, np.arange(blocks.size - 1, len(y))]))
    return x[rows], y[rows]
