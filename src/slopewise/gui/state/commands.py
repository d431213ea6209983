"""Commands as data, and the Qt actions that are made of them."""

import sys
from collections.abc import Callable, Iterable
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from slopewise.presentation.command_ids import Id

StandardKey = QKeySequence.StandardKey

# There Qt's Ctrl is ⌘, and its Meta is Control. ⌘M and ⌘Tab belong to the system.
_ON_A_MAC: dict[StandardKey | str, str] = {
    "Ctrl+M": "Meta+M",
    "Ctrl+Tab": "Meta+Tab",
    "Ctrl+Del": "Ctrl+Backspace",
}


class Command(Struct, frozen=True):
    """Something that the student can ask for, with its menu text, shortcuts and state."""

    id: Id
    text: str
    run: Callable[..., object]
    """What the command does. It is called with nothing, or the argument of a link in the result."""
    shortcuts: tuple[StandardKey | str, ...] = ()
    tip: str = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    """For a command that shows a tick, the function that says whether it is ticked."""
    detail: Callable[[], str] | None = None
    """A function that gives the words after the command's text, as in "Undo typing"."""


class Actions(QObject):
    """The Qt action for each command. Index it by the command's id."""

    def __init__(
        self, parent: QObject, commands: Iterable[Command], ready: Callable[[], bool]
    ) -> None:
        """Make an action for each command. It runs only if `ready()` first returns True."""
        super().__init__(parent)
        self._ready = ready
        self._commands = {command.id: command for command in commands}
        self._actions = {command.id: self._action(command) for command in self._commands.values()}
        self.update()

    def __getitem__(self, command_id: Id) -> QAction:
        return self._actions[command_id]

    def run(self, command_id: Id, argument: int | str | None = None) -> None:
        """Run a command for a link in the result, whether or not a menu holds it."""
        command = self._commands[command_id]
        command.run(*(() if argument is None else (argument,)))
        self.update()

    def update(self, *only: Id) -> None:
        """Update the enabled state, tick and text of these actions, or of all if none is given."""
        chosen = [self._commands[command_id] for command_id in only]
        for command in chosen or self._commands.values():
            if command.enabled:
                self[command.id].setEnabled(command.enabled())
            if command.checked:
                self[command.id].setChecked(command.checked())
            if command.detail:
                self[command.id].setText(f"{command.text} {command.detail()}".strip())

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self, checkable=command.checked is not None)
        action.setIconText(command.text.replace("&", "").rstrip("…"))
        keys: dict[str, QKeySequence] = {}  # one that is listed twice would never fire
        for usual in command.shortcuts:
            shortcut = _ON_A_MAC.get(usual, usual) if sys.platform == "darwin" else usual
            bound = (
                QKeySequence.keyBindings(shortcut)
                if isinstance(shortcut, StandardKey)
                else [QKeySequence(shortcut)]
            )
            keys |= {key.toString(): key for key in bound}
        action.setShortcuts(list(keys.values()))
        if command.tip:
            shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{command.tip} ({shown})" if shown else command.tip)
        action.triggered.connect(partial(self._run, command))
        return action

    def _run(self, command: Command, _checked: bool = False) -> None:
        if self._ready():
            command.run()
        self.update()
