"""The file that the work belongs to: saving it, and knowing whether there is unsaved work."""

import re
from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from slopewise.document.edits import Edit
from slopewise.document.model.document import Conventions, Document
from slopewise.document.suggest.starters import has_begun, is_starter
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.progress import Progress
from slopewise.files.reading.opened import Opened, ReadOptions
from slopewise.files.saving import (
    holds_more_than_a_table,
    is_project,
    lost_in_csv,
    save_project,
    save_table,
)
from slopewise.gui.project.file_dialogs import TABLE_SUFFIXES, choose_to_save, system_dialect
from slopewise.gui.project.recovery import Recovery, Unsaved
from slopewise.gui.state.commands import Command, StandardKey
from slopewise.gui.state.worker import with_progress
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.widgets import ask
from slopewise.presentation.command_ids import Id
from slopewise.structs import replace

_CSV, _PROJECT = {"csv": "CSV table"}, {"slopewise": "Slopewise project"}
Writer = Callable[[Path, Progress], None]


class _Outcome(Enum):
    WRITTEN = auto()
    NOT_WRITTEN = auto()
    ELSEWHERE = auto()
    """The student would rather choose another name."""


class CurrentFile(QObject):
    stateChanged = Signal()

    def __init__(self, space: Workspace, home: Path) -> None:
        super().__init__(space.window)
        self._window, self._model, self._selection = space.window, space.model, space.selection
        self._notices, self._settings = space.notices, space.settings
        self._draft: Edit | None = None
        self.path: Path | None = None
        self.name = "Untitled"
        self._file = Opened(self._model.document)
        """What is known of the file at `path`, with the document as it stands there."""
        self._complete = True
        """Whether that file holds all of that document."""
        self._tried: tuple[object, list[str]] | None = None
        """The last question put to `lost_in_csv`, and its answer."""
        self.recovery = Recovery(home / "recovery", self)
        self.recovery.failed.connect(self._notices.warn)
        self._model.documentChanged.connect(self._changed)

    def commands(self) -> list[Command]:
        return [
            Command(
                Id.SAVE,
                "&Save",
                self.save,
                (StandardKey.Save,),
                "Save the table, or the whole project",
            ),
            Command(Id.SAVE_AS, "Save &as…", self.save_as, ("Ctrl+Shift+S",)),
        ]

    @property
    def modified(self) -> bool:
        document, saved = self._model.document, self._file.document
        if document.tables != saved.tables:
            return True
        if not (self.path and is_project(self.path)):  # a layer or a size is not work to be saved
            graph, was = document.graphs[0], saved.graphs[0]
            document = document.with_graph(replace(graph, hidden=was.hidden, figure=was.figure))
        if not any(table.row_count for table in document.tables):  # conventions are remembered
            document = replace(document, conventions=saved.conventions)
        return not self._complete or document != saved

    @property
    def stem(self) -> str:
        """The name of the work, without a file's suffix, on which to base new files' names."""
        return disk.shown(self.path.stem) if self.path else self.name

    @property
    def graph_stem(self) -> str:
        """The name, without a suffix, to suggest for a file exported from the graph in view."""
        name = re.sub(r'[<>:"/\\|?*]', "_", self._selection.graph.name)[:80]
        if len(self._model.document.graphs) == 1 or name == self.stem:
            return self.stem
        return f"{self.stem} {name}" if self.path else name

    @property
    def recent(self) -> list[Path]:
        return [Path(text) for text in str(self._settings.value("recent", "")).splitlines()]

    @property
    def options(self) -> ReadOptions:
        """The options with which the current file was read."""
        return self._file.options

    def adopt(self, opened: Opened, path: Path | None, name: str, *, saved: bool) -> None:
        """Replace the open work with `opened`, whose file is at `path` if it has one.

        Unless it is `saved`, it counts as modified from the start.
        """
        self._model.replace(opened.document)
        self._tried = None
        self.path = path
        self.name = disk.shown(name)
        self._file = opened
        self._complete = saved
        self._changed()

    def save(self) -> bool:
        """Save the work, asking for a name if its own file will not do. Return True if saved."""
        files_own = [self._file.document.tables[0].id]
        other_tables = [table.id for table in self._model.document.tables] != files_own
        if self.path and other_tables and not is_project(self.path):
            return self.save_as(project=True)  # not another table's readings over this file's
        if self._is_a_filled_starter:  # which others may need as it is
            return self.save_as(project=True)
        if self.path is None or not (is_project(self.path) or self._file.dialect):
            return self.save_as()
        return self._save_to(self.path)

    def save_as(self, *, project: bool = False) -> bool:
        try:
            project = project or bool(self.path and is_project(self.path)) or bool(self._lost())
        except Problem:  # cancelled
            return False
        partly_read = self.path is not None and not self._file.dialect
        stem = f"{self.stem} table" if partly_read and not project else self.stem
        if self._is_a_filled_starter:
            stem = f"{stem.removesuffix(' starter')} results"
        kinds = _PROJECT | _CSV if project else _CSV | _PROJECT
        path = choose_to_save(self._window, self._settings, "Save as", stem, kinds)
        return path is not None and self._save_to(path)

    def export(self, title: str, stem: str, kinds: Mapping[str, str], write: Writer) -> bool:
        """Ask for a file name, and `write` there.

        Return whether anything was written. `stem` is the name to suggest, and `kinds` maps each
        suffix to its description.
        """
        while path := choose_to_save(self._window, self._settings, title, stem, kinds):
            written = self._write(path, write, is_export=True)
            if written is _Outcome.WRITTEN:
                self._notices.say(f"Exported {path.name}.")
            if written is not _Outcome.ELSEWHERE:
                return written is _Outcome.WRITTEN
        return False

    def may_discard(self) -> bool:
        """Return whether the open work may be closed, after offering to save any changes."""
        if not self.modified:
            return True
        choices = {"save": "Save", "discard": "Don't save"}
        answer = ask(self._window, f"Save your changes to {self.name}?", choices)
        return answer == "discard" or (answer == "save" and self.save())

    def keep_draft(self, draft: Edit | None) -> None:
        """Update the recovery copy, so that it also holds `draft`: the cell being typed."""
        self._draft = draft
        unsaved = draft or self.modified
        self.recovery.keep(Unsaved(self.stem, self._model.document, draft) if unsaved else None)

    def remember(self, path: Path) -> None:
        """Put `path` first among the recent files, and start the next dialog in its folder."""
        recent = [path, *(other for other in self.recent if other != path)][:8]
        self._settings.setValue("recent", "\n".join(map(str, recent)))
        self._settings.setValue("folder", str(path.parent))

    @property
    def _is_a_filled_starter(self) -> bool:
        """The file waits for readings, and the window has some more."""
        was, now = self._file.document, self._model.document
        return is_starter(was) and not has_begun(was) and _cells_filled(now) > _cells_filled(was)

    @property
    def _dialect(self) -> Dialect:
        return self._file.dialect or system_dialect()

    def _lost(self) -> list[str]:
        """What a CSV file would not keep."""
        # Conventions that the table was opened with will be there again when it next is.
        from_project = self.path is not None and is_project(self.path)
        usual = Conventions() if from_project else self._file.document.conventions
        asked = self._model.document, self._selection.table.id, self._dialect, usual
        if not self._tried or self._tried[0] != asked:
            self._tried = (
                asked,
                with_progress(self._window, "Saving…", partial(lost_in_csv, *asked)),
            )
        return self._tried[1]

    def _save_to(self, path: Path) -> bool:
        document = self._model.document
        dialect = self._dialect
        variables = self._selection.variables

        def write(path: Path, progress: Progress) -> None:
            if is_project(path):
                save_project(path, document)
            else:
                save_table(path, variables, dialect, progress)

        try:
            lost = [] if is_project(path) else self._lost()
        except Problem:  # cancelled
            return False
        if lost:
            text = f"A CSV file holds only the table, and would not keep {', '.join(lost)}."
            choices = {"project": "Save as a project…", "values": "Save the values only"}
            if (answer := ask(self._window, text, choices)) != "values":
                return bool(answer) and self.save_as(project=True)
        if (written := self._write(path, write, is_export=False)) is not _Outcome.WRITTEN:
            return written is _Outcome.ELSEWHERE and self.save_as()
        self.path, self.name, self._complete = path, disk.shown(path.name), not lost
        self._file = Opened(document, dialect=dialect, stamp=disk.stamp(path))
        self._notices.say(f"Saved the values only. Not saved: {', '.join(lost)}." if lost else "")
        self.remember(path)
        self._changed()
        return True

    def _write(self, path: Path, write: Writer, *, is_export: bool) -> _Outcome:
        """Every file that the window writes for the student is written here."""
        if danger := self._danger(path, is_export=is_export):
            answer = ask(self._window, danger, {"copy": "Save a copy…", "yes": "Overwrite it"})
            if answer != "yes":
                return _Outcome.ELSEWHERE if answer else _Outcome.NOT_WRITTEN
        try:
            with_progress(self._window, "Saving…", partial(write, path))
        except Problem as problem:
            self._notices.warn(f"{problem} Your work is still here.")
            return _Outcome.NOT_WRITTEN
        return _Outcome.WRITTEN

    def _danger(self, path: Path, *, is_export: bool) -> str:
        name = disk.shown(path.name)
        is_table = path.suffix.lower()[1:] in TABLE_SUFFIXES
        if self.path and path.exists() and disk.identity(path) == disk.identity(self.path):
            if disk.stamp(path) != self._file.stamp:
                return f"{name} has been changed by another program since you opened it."
            if is_export and self._file.dialect:
                return f"{name} is the file that your readings come from."
            holds_more = is_table and not self._file.dialect
        else:
            check = partial(holds_more_than_a_table, path)
            holds_more = is_table and with_progress(self._window, "Saving…", check)
        return (
            f"{name} holds more than this table, and the rest would be lost." if holds_more else ""
        )

    def _changed(self) -> None:
        self.keep_draft(self._draft)
        self.stateChanged.emit()


def _cells_filled(document: Document) -> int:
    return sum(int(column.cells.filled.sum()) for column in document.columns if column.is_entered)
