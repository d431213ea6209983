"""Choosing the physical one among sets of parameters that give the very same curve."""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.candidates import Trials
from slopewise.maths.fits.curve_model import CurveModel, as_columns
from slopewise.maths.fits.waves import Wave, find_waves

_POINTS, _MOST_FLIPS = 60, 3


def physical_values(
    model: CurveModel, x: Floats, values: Floats, given: Mapping[str, float]
) -> Floats:
    """Return the most natural parameter values that give the same curve as `values` at `x`.

    They are positive wherever the sign is immaterial or a phase can absorb it, and phases are
    nearest 0. A parameter for which a start is `given` keeps that sign, or stays near it if it is a
    phase.
    """
    waves, linear = find_waves(model), model.linear()
    aims = np.array([given.get(name, 0.0) for name in model.parameters])
    if not waves and not (values * np.where(aims < 0, -1, 1) < 0).any():
        return values
    x = x[:, np.random.default_rng(0).permutation(min(x.shape[1], 10_000))[:_POINTS]]
    curve, *terms = model.at(x, values, linear)
    trials = Trials(model, x, curve, np.ones_like(curve), linear)
    phases = [i for wave in waves for i in wave.phases]
    shaping = [i for i in range(len(values)) if i not in linear and i not in phases]
    amplitudes = [i for i, term in zip(linear, terms, strict=True) if np.ptp(term)]
    offsets = [i for i in linear if i not in amplitudes]

    def blemishes(candidate: Floats) -> tuple[float, ...]:
        wrong = candidate * np.where(aims < 0, -1, 1) < 0
        distance = float(f"{np.abs(candidate - aims)[phases].sum():.9g}")
        return wrong[shaping].sum(), wrong[amplitudes].sum(), wrong[offsets].sum(), distance

    for _ in values:
        flipped = np.array(list(_with_signs_flipped(values, [*shaping, *phases])))
        swapped = _with_roles_swapped(values, [i for i in shaping if not aims[i]])
        candidates = np.vstack([flipped, *swapped, *_with_phases_turned(flipped, waves, x, aims)])
        same = trials.solve_linear(candidates) <= 1e-16 * (curve @ curve)
        best = min(candidates[same], key=blemishes, default=values)
        if not blemishes(best) < blemishes(values):
            break
        values = best
    return values


def _with_signs_flipped(values: Floats, which: list[int]) -> Iterator[Floats]:
    for count in range(_MOST_FLIPS + 1):
        for chosen in combinations(which, count):
            flipped = values.copy()
            flipped[list(chosen)] *= -1
            yield flipped


def _with_roles_swapped(values: Floats, which: list[int]) -> Iterator[Floats]:
    """Yield `values` with each pair among `which` exchanged.

    The two rates of A*(exp(-a*x) - exp(-b*x)) can be exchanged, for the other sign of A.
    """
    for one, other in combinations(which, 2):
        swapped = values.copy()
        swapped[[one, other]] = values[[other, one]]
        yield swapped


def _with_phases_turned(
    candidates: Floats, waves: list[Wave], x: Floats, aims: Floats
) -> Iterator[Floats]:
    """Yield the candidates with a phase moved by quarter turns to five places near its aim."""
    for wave in waves:
        for i in wave.phases:
            quarter = math.pi / 2 / wave.angle.at(x, as_columns(candidates), [i])[1][:, 0]
            nearest = np.round((aims[i] - candidates[:, i]) / quarter)
            for more in range(-2, 3):
                turned = candidates.copy()
                turned[:, i] += (nearest + more) * quarter
                yield turned
