"""Copies of unsaved work, from which the next start can offer it back after a crash."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from slopewise.document.edits import Edit
from slopewise.document.model.document import Document
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.saving import PROJECT_SUFFIX, save_project

DELAY = 1500
"""The milliseconds from a change until its recovery copy is written."""


class Unsaved(Struct, frozen=True):
    """A document that has unsaved changes, with the name to offer it back under."""

    name: str
    document: Document
    draft: Edit | None = None
    """The edit that the cell which is being typed would make, if there is one."""

    def with_draft(self) -> Document:
        """Return the document with the draft applied, or without it if it is refused."""
        with suppress(Problem):
            return self.draft(self.document) if self.draft else self.document
        return self.document


class Recovery(QObject):
    """Keeps a copy of unsaved work in a folder, and finds the copies that crashes left there.

    Each running program holds a lock beside its own file. A file with no live lock is an orphan.
    """

    failed = Signal(str)

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._folder = folder
        self._path = folder / f"{os.urandom(16).hex()}{PROJECT_SUFFIX}"
        with suppress(OSError):  # the first copy will fail too, and say so
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = _lock(self._path)
        self._writer = ThreadPoolExecutor(1)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._start_writing)
        self._work: Unsaved | None = None
        self._written: Unsaved | None = None
        self._working = True

    def keep(self, work: Unsaved | None) -> None:
        """Write a copy of `work` soon or, if it is None, delete the copy now."""
        self._work = work
        if work is None:
            self._start_writing()
        elif not self._timer.isActive():
            self._timer.start()

    def flush(self) -> bool:
        """Write the copy now, and say whether that worked."""
        self._writer.submit(self._write).result()
        return self._working

    def close(self) -> None:
        """Delete this program's copy and release its lock, as on a normal exit."""
        self._timer.stop()
        self._work = None
        self.flush()
        if self._lock:
            self._lock.unlock()

    def orphans(self) -> Iterator[tuple[Path, str]]:
        """Yield the path and name of each copy left behind, newest first, and lock it meanwhile."""
        disk.clear_drafts(self._folder)
        copies = self._folder.glob(f"*{PROJECT_SUFFIX}")
        for path in sorted(copies, key=lambda path: disk.stamp(path) or (0, 0), reverse=True):
            if path != self._path and (lock := _lock(path)):
                name = "Untitled"
                with suppress(OSError, ValueError):
                    name = path.with_suffix(".name").read_text("utf-8")
                try:
                    yield path, name
                finally:
                    lock.unlock()

    @staticmethod
    def discard(path: Path) -> None:
        with suppress(OSError):
            path.unlink(missing_ok=True)
            path.with_suffix(".name").unlink(missing_ok=True)

    def _start_writing(self) -> None:
        self._writer.submit(self._write)

    def _write(self) -> None:
        work = self._work
        if work is self._written:
            return
        try:
            if work is None:
                self.discard(self._path)
            else:
                disk.write(self._path.with_suffix(".name"), [work.name.encode(errors="replace")])
                save_project(self._path, work.with_draft())
            self._written, self._working = work, True
        except Exception as error:  # on this thread, nothing else would hear of it
            if self._working:
                cause = error.cause if isinstance(error, disk.NotSaved) else repr(error)
                self.failed.emit(f"No recovery copy of your work can be kept: {cause}. Save often.")
            self._working = False


def _lock(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the death of its process frees a lock, not its age
    return lock if lock.tryLock(0) else None
