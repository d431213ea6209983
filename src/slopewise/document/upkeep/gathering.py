"""Making the table of runs for readings that stand side by side or in several tables.

It has a column for each quantity, under the name that the runs' columns share: x for x1, x2 and
x3. The series moves to it, and so do the formulas that are to serve every run, rewritten in those
names. No run is then special, and x2 - x1 in the table of readings means just those two columns.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import count

from slopewise.document.model import models
from slopewise.document.model.column import Column, Formula, Gathered, RunLabel
from slopewise.document.model.document import Document
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import ColumnSet
from slopewise.document.model.series import Series
from slopewise.document.model.table import RunsOf, Table
from slopewise.document.model.uncertainty_rules import uncertainty_formula
from slopewise.document.names.naming import free_name, namesake
from slopewise.document.names.needs import columns_in_use, columns_needed, columns_summed_up
from slopewise.document.suggest.runs import FoundRun, shared_name
from slopewise.document.upkeep.renumbering import renumbered_series
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import renamed
from slopewise.structs import replace


def with_runs_gathered(
    document: Document, series_id: int, runs: Sequence[FoundRun], *, alike: bool = False
) -> Document:
    """Return the document with a series moved from its typed table to a table of these runs.

    A calculated column that the runs' tables work out in different ways stays each one's own,
    unless `alike` says that the series' formulas are to serve them all.
    """
    return _Gathering(document, document.find_series(series_id), runs, alike).done()


def with_shared_column(document: Document, table_id: int, name: str) -> Document:
    """Add a column `name` to a table of runs, if every run's own table has one of that name."""
    table = document.table(table_id)
    sources = {run.id: _namesake_in(document.table(run.table), name) for run in table.column_sets}
    if None in sources.values() or name in table.names:
        return document
    return _with_gathered(
        document, table_id, Column(document.next_id, name, "", Gathered()), sources
    )


def without_unused(document: Document, column_ids: Collection[int]) -> Document:
    """Return the document without those of `column_ids` that nothing else needs."""
    for table in document.tables:
        wanted = {column.id for column in table.columns if column.id not in column_ids}
        needed = columns_needed(table, wanted | columns_in_use(document, table), with_bars=True)
        columns = tuple(column for column in table.columns if column.id in needed)
        if 2 <= len(columns) < len(table.columns):
            document = document.with_table(replace(table, columns=columns))
    return document


def _namesake_in(table: Table, name: str) -> int | None:
    place = namesake(table.names, name)
    return None if place is None else table.columns[place].id


def _with_gathered(
    document: Document, table_id: int, column: Column, sources: Mapping[int, int | None]
) -> Document:
    """Add a column that holds, for each run by its id, the column with the id in `sources`."""
    table, runs = document.table(table_id), []
    for run in table.column_sets:
        own = sources[run.id]
        runs.append(run if own is None else replace(run, columns=(*run.columns, (column.id, own))))
    columns = (*table.columns, column)
    return document.with_table(replace(table, columns=columns, origin=RunsOf(tuple(runs))))


class _Gathering:
    def __init__(
        self, document: Document, series: Series, runs: Sequence[FoundRun], alike: bool
    ) -> None:
        self._alike = alike
        self._before, self._series, self._found = document, series, runs
        self._source = document.table(series.table)
        self._document, self._table_id = self._with_table_of_runs(document)
        self._twins: dict[int, int] = {}
        """The id in the table of runs, by that of each column of the series' old table."""
        self._copied: list[Column] = []
        """The calculated columns whose formulas now serve every run."""

    def done(self) -> Document:
        for column in self._columns_to_take():
            self._twins[column.id] = self._twin(column)
        for old_id, new_id in self._twins.items():
            if new_id not in self._before.ids:
                self._share_formulas(self._before.column(old_id), new_id)
        return without_unused(self._with_series_moved(), self._copies_elsewhere())

    @property
    def _table(self) -> Table:
        return self._document.table(self._table_id)

    def _with_table_of_runs(self, document: Document) -> tuple[Document, int]:
        """A second series of the same runs shares their table."""
        wanted = [(run.label, run.table) for run in self._found]
        for table in document.tables:
            if [(run.label, run.table) for run in table.column_sets] == wanted:
                return document, table.id
        ids = count(document.next_id)
        name = free_name("Runs", [table.name for table in document.tables])
        labels = Column(
            next(ids), free_name("run", document.names(self._source.id)), "", RunLabel()
        )
        runs = (
            ColumnSet(next(ids), run.label, run.table, (), document.table(run.table).row_count)
            for run in self._found
        )
        table = Table(next(ids), name, (labels,), RunsOf(tuple(runs)))
        # It stands before any table of fits that is to come from it.
        place = 1 + max(document.tables.index(document.table(run.table)) for run in self._found)
        followers = [i for i, t in enumerate(document.tables) if t.source_series == self._series.id]
        place = min([place, *followers])
        tables = (*document.tables[:place], table, *document.tables[place:])
        return replace(document, tables=tables), table.id

    def _columns_to_take(self) -> list[Column]:
        """What the series needs, each quantity that the runs have, and the formulas in those."""
        source, series = self._source, self._series
        paired = {column_id for run in self._found for column_id, _ in run.columns}
        owned = {own for run in self._found for _, own in run.columns}
        of_other_runs = owned - paired
        wanted = {*series.columns, *columns_summed_up(self._before, series)}
        wanted.update(*(read_off.columns for read_off in self._before.read_offs_of(series.id)))
        for column in source.columns:
            needed = columns_needed(source, [column.id])
            is_for_each_run = bool(needed & paired) or column.fit_used == series.id
            if (is_for_each_run or column.is_entered) and not needed & of_other_runs:
                wanted.add(column.id)
        needed = columns_needed(source, wanted, with_bars=True)
        return [column for column in source.columns if column.id in needed]

    def _twin(self, column: Column) -> int:
        """The id of the column that stands for this one in the table of runs. It may be new."""
        sources = [self._source_of(column, run) for run in self._found]
        if column.formula and not self._differs_between_runs(column, sources):
            self._copied.append(column)
            for other in self._table.columns:
                if other.name == column.name and other.formula:
                    return other.id
            name = free_name(column.name, self._document.names(self._table_id))
            copy = replace(column, id=self._document.next_id, name=name)
            columns = (*self._table.columns, copy)
            self._document = self._document.with_table(replace(self._table, columns=columns))
            return copy.id
        runs = self._table.column_sets
        for other in self._table.columns:
            if other.supplied and [run.sources.get(other.id) for run in runs] == sources:
                return other.id
        name = self._shared_name(column, sources)
        twin = Column(
            self._document.next_id, name, "", Gathered(bool(column.formula)), celsius=column.celsius
        )
        by_run = {run.id: own for run, own in zip(runs, sources, strict=True)}
        self._document = _with_gathered(self._document, self._table_id, twin, by_run)
        return twin.id

    def _source_of(self, column: Column, run: FoundRun) -> int | None:
        if column.id in (pairs := dict(run.columns)):
            return pairs[column.id]
        if run.table == self._source.id:
            return column.id
        return _namesake_in(self._before.table(run.table), column.name)

    def _differs_between_runs(self, column: Column, sources: Sequence[int | None]) -> bool:
        """Whether some run's table has its own, different way to get this calculated column."""
        own = [self._before.column(source) for source in sources if source is not None]
        if (
            self._alike
            or column.fit_used is not None
            or all(_are_alike(column, other) for other in own)
        ):
            return False
        if None in sources:
            raise Problem(
                f"The tables calculate {column.name} in different ways, and some do not at all. "
                f"Give each of them a column {column.name}."
            )
        return True

    def _shared_name(self, column: Column, sources: Sequence[int | None]) -> str:
        names = [self._before.column(source).name for source in sources if source is not None]
        name = shared_name(tuple(names)) if len(set(names)) > 1 else column.name
        if not name and column.id in columns_needed(self._source, self._series.x):
            name = "x"
        elif not name and column.id in columns_needed(self._source, [self._series.y]):
            name = "y"
        taken = set(self._source.names) - {column.name, *names}
        return free_name(name or column.name, taken.union(self._document.names(self._table_id)))

    def _share_formulas(self, old: Column, twin_id: int) -> None:
        """Write a column's formula and its rule of uncertainty in the runs' shared names."""
        twin = self._document.column(twin_id)
        if twin.formula:
            twin = replace(twin, content=Formula(self._shared(old.formula), old.fit_used))
        if uncertainty_formula(old):
            twin = replace(twin, uncertainty=self._shared(old.uncertainty))
        elif not twin.formula:  # it serves any run that has none of its own
            twin = replace(twin, uncertainty=old.uncertainty)
        self._document = self._document.with_column(twin)

    def _shared(self, formula: str) -> str:
        return renamed(formula, self._before.names(self._source.id), self._new_names)

    @property
    def _new_names(self) -> dict[str, str]:
        return {
            self._before.column(old).name: self._document.column(new).name
            for old, new in self._twins.items()
        }

    def _with_series_moved(self) -> Document:
        document, new_names = self._document, self._new_names
        ids = self._twins | {self._source.id: self._table_id}
        series = replace(self._series, by_run=True, excluded=Rows())
        series = renumbered_series(series, lambda old: ids.get(old, old))
        if isinstance(series.model, models.Custom):
            x_names = [self._before.column(column_id).name for column_id in self._series.x]
            spelled = {name: "x" if len(x_names) == 1 else new_names[name] for name in x_names}
            text = renamed(series.model.text, x_names, spelled)
            series = replace(series, model=replace(series.model, text=text))
        for result in document.results_of(series.id):
            text = renamed(result.formula, self._source.names, {}, new_names)
            document = document.with_value(replace(result, formula=text))
        for read_off in document.read_offs_of(series.id):
            columns = tuple(ids[column_id] for column_id in read_off.columns)
            document = document.with_value(replace(read_off, columns=columns))
        return document.with_series(series)

    def _copies_elsewhere(self) -> set[int]:
        """The ids of the columns, in the runs' own tables, whose formulas are now shared."""
        found = {column.id for column in self._copied}
        for column in self._copied:
            sources = (self._source_of(column, run) for run in self._found)
            found.update(
                own
                for own in sources
                if own is not None and _are_alike(column, self._before.column(own))
            )
        return found


def _are_alike(one: Column, other: Column) -> bool:
    return (one.formula, one.unit, one.uncertainty) == (
        other.formula,
        other.unit,
        other.uncertainty,
    )
