"""Text on its way into the table, and the questions that it may raise."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.edits.columns import set_date_order
from slopewise.document.edits.rows import put_cells
from slopewise.document.model.document import Document
from slopewise.document.suggest import entry
from slopewise.errors import Problem, Question
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.table.table_view import TableView
from slopewise.gui.widgets.widgets import ask


class Typing(QObject):
    drafted = Signal(object)
    """Emitted with the edit that the cell being typed would make, or None once there is none."""

    def __init__(self, space: Workspace, view: TableView) -> None:
        super().__init__(view)
        self._view, self._model, self._notices = view, space.model, space.notices
        self.decimal: entry.DecimalMark = ""
        """The student's answer about 12,000, so that it is asked once."""
        self._waiting: tuple[Question, Callable[[], None]] | None = None
        view.cells.typed.connect(self._type)
        view.draftChanged.connect(self._draft)
        view.draftEnded.connect(self._end_draft)
        space.model.replaced.connect(self._forget)

    def finish(self) -> bool:
        """Take in what is being typed. Return False if it raises a question left unanswered."""
        self._view.commit()
        return self._ask()

    def enter(self, act: Callable[[], None]) -> None:
        """Call `act`, which enters text.

        If it meets a number like 12,000, ask and call it again. The dialog waits until the cell's
        editor is gone.
        """
        try:
            act()
        except Question as question:
            self._waiting = question, act
            QTimer.singleShot(0, self, self._ask)
        except Problem as problem:
            self._notices.refuse(str(problem))
        else:
            if any(column.values.refused for column in self._model.document.columns):
                QTimer.singleShot(0, self, self._settle_dates)

    def _ask(self) -> bool:
        if not self._waiting:
            return True
        (question, act), self._waiting = self._waiting, None
        choice = ask(self._view, str(question), question.choices)
        self._end_draft()
        if choice:
            self.decimal = "comma" if choice == "comma" else "point"
            self.enter(act)
        else:
            self._notices.warn("Nothing was entered, since its number could be read in two ways.")
        return bool(choice)

    def _settle_dates(self) -> None:
        """Ask about any column whose day and month could be either way round."""
        for column in self._model.document.columns:
            try:
                entry.require_date_order([column])
            except Question as question:
                answer = ask(self._view, str(question), question.choices, "Not now")
                for order in (order for order in times.ORDERS if order == answer):
                    edit = partial(set_date_order, column_id=column.id, order=order)
                    self._model.apply("Order of dates", edit)

    def _forget(self) -> None:
        self.decimal = ""

    def _type(self, row: int, column_id: int, text: str) -> None:
        def put() -> None:
            document = self._model.document
            if document.column(column_id).cells.texts(row, row + 1) == [text]:
                return
            cell = _cell(document, column_id, text, self.decimal)
            self._model.apply("Typing", lambda d: put_cells(d, row, {column_id: cell}))
            if numbers.thousands_in(text, cell.numbers[0]) and not self.decimal:
                self._notices.say(f"Read {text} as {cell.numbers[0]:.15g}, like the other cells.")

        self.enter(put)

    def _draft(self, row: int, column_id: int, text: str) -> None:
        decimal = self.decimal

        def edit(document: Document) -> Document:
            try:
                cell = _cell(document, column_id, text, decimal)
            except Question:  # kept, but as no number
                cell = Cells.read([f"{text.strip()} ?"])
            return put_cells(document, row, {column_id: cell})

        self.drafted.emit(edit)

    def _end_draft(self) -> None:
        if not self._waiting:
            self.drafted.emit(None)


def _cell(document: Document, column_id: int, text: str, decimal: entry.DecimalMark) -> Cells:
    cell, table = Cells.read([text.strip()]), document.table_of(column_id)
    if not numbers.two_way_marks(text.strip()):
        return cell
    return entry.with_thousands(cell, entry.settle([cell], decimal=decimal, table=table.columns))
