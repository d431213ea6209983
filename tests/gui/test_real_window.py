"""The installed program in a real window, worked from outside with xdotool."""

import os
import shutil
import subprocess
import time

import pytest

from support import COMMAND, FIVE, document, numbers

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "nothing happened"
        time.sleep(0.1)
    return found


class Desktop:
    def __init__(self, display, home):
        self.env = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        self.env |= {"SLOPEWISE_HOME": str(home), "QT_QPA_PLATFORMTHEME": "", "LC_ALL": "C.UTF-8"}
        self.apps = []

    def start(self, *arguments):
        self.apps.append(subprocess.Popen([*COMMAND, *arguments], env=self.env))
        return self.apps[-1]

    def xdotool(self, *arguments):
        done = subprocess.run(["xdotool", *arguments], env=self.env, capture_output=True, text=True)
        return done.stdout.split()

    def focus(self, title):
        window = until(lambda: self.xdotool("search", "--onlyvisible", "--name", title))[0]
        self.xdotool("windowfocus", "--sync", window)
        time.sleep(0.5)

    def save_as(self, path):
        self.focus("^(Save as|Export image)$")
        self.xdotool("key", "ctrl+a")
        self.xdotool("type", f"{path}\r")
        until(path.exists)


@pytest.fixture
def desktop(tmp_path):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        desktop = Desktop(f":{int(server.stdout.readline())}", tmp_path / "home")
        yield desktop
        for app in desktop.apps:
            app.kill()
            app.wait()
        server.terminate()


def test_type_save_export_and_quit(desktop, tmp_path):
    app = desktop.start()
    desktop.focus("Untitled - Slopewise")
    desktop.xdotool("type", "0\t1\r1\t3\r2\t7\r3\t13\r4\t21\r")
    desktop.xdotool("key", "ctrl+s")
    desktop.save_as(tmp_path / "lab.csv")
    assert (tmp_path / "lab.csv").read_text("utf-8-sig") == FIVE
    desktop.focus("lab.csv - Slopewise")
    desktop.xdotool("key", "ctrl+e")
    desktop.focus("^Export image$")
    desktop.xdotool("key", "Return")
    desktop.save_as(tmp_path / "lab.svg")
    assert "slope = 5.00 ± 0.68" in (tmp_path / "lab.svg").read_text("utf-8")
    desktop.focus("lab.csv - Slopewise")
    desktop.xdotool("key", "ctrl+q")
    assert app.wait(60) == 0
    assert list((tmp_path / "home" / "recovery").iterdir()) == []


def test_untitled_work_survives_a_kill(desktop, tmp_path):
    app = desktop.start()
    desktop.focus("Untitled - Slopewise")
    desktop.xdotool("type", "1\t2\r3\t4.5\r7")
    copies = (tmp_path / "home" / "recovery").glob
    until(lambda: any(b'"7"' in copy.read_bytes() for copy in copies("*.slopewise")))
    app.kill()
    app.wait()
    desktop.start()
    desktop.focus("^Slopewise$")
    desktop.xdotool("key", "Return")
    desktop.focus(r"Untitled\* - Slopewise")
    desktop.xdotool("key", "ctrl+s")
    desktop.save_as(tmp_path / "back.csv")
    assert numbers(document((tmp_path / "back.csv").read_bytes())) == [[1, 3, 7], [2, 4.5, None]]
