"""A table that is split by a column. Each group is worked out as a table of its own."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.run_rows import Part
from slopewise.analysis.columns.scope import WholeTable
from slopewise.analysis.columns.variable import Variable, broken
from slopewise.analysis.columns.whole_table import Given, Variables
from slopewise.analysis.from_fits import FromFits, are_same
from slopewise.analysis.shared import Shared
from slopewise.document.model.column import Column, Supplied
from slopewise.document.model.document import MOST_RUNS, Table
from slopewise.document.names import references
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes
from slopewise.maths.formulas.formula import functions_in, mentions, mentions_summed_up
from slopewise.maths.formulas.functions import ROW, RUNNING
from slopewise.maths.uncertainty.uncertain import Source
from slopewise.structs import replace


class SplitTable(Struct, frozen=True, eq=False):
    whole: Variables
    """As the student sees it, with each group's values in its rows."""
    ungrouped: Variables
    """Only the columns that are the same with or without groups."""
    groups: Mapping[str, Variables]


def split_table(
    table: Table,
    shared: Shared,
    given: Given,
    fits_for: Callable[[str], Mapping[int, FromFits]],
    earlier: SplitTable | None,
    *,
    looks_at_all_groups: bool,
) -> SplitTable:
    """`fits_for` gives what the columns take from fits, in the group with a key."""
    by = next(column for column in table.columns if column.id == table.split_by)
    rows_by_key = by.measured.groups.rows if len(by.measured.groups.keys) <= MOST_RUNS else {}
    varying, old = _vary_by_group(table, shared), earlier and earlier.ungrouped
    same_source = bool(old and old.table is table and are_same(old.given.basis, given.basis))
    lacking = Problem("That is worked out within each group, so it has no value across them.")
    supplied = {**given.supplied, **{c.id: broken(c, table.row_count, lacking) for c in varying}}
    own = (
        old.given
        if old and same_source and old.shared == shared
        else Given(supplied, basis=given.basis)
    )
    ungrouped = Variables.reusing(old or None, table, shared, Part(table.id), own)
    whole = WholeTable(ungrouped.scope, by.name) if looks_at_all_groups else None
    groups = {}
    for key, rows in rows_by_key.items():
        was = earlier.groups.get(key) if earlier else None
        if was and same_source:
            part, sliced, taken = was.part, was.table, was.given.supplied
        else:
            part = Part(table.id, key, _label(by, int(rows[0])), rows)
            untouched = (
                _untouched(table, old.table) if old and was and part.is_like(was.part) else set()
            )
            sliced = _sliced(table, rows, was.table if was else None, untouched)
            taken = {
                c.id: given.supplied[c.id].take(rows, c)
                for c in sliced.columns
                if c.id in given.supplied
            }
        groups[key] = Variables.reusing(
            was, sliced, shared, part, Given(taken, fits_for(key), whole)
        )
    if earlier and ungrouped is old and are_same([*groups.values()], [*earlier.groups.values()]):
        return earlier
    if not varying:
        return SplitTable(ungrouped, ungrouped, groups)
    stitched = {column.id: _stitched(column, table, groups) for column in varying}
    together = Given({**given.supplied, **stitched}, basis=given.basis)
    return SplitTable(
        Variables(table, shared, Part(table.id), together, ungrouped), ungrouped, groups
    )


def _vary_by_group(table: Table, shared: Shared) -> list[Column]:
    """The calculated columns that use other rows or a fit, however indirectly."""
    numbered = {ROW} - {*table.names, *shared.values}
    direct = {
        column.id
        for column in table.columns
        if column.fit_used is not None
        or mentions(column.formula, numbered)
        or mentions_summed_up(column.formula, table.names)
        or functions_in(column.formula) & RUNNING.keys()
    }
    calculated = (column for column in table.columns if direct and column.formula)
    return [c for c in calculated if direct & references.columns_needed(table, [c.id])]


def _label(column: Column, row: int) -> str:
    text = column.cells.text_at(row)
    if np.isnan(column.values.numbers[row]):
        return text
    unit = "" if column.cells.codes[row] else column.values.unit
    return f"{column.name} = {text} {unit}".strip()


def _untouched(table: Table, old: Table) -> set[int]:
    return {column.id for column in table.columns if any(column is was for was in old.columns)}


def _sliced(table: Table, rows: Indexes, old: Table | None, untouched: set[int]) -> Table:
    """What is as it was in `old` is the same object, so that its fit is not made again."""
    before = {column.id: column for column in old.columns} if old else {}
    columns = []
    for column in table.columns:
        if column.id in untouched:
            columns.append(before[column.id])
            continue
        if not column.is_calculated:
            cells, content = column.measured.take(rows), column.content
            column = replace(
                column,
                content=replace(content, copy=cells) if isinstance(content, Supplied) else cells,
            )
        columns.append(before[column.id] if before.get(column.id) == column else column)
    if derivation := table.derivation:
        derivation = replace(derivation, keys=tuple(derivation.keys[row] for row in rows))
    new = replace(table, columns=tuple(columns), split_by=None, derivation=derivation)
    return old if old and are_same(old.columns, columns) and old.derivation == derivation else new


def _stitched(column: Column, table: Table, groups: Mapping[str, Variables]) -> Variable:
    """A group in which it cannot be calculated is left empty."""
    count = table.row_count
    pieces = [(one.part.rows, one[column.id]) for one in groups.values()]
    sound = [(rows, variable) for rows, variable in pieces if not variable.is_broken]
    if not sound:
        problem = next((variable.problem for _, variable in pieces), None)
        return broken(column, count, problem or Problem(f"It needs 1 to {MOST_RUNS} groups."))
    numbers, beyond = np.full(count, np.nan), np.zeros(count, bool)
    parts: dict[Source, Floats] = {}
    for rows, variable in sound:
        numbers[rows] = variable.numbers
        if variable.extrapolated is not None:
            beyond[rows] = variable.extrapolated
        for source, part in variable.parts.items():
            alike = source._replace(makeup=None, dof=math.inf, of_fit="")
            if alike not in parts:
                parts[alike] = np.zeros(count)
            parts[alike][rows] = part
    first = sound[0][1]
    inputs = tuple(c for c in table.columns if any(c.id == own.id for own in first.inputs))
    return replace(
        first, numbers=numbers, inputs=inputs, parts=parts, exact_parts=None, extrapolated=beyond
    )
