"""The rows of a column, gathered by the label or setting that they hold."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from slopewise.document.cells.cells import Cells
from slopewise.maths.arrays import Floats, Indexes


class Groups(Struct, frozen=True, eq=False, dict=True):
    """In the order of first appearance."""

    keys: tuple[str, ...]
    """The same for 0.5 and 0.50, and for Control and control."""
    codes: Indexes
    """Each row's place in `keys`, or −1 if its cell is empty."""

    @staticmethod
    def of(cells: Cells, values: Floats) -> "Groups":
        """Only the first row of each stretch of equal cells is looked at."""
        if not len(cells):
            return Groups((), np.zeros(0, np.intp))
        starts = np.flatnonzero(np.append(True, cells.text[1:] != cells.text[:-1]))
        places: dict[str, int] = {}
        keys = map(_key, cells.text[starts].tolist(), values[starts].tolist())
        codes = [places.setdefault(key, len(places)) if key else -1 for key in keys]
        return Groups(tuple(places), np.repeat(codes, np.diff(starts, append=len(cells))))

    def within(self, other: "Groups") -> "Groups":
        """Of the rows that are alike in both."""
        both = np.where(
            np.minimum(self.codes, other.codes) < 0, -1, self.codes * len(other.keys) + other.codes
        )
        pairs = [pair for pair in dict.fromkeys(both.tolist()) if pair >= 0]
        places = {pair: place for place, pair in enumerate(pairs)} | {-1: -1}
        keys = (
            f"{self.keys[a]}\t{other.keys[b]}"
            for a, b in (divmod(p, len(other.keys)) for p in pairs)
        )
        return Groups(tuple(keys), np.array([places[pair] for pair in both.tolist()], np.intp))

    @cached_property
    def rows(self) -> dict[str, Indexes]:
        order = np.argsort(self.codes, kind="stable")
        starts = np.searchsorted(self.codes[order], np.arange(len(self.keys)))
        return dict(zip(self.keys, np.split(order, starts)[1:], strict=True))

    @cached_property
    def first_rows(self) -> Indexes:
        return np.array([rows[0] for rows in self.rows.values()], np.intp)


def _key(text: str, value: float) -> str:
    if value == value:
        return f"{value + 0.0:.14g}"
    return " ".join(text.casefold().split()) if len(text) > 1 else text
