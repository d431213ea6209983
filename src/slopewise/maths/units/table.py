"""What each unit is worth in SI, and the ways that students write it."""

import math
from typing import NamedTuple

_PREFIXES = {
    "f": 1e-15, "p": 1e-12, "n": 1e-9, "μ": 1e-6, "m": 1e-3, "c": 1e-2,
    "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12,
}  # fmt: skip
_JOULE, _PASCAL, _WATT = "kg m:2 s:-2", "kg m:-1 s:-2", "kg m:2 s:-3"
_ELECTRONVOLT, _MM_OF_MERCURY, _POUND = 1.602176634e-19, 133.322387415, 0.45359237

# Each is a size and its dimensions. Radians and cycles count as dimensions, so that Hz and rad/s
# can be told apart, though either may be dropped.
_WITH_PREFIXES = {
    "m": (1, "m"), "g": (1e-3, "kg"), "s": (1, "s"), "A": (1, "A"), "K": (1, "K"),
    "mol": (1, "mol"), "rad": (1, "rad"), "Hz": (1, "cycle s:-1"), "N": (1, "kg m s:-2"),
    "J": (1, _JOULE), "W": (1, _WATT), "Pa": (1, _PASCAL), "C": (1, "A s"),
    "V": (1, f"{_WATT} A:-1"), "Ω": (1, f"{_WATT} A:-2"), "S": (1, "kg:-1 m:-2 s:3 A:2"),
    "F": (1, "kg:-1 m:-2 s:4 A:2"), "H": (1, f"{_JOULE} A:-2"), "Wb": (1, f"{_JOULE} A:-1"),
    "T": (1, "kg s:-2 A:-1"), "L": (1e-3, "m:3"), "M": (1e3, "mol m:-3"),
    "eV": (_ELECTRONVOLT, _JOULE), "cal": (4.184, _JOULE), "bar": (1e5, _PASCAL),
    "Bq": (1, "s:-1"), "Ci": (3.7e10, "s:-1"), "Gy": (1, "m:2 s:-2"), "Sv": (1, "m:2 s:-2"),
    "Torr": (101325 / 760, _PASCAL), "lx": (1, "cd m:-2"), "Da": (1e-3, "kg mol:-1"),
}  # fmt: skip
_WITHOUT_PREFIXES = {
    "dm": (0.1, "m"), "Å": (1e-10, "m"), "in": (0.0254, "m"), "ft": (0.3048, "m"),
    "yd": (0.9144, "m"), "mi": (1609.344, "m"), "dL": (1e-4, "m:3"), "ha": (1e4, "m:2"),
    "min": (60, "s"), "h": (3600, "s"), "day": (86400, "s"), "week": (604800, "s"),
    "year": (31557600, "s"), "mph": (0.44704, "m s:-1"),
    "lb": (_POUND, "kg"), "oz": (_POUND / 16, "kg"), "tonne": (1e3, "kg"),
    "u": (1.66053906892e-27, "kg"), "dyn": (1e-5, "kg m s:-2"), "kgf": (9.80665, "kg m s:-2"),
    "gf": (9.80665e-3, "kg m s:-2"), "lbf": (_POUND * 9.80665, "kg m s:-2"), "erg": (1e-7, _JOULE),
    "hp": (745.69987158227, _WATT), "hPa": (100, _PASCAL), "atm": (101325, _PASCAL),
    "psi": (6894.757293168361, _PASCAL), "ksi": (6894757.293168361, _PASCAL),
    "mmHg": (_MM_OF_MERCURY, _PASCAL), "cmHg": (10 * _MM_OF_MERCURY, _PASCAL),
    "inHg": (25.4 * _MM_OF_MERCURY, _PASCAL), "mmH2O": (9.80665, _PASCAL),
    "cmH2O": (98.0665, _PASCAL), "P": (0.1, "kg m:-1 s:-1"), "cP": (1e-3, "kg m:-1 s:-1"),
    "St": (1e-4, "m:2 s:-1"), "cSt": (1e-6, "m:2 s:-1"), "G": (1e-4, "kg s:-2 A:-1"),
    "mG": (1e-7, "kg s:-2 A:-1"), "cd": (1, "cd"), "lm": (1, "cd"),
    "°C": (1, "K"), "°F": (5 / 9, "K"), "°R": (5 / 9, "K"),
    "°": (math.pi / 180, "rad"), "arcmin": (math.pi / 10800, "rad"),
    "arcsec": (math.pi / 648000, "rad"), "rev": (1, "cycle"), "rpm": (1 / 60, "cycle s:-1"),
    "rps": (1, "cycle s:-1"), "cps": (1, "s:-1"), "cpm": (1 / 60, "s:-1"), "bpm": (1 / 60, "s:-1"),
    "%": (1e-2, ""), "‰": (1e-3, ""), "ppm": (1e-6, ""), "ppb": (1e-9, ""), "με": (1e-6, ""),
    "10": (10, ""), "VA": (1, _WATT), "kVA": (1e3, _WATT),
    "counts": (1, ""), "lines": (1, ""), "turns": (1, ""),
    "AU": (1, ""), "mAU": (1e-3, ""), "Abs": (1, ""), "OD": (1, ""),
}  # fmt: skip
_WORDS = {
    "m": "metre meter", "g": "gram gramme", "s": "second sec sekunde sekunden",
    "A": "amp ampere ampère", "K": "kelvin", "mol": "mole", "rad": "radian rad", "Hz": "hertz hz",
    "N": "newton", "J": "joule", "W": "watt", "Pa": "pascal", "C": "coulomb", "V": "volt",
    "Ω": "ohm", "S": "siemens", "F": "farad", "H": "henry henries", "Wb": "weber", "T": "tesla",
    "L": "litre liter", "M": "molar", "eV": "electronvolt ev", "cal": "calorie", "bar": "bar",
    "Bq": "becquerel", "Torr": "torr", "lx": "lux", "Da": "dalton", "Å": "angstrom ångström",
    "in": "inch inches", "ft": "foot feet", "yd": "yard", "mi": "mile", "min": "minute min",
    "h": "hour hr", "day": "day", "week": "week", "year": "year yr", "lb": "pound lb",
    "oz": "ounce", "tonne": "tonne", "u": "amu", "dyn": "dyne", "erg": "erg", "mL": "cc",
    "atm": "atmosphere atm", "psi": "psi", "mmHg": "mmhg", "P": "poise", "G": "gauss",
    "μm": "micron", "°C": "celsius centigrade °c", "°F": "fahrenheit °f",
    "°": "degree deg grad", "rev": "revolution rev cycle rotation", "rpm": "rpm", "cps": "cps",
    "cpm": "cpm", "%": "percent", "ppm": "ppm", "ppb": "ppb", "με": "microstrain",
    "counts": "count", "lines": "line", "turns": "turn", "Abs": "abs absorbance", "kg": "kg kilo",
    "cm": "cm", "kHz": "khz", "kPa": "kpa",
    "kJ": "kj", "keV": "kev", "GPa": "gpa", "μg": "mcg",
}  # fmt: skip
"""The words for each symbol, which may be in any letter case and in the plural."""
_PREFIX_WORDS = {
    "pico": "p", "nano": "n", "micro": "μ", "milli": "m", "centi": "c", "kilo": "k", "mega": "M",
    "giga": "G",
}  # fmt: skip
_LOOSE_PREFIXES = {prefix: prefix for prefix in _PREFIXES} | {"u": "μ", "K": "k"}
_NOT_PREFIXED = {"pH", "Ms", "Ts", "cs", "Mg", "ML", "Ml", "MM", "cM", "TM", "GM", "Tm", "Mm"}
"""These are far likelier to be something else than a pico-henry, a megasecond and so on."""
_SLIPS = {
    "gm": "g",
    "l": "L",
    "dl": "dL",
    "v": "V",
    "mv": "mV",
    "kv": "kV",
    "ma": "mA",
    "d": "day",
    "Mpa": "MPa",
}

ZEROS = {"K": 0.0, "°C": 273.15, "°F": 459.67 * 5 / 9, "°R": 0.0}
"""The zero of each scale of temperature, in kelvin."""
LABELS = frozenset({"dB", "dBm", "a.u.", "a.u", "au"})
"""These units are only labels, and convert to no other."""
_EVERYDAY = (
    "m cm mm μm nm km Å in ft mi s ms μs ns min h day year kg g mg μg lb L mL μL mol mmol μmol "
    "nmol M mM μM nM A mA μA nA V mV μV kV Ω kΩ MΩ F μF nF pF H mH μH C mC μC nC T mT μT G N mN kN "
    "J mJ kJ eV keV MeV cal kcal W mW μW kW Pa hPa kPa MPa GPa bar atm mmHg psi Hz kHz MHz GHz THz "
    "rpm rad mrad ° °C K °F % ppm ppb"
)
EVERYDAY = _EVERYDAY.split()
"""The symbols of the units that a student might convert to by hand."""


class Worth(NamedTuple):
    """A symbol's size in SI units, and the power of each base unit in it."""

    size: float
    dimensions: tuple[tuple[str, int], ...]


def _worth(size: float, dimensions: str) -> Worth:
    powers: dict[str, int] = {}
    for word in dimensions.split():
        base, _, power = word.partition(":")
        powers[base] = int(power or 1)
    return Worth(float(f"{size:.16g}"), tuple(sorted(powers.items())))


WORTH = {symbol: _worth(*worth) for symbol, worth in (_WITH_PREFIXES | _WITHOUT_PREFIXES).items()}
WORTH |= {
    prefix + symbol: Worth(float(f"{factor * WORTH[symbol].size:.15g}"), WORTH[symbol].dimensions)
    for symbol in _WITH_PREFIXES
    for prefix, factor in _PREFIXES.items()
    if prefix + symbol not in _NOT_PREFIXED
}
_SYMBOLS = {word: symbol for symbol, words in _WORDS.items() for word in words.split()}


def usual_symbol(spelled: str) -> str | None:
    """Return the standard symbol, such as V for volts or kg for Kg, or None for no known unit."""
    if spelled in WORTH:
        return spelled
    if spelled in _NOT_PREFIXED:
        return None
    if symbol := _from_word(spelled):
        return symbol
    splits = [(_LOOSE_PREFIXES.get(spelled[0]), spelled[1:])]
    for word, prefix in _PREFIX_WORDS.items():
        if spelled.lower().startswith(word):
            splits.append((prefix, spelled[len(word) :].lstrip("-")))
    for first, rest in splits:
        symbol = rest if rest in _WITH_PREFIXES or rest == "gm" else _from_word(rest)
        if first and symbol in _WITH_PREFIXES and first + symbol in WORTH:
            return first + symbol
    return None


def _from_word(spelled: str) -> str | None:
    word = spelled.lower()
    return _SLIPS.get(spelled) or _SYMBOLS.get(word) or _SYMBOLS.get(word.removesuffix("s"))
