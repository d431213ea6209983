"""Whether a result agrees with its accepted value."""

import math

from msgspec import Struct

from slopewise.analysis.columns.units_of_names import as_unit_of
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.document.cells import numbers
from slopewise.document.model.constants import PHYSICAL, parse_constant
from slopewise.errors import Problem
from slopewise.maths.formulas.unit_info import Certainty, UnitInfo
from slopewise.maths.statistics.distributions import coverage


class Agreement(Struct, frozen=True):
    """How a result compares with its accepted value."""

    accepted: float
    """The accepted value, in the result's unit."""
    percent: float | None
    distance: float | None
    """How many standard uncertainties apart the two are, or None if the result has none."""
    agrees: bool
    is_vague: bool = False
    """Whether it agrees only because it is too uncertain to disagree with anything."""


def agreement(result: Quantity, unit_info: UnitInfo, text: str) -> Agreement:
    """Compare a result with `text`, which is a typed value or the name of a physical constant.

    They agree if the difference lies within the result's 95% interval, widened by any ± that the
    accepted value has.
    """
    if text in PHYSICAL:
        text = parse_constant(text).text
    value, spread, unit = numbers.typed_amount(text)
    own = as_unit_of(unit_info, unit)
    factor, offset = own.factor_to(unit_info.unit), own.offset_to(unit_info.unit)
    if unit and not unit_info.label and unit_info.certainty > Certainty.KNOWN:
        if own.size != 1 or not unit_info.unit.is_coherent:
            raise Problem(f"Give it a unit, so that it can be compared with a value in {unit}.")
        factor, offset = 1.0, 0.0
    if factor is None or (offset and unit_info.is_absolute is None):
        has = f"is in {result.unit}" if result.unit else "has no unit"
        raise Problem(f"The result {has}, so it cannot be compared with {unit}.")
    accepted = float(value) * factor + (offset if unit_info.is_absolute else 0)
    difference = result.value - accepted
    percent = 100 * difference / abs(accepted) if accepted else None
    interval = result.interval
    if not result.quoted_uncertainty or not interval:
        return Agreement(accepted, percent, None, False)
    its_own = float(spread or 0) * factor
    distance = abs(difference) / math.hypot(result.quoted_uncertainty, its_own)
    side = result.value - interval.low if difference > 0 else interval.high - result.value
    agrees = abs(difference) <= math.hypot(side, coverage(result.dof) * its_own)
    if interval.gap:
        agrees = accepted in interval
    is_vague = not interval.is_bounded or 0 < abs(accepted) < (result.half_width_95 or 0)
    return Agreement(accepted, percent, distance, agrees, agrees and is_vague)
