"""Amounts that were typed in a column's unit, kept true when readings in another take its place."""

from slopewise.document.cells import numbers
from slopewise.document.model.document import Document
from slopewise.document.model.series import XRange
from slopewise.structs import replace


def with_unit_spelled_out(document: Document, column_id: int) -> Document:
    """In a column of cm, 0.1 becomes 0.1 cm: in its uncertainty, in ranges and in read-offs."""
    column = document.column(column_id)
    unit = column.counted_in
    document = document.with_column(
        replace(column, uncertainty=spelled_with(column.uncertainty, unit))
    )
    for series in document.series_from(document.table_of(column_id).id):
        readings = []
        for reading in series.readings:
            given = series.x if reading.given == "x" else (series.y,)
            if given == (column_id,):
                texts = (spelled_with(text.strip(), unit) for text in reading.text.split(";"))
                reading = replace(reading, text="; ".join(texts))
            readings.append(reading)
        if series.x_range and series.x_range.column == column_id:
            series = replace(series, x_range=range_in(series.x_range, unit))
        own_ranges = tuple(
            (key, range_in(own, unit) if own.column == column_id else own)
            for key, own in series.own_ranges
        )
        series = replace(series, readings=tuple(readings), own_ranges=own_ranges)
        document = document.with_series(series)
    return document


def range_in(x_range: XRange, unit: str) -> XRange:
    return replace(
        x_range, low=spelled_with(x_range.low, unit), high=spelled_with(x_range.high, unit)
    )


def spelled_with(text: str, unit: str) -> str:
    """A 0 stays as it is, since it may be the x-intercept's."""
    amount, with_unit = numbers.parse(text), f"{text} {unit}"
    bare = amount and not amount.suffix and text != "0"
    return (
        with_unit
        if bare and unit not in ("", "%") and ":" not in unit and numbers.parse(with_unit)
        else text
    )
