"""Numbers that come out of a fit, with their uncertainties combined."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from slopewise.analysis.quantities.named_number import Expression
from slopewise.analysis.quantities.scatter import Scatter
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.formulas.across import size_of
from slopewise.maths.formulas.evaluation import evaluate
from slopewise.maths.formulas.intervals import Interval, range_over_ellipsoid
from slopewise.maths.formulas.tree import Call, names_in
from slopewise.maths.statistics.distributions import coverage
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain, combine
from slopewise.structs import replace

Scatters = Mapping[str, Scatter]
"""The Scatter of each of some fits, by the key of the fit."""
_LOPSIDED, _MISLEADING = 0.1, 0.5
"""How far the real interval's ends may be from value ± k·u, as shares of k·u."""


class Quantity(Struct, frozen=True):
    """A named value with its unit and its combined uncertainty, ready to be shown."""

    name: str
    value: float
    uncertainty: float | None
    """The textbook figure for the method, with the constants' share. None if unknown."""
    unit: str
    quoted_uncertainty: float | None = None
    """The uncertainty to hand in. It is wider if the scatter or its drift calls for that."""
    dof: float = math.inf
    real_interval: Interval | None = None
    """The 95% interval, where it is not simply the value ± k·u."""
    shares: Mapping[str, float] = {}
    """What each uncertain constant contributes, and under "" all the rest."""
    overlapping: bool = False
    """Whether it has no uncertainty because it combines fits that share readings."""
    lacks_a_bar: bool = False
    """Whether it has no uncertainty because that of a reading is missing or cannot be read."""

    @property
    def half_width_95(self) -> float | None:
        """Half the width of the 95% interval, k·u with Student's k, or None if u is unknown."""
        return self.quoted_uncertainty and self.quoted_uncertainty * coverage(self.dof)

    @property
    def interval(self) -> Interval | None:
        if (half := self.half_width_95) is None:
            return None
        return self.real_interval or Interval(self.value - half, self.value + half)

    @property
    def is_widened(self) -> bool:
        """Whether the quoted uncertainty is larger than the textbook's."""
        return (self.quoted_uncertainty or 0) > (self.uncertainty or 0) * (1 + 1e-9)

    @property
    def plus_minus_misleads(self) -> bool:
        """Whether the real 95% interval is so lopsided that value ± u would mislead."""
        return self.real_interval is not None and self._misses(self.real_interval) > _MISLEADING

    def within(self, interval: Interval, half_width: float | None = None) -> "Quantity":
        """Return a copy with `interval` as its real one, unless that is close to value ± k·u."""
        if self._misses(interval, half_width) > _LOPSIDED:
            return replace(self, real_interval=interval)
        return self

    def _misses(self, interval: Interval, half_width: float | None = None) -> float:
        half = half_width or self.half_width_95 or math.inf
        sides = interval.high - self.value, self.value - interval.low
        return max(abs(side / half - 1) for side in sides)


class _Share(NamedTuple):
    textbook: float
    quoted: float
    dof: float


def fit_source(key: str, number: int) -> Source:
    """Return the Source for column `number` of the covariance factor of the fit `key`."""
    return Source(key, SourceKind.FIT, number)


def new_reading_source(key: str, name: str) -> Source:
    """Return the Source for a new reading `name` that scatters as the points of fit `key` do."""
    return Source(key, SourceKind.FIT, repeats=(name,))


def fit_parts(key: str, factor: Floats) -> dict[Source, float]:
    """Turn a row of a fit's covariance factor into parts by Source, for `quantity` to scale."""
    return {fit_source(key, j): part for j, part in enumerate(factor.tolist())}


def quantity(
    name: str, number: Uncertain, unit: str, scatters: Scatters, *, linear: bool = False
) -> Quantity:
    """Combine the sources of uncertainty of `number` into one Quantity.

    They add in quadrature, or by size if `linear`. A fit's own sources always combine in
    quadrature, which is what its covariance means. The degrees of freedom follow the
    Welch–Satterthwaite formula.
    """
    unknown = Quantity(name, float(number.value), None, unit)
    used = fits_in(number, scatters)
    if not all(scatter.is_known for scatter in used.values()):
        return unknown
    if any(a.shares_readings_with(b) for a, b in combinations(used.values(), 2)):
        return replace(unknown, overlapping=True)
    others = _independent(number, linear)
    shares = [
        _Share(part * _textbook_share(source), part, source.dof) for source, part in others.items()
    ]
    shares += [_share(number, key, scatter) for key, scatter in used.items()]
    textbook = float(combine((share.textbook for share in shares), linear=linear))
    quoted = float(combine((share.quoted for share in shares), linear=linear))
    if not math.isfinite(quoted + textbook):
        gaps = (source for source, part in others.items() if math.isnan(part))
        return replace(unknown, lacks_a_bar=any(source.reading_weights for source in gaps))
    constants: dict[str, float] = {}
    for source, part in others.items():
        if source.kind == SourceKind.CONSTANT:
            constants[source.name] = math.hypot(constants.get(source.name, 0), part)
    constants = {name: part for name, part in constants.items() if part > 1e-4 * quoted}
    if len(constants) > 1 or (constants and len(shares) > 1):
        rest = [part for s, part in others.items() if s.kind != SourceKind.CONSTANT]
        rest += [share.quoted for share in shares[len(others) :]]
        constants = {"": float(combine(rest, linear=linear))} | constants
    dof = _effective_dof(shares)
    return Quantity(name, unknown.value, textbook, unit, quoted, dof, shares=constants)


def _textbook_share(source: Source) -> float:
    """How much of a source's size the textbook counts. It is less for a mean that is widened."""
    mean = source.reading_weights.mean if source.reading_weights else None
    return mean.textbook / mean.uncertainty if mean and mean.uncertainty else 1.0


def _independent(number: Uncertain, linear: bool) -> dict[Source, float]:
    """The sizes of its parts, but for the fits'. Those that come from the same readings are one."""
    sizes = {s: abs(float(part)) for s, part in number.parts.items() if s.kind != SourceKind.FIT}
    for readings in dict.fromkeys(
        source.reading_weights.readings for source in sizes if source.reading_weights
    ):
        weights: dict[Source, Floats] = {}
        pooled = [s for s in sizes if s.reading_weights and s.reading_weights.readings == readings]
        for source in pooled:
            assert source.reading_weights is not None
            for reading, weight in source.reading_weights.weights.items():
                weights[reading] = weights.get(reading, 0) + number.parts[source] * weight
        dof = _effective_dof([_Share(0, sizes.pop(source), source.dof) for source in pooled])
        whole = Source(
            " and ".join(s.name for s in pooled), SourceKind.CONSTANT, len(sizes), dof=dof
        )
        if len(pooled) == 1:
            whole = pooled[0]
        sizes[whole] = size_of(list(weights.values()), linear=linear)
    return sizes


def expression_quantity(
    name: str, expression: Expression, unit: str, scatters: Scatters, *, linear: bool = False
) -> Quantity:
    """Evaluate `expression` as a Quantity, with its real 95% interval where that matters.

    It matters if the formula bends enough for the interval to differ from value ± k·u.
    """
    number = expression.number
    found = quantity(name, number, unit, scatters, linear=linear)
    if found.quoted_uncertainty and (interval := _carried_interval(expression)):
        return found.within(interval)
    if not found.quoted_uncertainty or not isinstance(expression.tree, Call):
        return found
    inputs = {name: expression.inputs[name] for name in names_in(expression.tree)}
    rows = [standardised(one, scatters) for one in inputs.values()]
    sources = list(dict.fromkeys(source for row in rows for source in row))
    k = coverage(found.dof)
    axes = k * np.array([[row.get(source, 0.0) for source in sources] for row in rows])
    half_width = k * float(combine(standardised(number, scatters).values()))
    if not np.isfinite(axes).all() or half_width < 1e-10 * abs(found.value):
        return found
    values = {name: float(one.value) for name, one in inputs.items()}
    with np.errstate(all="ignore"):
        return found.within(range_over_ellipsoid(expression.tree, values, axes), half_width)


def _carried_interval(expression: Expression) -> Interval | None:
    """If its one uncertain input has an interval of its own, the values at the ends of that."""
    uncertain = [name for name, one in expression.inputs.items() if any(one.parts.values())]
    if len(uncertain) != 1 or not (own := expression.intervals.get(uncertain[0])):
        return None
    ends = Uncertain(floats([own.low, own.high]))
    low, high = np.sort(evaluate(expression.tree, {**expression.inputs, uncertain[0]: ends}).value)
    return Interval(float(low), float(high)) if low <= expression.number.value <= high else None


def quoted_parts(parts: Mapping[Source, Any], key: str, scatter: Scatter) -> dict[Source, Any]:
    """Return those `parts` that belong to the fit `key`, scaled to the quoted uncertainty."""
    factor, others = _of_one_fit(parts, key, scatter)
    scaled = {fit_source(key, j): part for j, part in enumerate(scatter.quoted(factor).T)}
    return scaled | {source: part * (scatter.scale or 0) for source, part in others.items()}


def _of_one_fit(
    parts: Mapping[Source, Any], key: str, scatter: Scatter
) -> tuple[Floats, dict[Source, Any]]:
    """A fit's parts: those of its parameters, and those of new readings or of its scatter."""
    others = {s: part for s, part in parts.items() if s.kind == SourceKind.FIT and s.name == key}
    columns = [others.pop(fit_source(key, j), 0.0) for j in range(len(scatter.fit.values))]
    return np.stack(np.broadcast_arrays(*columns), axis=-1), others


def fits_in(number: Uncertain, scatters: Scatters) -> dict[str, Scatter]:
    """Return those of `scatters` whose fits add to the uncertainty of `number`, by key."""
    return {
        s.name: scatters[s.name]
        for s, part in number.parts.items()
        if s.kind == SourceKind.FIT and part
    }


def _share(number: Uncertain, key: str, scatter: Scatter) -> _Share:
    factor, others = _of_one_fit(number.parts, key, scatter)
    scale = scatter.fit.scale or 0
    textbook = math.hypot(*scatter.textbook(factor), *(part * scale for part in others.values()))
    quoted = math.hypot(*quoted_parts(number.parts, key, scatter).values())
    return _Share(textbook, quoted, scatter.parameter_dof)


def standardised(number: Uncertain, scatters: Scatters) -> dict[Source, float]:
    """Return the parts of the uncertainty of `number`, with the fits' scaled as they are quoted."""
    parts = {s: float(part) for s, part in number.parts.items() if s.kind != SourceKind.FIT}
    for key, scatter in fits_in(number, scatters).items():
        quoted = quoted_parts(number.parts, key, scatter)
        unknown = 1.0 if scatter.is_known else math.nan
        parts |= {source: float(part) * unknown for source, part in quoted.items()}
    return parts


def _effective_dof(shares: list[_Share]) -> float:
    """By the formula of Welch and Satterthwaite."""
    total = math.hypot(*(share.quoted for share in shares))
    inverse = sum((share.quoted / total) ** 4 / share.dof for share in shares if share.quoted)
    return 1 / inverse if inverse > 1e-12 else math.inf
