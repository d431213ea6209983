"""Edits to the constants and conventions, which all the tables share."""

from collections.abc import Collection, Iterable
from itertools import count

from slopewise.document.model.constants import PHYSICAL, parse_constant
from slopewise.document.model.document import Conventions, Document
from slopewise.document.model.values import Constant
from slopewise.document.names.namespace import parameters_of
from slopewise.document.names.naming import checked_name
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions_as_values
from slopewise.structs import replace


@document_edit
def set_constants(document: Document, constants: Iterable[Constant]) -> Document:
    """Make these the project's constants. Each takes the place of an old one of its name."""
    old = {constant.name: constant for constant in document.constants}
    taken = {column.name for column in document.columns}
    for series in document.series:
        taken.update(
            name + end for name in parameters_of(document, series) for end in series.suffixes
        )
    taken.update(name for read_off in document.read_offs for name in read_off.names)
    taken -= old.keys()
    kept, ids = [], count(document.next_id)
    for constant in constants:
        taken.add(checked_name(constant.name, taken))
        if (was := old.get(constant.name)) and was.text == constant.text:
            kept.append(was)  # so that one which a form added is still known as such
        else:
            kept.append(replace(constant, id=was.id if was else next(ids)))
    others = (value for value in document.values if not isinstance(value, Constant))
    return replace(document, values=(*kept, *others))


@document_edit
def add_physical(document: Document, formula: str, known: Collection[str]) -> Document:
    """Add the physical constants that a formula uses. `known` names mean something else."""
    known = [*known, *(constant.name for constant in document.constants)]
    wanted = mentions_as_values(formula, [*known, *PHYSICAL]) - set(known)
    for name in sorted(wanted.intersection(column.name for column in document.columns)):
        raise Problem(f"{name} is the name of a column, which this formula cannot use.")
    for name in sorted(wanted.intersection(r.name for r in document.results)):
        raise Problem(f"{name} is the name of a result, which this formula cannot use.")
    added = (replace(parse_constant(name), picked=False) for name in sorted(wanted))
    return set_constants(document, [*document.constants, *added]) if wanted else document


@document_edit
def pick_constant(document: Document, name: str) -> Document:
    """Mark a constant that a form added as the student's own, so that models may use it."""
    constant = next(constant for constant in document.constants if constant.name == name)
    return document.with_value(replace(constant, picked=True))


@document_edit
def set_conventions(document: Document, conventions: Conventions) -> Document:
    return replace(document, conventions=conventions)
