"""Commands for how the graph in view is shown."""

from collections.abc import Callable
from functools import partial

from slopewise.document.edits.graphs import set_graph, set_limits, toggle_layer
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph, Layer
from slopewise.gui.forms.form import Form
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.presentation.command_ids import Id
from slopewise.structs import replace

LAYER_NAMES: dict[Layer, str] = {
    "points": "&Points",
    "errors": "&Error bars",
    "line": "&Line",
    "mean": "&Mean point",
    "bars": "Residual &bars",
    "residuals": "&Residual panel",
    "legend": "Le&gend",
}
_LAYERS: dict[Id, Layer] = {
    Id.POINTS: "points",
    Id.ERROR_BARS: "errors",
    Id.LINE: "line",
    Id.MEAN_POINT: "mean",
    Id.RESIDUAL_BARS: "bars",
    Id.RESIDUAL_PANEL: "residuals",
    Id.LEGEND: "legend",
}
_ZOOM = 1.4


class ViewCommands:
    def __init__(self, space: Workspace, plot: PlotView) -> None:
        self._window, self._model, self._selection = space.window, space.model, space.selection
        self._plot = plot

    def commands(self) -> list[Command]:
        plot = self._plot
        return [
            *(self._layer(command_id, layer) for command_id, layer in _LAYERS.items()),
            Command(Id.ZOOM_IN, "Zoom &in", partial(plot.zoom_by, _ZOOM), ("Ctrl++", "Ctrl+=")),
            Command(Id.ZOOM_OUT, "Zoom &out", partial(plot.zoom_by, 1 / _ZOOM), ("Ctrl+-",)),
            Command(Id.BACK_TO_FIT, "Back to &fit", plot.back_to_fit, ("Ctrl+0",)),
            Command(Id.LIMITS, "&Axis limits…", self._set_limits),
            self._switch(
                Id.ORIGIN,
                "Include &the origin",
                lambda graph: graph.origin,
                lambda graph, on: replace(graph, origin=on),
            ),
            self._switch(
                Id.LOG_X,
                "Logarithmic &x",
                lambda graph: graph.x.log,
                lambda graph, on: replace(graph, x=replace(graph.x, log=on)),
            ),
            self._switch(
                Id.LOG_Y,
                "Logarithmic &y",
                lambda graph: graph.y.log,
                lambda graph, on: replace(graph, y=replace(graph.y, log=on)),
            ),
            self._switch(
                Id.BAND,
                "95% &confidence band",
                lambda graph: graph.band,
                lambda graph, on: replace(graph, band=on),
            ),
        ]

    def _layer(self, command_id: Id, layer: Layer) -> Command:
        def shown() -> bool:
            return layer not in self._selection.graph.hidden

        def toggle() -> None:
            name = LAYER_NAMES[layer].replace("&", "").lower()
            edit = partial(toggle_layer, graph_id=self._selection.graph.id, layer=layer)
            self._model.apply(f"Hide {name}" if shown() else f"Show {name}", edit)

        return Command(command_id, LAYER_NAMES[layer], toggle, checked=shown)

    def _switch(
        self,
        command_id: Id,
        text: str,
        setting: Callable[[Graph], bool],
        turned: Callable[[Graph, bool], Graph],
    ) -> Command:
        def is_on() -> bool:
            return setting(self._selection.graph)

        def toggle() -> None:
            graph = turned(self._selection.graph, not is_on())
            self._model.apply(text.replace("&", ""), lambda document: set_graph(document, graph))

        return Command(command_id, text, toggle, checked=is_on)

    def _set_limits(self) -> None:
        form = Form(self._window, self._model, "Axis limits", "An empty limit follows the data.")
        graph = self._selection.graph
        fields = [
            form.number(f"{axis} {end}", value)
            for axis, limits in (("x", graph.x.limits), ("y", graph.y.limits))
            for end, value in zip(("from", "to"), limits, strict=True)
        ]

        def edit(document: Document) -> Document:
            left, right, bottom, top = (field() for field in fields)
            return set_limits(document, graph.id, (left, right), (bottom, top))

        form.edit("Axis limits", edit)
