"""The course's conventions: one small form, remembered for new documents."""

from dataclasses import replace

import msgspec
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from slopewise.document.document import Conventions
from slopewise.gui.state.model import FitModel
from slopewise.gui.widgets.form import Form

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
    "labels": ("&Labels", {"slash": "L / m", "brackets": "L (m)"}),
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
    try:
        return msgspec.json.decode(str(settings.value("conventions", "{}")), type=Conventions)
    except msgspec.DecodeError:
        return Conventions()


def edit_conventions(parent: QWidget, model: FitModel, settings: QSettings) -> None:
    hint = "Choose what your course asks for. New tables will start with the same choices."
    form, old = Form(parent, model, "Course conventions", hint), model.document.conventions
    form.message.hide()
    fields = {name: form.choice(*shown, getattr(old, name)) for name, shown in _FIELDS.items()}

    def chosen() -> Conventions:
        return Conventions(**{name: field.currentData() for name, field in fields.items()})

    if form.edit("Conventions", lambda document: replace(document, conventions=chosen())):
        settings.setValue("conventions", msgspec.json.encode(model.document.conventions).decode())
