"""What a column's header says: its name, its unit, and whose uncertainty it is."""

import re

from slopewise.maths.units.spelling import GREEK
from slopewise.maths.units.unit import is_surely_a_unit

_BRACKETED = re.compile(r"(.*?)(\s*)(?:\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\])(\s[^()\[\]]*)?")
_WORDS = r"err|error|unc|uncert|uncertainty|sigma|sd|std|stdev|fehler"
_FUNCTION = re.compile(rf"\b(?:(?:ln|log|log10|lg|sin|cos|tan|exp|sqrt) ?|u|σ|{_WORDS})$")
_PLUS_MINUS = re.compile(r"(?:±|\+/-) ?(\d*[.,]?\d+) ?([^\s\d()\[\]/,][^\s()\[\],]*)?")
_UNCERTAINTY_OF = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:u|σ|{_WORDS}) ?\((.+)\)",
        rf"(?:u|σ|{_WORDS})[_ ](?:of |in )?(.+)",
        r"(?:σ|± ?|\+/- ?)(.+)",
        rf"(.+?)[_ .-]?(?:{_WORDS})",
    )
]
_SIGNS = {"pm": "±", "times": "×", "cdot": "·"}
_QUANTITY_AND_UNIT = (
    "V/V",
    "W/W",
    "m/mg",
    "M/mg",
    "M/mM",
    "p/Pa",
    "P/Pa",
    "p/psi",
    "P/psi",
    "d/dm",
    "D/dpt",
)
_COUNTER = re.compile(
    r"#|n[or°º]?\.?|num(ber)?|trial|run|index|idx|id|row|sample|reading|measurement|point|tube|"
    r"rep(licate|eat)?|student|group|record|item|pt|"
    r"l\.?p\.?|versuch|messung|messpunkt|essai|(\w+ )(no\.?|nr\.?|number|#)|unnamed: 0|",
    re.IGNORECASE,
)
_ID = re.compile(
    r"(?i:(^|[ _])id|matri(kel|cula)\w*|serial( \w+)?)$|[a-z]I[Dd]$|"
    r"(?i:^(subject|participant|patient|person|volunteer|proband|specimen|animal)( ?(no\.?|#))?$)"
)
_COUNT = re.compile(
    r"^[nmktxlz]\d?$|ordnung|zeit|anzahl|\b(order|time|day|tag|week|month|year|hour|min|sec|age|turn"
    r"|layer|harmonic|fringe|ring|mode|cycle|drop|generation|dose|conc|volume|mass|load|number of)",
    re.IGNORECASE,
)


def split_heading(heading: str) -> tuple[str, str]:
    """Split a heading such as `t (s)`, `t [s]`, `t / s` or `t in s` into its name and unit.

    The unit is empty if there is none: `u(L)` and `1/T` are just names.
    """
    text = " ".join(from_latex(heading).translate(str.maketrans("（）［］", "()[]")).split())
    text = re.sub(r"¡(?=[CFK]?(\W|$))", "°", text)  # as an older Mac writes it
    if len(text) > 200:
        return text, ""
    if (found := re.fullmatch(r"(.+) / (.+)", text)) and found[1].count("(") == found[1].count(")"):
        return found[1], bare_unit(found[2])
    if (found := _BRACKETED.fullmatch(text)) and found[1].strip()[-1:] not in "/*·":
        name, space, round_unit, square_unit, tail = found.groups()
        unit = (round_unit or square_unit or "").strip()
        known = is_surely_a_unit(unit)
        is_date_or_time = re.search(r"\d[-/.:]\d+[-/.:]\d", unit)
        is_argument = round_unit and _FUNCTION.search(name + space)  # as the V of ln(V) is
        if is_date_or_time or is_argument:
            return text, ""
        if unit and (known or (not tail and (space or square_unit))):
            return name + (tail or ""), unit
    for found in re.finditer(r"/| in |, ", text):
        name, unit = text[: found.start()].strip(), bare_unit(text[found.end() :])
        ratio = found[0] == "/" and (
            name.isdigit()
            or (len(name) > 1 and is_surely_a_unit(name))
            or unit in tuple("TLMFHSl")
            or _is_scaled_by_its_like(name, unit)
            or (name != unit and name.endswith(unit))
        )
        if name and not ratio and is_surely_a_unit(unit):
            return name, unit
    return text, ""


def _is_scaled_by_its_like(top: str, bottom: str) -> bool:
    """Whether top/bottom is a ratio such as r/R or W/Wb, and not a name and unit such as p/Pa."""
    same_letter = len(top) == 1 and bottom[:1].lower() == top.lower()
    return same_letter and f"{top}/{bottom}" not in _QUANTITY_AND_UNIT


def split_bracketed_unit(name: str) -> tuple[str, str]:
    """Split a formula's name such as `k [N/m]` into name and unit, whether known or not."""
    found = re.fullmatch(r"(.*[^/*\s]) +\[(.+)\]", name)
    return (found[1], found[2]) if found else (name, "")


def from_latex(text: str) -> str:
    """Replace LaTeX's Greek letters and common signs by characters, such as \\Delta by Δ."""
    if "\\" not in text:
        return text
    text = re.sub(r"\^?\{?\\(circ|degree|textdegree)\b\}? ?", "°", text)
    text = re.sub(r"\\(pm|times|cdot)\b", lambda found: _SIGNS[found[1]], text)
    return re.sub(r"\\([A-Za-z]+) ?", lambda found: GREEK.get(found[1], found[0]), text)


def split_uncertainty(heading: str) -> tuple[str, str]:
    """Split a heading into the rest and the uncertainty that it states, or "" if it states none.

    `L / cm ± 0.1 cm` gives `L / cm` and `0.1 cm`.
    """
    heading = from_latex(heading)
    found = _PLUS_MINUS.search(heading)
    if not found or not found.start():
        return heading, ""
    rest = re.sub(r"[,\s]*(\(\s*\)|\[\s*\])", "", heading[: found.start()] + heading[found.end() :])
    rest, unit = re.sub(r"[,\s]+(?=[)\]]|$)", "", rest), found[2] or ""
    if unit not in ("", "%") and not split_heading(rest)[1]:
        rest = join_heading(rest, unit)
    return rest, f"{found[1].replace(',', '.')} {unit}".strip().replace(" %", "%")


def bare_unit(text: str) -> str:
    """Return the text of a unit without any brackets around it."""
    found = re.fullmatch(r"\(([^()]*(?:\([^()]*\))?[^()]*)\)|\[([^\[\]]*)\]", text.strip())
    return (found[1] or found[2] or "").strip() if found else text.strip()


def join_heading(name: str, unit: str) -> str:
    """Join a name and a unit into a heading that `split_heading` takes apart again."""
    if not unit:
        return name
    round_form = f"{name} ({unit})"
    return round_form if split_heading(round_form) == (name, unit) else f"{name} [{unit}]"


def uncertainty_subjects(name: str) -> list[str]:
    """Return the names that this one may be the uncertainty of: L for u(L), u_L and L_err."""
    return [found[1] for pattern in _UNCERTAINTY_OF if (found := pattern.fullmatch(name))]


def difference_subject(name: str) -> str | None:
    """Return L for dL or ΔL, which may be its uncertainty or a measurement, and otherwise None."""
    found = re.fullmatch(r"(?:[dΔ∆δ]|[Dd]elta)[_ ]?(.+)", name)
    return found[1] if found else None


def names_an_uncertainty(name: str) -> bool:
    """Whether the name is one such as "error" or "±", which does not say of what."""
    return re.fullmatch(rf"(?:±|\+/-|σ|{_WORDS})(?: \d+)?", name, re.IGNORECASE) is not None


def names_a_counter(name: str) -> bool:
    """Whether the name is one such as "trial" or "No.", of a column that numbers the rows."""
    # A lone n or N is as often an order of diffraction or a number of turns.
    return name.lower() != "n" and _COUNTER.fullmatch(name) is not None


def names_an_id(name: str) -> bool:
    """Whether the name is one such as "ID" or "subject", whose numbers are only labels."""
    return _ID.search(name) is not None


def names_a_count(name: str) -> bool:
    """Whether the name is one such as "order" or "day", whose 1, 2, 3 are real measurements."""
    return _COUNT.search(name) is not None
