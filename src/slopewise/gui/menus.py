"""Where each command stands: in the menus, on the toolbar and under a right click."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum

from msgspec import Struct
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractScrollArea, QMainWindow, QMenu, QWidget

from slopewise.gui.state.commands import Actions
from slopewise.gui.widgets.style import ICON, icon
from slopewise.presentation.command_ids import Id


class Listing(Enum):
    """A submenu whose entries are not commands."""

    RECENT = "Open &recent"
    EXAMPLES = "Open an e&xample"


class Menu(Struct, frozen=True):
    """A submenu, with its title and its groups of entries."""

    title: str
    groups: "Entries"


Entries = Sequence[Sequence[Id | Menu | Listing]]
"""A menu's entries in groups, with a line between one group and the next."""

_CLIPBOARD = [Id.CUT, Id.COPY, Id.PASTE]
_ROWS = [Id.INSERT_ROWS, Id.REMOVE_ROWS]
_INSERTING = [Id.INSERT_COLUMN_BEFORE, Id.INSERT_COLUMN_AFTER]
_COLUMNS = [*_INSERTING, Id.ADD_CALCULATED, Id.REMOVE_COLUMNS]
_MOVING = [Id.MOVE_COLUMN_LEFT, Id.MOVE_COLUMN_RIGHT]
_SORTING = [Id.SORT_ASCENDING, Id.SORT_DESCENDING]
_LAYERS = [
    Id.POINTS,
    Id.ERROR_BARS,
    Id.LINE,
    Id.MEAN_POINT,
    Id.RESIDUAL_BARS,
    Id.RESIDUAL_PANEL,
    Id.LEGEND,
]
_FIGURE = [Id.FIGURE, Id.ADD_NOTE, Id.WORDS]
_AXES = [Id.BACK_TO_FIT, Id.LIMITS, Id.ORIGIN, Id.LOG_X, Id.LOG_Y]
_PLACES = Menu("&Find on the graph", [[Id.STEEPEST, Id.PEAK, Id.TROUGH, Id.AREA, Id.PEAK_AREA]])
_MEANS = Menu("Average repeate&d readings", [[Id.MEANS, Id.MEANS_WITH_SD]])
_LATEX = Menu("Copy as LaTe&X", [[Id.RESULT_AS_LATEX, Id.CAPTION_AS_LATEX, Id.TABLE_AS_LATEX]])

TABLE_TABS: Entries = [[Id.ADD_TABLE, Id.RENAME_TABLE, Id.DUPLICATE_TABLE, Id.REMOVE_TABLE]]
GRAPH_TABS: Entries = [[Id.ADD_GRAPH, Id.RENAME_GRAPH, Id.DUPLICATE_GRAPH, Id.REMOVE_GRAPH]]
ON_CELLS: Entries = [
    [*_CLIPBOARD, Id.CLEAR],
    [Id.TOGGLE_ROWS],
    _ROWS,
    _COLUMNS,
    [Id.EDIT_COLUMN],
    _SORTING,
]
ON_ROW_NUMBERS: Entries = [_CLIPBOARD, [Id.TOGGLE_ROWS], _ROWS]
ON_HEADINGS: Entries = [[Id.EDIT_COLUMN], _SORTING, _COLUMNS, _MOVING]
ON_THE_PLOT: Entries = [
    [Id.TOGGLE_ROWS, Id.RANGE, _PLACES],
    _FIGURE,
    _AXES,
    [Id.COPY_IMAGE, Id.EXPORT_IMAGE],
]
OTHER_LINES: Entries = [[Id.PAIRWISE, Id.ABSOLUTE]]
_TOOLBAR: Entries = [
    [Id.NEW, Id.OPEN, Id.SAVE],
    [Id.UNDO, Id.REDO],
    [Id.ADD_CALCULATED, Id.FIGURE],
    [Id.COPY_RESULT, Id.COPY_IMAGE, Id.EXPORT_IMAGE, Id.EXPORT_REPORT],
]
_ICONS = {
    Id.NEW: "new",
    Id.OPEN: "open",
    Id.SAVE: "save",
    Id.UNDO: "undo",
    Id.REDO: "redo",
    Id.ADD_CALCULATED: "formula",
    Id.FIGURE: "figure",
    Id.COPY_RESULT: "copy-result",
    Id.COPY_IMAGE: "copy-image",
    Id.EXPORT_IMAGE: "export",
    Id.EXPORT_REPORT: "report",
}
_WORDLESS = [Id.NEW, Id.OPEN, Id.SAVE, Id.UNDO, Id.REDO]
_MENU_BAR: dict[str, Entries] = {
    "&File": [
        [Id.NEW, Id.OPEN, Listing.RECENT, Listing.EXAMPLES],
        [Id.ADD_FILES, Id.ADD_AS_SERIES, Id.FILL_IN, Id.REREAD],
        [Id.SAVE, Id.SAVE_AS, Menu("For a &class", [[Id.INSTRUCTIONS, Id.SAVE_STARTER]])],
        [Id.EXPORT_IMAGE, Id.EXPORT_REPORT, Id.EXPORT_FITTED],
        [Id.QUIT],
    ],
    "&Edit": [
        [Id.UNDO, Id.REDO],
        [*_CLIPBOARD, Id.CLEAR, Id.SELECT_ALL],
        [Id.COPY_IMAGE, Id.COPY_RESULT, Id.COPY_UNROUNDED, Id.COPY_CAPTION, Id.COPY_TABLE, _LATEX],
    ],
    "&Data": [
        [Id.EDIT_COLUMN, Id.PROMOTE_FIRST_ROW, Id.ADD_CALCULATED, Id.CONSTANTS, Id.CONVENTIONS],
        [*_ROWS, *_INSERTING, *_MOVING, Id.REMOVE_COLUMNS],
        [*_SORTING, Id.FILL_DOWN],
        [Menu("Tabl&es", [*TABLE_TABS, [Id.NEXT_TABLE]])],
    ],
    "F&it": [
        [Id.CALCULATE, Id.READ_OFF, Id.UNKNOWNS, _PLACES],
        [Id.RUNS, Id.TABLE_OF_FITS, Id.COMPARE_ALL, _MEANS],
        [Id.TOGGLE_ROWS, Id.RANGE, Id.WEIGHTS, Id.STARTS, Id.SWAP],
        [Id.EXTREMES, Id.PAIRWISE, Id.ABSOLUTE, Id.GIVEN_CURVE, Id.OWN_LINE],
        [Id.ADD_SERIES, Id.SECOND_RANGE, Id.RENAME_SERIES, Id.REMOVE_SERIES],
    ],
    "&View": [
        [Menu("Fig&ure", [_FIGURE])],
        _LAYERS,
        [Id.ZOOM_IN, Id.ZOOM_OUT, *_AXES, Id.BAND],
        [Menu("Grap&hs", [*GRAPH_TABS, [Id.NEXT_GRAPH]])],
        [Id.SHOW_RESULT, Id.SHOW_WORKING, Id.NEXT_PANEL],
    ],
    "&Help": [[Id.GUIDE, Id.ABOUT]],
}


def show_icons(actions: Actions, window: QWidget) -> None:
    """Give the toolbar's actions their icons, in the colour of the window's text."""
    for command_id, name in _ICONS.items():
        actions[command_id].setIcon(icon(name, window))
        actions[command_id].setIconVisibleInMenu(False)


class Menus:
    """Builds the menu bar and the toolbar of a window, and its right-click menus."""

    def __init__(
        self,
        window: QMainWindow,
        actions: Actions,
        listings: Mapping[Listing, Callable[[QMenu], None]],
    ) -> None:
        self._actions, self._listings = actions, listings
        for title, groups in _MENU_BAR.items():
            self.fill(window.menuBar().addMenu(title), groups)
        actions[Id.QUIT].setMenuRole(QAction.MenuRole.QuitRole)
        toolbar = window.addToolBar("Toolbar")
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)
        toolbar.setIconSize(QSize(ICON, ICON))
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.fill(toolbar, _TOOLBAR)
        for command_id in _WORDLESS:
            actions[command_id].setPriority(QAction.Priority.LowPriority)
        show_icons(actions, window)

    def fill(self, target: QWidget, groups: Entries) -> None:
        for group in groups:
            if group is not groups[0]:
                separator = QAction(target)
                separator.setSeparator(True)
                target.addAction(separator)
            for entry in group:
                target.addAction(self._action(target, entry))

    def on_right_click(
        self, widget: QWidget, groups: Entries, aim: Callable[[QWidget, QPoint], None] | None = None
    ) -> None:
        """Give `widget` a right-click menu with the entries in `groups`.

        `aim` selects what was clicked on, before the menu opens.
        """

        def show(position: QPoint) -> None:
            menu = QMenu(widget)
            menu.aboutToHide.connect(menu.deleteLater)
            self.fill(menu, groups)
            if aim:
                aim(widget, position)
            surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
            menu.popup(surface.mapToGlobal(position))

        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(show)

    def _action(self, parent: QWidget, entry: Id | Menu | Listing) -> QAction:
        if isinstance(entry, Id):
            return self._actions[entry]
        if isinstance(entry, Menu):
            submenu = QMenu(entry.title, parent)
            self.fill(submenu, entry.groups)
        else:
            submenu = QMenu(entry.value, parent)
            self._listings[entry](submenu)
        return submenu.menuAction()
