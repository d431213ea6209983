"""Bringing tables and series into a document, so that both sides go on meaning what they did."""

from collections.abc import Mapping, Sequence
from itertools import count

from slopewise.document.edits.series import add_series, bare_copy, choose_table
from slopewise.document.model.checks import check_counts
from slopewise.document.model.column import Formula, Supplied
from slopewise.document.model.document import Document, Issued, Table
from slopewise.document.model.models import Custom
from slopewise.document.model.series import Series, XRange
from slopewise.document.names import references
from slopewise.document.names.naming import free_name
from slopewise.structs import replace


def add_project(document: Document, other: Document) -> Document:
    """All the other's tables and graphs, after these."""
    other = _with_own_names(with_new_ids(other, document.next_id), document)
    constants = [c for c in other.constants if c.name not in {k.name for k in document.constants}]
    merged = replace(
        document,
        tables=document.tables + other.tables,
        graphs=document.graphs + other.graphs,
        constants=(*document.constants, *constants),
        note=document.note or other.note,
        instructions=document.instructions or other.instructions,
        retired=replace(document.issued, id=other.issued.id),
    )
    series = [_keeping_parameters(other, one, merged) for one in other.series]
    return check_counts(copy_series(merged, series, [table.id for table in other.tables]))


def add_as_series(document: Document, other: Document, series_id: int) -> Document:
    """Like `add_project`, but what is on the other's first graph joins this series on its own."""
    like, merged = document.find_series(series_id), add_project(document, other)
    first = merged.graphs[len(document.graphs)]
    joining = merged.series_on(first.id)
    merged = replace(merged, graphs=tuple(graph for graph in merged.graphs if graph is not first))
    for series in joining:
        merged = merged.with_series(replace(series, graph=like.graph))
    series, names = joining[0], merged.table(joining[0].table).names
    untouched = Series(series.id, series.number, series.table, series.graph, series.x, series.y)
    same_columns = all(document.column(i).name in names for i in (*like.x, like.y))
    if (
        joining == [untouched] and same_columns and not like.has_runs
    ):  # another run from the same instrument
        run = replace(bare_copy(like), id=series.id, number=series.number)
        limits = merged.graph(like.graph)
        merged = choose_table(merged.with_series(run), run.id, series.table).with_graph(limits)
    return check_counts(merged)


def copy_series(
    document: Document, originals: Sequence[Series], tables: Sequence[int] = ()
) -> Document:
    """Add these under new numbers and names. The copies' results, and `tables`, use the copies."""
    renames: dict[str, str] = {}
    start = len(document.series)
    for original in originals:
        document = add_series(document, replace(original, readings=(), name=""))
        copy = _numbered_and_named(document, document.series[-1], original)
        document = document.with_series(copy)
        old, new = (references.shared_names(document, one) for one in (original, copy))
        renames |= dict(zip(old, new, strict=True))
    for copy in document.series[start:]:
        document = document.with_series(references.in_own_results(document, copy, renames))
    ids = {old.id: new.id for old, new in zip(originals, document.series[start:], strict=True)}
    for table_id in tables:
        document = document.with_table(_table_pointed_at(document.table(table_id), ids))
        document = references.in_columns_that_use_fits(document, renames, table_id=table_id)
    return document


def with_new_ids(document: Document, first: int) -> Document:
    ids = dict(zip(document.ids, count(first), strict=False))
    tables = (_table_pointed_at(table, ids) for table in document.tables)
    return replace(
        document,
        tables=tuple(tables),
        series=tuple(replace(pointed_at(one, ids), id=ids[one.id]) for one in document.series),
        graphs=tuple(replace(graph, id=ids[graph.id]) for graph in document.graphs),
        retired=Issued(),
    )


def pointed_at(series: Series, ids: Mapping[int, int]) -> Series:
    """With other ids for its table, graph and columns."""

    def moved(x_range: XRange) -> XRange:
        return replace(x_range, column=ids[x_range.column])

    runs = (
        replace(
            run,
            table=ids.get(run.table, run.table),
            columns=tuple((ids[column], ids.get(own, own)) for column, own in run.columns),
        )
        for run in series.runs
    )
    return replace(
        series,
        table=ids[series.table],
        graph=ids[series.graph],
        x=tuple(ids[column_id] for column_id in series.x),
        y=ids[series.y],
        x_range=series.x_range and moved(series.x_range),
        runs=tuple(runs),
        own_ranges=tuple((key, moved(x_range)) for key, x_range in series.own_ranges),
    )


def _table_pointed_at(table: Table, ids: Mapping[int, int]) -> Table:
    """Any id that is not among `ids` stays."""

    def new(old: int) -> int:
        return ids.get(old, old)

    columns = []
    for column in table.columns:
        content = column.content
        if isinstance(content, Formula) and content.series is not None:
            content = replace(content, series=new(content.series))
        elif isinstance(content, Supplied) and content.column is not None:
            content = replace(content, column=new(content.column))
        columns.append(replace(column, id=new(column.id), content=content))
    if derivation := table.derivation:
        repeats_by = tuple(map(new, derivation.repeats_by))
        derivation = replace(derivation, series=new(derivation.series), repeats_by=repeats_by)
    split_by = None if table.split_by is None else new(table.split_by)
    return Table(new(table.id), table.name, tuple(columns), split_by, derivation)


def _numbered_and_named(document: Document, copy: Series, original: Series) -> Series:
    taken = {*references.result_vocabulary(document), *(one.name for one in document.series)} - {""}
    readings = (
        replace(reading, number=number, name=free_name(reading.name, taken, "_"))
        for number, reading in enumerate(original.readings, document.issued.reading + 1)
    )
    return replace(copy, name=free_name(original.name, taken, "_"), readings=tuple(readings))


def _with_own_names(other: Document, host: Document) -> Document:
    """Rename what in `other` would be mistaken for something in `host`, or the reverse."""
    shared = {(constant.name, constant.text) for constant in host.constants}
    taken = {"s", *references.result_vocabulary(host), *(column.name for column in host.columns)}
    taken.update(name for series in host.series for name in references.parameters(host, series))
    in_other = {*references.result_vocabulary(other), *(column.name for column in other.columns)}
    renames = {
        constant.name: free_name(constant.name, taken | in_other, "_")
        for constant in other.constants
        if constant.name in taken and (constant.name, constant.text) not in shared
    }
    other = references.rename_constants(other, renames)
    constants = {constant.name for constant in host.constants}
    names = [table.name for table in host.tables]
    for table in other.tables:
        unfree = constants.union(other.names(table.id))
        clashing = {name: free_name(name, unfree) for name in table.names if name in constants}
        other = references.rename_columns(other, table.id, clashing)
        names.append(free_name(table.name, names))
        other = other.with_table(replace(other.table(table.id), name=names[-1]))
    names = [graph.name for graph in host.graphs]
    for graph in other.graphs:
        names.append(free_name(graph.name, names))
        other = other.with_graph(replace(graph, name=names[-1]))
    return other


def _keeping_parameters(source: Document, series: Series, merged: Document) -> Series:
    """A model's parameter stays one, though a constant of its name is now in reach."""
    if not isinstance(series.model, Custom):
        return series
    own = set(references.own_names(source, series))
    shadowed = own.intersection(constant.name for constant in merged.constants)
    return replace(series, model=replace(series.model, fitted_names=frozenset(shadowed)))
