"""The forms for a column, measured or calculated, and for constants."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from slopewise.document import edits, series_edits
from slopewise.document.cells.headings import split_heading
from slopewise.document.definitions import (
    PHYSICAL,
    describe_physical,
    parse_constant,
    set_constants,
    with_physical,
)
from slopewise.document.document import Column, Document
from slopewise.errors import Problem
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.form import Form
from slopewise.gui.widgets.formula_field import FormulaField
from slopewise.maths.formulas import formula
from slopewise.maths.units.spelling import with_raised_digits
from slopewise.presentation.wording.column_preview import column_preview

_UNCERTAINTY = (
    "An uncertainty can be an amount (0.2), a percentage (3%), "
    "√N for counts, another column, or a formula."
)


class ColumnForms(QObject):
    added = Signal()

    def __init__(self, window: QWidget, model: FitModel, selection: Selection) -> None:
        super().__init__(window)
        self._window, self._model, self._selection = window, model, selection

    def edit(self, column: Column) -> None:
        if column.formula:
            self.calculate(column)
            return
        form = Form(self._window, self._model, "Column", _UNCERTAINTY)
        name, unit = (
            form.text("&Name", column.name),
            form.text("&Unit", column.unit, "such as m/s^2"),
        )
        name.selectAll()
        others = [formula.spell(c.name) for c in self._model.document.columns if c.id != column.id]
        spread = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        spread.addItems(["", "√N", *others])
        spread.setCompleter(None)  # type: ignore[arg-type]
        spread.setCurrentText(column.uncertainty)
        form.add("Un&certainty", spread)

        def edit(document: Document) -> Document:
            document = edits.change_column(
                document, column.id, uncertainty=spread.currentText().strip()
            )
            # "I (mA)" in the name's field means what it does in a file.
            split = split_heading(name.text()) if name.isModified() else (name.text(), "")
            both = split if split[1] and not unit.isModified() else (name.text(), unit.text())
            return edits.rename_column(document, column.id, *both)

        form.edit("Edit column", edit, partial(column_preview, column.id))

    def calculate(self, column: Column | None = None) -> None:
        model, index = self._model, self._selection.index
        hint = "For example (t/10)^2, ln(k), 1/T, sin(theta), or mean(t1, t2, t3) for repeats."
        form = Form(self._window, model, "Calculated column", hint)
        name = form.text("&Name", column.name if column else "", "such as T^2")
        text = form.add(
            "&Formula",
            FormulaField(column.formula if column else "", "", lambda: model.document.names),
        )
        unit = form.text("&Unit", column.unit if column else "", "follows from the formula")
        spread = form.text(
            "Un&certainty", column.uncertainty if column else "", "follows from the formula"
        )
        places = {
            "auto": "In place of the column it comes from",
            "y": "As y",
            "x": "As x",
            "": "No",
        }
        place = form.choice("&Plot it", places, "" if column else "auto")
        form.button("Constants…", partial(self.constants, form))
        column_id = column.id if column else max(c.id for c in model.document.columns) + 1

        def edit(document: Document) -> Document:
            called, _, written = (part.strip() for part in name.text().partition("="))
            written = text.text().strip().lstrip("= ") or written
            if not written:
                raise Problem(
                    f"The columns are: {', '.join(map(formula.spell, document.names[:20]))}."
                )
            if not column:
                document = edits.insert_column(document, len(document.columns), "\0")
            document = edits.change_column(
                document, column_id, formula=written, uncertainty=spread.text().strip()
            )
            document = edits.rename_column(
                document, column_id, with_raised_digits(called or written), unit.text()
            )
            document = with_physical(document, written)
            return series_edits.plot_column(document, index, column_id, place.currentData())

        def preview(document: Document) -> str:
            return column_preview(column_id, document) + describe_physical(document, model.document)

        if form.edit("Calculated column", edit, preview) and not column:
            self.added.emit()

    def constants(self, parent: QWidget | None = None) -> None:
        hint = (
            "One on each line. A constant's uncertainty is "
            "common to all rows, and counts in results."
        )
        form = Form(parent or self._window, self._model, "Constants", hint)
        lines = QPlainTextEdit(
            tabChangesFocus=True, placeholderText="d = 0.32 ± 0.01 mm   (or +- for ±)"
        )
        lines.setPlainText(
            "".join(f"{c.name} = {c.text}\n" for c in self._model.document.constants)
        )
        lines.moveCursor(lines.textCursor().MoveOperation.End)
        form.add("C&onstants", lines)
        physical = {name: f"{name}, {words}" for name, (words, _) in PHYSICAL.items()}
        picker = form.choice("&Add", {"": "A physical constant…"} | physical, "")

        def pick() -> None:
            if name := picker.currentData():
                added = f"{name} = {parse_constant(name).text}\n"
                lines.setPlainText(f"{lines.toPlainText().strip()}\n{added}".lstrip())
                picker.setCurrentIndex(0)

        def edit(document: Document) -> Document:
            typed = [line for line in lines.toPlainText().splitlines() if line.strip()]
            old = {(constant.name, constant.text): constant for constant in document.constants}
            new = map(parse_constant, typed)
            return set_constants(document, [old.get((c.name, c.text), c) for c in new])

        picker.activated.connect(pick)
        form.edit("Constants", edit)
