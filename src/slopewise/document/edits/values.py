"""Edits to what is asked of a fit: results, and values that are read off."""

from collections.abc import Sequence

from slopewise.document.model.document import Document
from slopewise.document.model.series import Series
from slopewise.document.model.values import ReadOff, Result
from slopewise.document.names.namespace import ProjectNames
from slopewise.document.names.naming import checked_name
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.errors import Problem
from slopewise.structs import replace


@document_edit
def put_result(document: Document, series_id: int, result: Result, old_name: str = "") -> Document:
    """Give a series a result, in place of its one called `old_name`, or else after the others."""
    others = {other.name: other for other in document.results_of(series_id)}
    if result.name != old_name:
        if result.name in others:
            raise Problem(f"There is a result called {result.name} already.")
        checked_name(result.name, [read_off.name for read_off in document.read_offs])
    if old := others.get(old_name):
        return document.with_value(replace(result, series=series_id, id=old.id))
    added = replace(result, series=series_id, id=document.next_id)
    return replace(document, values=(*document.values, added))


@document_edit
def add_read_offs(document: Document, series_id: int, read_offs: Sequence[ReadOff]) -> Document:
    """Add `read_offs` to a series. One with no columns is a value of what is plotted now."""
    series = document.find_series(series_id)
    for read_off in read_offs:
        added = replace(
            read_off,
            name=_free_for_a_read_off(document, read_off.name),
            number=document.issued.reading + 1,
            columns=read_off.columns or _axis(series, read_off),
            series=series_id,
            id=document.next_id,
        )
        document = replace(document, values=(*document.values, added))
    return document


@document_edit
def change_read_off(document: Document, read_off: ReadOff) -> Document:
    """Put a read-off in place of the one with its id. With no columns, it takes those plotted."""
    old = document.value(read_off.id)
    name = old.name if read_off.name == old.name else _free_for_a_read_off(document, read_off.name)
    columns = read_off.columns or _axis(document.find_series(read_off.series), read_off)
    return document.with_value(replace(read_off, name=name, columns=columns))


@document_edit
def remove_value(document: Document, value_id: int) -> Document:
    """Remove a constant, a result or a read-off."""
    return replace(document, values=tuple(one for one in document.values if one.id != value_id))


def _axis(series: Series, read_off: ReadOff) -> tuple[int, ...]:
    return series.x if read_off.given == "x" else (series.y,)


def _free_for_a_read_off(document: Document, name: str) -> str:
    name = checked_name(name, ())
    if name and ProjectNames(document).is_taken(name):
        raise Problem(f"The name {name} is already taken.")
    return name
