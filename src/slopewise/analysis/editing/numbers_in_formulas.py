"""Giving a number in a formula its unit, when an edit converts what it took that from.

In t < 90, t - 30 and y_at(90), the number is in the unit of t. If t goes from s to min, they
become t < 90[s], t - 30[s] and y_at(90[s]).
"""

from contextlib import suppress

import numpy as np

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.editing.conversions import conversion
from slopewise.document.model.document import Document
from slopewise.document.names.formulas import FormulaPlace, formulas_in, with_formula
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.functions import COMPARISONS, FROM_A_FIT, ROW
from slopewise.maths.formulas.tree import Call, Tree, calls, labelled, names_in
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.structs import replace

_ALIKE = ("+", "-", "meets", *COMPARISONS)
"""The first two arguments of each of these are in one unit."""


def with_numbers_in_formulas_kept(old: Analysis, new: Analysis, document: Document) -> Document:
    """Return `document` with the old unit written after bare numbers in its formulas.

    If t went from s in `old` to min in `new`, t < 90 becomes t < 90[s]. `document` is that of
    `new`, except for its amounts.
    """
    before = formulas_in(old.document)
    for place, text in formulas_in(new.document).items():
        if before.get(place) != text:
            continue
        scopes = _scope_at(old, place), _scope_at(new, place)
        if scopes[0] and scopes[1] and scopes[0] != scopes[1]:
            names = [*scopes[1].columns, *scopes[1].numbers, ROW]
            with suppress(Problem):
                tree = formula.parse(text, names, free=place.kind == "model")
                if (kept := _kept(tree, scopes[0], scopes[1])) != tree:
                    document = with_formula(document, place, formula.written(kept))
    return document


def _scope_at(analysis: Analysis, place: FormulaPlace) -> Scope | None:
    document = analysis.document
    if place.kind == "model":
        series = document.find_series(place.owner)
        variables = analysis.tables[series.table]
        xs = [variables[column_id] for column_id in series.x]
        return replace(variables.scope, columns={"x": xs[0], **{x.name: x for x in xs}})
    if place.kind == "uncertainty":
        return analysis.tables[document.table_of(place.owner).id].scope
    return analysis.scopes.get(place)


def _kept(tree: Tree, old: Scope, new: Scope) -> Tree:
    if not isinstance(tree, Call):
        return tree
    arguments = [_kept(argument, old, new) for argument in tree.arguments]
    for position in range(2) if tree.function in _ALIKE else ():
        if _is_plain(tree.arguments[position], old):
            before, after = (_worked_out(tree.arguments[1 - position], s) for s in (old, new))
            change = before and after and conversion(before[0], after[0], before[1], after[1])
            if change:
                arguments[position] = labelled(arguments[position], change.old_unit)
    if (
        tree.function in FROM_A_FIT
        and old.curve
        and new.curve
        and _is_plain(tree.arguments[0], old)
    ):
        axis = 1 if tree.function == "x_at" else 0
        values = [(curve.x, curve.y)[axis] for curve in (old.curve, new.curve)]
        if change := conversion(old.curve.axes[axis], new.curve.axes[axis], *values):
            arguments[0] = labelled(arguments[0], change.old_unit)
    return replace(tree, arguments=tuple(arguments))


def _is_plain(tree: Tree, scope: Scope) -> bool:
    """Whether it is a number with no unit, other than 0, which is the same in any."""
    if isinstance(tree, Call) and (tree.function == "text" or calls(tree, "in")):
        return False
    found = _worked_out(tree, scope)
    return found is not None and not found[0].unit and bool(np.any(found[1]))


def _worked_out(tree: Tree, scope: Scope) -> tuple[UnitInfo, Floats] | None:
    if not set(names_in(tree)) <= {*scope.columns, *scope.numbers, ROW}:
        return None  # it holds a parameter of a model, which takes any unit
    try:
        unit_info = scope.interpreter().unit_info(tree)
        return unit_info, floats(scope.evaluate(unit_info.tree).value)
    except Problem:
        return None
