"""Every column of a table as numbers with a unit and uncertainties, calculated ones included."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
from msgspec import Struct

from slopewise.analysis.column_needs import ColumnNeeds
from slopewise.analysis.columns.run_rows import Part
from slopewise.analysis.columns.scope import Scope, WholeTable
from slopewise.analysis.columns.uncertainty import with_uncertainty
from slopewise.analysis.columns.units import measured_meaning
from slopewise.analysis.columns.variable import Variable, broken
from slopewise.analysis.from_fits import NO_FITS, FromFits
from slopewise.analysis.shared import Shared
from slopewise.document.cells import numbers
from slopewise.document.model.column import Column, Supplied
from slopewise.document.model.document import Table
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.functions import RUNNING
from slopewise.maths.formulas.tree import calls, names_by_row, names_in
from slopewise.structs import replace


class Given(Struct, frozen=True, eq=False):
    """What a table's columns take from outside it, by their ids."""

    supplied: Mapping[int, Variable] = {}
    fits: Mapping[int, FromFits] = {}
    whole: WholeTable | None = None
    basis: tuple[object, ...] = ()
    """All that `supplied` comes from."""

    def differs(self, other: "Given", column_id: int) -> bool:
        if self.supplied.get(column_id) is not other.supplied.get(column_id):
            return True
        return not self.fits.get(column_id, NO_FITS).is_like(other.fits.get(column_id, NO_FITS))

    def has_same_whole(self, other: "Given") -> bool:
        return (self.whole and self.whole.scope) is (other.whole and other.whole.scope)


class Variables:
    """A table's columns, by id.

    Those whose inputs are the same as in `earlier` are taken from it, and are the same objects.
    `instead` replaces one column's values, for weights that come from the fitted ones.
    """

    def __init__(
        self,
        table: Table,
        shared: Shared,
        part: Part,
        given: Given,
        earlier: "Variables | None" = None,
        instead: tuple[str, Floats] | None = None,
    ) -> None:
        self.table, self.shared, self.part, self.given = table, shared, part, given
        self.conventions, self.constants = shared.conventions, shared.values
        self.scope = Scope(table, shared, part, given.whole)
        self.names, self.meanings = self.scope.names, self.scope.meanings
        self._instead, self._needs = instead, ColumnNeeds(table, self.names)
        self._by_id: dict[int, Variable] = {}
        unchanged = self._unchanged_since(earlier) if earlier else set()
        order, cycle = self._needs.order()
        # Values come first, since an uncertainty may be a formula in any column.
        self._values: dict[int, Variable] = {}
        for column in order:
            is_known = earlier and column.id in unchanged
            value = (
                earlier._values[column.id] if earlier and is_known else self._value(column, cycle)
            )
            self._values[column.id] = value
            self._add(value)
        for column in order:
            if earlier and column.id in unchanged:
                self._add(earlier[column.id])
            elif self._has_own_uncertainty(column):
                self._add(with_uncertainty(self[column.id], self.scope))

    @staticmethod
    def reusing(
        earlier: "Variables | None", table: Table, shared: Shared, part: Part, given: Given
    ) -> "Variables":
        """`earlier` itself, if nothing has changed."""
        if earlier and earlier.table is table and earlier.shared == shared:
            differs = any(given.differs(earlier.given, column.id) for column in table.columns)
            if not differs and given.has_same_whole(earlier.given) and part.is_like(earlier.part):
                return earlier
        return Variables(table, shared, part, given, earlier)

    def with_values(self, name: str, values: Floats) -> "Variables":
        """As if that column held these."""
        return Variables(self.table, self.shared, self.part, self.given, instead=(name, values))

    def __getitem__(self, column_id: int) -> Variable:
        return self._by_id[column_id]

    def __iter__(self) -> Iterator[Variable]:
        return (self[column.id] for column in self.table.columns)

    def _add(self, variable: Variable) -> None:
        self._by_id[variable.column.id] = variable
        self.scope.add(variable)

    def _unchanged_since(self, earlier: "Variables") -> set[int]:
        if earlier.table.row_count != self.table.row_count:
            return set()
        columns = self.table.columns
        touched = {c.name for c in columns if self.given.differs(earlier.given, c.id)}
        if earlier.shared != self.shared:
            differs = partial(self.shared.differs_for, earlier.shared)
            touched.update(c.name for c in columns if differs(c.formula, c.uncertainty))
        if not self.given.has_same_whole(earlier.given):
            touched.update(
                c.name for c in columns if "where" in (c.formula + c.uncertainty).lower()
            )
        sound = {variable.column.id for variable in earlier if not variable.problem}
        return {
            column.id
            for column in columns
            if column.id in sound and self._needs.same_inputs(column, earlier._needs, touched)
        }

    def _has_own_uncertainty(self, column: Column) -> bool:
        if column.id in self.given.supplied:
            return bool(column.uncertainty) and isinstance(column.content, Supplied)
        return bool(column.formula or column.uncertainty) or not column.cells.is_plain

    def _value(self, column: Column, cycle: Problem | None) -> Variable:
        variable = self.given.supplied.get(column.id)
        if not variable:
            variable = self._calculated(column, cycle) if column.formula else self._measured(column)
        if self._instead and self._instead[0] == column.name:
            return replace(variable, numbers=self._instead[1])
        return variable

    def _measured(self, column: Column) -> Variable:
        values, unit = column.values.numbers, column.values.unit
        meaning = measured_meaning(column.name, unit, _typical(values))
        if column.celsius == "kelvin" and meaning.is_reading is False:
            meaning = meaning.as_temperature(difference=False)
        linear = self.conventions.propagation == "linear"
        return Variable(column, unit, meaning, values, (column,), linear=linear)

    def _calculated(self, column: Column, cycle: Problem | None) -> Variable:
        fits, scope = self.given.fits.get(column.id, NO_FITS), self.scope
        try:
            if fits.problem:
                raise fits.problem
            tree = formula.parse(column.formula, [*self._needs.names_for(column), *fits.names])
            used = set(names_in(tree))
            sources = [v for v in self._by_id.values() if v.name in used]
            if not used.intersection(self.table.names) <= scope.columns.keys():
                raise cycle or Problem(f"{column.name} cannot use itself.")
            for source in (source for source in sources if source.is_broken):
                raise cycle or Problem(f"It uses {source.name}, which cannot be calculated.")
            whole = scope.interpreter(fits).finished(tree, column.unit)
            values = scope.per_row(scope.evaluate(whole.tree, fits).value)
        except Problem as problem:
            return broken(column, self.table.row_count, problem.to_keep())
        by_row = [source for source in sources if source.name in names_by_row(tree)]
        beyond = [source.extrapolated for source in by_row if source.extrapolated is not None]
        if fits.reader:
            found = (scope.evaluate(node, fits).value for node in calls(whole.tree, "x_at"))
            for x in found:
                beyond.append(fits.reader.is_beyond_the_data(scope.per_row(x)))
                if fits.reader.y.column.id in self._by_id:
                    beyond[-1] &= ~np.isin(
                        np.arange(len(values)), fits.reader.rows
                    )  # the standards themselves
        return Variable(
            column=column,
            unit=column.unit or whole.label,
            meaning=whole.named(column.name),
            numbers=np.where(np.abs(values) <= numbers.LARGEST, values, np.nan),
            inputs=tuple({c.id: c for source in by_row for c in source.inputs}.values()),
            constants=frozenset(self.constants.keys() & names_in(whole.tree)).union(
                *(source.constants for source in sources)
            ),
            calculation=whole,
            linear=self.conventions.propagation == "linear",
            repeats=scope.repeats(whole.tree),
            uses_neighbours=bool(calls(tree, *RUNNING)) or any(v.uses_neighbours for v in by_row),
            fits=fits,
            scatters={k: s for v in sources for k, s in v.scatters.items()} | dict(fits.scatters),
            extrapolated=np.any(beyond, axis=0) if beyond else None,
        )


def _typical(values: Floats) -> float:
    """The first value that is not 0."""
    early = values[:100]
    return float(next(iter(early[np.abs(early) > 0]), 1.0))
