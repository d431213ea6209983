import pint
import pytest

from slopewise.maths.units.equivalents import simplest
from slopewise.maths.units.table import WORTH
from slopewise.maths.units.unit import Unit


@pytest.mark.parametrize(
    ("top", "bottom", "ratio"),
    [
        ("s^2", "m", "s²/m"),
        ("m/s", "s", "m/s²"),
        ("", "mg/L", "L/mg"),
        ("", "s", "s⁻¹"),
        ("m", "m", ""),
        ("J/mol K", "", "J/(mol K)"),
        ("m s-1", "1/s", "m"),
        ("kg·m⁻³", "°C", "kg/(m³ °C)"),
        ("widgets", "fortnight", "widgets/fortnight"),
        ("10^-3 m", "s", "10⁻³ m/s"),
    ],
)
def test_units_follow_the_algebra(top, bottom, ratio):
    assert str(Unit.parse(top) / Unit.parse(bottom)) == ratio


@pytest.mark.parametrize(
    ("old", "new", "factor"),
    [
        ("kHz", "Hz", 1000),
        ("J/mol", "kJ/mol", 0.001),
        ("mm²", "m^2", 1e-6),
        ("V/mA", "Ω", 1000),
        ("min", "Seconds", 60),
        ("counts/s", "counts/min", 60),
        ("V C/Hz", "Js", 1),
        ("rpm", "Hz", 1 / 60),
        ("ppb", "ppm", 0.001),
        ("Hz", "rad/s", None),
        ("m", "s", None),
        ("widgets", "gadgets", None),
    ],
)
def test_conversion(old, new, factor):
    assert Unit.parse(old).factor_to(Unit.parse(new)) == (
        factor and pytest.approx(factor, rel=1e-14)
    )


@pytest.mark.parametrize(
    ("spelled", "usual"),
    [
        ("volts", "V"), ("Amps", "A"), ("milliamps", "mA"), ("ohms", "Ω"), ("Kohm", "kΩ"),
        ("degC", "°C"), ("deg C", "°C"), ("degrees Celsius", "°C"), ("oC", "°C"), ("*F", "°F"),
        ("Kg", "kg"), ("KJ/mol", "kJ/mol"), ("mins", "min"), ("hrs", "h"), ("msec", "ms"),
        ("uS/cm", "μS/cm"), ("ml", "mL"), ("cc", "mL"), ("ms^-2", "m/s²"), ("kgms-2", "kg m/s²"),
        ("1/ms", "1/ms"), ("mV ms-1", "mV/ms"), ("mol dm-3", "mol/dm³"), ("gcm-3", "g/cm³"),
        ("Nm-1", "N/m"), ("N.m", "N m"), ("ohm-m", "Ω m"), ("J/kgK", "J/(kg K)"),
        ("Jmol-1K-1", "J/(mol K)"), ("W/mK", "W/(m K)"), ("meters per second squared", "m/s²"),
        ("rads^-1", "rad/s"), ("mm Hg", "mmHg"), ("cmH2O", "cmH2O"), ("Ms-1", "M/s"),
        ("kgm-3", "kg/m³"), ("mPa.s", "mPa s"), ("x10^-3 m", "10⁻³ m"), ("s/cmⁿ", "s/cmⁿ"),
        ("pH", "pH"), ("mass", "mass"), ("a.u.", "a.u."), ("KWh", "KWh"), ("kWh", "kW h"),
    ],
)  # fmt: skip
def test_units_as_students_write_them(spelled, usual):
    assert str(Unit.parse(spelled)) == usual
    assert Unit.parse(usual) == Unit.parse(spelled)


def test_every_size_against_pint():
    registry = pint.UnitRegistry()
    names = {
        "in": "inch", "u": "amu", "St": "stokes", "cSt": "centistokes", "mmH2O": "mm_H2O",
        "cmH2O": "cm_H2O", "dyn": "dyne", "‰": "permille", "tonne": "t", "gf": "force_gram",
    }  # fmt: skip
    compared = 0
    for symbol, (size, dimensions) in WORTH.items():
        # pint has radians in a cycle, and Gaussian gauss, and does not know the rest.
        if not dimensions or "cycle" in dict(dimensions) or symbol.endswith(("G", "Da", "bpm")):
            continue
        if symbol not in ("cpm", "cps", "°C", "°F", "°R", "mcd", "lm", "mmH2O", "ft", "fm", "cP"):
            expected = (
                registry.Quantity(1, names.get(symbol, symbol.replace("Torr", "torr")))
                .to_base_units()
                .magnitude
            )
            assert size == pytest.approx(expected, rel=1e-6, abs=0), symbol
            compared += 1
    assert compared > 300


@pytest.mark.parametrize(
    ("unit", "simple"),
    [
        ("V C/Hz", "J s"), ("s Hz K", "K"), ("kg m/s^2", "N"), ("kΩ uF", "ms"), ("1/Hz", "s"),
        ("V/mA", "kΩ"), ("mV/K", "mV/K"),
        ("N m/rad", "N m/rad"), ("J/(mol K)", "J/(mol K)"), ("kg/s^2", "N/m"),
    ],
)  # fmt: skip
def test_the_simplest_form(unit, simple):
    assert str(simplest(Unit.parse(unit))) == simple
