"""The one number formatter. Nothing is ever calculated from what it returns."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from slopewise.document.model.document import Rule
from slopewise.maths.units.spelling import superscript, with_raised_digits
from slopewise.maths.units.unit import in_one_style
from slopewise.presentation.wording.sentence import Number, Sentence, Symbol, UnitText, sentence

_WIDE = Context(prec=1000, rounding=ROUND_HALF_UP)


def number(value: float | Decimal, digits: int = 4, *, padded: bool = False) -> str:
    """Write a value to `digits` significant figures as one would by hand: 45, not 45.00."""
    exact = as_decimal(value)
    if not exact:
        return "0"
    whole = exact.adjusted() + 1 if exact.adjusted() < 6 else 0
    rounded = _round(exact, exact.adjusted() + 1 - max(digits, whole))
    place = rounded.adjusted() + 1 - max(digits, whole)
    if rounded == exact or (digits > 4 and not padded):
        rounded = rounded.normalize(_WIDE)
    last_figure = int(rounded.normalize(_WIDE).as_tuple().exponent)
    power = _power(rounded.adjusted(), max(place, last_figure - 6))
    return _plain(rounded, power) + times_ten(power)


def as_factor(value: float | Decimal, digits: int) -> str:
    """Write a value as `number` does, in brackets if it needs them in a product or a square."""
    text = number(value, digits)
    return f"({text})" if value < 0 or "×" in text else text


def resolved(value: float, spread: float, digits: int = 4) -> str:
    """Write a value with enough figures to place it among numbers that differ by `spread`."""
    extra = math.log10(abs(value)) - math.log10(spread) if value and spread else 0
    return number(value, min(15, digits + max(0, round(extra))))


def measured(value: float, uncertainty: float, rule: Rule = "two") -> str:
    """Write a value and its uncertainty, both to the same place: (6.63 ± 0.12) × 10⁻³⁴."""
    middle, spread, power = _pair(value, uncertainty, rule)
    text = f"{_plain(middle, power)} ± {_plain(spread, power)}"
    return f"({text}){times_ten(power)}" if power else text


def rounded_to(value: float, uncertainty: float, rule: Rule = "two") -> str:
    """Write a value as `measured` would, but without the uncertainty."""
    middle, _, power = _pair(value, uncertainty, rule)
    return _plain(middle, power) + times_ten(power) if middle or not power else "0"


def in_a_column(value: float, spread: float, place: int, largest: float) -> str:
    """Write a value and its spread to this decimal place, as one cell of a column.

    All cells take the power of ten of the column's `largest`. A spread of 0 is left out.
    """
    power = _power(as_decimal(largest).adjusted(), place) if largest else 0
    text = _plain(to_place(value, place), power)
    if spread:
        shown = to_place(spread, place) or to_place(spread, as_decimal(spread).adjusted())
        text = f"{text} ± {_plain(shown, power)}"
    return (f"({text})" if spread and power else text) + times_ten(power)


def last_place(uncertainty: float, rule: Rule) -> int:
    """Return the power of ten to which a value with this uncertainty is rounded."""
    return int(_pair(0, uncertainty, rule)[1].as_tuple().exponent)


def to_place(value: float, place: int) -> Decimal:
    """Round a value to a multiple of 10 to the power `place`, with halves going away from 0."""
    return _round(as_decimal(value), place)


def written_out(value: Decimal) -> str:
    """Write a Decimal with exactly the figures that it has."""
    power = _power(value.adjusted(), int(value.as_tuple().exponent))
    return _plain(value, power) + times_ten(power) if value or not power else "0"


@lru_cache(maxsize=256)
def _as_shown(unit: str) -> str:
    return with_raised_digits(in_one_style(unit))


def with_unit(text: str, unit: str) -> Sentence:
    """Return a formatted number, or a sentence of numbers, followed by its unit if it has one."""
    value = text if isinstance(text, Sentence) else Number(text)
    shown = UnitText(_as_shown(unit))
    if not shown:
        return Sentence(value)
    if not shown.startswith("10"):
        return Sentence(value, " ", shown)
    if " " in text:
        return sentence("({value}) × {unit}", value=value, unit=shown)
    return sentence("{value} × {unit}", value=value, unit=shown)


def times_ten(power: int) -> str:
    """Write a power of ten as the factor " × 10³", or as "" if the power is 0."""
    return f" × 10{superscript(power)}" if power else ""


def _pair(value: float, uncertainty: float, rule: Rule) -> tuple[Decimal, Decimal, int]:
    spread = as_decimal(uncertainty)
    single = _round(spread, spread.adjusted())
    leading_one = spread.as_tuple().digits[0] == 1 or single.adjusted() > spread.adjusted()
    figures = 2 if rule == "two" or (rule == "one or two" and leading_one) else 1
    if rule == "one or two" and single.adjusted() > spread.adjusted():
        spread = single
    # Rounded twice because 0.996 carries to 1.00, which has a figure too many.
    for _ in range(2):
        spread = _round(spread, place := spread.adjusted() + 1 - figures)
    middle = _round(as_decimal(value), place)
    return middle, spread, _power(max(abs(middle), spread).adjusted(), place)


def _power(top: int, place: int) -> int:
    """The power of ten to take out of a number whose first and last digits are at these places."""
    return top if top < -4 or (top >= 5 and place > 0) else 0


def as_decimal(value: float | Decimal) -> Decimal:
    """Return the shortest Decimal that stands for a float, so that 0.1 is exactly 0.1."""
    return value if isinstance(value, Decimal) else Decimal(repr(float(value)))


def _round(value: Decimal, place: int) -> Decimal:
    return value.quantize(Decimal(f"1e{place}"), context=_WIDE)


def _plain(value: Decimal, power: int) -> str:
    return f"{value.scaleb(-power, _WIDE):zf}".replace("-", "−")


def counted(count: int, noun: str) -> Sentence:
    """Return a count with its noun, such as "1 row" or "1,200 rows"."""
    return Sentence(Number(f"{count:,}"), " ", noun if count == 1 else f"{noun}s")


def p_text(chance: float) -> Sentence:
    """Return a p-value as "p = 0.032", or as a bound if it is below 0.001 or above 0.5."""
    if chance > 0.5:
        return Sentence(Symbol("p"), " > ", Number("0.5"))
    if chance < 0.001:
        return Sentence(Symbol("p"), " < ", Number("0.001"))
    return Sentence(Symbol("p"), " = ", Number(number(chance, 2)))


def near_one(value: float) -> str:
    """Write a value such as R² with enough figures to show that 0.99998 is not 1."""
    gap = 1 - abs(value)
    return number(value, min(15, max(4, 2 - math.ceil(math.log10(gap)))) if gap > 0 else 4)
