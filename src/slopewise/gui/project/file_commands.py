"""New, Open and Save, and knowing whether there is unsaved work."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from slopewise.document import edits
from slopewise.document.cells import entry
from slopewise.document.document import Conventions, Document
from slopewise.document.series_edits import add_table
from slopewise.errors import Problem, Question
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.reading.grid import Progress
from slopewise.files.reading.read_grid import Opened, ReadOptions
from slopewise.files.reading.reader import open_file
from slopewise.files.resources import example_name
from slopewise.files.saving import is_project, lost_in_csv, save
from slopewise.gui.fit.conventions import usual_conventions
from slopewise.gui.project.file_dialogs import choose_to_open, choose_to_save, system_dialect
from slopewise.gui.project.import_dialog import choose_options
from slopewise.gui.project.recovery import Recovery
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.worker import with_progress
from slopewise.gui.table.pairing_offers import pairing_offers
from slopewise.gui.widgets.notice_bar import NoticeBar
from slopewise.gui.widgets.widgets import ask

_CSV, _PROJECT = {"csv": "CSV table"}, {"slopewise": "Slopewise project"}


class FileCommands(QObject):
    stateChanged = Signal()

    def __init__(
        self, window: QWidget, model: FitModel, notices: NoticeBar, settings: QSettings, home: Path
    ) -> None:
        super().__init__(window)
        self._window, self._model, self._notices, self._settings = window, model, notices, settings
        self.path: Path | None = None
        self.name = "Untitled"
        self._file = Opened(model.document)
        """What is known of the file at `path`, with the document as it stands there."""
        self._complete = True
        """Whether that file holds all of that document."""
        self.recovery = Recovery(home / "recovery", self)
        self.recovery.failed.connect(notices.warn)
        model.documentChanged.connect(self._changed)

    @property
    def modified(self) -> bool:
        document, saved = self._model.document, self._file.document
        if not (self.path and is_project(self.path)):  # hiding a layer is not work to be saved
            document = edits.change_display(document, hidden=saved.display.hidden)
        if not document.row_count:  # and conventions are remembered anyway
            document = replace(document, conventions=saved.conventions)
        return not self._complete or document != saved

    @property
    def can_reread(self) -> bool:
        return self.path is not None and not is_project(self.path)

    @property
    def stem(self) -> str:
        return self.path.stem if self.path else self.name

    @property
    def recent(self) -> list[Path]:
        return [Path(text) for text in str(self._settings.value("recent", "")).splitlines()]

    def begin(self, path: Path | None) -> None:
        """At start-up: offer back any work that was left unsaved, or else open `path`."""
        self.new()
        if not self._recover() and path:
            self.open(path)

    def new(self) -> None:
        if self.may_discard():
            self._adopt(
                Opened(Document(conventions=usual_conventions(self._settings))), None, "Untitled"
            )

    def browse(self) -> None:
        if path := choose_to_open(self._window, self._settings):
            self.open(path)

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

    def add_file(self) -> None:
        path = choose_to_open(self._window, self._settings, "Add a file")
        opened = self.read(path, ReadOptions()) if path else None
        if opened and self._model.apply("Add a file", partial(add_table, other=opened.document)):
            self._notices.say(" ".join(opened.notes))

    def read(self, path: Path, options: ReadOptions) -> Opened | None:
        """Read a file, asking what must be asked. The open work is not touched."""

        def work(progress: Progress) -> Opened:
            opened = open_file(path, options, progress)
            entry.require_date_order(opened.document.columns)
            return opened

        try:
            return with_progress(self._window, f"Opening {path.name}…", work)
        except Question as question:
            answer: Any = ask(self._window, str(question), question.choices)
            return (
                self.read(path, replace(options, **{question.option: answer})) if answer else None
            )
        except Problem as problem:
            retry = {"Choose how to read it…": partial(self.reread, path, options)}
            readable = path.is_file() and not is_project(path)
            self._notices.warn(f"{path.name} was not opened. {problem}", retry if readable else {})
            return None

    def reread(self, path: Path | None = None, options: ReadOptions | None = None) -> None:
        path = path or self.path
        if path and (chosen := choose_options(self._window, path, options or self._file.options)):
            self.open(path, chosen)

    def save(self) -> bool:
        if self.path is None or not (is_project(self.path) or self._file.dialect):
            return self.save_as()
        return self._write(self.path)

    def save_as(self, *, project: bool = False) -> bool:
        project = project or bool(self.path and is_project(self.path))
        project = project or bool(self._lost)
        partly_read = self.path is not None and not self._file.dialect
        stem = self.stem + " table" * (partly_read and not project)
        kinds = _PROJECT | _CSV if project else _CSV | _PROJECT
        path = choose_to_save(self._window, self._settings, "Save as", stem, kinds)
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        if not self.modified:
            return True
        choices = {"save": "Save", "discard": "Don't save"}
        answer = ask(self._window, f"Save your changes to {self.name}?", choices)
        return answer == "discard" or (answer == "save" and self.save())

    @property
    def _dialect(self) -> Dialect:
        return self._file.dialect or system_dialect()

    @property
    def _lost(self) -> list[str]:
        # Conventions that the table was opened with will be there again when it next is.
        from_project = self.path is not None and is_project(self.path)
        usual = Conventions() if from_project else self._file.document.conventions
        return lost_in_csv(self._model.document, self._dialect, usual)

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
            with_progress(self._window, "Saving…", partial(save, path, document, dialect))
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
        offers |= {"Change…": self.reread} if self.can_reread else {}
        self._notices.say(" ".join(opened.notes), offers)
        self._changed()

    def _remember(self, path: Path) -> None:
        recent = [path, *(other for other in self.recent if other != path)][:8]
        self._settings.setValue("recent", "\n".join(map(str, recent)))
        self._settings.setValue("folder", str(path.parent))

    def _changed(self) -> None:
        self.recovery.keep(self.stem, self._model.document if self.modified else None)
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
