"""Following runs and sets of repeats through an edit, so that each keeps its id.

A group is known by its label. But when only labels are edited, it is known by its rows: so a run
keeps its range and its setting when b is corrected to B, at once or one cell at a time.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from slopewise.document.cells.groups import Groups
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import Group, Grouping
from slopewise.document.names.naming import free_name
from slopewise.structs import replace


def regrouped(
    grouping: Grouping,
    now: Groups,
    labels: Sequence[str],
    *,
    earlier: Groups | None,
    in_use: Callable[[], Collection[int]],
    new_ids: Iterator[int],
) -> Grouping:
    """Return `grouping` with a group for each of the keys and `labels` that the rows hold `now`.

    `earlier` has the rows' keys before the edit, if that changed no more than one column. A
    group that has no rows left is kept if its id is among those `in_use`.
    """
    old = list(grouping.groups)
    if earlier is None:
        old = [_settled(group) for group in old]
    found = {group.key: group for group in old if group.key in now.rows}
    if earlier is not None and earlier is not now:
        old = [_with_rows_noted(group, earlier, now) for group in old]
        found = _by_their_rows(old, earlier, now, in_use)
    groups = []
    for key, label in zip(now.keys, labels, strict=True):
        group = found.get(key)
        if not group:
            group = Group(next(new_ids), key, label, split_from=_parent(key, old, earlier, now))
        elif (group.key, group.label, group.is_present) != (key, label, True):
            group = Group(group.id, key, label, rows_before=group.rows_before)
        if _key_of_rows_before(group, now) == key:
            group = replace(group, rows_before=Rows())
        groups.append(group)
    present = {group.id for group in groups}
    for group in (group for group in old if group.id not in present):
        if group.key not in now.rows:
            if group.last_rows or group.rows_before or group.id in in_use():
                groups.append(replace(group, is_present=False))
        elif group.rows_before:  # another run has its label, and it has yet to get its new one
            label = free_name(f"{group.label} before", [one.label for one in (*old, *groups)])
            groups.append(Group(group.id, label, label, False, rows_before=group.rows_before))
    return replace(grouping, groups=tuple(groups))


def _settled(group: Group) -> Group:
    """After any other edit, a change of label is no longer under way."""
    if group.last_rows or group.split_from or group.rows_before:
        return Group(group.id, group.key, group.label, group.is_present)
    return group


def _with_rows_noted(group: Group, earlier: Groups, now: Groups) -> Group:
    """Note which rows a group had, if this edit has changed them."""
    rows = earlier.rows.get(group.key)
    if rows is None or np.array_equal(rows, now.rows.get(group.key, ())):
        return group
    had = Rows.where(earlier.codes == earlier.keys.index(group.key))
    if not group.rows_before and not group.split_from:
        group = replace(group, rows_before=had)
    return group if group.key in now.rows else replace(group, last_rows=had)


def _key_of_rows_before(group: Group, now: Groups) -> str:
    """The key that the rows which a group had before all have now, if no other row has it."""
    if not group.rows_before:
        return ""
    rows = np.flatnonzero(group.rows_before.mask(len(now.codes)))
    key = _key_at(now, int(rows[0])) if len(rows) else ""
    return key if key and np.array_equal(rows, now.rows[key]) else ""


def _by_their_rows(
    old: Sequence[Group], earlier: Groups, now: Groups, in_use: Callable[[], Collection[int]]
) -> dict[str, Group]:
    """The old group that each key stands for now, if there is one."""
    found: dict[str, Group] = {}
    for group in old:  # the rows that it began with, and no others, have one label
        if key_now := _key_of_rows_before(group, now):
            found[key_now] = group
    placed = {group.id for group in found.values()}
    for group in (one for one in old if one.id not in placed):  # so have its latest rows
        rows = earlier.rows.get(group.key)
        key = None if rows is None else _key_at(now, int(rows[0]))
        if rows is not None and key and np.array_equal(rows, now.rows[key]):
            found.setdefault(key, group)
    placed = {group.id for group in found.values()}
    for group in old:  # its label is still there
        if group.id not in placed and group.key in now.rows:
            found.setdefault(group.key, group)
    for group in old:  # its last rows have a label that is new, or that came from it
        if group.id in placed or group.key in now.rows or not group.last_rows:
            continue
        rows = np.flatnonzero(group.last_rows.mask(len(now.codes)) & (now.codes >= 0))
        if len(rows) and (key := _key_at(now, int(rows[0]))):
            heir = found.get(key)
            if not heir or (heir.split_from == group.id and heir.id not in in_use()):
                found[key] = group
    return found


def _parent(key: str, old: Sequence[Group], earlier: Groups | None, now: Groups) -> int:
    """The id of the group that the first row with this new key was in, or 0."""
    if earlier is None:
        return 0
    was = _key_at(earlier, int(now.rows[key][0]))
    return next((group.id for group in old if group.key == was), 0)


def _key_at(groups: Groups, row: int) -> str:
    """The key of a row's group, or nothing if it has no label."""
    return groups.keys[groups.codes[row]] if groups.codes[row] >= 0 else ""
