"""The table, the plot and the result side by side."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSplitter, QTabBar, QWidget

_PLOT_KEEPS = 500


class Panels(QSplitter):
    """Three panels, of which the plot lends spare width to its neighbours while they need it."""

    def __init__(self, left: QWidget, plot: QWidget, right: QWidget) -> None:
        super().__init__(childrenCollapsible=False)
        self._lent = 0, 0
        for index, panel in enumerate((left, plot, right)):
            self.addWidget(panel)
            self.setStretchFactor(index, int(panel is plot))
        self.splitterMoved.connect(self._keep)

    def make_room(self, left_needs: int, right_needs: int) -> None:
        """Widen the side panels towards these widths in pixels, as far as the plot can spare."""
        left, plot, right = self.sizes()
        left = left - self._lent[0]
        plot = plot + sum(self._lent)
        right = right - self._lent[1]
        spare = max(0, plot - _PLOT_KEEPS)
        to_right = min(spare, max(0, right_needs - right))
        to_left = min(spare - to_right, max(0, left_needs - left))
        if (to_left, to_right) != self._lent:
            self._lent = to_left, to_right
            self.setSizes([left + to_left, plot - to_left - to_right, right + to_right])

    def _keep(self) -> None:
        """Forget what was lent, since sizes that the student has dragged are their own."""
        self._lent = 0, 0


class TabBar(QTabBar):
    """A tab bar that is a little taller than Fusion's, which clips the tail of a g."""

    def tabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index) + QSize(0, 4)
