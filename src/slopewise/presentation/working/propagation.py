"""How one row's uncertainty is carried into a calculated column."""

import math
from functools import partial

import numpy as np

from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.maths.formulas.evaluation import evaluate, mean_name, means_in_rows
from slopewise.maths.formulas.tree import (
    Call,
    Tree,
    calls,
    is_row_by_row,
    names_in,
    nodes,
    substituted,
)
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain
from slopewise.presentation.wording.rounding import as_factor, measured, number, with_unit
from slopewise.presentation.wording.sentence import Symbol, sentence
from slopewise.presentation.working.markup import frac, literal, root, symbol
from slopewise.presentation.working.means import mean_steps
from slopewise.presentation.working.page import Page, Step, step

_n = partial(as_factor, digits=6)
_BINDING = {"+": 1, "-": 1, "*": 2, "neg": 2, "/": 3, "^": 4}


def propagation_title(variable: Variable) -> str:
    return sentence("Uncertainty of {name}", name=Symbol(variable.name))


def can_be_shown(variable: Variable, variables: TableVariables) -> bool:
    """Whether a column's uncertainty comes from its own row, through its formula."""
    if not variable.calculation or variable.bars is None or variable.column.uncertainty:
        return False
    columns = variables.scope.columns
    trees = [v.calculation.tree for v in variables if v.calculation]
    means = {
        mean_name(mean) for tree in trees for mean in calls(tree, "mean") if not mean.is_summary
    }
    for source in variable.own_parts:
        own = columns.get(source.name)
        if source.kind == SourceKind.SHARED or not (
            source in own.own_parts if own else source.name in means
        ):
            return False
    known = set(names_in(variable.calculation.tree)) <= {*columns, *variables.constants}
    return known and is_row_by_row(variable.calculation.tree)


def propagation(variables: TableVariables, variable: Variable, row: int) -> Page:
    """Return the page that carries one row's uncertainties through a column's formula."""
    title = propagation_title(variable)
    assert variable.calculation is not None
    assert variable.bars is not None
    if row >= len(variable.numbers) or np.isnan(variable.numbers[row] + variable.bars[row]):
        return Page(
            title,
            [
                step(
                    sentence(
                        "Select a row in which {name} has an uncertainty.",
                        name=Symbol(variable.name),
                    )
                )
            ],
        )
    name = symbol(variable.name)
    value = variable.numbers[row]
    total = variable.bars[row]
    by_name = {other.name: other for other in variables}
    values = {n: v.numbers[row] for n, v in by_name.items()}
    values |= {n: constant.expression.number.value for n, constant in variables.constants.items()}
    tree = variable.calculation.tree
    digits = digits_needed(tree, values, value)
    symbols, numbers = (as_markup(tree, given, digits) for given in ({}, values))
    parts = [
        step(
            f"For row {row + 1}, work out the value.",
            f"{name} = {symbols}",
            f"{name} = {numbers} = {number(value, 6)}",
        )
    ]
    terms, sizes = [], []
    for source, part in variable.own_parts.items():
        if source.name in by_name:
            own = by_name[source.name].own_parts[source][row]
        else:
            own, explained = _repeats(variables, source, row)
            parts += explained
        if own:
            slope = frac(f"∂{name}", f"∂{symbol(source.name)}")
            u = f"u({symbol(source.name)})"
            terms.append(f"{slope}·{u}")
            sizes.append(_n(abs(part[row])))
            effect = f"{slope}·{u} = {_n(part[row] / own)}·{_n(own)} = {number(part[row], 5)}"
            parts.append(
                step(
                    sentence(
                        "The uncertainty of {name} moves it by this much.", name=Symbol(source.name)
                    ),
                    effect,
                )
            )
    if not total:
        return Page(title, [*parts, step("In this row, no uncertainty reaches it.")])
    if variable.linear:
        how = "Add the sizes of the effects."
        general, own_numbers = " + ".join(f"|{t}|" for t in terms), " + ".join(sizes)
    else:
        how = "Independent effects add in quadrature."
        general = root(" + ".join(f"({t})²" for t in terms))
        own_numbers = root(" + ".join(f"{s}²" for s in sizes))
    rounded = measured(value, total, variables.conventions.rounding)
    parts += [
        step(how, f"u({name}) = {general}", f"u({name}) = {own_numbers} = {number(total, 5)}"),
        step(
            "Round the uncertainty, then the value.",
            f"{name} = {literal(with_unit(rounded, variable.unit))}",
        ),
    ]
    return Page(title, parts)


def _repeats(variables: TableVariables, source: Source, row: int) -> tuple[float, list[Step]]:
    """The uncertainty of a mean of repeats, and how it is found."""
    trees = (variable.calculation.tree for variable in variables if variable.calculation)
    node = next(m for tree in trees for m in calls(tree, "mean") if mean_name(m) == source.name)
    scope = variables.scope
    repeats = [scope.evaluate(argument) for argument in node.arguments]
    means, _ = means_in_rows(node, repeats, scope.conventions.mean_rule, scope.resolution)
    mean = means.one(min(row, len(means.value) - 1))
    return mean.uncertainty, mean_steps(mean, f"u({symbol(source.name)})")


def digits_needed(tree: Tree, values: dict[str, float], value: float) -> int:
    """Return how many digits the printed numbers of a formula need to give `value`.

    It takes many where they nearly cancel.
    """

    def with_digits(digits: int) -> float:
        def rounded(exact: float) -> float:
            return float(f"{exact:.{digits}g}")

        numbers: dict[Tree, Tree] = {
            n: rounded(n) for n in nodes(tree) if isinstance(n, float) and n != math.pi
        }
        names = {name: Uncertain(np.float64(rounded(values[name]))) for name in names_in(tree)}
        return float(evaluate(substituted(tree, numbers), names).value)

    return next((d for d in range(6, 17) if math.isclose(with_digits(d), value, rel_tol=1e-5)), 17)


def as_markup(tree: Tree, values: dict[str, float], digits: int, binding: int = 0) -> str:
    """Return a formula as markup, with `values` in place of the names that have one.

    It is put in brackets if it binds less tightly than `binding`.
    """
    if isinstance(tree, str) and tree in values:
        return "…" if np.isnan(values[tree]) else as_factor(values[tree], digits)
    if isinstance(tree, str):
        return symbol(tree)
    if not isinstance(tree, Call):
        return "π" if tree == math.pi else as_factor(tree, digits)
    function, own = tree.function, _BINDING.get(tree.function, 5)
    needs = {"+": (1, 1), "-": (1, 2), "*": (2, 2), "neg": (2,), "^": (5, 0)}.get(function, ())
    inner = [
        as_markup(a, values, digits, needs[i] if needs else 0) for i, a in enumerate(tree.arguments)
    ]
    if function == "/":
        text = frac(*inner)
    elif function == "^":
        text = f"{inner[0]}^{{{inner[1]}}}"
    elif function == "neg":
        text = "−" + inner[0]
    elif function in _BINDING:
        text = {"+": " + ", "-": " − ", "*": "·"}[function].join(inner)
    else:
        text = root(inner[0]) if function == "sqrt" else f"{literal(function)}({', '.join(inner)})"
    return f"({text})" if own < binding else text
