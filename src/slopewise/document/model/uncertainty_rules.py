"""The kinds of text that can give a column its uncertainty, other than a formula."""

import re
from collections.abc import Collection

from slopewise.document.cells import numbers
from slopewise.document.model.column import Column


def terms_of(uncertainty: str) -> list[str]:
    """Split an uncertainty into the terms that are added: ±(2% + 0.01) gives 2% and 0.01."""
    text = uncertainty.strip().removeprefix("+/-").removeprefix("+-").lstrip("± ")
    text = re.sub(r"(?<=%) ?(of (the )?reading|rdg\.?)", "", re.sub(r"^\((.*)\)$", r"\1", text))
    return [term.strip() for term in re.split(r"(?<!\d[eE])(?<=.)\+", text)]


def amounts_in(uncertainty: str) -> list[numbers.Amount]:
    """Parse the terms of an uncertainty such as 0.2, 3% or 2% + 0.01. A formula gives none."""
    terms = terms_of(uncertainty)
    if not all(numbers.parse(term) for term in terms):
        return []
    return [numbers.typed_amount(term) for term in terms]


def is_counts(uncertainty: str) -> bool:
    return uncertainty.replace(" ", "").lower() in ("√n", "√(n)", "sqrt(n)", "sqrt", "√")


def uncertainty_formula(column: Column, names: Collection[str] = ()) -> str:
    """Return a column's uncertainty if that is a formula, or "" if it is an amount or √N.

    `names` are those of its table. If N is among them, sqrt(N) is a formula in that column.
    """
    text = column.uncertainty
    is_of_itself = is_counts(text) and (text == "√N" or "N" not in names)
    return "" if is_of_itself or amounts_in(text) else text
