"""Asking for a new name."""

from collections.abc import Callable

from slopewise.document.model.document import Document
from slopewise.gui.forms.form import Form
from slopewise.gui.state.workspace import Workspace


def ask_name(
    space: Workspace,
    step: str,
    old: str,
    rename: Callable[[Document, str], Document],
    hint: str = "",
) -> None:
    """Ask for a name in place of `old`, and apply `rename` as an undoable edit called `step`."""
    form = Form(space.window, space.model, step, hint)
    name = form.text("&Name", old)
    name.selectAll()
    form.edit(step, lambda document: rename(document, name.text()))
