"""A number that a formula can name: a constant, a parameter, a result or a read-off."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from slopewise.analysis.quantities.scatter import Scatter
from slopewise.document.model.values import Constant
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.intervals import Interval
from slopewise.maths.formulas.tree import Call, Tree, substituted
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.uncertainty.uncertain import Uncertain
from slopewise.structs import replace


class Expression(Struct, frozen=True, eq=False):
    """A formula in `inputs`, each of which is linear in its sources of uncertainty.

    Keeping the formula, and not just its value, lets the interval of a ratio be lopsided.
    """

    tree: Tree
    inputs: Mapping[str, Uncertain]
    intervals: Mapping[str, Interval] = {}
    """The 95% interval of any input that is itself far from linear, as an x on a curve may be."""

    @staticmethod
    def joining(node: Call, parts: Sequence["Expression"]) -> "Expression":
        """Return the expression that applies the operation of `node` to `parts`."""
        tree = replace(node, arguments=tuple(part.tree for part in parts))
        inputs = {name: one for part in parts for name, one in part.inputs.items()}
        return Expression(tree, inputs, {n: one for p in parts for n, one in p.intervals.items()})

    @staticmethod
    def linear(name: str, number: Uncertain) -> "Expression":
        """Return the expression whose only input is `number`, called `name`."""
        return Expression(name, {name: number})

    @property
    def number(self) -> Uncertain:
        return evaluate(self.tree, self.inputs)

    def called(self, name: str) -> "Expression":
        """Return a copy with its inputs named after `name`, so none is taken for another fit's."""
        names = {old: name if old == self.tree else f"{old} of {name}" for old in self.inputs}
        tree = substituted(self.tree, dict(names.items()))
        inputs = {names[old]: number for old, number in self.inputs.items()}
        return Expression(tree, inputs, {names[old]: one for old, one in self.intervals.items()})


class NamedNumber(Struct, frozen=True, eq=False):
    """One number, with all that a formula needs in order to use it."""

    expression: Expression
    unit_info: UnitInfo
    scatters: Mapping[str, Scatter] = {}
    """The Scatter of each fit that the number comes from, by the key of the fit."""
    fit_key: str = ""
    """The key of the fit that it belongs to, if it is not a constant."""
    constant: Constant | None = None
    """What was typed, if it is a constant."""
