"""How one row's uncertainty is carried into a calculated column."""

import math
from functools import partial

import numpy as np

from slopewise.analysis.variables import Variable, Variables
from slopewise.maths.formulas.tree import Call, Tree
from slopewise.presentation.rounding import as_factor, measured, number, with_unit
from slopewise.presentation.working.markup import frac, literal, root
from slopewise.presentation.working.page import Page, Step, step

PROPAGATION = "Uncertainty of "
_n = partial(as_factor, digits=6)
_BINDING = {"+": 1, "-": 1, "*": 2, "neg": 2, "/": 3, "^": 4}


def propagation(variables: Variables, variable: Variable, row: int) -> Page:
    title = PROPAGATION + variable.name
    assert variable.calculation is not None
    assert variable.bars is not None
    if row >= len(variable.numbers) or np.isnan(variable.numbers[row] + variable.bars[row]):
        return Page(title, [step(f"Select a row in which {variable.name} has an uncertainty.")])
    name, value, total = literal(variable.name), variable.numbers[row], variable.bars[row]
    by_name = {other.name: other for other in variables}
    values = {n: v.numbers[row] for n, v in by_name.items()}
    values |= {n: constant.value for n, constant in variables.constants.items()}
    symbols, numbers = (_markup(variable.calculation.tree, given) for given in ({}, values))
    parts = [
        step(
            f"For row {row + 1}, work out the value.",
            f"{name} = {symbols}",
            f"{name} = {numbers} = {number(value, 6)}",
        )
    ]
    terms, sizes = [], []
    for source, part in variable.own_parts.items():
        own = by_name[source.name].own_parts[source][row] if source.name in by_name else 0
        sizes.append(_n(abs(part[row])))
        if source.name not in by_name:
            terms.append(f"u({literal(source.name)})")
            parts.append(_repeats(source.name, source.kind == "bound", abs(part[row])))
        elif own:
            slope, u = frac(f"∂{name}", f"∂{literal(source.name)}"), f"u({literal(source.name)})"
            terms.append(f"{slope}·{u}")
            effect = f"{slope}·{u} = {_n(part[row] / own)}·{_n(own)} = {number(part[row], 5)}"
            parts.append(step(f"The uncertainty of {source.name} moves it by this much.", effect))
        else:
            sizes.pop()
    if not total:
        return Page(title, [*parts, step("In this row, no uncertainty reaches it.")])
    if variable.linear:
        how = "Add the sizes of the effects."
        general, own_numbers = " + ".join(f"|{t}|" for t in terms), " + ".join(sizes)
    else:
        how = "Independent effects add in quadrature."
        general = root(" + ".join(f"({t})²" for t in terms))
        own_numbers = root(" + ".join(f"{s}²" for s in sizes))
    rounded = measured(value, total, variables.document.conventions.rounding)
    parts += [
        step(how, f"u({name}) = {general}", f"u({name}) = {own_numbers} = {number(total, 5)}"),
        step(
            "Round the uncertainty, then the value.",
            f"{name} = {literal(with_unit(rounded, variable.unit))}",
        ),
    ]
    return Page(title, parts)


def _repeats(name: str, half_range: bool, effect: float) -> Step:
    rule = frac(literal("largest − smallest"), 2) if half_range else frac("s", root("n"))
    kind = "half their range" if half_range else "their standard deviation s over √n"
    return step(
        f"The uncertainty of a mean of repeats is {kind}; the formula carries it through.",
        f"u({literal(name)}) = {rule}",
        f"{literal('its effect')} = {number(effect, 5)}",
    )


def _markup(tree: Tree, values: dict[str, float], binding: int = 0) -> str:
    """With `values` in place of the names that have one."""
    if isinstance(tree, str) and tree in values:
        return "…" if np.isnan(values[tree]) else _n(values[tree])
    if isinstance(tree, str):
        return literal(tree)
    if not isinstance(tree, Call):
        return "π" if tree == math.pi else _n(tree)
    function, own = tree.function, _BINDING.get(tree.function, 5)
    needs = {"+": (1, 1), "-": (1, 2), "*": (2, 2), "neg": (2,), "^": (5, 0)}.get(function, ())
    inner = [_markup(a, values, needs[i] if needs else 0) for i, a in enumerate(tree.arguments)]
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
