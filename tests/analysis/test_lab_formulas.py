"""Formulas as lab manuals print them. Each gives the right number, or asks and offers it."""

import re
from math import asin, atan, cos, degrees, exp, log, log10, pi, radians, sin, sqrt

import pytest

from slopewise.analysis.analysis import analyse
from slopewise.analysis.questions import open_questions
from slopewise.analysis.values.results import Answer
from slopewise.document.edits.columns import set_unit
from slopewise.maths.fits.curve_model import never
from slopewise.presentation.wording.questions import advice
from support import analysed, configured, document, variables_of, with_column

G, R, E, H, C, KB = 9.80665, 8.314462618, 1.602176634e-19, 6.62607015e-34, 299792458, 1.380649e-23
PLAIN, ASKED = False, True

# Readings | formula [unit asked for] | the value, worked by hand | its unit | whether it is asked
COLUMNS = [
    ("t=14.2 s", "(t/10)^2 [s^2]", 1.42**2, "s²", PLAIN),
    ("t=28.4 s", "t/20", 1.42, "s", PLAIN),
    ("L=50 cm; T=1.42 s", "4*pi^2*L/T^2 [m/s^2]", 4 * pi**2 * 0.5 / 1.42**2, "m/s²", PLAIN),
    ("m=250 g", "m*g [N]", 0.25 * G, "N", PLAIN),
    ("m=0.25 kg", "m*g", 0.25 * G, "N", PLAIN),
    ("m=0.25 Kg", "m*9.81 [N]", 0.25 * 9.81, "N", PLAIN),
    ("m=0.25 kg", "m*9.81", 0.25 * 9.81, "", PLAIN),
    ("m=250 g", "m*9.81[m/s^2] [N]", 0.25 * 9.81, "N", PLAIN),
    ("m=200 g; v=36 km/h", "0.5*m*v^2 [J]", 10, "J", PLAIN),
    ("d=0.32 mm", "pi*d^2/4 [m^2]", pi * 0.32e-3**2 / 4, "m²", PLAIN),
    ("r=1 mm; m=0.03 g", "m/(4/3*pi*r^3) [kg m-3]", 3e4 / (4 / 3 * pi), "kg/m³", PLAIN),
    ("V=4.5 volts; I=30 mA", "V/I [ohms]", 150, "Ω", PLAIN),
    ("V=12 volts; I=2 amps", "V*I", 24, "W", PLAIN),
    ("Rs=4.7 kohm; Cs=100 uF", "Rs*Cs [s]", 0.47, "s", PLAIN),
    ("f=2 kHz; L=10 mH", "2*pi*f*L [Ω]", 2 * pi * 20, "Ω", PLAIN),
    ("f=50 Hz", "2*pi*f [rad/s]", 100 * pi, "rad/s", PLAIN),
    ("f=50 Hz", "2*pi*f", 100 * pi, "rad/s", PLAIN),
    ("w=31.4 rad/s", "2*pi/w", 2 * pi / 31.4, "s", PLAIN),
    ("n=600 rpm", "n [Hz]", 10, "Hz", PLAIN),
    ("n=600 rpm", "n [rad/s]", 20 * pi, "rad/s", PLAIN),
    ("λ=546 nm", "c/λ [Hz]", C / 546e-9, "Hz", PLAIN),
    ("λ=546 nm", "h*c/λ [eV]", H * C / 546e-9 / E, "eV", PLAIN),
    ("N=600 lines/mm; θ=19.1 deg", "sin(θ)/N [nm]", sin(radians(19.1)) / 600e-6, "nm", PLAIN),
    ("θ=30 °", "sin(θ*pi/180)", 0.5, "", PLAIN),
    ("θ=15 degrees", "sin(2*θ)", 0.5, "", PLAIN),
    ("θ=30 °", "cos(90 - θ)", 0.5, "", PLAIN),
    ("θ=30 °", "cos(pi/2 - θ)", 0.5, "", PLAIN),
    ("θ=30", "sin(θ*pi/180)", 0.5, "", PLAIN),
    ("y=12 cm; D=1.5 m", "atan(y/D) [°]", degrees(atan(0.08)), "°", PLAIN),
    ("y=12 cm; D=1.5 m", "atan(y/D)*180/pi", degrees(atan(0.08)), "°", PLAIN),
    ("r=5 cm; θ=90 °", "r*θ [m]", 0.05 * pi / 2, "m", PLAIN),
    ("u=30 cm; v=0.6 m", "1/(1/u + 1/v) [cm]", 20, "cm", PLAIN),
    ("x=12.5 cm", "x - 2 [m]", 0.105, "m", PLAIN),
    ("x=12.5 cm", "x - 2.3", 10.2, "cm", PLAIN),
    ("f=5.5 10^14 Hz", "h*f [J]", H * 5.5e14, "J", PLAIN),
    ("f=1 kHz", "6.28*f [rad/s]", 6280, "rad/s", PLAIN),
    ("n=600 rpm; τ=2 N.m", "2*pi*n*τ [W]", 40 * pi, "W", PLAIN),
    ("V=500 mV; I=2 mA; r=1 K ohm", "V/(I*r)", 0.25, "", PLAIN),
    ("λ=546 nm", "h*c/λ", H * C / 546e-9, "J", PLAIN),
    ("a=5 mV; b=2 V", "ln(a) - ln(b)", log(0.0025), "", PLAIN),
    ("T=20 °C", "331*sqrt(1 + T/273.15) [m/s]", 331 * sqrt(1 + 20 / 273.15), "m/s", PLAIN),
    ("T=20 °C", "T + 1[K]", 21, "°C", PLAIN),
    ("kk=2 ms-1", "kk [1/s]", 2000, "s⁻¹", PLAIN),
    ("kk=0.02 1/min", "0.693/kk [s]", 34.65 * 60, "s", PLAIN),
    ("x=0.4 mm; L=2 m", "x/L [%]", 0.02, "%", PLAIN),
    ("x=4 mm; L=20 cm", "ln(1 + x/L)", log(1.02), "", PLAIN),
    ("Po=4.01 W; Pi=10 W", "Po/Pi [%]", 40.1, "%", PLAIN),
    ("Po=4.01 W; Pi=10 W", "100*Po/Pi", 40.1, "", PLAIN),
    ("T=25 %", "2 - log10(T)", 2 - log10(25), "", PLAIN),
    ("T=25 %", "-log10(T/100)", -log10(0.25), "", PLAIN),
    ("Vo=500 mV; Vi=2 V", "20*log10(Vo/Vi) [dB]", 20 * log10(0.25), "dB", PLAIN),
    ("T=20 degC", "T + 273.15", 293.15, "K", PLAIN),
    ("T=20 C", "1/(T + 273)", 1 / 293, "K⁻¹", PLAIN),
    ("T=20 °C", "T [K]", 293.15, "K", PLAIN),
    ("T=68 °F", "T [°C]", 20, "°C", PLAIN),
    ("T=300 K", "T [degC]", 26.85, "°C", PLAIN),
    ("T=300 K", "T - 273.15", 26.85, "°C", PLAIN),
    ("T1=68 °F; T2=86 °F", "T2 - T1 [K]", 10, "K", PLAIN),
    ("T1=68 °F; T2=86 °F", "(T1 + T2)/2 [°C]", 25, "°C", PLAIN),
    ("T1=20 °C; T2=303.15 K", "T2 - T1", 10, "K", PLAIN),
    ("T=60 °C", "ln(T - 21)", log(39), "", PLAIN),
    ("m=100 g; cw=4.18 J/gK; T1=20 °C; T2=25 °C", "m*cw*(T2 - T1) [kJ]", 2.09, "kJ", PLAIN),
    ("m=100 g; cw=4180 J kg-1 K-1; ΔT=5 °C", "m*cw*ΔT [J]", 2090, "J", PLAIN),
    ("p=101 kPa; V=24 L; T=293 K", "p*V/(R*T) [mol]", 101 * 24 / R / 293, "mol", PLAIN),
    ("cc=0.1 mol dm-3; V=25 cm3", "cc*V [mmol]", 2.5, "mmol", PLAIN),
    ("A=0.62 AU; l=1 cm; cc=50 uM", "A/(l*cc) [L/(mol cm)]", 12400, "L/(mol cm)", PLAIN),
    ("cc=250 ppb", "cc [ppm]", 0.25, "ppm", PLAIN),
    ("N=900 counts; t=5 mins", "N/t [Bq]", 3, "Bq", PLAIN),
    ("a=9.8 ms^-2; t=500 ms", "a*t^2/2 [cm]", 122.5, "cm", PLAIN),
    ("V=600 mV; T=300 K", "exp(e*V/(k*T))", exp(E * 0.6 / KB / 300), "", PLAIN),
    ("kk=0.02 1/min", "0.693/kk", 34.65, "min", PLAIN),
    ("p=760 mm Hg", "p [kPa]", 101.325, "kPa", PLAIN),
    ("En=2.1 eV", "En*1.6*10^-19[J/eV]", 3.36e-19, "J", PLAIN),
    ("x=12.5 cm", "x - 2.3 [m]", 0.102, "m", ASKED),
    ("V=500 mV; I=2 mA", "(5 - V)/I [ohm]", 2250, "Ω", ASKED),
    ("n=600 rpm; τ=2 N m", "n*τ [W]", 40 * pi, "W", ASKED),
    ("n=600 rpm; r=10 cm", "r*n^2 [m/s^2]", 40 * pi**2, "m/s²", ASKED),
    ("n=600 rpm; p=2 mm", "n*p [mm/s]", 20, "mm/s", ASKED),
    ("n=600 rpm", "n*pi/30", 20 * pi, "rad/s", ASKED),
    ("V=5 mV", "exp(e*V/(k*300))", exp(E * 0.005 / KB / 300), "", ASKED),
    ("θ=10 °", "1 + θ^2/16", 1 + radians(10) ** 2 / 16, "", ASKED),
    ("cc=1 mM", "-log10(cc)", 3, "", ASKED),
    ("V=5 mL", "0.1*V [mol]", 5e-4, "mol", ASKED),
    ("m=100 g; T=15 °C", "m*4.18*(T - 10) [kJ]", 2.09, "kJ", ASKED),
    ("I=2 mA", "I*5 [V]", 0.01, "V", ASKED),
    ("V=500 mV; I=2 mA; r=1 kΩ", "V/(I*r)*100 [%]", 25, "%", ASKED),
    ("LMTD=5 °C", "LMTD [K]", 5, "K", ASKED),
    ("T=20 °C; extra=2 K", "T + extra", 22, "°C", ASKED),
    ("L=50 cm", "L/100 [m]", 0.5, "m", ASKED),
    ("L=50 cm", "L/100", 0.5, "m", ASKED),
    ("d=0.5 mm", "d/2000 [m]", 0.00025, "m", ASKED),
    ("d=0.5 mm", "d/2000", 0.00025, "m", ASKED),
    ("w=25.3 mm", "w/10 [cm]", 0.253, "cm", ASKED),
    ("v=36 km/h", "v/3.6", 10, "m/s", ASKED),
    ("v=36 km/h", "v*5/18 [m/s]", 10, "m/s", ASKED),
    ("λ=546 nm", "λ*1e-9", 546e-9, "m", ASKED),
    ("λ=546 nm", "1240/λ [eV]", 1240 / 546, "eV", ASKED),
    ("cc=2 mg/L", "cc*1000 [µg/L]", 2e6, "μg/L", ASKED),
    ("m=250 g", "m*9.81 [N]", 0.25 * 9.81, "N", ASKED),
    ("m=250 g", "m/1000*9.81 [N]", 0.25 * 9.81, "N", ASKED),
    ("a=30 cm; b=0.2 m", "a/100 + b", 0.5, "m", ASKED),
    ("a=30 cm; b=200 mm", "a/100 + b/1000", 0.5, "m", ASKED),
    ("r=30 °", "sin(r/57.3)", sin(30 / 57.3), "", ASKED),
    ("r=30", "sin(2*r)", sin(radians(60)), "", ASKED),
    ("r=2 m", "r*sin(30)", 1, "m", ASKED),
    ("p=50 %", "asin(p/100) [°]", degrees(asin(0.5)), "°", ASKED),
    ("p=20 %", "1 - p", 0.8, "", ASKED),
    ("Po=4.01 W; Pi=10 W", "100*Po/Pi [%]", 40.1, "%", ASKED),
    ("T=68 °F", "(T - 32)*5/9 [°C]", 20, "°C", ASKED),
    ("T=68 °F", "(T - 32)*5/9", 20, "°C", ASKED),
    ("T=20 °C", "T*9/5 + 32 [°F]", 68, "°F", ASKED),
    ("dT=9 °F", "dT*5/9 [°C]", 5, "°C", ASKED),
    ("T=60 °C", "T - 21 [K]", 39, "K", ASKED),
    ("T=20 C", "1/T", 1 / 293.15, "K⁻¹", ASKED),
    ("T=68 °F", "T^4", 293.15**4, "K⁴", ASKED),
    ("T=20 °C", "R*T [J/mol]", R * 293.15, "J/mol", ASKED),
    ("T=20 °C; M=29 g/mol", "sqrt(1.4*R*T/M) [m/s]", sqrt(1.4 * R * 293.15 / 0.029), "m/s", ASKED),
    ("f=50 Hz", "f [rad/s]", 100 * pi, "rad/s", ASKED),
    ("n=600 rpm", "2*pi*n/60 [rad/s]", 20 * pi, "rad/s", ASKED),
    ("x=3", "x [cm]", 3, "cm", ASKED),
    ("V=3 V; r=2 m", "V*r [widgets]", 6, "widgets", ASKED),
    ("r=1 m", "e^2/r", E**2, "C²/m", ASKED),
]  # fmt: skip

# x | y | intercept and slope of the line through them | and so on as above
RESULTS = [
    ("L (cm)", "T2 (s^2)", 0, 0.04, "4*pi^2/slope [m/s^2]", pi**2, "m/s²", PLAIN),
    ("L", "T2", 0, 4, "4*pi^2/slope [m/s^2]", pi**2, "m/s²", PLAIN),
    ("f (Hz)", "V (V)", -2, 4.1e-15, "slope*e", 4.1e-15 * E, "J s", PLAIN),
    ("f (Hz)", "V (V)", -2, 4.1e-15, "slope*1.602e-19 [J s]", 4.1e-15 * 1.602e-19, "J s", PLAIN),
    ("f (Hz)", "En (eV)", -2, 4.1e-15, "slope [J s]", 4.1e-15 * E, "J s", PLAIN),
    ("Pin (W)", "Pout (W)", 0, 0.401, "slope [%]", 40.1, "%", PLAIN),
    ("x (1/K)", "y", 14, -6000, "-slope*R [kJ/mol]", 6 * R, "kJ/mol", PLAIN),
    ("x (1/K)", "y", 14, -6000, "-slope*8.314 [J/mol]", 6000 * 8.314, "J/mol", PLAIN),
    ("T (°C)", "p (kPa)", 94, 0.35, "-intercept/slope [K]", 273.15 - 94 / 0.35, "K", PLAIN),
    ("T (°F)", "p (kPa)", 92, 0.2, "-intercept/slope [°C]", (-460 - 32) / 1.8, "°C", PLAIN),
    ("T (°C)", "Rt (Ω)", 100, 0.385, "slope/intercept [1/K]", 0.00385, "K⁻¹", PLAIN),
    ("t (min)", "T (°F)", 68, 9, "intercept [°C]", 20, "°C", PLAIN),
    ("t (min)", "T (°F)", 68, 9, "slope [K/s]", 5 / 60, "K/s", PLAIN),
    ("V (V)", "n (rpm)", 0, 300, "slope [Hz/V]", 5, "Hz/V", PLAIN),
    ("cc (ppb)", "A", 0, 0.002, "slope [1/ppm]", 2, "ppm⁻¹", PLAIN),
    ("t (s)", "lny", 1.6, -0.5, "e^intercept", exp(1.6), "", PLAIN),
    ("f (Hz)", "En (eV)", -2, 4.1e-15, "slope*1.602e-19 [J s]", 4.1e-15 * 1.602e-19, "J s", ASKED),
    ("D (m)", "w (mm)", 0, 25.3, "slope/10 [cm/m]", 0.253, "cm/m", ASKED),
    ("x (1/K)", "y", 14, -6000, "-slope*8.314 [kJ/mol]", 6 * 8.314, "kJ/mol", ASKED),
    ("x (1/K)", "y", 14, -6000, "-slope*8.314/1000 [kJ/mol]", 6 * 8.314, "kJ/mol", ASKED),
    ("L (cm)", "T2", 0, 0.04, "4*pi^2/slope [m/s^2]", pi**2, "m/s²", ASKED),
    ("T (°C)", "p (kPa)", 94, 0.35, "intercept/slope [K]", 94 / 0.35, "K", ASKED),
    ("t (min)", "T (°C)", 20, 1, "1/intercept", 1 / 293.15, "K⁻¹", ASKED),
    ("θ", "y", 2, 1, "cos(-intercept/slope)", cos(radians(2)), "", ASKED),
]  # fmt: skip


def split(text):
    formula, _, unit = text.partition(" [")
    return formula, unit.removesuffix("]")


def constants(doc, formula):
    """The physical constants that a student would have picked."""
    used = set(re.findall(r"\b[gcehkR]\b", re.sub(r"\[.*?\]", "", formula))) - set(
        doc.names(doc.tables[0].id)
    )
    return [part for name in sorted(used) for part in ("--constant", name)]


def check(doc, rewritten, value_of, expected, unit, asked):
    """`rewritten` gives the document with another formula, as the command line advises."""
    wanted = (pytest.approx(expected, rel=1e-6, abs=0), unit)
    questions = open_questions(analyse(doc), never)
    assert len(questions) == asked
    if not asked:
        assert value_of(doc) == wanted
        return
    offered = [(c.values[0].value, c.values[0].unit) for c in questions[0].choices]
    assert wanted in offered
    assert [value_of(choice.document) for choice in questions[0].choices] == offered
    (question,) = open_questions(analyse(doc), never, as_formulas=True)
    assert wanted in [value_of(rewritten(f)) for f in re.findall('"(.*?)"', advice(question))]


def test_the_table_is_mostly_free_of_questions():
    assert sum(not row[-1] for row in COLUMNS + RESULTS) >= 70


@pytest.mark.parametrize(("readings", "text", "expected", "unit", "asked"), COLUMNS)
def test_in_a_column(readings, text, expected, unit, asked):
    cells = [re.fullmatch(r"(.+)=(\S+) ?(.*)", part).groups() for part in readings.split("; ")]
    doc = document(",".join(c[0] for c in cells) + ",z\n" + ",".join(c[1] for c in cells) + ",0\n")
    for column_id, cell in enumerate(cells):
        doc = set_unit(doc, column_id, cell[2])
    formula, wanted = split(text)
    doc = configured(doc, *constants(doc, formula))

    def rewritten(formula):
        return with_column(doc, formula, wanted, "new")

    def value_of(doc):
        variable = variables_of(doc)[doc.tables[0].columns[-1].id]
        return variable.numbers[0], variable.unit_info.label

    check(rewritten(formula), rewritten, value_of, expected, unit, asked)


@pytest.mark.parametrize(
    ("x", "y", "intercept", "slope", "text", "expected", "unit", "asked"), RESULTS
)
def test_in_a_result(x, y, intercept, slope, text, expected, unit, asked):
    step = 1e14 if abs(slope) < 1e-9 else 1
    rows = "".join(f"{i * step},{intercept + slope * i * step:.12g}\n" for i in (1, 2, 4))
    doc, (formula, wanted) = document(f"{x},{y}\n{rows}"), split(text)

    def rewritten(formula):
        heading = f"q [{wanted}]" if wanted else "q"
        return configured(doc, *constants(doc, formula), "--result", f"{heading} = {formula}")

    def value_of(doc):
        (answer,) = analysed(doc).series[0].answers
        assert isinstance(answer, Answer), answer
        return answer.quantity.value, answer.quantity.unit

    check(rewritten(formula), rewritten, value_of, expected, unit, asked)
