"""Start Slopewise from a clone, run its --tests, or --build the app. It needs only Python.

The first run makes a virtual environment in .venv, from the versions in pins.txt.
"""

from __future__ import annotations  # so that an old Python gets as far as the message

import hashlib
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "packaging" / "pins.txt"
HOME = ROOT / ".venv"
PYTHON = str(HOME / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
CHECK_QT = "import sys, slopewise.gui.start as s; sys.exit(s.load_qt())"

# By what Python or pip said. The first that matches counts: without a network, pip also
# finds no version of anything.
CAUSES = {
    r"Errno 28|WinError 112": "The disk is full. About 1 GB is needed.",
    r"WinError (5|32)\]|Errno (13|30)\]": (
        f"A file in {ROOT} cannot be changed. Close Slopewise if it is open, or else move "
        "this folder to a place of your own."
    ),
    r"WinError 206|Long Path": "The path is too long for Windows. Move this folder nearer the top.",
    r"ensurepip is not": "This Python cannot make environments. Install python3-venv.",
    r"Retrying|Connection|ProxyError|SSLError|[Tt]imed out": (
        "The packages could not be downloaded. Check the network."
    ),
    r"No matching distribution|ResolutionImpossible": (
        f"A package is not made for Python {platform.python_version()} on this system. "
        "docs/installing.md says what Slopewise needs."
    ),
}


def set_up(extras: str) -> None:
    """An empty file marks each set-up that was finished, and says by which Python and where."""
    maker = "installed-" + digest(f"{sys.version} {sys.base_prefix} {ROOT}")
    wanted = PINS.read_text("utf-8") + (ROOT / "pyproject.toml").read_text("utf-8") + extras
    done = HOME / f"{maker}-{digest(wanted)}"
    if done.exists() and Path(PYTHON).exists():
        return
    print("Setting up Slopewise. This happens once, and takes a minute or two.", file=sys.stderr)
    is_sound = any(HOME.glob(f"{maker}-*")) and Path(PYTHON).exists()
    if not is_sound and Path(sys.prefix).resolve() != HOME:
        step(sys.executable, "-m", "venv", "--clear", str(HOME))
    options = ["-q", "--disable-pip-version-check", "--only-binary", ":all:"]
    step(PYTHON, "-m", "pip", "install", *options, "-c", "packaging/pins.txt", "-e", f".{extras}")
    # Python before 3.12.4 misreads a path with accents in this file, so it gets a relative one.
    for link in HOME.glob("**/site-packages/_*slopewise.pth"):
        link.write_text(os.path.relpath(ROOT / "src", link.parent))
    done.touch()


def digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]


def step(*command: str) -> None:
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    if ended.returncode:
        said = (ended.stdout + ended.stderr).strip()
        causes = (cause for sign, cause in CAUSES.items() if re.search(sign, said))
        cause = next(causes, "The lines above say why.")
        sys.exit(f"{said[-2000:]}\n\nSlopewise could not be set up. {cause}")


def python(*arguments: str, folder: Path | None = None) -> int:
    """With the source on its path: macOS may flag .venv as hidden, and its links then go unread."""
    paths = [str(ROOT / "src"), *filter(None, [os.environ.get("PYTHONPATH")])]
    settings = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
    return subprocess.call([PYTHON, *arguments], cwd=folder, env=settings)


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036 (an older Python may well run this file)
        sys.exit("Slopewise needs Python 3.11 or later, from python.org.")
    if arguments[:1] == ["--tests"]:
        set_up("[test]")
        return python("-c", CHECK_QT) or python("-m", "pytest", *arguments[1:], folder=ROOT)
    if arguments == ["--build"]:
        set_up("[build]")
        return python("-m", "PyInstaller", "--noconfirm", "packaging/slopewise.spec", folder=ROOT)
    set_up("")
    return python("-P", "-m", "slopewise", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
