import errno
import os

from PySide6 import __version_info__
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QMenu, QProgressDialog

from driver import LEFT, NONE
from slopewise.files.resources import example_name, examples
from slopewise.gui.project import opening
from slopewise.gui.project.recovery import Recovery
from slopewise.gui.state import model
from support import FIVE, document, numbers


def test_save_asks_for_a_name_once_and_takes_the_cell_being_typed(lab, tmp_path):
    lab.type("1\t2\n2\t4")
    assert lab.window.isWindowModified()
    lab.expect(tmp_path / "lab 1.5")
    lab.key("Ctrl+S")
    path = tmp_path / "lab 1.5.csv"
    assert path.read_bytes() == b"\xef\xbb\xbfx,y\r\n1,2\r\n2,4\r\n"
    assert not lab.window.isWindowModified()
    lab.type("5\n")
    lab.key("Ctrl+S", "Ctrl+N")
    assert b"2,5" in path.read_bytes()
    assert lab.rows == [["", ""]]
    recent = next(m for m in lab.window.findChildren(QMenu) if m.title() == "Open &recent")
    recent.popup(QPoint())
    lab.click(recent, recent.actionGeometry(recent.actions()[0]).center())
    assert lab.rows[1] == ["2", "5"]


def test_unsaved_work_prompts(lab):
    path = lab.open(FIVE)
    lab.type("9\n")
    lab.expect("Cancel", "Save")
    assert not lab.window.close()
    lab.settle()
    lab.key("Ctrl+N")
    assert path.read_text() == FIVE.replace("0,1", "9,1")


def test_a_failed_save_says_why_and_keeps_everything(lab, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = lab.open(FIVE)
    lab.type("9\n")
    monkeypatch.setattr(os, "fsync", full)
    lab.key("Ctrl+S")
    assert "the disk is full" in lab.notice
    assert (path.read_text(), lab.rows[0][0], lab.window.isWindowModified()) == (FIVE, "9", True)


def test_a_partly_read_file_is_not_overwritten(lab, tmp_path):
    path = lab.open("Instrument 7\n" + FIVE)
    lab.type("9\n")
    lab.expect(tmp_path / "copy.csv")
    lab.key("Ctrl+S")
    assert path.read_text().startswith("Instrument 7")
    assert numbers(document((tmp_path / "copy.csv").read_bytes()))[0][0] == 9


def test_a_file_that_changed_on_disk_is_not_overwritten_unasked(lab):
    path = lab.open(FIVE)
    lab.type("9\n")
    path.write_text("someone else's")
    lab.expect("Cancel")
    lab.key("Ctrl+S")
    assert "changed by another program" in lab.asked[0]
    assert path.read_text() == "someone else's"


def test_more_than_a_table_is_offered_a_project(lab, tmp_path):
    lab.open(FIVE)
    lab.menu("Swap x and y")
    lab.expect("Save the values only")
    lab.key("Ctrl+S")
    assert lab.window.isWindowModified()
    lab.expect("Save as a project", tmp_path / "whole")
    lab.key("Ctrl+S", "Ctrl+N")
    lab.expect(tmp_path / "whole.slopewise")
    lab.key("Ctrl+O")
    assert "x = " in lab.result


def test_dropping_a_file(lab, write):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(write(FIVE)))])
    rest = Qt.DropAction.CopyAction, data, LEFT, NONE
    spot = QPointF(500, 300) if __version_info__ >= (6, 12) else QPoint(500, 300)
    QApplication.sendEvent(lab.window, QDragEnterEvent(spot, *rest))
    QApplication.sendEvent(lab.window, QDropEvent(QPointF(500, 300), *rest))
    lab.settle()
    assert "5.00 ± 0.68" in lab.result


def test_a_bad_file_leaves_the_work_alone(lab):
    lab.type("1\t2\n")
    lab.open(b"", "empty.csv")
    assert lab.notice == "empty.csv was not opened. The file is empty."
    assert lab.rows[0] == ["1", "2"]


def test_an_ambiguous_file_asks(lab):
    lab.expect("Month first", "Decimal mark: 1.2")
    lab.open("t\ty\n01/02/2024\t1\n02/02/2024\t2\n")
    assert numbers(lab.model.document)[0] == [0, 31 * 86400]
    lab.open("x\ty\n1\t1,200\n2\t2,300\n")
    assert numbers(lab.model.document)[1] == [1.2, 2.3]


def test_the_preview_changes_how_a_file_is_read(lab):
    def change(dialog):
        assert dialog.table.rowCount() == 5
        dialog.lines["last_line"].setValue(5)
        assert dialog.table.rowCount() == 3
        lab.press("OK", dialog)

    lab.open("Title\n" + FIVE)
    lab.expect(change)
    lab.press("Change")
    assert numbers(lab.model.document)[1] == [1, 3, 7]


def test_a_slow_open_can_be_cancelled(lab, monkeypatch):
    def endless(path, options, progress):
        while True:
            progress(0.5)

    def cancel():
        if dialog := lab.window.findChild(QProgressDialog):
            timer.stop()
            lab.press("Cancel", dialog)

    lab.type("1\t2\n")
    monkeypatch.setattr(opening, "open_file", endless)
    timer = QTimer(interval=20, timeout=cancel)
    timer.start()
    lab.open(FIVE)
    assert "Cancelled" in lab.notice
    assert lab.rows[0] == ["1", "2"]


def test_layout_and_folder_are_remembered(lab, tmp_path):
    lab.open(FIVE)
    lab.window.splitter.setSizes([150, 900, 300])
    lab.stop()
    lab.start()
    assert lab.window.splitter.sizes()[0] < 240
    assert lab.window.settings.value("folder") == str(tmp_path)


def test_every_example_opens_with_a_result(lab):
    paths = [path for group in examples().values() for path in group]
    assert len(paths) == 22
    for path in paths:
        lab.menu(example_name(path))
        assert "±" in lab.result, path


def test_export_remembers_its_settings_and_shows_the_screen(lab, tmp_path):
    def adjust(dialog):
        assert not dialog.preview.pixmap().isNull()
        lab.type("Spring")
        dialog.sizes["width"].setValue(100)
        lab.press("Mean point", dialog)
        lab.press("Export", dialog)

    lab.open(FIVE)
    lab.menu("Residual panel")
    lab.expect(adjust, tmp_path / "a.png", "Export", tmp_path / "b.svg")
    lab.key("Ctrl+E", "Ctrl+E")
    assert QImage(str(tmp_path / "a.png")).width() == round(100 / 25.4 * 300)
    svg = (tmp_path / "b.svg").read_text("utf-8")
    assert ">Spring<" in svg
    assert "mean point" not in svg
    assert ">residual<" not in svg


def test_copying_the_image_and_the_result(lab):
    lab.open(FIVE)
    lab.press("Copy image")
    assert QApplication.clipboard().image().width() in (1889, 1890)
    lab.press("Copy result")
    assert "slope = 5.00 ± 0.68\n" in QApplication.clipboard().text()
    lab.menu("Copy result unrounded")
    assert "slope\t5.0\t0.683130051063973" in QApplication.clipboard().text()


def test_a_running_copy_is_no_orphan(lab):
    lab.type("1\t2\n")
    lab.window.files.recovery.flush()
    other = Recovery(lab.folder / "home" / "recovery", lab.window)
    assert len(list((lab.folder / "home" / "recovery").glob("*.slopewise"))) == 1
    assert list(other.orphans()) == []
    other.close()


def test_an_unexpected_error_keeps_the_work(lab, capsys):
    lab.type("1\t2\n")
    lab.window.report_error(ValueError, ValueError("oops"), None)
    (copy,) = (lab.folder / "home" / "recovery").glob("*.slopewise")
    assert numbers(document(copy.read_bytes())) == [[1], [2]]
    assert "oops" in lab.notice


def test_the_history_forgets_its_oldest_steps_to_bound_its_memory(lab, monkeypatch):
    lab.open(FIVE)
    monkeypatch.setattr(
        model, "HISTORY_BYTES", 3 * lab.model.document.tables[0].columns[0].size_in_bytes
    )
    lab.type("5\n6\n7\n8\n9\n")
    assert lab.model.stack.count() == 3
    lab.key(*["Ctrl+Z"] * 5)
    assert numbers(lab.model.document)[0] == [5, 6, 2, 3, 4]


SIDE_BY_SIDE = "t,x,,,m,F\n1,2.1,,,10,0.1\n2,3.9,,,20,0.2\n3,6.2,,,30,0.31\n4,7.9\n5,9.9\n"


def choose_tables(lab, choose):
    def answer(dialog):
        assert list(map(str, dialog.sheet.outlined)) == ["A1:B6", "E1:F4"]
        choose(
            dialog,
            lambda *cell: dialog.sheet.visualRect(dialog.sheet.model().index(*cell)).center(),
        )
        lab.press("OK", dialog)

    lab.open(SIDE_BY_SIDE)
    lab.expect(answer)
    lab.press("Other tables")
    return lab.model.document


def test_clicking_a_table_in_the_preview_opens_it(lab):
    doc = choose_tables(lab, lambda dialog, at: lab.click(dialog.sheet.viewport(), at(2, 5)))
    assert numbers(doc) == [[10, 20, 30], [0.1, 0.2, 0.31]]


def test_dragging_takes_any_range(lab):
    doc = choose_tables(
        lab, lambda dialog, at: lab.drag(dialog.sheet.viewport(), at(0, 0), at(3, 1))
    )
    assert numbers(doc) == [[1, 2, 3], [2.1, 3.9, 6.2]]


def test_ticking_several_gives_a_tab_each(lab):
    def tick(dialog, _):
        second = dialog.tables.visualItemRect(dialog.tables.item(1))
        lab.click(dialog.tables.viewport(), QPoint(second.left() + 10, second.center().y()))

    assert [table.name for table in choose_tables(lab, tick).tables] == ["A1:B6", "E1:F4"]
