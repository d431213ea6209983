"""The variables of every table, and of each run of a series."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from slopewise.analysis.columns.run_rows import Part
from slopewise.analysis.columns.whole_table import Given, Variables
from slopewise.analysis.fit_names import fits_for_columns
from slopewise.analysis.outcome import Outcomes
from slopewise.analysis.run_tables import run_tables
from slopewise.analysis.shared import Shared
from slopewise.analysis.tables.runs import SplitTable, split_table
from slopewise.analysis.tables.table_of_fits import supplied_to
from slopewise.document.model.document import Document, Table
from slopewise.document.model.series import Series
from slopewise.maths.formulas.formula import mentions_summed_up
from slopewise.structs import replace


class Tables(Mapping[int, Variables]):
    """By id."""

    def __init__(self, whole: Mapping[int, Variables], split: Mapping[int, SplitTable]) -> None:
        self.whole, self.split = whole, split

    def __getitem__(self, table_id: int) -> Variables:
        return self.whole[table_id]

    def __iter__(self) -> Iterator[int]:
        return iter(self.whole)

    def __len__(self) -> int:
        return len(self.whole)


@np.errstate(all="ignore")  # what is undefined is NaN, and is shown as such
def table_variables(
    document: Document, earlier: Tables | None = None, outcomes: Outcomes | None = None
) -> Tables:
    """What an edit has not touched is taken from `earlier`. Columns use the fits in `outcomes`."""
    shared = Shared(document.constants, document.conventions)
    earlier = earlier or Tables({}, {})
    outcomes = outcomes or {}
    whole: dict[int, Variables] = {}
    split = {}
    for table in document.tables:
        old, given = earlier.get(table.id), Given()
        if table.derivation:
            series = document.find_series(table.derivation.series)
            runs = outcomes.get(series.id, ())
            given = supplied_to(
                document, table, whole[series.table], runs, old.given if old else None
            )
        fits_for = partial(fits_for_columns, document, table, outcomes)
        if table.split_by is None:
            given = replace(given, fits=fits_for())
            whole[table.id] = Variables.reusing(old, table, shared, Part(table.id), given)
        else:
            was = earlier.split.get(table.id)
            looks = _sums_up_its_labels(document, table)
            split[table.id] = split_table(
                table, shared, given, fits_for, was, looks_at_all_groups=looks
            )
            whole[table.id] = split[table.id].whole
    return Tables(whole, split)


def runs_of(
    document: Document, series: Series, tables: Tables, outcomes: Outcomes
) -> list[tuple[Series, Variables]]:
    """Each as a series of its own, with its readings. A series with no runs is its only one."""
    own = tables[series.table]
    if series.split:
        found: Sequence[Variables] = list(tables.split[series.table].groups.values())
    else:
        old = {one.fitted.part.key: one.fitted.variables for one in outcomes.get(series.id, ())}
        earlier = {key: variables.table for key, variables in old.items()}
        found = [
            Variables.reusing(
                old.get(part.key),
                table,
                own.shared,
                part,
                Given(fits=fits_for_columns(document, table, outcomes, part.key)),
            )
            for table, part in (run_tables(document, series, earlier) if series.runs else ())
        ]
    return [(_as_its_own(series, one.part), one) for one in found] or [(series, own)]


def _as_its_own(series: Series, part: Part) -> Series:
    x_range = series.range_of(part.key)
    excluded = part.own_rows((series.run(part.key) or series).excluded)
    return replace(series, excluded=excluded, x_range=x_range, split=False, runs=(), own_ranges=())


def _sums_up_its_labels(document: Document, table: Table) -> bool:
    formulas = [column.formula for column in table.columns]
    formulas += [r.formula for series in document.series_from(table.id) for r in series.results]
    labels = {column.name for column in table.columns if column.id == table.split_by}
    return any(mentions_summed_up(formula, table.names) & labels for formula in formulas)
