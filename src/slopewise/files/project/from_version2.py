"""From version 2 of the format to a document.

Version 2 knew runs by their labels, kept results with their series, and wrote the formulas for
runs in columns of their own in the names of the first. Those runs get their table here.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from msgspec.structs import asdict

from slopewise.document.model.checks import check_document
from slopewise.document.model.column import Carried, RunLabel
from slopewise.document.model.document import Document
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import RunSettings, Series, XRange
from slopewise.document.model.table import MeansOf
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.runs import FoundRun
from slopewise.document.upkeep.after_edit import in_step
from slopewise.document.upkeep.copying import with_copies
from slopewise.document.upkeep.gathering import with_runs_gathered
from slopewise.errors import Problem
from slopewise.files.project import version2, version3
from slopewise.files.project.loading import loaded
from slopewise.files.project.version2_words import graph_with_ids, report_with_ids
from slopewise.structs import replace


def from_version2(old: version2.Project) -> Document:
    """Return the document in a project of version 2. Raises a Problem if it is damaged."""
    document = loaded(_Upgrade(old).project())
    check_document(document)
    for series in old.series:
        if series.runs:
            document = _with_runs(document, series)
    check_document(document)
    return in_step(document)


class _Upgrade:
    """To version 3, with each series of runs in columns of their own as yet a plain one."""

    def __init__(self, old: version2.Project) -> None:
        self._old = old
        parts: list[version2.Table | version2.Column | version2.Graph | version2.Series]
        parts = [*old.tables, *old.graphs, *old.series]
        parts += (column for table in old.tables for column in table.columns)
        self._ids = count(1 + max([0, old.retired[0], *(part.id for part in parts)]))
        self._series = {series.id: series for series in old.series}
        self._runs: dict[int, dict[str, int]] = {table.id: {} for table in old.tables}
        """For each table, the id of each run by its key."""

    def project(self) -> version3.Project:
        old = self._old
        series = tuple(map(self._one_series, old.series))
        origins = [self._origin(table.derivation) for table in old.tables]
        return version3.Project(
            slopewise=3,
            tables=tuple(map(self._table, old.tables, origins)),
            graphs=tuple(map(graph_with_ids, old.graphs)),
            series=series,
            values=tuple(self._values()),
            conventions=version3.Conventions(**asdict(old.conventions)),
            note=old.note,
            instructions=old.instructions,
            report=report_with_ids(old.report),
            retired=old.retired,
        )

    def _run_id(self, table_id: int, key: str) -> int:
        runs = self._runs.setdefault(table_id, {})
        if key not in runs:
            runs[key] = next(self._ids)
        return runs[key]

    def _table(
        self, old: version2.Table, origin: version3.FitsOf | version3.MeansOf | None
    ) -> version3.Table:
        split = None
        if old.split_by is not None:
            groups = (version3.Group(i, key, key) for key, i in self._runs[old.id].items())
            split = version3.Grouping((old.split_by,), tuple(groups))
        columns = tuple(map(_column, old.columns))
        return version3.Table(old.id, old.name, columns, origin, split)

    def _origin(self, old: version2.Derivation | None) -> version3.FitsOf | version3.MeansOf | None:
        if not old:
            return None
        if old.repeats_by:
            groups = tuple(version3.Group(next(self._ids), key) for key in old.keys)
            sets = version3.Grouping(old.repeats_by, groups)
            return version3.MeansOf(old.series, sets, tuple(group.id for group in groups))
        series, rows = self._series.get(old.series), []
        for key in old.keys:
            if series and series.split:
                rows.append((self._run_id(series.table, key), key))
            else:  # the run with this label takes the row over, once it is there
                rows.append((next(self._ids) if key else NO_RUN, key))
        return version3.FitsOf(old.series, tuple(rows))

    def _one_series(self, old: version2.Series) -> version3.Series:
        settings = [
            version3.RunSettings(self._run_id(old.table, key), x_range)
            for key, x_range in (old.own_ranges if old.split else ())
        ]
        kept = {name: getattr(old, name) for name in _KEPT_OF_A_SERIES}
        settings.sort(key=lambda one: one.run)
        return version3.Series(**kept, by_run=old.split, run_settings=tuple(settings))

    def _values(self) -> Iterator[version3.Value]:
        for constant in self._old.constants:
            yield version3.Constant(next(self._ids), **asdict(constant))
        for series in self._old.series:
            for result in series.results:
                yield version3.Result(next(self._ids), series.id, **asdict(result))
            for asked in series.readings:
                columns = series.x if asked.given == "x" else (series.y,)
                yield version3.ReadOff(next(self._ids), series.id, columns=columns, **asdict(asked))


_KEPT_OF_A_SERIES = set(version2.Series.__struct_fields__) & set(version3.Series.__struct_fields__)


def _column(old: version2.Column) -> version3.Column:
    supplied = version3.Supplied(**asdict(old.supplied)) if old.supplied else None
    fields: dict[str, Any] = asdict(old) | {"supplied": supplied}
    return version3.Column(**fields)


def _with_runs(document: Document, old: version2.Series) -> Document:
    """The document with a series moved to a table of the runs that it had."""
    entered = {table.id: {column.id for column in table.measured} for table in document.tables}
    found = []
    for run in old.runs:
        own = entered.get(run.table, set())
        if not own or not all(a in entered[old.table] and b in own for a, b in run.columns):
            raise Problem("A run uses a column that is not there.")
        found.append(FoundRun(run.label, run.table, run.columns, old.y))
    document = _with_followers_freed(document, document.find_series(old.id))
    ranges = {key: XRange(**asdict(x_range)) for key, x_range in old.own_ranges}
    # Ranges go along with the series as those of runs that are numbered by their place.
    settings = [RunSettings(-at, ranges.get(run.label)) for at, run in enumerate(old.runs, 1)]
    series = replace(document.find_series(old.id), run_settings=tuple(settings))
    document = with_runs_gathered(document.with_series(series), old.id, found, alike=True)
    moved = document.find_series(old.id)
    series = replace(moved, run_settings=())
    for at, (run, new) in enumerate(zip(old.runs, document.runs_of(moved), strict=True), 1):
        x_range = moved.settings_of(-at).x_range
        series = series.with_settings(RunSettings(new.id, x_range, Rows(run.excluded)))
    return document.with_series(series)


def _with_followers_freed(document: Document, series: Series) -> Document:
    """A table of means took the rows of just the first run, so it gets a plain series of those."""
    for table in document.tables:
        if isinstance(table.origin, MeansOf) and table.origin.series == series.id:
            document = with_copies(document, [series])
            origin = replace(table.origin, series=document.series[-1].id)
            name = free_name(document.table(series.table).name, [g.name for g in document.graphs])
            document = document.with_graph(replace(document.graphs[-1], name=name))
            document = document.with_table(replace(table, origin=origin))
        elif table.source_series == series.id:
            for column in (c for c in table.columns if isinstance(c.content, Carried)):
                document = document.with_column(replace(column, content=RunLabel()))
    return document
