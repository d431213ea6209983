"""The columns of a derived table: each run's parameters and results, or each set's mean."""

from collections.abc import Sequence

import numpy as np

from slopewise.analysis.columns.units import measured_meaning
from slopewise.analysis.columns.variable import Variable, broken
from slopewise.analysis.columns.whole_table import Given, Variables
from slopewise.analysis.fits.shared_axes import meaning_change
from slopewise.analysis.from_fits import are_same
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.tables.table_of_means import of_repeats
from slopewise.document.cells.groups import Groups
from slopewise.document.model.column import Column, Supplied
from slopewise.document.model.derived import carried_rows, source_groups
from slopewise.document.model.document import Document, Table
from slopewise.document.model.series import Series
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes
from slopewise.maths.uncertainty.uncertain import ENOUGH_REPEATS, Source
from slopewise.structs import replace


def supplied_to(
    document: Document,
    table: Table,
    source: Variables,
    outcomes: Sequence[Outcome],
    earlier: Given | None,
) -> Given:
    """`outcomes` are those of the series that it comes from, and `source` is that one's table."""
    assert table.derivation is not None
    derivation, series = table.derivation, document.find_series(table.derivation.series)
    columns = [column for column in table.columns if isinstance(column.content, Supplied)]
    basis = (
        derivation,
        source,
        *columns,
        *([series.excluded] if derivation.repeats_by else outcomes),
    )
    if earlier and are_same(earlier.basis, basis):
        return Given({column.id: earlier.supplied[column.id] for column in columns}, basis=basis)
    groups, found = source_groups(document, derivation), {}
    by_key = {outcome.fitted.part.key: outcome for outcome in outcomes}
    for column in columns:
        content = column.content
        assert isinstance(content, Supplied)
        if content.kind == "fit":
            runs = [by_key.get(key) for key in derivation.keys]
            found[column.id] = _of_fits(column, content.name, runs, source)
        elif content.column is None or not groups:
            meaning = measured_meaning(column.name, column.values.unit, 1.0)
            found[column.id] = Variable(
                column, meaning.label, meaning, column.values.numbers, (column,)
            )
        elif content.kind == "carried":
            variable = source[content.column]
            found[column.id] = _as_settings(
                variable.take(carried_rows(variable.column, groups, derivation.keys), column)
            )
        else:
            sets = _sets(groups, derivation.keys, series, source[content.column])
            found[column.id] = of_repeats(
                column, source[content.column], sets, len(derivation.keys), source
            )
    return Given(found, basis=basis)


def _as_settings(variable: Variable) -> Variable:
    """Its bars no longer follow a reading that this table has."""
    parts = {
        source if source.is_common else source._replace(kind="reading"): part
        for source, part in variable.parts.items()
    }
    return replace(variable, parts=parts)


def _sets(groups: Groups, keys: Sequence[str], series: Series, variable: Variable) -> Indexes:
    """For each row of the source, the row that it is averaged into, or −1."""
    places = {key: row for row, key in enumerate(keys)}
    rows = np.array([*(places.get(key, -1) for key in groups.keys), -1])[groups.codes]
    left_out = series.excluded.mask(len(rows)) | np.isnan(variable.numbers)
    return np.where(left_out, -1, rows)


def _of_fits(
    column: Column, name: str, runs: Sequence[Outcome | None], source: Variables
) -> Variable:
    found = [outcome.usables.get(name) if outcome else None for outcome in runs]
    first = next((usable.meaning for usable in found if usable), None)
    if not first:
        return broken(column, len(runs), Problem(f"No run has a value for {name}."))
    numbers = np.full(len(runs), np.nan)
    parts: dict[Source, Floats] = {}
    solved = (one.solved for one in runs if one and one.parameters)
    rough = any(fitted.scatter.parameter_dof < ENOUGH_REPEATS - 1 for fitted in solved)
    for row, (outcome, usable) in enumerate(zip(runs, found, strict=True)):
        change = usable and meaning_change(usable.meaning, first)
        if outcome and change:
            number = outcome.as_quoted[name]
            numbers[row] = change(float(number.value))
            for one, part in number.parts.items():
                in_table = _among_runs(one, outcome, rough=rough)
                parts.setdefault(in_table, np.zeros(len(runs)))[row] += part * change.factor
    linear = source.conventions.propagation == "linear"
    return Variable(
        column, first.label, first.named(column.name), numbers, (), parts=parts, linear=linear
    )


def _among_runs(source: Source, outcome: Outcome, *, rough: bool) -> Source:
    """A run's own errors are its row's. A constant, or another series' fit, is common to all."""
    fitted = outcome.fitted
    if source.kind == "fit" and source.name == fitted.key:
        return Source("each fit", "few repeats" if rough else "reading", source.number)
    if source.kind == "fit":
        dof = outcome.scatters[source.name].parameter_dof
        return Source("another fit", "constant", source.number, dof=dof, of_fit=source.name)
    from_its_rows = source.makeup and source.makeup.readings == (fitted.part.table, fitted.part.key)
    if from_its_rows or source.of_fit == fitted.key:
        return Source(source.name, "reading", source.number)
    return source._replace(kind="constant")
