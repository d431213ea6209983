"""Quantities and series in words, rounded by the document's rule."""

import math

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.fitting import Fitted
from slopewise.analysis.quantities import Quantity
from slopewise.document.cells import numbers
from slopewise.document.document import WHOLE, Rule
from slopewise.maths.formulas.intervals import Interval
from slopewise.presentation.wording.rounding import measured, number, rounded_to, with_unit


def quantity_text(quantity: Quantity, rule: Rule) -> str:
    """Value, uncertainty and unit. An uncertainty that is unknown or nil is left to the notes."""
    spread, interval = quantity.quoted_uncertainty, quantity.real_interval
    if not spread:
        return with_unit(
            number(quantity.value, digits_without_spread(quantity.value)), quantity.unit
        )
    if interval and not interval.is_bounded:
        value = with_unit(number(quantity.value, 3), quantity.unit)
        return f"{value} (unbounded: at 95%, {_ends(quantity, interval, rule)})"
    text = with_unit(measured(quantity.value, spread, rule), quantity.unit)
    if interval and quantity.plus_minus_misleads:
        text += f" (lopsided: at 95%, {_ends(quantity, interval, rule)})"
    return text


def interval_text(quantity: Quantity, rule: Rule) -> str:
    interval = quantity.interval
    if not quantity.half_width_95 or not interval:
        return ""
    unit = quantity.unit if interval.gap or math.isfinite(min(-interval.low, interval.high)) else ""
    return with_unit(_ends(quantity, interval, rule), unit)


def _ends(quantity: Quantity, interval: Interval, rule: Rule) -> str:
    def end(value: float) -> str:
        if quantity.real_interval is None:
            return rounded_to(value, quantity.half_width_95 or 1, rule)
        return rounded_to(value, min(abs(value - quantity.value), abs(value)) or 1, "two")

    if interval.gap:
        return f"below {end(interval.gap[0])} or above {end(interval.gap[1])}"
    if interval.is_bounded:
        return f"{end(interval.low)} to {end(interval.high)}"
    if math.isfinite(interval.low):
        return f"above {end(interval.low)}"
    return f"below {end(interval.high)}" if math.isfinite(interval.high) else "any value"


def digits_without_spread(value: float) -> int:
    """All of a value that is short, and six figures of one that goes on."""
    return 12 if float(f"{value:.12g}") == float(f"{value:.15g}") else 6


def series_name(analysis: Analysis, index: int) -> str:
    """Its y, and whatever else it takes to tell it from the others."""
    fitted = analysis.series[index].fitted
    twins = [o.fitted for o in analysis.series if o.fitted.series.y == fitted.series.y]
    name = fitted.y_variable.name
    if len(twins) > 1 and fitted.series.x_range != WHOLE:
        return f"{name}, {range_text(fitted)}"
    if len({twin.series.x for twin in twins}) > 1:
        return f"{name} against {fitted.xs[0].name}"
    return f"{name} ({index + 1})" if len(twins) > 1 else name


def range_text(fitted: Fitted) -> str:
    low, high = fitted.series.x_range
    words = f"from {low} to {high}" if low and high else f"from {low}" if low else f"up to {high}"
    bare = (end := numbers.parse(high or low)) is not None and not end.suffix
    return with_unit(f"{fitted.xs[0].name} {words}".replace(" -", " −"), fitted.xs[0].unit * bare)
