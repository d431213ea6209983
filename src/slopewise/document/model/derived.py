"""Which rows of its source make each row of a derived table."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from slopewise.document.cells.groups import Groups
from slopewise.document.model.column import Column
from slopewise.document.model.document import Derivation, Document
from slopewise.maths.arrays import Indexes, Mask


def source_groups(document: Document, derivation: Derivation) -> Groups | None:
    """The rows of the source that each row is made of, unless it is made of whole columns."""
    series = document.find_series(derivation.series)
    by = derivation.repeats_by
    if not by and series.split and (split_by := document.table(series.table).split_by) is not None:
        by = (split_by,)
    every = [document.column(column_id).measured.groups for column_id in by]
    return reduce(Groups.within, every) if every else None


def is_alike_within(column: Column, groups: Groups) -> Mask:
    """For each group, whether its rows hold one value of this column. Empty cells don't count."""
    own, known = column.measured.groups.codes, (groups.codes >= 0) & column.cells.filled
    lowest, highest = np.full(len(groups.keys), len(own)), np.full(len(groups.keys), -1)
    np.minimum.at(lowest, groups.codes[known], own[known])
    np.maximum.at(highest, groups.codes[known], own[known])
    return np.asarray(lowest == highest)


def carried_rows(column: Column, groups: Groups, keys: Sequence[str]) -> Indexes:
    """The row that gives each of these groups its one value, or −1 if it has not just one."""
    rows = np.flatnonzero((groups.codes >= 0) & column.cells.filled)[::-1]
    first = np.full(len(groups.keys), -1)
    first[groups.codes[rows]] = rows
    found = np.where(is_alike_within(column, groups), first, -1)
    by_key = dict(zip(groups.keys, found.tolist(), strict=True))
    return np.array([by_key.get(key, -1) for key in keys], np.intp)
