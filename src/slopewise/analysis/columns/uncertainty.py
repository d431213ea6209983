"""A column's uncertainties: from its formula, from its cells, or from its rule."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.columns.units_of_names import as_unit_of
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.quantities.quantity import quoted_parts
from slopewise.document.cells import numbers
from slopewise.document.model.rows import Rows
from slopewise.document.model.uncertainty_rules import amounts_in
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.formulas.conversion import in_unit
from slopewise.maths.formulas.tree import Tree, call, names_by_row
from slopewise.maths.uncertainty.row_covariance import RowCovariance
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, combine
from slopewise.structs import replace


class UncertaintyRule(Struct, frozen=True):
    """The text that is typed as a column's ±, with all that is needed to evaluate it."""

    text: str
    scope: Scope
    tree: Tree | Problem | None = None
    """The rule's parsed formula, or None for an amount or √N."""
    own_name: str = ""
    """The name by which the rule's formula calls the column itself."""


def with_rule(variable: Variable, rule: UncertaintyRule) -> Variable:
    """Return `variable` with the uncertainties that `rule` gives, in place of its own.

    A ± that is written in a cell comes before the rule, and what constants contribute is kept.
    """
    if variable.is_broken:
        return variable
    column, problem = variable.column, None
    spreads = rule.scope.per_row(np.nan) if column.is_calculated else column.values.spreads
    given = ~np.isnan(spreads)
    parts = {s: part for s, part in variable.number.parts.items() if s.kind == SourceKind.CONSTANT}
    try:
        sizes, kind = _sizes_by(rule, variable)
        if negative := Rows.where((variable.numbers if kind == SourceKind.COUNTS else sizes) < 0):
            what = "A count" if kind == SourceKind.COUNTS else "An uncertainty"
            problem = Problem(f"{what} cannot be negative, as in {negative.in_words()}.")
        problem = problem or _mistyped(rule, np.isnan(sizes) & variable.known & ~given)
        sizes = np.where((sizes >= 0) & (sizes < 1e150), sizes, np.nan)
        source = Source(
            column.name, kind, is_instrument=kind != SourceKind.COUNTS and not rule.scope.columns
        )
        if given.any():
            source = Source(column.name, SourceKind.READING)
        parts[source] = np.where(given, spreads, sizes)
    except Problem as error:
        problem = error.to_keep()

    def remake(name: str, readings: Floats) -> Variable:
        if name == variable.name:
            return with_rule(replace(variable, numbers=readings), rule)
        return with_rule(variable.as_if(name, readings), rule)

    return with_parts(replace(variable, problem=problem, remake=remake), parts)


def _mistyped(rule: UncertaintyRule, lacking: Mask) -> Problem | None:
    """Return a Problem if a row is `lacking` its ± because a cell such as 0.1O cannot be read.

    A cell that is empty, or marked as having no value, is not mistyped.
    """
    for name, used in rule.scope.columns.items():
        if used.column.is_entered:
            cells = used.column.cells
            for row in np.flatnonzero(lacking & ~used.known & cells.filled).tolist():
                if not numbers.is_missing(text := cells.text_at(row)):
                    shown = rule.scope.run.in_table(np.array([row]))[0] + 1
                    return Problem(f"Row {shown} of {name} has “{text}”, which is not a number.")
    return None


def with_parts(variable: Variable, parts: Mapping[Source, Any]) -> Variable:
    """Return `variable` with `parts` as the effects of its sources of uncertainty.

    A part that is a single number is repeated for every row.
    """
    count = len(variable.numbers)
    exact = {
        source: part if isinstance(part, RowCovariance) else np.broadcast_to(floats(part), count)
        for source, part in parts.items()
    }
    return replace(variable, parts=_sizes(exact, variable), exact_parts=exact)


def _sizes(parts: dict[Source, Any], variable: Variable) -> dict[Source, Floats]:
    """As one array each, which is what bars and weights are made of."""
    sizes = {}
    for source, part in parts.items():
        if isinstance(part, RowCovariance):
            sizes[source._replace(kind=SourceKind.SHARED)] = part.size(linear=variable.linear)
        elif source.kind != SourceKind.FIT:
            sizes[source] = part
    for key, scatter in variable.scatters.items():
        if any(source.kind == SourceKind.FIT and source.name == key for source in parts):
            quoted = quoted_parts(parts, key, scatter).values()
            sizes[Source("fit", SourceKind.SHARED, of_fit=key)] = combine(quoted) * (
                1 if scatter.is_known else np.nan
            )
    return sizes


def _sizes_by(rule: UncertaintyRule, variable: Variable) -> tuple[Floats, SourceKind]:
    """The uncertainty that a rule gives each row, and whether that follows the reading."""
    tree, unit = rule.tree, variable.unit_info.unit
    if isinstance(tree, Problem):
        raise tree
    if tree is None:
        if not (amounts := amounts_in(rule.text)):
            return np.sqrt(variable.numbers), SourceKind.COUNTS
        total = rule.scope.per_row(sum(_amount(variable, amount) for amount in amounts))
        return total, SourceKind.SHARE if any(
            a.suffix == "%" for a in amounts
        ) else SourceKind.READING
    scope = replace(rule.scope, columns={**rule.scope.columns, rule.own_name: variable})
    sizes = scope.interpreter().unit_info(tree).as_temperature(difference=True)
    if sizes.unit and unit and sizes.unit.factor_to(unit):
        sizes = in_unit(sizes, unit)
    elif sizes.unit and unit and isinstance(tree, str):
        raise Problem(f"An uncertainty in {sizes.unit} does not suit {variable.name}.")
    values = scope.per_row(scope.evaluate(sizes.tree).value)
    if tree == call("sqrt", rule.own_name):
        return values, SourceKind.COUNTS
    return values, SourceKind.SHARE if rule.own_name in names_by_row(tree) else SourceKind.READING


def _amount(variable: Variable, amount: numbers.Amount) -> Floats | float:
    """One term of an uncertainty, such as 2%, 0.01, 5 mV or 2 digits, in the column's unit."""
    size, suffix = float(amount.number), amount.suffix
    if size < 0:
        raise Problem("An uncertainty cannot be negative.")
    if suffix == "%":
        return size * np.abs(variable.numbers) / 100
    if suffix in ("digit", "digits", "dgt") and not variable.column.is_calculated:
        return size * variable.column.resolution
    factor = as_unit_of(variable.unit_info, suffix).factor_to(variable.unit_info.unit)
    if factor is None:
        raise Problem(f"An uncertainty in {suffix} does not suit {variable.name}.")
    return size * factor
