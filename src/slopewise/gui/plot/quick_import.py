"""pyqtgraph, loaded a tenth of a second sooner.

It copies every name in Qt's modules into modules of its own, which makes PySide build hundreds of
classes that it would otherwise leave until they are used. So it is given Qt's modules in place of
its own, and they list nothing to copy meanwhile.
"""

import sys
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets


def _pyqtgraph() -> Any:
    modules = {"QtCore": QtCore, "QtGui": QtGui, "QtWidgets": QtWidgets}
    listings = {name: module.__dir__ for name, module in modules.items()}
    for name, module in modules.items():
        sys.modules.setdefault(f"pyqtgraph.Qt.{name}", module)
        vars(module)["__dir__"] = list
    try:
        import pyqtgraph
    finally:
        for name, module in modules.items():
            vars(module)["__dir__"] = listings[name]
    return pyqtgraph


pg = _pyqtgraph()
