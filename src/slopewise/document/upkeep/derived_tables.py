"""Keeping each table's runs, and each derived table's rows and columns, in step with an edit."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import count
from typing import assert_never

import numpy as np

from slopewise.document.cells.groups import Groups
from slopewise.document.model.column import Column, FitValue, Gathered
from slopewise.document.model.derived import groups_in, with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.runs import MOST_RUNS, NO_RUN, Grouping
from slopewise.document.model.table import Entered, FitsOf, MeansOf, RunsOf, Table
from slopewise.document.names.namespace import fitted_names
from slopewise.document.names.naming import free_name
from slopewise.document.names.needs import columns_in_use, columns_needed
from slopewise.document.upkeep.moving_rows import rearranged
from slopewise.document.upkeep.regrouping import regrouped
from slopewise.maths.arrays import Mask
from slopewise.structs import replace

MOST_SETS = 10_000
"""The largest number of sets of repeats in a table of means."""


def sync_rows(before: Document | None, after: Document) -> Document:
    """Return `after` with the runs and sets that its cells make, and a derived row for each.

    A row whose run has gone stays for as long as it is left out or has something typed in it.
    `before` is the document before the edit, or None for one that has just been opened.
    """
    if not any(table.is_derived or table.split for table in after.tables):
        return after
    earlier = before if before and _edits_one_column(before, after) else None
    for table in after.tables:
        if table.column_sets:
            after = _with_runs_counted(after, table)
    for table_id in [table.id for table in after.tables]:
        table = after.table(table_id)
        match table.origin:
            case Entered() | RunsOf():
                pass
            case FitsOf():
                after = _with_row_for_each_fit(after, table, table.origin)
            case MeansOf():
                sets = _regrouped(earlier, after, table.origin.sets, MOST_SETS)
                table = replace(table, origin=replace(table.origin, sets=sets))
                rows = [group.id for group in sets.groups if group.is_present]
                after = _with_rows(after.with_table(table), table, rows)
            case _:
                assert_never(table.origin)
        table = after.table(table_id)
        if (
            table.split
            and (split := _regrouped(earlier, after, table.split, MOST_RUNS)) != table.split
        ):
            after = after.with_table(replace(table, split=split))
    return _without_settings_of_lost_runs(after)


def _edits_one_column(before: Document, after: Document) -> bool:
    """Whether no row has moved, and the cells of at most one column have changed."""
    old = {column.id: column for column in before.columns}
    if old.keys() != {column.id for column in after.columns}:
        return False
    entered = [column for column in after.columns if column.is_entered]
    changed = [column for column in entered if column.content is not old[column.id].content]
    return len(changed) < 2 and all(len(c.cells) == len(old[c.id].cells) for c in changed)


def _with_runs_counted(document: Document, table: Table) -> Document:
    counts = {one.id: one.row_count for one in document.tables if not one.is_derived}
    runs = tuple(replace(run, row_count=counts[run.table]) for run in table.column_sets)
    calculated = {column.id for column in document.columns if column.is_calculated}
    from_formulas = {shared for run in runs for shared, own in run.columns if own in calculated}
    columns = []
    for column in table.columns:
        content = Gathered(column.id in from_formulas)
        is_stale = isinstance(column.content, Gathered) and column.content != content
        columns.append(replace(column, content=content) if is_stale else column)
    counted = replace(table, columns=tuple(columns), origin=RunsOf(runs))
    return document if counted == table else document.with_table(counted)


def _regrouped(
    earlier: Document | None, document: Document, grouping: Grouping, most: int
) -> Grouping:
    """With more than `most` labels there are no groups, and the analysis says why."""
    columns = [with_cells(document, column_id) for column_id in grouping.columns]
    now = groups_in(columns)
    if len(now.keys) > most:
        now, earlier = Groups((), np.full(len(now.codes), -1)), None
    then = None
    if earlier and _row_ids(earlier, grouping) == _row_ids(document, grouping):
        then = groups_in([with_cells(earlier, column_id) for column_id in grouping.columns])
    labels = [columns[0].cells.text_at(row) for row in now.first_rows.tolist()]
    return regrouped(
        grouping,
        now,
        labels,
        earlier=then if then and len(then.codes) == len(now.codes) else None,
        in_use=lru_cache(partial(_groups_in_use, document)),
        new_ids=count(document.next_id),
    )


def _row_ids(document: Document, grouping: Grouping) -> Sequence[int]:
    """What stands in each row of a derived table that is grouped. A sort may have changed it."""
    table = document.table_of(grouping.columns[0])
    if isinstance(table.origin, FitsOf | MeansOf):
        return table.origin.rows
    return [run.id for run in table.column_sets]


def _groups_in_use(document: Document) -> set[int]:
    """The ids of the runs and sets that have a range, or a derived row that is worth keeping."""
    found = {settings.run for series in document.series for settings in series.run_settings}
    for table in document.tables:
        if isinstance(table.origin, FitsOf | MeansOf):
            held = _rows_to_keep(document, table)
            found.update(run for run, keep in zip(table.origin.rows, held, strict=True) if keep)
    return found


def _rows_to_keep(document: Document, table: Table) -> Mask:
    """The rows of a derived table that are left out, or in which something is typed."""
    held = np.zeros(table.row_count, bool)
    for column in table.measured:
        held |= column.cells.filled
    for series in document.series_from(table.id):
        held |= series.excluded.mask(table.row_count)
    return held


def _with_row_for_each_fit(document: Document, table: Table, origin: FitsOf) -> Document:
    """A row that has outlived its run is taken over by a new run with the same label."""
    series = document.find_series(origin.series)
    wanted = document.run_labels(series) if series.by_run else {NO_RUN: ""}
    new = {label: run_id for run_id, label in wanted.items() if run_id not in origin.rows}
    labels = dict(origin.labels) | wanted
    rows = tuple(one if one in wanted else new.pop(labels.get(one, ""), one) for one in origin.rows)
    if rows != origin.rows:
        table = replace(table, origin=replace(origin, rows=rows))
        document = document.with_table(table)
    document = _with_rows(document, table, list(wanted))
    table = document.table(table.id)
    assert isinstance(table.origin, FitsOf)
    kept = tuple((run_id, labels.get(run_id, "")) for run_id in sorted(table.origin.rows))
    if kept == table.origin.labels:
        return document
    return document.with_table(replace(table, origin=replace(table.origin, labels=kept)))


def _with_rows(document: Document, table: Table, wanted: Sequence[int]) -> Document:
    """The rows that a derived table has stay in their order, and new ones go below them."""
    assert isinstance(table.origin, FitsOf | MeansOf)
    old, needed = table.origin.rows, set(wanted)
    if needed == set(old):
        return document
    held, known = _rows_to_keep(document, table), set(old)
    staying = [row for row, row_id in enumerate(old) if row_id in needed or held[row]]
    added = [row_id for row_id in wanted if row_id not in known]
    if len(staying) == len(old) and not added:
        return document
    document = rearranged(document, table.id, np.array(staying + [-1] * len(added), np.intp))
    origin = replace(table.origin, rows=(*(old[row] for row in staying), *added))
    return document.with_table(replace(document.table(table.id), origin=origin))


def _without_settings_of_lost_runs(document: Document) -> Document:
    for series in document.series:
        table = document.table(series.table)
        runs = {run.id for run in (table.split.groups if table.split else table.column_sets)}
        kept = tuple(settings for settings in series.run_settings if settings.run in runs)
        if kept != series.run_settings:
            document = document.with_series(replace(series, run_settings=kept))
    return document


def sync_fit_columns(document: Document) -> Document:
    """Return the document with a column in each table of fits for every parameter and result.

    A column whose parameter or result has gone goes too, unless something uses it.
    """
    for table in document.tables:
        if isinstance(table.origin, FitsOf):
            document = _with_fit_columns(document, table, table.origin)
    return document


def _with_fit_columns(document: Document, table: Table, origin: FitsOf) -> Document:
    names = fitted_names(document, document.find_series(origin.series))
    have = {c.content.name: c for c in table.columns if isinstance(c.content, FitValue)}
    lost = {column.id for name, column in have.items() if name not in names}
    if not lost and have.keys() >= set(names):
        return document
    wanted = {column.id for column in table.columns} - lost | columns_in_use(document, table)
    needed = columns_needed(table, wanted, with_bars=True)
    columns = [column for column in table.columns if column.id in needed]
    taken = [constant.name for constant in document.constants]
    for column_id, name in enumerate((n for n in names if n not in have), document.next_id):
        own_name = free_name(name, [*taken, *(column.name for column in columns)])
        columns.append(Column(column_id, own_name, "", FitValue(name)))
    if len(columns) < 2:  # which would be no table
        return document
    return document.with_table(replace(table, columns=tuple(columns)))
