"""The tabs of tables and of graphs, with their commands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from slopewise.document.edits import graphs, tables
from slopewise.document.model.document import Document
from slopewise.gui.forms.name_form import ask_name
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.tab_strip import TabStrip
from slopewise.presentation.command_ids import Id

EditById = Callable[[Document, int], Document]


class Tabs(QObject):
    def __init__(
        self, space: Workspace, table: QWidget, plot: QWidget, ready: Callable[[], bool]
    ) -> None:
        """Put tabs on `table` and `plot`.

        `ready` takes in what is being typed, before another table comes into view.
        """
        super().__init__(space.window)
        self._space, self._model, self._selection = space, space.model, space.selection
        self._ready = ready
        self.tables = TabStrip(table, "Tables", "Add a table")
        self.graphs = TabStrip(plot, "Graphs", "Add a graph")
        self.tables.chosen.connect(partial(self._choose, self._selection.select_table))
        self.graphs.chosen.connect(partial(self._choose, self._selection.select_graph))
        self._model.documentChanged.connect(self._follow)
        self._selection.tableChanged.connect(self._follow)
        self._selection.graphChanged.connect(self._follow)
        self._follow()

    def commands(self) -> list[Command]:
        model, on_table, on_graph = self._model, self._on_table, self._on_graph

        def several_tables() -> bool:
            return len(model.document.tables) > 1

        def several_graphs() -> bool:
            return len(model.document.graphs) > 1

        return [
            Command(
                Id.ADD_TABLE, "&Add a table", partial(model.apply, "Add table", tables.add_table)
            ),
            Command(Id.RENAME_TABLE, "Re&name table…", self._rename_table),
            Command(
                Id.DUPLICATE_TABLE,
                "&Duplicate table",
                partial(on_table, "Duplicate table", tables.duplicate_table),
            ),
            Command(
                Id.REMOVE_TABLE,
                "&Remove table",
                partial(on_table, "Remove table", tables.remove_table),
                enabled=several_tables,
            ),
            Command(
                Id.NEXT_TABLE,
                "Ne&xt table",
                self.tables.choose_next,
                ("Ctrl+PgDown",),
                enabled=several_tables,
            ),
            Command(
                Id.ADD_GRAPH,
                "&Add a graph",
                self._add_graph,
                ("Ctrl+G",),
            ),
            Command(Id.RENAME_GRAPH, "Re&name graph…", self._rename_graph),
            Command(
                Id.DUPLICATE_GRAPH,
                "&Duplicate graph",
                partial(on_graph, "Duplicate graph", graphs.duplicate_graph),
            ),
            Command(
                Id.REMOVE_GRAPH,
                "&Remove graph",
                partial(on_graph, "Remove graph", graphs.remove_graph),
                enabled=several_graphs,
            ),
            Command(
                Id.NEXT_GRAPH,
                "Ne&xt graph",
                self.graphs.choose_next,
                ("Ctrl+Tab",),
                enabled=several_graphs,
            ),
        ]

    def _on_table(self, step: str, edit: EditById) -> None:
        self._model.apply(step, lambda document: edit(document, self._selection.table.id))

    def _add_graph(self) -> None:
        """While the readings of a series' runs are in view, the graph is of those runs."""
        series, table_id = self._selection.series, self._selection.table.id
        if table_id in self._model.document.tables_read_by(series):
            table_id = series.table
        self._model.apply("Add graph", partial(graphs.add_graph, table_id=table_id))

    def _on_graph(self, step: str, edit: EditById) -> None:
        self._model.apply(step, lambda document: edit(document, self._selection.graph.id))

    def _rename_table(self) -> None:
        table = self._selection.table
        ask_name(
            self._space,
            "Rename table",
            table.name,
            lambda d, name: tables.rename_table(d, table.id, name),
        )

    def _rename_graph(self) -> None:
        graph = self._selection.graph
        ask_name(
            self._space,
            "Rename graph",
            graph.name,
            lambda d, name: graphs.rename_graph(d, graph.id, name),
        )

    def _choose(self, select: Callable[[int], None], chosen: int) -> None:
        if self._ready():
            select(chosen)
        self._follow()

    def _follow(self) -> None:
        document = self._model.document
        self.tables.show_tabs([(t.id, t.name) for t in document.tables], self._selection.table.id)
        self.graphs.show_tabs([(g.id, g.name) for g in document.graphs], self._selection.graph.id)
