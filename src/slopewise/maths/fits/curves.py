"""The named curves, each with the values worth trying for the parameters it is not linear in."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slopewise.maths.arrays import Floats

Trials = dict[str, Floats]
"""Every combination of these is tried."""


class Curve(NamedTuple):
    title: str
    formula: str
    trials: Callable[[Floats, Floats], Trials]


def _rates(x: Floats, y: Floats) -> Trials:
    rates = np.geomspace(0.03, 100, 30) / np.ptp(x)
    return {"k": np.concatenate([rates, -rates])}


def _powers(x: Floats, y: Floats) -> Trials:
    return {"n": np.arange(-8, 8.01, 0.25)}


def _half_points(x: Floats, y: Floats) -> Trials:
    return {"Km": np.geomspace(1e-4, 100, 50) * x[np.abs(x).argmax()]}


def _peak(width: str) -> Callable[[Floats, Floats], Trials]:
    def trials(x: Floats, y: Floats) -> Trials:
        centres = [*np.quantile(x, np.linspace(0, 1, 41)), x[y.argmax()], x[y.argmin()]]
        return {"x0": np.array(centres), width: np.geomspace(0.5 / len(x), 1, 16) * np.ptp(x)}

    return trials


def frequencies(x: Floats, y: Floats) -> Floats:
    """Every low frequency, and the strongest peaks of the spectrum, up to two points a cycle."""
    order, count = np.argsort(x), len(np.unique(x))
    size = min(max(count, 16), 1 << 17)
    even = np.interp(np.linspace(x.min(), x.max(), size), x[order], y[order])
    power = np.abs(np.fft.rfft(even - even.mean(), 8 * size))
    peaks = np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:])) + 1
    cycles = peaks[np.argsort(-power[peaks])[:5]] / (8 * size) * (size - 1)
    cycles = np.concatenate([np.arange(0.2, 30, 0.2), cycles])
    return np.asarray(cycles[cycles < max(1, (count - 1) / 2)] / np.ptp(x))


def _waves(x: Floats, y: Floats) -> Trials:
    return {"f": frequencies(x, y), "phi": np.arange(6) * math.pi / 6}


def _dying_waves(x: Floats, y: Floats) -> Trials:
    return _waves(x, y) | {"k": np.array([0.3, 2, 7]) / np.ptp(x)}


CURVES = {
    "exponential": Curve("Exponential", "A*exp(-k*x)", _rates),
    "exponential-offset": Curve("Exponential with offset", "A*exp(-k*x) + C", _rates),
    "power": Curve("Power law", "A*x^n", _powers),
    "saturation": Curve("Saturation (Michaelis–Menten)", "Vmax*x/(Km + x)", _half_points),
    "gaussian": Curve("Gaussian peak", "A*exp(-(x - x0)^2/(2*sigma^2)) + C", _peak("sigma")),
    "lorentzian": Curve("Lorentzian peak", "A/(1 + ((x - x0)/gamma)^2) + C", _peak("gamma")),
    "sine": Curve("Sine", "A*sin(2*pi*f*x + phi) + C", _waves),
    "damped-sine": Curve("Damped sine", "A*exp(-k*x)*sin(2*pi*f*x + phi) + C", _dying_waves),
}


def usual_form(values: dict[str, float]) -> dict[str, float]:
    """The same curve with a positive width, frequency and amplitude, and a phase within ±π."""
    values = {name: abs(v) if name in ("sigma", "gamma") else v for name, v in values.items()}
    if {"A", "f", "phi"} <= values.keys():
        phase = math.pi - values["phi"] if values["f"] < 0 else values["phi"]
        values |= {"phi": phase + math.pi * (values["A"] < 0)}
        values |= {"A": abs(values["A"]), "f": abs(values["f"])}
    if "phi" in values:
        values["phi"] = math.remainder(values["phi"], math.tau)
    return values
