"""Array types shared by every layer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Numbers = NDArray[Any]
"""Floats, or Decimals where the digits that were typed matter."""

_BLOCK = 50_000


def floats(numbers: Any) -> Floats:
    return np.asarray(numbers, dtype=np.float64)


def round_off(value: float) -> float:
    """0.5 for 0.49999999999999994: without the dust that floating point leaves."""
    return float(f"{value:.14g}")


def rows_of(mask: Mask) -> Indexes:
    return _every_row(len(mask)) if mask.all() else np.flatnonzero(mask)


@lru_cache(maxsize=1)
def _every_row(count: int) -> Indexes:
    return np.arange(count)


def picked(values: Numbers, rows: Indexes) -> Numbers:
    """`rows` rise. If they are all the rows, nothing is copied."""
    return values if len(rows) == len(values) else values[rows]


def stacked(arrays: Sequence[Numbers]) -> Numbers:
    """As the rows of one array. A single one is not copied."""
    return arrays[0][None] if len(arrays) == 1 else np.array(arrays)


def blocks(count: int) -> Iterator[slice]:
    """Of so many rows. Arithmetic on one at a time stays in the processor's cache."""
    return (slice(start, min(count, start + _BLOCK)) for start in range(0, count, _BLOCK))
