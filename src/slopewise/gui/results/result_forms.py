"""The forms that ask something of a fit: a calculated result, or a value read off."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from slopewise.analysis.analysis import analyse
from slopewise.analysis.outcome import Outcome
from slopewise.document.cells.headings import split_bracketed_unit
from slopewise.document.cells.numbers import typed_reading
from slopewise.document.edits import results
from slopewise.document.edits.constants import add_physical
from slopewise.document.model.document import Document
from slopewise.document.model.models import STRAIGHT
from slopewise.document.model.series import ReadOff, Result, Series
from slopewise.document.names import references
from slopewise.document.suggest.ready_made import results_for
from slopewise.errors import Problem, Unfinished
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.form import Form
from slopewise.gui.widgets.formula_field import FormulaField
from slopewise.gui.widgets.widgets import caption
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.doubt import Doubt
from slopewise.maths.formulas.formula import mentions_summed_up, spell
from slopewise.presentation.wording.quantities import describe_physical
from slopewise.presentation.wording.questions import question_text
from slopewise.presentation.wording.result import answer_lines, reading_line
from slopewise.presentation.wording.text_line import as_text
from slopewise.structs import replace

_MOST_LISTED = 30
_WAITING = "It will be worked out once there is a fit."


def edit_result(space: Workspace, old: Result | None, constants: Callable[[QWidget], None]) -> None:
    """Change this result of the chosen series, or add one."""
    model, series = space.model, space.selection.series
    at = series.results.index(old) if old else len(series.results)
    old = old or Result("", "")

    def names() -> list[str]:
        return [*_usable(model, series), *(result.name for result in series.results[:at])]

    def completions() -> list[str]:
        return list(dict.fromkeys([*names(), *model.document.table(series.table).names]))

    straight = series.model in STRAIGHT
    hint = "For example: g = 4*pi^2/slope" if straight else "Write a name, = and a formula."
    form = Form(space.window, model, "Calculate a result", hint)
    written = f"{old.name} = {old.formula}" if old.name else ""
    text = form.add("&Result", FormulaField(written, "name = formula", completions))
    accepted = form.text("&Accepted value", old.accepted, "optional, such as 9.81")
    unit = form.text("&Unit", old.unit, "follows from the formula")
    ready_made = results_for(model.document, series).items()
    listed = {f"{r.name} = {r.formula}": words for words, r in ready_made}
    ready = form.choice("Or &pick", {"": "A ready-made result…"} | listed, "")
    ready.activated.connect(lambda: text.setText(ready.currentData() or text.text()))
    form.add("&Functions", text.function_list())
    form.button("Constants…", partial(constants, form))

    def edit(document: Document) -> Document:
        name, equals, body = (part.strip() for part in text.text().partition("="))
        if name.count("(") > name.count(")"):  # that = belongs to a condition
            name, equals = text.text().strip(), ""
        if not name and not body:
            raise Unfinished(f"You can use: {_explained(document, names())}.")
        name, body = (name or body, body) if equals else (name, name)
        name, own_unit = split_bracketed_unit(name) if equals else (name, "")
        new = Result(name, body, own_unit or unit.text().strip(), accepted.text().strip())
        columns = mentions_summed_up(body, document.table(series.table).names)
        document = add_physical(document, body, [*names(), *columns])
        return results.put_result(document, series.id, new, old.name)

    def preview(document: Document) -> str:
        if (outcome := _outcome(model, document, series)) is None:
            known = list(dict.fromkeys([*completions(), *document.names(series.table)]))
            formula.parse(document.find_series(series.id).results[at].formula, known)
            return _WAITING + describe_physical(document, model.document)
        answer = outcome.answers[at]
        if isinstance(answer, Doubt):
            name = document.find_series(series.id).results[at].name
            return f"{question_text(answer, name)} You will be asked next."
        if isinstance(answer, Problem):
            raise answer
        lines = answer_lines(answer, document.conventions.rounding)
        return as_text(lines) + describe_physical(document, model.document)

    if old.name:
        remove = partial(results.remove_result, series_id=series.id, name=old.name)
        form.removable("Remove result", remove)
    form.edit("Calculate a result", edit, preview)


def edit_reading(space: Workspace, old: ReadOff | None) -> None:
    """Change this read-off of the chosen series, or add one."""
    model, series, fitted = space.model, space.selection.series, space.selection.outcome.fitted
    usual = (
        series.readings[-1]
        if series.readings
        else ReadOff("x" if fitted.against_fitted else "y", "")
    )
    shown = old or ReadOff(usual.given, "")
    hint = (
        "Fill in the one that you know. Repeats of one sample: 0.712; 0.716.\nSeveral samples: "
        "0.21, 0.53. With its own uncertainty: 10.5 +- 0.5."
    )
    form = Form(space.window, model, "Read off", hint)
    labels = {"y": fitted.y_variable.name, "x": "; ".join(x.name for x in fitted.xs)}
    fields = {
        axis: form.text(caption(label), shown.text if shown.given == axis else "", f"known {axis}")
        for axis, label in labels.items()
    }
    name = form.text("&Name", shown.name, "optional, for use in a result")
    fields["x"].textEdited.connect(fields["y"].clear)
    fields["y"].textEdited.connect(fields["x"].clear)
    fields[shown.given].setFocus()

    def edit(document: Document) -> Document:
        x, y = fields["x"].text().strip(), fields["y"].text().strip()
        if not x and not y:
            raise Problem("")
        first, *others = [ReadOff("x" if x else "y", text) for text in re.split(r",\s+", x or y)]
        first = replace(first, name=name.text())
        if not old:
            return results.add_readings(document, series.id, [first, *others])
        first = replace(first, number=old.number, averaged=old.averaged and first.text == old.text)
        document = results.change_reading(document, series.id, first)
        return results.add_readings(document, series.id, others)

    def preview(document: Document) -> str:
        lines, outcome = [], _outcome(model, document, series)
        if outcome is None:
            for asked in document.find_series(series.id).readings:
                for text in filter(str.strip, asked.text.split(";")):
                    typed_reading(text)
            return _WAITING
        for asked, found in zip(outcome.fitted.series.readings, outcome.readings, strict=True):
            if asked in series.readings and asked != old:
                continue
            if isinstance(found, Problem):
                raise found
            lines += [
                reading_line(fitted, asked, one, document.conventions.rounding) for one in found
            ]
        return as_text(lines)

    if old:
        remove = partial(results.remove_reading, series_id=series.id, number=old.number)
        form.removable("Remove reading", remove)
    form.edit("Read off", edit, preview)


def _usable(model: FitModel, series: Series) -> list[str]:
    """Less slope_1, while there is no other series to tell it from."""
    names = list(model.analysis.result_names(series.id))
    if not model.analysis.outcome(series.id).parameters:
        own = references.own_names(model.document, series)
        names = list(dict.fromkeys([*own, "s", *references.result_vocabulary(model.document)]))
    if len(model.document.series) > 1 or series.has_runs:
        return names
    parameters = references.parameters(model.document, series)
    suffixed = {name + end for name in parameters for end in references.suffixes(series)}
    return [name for name in names if name not in suffixed]


def _explained(document: Document, names: list[str]) -> str:
    meanings = {"s": "the residual s.d."}
    for reading in (reading for series in document.series for reading in series.readings):
        meanings[references.reading_names(reading)[0]] = f"at {reading.given} = {reading.text}"
    for series in document.series:
        where = f"{document.column(series.y).name} on {document.graph(series.graph).name}"
        for first in references.parameters(document, series)[:1] if not series.has_runs else ():
            meanings[first + references.suffixes(series)[0]] = where
    listed = [f"{spell(n)} ({meanings[n]})" if n in meanings else spell(n) for n in names]
    return ", ".join(listed[:_MOST_LISTED]) + (" and more" if listed[_MOST_LISTED:] else "")


def _outcome(model: FitModel, document: Document, series: Series) -> Outcome | None:
    """None while there is no fit."""
    runs = analyse(document, earlier=model.analysis).runs[series.id]
    return next((one for one in runs if not one.why_unsolved), None)
