"""What a student measures outside the tables: constants, read-offs, and the runs' settings."""

import re
from collections.abc import Iterator

import numpy as np

from slopewise.document.model.document import Document, Table
from slopewise.document.model.series import ReadOff, Series
from slopewise.document.names import references
from slopewise.document.suggest.starters import tables_of_fits
from slopewise.structs import replace


def with_own_values(starter: Document, source: Document) -> tuple[Document, list[str]]:
    """Those that a student's project has take the place of the starter's. The notes say whose
    each is."""
    notes = []
    theirs = {constant.name: constant.text for constant in source.constants}
    for constant in starter.constants:
        if (text := theirs.get(constant.name, constant.text)) != constant.text:
            notes.append(f"{constant.name} is the file's {text}, not {constant.text}.")
        elif constant.name not in theirs and re.search(r"±|\+/?-", text):  # and so was measured
            notes.append(f"The starter gives {constant.name} = {text}.")
    constants = (replace(one, text=theirs.get(one.name, one.text)) for one in starter.constants)
    document = replace(starter, constants=tuple(constants))
    for series in starter.series:
        readings = []
        for asked in series.readings:
            if not (own := _own_reading(source, series, asked)):
                notes.append(f"The starter gives {_read_off(starter, series, asked)}.")
            readings.append(replace(asked, text=own.text) if own else asked)
        document = document.with_series(replace(series, readings=tuple(readings)))
    if _ranges(source) - _ranges(starter):
        notes.append("The range that was fitted there is not the one that is fitted here.")
    for table in tables_of_fits(starter):
        twins = (one for one in tables_of_fits(source) if one.name == table.name)
        document, said = _with_settings(document, table, next(twins, None))
        notes += said
    return document, notes


def given_values(starter: Document) -> Iterator[str]:
    """In words, all of that kind that it holds."""
    yield from (f"{one.name} = {one.text}" for one in starter.constants)
    for series in starter.series:
        yield from (_read_off(starter, series, asked) for asked in series.readings)
    if _ranges(starter):
        yield "the fitted range"
    for table in tables_of_fits(starter):
        yield from (f"each run's {c.name}" for c in table.measured if c.cells.filled.any())


def _ranges(document: Document) -> set[tuple[str, str]]:
    every = [one.x_range for one in document.series if one.x_range]
    every += (own for one in document.series for _, own in one.own_ranges)
    return {(one.low, one.high) for one in every}


def _read_off(document: Document, series: Series, asked: ReadOff) -> str:
    column = document.column(series.y if asked.given == "y" else series.x[0])
    return f"{column.name} = {asked.text} for {references.reading_names(asked)[-1]}"


def _own_reading(source: Document, series: Series, asked: ReadOff) -> ReadOff | None:
    every = (one for twin in source.series if twin.number == series.number for one in twin.readings)
    alike = (one for one in every if (one.given, one.number) == (asked.given, asked.number))
    return next(alike, None)


def _with_settings(
    document: Document, table: Table, source: Table | None
) -> tuple[Document, list[str]]:
    """They go by the runs' labels."""
    assert table.derivation is not None
    keys = source.derivation.keys if source and source.derivation else ()
    rows = np.array([keys.index(k) if k in keys else -1 for k in table.derivation.keys], np.intp)
    theirs = {c.name: c for c in source.measured if c.cells.filled.any()} if source else {}
    notes = []
    for column in table.measured:
        if twin := theirs.get(column.name):
            content = twin.measured.take(rows)
            document = document.with_column(replace(column, unit=twin.unit, content=content))
        elif column.cells.filled.any():
            notes.append(f"The starter gives each run's {column.name}.")
    return document, notes
