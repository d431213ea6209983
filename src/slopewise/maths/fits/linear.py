"""Least squares for models that are linear in their parameters: lines, polynomials and planes.

The normal equations are formed about the centre of the data and solved with 57 digits. Given
Decimals, the sums are exact too, so the answer is that of the numbers as typed. Given floats,
the sums are floats and one step of refinement follows.
"""

import math
from collections.abc import Iterator
from decimal import Decimal, localcontext
from functools import lru_cache, partial
from itertools import combinations_with_replacement

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Numbers, blocks, floats
from slopewise.maths.fits.fit import Fit, NoFit

DIGITS = 57
EXACT_ROWS = 5000
"""Up to this many rows, Decimals are quick enough to refit on every keystroke."""
_EPS = float(np.finfo(float).eps)


class Terms(Struct, frozen=True):
    """The terms of a linear model: any constant, then the powers 1 … degree of each predictor."""

    degree: int = 1
    intercept: bool = True

    def powers(self, predictors: int) -> list[tuple[int, int]]:
        """Return (predictor, power) for each parameter in order. The constant is (0, 0)."""
        rest = [(j, p) for j in range(predictors) for p in range(1, self.degree + 1)]
        return [(0, 0), *rest] if self.intercept else rest

    def basis(self, x: Numbers, centre: Numbers) -> Numbers:
        """Return the value of each term at x − centre, in the shape (parameters, n)."""
        powers = self.powers(len(x))
        basis = np.empty((len(powers), x.shape[1]), x.dtype)
        for i, (j, power) in enumerate(powers):
            if power > 1:
                np.multiply(basis[i - 1], basis[i - power + 1], out=basis[i])
            elif power:
                np.subtract(x[j], centre[j], out=basis[i])
            else:
                basis[i] = Decimal(1) if x.dtype == object else 1.0
        return basis


def decimals(values: Numbers) -> Numbers:
    """Convert each float of an array to the shortest Decimal that gives it back."""
    if values.dtype == object:
        return values
    return np.fromiter(map(_decimal, values.ravel().tolist()), object).reshape(values.shape)


@lru_cache(maxsize=4 * EXACT_ROWS)  # an edit changes one number of thousands
def _decimal(value: float) -> Decimal:
    return Decimal(repr(value))


def fit_linear(
    x: Numbers, y: Numbers, terms: Terms, weights: Floats | None = None, *, typed: bool = True
) -> Fit | NoFit:
    """Fit a line, polynomial or plane by linear least squares, for x of shape (predictors, n).

    It minimises Σw·(y − model)² by solving the normal equations XᵀWX·β = XᵀW·y, where X holds the
    terms and W the weights. There is no fit with too few different x, or with predictors that
    depend on each other. One outlier can pull the answer far.

    Unless the numbers are `typed`, they carry the rounding of floating point, and residuals of that
    size count as none.
    """
    if len(y) < len(terms.powers(len(x))):
        return NoFit("few points")
    with localcontext(prec=DIGITS), np.errstate(all="ignore"):
        return _fit(x, y, terms, weights, typed)


def _fit(x: Numbers, y: Numbers, terms: Terms, w: Floats | None, typed: bool) -> Fit | NoFit:
    exact = y.dtype == object
    weights = decimals(w) if exact and w is not None else w
    total = len(y) if weights is None else weights.sum()
    means = np.array([_weigh(weights, slice(None), row).sum() / total for row in (*x, y)])
    rough = floats(means) * terms.intercept
    centre = decimals(rough) if exact else rough

    def centred() -> Iterator[tuple[slice, Numbers, Numbers, Numbers]]:
        """Yield for each block its rows, the terms, the weighted terms, and the centred y."""
        for rows in blocks(len(y)):
            basis = terms.basis(x[:, rows], centre)
            yield rows, basis, _weigh(weights, rows, basis), y[rows] - centre[-1]

    powers = terms.powers(len(x))
    normal = np.zeros((len(powers), len(powers)), object)
    sums = np.zeros(len(powers), object)
    about_centre = Decimal(0)
    for rows, basis, weighted, dy in centred():
        for i, j in combinations_with_replacement(range(len(powers)), 2):
            normal[i, j] = normal[j, i] = normal[i, j] + Decimal(np.dot(weighted[i], basis[j]))
        sums += [Decimal(np.dot(term, dy)) for term in weighted]
        about_centre += Decimal(np.dot(_weigh(weights, rows, dy), dy))
    if not all(entry.is_finite() for entry in normal.flat):
        return NoFit("overflow")
    root = _inverse_root(normal, Decimal("1e-24" if exact else "1e-13"))
    if isinstance(root, list):
        culprits = tuple(sorted({powers[i][0] for i in root if powers[i][1]}))
        return NoFit("collinear" if len(culprits) > 1 else "few x", culprits)

    coefficients, left = root @ (root.T @ sums), np.empty_like(y)
    # Rounding in the sums matters only for many terms, or for points that hardly scatter.
    scatters = about_centre - sums @ coefficients > about_centre / 10**6
    if not exact and not (scatters and terms == Terms() and len(x) == 1):
        first = floats(coefficients)
        missed = sum(weighted @ (dy - first @ basis) for _, basis, weighted, dy in centred())
        coefficients = coefficients + root @ (root.T @ decimals(floats(missed)))
    for rows, basis, _, dy in centred():
        np.subtract(dy, (coefficients if exact else floats(coefficients)) @ basis, out=left[rows])
    uncentre = _uncentring(powers, [Decimal(c) for c in centre[:-1]])
    parameters = uncentre @ coefficients
    parameters[0] += Decimal(centre[-1])
    values = floats(parameters)
    residuals = floats(left)
    factor = floats(uncentre @ root)
    shifted = floats(coefficients)

    # What is smaller than the arithmetic can resolve is zero, not 1.4e-17.
    top, bottom = y.max(), y.min()
    height = float(max(top, -bottom))
    noise = 1e-40 * height
    if not (exact and typed):
        tilt = sum(abs(b * rough[j]) for b, (j, p) in zip(shifted, powers, strict=True) if p == 1)
        rounding = 4 * _EPS * (height + tilt)
        noise = rounding if max(residuals.max(), -residuals.min()) <= rounding else noise
    if exact or noise > 1e-40 * height:
        residuals[np.abs(residuals) <= noise] = 0
    resolved = np.hypot.reduce(factor, axis=1) * noise * math.sqrt(total / len(y))
    values[np.abs(values) <= resolved] = 0

    rss = float(residuals @ residuals)
    minimised = rss if w is None else float(w @ residuals**2)
    largest = np.abs(factor).max() * max(1.0, math.sqrt(minimised)) * len(values)
    if not np.isfinite([*values, largest, minimised]).all() or (residuals.any() and not rss):
        return NoFit("overflow")
    unexplained = about_centre - sums @ coefficients if exact and rss else Decimal(minimised)
    spread = about_centre - terms.intercept * Decimal(total * (means[-1] - centre[-1]) ** 2)
    varies = spread > 0 and (top != bottom or not terms.intercept)
    evaluate = partial(_evaluate, terms, rough[:-1])
    return Fit(
        values=values,
        factor=factor,
        curve=lambda at: evaluate(shifted, at) + rough[-1],
        curve_factor=partial(evaluate, floats(root)),
        residuals=residuals,
        weights=w,
        rss=rss,
        minimised=minimised,
        r_squared=max(0.0, float(round(1 - unexplained / spread, 40))) if varies else None,
        mean_point=tuple(floats(means).tolist()),
        method="ordinary" if w is None else "weighted",
    )


def _weigh(weights: Numbers | None, rows: slice, values: Numbers) -> Numbers:
    return values if weights is None else weights[rows] * values


def _evaluate(terms: Terms, centre: Floats, coefficients: Floats, at: Floats) -> Floats:
    return floats(terms.basis(floats(at), centre).T @ coefficients)


def _inverse_root(normal: Numbers, tolerance: Decimal) -> Numbers | list[int]:
    """Return R such that R·Rᵀ is the inverse of `normal`, or else the dependent terms' indexes.

    This is the Gram–Schmidt process: column j of R is term j less its projections on the earlier
    terms.
    """
    root = np.zeros_like(normal)
    for j in range(len(normal)):
        direction = -(root @ (root.T @ normal[j]))
        direction[j] = Decimal(1)
        length = direction @ normal @ direction
        floor = tolerance * normal[j, j]
        if length <= floor:
            return [i for i in range(j) if direction[i] ** 2 * normal[i, i] > floor] + [j]
        root[:, j] = direction / length.sqrt()
    return root


def _uncentring(powers: list[tuple[int, int]], centre: list[Decimal]) -> Numbers:
    """The matrix that turns coefficients of (x − centre)^p into those of x^q."""
    matrix = np.zeros((len(powers), len(powers)), object)
    for column, (j, p) in enumerate(powers):
        for row, (k, q) in enumerate(powers):
            if q <= p and (k == j or q == 0):
                matrix[row, column] = math.comb(p, q) * ((-centre[j]) ** (p - q) if p > q else 1)
    return matrix
