"""A column's numbers: from its cells, from its formula, or from a run's own column."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.columns.uncertainty import with_parts
from slopewise.analysis.columns.units_of_names import measured_unit_info
from slopewise.analysis.columns.variable import Variable, broken, uncertainty_problem
from slopewise.analysis.quantities.unit_change import UnitChange, unit_change_between
from slopewise.document.cells import numbers
from slopewise.document.model.column import Column, Gathered
from slopewise.document.model.document import Conventions
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.formulas.functions import FROM_A_FIT, RUNNING
from slopewise.maths.formulas.tree import Tree, calls, names_by_row
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.uncertainty.uncertain import Source, SourceKind
from slopewise.structs import replace


def from_cells(column: Column, conventions: Conventions) -> Variable:
    """Return the numbers in a column's cells, with any uncertainties written in those cells."""
    values = column.values
    unit_info = measured_unit_info(column.name, values.unit, _typical(values.numbers))
    if column.celsius == "kelvin" and unit_info.is_absolute is False:
        unit_info = unit_info.as_temperature(difference=False)
    parts = {}
    if not column.cells.is_plain and not np.isnan(values.spreads).all():
        parts[Source(column.name, SourceKind.READING)] = values.spreads
    linear = conventions.propagation == "linear"
    return Variable(
        column, values.unit, unit_info, values.numbers, (column,), parts=parts, linear=linear
    )


def from_formula(column: Column, tree: Tree | Problem, scope: Scope) -> Variable:
    """Evaluate a column's parsed formula in each row, and propagate the uncertainties.

    If that cannot be done, the result is a broken Variable that holds the Problem.
    """
    try:
        if isinstance(tree, Problem):
            return broken(column, scope.run.count, tree)
        return _calculated(column, tree, scope)
    except Problem as problem:
        return broken(column, scope.run.count, problem.to_keep())


def standing_for(column: Column, variable: Variable, like: UnitInfo) -> Variable:
    """Return one run's `variable` as its piece of `column`, which is in a table of runs.

    It is converted to the unit of `like`, and is broken if it cannot be.
    """
    if variable.is_broken:
        problem = Problem(f"{variable.name} cannot be calculated.")
        return broken(column, len(variable.numbers), problem)
    change = (
        unit_change_between(variable.unit_info, like) if variable.unit_info.label else UnitChange()
    )
    if not change:
        problem = Problem(f"This run has it in {variable.unit}, and another in {like.label}.")
        return broken(column, len(variable.numbers), problem)

    def remake(name: str, readings: Floats) -> Variable:
        return standing_for(column, variable.as_if(name, readings), like)

    def resolution() -> Floats:
        return floats(variable.resolution() * change.factor)

    scaled = variable.number * change.factor
    return replace(
        variable,
        column=replace(column, content=Gathered(is_calculated=True)),
        unit=like.label,
        unit_info=like.named(column.name),
        numbers=change(variable.numbers),
        parts={source: part * change.factor for source, part in variable.parts.items()},
        exact_parts=scaled.parts,
        calculation=None,
        uses=(variable,),
        remake=remake,
        formula_resolution=resolution,
        evaluate=None,
        formula_at=None,
    )


def _calculated(column: Column, tree: Tree, scope: Scope) -> Variable:
    sources = list(scope.columns.values())
    for source in (source for source in sources if source.is_broken):
        raise Problem(f"It uses {source.name}, which cannot be calculated.")
    if not scope.curve and calls(tree, *FROM_A_FIT):
        raise Problem("The fit that it uses has no answer.")
    whole = scope.interpreter().finished(tree, column.unit)
    found = scope.evaluate(whole.tree)
    values = scope.per_row(found.value)
    by_row = [scope.columns[name] for name in names_by_row(tree) if name in scope.columns]
    constants = {one.constant.name for one in scope.known_numbers.values() if one.constant}

    def remake(name: str, readings: Floats) -> Variable:
        columns = {own: one.as_if(name, readings) for own, one in scope.columns.items()}
        return from_formula(column, tree, replace(scope, columns=columns))

    variable = Variable(
        column=column,
        unit=column.unit or whole.label,
        unit_info=whole.named(column.name),
        numbers=np.where(np.abs(values) <= numbers.LARGEST, values, np.nan),
        inputs=tuple({c.id: c for source in by_row for c in source.inputs}.values()),
        constants=frozenset(constants).union(*(source.constants for source in sources)),
        calculation=whole,
        linear=scope.conventions.propagation == "linear",
        repeats=scope.repeats(whole.tree),
        uses_neighbours=bool(calls(tree, *RUNNING)) or any(v.uses_neighbours for v in by_row),
        scatters=scope.scatters,
        extrapolated=_extrapolated(whole.tree, by_row, scope),
        uses=tuple(sources),
        formula_resolution=partial(scope.resolution, whole.tree),
        remake=remake,
        evaluate=scope.evaluate,
        formula_at=partial(scope.at, whole.tree),
    )
    if problem := uncertainty_problem(sources):  # what is left would pass for all of it
        return replace(variable, problem=problem)
    return with_parts(variable, found.parts)


def _extrapolated(tree: Tree, by_row: Sequence[Variable], scope: Scope) -> Mask | None:
    """The rows in which a formula reads off a fit beyond its data, or uses a column that does."""
    beyond = [source.extrapolated for source in by_row if source.extrapolated is not None]
    for node in calls(tree, "x_at"):
        assert scope.curve is not None
        outside = scope.curve.is_beyond_the_data(scope.per_row(scope.evaluate(node).value))
        if any(source.column.id == scope.curve.y_column for source in by_row):
            outside &= ~np.isin(np.arange(len(outside)), scope.curve.rows)  # the standards
        beyond.append(outside)
    return np.any(beyond, axis=0) if beyond else None


def _typical(values: Floats) -> float:
    """The first value that is not 0."""
    early = values[:100]
    return float(next(iter(early[np.abs(early) > 0]), 1.0))
