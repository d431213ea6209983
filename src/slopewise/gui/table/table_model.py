"""The document as Qt's table model, with empty rows below it."""

import math
from collections import Counter
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont

from slopewise.analysis.columns.variable import Variable
from slopewise.document.cells.times import is_notation
from slopewise.document.model.column import FitValue, Statistic
from slopewise.document.model.document import Document
from slopewise.document.model.left_out import rows_left_out
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Series
from slopewise.document.model.table import Table
from slopewise.document.names.needs import columns_behind
from slopewise.document.suggest.starters import is_starter
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.selection import Selection
from slopewise.gui.widgets.widgets import tip
from slopewise.maths.units.spelling import with_raised_digits
from slopewise.presentation.wording.cell_text import cell_text
from slopewise.presentation.wording.data_table import heading_text, shown_name

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_DISPLAY, _EDIT, _TIP = _Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole
_BACKGROUND, _ALIGNMENT = _Role.BackgroundRole, _Role.TextAlignmentRole
_DESCRIPTION, _FONT = _Role.AccessibleDescriptionRole, _Role.FontRole
_ANSWERED = {int(role) for role in (_DISPLAY, _EDIT, _TIP, _BACKGROUND, _DESCRIPTION, _FONT)}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_STATISTICS = {"mean": "mean", "mean and sd": "mean ± s.d."}
_MARKED, _CALCULATED = QColor(213, 94, 0, 70), QColor(128, 128, 128, 28)


class HeadingText(NamedTuple):
    name: str
    unit: str
    rule: str
    """Its uncertainty, or else where its values come from."""
    is_entered: bool


class TableModel(QAbstractTableModel):
    typed = Signal(int, int, str)
    """Emitted with the row, the id of the column and the text, when a cell has been typed."""
    lengthened = Signal(int, str)
    """Emitted with a column's position and a text, when it shows a longer text than before."""

    def __init__(self, model: FitModel, selection: Selection) -> None:
        super().__init__(model)
        self._model, self._selection = model, selection
        self._rows, self._columns = 1, 2
        self._headings: list[HeadingText] = []
        self._variables: list[Variable] = []
        self._count = 0
        self._least_rows = 1
        self._longest: dict[int, int] = {}
        self._left_out: list[Rows] = []
        """For each column."""
        self._needed: set[int] = set()
        self._struck = QFont()
        self._struck.setStrikeOut(True)
        model.documentChanged.connect(self._follow)
        model.fitChanged.connect(self._follow_fits)
        selection.seriesChanged.connect(self._follow)
        selection.tableChanged.connect(self._follow)
        self._follow()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self._columns

    def fill_to(self, rows: int) -> None:
        """Show at least this many rows, adding empty ones to reach the bottom of the view."""
        self._least_rows = rows
        self._resize(self._rows_wanted, self._columns)

    def forget_lengths(self) -> None:
        self._longest.clear()

    @property
    def is_empty(self) -> bool:
        return not self._count

    def heading(self, position: int) -> HeadingText:
        return self._headings[position]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FIXED if index.column() in self._calculated else _EDITABLE

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in _ANSWERED:
            return _RIGHT if role == _ALIGNMENT else None
        row, position = index.row(), index.column()
        if row >= self._count or position >= len(self._variables):
            return None
        variable = self._variables[position]
        if role == _FONT:
            return self._struck if row in self._left_out[position] else None
        if role == _EDIT and variable.column.is_entered:
            return variable.column.cells.text_at(row)
        if role in (_DISPLAY, _EDIT):
            text = cell_text(variable, row, self._model.document.conventions)
            if len(text) > self._longest.get(position, 6):
                self._longest[position] = len(text)
                self.lengthened.emit(position, text)
            return text
        reason = self._reason(variable, row)
        if role == _BACKGROUND:
            return _MARKED if reason else _CALCULATED if not variable.column.is_entered else None
        if not reason and row in self._left_out[position]:
            reason = "You left this row out of the fit."
        return (tip(reason) if role == _TIP else reason) if reason else None

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        self.typed.emit(index.row(), self._variables[index.column()].column.id, str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1) if role == _DISPLAY else None
        if role not in (_DISPLAY, _TIP) or section >= len(self._headings):
            return None
        variable, conventions = self._variables[section], self._model.document.conventions
        said = f"{heading_text(variable, conventions)}\n{self._headings[section].rule}".strip()
        advice = variable.problem or "Double-click its name, or click its unit or ±, to change it."
        return tip(f"{said}\n{advice}") if role else said

    def _reason(self, variable: Variable, row: int) -> str:
        """Why a cell is left out. In a column that no fit needs, text is just text."""
        column = variable.column
        if not math.isnan(variable.numbers[row]):
            beyond = variable.extrapolated is not None and variable.extrapolated[row]
            return "Outside the range of the standards, so it is extrapolated." if beyond else ""
        if variable.is_broken:
            waits = variable.column.fit_used is not None and is_starter(self._model.document)
            return "" if waits else str(variable.problem)
        if column.is_calculated:
            return "The formula is undefined for this row." if variable.undefined[row] else ""
        if column.id not in self._needed or not column.cells.text_at(row):
            return ""
        naming = "" if row else " To name the column, double-click its heading."
        return f"{column.why_unread(row)} The row is left out of the fit.{naming}"

    def _heading(self, variable: Variable) -> HeadingText:
        column = variable.column
        rule = (column.uncertainty or self._rule_of_all_runs(column.id)).lstrip("± ")
        if column.formula:
            rule = f"= {column.formula}"
        elif isinstance(column.content, FitValue):
            rule = "from the fits"
        elif isinstance(column.content, Statistic) and column.content.kind in _STATISTICS:
            rule = _STATISTICS[column.content.kind]
        elif rule:
            rule = f"± {rule}"
        name = shown_name(variable, brackets=self._model.document.conventions.labels == "brackets")
        unit = with_raised_digits(variable.unit)
        if is_notation(column.unit) and column.unit != variable.unit:
            unit = f"{column.unit} → {unit}"
        return HeadingText(name, unit, rule, column.is_entered)

    def _rule_of_all_runs(self, column_id: int) -> str:
        """The uncertainty that a run's column takes from its table of runs, if it has none."""
        for runs in self._model.document.tables_of_runs_in(self._selection.table.id):
            for shared in runs.columns:
                if any(run.sources.get(shared.id) == column_id for run in runs.column_sets):
                    return shared.uncertainty
        return ""

    @property
    def _rows_wanted(self) -> int:
        if self._selection.table.is_derived:
            return max(1, self._count)
        return max(self._count + 1, self._least_rows)

    def _follow_fits(self) -> None:
        """Columns that use a fit change once it is made."""
        if self._variables != list(self._selection.variables):
            self._follow()

    def _follow(self) -> None:
        """Grow or shrink at the ends. A reset would lose the cursor and the scroll position."""
        document = self._model.document
        table = self._selection.table
        series = self._selection.series
        was_count = self._count
        before, was_left_out, was_needed = self._variables, self._left_out, self._needed
        self._variables = list(variables := self._selection.variables)
        self._calculated = {i for i, column in enumerate(table.columns) if not column.is_entered}
        plotted = (variables[i] for one in document.series_from(table.id) for i in one.columns)
        found = (variable for variable in self._variables if variable.scatters)
        self._needed = {column.id for variable in (*plotted, *found) for column in variable.inputs}
        for runs in document.tables_of_runs_in(table.id):
            shared = set().union(
                *(columns_behind(document, s) for s in document.series_from(runs.id))
            )
            self._needed.update(
                own for run in runs.column_sets for i, own in run.columns if i in shared
            )
        self._count, self._left_out = table.row_count, _left_out(document, table, series)
        columns = len(table.columns)
        was_headings, self._headings = self._headings, list(map(self._heading, self._variables))
        self._resize(self._rows_wanted, columns)  # to which the view may answer with another size
        if self._headings != was_headings:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)
        alike = (
            was_needed == self._needed
            and was_left_out == self._left_out
            and was_count == self._count
            and not any(variable.column.digits for variable in (*before, *self._variables))
        )
        cells = _changed_cells(before, self._variables) if alike else None
        if cells is None:
            self.dataChanged.emit(self.index(0, 0), self.index(self._rows - 1, columns - 1))
        for cell in cells or ():
            self.dataChanged.emit(self.index(*cell), self.index(*cell))

    def _resize(self, rows: int, columns: int) -> None:
        """Columns first, since the view measures them as soon as rows arrive."""
        if columns > self._columns:
            self.beginInsertColumns(_ROOT, self._columns, columns - 1)
            self._columns = columns
            self.endInsertColumns()
        elif columns < self._columns:
            self.beginRemoveColumns(_ROOT, columns, self._columns - 1)
            self._columns = columns
            self.endRemoveColumns()
        if rows > self._rows:
            self.beginInsertRows(_ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(_ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()


def _left_out(document: Document, table: Table, series: Series) -> list[Rows]:
    """The rows to strike out in each column. A run's are struck out in its own columns only."""
    if series.table == table.id:
        return [rows_left_out(document, series)] * len(table.columns)
    runs = [run for run in document.table(series.table).column_sets if run.table == table.id]
    uses = Counter(own for run in runs for own in run.sources.values())
    by_column = {
        own: rows_left_out(document, series, run.id)
        for run in runs
        for own in run.sources.values()
        if uses[own] == 1
    }
    return [by_column.get(column.id, Rows()) for column in table.columns]


def _changed_cells(before: list[Variable], after: list[Variable]) -> list[tuple[int, int]] | None:
    """None if they may be many. Repainting them all can cost more than the rest of an edit."""
    if len(before) != len(after):
        return None
    cells = []
    for position, (old, new) in enumerate(zip(before, after, strict=True)):
        if old is new:
            continue
        if (
            new.column.is_calculated
            or old.column.is_calculated
            or not (old.column.cells.is_plain and new.column.cells.is_plain)
        ):
            return None
        rows = old.column.cells.rows_unlike(new.column.cells)
        if len(rows) != 1 or old.column.id != new.column.id:
            return None
        cells.append((int(rows[0]), position))
    return cells
