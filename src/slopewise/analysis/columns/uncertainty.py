"""A column's uncertainties: from its formula, from its cells, or from its rule."""

from typing import Any, Literal

import numpy as np

from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.columns.units import as_unit_of
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.quantities.quantity import own_parts, quoted_parts
from slopewise.document.cells import numbers
from slopewise.document.model.rows import Rows
from slopewise.document.model.uncertainty_rules import amounts_in, is_counts
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.conversion import in_unit
from slopewise.maths.formulas.tree import call, names_by_row
from slopewise.maths.uncertainty.row_covariance import Mixed
from slopewise.maths.uncertainty.uncertain import Source, combine
from slopewise.structs import replace


def with_uncertainty(variable: Variable, scope: Scope) -> Variable:
    column, calculation = variable.column, variable.calculation
    spreads = scope.per_row(np.nan) if column.is_calculated else column.values.spreads
    given, problem = ~np.isnan(spreads), variable.problem
    parts: dict[Source, Any] = dict(variable.parts)
    try:
        if calculation:
            parts = dict(scope.evaluate(calculation.tree, variable.fits).parts)
        if column.uncertainty and not problem:
            parts = {s: part for s, part in parts.items() if s.kind == "constant"}
            with np.errstate(invalid="ignore"):
                rule, kind = _rule(variable, scope)
                negative = Rows.where((variable.numbers if kind == "counts" else rule) < 0)
            if negative:
                what = "A count" if kind == "counts" else "An uncertainty"
                problem = Problem(f"{what} cannot be negative, as in {negative.in_words()}.")
            rule = np.where((rule >= 0) & (rule < 1e150), rule, np.nan)
            source = Source(column.name, "reading" if given.any() else kind)
            parts[source] = np.where(given, spreads, rule)
        elif given.any():
            parts[Source(column.name, "reading")] = spreads
    except Problem as error:
        problem = error.to_keep()
    exact = {s: p if isinstance(p, Mixed) else scope.per_row(p) for s, p in parts.items()}
    return replace(variable, parts=_sizes(exact, variable), exact_parts=exact, problem=problem)


def _sizes(parts: dict[Source, Any], variable: Variable) -> dict[Source, Floats]:
    """As one array each, which is what bars and weights are made of."""
    sizes = {}
    for source, part in parts.items():
        if isinstance(part, Mixed):
            sizes[source._replace(kind="shared")] = part.size(linear=variable.linear)
        elif source.kind != "fit":
            sizes[source] = part
    for key, scatter in variable.scatters.items():
        if own := own_parts(parts, key):
            quoted = quoted_parts(own, scatter).values()
            sizes[Source("fit", "shared", of_fit=key)] = combine(quoted) * (
                np.nan if scatter.scale is None else 1
            )
    return sizes


def _rule(variable: Variable, scope: Scope) -> tuple[Floats, Literal["reading", "counts", "share"]]:
    """The uncertainties that a column's rule gives, and whether they follow the reading."""
    text, names = variable.column.uncertainty.strip().lstrip("±"), scope.names
    if is_counts(text) and (text == "√N" or "N" not in names):
        return np.sqrt(variable.numbers), "counts"
    if amounts := amounts_in(text):
        total = scope.per_row(sum(_amount(variable, amount) for amount in amounts))
        return total, "share" if any(a.suffix == "%" for a in amounts) else "reading"
    tree, unit = formula.parse(text, names), variable.meaning.unit
    rule = scope.interpreter().meaning(tree).as_temperature(difference=True)
    if rule.unit and unit and rule.unit.factor_to(unit):
        rule = in_unit(rule, unit)
    elif rule.unit and unit and isinstance(tree, str):
        raise Problem(f"An uncertainty in {rule.unit} does not suit {variable.name}.")
    values = scope.per_row(scope.evaluate(rule.tree).value)
    if tree == call("sqrt", variable.name):
        return values, "counts"
    return values, "share" if variable.name in names_by_row(tree) else "reading"


def _amount(variable: Variable, amount: numbers.Reading) -> Floats | float:
    """One term of an uncertainty, such as 2%, 0.01, 5 mV or 2 digits, in the column's unit."""
    size, suffix = float(amount.number), amount.suffix
    if size < 0:
        raise Problem("An uncertainty cannot be negative.")
    if suffix == "%":
        return size * np.abs(variable.numbers) / 100
    if suffix in ("digit", "digits", "dgt") and not variable.column.is_calculated:
        return size * variable.column.resolution
    factor = as_unit_of(variable.meaning, suffix).factor_to(variable.meaning.unit)
    if factor is None:
        raise Problem(f"An uncertainty in {suffix} does not suit {variable.name}.")
    return size * factor
