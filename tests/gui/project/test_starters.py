"""A teacher sets a lab up with no readings, and students fill it in."""

import pytest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from slopewise.files.project.codec import decode_project
from support import names, numbers

STEPS = "Time <b>ten</b> swings.\nKeep the angle small."
READINGS = "t (s),L (cm)\n11.1,30\n14.3,50\n16.7,70\n20.0,100\n"
G = "g = 10.03 ± 0.11 m/s²"


def write_instructions(lab):
    def answer(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText(STEPS)
        lab.press("OK", dialog)

    lab.expect(answer)
    lab.menu("Instructions")


@pytest.fixture
def starter(lab):
    for position, heading in enumerate(("L (m)", "t (s)")):
        lab.cell(0, position)
        lab.expect(lab.fill(f"{heading}\n"))
        lab.key("Ctrl+L")
    lab.expect(lab.fill("T^2\t(t/10)^2\n"), lab.fill("g = 4*pi^2/slope\t9.81\n"))
    lab.key("Ctrl+M", "Ctrl+R")
    write_instructions(lab)
    lab.expect(path := lab.folder / "lab.slopewise")
    lab.key("Ctrl+S", "Ctrl+N")
    lab.window.open(path)
    lab.settle()
    return path


def test_a_starter_opens_with_its_instructions_and_fills_by_typing(lab, starter):
    assert STEPS in lab.result
    assert "g = 4*π2/slope" in lab.result
    lab.cell(0, 0)
    lab.type("0.3\t11.1\n0.5\t14.3\n0.7\t16.7\n1\t20\n")
    assert lab.result.index(G) < lab.result.index(STEPS)
    lab.link("Instructions")
    assert STEPS not in lab.result


@pytest.mark.parametrize("way", ["open", "paste", "link"])
def test_a_starter_fills_by_name_and_is_not_saved_over(lab, starter, way):
    before, path = starter.read_bytes(), lab.folder / "mine.csv"
    path.write_text(READINGS)
    if way == "paste":
        lab.paste(READINGS)
    else:
        lab.expect(path)
        lab.key("Ctrl+O") if way == "open" else lab.link("open a data file…")
    assert G in lab.result
    assert "converted from cm to m" in lab.notice
    lab.expect(lab.folder / "mine.slopewise")
    lab.key("Ctrl+S")
    assert starter.read_bytes() == before
    lab.key("Ctrl+Z")
    assert lab.model.document == decode_project(before)


def test_a_column_under_another_name_is_asked_about(lab, starter):
    lab.expect("time (s)")
    lab.open(READINGS.replace("t (s)", "time (s)"))
    assert G in lab.result


def test_one_of_two_tables_is_asked_for(lab, starter):
    lab.expect("A7:B11")
    lab.open(f"t (s),L (cm)\n21,30\n22,50\n23,70\n\n\n{READINGS}")
    assert G in lab.result


def test_another_labs_file_can_still_be_opened(lab, starter):
    lab.expect("Open it on its own")
    lab.open("U (V),I (A)\n1,2\n2,4\n3,7\n")
    assert names(lab.model.document) == [("U", "V"), ("I", "A")]


def test_a_mistake_in_a_result_is_shown_before_there_are_readings(lab, starter):
    def answer(dialog):
        lab.type("k = 1/slop")
        assert "Nothing is called slop" in dialog.message.text()
        dialog.reject()

    lab.expect(answer)
    lab.key("Ctrl+R")


def test_a_finished_lab_is_saved_without_its_readings_and_takes_new_ones(lab, starter):
    lab.open(READINGS)
    lab.expect(copy := lab.folder / "again.slopewise")
    lab.menu("Save a copy with no readings")
    assert decode_project(copy.read_bytes()) == decode_project(starter.read_bytes())
    (path := lab.folder / "second.csv").write_text("L,t\n1,20\n2,28\n")
    lab.expect(path)
    lab.menu("Fill in the readings from a file")
    assert numbers(lab.model.document)[:2] == [[1, 2], [20, 28]]


def test_runs_and_their_second_graph_are_set_up_with_no_readings(lab):
    lab.table.plus.click()
    lab.type("m (g)\n")
    lab.key("Esc")

    def by_mass(dialog):
        lab.choose(lab.field("The runs are", dialog), "told apart by m")
        lab.press("OK", dialog)

    lab.expect(by_mass)
    lab.menu("Fit many runs")
    lab.menu("Plot the fits")
    lab.open(
        "m (g),x,y\n" + "".join(f"{m},{x},{3 * m * x}\n" for m in (1, 2, 4) for x in (1, 2, 3))
    )
    second = lab.model.analysis.outcome(lab.model.document.series[1].id)
    assert second.parameters[0].value == pytest.approx(3)


def test_a_starter_that_was_saved_again_is_still_not_saved_over(lab, starter):
    lab.expect(lab.fill("k = slope\n"))
    lab.key("Ctrl+R", "Ctrl+S")
    before = starter.read_bytes()
    lab.paste(READINGS)
    lab.expect(lab.folder / "mine.slopewise")
    lab.key("Ctrl+S")
    assert starter.read_bytes() == before


def test_a_column_is_as_wide_as_its_values_in_the_second_lab_too(lab, starter):
    widths = []
    for _ in "ab":
        lab.paste("L (m),t (s)\n0.3,11.13 ± 0.02\n0.5,14.31 ± 0.02\n0.7,16.72 ± 0.02\n")
        lab.table.viewport().repaint()
        QApplication.processEvents()
        widths.append(lab.table.columnWidth(2))
        shown = lab.rows[0][2]
        lab.key("Ctrl+Z")
        lab.window.open(starter)
        lab.settle()
    assert widths[0] == widths[1] > lab.table.fontMetrics().horizontalAdvance(shown)
