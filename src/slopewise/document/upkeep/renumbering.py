"""Giving the parts of a document other ids, so that they can be copied or merged."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import assert_never

from slopewise.document.model.column import Carried, Column, Formula, Statistic
from slopewise.document.model.document import Document, Issued
from slopewise.document.model.runs import NO_RUN, ColumnSet, Grouping
from slopewise.document.model.series import Series
from slopewise.document.model.table import Entered, FitsOf, MeansOf, RunsOf, Table, TableOrigin
from slopewise.document.model.values import Constant, ReadOff, Result, Value
from slopewise.structs import replace

NewId = Callable[[int], int]


def renumbered(document: Document, ids: Mapping[int, int]) -> Document:
    """Return the document with each id that is a key of `ids` replaced wherever it is used."""

    def new(old: int) -> int:
        return ids.get(old, old)

    return replace(
        document,
        tables=tuple(_table(table, new) for table in document.tables),
        series=tuple(renumbered_series(series, new) for series in document.series),
        graphs=tuple(replace(graph, id=new(graph.id)) for graph in document.graphs),
        values=tuple(_value(value, new) for value in document.values),
    )


def with_ids_from(document: Document, first: int) -> Document:
    """Return the document with new ids that count up from `first`."""
    ids = dict(zip(document.ids, count(first), strict=False))
    return replace(renumbered(document, ids), retired=Issued())


def renumbered_series(series: Series, new: NewId) -> Series:
    """Return the series with `new` applied to its own id and to each id that it holds."""
    series = series.with_ranges(lambda x_range: replace(x_range, column=new(x_range.column)))
    settings = [replace(one, run=new(one.run)) for one in series.run_settings]
    return replace(
        series,
        id=new(series.id),
        table=new(series.table),
        graph=new(series.graph),
        x=tuple(map(new, series.x)),
        y=new(series.y),
        run_settings=tuple(sorted(settings, key=lambda one: one.run)),
    )


def _table(table: Table, new: NewId) -> Table:
    return replace(
        table,
        id=new(table.id),
        columns=tuple(_column(column, new) for column in table.columns),
        origin=_origin(table.origin, new),
        split=_grouping(table.split, new) if table.split else None,
        own_constants=tuple((name, new(own)) for name, own in table.own_constants),
    )


def _column(column: Column, new: NewId) -> Column:
    content = column.content
    if isinstance(content, Formula) and content.series is not None:
        content = replace(content, series=new(content.series))
    elif isinstance(content, Carried | Statistic):
        content = replace(content, column=new(content.column))
    return replace(column, id=new(column.id), content=content)


def _origin(origin: TableOrigin, new: NewId) -> TableOrigin:
    match origin:
        case Entered():
            return origin
        case RunsOf():
            return RunsOf(tuple(_column_set(run, new) for run in origin.runs))
        case FitsOf():
            labels = sorted((_run_id(run, new), label) for run, label in origin.labels)
            rows = tuple(_run_id(run, new) for run in origin.rows)
            return FitsOf(new(origin.series), rows, tuple(labels))
        case MeansOf():
            rows = tuple(map(new, origin.rows))
            return MeansOf(new(origin.series), _grouping(origin.sets, new), rows)
        case _:
            assert_never(origin)


def _column_set(run: ColumnSet, new: NewId) -> ColumnSet:
    columns = tuple((new(shared), new(own)) for shared, own in run.columns)
    return replace(run, id=new(run.id), table=new(run.table), columns=columns)


def _grouping(grouping: Grouping, new: NewId) -> Grouping:
    groups = (
        replace(group, id=new(group.id), split_from=_run_id(group.split_from, new))
        for group in grouping.groups
    )
    return Grouping(tuple(map(new, grouping.columns)), tuple(groups))


def _run_id(run_id: int, new: NewId) -> int:
    """A column may have the id 0, which here stands for no run."""
    return NO_RUN if run_id == NO_RUN else new(run_id)


def _value(value: Value, new: NewId) -> Value:
    match value:
        case Constant():
            return replace(value, id=new(value.id))
        case Result():
            return replace(value, id=new(value.id), series=new(value.series))
        case ReadOff():
            columns = tuple(map(new, value.columns))
            return replace(value, id=new(value.id), series=new(value.series), columns=columns)
        case _:
            assert_never(value)
