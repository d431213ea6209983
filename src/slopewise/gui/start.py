"""Starting the window, or saying plainly why it cannot start."""

import builtins
import importlib
import os
import sys
from pathlib import Path

_ON_LINUX = (
    "Check that a desktop is running; on Debian or Ubuntu, "
    "install its libraries with: sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 "
    "libfontconfig1 fonts-dejavu-core libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 "
    "libxcb-shape0 libxcb-xkb1"
)
_NO_DISPLAY = (
    "slopewise: there is no display to open a window on. Start it from a desktop, "
    "or use `slopewise fit FILE`, which needs none."
)


def load_qt() -> int:
    """Import Qt and return an exit status: 0, or 1 after saying why it does not load."""
    try:
        importlib.import_module("PySide6.QtWidgets")
    except ImportError as error:
        _say_why(str(error))
        return 1
    # PySide's hook for `__feature__`, which is not used, reads the source of every later module.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    return 0


def start(files: list[str]) -> int:
    """Run the window with these files open, and return the exit status once it closes."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        print(_NO_DISPLAY, file=sys.stderr)
        return 1
    if load_qt():
        return 1
    from slopewise.gui.application import Application

    return Application([Path(file) for file in files], _give_up).exec()


def _say_why(reason: str) -> None:
    advice = _ON_LINUX if sys.platform == "linux" else ""
    print(f"slopewise: Qt cannot open a window ({reason}). {advice}", file=sys.stderr, flush=True)


def _give_up(reason: str) -> None:
    _say_why(reason.partition(".")[0])
    os._exit(1)
