"""Editing the figure: one small form, the words on it, and the student's notes."""

from functools import partial
from typing import get_args

from PySide6.QtWidgets import QComboBox, QLineEdit

from slopewise.document.edits import Edit
from slopewise.document.edits.figure import (
    checked_label,
    put_note,
    reworded,
    set_lettering,
    set_look,
)
from slopewise.document.edits.graphs import set_graph
from slopewise.document.edits.series import rename_series
from slopewise.document.model.checks import LONGEST_LABEL
from slopewise.document.model.document import Document
from slopewise.document.model.graph import GridLines, LegendPlace, Note, Stated
from slopewise.document.model.look import Colour, Dash, Look, Shape
from slopewise.gui.forms.form import Form
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.widgets import caption, combo, named, tick
from slopewise.presentation.command_ids import Id
from slopewise.presentation.plots.legend import stated
from slopewise.presentation.scene.axes import Axis
from slopewise.presentation.scene.legend_box import CORNERS
from slopewise.presentation.scene.lettering import Label, Role
from slopewise.presentation.wording.words import usual_words
from slopewise.structs import replace

_NOTATION = "V_C, t_1/2, x^2 and theta are printed as symbols."
_PLACES: dict[LegendPlace, str] = {place: place.capitalize() for place in get_args(LegendPlace)}
_PLACES["auto"] = "Wherever there is room"
_GRIDS: dict[GridLines, str] = {
    "off": "Off",
    "major": "Major lines",
    "minor": "Major and minor lines",
}
_STATED: dict[Stated, str] = {
    "equation": "&Equation",
    "quote": "Number to &quote",
    "r_squared": "&R²",
}
_SIZES = 3, 4, 5, 7, 9, 12


class FigureCommands:
    def __init__(self, space: Workspace, plot: PlotView) -> None:
        self._window, self._model, self._selection = space.window, space.model, space.selection
        self._plot = plot
        plot.editWanted.connect(self._edit_part)
        plot.labelDropped.connect(self._drop)

    def commands(self) -> list[Command]:
        tip = "The title, labels, legend and markers. Or double-click on the plot"
        return [
            Command(Id.FIGURE, "E&dit figure…", self._edit, ("Ctrl+Shift+F",), tip),
            Command(Id.ADD_NOTE, "Add a no&te…", self._add_note),
            Command(Id.WORDS, "Change the figure's &words…", self._reword),
        ]

    def _edit_part(self, label: Label | None) -> None:
        role = label.role if label else None
        if label and role is Role.NOTE:
            self._edit_note(
                int(label.about), self._selection.graph.lettering.notes[int(label.about)]
            )
        elif role in (Role.KEY, Role.LEGEND):
            self._reword()
        else:
            self._edit(label.about if label and role is Role.AXIS else None)

    def _edit(self, axis_name: object = None) -> None:
        graph = self._selection.graph
        form, old = self._form("Figure", _NOTATION), graph.lettering
        title = form.text("&Title", old.title, "none")
        labels = {}
        for row, axis in self._axes().items():
            field = form.text(row, dict(old.labels).get(axis.name, ""), axis.label)
            labels[axis] = field
            if axis.name == axis_name:
                field.setFocus()
        usual = stated(self._selection.shown, graph)
        ticks = {key: tick(words, on=key in usual) for key, words in _STATED.items()}
        form.beside("Show", list(ticks.values()))
        place = form.choice("&Legend", _PLACES, old.legend)
        grid = form.choice("&Grid", _GRIDS, graph.grid)
        style_series = self._series_fields(form)

        def edit(document: Document) -> Document:
            typed = {axis.name: checked_label(f.text(), axis.unit) for axis, f in labels.items()}
            ticked = frozenset(key for key, box in ticks.items() if box.isChecked())
            lettering = replace(
                old,
                title=title.text().strip(),
                labels=reworded(old.labels, typed),
                legend=place.currentData(),
                stated=old.stated if ticked == usual else ticked,
            )
            document = set_graph(document, replace(graph, grid=grid.currentData()))
            return style_series(set_lettering(document, graph.id, lettering))

        self._run(form, "Edit figure", edit)

    def _axes(self) -> dict[str, Axis]:
        """By the label of their field. One that two panels share is listed once."""
        main, *others = self._plot.picture.panels
        axes = {"&x axis": main.x, "&y axis": main.y}
        for number, panel in enumerate(others, 2):
            where = {"right": "Second y axis", "residuals": "Residuals"}.get(panel.role)
            axes |= {f"x of panel {number}": panel.x, where or f"y of panel {number}": panel.y}
        first = {axis.name: row for row, axis in reversed(axes.items())}
        return {row: axis for row, axis in list(axes.items())[:9] if first[axis.name] == row}

    def _series_fields(self, form: Form) -> Edit:
        series, look = self._selection.series, self._selection.series.look
        is_alone = len(self._model.document.series_on(series.graph)) == 1
        row = "&Series name" if is_alone else f"&Series {series.number}"
        name = form.text(row, series.name, "automatic")

        def choice(what: str, values: tuple[object, ...], value: object) -> QComboBox:
            return named(combo({None: what} | {one: str(one) for one in values}, value), what, what)

        marker = choice("Marker", get_args(Shape), look.marker)
        size = choice("Size", tuple(sorted({*_SIZES, look.size or 7})), look.size)
        colour = choice("Colour", get_args(Colour), look.colour)
        line = choice("Line", get_args(Dash), look.line)
        form.beside("Drawn with", [marker, size])
        form.beside("", [colour, line])
        right = form.add("", tick("On a se&cond y axis", on=look.on_the_right))
        form.rows.setRowVisible(right, not is_alone)

        def edit(document: Document) -> Document:
            chosen = Look(
                marker=marker.currentData(),
                colour=colour.currentData(),
                line=line.currentData(),
                size=size.currentData(),
                on_the_right=right.isChecked(),
            )
            return rename_series(set_look(document, series.id, chosen), series.id, name.text())

        return edit

    def _reword(self) -> None:
        graph, picture = self._selection.graph, self._plot.picture
        form = self._form(
            "The figure's words", "Write any of them your own way, or in your language."
        )
        form.scroll_rows()
        ids = (one for key in (*picture.legend, *picture.marks) for one in key.words)
        own, fields = dict(graph.lettering.words), {}
        for words_id in dict.fromkeys(ids):
            usual = usual_words(words_id)
            fields[words_id] = form.text(caption(usual[:40]), own.get(words_id, ""), usual)

        def edit(document: Document) -> Document:
            typed = reworded(graph.lettering.words, {one: f.text() for one, f in fields.items()})
            return set_lettering(document, graph.id, replace(graph.lettering, words=typed))

        self._run(form, "Change words", edit)

    def _add_note(self) -> None:
        place = map(_within, self._plot.last_pointed)
        self._edit_note(len(self._selection.graph.lettering.notes), Note("", *place))

    def _edit_note(self, index: int, note: Note) -> None:
        form = self._form("Note", f"Drag it to its place afterwards. {_NOTATION}")
        text = form.text("&Text", note.text)
        put = partial(put_note, graph_id=self._selection.graph.id, index=index)
        if note.text:
            form.removable("Remove note", partial(put, note=Note("")))
        self._run(
            form, "Note", lambda document: put(document, note=replace(note, text=text.text()))
        )

    def _drop(self, label: Label, across: float, up: float) -> None:
        graph = self._selection.graph
        if label.role is Role.NOTE:
            index = int(label.about)
            note = replace(graph.lettering.notes[index], x=_within(across), y=_within(up))
            self._model.apply(
                "Move note", lambda document: put_note(document, graph.id, index, note)
            )
            return
        corner = next(name for name, at in CORNERS.items() if at == (across > 0.5, up < 0.5))
        lettering = replace(graph.lettering, legend="below" if up < 0 else corner)
        self._model.apply(
            "Move legend", lambda document: set_lettering(document, graph.id, lettering)
        )

    def _form(self, title: str, hint: str) -> Form:
        return Form(self._window, self._model, title, hint, lines=1, width=44)

    def _run(self, form: Form, step: str, edit: Edit) -> None:
        """The plot follows the form as it is filled in."""

        def preview(document: Document) -> str:
            self._plot.show_draft(document)
            return ""

        for field in form.findChildren(QLineEdit):
            field.setMaxLength(LONGEST_LABEL)
        form.stand_clear_of(self._plot)
        form.edit(step, edit, preview)
        self._plot.redraw()


def _within(share: float) -> float:
    return round(min(1, max(0, share)), 3)
