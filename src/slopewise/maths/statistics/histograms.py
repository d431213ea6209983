"""Bins for a histogram, and whether values follow a normal or a Poisson distribution."""

import math

import numpy as np

from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.statistics.distributions import chi_squared_tail, normal_below

MOST_BINS = 1000
FEWEST_TO_TEST = 8
_MOST_TESTED = 5000
_FEWEST_EXPECTED = 5


def bin_edges(values: Floats, width: float | None, edge: float | None, *, counts: bool) -> Floats:
    """Return the edges of equal bins that cover the values, one more than there are bins.

    The bins have this `width` and line up with `edge`, and either is chosen if it is None. A value
    on an edge belongs to the bin above it. By default, the edges for whole `counts` lie at halves.
    Raises a Problem if there would be too many bins.
    """
    low, high = float(values.min()), float(values.max())
    if width is None:
        least = 1.0 if counts else _resolution(values)
        number = min(50, max(4, (3 if counts else 1.5) * math.sqrt(len(values))))
        width = _round_step(max((high - low) / number, least) or abs(low) / 10 or 1)
    edge = (-0.5 if counts else 0.0) if edge is None else edge
    if not (high - low) / width < MOST_BINS or abs(high - edge) > 1e14 * width:
        raise Problem(f"That would make more than {MOST_BINS:,} bins. Make them wider.")
    first, last = (math.floor((end - edge) / width + 1e-9) for end in (low, high))
    return floats(edge + width * np.arange(first, last + 2))


def bin_counts(values: Floats, edges: Floats) -> Floats:
    """Return how many values lie in each of the equal bins. The end bins take any beyond them."""
    places = np.floor((values - edges[0]) / (edges[1] - edges[0]) + 1e-9).astype(int)
    return floats(np.bincount(np.clip(places, 0, len(edges) - 2), minlength=len(edges) - 1))


def normal_chance(values: Floats) -> float | None:
    """Return the p-value of the Anderson–Darling test that the values are normally distributed.

    The statistic is A² = −n − Σ(2i − 1)·[ln Φ(zᵢ) + ln(1 − Φ(zₙ₊₁₋ᵢ))]/n, for the sorted standard
    scores z. Stephens's formulas turn it into a chance, allowing for the estimated mean and s.d.
    Readings that were rounded to the same number are first spread evenly over what rounds to it.

    The test assumes independent values. The result is None if they are too few or all equal.
    """
    if len(values) < FEWEST_TO_TEST or not np.ptp(values):
        return None
    ordered = np.sort(values[:: 1 + len(values) // _MOST_TESTED])
    count = len(ordered)
    (_, firsts, ties) = np.unique(ordered, True, return_counts=True)
    among_ties = (np.arange(count) - np.repeat(firsts, ties) + 0.5) / np.repeat(ties, ties)
    ordered = ordered + (among_ties - 0.5) * _resolution(ordered)
    scores = (ordered - ordered.mean()) / ordered.std(ddof=1)
    below = np.clip(floats(list(map(normal_below, scores))), 1e-15, 1 - 1e-15)
    terms = np.arange(1, 2 * count, 2) * (np.log(below) + np.log1p(-below[::-1]))
    a = min(100.0, (-count - terms.mean()) * (1 + 0.75 / count + 2.25 / count**2))
    if a >= 0.6:
        return math.exp(1.2937 - 5.709 * a + 0.0186 * a * a)
    if a >= 0.34:
        return math.exp(0.9177 - 4.279 * a - 1.38 * a * a)
    if a >= 0.2:
        return 1 - math.exp(-8.318 + 42.796 * a - 59.938 * a * a)
    return 1 - math.exp(-13.436 + 101.14 * a - 223.73 * a * a)


def poisson_shares(edges: Floats, mean: float) -> Floats:
    """Return the chance that a Poisson count with this mean falls in each bin between `edges`."""
    highest = (math.ceil(edge - 1e-9) - 1 for edge in edges)
    return np.diff([chi_squared_tail(2 * mean, 2 * k + 2) if k >= 0 else 0.0 for k in highest])


def poisson_chance(counts: Floats) -> float | None:
    """Return the p-value of a test that the counts are Poisson, or None if they are too few.

    It is the worse of two tests, with Bonferroni's correction. The two-sided dispersion test takes
    Σ(k − mean)²/mean as χ² with n − 1 degrees of freedom. Pearson's test sums
    (seen − expected)²/expected over bins that expect five or more, and is left out with fewer than
    three such bins. The mean must be above 0.
    """
    count, mean = len(counts), float(counts.mean())
    if count < FEWEST_TO_TEST:
        return None
    tail = chi_squared_tail(float(((counts - mean) ** 2).sum()) / mean, count - 1)
    chances = [2 * min(tail, 1 - tail)]
    edges = _pooled_edges(mean, count)
    if len(edges) > 3:
        expected = count * poisson_shares(edges, mean)
        seen = np.histogram(counts, edges)[0]
        chances.append(chi_squared_tail(((seen - expected) ** 2 / expected).sum(), len(edges) - 3))
    return min(1.0, len(chances) * min(chances))


def _pooled_edges(mean: float, count: int) -> Floats:
    """Return the edges of bins that cover every count, and that each expect at least five."""
    fine = np.unique(np.round(mean + math.sqrt(mean) * np.linspace(-4, 4, 41))) + 0.5
    below = count * np.cumsum(poisson_shares(np.append(-0.5, fine), mean))
    edges, so_far = [-0.5], 0.0
    for edge, total in zip(fine, below, strict=True):
        if min(total - so_far, count - total) >= _FEWEST_EXPECTED:
            edges.append(edge)
            so_far = total
    return floats([*edges, 1e9 + 10 * mean])


def _resolution(values: Floats) -> float:
    """Return the smallest step between different values, or 0 if they are all equal."""
    steps = np.diff(np.unique(values[:_MOST_TESTED]))
    return float(f"{steps.min():.6g}") if len(steps) else 0.0


def _round_step(least: float) -> float:
    power = math.floor(math.log10(least))
    steps = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return next(step for step in steps if step >= least * (1 - 1e-9))
