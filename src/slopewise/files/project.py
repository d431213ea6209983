"""The .slopewise file: the whole document as JSON. docs/files.md describes it."""

import re
from dataclasses import dataclass, field, fields
from typing import Any, Literal

import msgspec

from slopewise.document import numbers
from slopewise.document.cells import Cells
from slopewise.document.checks import check_document
from slopewise.document.document import Column, Document
from slopewise.document.edits import check_size
from slopewise.document.times import DateOrder
from slopewise.errors import Problem
from slopewise.files.grid import CHUNK

VERSION = 1


@dataclass
class _Column:
    id: int
    name: str
    unit: str
    cells: list[str]
    date_order: DateOrder = ""
    formula: str = ""
    uncertainty: str = ""
    celsius: Literal["", "kelvin", "typed"] = ""
    thousands: list[int] = field(default_factory=list)
    """The rows in which a number such as 12,000 or 12.000 means twelve thousand."""


@dataclass
class _Version:
    slopewise: int


_SETTINGS = [f for f in fields(Document) if f.name != "columns"]
_SHARED = [f.name for f in fields(_Column) if f.name not in ("cells", "thousands")]
_Project: Any = msgspec.defstruct(
    "Project",
    [
        ("slopewise", int),
        *((f.name, f.type, f.default) for f in _SETTINGS),
        ("columns", list[_Column]),
    ],
    kw_only=True,
    forbid_unknown_fields=True,
)


def looks_like_project(data: bytes) -> bool:
    """A logger may put a line of JSON above its table, but does not end with one."""
    start = re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(slopewise")?', data[:100])
    return bool(start and (start[1] or data[-100:].rstrip().endswith(b"}")))


def encode_project(document: Document) -> bytes:
    columns = [
        _Column(
            **{name: getattr(column, name) for name in _SHARED},
            cells=column.cells.text.tolist(),
            thousands=column.cells.grouped_rows(),
        )
        for column in document.columns
    ]
    settings = {f.name: getattr(document, f.name) for f in _SETTINGS}
    project = _Project(slopewise=VERSION, columns=columns, **settings)
    return (
        msgspec.json.format(msgspec.json.encode(project, order="deterministic"), indent=1) + b"\n"
    )


def decode_project(data: bytes) -> Document:
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        if msgspec.json.decode(data, type=_Version).slopewise > VERSION:
            raise Problem("This project is from a newer Slopewise. Update Slopewise to open it.")
        project = msgspec.json.decode(data, type=_Project)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Problem(f"This is not a Slopewise project, or it is damaged: {error}.") from None
    check_size(max((len(c.cells) for c in project.columns), default=0), len(project.columns))
    columns = tuple(
        Column(**{name: getattr(stored, name) for name in _SHARED}, cells=_cells(stored))
        for stored in project.columns
    )
    document = Document(columns, **{f.name: getattr(project, f.name) for f in _SETTINGS})
    try:
        check_document(document)
    except Problem as problem:
        raise Problem(f"This project is damaged. {problem}") from None
    return document


def _cells(stored: _Column) -> Cells:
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
