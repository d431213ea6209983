"""The course's conventions: one small form, remembered for new documents."""

from functools import partial

import msgspec
from PySide6.QtCore import QSettings

from slopewise.document.edits.constants import set_conventions
from slopewise.document.model.document import Conventions
from slopewise.gui.forms.form import Form
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.presentation.command_ids import Id

_FIELDS = {
    "rounding": (
        "&Round uncertainties to",
        {"two": "Two figures", "one": "One figure", "one or two": "One figure, or two after a 1"},
    ),
    "propagation": (
        "&Combine uncertainties",
        {"quadrature": "In quadrature", "linear": "As a linear sum"},
    ),
    "repeats": (
        "Uncertainty of a &mean",
        {"standard error": "Standard error", "half range": "Half the range"},
    ),
    "instrument": (
        "A column's &± and its repeats' scatter",
        {
            "add": "Are combined",
            "larger": "The larger counts",
            "ignore": "The scatter alone counts",
        },
    ),
    "labels": ("&Labels", {"slash": "L / m", "brackets": "L (m)"}),
    "decimal": ("&Decimal mark", {"point": "Point (1.5)", "comma": "Comma (1,5)"}),
    "extremes_through": (
        "&Steepest and shallowest lines pass",
        {"all": "Through every error bar", "ends": "Through the first and last"},
    ),
    "extremes_spread": (
        "The &uncertainty from them is",
        {
            "half difference": "Half their difference",
            "larger distance": "The larger distance from the best",
        },
    ),
}


def usual_conventions(settings: QSettings) -> Conventions:
    """Return the conventions that the student last chose, or else the defaults."""
    try:
        return msgspec.json.decode(str(settings.value("conventions", "{}")), type=Conventions)
    except msgspec.DecodeError:
        return Conventions()


def conventions_command(space: Workspace) -> Command:
    return Command(Id.CONVENTIONS, "Course con&ventions…", partial(_edit_conventions, space))


def _edit_conventions(space: Workspace) -> None:
    model, settings = space.model, space.settings
    hint = "Choose what your course asks for. New tables will start with the same choices."
    form, old = Form(space.window, model, "Course conventions", hint), model.document.conventions
    form.message.hide()
    fields = {name: form.choice(*shown, getattr(old, name)) for name, shown in _FIELDS.items()}

    def chosen() -> Conventions:
        return Conventions(**{name: field.currentData() for name, field in fields.items()})

    if form.edit("Conventions", lambda document: set_conventions(document, chosen())):
        settings.setValue("conventions", msgspec.json.encode(model.document.conventions).decode())
