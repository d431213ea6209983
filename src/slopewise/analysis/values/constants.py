"""A typed constant as a number."""

import numpy as np

from slopewise.analysis.columns.units import measured_meaning
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.document.model.constants import constant_reading
from slopewise.document.model.values import Constant
from slopewise.maths.uncertainty.uncertain import Source, Uncertain


def constant_number(constant: Constant) -> NamedNumber:
    """Its uncertainty is one source, which is common to all that uses it."""
    value, spread, unit = constant_reading(constant)
    parts = {Source(constant.name, "constant"): float(spread)} if spread else {}
    expression = Expression.linear(constant.name, Uncertain(np.float64(value), parts))
    meaning = measured_meaning(constant.name, unit, float(value))
    return NamedNumber(expression, meaning, constant=constant)
