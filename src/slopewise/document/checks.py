"""What must hold of any document. Edits keep to it; a document from a file has to be checked."""

from slopewise.document.document import Document
from slopewise.errors import Problem

MODELS = ("line", "proportional")


def check_document(document: Document) -> None:
    columns = document.columns
    ids = {column.id for column in columns}
    if len(columns) < 2 or len({len(column.cells) for column in columns}) > 1:
        raise Problem("It needs two or more columns of one length.")
    if min(len(ids), len({column.name for column in columns} - {""})) < len(columns):
        raise Problem("Each column needs an id and a name of its own.")
    if not document.series:
        raise Problem("It has no series.")
    for series in document.series:
        if not series.x or not {*series.x, series.y} <= ids:
            raise Problem("A series uses a column that is not there.")
        if series.model not in MODELS:
            raise Problem(f"There is no model called {series.model}.")
    for low, high in (document.display.x_limits, document.display.y_limits):
        if low is not None and high is not None and not low < high:
            raise Problem("An axis must end above where it starts.")
