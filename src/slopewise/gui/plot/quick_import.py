"""pyqtgraph, loaded in half the time.

It copies every name in Qt's modules into modules of its own, which makes PySide build hundreds of
classes that it would otherwise leave until they are used. So it is given Qt's modules in place of
its own, and they list nothing to copy meanwhile. Its heaviest widgets, which a plot has no use for,
are stood in for by empty modules.
"""

import sys
from types import ModuleType
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets

_UNUSED_WIDGETS = (
    "imageview",
    "widgets.ColorMapWidget",
    "widgets.DataFilterWidget",
    "widgets.DataTreeWidget",
    "widgets.DiffTreeWidget",
    "widgets.RemoteGraphicsView",
    "widgets.ScatterPlotWidget",
    "widgets.TableWidget",
    "widgets.TreeWidget",
)


def _pyqtgraph() -> Any:
    for name in _UNUSED_WIDGETS:
        stand_in = ModuleType(name)
        vars(stand_in).update({"__all__": [], name.rpartition(".")[2]: None})
        sys.modules.setdefault(f"pyqtgraph.{name}", stand_in)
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
