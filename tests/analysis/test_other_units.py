"""Rewriting a column or a constant in another unit changes no final result."""

import numpy as np
import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import configured, outcome, table

REGISTRY = pint.UnitRegistry()
KINDS = [
    ["m", "cm", "mm", "nm", "km", "inch"], ["s", "ms", "min", "hr"], ["kg", "g", "mg", "lb"],
    ["V", "mV", "kV"], ["A", "mA", "uA"], ["K", "degC", "degF"], ["Pa", "kPa", "atm", "mmHg"],
    ["deg", "rad", "mrad"], ["Hz", "kHz"], ["F", "nF", "uF"], ["mM", "uM", "mol/L", "mmol/dm^3"],
    ["ohm", "kohm"], ["J", "kJ", "eV"], ["1/s", "1/min"],
]  # fmt: skip
X = np.linspace(1, 2, 12)

# The two columns, the constants, and the options. Each result asks for a unit, or has none.
LABS = [
    (
        (X, "m"), (20 * X**0.5, "s"), {},
        ["--y", "(tb/10)^2", "--result", "q [m/s^2] = 4*pi^2/slope"],
    ),
    ((X / 10, "kg"), (X / 25, "m"), {}, ["--x", "ta*9.81[N/kg]", "--result", "q [N/m] = 1/slope"]),
    (
        (X, "m"), (X * 6, "ohm"), {"d": (3e-4, "m")},
        ["--result", "q [ohm m] = slope*pi*d^2/4"],
    ),
    ((X * 200, "K"), (X * 7e4, "Pa"), {}, ["--result", "q [degC] = -intercept/slope"]),
    ((X, "s"), (5 * np.exp(-X), "V"), {}, ["--y", "ln(tb)", "--result", "q [V] = exp(intercept)"]),
    (
        (X, "s"), (5 * np.exp(-X), "V"), {"C": (1e-6, "F")},
        ["--model", "V0*exp(-x/(R*C))", "--result", "q [ohm] = R"],
    ),
    (
        (X * 20, "deg"), (X * 13, "deg"), {},
        ["--x", "sin(ta)", "--y", "sin(tb)", "--result", "q = slope"],
    ),
    (
        (X, "s"), (1 + 4.9 * X**2, "m"), {"g": (9.8, "m/s^2")},
        ["--model", "h + g*x^2/2", "--result", "q [cm] = h"],
    ),
    (
        (X**6, "mM"), (1 / (1 + (X**6 / 9) ** 1.5), "V"), {},
        ["--model", "A/(1 + (x/K)^n)", "--result", "q [uM] = K"],
    ),
    (
        (X**6, "mM"), (1 - np.log10(X**6), "V"), {},
        ["--x", "log10(ta)", "--result", "q [uM] = 10^(-intercept/slope)"],
    ),
    (
        (X * 60, "s"), (300 + 40 * np.exp(-3 * X), "K"), {},
        ["--model", "exponential-offset", "--result", "q [degC] = C"],
    ),
    (
        (X * 60, "s"), (300 + 5 * X, "K"), {"T0": (295, "K"), "E": (900, "J")},
        ["--result", "q [J/K] = E/(intercept - T0)"],
    ),
    (
        (X, "A"), (3 * X, "V"), {"r": (0.5, "ohm")},
        ["--at-y", "4 V", "--result", "q [W] = reading_1^2*(slope - r)"],
    ),
]  # fmt: skip


@pytest.mark.parametrize(("x", "y", "constants", "options"), LABS)
@settings(max_examples=12)
@given(data=st.data())
def test_a_result_is_the_same_in_any_units(x, y, constants, options, data):
    def rewritten(value, unit):
        kind = next((kind for kind in KINDS if unit in kind), [unit])
        other = data.draw(st.sampled_from(kind))
        return REGISTRY.Quantity(value, unit).to(other).magnitude, other

    def result(change):
        noisy = y[0] + np.random.default_rng(1).normal(0, np.ptp(y[0]) / 100, len(X))
        (a, a_unit), (b, b_unit) = change(*x), change(noisy, y[1])
        doc, extra = table(**{f"ta [{a_unit}]": a, f"tb [{b_unit}]": b}), []
        for name, constant in constants.items():
            value, unit = change(*constant)
            extra += ["--constant", f"{name} = {float(value)!r} {unit}"]
        found = outcome(configured(doc, *extra, *options)).answers[0].quantity
        return found.value, found.uncertainty, found.unit

    value, spread, unit = result(lambda *same: same)
    assert result(rewritten) == (pytest.approx(value, rel=1e-5), pytest.approx(spread, 1e-4), unit)
