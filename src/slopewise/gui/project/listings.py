"""The submenus of recent files and of examples."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from slopewise.files.resources import example_name, examples
from slopewise.gui.widgets.widgets import caption


def list_examples(menu: QMenu, choose: Callable[[Path], None]) -> None:
    """Add a submenu for each group of examples, whose entries call `choose` with their path."""
    for group, paths in examples().items():
        submenu = menu.addMenu(caption(group))
        for path in paths:
            submenu.addAction(caption(example_name(path)), partial(choose, path))


def list_recent(
    menu: QMenu, recent: Callable[[], list[Path]], choose: Callable[[Path], None]
) -> None:
    """Have the menu list the `recent` files as it opens. Each calls `choose` with its path."""

    def fill() -> None:
        menu.clear()
        for path in recent():
            menu.addAction(caption(f"{path.name}  ({path.parent.name})"), partial(choose, path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    menu.aboutToShow.connect(fill)
