"""Asking whether a column is meant in kelvin, or in degrees, when a formula makes it matter."""

from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from slopewise.document import edits
from slopewise.gui.model import FitModel
from slopewise.gui.notice_bar import NoticeBar
from slopewise.gui.widgets import ask
from slopewise.maths.formulas.dimensions import Doubt


class Doubts(QObject):
    def __init__(self, window: QWidget, model: FitModel, notices: NoticeBar) -> None:
        super().__init__(window)
        self._window, self._model, self._notices = window, model, notices
        self._asked: set[tuple[str, str]] = set()
        model.fitChanged.connect(self._look_for_doubts)
        model.replaced.connect(self._asked.clear)

    def _doubts(self) -> list[Doubt]:
        columns = {column.name for column in self._model.document.columns}
        problems = () if self._model.pending else self._model.analysis.problems()
        return [p for p in problems if isinstance(p, Doubt) and p.name in columns]

    def _look_for_doubts(self) -> None:
        if self._doubts():
            QTimer.singleShot(0, self, self._ask)

    def _ask(self, *, again: bool = False) -> bool:
        """Once for each column. The answer stays with the column, and a refusal leaves an offer."""
        for doubt in self._doubts()[:1]:
            if (doubt.name, doubt.option) in self._asked and not again:
                self._notices.warn(str(doubt), {"Answer…": partial(self._ask, again=True)})
                return False
            self._asked.add((doubt.name, doubt.option))
            if not (answer := ask(self._window, str(doubt), doubt.choices, "Not now")):
                return self._ask()
            column = next(c for c in self._model.document.columns if c.name == doubt.name)
            changes = (
                {"celsius": answer}
                if doubt.option == "celsius"
                else {"unit": answer, "heading": None}
            )
            self._model.apply(
                f"Unit of {column.name}",
                partial(edits.change_column, column_id=column.id, **changes),
            )
        return True
