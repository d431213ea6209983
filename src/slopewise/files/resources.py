"""The icon, examples and guide that ship with the program."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package. In a clone they are at the top.
RESOURCES = _PACKAGE / "resources"
if not RESOURCES.is_dir():
    RESOURCES = _PACKAGE.parents[1] / "resources"


def examples() -> list[Path]:
    return sorted(path for path in (RESOURCES / "examples").rglob("*") if path.is_file())
