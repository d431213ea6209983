"""Edits to the constants and conventions, which all the tables share."""

from collections.abc import Collection, Iterable

from slopewise.document.model.constants import PHYSICAL, parse_constant
from slopewise.document.model.document import Constant, Conventions, Document
from slopewise.document.names.naming import checked_name
from slopewise.document.names.references import after_removal, shared_names
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions_as_values
from slopewise.structs import replace


def set_constants(document: Document, constants: Iterable[Constant]) -> Document:
    """One that is as it was stays so, even if a form added it and the student did not."""
    old = {(constant.name, constant.text): constant for constant in document.constants}
    taken, kept = {column.name for column in document.columns}, []
    shared = (name for series in document.series for name in shared_names(document, series))
    taken |= set(shared) - {constant.name for constant in document.constants}
    for constant in constants:
        taken.add(checked_name(constant.name, taken))
        kept.append(old.get((constant.name, constant.text), constant))
    return after_removal(document, replace(document, constants=tuple(kept)))


def add_physical(document: Document, formula: str, known: Collection[str]) -> Document:
    """Add the physical constants that a formula uses. `known` names mean something else."""
    known = [*known, *(constant.name for constant in document.constants)]
    wanted = mentions_as_values(formula, [*known, *PHYSICAL]) - set(known)
    for name in sorted(wanted.intersection(column.name for column in document.columns)):
        raise Problem(f"{name} is the name of a column, which this formula cannot use.")
    for name in sorted(wanted.intersection(r.name for s in document.series for r in s.results)):
        raise Problem(f"{name} is the name of a result, which this formula cannot use.")
    added = (replace(parse_constant(name), picked=False) for name in sorted(wanted))
    return replace(document, constants=(*document.constants, *added))


def pick_constant(document: Document, name: str) -> Document:
    """Make one that a form added the student's own, so that models may use it."""
    picked = (replace(c, picked=True) if c.name == name else c for c in document.constants)
    return replace(document, constants=tuple(picked))


def set_conventions(document: Document, conventions: Conventions) -> Document:
    return replace(document, conventions=conventions)
