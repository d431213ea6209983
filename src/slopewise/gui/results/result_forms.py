"""The forms that ask something of a fit: a calculated result, or a value read off."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from slopewise.analysis.analysis import Outcome, analyse
from slopewise.analysis.results import READY_MADE, result_names
from slopewise.document import edits
from slopewise.document.definitions import describe_physical, with_physical
from slopewise.document.document import Document, ReadOff, Result
from slopewise.document.models import STRAIGHT
from slopewise.errors import Problem
from slopewise.gui.state.model import FitModel
from slopewise.gui.widgets.form import Form
from slopewise.gui.widgets.formula_field import FormulaField
from slopewise.gui.widgets.widgets import caption
from slopewise.maths.formulas.doubt import Doubt
from slopewise.maths.formulas.formula import spell
from slopewise.presentation.wording.questions import question_text
from slopewise.presentation.wording.result import answer_lines, reading_line
from slopewise.presentation.wording.text_line import as_text


def edit_result(
    parent: QWidget, model: FitModel, index: int, at: int, constants: Callable[[QWidget], None]
) -> None:
    """Change the result numbered `at`, or add one if there is none there yet."""
    results = model.document.series[index].results
    old = results[at] if at < len(results) else Result("", "")

    def names() -> list[str]:
        outcomes = model.analysis.series
        fits, readings = [o.fitted for o in outcomes], [r for o in outcomes for r in o.readings]
        known = result_names(index, fits, readings, model.variables)
        return [*known, *(r.name for r in results[:at])]

    def explained() -> str:
        asked = [reading for series in model.document.series for reading in series.readings]
        meanings = {f"reading_{i}": f"at {r.given} = {r.text}" for i, r in enumerate(asked, 1)}
        meanings["s"] = "the residual s.d."
        return ", ".join(spell(n) + (f" ({meanings[n]})" if n in meanings else "") for n in names())

    kind = model.document.series[index].model
    hint = "For example: g = 4*pi^2/slope" if kind in STRAIGHT else "Write a name, = and a formula."
    form = Form(parent, model, "Calculate a result", hint)
    written = f"{old.name} = {old.formula}" * bool(old.name)
    text = form.add("&Result", FormulaField(written, "name = formula", names))
    accepted = form.text("&Accepted value", old.accepted, "optional, such as 9.81")
    unit = form.text("&Unit", old.unit, "follows from the formula")
    if kind in READY_MADE:
        listed = {f"{r.name} = {r.formula}": words for words, r in READY_MADE[kind].items()}
        ready = form.choice("Or &pick", {"": "A ready-made result…"} | listed, "")
        ready.activated.connect(lambda: text.setText(ready.currentData() or text.text()))
    form.button("Constants…", partial(constants, form))

    def edit(document: Document) -> Document:
        name, equals, body = (part.strip() for part in text.text().partition("="))
        if not name and not body:
            raise Problem(f"You can use: {explained()}.")
        name, body = (name or body, body) if equals else (name, name)
        if name in (other.name for other in (*results[:at], *results[at + 1 :])):
            raise Problem(f"There is a result called {name} already.")
        new = Result(name, body, unit.text().strip(), accepted.text().strip())
        return _put(index, "results", at, [new], with_physical(document, body, names()))

    def preview(document: Document) -> str:
        answer = _outcome(model, document, index).answers[at]
        if isinstance(answer, Doubt):
            name = document.series[index].results[at].name
            return f"{question_text(answer, name)} You will be asked next."
        if isinstance(answer, Problem):
            raise answer
        lines = answer_lines(answer, document.conventions.rounding)
        return as_text(lines) + describe_physical(document, model.document)

    if old.name:
        form.removable("Remove result", partial(_put, index, "results", at, []))
    form.edit("Calculate a result", edit, preview)


def edit_reading(parent: QWidget, model: FitModel, index: int, at: int) -> None:
    fitted = model.analysis.series[index].fitted
    readings = fitted.series.readings
    last = readings[-1].given if readings else "x" if fitted.against_fitted else "y"
    old = readings[at] if at < len(readings) else ReadOff(last, "")
    hint = (
        "Fill in the one that you know. Repeats of one sample: 0.712; 0.716.\nSeveral samples: "
        "0.21, 0.53. With its own uncertainty: 10.5 +- 0.5."
    )
    form = Form(parent, model, "Read off", hint)
    names = {"y": fitted.y_variable.name, "x": "; ".join(x.name for x in fitted.xs)}
    fields = {
        axis: form.text(caption(name), old.text * (old.given == axis), f"known {axis}")
        for axis, name in names.items()
    }
    fields["x"].textEdited.connect(fields["y"].clear)
    fields["y"].textEdited.connect(fields["x"].clear)
    fields[old.given].setFocus()

    def asked() -> list[ReadOff]:
        x, y = fields["x"].text().strip(), fields["y"].text().strip()
        if not x and not y:
            raise Problem("")
        return [ReadOff("x" if x else "y", text) for text in re.split(r",\s+", x or y)]

    def preview(document: Document) -> str:
        lines, rule = [], document.conventions.rounding
        for one, found in zip(
            asked(), _outcome(model, document, index).readings[at:], strict=False
        ):
            if isinstance(found, Problem):
                raise found
            lines += [reading_line(fitted, one, reading, rule) for reading in found]
        return as_text(lines)

    if old.text:
        form.removable("Remove reading", partial(_put, index, "readings", at, []))
    form.edit("Read off", lambda document: _put(index, "readings", at, asked(), document), preview)


def _put(index: int, field: str, at: int, new: list[Any], document: Document) -> Document:
    old = getattr(document.series[index], field)
    return edits.change_series(document, index, **{field: (*old[:at], *new, *old[at + 1 :])})


def _outcome(model: FitModel, document: Document, index: int) -> Outcome:
    outcome = analyse(document, earlier=model.analysis).series[index]
    if not outcome.parameters:
        raise Problem("There is no fit to work from.")
    return outcome
