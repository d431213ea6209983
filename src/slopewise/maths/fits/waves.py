"""The sines and cosines in a model: how fast they turn, and which parameters are their phases."""

import math
from collections.abc import Collection

import numpy as np
from msgspec import Struct

from slopewise.maths.arrays import Floats, Mask
from slopewise.maths.fits.curve_model import CurveModel, as_columns, degree
from slopewise.maths.formulas.tree import Tree, call, calls, names_in, substituted

_PAIRS, _MOST_CYCLES = 60, 2000


class Wave(Struct, frozen=True, eq=False):
    """The angle of a sine, cosine or tangent in a model, such as 2*pi*f*x + phi."""

    angle: CurveModel
    period: float
    """The change of angle after which the model repeats: π as for cos², and otherwise 2π."""
    phases: list[int]
    """The indexes of the parameters that move the angle by the same amount at every x."""
    rates: list[int]
    """The indexes of the angle's other parameters, such as a frequency."""


def find_waves(model: CurveModel) -> list[Wave]:
    """Return a wave for each different angle in the model that depends on x."""
    x = np.linspace(1.1, 1.9, 5) * np.ones((1 + max(model.predictors.values()), 1))
    values = np.linspace(0.6, 0.9, len(model.parameters))
    functions = calls(model.tree, "sin", "cos", "tan")
    waves = []
    for angle in dict.fromkeys(f.arguments[0] for f in functions if model.uses_x(f)):
        turned: dict[Tree, Tree] = {
            f: f.with_argument(0, call("+", angle, math.pi))
            for f in functions
            if f.arguments[0] == angle
        }
        plain = model.at(x, values)[0]
        shifted = model.part(substituted(model.tree, turned)).at(x, values)[0]
        period = math.pi if np.allclose(plain, shifted, rtol=1e-7, atol=0) else math.tau
        inside = [i for i, name in enumerate(model.parameters) if name in names_in(angle)]
        slopes = model.part(angle).at(x, values, inside)[1:]
        phases = [
            i
            for i, slope in zip(inside, slopes, strict=True)
            if degree(angle, [model.parameters[i]]) == 1 and np.allclose(slope, slope[0], 1e-9, 0)
        ]
        rates = [i for i in inside if i not in phases]
        waves.append(Wave(model.part(angle), period, phases, rates))
    return waves


class Sampling:
    """A test for candidates that turn too fast for the data's x to follow, and so have an alias."""

    def __init__(self, waves: list[Wave], x: Floats, given: Collection[str], closest: bool) -> None:
        """Set the limit by the median step in x, or by the `closest` tenth of the steps.

        A wave for whose rate a start is `given` may be as fast as the student says.
        """
        self._quantile = 0.1 if closest else 0.5
        self._waves = [
            wave
            for wave in waves
            if wave.rates and not any(wave.angle.parameters[i] in given for i in wave.rates)
        ]
        distinct = np.unique(x[0]) if self._waves and len(x) == 1 else x[0, :0]
        self._pairs = None
        if len(distinct) > 1:
            first = np.unique(np.linspace(0, len(distinct) - 2, _PAIRS).astype(int))
            self._pairs = np.append(distinct[first], distinct[first + 1])

    def too_fast(self, candidates: Floats) -> Mask:
        """Mark each candidate that reaches the Nyquist limit, of half a period for a step in x."""
        found = np.zeros(len(candidates), bool)
        if self._pairs is None:
            return found
        for wave in self._waves:
            with np.errstate(all="ignore"):
                angles = wave.angle.at(self._pairs[None], as_columns(candidates))[0]
                before, after = np.split(angles, 2, axis=1)
                steps = np.quantile(np.abs(after - before), self._quantile, axis=1)
                found |= steps >= 0.499 * wave.period
        return found


def strong_cycles(x: Floats, y: Floats) -> Floats:
    """Return up to five of the strongest frequencies in y, in cycles over the range of x.

    They are the peaks of the Fourier spectrum, strongest first. y is interpolated to even steps for
    that, which blurs a fast wave if the steps are very uneven.
    """
    order = np.argsort(x)
    size = min(max(len(x), 16), 1 << 17)
    even = np.interp(np.linspace(x.min(), x.max(), size), x[order], y[order])
    power = np.abs(np.fft.rfft(even - even.mean(), 8 * size))
    peaks = np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:])) + 1
    return np.asarray(peaks[np.argsort(-power[peaks])[:5]] / (8 * size) * (size - 1))


def uneven_cycles(x: Floats, y: Floats) -> Floats:
    """Return the eight strongest trial frequencies for uneven x, in cycles over its range.

    This is the classical periodogram, the size of Σ(y − ȳ)·exp(−2πi·f·x), up to the limit that the
    closest steps set. The result is empty if the steps are few or nearly even.
    """
    steps = np.diff(np.unique(x))
    if len(steps) < 12 or np.quantile(steps, 0.1) > 0.7 * np.median(steps):
        return np.empty(0)
    cycles = np.arange(0.5, min(_MOST_CYCLES, np.ptp(x) / np.quantile(steps, 0.1) / 2), 0.2)
    rows = slice(None, None, 1 + len(x) // 200)
    turns = np.exp(-1j * math.tau * np.outer(cycles, (x[rows] - x.min()) / np.ptp(x)))
    return np.asarray(cycles[np.argsort(-np.abs(turns @ (y[rows] - y.mean())))[:8]])
