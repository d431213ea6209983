import errno
import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.edits.columns import name_columns, rename_column
from slopewise.document.edits.pasting import paste
from slopewise.document.model.document import Document
from slopewise.document.model.models import PROPORTIONAL
from slopewise.document.suggest.placing import PastedCells
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import Dialect, encode_csv
from slopewise.files.project.codec import decode_project, encode_project
from slopewise.files.saving import save_project
from support import (
    FIVE,
    change_column,
    change_series,
    document,
    lost,
    names,
    numbers,
    opened,
    project_bytes,
    save,
    texts,
)

DIALECTS = st.sampled_from([Dialect(), Dialect(";", ","), Dialect("\t", ".", "utf-16", "\n")])


def table(columns, headings=(), thousands=""):
    block, table_id = (
        PastedCells([Cells.read(cells, thousands) for cells in columns]),
        Document().tables[0].id,
    )
    doc = paste(Document(), table_id, 0, 0, block).document
    return name_columns(
        doc, table_id, dict(zip((c.id for c in doc.columns), headings, strict=False))
    )


def csv(doc, dialect):
    return b"".join(encode_csv(doc.tables[0].columns, dialect))


@pytest.mark.parametrize(
    "data",
    [
        b"t [s],v / (m/s)\n0.300,1.0e-3\n0.400,2\n",
        "T (°C);U (µV)\r\n0,300;1,878\r\n0,400;2\r\n".encode("cp1252"),
        b"sep=;\r\na;b\r\n1,5;2\r\n2,5;3\r\n",
        "a\tΩ\r\n1.5\t2\r\n2.5\t3\r\n".encode("utf-16"),
        b"\xef\xbb\xbf1,2\n3,4\n",
        b",a,b\n0,1.5,2\n1,2.5,3\n",
        b't,note,T\n12:00:01,"a, b",20 \xc2\xb1 1\n12:00:02,,21 \xc2\xb1 1\n',
    ],
)
def test_a_plain_file_saves_back_byte_for_byte(data):
    read = opened(data)
    assert lost(read.document, read.dialect) == []
    assert csv(read.document, read.dialect) == data


def test_new_characters_get_the_mark_that_spreadsheets_need():
    read = opened(FIVE)
    renamed = rename_column(read.document, 1, "R", "µΩ")
    assert csv(renamed, read.dialect).startswith("\ufeffx,R (µΩ)\n".encode())


def test_one_decimal_mark_throughout():
    doc = table([["0.300", "1,5"], ["12,000", "2"]], thousands=",")
    assert csv(doc, Dialect(";", ",", "ascii")) == b"x;y\r\n0,300;12000\r\n1,5;2\r\n"


def test_formulas_are_written_as_text_and_come_back_unchanged():
    notes = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x", "'=quoted"]
    doc = table([list("12345"), ["-1", "+2", "3", "4", "5"], notes], [("=x", "")])
    written = csv(doc, Dialect())
    assert written.decode().split()[:3] == ["\ufeff'=x,y,Column", "3", "1,-1,'=1+1"]
    assert texts(document(written)) == texts(doc)
    assert names(document(written)) == names(doc)


readings = st.decimals(-1e5, 1e5, places=3).map(str) | st.floats(-1e20, 1e20).map(repr)
anything = st.text(max_size=6).map(str.strip) | readings | st.sampled_from(["", "12,000", "2 kHz"])


@given(st.lists(st.tuples(readings, readings, readings), min_size=1, max_size=8), DIALECTS)
def test_any_table_of_numbers_survives_csv(rows, dialect):
    doc = table(list(zip(*rows, strict=True)), [("x", "µm"), ("y", "°C"), ("a, b", "m/s²")])
    back = document(csv(doc, dialect))
    assert (numbers(back), names(back)) == (numbers(doc), names(doc))
    assert lost(doc, dialect) == []


@given(st.lists(st.tuples(readings, anything), min_size=1, max_size=6), DIALECTS)
def test_any_table_survives_csv_or_the_loss_is_known(rows, dialect):
    doc = table(list(zip(*rows, strict=True)))
    if not lost(doc, dialect):
        assert numbers(document(csv(doc, dialect))) == numbers(doc)


@given(st.lists(st.tuples(anything, anything), min_size=1), st.sampled_from(["", ",", "."]))
def test_any_table_survives_a_project(rows, thousands):
    doc = table(list(zip(*rows, strict=True)), [("θ <b>", "°")], thousands)
    assert document(project_bytes(doc)) == doc


def test_csv_knows_what_it_cannot_hold():
    doc = change_series(document(FIVE), x=(1,), y=0, model=PROPORTIONAL)
    assert lost(doc, Dialect()) == ["the model", "your choice of x and y"]
    assert decode_project(project_bytes(doc)) == doc


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda p: p.update(slopewise=99, future=1), "newer Slopewise"),
        (lambda p: p.pop("slopewise"), "not a Slopewise project"),
        (lambda p: p["tables"][0]["columns"][0]["cells"].pop(), "one length"),
        (lambda p: p["tables"][0]["columns"][0].update(cells=[1, 2]), r"columns\[0\].cells"),
        (lambda p: p["tables"][0]["columns"][0].update(id=1), "of its own"),
        (lambda p: p["tables"][0]["columns"][0].update(thousands=[70]), "Row 71"),
        (lambda p: p["series"][0].update(y=7), "not there"),
        (lambda p: p["graphs"][0]["x"].update(limits=[2, 1]), "axis"),
    ],
)
def test_a_project_is_validated(damage, cause):
    project = json.loads(project_bytes(document(FIVE)))
    damage(project)
    with pytest.raises(Problem, match=cause):
        opened(json.dumps(project))


def test_a_full_disk_leaves_the_old_file(write, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = write("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Problem, match=r"data\.csv was not saved: the disk is full"):
        save(path, document(FIVE), Dialect())
    assert [(p.name, p.read_text()) for p in path.parent.iterdir()] == [("data.csv", "old")]


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are POSIX")
def test_saving_follows_links_and_respects_permissions(write, tmp_path):
    path, link = write("old"), tmp_path / "link.csv"
    link.symlink_to(path)
    path.chmod(0o600)
    save(link, document(FIVE), Dialect())
    assert (link.is_symlink(), path.stat().st_mode & 0o777) == (True, 0o600)
    assert "4,21" in path.read_text("utf-8")
    path.chmod(0o400)
    with pytest.raises(Problem, match="read-only"):
        save(path, document(FIVE), Dialect())


@pytest.mark.parametrize("typed", [("Run 2", "again"), ("0", "oops"), ("", "")])
def test_the_trial_covers_every_row(typed):
    doc = document("t,v\n" + "".join(f"{k % 3000},{k * 1.5}\n" for k in range(6000)))
    table = doc.tables[0]
    for column, text in zip(table.columns, typed, strict=True):
        cells = column.cells.put(3000, Cells.read([text]))
        doc = change_column(doc, column.id, content=Measured.of(cells))
    written = b"".join(encode_csv(doc.tables[0].columns, Dialect()))
    survives = document(written).tables[0].row_count == 5999 + any(typed)
    assert survives == (typed[0] != "Run 2")
    assert bool(lost(doc, Dialect())) != survives


def test_a_rule_of_uncertainty_is_not_turned_into_values_unasked():
    doc = document(FIVE)
    for rule in ("3%", "0.5", "sqrt(y)"):
        assert lost(change_column(doc, 1, uncertainty=rule), Dialect()) == ["the uncertainty rules"]
    assert not lost(document("x,y,u(y)\n1,2,0.1\n2,4.5,0.2\n3,6,0.1\n"), Dialect())
    assert not lost(document("x,y (m) ± 0.1\n1,2\n2,4.5\n3,6\n"), Dialect())


def test_a_project_is_written_in_pieces():
    doc = document("t,v\n" + "".join(f"{k},{k % 7}\n" for k in range(70_000)))
    pieces = list(encode_project(doc))
    assert max(map(len, pieces)) < sum(map(len, pieces)) / 4
    assert decode_project(b"".join(pieces)) == doc


def test_drafts_that_a_kill_left_are_cleared(tmp_path, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(Path, "replace", lambda *_: None)
        killed.setattr(Path, "unlink", lambda *_, **__: None)
        for name in ("a.csv", "b.csv", "c.csv"):
            disk.write(tmp_path / name, [name.encode()])
    drafts = {path.read_text(): path for path in tmp_path.iterdir()}
    os.utime(drafts["b.csv"], (0, 0))
    disk.write(tmp_path / "a.csv", [b"new"])
    assert set(tmp_path.iterdir()) == {tmp_path / "a.csv", drafts["c.csv"]}  # which may be in use


def test_nothing_is_written_that_is_too_large_to_open(write, monkeypatch):
    monkeypatch.setattr(disk, "MOST_BYTES", 100)
    path = write("old", "big.slopewise")
    with pytest.raises(Problem, match="too large to open again"):
        save_project(path, document(FIVE))
    assert path.read_text() == "old"


def test_a_file_that_another_program_holds_is_named_as_such(write, monkeypatch):
    def held(*_):
        raise PermissionError(13, "Access is denied")

    path = write("old")
    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(Problem, match="such as Excel or a PDF viewer, has it open"):
        disk.write(path, [b"new"])
    assert [one.read_text() for one in path.parent.iterdir()] == ["old"]
