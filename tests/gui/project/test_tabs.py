"""Several tables and graphs, in the window."""

import json

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from driver import LEFT, NONE
from support import FIVE

DECAY = "t (s),A\n0,1.00\n10,0.61\n20,0.37\n30,0.22\n40,0.135\n"
OTHER = "x,y\n0,2\n1,3.1\n2,3.9\n3,5.2\n"


def tabs(strip):
    bar = strip.bar
    return [bar.tabText(i) for i in range(bar.count())] if bar.isVisible() else []


def click_tab(lab, strip, name):
    lab.click(strip.bar, strip.bar.tabRect(tabs(strip).index(name)).center())


def calculate_on_a_new_graph(lab, formula):
    def fill(form):
        lab.type(f"\t{formula}")
        lab.choose(lab.field("Plot it", form), "As y, on a new graph")
        lab.press("OK", form)

    lab.expect(fill)
    lab.key("Ctrl+M")


def test_three_graphs_of_one_run_have_their_own_axes_and_results(lab, tmp_path, cli):
    lab.open(DECAY, "decay.csv")
    graphs = lab.window.tabs.graphs
    assert tabs(graphs) == tabs(lab.window.tabs.tables) == []
    calculate_on_a_new_graph(lab, "ln(A)")
    calculate_on_a_new_graph(lab, "1/A")
    assert tabs(graphs) == ["decay", "ln(A)", "1/A"]
    lab.menu("Logarithmic y")
    click_tab(lab, graphs, "ln(A)")
    assert "slope = −0.05025" in lab.result
    assert (lab.plot.panels[0].y.label, lab.commands["Logarithmic y"].isChecked()) == (
        "ln(A)",
        False,
    )
    lab.key("Ctrl+Z")
    assert graphs.bar.currentIndex() == 2
    lab.expect(tmp_path / "lab.slopewise")
    lab.key("Ctrl+Shift+S")
    _, out, _ = cli("fit", tmp_path / "lab.slopewise", "--graph", "ln(A)", "--json")
    assert json.loads(out)["parameters"]["slope"]["value"] == pytest.approx(-0.05025, abs=1e-5)
    assert "--graph chooses another: ln(A), 1/A" in cli("fit", tmp_path / "lab.slopewise")[2]


def test_tables_are_added_renamed_duplicated_and_removed_and_all_of_it_undone(lab):
    lab.open(FIVE)
    start, strip = lab.model.document, lab.window.tabs.tables
    lab.click(strip.plus)
    lab.type("1\t2\n2\t4\n3\t6.3\n")
    assert "slope = 2.15" in lab.result
    lab.expect(lab.fill("Cold & wet\n"))
    lab.menu("Rename table")
    lab.menu("Duplicate table")
    assert tabs(strip) == ["data", "Cold && wet", "Cold && wet copy"]
    lab.type("0\n")
    click_tab(lab, strip, "Cold && wet")
    assert (lab.rows[0], "slope = 2.15" in lab.result) == (["1", "2"], True)
    lab.menu("Remove table")
    assert (len(tabs(strip)), len(tabs(lab.window.tabs.graphs))) == (2, 2)
    while lab.model.stack.canUndo():
        lab.key("Ctrl+Z")
    assert (lab.model.document, tabs(strip)) == (start, [])


def test_files_dropped_together_become_a_table_each(lab, write):
    paths = [write(OTHER, "run 10.csv"), write("no table", "notes.txt"), write(FIVE, "run 2.csv")]
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    lab.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, NONE))
    lab.qtbot.waitUntil(lambda: bool(lab.notice))
    assert tabs(lab.window.tabs.tables) == ["run 2", "run 10"]
    assert "notes.txt was not opened" in lab.notice
    lab.key("Ctrl+Del")
    assert [table.row_count for table in lab.model.document.tables] == [4, 4]
    lab.menu("Add a series")
    assert "y, run 10" in lab.result


def test_saving_another_table_never_goes_over_the_file_that_was_opened(lab, write):
    path = lab.open(FIVE)
    lab.expect(write(OTHER, "b.csv"))
    lab.menu("Add files as tables")
    click_tab(lab, lab.window.tabs.tables, "data")
    lab.menu("Remove table")
    lab.expect(lambda dialog: dialog.reject())
    lab.key("Ctrl+S")
    assert path.read_text() == FIVE


def test_export_settings_belong_to_the_graph(lab, tmp_path):
    def adjust(dialog):
        lab.type("Spring")
        dialog.sizes["width"].setValue(100)
        lab.press("Legend", dialog)
        lab.press("Export", dialog)

    def exported(name):
        lab.expect("Export", tmp_path / name)
        lab.key("Ctrl+E")
        svg = (tmp_path / name).read_text("utf-8")
        return ">Spring<" in svg, "slope = " in svg

    lab.open(FIVE)
    lab.expect(adjust, tmp_path / "a.svg")
    lab.key("Ctrl+E")
    assert exported("b.svg") == (True, False)
    lab.key("Ctrl+G")
    assert exported("c.svg") == (False, True)
    lab.expect("Don't save")
    lab.open(OTHER, "other.csv")
    assert exported("d.svg") == (False, True)
    lab.press("Copy image")
    assert QApplication.clipboard().image().width() in (1889, 1890)


def test_going_from_a_short_wide_table_to_a_long_narrow_one(lab, write):
    lab.window.open(write("a,b,c,d\n1,2,3,4\n", "1.csv"), write("x,y\n" + "1,2\n" * 9, "2.csv"))
    lab.key("Ctrl+PgDown")
    assert (len(lab.rows), len(lab.rows[0])) == (10, 2)
