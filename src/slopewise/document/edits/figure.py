"""Edits to the words on a graph and in the report, and to how a series is drawn."""

from collections.abc import Mapping

from slopewise.document.cells.headings import split_heading
from slopewise.document.model.checks import check_lettering
from slopewise.document.model.document import Document, ReportSpec
from slopewise.document.model.graph import Lettering, Note, Rewordings
from slopewise.document.model.look import Look
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.errors import Problem
from slopewise.maths.units.unit import Unit, is_surely_a_unit
from slopewise.structs import replace


@document_edit
def set_lettering(document: Document, graph_id: int, lettering: Lettering) -> Document:
    """Return the document with new lettering on a graph. Raises a Problem if it is not allowed."""
    return document.with_graph(document.graph(graph_id).lettered(check_lettering(lettering)))


def reworded(old: Rewordings, new: Mapping[str, str]) -> Rewordings:
    """Return the `old` rewordings with the `new` ones merged in. An empty text removes one."""
    merged = dict(old) | {words: own.strip() for words, own in new.items()}
    return tuple((words, own) for words, own in merged.items() if own not in ("", words))


def checked_label(label: str, unit: str) -> str:
    """Return the label for an axis in this unit, or raise a Problem if it names another unit.

    A label cannot convert the numbers.
    """
    typed = split_heading(label)[1]
    if unit and is_surely_a_unit(typed) and Unit.parse(typed).factor_to(Unit.parse(unit)) != 1:
        raise Problem(f"That axis is in {unit}. To have it in {typed}, calculate a column.")
    return label


@document_edit
def put_note(document: Document, graph_id: int, index: int, note: Note) -> Document:
    """Return the document with a note on a graph, in place of the one at `index` or after them.

    A note with no text is removed.
    """
    lettering = document.graph(graph_id).lettering
    kept = (note,) if note.text.strip() else ()
    notes = (*lettering.notes[:index], *kept, *lettering.notes[index + 1 :])
    return set_lettering(document, graph_id, replace(lettering, notes=notes))


@document_edit
def set_report(document: Document, report: ReportSpec) -> Document:
    return replace(document, report=report)


@document_edit
def set_look(document: Document, series_id: int, look: Look) -> Document:
    return document.with_series(replace(document.find_series(series_id), look=look))
