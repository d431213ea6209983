"""Edits to graphs: their series, their tabs, and how they are shown."""

from collections.abc import Sequence

from slopewise.document.edits.columns import insert_column
from slopewise.document.edits.series import add_series, bare_copy, choose_columns, choose_table
from slopewise.document.model.checks import check_limits
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph, Layer, Limits
from slopewise.document.model.models import NoModel
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import RunSettings, Series
from slopewise.document.names.naming import checked_name, copy_name, free_name, numbered_name
from slopewise.document.names.needs import columns_needed
from slopewise.document.suggest.defaults import likeliest_axes
from slopewise.document.suggest.ready_made import Placing
from slopewise.document.suggest.unknowns import found_columns
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.document.upkeep.copying import with_copies
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions
from slopewise.structs import replace


@document_edit
def plot_column(document: Document, series_id: int, column_id: int, place: Placing) -> Document:
    """Plot a column. With "auto", it takes the place of the x or y that its formula uses."""
    series, table = document.find_series(series_id), document.table_of(column_id)
    if place == "new graph":
        document = add_graph(document, table.id, document.column(column_id).name)
        added = document.series[-1]
        x = series.x[:1] if series.table == table.id else added.x
        if column_id in x:
            return document
        document = choose_columns(document, added.id, x, column_id)
        others = [series, *document.series_from(table.id)[:-1]]
        return _with_same_rows(document, document.series[-1], others)
    if table.id != series.table:
        return document
    if place == "curve":
        curve = Series(0, 0, series.table, series.graph, series.x[:1], column_id, NoModel("curve"))
        return add_series(document, curve)
    if place == "auto" and document.column(column_id).fit_used is None:
        used = mentions(document.column(column_id).formula, document.names(table.id))
        if document.column(series.y).name in used:
            place = "y"
        elif document.column(series.x[0]).name in used and not found_columns(document, series):
            place = "x"
    if place == "y" and column_id not in series.x:
        return choose_columns(document, series_id, series.x, column_id)
    if place == "x" and column_id not in (*series.x, series.y):
        return choose_columns(document, series_id, (column_id, *series.x[1:]), series.y)
    return document


@document_edit
def add_next_series(document: Document, series_id: int) -> Document:
    """Add a series like this one, for the next column not on its graph, or the next table."""
    like = document.find_series(series_id)
    on_graph, table = document.series_on(like.graph), document.table(like.table)
    spare = _unplotted(document, like.table, on_graph)
    read = {table_id for one in on_graph for table_id in document.tables_read_by(one)}
    others = [other.id for other in document.tables if other.id not in read]
    if not spare and others:
        return choose_table(add_series(document, bare_copy(like)), document.next_id, others[0])
    if not spare and table.column_sets:
        return add_series(document, bare_copy(like))
    if not spare:
        spare, document = [document.next_id], insert_column(document, table.id)
    return add_series(document, replace(bare_copy(like), y=spare[0]))


@document_edit
def add_graph(document: Document, table_id: int, name: str = "") -> Document:
    """Add a graph of a table's next column that no graph shows, against the x that is in use."""
    names = [graph.name for graph in document.graphs]
    graph = Graph(document.next_id, free_name(name or numbered_name("Graph", names), names))
    plotted = document.series_from(table_id)
    if plotted:
        x = plotted[-1].x[0]
        y = next(iter(_unplotted(document, table_id, plotted)), plotted[-1].y)
    else:
        x, y = likeliest_axes(document, table_id)
    document = replace(document, graphs=(*document.graphs, graph))
    by_run = plotted[0].by_run if plotted else bool(document.table(table_id).column_sets)
    document = add_series(document, Series(0, 0, table_id, graph.id, (x,), y, by_run=by_run))
    return _with_same_rows(document, document.series[-1], plotted)


def _with_same_rows(document: Document, added: Series, others: Sequence[Series]) -> Document:
    """Have a new series leave out the same single rows as the first of `others` with its readings.

    A bad reading of A is still bad on a graph of ln A. A range is not carried over, since it says
    where one model holds.
    """

    def readings(series: Series) -> set[int]:
        table = document.table(series.table)
        needed = columns_needed(table, [series.y])
        return {column.id for column in table.columns if column.id in needed and not column.formula}

    own = readings(added) - set(added.x)
    like = next((other for other in others if readings(other) & own), None)
    settings = () if not like else like.run_settings
    kept = tuple(RunSettings(one.run, None, one.excluded) for one in settings if one.excluded)
    excluded = like.excluded if like else Rows()
    return document.with_series(replace(added, excluded=excluded, run_settings=kept))


@document_edit
def duplicate_graph(document: Document, graph_id: int) -> Document:
    """Add a copy of a graph, with copies of its series and their values."""
    name = copy_name(document.graph(graph_id).name, [graph.name for graph in document.graphs])
    copied = with_copies(document, document.series_on(graph_id))
    return copied.with_graph(replace(copied.graphs[-1], name=name))


@document_edit
def rename_graph(document: Document, graph_id: int, name: str) -> Document:
    name = checked_name(name, [graph.name for graph in document.graphs if graph.id != graph_id])
    if not name:
        raise Problem("A graph needs a name.")
    return document.with_graph(replace(document.graph(graph_id), name=name))


@document_edit
def remove_graph(document: Document, graph_id: int) -> Document:
    if len(document.graphs) < 2:
        raise Problem("A project needs one graph.")
    return replace(document, series=tuple(one for one in document.series if one.graph != graph_id))


@document_edit
def toggle_layer(document: Document, graph_id: int, layer: Layer) -> Document:
    graph = document.graph(graph_id)
    return document.with_graph(replace(graph, hidden=graph.hidden ^ {layer}))


@document_edit
def set_limits(document: Document, graph_id: int, x: Limits, y: Limits) -> Document:
    graph = document.graph(graph_id)
    return document.with_graph(graph.with_limits(check_limits(x), check_limits(y)))


def _unplotted(document: Document, table_id: int, series: Sequence[Series]) -> list[int]:
    """The columns that these series do not plot, and that are no other's uncertainty."""
    columns = document.table(table_id).columns
    plotted = {column_id for one in series for column_id in (*one.x, one.y)}
    bars = {column.uncertainty.strip('"') for column in columns}
    if labels := document.table(table_id).label_column:
        plotted.add(labels.id)
    return [column.id for column in columns if column.id not in plotted and column.name not in bars]


@document_edit
def set_graph(document: Document, graph: Graph) -> Document:
    """Replace the graph that has this one's id, to set its axes, grid, band and image size."""
    return document.with_graph(graph)
