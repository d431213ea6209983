"""Cut, Copy, Paste and Clear, in the table in view."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QApplication

from slopewise.analysis.plain_values import as_values
from slopewise.document.cells.headings import join_heading
from slopewise.document.edits import pasting
from slopewise.document.edits.rows import clear_cells
from slopewise.document.model.column import Heading
from slopewise.document.model.rows import Rows
from slopewise.document.suggest import placing
from slopewise.document.suggest.pairing import find_pairs
from slopewise.document.suggest.placing import PastedCells
from slopewise.document.suggest.starters import is_starter
from slopewise.document.upkeep.moving_marks import marks_to_copy
from slopewise.errors import Problem, Question
from slopewise.files.export.csv_writer import heading
from slopewise.files.reading.clipboard import block_text, read_block
from slopewise.files.reading.opened import Opened, ReadOptions, pairing_notes
from slopewise.files.reading.reader import read_pasted
from slopewise.gui.project.file_dialogs import system_dialect
from slopewise.gui.project.pairing_offers import pairing_offers
from slopewise.gui.project.starter_commands import StarterCommands
from slopewise.gui.state.commands import Command, StandardKey
from slopewise.gui.state.worker import with_progress
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.table.table_view import TableView
from slopewise.gui.table.typing import Typing
from slopewise.gui.widgets.widgets import ask
from slopewise.presentation.command_ids import Id

_MOST_CHOICES = 5


class ClipboardCommands:
    def __init__(
        self, space: Workspace, view: TableView, typing: Typing, starters: StarterCommands
    ) -> None:
        self._view, self._typing, self._starters = view, typing, starters
        self._model, self._selection, self._notices = space.model, space.selection, space.notices
        self._copied: tuple[str, PastedCells] | None = None

    def commands(self) -> list[Command]:
        return [
            Command(Id.CUT, "Cu&t", self._cut, (StandardKey.Cut,)),
            Command(Id.PASTE, "&Paste", self.paste, (StandardKey.Paste,)),
            Command(Id.CLEAR, "C&lear", self._clear, ("Del", "Backspace")),
        ]

    def copy(self) -> bool:
        count = self._selection.table.row_count
        rows, positions = self._view.selected_rows(), self._view.selected_columns()
        selected = sum(len(down) * len(across) for down, across in self._view.blocks())
        if selected < len(rows) * len(positions):
            self._notices.warn("To copy, select cells that make a rectangle.")
            return False
        variables = list(self._selection.variables)
        columns = [as_values(variables[position]) for position in positions]
        headings = [heading(column) for column in columns] if len(rows) > count > 0 else []
        copied = np.flatnonzero(rows.mask(count))
        marks = [marks_to_copy(self._model.document, column.id, copied) for column in columns]
        block = PastedCells([column.measured.take(copied) for column in columns], headings, marks)
        decimal = system_dialect().decimal
        text = with_progress(self._view, "Copying…", lambda _: block_text(block, decimal))
        self._copied = text, block
        QApplication.clipboard().setText(text)
        return True

    def paste(self, text: str | None = None) -> None:
        text = QApplication.clipboard().text() if text is None else text
        if text:
            self._typing.enter(partial(self._paste, text))

    def _cut(self) -> None:
        if self.copy():
            self._clear("Cut")

    def _clear(self, step: str = "Clear cells") -> None:
        cleared: dict[int, Rows] = {}
        for rows, positions in self._view.blocks():
            for column in self._selection.table.columns[positions.start : positions.stop]:
                earlier = cleared.get(column.id, Rows()).ranges
                cleared[column.id] = Rows((*earlier, (rows.start, rows.stop)))
        self._model.apply(step, partial(clear_cells, cleared=cleared))

    def _paste(self, text: str) -> None:
        table, (rows, positions) = self._selection.table, self._view.blocks()[0]
        block = self._copied[1] if self._copied and self._copied[0] == text else None
        as_a_file = not (block or table.row_count or positions.start) and "\n" in text.strip()
        if as_a_file and (opened := self._read_table(text)):
            self._paste_table(opened)
            return
        if not block:
            read = partial(read_block, text, table, self._typing.decimal)
            block = with_progress(self._view, "Pasting…", read)
            if placing.may_be_a_reading(table, rows.start, positions.start, block):
                text = f"Is “{block.headings[0][:60]}” a heading, or does it stand for a reading?"
                choices = {"heading": "A heading", "reading": "In place of a reading"}
                if not (answer := ask(self._view, text, choices)):
                    return
                block = block.with_headings_as_cells() if answer == "reading" else block
        if len(block.columns) == 1 and len(block.columns[0]) == 1 and not block.headings:
            count = max(1, min(rows.stop, table.row_count) - rows.start)
            if count > 1 or len(positions) > 1:  # one cell fills the selection
                block = PastedCells([block.cells[0][np.zeros(count, np.intp)]] * len(positions))
        if notes := self._paste_block(block, rows.start, positions.start):
            self._notices.say(" ".join(notes))

    def _paste_block(self, block: PastedCells, row: int, position: int) -> list[str]:
        table = self._selection.table
        chosen: dict[int, int | None] = {}
        while doubt := placing.next_doubt(table, position, block, chosen):
            index, candidates = doubt
            choices = {
                str(p): f"Into {table.columns[p].name[:30]}" for p in candidates[:_MOST_CHOICES]
            }
            text = f"No column is called {block.names[index][:60]}. Where do its readings go?"
            if not (answer := ask(self._view, text, choices | {"new": "Into a new column"})):
                return []
            chosen[index] = None if answer == "new" else int(answer)
        pasted = pasting.paste(self._model.document, table.id, row, position, block, chosen)
        self._model.apply("Paste", lambda _: pasted.document)
        return list(pasted.notes)

    def _read_table(self, text: str) -> Opened | None:
        """Into an empty table, text arrives as a file would."""
        read = partial(read_pasted, text, ReadOptions(decimal=self._typing.decimal))
        try:
            opened = with_progress(self._view, "Pasting…", read)
        except Question:
            raise
        except Problem:
            return None
        headings = [column.heading for column in opened.document.columns]
        bare_column = headings == [Heading.NO_HEADER, Heading.NOT_FROM_A_FILE]
        return None if bare_column else opened  # whose gaps line it up with the next one

    def _paste_table(self, opened: Opened) -> None:
        table_id, other = self._selection.table.id, opened.document.tables[0]
        headed = other.columns[0].heading is not Heading.NO_HEADER
        if headed and pasting.takes_any_table(self._model.document, table_id, other):
            self._model.apply("Paste", lambda d: pasting.fill_table(d, table_id, opened.document))
            self._notices.say(
                " ".join(opened.notes),
                pairing_offers(self._model, find_pairs(self._selection.table.columns)),
            )
            return
        if headed and is_starter(self._model.document) and other.columns[1].cells.filled.any():
            self._notices.say(" ".join(self._starters.take(opened, "the pasted table") or ()))
            return
        columns = [c for c in other.columns if c.heading is not Heading.NOT_FROM_A_FILE]
        headings = [join_heading(column.name, column.unit) for column in columns] if headed else []
        notes = self._paste_block(PastedCells([column.cells for column in columns], headings), 0, 0)
        pairs = [p for p in find_pairs(self._selection.table.columns) if not p.column.uncertainty]
        notes = [*opened.notes_except_on_times, *notes, *pairing_notes(pairs)]
        self._notices.say(" ".join(notes), pairing_offers(self._model, pairs))
