"""Photographs the real window for the README and the guide.

xvfb-run -s "-screen 0 1366x768x24" .venv/bin/python packaging/screenshots.py
"""

import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from slopewise.files.resources import DOCS, example_name, examples
from slopewise.gui.state.command_ids import Id
from slopewise.gui.window import MainWindow


def photograph(window: MainWindow, name: str) -> None:
    loop = QEventLoop()
    QTimer.singleShot(700, loop.quit)
    loop.exec()
    window.screen().grabWindow(window.winId()).save(str(DOCS / "images" / f"{name}.png"))


def main(home: Path) -> None:
    application = QApplication([])
    application.setStyle("Fusion")
    shipped = {example_name(path): path for group in examples().values() for path in group}
    window = MainWindow(home)
    window.resize(1240, 680)
    window.show()
    window.files.open_example(shipped["Photoelectric effect"])
    window.notices.clear()
    photograph(window, "window")
    window.files.open_example(shipped["Five points"])
    window.pages.setCurrentWidget(window.working)
    photograph(window, "working")
    window.commands[Id.OWN_LINE].trigger()
    window.own_line.squares.click()
    photograph(window, "own-line")
    window.files.open_example(shipped["Beer's law"])
    photograph(window, "calibration")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
