import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.model.document import Conventions
from slopewise.presentation.wording.notation import as_html, characters, of_name, of_prose
from slopewise.presentation.wording.sentence import localised


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("V_C / V", "<i>V</i><sub>C</sub> / V"),
        ("t_1/2 (s)", "<i>t</i><sub>1/2</sub> (s)"),
        ("x^2", "<i>x</i><sup>2</sup>"),
        ("e^(-k*t)", "<i>e</i><sup>−</sup><sup><i>k</i></sup><sup>*</sup><sup><i>t</i></sup>"),
        ("sin(theta)", "sin(<i>θ</i>)"),
        ("Delta T / K", "Δ<i>T</i> / K"),
        ("Vmax·S/(Km + S)", "<i>V</i><sub>max</sub>·<i>S</i>/(<i>K</i><sub>m</sub> + <i>S</i>)"),
        ("v / (m/s)", "<i>v</i> / (m/s)"),
        ("p / psi", "<i>p</i> / psi"),
        ("ln(V / V)", "ln(<i>V</i> / V)"),
        ("T² = 4.0 L + 0.02", "<i>T</i>² = 4.0 <i>L</i> + 0.02"),
        ("run_2_raw", "run_2_raw"),
        ("sample_id", "sample_id"),
        ("Mass of a ball, Sample B", "Mass of a ball, Sample B"),
        ("<b>bold</b>", "&lt;<i>b</i>&gt;bold&lt;/<i>b</i>&gt;"),
        ("s.d.", "s.d."),
        ("Spannung U in V", "Spannung <i>U</i> in V"),
    ],
)
def test_names(typed, printed):
    assert as_html(of_name(typed)) == printed


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("1.2 ± 0.1 m/s at m = 5 g", "1.2 ± 0.1 m/s at <i>m</i> = 5 g"),
        ("(4.6 ± 0.2) × 10⁻³ V m", "(4.6 ± 0.2) × 10⁻³ V m"),
        ("A plot of V against m.", "A plot of <i>V</i> against <i>m</i>."),
        ("V = 4.0 m + 0.02", "<i>V</i> = 4.0 <i>m</i> + 0.02"),
        ("beta decay at theta = 5", "beta decay at <i>θ</i> = 5"),
        ("Ohm's law, part V", "Ohm&#x27;s law, part V"),
    ],
)
def test_units_stay_upright_in_prose(typed, printed):
    assert as_html(of_prose(typed, frozenset("mgVs"))) == printed


@given(st.text())
def test_only_marks_of_notation_are_dropped(text):
    for spans in (of_name(text), of_prose(text)):
        assert [c for c in characters(spans) if c.isdecimal()] == [c for c in text if c.isdecimal()]
        assert all(c >= " " or c == "\n" for c in characters(spans))


@pytest.mark.parametrize(
    ("text", "with_commas"),
    [
        ("1.23 ± 0.04 m.", "1,23 ± 0,04 m."),
        ("(0.5 m, 1.25 s)", "(0,5 m; 1,25 s)"),
        ("fitted to 20,000 points", "fitted to 20\u202f000 points"),
        ("on 12.03.2026, rows 4, 7", "on 12.03.2026, rows 4, 7"),
    ],
)
def test_decimal_commas(text, with_commas):
    assert localised(text, Conventions(decimal="comma")) == with_commas
    assert localised(text, Conventions()) == text
