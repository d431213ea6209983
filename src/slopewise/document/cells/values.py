"""A column's cells as numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from slopewise.maths.arrays import Floats


@dataclass(frozen=True, eq=False)
class Values:
    numbers: Floats
    spreads: Floats
    unit: str
    refused: Mapping[int, str] = field(default_factory=dict)
    """Why the cells with this suffix code cannot be used."""
    note: str = ""
    """What was assumed, to follow the column's name."""
