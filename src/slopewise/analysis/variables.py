"""Every column as numbers with a unit and uncertainties, calculated ones included."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from slopewise.document import numbers
from slopewise.document.definitions import constant_reading, is_counts
from slopewise.document.document import Column, Document
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Mask, Numbers, floats
from slopewise.maths.fits.linear import decimals
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.dimensions import Typed, convert, is_celsius, with_units
from slopewise.maths.formulas.propagation import Source, Uncertain, combine, evaluate
from slopewise.maths.units.unit import Unit


@dataclass(frozen=True, eq=False)
class Variable:
    column: Column
    unit: str
    numbers: Floats
    inputs: tuple[Column, ...]
    """The measured columns that it comes from."""
    parts: Mapping[Source, Floats] = field(default_factory=dict)
    typed: Typed | None = None
    """A calculated column's formula, with its unit conversions."""
    problem: Problem | None = None
    """Why its formula, or else its uncertainty, cannot be worked out."""
    linear: bool = False

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def exact(self) -> Numbers:
        return decimals(self.numbers) if self.column.formula else self.column.exact

    @property
    def filled(self) -> Mask:
        filled = ~np.isnan(self.numbers)
        for column in self.inputs:
            filled = filled | column.cells.filled
        return filled

    @cached_property
    def undefined(self) -> Mask:
        """Rows that have every reading, but lie outside the formula's domain."""
        undefined = np.isnan(self.numbers) & (self.typed is not None)
        for column in self.inputs:
            undefined &= ~np.isnan(column.values.numbers)
        return undefined

    @property
    def own_parts(self) -> dict[Source, Floats]:
        """Without the constants, whose uncertainty is common to all rows."""
        return {source: part for source, part in self.parts.items() if source.kind != "constant"}

    @property
    def counted(self) -> bool:
        """Whether some of its uncertainty is the √N of counts."""
        return any(source.kind == "counts" for source in self.parts)

    @cached_property
    def bars(self) -> Floats | None:
        """Each row's uncertainty, NaN where it is missing."""
        return (
            floats(combine(self.own_parts.values(), linear=self.linear)) if self.own_parts else None
        )


class Variables:
    """By column id. `counts` replaces one column's values, for weights from fitted counts."""

    def __init__(self, document: Document, counts: tuple[str, Floats] | None = None) -> None:
        self.document = document
        self._counts = counts
        self._by_id: dict[int, Variable] = {}
        self.kelvin = {c.name: c.celsius == "kelvin" for c in document.columns if c.celsius}
        self.constants: dict[str, Uncertain] = {}
        self.types: dict[str, Typed] = {}
        for constant in document.constants:
            name, (value, spread, unit) = constant.name, constant_reading(constant)
            parts = {Source(name, "constant"): float(spread)} if spread else {}
            self.constants[name] = Uncertain(np.float64(value), parts)
            self.types[name] = Typed(name, Unit.parse(unit), name * is_celsius(unit))
        self._known = dict(self.constants)
        order, cycle = self._order()
        # Values come first, since an uncertainty may be a formula in any column.
        for column in order:
            self._add(self._calculated(column, cycle) if column.formula else self._measured(column))
        for column in order:
            if column.formula or column.uncertainty or not column.cells.is_plain:
                self._add(self._with_uncertainty(self[column.id]))

    def __getitem__(self, column_id: int) -> Variable:
        return self._by_id[column_id]

    def __iter__(self) -> Iterator[Variable]:
        return (self[column.id] for column in self.document.columns)

    def _add(self, variable: Variable) -> None:
        name, unit = variable.name, variable.unit
        self._by_id[variable.column.id] = variable
        self._known[name] = Uncertain(variable.numbers, variable.parts)
        reading = variable.typed is None or bool(variable.typed.celsius) or _from_kelvin(variable)
        celsius = name * (is_celsius(unit) and reading)
        self.types[name] = Typed(name, Unit.parse(unit), celsius, not unit and not variable.typed)

    def _order(self) -> tuple[list[Column], Problem | None]:
        """Each column after those that it uses. Columns in a cycle come last."""
        columns = {column.name: column for column in self.document.columns}
        uses = {
            name: formula.mentions(c.formula, self._names(c)) & columns.keys()
            for name, c in columns.items()
            if c.formula
        }
        if not uses:
            return list(columns.values()), None
        sorter = TopologicalSorter({name: uses.get(name, ()) for name in columns})
        order: list[str] = []
        cycle = None
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = Problem(f"This goes in a circle: {' needs '.join(error.args[1][::-1])}.")
        while ready := sorter.get_ready():
            order += ready
            sorter.done(*ready)
        return [columns[name] for name in dict.fromkeys([*order, *columns])], cycle

    def _names(self, column: Column) -> list[str]:
        """A column called T² may have the formula T², which then means T squared."""
        return [name for name in self.document.names if name != column.name or name.isidentifier()]

    def _measured(self, column: Column) -> Variable:
        values = self._counted(column, column.values.numbers)
        linear = self.document.conventions.propagation == "linear"
        return Variable(column, column.values.unit, values, (column,), linear=linear)

    def _counted(self, column: Column, values: Floats) -> Floats:
        return self._counts[1] if self._counts and self._counts[0] == column.name else values

    def _calculated(self, column: Column, cycle: Problem | None) -> Variable:
        empty = replace(self._measured(column), inputs=())
        try:
            tree = formula.parse(column.formula, self._names(column))
            used = set(formula.names_in(tree))
            sources = [v for v in self._by_id.values() if v.name in used]
            if not used <= self._known.keys():
                raise cycle or Problem(f"{column.name} cannot use itself.")
            for source in sources:
                if source.column.formula and source.problem:
                    raise cycle or Problem(f"It uses {source.name}, which cannot be calculated.")
            typed = convert(with_units(tree, self.types, self.kelvin), column.unit)
        except Problem as problem:
            return replace(empty, problem=problem)
        values = self._per_row(self._evaluate(typed.tree).value)
        values = self._counted(column, np.where(np.abs(values) <= numbers.LARGEST, values, np.nan))
        inputs = tuple({c.id: c for source in sources for c in source.inputs}.values())
        unit = column.unit or str(typed.unit)
        return replace(empty, unit=unit, numbers=values, inputs=inputs, typed=typed)

    def _with_uncertainty(self, variable: Variable) -> Variable:
        column = variable.column
        parts = dict(self._evaluate(variable.typed.tree).parts) if variable.typed else {}
        spreads = column.values.spreads
        given = ~np.isnan(spreads)
        source, problem = Source(column.name, "reading"), variable.problem
        if column.uncertainty and not problem:
            parts = {s: part for s, part in parts.items() if s.kind == "constant"}
            try:
                with np.errstate(invalid="ignore"):
                    rule, counted = self._rule(variable)
                    negative = Rows.where((variable.numbers if counted else rule) < 0)
                if negative:
                    what = "A count" if counted else "An uncertainty"
                    problem = Problem(f"{what} cannot be negative, as in {negative.in_words()}.")
                parts[source._replace(kind="counts") if counted and not given.any() else source] = (
                    np.where(given, spreads, np.where((rule >= 0) & (rule < 1e150), rule, np.nan))
                )
            except Problem as error:
                problem = error
        elif given.any():
            parts[source] = spreads
        parts = {source: self._per_row(part) for source, part in parts.items()}
        return replace(variable, parts=parts, problem=problem)

    def _rule(self, variable: Variable) -> tuple[Floats, bool]:
        """The uncertainties that a column's rule gives, and whether they are those of counts."""
        text, names = variable.column.uncertainty.strip().lstrip("±"), self.document.names
        unit = Unit.parse(variable.unit)
        if is_counts(text) and (text == "√N" or "N" not in names):
            return np.sqrt(variable.numbers), True
        if numbers.parse(text) and text not in names:
            amount, _, suffix = numbers.typed_reading(text)
            factor = Unit.parse(suffix).factor_to(unit) if suffix and suffix != "%" else 1.0
            if amount < 0:
                raise Problem("An uncertainty cannot be negative.")
            if factor is None:
                raise Problem(f"An uncertainty in {suffix} does not suit {variable.name}.")
            share = np.abs(variable.numbers) / 100 if suffix == "%" else factor
            return self._per_row(float(amount) * share), False
        tree = formula.parse(text, names)
        typed = with_units(tree, self.types, self.kelvin)
        factor = typed.unit.factor_to(unit) if typed.unit and unit else 1.0
        if factor is None and isinstance(tree, str):
            raise Problem(f"An uncertainty in {typed.unit} does not suit {variable.name}.")
        counted = tree == formula.call("sqrt", variable.name)
        return self._per_row(self._evaluate(typed.tree).value * (factor or 1.0)), counted

    def _evaluate(self, tree: formula.Tree) -> Uncertain:
        half_range = self.document.conventions.repeats == "half range"
        return evaluate(tree, self._known, half_range=half_range)

    def _per_row(self, values: Floats | float) -> Floats:
        return np.broadcast_to(floats(values), self.document.row_count)


def _from_kelvin(variable: Variable) -> bool:
    """As in T - 273.15, which is a reading on the Celsius scale and not a difference."""
    leaves = formula.leaves(variable.typed.tree) if variable.typed else ()
    return any(not isinstance(leaf, str) and 273 <= leaf <= 273.2 for leaf in leaves)
