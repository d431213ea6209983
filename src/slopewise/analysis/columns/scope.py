"""What the names in one formula stand for, and working that formula out."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.quantities.fitted_curve import FittedCurve
from slopewise.analysis.quantities.inverse_prediction import each_as_a_sample
from slopewise.analysis.quantities.named_number import NamedNumber
from slopewise.analysis.quantities.scatter import Scatter
from slopewise.document.model.document import Conventions
from slopewise.document.model.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.formulas.across import AcrossRows
from slopewise.maths.formulas.dimensions import Interpreter
from slopewise.maths.formulas.evaluation import evaluate, repeats_in
from slopewise.maths.formulas.functions import FROM_A_FIT, ROW
from slopewise.maths.formulas.tree import Call, Tree, calls, names_by_row, names_in
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain, combine


class Scope(Struct, frozen=True):
    """The columns, numbers and fit that the names in one formula stand for.

    Two scopes are equal if they hold the very same things.
    """

    run: RunRows
    conventions: Conventions
    columns: Mapping[str, Variable] = {}
    numbers: Mapping[str, NamedNumber | None] = {}
    """The numbers by name, None for one that has no value. A column hides a number of its name."""
    curve: FittedCurve | None = None
    """The fit that x_at and y_at use."""
    left_out: Rows | None = None
    """For a result, the rows that its summaries pass over. For a column, it is None."""
    outliers: Rows = Rows()
    """For a column, the rows that a mean in it passes over because a fit leaves them out."""
    all_runs: "Scope | None" = None
    """The whole table, for a summary that picks rows by their run's label, as of a blank."""
    label_name: str = ""
    """The name of the column that holds the runs' labels."""

    @property
    def kept(self) -> Mask:
        """A mask with one entry a row, True where the row counts in a summary such as mean."""
        return ~(self.left_out or Rows()).mask(self.run.count)

    @property
    def known_numbers(self) -> dict[str, NamedNumber]:
        """The numbers that the formula names, by name. Raises a Problem if any has no value."""
        found = {}
        for name, number in self.numbers.items():
            if number is None:
                raise Problem(f"It uses {name}, which has no value.")
            found[name] = number
        return found

    @property
    def scatters(self) -> dict[str, Scatter]:
        """The Scatter of every fit that the formula depends on, by the key of the fit."""
        found = {self.curve.key: self.curve.scatter} if self.curve else {}
        for used in (*self.columns.values(), *self.numbers.values()):
            found.update(used.scatters if used else {})
        return found | (self.all_runs.scatters if self.all_runs else {})

    def interpreter(self) -> Interpreter:
        """Return an Interpreter, which finds the unit of a formula in this scope's names."""
        unit_infos = {ROW: UnitInfo(ROW, ROW)}
        unit_infos |= {name: one.unit_info.named(name) for name, one in self.known_numbers.items()}
        unit_infos |= {name: one.unit_info.named(name) for name, one in self.columns.items()}
        answered = {name: one.column.celsius for name, one in self.columns.items()}
        in_kelvin = {name: answer == "kelvin" for name, answer in answered.items() if answer}
        return Interpreter(unit_infos, in_kelvin, fit_axes=self.curve.axes if self.curve else None)

    def per_row(self, values: Floats | float) -> Floats:
        """Return `values` as an array with one entry a row, repeating a single number."""
        return np.broadcast_to(floats(values), self.run.count)

    def repeats(self, tree: Tree) -> int:
        """Return how many readings each value of the formula `tree` is the mean of."""
        used = (self.columns[name] for name in names_by_row(tree) if name in self.columns)
        return max([repeats_in(tree), *(variable.repeats for variable in used)])

    def evaluate(self, tree: Tree) -> Uncertain:
        """Return the value of a formula, with its uncertainty: one number, or one for each row.

        The units in `tree` must already have been converted.
        """
        return evaluate(
            tree,
            {name: self._number(name) for name in names_in(tree)},
            rule=self.conventions.mean_rule,
            resolution=self.resolution,
            beyond_the_row=self._beyond_the_row,
        )

    def read_off(self, node: Call, given: Uncertain) -> Uncertain:
        """Read x or y off this scope's fit, for a call of x_at or y_at with the value `given`."""
        assert self.curve is not None
        if node.function == "y_at":
            return self.curve.y_at(given)
        if np.ndim(given.value):
            given = each_as_a_sample(self.curve, given, self.repeats(node))
        return self.curve.x_at(given)

    def at(self, tree: Tree, column_id: int, values: Uncertain) -> Uncertain:
        """Evaluate a formula as if the column `column_id` held `values` instead of its own.

        Raises a Problem if the formula needs anything else from a row.
        """

        def beyond_the_row(node: Call) -> Uncertain:
            if node.function in FROM_A_FIT:
                return self.read_off(node, self.at(node.arguments[0], column_id, values))
            if not node.is_summary:
                raise Problem(f"{node.function} is known only in the table's rows.")
            return self.evaluate(node)

        names = {name: self._number(name) for name in names_in(tree)}
        for name in names_by_row(tree):
            if name in self.columns:
                names[name] = self.columns[name].at(column_id, values)
            elif name not in self.numbers:
                raise Problem(f"{name} is known only in the table's rows.")
        return evaluate(tree, names, beyond_the_row=beyond_the_row)

    def _beyond_the_row(self, node: Call) -> Uncertain:
        if node.function in FROM_A_FIT:
            return self.read_off(node, self.evaluate(node.arguments[0]))
        if self.all_runs and looks_at_all_runs(node, self.label_name):
            return self.all_runs.evaluate(node)
        across = AcrossRows(
            self.evaluate,
            self._has_text,
            self.kept,
            readings=(self.run.table, self.run.id),
            resolution=self.resolution,
            rule=self.conventions.mean_rule,
            is_for_a_result=self.left_out is not None,
            outliers=self.outliers.mask(self.run.count) if self.outliers else None,
        )
        return across(node)

    def _number(self, name: str) -> Uncertain:
        if name in self.columns:
            if self.columns[name].is_broken:
                raise Problem(f"It uses {name}. {self.columns[name].problem}")
            return self.columns[name].number
        if name in self.numbers:
            return self.known_numbers[name].expression.number
        return Uncertain(np.arange(1.0, self.run.count + 1))

    def _has_text(self, name: str, text: str) -> Mask:
        """Which cells of a column hold this text, whatever its letter case."""
        if name not in self.columns:
            raise Problem(f"{name} is not a column, so it holds no text.")
        variable = self.columns[name]
        if not text or variable.column.is_calculated:
            return ~variable.filled & (not text)
        return np.asarray(np.strings.lower(variable.column.cells.text) == text.strip().lower())

    def resolution(self, tree: Tree) -> Floats:
        """Return how far the last decimal place of the readings moves the formula `tree`."""
        names = {name: Uncertain(self._number(name).value) for name in names_in(tree)}
        for name in names.keys() & self.columns.keys():
            variable = self.columns[name]
            parts = {Source(name, SourceKind.READING): variable.resolution()}
            names[name] = Uncertain(variable.numbers, parts)

        def exact(node: Call) -> Uncertain:
            if node.function == "where":
                return evaluate(node.arguments[0], names, beyond_the_row=exact)
            return Uncertain(self.evaluate(node).value)

        return floats(combine(evaluate(tree, names, beyond_the_row=exact).parts.values()))


def looks_at_all_runs(node: Call, label_name: str) -> bool:
    """Return whether `node` is a summary that picks its rows by the runs' labels.

    `label_name` is the name of the column of those labels.
    """
    conditions = (where.arguments[1] for where in calls(node, "where"))
    return node.is_summary and any(label_name in names_in(one) for one in conditions)
