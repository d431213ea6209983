import pytest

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
        ("10^-3 m", "s", "(10^-3 m)/s"),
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
        ("m", "s", None),
        ("widgets", "gadgets", None),
    ],
)
def test_conversion(old, new, factor):
    assert Unit.parse(old).factor_to(Unit.parse(new)) == factor
