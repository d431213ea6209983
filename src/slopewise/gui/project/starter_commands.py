"""Making a starter for a class, and filling one in."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit

from slopewise.document.edits.filling import fill
from slopewise.document.edits.starters import empty_table, set_instructions, without_readings
from slopewise.document.model.derived import entered_table_behind
from slopewise.document.model.document import Document
from slopewise.document.model.table import Table
from slopewise.document.suggest.matching import Unmatched
from slopewise.document.suggest.starters import names_wanted, waiting_tables
from slopewise.document.upkeep.own_values import given_values
from slopewise.errors import Problem
from slopewise.files.reading.opened import Opened, ReadOptions
from slopewise.files.saving import save_project
from slopewise.gui.forms.form import Form
from slopewise.gui.project.current_file import CurrentFile
from slopewise.gui.project.file_dialogs import choose_to_open
from slopewise.gui.project.opening import in_order, read_asking
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.widgets import ask
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.sentence import listed

_MOST_CHOICES = 5


class StarterCommands:
    def __init__(self, space: Workspace, current: CurrentFile) -> None:
        self._window, self._model, self._selection = space.window, space.model, space.selection
        self._notices, self._settings, self._current = space.notices, space.settings, current

    def commands(self) -> list[Command]:
        return [
            Command(Id.FILL_IN, "F&ill in the readings from a file…", self._choose_files),
            Command(Id.INSTRUCTIONS, "&Instructions…", self._edit_instructions),
            Command(Id.SAVE_STARTER, "&Save a copy with no readings…", self._save_starter),
        ]

    def fill_from(self, paths: Sequence[Path], *, or_else: str = "") -> bool:
        """Fill the starter from these files, each into the next table that waits for its columns.

        Return False only if the student would rather do as `or_else` says.
        """
        paths = in_order(paths)
        notes: list[str] = []
        for done, path in enumerate(paths):
            if done and not waiting_tables(self._model.document):
                notes.append(f"No table was left for {listed([one.name for one in paths[done:]])}.")
                break
            try:
                said = self._take_file(path, "" if done else or_else)
            except Problem as problem:
                self._notices.warn(" ".join([*notes, f"{path.name} was not filled in. {problem}"]))
                return True
            if said is None:
                return False
            notes += said
        self._notices.say(" ".join(notes))
        return True

    def _take_file(self, path: Path, or_else: str) -> list[str] | None:
        opened = read_asking(
            self._window, path, ReadOptions(each_with=names_wanted(*self._waiting()))
        )
        if isinstance(opened, Problem):
            raise opened
        return self.take(opened, path.name, or_else) if opened else []

    def take(self, opened: Opened, name: str, or_else: str = "") -> list[str] | None:
        """Fill the starter from `opened`, asking about any column that has another name.

        Return the notes to show, which are none if the student cancels, or None if they choose
        `or_else`. `name` is what messages call the file.
        """
        document, tables = self._waiting()
        chosen: dict[str, str] = {}
        while True:
            try:
                filled = fill(document, tables, opened.document, chosen)
                break
            except Unmatched as unmatched:
                listing = list(unmatched.choices.items())[:_MOST_CHOICES]
                choices = {f"={choice}": words[:30] for choice, words in listing}
                if not choices and not or_else:
                    raise
                text = f"{name}: {unmatched} {unmatched.question}"
                answer = ask(self._window, text, choices | ({"apart": or_else} if or_else else {}))
                if not answer.startswith("="):
                    return None if answer else []
                chosen[unmatched.name] = answer[1:]
        self._model.apply("Fill in", lambda _: filled.document)
        return [f"Filled in from {name}, by name.", *opened.notes_except_on_times, *filled.notes]

    def _waiting(self) -> tuple[Document, list[Table]]:
        """The table in view first. If none waits, new readings take the place of its old ones."""
        document = self._model.document
        table = entered_table_behind(document, self._selection.table)
        if not waiting_tables(document):
            document = empty_table(document, table.id)
        return document, sorted(waiting_tables(document), key=lambda one: one.id != table.id)

    def _choose_files(self) -> None:
        if paths := choose_to_open(self._window, self._settings, "Fill in the readings"):
            self.fill_from(paths)

    def _edit_instructions(self) -> None:
        old = self._model.document
        form = Form(
            self._window, self._model, "Instructions", "They stand beside the result.", lines=1
        )
        text = form.add("&Instructions", QPlainTextEdit(old.instructions, tabChangesFocus=True))
        text.setMinimumHeight(14 * text.fontMetrics().lineSpacing())
        note = form.text(
            "&Note in the report", old.note, "optional, such as where the data come from"
        )
        form.edit("Instructions", lambda d: set_instructions(d, text.toPlainText(), note.text()))

    def _save_starter(self) -> None:
        starter = without_readings(self._model.document)
        is_saved = self._current.export(
            "Save a starter",
            f"{self._current.stem} starter",
            {"slopewise": "Slopewise project"},
            lambda path, _: save_project(path, starter),
        )
        if is_saved and (kept := list(given_values(starter))):
            self._notices.say(
                f"Saved. It keeps {listed(kept)}: say in the instructions if students measure any."
            )
