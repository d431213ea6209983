"""What a result's formula means. It is in a fit's parameters, and in summaries of columns."""

from itertools import islice

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.from_fits import FromFits
from slopewise.analysis.quantities.quantity import Derived, Usable
from slopewise.document.model.series import Result
from slopewise.errors import Problem
from slopewise.maths.arrays import Mask
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.dimensions import Interpreter
from slopewise.maths.formulas.functions import FROM_A_FIT
from slopewise.maths.formulas.tree import Call, Tree, names_by_row, nodes
from slopewise.maths.uncertainty.uncertain import Uncertain
from slopewise.structs import replace

_LARGEST_TREE = 1000
"""Results that use results could otherwise double in size at every step."""


class ResultScope(Struct, frozen=True, eq=False):
    fits: FromFits
    table: Scope
    kept: Mask
    """The rows that have not been left out."""

    def usable(self, result: Result) -> Usable:
        """The result as a formula in what is linear, with earlier results written out in it."""
        names = self.fits.names
        written = formula.parse(result.formula, [*names, *self.table.names])
        for name in (name for name in names_by_row(written) if name not in names):
            name = formula.spell(name)
            raise Problem(f"{name} has a value in each row. Take one, as max({name}) does.")
        meaning = self._interpreter().finished(written, result.unit)
        derived = self._derived(meaning.tree)
        if next(islice(nodes(derived.tree), _LARGEST_TREE, None), None) is not None:
            derived = Derived.linear(f"result {len(names)}", derived.number)
        return Usable(derived, meaning)

    def evaluate(self, tree: Tree) -> Uncertain:
        """As inside a summary."""
        return self.table.evaluate(tree, self.fits, self.kept)

    def _interpreter(self) -> Interpreter:
        meanings = {name: usable.meaning for name, usable in self.fits.names.items()}
        return Interpreter(
            self.table.meanings | meanings,
            {},
            fit_axes=self.fits.axes,
            for_summaries=self.table.interpreter(self.fits),
        )

    def _derived(self, tree: Tree) -> Derived:
        if not isinstance(tree, Call):
            return self.fits.names[tree].derived if isinstance(tree, str) else Derived(tree, {})
        if tree.is_summary:
            return Derived.linear(formula.written(tree), self.evaluate(tree))
        if tree.function not in FROM_A_FIT and not tree.is_arithmetic:
            raise Problem(f"Put {tree.function} inside a function such as mean or last.")
        parts = [self._derived(argument) for argument in tree.arguments]
        if tree.function in FROM_A_FIT:
            with np.errstate(all="ignore"):
                found = self.table.read_off(tree, parts[0].number, self.fits)
            return Derived.linear(formula.written(tree), found)
        inputs = {name: number for part in parts for name, number in part.inputs.items()}
        return Derived(replace(tree, arguments=tuple(part.tree for part in parts)), inputs)
