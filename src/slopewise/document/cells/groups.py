"""The rows of a column, gathered by the label or setting that they hold."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from slopewise.document.cells.cells import Cells
from slopewise.maths.arrays import Floats, Indexes


class Groups(Struct, frozen=True, eq=False, dict=True):
    """The groups of rows that hold the same label, in the order of first appearance."""

    keys: tuple[str, ...]
    """Each group's key, which is the same for 0.5 and 0.50, and for Control and control."""
    codes: Indexes
    """Each row's place in `keys`, or −1 if its cell is empty."""

    @staticmethod
    def of(cells: Cells, values: Floats) -> "Groups":
        """Group the rows by their `values`, or by the text of the cell where the value is NaN."""
        if not len(cells):
            return Groups((), np.zeros(0, np.intp))
        # Only the first row of each stretch of equal cells needs to be looked at.
        starts = np.flatnonzero(np.append(True, cells.text[1:] != cells.text[:-1]))
        places: dict[str, int] = {}
        keys = map(_key, cells.text[starts].tolist(), values[starts].tolist())
        codes = [places.setdefault(key, len(places)) if key else -1 for key in keys]
        return Groups(tuple(places), np.repeat(codes, np.diff(starts, append=len(cells))))

    def within(self, other: "Groups") -> "Groups":
        """Return the finer groups of rows that are alike both in these groups and in `other`."""
        both = np.where(
            np.minimum(self.codes, other.codes) < 0, -1, self.codes * len(other.keys) + other.codes
        )
        pairs = [pair for pair in dict.fromkeys(both.tolist()) if pair >= 0]
        places = {pair: place for place, pair in enumerate(pairs)} | {-1: -1}
        keys = []
        for pair in pairs:
            own_code, other_code = divmod(pair, len(other.keys))
            keys.append(f"{self.keys[own_code]}\t{other.keys[other_code]}")
        return Groups(tuple(keys), np.array([places[pair] for pair in both.tolist()], np.intp))

    @cached_property
    def rows(self) -> dict[str, Indexes]:
        """The rows of each group, by its key."""
        order = np.argsort(self.codes, kind="stable")
        starts = np.searchsorted(self.codes[order], np.arange(len(self.keys)))
        return dict(zip(self.keys, np.split(order, starts)[1:], strict=True))

    @cached_property
    def first_rows(self) -> Indexes:
        """The first row of each group, in the order of `keys`."""
        return np.array([rows[0] for rows in self.rows.values()], np.intp)


def _key(text: str, value: float) -> str:
    if value == value:
        return f"{value + 0.0:.14g}"
    return " ".join(text.casefold().split()) if len(text) > 1 else text
