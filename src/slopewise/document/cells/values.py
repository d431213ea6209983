"""A column's cells as numbers."""

from collections.abc import Mapping

from msgspec import Struct

from slopewise.maths.arrays import Floats


class Values(Struct, frozen=True, eq=False):
    """Each row's number and typed uncertainty, both in `unit`, with NaN where there is none."""

    numbers: Floats
    spreads: Floats
    unit: str
    refused: Mapping[int, str] = {}
    """The reason why cells cannot be used, by the code of their suffix."""
    note: str = ""
    """What was assumed, in words that follow the column's name: "has k read as thousands"."""
    advice: str = ""
    """A sentence on what to do if the assumption in `note` is wrong."""
