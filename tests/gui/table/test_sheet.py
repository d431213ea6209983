"""The table as a sheet, with its headings typed in place."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from driver import LEFT
from slopewise.gui.table.headers import Band
from support import FIVE, names, numbers


def heading(lab, position, band):
    return lab.table.headings.place_of(position, band).center()


def test_empty_rows_reach_the_bottom_and_can_be_typed_in(lab):
    assert lab.table.rowAt(lab.table.viewport().height() - 1) > 10
    assert not lab.table.verticalScrollBar().isVisible()
    lab.cell(3, 1)
    lab.type("7\n")
    assert lab.rows[3] == ["", "7"]


def test_tab_goes_on_to_a_third_column_while_a_new_table_is_headed(lab):
    QTest.mouseDClick(lab.table.headings.viewport(), LEFT, pos=heading(lab, 0, Band.NAME))
    lab.type("L (m)\tt1 (s)\tt2\ns\n\n")
    assert names(lab.model.document) == [("L", "m"), ("t1", "s"), ("t2", "s")]
    lab.expect("Don't save")
    lab.type("1\n")
    lab.key("Ctrl+N")
    lab.type("L\tt1\tt2\n1\t2\t3\n")
    assert lab.rows[:2] == [["L", "t1", "t2"], ["1", "2", "3"]]


def test_the_plus_adds_a_column_and_a_click_edits_a_unit(lab):
    lab.open(FIVE)
    lab.click(lab.table.plus)
    lab.type("z")
    lab.click(lab.table.headings.viewport(), heading(lab, 1, Band.UNIT))
    lab.type("kg")
    lab.key("Ctrl+1")  # any command takes what is being typed
    assert names(lab.model.document) == [("x", ""), ("y", "kg"), ("z", "")]
    lab.click(lab.table.headings.viewport(), heading(lab, 1, Band.UNIT))
    lab.type("g")
    lab.key("Escape")
    assert names(lab.model.document)[1] == ("y", "kg")


def test_a_column_is_shown_to_its_places_and_edited_as_typed(lab):
    def choose(form):
        lab.choose(lab.field("Shown to", form), "2 decimal places")
        lab.press("OK", form)

    lab.open("x,y\n1.004,2\n2,4\n")
    lab.expect(choose)
    lab.key("Ctrl+L")
    lab.key("F2", "Return")
    assert (lab.rows[0][0], numbers(lab.model.document)[0][0]) == ("1.00", 1.004)


def test_columns_fit_their_text_and_scroll_whole(lab):
    lab.open(",".join("abcdefghijklmn") + "\n" + (",".join(["500"] * 14) + "\n") * 3)
    lab.type("123456789.123\n")
    assert lab.table.columnWidth(0) > lab.table.fontMetrics().horizontalAdvance("123456789.123")
    for position in range(14):
        lab.table.go_to(0, position)
        assert lab.table.columnViewportPosition(lab.table.indexAt(QPoint(1, 1)).column()) == 0


def test_the_answer_leads_and_only_the_method_folds_away(lab):
    lab.open(FIVE)
    lab.link("Method and statistics")
    assert lab.result.startswith("slope = 5.00 ± 0.68")
    assert ("The residuals curve" in lab.result, "sum of squares" in lab.result) == (True, False)


def test_no_form_opens_with_an_error(lab):
    def look(form):
        seen.append(form.message.text())
        form.reject()

    seen = []
    lab.open(FIVE)
    for name in ("Read off a value", "Edit figure", "Constants", "Axis limits", "Export report"):
        lab.expect(look)
        lab.menu(name)
    assert seen == [""] * 5


def test_headings_from_row_one_keep_the_units_above_them(lab):
    lab.type("m\tt\n1\t2\n2\t4\n")
    lab.click(lab.table.headings.viewport(), heading(lab, 0, Band.UNIT))
    lab.type("g\ts\t")
    lab.menu("Use row 1 as headings")
    assert names(lab.model.document) == [("m", "g"), ("t", "s")]


def test_a_result_can_name_its_unit_in_brackets(lab):
    lab.open(FIVE.replace("x,y", "x (cm),F (N)"))
    lab.expect(lab.fill("k [N/m] = slope\n"))
    lab.key("Ctrl+R")
    assert lab.result.startswith("k = 500 ± 68 N/m")
