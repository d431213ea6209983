"""The forms that ask something of a fit: a calculated result, or a value read off."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from slopewise.analysis.analysis import analyse
from slopewise.analysis.outcome import Outcome
from slopewise.document.cells.headings import split_bracketed_unit
from slopewise.document.cells.numbers import typed_amount
from slopewise.document.edits.constants import add_physical
from slopewise.document.edits.values import add_read_offs, change_read_off, put_result, remove_value
from slopewise.document.model.document import Document
from slopewise.document.model.models import STRAIGHT
from slopewise.document.model.series import Series
from slopewise.document.model.values import ReadOff, Result
from slopewise.document.names.namespace import Namespace, ProjectNames, parameters_of
from slopewise.document.names.targets import SCATTER
from slopewise.document.suggest.ready_made import results_for
from slopewise.errors import Problem, Unfinished
from slopewise.gui.forms.form import Form
from slopewise.gui.forms.formula_field import FormulaField
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.widgets import caption
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.doubt import Doubt
from slopewise.maths.formulas.formula import mentions_summed_up, spell
from slopewise.presentation.wording.quantities import describe_physical
from slopewise.presentation.wording.questions import question_text
from slopewise.presentation.wording.result import answer_lines, read_off_line
from slopewise.presentation.wording.text_line import as_text
from slopewise.structs import replace

_MOST_LISTED = 30
_WAITING = "It will be worked out once there is a fit."


def edit_result(space: Workspace, old: Result | None, constants: Callable[[QWidget], None]) -> None:
    """Change this result of the chosen series, or add one."""
    model, series = space.model, space.selection.series
    others = model.document.results_of(series.id)
    at = others.index(old) if old else len(others)
    old = old or Result("", "", series=series.id)

    def namespace(document: Document) -> Namespace:
        return ProjectNames(document).for_result(old)

    def completions() -> list[str]:
        return namespace(model.document).offered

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
            raise Unfinished(f"You can use: {_explained(document, namespace(document))}.")
        name, body = (name or body, body) if equals else (name, name)
        name, own_unit = split_bracketed_unit(name) if equals else (name, "")
        new = Result(name, body, own_unit or unit.text().strip(), accepted.text().strip())
        columns = mentions_summed_up(body, document.table(series.table).names)
        document = add_physical(document, body, [*namespace(document).numbers, *columns])
        return put_result(document, series.id, new, old.name)

    def preview(document: Document) -> str:
        if (outcome := _outcome(model, document, series)) is None:
            formula.parse(document.results_of(series.id)[at].formula, namespace(document).names)
            return _WAITING + describe_physical(document, model.document)
        answer = outcome.answers[at]
        if isinstance(answer, Doubt):
            name = document.results_of(series.id)[at].name
            return f"{question_text(answer, name)} You will be asked next."
        if isinstance(answer, Problem):
            raise answer
        lines = answer_lines(answer, document.conventions.rounding)
        return as_text(lines) + describe_physical(document, model.document)

    if old.name:
        remove = partial(remove_value, value_id=old.id)
        form.removable("Remove result", remove)
    form.edit("Calculate a result", edit, preview)


def edit_read_off(space: Workspace, old: ReadOff | None) -> None:
    """Change this read-off of the chosen series, or add one."""
    model, series, fitted = space.model, space.selection.series, space.selection.outcome.fitted
    earlier = model.document.read_offs_of(series.id)
    usual = earlier[-1] if earlier else ReadOff("x" if fitted.against_fitted else "y", "")
    shown = old or ReadOff(usual.given, "")
    hint = (
        "Fill in the one that you know. Repeats of one sample: 0.712; 0.716.\nSeveral samples: "
        "0.21, 0.53. With its own uncertainty: 10.5 +- 0.5."
    )
    form = Form(space.window, model, "Read off", hint)
    labels = {"y": fitted.y_variable.name, "x": "; ".join(x.name for x in fitted.xs)}
    if old:  # whose value may be of a column that is no longer plotted
        labels[old.given] = "; ".join(model.document.column(i).name for i in old.columns)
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
            return add_read_offs(document, series.id, [first, *others])
        columns = old.columns if first.given == old.given else ()
        changed = replace(old, given=first.given, text=first.text, name=first.name, columns=columns)
        changed = replace(changed, averaged=old.averaged and first.text == old.text)
        others = [replace(other, columns=columns) for other in others]
        return add_read_offs(change_read_off(document, changed), series.id, others)

    def preview(document: Document) -> str:
        lines, outcome = [], _outcome(model, document, series)
        if outcome is None:
            for asked in document.read_offs_of(series.id):
                for text in filter(str.strip, asked.text.split(";")):
                    typed_amount(text)
            return _WAITING
        for asked, found in zip(outcome.read_offs, outcome.read_values, strict=True):
            if asked in earlier and asked != old:
                continue
            if isinstance(found, Problem):
                raise found
            lines += [
                read_off_line(fitted, asked, one, document.conventions.rounding) for one in found
            ]
        return as_text(lines)

    if old:
        remove = partial(remove_value, value_id=old.id)
        form.removable("Remove reading", remove)
    form.edit("Read off", edit, preview)


def _explained(document: Document, namespace: Namespace) -> str:
    """The numbers that a result can use, with a few words on any whose name does not say it."""
    unit_infos = {SCATTER: "the residual s.d."}
    for read_off in document.read_offs:
        unit_infos[read_off.names[0]] = f"at {read_off.given} = {read_off.text}"
    for series in document.series:
        where = f"{document.column(series.y).name} on {document.graph(series.graph).name}"
        for first in list(parameters_of(document, series))[:1]:
            unit_infos[first + series.suffixes[0]] = where
    names = [name for name in namespace.offered if name in namespace.numbers]
    listed = [f"{spell(n)} ({unit_infos[n]})" if n in unit_infos else spell(n) for n in names]
    return ", ".join(listed[:_MOST_LISTED]) + (" and more" if listed[_MOST_LISTED:] else "")


def _outcome(model: FitModel, document: Document, series: Series) -> Outcome | None:
    """None while there is no fit."""
    runs = analyse(document, earlier=model.latest).runs[series.id]
    return next((one for one in runs if not one.why_unsolved), None)
