"""Start Slopewise from a clone, run its --tests, or --build the app. It needs only Python 3.11.

The first run makes a virtual environment in .venv, from the versions in pins.txt.
"""

from __future__ import annotations  # so that an old Python gets as far as the message

import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "packaging" / "pins.txt"
HOME = ROOT / ".venv"
PYTHON = str(HOME / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
CHECK_QT = "import sys, slopewise.gui.start as s; sys.exit(s.load_qt())"


def set_up(extras: str) -> None:
    wanted = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    done = HOME / f"installed-{hashlib.sha256(wanted + extras.encode()).hexdigest()[:16]}"
    if done.exists() and Path(PYTHON).exists():
        return
    print("Setting up Slopewise. This happens once, and takes a minute or two.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", str(HOME)], stdout=sys.stderr):
        sys.exit("Python could not make an environment. On Debian, install python3-venv.")
    install = ["-m", "pip", "install", "-q", "--disable-pip-version-check", "-c", str(PINS)]
    if subprocess.call([PYTHON, *install, "-e", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed. Check the network, and run this again.")
    done.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036 (an older Python may well run this file)
        sys.exit("Slopewise needs Python 3.11 or later, from python.org.")
    if arguments[:1] == ["--tests"]:
        set_up("[test]")
        tests = [PYTHON, "-m", "pytest", *arguments[1:]]
        return subprocess.call([PYTHON, "-c", CHECK_QT]) or subprocess.call(tests, cwd=ROOT)
    if arguments == ["--build"]:
        set_up("[build]")
        build = [PYTHON, "-m", "PyInstaller", "--noconfirm", "packaging/slopewise.spec"]
        return subprocess.call(build, cwd=ROOT)
    set_up("")
    return subprocess.call([PYTHON, "-P", "-m", "slopewise", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
