"""The icon, examples and guide that ship with the program."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package. In a clone they are at the top.
_TOP = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1]
RESOURCES, DOCS = _TOP / "resources", _TOP / "docs"


def examples() -> dict[str, list[Path]]:
    """Return the paths of the example files, by the name of their group.

    Folders and files start with a number, which orders them and is not shown.
    """
    folders = sorted(path for path in (RESOURCES / "examples").iterdir() if path.is_dir())
    return {folder.name.partition(" ")[2]: sorted(folder.glob("[!.]*")) for folder in folders}


def example_name(path: Path) -> str:
    """Return the name to show for an example, without its leading number and its suffix."""
    return path.stem.partition(" ")[2]
