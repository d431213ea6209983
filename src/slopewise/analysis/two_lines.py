"""Two straight lines compared: whether their slopes differ, and where they cross."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from slopewise.analysis.fitted import Fitted, Solved
from slopewise.analysis.quantities import Derived, Quantity, derived_quantity, quantity
from slopewise.analysis.shared_axes import axis_changes
from slopewise.document.cells.numbers import LARGEST
from slopewise.maths.arrays import floats
from slopewise.maths.formulas.propagation import Uncertain, apply
from slopewise.maths.formulas.tree import call


@dataclass(frozen=True, eq=False)
class TwoLines:
    first: Solved
    second: Solved
    obstacle: Literal["units", "shared points"] | None = None
    difference: Quantity | None = None
    """The second slope minus the first."""
    crossing: tuple[Quantity, Quantity] | None = None


def compare_lines(fits: Sequence[Fitted]) -> list[TwoLines]:
    """Each straight line with the next."""
    lines = [one for one in fits if one.is_straight and isinstance(one, Solved)]
    return [_compare(first, second) for first, second in pairwise(lines)]


def _compare(first: Solved, second: Solved) -> TwoLines:
    """In the units of the first."""
    pair, (across, up) = TwoLines(first, second), axis_changes(second, first)
    if not across or not up:
        return replace(pair, obstacle="units")
    if first.scatter.shares_readings_with(second.scatter):
        return replace(pair, obstacle="shared points")
    scatters = {first.id: first.scatter, second.id: second.scatter}
    slope, other = first.parameters["slope"], second.parameters["slope"]
    gap = apply("-", [apply("*", [other, Uncertain(up.factor / across.factor)]), slope])
    pair = replace(pair, difference=quantity("difference", gap, first.unit_of("slope"), scatters))
    middle = first.fit.mean_point[0]
    height = first.curve_at(floats([[middle]]))
    other = second.curve_at(floats([[across.undone(middle)]]))
    other = apply("+", [apply("*", [other, Uncertain(up.factor)]), Uncertain(up.offset)])
    inputs = {"slope": slope, "gap": gap, "height": height, "lead": apply("-", [height, other])}
    run = call("/", "lead", "gap")
    x = Derived(call("+", middle, run), inputs)
    y = Derived(call("+", "height", call("*", "slope", run)), inputs)
    if not abs(x.number.value) < LARGEST:
        return pair
    found_x, found_y = (
        derived_quantity(variable.name, derived, variable.meaning.label, scatters)
        for variable, derived in ((first.xs[0], x), (first.y_variable, y))
    )
    return replace(pair, crossing=(found_x, found_y))
