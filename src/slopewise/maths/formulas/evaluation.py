"""Working out a formula, with the effect of each source of uncertainty on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.formulas.tree import Call, Tree, calls, names_in, nodes
from slopewise.maths.statistics.means import Means, Repeats, means_of, repeats_kind
from slopewise.maths.uncertainty.mean import MeanRule
from slopewise.maths.uncertainty.uncertain import (
    Uncertain,
    apply,
    own_uncertainty,
)


def _not_here(node: Call) -> Uncertain:
    raise Problem(f"{node.function} cannot be used here.")


def evaluate(
    tree: Tree,
    names: Mapping[str, Uncertain],
    *,
    rule: MeanRule = MeanRule(),
    resolution: Callable[[Tree], Any] = lambda _: 0.0,
    beyond_the_row: Callable[[Call], Uncertain] = _not_here,
) -> Uncertain:
    """Return the value of a formula, given those of its `names`, with uncertainties propagated.

    Outside a function's domain the value is NaN or infinite. `rule` is for mean(a, b, c), and
    `resolution` gives the last decimal place of a repeat, for a mean whose repeats are all equal.
    `beyond_the_row` works out the functions that need other rows, or a fit.
    """

    def walk(node: Tree) -> Uncertain:
        if not isinstance(node, Call):
            return names[node] if isinstance(node, str) else Uncertain(np.float64(node))
        if not node.is_arithmetic:
            return beyond_the_row(node)
        arguments = list(map(walk, node.arguments))
        if node.function == "mean":
            return _mean(node, arguments, rule, resolution)
        return apply(node.function, arguments)

    with np.errstate(all="ignore"):
        return walk(tree)


def mean_name(mean: Call) -> str:
    """Return the name of the Source for the scatter of a mean's repeats, as "mean(a, b)"."""
    return f"mean({', '.join(names_in(mean))})"


def repeats_in(tree: Tree) -> int:
    """Return how many readings a formula averages: 3 for mean(a, b, c) or (a + b + c)/3.

    It is 1 for a formula with no mean in it.
    """
    counts = [len(mean.arguments) for mean in calls(tree, "mean")]
    for total, count in (ratio.arguments for ratio in calls(tree, "/")):
        only_adds = all(not isinstance(n, Call) or n.function == "+" for n in nodes(total))
        if only_adds and count == len(names_in(total)):
            counts.append(len(names_in(total)))
    return max([1, *counts])


def means_in_rows(
    node: Call, repeats: Sequence[Uncertain], rule: MeanRule, resolution: Callable[[Tree], Any]
) -> tuple[Means, Mask]:
    """Work out mean(a, b, c) in each row, and return those means with a mask.

    The mask has the shape (repeats, rows), and is True where a repeat has a value.
    """
    shape = np.broadcast_shapes(*(np.shape(repeat.value) for repeat in repeats))

    def stacked(arrays: Iterable[Any]) -> Floats:
        return floats([np.broadcast_to(one, shape) for one in arrays]).reshape(len(repeats), -1)

    values = stacked(repeat.value for repeat in repeats)
    present = ~np.isnan(values)
    readings = Repeats(
        values[present],
        stacked(map(own_uncertainty, repeats))[present],
        repeats_kind([source for repeat in repeats for source in repeat.parts]),
        lambda: stacked(map(resolution, node.arguments))[present],
    )
    return means_of(readings, np.nonzero(present)[1], values.shape[1], rule), present


def _mean(
    node: Call, repeats: list[Uncertain], rule: MeanRule, resolution: Callable[[Tree], Any]
) -> Uncertain:
    """The uncertainty of the mean takes the place of the repeats' own, which it contains."""
    shape = np.broadcast_shapes(*(np.shape(repeat.value) for repeat in repeats))
    means, present = means_in_rows(node, repeats, rule, resolution)
    shares = np.zeros(present.shape)
    shares[present] = means.shares
    own = means.source(mean_name(node), tuple(names_in(node)))
    # A ± that cannot be read must not pass for none at all.
    is_unknown = np.zeros(shape, bool)
    for repeat in repeats:
        is_unknown |= np.isnan(own_uncertainty(repeat)) & ~np.isnan(repeat.value)
    parts = {own: np.where(is_unknown, np.nan, means.uncertainty.reshape(shape))}
    for repeat, share in zip(repeats, shares.reshape(len(repeats), *shape), strict=True):
        for source, part in repeat.parts.items():
            if source.is_common:
                parts[source] = parts.get(source, 0) + np.where(share > 0, part * share, 0)
    return Uncertain(means.value.reshape(shape), parts)
