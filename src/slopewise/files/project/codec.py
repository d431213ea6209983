"""A document to and from the bytes of a project file."""

import re
from dataclasses import fields

import msgspec

from slopewise.document.cells import numbers
from slopewise.document.cells.cells import Cells
from slopewise.document.checks import check_document
from slopewise.document.document import Column, Document
from slopewise.document.edits import check_size
from slopewise.errors import Problem
from slopewise.files.project import version1, version2
from slopewise.files.project.upgrade import to_version2
from slopewise.files.reading.grid import CHUNK

_SETTINGS = [field for field in fields(Document) if field.name != "columns"]


class _Version(msgspec.Struct):
    slopewise: int


def looks_like_project(data: bytes) -> bool:
    """A logger may put a line of JSON above its table, but does not end with one."""
    start = re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(slopewise")?', data[:100])
    return bool(start and (start[1] or data[-100:].rstrip().endswith(b"}")))


def encode_project(document: Document) -> bytes:
    settings = {f.name: msgspec.to_builtins(getattr(document, f.name)) for f in _SETTINGS}
    project = msgspec.convert({"slopewise": 2, "columns": [], **settings}, version2.Project)
    project = msgspec.structs.replace(project, columns=tuple(map(_stored, document.columns)))
    compact = msgspec.json.encode(project, order="deterministic")
    return msgspec.json.format(compact, indent=1) + b"\n"


def decode_project(data: bytes) -> Document:
    try:
        project = _latest(data.removeprefix(b"\xef\xbb\xbf"))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Problem(f"This is not a Slopewise project, or it is damaged: {error}.") from None
    check_size(max((len(c.cells) for c in project.columns), default=0), len(project.columns))
    settings = {
        f.name: msgspec.convert(msgspec.to_builtins(getattr(project, f.name)), f.type)
        for f in _SETTINGS
    }
    document = Document(tuple(map(_column, project.columns)), **settings)
    try:
        check_document(document)
    except Problem as problem:
        raise Problem(f"This project is damaged. {problem}") from None
    return document


def _latest(data: bytes) -> version2.Project:
    version = msgspec.json.decode(data, type=_Version).slopewise
    if version > 2:
        raise Problem("This project is from a newer Slopewise. Update Slopewise to open it.")
    if version == 1:
        return to_version2(msgspec.json.decode(data, type=version1.Project))
    return msgspec.json.decode(data, type=version2.Project)


def _stored(column: Column) -> version1.Column:
    return version1.Column(
        id=column.id,
        name=column.name,
        unit=column.unit,
        cells=column.cells.text.tolist(),
        date_order=column.date_order,
        formula=column.formula,
        uncertainty=column.uncertainty,
        celsius=column.celsius,
        thousands=tuple(column.cells.grouped_rows()),
    )


def _column(stored: version1.Column) -> Column:
    return Column(
        id=stored.id,
        name=stored.name,
        unit=stored.unit,
        cells=_cells(stored),
        date_order=stored.date_order,
        formula=stored.formula,
        uncertainty=stored.uncertainty,
        celsius=stored.celsius,
    )


def _cells(stored: version1.Column) -> Cells:
    texts = stored.cells
    parts = [Cells.read(texts[start : start + CHUNK]) for start in range(0, len(texts) or 1, CHUNK)]
    cells = Cells.join(parts)
    for row in stored.thousands:
        marks = numbers.two_way_marks(texts[row]) if 0 <= row < len(texts) else set()
        if not marks:
            raise Problem(f"This project is damaged: row {row + 1} has no thousands separator.")
        cell = Cells.read([texts[row]], "," if "," in marks else ".")
        cells.numbers[row] = cell.numbers[0]
        if not cell.is_plain:
            cells.spreads[row] = cell.spreads[0]
    return cells
