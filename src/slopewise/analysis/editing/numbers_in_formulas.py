"""Giving a number in a formula its unit, when an edit converts what it took that from.

In t < 90, t - 30 and y_at(90), the number is in the unit of t. If t goes from s to min, they
become t < 90[s], t - 30[s] and y_at(90[s]). Likewise ln(t) becomes ln((t)[s]), and the 0.5 of
the model A*exp(-k*t) + 0.5 gets the unit that y had.
"""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.editing.conversions import Conversion, conversion, conversion_of
from slopewise.document.model.document import Document
from slopewise.document.model.runs import NO_RUN
from slopewise.document.names.formulas import FormulaPlace, formulas_in, with_formula
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.bare_numbers import is_bare
from slopewise.maths.formulas.doubt import Doubt
from slopewise.maths.formulas.functions import COMPARISONS, FROM_A_FIT, LOGARITHMS, ROW
from slopewise.maths.formulas.tree import (
    Call,
    Tree,
    calls,
    constant_value,
    labelled,
    names_in,
)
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
        if before.get(place) == text and not _is_in_doubt(old, place):
            with suppress(Problem):
                if kept := _rewritten(old, new, place, text):
                    document = with_formula(document, place, kept)
    return document


def _rewritten(old: Analysis, new: Analysis, place: FormulaPlace, text: str) -> str | None:
    """Return a formula's new text, or None if it means the same as it is in every run."""
    earlier = _scopes_at(old, place)
    for run_id, scope in _scopes_at(new, place).items():
        was = earlier.get(run_id) or next(iter(earlier.values()), None)
        if not was or (was == scope and place.kind != "model"):
            continue
        names = [*scope.columns, *scope.numbers, ROW]
        tree = formula.parse(text, names, free=place.kind == "model")
        kept = _kept(tree, was, scope)
        if place.kind == "model" and (change := _change_of_y(old, new, place.owner)):
            kept = _with_terms_labelled(kept, change.old_unit)
        if kept != tree:
            return formula.written(kept)
    return None


def _is_in_doubt(analysis: Analysis, place: FormulaPlace) -> bool:
    """Whether the student has yet to say what a formula means. Then it has no meaning to keep."""
    found: list[object] = []
    if place.kind in ("column", "uncertainty"):
        found = [analysis.tables[analysis.document.table_of(place.owner).id][place.owner].problem]
    for outcome in (outcome for runs in analysis.runs.values() for outcome in runs):
        if outcome.fitted.id == place.owner:
            found.append(outcome.why_unsolved)
        answers = zip(outcome.results, outcome.answers, strict=False)
        found += [answer for result, answer in answers if result.id == place.owner]
    return any(isinstance(one, Doubt) for one in found)


def _scopes_at(analysis: Analysis, place: FormulaPlace) -> Mapping[int, Scope]:
    document = analysis.document
    if place.kind == "model":
        series = document.find_series(place.owner)
        variables = analysis.tables[series.table]
        xs = [variables[column_id] for column_id in series.x]
        columns = {"x": xs[0], **{x.name: x for x in xs}}
        return {NO_RUN: replace(variables.scope, columns=columns)}
    if place.kind == "uncertainty":
        return {NO_RUN: analysis.tables[document.table_of(place.owner).id].scope}
    return analysis.scopes.get(place, {})


def _kept(tree: Tree, old: Scope, new: Scope) -> Tree:
    if not isinstance(tree, Call):
        return tree
    arguments = [_kept(argument, old, new) for argument in tree.arguments]
    for position in range(2) if tree.function in _ALIKE else ():
        if _is_plain(tree.arguments[position], old):
            other = tree.arguments[1 - position]
            if change := _conversion_of_part(other, old, other, new):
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
    if tree.function in LOGARITHMS:
        change = _conversion_of_part(tree.arguments[0], old, arguments[0], new)
        if change and not change.change.offset:
            arguments[0] = labelled(arguments[0], change.old_unit)
    return replace(tree, arguments=tuple(arguments))


def _conversion_of_part(was: Tree, old: Scope, now: Tree, new: Scope) -> Conversion | None:
    """Return how a part of a formula was converted, from `was` in `old` to `now` in `new`."""
    before, after = _worked_out(was, old), _worked_out(now, new)
    if not (before and after):
        return None
    return conversion(before[0], after[0], before[1], after[1])


def _change_of_y(old: Analysis, new: Analysis, series_id: int) -> Conversion | None:
    was, now = old.document.find_series(series_id), new.document.find_series(series_id)
    return conversion_of(old.tables[was.table][was.y], new.tables[now.table][now.y])


def _with_terms_labelled(model: Tree, unit: str) -> Tree:
    """Write `unit` after each term of a model that is just a number, other than 0."""
    if isinstance(model, Call) and model.function in ("+", "-"):
        terms = tuple(_with_terms_labelled(term, unit) for term in model.arguments)
        return replace(model, arguments=terms)
    return labelled(model, unit) if is_bare(model) and constant_value(model) else model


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
