"""Edits to what is asked of a fit: results, and values read off."""

from collections.abc import Sequence

from slopewise.document.model.document import Document
from slopewise.document.model.series import ReadOff, Result
from slopewise.document.names import references
from slopewise.document.names.naming import checked_name
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions
from slopewise.structs import replace


def put_result(document: Document, series_id: int, result: Result, old_name: str = "") -> Document:
    """In place of the one called `old_name`, or else at the end."""
    series = document.find_series(series_id)
    names = [other.name for other in series.results]
    if result.name != old_name and result.name in names:
        raise Problem(f"There is a result called {result.name} already.")
    if result.name != old_name:
        checked_name(result.name, [r.name for one in document.series for r in one.readings])
    if old_name not in names:
        return document.with_series(replace(series, results=(*series.results, result)))
    at = names.index(old_name)
    later = replace(series, results=series.results[at + 1 :])
    if result.name != old_name:
        renames = {old_name: result.name}
        later = references.in_own_results(document, later, renames)
        document = references.in_columns_that_use_fits(document, renames, series_id=series_id)
    results = (*series.results[:at], result, *later.results)
    return document.with_series(replace(series, results=results))


def remove_result(document: Document, series_id: int, name: str) -> Document:
    series = document.find_series(series_id)
    at = [result.name for result in series.results].index(name)
    earlier, later = series.results[:at], series.results[at + 1 :]
    for user in (result for result in later if mentions(result.formula, [name])):
        raise Problem(f"{name} cannot be removed, because the result {user.name} uses it.")
    after = document.with_series(replace(series, results=earlier + later))
    return references.after_removal(document, after)


def add_readings(document: Document, series_id: int, readings: Sequence[ReadOff]) -> Document:
    for reading in readings:
        name = checked_name(reading.name, references.every_result_name(document))
        added = replace(reading, number=document.issued.reading + 1, name=name)
        series = document.find_series(series_id)
        document = document.with_series(replace(series, readings=(*series.readings, added)))
    return document


def change_reading(document: Document, series_id: int, reading: ReadOff) -> Document:
    """In place of the one with its number."""
    old = next(r for r in document.find_series(series_id).readings if r.number == reading.number)
    reading = replace(
        reading,
        name=checked_name(reading.name, references.every_result_name(document) - {old.name}),
    )
    if old.name:
        document = references.in_results(
            document, {old.name: references.reading_names(reading)[-1]}
        )
    series = document.find_series(series_id)
    readings = tuple(reading if other == old else other for other in series.readings)
    return document.with_series(replace(series, readings=readings))


def remove_reading(document: Document, series_id: int, number: int) -> Document:
    series = document.find_series(series_id)
    others = tuple(reading for reading in series.readings if reading.number != number)
    after = document.with_series(replace(series, readings=others))
    return references.after_removal(document, after)
