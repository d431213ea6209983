from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support import FIVE, names, numbers

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_typing_pairs_needs_no_mouse(lab):
    assert lab.cursor == (0, 0)
    lab.type("0.300\t1,5\n0.4\t−2\t1.2e-3\t3\n")
    assert lab.rows == [["0.300", "1,5"], ["0.4", "−2"], ["1.2e-3", "3"], ["", ""]]
    assert numbers(lab.model.document) == [[0.3, 0.4, 0.0012], [1.5, -2, 3]]
    assert lab.cursor == (3, 0)


def test_enter_goes_down_and_arrows_leave_the_cell(lab):
    lab.type("1\n2")
    lab.key("Right")
    lab.type("5")
    lab.key("Up")
    lab.type("9")
    lab.key("Escape", "Down", "F2", "Left")
    lab.type("4\n")
    assert lab.rows == [["1", ""], ["2", "45"], ["", ""]]


def test_every_change_is_one_named_undo_step(lab):
    lab.open(FIVE)
    before = lab.rows
    lab.cell(1, 1)
    steps = ["Insert rows", "Remove rows", "Sort descending", "Insert column after", "Swap x and y"]
    for step in steps:
        lab.menu(step)
    assert lab.commands["Undo"].text() == "&Undo swap x and y"
    assert lab.rows[0] == ["4", "21", ""]
    lab.key(*["Ctrl+Z"] * len(steps))
    assert (lab.rows, lab.window.isWindowModified()) == (before, False)
    lab.key("Ctrl+Y")
    assert lab.rows[1] == ["", ""]


def test_a_cell_that_is_not_a_number_stays_marked_and_counted(lab):
    lab.open(FIVE)
    lab.cell(2, 1)
    lab.type("7..0\n")
    cell = lab.table.model().index(2, 1)
    assert cell.data() == "7..0"
    assert cell.data(Qt.ItemDataRole.BackgroundRole) is not None
    assert "not a number" in cell.data(Qt.ItemDataRole.ToolTipRole)
    assert "1 row left out" in lab.result


def test_twelve_thousand_follows_the_other_cells(lab):
    lab.type("0.5\t12,000\n")
    assert numbers(lab.model.document)[1] == [12000]
    lab.expect("Don't save")
    lab.key("Ctrl+N")
    lab.type("0,5\t12,000\n")
    assert numbers(lab.model.document)[1] == [12]


def test_twelve_thousand_is_asked_about_once(lab):
    lab.expect("Thousands: 12000")
    lab.type("1\t12,000\n")
    lab.type("2\t13,000\n")
    assert numbers(lab.model.document)[1] == [12000, 13000]
    assert len(lab.asked) == 1


def test_cut_copy_paste_and_delete(lab):
    lab.open(FIVE)
    lab.cell(0, 0)
    lab.cell(1, 1, SHIFT)
    lab.key("Ctrl+X")
    assert QApplication.clipboard().text() == "0\t1\n1\t3\n"
    lab.cell(4, 1)
    lab.key("Ctrl+V")
    assert lab.rows[0] == ["", "", ""]
    assert lab.rows[4:] == [["4", "0", "1"], ["", "1", "3"], ["", "", ""]]
    lab.key("Ctrl+A", "Del")
    assert lab.rows == [["", "", ""]]


def test_a_pasted_table_arrives_as_a_file_would(lab):
    lab.paste("Run 1\r\nt (s)\td (m)\r\n0,5\t1\r\n1,5\t2,1\r\n")
    assert names(lab.model.document) == [("t", "s"), ("d", "m")]
    assert lab.rows[:2] == [["0,5", "1"], ["1,5", "2,1"]]
    assert "Skipped 1 line" in lab.notice


def test_a_pasted_column_keeps_its_gaps_and_decimal_commas(lab):
    lab.open(FIVE)
    lab.cell(0, 1)
    lab.paste("F (N)\n1,5\n\n2,5\n")
    assert numbers(lab.model.document)[1] == [1.5, None, 2.5, None, None]
    assert "old readings below" in lab.notice
    assert names(lab.model.document)[1] == ("F", "N")


def test_naming_a_column_labels_everything(lab):
    lab.open(FIVE)
    header = lab.table.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(1) + 30, 8)
    lab.click(header.viewport(), spot)
    QTest.mouseDClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    lab.type("T<10\nK\n0.5\n")
    assert "T<10 = 5.00 x − 1.0" in lab.result
    assert {"T<10 / K", "error bars"} <= set(lab.lettering)
    assert (lab.cursor, lab.table.hasFocus()) == ((0, 1), True)


def test_removing_a_plotted_column(lab):
    lab.open("a,b,c\n1,2,3\n2,4,7\n")
    lab.cell(0, 1)
    lab.menu("Remove columns")
    assert "c = 4 a − 1" in lab.result
    lab.menu("Remove columns")
    assert "needs two columns" in lab.notice
