"""Residuals that move together, as a logger's and a running total's do, and what that costs.

The noise is taken to be a first-order autoregression, up to a random walk, plus independent noise.
Cosine waves nearly diagonalise all of these, so the restricted likelihood of each is a sum over
frequencies. The parameters' sandwich covariance is then averaged by that likelihood.
"""

import math
from collections.abc import Callable

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Indexes

FEWEST_POINTS = 20
_ONE_PERCENT = 2.326
"""This many standard deviations leave 1% in one tail of the normal distribution."""
_CORRELATIONS, _BANDS = 24, 120
_WALK_ODDS = 0.1
_WHITE_SHARES = np.array([0, 0, 0.3, 1, 3, 10, 30, 100, 1000])
"""The independent noise's variance over that of each step. Plain drift counts twice."""


class Drift(Struct, frozen=True, eq=False):
    """How far a fit's residuals move together, and the wider uncertainties that follow."""

    correlation: float
    """The correlation between neighbouring residuals, which is 1 − d/2 for Durbin–Watson's d."""
    spread: Floats
    """A square matrix such that `fit.factor @ spread` is the parameters' covariance factor."""
    dof: float
    """The effective degrees of freedom of those uncertainties, by Satterthwaite's rule."""


def find_drift(
    residuals: Floats,
    along: Floats,
    parameters: int,
    basis: Callable[[], Floats],
    least_scale: float,
) -> Drift | None:
    """Return the drift in a fit's residuals, or None unless a Durbin–Watson test at 1% finds it.

    The statistic is d = Σ(rᵢ − rᵢ₋₁)²/Σrᵢ², judged by a normal approximation, so the test needs
    `FEWEST_POINTS` points and twice as many as parameters. It cannot tell drifting noise from a
    model of the wrong shape.

    Each residual comes multiplied by the root of its weight, and neighbours are those in `along`.
    `basis` gives the fit's weighted, orthonormal basis, of shape (points, parameters). No direction
    comes out surer than `least_scale` makes it.
    """
    count, minimised = len(residuals), float(residuals @ residuals)
    fit_dof = count - parameters
    if count < FEWEST_POINTS or fit_dof < count / 2 or not minimised:
        return None
    order = _order(along, residuals)
    residuals = residuals[order]
    ends = (residuals[0] ** 2 + residuals[-1] ** 2) / 2
    correlation = float((residuals[1:] @ residuals[:-1] + ends) / minimised)
    # Fitting smooth terms leaves neighbours slightly opposed.
    if correlation + (parameters - 1) / fit_dof < _ONE_PERCENT / math.sqrt(count):
        return None
    ordered_basis = basis()[order]
    if not np.isfinite(ordered_basis).all():
        return None
    largest = np.abs(residuals).max()
    covariance, dof = _averaged_covariance(ordered_basis, residuals / largest)
    variances, directions = np.linalg.eigh(covariance)
    spread = directions * np.maximum(largest * np.sqrt(np.abs(variances)), least_scale)
    return Drift(correlation, spread, min(dof, fit_dof))


def _order(along: Floats, residuals: Floats) -> Indexes | slice:
    """Return the order of rising x. Ties are shuffled, regardless of their order in the table."""
    if (along[1:] > along[:-1]).all():
        return slice(None)
    order = np.argsort(along, kind="stable")
    if (np.diff(along[order]) > 0).all():
        return order
    order = np.lexsort((residuals, along))
    order = order[np.random.default_rng(0).permutation(len(order))]
    return order[np.argsort(along[order], kind="stable")]


def _averaged_covariance(basis: Floats, residuals: Floats) -> tuple[Floats, float]:
    """Return the covariance of the coefficients of `basis`, and its degrees of freedom."""
    count, parameters = basis.shape
    frequencies, sizes, products = _bands(np.vstack([basis.T, residuals]))
    losses = np.geomspace(0.9, 1 / count, _CORRELATIONS)
    grids = np.meshgrid(np.append(1 - losses, 1), _WHITE_SHARES)
    rho, white = (grid.reshape(-1, 1) for grid in grids)
    # Beforehand, every correlation below 1 is as likely as any other.
    prior = np.tile(np.append(losses, _WALK_ODDS * losses.sum()), len(_WHITE_SHARES))
    # The constant wave stands for the mean of a walk that starts from 0.
    gaps = np.maximum(1 + rho**2 - 2 * rho * np.cos(frequencies), 3 / count**2)
    spectra = 1 / gaps + white
    weighted = np.tensordot(1 / spectra, products, 1)
    normal, sums = weighted[:, :-1, :-1], weighted[:, :-1, -1:]
    explained = (sums.mT @ np.linalg.solve(normal, sums))[:, 0, 0]
    variance = np.maximum(weighted[:, -1, -1] - explained, 1e-300) / (count - parameters)
    unlikeliness = (
        np.log(spectra) @ sizes
        + np.linalg.slogdet(normal)[1]
        + (count - parameters) * np.log(variance)
    )
    belief = prior * np.exp((unlikeliness.min() - unlikeliness) / 2)
    belief /= belief.sum()
    sandwiches = np.tensordot(variance[:, None] * spectra, products[:, :-1, :-1], 1)
    # Sizes are averaged as logarithms, or the few near a random walk would outweigh the rest.
    logs = np.linalg.slogdet(sandwiches)[1] / parameters
    covariance = np.tensordot(belief * np.exp(belief @ logs - logs), sandwiches, 1)
    # Satterthwaite's rule, from how much the candidates disagree.
    disagreement = belief @ (logs - belief @ logs) ** 2
    dof = 2 / (disagreement / 2 + 2 / (count - parameters))
    return covariance, max(2.0, float(dof))


def _bands(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the middles, sizes and summed products of bands of the rows' cosine transforms.

    The bands of frequency are narrow at the low end.
    """
    count = rows.shape[1]
    mirrored = np.fft.rfft(np.hstack([rows, rows[:, ::-1]]))[:, :count]
    waves = (mirrored * np.exp(-0.5j * math.pi * np.arange(count) / count)).real
    waves /= math.sqrt(2 * count)
    waves[:, 0] /= math.sqrt(2)
    edges = np.unique(np.append(0, np.geomspace(1, count, _BANDS).round())).astype(int)
    products = np.array([band @ band.T for band in np.split(waves, edges[1:-1], axis=1)])
    return (edges[:-1] + edges[1:] - 1) / 2 * math.pi / count, np.diff(edges), products
