"""A column's cells as numbers."""

from collections.abc import Mapping

from msgspec import Struct

from slopewise.maths.arrays import Floats


class Values(Struct, frozen=True, eq=False):
    numbers: Floats
    spreads: Floats
    unit: str
    refused: Mapping[int, str] = {}
    """Why the cells with this suffix code cannot be used."""
    note: str = ""
    """What was assumed, to follow the column's name."""
    advice: str = ""
    """What to do if that is wrong."""
