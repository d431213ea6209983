"""Every column as numbers with a unit and uncertainties, calculated ones included."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from slopewise.analysis.column_needs import ColumnNeeds
from slopewise.analysis.meanings import as_unit_of, measured_meaning
from slopewise.analysis.shared import Shared
from slopewise.analysis.variable import Variable
from slopewise.document.cells import numbers
from slopewise.document.column import Column
from slopewise.document.document import Document, Table
from slopewise.document.rows import Rows
from slopewise.document.uncertainty_rules import amounts_in, is_counts
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.conversion import in_unit
from slopewise.maths.formulas.dimensions import Interpreter
from slopewise.maths.formulas.propagation import Source, Uncertain, combine, evaluate, repeats_in
from slopewise.maths.formulas.tree import Tree, call, names_in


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
        self.names = [*table.names, *shared.values]
        self.meanings = dict(shared.meanings)
        self.kelvin = {c.name: c.celsius == "kelvin" for c in table.columns if c.celsius}
        self._by_id: dict[int, Variable] = {}
        self._known = dict(self.constants)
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
                self._add(self._with_uncertainty(self[column.id]))

    @staticmethod
    def of(document: Document, table_id: int) -> "Variables":
        return Variables(document.table(table_id), Shared(document.constants, document.conventions))

    def __getitem__(self, column_id: int) -> Variable:
        return self._by_id[column_id]

    def __iter__(self) -> Iterator[Variable]:
        return (self[column.id] for column in self.table.columns)

    def _add(self, variable: Variable) -> None:
        self._by_id[variable.column.id] = variable
        self._known[variable.name] = Uncertain(variable.numbers, variable.parts)
        self.meanings[variable.name] = variable.meaning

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
        empty = replace(self._measured(column), numbers=self._per_row(np.nan), inputs=())
        try:
            tree = formula.parse(column.formula, self._needs.names_for(column))
            used = set(names_in(tree))
            sources = [v for v in self._by_id.values() if v.name in used]
            if not used <= self._known.keys():
                raise cycle or Problem(f"{column.name} cannot use itself.")
            for source in sources:
                if source.column.formula and source.problem:
                    raise cycle or Problem(f"It uses {source.name}, which cannot be calculated.")
            whole = Interpreter(self.meanings, self.kelvin).finished(tree, column.unit)
        except Problem as problem:
            return replace(empty, problem=problem)
        values = self._per_row(self.evaluate(whole.tree).value)
        values = self._or_instead(
            column, np.where(np.abs(values) <= numbers.LARGEST, values, np.nan)
        )
        inputs = tuple({c.id: c for source in sources for c in source.inputs}.values())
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
            repeats=max([repeats_in(whole.tree), *(source.repeats for source in sources)]),
        )

    def _with_uncertainty(self, variable: Variable) -> Variable:
        column = variable.column
        calculation = variable.calculation
        parts = dict(self.evaluate(calculation.tree).parts) if calculation else {}
        spreads = self._per_row(np.nan) if column.formula else column.values.spreads
        given = ~np.isnan(spreads)
        problem = variable.problem
        if column.uncertainty and not problem:
            parts = {s: part for s, part in parts.items() if s.kind == "constant"}
            try:
                with np.errstate(invalid="ignore"):
                    rule, kind = self._rule(variable)
                    negative = Rows.where((variable.numbers if kind == "counts" else rule) < 0)
                if negative:
                    what = "A count" if kind == "counts" else "An uncertainty"
                    problem = Problem(f"{what} cannot be negative, as in {negative.in_words()}.")
                rule = np.where((rule >= 0) & (rule < 1e150), rule, np.nan)
                source = Source(column.name, "reading" if given.any() else kind)
                parts[source] = np.where(given, spreads, rule)
            except Problem as error:
                problem = error
        elif given.any():
            parts[Source(column.name, "reading")] = spreads
        parts = {source: self._per_row(part) for source, part in parts.items()}
        return replace(variable, parts=parts, problem=problem)

    def _rule(self, variable: Variable) -> tuple[Floats, Literal["reading", "counts", "share"]]:
        """The uncertainties that a column's rule gives, and whether they follow the reading."""
        text, names = variable.column.uncertainty.strip().lstrip("±"), self.names
        if is_counts(text) and (text == "√N" or "N" not in names):
            return np.sqrt(variable.numbers), "counts"
        if text not in names and (amounts := amounts_in(text)):
            total = self._per_row(sum(_amount(variable, amount) for amount in amounts))
            return total, "share" if any(a.suffix == "%" for a in amounts) else "reading"
        tree = formula.parse(text, names)
        interpreter, unit = Interpreter(self.meanings, self.kelvin), variable.meaning.unit
        rule = interpreter.meaning(tree).as_temperature(difference=True)
        if rule.unit and unit and rule.unit.factor_to(unit):
            rule = in_unit(rule, unit)
        elif rule.unit and unit and isinstance(tree, str):
            raise Problem(f"An uncertainty in {rule.unit} does not suit {variable.name}.")
        values = self._per_row(self.evaluate(rule.tree).value)
        if tree == call("sqrt", variable.name):
            return values, "counts"
        return values, "share" if variable.name in names_in(tree) else "reading"

    def evaluate(self, tree: Tree) -> Uncertain:
        half_range = self.conventions.repeats == "half range"
        return evaluate(tree, self._known, half_range=half_range, resolution=self._resolution)

    def _resolution(self, tree: Tree) -> Floats:
        """How far the last decimal place of its readings moves this."""
        names = {name: Uncertain(constant.value) for name, constant in self.constants.items()}
        for variable in (v for v in self._by_id.values() if v.name in names_in(tree)):
            own = variable.calculation
            step = self._resolution(own.tree) if own else variable.column.resolution
            names[variable.name] = Uncertain(
                variable.numbers, {Source(variable.name, "reading"): step}
            )
        return floats(combine(evaluate(tree, names).parts.values()))

    def _per_row(self, values: Floats | float) -> Floats:
        return np.broadcast_to(floats(values), self.table.row_count)


def _amount(variable: Variable, amount: numbers.Reading) -> Floats | float:
    """One term of an uncertainty, such as 2%, 0.01, 5 mV or 2 digits, in the column's unit."""
    size, suffix = float(amount.number), amount.suffix
    if size < 0:
        raise Problem("An uncertainty cannot be negative.")
    if suffix == "%":
        return size * np.abs(variable.numbers) / 100
    if suffix in ("digit", "digits", "dgt") and not variable.column.formula:
        return size * variable.column.resolution
    factor = as_unit_of(variable.meaning, suffix).factor_to(variable.meaning.unit)
    if factor is None:
        raise Problem(f"An uncertainty in {suffix} does not suit {variable.name}.")
    return size * factor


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
