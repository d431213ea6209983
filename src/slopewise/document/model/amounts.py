"""Writing out the unit of an amount that was typed in its column's unit."""

from slopewise.document.cells import numbers
from slopewise.document.model.series import XRange
from slopewise.structs import replace


def range_in(x_range: XRange, unit: str) -> XRange:
    """Return the range with `unit` written after each end that is a bare number."""
    return replace(
        x_range, low=spelled_with(x_range.low, unit), high=spelled_with(x_range.high, unit)
    )


def spelled_with(text: str, unit: str) -> str:
    """Write `unit` after a bare number, as in 0.1 cm. Any other text, and 0, stays as it is."""
    amount, with_unit = numbers.parse(text), f"{text} {unit}"
    bare = amount and not amount.suffix and text != "0"
    return (
        with_unit
        if bare and unit not in ("", "%") and ":" not in unit and numbers.parse(with_unit)
        else text
    )
