"""Units as products of symbols. A symbol that is not known is carried along as it is."""

import math
import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, Self

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_RAISE = str.maketrans("0123456789-+", _RAISED)
_LOWER = str.maketrans(_RAISED, "0123456789-+")
_PREFIXED = r"[fpnuμmckMGT]?(?:mol|rad|Ohm|ohm|Hz|Pa|Wb|eV|Bq|Gy|Sv|bar|cal|[mgsAKNJWCVFΩSTHLlM])"
_PLAIN = (
    r"hPa|dm|dL|min|h|hr|sec|°|°C|°F|deg|%|ppm|ppb|rpm|lx|Å|atm|mmHg|psi|Torr|torr"
    r"|(?:milli|micro|centi|kilo)?(?:second|minute|hour|day|year|volt|ampere|amp|ohm|metre|meter"
    r"|gram|newton|joule|watt|kelvin|degree|radian|litre|liter|pascal|hertz)s?"
)
_JOINED = ("Js", "eVs", "Nm", "Ns", "Vs", "As", "Ωm", "Pas", "Wh", "kWh", "mAh")
_FAMILIES = [
    {"nm": 1e-9, "μm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3},
    {"μs": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0},
    *(
        {f"μ{b}": 1e-6, f"m{b}": 1e-3, b: 1.0, f"k{b}": 1e3}
        for b in ["g", "A", "V", "Ω", "J", "N", "W", "L", "M", "mol", "Hz", "Pa", "T", "F"]
    ),
]
_CONVERTIBLE = re.compile(f"{_PREFIXED}|{_PLAIN}")
_NAMED = re.compile(
    r"dBm?|cps|cpm|counts?|lux|a\.u\.|au|secs|mins|sekunden?|grad|celsius|deg[cf]|\*[cf]", re.I
)
_SYMBOL = r"[^\s\d()/*·⋅^.+\-−,;][^\s\d()/*·⋅^+\-−,;]*"
_TOKEN = re.compile(
    rf"\s*(?:(?P<symbol>{_SYMBOL}|\))(?:\^?(?P<power>[-+]?\d{{1,2}})"
    r"|\^[({](?P<fraction>[-+]?\d{1,2}(?:/[1-9])?)[)}])?|(?P<mark>[(/*·⋅]|1(?=\s*/)))"
)


def superscript(number: int) -> str:
    return str(number).translate(_RAISE)


def with_raised_digits(text: str) -> str:
    """m/s^2 as m/s², which no keyboard has a key for."""
    return re.sub(r"\^(-?\d{1,2})(?![\d./^])", lambda found: superscript(int(found[1])), text)


def plain_spelling(text: str) -> str:
    """One spelling for characters that have several: m² is m^2, and ㏈ is dB."""
    text = re.sub(f"[{_RAISED}]+", lambda run: "^" + run[0].translate(_LOWER), text)
    return unicodedata.normalize("NFKC", text.replace("º", "°")).replace("−", "-").replace("–", "-")


@dataclass(frozen=True)
class Unit:
    powers: tuple[tuple[str, Fraction], ...] = ()

    @staticmethod
    @lru_cache(maxsize=512)
    def parse(text: str) -> "Unit":
        """All that follows a slash divides, so J/mol K is J/(mol K)."""
        whole = Unit(((text.strip(), Fraction(1)),))
        rest = plain_spelling(text).strip()
        if rest in ("", "1", "-"):
            return Unit()
        levels, signs = [Unit()], [1]
        while rest:
            token = _TOKEN.match(rest)
            if not token or (token["symbol"] == ")" and len(levels) == 1):
                return whole
            rest = rest[token.end() :]
            if token["mark"] == "(":
                levels.append(Unit())
                signs.append(1)
            elif token["mark"] == "/":
                signs[-1] = -1
            elif token["symbol"]:
                factor = Unit(((token["symbol"], Fraction(1)),))
                if token["symbol"] == ")":
                    factor = levels.pop()
                    signs.pop()
                power = Fraction(token["power"] or token["fraction"] or 1)
                levels[-1] *= factor ** (power * signs[-1])
        return levels[0] if len(levels) == 1 else whole

    def __mul__(self, other: Self) -> "Unit":
        powers = dict(self.powers)
        for symbol, power in other.powers:
            powers[symbol] = powers.get(symbol, Fraction()) + power
        return Unit(tuple((symbol, power) for symbol, power in powers.items() if power))

    def __truediv__(self, other: "Unit") -> "Unit":
        return self * other**-1

    def __pow__(self, exponent: Fraction | int) -> "Unit":
        return Unit(tuple((symbol, power * exponent) for symbol, power in self.powers if exponent))

    def __bool__(self) -> bool:
        return bool(self.powers)

    def __str__(self) -> str:
        above = [_factor(symbol, power) for symbol, power in self.powers if power > 0]
        below = [_factor(symbol, -power) for symbol, power in self.powers if power < 0]
        if len(self.powers) == 1 and self.powers[0][1] == 1:
            return self.powers[0][0]
        if not above or not below:
            return " ".join(_factor(symbol, power) for symbol, power in self.powers)
        return f"{' '.join(above)}/{below[0] if len(below) == 1 else '(' + ' '.join(below) + ')'}"

    @property
    def known(self) -> bool:
        """Whether this is surely a unit, and not just some word."""
        return bool(self) and all(_pint_name(s) or _NAMED.fullmatch(s) for s, _ in self.powers)

    def scaled_by(self, factor: float) -> "Unit | None":
        """The everyday unit that multiplying by `factor` would convert to, if there is one."""
        for symbol, power in self.powers:
            for family in _FAMILIES:
                for other, size in family.items() if symbol in family else ():
                    step = family[symbol] / size
                    if not 0.05 < step < 20 and math.isclose(step ** float(power), factor):
                        return Unit(tuple((other if s == symbol else s, p) for s, p in self.powers))
        return None

    def factor_to(self, other: "Unit") -> float | None:
        """What turns a difference in this unit into one in `other`, or None if nothing does."""
        ratio = self / other
        if not ratio:
            return 1.0
        factor, left = 1.0, Unit()
        for symbol, power in ratio.powers:
            size, base = _in_base_units(symbol)
            try:
                factor *= size ** float(power)
            except OverflowError:
                return None
            left *= base**power
        return None if left else float(f"{factor:.15g}")


def _factor(symbol: str, power: Fraction) -> str:
    text = symbol if re.fullmatch(_SYMBOL, symbol) else f"({symbol})"
    if power.denominator != 1:
        return f"{text}^({power})"
    return text if power == 1 else text + superscript(power.numerator)


def _pint_name(symbol: str) -> str | None:
    for spelling in (symbol, symbol.lower() if len(symbol) > 3 else ""):
        if _CONVERTIBLE.fullmatch(spelling):
            return spelling.replace("Ohm", "ohm").replace("Torr", "torr")
    return None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def _in_base_units(symbol: str) -> tuple[float, Unit]:
    # Only names from the list above reach pint, so it never parses the student's text.
    name = _pint_name(symbol)
    if name is None and symbol in _JOINED:
        (a, first), (b, second) = _in_base_units(symbol[:-1]), _in_base_units(symbol[-1])
        return a * b, first * second
    if name is None:
        return 1.0, Unit(((symbol, Fraction(1)),))
    size, base = _registry().get_root_units(name, check_nonmult=False)
    dimensions = _registry().get_dimensionality(base)
    return float(size), Unit(tuple((key, Fraction(power)) for key, power in dimensions.items()))
