"""packaging/run.py, with a stand-in for pip."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "José Álvarez" / "my lab"
    (folder / "packaging").mkdir(parents=True)
    (folder / "src").mkdir()
    (folder / "src" / "found_me.py").touch()
    for name in ("packaging/run.py", "packaging/pins.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, folder / name)
    return folder


def set_up(clone, monkeypatch, pip_says="", extras=""):
    launcher, run = runpy.run_path(str(clone / "packaging/run.py")), subprocess.run

    def without_pip(command, **options):
        if "venv" in command:
            return run([*command, "--without-pip"], **options)
        site = next((clone / ".venv").glob("**/site-packages"))
        (site / "_editable_impl_slopewise.pth").write_text(str(clone / "src"), "utf-8")
        return subprocess.CompletedProcess(command, int(bool(pip_says)), "", pip_says)

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", without_pip)
        launcher["set_up"](extras)
    return launcher


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("WARNING: Retrying after NewConnectionError\nNo matching distribution", "the network"),
        (
            "No matching distribution found for numpy",
            f"not made for Python 3.{sys.version_info[1]}",
        ),
        ("OSError: [WinError 5] Access is denied: Qt6Core.dll", "Close Slopewise"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("something new", "something new"),
    ],
)
def test_a_failed_set_up_names_its_cause(clone, monkeypatch, said, cause):
    with pytest.raises(SystemExit, match=cause):
        set_up(clone, monkeypatch, said)


def test_a_second_try_starts_clean_but_a_working_set_up_is_kept(clone, monkeypatch):
    with pytest.raises(SystemExit):
        set_up(clone, monkeypatch, "failed")
    (left := clone / ".venv" / "left over").touch()
    set_up(clone, monkeypatch)
    assert not left.exists()
    left.touch()
    with pytest.raises(SystemExit):
        set_up(clone, monkeypatch, "failed", "[test]")
    assert left.exists()


def test_the_source_is_found_in_a_folder_with_accents_and_without_its_link(clone, monkeypatch):
    launcher = set_up(clone, monkeypatch)
    link = next(clone.glob(".venv/**/*.pth"))
    assert link.read_bytes().isascii()
    assert subprocess.call([launcher["PYTHON"], "-c", "import found_me"]) == 0
    link.unlink()
    assert launcher["python"]("-c", "import found_me") == 0
