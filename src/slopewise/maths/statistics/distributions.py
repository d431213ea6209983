"""Tail probabilities of Student's t and χ², from their series for whole degrees of freedom."""

import math
from functools import lru_cache

import numpy as np

_SLICES = 2000
_MANY = 5000
"""Beyond this many degrees of freedom, a normal approximation is good to five figures."""


def normal_below(z: float) -> float:
    """Return Φ(z), the chance that a standard normal variable is below z."""
    return math.erfc(-z / math.sqrt(2)) / 2


def t_tails(t: float, dof: float) -> float:
    """Return the chance that Student's t is further from 0 than `t`, on either side.

    `dof` is rounded down, and may be infinite.
    """
    if dof > _MANY:
        return math.erfc(abs(t) * (1 - 1 / (4 * dof)) / math.sqrt(2 + t * t / dof))
    whole = max(1, int(dof + 1e-9))
    angle, odd = math.atan(abs(t) / math.sqrt(whole)), whole % 2
    k = np.arange(1 + odd, whole - 2, 2)
    series = 1 + float(np.cumprod(k / (k + 1) * math.cos(angle) ** 2).sum())
    if not odd:
        return max(0.0, 1 - math.sin(angle) * series)
    inside = angle
    if whole > 1:
        inside += math.sin(angle) * math.cos(angle) * series
    return max(0.0, 1 - inside * 2 / math.pi)


@lru_cache(maxsize=256)
def coverage(dof: float) -> float:
    """Return the coverage factor k, such that value ± k·u is a 95% interval by Student's t.

    It is 12.7 for one degree of freedom, and falls to 1.96 for infinitely many.
    """
    low, high = 1.9, 13.0
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if t_tails(middle, dof) > 0.05 else (low, middle)
    return low


def chi_squared_tail(value: float, dof: int) -> float:
    """Return the chance that χ² with `dof` degrees of freedom is larger than `value`."""
    if value <= 0:
        return 1.0
    if dof > _MANY:
        spread = 2 / (9 * dof)
        return normal_below((1 - spread - (value / dof) ** (1 / 3)) / math.sqrt(spread))
    half, first = value / 2, dof % 2 / 2
    powers = first + np.arange(dof // 2)
    gammas = math.lgamma(first + 1) + np.cumsum(np.log(np.where(powers > first, powers, 1)))
    series = float(np.exp(powers * math.log(half) - half - gammas).sum())
    return min(1.0, series + (math.erfc(math.sqrt(half)) if first else 0))


def variance_ratio_tail(ratio: float, dof: int, other_dof: float) -> float:
    """Return the chance that Fisher's F, a ratio of two estimates of a variance, exceeds `ratio`.

    `dof` belongs to the numerator. If `other_dof` is infinite, this is the tail of χ²/dof.
    With tan²θ = F·dof/other_dof, the density of θ is sin^(dof − 1) θ · cos^(other_dof − 1) θ.
    """
    if other_dof > _MANY or dof > _MANY:
        return chi_squared_tail(ratio * dof, dof)
    edge = math.atan(math.sqrt(ratio * dof / other_dof))
    middles = (np.arange(_SLICES) + 0.5) / _SLICES
    angles = np.array([edge * middles, edge + (math.pi / 2 - edge) * middles])
    with np.errstate(all="ignore"):
        logs = (dof - 1) * np.log(np.sin(angles)) + (other_dof - 1) * np.log(np.cos(angles))
    below, above = np.nansum(np.exp(logs - np.nanmax(logs)), axis=1) * [edge, math.pi / 2 - edge]
    return float(above / (below + above))
