"""New, Open, adding files, and bringing back work after a crash."""

import time
from collections.abc import Sequence
from functools import partial, reduce
from pathlib import Path

from slopewise.document.edits.merging import add_as_series, add_project
from slopewise.document.model.document import Document
from slopewise.document.suggest.starters import is_starter
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.reading.opened import Opened, ReadOptions
from slopewise.files.resources import example_name
from slopewise.files.saving import is_project
from slopewise.gui.fit.conventions import usual_conventions
from slopewise.gui.project.current_file import CurrentFile
from slopewise.gui.project.file_dialogs import choose_to_open
from slopewise.gui.project.opening import Batch, read_asking, read_several
from slopewise.gui.project.pairing_offers import pairing_offers
from slopewise.gui.project.starter_commands import StarterCommands
from slopewise.gui.state.commands import Command, StandardKey
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.widgets import ask
from slopewise.presentation.command_ids import Id
from slopewise.structs import replace


class OpenCommands:
    def __init__(self, space: Workspace, current: CurrentFile, starters: StarterCommands) -> None:
        self._starters = starters
        self._window, self._model, self._selection = space.window, space.model, space.selection
        self._notices, self._settings, self._current = space.notices, space.settings, current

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
        ]

    @property
    def can_reread(self) -> bool:
        return self._current.path is not None and not is_project(self._current.path)

    def begin(self, paths: Sequence[Path] = ()) -> None:
        """Offer back any work that was left unsaved, and open `paths`. Call this at start-up."""
        if self._recover() and paths:
            names = ", ".join(disk.shown(path.name) for path in paths)
            offer = {"Open": partial(self.open_all, paths)}
            self._notices.say(f"This is your restored work, and not {names}.", offer)
            text = f"Save the restored work now, and go on to open {names}?"
            if not (ask(self._window, text, {"yes": "Save…"}, "Not yet") and self._current.save()):
                return
        self.open_all(paths)

    def new(self) -> None:
        if self._current.may_discard():
            self._adopt(
                Opened(Document(conventions=usual_conventions(self._settings))), None, "Untitled"
            )

    def browse(self) -> None:
        self.open_all(choose_to_open(self._window, self._settings))

    def open_all(self, paths: Sequence[Path]) -> None:
        """Open these files. Several become one new project, with a table for each.

        If a starter is open and none of them is a project, they fill it in instead.
        """
        for_a_starter = (
            paths and is_starter(self._model.document) and not any(map(is_project, paths))
        )
        if for_a_starter and self._starters.fill_from(paths, or_else="Open it on its own"):
            return
        if len(paths) == 1:
            self.open(paths[0])
        elif paths:
            batch = read_several(self._window, paths)
            try:
                if batch.documents:
                    document = reduce(add_project, batch.documents)
                    if not any(map(is_project, paths)):
                        document = replace(document, conventions=usual_conventions(self._settings))
                    if not self._current.may_discard():
                        return
                    self._adopt(Opened(document), None, "Untitled")
                self._report(batch)
            except Problem as problem:
                self._notices.warn(f"The files were not opened. {problem}")

    def open(self, path: Path, options: ReadOptions | None = None) -> None:
        opened = self.read(path, options or ReadOptions())
        stamp = disk.stamp(path)
        if opened and self._current.may_discard():
            if disk.stamp(path) != stamp:  # the prompt has just saved to this very file
                return self.open(path, options)
            if not is_project(path):
                usual = replace(opened.document, conventions=usual_conventions(self._settings))
                opened = replace(opened, document=usual)
            self._adopt(opened, path.absolute(), path.name)
            self._current.remember(path.absolute())
        return None

    def open_example(self, path: Path) -> None:
        opened = self.read(path, ReadOptions())
        if opened and self._current.may_discard():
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
        from slopewise.gui.project.import_dialog import choose_options

        path = path or self._current.path
        if path and (
            chosen := choose_options(self._window, path, options or self._current.options)
        ):
            self.open(path, chosen)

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

    def _adopt(self, opened: Opened, path: Path | None, name: str, *, saved: bool = True) -> None:
        self._current.adopt(opened, path, name, saved=saved)
        offers = {**pairing_offers(self._model, opened.pairs)}
        if self.can_reread:
            offers["Other tables…" if opened.has_others else "Change…"] = self.reread
        self._notices.say(" ".join(opened.notes), offers)

    def _recover(self) -> bool:
        for path, name in self._current.recovery.orphans():
            when = time.strftime("%d %B, %H:%M", time.localtime((disk.stamp(path) or [0])[0] / 1e9))
            text = f"Slopewise stopped before {name} was saved. There is a copy from {when}."
            answer = ask(
                self._window, text, {"restore": "Restore it", "drop": "Delete it"}, "Later"
            )
            if answer == "drop":
                self._current.recovery.discard(path)
            elif answer and (opened := self.read(path, ReadOptions())):
                self._adopt(Opened(opened.document), None, name, saved=False)
                if self._current.recovery.flush():
                    self._current.recovery.discard(path)
                return True
        return False
