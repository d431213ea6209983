"""The forms for a column, measured or calculated, and for constants."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from slopewise.document.cells.headings import split_bracketed_unit, split_heading
from slopewise.document.edits import columns
from slopewise.document.edits.constants import add_physical, set_constants
from slopewise.document.edits.graphs import plot_column
from slopewise.document.model.column import Column, Digits, Formula
from slopewise.document.model.constants import PHYSICAL, parse_constant
from slopewise.document.model.document import Document
from slopewise.document.names.namespace import ProjectNames
from slopewise.document.suggest.ready_made import Placing, columns_for
from slopewise.document.suggest.runs import table_for_formula
from slopewise.errors import Unfinished
from slopewise.gui.forms.form import Form
from slopewise.gui.forms.formula_field import FormulaField
from slopewise.gui.state.workspace import Workspace
from slopewise.maths.formulas import formula
from slopewise.maths.units.spelling import with_raised_digits
from slopewise.presentation.wording.column_preview import column_preview
from slopewise.presentation.wording.quantities import describe_physical
from slopewise.presentation.wording.rounding import counted

_PLACES: dict[Placing, str] = {
    "auto": "In place of the column it comes from",
    "y": "As y",
    "x": "As x",
    "new graph": "As y, on a new graph",
    "curve": "As a given curve, on this graph",
    "nowhere": "No",
}
_UNCERTAINTY = (
    "An uncertainty can be an amount (0.2), a percentage (3%), "
    "√N for counts, another column, or a formula."
)


class ColumnForms:
    def __init__(self, space: Workspace) -> None:
        self._window, self._model, self._selection = space.window, space.model, space.selection

    def edit(self, column: Column) -> None:
        if column.formula:
            self.calculate(column)
            return
        form = Form(self._window, self._model, "Column", _UNCERTAINTY)
        name = form.text("&Name", column.name)
        unit = form.text("&Unit", column.unit, "such as m/s^2")
        name.selectAll()
        form.rows.setRowVisible(unit, column.is_entered)
        others = [formula.spell(c.name) for c in self._selection.table.columns if c.id != column.id]
        spread = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        spread.addItems(["", "√N", *others])
        spread.setCompleter(None)  # type: ignore[arg-type]
        spread.setCurrentText(column.uncertainty)
        form.add("Un&certainty", spread)
        digits = _digits_field(form, column)

        def edit(document: Document) -> Document:
            document = columns.set_uncertainty(document, column.id, spread.currentText().strip())
            document = columns.set_digits(document, column.id, digits())
            # "I (mA)" in the name's field means what it does in a file.
            split = split_heading(name.text()) if name.isModified() else (name.text(), "")
            both = split if split[1] and not unit.isModified() else (name.text(), unit.text())
            return columns.rename_column(document, column.id, *both)

        form.edit("Edit column", edit, partial(column_preview, column.id, self._model.latest))

    def calculate(self, column: Column | None = None, placing: Placing = "auto") -> bool:
        """Open the form to change this calculated column or add one. Return whether it was done."""
        model, table, series = self._model, self._selection.table, self._selection.series
        old = column or Column(model.document.next_id, "", "", Formula(""))
        hint = "For example (t/10)^2, ln(k), 1/T, sin(theta), or mean(t1, t2, t3) for repeats."
        if placing == "curve":
            hint = "Write the curve in terms of the column that is plotted as x. It is not fitted."
        if not column and model.document.table(series.table).column_sets:
            hint += f" {model.document.column(series.y).name} stands for each run's own."
        form = Form(self._window, model, "Calculated column", hint)
        is_of_the_series = not column and table.id in model.document.tables_read_by(series)
        fit_id = series.id if old.fit_used is None else old.fit_used

        def names() -> list[str]:
            project = ProjectNames(model.document)
            in_reach = [table.id, series.table] if is_of_the_series else [table.id]
            each = (project.for_table(model.document.table(i), fit_id).offered for i in in_reach)
            return list(dict.fromkeys(name for offered in each for name in offered))

        name = form.text("&Name", old.name, "such as T^2")
        text = form.add("&Formula", FormulaField(old.formula, "", names))
        unit = form.text("&Unit", old.unit, "follows from the formula")
        spread = form.text("Un&certainty", old.uncertainty, "follows from the formula")
        place = form.choice("&Plot it", _PLACES, "nowhere" if column else placing)
        if is_of_the_series:
            recipes = columns_for(model.document, series)
            ready = form.choice(
                "&Or pick", {"": "A ready-made column…"} | {w: w for w in recipes}, ""
            )

            def pick() -> None:
                if recipe := recipes.get(ready.currentData()):
                    name.setText(name.text() if name.isModified() else recipe.name)
                    text.setText(recipe.formula)
                    place.setCurrentIndex(place.findData(recipe.place))

            ready.activated.connect(pick)
        digits = _digits_field(form, old)
        form.add("Func&tions", text.function_list())
        form.button("Constants…", partial(self.constants, form))

        def edit(document: Document) -> Document:
            called, _, written = (part.strip() for part in name.text().partition("="))
            written = text.text().strip().lstrip("= ") or written
            if not written:
                raise Unfinished(f"You can use: {', '.join(map(formula.spell, names()[:20]))}.")
            called, own_unit = split_bracketed_unit(called)
            called = with_raised_digits(called or written)
            own_unit = own_unit or unit.text()
            if column:
                document = columns.set_formula(document, old.id, written, fit_id)
                document = columns.rename_column(document, old.id, called, own_unit)
            else:
                table_id = table_for_formula(document, table.id, series, written)
                document = columns.add_calculated(
                    document, table_id, called, written, own_unit, fit_id
                )
            document = columns.set_uncertainty(document, old.id, spread.text().strip())
            document = columns.set_digits(document, old.id, digits())
            known = ProjectNames(document).for_table(document.table_of(old.id), fit_id).names
            document = add_physical(document, written, known)
            return plot_column(document, series.id, old.id, place.currentData())

        def preview(document: Document) -> str:
            return column_preview(old.id, model.latest, document) + describe_physical(
                document, model.document
            )

        is_done = form.edit("Calculated column", edit, preview)
        if is_done:
            self._selection.select_table(model.document.table_of(old.id).id)
        return is_done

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
            return set_constants(document, map(parse_constant, typed))

        picker.activated.connect(pick)
        form.edit("Constants", edit)


def _digits_field(form: Form, column: Column) -> Callable[[], Digits | None]:
    choices: dict[Digits | None, str] = {None: "As typed" if column.is_entered else "Automatic"}
    choices |= {Digits(count): counted(count, "decimal place") for count in range(9)}
    choices |= {
        Digits(count, "figures"): counted(count, "significant figure") for count in range(1, 9)
    }
    choices.setdefault(column.digits, "As it is")
    listed = list(choices)
    field = form.choice("&Shown to", dict(enumerate(choices.values())), listed.index(column.digits))
    return lambda: listed[field.currentIndex()]
