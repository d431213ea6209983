"""Constants, and keeping formulas true when the names that they use change or go."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from slopewise.document import models
from slopewise.document.cells import numbers
from slopewise.document.document import Constant, Document
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions, mentions_as_values, renamed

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


def set_constants(document: Document, constants: Collection[Constant]) -> Document:
    names = [column.name for column in document.columns]
    for constant in constants:
        if constant.name in names:
            raise Problem(f"The name {constant.name} is already taken.")
        names.append(constant.name)
    check_unused(document, set(document.names) - set(names))
    return replace(document, constants=tuple(constants))


def with_physical(document: Document, text: str, others: Collection[str] = ()) -> Document:
    """Add the physical constants that a formula uses and that nothing else is called."""
    known = [*document.names, *others]
    wanted = mentions_as_values(text, [*known, *PHYSICAL]) - set(known)
    added = (replace(parse_constant(name), picked=False) for name in sorted(wanted))
    return replace(document, constants=(*document.constants, *added))


def describe_physical(document: Document, before: Document) -> str:
    added = (constant for constant in document.constants if constant not in before.constants)
    return "".join(f"\n{describe_constant(constant)}" for constant in added)


def describe_constant(constant: Constant) -> str:
    words = PHYSICAL.get(constant.name, ("constant",))[0]
    return f"{constant.name} is the {words}, {constant.text}."


def check_unused(document: Document, going: Collection[str]) -> None:
    """Raise a Problem if a formula that stays needs one of the names that are `going`."""
    staying = [column for column in document.columns if column.name not in going]
    uses = [(f"the formula of {column.name}", column.formula) for column in staying]
    uses += [(f"the uncertainty of {column.name}", column.uncertainty) for column in staying]
    for user, text in uses:
        for name in sorted(mentions(text, document.names).intersection(going)):
            raise Problem(f"{name} cannot be removed, because {user} uses it. Change that first.")
    constants = [constant.name for constant in document.constants]
    for result in (result for series in document.series for result in series.results):
        for name in sorted(mentions(result.formula, constants).intersection(going)):
            raise Problem(f"{name} cannot be removed, because the result {result.name} uses it.")


def with_names(document: Document, new: Mapping[str, str]) -> Document:
    """Rename columns, in every formula too."""
    names = document.names
    columns = tuple(
        replace(
            column,
            name=new.get(column.name, column.name),
            formula=renamed(column.formula, names, new),
            uncertainty=column.uncertainty
            if is_counts(column.uncertainty) or numbers.parse(column.uncertainty)
            else renamed(column.uncertainty, names, new),
        )
        if column.name in new or column.formula or column.uncertainty
        else column
        for column in document.columns
    )
    series = []
    for one in document.series:
        own = {c.name: new[c.name] for c in map(document.column, one.x) if c.name in new}
        # A model may always say x, and in that spelling no parameter can be mistaken for it.
        spelled = dict.fromkeys(own, "x") if len(one.x) == 1 else own
        model = one.model if one.model in models.TITLES else renamed(one.model, names, spelled)
        slopes = {f"slope_{old}": f"slope_{name}" for old, name in own.items()}
        results = (replace(r, formula=renamed(r.formula, slopes, slopes)) for r in one.results)
        series.append(replace(one, model=model, results=tuple(results)))
    return replace(document, columns=columns, series=tuple(series))


def amounts_in(uncertainty: str) -> list[numbers.Reading]:
    """The terms of 0.2, of 3% or of a meter's ±(2% + 0.01). Empty if it is a formula."""
    text = uncertainty.strip().removeprefix("+/-").removeprefix("+-").lstrip("± ")
    text = re.sub(r"(?<=%) ?(of (the )?reading|rdg\.?)", "", re.sub(r"^\((.*)\)$", r"\1", text))
    terms = re.split(r"(?<!\d[eE])(?<=.)\+", text)
    if not all(numbers.parse(term) for term in terms):
        return []
    return [numbers.typed_reading(term) for term in terms]


def is_counts(uncertainty: str) -> bool:
    return uncertainty.replace(" ", "").lower() in ("√n", "√(n)", "sqrt(n)", "sqrt", "√")
