"""A formula as a tree of known operations."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct

from slopewise.maths.formulas.functions import SUMMARIES
from slopewise.maths.uncertainty.operations import OPERATIONS
from slopewise.structs import replace


class Call(Struct, frozen=True):
    """An operator or a function applied to its arguments, such as Call("+", ("x", 1.0))."""

    function: str
    arguments: tuple["Tree", ...]
    unit: str = ""
    """For the function "in", this is the text in square brackets, as in 9.81[m/s²]."""
    text: str = ""
    """For the function "text", this is the quoted text that a cell is compared with."""

    @property
    def is_summary(self) -> bool:
        """Whether it gives one value for all rows, as mean(t) does and mean(t1, t2) does not."""
        return SUMMARIES.get(self.function) == len(self.arguments)

    @property
    def is_arithmetic(self) -> bool:
        """Whether the operation needs no more than its arguments' values in the same row."""
        return self.function in OPERATIONS and not self.is_summary

    def with_argument(self, position: int, argument: "Tree") -> "Call":
        before, after = self.arguments[:position], self.arguments[position + 1 :]
        return replace(self, arguments=(*before, argument, *after))


Tree = float | str | Call
"""A formula, which is a number, a name, or an operation on other formulas."""


def call(function: str, *arguments: Tree) -> Call:
    return Call(function, arguments)


def labelled(tree: Tree, unit: object) -> Call:
    """Return the tree with a unit in square brackets after it. No unit is written as [1]."""
    return Call("in", (tree,), str(unit) or "1")


def nodes(tree: Tree) -> Iterator[Tree]:
    """Yield every part of the tree, each before the parts that it holds, from left to right."""
    stack = [tree]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, Call):
            stack += reversed(node.arguments)


def calls(tree: Tree, *functions: str) -> list[Call]:
    return [node for node in nodes(tree) if isinstance(node, Call) and node.function in functions]


def names_in(tree: Tree) -> list[str]:
    """Return each name in the tree once, in order of first appearance."""
    return list(dict.fromkeys(node for node in nodes(tree) if isinstance(node, str)))


def names_by_row(tree: Tree) -> list[str]:
    """Return the names that make the value differ from row to row: y in y - mean(blank)."""
    if not isinstance(tree, Call):
        return [tree] if isinstance(tree, str) else []
    arguments = tree.arguments[:1] if tree.function == "where" else tree.arguments
    return [] if tree.is_summary else [name for part in arguments for name in names_by_row(part)]


def is_row_by_row(tree: Tree) -> bool:
    """Whether each row's value needs only that row, and neither other rows nor a fit."""
    return all(node.is_arithmetic for node in nodes(tree) if isinstance(node, Call))


def substituted(tree: Tree, new: Mapping[Tree, Tree]) -> Tree:
    """Return the tree with each part that is a key of `new` replaced by its value."""
    if tree in new:
        return new[tree]
    if not isinstance(tree, Call):
        return tree
    return replace(tree, arguments=tuple(substituted(part, new) for part in tree.arguments))


def constant_value(tree: Tree) -> float | None:
    """Return the value of a tree that is arithmetic on numbers alone, and otherwise None."""
    if not isinstance(tree, Call):
        return None if isinstance(tree, str) else tree
    if not tree.is_arithmetic:
        return None
    values: list[np.float64] = []
    for argument in reversed(tree.arguments):
        if (value := constant_value(argument)) is None:
            return None
        values.insert(0, np.float64(value))
    with np.errstate(all="ignore"):
        return float(OPERATIONS[tree.function].value(*values))
