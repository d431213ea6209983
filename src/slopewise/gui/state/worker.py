"""Slow work, off the interface thread, with progress and a way to cancel."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from slopewise.errors import Problem
from slopewise.files.reading.grid import Progress
from slopewise.gui.state.model import FitModel
from slopewise.gui.widgets.widgets import plain_label

T = TypeVar("T")
_PATIENCE = 0.15


def with_progress(parent: QWidget, label: str, work: Callable[[Progress], T]) -> T:
    """The result of `work`. If it takes a while, the window stays alive behind a progress bar."""
    cancelled = threading.Event()
    done = 0.0

    def progress(fraction: float) -> None:
        nonlocal done
        done = fraction
        if cancelled.is_set():
            raise Problem("Cancelled.")

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work, progress)
        if wait([future], _PATIENCE).done:
            return future.result()
        dialog = QProgressDialog(parent, autoClose=False, autoReset=False)
        dialog.setLabel(plain_label(label))
        dialog.setWindowTitle("Slopewise")
        dialog.setMinimumWidth(360)
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.canceled.connect(cancelled.set)
        dialog.show()
        loop, timer = QEventLoop(), QTimer(dialog, interval=30)

        def poll() -> None:
            if future.done() or cancelled.is_set():
                loop.quit()
            else:
                dialog.setValue(int(99 * done))

        timer.timeout.connect(poll)
        timer.start()
        loop.exec()
        timer.stop()
        dialog.hide()
        dialog.deleteLater()
        return future.result()


def wait_for_fits(parent: QWidget, model: FitModel) -> bool:
    """False if the wait is cancelled."""

    def until_ready(progress: Progress) -> None:
        while (job := model.pending) and not wait([job], 0.05).done:
            progress(0)

    try:
        if model.pending:
            with_progress(parent, "Fitting…", until_ready)
    except Problem:
        return False
    model.collect()
    return True
