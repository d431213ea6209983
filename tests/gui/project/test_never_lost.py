"""No way of saving or exporting costs data."""

import os
import sys

import pytest

from slopewise.files.project import codec
from support import FIVE, document, numbers, project_bytes

INSTRUMENT = "Instrument 7\ngain,5\n\n" + FIVE


def replacing(lab, path):
    """Name a file that exists, and agree to the file dialog's own question."""
    lab.expect(path, "Yes")


def leave_a_copy(lab, content):
    (lab.folder / "home" / "recovery" / "old.slopewise").write_bytes(
        project_bytes(document(content))
    )


@pytest.mark.parametrize(
    ("content", "question"), [(INSTRUMENT, "holds more than"), (FIVE, "readings come from")]
)
def test_an_export_asks_before_it_replaces_the_readings(lab, tmp_path, content, question):
    path = lab.open(content)
    replacing(lab, path)
    lab.expect("Save a copy", tmp_path / "fitted.csv")
    lab.menu("Export fitted values")
    assert question in lab.asked[2]
    assert path.read_text() == content
    assert "residual" in (tmp_path / "fitted.csv").read_text()


def test_restored_work_asks_before_it_replaces_an_instruments_file(lab, write):
    path = write(INSTRUMENT)
    leave_a_copy(lab, FIVE)
    lab.expect("Restore it")
    lab.window.opening.begin()
    lab.activate(lab.window)
    replacing(lab, path)
    lab.expect("Cancel")
    lab.key("Ctrl+S")
    assert "holds more than" in lab.asked[-1]
    assert path.read_text() == INSTRUMENT


def test_restoring_keeps_the_file_that_was_asked_for(lab, write, tmp_path):
    leave_a_copy(lab, "a,b\n1,2\n3,5\n")
    lab.expect("Restore it", "Not yet")
    lab.window.opening.begin([write(FIVE)])
    assert numbers(lab.model.document) == [[1, 3], [2, 5]]
    lab.expect("Save", tmp_path / "restored.csv")
    lab.press("Open", lab.window.notices)
    assert numbers(lab.model.document) == numbers(document(FIVE))
    assert numbers(document((tmp_path / "restored.csv").read_bytes())) == [[1, 3], [2, 5]]


def test_a_recovery_copy_that_fails_says_so(lab, monkeypatch):
    def exhausted(_):
        yield b"{"
        raise MemoryError

    monkeypatch.setattr(codec, "encode_project", exhausted)
    lab.type("1\t2\n")
    assert not lab.window.files.recovery.flush()
    lab.qtbot.waitUntil(lambda: "No recovery copy" in lab.notice)
    assert "not enough memory" in lab.notice


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_a_name_that_is_not_utf8(lab, write):
    path = write(FIVE, os.fsdecode(b"L\xe4nge.csv"))
    lab.window.opening.open(path)
    lab.settle()
    lab.type("9\n")
    assert lab.window.files.recovery.flush()
    lab.key("Ctrl+S")
    assert numbers(document(path.read_bytes()))[0][0] == 9
    assert "L\ufffdnge" in lab.window.windowTitle()
