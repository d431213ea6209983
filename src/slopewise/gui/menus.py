"""Every command, with its place in the menus, its shortcut and its tooltip."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from slopewise.files.resources import examples
from slopewise.gui.dialogs import caption
from slopewise.gui.plot_pane import LAYER_NAMES

if TYPE_CHECKING:
    from slopewise.gui.window import MainWindow

_Key = QKeySequence.StandardKey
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
            (self._view, "&View"),
            (self._help, "&Help"),
        ):
            build(window.menuBar().addMenu(title))
        toolbar = window.addToolBar("Toolbar")
        toolbar.setObjectName("toolbar")
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)
        self._fill(toolbar, "New, Open, Save | Undo, Redo | Copy result, Copy image, Export image")
        rows = "Insert rows, Remove rows"
        columns = "Insert column before, Insert column after, Remove columns"
        named = "Name and unit | Sort ascending, Sort descending"
        self._popup(window.table, f"Cut, Copy, Paste, Clear | {rows} | {columns} | {named}")
        self._popup(window.table.verticalHeader(), f"Cut, Copy, Paste | {rows}")
        self._popup(window.table.horizontalHeader(), f"{named} | {columns}")
        view = "Back to fit, Axis limits, Include the origin"
        self._popup(window.pane.plot, f"{view} | Copy image, Export image")
        window.model.stack.indexChanged.connect(self.update)
        window.files.stateChanged.connect(self.update)
        self.update()

    def update(self) -> None:
        for state in self._states:
            state()

    def _file(self, menu: QMenu) -> None:
        window, files, add = self._window, self._window.files, partial(self._add, menu)
        add("&New", files.new, _Key.New, "Start an empty table")
        add("&Open…", files.browse, _Key.Open, "Open a text file, a workbook or a project")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        shipped = menu.addMenu("Open an e&xample")
        for path in examples():
            self._add(shipped, caption(path.stem), partial(files.open_example, path))
        reread = add("Change &how the file is read…", files.reread)
        self._states.append(lambda: reread.setEnabled(files.can_reread))
        menu.addSeparator()
        add("&Save", files.save, _Key.Save, "Save the table, or the whole project")
        add("Save &as…", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        export = "Save the figure as PNG, SVG or PDF"
        add("&Export image…", lambda: window.images.export(files.stem), "Ctrl+E", export)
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
        add("Copy r&esult", window.result.copy_all, "Ctrl+Shift+R", "Copy the result as text")
        add("Copy result u&nrounded", window.result.copy_unrounded)
        add("Copy &image", window.images.copy, "Ctrl+Shift+C", "Copy the figure for a report")

    def _data(self, menu: QMenu) -> None:
        table, add = self._window.commands, partial(self._add, menu)
        add("&Name and unit…", table.rename, "Ctrl+L")
        menu.addSeparator()
        add("&Insert rows", table.insert_rows, "Ctrl+I")
        add("&Remove rows", table.remove_rows, "Ctrl+Del")
        add("Insert column &before", partial(table.insert_column, after=False))
        add("Insert column &after", partial(table.insert_column, after=True), "Ctrl+Shift+I")
        add("Re&move columns", table.remove_columns)
        menu.addSeparator()
        add("&Sort ascending", partial(table.sort, descending=False))
        add("Sort &descending", partial(table.sort, descending=True))
        add("S&wap x and y", self._window.pane.swap)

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
        origin = add("Include &the origin", pane.toggle_origin)
        self._check(origin, lambda: window.model.document.display.origin)
        menu.addSeparator()
        add("&Next panel", window.next_panel, "F6")

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&About Slopewise", self._window.about)

    def _add(
        self, menu: QMenu, text: str, act: Act, key: _Key | str = "", tip: str = ""
    ) -> QAction:
        def run() -> None:
            self._window.table.commit()
            act()
            self.update()

        action = menu.addAction(text)
        action.triggered.connect(run)
        action.setShortcuts(key if isinstance(key, _Key) else [QKeySequence(key)])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({keys})" if tip and keys else tip)
        action.setIconText(name := text.replace("&", "").rstrip("…"))
        self.actions[name] = action
        return action

    def _check(self, action: QAction, state: Callable[[], bool]) -> None:
        action.setCheckable(True)
        self._states.append(lambda: action.setChecked(state()))

    def _fill(self, target: QWidget, names: str) -> None:
        for index, group in enumerate(names.split(" | ")):
            if index:
                target.addAction(separator := QAction(target))
                separator.setSeparator(True)
            target.addActions([self.actions[name] for name in group.split(", ")])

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
