"""What a table's formulas can use, and working them out."""

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.run_rows import Part
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.from_fits import NO_FITS, FromFits
from slopewise.analysis.shared import Shared
from slopewise.document.model.document import Table
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.formulas.across import AcrossRows
from slopewise.maths.formulas.dimensions import Interpreter
from slopewise.maths.formulas.evaluation import evaluate, repeats_in
from slopewise.maths.formulas.functions import FROM_A_FIT, ROW
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.formulas.tree import Call, Tree, calls, is_row_by_row, names_by_row, names_in
from slopewise.maths.uncertainty.uncertain import Source, Uncertain, combine


class WholeTable(Struct, frozen=True, eq=False):
    """For a group. A summary that picks rows by their label, as of a blank, looks at all groups."""

    scope: "Scope"
    label_column: str

    @property
    def every_row(self) -> Mask:
        return self.scope.per_row(1) > 0

    def is_meant_by(self, node: Call) -> bool:
        conditions = (where.arguments[1] for where in calls(node, "where"))
        return node.is_summary and any(self.label_column in names_in(one) for one in conditions)


class Scope:
    """It grows as the table's columns are worked out."""

    def __init__(
        self, table: Table, shared: Shared, part: Part, whole: "WholeTable | None" = None
    ) -> None:
        self._shared, self._count, self._whole = shared, table.row_count, whole
        self._readings = part.table, part.key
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
            if self._whole and self._whole.is_meant_by(node):
                return self._whole.scope.evaluate(
                    node, fits, kept if kept is None else self._whole.every_row
                )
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

    def along(self, name: str, x: str, grid: Floats) -> Floats:
        """A column at other values of x. Raises a Problem if it needs more of a row than x."""
        variable = self.columns.get(name)
        if name == x:
            return grid
        if not variable or not variable.calculation:
            raise Problem(f"{name} is known only in the table's rows.")
        fits = variable.fits

        def evaluated(tree: Tree) -> Uncertain:
            names = {n: Uncertain(self._number(n, fits).value) for n in names_in(tree)}
            moving = (n for n in names_by_row(tree) if n in self.columns or n == ROW)
            names |= {n: Uncertain(self.along(n, x, grid)) for n in moving}
            return evaluate(tree, names, beyond_the_row=beyond_the_row)

        def beyond_the_row(node: Call) -> Uncertain:
            if node.function in FROM_A_FIT:
                return self.read_off(node, evaluated(node.arguments[0]), fits)
            if not node.is_summary:
                raise Problem(f"{name} is known only in the table's rows.")
            return self.evaluate(node, fits)

        return floats(np.broadcast_to(evaluated(variable.calculation.tree).value, len(grid)))

    def _number(self, name: str, fits: FromFits) -> Uncertain:
        if name in self.columns and self.columns[name].is_broken:
            raise Problem(f"It uses {name}. {self.columns[name].problem}")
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
        if not text or variable.column.is_calculated:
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
