"""Every command, with its place in the menus, its shortcut and its tooltip."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from slopewise.document.document import WHOLE, Comparison
from slopewise.document.edits import promote_first_row
from slopewise.document.models import LINEAR
from slopewise.files.resources import example_name, examples
from slopewise.gui.fit.conventions import edit_conventions
from slopewise.gui.plot.plot_pane import LAYER_NAMES
from slopewise.gui.widgets.help import Guide, about
from slopewise.gui.widgets.widgets import caption

if TYPE_CHECKING:
    from slopewise.gui.window import MainWindow

_Key = QKeySequence.StandardKey
_LINES: dict[Comparison, str] = {
    "extremes": "St&eepest and shallowest lines",
    "pairwise": "Average of &pairwise slopes",
    "absolute": "Least &absolute deviations",
}
_SETTINGS = {
    "origin": "Include &the origin",
    "log_x": "Logarithmic &x",
    "log_y": "Logarithmic &y",
    "band": "95% &confidence band",
}
Act = Callable[[], object]


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {}
        """By name, without the & and the ellipsis."""
        self._states: list[Callable[[], None]] = []
        for build, title in (
            (self._file, "&File"),
            (self._edit, "&Edit"),
            (self._data, "&Data"),
            (self._fit, "F&it"),
            (self._view, "&View"),
            (self._help, "&Help"),
        ):
            build(window.menuBar().addMenu(title))
        self._add_toolbar()
        self._add_popups()
        window.model.fitChanged.connect(self.update)
        window.selection.seriesChanged.connect(self.update)
        window.selection.trialChanged.connect(self.update)
        window.model.stack.indexChanged.connect(self.update)
        window.files.stateChanged.connect(self.update)
        self.update()

    def update(self) -> None:
        for state in self._states:
            state()

    def _add_toolbar(self) -> None:
        toolbar = self._window.addToolBar("Toolbar")
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)
        handing_in = "Copy result, Copy image, Export image, Export report"
        self._fill(toolbar, f"New, Open, Save | Undo, Redo | Add calculated column | {handing_in}")

    def _add_popups(self) -> None:
        window = self._window
        rows = "Leave out or put back rows | Insert rows, Remove rows"
        columns = "Insert column before, Insert column after, Add calculated column, Remove columns"
        named = "Name, unit and uncertainty | Sort ascending, Sort descending"
        self._popup(window.table, f"Cut, Copy, Paste, Clear | {rows} | {columns} | {named}")
        self._popup(window.table.verticalHeader(), f"Cut, Copy, Paste | {rows}")
        self._popup(window.table.horizontalHeader(), f"{named} | {columns}")
        points = "Leave out or put back rows, Fit only a range of x"
        view = "Back to fit, Axis limits, Include the origin, Logarithmic x, Logarithmic y"
        self._popup(window.pane.plot, f"{points} | {view} | Copy image, Export image")
        self._fill(
            window.working.other_lines, "Average of pairwise slopes, Least absolute deviations"
        )
        window.working.own_line.clicked.connect(self.actions["Try your own line"].trigger)

    def _file(self, menu: QMenu) -> None:
        window, files, add = self._window, self._window.files, partial(self._add, menu)
        add("&New", files.new, _Key.New, "Start an empty table")
        add("&Open…", files.browse, _Key.Open, "Open a text file, a workbook or a project")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        shipped = menu.addMenu("Open an e&xample")
        for paths in examples().values():
            shipped.addSeparator()
            for path in paths:
                self._add(shipped, caption(example_name(path)), partial(files.open_example, path))
        add("A&dd a file as another series…", files.add_file)
        reread = add("Change &how the file is read…", files.reread)
        self._enable(reread, lambda: files.can_reread)
        menu.addSeparator()
        add("&Save", files.save, _Key.Save, "Save the table, or the whole project")
        add("Save &as…", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        export = "Save the figure as PNG, SVG or PDF"
        add("&Export image…", lambda: window.images.export(files.stem), "Ctrl+E", export)
        add("Export re&port…", window.hand_in.report, "Ctrl+P", "Save a PDF to hand in")
        add("Export &fitted values…", window.hand_in.fitted_values)
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        window, table, add = self._window, self._window.commands, partial(self._add, menu)
        stack = window.model.stack
        undo, redo = add("&Undo", stack.undo, _Key.Undo), add("&Redo", stack.redo, _Key.Redo)

        def name_steps() -> None:
            for action, step in ((undo, stack.undoText()), (redo, stack.redoText())):
                action.setText(
                    f"&{action.iconText()} {caption(step[:1].lower() + step[1:])}".strip()
                )
                action.setEnabled(bool(step))

        self._states.append(name_steps)
        keys = [*QKeySequence.keyBindings(_Key.Redo), QKeySequence("Ctrl+Y")]
        redo.setShortcuts(list({key.toString(): key for key in keys}.values()))
        menu.addSeparator()
        add("Cu&t", table.cut, _Key.Cut)
        add("&Copy", window.copy, _Key.Copy)
        add("&Paste", table.paste, _Key.Paste)
        clear = add("C&lear", table.clear)
        clear.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        clear.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        window.table.addAction(clear)
        add("Select &all", window.table.selectAll, _Key.SelectAll)
        menu.addSeparator()
        copy = window.copying.copy
        add("Copy &image", window.images.copy, "Ctrl+Shift+C", "Copy the figure for a report")
        add("Copy r&esult", partial(copy, "result"), "Ctrl+Shift+R", "Copy the result for a report")
        add("Copy result u&nrounded", window.copying.copy_unrounded)
        add("Copy capti&on", partial(copy, "caption"))
        add("Copy ta&ble for a report", partial(copy, "table"))
        latex = menu.addMenu("Copy as LaTe&X")
        self._add(latex, "&Result as LaTeX", partial(copy, "result", latex=True))
        self._add(latex, "&Caption as LaTeX", partial(copy, "caption", latex=True))
        self._add(latex, "&Table as LaTeX", partial(copy, "table", latex=True))

    def _data(self, menu: QMenu) -> None:
        window, table, add = self._window, self._window.commands, partial(self._add, menu)
        add("&Name, unit and uncertainty…", window.edit_column, "Ctrl+L")
        add(
            "Use row 1 as &headings",
            partial(window.model.apply, "Use row 1 as headings", promote_first_row),
        )
        calculated = "Calculate a column from others, with its uncertainty"
        add("Add &calculated column…", window.columns.calculate, "Ctrl+M", calculated)
        add("Cons&tants…", window.columns.constants)
        add(
            "Course con&ventions…", partial(edit_conventions, window, window.model, window.settings)
        )
        menu.addSeparator()
        add("&Insert rows", table.insert_rows, "Ctrl+I")
        add("&Remove rows", table.remove_rows, "Ctrl+Del")
        add("Insert column &before", partial(table.insert_column, after=False))
        add("Insert column &after", partial(table.insert_column, after=True), "Ctrl+Shift+I")
        add("Re&move columns", table.remove_columns)
        menu.addSeparator()
        add("&Sort ascending", partial(table.sort, descending=False))
        add("Sort &descending", partial(table.sort, descending=True))

    def _fit(self, menu: QMenu) -> None:
        window, fit, add = self._window, self._window.fitting, partial(self._add, menu)
        selection = window.selection
        add("&Calculate a result…", fit.result, "Ctrl+R")
        add("Read &off a value…", fit.reading, "Ctrl+D")
        menu.addSeparator()
        add("&Leave out or put back rows", fit.toggle_rows, "Ctrl+K")
        add("Fit only a &range of x…", fit.x_range)
        weighted = add("&Weight by the error bars", fit.toggle_weights)
        self._check(weighted, lambda: selection.outcome.fitted.weighting.method != "ordinary")
        starts = add("Starting &values…", fit.model_options)
        self._enable(starts, lambda: selection.series.model not in LINEAR)
        add("Swap &x and y", window.pane.swap)
        menu.addSeparator()
        for line, name in _LINES.items():
            drawn = partial(lambda line: line in selection.series.compare, line)
            self._check(add(name, partial(fit.toggle_line, line)), drawn)
        self._check(
            add("&Try your own line", fit.toggle_trial, "Ctrl+T"), lambda: bool(selection.trial)
        )
        menu.addSeparator()
        add("Add a &series", fit.add_series)
        second = add("Fit a seco&nd range of x…", partial(fit.x_range, second=True))
        self._enable(second, lambda: selection.series.x_range != WHOLE)
        remove = add("Re&move this series", fit.remove_series)
        self._enable(remove, lambda: len(window.model.document.series) > 1)

    def _view(self, menu: QMenu) -> None:
        window, pane, add = self._window, self._window.pane, partial(self._add, menu)
        for layer, name in LAYER_NAMES.items():
            shown = partial(lambda layer: layer not in window.model.document.display.hidden, layer)
            self._check(add(name, partial(pane.toggle_layer, layer)), shown)
        menu.addSeparator()
        zoom = add("Zoom &in", partial(pane.plot.zoom_by, 1.4))
        zoom.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
        add("Zoom &out", partial(pane.plot.zoom_by, 1 / 1.4), "Ctrl+-")
        add("Back to &fit", pane.plot.back_to_fit, "Ctrl+0")
        add("&Axis limits…", pane.set_limits)
        for setting, name in _SETTINGS.items():
            on = partial(lambda setting: getattr(window.model.document.display, setting), setting)
            self._check(add(name, partial(pane.toggle, setting, name.replace("&", ""))), on)
        menu.addSeparator()
        add("Re&sult", partial(window.tabs.setCurrentIndex, 0), "Ctrl+1")
        add("&Working", partial(window.tabs.setCurrentIndex, 1), "Ctrl+2")
        for name in ("Result", "Working", "Copy result"):
            self._enable(self.actions[name], lambda: window.selection.shows_the_fit)
        add("&Next panel", window.next_panel, "F6")

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Guide", lambda: Guide(self._window).show(), "F1")
        self._add(menu, "&About Slopewise", partial(about, self._window))

    def _add(
        self, menu: QMenu, text: str, act: Act, key: _Key | str = "", tip: str = ""
    ) -> QAction:
        def run() -> None:
            self._window.table.commit()
            act()
            self.update()

        action = menu.addAction(text)
        action.triggered.connect(run)
        action.setShortcuts(key if isinstance(key, _Key) else [QKeySequence(key)] * bool(key))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({keys})" if tip and keys else tip)
        action.setIconText(name := text.replace("&", "").rstrip("…"))
        self.actions[name] = action
        return action

    def _check(self, action: QAction, state: Callable[[], bool]) -> None:
        action.setCheckable(True)
        self._states.append(lambda: action.setChecked(state()))

    def _enable(self, action: QAction, state: Callable[[], bool]) -> None:
        self._states.append(lambda: action.setEnabled(state()))

    def _fill(self, target: QWidget, names: str) -> None:
        for index, group in enumerate(names.split(" | ")):
            if index:
                target.addAction(separator := QAction(target))
                separator.setSeparator(True)
            target.addActions([self.actions[name] for name in re.split(", (?=[A-Z])", group)])

    def _popup(self, widget: QWidget, names: str) -> None:
        menu = QMenu(widget)
        self._fill(menu, names)

        def show(position: QPoint) -> None:
            self._window.table.select_for_menu(widget, position)
            viewport = widget.viewport() if hasattr(widget, "viewport") else widget
            menu.popup(viewport.mapToGlobal(position))

        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(show)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.files.recent:
            action = menu.addAction(caption(f"{path.name}  ({path.parent.name})"))
            action.triggered.connect(lambda _=False, path=path: self._window.open(path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)
