"""One window, in a process of its own: window.py plain|slopewise start|JOB [FILE]."""

import json
import os
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


class Frames(QObject):
    count = 0

    def eventFilter(self, _, event):
        self.count += event.type() == QEvent.Type.Paint
        return False

    def after(self, act):
        """Milliseconds from the start of `act` until the plot, and all else, has been painted."""
        QApplication.processEvents()
        before, start = self.count, time.perf_counter()
        act()
        while self.count == before:
            QApplication.processEvents()
        QApplication.processEvents()
        return 1000 * (time.perf_counter() - start)


def compare(window, line):
    from slopewise.gui.state.command_ids import Id

    window.commands[Id[line.upper()]].trigger()
    while window.model.pending:
        QApplication.processEvents()


def add_nine_curves(window):
    """Each on a graph of its own, of a calculated column that the edited cell is no part of."""
    from slopewise.document.edits import columns, graphs, series
    from slopewise.document.models import Named

    document = window.model.document
    first = document.series[0]
    for i in range(1, 10):
        column_id, formula = document.next_id, f"exp(-t/{i}00[s])"
        document = columns.add_calculated(document, first.table, f"c{i}", formula)
        document = graphs.plot_column(document, first.id, column_id, "new graph")
        document = series.choose_model(document, document.series[-1].id, Named("exponential"))
    window.model.replace(document)
    while window.model.pending:
        QApplication.processEvents()


def plot_the_fits(window):
    """The file has a column of settings, by which it is split."""
    from slopewise.document.edits import deriving, runs

    document = window.model.document
    first = document.series[0]
    document = runs.split_series(document, first.id, document.tables[0].columns[-1].id)
    window.model.replace(deriving.add_table_of_fits(document, first.id))
    while window.model.pending:
        QApplication.processEvents()


def main(kind, job, path=None):
    application = QApplication([])
    application.setStyle("Fusion")
    if kind == "plain":
        from plain_window import PlainWindow

        window = PlainWindow()
        plot, cells, load = window.plot, window.cells, window.load
    else:
        from slopewise.gui.window import MainWindow

        window = MainWindow(Path(tempfile.mkdtemp(dir=os.environ["BENCHMARK_FOLDER"])))
        plot, cells, load = window.pane.plot, window.table.cells, window.open
    frames = Frames()
    plot.viewport().installEventFilter(frames)
    window.resize(1366, 740)
    frames.after(window.show)
    figures = {}
    if job != "start":
        figures["open"] = frames.after(lambda: load(Path(path)))
        if job == "working":
            window.pages.setCurrentWidget(window.working)
        if job == "graphs":
            add_nine_curves(window)
        if job == "runs":
            plot_the_fits(window)
        value = float(cells.index(3, 1).data())

        def edit(step):
            def act():
                cells.setData(cells.index(3, 1), f"{value + step / 50:.4f}")
                while job == "runs" and window.model.pending:
                    QApplication.processEvents()

            return frames.after(act)

        steps = range(1, 60 if cells.rowCount() < 5000 else 8)
        figures["edit"] = statistics.median(map(edit, steps))
    if job == "working":
        start = time.perf_counter()
        edit(99)
        while window.working.veil.isVisible():
            QApplication.processEvents()
        figures["the working follows an edit"] = 1000 * (time.perf_counter() - start)
        window.pages.setCurrentWidget(window.result)
        for line in ("pairwise", "absolute"):
            figures[f"{line} line drawn"] = frames.after(partial(compare, window, line))
    if job == "drag":
        window.selection.try_line(window.selection.sums.first_try())
        window.own_line.squares.click()
        view = plot.viewport()
        QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(500, 200))
        moves = (partial(QTest.mouseMove, view, QPoint(500, 200 - 2 * k)) for k in range(4, 60))
        figures["drag"] = statistics.median(map(frames.after, moves))
    if job == "large":
        figures["select all"] = frames.after(window.table.selectAll)
        figures["undo"] = frames.after(window.model.stack.undo)
        figures["scroll"] = frames.after(lambda: window.table.go_to(900_000, 0))
    print(json.dumps(figures), flush=True)
    os._exit(0)


main(*sys.argv[1:])
