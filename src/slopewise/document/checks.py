"""What must hold of any document. Edits keep to it; a document from a file has to be checked."""

from slopewise.document import models
from slopewise.document.definitions import constant_reading
from slopewise.document.document import MOST_SERIES, Document, Limits
from slopewise.errors import Problem


def check_document(document: Document) -> None:
    columns = document.columns
    ids = {column.id for column in columns}
    if len(columns) < 2 or len({len(column.cells) for column in columns}) > 1:
        raise Problem("It needs two or more columns of one length.")
    if len(ids) < len(columns) or len(set(document.names) - {""}) < len(document.names):
        raise Problem("Each column needs an id and a name of its own.")
    if not 1 <= len(document.series) <= MOST_SERIES:
        raise Problem(f"It needs from 1 to {MOST_SERIES} series.")
    for series in document.series:
        if not series.x or not {*series.x, series.y} <= ids:
            raise Problem("A series uses a column that is not there.")
        if len(series.x) > 1 and not models.takes_several_x(series.model):
            raise Problem(f"The model {series.model} takes one x.")
        if not all(0 <= a < b <= document.row_count for a, b in series.excluded.ranges):
            raise Problem("A series leaves out a row that is not there.")
    for constant in document.constants:
        constant_reading(constant)
    check_limits(document.display.x_limits)
    check_limits(document.display.y_limits)


def check_limits(limits: Limits) -> Limits:
    low, high = limits
    if low is not None and high is not None and not low < high:
        raise Problem("An axis or a range must end above where it starts.")
    if max(abs(low or 0), abs(high or 0)) > 1e200:
        raise Problem("An axis or a range cannot reach that far.")
    return limits
