"""A document to and from the bytes of a project file."""

import os
from collections.abc import Iterator

import msgspec

from slopewise.document.cells.cells import Cells
from slopewise.document.model.checks import check_document, check_size
from slopewise.document.model.document import Document
from slopewise.document.upkeep.after_edit import in_step
from slopewise.errors import Problem
from slopewise.files.project import version1, version2, version3
from slopewise.files.project.from_version1 import to_version2
from slopewise.files.project.from_version2 import from_version2
from slopewise.files.project.loading import loaded
from slopewise.files.project.storing import stored_project

_PIECE = 20_000


class _Version(msgspec.Struct):
    slopewise: int


def encode_project(document: Document) -> Iterator[bytes]:
    """Yield a project file's bytes in pieces, so that no long table exists as Python strings."""
    mark, columns = os.urandom(32).hex(), []

    def marked(cells: Cells) -> list[str]:
        if not len(cells):
            return []
        columns.append(cells)
        return [mark]

    compact = msgspec.json.encode(stored_project(document, marked), order="deterministic")
    start, *between = msgspec.json.format(compact, indent=1).split(f'"{mark}"'.encode())
    yield start
    for cells, following in zip(columns, between, strict=True):
        for row in range(0, len(cells), _PIECE):
            listed = msgspec.json.encode(cells.texts(row, row + _PIECE))
            yield (b",\n" if row else b"") + listed[1:-1]
        yield following
    yield b"\n"


def decode_project(data: bytes) -> Document:
    """Return the document in a project file of any version, or raise a Problem saying why not."""
    try:
        project = _decoded(data.removeprefix(b"\xef\xbb\xbf"))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Problem(f"This is not a Slopewise project, or it is damaged: {error}.") from None
    cells = 0
    for table in project.tables:
        rows = max((len(column.cells) for column in table.columns), default=0)
        check_size(rows, len(table.columns), cells)
        cells += rows * len(table.columns)
    try:
        if isinstance(project, version2.Project):
            return from_version2(project)
        document = loaded(project)
        check_document(document)
        return in_step(document)
    except Problem as problem:
        raise Problem(f"This project is damaged. {problem}") from None


def _decoded(data: bytes) -> version2.Project | version3.Project:
    version = msgspec.json.decode(data, type=_Version).slopewise
    if version > 3:
        raise Problem("This project is from a newer Slopewise. Update Slopewise to open it.")
    if version == 1:
        return to_version2(msgspec.json.decode(data, type=version1.Project))
    if version == 2:
        return msgspec.json.decode(data, type=version2.Project)
    return msgspec.json.decode(data, type=version3.Project)
