"""What the table's commands do to the document: typing, the clipboard, rows and columns."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from slopewise.analysis.plain import as_values
from slopewise.document import edits
from slopewise.document.cells import entry, numbers
from slopewise.document.cells.cells import Cells
from slopewise.document.document import Column, Document
from slopewise.document.rows import Rows
from slopewise.errors import Problem, Question
from slopewise.files.export.csv_writer import heading
from slopewise.files.reading.clipboard import Block, block_text, read_block
from slopewise.files.reading.read_grid import ReadOptions
from slopewise.files.reading.reader import read_text
from slopewise.gui.project.file_dialogs import system_dialect
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.worker import with_progress
from slopewise.gui.table.pairing_offers import pairing_offers
from slopewise.gui.table.table_view import TableView
from slopewise.gui.widgets.notice_bar import NoticeBar
from slopewise.gui.widgets.widgets import ask


class TableCommands(QObject):
    def __init__(self, view: TableView, model: FitModel, notices: NoticeBar) -> None:
        super().__init__(view)
        self._view, self._model, self._notices = view, model, notices
        self._decimal: entry.DecimalMark = ""
        """The student's answer about 12,000, so that it is asked once."""
        self._copied: tuple[str, Block] | None = None
        view.cells.typed.connect(self._type)
        model.replaced.connect(self._forget)

    @property
    def column(self) -> Column:
        return self._model.document.columns[max(0, self._view.currentIndex().column())]

    def copy(self) -> bool:
        document = self._model.document
        rows, positions = self._view.selected_rows(), self._view.selected_columns()
        selected = sum(len(down) * len(across) for down, across in self._view.blocks())
        if selected < len(rows) * len(positions):
            self._notices.warn("To copy, select cells that make a rectangle.")
            return False
        variables = list(self._model.variables)
        columns = [as_values(variables[position]) for position in positions]
        whole = len(rows) > document.row_count > 0
        chosen = rows.mask(document.row_count)
        block = Block([c.cells[chosen] for c in columns], [heading(c) for c in columns if whole])
        decimal = system_dialect().decimal
        text = with_progress(self._view, "Copying…", lambda _: block_text(block, decimal))
        self._copied = text, block
        QApplication.clipboard().setText(text)
        return True

    def cut(self) -> None:
        if self.copy():
            self.clear("Cut")

    def clear(self, step: str = "Clear cells") -> None:
        cleared: dict[int, Rows] = {}
        for rows, positions in self._view.blocks():
            for position in positions:
                earlier = cleared.get(position, Rows()).ranges
                cleared[position] = Rows((*earlier, (rows.start, rows.stop)))
        self._model.apply(step, partial(edits.clear_cells, cleared=cleared))

    def paste(self, text: str | None = None) -> None:
        text = QApplication.clipboard().text() if text is None else text
        if text:
            self._asking(partial(self._paste, text))

    def insert_rows(self) -> None:
        rows = self._view.selected_rows()
        row, number = rows.ranges[0][0], len(rows)
        if row < self._model.document.row_count:
            self._model.apply("Insert rows", partial(edits.insert_rows, row=row, number=number))

    def remove_rows(self) -> None:
        rows = self._view.selected_rows()
        self._model.apply("Remove rows", partial(edits.remove_rows, rows=rows))
        self._view.go_to(rows.ranges[0][0], self._view.currentIndex().column())

    def insert_column(self, *, after: bool) -> None:
        position = max(0, self._view.currentIndex().column()) + after
        if self._model.apply("Insert column", partial(edits.insert_column, position=position)):
            self._view.go_to(0, position)

    def remove_columns(self) -> None:
        ids = [self._model.document.columns[i].id for i in self._view.selected_columns()]
        self._model.apply("Remove columns", partial(edits.remove_columns, column_ids=ids))

    def sort(self, *, descending: bool) -> None:
        column = self.column
        keys = self._model.variables[column.id].numbers
        self._model.apply(
            f"Sort by {column.name}",
            lambda d: edits.sort_rows(d, column.id, keys, descending=descending),
        )

    def settle_dates(self) -> None:
        """Ask about any column whose day and month could be either way round."""
        for column in self._model.document.columns:
            try:
                entry.require_date_order([column])
            except Question as question:
                order = ask(self._view, str(question), question.choices, "Not now")
                edit = partial(edits.change_column, column_id=column.id, date_order=order)
                self._model.apply("Order of dates", edit)

    def _forget(self) -> None:
        self._decimal = ""

    def _type(self, row: int, position: int, text: str) -> None:
        def put() -> None:
            document = self._model.document
            if row < document.row_count and document.columns[position].cells.text[row] == text:
                return
            cell = Cells.read([text.strip()])
            thousands = entry.settle([cell], decimal=self._decimal, table=document.columns)
            cell = entry.with_thousands(cell, thousands)
            edit = partial(edits.put_cells, row=row, position=position, block=[cell])
            self._model.apply("Typing", edit)
            if numbers.thousands_in(text, cell.numbers[0]) and not self._decimal:
                self._notices.say(f"Read {text} as {cell.numbers[0]:.15g}, like the other cells.")

        self._asking(put)

    def _asking(self, act: Callable[[], None]) -> None:
        """Do `act`, asking first if it meets 12,000. The dialog waits until the editor is gone."""

        def answer(question: Question) -> None:
            choice = ask(self._view, str(question), question.choices)
            if choice:
                self._decimal = "comma" if choice == "comma" else "point"
                self._asking(act)

        try:
            act()
        except Question as question:
            QTimer.singleShot(0, self, partial(answer, question))
        except Problem as problem:
            self._notices.warn(str(problem))
        else:
            if any(column.values.refused for column in self._model.document.columns):
                QTimer.singleShot(0, self, self.settle_dates)

    def _paste(self, text: str) -> None:
        document = self._model.document
        rows, positions = self._view.blocks()[0]
        own = self._copied[1] if self._copied and self._copied[0] == text else None
        set_up = any(column.formula or column.uncertainty for column in document.columns)
        fresh = not (own or document.row_count or positions.start or set_up or document.constants)
        if fresh and "\n" in text.strip() and self._paste_table(text):
            return
        read = partial(read_block, text, document, self._decimal)
        block = own or with_progress(self._view, "Pasting…", read)
        columns = list(block.columns)
        if len(columns) == 1 and len(columns[0]) == 1 and not block.headings:
            count = max(1, min(rows.stop, document.row_count) - rows.start)
            columns = [columns[0][np.zeros(count, np.intp)]] * len(positions)
        names = block.names if not rows.start else []
        if block.headings and not names:
            self._notices.say("The pasted header was left out, since these rows join the table.")

        def put(document: Document) -> Document:
            document = edits.put_cells(document, rows.start, positions.start, columns)
            return edits.name_columns(document, positions.start, names)

        self._model.apply("Paste", put)

    def _paste_table(self, text: str) -> bool:
        """Into an empty table, text arrives as a file would. False if it holds no table."""
        read = partial(read_text, text, ReadOptions(decimal=self._decimal), pasted=True)
        try:
            opened = with_progress(self._view, "Pasting…", read)
        except Question:
            raise
        except Problem:
            return False
        columns = opened.document.columns
        if columns[0].heading:
            table = opened.document
            self._model.apply("Paste", lambda d: replace(d, columns=columns, series=table.series))
        else:  # keep the names that the student has already given
            block = [column.cells for column in columns]
            self._model.apply("Paste", partial(edits.put_cells, row=0, position=0, block=block))
        self._notices.say(" ".join(opened.notes), pairing_offers(self._model, opened.pairs))
        return True
