"""The running program: one window, with the files that it was started with."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QEvent, QStandardPaths, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from slopewise.gui.export.images import load_matplotlib
from slopewise.gui.window import MainWindow

_SETTLED = 1000
"""The milliseconds after the start at which work that can wait is begun."""


class Application(QApplication):
    def __init__(self, files: Sequence[Path], give_up: Callable[[str], None]) -> None:
        """Show the window and open `files`. If Qt cannot, `give_up` is called with the reason."""

        def watch(kind: QtMsgType, _context: object, message: str) -> None:
            if kind == QtMsgType.QtFatalMsg:
                give_up(message)

        qInstallMessageHandler(watch)
        super().__init__(sys.argv[:1])
        qInstallMessageHandler(None)
        self.setApplicationName("Slopewise")
        self.setDesktopFileName("slopewise")
        self.setStyle("Fusion")
        QIcon.setThemeSearchPaths([":"])  # a desktop's icons can take 0.2 s to look through
        home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
        self.window = MainWindow(Path(os.environ.get("SLOPEWISE_HOME") or home))
        sys.setswitchinterval(0.0002)  # or each call from Qt into Python waits 5 ms for a worker
        sys.excepthook = self.window.report_error
        self.window.show()
        QTimer.singleShot(0, partial(self.window.opening.begin, files))
        QTimer.singleShot(_SETTLED, _settle)
        gc.freeze()  # all that is loaded by now stays

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # how macOS passes a double-clicked file
            QTimer.singleShot(0, partial(self.window.open, Path(event.file())))
        return super().event(event)


def _settle() -> None:
    """Collect garbage from now on, and load what the first export needs."""
    gc.enable()
    Thread(target=load_matplotlib).start()
