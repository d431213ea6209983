"""The main window: it puts the views together around one model."""

import traceback
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QByteArray, QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QTabWidget, QTextEdit, QVBoxLayout, QWidget

from slopewise.files.resources import RESOURCES
from slopewise.gui.export.copy_commands import CopyCommands
from slopewise.gui.export.hand_in import HandIn
from slopewise.gui.export.images import ImageCommands
from slopewise.gui.fit.fit_commands import FitCommands
from slopewise.gui.fit.trial_view import TrialView
from slopewise.gui.menus import Menus
from slopewise.gui.plot.plot_pane import PlotPane
from slopewise.gui.project.file_commands import FileCommands
from slopewise.gui.results.result_view import ResultView
from slopewise.gui.results.working_view import WorkingView
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.table.column_forms import ColumnForms
from slopewise.gui.table.table_commands import TableCommands
from slopewise.gui.table.table_view import TableView
from slopewise.gui.widgets.notice_bar import NoticeBar
from slopewise.gui.widgets.panels import Panels, TabBar
from slopewise.gui.widgets.widgets import named


class MainWindow(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for settings and recovery copies."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        self.model = FitModel(self)
        self.selection = Selection(self.model)
        self.notices = NoticeBar()
        self.table = TableView(self.model, self.selection)
        self.pane = PlotPane(self.model, self.selection)
        self.result = ResultView(self.model)
        self.commands = TableCommands(self.table, self.model, self.notices)
        self.files = FileCommands(self, self.model, self.notices, self.settings, home)
        self.images = ImageCommands(self.pane.plot, self.model, self.notices, self.settings)
        self.columns = ColumnForms(self, self.model, self.selection)
        self.fitting = FitCommands(self, self.model, self.selection, self.notices, self.columns)
        self.copying = CopyCommands(self.pane.plot, self.model, self.notices)
        self.hand_in = HandIn(self.pane.plot, self.model, self.notices, self.settings, self.files)
        self.working = WorkingView(self.model, self.selection)
        self.own_line = TrialView(self.model, self.selection)
        self.tabs = named(QTabWidget(documentMode=True), "Result and working")
        self.tabs.setTabBar(TabBar(documentMode=True, expanding=False))
        for view, title in (
            (self.result, "Result"),
            (self.working, "Working"),
            (self.own_line, "Your line"),
        ):
            self.tabs.addTab(view, title)
        self._lay_out()
        self.menus = Menus(self)
        self.model.refused.connect(self.notices.warn)
        self.model.replaced.connect(self.table.setFocus)
        self.notices.left.connect(self.table.setFocus)
        self.files.stateChanged.connect(self._show_title)
        self.result.exampleChosen.connect(self.files.open_example)
        self.result.offerTaken.connect(self.fitting.follow)
        self.pane.modelChosen.connect(self.fitting.choose_model)
        self.pane.plot.rangeDragged.connect(self.fitting.offer_range)
        self.selection.trialChanged.connect(self._show_tabs)
        self.result.asked.connect(partial(self.tabs.setCurrentWidget, self.result))
        self.columns.added.connect(self.table.show_last_column)
        self.tabs.currentChanged.connect(self._share_width)
        self.table.widthChanged.connect(self._share_width)
        self.table.horizontalHeader().sectionDoubleClicked.connect(self.edit_column)
        self._show_title()
        self._show_tabs()
        self.table.setFocus()

    def edit_column(self) -> None:
        self.columns.edit(self.commands.column)

    def open(self, path: Path) -> None:
        self.table.commit()
        self.files.open(path)

    def copy(self) -> None:
        """Copy from whichever view has the focus."""
        if self.pane.plot.hasFocus():
            self.images.copy()
        elif isinstance(text := self.focusWidget(), QTextEdit):
            text.copy()
        else:
            self.commands.copy()

    def next_panel(self) -> None:
        """Tab stays inside the table, so this is the way out of it."""
        panels = [self.table, self.pane, self.tabs, self.notices]
        starts = [self.table, self.pane.y_choice, self.tabs.currentWidget(), self.notices]
        focus = self.focusWidget()
        holders = (
            i for i, p in enumerate(panels) if focus and (p is focus or p.isAncestorOf(focus))
        )
        starts[(next(holders, -1) + 1) % (3 + self.notices.isVisible())].setFocus()

    def report_error(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """For faults in the program itself: keep the work, say so, and carry on."""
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
            0, self, lambda: self.open(paths[0]) if paths else self.commands.paste(text)
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.table.commit()
        if not self.files.may_discard():
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        self.splitter.make_room(0, 0)
        self.settings.setValue("panels", self.splitter.saveState())
        self.settings.sync()
        self.files.recovery.close()
        self.model.close()

    def _lay_out(self) -> None:
        self.splitter = Panels(self.table, self.pane, self.tabs)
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
        working = self.tabs.currentWidget() is self.working
        self.splitter.make_room(self.table.horizontalHeader().length() + 56, 480 * working)

    def _show_tabs(self) -> None:
        trial = self.selection.trial
        if self.tabs.isTabVisible(2) != bool(trial):
            self.tabs.setTabVisible(2, bool(trial))
            self.tabs.setTabEnabled(0, True)
            self.tabs.setCurrentIndex(2 if trial else 0)
            (self.pane.plot if trial else self.table).setFocus()
        for index in (0, 1):
            self.tabs.setTabEnabled(index, self.selection.shows_the_fit)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] - Slopewise")
        self.setWindowModified(self.files.modified)
