"""The fitting model: the one place where the document changes."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from slopewise.analysis.analysis import analyse
from slopewise.document.document import Document
from slopewise.document.edits import Edit
from slopewise.document.rows import Rows
from slopewise.errors import Problem

MOST_STEPS = 1000
HISTORY_BYTES = 400_000_000


class FitModel(QObject):
    """Views hand edits to `apply` and listen to the signals, never to each other."""

    documentChanged = Signal()
    fitChanged = Signal()
    replaced = Signal()
    """Another document has taken this one's place. Comes after the two above."""
    refused = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document()
        self.analysis = analyse(self.document)
        self.stack = QUndoStack(self)
        self.stack.setUndoLimit(MOST_STEPS)

    def apply(self, label: str, edit: Edit) -> bool:
        """Make the edit one undo step. If it raises a Problem, say so and change nothing."""
        before = self.document
        try:
            after = edit(before)
        except Problem as problem:
            self.refused.emit(str(problem))
            return False
        if after != before:
            self.show(after)
            self.stack.push(_Step(self, label, before, after))
            self._bound_history()
        return True

    def replace(self, document: Document) -> None:
        self.show(document)
        self.stack.clear()
        self.replaced.emit()

    def show(self, document: Document) -> None:
        # Analysed first, so that a fault there leaves table and result as they were, together.
        self.analysis = analyse(document)
        self.document = document
        self.documentChanged.emit()
        self.fitChanged.emit()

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


class Selection(QObject):
    """The rows that are selected, in the table and in the plot alike."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.rows = Rows()

    def select(self, rows: Rows) -> None:
        if rows != self.rows:
            self.rows = rows
            self.changed.emit()
