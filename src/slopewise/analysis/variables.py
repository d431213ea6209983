"""Every column as numbers with a unit and uncertainties, calculated ones included."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from slopewise.analysis.column_needs import ColumnNeeds
from slopewise.analysis.column_uncertainty import with_uncertainty
from slopewise.analysis.meanings import measured_meaning
from slopewise.analysis.scope import NO_FITS, Scope
from slopewise.analysis.shared import Shared
from slopewise.analysis.variable import Variable
from slopewise.document.cells import numbers
from slopewise.document.column import Column
from slopewise.document.document import Document, Table
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.functions import RUNNING
from slopewise.maths.formulas.tree import calls, names_by_row, names_in


class Variables:
    """A table's columns, by id.

    Those whose inputs are the same as in `earlier` are taken from it, and are the same objects.
    `instead` replaces one column's values, for weights that come from the fitted ones.
    """

    def __init__(
        self,
        table: Table,
        shared: Shared,
        earlier: "Variables | None" = None,
        instead: tuple[str, Floats] | None = None,
    ) -> None:
        self.table, self.shared, self._instead = table, shared, instead
        self.conventions, self.constants = shared.conventions, shared.values
        self.scope = Scope(table, shared, table.id)
        self.names, self.meanings = self.scope.names, self.scope.meanings
        self._by_id: dict[int, Variable] = {}
        self._needs = ColumnNeeds(table, self.names)
        unchanged = self._unchanged_since(earlier) if earlier else set()
        order, cycle = self._needs.order()
        # Values come first, since an uncertainty may be a formula in any column.
        self._values: dict[int, Variable] = {}
        for column in order:
            if earlier and column.id in unchanged:
                variable = earlier._values[column.id]
            else:
                variable = (
                    self._calculated(column, cycle) if column.formula else self._measured(column)
                )
            self._values[column.id] = variable
            self._add(variable)
        for column in order:
            if earlier and column.id in unchanged:
                self._add(earlier[column.id])
            elif column.formula or column.uncertainty or not column.cells.is_plain:
                self._add(with_uncertainty(self[column.id], self.scope, NO_FITS))

    @staticmethod
    def of(document: Document, table_id: int) -> "Variables":
        return Variables(document.table(table_id), Shared(document.constants, document.conventions))

    def with_values(self, name: str, values: Floats) -> "Variables":
        """As if that column held these."""
        return Variables(self.table, self.shared, instead=(name, values))

    def __getitem__(self, column_id: int) -> Variable:
        return self._by_id[column_id]

    def __iter__(self) -> Iterator[Variable]:
        return (self[column.id] for column in self.table.columns)

    def _add(self, variable: Variable) -> None:
        self._by_id[variable.column.id] = variable
        self.scope.add(variable)

    def _unchanged_since(self, earlier: "Variables") -> set[int]:
        if earlier.shared != self.shared or earlier.table.row_count != self.table.row_count:
            return set()
        sound = {variable.column.id for variable in earlier if not variable.problem}
        return {
            column.id
            for column in self.table.columns
            if column.id in sound and self._needs.same_inputs(column, earlier._needs)
        }

    def _measured(self, column: Column) -> Variable:
        values = self._or_instead(column, column.values.numbers)
        linear = self.conventions.propagation == "linear"
        unit = column.values.unit
        meaning = measured_meaning(column.name, unit, _typical(values))
        if column.celsius == "kelvin" and meaning.is_reading is False:
            meaning = meaning.as_temperature(difference=False)
        return Variable(column, unit, meaning, values, (column,), linear=linear)

    def _or_instead(self, column: Column, values: Floats) -> Floats:
        return self._instead[1] if self._instead and self._instead[0] == column.name else values

    def _calculated(self, column: Column, cycle: Problem | None) -> Variable:
        empty = replace(self._measured(column), numbers=self.scope.per_row(np.nan), inputs=())
        try:
            tree = formula.parse(column.formula, self._needs.names_for(column))
            used = set(names_in(tree))
            sources = [v for v in self._by_id.values() if v.name in used]
            if not used <= self.meanings.keys():
                raise cycle or Problem(f"{column.name} cannot use itself.")
            for source in sources:
                if source.column.formula and source.problem:
                    raise cycle or Problem(f"It uses {source.name}, which cannot be calculated.")
            whole = self.scope.interpreter().finished(tree, column.unit)
            values = self.scope.per_row(self.scope.evaluate(whole.tree).value)
        except Problem as problem:
            return replace(empty, problem=problem)
        values = self._or_instead(
            column, np.where(np.abs(values) <= numbers.LARGEST, values, np.nan)
        )
        by_row = [source for source in sources if source.name in names_by_row(tree)]
        inputs = tuple({c.id: c for source in by_row for c in source.inputs}.values())
        return replace(
            empty,
            unit=column.unit or whole.label,
            meaning=whole.named(column.name),
            numbers=values,
            inputs=inputs,
            constants=frozenset(self.constants.keys() & names_in(whole.tree)).union(
                *(source.constants for source in sources)
            ),
            calculation=whole,
            repeats=self.scope.repeats(whole.tree),
            uses_neighbours=bool(calls(tree, *RUNNING)) or any(v.uses_neighbours for v in by_row),
        )


def _typical(values: Floats) -> float:
    """The first value that is not 0."""
    early = values[:100]
    return float(next(iter(early[np.abs(early) > 0]), 1.0))


def table_variables(
    document: Document, earlier: Mapping[int, Variables] | None = None
) -> dict[int, Variables]:
    """For each table, by its id. What an edit has not touched is taken from `earlier`."""
    shared, found = Shared(document.constants, document.conventions), {}
    for table in document.tables:
        old = (earlier or {}).get(table.id)
        same = old and old.table is table and old.shared == shared
        found[table.id] = old if old and same else Variables(table, shared, old)
    return found
