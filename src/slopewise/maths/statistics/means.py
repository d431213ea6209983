"""The one rule for a mean of repeats, whichever way it is asked for.

| The readings have | The mean is | Its uncertainty is |
|---|---|---|
| no uncertainties | plain | the standard error, s/√n |
| one ± for their column | plain | √(s²/n + u²), since an instrument's error does not average down |
| each its own | weighted by 1/u² | 1/√Σw, times √(χ²/(n − 1)) if χ² is too large at 1% |
| the √N of counts | plain | √Σu²/n, widened likewise |
| all the same value | that value | one reading's, or else its last decimal place |

From 20 readings that drift, the standard error is widened as that of a fitted line is. The rule
fails for readings that share errors which it is not told about.
"""

import math
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, partial
from typing import Literal

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Indexes, Mask, floats
from slopewise.maths.statistics.distributions import variance_ratio_tail
from slopewise.maths.statistics.drift import FEWEST_POINTS, Drift, find_drift
from slopewise.maths.uncertainty.mean import MeanCase, MeanOfRepeats, MeanRule
from slopewise.maths.uncertainty.row_covariance import RowCovariance
from slopewise.maths.uncertainty.uncertain import (
    ENOUGH_REPEATS,
    Source,
    SourceKind,
    Uncertain,
    combine,
    own_uncertainty,
)

_LEVEL = 0.01
_ALIKE = 1.5
"""Bars that come from one ± and differ by less than this factor are those of repeats."""
_CASES: tuple[MeanCase, ...] = ("scatter", "instrument", "weighted", "counts", "equal", "single")
_SCATTER, _INSTRUMENT, _WEIGHTED, _COUNTS, _EQUAL, _SINGLE = range(len(_CASES))
_ROUGH = (SourceKind.FEW_REPEATS, SourceKind.BOUND, SourceKind.DEVIATION, SourceKind.SHARED)
"""The kinds of source that are too rough, or too entangled, to weight by."""


class Repeats(Struct, frozen=True, eq=False):
    """Readings to be averaged, as arrays of one length with no gaps in `values`."""

    values: Floats
    sizes: Floats
    """The uncertainty of each reading. It is 0 or NaN for one that has none."""
    kind: Literal["own", "column", "share", "counts", "rough"] = "own"
    """Where `sizes` come from: each row, one ± for the column, a percentage, √N, or an estimate."""
    resolution: Callable[[], Floats | float] = float
    """A function that gives the last decimal place of each reading."""
    sizes_dof: float = math.inf
    """The degrees of freedom of `sizes`, if they are themselves estimated from a scatter."""


def repeats_kind(
    sources: Collection[Source],
) -> Literal["own", "column", "share", "counts", "rough"]:
    """Return the `Repeats.kind` for readings that have these sources of uncertainty."""
    own = [source for source in sources if not source.is_common]
    if any(source.kind in _ROUGH for source in own):
        return "rough"
    if any(source.kind == SourceKind.COUNTS for source in own):
        return "counts"
    if all(source.is_instrument for source in own):
        return "share" if all(source.kind == SourceKind.SHARE for source in own) else "column"
    return "own"


def repeats_in_rows(
    number: Uncertain, rows: Indexes, resolution: Callable[[], Floats | float]
) -> Repeats:
    """Return these `rows` of a column as Repeats to be averaged.

    `resolution` gives the last decimal place for all the column's rows.
    """
    count = len(number.value)
    kind = repeats_kind(number.parts)
    if any(isinstance(part, RowCovariance) for part in number.parts.values()):
        kind = "rough"  # its rows share readings, as those of a derivative do
    sizes = np.broadcast_to(own_uncertainty(number), count)[rows]
    return Repeats(
        number.value[rows], sizes, kind, lambda: np.broadcast_to(resolution(), count)[rows]
    )


class Means(Struct, frozen=True, eq=False):
    """The means of several sets of repeats. The arrays have an entry for each set."""

    value: Floats
    uncertainty: Floats
    textbook: Floats
    dof: Floats
    case: Indexes
    count: Indexes
    sd: Floats
    from_scatter: Floats
    stated: Floats
    shares: Floats
    """For each reading, its share of its set's mean."""
    drifts: Mapping[int, Drift]
    rule: MeanRule

    def one(self, at: int) -> MeanOfRepeats:
        """Return the mean of the set with the index `at`."""
        drift = self.drifts.get(at)
        return MeanOfRepeats(
            value=float(self.value[at]),
            uncertainty=float(self.uncertainty[at]),
            textbook=float(self.textbook[at]),
            dof=float(self.dof[at]),
            case=_CASES[self.case[at]],
            count=int(self.count[at]),
            sd=float(self.sd[at]),
            from_scatter=float(self.from_scatter[at]),
            stated=float(self.stated[at]),
            rule=self.rule,
            drift_correlation=drift.correlation if drift else None,
        )

    def source(self, name: str, averaged: tuple[str, ...]) -> Source:
        """Return the Source for these means' uncertainties.

        Its kind says if they can be weights. `averaged` are the names of the columns that were
        averaged.
        """
        estimated = (self.count > 1) & np.isin(self.case, (_SCATTER, _INSTRUMENT, _EQUAL))
        if self.rule.half_range:
            return Source(name, SourceKind.BOUND, repeats=averaged)
        few = (estimated & (self.count < ENOUGH_REPEATS)).any()
        dof = float(self.dof.min(initial=math.inf))
        return Source(
            name, SourceKind.FEW_REPEATS if few else SourceKind.READING, repeats=averaged, dof=dof
        )


def mean_of(repeats: Repeats, rule: MeanRule) -> Means:
    """Average all of these readings by the rule above, and return a `Means` with one set."""
    return means_of(repeats, np.zeros(len(repeats.values), np.intp), 1, rule)


@np.errstate(all="ignore")
def means_of(repeats: Repeats, sets: Indexes, count: int, rule: MeanRule) -> Means:
    """Average each of `count` sets of readings, by the rule at the top of this module.

    `sets` holds the index of the set that each reading is in.
    """
    each, values = _Sets(sets, count), repeats.values
    sizes = np.nan_to_num(repeats.sizes)
    lowest, highest = each.lowest(values), each.highest(values)
    having = each.sizes if repeats.kind == "counts" else np.maximum(each.sum(floats(sizes > 0)), 1)
    stated = np.sqrt(each.sum(sizes**2) / having)
    case = _cases(repeats, each, sizes, rule)
    uses_sizes = np.isin(case, (_WEIGHTED, _COUNTS))
    if math.isinf(repeats.sizes_dof):  # an estimated scatter is random, and does average down
        case[(lowest == highest) & (case != _COUNTS)] = _EQUAL
    case[each.sizes == 1] = _SINGLE

    # Counts weigh alike, since each is an estimate of the same mean and so of the same variance.
    variances = (
        np.where((case == _WEIGHTED)[sets], sizes, np.where(uses_sizes, stated, 1)[sets]) ** 2
    )
    weights = each.lowest(variances)[sets] / variances
    shares = weights / each.sum(weights)[sets]
    offsets = values - lowest[sets]
    value = lowest + each.sum(weights * offsets) / each.sum(weights)
    sd = np.sqrt(each.sum((offsets - each.mean(offsets)[sets]) ** 2) / (each.sizes - 1))
    from_scatter = (highest - lowest) / 2 if rule.half_range else sd / np.sqrt(each.sizes)
    textbook = np.where(uses_sizes, np.sqrt(each.sum(shares**2 * variances)), from_scatter)
    dof = np.where(uses_sizes, repeats.sizes_dof, np.inf if rule.half_range else each.sizes - 1.0)

    residuals = (values - value[sets]) / np.sqrt(variances)
    excess = each.sum(residuals**2) / (each.sizes - 1)
    fails = uses_sizes & _is_too_large(excess, each.sizes - 1, repeats.sizes_dof, uses_sizes)
    uncertainty = np.where(fails, textbook * np.sqrt(excess), textbook)
    dof = np.where(fails, each.sizes - 1.0, dof)
    drifts = {} if rule.half_range else _drifts(values, residuals, shares, each)
    for at, drift in drifts.items():
        plain = textbook[at] if uses_sizes[at] else each.sizes[at] ** -0.5
        uncertainty[at] = max(uncertainty[at], abs(drift.spread[0, 0]) * plain)
        dof[at] = drift.dof

    one_rule = case == _INSTRUMENT
    combined = _with_instrument(uncertainty, stated, rule)
    dof = np.where(one_rule, dof * (combined / uncertainty) ** 4, dof)  # by Welch–Satterthwaite
    uncertainty = np.where(one_rule, combined, uncertainty)
    textbook = np.where(one_rule, _with_instrument(textbook, stated, rule), textbook)
    if (alone := case >= _EQUAL).any():
        least = np.where(stated > 0, stated, np.nan)
        if (wanting := (case == _EQUAL) & np.isnan(least)).any():
            steps = np.broadcast_to(repeats.resolution(), len(values))
            least[wanting] = each.highest(steps)[wanting]
        uncertainty, textbook = np.where(alone, least, [uncertainty, textbook])
        dof[alone] = repeats.sizes_dof
    dof[~(dof > 0)] = np.inf
    return Means(
        value,
        uncertainty,
        textbook,
        dof,
        case,
        each.sizes,
        sd,
        from_scatter,
        stated,
        shares,
        drifts,
        rule,
    )


class _Sets:
    """Sums and extremes of the readings in each set. Those of an empty set are 0 and NaN."""

    def __init__(self, sets: Indexes, count: int) -> None:
        self.sets, self.count = sets, count
        self.sizes = np.bincount(sets, minlength=count)

    def sum(self, values: Floats) -> Floats:
        return floats(np.bincount(self.sets, values, self.count))

    def mean(self, values: Floats) -> Floats:
        return self.sum(values) / self.sizes

    def lowest(self, values: Floats) -> Floats:
        found = np.full(self.count, np.inf)
        np.minimum.at(found, self.sets, values)
        return np.where(self.sizes > 0, found, np.nan)

    def highest(self, values: Floats) -> Floats:
        return -self.lowest(-values)


def _cases(repeats: Repeats, each: _Sets, sizes: Floats, rule: MeanRule) -> Indexes:
    """Which row of the rule each set comes under, if it has several readings that differ."""
    case = np.full(each.count, _SCATTER)
    if rule.weighting == "off" or not sizes.any():
        return case
    smallest, largest = each.lowest(sizes), each.highest(sizes)
    is_forced = rule.weighting == "on"
    may_weight = is_forced or not (rule.linear or rule.half_range or repeats.kind == "rough")
    if repeats.kind == "counts":
        case[may_weight & (largest > 0)] = _COUNTS
        return case
    case[may_weight & (smallest > 1e-150) & (largest < 1e40 * smallest)] = _WEIGHTED
    if repeats.kind in ("column", "share") and not is_forced:
        are_repeats = (
            (largest <= _ALIKE * smallest) | (repeats.kind == "share") | (case == _SCATTER)
        )
        case[are_repeats & (largest > 0)] = _SCATTER if rule.instrument == "ignore" else _INSTRUMENT
    return case


def _is_too_large(excess: Floats, dofs: Indexes, sizes_dof: float, tested: Mask) -> Mask:
    """Whether each χ² per degree of freedom is beyond what chance gives in 1% of sets."""
    found = np.zeros(len(excess), bool)
    for dof in np.unique(dofs[tested & (excess > 1)]).tolist():
        found |= (dofs == dof) & (excess > _limit(dof, sizes_dof))
    return found


@lru_cache(maxsize=256)
def _limit(dof: int, sizes_dof: float) -> float:
    low, high = 0.0, 10.0  # of its logarithm
    for _ in range(24):
        middle = (low + high) / 2
        is_likely = variance_ratio_tail(math.exp(middle), dof, sizes_dof) > _LEVEL
        low, high = (middle, high) if is_likely else (low, middle)
    return math.exp(high)


def _drifts(values: Floats, residuals: Floats, shares: Floats, each: _Sets) -> dict[int, Drift]:
    """Readings that have been sorted no longer tell how they drifted."""
    long, found = np.flatnonzero(each.sizes >= FEWEST_POINTS), {}
    if not len(long):
        return {}
    order, ends = np.argsort(each.sets, kind="stable"), np.cumsum(each.sizes)
    for at in long.tolist():
        rows = order[ends[at] - each.sizes[at] : ends[at]]
        steps = np.diff(values[rows])
        if (steps > 0).any() and (steps < 0).any():
            basis = partial(np.sqrt, shares[rows, None])
            if drift := find_drift(residuals[rows], floats(rows), 1, basis, 0):
                found[at] = drift
    return found


def _with_instrument(scatter: Floats, instrument: Floats, rule: MeanRule) -> Floats:
    if rule.instrument == "larger":
        return np.maximum(scatter, instrument)
    return floats(combine([scatter, instrument], linear=rule.linear))
