"""What a result's formula means. It is in a fit's parameters, and in summaries of columns."""

from itertools import islice

from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.quantities.inverse_prediction import predictions
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.document.model.values import Result
from slopewise.errors import Problem
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.dimensions import Interpreter
from slopewise.maths.formulas.functions import FROM_A_FIT
from slopewise.maths.formulas.tree import Call, Tree, names_by_row, nodes

_LARGEST_TREE = 1000
"""Results that use results could otherwise double in size at every step."""


def result_number(result: Result, written: Tree, scope: Scope, fit_key: str) -> NamedNumber:
    """Turn a result's parsed formula into a number that other formulas can use.

    It is kept as a formula in inputs that are linear in their uncertainties, with the results that
    it uses written out in it. `fit_key` is the key of the fit that it is being worked out for.
    """
    for name in (name for name in names_by_row(written) if name not in scope.numbers):
        name = formula.spell(name)
        raise Problem(f"{name} has a value in each row. Take one, as max({name}) does.")
    interpreter = Interpreter(
        {name: number.unit_info.named(name) for name, number in scope.known_numbers.items()},
        {},
        fit_axes=scope.curve.axes if scope.curve else None,
        for_summaries=scope.interpreter(),
    )
    unit_info = interpreter.finished(written, result.unit)
    expression = _expression(unit_info.tree, scope, fit_key)
    if next(islice(nodes(expression.tree), _LARGEST_TREE, None), None) is not None:
        expression = Expression.linear(f"result {result.name}", expression.number)
    return NamedNumber(expression, unit_info, scope.scatters, fit_key)


def _expression(tree: Tree, scope: Scope, fit_key: str) -> Expression:
    if isinstance(tree, str):
        number = scope.known_numbers[tree]
        return number.expression if number.fit_key == fit_key else number.expression.called(tree)
    if not isinstance(tree, Call):
        return Expression(tree, {})
    if tree.is_summary:
        return Expression.linear(formula.written(tree), scope.evaluate(tree))
    if tree.function not in FROM_A_FIT and not tree.is_arithmetic:
        raise Problem(f"Put {tree.function} inside a function such as mean or last.")
    parts = [_expression(argument, scope, fit_key) for argument in tree.arguments]
    if tree.function not in FROM_A_FIT:
        return Expression.joining(tree, parts)
    assert scope.curve is not None
    if tree.function == "y_at":
        return Expression.linear(formula.written(tree), scope.curve.y_at(parts[0].number))
    found = predictions(scope.curve, parts[0].number, formula.written(tree))
    if len(found) != 1:
        raise Problem("The fit does not reach that value, or does so more than once.")
    return found[0]
