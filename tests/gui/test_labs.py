"""Each shipped lab, done from its raw readings through the real widgets."""

from pypdf import PdfReader
from PySide6.QtCore import Qt

from labs import check, form, readings
from support import PENDULUM

SHIFT = Qt.KeyboardModifier.ShiftModifier


def uncertainty(lab, position, rule):
    lab.cell(0, position)
    form(lab, "Ctrl+L", f"\t\t{rule}\n")


def constants(lab, *lines):
    def write(dialog):
        lab.type("".join(f"{line}\n" for line in lines if "=" in line))
        for words in (line for line in lines if "=" not in line):
            lab.choose(lab.field("Add", dialog), words)
        lab.press("OK", dialog)

    lab.expect(write)
    lab.menu("Constants")


def test_the_pendulum_in_few_actions(lab, tmp_path):
    (tmp_path / "pendulum.csv").write_text(PENDULUM)
    lab.expect(tmp_path / "pendulum.csv")
    lab.key("Ctrl+O")
    form(lab, "Ctrl+M", "T^2\t(t/10)^2\n")
    lab.cell(3, 2)
    lab.type("15.5\n")
    lab.cell(6, 2)
    lab.key("Ctrl+K")
    form(lab, "Ctrl+R", "g = 4*pi^2/slope\n")
    lab.expect("Export", tmp_path / "a.png", "Export", tmp_path / "a.pdf")
    lab.key("Ctrl+E", "Ctrl+E")
    assert lab.actions == 17
    answer = lab.result
    for words in ("T² = 4.00 L", "slope = 4.00 ± 0.11 s²/m", "g = 9.87 ± 0.26 m/s²", "χ² = 1.604"):
        assert words in answer
    assert "left out" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert (tmp_path / "a.png").stat().st_size > 10_000
    before = lab.model.document
    lab.expect("Save as a project", tmp_path / "whole")
    lab.key("Ctrl+S", "Ctrl+N")
    lab.window.open(tmp_path / "whole.slopewise")
    assert (lab.model.document, lab.result) == (before, answer)


def test_ohms_law(lab):
    form(lab, "Ctrl+L", "I\tmA\n")
    lab.key("Right")
    form(lab, "Ctrl+L", "V (V)\n")
    lab.key("Left")
    lab.type(readings("Ohm's law", separator="\t").partition("\n")[2])
    form(lab, "Ctrl+R", "R = slope\t220\tΩ\n")
    check(lab, "Ohm's law", "R = 219.9 ± 1.4 Ω", "agrees with 220 Ω")
    lab.key("Ctrl+2")
    assert "Here x is I in mA, and y is V in V." in lab.window.working.text.toPlainText()


def test_pendulum_with_repeats(lab):
    lab.paste(readings("Pendulum", separator="\t"))
    form(lab, "Ctrl+M", "t\tmean(t1, t2, t3)\n")
    form(lab, "Ctrl+M", "T^2\t(t/10)^2\n")
    form(lab, "Ctrl+R", "g = 4*pi^2/slope\t9.81\n")
    check(lab, "Pendulum", "g agrees with 9.81", "fewer than 10 repeats")


def test_spring(lab):
    def school(dialog):
        lab.choose(lab.field("Round uncertainties to", dialog), "One figure, or two after a 1")
        lab.choose(lab.field("Combine uncertainties", dialog), "As a linear sum")
        lab.press("OK", dialog)

    lab.expect(school)
    lab.menu("Course conventions")
    lab.open(readings("Spring"))
    uncertainty(lab, 0, "2%")
    uncertainty(lab, 1, "0.2")
    constants(lab, "g, standard acceleration of gravity")
    form(lab, "Ctrl+M", "F\tm*g\tN\n")
    lab.link("Draw the steepest")
    form(lab, "Ctrl+R", "k = 1/slope\t\tN/m\n")
    check(lab, "Spring", "k = 24.6 ± 1.4 N/m (from the extremes)")


def test_photoelectric_effect(lab):
    lab.open(readings("Photoelectric effect"))
    uncertainty(lab, 1, "0.02")
    form(lab, "Ctrl+M", "f\tc/λ\tHz\n")
    assert "Row 4 lies far from the line" in lab.result
    stray = (variable.numbers[3] for variable in list(lab.window.selection.variables)[:0:-1])
    lab.click(lab.plot.viewport(), lab.pixel(*stray))
    lab.key("Ctrl+K")
    form(lab, "Ctrl+R", "h = slope*e\th\tJ s\n")
    form(lab, "Ctrl+R", "f0 = -intercept/slope\n")
    check(lab, "Photoelectric effect", "h = (6.69 ± 0.13) × 10⁻³⁴ J s", "h agrees")


def test_half_life(lab):
    lab.open(readings("Half-life"))
    uncertainty(lab, 1, "sqrt(N)")
    constants(lab, "B = 14.2 +- 0.8")
    form(lab, "Ctrl+M", "net counts\tN - B\n")
    lab.choose(lab.window.pane.model_choice, "Exponential")
    lab.menu("Logarithmic y")
    form(lab, "Ctrl+R", "half-life = ln(2)/k\t153\n")
    check(lab, "Half-life", "half-life = 153.4 ± 2.8 s")
    assert [text for _, text in lab.plot.panels[0].y.ticks] == ["50", "100", "200", "500", "1000"]


def test_beers_law(lab):
    def detection(dialog):
        lab.choose(lab.field("Or pick", dialog), "Limit of detection")
        lab.press("OK", dialog)

    lab.open(readings("Beer's law"))
    assert "The residuals curve" in lab.result
    lab.expect(lab.fill("\t12\n"))
    lab.menu("Fit only a range of x")
    form(lab, "Ctrl+D", "0.214; 0.219; 0.216, 0.532, 0.871\n")
    lab.expect(detection)
    lab.link("+ Calculate")
    check(lab, "Beer's law", "c = 6.471 ± 0.040 mg/L at A = 0.532")


def test_standard_addition(lab):
    def crossing(dialog):
        lab.choose(lab.field("Or pick", dialog), "x-intercept")
        lab.press("OK", dialog)

    lab.open(readings("Standard addition"))
    lab.expect(crossing)
    lab.key("Ctrl+R")
    form(lab, "Ctrl+R", "c = intercept/slope\n")
    check(lab, "Standard addition", "x-intercept = −9.76 ± 0.16")
    assert lab.plot.panels[0].x.low < -9.76
    assert lab.plot.panels[0].y.low < 0


def test_arrhenius_plot(lab):
    lab.open(readings("Arrhenius plot"))
    form(lab, "Ctrl+M", "\t1/T\n")
    lab.link("Kelvin")
    form(lab, "Ctrl+M", "\tln(k)\n")
    form(lab, "Ctrl+R", "Ea = -slope*R\t\tkJ/mol\n")
    check(lab, "Arrhenius plot", "Ea = 51.36 ± 0.29 kJ/mol")


def test_enzyme_kinetics(lab):
    lab.open(readings("Enzyme kinetics"))
    lab.choose(lab.window.pane.model_choice, "Saturation (Michaelis–Menten)")
    lab.menu("Add a series")
    form(lab, "Ctrl+R", "Km ratio = Km_2/Km_1\n")
    check(lab, "Enzyme kinetics", "Km = 1.695 ± 0.094 mM", "Km = 4.79 ± 0.29 mM")
    shapes = {key.samples[-1].style.shape for key in lab.plot.picture.legend[:2]}
    assert shapes == {"circle", "square"}


def test_calorimetry(lab):
    lab.open(
        "Logger 2, probe A\nInterval;10\n\n"
        + readings("Calorimetry", separator=";").replace(".", ",")
    )
    lab.expect(lab.fill("14:09:30\n"))
    lab.menu("Fit only a range of x")
    form(lab, "Ctrl+D", "\t14:07:00\n")
    check(lab, "Calorimetry", "T = 29.906 ± 0.013 °C at time = 120 s (14:07:00, extrapolated)")


def test_a_lab_opens_from_the_empty_window(lab):
    assert "Pendulum" not in lab.result
    lab.link("Labs with one graph")
    lab.link("Pendulum")
    assert lab.notice.startswith("Simulated data.")
    assert (lab.window.files.path, lab.window.isWindowModified()) == (None, False)
    assert "g agrees with 9.81" in lab.result
