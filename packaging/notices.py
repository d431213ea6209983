"""The licence notices for everything in the self-contained app."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from shutil import which

ROOT = Path(__file__).resolve().parents[1]
_QT = (
    "Qt, PySide6 and Shiboken are copyright The Qt Company Ltd. and others, and are used under the "
    "GNU Lesser General Public License, version 3, which follows. They are unmodified shared "
    "libraries in the PySide6 and shiboken6 folders, where you may replace them. Their source is "
    "at https://download.qt.io."
)


def notices(modules: Iterable[str], libraries: Iterable[str]) -> str:
    """For the distributions that provide these modules, and the system's packages of libraries."""
    sections = {"Slopewise": (ROOT / "LICENSE").read_text("utf-8")}
    texts = (
        path.read_text("utf-8") for path in sorted((ROOT / "packaging/licences").iterdir())[::-1]
    )
    sections["Qt"] = "\n\n".join([_QT, *texts])
    folders, spellings = (sysconfig.get_path("stdlib"), sys.base_prefix), ("", "_PYTHON")
    python = (Path(folder, f"LICENSE{end}.txt") for folder in folders for end in spellings)
    sections["Python"] = next(path for path in python if path.exists()).read_text("utf-8")
    providers = metadata.packages_distributions()
    names = {name for module in modules for name in providers.get(module.partition(".")[0], ())}
    for name in sorted(names - {"slopewise"}, key=str.lower):
        package = metadata.distribution(name)
        files = [f for f in package.files or () if re.match("LICEN[CS]E|COPYING|NOTICE", f.name)]
        stated = package.metadata.get_all("License-Expression") or []
        sections[f"{name} {package.version}"] = "\n\n".join(
            [*stated, *(f.read_text() for f in files)]
        )
    return "\n\n".join(
        f"{'=' * 78}\n{title}\n{'=' * 78}\n{text}"
        for title, text in (sections | _system(libraries)).items()
    )


def _system(libraries: Iterable[str]) -> dict[str, str]:
    if not which("dpkg"):
        return {}
    patterns = [
        f"*/{Path(path).name}" for path in libraries if path.startswith(("/lib", "/usr/lib"))
    ]
    owners = subprocess.run(["dpkg", "-S", *patterns], capture_output=True, text=True).stdout
    paths = (
        Path("/usr/share/doc", name, "copyright")
        for name in sorted(set(re.findall(r"(?m)^[^:,\s]+", owners)))
    )
    return {path.parent.name: path.read_text("utf-8", "replace") for path in paths if path.exists()}
