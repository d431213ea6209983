"""The live plot: it follows the model, and zooms, pans, points and selects."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from slopewise.analysis.fits.points import Fitted
from slopewise.analysis.fits.shared_axes import Placement
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph, Limits
from slopewise.document.model.rows import Rows
from slopewise.gui.plot.canvas import Canvas
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.widgets import tip
from slopewise.maths.arrays import floats
from slopewise.presentation.plots.plot import build_scene, greyed
from slopewise.presentation.plots.pointing import describe_point, highlights, spot_rows, spots
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.axes import Axis
from slopewise.presentation.scene.lettering import Label, Role
from slopewise.structs import replace

_REACH = 9
"""How near a point, in pixels, counts as at it."""
_MARKER = 4
"""And as on its marker."""
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_PINCH = Qt.NativeGestureType.ZoomNativeGesture
_SHIFT = Qt.KeyboardModifier.ShiftModifier


class PlotView(Canvas):
    redrawn = Signal()
    rangeDragged = Signal(float, float, QPoint)
    editWanted = Signal(object)
    """Emitted with the Label that was double-clicked, or None for the figure as a whole."""
    labelDropped = Signal(object, float, float)
    """Emitted with a dragged note or legend line, and its new middle, 0 to 1 across and up."""

    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__()
        self.setAccessibleName("Plot")
        self.setMinimumSize(320, 260)
        self.setAcceptDrops(False)
        self._model, self._selection = model, selection
        self.zoom: tuple[Limits, Limits] | None = None
        self._subject: object = None
        self._pressed = self._latest = QPointF()
        self._drag: Callable[[QPointF], None] | None = None
        self._dragged = False
        self._carried: Label | None = None
        self.last_pointed = 0.5, 0.5
        """Where the plot was last clicked, from 0 to 1 across and up."""
        model.fitChanged.connect(self.redraw)
        model.replaced.connect(self.back_to_fit)
        selection.trialChanged.connect(self.redraw)
        selection.graphChanged.connect(self.redraw)
        selection.changed.connect(self._highlight)
        selection.seriesChanged.connect(self._highlight)
        selection.tableChanged.connect(self._highlight)
        self.redraw()

    @property
    def graph(self) -> Graph:
        """The graph in view, with the axis limits that are on screen after any zoom."""
        graph = self._selection.graph
        return graph.with_limits(*self.zoom) if self.zoom else graph

    def scene_for(self, graph: Graph) -> scene.Scene:
        selection = self._selection
        return build_scene(selection.shown, graph, selection.trial, selection.shown_index)

    def show_draft(self, document: Document) -> None:
        """Draw the graph as a form's draft `document` has it, until the next `redraw`."""
        graph = document.graph(self.graph.id).with_limits(self.graph.x.limits, self.graph.y.limits)
        if not (self._model.pending or self._selection.trial):
            self.show_scene(build_scene(replace(self._selection.shown, document=document), graph))

    def redraw(self) -> None:
        graph = self._selection.graph
        plotted = [(series.x, series.y) for series in self._model.document.series_on(graph.id)]
        subject = graph.id, plotted, graph.x, graph.y, graph.origin
        if subject != self._subject:
            self._subject, self.zoom = subject, None
        self.picture = shown = self.scene_for(self.graph)
        if self.zoom and self.laid_out and graph.lettering.legend == "auto":
            # The legend stays where it was, or it would jump about.
            shown = replace(shown, legend_place=self.laid_out.legend_place)
        self.show_scene(greyed(shown) if self._model.pending else shown, self._highlights())
        self.redrawn.emit()

    def back_to_fit(self) -> None:
        if self.zoom:
            self.zoom = None
            self.redraw()

    def zoom_by(self, factor: float, about: tuple[float, float] = (0.5, 0.5)) -> None:
        """Zoom in by `factor`, about a point given from 0 to 1 across and up the plot."""
        self._move(*((at - at / factor, at + (1 - at) / factor) for at in about))

    def point_at(self, position: QPointF, reach: float = _REACH) -> tuple[int, int] | None:
        """Find the nearest point within `reach` pixels of `position`, or return None.

        The result is the index of its fit among those shown, and its index among that fit's spots.
        """
        near = []
        for series, outcome in enumerate(self._selection.shown.series):
            for index, (x, y) in spots(self.picture, outcome.fitted).items():
                area, panel = self.area(index), self.panels[index]
                if area.contains(position):
                    across, up = self._share(position, index)
                    left, right = panel.x.at(across + np.array([-reach, reach]) / area.width())
                    some = np.flatnonzero((x >= left) & (x <= right) & ~np.isnan(y))
                    distances = np.hypot(
                        (panel.x.place(x[some]) - across) * area.width(),
                        (panel.y.place(y[some]) - up) * area.height(),
                    )
                    if (distances <= reach).any():
                        near.append((distances.min(), series, int(some[distances.argmin()])))
        return min(near)[1:] if near and not self._model.pending else None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_at(event.position(), 1.002 ** event.angleDelta().y())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == _PINCH:
            self._zoom_at(event.position(), math.exp(event.value()))
            return True
        return bool(super().viewportEvent(event))

    def _zoom_at(self, position: QPointF, factor: float) -> None:
        across, up = self._share(position)
        self.zoom_by(factor, (across, up if 0 <= up <= 1 else 0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._latest = position = event.position()
        self._dragged, self._drag = False, None
        self.last_pointed = self._share(position)
        if event.button() != Qt.MouseButton.LeftButton:
            self._select(position, keep=True)
        elif (
            event.modifiers() & _SHIFT
            and self._selection.outcome.fitted.key in self.picture.placements
        ):
            if found := self.point_at(position, 3 * _REACH):
                self._select_fit(found[0])
            self._drag = self._mark_range
        elif (label := self.label_at(position)) and label.role in (Role.NOTE, Role.LEGEND):
            self._drag, self._carried = self._carry, label
        elif self._selection.trial and (sums := self._selection.sums):
            middle = float(self.panels[0].x.place(floats(sums.mean_x)))
            self._drag = partial(self._drag_line, abs(self._share(position)[0] - middle) > 0.1)
        else:
            self._drag = self._pan

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._drag is None:
            QToolTip.showText(event.globalPosition().toPoint(), self._description(position), self)
        elif self._dragged or (position - self._pressed).manhattanLength() > 4:
            self._drag(position)
            self._latest, self._dragged = position, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and not self._dragged:
            self._select(
                self._pressed, add=bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            )
        elif drag == self._carry and self._carried:
            middle = QRectF(*self._carried.box).center() + event.position() - self._pressed
            self._highlight()
            self.labelDropped.emit(self._carried, *self._share(middle))
        elif drag == self._mark_range:
            low, high = map(self._placement.across.undone, self._range(event.position()))
            self._highlight()
            if low < high and not self._model.pending:
                self.rangeDragged.emit(low, high, event.globalPosition().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        label = self.label_at(event.position())
        if self.zoom and not (label and label.role):
            self.back_to_fit()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.editWanted.emit(label)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        across, up = _ARROWS.get(event.key(), (0, 0))
        trial, step = self._selection.trial, 0.002 if event.modifiers() & _SHIFT else 0.02
        if not (across or up):
            event.ignore()
        elif trial and (sums := self._selection.sums):
            slope = trial.slope + across * step * sums.tilt
            height = trial.height + up * step * sums.lift
            self._selection.try_line(replace(trial, slope=slope, height=height))
        else:
            self._move((across / 10, 1 + across / 10), (up / 10, 1 + up / 10))

    def _description(self, position: QPointF) -> str:
        if (found := self.point_at(position)) is None:
            return ""
        fitted = self._selection.shown.series[found[0]].fitted
        return tip("\n".join(describe_point(fitted, found[1], residual=not self._selection.trial)))

    def _select(self, position: QPointF, *, add: bool = False, keep: bool = False) -> None:
        """With `keep`, a selection that holds the point stays as it is."""
        if found := self.point_at(position):
            fitted = self._select_fit(found[0])
            row = int(fitted.run.in_table(spot_rows(fitted))[found[1]])
            if not (keep and row in self._selection.rows):
                kept = self._selection.rows if add else Rows()
                mask = kept.mask(self._selection.table.row_count)
                mask[row] ^= True
                self._selection.select(Rows.where(mask))

    def _select_fit(self, index: int) -> Fitted:
        fitted = self._selection.shown.series[index].fitted
        self._selection.select_series(fitted.id, fitted.run.id)
        return fitted

    def _carry(self, position: QPointF) -> None:
        if label := self._carried:
            corner = QPointF(*label.box[:2]) + position - self._pressed
            self.overlay.draw([replace(label.at(corner.x(), corner.y()), ink=scene.BLUE)], self)

    def _pan(self, position: QPointF) -> None:
        across, up = np.subtract(self._share(self._latest), self._share(position))
        self._move((across, 1 + across), (up, 1 + up))

    def _range(self, position: QPointF) -> list[float]:
        """On the axis of the panel that holds the chosen series."""
        axis = self.panels[self._placement.panel].x
        ends = floats([self._share(end)[0] for end in (self._pressed, position)])
        if found := self.point_at(self._pressed, _MARKER):  # a drag takes the point it starts on
            fitted = self._selection.shown.series[found[0]].fitted
            x = next(iter(spots(self.picture, fitted).values()))[0][found[1]]
            ends = np.append(ends, axis.place(floats(x)) + np.array([-1e-6, 1e-6]))
        return [float(axis.at(end)) for end in (ends.min(), ends.max())]

    @property
    def _placement(self) -> Placement:
        return self.picture.placements[self._selection.outcome.fitted.key]

    def _mark_range(self, position: QPointF) -> None:
        x = np.repeat(self._range(position), 2)
        style = scene.Style(scene.BLUE, opacity=0.15)
        own = self.panels[self._placement.panel]
        band = scene.Curve(x, own.y.at(floats([0, 1, 1, 0])), style, filled=True)
        self.show_overlays([replace(p, items=(band,) if p is own else ()) for p in self.panels])

    def _drag_line(self, tilting: bool, position: QPointF) -> None:
        """The line moves by as much as the pointer does, so that it never jumps to it."""
        trial, sums, panel = self._selection.trial, self._selection.sums, self.panels[0]
        if not trial or not sums:
            return
        rise = float(
            np.diff(panel.y.at(floats([self._share(p)[1] for p in (self._latest, position)])))[0]
        )
        arm = float(panel.x.at(floats(self._share(self._pressed)[0]))) - sums.mean_x
        slope, height = (
            (trial.slope + rise / arm, trial.height)
            if tilting
            else (trial.slope, trial.height + rise)
        )
        self._selection.try_line(replace(trial, slope=slope, height=height))

    def _share(self, position: QPointF, index: int = 0) -> tuple[float, float]:
        """How far across and up a panel this position is, from 0 to 1."""
        area = self.area(index)
        across, up = position.x() - area.left(), area.bottom() - position.y()
        return across / max(1, area.width()), up / max(1, area.height())

    def _move(self, across: tuple[float, float], up: tuple[float, float]) -> None:
        def limits(axis: Axis, places: tuple[float, float]) -> Limits:
            low, high = axis.at(np.array(places)).tolist()
            return (low, high) if -1e200 < low < high < 1e200 else (axis.low, axis.high)

        self.zoom = limits(self.panels[0].x, across), limits(self.panels[0].y, up)
        self.redraw()

    def _highlight(self) -> None:
        self.show_overlays(self._highlights())

    def _highlights(self) -> list[scene.Panel]:
        return highlights(self.picture, self._selection.outcome.fitted, self._selection.series_rows)
