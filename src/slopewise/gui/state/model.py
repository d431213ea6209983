"""The fitting model: the one place where the document changes."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from slopewise.analysis.analysis import Analysis, analyse
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.editing.apply_edit import edited
from slopewise.analysis.questions import OpenQuestion, open_questions
from slopewise.document.edits import Edit
from slopewise.document.model.document import Document
from slopewise.errors import Problem
from slopewise.gui.state.commands import Command, StandardKey
from slopewise.gui.widgets.widgets import caption
from slopewise.maths.fits.curve_model import never
from slopewise.presentation.command_ids import Id

_BLINK = 0.03
"""Seconds to wait for a slow analysis, so that one which turns out quick does not flicker."""
MOST_STEPS = 1000
HISTORY_BYTES = 400_000_000


class FitModel(QObject):
    """The open document, with its analysis and its undo history.

    Views hand edits to `apply` and listen to the signals, never to each other.
    """

    documentChanged = Signal()
    fitChanged = Signal()
    """Emitted when `analysis` is new, or when `pending` says that it is of an earlier document."""
    replaced = Signal()
    """Emitted when another document has taken this one's place, after the two signals above."""
    refused = Signal(str)
    _finished = Signal()

    def __init__(self, parent: QObject | None = None, document: Document | None = None) -> None:
        super().__init__(parent)
        self.document = document or Document()
        self.analysis = analyse(self.document)
        self.questions: list[OpenQuestion] = []
        self.latest = self.analysis
        """The analysis of the current document. While fits are pending, it is not complete."""
        self.pending: Future[tuple[Analysis, list[OpenQuestion]]] | None = None
        self._stop, self._worker = threading.Event(), ThreadPoolExecutor(1)
        self._finished.connect(self.collect, Qt.ConnectionType.QueuedConnection)
        self.stack = QUndoStack(self)
        self.stack.setUndoLimit(MOST_STEPS)

    @property
    def tables(self) -> Mapping[int, TableVariables]:
        """The columns of the current document, by table id.

        While a fit is pending, those that use it have the earlier fit's values.
        """
        return self.latest.tables

    def apply(self, label: str, edit: Edit) -> bool:
        """Make `edit` as one undo step called `label`, and return whether it was accepted.

        If it raises a Problem, `refused` is emitted and nothing changes.
        """
        before = self.document
        try:
            after = edited(before, edit, self.latest)
        except Problem as problem:
            self.refused.emit(str(problem))
            return False
        if after != before:
            self.show(after)
            self.stack.push(_Step(self, label, before, after))
            self._bound_history()
        return True

    def commands(self) -> list[Command]:
        stack = self.stack
        return [
            Command(
                Id.UNDO,
                "&Undo",
                stack.undo,
                (StandardKey.Undo,),
                enabled=stack.canUndo,
                detail=lambda: _in_a_menu(stack.undoText()),
            ),
            Command(
                Id.REDO,
                "&Redo",
                stack.redo,
                (StandardKey.Redo, "Ctrl+Y"),
                enabled=stack.canRedo,
                detail=lambda: _in_a_menu(stack.redoText()),
            ),
        ]

    def replace(self, document: Document) -> None:
        """Make this the current document, and clear the undo history."""
        self.show(document)
        self.stack.clear()
        self.replaced.emit()

    def show(self, document: Document) -> None:
        """Make this the current document. Its slow fits are made on the worker."""
        latest, job, stop = analyse(document, self.latest, effort="quick"), None, threading.Event()
        if latest.is_complete:
            self.analysis, self.questions = latest, open_questions(latest, never)
        else:
            job = self._worker.submit(_work_out, document, latest, stop.is_set)
        self.stop_fitting()
        if self.pending:
            self.pending.cancel()
        self.document, self.latest, self.pending, self._stop = document, latest, job, stop
        self.documentChanged.emit()
        if job and wait([job], _BLINK).done:
            self.collect()
            return
        if job:
            job.add_done_callback(lambda _: self._finished.emit())
        self.fitChanged.emit()

    def collect(self) -> None:
        """Take the analysis of the current document, if it is ready. Outdated ones are dropped."""
        if self.pending and self.pending.done():
            self.analysis, self.questions = self.pending.result()
            self.pending, self.latest = None, self.analysis
            self.fitChanged.emit()

    def stop_fitting(self) -> None:
        self._stop.set()

    def close(self) -> None:
        self.stop_fitting()
        self._worker.shutdown(cancel_futures=True)
        self.pending = None
        self.stack.clear()  # or it would signal to the menus while they are being destroyed

    def _bound_history(self) -> None:
        """Forget the oldest steps once the columns that only they hold take too much memory."""
        count = self.stack.count()
        if count * sum(column.size_in_bytes for column in self.document.columns) < HISTORY_BYTES:
            return
        seen = {id(column.cells) for column in self.document.columns}
        kept: list[tuple[str, Document, Document]] = []
        size = 0
        for step in map(self.stack.command, reversed(range(count))):
            assert isinstance(step, _Step)
            size += sum(c.size_in_bytes for c in step.before.columns if id(c.cells) not in seen)
            seen |= {id(column.cells) for column in step.before.columns}
            if kept and size > HISTORY_BYTES:
                self.stack.clear()  # QUndoStack can drop its oldest steps in no other way
                for recent in reversed(kept):
                    self.stack.push(_Step(self, *recent))
                return
            kept.append((step.text(), step.before, step.after))


def _in_a_menu(step: str) -> str:
    return caption(step[:1].lower() + step[1:])


def _work_out(
    document: Document, earlier: Analysis, stopped: Callable[[], bool]
) -> tuple[Analysis, list[OpenQuestion]]:
    analysis = analyse(document, earlier, stopped)
    return analysis, open_questions(analysis, stopped)


class _Step(QUndoCommand):
    def __init__(self, model: FitModel, label: str, before: Document, after: Document) -> None:
        super().__init__(label)
        self._model, self.before, self.after = model, before, after
        self._undone = False

    def undo(self) -> None:
        self._undone = True
        self._model.show(self.before)

    def redo(self) -> None:
        if self._undone:  # pushing a step calls this too, when it is already done
            self._model.show(self.after)
