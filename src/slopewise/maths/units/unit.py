"""Units as products of symbols. A symbol that is not known is carried along as it is."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, lru_cache, reduce

from msgspec import Struct

from slopewise.maths.units.spelling import plain_spelling, superscript
from slopewise.maths.units.table import LABELS, WORTH, ZEROS, usual_symbol

ANY_POWER = "ⁿ"
"""The suffix of a symbol that is raised to a fitted power, as in the unit of A in A*x^n."""
_ANGLES = ("rad", "cycle")
_LARGEST_POWER = 999
_TEN = "10"
_SYMBOL = r"[cm]mH2O|10(?=\^)|[^\s\d()/*·⋅^.+\-−,;][^\s\d()/*·⋅^+\-−,;]*"
_TOKEN = re.compile(
    rf"\s*(?:(?P<symbol>{_SYMBOL}|\))(?:\^?(?P<power>[-+]?\d{{1,2}}(?:\.5)?)"
    r"|\^[({](?P<fraction>[-+]?\d{1,2}(?:/[1-9])?)[)}])?|(?P<mark>[(/*·⋅]|1(?=\s*/)))"
)
_PHRASES = [
    (re.compile(pattern), usual)
    for pattern, usual in (
        (r"(?i)(?:\bdeg(?:rees?|\.)?|°|(?<![^/ (])[*o])[ _]?(?:celsius|centigrade|c)\b", "°C"),
        (r"(?i)(?:\bdeg(?:rees?|\.)?|°|(?<![^/ (])[*o])[ _]?(?:fahrenheit|f)\b", "°F"),
        (r"(?i)(?:\bdeg(?:rees?|\.)?|°) ?(?:kelvin|k)\b", "K"),
        (r"(?i)^per ", "1/"),
        (r"(?i) per ", "/"),
        (r"(?i) squared\b", "^2"),
        (r"(?i) cubed\b", "^3"),
        (r"\*\*", "^"),
        (r"\b([cm]m) (Hg|H2O)\b", r"\1\2"),
        (r"^[x×*] ?(?=10\^)", ""),
        (r"^[x×*]? ?1[eE]([-+]?\d+)", r"10^\1"),
        (r"(?i)\bk (?=ohms?\b|Ω)", "k"),
        (r"^lbs? ?/ ?in\^?2$", "psi"),
        (r"(?<=\w)(?<!\ba)\.(?=[^\W\d])", " "),  # N.m
        (r"(?<=[^\W\d])-(?=[^\W\d])", " "),  # ohm-m
        (r"^W ?/ ?\(?(mK|Km)\)?$", "W/(m K)"),
        (r"^((?:k?g ?)?)(m|cm|mm|km|rad)s(?=\^?[({]?-\d)", r"\1 \2 s"),  # ms^-2
    )
]
_JOINED = re.compile(
    r"(k?J|[mk]?N|k?g|mg|m?mol|V|m?A|k?W|m?Pa|Ω|[Oo]hm|[kM]?eV|m?L|[mμu]?M|[cd]?m)"
    r"(s|[cd]?m|kg|g|mol|K|h|m?L|°C|C|min)"
)
"""Two symbols that are often written with nothing between them, as in Js and J/kgK."""
_ALSO_WORDS = {"in", "d", "u", "v", "G", "P", "mi", "ha", "St", "Abs", "OD", "lines", "turns"}
"""In a heading or a cell, these symbols may just as well be ordinary words or names."""


class Unit(Struct, frozen=True, dict=True):
    """A product of symbols, each to a power. `Unit()` is a plain number, and counts as false."""

    powers: tuple[tuple[str, Fraction], ...] = ()

    @staticmethod
    def of(symbol: str) -> "Unit":
        """Return the unit of this one symbol, exactly as it is spelled."""
        return Unit(((symbol, Fraction(1)),))

    @staticmethod
    def ten_to(power: int) -> "Unit":
        """Return a power of ten as a unit, such as the 10⁻³ of 10⁻³ K⁻¹."""
        return Unit.of(_TEN) ** power

    @staticmethod
    def product(factors: Iterable["Unit"]) -> "Unit":
        return reduce(Unit.__mul__, factors, Unit())

    @staticmethod
    @lru_cache(maxsize=512)
    def parse(text: str) -> "Unit":
        """Read a unit from text. All that follows a slash divides, so J/mol K is J/(mol K).

        Text that cannot be read becomes one unknown symbol.
        """
        whole, rest = Unit.of(text.strip()), _tidied(text)
        if rest in ("", "1", "-"):
            return Unit()
        levels, signs = [Unit()], [1]
        while rest:
            token = _TOKEN.match(rest)
            if not token or (token["symbol"] == ")" and len(levels) == 1):
                return whole
            rest = rest[token.end() :]
            power = Fraction(token["power"] or token["fraction"] or 1)
            if token["mark"] == "(":
                levels.append(Unit())
                signs.append(1)
            elif token["mark"] == "/":
                signs[-1] = -1
            elif token["symbol"] == ")":
                inside = levels.pop()
                signs.pop()
                levels[-1] *= inside ** (power * signs[-1])
            elif token["symbol"]:
                levels[-1] *= _spelled(token["symbol"], power) ** signs[-1]
        sensible = all(abs(power) <= _LARGEST_POWER for _, power in levels[0].powers)
        return levels[0] if len(levels) == 1 and sensible else whole

    def __mul__(self, other: "Unit") -> "Unit":
        if not (self and other):
            return self or other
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
        return self._text

    @cached_property
    def _text(self) -> str:
        if (tens := self.power_of(_TEN)) and tens.denominator == 1:
            return f"{_TEN}{superscript(int(tens))} {self.replaced(_TEN, Unit())}".strip()
        if len(self.powers) == 1 and self.powers[0][1] == 1:
            return self.powers[0][0]
        above = " ".join(_factor(symbol, power) for symbol, power in self.powers if power > 0)
        below = [_factor(symbol, -power) for symbol, power in self.powers if power < 0]
        if not below or not (above or self.power_of("ms")):  # ms⁻¹ would read as m/s
            return " ".join(_factor(symbol, power) for symbol, power in self.powers)
        divisor = below[0] if len(below) == 1 else f"({' '.join(below)})"
        return f"{above or 1}/{divisor}"

    def power_of(self, symbol: str) -> Fraction:
        return dict(self.powers).get(symbol, Fraction())

    def replaced(self, old: str, new: "Unit") -> "Unit":
        """Return this unit with `new` in place of the symbol `old`, to the same power."""
        return self * (new / Unit.of(old)) ** self.power_of(old)

    def to_any_power(self) -> "Unit":
        """Return this unit raised to a fitted power, such as cmⁿ for cm."""
        return Unit(tuple((s + ANY_POWER, Fraction(1 if p > 0 else -1)) for s, p in self.powers))

    @cached_property
    def size(self) -> float:
        """The size in coherent SI units, such as 0.01 for cm. An unknown symbol counts as 1."""
        try:
            return math.prod(WORTH[s].size ** float(p) for s, p in self.powers if s in WORTH)
        except OverflowError:
            return math.inf

    @cached_property
    def dimensions(self) -> dict[str, Fraction]:
        """The power of each base unit in this one. An unknown symbol is a base of its own."""
        total: dict[str, Fraction] = {}
        for symbol, power in self.powers:
            for base, count in WORTH[symbol].dimensions if symbol in WORTH else [(symbol, 1)]:
                total[base] = total.get(base, Fraction()) + count * power
        return {base: power for base, power in total.items() if power}

    @property
    def is_dimensionless(self) -> bool:
        """Whether no dimension but angles is left, as for %, ° and mm/m."""
        return all(base in _ANGLES for base in self.dimensions)

    @property
    def is_coherent(self) -> bool:
        """Whether every symbol is worth exactly one SI unit."""
        symbols = (symbol.removesuffix(ANY_POWER) for symbol, _ in self.powers)
        return all(symbol in WORTH and WORTH[symbol].size == 1 for symbol in symbols)

    @property
    def zero(self) -> float | None:
        """The zero of this scale of temperature in kelvin, or None for any other unit."""
        return ZEROS.get(str(self)) if len(self.powers) == 1 else None

    def turns_to(self, other: "Unit") -> Fraction:
        """Return how many times cycles become radians on the way to `other`: 1 for Hz to rad/s."""
        ratio = (self / other).dimensions
        cycles = ratio.get("cycle", Fraction())
        return cycles if cycles == -ratio.get("rad", 0) else Fraction()

    def factor_to(self, other: "Unit") -> float | None:
        """Return the factor that turns a difference in this unit into one in `other`, or None.

        There is none between units of different kinds. Nor is there one from Hz to rad/s, since
        people disagree on whether it takes 2π.
        """
        if self == other:
            return 1.0
        ratio, turns = self / other, self.turns_to(other)
        if not ratio.is_dimensionless or (turns and "Hz" in str(ratio)):
            return None
        factor = float(f"{ratio.size * math.tau ** float(turns):.15g}")
        return factor if 0 < factor < math.inf else None

    def offset_to(self, other: "Unit") -> float:
        """Return what to add to a temperature after `factor_to`, such as 273.15 from °C to K.

        It does not apply to a difference of temperatures, and it is 0 for other units.
        """
        if self.zero is None or other.zero is None:
            return 0.0
        return round((self.zero - other.zero) / other.size, 12)


@lru_cache(maxsize=512)
def is_surely_a_unit(text: str) -> bool:
    """Whether the text is a known unit, and not also an ordinary word such as "in"."""
    spelled = re.findall(_SYMBOL, _tidied(text))
    if text.strip() in _ALSO_WORDS or not Unit.parse(text).replaced(_TEN, Unit()):
        return False
    known = all(symbol in WORTH or symbol in LABELS for symbol, _ in Unit.parse(text).powers)
    return known and (len(spelled) > 1 or usual_symbol(spelled[0]) is not None or text in LABELS)


def in_one_style(text: str) -> str:
    """Rewrite a unit in the standard style: ms^-2 and "meters per second squared" are m/s²."""
    return str(Unit.parse(text))


def unit_like(text: str, like: Unit) -> Unit:
    """Read a unit from text, preferring an interpretation that is of the same kind as `like`.

    C is then °C beside a temperature, and ms^-1 is per millisecond beside a rate.
    """
    unit = Unit.parse(text)
    readings = [unit, *(unit.replaced(letter, Unit.of("°" + letter)) for letter in "CF")]
    if re.match(r"ms\^?-", plain_spelling(text)):
        readings.append(Unit.parse(plain_spelling(text).replace("ms", "msec", 1)))
    return next((reading for reading in readings if (reading / like).is_dimensionless), unit)


def _tidied(text: str) -> str:
    text = ANY_POWER.join(map(plain_spelling, text[:200].split(ANY_POWER))).strip()
    for pattern, usual in _PHRASES:
        text = pattern.sub(usual, text)
    return text.strip()


def _spelled(symbol: str, power: Fraction) -> Unit:
    """Return a symbol, or two joined ones, to a power. In kgm^-3, it belongs to the m alone."""
    if usual := usual_symbol(symbol):
        return Unit.of(usual) ** power
    joined = _JOINED.fullmatch(symbol)
    if joined and (first := usual_symbol(joined[1])):
        return Unit.of(first) * Unit.of(joined[2]) ** power
    return Unit.of(symbol) ** power


def _factor(symbol: str, power: Fraction) -> str:
    text = symbol if re.fullmatch(_SYMBOL, symbol) else f"({symbol})"
    if power.denominator != 1:
        return f"{text}^({power})"
    return text if power == 1 else text + superscript(power.numerator)
