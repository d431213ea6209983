"""The working for the uncertainty of a mean, whichever way that was asked for."""

import math
from functools import partial

from slopewise.maths.arrays import round_off
from slopewise.maths.uncertainty.mean import MeanOfRepeats
from slopewise.presentation.wording.means import mean_method
from slopewise.presentation.wording.rounding import as_factor, number
from slopewise.presentation.working.markup import frac, literal, root
from slopewise.presentation.working.page import Step, step

_n = partial(as_factor, digits=6)


def mean_steps(mean: MeanOfRepeats, u: str) -> list[Step]:
    """Return the steps to the uncertainty of a mean, for which `u` is the symbol."""
    said, total = mean_method(mean), number(mean.uncertainty, 6)
    if math.isnan(mean.uncertainty):
        return [step(said)]
    if mean.case in ("equal", "single"):
        return [step(said, f"{u} = {total}")]
    formulas = [f"{u} = {_textbook(mean)} = {number(mean.textbook, 6)}"]
    if mean.uncertainty <= mean.textbook:
        return [step(said, *formulas)]
    return [step(said, *formulas), step("Once it is widened, that is:", f"{u} = {total}")]


def _textbook(mean: MeanOfRepeats) -> str:
    """Return the formula for a mean's uncertainty, in symbols and, where few, in numbers."""
    if mean.case == "weighted":
        return frac(1, root("Σw"))
    if mean.case == "counts":
        return f"{frac('u_{N}', root('n'))} = {frac(_n(mean.stated), root(mean.count))}"
    symbols, numbers = frac("s", root("n")), frac(_n(mean.sd), root(mean.count))
    if mean.rule.half_range:
        symbols, numbers = frac(literal("range"), 2), frac(_n(round_off(2 * mean.from_scatter)), 2)
    if mean.case == "scatter":
        return f"{symbols} = {numbers}"
    instrument = _n(mean.stated)
    if mean.rule.instrument == "larger":
        return numbers if mean.from_scatter > mean.stated else instrument
    if mean.rule.linear:
        return f"{symbols} + {instrument} = {numbers} + {instrument}"
    return " = ".join(root(f"({scatter})² + {instrument}²") for scatter in (symbols, numbers))
