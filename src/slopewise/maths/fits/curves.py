"""The named curves, each with the values worth trying for the parameters it is not linear in."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.waves import strong_cycles

StartGrid = dict[str, Floats]
"""The starting values to try for each parameter, by name. Every combination is tried."""


class NamedCurve(NamedTuple):
    """A ready-made model, whose `grid` suggests starting values from the data's x and y."""

    title: str
    formula: str
    grid: Callable[[Floats, Floats], StartGrid]
    signed: tuple[str, ...] = ()
    """These parameters keep the sign of their grid, though the other would fit as well."""


def _rates(x: Floats, y: Floats) -> StartGrid:
    rates = np.geomspace(0.03, 100, 30) / np.ptp(x)
    return {"k": np.concatenate([rates, -rates])}


def _powers(x: Floats, y: Floats) -> StartGrid:
    return {"n": np.arange(-8, 8.01, 0.25)}


def _half_points(x: Floats, y: Floats) -> StartGrid:
    return {"Km": np.geomspace(1e-4, 100, 50) * x[np.abs(x).argmax()]}


def _growth_rates(x: Floats, y: Floats) -> StartGrid:
    return {"r": _rates(x, y)["k"]}


def _steps(x: Floats, y: Floats) -> StartGrid:
    rates = np.geomspace(1, 300, 14) / np.ptp(x)
    middles = x.min() + np.ptp(x) * np.linspace(-0.25, 1.25, 25)
    return {"r": np.concatenate([rates, -rates]), "x0": middles}


def _doses(x: Floats, y: Floats) -> StartGrid:
    """Return the dose–response grid. Hill has the trend's sign, so Top is the upper level."""
    doses = x[x > 0] if (x > 0).any() else np.ones(1)
    rising = y[x > np.median(x)].sum() >= y.mean() * (x > np.median(x)).sum()
    slopes = np.array([0.4, 0.7, 1, 1.5, 2.5, 4, 8]) * (1 if rising else -1)
    return {"EC50": np.geomspace(doses.min() / 3, 3 * doses.max(), 40), "Hill": slopes}


def _peak(width: str) -> Callable[[Floats, Floats], StartGrid]:
    def grid(x: Floats, y: Floats) -> StartGrid:
        centres = [*np.quantile(x, np.linspace(0, 1, 41)), x[y.argmax()], x[y.argmin()]]
        return {"x0": np.array(centres), width: np.geomspace(0.5 / len(x), 1, 16) * np.ptp(x)}

    return grid


def _waves(x: Floats, y: Floats) -> StartGrid:
    cycles = np.concatenate([np.arange(0.2, 30, 0.2), strong_cycles(x, y)])
    return {"f": cycles / np.ptp(x), "phi": np.arange(6) * math.pi / 6}


def _dying_waves(x: Floats, y: Floats) -> StartGrid:
    return _waves(x, y) | {"k": np.array([0.3, 2, 7]) / np.ptp(x)}


CURVES = {
    "exponential": NamedCurve("Exponential", "A*exp(-k*x)", _rates),
    "exponential-offset": NamedCurve("Exponential with offset", "A*exp(-k*x) + C", _rates),
    "growth": NamedCurve("Exponential growth", "A*exp(r*x)", _growth_rates),
    "power": NamedCurve("Power law", "A*x^n", _powers),
    "saturation": NamedCurve("Saturation (Michaelis–Menten)", "Vmax*x/(Km + x)", _half_points),
    "logistic": NamedCurve("Logistic", "K/(1 + exp(-r*(x - x0)))", _steps),
    "dose-response": NamedCurve(
        "Dose–response", "Bottom + (Top - Bottom)/(1 + (EC50/x)^Hill)", _doses, ("Hill",)
    ),
    "gaussian": NamedCurve("Gaussian peak", "A*exp(-(x - x0)^2/(2*sigma^2)) + C", _peak("sigma")),
    "lorentzian": NamedCurve("Lorentzian peak", "A/(1 + ((x - x0)/gamma)^2) + C", _peak("gamma")),
    "sine": NamedCurve("Sine", "A*sin(2*pi*f*x + phi) + C", _waves),
    "damped-sine": NamedCurve("Damped sine", "A*exp(-k*x)*sin(2*pi*f*x + phi) + C", _dying_waves),
}
