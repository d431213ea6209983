"""Slow work, off the interface thread, with progress and a way to cancel."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from slopewise.errors import Problem
from slopewise.files.progress import Progress
from slopewise.gui.state.model import FitModel
from slopewise.gui.widgets.widgets import plain_label

T = TypeVar("T")
_BLINK, _PATIENCE = 0.02, 0.4
"""Seconds before the window is kept alive, and before a progress bar appears."""
_POOL = ThreadPoolExecutor(4)
"""Its threads are used again, because matplotlib and Typst keep fonts and memory for each."""


def with_progress(parent: QWidget, label: str, work: Callable[[Progress], T]) -> T:
    """Run `work` on another thread, and return its result.

    If it takes a while, the window stays alive behind a progress bar. `work` is given a function to
    call with the fraction done, which raises a Problem once the student has cancelled.
    """
    cancelled = threading.Event()
    done = 0.0

    def progress(fraction: float) -> None:
        nonlocal done
        done = fraction
        if cancelled.is_set():
            raise Problem("Cancelled.")

    future = _POOL.submit(work, progress)
    if wait([future], _BLINK if _is_on_screen(parent) else _PATIENCE).done:
        return future.result()
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(loop.quit)
    timer.start()
    patient_until = time.monotonic() + _PATIENCE
    while not future.done() and time.monotonic() < patient_until:
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)  # which wait their turn
    if not future.done():
        dialog = _progress_dialog(parent, label)
        dialog.canceled.connect(cancelled.set)
        timer.setInterval(30)
        while not (future.done() or cancelled.is_set()):
            dialog.setValue(int(99 * done))
            loop.exec()
        dialog.hide()
        dialog.deleteLater()
    timer.stop()
    return future.result()


def _is_on_screen(widget: QWidget) -> bool:
    """At the start it is not, and need not be painted empty first."""
    window = widget.window().windowHandle()
    return window is not None and window.isExposed()


def _progress_dialog(parent: QWidget, label: str) -> QProgressDialog:
    dialog = QProgressDialog(parent, autoClose=False, autoReset=False)
    dialog.setLabel(plain_label(label))
    dialog.setWindowTitle("Slopewise")
    dialog.setMinimumWidth(360)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.show()
    return dialog


def wait_for_fits(parent: QWidget, model: FitModel) -> bool:
    """Wait until any pending fits are made. Return False if the student cancels the wait."""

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
