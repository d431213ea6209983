"""What the student is pointing at. It is shared by the views, and is no part of the document."""

from PySide6.QtCore import QObject, Signal

from slopewise.analysis.analysis import Outcome
from slopewise.analysis.trial import SumOfSquares, Trial
from slopewise.document.document import Series
from slopewise.document.rows import Rows
from slopewise.gui.state.model import FitModel


class Selection(QObject):
    changed = Signal()
    seriesChanged = Signal()
    trialChanged = Signal()

    def __init__(self, model: FitModel) -> None:
        super().__init__(model)
        self._model, self._index = model, 0
        self.rows = Rows()
        self.trial: Trial | None = None
        """The student's own line, while they are trying one."""
        self._tried: Series | None = None
        model.fitChanged.connect(self._check_trial)
        model.replaced.connect(self._start_over)

    @property
    def index(self) -> int:
        """Of the series that commands act on."""
        return min(self._index, len(self._model.document.series) - 1)

    @property
    def series(self) -> Series:
        return self._model.document.series[self.index]

    @property
    def shown_index(self) -> int:
        """The same among the series on screen, which lag while a fit is pending."""
        return min(self._index, len(self._model.analysis.series) - 1)

    @property
    def outcome(self) -> Outcome:
        return self._model.analysis.series[self.shown_index]

    @property
    def sums(self) -> SumOfSquares | None:
        return SumOfSquares.of(self.outcome.fitted)

    @property
    def shows_the_fit(self) -> bool:
        """While the student tries their own line, the best one's numbers wait to be asked for."""
        return not self.trial or self.trial.revealed

    def select(self, rows: Rows) -> None:
        if rows != self.rows:
            self.rows = rows
            self.changed.emit()

    def select_series(self, index: int) -> None:
        if index != self._index:
            self.try_line(None)
            self._index = index
            self.seriesChanged.emit()

    def try_line(self, trial: Trial | None) -> None:
        if trial != self.trial and (trial is None or abs(trial.slope) + abs(trial.height) < 1e120):
            self.trial, self._tried = trial, self.series
            self.trialChanged.emit()

    def _check_trial(self) -> None:
        tried, now = self._tried, self.series
        if self.trial and tried and (not self.sums or (tried.x, tried.y) != (now.x, now.y)):
            self.try_line(None)

    def _start_over(self) -> None:
        self.try_line(None)
        self.select_series(0)
