"""Constants: the student's own, and the physical ones that are known by name."""

from slopewise.document.cells import numbers
from slopewise.document.document import Constant
from slopewise.errors import Problem

PHYSICAL = {
    "g": ("standard acceleration of gravity", "m/s²"),
    "c": ("speed of light in vacuum", "m/s"),
    "e": ("elementary charge", "C"),
    "h": ("Planck constant", "J s"),
    "k": ("Boltzmann constant", "J/K"),
    "R": ("molar gas constant", "J/(mol K)"),
    "N_A": ("Avogadro constant", "mol⁻¹"),
}
"""All are exact by definition."""


def parse_constant(line: str) -> Constant:
    """`d = 0.32 ± 0.01 mm`, or just the name of a physical constant."""
    name, equals, text = (" ".join(part.split()) for part in line.partition("="))
    if not equals and name in PHYSICAL:
        from scipy.constants import value

        text = f"{value(PHYSICAL[name][0]):.12g} {PHYSICAL[name][1]}"
    if not name or not text:
        raise Problem(f"Write a constant as d = 0.32 ± 0.01 mm, unlike “{line.strip()}”.")
    constant_reading(constant := Constant(name, text))
    return constant


def constant_reading(constant: Constant) -> numbers.Reading:
    return numbers.typed_reading(constant.text)
