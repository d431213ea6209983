"""Array types shared by every layer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Numbers = NDArray[Any]
"""Floats, or Decimals where the digits that were typed matter."""


def floats(numbers: Any) -> Floats:
    return np.asarray(numbers, dtype=np.float64)


def round_off(value: float) -> float:
    """0.5 for 0.49999999999999994: without the dust that floating point leaves."""
    return float(f"{value:.14g}")
