"""One window, in a process of its own: window.py plain|slopewise JOB FILE."""

import json
import os
import statistics
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QProgressDialog

KIND, JOB, PATH = sys.argv[1:]
os.environ["SLOPEWISE_HOME"] = tempfile.mkdtemp(dir=Path(PATH).parent)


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
        while self.count == before or is_pending():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        return 1000 * (time.perf_counter() - start)


def is_pending():
    return KIND == "slopewise" and window.model.pending


def idle(milliseconds):
    QTimer.singleShot(milliseconds, (loop := QEventLoop()).quit)
    loop.exec()


def command(name):
    from slopewise.presentation.command_ids import Id

    window.commands[Id[name]].trigger()


def edit(step):
    value = float(cells.index(3, 1).data())
    return frames.after(
        lambda: cells.setData(cells.index(3, 1), f"{value + (-1) ** step * step / 50:.4f}")
    )


def edits():
    return {"edit": statistics.median(map(edit, range(1, 60 if cells.rowCount() < 5000 else 12)))}


def with_working():
    window.pages.setCurrentWidget(window.working)
    figures, start = edits(), time.perf_counter()
    edit(99)
    while window.working.veil.isVisible():
        QApplication.processEvents()
    figures["the working follows an edit"] = 1000 * (time.perf_counter() - start)
    window.pages.setCurrentWidget(window.result)
    for line in ("pairwise", "absolute"):
        figures[f"{line} line drawn"] = frames.after(partial(command, line.upper()))
    return figures


def among_ten_graphs():
    """Each other is a curve through a calculated column that the edited cell is no part of."""
    from slopewise.document.edits import columns, graphs, series
    from slopewise.document.model.models import Named

    document = window.model.document
    first = document.series[0]
    for i in range(1, 10):
        column_id, formula = document.next_id, f"exp(-t/{i}00[s])"
        document = columns.add_calculated(document, first.table, f"c{i}", formula)
        document = graphs.plot_column(document, first.id, column_id, "new graph")
        document = series.choose_model(document, document.series[-1].id, Named("exponential"))
    frames.after(partial(window.model.replace, document))
    return edits()


def among_runs():
    """The file has a column of settings, by which it is split."""
    from slopewise.document.edits import deriving, runs

    document = window.model.document
    first = document.series[0]
    document = runs.split_series(document, first.id, document.tables[0].columns[-1].id)
    frames.after(partial(window.model.replace, deriving.add_table_of_fits(document, first.id)))
    return edits()


def drag():
    window.selection.try_line(window.selection.sums.first_try())
    window.own_line.squares.click()
    view = plot.viewport()
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(500, 200))
    moves = (partial(QTest.mouseMove, view, QPoint(500, 200 - 2 * k)) for k in range(4, 60))
    return {"drag": statistics.median(map(frames.after, moves))}


def large():
    figures = edits()
    figures["undo"] = statistics.median(frames.after(window.model.stack.undo) for _ in range(7))
    jumps = (partial(window.table.go_to, row, 0) for row in range(900_000, 0, -130_000))
    figures["jump"] = statistics.median(map(frames.after, jumps))
    figures["select all"] = frames.after(window.table.selectAll)
    return figures


def first_use(act):
    """The longest time without an event, from the first frame until `act` is done."""
    ticks, timer = [time.perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    idle(2000)  # as long as it takes to reach for the mouse
    start = time.perf_counter()
    act()
    while is_pending():
        idle(2)
    done = time.perf_counter() - start
    idle(50)
    return {"freeze": 1000 * max(b - a for a, b in pairwise(ticks)), "done": 1000 * done}


def through_dialogs(name, fill=None):
    """Run a command, and accept each dialog that it opens."""

    def answer():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog):
            dialog.setDirectory(os.environ["SLOPEWISE_HOME"])
        if dialog and not isinstance(dialog, QProgressDialog):
            for key in fill or "":
                QTest.keyClicks(dialog.focusWidget() or dialog.findChild(QLineEdit), key)
                idle(5)
            dialog.accept()

    timer = QTimer(interval=20)
    timer.timeout.connect(answer)
    timer.start()
    command(name)


def choose_a_curve():
    from slopewise.document.model.models import Named

    window.pane.model_choice.chosen.emit(Named("exponential"))


def type_a_constant():
    choose_a_curve()
    through_dialogs("CALCULATE", "E = A*e*c")


FIRST_USES = {
    "image": partial(command, "COPY_IMAGE"),
    "curve": choose_a_curve,
    "unit": partial(through_dialogs, "CALCULATE", "r [mV/min] = slope"),
    "working": partial(command, "SHOW_WORKING"),
    "export": partial(through_dialogs, "EXPORT_IMAGE"),
    "report": partial(through_dialogs, "EXPORT_REPORT"),
    "constant": type_a_constant,
}
JOBS = {
    "edit": edits,
    "tab": with_working,
    "graphs": among_ten_graphs,
    "runs": among_runs,
    "drag": drag,
    "large": large,
}

if KIND == "plain":
    from plain_window import PlainWindow

    application = QApplication([])
    application.setStyle("Fusion")
    window = PlainWindow()
    plot, cells, load = window.plot, window.cells, window.load
else:
    from slopewise.__main__ import prepare
    from slopewise.gui.start import load_qt

    prepare()
    load_qt()
    from slopewise.gui.application import Application

    application = Application([], sys.exit)
    window = application.window
    plot, cells, load = window.pane.plot, window.table.cells, window.open
frames = Frames()
plot.viewport().installEventFilter(frames)
window.resize(1366, 740)
window.show()
idle(100)
figures = {"open": frames.after(partial(load, Path(PATH)))}
if JOB in FIRST_USES:
    figures |= first_use(FIRST_USES[JOB])
else:
    idle(2000)
    figures |= JOBS[JOB]()
print(json.dumps(figures), flush=True)
os._exit(0)
