"""Characters that have several spellings, such as raised digits."""

import re
import unicodedata

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_RAISE = str.maketrans("0123456789-+", RAISED)
_LOWER = str.maketrans(RAISED, "0123456789-+")


def superscript(number: int) -> str:
    return str(number).translate(_RAISE)


def with_raised_digits(text: str) -> str:
    """Write whole powers with raised digits, which keyboards lack: m/s^2 becomes m/s²."""
    return re.sub(r"\^(-?\d{1,2})(?![\d./^])", lambda found: superscript(int(found[1])), text)


def plain_spelling(text: str) -> str:
    """Use one spelling for characters that have several: m² becomes m^2, and ㏈ becomes dB."""
    text = re.sub(f"[{RAISED}]+", lambda run: "^" + run[0].translate(_LOWER), text)
    text = text.replace("º", "°").replace("˚", "°").replace("¡", "°")  # an old Mac's °, misread
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")


def _greek() -> dict[str, str]:
    letters = {
        unicodedata.name(chr(code)).split()[-1].lower(): chr(code) for code in range(0x3B1, 0x3CA)
    }
    letters["lambda"] = letters.pop("lamda")
    return letters | {name.title(): letter.upper() for name, letter in letters.items()}


GREEK = _greek()
"""The Greek letters by name, with "theta" for θ and "Theta" for Θ."""
