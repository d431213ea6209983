"""The array types that every layer shares, and helpers that avoid copying long arrays."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Numbers = NDArray[Any]
"""An array of floats, or of Decimals where the digits that were typed matter."""

_BLOCK = 50_000


def floats(numbers: Any) -> Floats:
    return np.asarray(numbers, dtype=np.float64)


def round_off(value: float) -> float:
    """Round to 14 significant digits, so that 0.49999999999999994 becomes 0.5."""
    return float(f"{value:.14g}")


def rows_of(mask: Mask) -> Indexes:
    """Return the indexes at which `mask` is true. The array may be shared, so never change it."""
    return _every_row(len(mask)) if mask.all() else np.flatnonzero(mask)


@lru_cache(maxsize=1)
def _every_row(count: int) -> Indexes:
    return np.arange(count)


def picked(values: Numbers, rows: Indexes) -> Numbers:
    """Return `values[rows]` for strictly rising `rows`, without a copy if they are all the rows."""
    return values if len(rows) == len(values) else values[rows]


def stacked(arrays: Sequence[Numbers]) -> Numbers:
    """Stack k arrays of length n into one of shape (k, n). A single array is not copied."""
    return arrays[0][None] if len(arrays) == 1 else np.array(arrays)


def blocks(count: int) -> Iterator[slice]:
    """Cut `count` rows into slices that are short enough to stay in the processor's cache."""
    return (slice(start, min(count, start + _BLOCK)) for start in range(0, count, _BLOCK))
