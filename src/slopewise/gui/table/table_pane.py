"""The table, and beneath it the mean of whatever cells are selected."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from slopewise.document.model.rows import Rows
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.table.table_view import TableView
from slopewise.gui.widgets.style import GAP, TIGHT
from slopewise.gui.widgets.widgets import named, plain_label
from slopewise.maths.arrays import Floats
from slopewise.presentation.wording.one_column import summary_text


class TablePane(QWidget):
    def __init__(self, view: TableView, model: FitModel, selection: Selection) -> None:
        super().__init__()
        self._view, self._selection = view, selection
        self.summary = named(plain_label(), "Selected cells")
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.summary.setContentsMargins(GAP, TIGHT, GAP, TIGHT)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(view, 1)
        layout.addWidget(self.summary)
        view.selectionModel().selectionChanged.connect(self._follow)
        model.fitChanged.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        values, units = self._selected()
        shown = len(values) > 1 and len(units) == 1
        self.summary.setVisible(shown)
        self.summary.setText(summary_text(values, *units) if shown else "")

    def _selected(self) -> tuple[Floats, set[str]]:
        """The numbers, and the units that they are in."""
        blocks = self._view.blocks()
        found, units = [np.zeros(0)], set()
        if sum(len(rows) * len(positions) for rows, positions in blocks) > 1:
            for position, variable in enumerate(self._selection.variables):
                ranges = tuple((r.start, r.stop) for r, across in blocks if position in across)
                values = variable.numbers[Rows(ranges).mask(len(variable.numbers))]
                if len(values := values[~np.isnan(values)]):
                    found.append(values)
                    units.add(variable.unit)
        return np.concatenate(found), units
