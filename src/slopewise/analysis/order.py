"""The order in which fits and results are worked out, now that columns can use them."""

from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from slopewise.document.model.column import Formula, Supplied
from slopewise.document.model.document import Document, Table
from slopewise.document.model.series import Series
from slopewise.document.names import references
from slopewise.maths.formulas.formula import functions_in, mentions
from slopewise.maths.formulas.functions import FROM_A_FIT


class Task(NamedTuple):
    series: int
    is_results: bool = False
    """Otherwise it is the fit."""


class Planned(NamedTuple):
    task: Task
    uses_fitted_columns: bool
    is_circular: bool


def plan(document: Document) -> list[Planned]:
    """Every series' fit, and its results if it has any, each after all that it needs."""
    through_columns, needs = {}, {}
    for series in document.series:
        table, fit = document.table(series.table), Task(series.id)
        needs[fit] = through_columns[fit] = _for_columns(document, table, series.columns)
        if series.results:
            results = Task(series.id, True)
            summed_up = references.columns_summed_up(table, series)
            through_columns[results] = _for_columns(document, table, summed_up)
            formulas = [result.formula for result in series.results]
            needs[results] = {fit, *through_columns[results], *_named_fits(document, formulas)}
    circular: set[Task] = set()
    while True:
        sorter = TopologicalSorter({t: () if t in circular else n for t, n in needs.items()})
        try:
            order = list(sorter.static_order())
        except CycleError as error:
            circular.update(task for task in error.args[1] if through_columns[task])
        else:
            return [Planned(task, bool(through_columns[task]), task in circular) for task in order]


def _for_columns(document: Document, table: Table, ids: Collection[int]) -> set[Task]:
    if not table.derivation and all(column.fit_used is None for column in table.columns):
        return set()
    tasks = set()
    for column in map(document.column, references.columns_needed(table, ids, with_bars=True)):
        content = column.content
        if isinstance(content, Formula) and content.series is not None:
            series = document.find_series(content.series)
            used = references.fit_names_used(document, table.id, content)
            tasks |= _named_fits(document, [content.text]) | _own_tasks(document, series, used)
            if functions_in(content.text) & FROM_A_FIT.keys():
                tasks.add(Task(series.id))
        elif isinstance(content, Supplied) and table.derivation:
            series = document.find_series(table.derivation.series)
            tasks |= {Task(series.id), *_own_tasks(document, series, {content.name})}
            if content.column is not None:
                tasks |= _for_columns(document, document.table(series.table), [content.column])
    return tasks


def _own_tasks(document: Document, series: Series, names: set[str]) -> set[Task]:
    tasks = (
        {Task(series.id)} if names.intersection(references.own_names(document, series)) else set()
    )
    if any(result.name in names for result in series.results):
        tasks.add(Task(series.id, True))
    return tasks


def _named_fits(document: Document, formulas: list[str]) -> set[Task]:
    shared = {series.id: references.shared_names(document, series) for series in document.series}
    return {Task(i) for i, names in shared.items() if any(mentions(f, names) for f in formulas)}
