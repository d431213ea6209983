"""New, Open and Save, and knowing whether there is unsaved work."""

import re
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from slopewise.document.document import Conventions, Document
from slopewise.document.edits import Edit
from slopewise.document.edits.merging import add_as_series, add_project
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.reading.read_grid import Opened, ReadOptions
from slopewise.files.resources import example_name
from slopewise.files.saving import is_project, lost_in_csv, save_project, save_table
from slopewise.gui.fit.conventions import usual_conventions
from slopewise.gui.project.file_dialogs import choose_to_open, choose_to_save, system_dialect
from slopewise.gui.project.import_dialog import choose_options
from slopewise.gui.project.opening import Batch, read_asking, read_several
from slopewise.gui.project.recovery import Recovery, Unsaved
from slopewise.gui.state.command_ids import Id
from slopewise.gui.state.commands import Command, StandardKey
from slopewise.gui.state.worker import with_progress
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.table.pairing_offers import pairing_offers
from slopewise.gui.widgets.widgets import ask

_CSV, _PROJECT = {"csv": "CSV table"}, {"slopewise": "Slopewise project"}


class FileCommands(QObject):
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
        self.recovery = Recovery(home / "recovery", self)
        self.recovery.failed.connect(self._notices.warn)
        self._model.documentChanged.connect(self._changed)

    def commands(self) -> list[Command]:
        return [
            Command(Id.NEW, "&New", self.new, (StandardKey.New,), "Start an empty table"),
            Command(
                Id.OPEN,
                "&Open…",
                self.browse,
                (StandardKey.Open,),
                "Open text files, workbooks or a project",
            ),
            Command(
                Id.ADD_FILES, "Add files as &tables…", partial(self._add_files, as_series=False)
            ),
            Command(
                Id.ADD_AS_SERIES,
                "A&dd a file as another series…",
                partial(self._add_files, as_series=True),
            ),
            Command(
                Id.REREAD,
                "Change &how the file is read…",
                self.reread,
                enabled=lambda: self.can_reread,
            ),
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
        if not (self.path and is_project(self.path)):  # a layer or a size is not work to be saved
            graph, was = document.graphs[0], saved.graphs[0]
            figure = replace(was.figure, title=graph.figure.title)
            document = document.with_graph(replace(graph, hidden=was.hidden, figure=figure))
        if not any(table.row_count for table in document.tables):  # conventions are remembered
            document = replace(document, conventions=saved.conventions)
        return not self._complete or document != saved

    @property
    def can_reread(self) -> bool:
        return self.path is not None and not is_project(self.path)

    @property
    def stem(self) -> str:
        return self.path.stem if self.path else self.name

    @property
    def graph_stem(self) -> str:
        """For the name of a file that is exported from the graph in view."""
        name = re.sub(r'[<>:"/\\|?*]', "_", self._selection.graph.name)[:80]
        if len(self._model.document.graphs) == 1 or name == self.stem:
            return self.stem
        return f"{self.stem} {name}" if self.path else name

    @property
    def recent(self) -> list[Path]:
        return [Path(text) for text in str(self._settings.value("recent", "")).splitlines()]

    def begin(self, paths: Sequence[Path] = ()) -> None:
        """At start-up: offer back any work that was left unsaved, or else open `paths`."""
        self.new()
        if not self._recover():
            self.open_all(paths)

    def new(self) -> None:
        if self.may_discard():
            self._adopt(
                Opened(Document(conventions=usual_conventions(self._settings))), None, "Untitled"
            )

    def browse(self) -> None:
        self.open_all(choose_to_open(self._window, self._settings))

    def open_all(self, paths: Sequence[Path]) -> None:
        """Several files become one new project, with a table for each."""
        if len(paths) == 1:
            self.open(paths[0])
        elif paths:
            batch = read_several(self._window, paths)
            try:
                if batch.documents:
                    document = reduce(add_project, batch.documents)
                    if not any(map(is_project, paths)):
                        document = replace(document, conventions=usual_conventions(self._settings))
                    if not self.may_discard():
                        return
                    self._adopt(Opened(document), None, "Untitled")
                self._report(batch)
            except Problem as problem:
                self._notices.warn(f"The files were not opened. {problem}")

    def open(self, path: Path, options: ReadOptions | None = None) -> None:
        opened = self.read(path, options or ReadOptions())
        stamp = disk.stamp(path)
        if opened and self.may_discard():
            if disk.stamp(path) != stamp:  # the prompt has just saved to this very file
                return self.open(path, options)
            if not is_project(path):
                usual = replace(opened.document, conventions=usual_conventions(self._settings))
                opened = replace(opened, document=usual)
            self._adopt(opened, path.absolute(), path.name)
            self._remember(path.absolute())
        return None

    def open_example(self, path: Path) -> None:
        opened = self.read(path, ReadOptions())
        if opened and self.may_discard():
            self._adopt(Opened(opened.document, opened.notes), None, example_name(path))

    def read(self, path: Path, options: ReadOptions) -> Opened | None:
        opened = read_asking(self._window, path, options)
        if not isinstance(opened, Problem):
            return opened
        retry = {"Choose how to read it…": partial(self.reread, path, options)}
        readable = path.is_file() and not is_project(path)
        self._notices.warn(f"{path.name} was not opened. {opened}", retry if readable else {})
        return None

    def reread(self, path: Path | None = None, options: ReadOptions | None = None) -> None:
        path = path or self.path
        if path and (chosen := choose_options(self._window, path, options or self._file.options)):
            self.open(path, chosen)

    def save(self) -> bool:
        files_own = [self._file.document.tables[0].id]
        other_tables = [table.id for table in self._model.document.tables] != files_own
        if self.path and other_tables and not is_project(self.path):
            return self.save_as(project=True)  # not another table's readings over this file's
        if self.path is None or not (is_project(self.path) or self._file.dialect):
            return self.save_as()
        return self._write(self.path)

    def save_as(self, *, project: bool = False) -> bool:
        project = project or bool(self.path and is_project(self.path))
        project = project or bool(self._lost)
        partly_read = self.path is not None and not self._file.dialect
        stem = f"{self.stem} table" if partly_read and not project else self.stem
        kinds = _PROJECT | _CSV if project else _CSV | _PROJECT
        path = choose_to_save(self._window, self._settings, "Save as", stem, kinds)
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        if not self.modified:
            return True
        choices = {"save": "Save", "discard": "Don't save"}
        answer = ask(self._window, f"Save your changes to {self.name}?", choices)
        return answer == "discard" or (answer == "save" and self.save())

    def keep_draft(self, draft: Edit | None) -> None:
        """Have the recovery copy hold the cell that is being typed, too."""
        self._draft = draft
        unsaved = draft or self.modified
        self.recovery.keep(Unsaved(self.stem, self._model.document, draft) if unsaved else None)

    @property
    def _dialect(self) -> Dialect:
        return self._file.dialect or system_dialect()

    @property
    def _lost(self) -> list[str]:
        # Conventions that the table was opened with will be there again when it next is.
        from_project = self.path is not None and is_project(self.path)
        usual = Conventions() if from_project else self._file.document.conventions
        return lost_in_csv(self._model.document, self._selection.table.id, self._dialect, usual)

    def _add_files(self, *, as_series: bool) -> None:
        batch = read_several(
            self._window, choose_to_open(self._window, self._settings, "Add files")
        )
        add = (
            partial(add_as_series, series_id=self._selection.series.id)
            if as_series
            else add_project
        )
        if self._model.apply("Add files", lambda document: reduce(add, batch.documents, document)):
            self._report(batch)

    def _report(self, batch: Batch) -> None:
        say = self._notices.warn if batch.failed else self._notices.say
        notes = list(batch.notes)
        if any(used != self._model.document.conventions for used in batch.conventions):
            notes.append("What was added had other course conventions, and now follows these.")
        say(" ".join(notes))

    def _write(self, path: Path) -> bool:
        document, dialect = self._model.document, self._dialect
        lost = [] if is_project(path) else self._lost
        if lost:
            text = f"A CSV file holds only the table, and would not keep {', '.join(lost)}."
            choices = {"project": "Save as a project…", "values": "Save the values only"}
            if (answer := ask(self._window, text, choices)) != "values":
                return bool(answer) and self.save_as(project=True)
        if danger := self._danger(path):
            choices = {"copy": "Save a copy…", "overwrite": "Overwrite it"}
            if (answer := ask(self._window, danger, choices)) != "overwrite":
                return bool(answer) and self.save_as()
        try:
            if is_project(path):
                with_progress(self._window, "Saving…", lambda _: save_project(path, document))
            else:
                write = partial(save_table, path, self._selection.variables, dialect)
                with_progress(self._window, "Saving…", write)
        except Problem as problem:
            self._notices.warn(f"{problem} Your work is still here.")
            return False
        self.path, self.name, self._complete = path, path.name, not lost
        self._file = Opened(document, dialect=dialect, stamp=disk.stamp(path))
        self._notices.say(f"Saved the values only. Not saved: {', '.join(lost)}." if lost else "")
        self._remember(path)
        self._changed()
        return True

    def _danger(self, path: Path) -> str:
        if not (self.path and path.exists() and self.path.exists() and path.samefile(self.path)):
            return ""
        if disk.stamp(path) != self._file.stamp:
            return f"{path.name} has been changed by another program since you opened it."
        if not (self._file.dialect or is_project(path)):
            return f"{path.name} holds more than this table, and the rest would be lost."
        return ""

    def _adopt(self, opened: Opened, path: Path | None, name: str, *, saved: bool = True) -> None:
        self._model.replace(opened.document)
        self.path, self.name, self._file, self._complete = path, name, opened, saved
        offers = {**pairing_offers(self._model, opened.pairs)}
        if self.can_reread:
            offers["Change…"] = self.reread
        self._notices.say(" ".join(opened.notes), offers)
        self._changed()

    def _remember(self, path: Path) -> None:
        recent = [path, *(other for other in self.recent if other != path)][:8]
        self._settings.setValue("recent", "\n".join(map(str, recent)))
        self._settings.setValue("folder", str(path.parent))

    def _changed(self) -> None:
        self.keep_draft(self._draft)
        self.stateChanged.emit()

    def _recover(self) -> bool:
        for path, name in self.recovery.orphans():
            when = time.strftime("%d %B, %H:%M", time.localtime((disk.stamp(path) or [0])[0] / 1e9))
            text = f"Slopewise stopped before {name} was saved. There is a copy from {when}."
            answer = ask(
                self._window, text, {"restore": "Restore it", "drop": "Delete it"}, "Later"
            )
            if answer == "drop":
                self.recovery.discard(path)
            elif answer and (opened := self.read(path, ReadOptions())):
                self._adopt(Opened(opened.document), None, name, saved=False)
                if self.recovery.flush():
                    self.recovery.discard(path)
                return True
        return False
