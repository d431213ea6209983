"""Reading files, and asking whatever has to be asked about them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QCollator, QLocale
from PySide6.QtWidgets import QWidget

from slopewise.document.model.document import Conventions, Document
from slopewise.document.suggest import entry
from slopewise.errors import Problem, Question
from slopewise.files.progress import Progress
from slopewise.files.reading.opened import Opened, ReadOptions
from slopewise.files.reading.reader import open_file
from slopewise.files.saving import is_project
from slopewise.gui.state.worker import with_progress
from slopewise.gui.widgets.widgets import ask
from slopewise.structs import replace


def read_asking(parent: QWidget, path: Path, options: ReadOptions) -> Opened | Problem | None:
    """Read a file, asking the student whatever is in doubt, without touching the open work.

    A Problem is returned and not raised. The result is None if a question is not answered.
    """

    def work(progress: Progress) -> Opened:
        opened = open_file(path, options, progress)
        entry.require_date_order(opened.document.columns)
        return opened

    try:
        return with_progress(parent, f"Opening {path.name}…", work)
    except Question as question:
        answer: Any = ask(parent, f"{path.name}: {question}", question.choices)
        answered = replace(options, **{question.option: answer})
        return read_asking(parent, path, answered) if answer else None
    except Problem as problem:
        return problem


class Batch(Struct, frozen=True):
    """The documents and notes from reading several files. `failed` is True if any did not open."""

    documents: list[Document]
    notes: list[str]
    failed: bool
    conventions: list[Conventions]
    """The conventions of each file that is a project."""


def in_order(paths: Sequence[Path]) -> list[Path]:
    """Sort paths by their file names, with run 2 before run 10."""
    collator = QCollator(QLocale(QLocale.Language.English))
    collator.setNumericMode(True)
    return sorted(paths, key=lambda path: collator.sortKey(path.name))


def read_several(parent: QWidget, paths: Sequence[Path]) -> Batch:
    """Read files in the order of their names. One that fails gets a note, and stops no other."""
    documents, failures, conventions = [], [], []
    files_by_note: dict[str, list[str]] = {}
    for path in in_order(paths):
        opened = read_asking(parent, path, ReadOptions())
        if isinstance(opened, Opened):
            documents.append(opened.document)
            if is_project(path):
                conventions.append(opened.document.conventions)
            for note in opened.notes:
                files_by_note.setdefault(note, []).append(path.stem)
        else:
            failures.append(f"{path.name} was not opened. {opened or ''}".strip())
    notes = [
        note if len(names) == len(paths) else f"{', '.join(names)}: {note}"
        for note, names in files_by_note.items()
    ]
    return Batch(documents, failures + notes, bool(failures), conventions)
