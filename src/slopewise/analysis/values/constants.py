"""A typed constant as a number."""

import numpy as np

from slopewise.analysis.columns.units_of_names import measured_unit_info
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.document.model.constants import constant_amount
from slopewise.document.model.values import Constant
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain


def constant_number(constant: Constant) -> NamedNumber:
    """Turn a typed constant into a number that formulas can use.

    Its uncertainty is one source, which is common to all that uses it.
    """
    value, spread, unit = constant_amount(constant)
    parts = {Source(constant.name, SourceKind.CONSTANT): float(spread)} if spread else {}
    expression = Expression.linear(constant.name, Uncertain(np.float64(value), parts))
    unit_info = measured_unit_info(constant.name, unit, float(value))
    return NamedNumber(expression, unit_info, constant=constant)
