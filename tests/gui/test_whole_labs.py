"""Whole labs through the real widgets, each within its count of actions."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from scipy.optimize import curve_fit
from scipy.stats import linregress, ttest_ind

from labs import check, form, readings
from slopewise.files.project.codec import decode_project
from support import project_bytes

SHIFT = Qt.KeyboardModifier.ShiftModifier


def open_file(lab, content):
    path = lab.folder / "lab.csv"
    path.write_text(content, "utf-8")
    lab.expect(path)
    lab.key("Ctrl+O")


def csv(head, *columns):
    return (
        head + "\n" + "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))
    )


def type_readings(lab, row, column, *values):
    """That is free, but getting there is not."""
    lab.cell(row, column)
    actions = lab.actions
    lab.type("".join(f"{value}\n" for value in values))
    lab.actions = actions


def pick(lab, shortcut, recipe, typed=""):
    def answer(dialog):
        if typed:
            lab.type(typed)
        lab.choose(lab.field("Or pick", dialog), recipe)
        lab.press("OK", dialog)

    lab.expect(answer)
    lab.key(shortcut)


def found(lab):
    outcome = lab.window.selection.outcome
    return {q.name: q for q in (*outcome.parameters, *(a.quantity for a in outcome.answers))}


def test_falling_coffee_filters(lab):
    open_file(lab, readings("Falling coffee filters"))
    lab.link("Fit all 6 runs")
    expected = []
    for run in lab.window.selection.shown.series:
        t, height = run.fitted.x, run.fitted.y
        lab.drag(
            lab.plot.viewport(),
            lab.pixel(t[-1], height[-1]),
            lab.pixel(t[-1] - 0.7, 1),
            SHIFT,
        )
        lab.pick(f"Fit only this range of {run.fitted.run.label}")
        rows = lab.window.selection.outcome.fitted.rows
        assert 15 <= len(rows) <= 19
        assert t[rows[-1]] == t[-1]
        expected.append(-linregress(t[rows], height[rows]).slope)
    form(lab, "Ctrl+R", "v = -slope\n")
    lab.link("Plot the fits")
    type_readings(lab, 0, 1, 0.9, 1.8, 2.7, 3.6, 4.5, 5.4)
    form(lab, "Ctrl+L", "m\tg\n")
    lab.choose(lab.window.pane.model_choice, "Power law")
    assert lab.actions <= 30
    assert lab.window.selection.outcome.fitted.y == pytest.approx(expected)
    assert found(lab)["n"].value == pytest.approx(0.5, abs=0.04)
    check(lab, "Falling coffee filters", "v = A·mn")


def test_initial_rates_and_km(lab):
    open_file(lab, readings("Initial rates"))
    lab.link("Fit all 6 runs")
    lab.expect(lab.fill("\t40\n"))
    lab.menu("Fit only a range of x")
    form(lab, "Ctrl+R", "v0 = slope\n")
    lab.link("Plot the fits")
    lab.cell(0, 1)
    form(lab, "Ctrl+L", "S\n")
    lab.choose(lab.window.pane.model_choice, "Saturation (Michaelis–Menten)")
    assert lab.actions <= 20
    t, *runs = (column.values.numbers[:5] for column in lab.model.document.tables[0].columns)
    rates = [linregress(t, run).slope for run in runs]
    (_, km), _ = curve_fit(lambda s, v, k: v * s / (k + s), [0.25, 0.5, 1, 2, 4, 8], rates)
    assert (found(lab)["Km"].value, found(lab)["Km"].unit) == (pytest.approx(km, rel=1e-4), "mM")
    check(lab, "Initial rates")

    before = found(lab)["Km"].value
    lab.key("Ctrl+PgDown")
    type_readings(lab, 4, 6, 0.3)
    lab.key("Ctrl+Tab")
    assert found(lab)["Km"].value > 1.1 * before
    lab.key("Ctrl+Z", "Ctrl+Tab")
    assert found(lab)["Km"].value == pytest.approx(before)


def test_a_bradford_assay(lab):
    open_file(lab, readings("Bradford assay"))
    form(lab, "Ctrl+M", "A\tmean(A1, A2)\n")
    pick(lab, "Ctrl+M", "Less the blank")
    lab.link("Read off their c")
    assert lab.actions <= 20
    check(lab, "Bradford assay", "concentrated †", "† Outside the range of the standards")

    def undiluted():
        _, c, first, second, dilution = (
            c.values.numbers for c in lab.model.document.tables[0].measured
        )
        mean = (first + second) / 2
        line = linregress(c[:7], mean[:7])
        x = (mean[7:] - line.intercept) / line.slope
        s = np.sqrt(np.sum((mean[:7] - line.intercept - line.slope * c[:7]) ** 2) / 5)
        u = s / line.slope * np.sqrt(1 + 1 / 7 + (x - c[:7].mean()) ** 2 / (7 * c[:7].var()))
        return np.column_stack([x, u]) * dilution[7:, None]

    for _ in range(2):
        (unknowns,) = lab.window.selection.shown.unknowns.values()
        shown = [(one.values[-1].value, one.values[-1].uncertainty) for one in unknowns.samples]
        assert np.array(shown) == pytest.approx(undiluted(), rel=1e-6)
        type_readings(lab, 0, 2, 0.45)


def test_twenty_repeats(lab):
    lab.paste(readings("Twenty repeats"))
    assert "consistent with a normal distribution" in lab.result
    lab.link("With a normal curve")
    assert lab.actions <= 6
    check(lab, "Twenty repeats", "σ = ", "n = 20")


def test_counts_against_poisson(lab):
    lab.paste(readings("Background counts"))
    lab.link("With a Poisson curve")
    assert lab.actions <= 6
    check(lab, "Background counts", "consistent with a Poisson distribution")


def test_a_ph_titration(lab):
    open_file(lab, readings("pH titration"))
    lab.choose(lab.window.pane.model_choice, "Joined points")
    lab.menu("Steepest point")
    assert lab.actions + 1 <= 8  # it is in a submenu
    assert 24.625 in found(lab)["steepest V"].interval
    check(lab, "pH titration", "steepest V = 24.")


def test_velocity_and_energy_from_position(lab):
    t = np.arange(0, 0.8, 0.05).round(2)
    open_file(lab, csv("t (s),h (m)", t, (0.2 + 4 * t - 9.80665 / 2 * t**2).round(5)))
    pick(lab, "Ctrl+M", "Rate of change", "v")
    assert (found(lab)["slope"].value, found(lab)["slope"].unit) == (
        pytest.approx(-9.807, 1e-3),
        "m/s²",
    )

    def energy(dialog):
        lab.type("E\t0.15[kg]*(v^2/2 + g*h)\tJ")
        lab.choose(lab.field("Plot it", dialog), "As y, on a new graph")
        lab.press("OK", dialog)

    lab.expect(energy)
    lab.key("Ctrl+M")
    lab.choose(lab.window.pane.model_choice, "Mean")
    assert lab.actions <= 25
    assert found(lab)["mean"].value == pytest.approx(0.15 * (8 + 0.2 * 9.80665), 1e-4)
    assert [graph.name for graph in lab.model.document.graphs] == ["lab", "v", "E"]


def test_the_order_of_a_reaction(lab):
    t = np.arange(0, 300, 30)
    c = (0.8 * np.exp(-0.007 * t) + np.random.default_rng(0).normal(0, 0.002, 10)).round(3)
    open_file(lab, csv("t (s),c (mM)", t, c))
    shown = [lab.result]

    def plotted(formula):
        def answer(dialog):
            lab.type(formula)
            lab.choose(lab.field("Plot it", dialog), "As y, on a new graph")
            lab.press("OK", dialog)

        return answer

    for formula in ("\tln(c)", "\t1/c"):
        lab.expect(plotted(formula))
        lab.key("Ctrl+M")
        shown.append(lab.result)
    assert lab.actions <= 20
    for text, y in zip(shown, (c, np.log(c), 1 / c), strict=True):
        r_squared = float(text.partition("R²")[2].split()[0])
        assert r_squared == pytest.approx(linregress(t, y).rvalue ** 2, abs=1e-4)


def test_two_groups_in_long_format(lab):
    random = np.random.default_rng(2)
    groups, heights = ["untreated", "treated"] * 8, random.normal([12, 15] * 8, 1.5).round(1)
    open_file(lab, csv("group,height (cm)", groups, heights))
    lab.link("Split by group")
    assert lab.actions <= 8
    welch = ttest_ind(heights[1::2], heights[::2], equal_var=False)
    (difference,) = lab.window.selection.shown.pairs[0].differences
    assert (difference.value / difference.uncertainty, difference.dof) == pytest.approx(
        (welch.statistic, welch.df)
    )
    assert "mean differs between untreated and treated" in lab.result


def test_two_lines_in_long_format(lab):
    days = np.repeat([0, 2, 4, 6, 8], 2)
    heights = np.random.default_rng(2).normal(3 + days * np.tile([1, 1.6], 5), 0.2).round(1)
    open_file(lab, csv("group,day,height (cm)", ["Control", "treated"] * 5, days, heights))
    lab.link("Split by group")
    assert lab.actions <= 8
    assert "The slopes differ" in lab.result


def test_a_tensile_test(lab):
    extension = np.arange(0, 2, 0.005)
    strain = extension / 50
    stress = np.minimum(69_000 * strain, 240 + 1500 * strain)
    force = (stress * 20 + np.random.default_rng(0).normal(0, 5, len(stress))).round(1)
    open_file(lab, csv("extension (mm),F (N)", extension.round(3), force))
    form(lab, "Ctrl+M", "strain\textension/50[mm]\n")
    form(lab, "Ctrl+M", "stress\tF/20[mm^2]\tMPa\n")
    lab.expect(lab.fill("\t0.003\n"))
    lab.menu("Fit only a range of x")
    form(lab, "Ctrl+R", "E = slope\t\tGPa\n")
    pick(lab, "Ctrl+R", "0.2% offset yield")
    assert lab.actions <= 25
    assert 69 in found(lab)["E"].interval
    assert 240 + 1500 * (240 + 138) / 67_500 in found(lab)["yield"].interval
    assert found(lab)["yield"].unit == "MPa"
    assert decode_project(project_bytes(lab.model.document)) == lab.model.document
    lab.link("Zoom to the range")
    assert lab.plot.panels[0].y.high < 260
