"""The main window: it puts the views together around one model."""

import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QByteArray, QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QMessageBox, QSplitter, QTabWidget, QVBoxLayout, QWidget

from slopewise import __version__
from slopewise.files.resources import RESOURCES
from slopewise.gui.dialogs import named
from slopewise.gui.export import ImageCommands
from slopewise.gui.file_commands import FileCommands
from slopewise.gui.menus import Menus
from slopewise.gui.model import FitModel, Selection
from slopewise.gui.notice_bar import NoticeBar
from slopewise.gui.plot_pane import PlotPane
from slopewise.gui.result_view import ResultView
from slopewise.gui.table_commands import TableCommands
from slopewise.gui.table_view import TableView


class MainWindow(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for settings and recovery copies."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        self.model, self.selection = FitModel(self), Selection(self)
        self.notices = NoticeBar()
        self.table = TableView(self.model, self.selection)
        self.pane = PlotPane(self.model, self.selection)
        self.result = ResultView(self.model)
        self.commands = TableCommands(self.table, self.model, self.notices)
        self.files = FileCommands(self, self.model, self.notices, self.settings, home)
        self.images = ImageCommands(self.pane.plot, self.model, self.notices, self.settings)
        self.tabs = named(QTabWidget(documentMode=True), "Result and working")
        self.tabs.addTab(self.result, "Result")
        self._lay_out()
        self.menus = Menus(self)
        self.model.refused.connect(self.notices.warn)
        self.model.replaced.connect(self.table.setFocus)
        self.files.stateChanged.connect(self._show_title)
        self.result.exampleChosen.connect(self.files.open_example)
        self.table.horizontalHeader().sectionDoubleClicked.connect(self.commands.rename)
        self._show_title()
        self.table.setFocus()

    def open(self, path: Path) -> None:
        self.table.commit()
        self.files.open(path)

    def copy(self) -> None:
        """Copy from whichever view has the focus."""
        if self.pane.plot.hasFocus():
            self.images.copy()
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

    def about(self) -> None:
        text = "Fit a line, see why it is the best one, and carry the uncertainties."
        QMessageBox.about(self, "Slopewise", f"Slopewise {__version__}\n\n{text}\nMIT licence.")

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
        self.settings.setValue("panels", self.splitter.saveState())
        self.settings.sync()
        self.files.recovery.close()
        self.model.stack.clear()  # or it would signal to the menus while they are being destroyed

    def _lay_out(self) -> None:
        self.splitter = QSplitter(childrenCollapsible=False)
        for index, panel in enumerate((self.table, self.pane, self.tabs)):
            self.splitter.addWidget(panel)
            self.splitter.setStretchFactor(index, int(panel is self.pane))
        self.setCentralWidget(body := QWidget())
        layout = QVBoxLayout(body)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.splitter, 1)
        layout.addWidget(self.notices)
        screen = self.screen().availableGeometry()
        self.resize(min(1360, screen.width() - 10), min(800, screen.height() - 50))
        self.splitter.setSizes([round(self.width() * share) for share in (0.26, 0.47, 0.27)])
        for name, restore in (
            ("geometry", self.restoreGeometry),
            ("panels", self.splitter.restoreState),
        ):
            if isinstance(stored := self.settings.value(name), QByteArray):
                restore(stored)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] - Slopewise")
        self.setWindowModified(self.files.modified)
