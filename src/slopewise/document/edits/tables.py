"""Edits to whole tables."""

from slopewise.document.edits.graphs import add_graph
from slopewise.document.edits.merging import add_project
from slopewise.document.model.document import Document
from slopewise.document.model.table import RunsOf
from slopewise.document.names.naming import checked_name, copy_name, free_name, numbered_name
from slopewise.document.upkeep.after_edit import document_edit, kept_up
from slopewise.document.upkeep.copying import with_copies
from slopewise.errors import Problem
from slopewise.structs import replace


@document_edit
def add_table(document: Document) -> Document:
    """Add an empty table, with a graph of its own."""
    empty = Document()
    table_name = numbered_name("Table", [table.name for table in document.tables])
    graph_name = numbered_name("Graph", [graph.name for graph in document.graphs])
    empty = empty.with_table(replace(empty.tables[0], name=table_name))
    return add_project(document, empty.with_graph(replace(empty.graphs[0], name=graph_name)))


@document_edit
def duplicate_table(document: Document, table_id: int) -> Document:
    """Add a copy of a table, with its formulas and a graph that is fitted in the same way."""
    table, plotted = document.table(table_id), document.series_from(table_id)
    name = copy_name(table.name, [other.name for other in document.tables])
    series = [one for one in plotted if one.graph == plotted[0].graph]
    copied = with_copies(document, series, table)
    copied = copied.with_table(replace(copied.tables[-1], name=name))
    if not series:
        return add_graph(copied, copied.tables[-1].id, name)
    graph_name = free_name(name, [graph.name for graph in document.graphs])
    return copied.with_graph(replace(copied.graphs[-1], name=graph_name))


@document_edit
def rename_table(document: Document, table_id: int, name: str) -> Document:
    name = checked_name(name, [table.name for table in document.tables if table.id != table_id])
    if not name:
        raise Problem("A table needs a name.")
    return document.with_table(replace(document.table(table_id), name=name))


@document_edit
def remove_table(document: Document, table_id: int) -> Document:
    """Remove a table. Its series and runs go with it, and so does a graph that has no others."""
    tables = []
    for table in (table for table in document.tables if table.id != table_id):
        runs = tuple(run for run in table.column_sets if run.table != table_id)
        if runs or not table.column_sets:
            tables.append(replace(table, origin=RunsOf(runs)) if runs else table)
    if not tables:
        raise Problem("A project needs one table.")
    series = tuple(one for one in document.series if any(one.table == t.id for t in tables))
    after = kept_up(document, replace(document, tables=tuple(tables), series=series))
    return after if after.graphs else add_graph(after, after.tables[0].id)
