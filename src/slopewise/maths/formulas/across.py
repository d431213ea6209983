"""Working out the functions that reach across a table's rows, and the conditions that pick rows."""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
from msgspec import Struct

from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes, Mask, floats
from slopewise.maths.formulas.formula import written
from slopewise.maths.formulas.functions import AVERAGES
from slopewise.maths.formulas.tree import Call, Tree, calls
from slopewise.maths.statistics import places, running, summaries
from slopewise.maths.statistics.means import mean_of, repeats_in_rows
from slopewise.maths.statistics.summaries import Summary
from slopewise.maths.uncertainty.mean import MeanRule
from slopewise.maths.uncertainty.row_covariance import RowCovariance
from slopewise.maths.uncertainty.uncertain import ReadingWeights, Source, SourceKind, Uncertain

_RUNNING: dict[str, Callable[..., Uncertain]] = {
    "derivative": running.derivative,
    "integral": running.integral,
}
_PLACES: dict[str, Callable[..., Summary]] = {
    "area": summaries.area,
    "peak_area": summaries.peak_area,
    "steepest": places.steepest,
    "peak": places.peak,
    "trough": places.trough,
    "meets": places.meets,
}


class AcrossRows(Struct, frozen=True, eq=False):
    """Evaluates a call that reaches across a table's rows, such as max(y), diff(y) or where."""

    evaluate: Callable[[Tree], Uncertain]
    has_text: Callable[[str, str], Mask]
    """A function of a column's name and a text, which marks the cells that hold that text."""
    kept: Mask
    """For each row of the table, whether it counts."""
    readings: Hashable
    """What tells this table's readings from any other's."""
    resolution: Callable[[Tree], Floats]
    """A function that gives how far the readings' last decimal place moves a formula, by row."""
    rule: MeanRule
    is_for_a_result: bool = False
    """Whether this is for a result rather than a column, where y - mean(y) is only a shift."""
    outliers: Mask | None = None
    """The rows that mean and sd pass over, unless they would then have none."""

    def __call__(self, node: Call) -> Uncertain:
        if node.function == "where":
            number = self._per_row(node.arguments[0])
            return Uncertain(
                np.where(self._holds(node.arguments[1]), number.value, np.nan), number.parts
            )
        arguments = [self._per_row(argument) for argument in node.arguments]
        known = self.kept & np.all([np.isfinite(one.value) for one in arguments], axis=0)
        if node.function in AVERAGES and self.outliers is not None:
            trusted = known & ~self.outliers
            known = trusted if trusted.any() else known
        rows = np.flatnonzero(known)
        if not len(rows):
            return self._of_no_rows(node)
        if node.function == "diff":  # which bridges no gap, or diff(x)/diff(t) would be wrong
            return running.diff(arguments[0] * np.where(known, 1, np.nan))
        if node.function == "mean":
            return self._as_one_number(written(node), self._mean(node, arguments[0], rows))
        arguments = [one.take(rows) for one in arguments]
        if node.function in (*_RUNNING, "area", "peak_area"):
            running.check_one_sweep(arguments[1].value)
        if node.function in _RUNNING:
            return _spread_over(_RUNNING[node.function](*arguments), known)
        if node.function in _PLACES:
            found = _PLACES[node.function](*arguments)
        else:
            found = summaries.summary(node.function, *arguments)
        return self._as_one_number(written(node), found)

    def _mean(self, node: Call, y: Uncertain, rows: Indexes) -> Summary:
        repeats = repeats_in_rows(y, rows, partial(self.resolution, node.arguments[0]))
        means = mean_of(repeats, self.rule)
        if self.is_for_a_result or calls(node, "where"):
            return summaries.mean_of_repeats(y.take(rows), means)
        return summaries.mean_as_a_shift(y.take(rows), means)

    def _per_row(self, tree: Tree) -> Uncertain:
        number = self.evaluate(tree)
        return Uncertain(np.broadcast_to(floats(number.value), len(self.kept)), number.parts)

    def _holds(self, condition: Tree) -> Mask:
        assert isinstance(condition, Call)
        mark, (left, right) = condition.function, condition.arguments
        if mark in ("and", "or"):
            one, other = self._holds(left), self._holds(right)
            return one & other if mark == "and" else one | other
        if isinstance(right, Call) and right.function == "text":
            return self.has_text(str(left), right.text) ^ (mark == "≠")
        a, b = self._per_row(left).value, self._per_row(right).value
        equal = np.isclose(a, b, rtol=1e-14, atol=0)  # or 0.1*3 would be more than 0.3
        less, more = (a < b) & ~equal, (a > b) & ~equal
        sides = {"=": equal, "≠": less | more, "<": less, ">": more}
        return np.asarray((sides | {"≤": less | equal, "≥": more | equal})[mark])

    def _of_no_rows(self, node: Call) -> Uncertain:
        if node.function == "count":
            return Uncertain(np.float64(0))
        for where in calls(node, "where") if len(self.kept) else ():
            if not self._holds(where.arguments[1]).any():
                raise Problem(f"No row has {written(where.arguments[1])}.")
        return Uncertain(np.float64(np.nan))

    def _as_one_number(self, name: str, found: Summary) -> Uncertain:
        """What it owes to the rows' own errors becomes one source, which is common to all rows."""
        count = len(found.effects.value)
        parts: dict[Source, float] = {}
        weights = {Source(name, SourceKind.READING): floats([found.spread])}
        for source, part in found.effects.parts.items():
            if source.is_common:
                parts[source] = float(np.broadcast_to(part, count).sum())
            else:
                weights[source] = RowCovariance.of(part).total()
        size = size_of(list(weights.values()), linear=self.rule.linear)
        # In a column, a reading whose uncertainty is unknown counts as any other with no ± does.
        if size > 0 or (size and self.is_for_a_result):
            left_out = np.flatnonzero(~self.kept).tobytes()
            shares = {source: weight / size for source, weight in weights.items()}
            reading_weights = ReadingWeights(self.readings, left_out, shares, found.mean)
            dof = min(found.dof, *(source.dof for source in weights))
            own = Source(name, SourceKind.CONSTANT, dof=dof, reading_weights=reading_weights)
            parts[own] = parts.get(own, 0) + size
        return Uncertain(np.float64(found.value), parts)


def size_of(weights: list[Floats], *, linear: bool) -> float:
    """Return the uncertainty of a number that independent readings move by these amounts.

    They add in quadrature, or by size if `linear`.
    """
    return float(np.linalg.norm(np.concatenate(weights), 1 if linear else 2))


def _spread_over(number: Uncertain, known: Mask) -> Uncertain:
    """From the rows that are `known` to all the rows."""
    nearest: Indexes = np.maximum(np.cumsum(known) - 1, 0)
    found = number.take(nearest)
    return Uncertain(np.where(known, found.value, np.nan), found.parts)
