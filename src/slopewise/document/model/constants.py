"""Constants: the student's own, and the physical ones that are known by name."""

from slopewise.document.cells import numbers
from slopewise.document.model.document import Document
from slopewise.document.model.values import Constant
from slopewise.errors import Problem

PHYSICAL = {
    "g": ("standard acceleration of gravity", "9.80665 m/s²"),
    "c": ("speed of light in vacuum", "299792458 m/s"),
    "e": ("elementary charge", "1.602176634e-19 C"),
    "h": ("Planck constant", "6.62607015e-34 J s"),
    "k": ("Boltzmann constant", "1.380649e-23 J/K"),
    "R": ("molar gas constant", "8.31446261815 J/(mol K)"),
    "N_A": ("Avogadro constant", "6.02214076e+23 mol⁻¹"),
}
"""The description and value of each physical constant, by symbol. All are exact by definition."""


def parse_constant(line: str) -> Constant:
    """Read a constant from `d = 0.32 ± 0.01 mm`, or from the name of a physical constant."""
    name, equals, text = (" ".join(part.split()) for part in line.partition("="))
    if not equals and name in PHYSICAL:
        text = PHYSICAL[name][1]
    if not name or not text:
        raise Problem(f"Write a constant as d = 0.32 ± 0.01 mm, unlike “{line.strip()}”.")
    constant_amount(constant := Constant(name, text))
    return constant


def constant_amount(constant: Constant) -> numbers.Amount:
    return numbers.typed_amount(constant.text)


def own_constant(document: Document, constant_id: int, table_id: int) -> int:
    """Return the id of the constant to use for `constant_id` in a run typed in this table.

    It is another only if the table came from a project that gave that name another value.
    """
    for name, own in document.table(table_id).own_constants:
        if any((name, constant_id) in table.own_constants for table in document.tables):
            return own
    return constant_id
