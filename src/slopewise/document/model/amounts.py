"""Amounts that were typed in a column's unit, kept true when readings in another take its place."""

from slopewise.document.cells import numbers
from slopewise.document.model.document import Document
from slopewise.document.model.series import XRange
from slopewise.structs import replace


def with_unit_spelled_out(document: Document, column_id: int, unit: str = "") -> Document:
    """The document with a unit after each bare amount that is typed for this column.

    In a column of cm, 0.1 becomes 0.1 cm: in its uncertainty, in ranges and in read-offs. The
    unit is the column's own, unless another is given.
    """
    column = document.column(column_id)
    unit = unit or column.counted_in
    rule = spelled_with(column.uncertainty, unit)
    document = document.with_column(replace(column, uncertainty=rule))
    for read_off in document.read_offs:
        if read_off.columns == (column_id,):
            texts = (spelled_with(text.strip(), unit) for text in read_off.text.split(";"))
            document = document.with_value(replace(read_off, text="; ".join(texts)))
    for series in document.series_from(document.table_of(column_id).id):
        spelled = series.with_ranges(lambda r: range_in(r, unit) if r.column == column_id else r)
        document = document.with_series(spelled)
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
