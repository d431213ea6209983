"""Edits to whole tables."""

from slopewise.document.edits.graphs import add_graph
from slopewise.document.edits.merging import add_project, copy_series, pointed_at, with_new_ids
from slopewise.document.model.checks import check_counts
from slopewise.document.model.document import Document
from slopewise.document.names import references
from slopewise.document.names.naming import checked_name, copy_name, free_name, numbered_name
from slopewise.errors import Problem
from slopewise.structs import replace


def add_table(document: Document) -> Document:
    """An empty one, with a graph of its own."""
    empty = Document()
    table_name = numbered_name("Table", [table.name for table in document.tables])
    graph_name = numbered_name("Graph", [graph.name for graph in document.graphs])
    empty = empty.with_table(replace(empty.tables[0], name=table_name))
    return add_project(document, empty.with_graph(replace(empty.graphs[0], name=graph_name)))


def duplicate_table(document: Document, table_id: int) -> Document:
    """With its formulas and uncertainties, and a graph that is fitted in the same way."""
    table = document.table(table_id)
    name = copy_name(table.name, [other.name for other in document.tables])
    alone = replace(document, tables=(table,), series=(), graphs=())
    copy = replace(with_new_ids(alone, document.next_id).tables[0], name=name)
    added = check_counts(replace(document, tables=(*document.tables, copy)))
    if not (plotted := document.series_from(table_id)):
        return add_graph(added, copy.id, name)
    twins = {old.id: new.id for old, new in zip(table.columns, copy.columns, strict=True)}
    graph = replace(document.graph(plotted[0].graph), id=added.next_id)
    graph = replace(graph, name=free_name(name, [other.name for other in document.graphs]))
    twins |= {table.id: copy.id, plotted[0].graph: graph.id}
    series = [pointed_at(one, twins) for one in plotted if one.graph == plotted[0].graph]
    return check_counts(
        copy_series(replace(added, graphs=(*added.graphs, graph)), series, [copy.id])
    )


def rename_table(document: Document, table_id: int, name: str) -> Document:
    name = checked_name(name, [table.name for table in document.tables if table.id != table_id])
    if not name:
        raise Problem("A table needs a name.")
    return document.with_table(replace(document.table(table_id), name=name))


def remove_table(document: Document, table_id: int) -> Document:
    """Its series go with it, and so does a graph that has no others."""
    if len(document.tables) < 2:
        raise Problem("A project needs one table.")
    series = tuple(
        replace(one, runs=tuple(run for run in one.runs if run.table != table_id))
        for one in document.series
        if one.table != table_id
    )
    after = replace(
        document,
        tables=tuple(table for table in document.tables if table.id != table_id),
        series=series,
        graphs=tuple(g for g in document.graphs if any(one.graph == g.id for one in series)),
    )
    after = references.after_removal(document, after)
    return after if after.graphs else add_graph(after, after.tables[0].id)
