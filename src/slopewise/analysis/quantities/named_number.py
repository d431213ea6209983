"""A number that a formula can name: a constant, a parameter, a result or a read-off."""

from collections.abc import Mapping

from msgspec import Struct

from slopewise.analysis.quantities.scatter import Scatter
from slopewise.document.model.values import Constant
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.formulas.tree import Tree, substituted
from slopewise.maths.uncertainty.uncertain import Uncertain


class Expression(Struct, frozen=True, eq=False):
    """A formula in `inputs`, each of which is linear in its sources of uncertainty.

    Keeping the formula, and not just its value, lets the interval of a ratio be lopsided.
    """

    tree: Tree
    inputs: Mapping[str, Uncertain]

    @staticmethod
    def linear(name: str, number: Uncertain) -> "Expression":
        """The expression that is just this number, under this name."""
        return Expression(name, {name: number})

    @property
    def number(self) -> Uncertain:
        return evaluate(self.tree, self.inputs)

    def called(self, name: str) -> "Expression":
        """The same with its inputs named after it, so that none is taken for another fit's."""
        names = {old: name if old == self.tree else f"{old} of {name}" for old in self.inputs}
        tree = substituted(self.tree, dict(names.items()))
        return Expression(tree, {names[old]: number for old, number in self.inputs.items()})


class NamedNumber(Struct, frozen=True, eq=False):
    """One number, with all that a formula needs in order to use it."""

    expression: Expression
    meaning: Meaning
    scatters: Mapping[str, Scatter] = {}
    """Those of the fits that it comes from, by their keys."""
    fit_key: str = ""
    """The key of the fit that it belongs to, if it is not a constant."""
    constant: Constant | None = None
    """What was typed, if it is a constant."""
