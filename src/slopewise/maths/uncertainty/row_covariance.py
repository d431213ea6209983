"""How one source's errors reach rows other than their own, as they do in diff(y).

That is a square matrix. It is kept as a few terms of one array each, so that every operation takes
time and memory in proportion to the number of rows.
"""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from msgspec import Struct

from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes, floats
from slopewise.structs import replace

_MOST_TERMS = 64


class _Term(Struct, frozen=True, eq=False):
    """One term of the matrix, in which row i has scale[i] times the error of reading index[i].

    With `weights`, it has scale[i] times the weighted sum of all the errors before that one.
    """

    scale: Floats
    index: Indexes
    """The reading that each row refers to. It never falls from one row to the next."""
    weights: Floats | None = None


class RowCovariance(Struct, frozen=True, eq=False):
    """The matrix of how far each of a source's `readings` moves each row, as a sum of terms."""

    terms: tuple[_Term, ...]
    readings: int

    __array_ufunc__ = None  # so that array + RowCovariance comes here

    @staticmethod
    def of(part: "Floats | RowCovariance") -> "RowCovariance":
        """Convert a plain array, of how far each row's own reading moves it, to this form."""
        if isinstance(part, RowCovariance):
            return part
        return RowCovariance((_Term(part, np.arange(len(part))),), len(part))

    def __mul__(self, factor: Any) -> "RowCovariance":
        terms = (replace(t, scale=np.where(t.scale == 0, 0, t.scale * factor)) for t in self.terms)
        return replace(self, terms=tuple(terms))

    def __add__(self, other: "Floats | RowCovariance") -> "RowCovariance":
        return self._merged([*self.terms, *RowCovariance.of(other).terms])

    __radd__ = __add__

    def take(self, rows: Indexes) -> "RowCovariance":
        """Return the effects on these `rows`, which must never fall from one to the next."""
        terms = (replace(t, scale=t.scale[rows], index=t.index[rows]) for t in self.terms)
        return replace(self, terms=tuple(terms))

    def running_sum(self) -> "RowCovariance":
        """Return the effects on the cumulative sum, of each row and all those before it."""
        terms = []
        for term in self.terms:
            so_far, ones = np.cumsum(term.scale), np.ones(len(term.scale))
            by_reading = self._by_reading(term)
            if term.weights is None:
                earlier = np.append(0, so_far)[np.searchsorted(term.index, term.index)]
                terms += [_Term(ones, term.index, by_reading), _Term(so_far - earlier, term.index)]
            else:
                missed = term.weights * np.cumsum(by_reading)
                terms += [replace(term, scale=so_far), _Term(-ones, term.index, missed)]
        return self._merged(terms)

    def total(self) -> Floats:
        """Return how far each reading moves the sum of all the rows, as one number a reading."""
        total = np.zeros(self.readings)
        for term in self.terms:
            effect = self._by_reading(term)
            if term.weights is not None:
                later = np.append(np.cumsum(effect[:0:-1])[::-1], 0)
                effect = np.where(later == 0, 0, later * term.weights)
            total += effect
        return total

    def size(self, *, linear: bool = False) -> Floats:
        """Return each row's uncertainty, adding the readings' effects in quadrature or linearly.

        The `linear` sum is only an upper bound for nested running sums.
        """
        if linear:
            return self._linear_size()
        variance: Any = 0.0
        for one, other in combinations_with_replacement(self.terms, 2):
            product = one.scale * other.scale * _overlap(one, other)
            variance = variance + (product if one is other else 2 * product)
        return floats(np.sqrt(np.maximum(variance, 0)))

    def _linear_size(self) -> Floats:
        singles = [term for term in self.terms if term.weights is None]
        total: Any = 0.0
        for term in singles:
            same = [other.index == term.index for other in singles]
            effect = sum(other.scale * alike for other, alike in zip(singles, same, strict=True))
            total = total + np.abs(effect) / np.sum(same, axis=0)
        for term in self.terms:
            if term.weights is not None:
                total = total + np.abs(term.scale) * _before(np.abs(term.weights), term.index)
        return floats(total)

    def _by_reading(self, term: _Term) -> Floats:
        return floats(np.bincount(term.index, term.scale, self.readings))

    def _merged(self, terms: list[_Term]) -> "RowCovariance":
        merged: list[_Term] = []
        for term in terms:
            for at, old in enumerate(merged):
                if old.weights is term.weights and np.array_equal(old.index, term.index):
                    merged[at] = replace(old, scale=old.scale + term.scale)
                    break
            else:
                merged.append(term)
        if len(merged) > _MOST_TERMS:
            raise Problem("Its derivatives and integrals are nested too deeply for an uncertainty.")
        return replace(self, terms=tuple(merged))


def _overlap(one: _Term, other: _Term) -> Any:
    """Return the covariance of two terms in each row, as if both their scales were 1."""
    if one.weights is None and other.weights is None:
        return one.index == other.index
    if one.weights is None:
        return _overlap(other, one)
    if other.weights is None:
        return np.where(other.index < one.index, one.weights[other.index], 0)
    return _before(one.weights * other.weights, np.minimum(one.index, other.index))


def _before(values: Floats, index: Indexes) -> Floats:
    return np.append(0, np.cumsum(values))[index]
