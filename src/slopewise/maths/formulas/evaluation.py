"""Working out a formula, with the effect of each source of uncertainty on it."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from slopewise.errors import Problem
from slopewise.maths.formulas.tree import Call, Tree, calls, names_in, nodes
from slopewise.maths.uncertainty.uncertain import ENOUGH_REPEATS, Source, Uncertain, apply, combine


def _not_here(node: Call) -> Uncertain:
    raise Problem(f"{node.function} cannot be used here.")


def evaluate(
    tree: Tree,
    names: Mapping[str, Uncertain],
    *,
    half_range: bool = False,
    resolution: Callable[[Tree], Any] = lambda _: 0.0,
    beyond_the_row: Callable[[Call], Uncertain] = _not_here,
) -> Uncertain:
    """Outside a function's domain the value is NaN or infinite.

    `resolution` gives that of a repeat, for a mean whose repeats are all equal.
    `beyond_the_row` works out the functions that need other rows, or a fit.
    """

    def walk(node: Tree) -> Uncertain:
        if not isinstance(node, Call):
            return names[node] if isinstance(node, str) else Uncertain(np.float64(node))
        if not node.is_arithmetic:
            return beyond_the_row(node)
        arguments = list(map(walk, node.arguments))
        if node.function == "mean":
            return _mean(node, arguments, half_range, resolution)
        return apply(node.function, arguments)

    with np.errstate(all="ignore"):
        return walk(tree)


def mean_name(mean: Call) -> str:
    """That of the source which is the scatter of its repeats."""
    return f"mean({', '.join(names_in(mean))})"


def repeats_in(tree: Tree) -> int:
    """How many readings it averages, as mean(a, b, c) or (a + b + c)/3 do."""
    counts = [len(mean.arguments) for mean in calls(tree, "mean")]
    for total, count in (ratio.arguments for ratio in calls(tree, "/")):
        only_adds = all(not isinstance(n, Call) or n.function == "+" for n in nodes(total))
        if only_adds and count == len(names_in(total)):
            counts.append(len(names_in(total)))
    return max([1, *counts])


def _mean(
    node: Call, repeats: list[Uncertain], half_range: bool, resolution: Callable[[Tree], Any]
) -> Uncertain:
    """The repeats' own scatter replaces their reading errors, which it already contains."""
    values = np.array(np.broadcast_arrays(*(repeat.value for repeat in repeats)), float)
    name, averaged, present = mean_name(node), tuple(names_in(node)), ~np.isnan(values)
    count, lowest = present.sum(axis=0), np.fmin.reduce(values)
    mean = lowest + np.nansum(values - lowest, axis=0) / count
    if half_range:
        source = Source(name, "bound", repeats=averaged)
        spread = (np.fmax.reduce(values) - lowest) / 2
    else:
        few = np.any((count > 0) & (count < ENOUGH_REPEATS))
        source = Source(name, "few repeats" if few else "reading", repeats=averaged)
        spread = np.sqrt(np.nansum((values - mean) ** 2, axis=0) / (count * (count - 1)))
    if np.any(equal := (count > 1) & (spread == 0)):
        least = (
            _least_uncertainty(r, resolution(a))
            for r, a in zip(repeats, node.arguments, strict=True)
        )
        spread = np.where(equal, reduce(np.fmax, least), spread)
    parts = {source: np.where(count > 1, spread, np.nan)}
    for repeat, there in zip(repeats, present, strict=True):
        for common, part in repeat.parts.items():
            if common.is_common:
                parts[common] = parts.get(common, 0) + np.where(there, part, 0) / count
    return Uncertain(mean, parts)


def _least_uncertainty(repeat: Uncertain, resolution: Any) -> Any:
    """The reading's own, or else its resolution."""
    own = combine(p for s, p in repeat.parts.items() if not s.is_common)
    return np.where(own > 0, own, resolution)
