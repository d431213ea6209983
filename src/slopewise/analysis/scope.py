"""What a table's formulas can use, and working them out."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import numpy as np

from slopewise.analysis.curve_reader import CurveReader
from slopewise.analysis.quantities import Usable
from slopewise.analysis.shared import Shared
from slopewise.analysis.variable import Variable
from slopewise.document.document import Table
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.formulas.across import AcrossRows
from slopewise.maths.formulas.dimensions import Interpreter
from slopewise.maths.formulas.functions import FROM_A_FIT, ROW
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.formulas.propagation import Source, Uncertain, combine, evaluate, repeats_in
from slopewise.maths.formulas.tree import Call, Tree, is_row_by_row, names_by_row, names_in


@dataclass(frozen=True, eq=False)
class FromFits:
    """What a formula can take from fits. A column or a constant hides any of its name."""

    names: Mapping[str, Usable] = field(default_factory=dict)
    reader: CurveReader | None = None

    @property
    def axes(self) -> tuple[Meaning, Meaning] | None:
        return (self.reader.x.meaning, self.reader.y.meaning) if self.reader else None


NO_FITS = FromFits()


class Scope:
    """It grows as the table's columns are worked out."""

    def __init__(self, table: Table, shared: Shared, readings: Hashable) -> None:
        """`readings` tells this table's from any other's."""
        self._shared, self._readings, self._count = shared, readings, table.row_count
        self.names = list(dict.fromkeys([*table.names, *shared.values, ROW]))
        self.kelvin = {c.name: c.celsius == "kelvin" for c in table.columns if c.celsius}
        self.columns: dict[str, Variable] = {}
        self.meanings = dict(shared.meanings)
        if ROW not in table.names:
            self.meanings.setdefault(ROW, Meaning(ROW, ROW))

    def add(self, variable: Variable) -> None:
        self.columns[variable.name] = variable
        self.meanings[variable.name] = variable.meaning

    def interpreter(self, fits: FromFits = NO_FITS) -> Interpreter:
        meanings = {name: usable.meaning for name, usable in fits.names.items()} | self.meanings
        return Interpreter(meanings, self.kelvin, fit_axes=fits.axes)

    def per_row(self, values: Floats | float) -> Floats:
        return np.broadcast_to(floats(values), self._count)

    def repeats(self, tree: Tree) -> int:
        """How many readings each of its values is the mean of."""
        used = (self.columns[name] for name in names_by_row(tree) if name in self.columns)
        return max([repeats_in(tree), *(variable.repeats for variable in used)])

    def evaluate(self, tree: Tree, fits: FromFits = NO_FITS, kept: Mask | None = None) -> Uncertain:
        """For a result, `kept` says which rows have not been left out."""
        conventions = self._shared.conventions

        def part(node: Tree) -> Uncertain:
            return self.evaluate(node, fits, kept)

        def beyond_the_row(node: Call) -> Uncertain:
            if node.function in FROM_A_FIT:
                return self.read_off(node, part(node.arguments[0]), fits)
            rows = np.ones(self._count, bool) if kept is None else kept
            linear, in_a_result = conventions.propagation == "linear", kept is not None
            return AcrossRows(part, self._has_text, rows, self._readings, linear, in_a_result)(node)

        return evaluate(
            tree,
            {name: self._number(name, fits) for name in names_in(tree)},
            half_range=conventions.repeats == "half range",
            resolution=lambda repeat: self._resolution(repeat, fits),
            beyond_the_row=beyond_the_row,
        )

    def read_off(self, node: Call, given: Uncertain, fits: FromFits) -> Uncertain:
        assert fits.reader is not None
        if node.function == "y_at":
            return fits.reader.y_at(given)
        if np.ndim(given.value):
            given = fits.reader.as_readings(given, self.repeats(node))
        return fits.reader.x_at(given)

    def _number(self, name: str, fits: FromFits) -> Uncertain:
        if name in self.columns:
            return self.columns[name].number
        if name in self._shared.values:
            return self._shared.values[name]
        if name == ROW:
            return Uncertain(np.arange(1.0, self._count + 1))
        return fits.names[name].derived.number

    def _has_text(self, name: str, text: str) -> Mask:
        """Whatever its letter case."""
        if name not in self.columns:
            raise Problem(f"{name} is not a column, so it holds no text.")
        variable = self.columns[name]
        if not text or variable.column.formula:
            return ~variable.filled & (not text)
        return np.asarray(np.strings.lower(variable.column.cells.text) == text.strip().lower())

    def _resolution(self, tree: Tree, fits: FromFits) -> Floats:
        """How far the last decimal place of its readings moves this."""
        names = {name: Uncertain(self._number(name, fits).value) for name in names_in(tree)}
        for variable in (self.columns[name] for name in names if name in self.columns):
            own = variable.calculation
            step: Floats | float = variable.column.resolution
            if own and set(names_in(own.tree)) <= self.meanings.keys() and is_row_by_row(own.tree):
                step = self._resolution(own.tree, fits)
            parts = {Source(variable.name, "reading"): step}
            names[variable.name] = Uncertain(variable.numbers, parts)

        def exact(node: Call) -> Uncertain:
            return Uncertain(self.evaluate(node, fits).value)

        return floats(combine(evaluate(tree, names, beyond_the_row=exact).parts.values()))
