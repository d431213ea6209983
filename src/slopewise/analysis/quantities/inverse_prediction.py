"""The x of a sample from its readings of y: the one way in which a calibration is read.

A read-off, the rows of an unknown and x_at in a formula all come here. For k readings and an
ordinary line, u(x) = (s/|m|)·√(1/k + 1/N + (ȳ₀ − ȳ)²/(m²·Sxx)), which is known as inverse
prediction. Its interval is Fieller's, and is unbounded if the line may be level.
"""

import math

import numpy as np
from msgspec import Struct

from slopewise.analysis.quantities.fitted_curve import FittedCurve
from slopewise.analysis.quantities.named_number import Expression
from slopewise.analysis.quantities.quantity import fit_parts, new_reading_source, quantity
from slopewise.maths.arrays import Floats, Mask, floats
from slopewise.maths.fits.crossings import within_band
from slopewise.maths.formulas.intervals import Interval
from slopewise.maths.formulas.tree import call
from slopewise.maths.statistics.distributions import coverage
from slopewise.maths.statistics.means import Repeats, mean_of, repeats_kind
from slopewise.maths.uncertainty.mean import MeanRule
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain, own_uncertainty

TYPED_READING = "typed reading"
"""The name of the source for a ± that is typed into a read-off."""
_KNOWN = 1e6
"""So many degrees of freedom stand for a scatter that is known from the error bars."""


class MeasuredSample(Struct, frozen=True, eq=False):
    """The mean of a sample's readings of y, with how its uncertainty was found."""

    y: Uncertain
    count: int = 1
    borrowed: bool = False
    """Whether it took the uncertainty of the nearest standards, for want of its own."""
    discordant: bool = False
    """Whether its readings differ more than the standards do, so that their own scatter counts."""
    fewer_repeats: bool = False
    """Whether it is the mean of fewer readings than each standard is, and so is less sure."""


def sample_of(curve: FittedCurve, name: str, readings: Uncertain, each: int = 1) -> MeasuredSample:
    """Average a sample's array of `readings` of y, and find the uncertainty of that mean.

    Each reading is itself the mean of `each` repeats. `name` tells the sample's uncertainty from
    that of any other sample.
    """
    values, count, scatter = floats(readings.value), len(readings.value), curve.scatter
    own, scale = _own_sizes(curve, readings), math.nan if scatter.scale is None else scatter.scale
    like_a_standard = float(_standard_sizes(curve, floats(values.mean())))
    if is_own := bool((own > 0).any()):
        sizes = np.where(own > 0, own, math.sqrt(np.mean(own[own > 0] ** 2)))
        repeats = Repeats(values, sizes)
    else:
        one = like_a_standard * scale * math.sqrt(curve.repeats / each)
        repeats = Repeats(values, np.full(count, one), sizes_dof=min(scatter.dof, _KNOWN))
    means = mean_of(repeats, MeanRule())
    mean = means.one(0)
    parts = {
        source: float(np.sum(part * means.shares))
        for source, part in readings.parts.items()
        if source.is_common
    }
    borrowed_size = like_a_standard * math.sqrt(_variance_share(curve, count * each))
    discordant = mean.uncertainty > max(mean.textbook, 0 if is_own else borrowed_size * scale)
    if is_own or discordant:
        parts[Source(name, SourceKind.READING, dof=mean.dof, of_fit=curve.key)] = mean.uncertainty
    else:  # it is on the fit's own scale, and shares its degrees of freedom
        parts[new_reading_source(curve.key, name)] = borrowed_size
    return MeasuredSample(
        Uncertain(np.float64(mean.value), parts),
        count,
        borrowed=not (is_own or discordant) and scatter.fit.method != "ordinary",
        discordant=discordant,
        fewer_repeats=not is_own and count * each < curve.repeats,
    )


def each_as_a_sample(curve: FittedCurve, readings: Uncertain, each: int) -> Uncertain:
    """Return a column of y with the uncertainty that `sample_of` would give each row alone."""
    scale = math.nan if curve.scatter.scale is None else curve.scatter.scale
    borrowed = (
        _standard_sizes(curve, readings.value) * scale * math.sqrt(_variance_share(curve, each))
    )
    own = _own_sizes(curve, readings)
    parts = {source: part for source, part in readings.parts.items() if source.is_common}
    source = Source("reading off", SourceKind.READING, dof=curve.scatter.dof, of_fit=curve.key)
    return Uncertain(readings.value, parts | {source: np.where(own > 0, own, borrowed)})


def predictions(curve: FittedCurve, y: Uncertain, name: str) -> list[Expression]:
    """Return each x at which the curve has the single height `y`, by inverse prediction.

    The inputs of each Expression are named after `name`.
    """
    found = curve.crossings(floats([y.value]))[:, 0]
    return [_prediction(curve, x, y, name) for x in found[~np.isnan(found)].tolist()]


def _own_sizes(curve: FittedCurve, readings: Uncertain) -> Floats:
    """A reading's own ± counts if it is given for that row, and is of the kind that the fit trusts.

    One ± for a whole column is the standards' too, and reaches a sample through them.
    """
    has_bars = curve.y_bars is not None and bool((curve.y_bars > 0).any())
    is_typed = any(source.name == TYPED_READING for source in readings.parts)
    is_unused = has_bars and curve.scatter.fit.method == "ordinary"
    if not is_typed and (is_unused or repeats_kind(readings.parts) != "own"):
        return np.zeros(len(readings.value))
    return np.nan_to_num(np.broadcast_to(own_uncertainty(readings), len(readings.value)))


def _standard_sizes(curve: FittedCurve, y: Floats) -> Floats:
    """The uncertainty of a standard at each height, in units of the fit's scale."""
    fit = curve.scatter.fit
    if fit.weights is None or curve.y_bars is None:
        return np.ones_like(y)
    order = np.argsort(curve.y)
    sizes = fit.weights**-0.5 if fit.method == "weighted" else curve.y_bars
    return np.interp(y, curve.y[order], sizes[order])


def _variance_share(curve: FittedCurve, count: int) -> float:
    """The variance of a mean of `count` readings, over that of a standard.

    The scatter of standards that are means holds what does not average down, so it is a floor.
    """
    return max(1, curve.repeats / count) if curve.repeats > 1 else 1 / count


def _prediction(curve: FittedCurve, x: float, y: Uncertain, name: str) -> Expression:
    rise = Uncertain(np.float64(0), (y - curve.height_at(floats(x))).parts)
    slope = float(curve.slope_at(floats(x)))
    if not curve.is_straight:
        number = Uncertain(np.float64(x), (rise / slope).parts)
        return Expression(name, {name: number}, _band(curve, number, y, name))
    # A constant moves x itself. Only the fit's own uncertainty makes the ratio lopsided.
    moved = {s: part / slope for s, part in rise.parts.items() if s.kind == SourceKind.CONSTANT}
    others = {s: part for s, part in rise.parts.items() if s.kind != SourceKind.CONSTANT}
    inputs = {
        name: Uncertain(np.float64(x), moved),
        f"error in y of {name}": Uncertain(rise.value, others),
        f"slope for {name}": Uncertain(
            np.float64(slope), fit_parts(curve.key, curve.scatter.fit.factor[-1])
        ),
    }
    place, error, steepness = inputs
    return Expression(call("+", place, call("/", error, steepness)), inputs)


def _band(curve: FittedCurve, x: Uncertain, y: Uncertain, name: str) -> dict[str, Interval]:
    """For a curve, the stretch of x over which its 95% band, with the sample's, holds y."""
    own = {
        s: part for s, part in x.parts.items() if s.kind != SourceKind.FIT or s.name == curve.key
    }
    found = quantity(name, Uncertain(x.value, own), "", {curve.key: curve.scatter})
    if not found.half_width_95 or not found.quoted_uncertainty:
        return {}
    fit, place = curve.scatter.fit, floats([x.value])

    def spread(at: Floats) -> Floats:
        return floats(np.linalg.norm(curve.scatter.quoted(fit.curve_factor(at[None])), axis=1))

    # What the reading and the constants add is taken to be the same at every x.
    total = found.quoted_uncertainty * float(curve.slope_at(place)[0])
    others = max(0.0, total**2 - spread(place)[0] ** 2)

    def holds(at: Floats) -> Mask:
        reach = coverage(found.dof) * np.sqrt(spread(at) ** 2 + others)
        return np.abs(fit.curve(at[None]) - float(y.value)) <= reach

    return {name: within_band(holds, float(x.value), found.half_width_95)}
