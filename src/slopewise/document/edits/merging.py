"""Bringing tables and series into a document, so that both sides go on meaning what they did."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from slopewise.document.edits.series import bare_copy, choose_table
from slopewise.document.model.checks import check_counts
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph
from slopewise.document.model.models import Custom
from slopewise.document.model.series import Series
from slopewise.document.model.table import Table
from slopewise.document.model.values import Constant
from slopewise.document.names.namespace import ProjectNames, parameters_of
from slopewise.document.names.naming import free_name
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.document.upkeep.copying import with_added_parts
from slopewise.document.upkeep.renumbering import renumbered, with_ids_from
from slopewise.structs import replace

_Tab = TypeVar("_Tab", Table, Graph)


@document_edit
def add_project(document: Document, other: Document) -> Document:
    """Add all the tables and graphs of another project after these.

    A constant that both have is shared if it is the same, and otherwise the other's is renamed.
    """
    other = with_ids_from(other, document.next_id)
    own = {constant.name: constant for constant in document.constants}
    same = {
        c.id: own[c.name].id
        for c in other.constants
        if c.name in own and own[c.name].text == c.text
    }
    other = _with_parameters_guarded(renumbered(other, same), own.keys())
    in_both = [constant for constant in other.constants if constant.name in own]
    document = _noting_constants(document, [own[constant.name] for constant in in_both])
    parts = _with_own_names(_noting_constants(other, in_both), document)
    merged = with_added_parts(document, parts, other)
    return replace(
        merged,
        note=document.note or other.note,
        instructions=document.instructions or other.instructions,
    )


def _with_parameters_guarded(document: Document, constants: Collection[str]) -> Document:
    """A typed model's parameter stays one, though a constant of its name comes into reach."""
    for series in document.series:
        if isinstance(series.model, Custom):
            hidden = parameters_of(document, series).keys() & set(constants)
            model = replace(series.model, fitted_names=series.model.fitted_names | hidden)
            document = document.with_series(replace(series, model=model))
    return document


def _noting_constants(document: Document, constants: Sequence[Constant]) -> Document:
    """Let each table remember its own, so that it keeps them if it becomes one of several runs."""
    for table in document.tables:
        own = {constant.name: constant.id for constant in constants} | dict(table.own_constants)
        document = document.with_table(replace(table, own_constants=tuple(own.items())))
    return document


def _with_own_names(other: Document, host: Document) -> Document:
    """`other`, less the constants that `host` has, and with no name that could be mistaken."""
    host_ids, host_names = set(host.ids), ProjectNames(host)
    in_use = {part.name for one in (host, other) for part in one.columns}
    in_use.update(value.name for one in (host, other) for value in one.values)
    values = []
    for value in (value for value in other.values if value.id not in host_ids):
        is_taken = host_names.is_taken(value.name) or any(
            value.name in t.names for t in host.tables
        )
        if isinstance(value, Constant) and is_taken:
            value = replace(value, name=free_name(value.name, {value.name, *in_use}, "_"))
            in_use.add(value.name)
        values.append(value)
    constants = {constant.name for constant in host.constants}
    for column in other.columns:
        if column.name in constants:
            in_use.add(name := free_name(column.name, in_use))
            other = other.with_column(replace(column, name=name))
    tables, graphs = (
        _named_apart(other.tables, host.tables),
        _named_apart(other.graphs, host.graphs),
    )
    return replace(other, tables=tables, graphs=graphs, values=tuple(values))


def _named_apart(tabs: Sequence[_Tab], others: Sequence[_Tab]) -> tuple[_Tab, ...]:
    names, found = [tab.name for tab in others], []
    for tab in tabs:
        names.append(free_name(tab.name, names))
        found.append(replace(tab, name=names[-1]))
    return tuple(found)


@document_edit
def add_as_series(document: Document, other: Document, series_id: int) -> Document:
    """Add another project, with the series of its first graph on the graph of this series."""
    like, merged = document.find_series(series_id), add_project(document, other)
    first = merged.graphs[len(document.graphs)]
    joining = merged.series_on(first.id)
    merged = replace(merged, graphs=tuple(graph for graph in merged.graphs if graph is not first))
    for series in joining:
        merged = merged.with_series(replace(series, graph=like.graph))
    series, names = joining[0], merged.table(joining[0].table).names
    untouched = Series(series.id, series.number, series.table, series.graph, series.x, series.y)
    same_columns = all(document.column(i).name in names for i in (*like.x, like.y))
    is_plain = joining == [untouched] and not merged.values_of(series.id)
    if is_plain and same_columns and not like.by_run:  # another run from the same instrument
        run = replace(bare_copy(like), id=series.id, number=series.number)
        limits = merged.graph(like.graph)
        merged = choose_table(merged.with_series(run), run.id, series.table).with_graph(limits)
    return check_counts(merged)
