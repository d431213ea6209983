"""Two fits compared: whether their parameters differ, and where two lines cross."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import Literal

from msgspec import Struct

from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.analysis.fits.shared_axes import axis_changes
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.analysis.quantities.quantity import Quantity, expression_quantity, quantity
from slopewise.document.cells.numbers import LARGEST
from slopewise.maths.arrays import floats
from slopewise.maths.formulas.tree import call
from slopewise.maths.uncertainty.uncertain import Uncertain, apply
from slopewise.structs import replace


class TwoFits(Struct, frozen=True, eq=False):
    """The comparison of two fits: how their parameters differ, and where two lines cross."""

    first: Solved
    second: Solved
    obstacle: Literal["units", "shared points"] | None = None
    difference: Quantity | None = None
    """The second slope minus the first."""
    crossing: tuple[Quantity, Quantity] | None = None
    differences: Sequence[Quantity] = ()
    """For two runs of another model, each parameter of the second minus that of the first."""
    named_numbers: Mapping[str, NamedNumber] = {}
    """The crossing and the difference of the slopes, for formulas to use."""


def compare_fits(fits: Sequence[Fitted], every: bool) -> list[TwoFits]:
    """Compare the straight lines if there are exactly two, and likewise a series' two runs.

    With `every`, there may be any number, and each is compared with the next.
    """
    solved = [one for one in fits if isinstance(one, Solved)]
    lines = [one for one in solved if one.is_straight]
    pairs = list(pairwise(lines)) if every or len(lines) == 2 else []
    for _, group in groupby((one for one in solved if not one.is_straight), lambda one: one.id):
        runs = list(group)
        pairs += pairwise(runs) if every or len(runs) == 2 else []
    return [compare_two(first, second) for first, second in pairs]


def compare_two(first: Solved, second: Solved) -> TwoFits:
    """Compare two fits in the units of the first, or record the obstacle to doing so."""
    pair, (across, up) = TwoFits(first, second), axis_changes(second, first)
    if not across or not up:
        return replace(pair, obstacle="units")
    if first.scatter.shares_readings_with(second.scatter):
        return replace(pair, obstacle="shared points")
    scatters = {first.key: first.scatter, second.key: second.scatter}
    if not first.is_straight:
        if not (across.is_none and up.is_none):
            return replace(pair, obstacle="units")
        gaps = {
            name: second.parameters[name] - first.parameters[name] for name in first.solver.free
        }
        found = [quantity(name, gap, first.unit_of(name), scatters) for name, gap in gaps.items()]
        return replace(pair, differences=found)
    slope, other = first.parameters["slope"], second.parameters["slope"]
    gap = apply("-", [apply("*", [other, Uncertain(up.factor / across.factor)]), slope])
    pair = replace(pair, difference=quantity("difference", gap, first.unit_of("slope"), scatters))
    numbers = {
        "slope_difference": NamedNumber(
            Expression.linear("slope_difference", gap), first.unit_infos["slope"], scatters
        )
    }
    middle = first.fit.mean_point[0]
    height = first.curve_at(floats([[middle]]))
    other = second.curve_at(floats([[across.undone(middle)]]))
    other = apply("+", [apply("*", [other, Uncertain(up.factor)]), Uncertain(up.offset)])
    inputs = {"slope": slope, "gap": gap, "height": height, "lead": apply("-", [height, other])}
    run = call("/", "lead", "gap")
    x = Expression(call("+", middle, run), inputs)
    y = Expression(call("+", "height", call("*", "slope", run)), inputs)
    if not abs(x.number.value) < LARGEST:
        return replace(pair, named_numbers=numbers)
    numbers["crossing_x"] = NamedNumber(x, first.xs[0].unit_info, scatters)
    numbers["crossing_y"] = NamedNumber(y, first.y_variable.unit_info, scatters)
    found_x, found_y = (
        expression_quantity(variable.name, derived, variable.unit_info.label, scatters)
        for variable, derived in ((first.xs[0], x), (first.y_variable, y))
    )
    return replace(pair, crossing=(found_x, found_y), named_numbers=numbers)
