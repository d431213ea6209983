"""The main window: it puts the views together around one model."""

import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget, QTextEdit, QVBoxLayout, QWidget

from slopewise.document.model.document import Document
from slopewise.files.resources import RESOURCES
from slopewise.gui import menus
from slopewise.gui.export.copy_commands import CopyCommands
from slopewise.gui.export.hand_in import HandIn
from slopewise.gui.export.images import ImageCommands
from slopewise.gui.fit.conventions import conventions_command, usual_conventions
from slopewise.gui.fit.fit_commands import FitCommands
from slopewise.gui.fit.range_commands import RangeCommands
from slopewise.gui.fit.run_commands import RunCommands
from slopewise.gui.fit.trial_view import TrialView
from slopewise.gui.plot.figure_commands import FigureCommands
from slopewise.gui.plot.plot_pane import PlotPane
from slopewise.gui.plot.view_commands import ViewCommands
from slopewise.gui.project.current_file import CurrentFile
from slopewise.gui.project.listings import list_examples, list_recent
from slopewise.gui.project.open_commands import OpenCommands
from slopewise.gui.project.starter_commands import StarterCommands
from slopewise.gui.project.tabs import Tabs
from slopewise.gui.results.result_view import ResultView
from slopewise.gui.results.working_view import WorkingView
from slopewise.gui.state.commands import Actions, Command, StandardKey
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.table.clipboard_commands import ClipboardCommands
from slopewise.gui.table.column_forms import ColumnForms
from slopewise.gui.table.heading_editing import HeadingEditing
from slopewise.gui.table.table_commands import TableCommands
from slopewise.gui.table.table_pane import TablePane
from slopewise.gui.table.table_view import TableView
from slopewise.gui.table.typing import Typing
from slopewise.gui.widgets.help import Guide, about
from slopewise.gui.widgets.notice_bar import NoticeBar
from slopewise.gui.widgets.panels import Panels, TabBar
from slopewise.gui.widgets.widgets import named
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.text_line import Offer


class MainWindow(QMainWindow):
    restyled = Signal()

    def __init__(self, home: Path) -> None:
        """Build the window. `home` is the folder for settings and recovery copies."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        self.model = FitModel(self, Document(conventions=usual_conventions(self.settings)))
        self.selection = Selection(self.model)
        self.notices = NoticeBar()
        space = Workspace(self, self.model, self.selection, self.notices, self.settings)
        self.table = TableView(self.model, self.selection)
        self.pane = PlotPane(self.model, self.selection, self.notices)
        self.result = ResultView(self.model, self.selection, self.settings)
        self.working = WorkingView(self.model, self.selection)
        self.own_line = TrialView(self.model, self.selection)
        self.typing = Typing(space, self.table)
        self.sheet = TablePane(self.table, self.model, self.selection)
        self.tabs = Tabs(space, self.sheet, self.pane, self.typing.finish)
        self.files = CurrentFile(space, home)
        self.starters = StarterCommands(space, self.files)
        self.opening = OpenCommands(space, self.files, self.starters)
        self.clipboard = ClipboardCommands(space, self.table, self.typing, self.starters)
        self.images = ImageCommands(space, self.pane.plot, self.files)
        forms, self._ranges = ColumnForms(space), RangeCommands(space)
        self.heading = HeadingEditing(space, self.table, forms.edit)
        self._columns = TableCommands(space, self.table, forms)
        self._figure = FigureCommands(space, self.pane.plot)
        self._runs = RunCommands(space)
        self._fitting = FitCommands(space, forms.constants)
        self._lay_out()
        self.commands = Actions(self, self._all_commands(space), self.typing.finish)
        self._place_commands()
        if sys.platform == "darwin":  # where each program has to offer ⌘M and ⌘W itself
            QShortcut(QKeySequence("Ctrl+M"), self, self.showMinimized)
            QShortcut(QKeySequence("Ctrl+W"), self, self.close)
        self._connect()
        self._show_title()
        self._show_pages()
        self.table.setFocus()

    def open(self, *paths: Path) -> None:
        if self.typing.finish():
            self.opening.open_all(paths)

    def open_example(self, path: Path) -> None:
        if self.typing.finish():
            self.opening.open_example(path)

    def copy(self) -> None:
        """Copy from whichever view has the focus."""
        if self.pane.plot.hasFocus():
            self.images.copy()
        elif isinstance(text := self.focusWidget(), QTextEdit):
            text.copy()
        else:
            self.clipboard.copy()

    def next_panel(self) -> None:
        """Move the focus to the next panel. Tab stays inside the table, so this is the way out."""
        panels = [self.table, self.pane, self.pages, self.notices]
        starts = [self.table, self.pane.y_choice, self.pages.currentWidget(), self.notices]
        focus = self.focusWidget()
        holders = (
            i for i, p in enumerate(panels) if focus and (p is focus or p.isAncestorOf(focus))
        )
        starts[(next(holders, -1) + 1) % (4 if self.notices.isVisible() else 3)].setFocus()

    def report_error(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Report a fault in the program itself, keep a recovery copy, and carry on."""
        traceback.print_exception(kind, error, trace)
        self.files.recovery.flush()
        self.notices.warn(
            f"Something went wrong inside Slopewise ({kind.__name__}: {error}). "
            "Your work is still here: save it now."
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or (data.hasText() and not data.hasUrls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        text = event.mimeData().text()
        # Later, so that a prompt does not hold up the program that the file came from.
        QTimer.singleShot(
            0, self, lambda: self.open(*paths) if paths else self.clipboard.paste(text)
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.restyled.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.typing.finish() and self.files.may_discard()):
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        self.splitter.make_room(0, 0)
        self.settings.setValue("panels", self.splitter.saveState())
        self.settings.sync()
        self.files.recovery.close()
        self.model.close()

    def _all_commands(self, space: Workspace) -> list[Command]:
        plot, show_page = self.pane.plot, self.pages.setCurrentWidget

        def shows_the_fit() -> bool:
            return self.selection.shows_the_fit

        return [
            *self.model.commands(),
            *self.files.commands(),
            *self.opening.commands(),
            *self.starters.commands(),
            *self.tabs.commands(),
            *self.clipboard.commands(),
            *self._columns.commands(),
            *self._fitting.commands(),
            *self._ranges.commands(),
            *self._runs.commands(),
            *self.pane.commands(),
            *self.images.commands(),
            *self._figure.commands(),
            *ViewCommands(space, plot).commands(),
            *CopyCommands(space, plot).commands(),
            *HandIn(space, plot, self.files).commands(),
            conventions_command(space),
            Command(Id.COPY, "&Copy", self.copy, (StandardKey.Copy,)),
            Command(Id.QUIT, "&Quit", self.close, ("Ctrl+Q",)),
            Command(
                Id.SHOW_RESULT,
                "Re&sult",
                partial(show_page, self.result),
                ("Ctrl+1",),
                enabled=shows_the_fit,
            ),
            Command(
                Id.SHOW_WORKING,
                "&Working",
                partial(show_page, self.working),
                ("Ctrl+2",),
                enabled=shows_the_fit,
            ),
            Command(Id.NEXT_PANEL, "&Next panel", self.next_panel, ("F6",)),
            Command(Id.GUIDE, "&Guide", lambda: Guide(self).show(), ("F1",)),
            Command(Id.ABOUT, "&About Slopewise", partial(about, self)),
        ]

    def _place_commands(self) -> None:
        listings: dict[menus.Listing, Callable[[QMenu], None]] = {
            menus.Listing.RECENT: partial(
                list_recent, recent=lambda: self.files.recent, choose=self.open
            ),
            menus.Listing.EXAMPLES: partial(list_examples, choose=self.open_example),
        }
        placer = menus.Menus(self, self.commands, listings)
        table = self.table
        commands = self.commands
        self.restyled.connect(partial(menus.show_icons, commands, self))
        placer.on_right_click(table, menus.ON_CELLS)
        placer.on_right_click(table.verticalHeader(), menus.ON_ROW_NUMBERS, table.select_for_menu)
        placer.on_right_click(table.horizontalHeader(), menus.ON_HEADINGS, table.select_for_menu)
        placer.on_right_click(self.pane.plot, menus.ON_THE_PLOT)
        placer.fill(self.working.other_lines, menus.OTHER_LINES)
        for strip, groups, add, rename in (
            (self.tabs.tables, menus.TABLE_TABS, Id.ADD_TABLE, Id.RENAME_TABLE),
            (self.tabs.graphs, menus.GRAPH_TABS, Id.ADD_GRAPH, Id.RENAME_GRAPH),
        ):
            placer.on_right_click(strip.bar, groups, strip.choose_at)
            strip.plus.clicked.connect(commands[add].trigger)
            strip.bar.tabBarDoubleClicked.connect(commands[rename].trigger)
        self.working.own_line.clicked.connect(commands[Id.OWN_LINE].trigger)
        commands[Id.CLEAR].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        table.addAction(commands[Id.CLEAR])

    def _connect(self) -> None:
        model, selection = self.model, self.selection
        for changed in (
            model.fitChanged,
            selection.seriesChanged,
            selection.tableChanged,
            selection.trialChanged,
        ):
            changed.connect(self.commands.update)
        model.stack.indexChanged.connect(lambda _: self.commands.update(Id.UNDO, Id.REDO))
        self.files.stateChanged.connect(partial(self.commands.update, Id.REREAD))
        model.refused.connect(self.notices.refuse)
        model.documentChanged.connect(self.notices.drop_if_passing)
        model.replaced.connect(self.table.setFocus)
        selection.trialChanged.connect(self._show_pages)
        self.notices.left.connect(self.table.setFocus)
        self.files.stateChanged.connect(self._show_title)
        self.typing.drafted.connect(self.files.keep_draft)
        self.result.exampleChosen.connect(self.open_example)
        self.result.fileWanted.connect(self.commands[Id.FILL_IN].trigger)
        self.result.offerTaken.connect(self._take_offer)
        self.result.asked.connect(partial(self.pages.setCurrentWidget, self.result))
        self.pane.model_choice.chosen.connect(self._fitting.choose_model)
        self.pane.plot.rangeDragged.connect(self._ranges.offer_range)
        self.pages.currentChanged.connect(self._share_width)
        self.table.widthChanged.connect(self._share_width)
        self.result.widthChanged.connect(self._share_width)
        self.table.columnDragged.connect(self._columns.move_column)

    def _take_offer(self, series_id: int, offer: Offer) -> None:
        """Follow a link in the result, unless what was being typed has made it out of date."""
        offered_for = self.model.document
        if self.typing.finish() and self.model.document is offered_for:
            self.selection.select_series(series_id, offer.run)
            self.commands.run(offer.command, offer.argument)

    def _lay_out(self) -> None:
        self.pages = named(QTabWidget(documentMode=True), "Result and working")
        self.pages.setTabBar(TabBar(documentMode=True, expanding=False))
        self.pages.addTab(self.result, "Result")
        self.pages.addTab(self.working, "Working")
        self.pages.addTab(self.own_line, "Your line")
        self.splitter = Panels(self.tabs.tables, self.tabs.graphs, self.pages)
        self.setCentralWidget(body := QWidget())
        layout = QVBoxLayout(body)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.splitter, 1)
        layout.addWidget(self.notices)
        screen = self.screen().availableGeometry()
        self.resize(min(1360, screen.width() - 10), min(800, screen.height() - 50))
        self.splitter.setSizes([round(self.width() * share) for share in (0.2, 0.52, 0.28)])
        for name, restore in (
            ("geometry", self.restoreGeometry),
            ("panels", self.splitter.restoreState),
        ):
            if isinstance(stored := self.settings.value(name), QByteArray):
                restore(stored)

    def _share_width(self) -> None:
        working = self.pages.currentWidget() is self.working
        right = 480 if working else self.result.width_needed
        self.splitter.make_room(self.table.horizontalHeader().length() + 84, right)

    def _show_pages(self) -> None:
        trial = self.selection.trial
        if self.pages.isTabVisible(2) != bool(trial):
            self.pages.setTabVisible(2, bool(trial))
            self.pages.setTabEnabled(0, True)
            self.pages.setCurrentIndex(2 if trial else 0)
            (self.pane.plot if trial else self.table).setFocus()
        for index in (0, 1):
            self.pages.setTabEnabled(index, self.selection.shows_the_fit)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] - Slopewise")
        if (modified := self.files.modified) != self.isWindowModified():
            self.setWindowModified(modified)
