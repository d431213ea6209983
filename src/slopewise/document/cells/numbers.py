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
"""Beyond this, sums of squares would overflow."""
Thousands = Literal["", ",", "."]
"""The mark that separates thousands in a number such as 12,000, which could be read both ways."""

_DIGITS = r"(?:[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d+)?|[\d.,]*\d\.?)"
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


class Reading(NamedTuple):
    number: Decimal
    spread: Decimal | None = None
    """What followed a ± sign."""
    suffix: str = ""
    """A unit, or for a time its kind (see `times`)."""


def is_missing(text: str) -> bool:
    """Empty, or a mark that stands for no value."""
    return _MISSING.fullmatch(plain_spelling(text)) is not None


def parse(text: str, thousands: Thousands = "") -> Reading | None:
    """Read a cell. Either mark may be the decimal one; None means that it is not a number."""
    if time := parse_time(text):
        return Reading(time[0], None, time[1])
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
    return Reading(number, spread, unit or early_unit)


def typed_reading(text: str) -> Reading:
    """A number from a field or an option, with any uncertainty and unit. Raises a Problem."""
    reading = parse(text)
    words = text.split()[:20]
    for cut in range(1, len(words)) if reading is None else ():
        # A field takes any known unit, such as J/(mol K), where a cell would be too easily fooled.
        start, unit = parse(" ".join(words[:cut])), " ".join(words[cut:])
        if start and not start.suffix and is_surely_a_unit(unit):
            reading = start._replace(suffix=unit)
    if reading is None:
        raise Problem(f"“{text.strip()[:80]}”: {why_not_a_number(text)}")
    if "," in two_way_marks(text):
        raise Problem(f"{text.strip()} can be read in two ways. Use a decimal point, or no comma.")
    return reading


def typed_number(text: str) -> float:
    reading = typed_reading(text)
    if reading.suffix or reading.spread is not None:
        raise Problem(f"“{text.strip()}” is not a plain number.")
    return float(reading.number)


def why_not_a_number(text: str) -> str:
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
    """The marks in `text` that could be decimal marks or thousands separators."""
    return {found[1] for digits in _plain_digits(text) if (found := _TWO_WAYS.fullmatch(digits))}


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks that these cells prove to be decimal marks: 0,435 and 1.234.567 both prove ","."""
    marks: set[str] = set()
    for text in texts:
        cell = _match(text)
        for digits, power in _parts(cell) if cell else ():
            if (power or not _TWO_WAYS.fullmatch(digits)) and _number(digits, ""):
                grouped = _GROUPED.fullmatch(digits) if not _TWO_WAYS.fullmatch(digits) else None
                marks |= {".", ","} - {grouped[1]} if grouped else set(digits) & {".", ","}
    return marks


def settle_thousands(two_way: set[str], decimals: set[str]) -> Thousands | None:
    """Follow the other cells. Where they say nothing a point is decimal, and a comma is None."""
    if "," in two_way - decimals:
        return "," if decimals else None
    return "." if "." in two_way - decimals and decimals else ""


def respell(text: str, number: float, decimal: str) -> str:
    """`text` with `decimal` as its decimal mark, and no separator that looks like one."""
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
    """The setting under which `text` was read as `number`."""
    marks = two_way_marks(text)
    reading = parse(text) if marks else None
    if reading is None or float(reading.number) == number:
        return ""
    return "," if "," in marks else "."


def _in_sixtieths(text: str) -> Reading | None:
    """2 min 10 s in seconds, and 14°03' in degrees."""
    for pattern, unit, per in ((_DURATION, "s", 1), (_ANGLE, "°", 3600)):
        found = pattern.fullmatch(text.strip()) if len(text) < 40 else None
        if found and sum(map(bool, found.groups()[1:])) > 1:
            high, middle, low = (Decimal((n or "0").replace(",", ".")) for n in found.groups()[1:])
            size = (high * 3600 + middle * 60 + low) / per
            return Reading(-size if found[1] else size, None, unit)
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
    """The digits with a decimal point and no separators."""
    if digits.count(".") + digits.count(",") > 1:
        grouped = _GROUPED.fullmatch(digits)
        return digits.replace(grouped[1], "").replace(",", ".") if grouped else None
    if thousands and thousands in digits and _TWO_WAYS.fullmatch(digits):
        return digits.replace(thousands, "")
    return digits.replace(",", ".").replace(" ", "").replace("'", "").replace("’", "")
