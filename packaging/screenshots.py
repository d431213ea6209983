"""Photographs the real window for the README and the guide.

xvfb-run -s "-screen 0 1366x768x24" .venv/bin/python packaging/screenshots.py
"""

import tempfile
from functools import reduce
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from slopewise.document.edits.columns import add_calculated
from slopewise.document.edits.figure import set_lettering
from slopewise.document.edits.graphs import plot_column
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.starters import set_instructions, without_readings
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Lettering, Note
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import read_bytes
from slopewise.files.resources import DOCS, example_name, examples
from slopewise.gui.window import MainWindow
from slopewise.presentation.command_ids import Id


def photograph(window: MainWindow, name: str) -> None:
    loop = QEventLoop()
    QTimer.singleShot(700, loop.quit)
    loop.exec()
    window.screen().grabWindow(window.winId()).save(str(DOCS / "images" / f"{name}.png"))


def three_runs() -> Document:
    """Made-up decays, of which the first is plotted in three ways."""
    random, runs = np.random.default_rng(1), []
    for name, rate in (("25 °C", 0.012), ("35 °C", 0.021), ("45 °C", 0.037)):
        rows = (f"{t},{np.exp(-rate * t) + random.normal(0, 0.005):.3f}" for t in range(0, 120, 10))
        data = "\n".join(["t (s),A", *rows]).encode()
        runs.append(read_bytes(data, ReadOptions(), name=name).document)
    document = reduce(add_project, runs)
    first = document.series[0]
    for formula in ("ln(A)", "1/A"):
        added = add_calculated(document, first.table, formula, formula)
        document = plot_column(added, first.id, document.next_id, "new graph")
    return document


def main(home: Path) -> None:
    application = QApplication([])
    application.setStyle("Fusion")
    shipped = {example_name(path): path for group in examples().values() for path in group}
    window = MainWindow(home)
    window.resize(1240, 680)
    window.show()
    window.opening.open_example(shipped["Photoelectric effect"])
    window.notices.clear()
    photograph(window, "window")
    window.opening.open_example(shipped["Five points"])
    window.pages.setCurrentWidget(window.working)
    photograph(window, "working")
    window.commands[Id.OWN_LINE].trigger()
    window.own_line.squares.click()
    photograph(window, "own-line")
    window.opening.open_example(shipped["Beer's law"])
    photograph(window, "calibration")
    window.opening.open_example(shipped["Initial rates"])
    window.notices.clear()
    photograph(window, "runs")
    window.opening.open_example(shipped["Pendulum"])
    window.notices.clear()
    lettering = Lettering(
        title="The period of a simple pendulum",
        labels=(("L", "Length L"), ("T²", "Period squared T^2")),
        notes=(Note("released at theta_0 = 5°", 0.75, 0.2),),
    )
    window.model.replace(set_lettering(window.model.document, window.selection.graph.id, lettering))
    photograph(window, "figure")
    steps = "1. Measure L from the pivot to the middle of the bob.\n2. Time ten small swings."
    window.model.replace(set_instructions(without_readings(window.model.document), steps, ""))
    photograph(window, "starter")
    window.model.replace(three_runs())
    window.notices.clear()
    window.selection.select_graph(window.model.document.graphs[-2].id)
    photograph(window, "tabs")
    window.files.recovery.close()
    window.model.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
