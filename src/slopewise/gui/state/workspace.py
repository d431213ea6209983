"""What every group of commands works with."""

from msgspec import Struct
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.state.worker import wait_for_fits
from slopewise.gui.widgets.notice_bar import NoticeBar


class Workspace(Struct, frozen=True):
    window: QWidget
    """The parent of dialogs."""
    model: FitModel
    selection: Selection
    notices: NoticeBar
    settings: QSettings

    def current_analysis(self) -> GraphAnalysis | None:
        """Return the analysis of the graph in view once it is up to date, or None if cancelled."""
        return self.selection.shown if wait_for_fits(self.window, self.model) else None
