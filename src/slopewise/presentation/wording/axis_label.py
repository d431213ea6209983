"""A name with its unit, as it stands on an axis or at the head of a column."""

import re
from decimal import Decimal

from slopewise.maths.units.spelling import superscript, with_raised_digits
from slopewise.presentation.wording.rounding import number
from slopewise.presentation.wording.sentence import Number, Sentence


def axis_label(
    name: str, unit: str, offset: Decimal = Decimal(0), power: int = 0, *, brackets: bool = False
) -> str:
    """Write an axis's label, such as `t / 10³ s`, or `t (10³ s)` with `brackets`."""
    unit = with_raised_digits(unit)
    scale = " ".join(filter(None, [f"10{superscript(power)}" if power else "", unit]))
    if offset:
        size = f"{abs(offset):f}" if 0 <= offset.adjusted() < 15 else number(abs(offset), 17)
        name = Sentence(name, " − " if offset > 0 else " + ", Number(size))
    if not scale:
        return name
    if brackets:
        return Sentence(name, f" ({scale})")
    if offset or re.search(r"/(?![^()]*\))", name):
        name = Sentence("(", name, ")")
    if "/" in scale or " " in scale:
        scale = f"({scale})"
    return Sentence(name, f" / {scale}")
