"""Whether a result agrees with its accepted value, in words."""

import math

from slopewise.analysis.quantities.quantity import Quantity
from slopewise.analysis.values.agreement import Agreement
from slopewise.presentation.wording.quantities import verdict
from slopewise.presentation.wording.rounding import number, with_unit
from slopewise.presentation.wording.sentence import Number, Symbol, listed, sentence
from slopewise.presentation.wording.text_line import TextLine


def agreement_line(found: Quantity, agreement: Agreement) -> TextLine:
    """Return the note on whether a result agrees with its accepted value, and how far off it is."""
    accepted = with_unit(number(agreement.accepted, 6), found.unit)
    gaps: list[str] = []
    if agreement.percent is not None and abs(agreement.percent) > 1e-10:
        side = "below" if agreement.percent < 0 else "above"
        gaps.append(
            sentence(
                "{value}% {side} it", value=Number(number(abs(agreement.percent), 2)), side=side
            )
        )
    if (distance := agreement.distance) is not None:
        if found.plus_minus_misleads:
            gaps.append(f"{'inside' if agreement.agrees else 'outside'} its 95% interval")
        else:
            how_many = Number(f"{distance:.1f}" if distance < 10 else number(distance, 3))
            gaps.append(sentence("{how_many} uncertainties away", how_many=how_many))
    how_far = sentence(": it is {gaps}", gaps=listed(gaps)) if gaps else ""
    line = TextLine(
        "note",
        sentence(
            "{name} {verdict} {accepted}{how_far}.",
            name=Symbol(found.name),
            verdict=verdict(agreement),
            accepted=accepted,
            how_far=how_far,
        ),
    )
    if distance is None:
        return line
    if not agreement.agrees and (factor := _factor_of_units(found.value, agreement.accepted)):
        return line.advising(
            sentence(
                "That is a factor of about {value}: check the units.", value=Number(number(factor))
            )
        )
    return line


def _factor_of_units(value: float, accepted: float) -> float | None:
    """Return the factor between two values if it is that of a prefix, minutes or hours."""
    ratio = value / accepted if accepted else 0
    if not 0 < ratio < math.inf:
        return None
    power = abs(math.log10(ratio))
    factors = (60, 3600, 10.0 ** min(max(2, round(power)), 300))
    return next((one for one in factors if abs(math.log10(one) - power) < 0.06), None)
