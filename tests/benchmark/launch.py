"""Print the time at which a file's result has been painted: launch.py plain|slopewise FILE."""

import os
import sys
import time
from pathlib import Path


def plain(path):
    from plain_window import PlainWindow
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    application.setStyle("Fusion")
    window = PlainWindow()
    window.load(Path(path))
    window.resize(1356, 718)
    window.show()
    run_until_painted(window.label, lambda: "slope" in window.label.text())


def slopewise(path):
    """As `slopewise.__main__` starts it."""
    from slopewise.__main__ import prepare

    prepare()
    from slopewise.gui.start import load_qt

    load_qt()
    from slopewise.gui.application import Application

    application = Application([Path(path)], sys.exit)
    result = application.window.result
    run_until_painted(
        result.viewport(), lambda: "slope =" in result.toPlainText().replace("\xa0", " ")
    )


def run_until_painted(widget, is_ready):
    from PySide6.QtCore import QEvent, QObject
    from PySide6.QtWidgets import QApplication

    class Watcher(QObject):
        painted = False

        def eventFilter(self, _, event):
            self.painted |= event.type() == QEvent.Type.Paint and is_ready()
            return False

    widget.installEventFilter(watcher := Watcher())
    while not watcher.painted:
        QApplication.processEvents()
    print(time.time(), flush=True)
    os._exit(0)


{"plain": plain, "slopewise": slopewise}[sys.argv[1]](sys.argv[2])
