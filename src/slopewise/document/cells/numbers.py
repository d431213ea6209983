"""The one number parser: a cell's text in, its number, uncertainty and unit out."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from slopewise.document.cells.times import parse_time
from slopewise.errors import Problem
from slopewise.maths.units.spelling import plain_spelling
from slopewise.maths.units.unit import is_surely_a_unit

LARGEST = 1e100
"""The largest size of number that is accepted. Beyond it, sums of squares would overflow."""
Thousands = Literal["", ",", "."]
"""The mark that separates thousands in a number such as 12,000, which could be read both ways."""

_LAST_POINT = r"\.(?![lIOo])"  # 0.l is a mistyped 0.1, and not 0 litres
_DIGITS = rf"(?:[1-9]\d{{0,2}}(?:[ '’]\d{{3}})+(?:[.,]\d+)?|[\d.,]*\d(?:{_LAST_POINT})?)"
_TIMES_TEN = r"\s*[×xX*·⋅]\s*10\s*(?:\^|\*\*)\s*[({]?[-+]?\d{1,4}[)}]?"
_POWER = rf"(?:[eE][-+]?\d{{1,5}}|[dD][-+]\d{{1,4}}|{_TIMES_TEN})"
_UNIT = r"(?:[^\W\d_]|[°%])(?:[^\W\d_]|[°%/·.]|\^-?\d| (?=[^\W\d_]))*"
_CELL = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?) ?(?P<digits>{_DIGITS})(?:\((?P<last>\d{{1,3}})\))?"
    rf"(?P<power>{_POWER})?(?:\s*(?P<early_unit>{_UNIT})?\s*(?:±|\+/?-)\s*"
    rf"(?P<spread>{_DIGITS})(?P<spread_power>{_POWER})?)?"
    rf"(?(open)(?(spread)\)|(?!))(?P<shared_power>{_POWER})?)\s*(?P<unit>{_UNIT})?"
)
_PART = r"(\d+(?:[.,]\d+)?) ?"
_DURATION = re.compile(rf"()(?:{_PART}h(?:rs?)? ?)?(?:{_PART}m(?:ins?)? ?)?(?:{_PART}s(?:ecs?)?)?")
_ANGLE = re.compile(rf"([-−]?){_PART}[°º] ?(?:{_PART}['′’] ?)(?:{_PART}(?:[\"″”]|''))?")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,]\d*)?")
_MISSING = re.compile(
    r"|-+|—|\?+|\*+|/|\.{1,3}|[-+]?(?:nan|inf|infinity|∞)|n\.?/?[ad]\.?|null|none|missing|"
    r"#(?:n/a|nv|(?:div/0|value|ref|num|null|wert)!|name\?)",
    re.IGNORECASE,
)


class Amount(NamedTuple):
    """The number in one cell, exactly as typed, with its uncertainty and its unit."""

    number: Decimal
    spread: Decimal | None = None
    """The absolute uncertainty, if the cell gives one as in 1.2 ± 0.1 or 1.23(4)."""
    suffix: str = ""
    """The unit after the number or, for a time, its kind (see `times`)."""


def is_missing(text: str) -> bool:
    """Whether the text is empty, or a mark such as "n/a" or "-" that stands for no value."""
    return _MISSING.fullmatch(plain_spelling(text)) is not None


def parse(text: str, thousands: Thousands = "") -> Amount | None:
    """Read a cell's number, uncertainty and unit, or return None if it is not a number.

    A point or a comma may be the decimal mark. `thousands` settles a number such as 12,000.
    """
    if time := parse_time(text):
        return Amount(time[0], None, time[1])
    cell = _match(text)
    if not cell:
        return _in_sixtieths(text)
    shared = _exponent(cell["shared_power"])
    power = _exponent(cell["power"]) + shared
    digits = _number(cell["digits"], "" if cell["power"] else thousands)
    unit, early_unit = cell["unit"] or "", cell["early_unit"] or ""
    if digits is None:
        return None
    number, spread = Decimal(f"{cell['sign']}{digits}e{power}"), None
    if cell["last"]:
        spread = Decimal(cell["last"]).scaleb(power - len(digits.partition(".")[2]))
    elif cell["spread"]:
        amount = _number(cell["spread"], "" if cell["spread_power"] else thousands)
        # In 1.2 ± 0.1 × 10^-3 the power may belong to both numbers or to the second.
        if amount is None or _stray_power(cell):
            return None
        spread = Decimal(f"{amount}e{_exponent(cell['spread_power']) + shared}")
        if unit == "%" and early_unit != "%" and not cell["open"]:
            spread, unit = spread * abs(number) / 100, early_unit
        elif early_unit and unit not in ("", early_unit):
            return None
    if max(abs(number), spread or 0) > LARGEST:
        return None
    return Amount(number, spread, unit or early_unit)


def typed_amount(text: str) -> Amount:
    """Read a number, with any uncertainty and unit, from a field or an option.

    Raises a Problem if it is no number, or could be read in two ways as 1,234 can.
    """
    reading = parse(text)
    words = text.split()[:20]
    if reading is None:
        # A field takes any known unit, such as J/(mol K), where a cell would be too easily fooled.
        for cut in range(1, len(words)):
            start, unit = parse(" ".join(words[:cut])), " ".join(words[cut:])
            if start and not start.suffix and is_surely_a_unit(unit):
                reading = start._replace(suffix=unit)
    if reading is None:
        raise Problem(f"“{text.strip()[:80]}”: {why_not_a_number(text)}")
    if "," in two_way_marks(text):
        raise Problem(f"{text.strip()} can be read in two ways. Use a decimal point, or no comma.")
    return reading


def typed_number(text: str) -> float:
    """Read a number that has no unit or uncertainty, or raise a Problem."""
    reading = typed_amount(text)
    if reading.suffix or reading.spread is not None:
        raise Problem(f"“{text.strip()}” is not a plain number.")
    return float(reading.number)


def why_not_a_number(text: str) -> str:
    """Return a sentence that tells the student why this text could not be read as a number."""
    if is_missing(text):
        return "No value here."
    cell = _match(text)
    if re.search(r"(±|\+/-)\s*[-−]", text):
        return "An uncertainty cannot be negative."
    if cell and _stray_power(cell):
        return "Use brackets to show what the power applies to: (1.2 ± 0.1) × 10^-3."
    if cell and _number(cell["digits"], "") and not cell["spread"]:
        return f"Too large: numbers go up to {LARGEST:.0e}."
    if text.startswith("="):
        return "Cells hold readings. For a formula, use Data > Add calculated column."
    return "This is not a number."


def two_way_marks(text: str) -> set[str]:
    """Return the marks in `text` that could be decimal or separate thousands, as in 1,234."""
    return {found[1] for digits in _plain_digits(text) if (found := _TWO_WAYS.fullmatch(digits))}


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Return the marks that these cells prove to be decimal: 0,435 and 1.234.567 both prove ","."""
    marks: set[str] = set()
    for text in texts:
        cell = _match(text)
        if not cell:
            continue
        for digits, power in _parts(cell):
            two_ways = _TWO_WAYS.fullmatch(digits)
            if (two_ways and not power) or not _number(digits, ""):
                continue
            grouped = None if two_ways else _GROUPED.fullmatch(digits)
            if grouped:  # one mark separates its thousands, so the other is the decimal one
                marks |= {".", ","} - {grouped[1]}
            else:
                marks |= set(digits) & {".", ","}
    return marks


def settle_thousands(two_way: set[str], decimals: set[str]) -> Thousands | None:
    """Return the mark that separates thousands, "" for neither, or None if it must be asked.

    `two_way` holds the marks in numbers such as 1,234, and `decimals` those that other cells prove
    to be decimal. Without such proof, a point is decimal and a comma is in doubt.
    """
    if "," in two_way - decimals:
        return "," if decimals else None
    return "." if "." in two_way - decimals and decimals else ""


def respell(text: str, number: float, decimal: str) -> str:
    """Rewrite `text`, which was read as `number`, with `decimal` as its decimal mark.

    A separator of thousands is dropped if it could be mistaken for a decimal mark.
    """
    cell = _match(text)
    if not cell or parse_time(text):
        return text
    thousands = thousands_in(text, number)
    for digits, power in _parts(cell):
        plain = _number(digits, "" if power else thousands) or digits
        marks = re.sub(r"[^.,]", "", digits)
        grouped = len(marks) > ("." in plain)
        fine = decimal_marks([digits]) == {decimal} if grouped else marks in ("", decimal)
        if not fine:
            pattern = r"\s".join(map(re.escape, digits.split()))
            text = re.sub(rf"(?<![\d.,]){pattern}(?![\d.,])", plain.replace(".", decimal), text)
    return text


def thousands_in(text: str, number: float) -> Thousands:
    """Return the mark that was taken to separate thousands when `text` was read as `number`."""
    marks = two_way_marks(text)
    reading = parse(text) if marks else None
    if reading is None or float(reading.number) == number:
        return ""
    return "," if "," in marks else "."


def _in_sixtieths(text: str) -> Amount | None:
    """Read 2 min 10 s in seconds, or 14°03' in degrees. Return None for anything else."""
    for pattern, unit, per in ((_DURATION, "s", 1), (_ANGLE, "°", 3600)):
        found = pattern.fullmatch(text.strip()) if len(text) < 40 else None
        if found and sum(map(bool, found.groups()[1:])) > 1:
            high, middle, low = (Decimal((n or "0").replace(",", ".")) for n in found.groups()[1:])
            size = (high * 3600 + middle * 60 + low) / per
            return Amount(-size if found[1] else size, None, unit)
    return None


@lru_cache(maxsize=4096)
def _match(text: str) -> re.Match[str] | None:
    if len(text) > 80:
        return None
    text = text.strip() if text.isascii() else plain_spelling(text).strip()
    return _CELL.fullmatch(re.sub(r"^([-+]?)10\^", r"\g<1>1×10^", text) if "^" in text else text)


def _parts(cell: re.Match[str]) -> list[tuple[str, str | None]]:
    parts = [(cell["digits"], cell["power"]), (cell["spread"], cell["spread_power"])]
    return [part for part in parts if part[0]]


def _plain_digits(text: str) -> list[str]:
    cell = _match(text)
    return [digits for digits, power in _parts(cell) if not power] if cell else []


def _stray_power(cell: re.Match[str]) -> bool:
    return not cell["power"] and re.fullmatch(_TIMES_TEN, cell["spread_power"] or "") is not None


def _exponent(power: str | None) -> int:
    return int(re.findall(r"[-+]?\d+", power)[-1]) if power else 0


def _number(digits: str, thousands: str) -> str | None:
    """Return the digits with a decimal point and no separators, or None if they are malformed."""
    if digits.count(".") + digits.count(",") > 1:
        grouped = _GROUPED.fullmatch(digits)
        return digits.replace(grouped[1], "").replace(",", ".") if grouped else None
    if thousands and thousands in digits and _TWO_WAYS.fullmatch(digits):
        return digits.replace(thousands, "")
    return digits.replace(",", ".").replace(" ", "").replace("'", "").replace("’", "")
