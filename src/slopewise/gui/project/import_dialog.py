"""The preview in which the student chooses tables, and changes how a file is read."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from slopewise.document.cells.headings import join_heading
from slopewise.document.model.checks import MOST_ROWS
from slopewise.document.model.table import Table
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.progress import Progress
from slopewise.files.reading.area import Box
from slopewise.files.reading.delimited import ENCODINGS
from slopewise.files.reading.grid import AROUND_THE_TABLE
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import open_source, read_source
from slopewise.files.reading.separator import SEPARATORS
from slopewise.files.reading.source import DataFile, Listed
from slopewise.gui.project.sheet_view import SheetView
from slopewise.gui.state.worker import with_progress
from slopewise.gui.widgets.widgets import combo, named, plain_label, run
from slopewise.presentation.wording.rounding import counted
from slopewise.structs import replace

_CHOICES = {
    "separator": ("&Separator", SEPARATORS),
    "decimal": ("&Decimal mark", {"point": "Point (1.5)", "comma": "Comma (1,5)"}),
    "dates": ("D&ates", {"dmy": "Day first", "mdy": "Month first"}),
    "encoding": ("&Encoding", ENCODINGS),
}
_LINES = {"header_line": "&Names in line", "first_line": "&First line", "last_line": "&Last line"}
_HINT = "Click a table, or drag across any range. Tick several tables to get a tab for each."


def choose_options(parent: QWidget, path: Path, options: ReadOptions) -> ReadOptions | None:
    """Show a file's preview, and return how the student chose to read it, or None if cancelled."""
    dialog = ImportDialog(parent, path, options)
    return dialog.options() if run(dialog) else None


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, path: Path, options: ReadOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"How to read {disk.shown(path.name)}")
        self.resize(1180, 640)
        self._path = path
        self._source: DataFile | None = None
        self._listed: list[Listed] = []
        self._chosen: list[Listed] = []
        self._picked = ReadOptions(sheet=options.sheet, tables=options.tables, cells=options.cells)
        """The part of the options that says which tables, or which range, to read."""
        self._form = QFormLayout()
        self.choices: dict[str, QComboBox] = {}
        self.lines: dict[str, QSpinBox] = {}
        self.tables = named(QListWidget(), "Tables")
        self.sheets = named(QComboBox(), "Sheet")
        self.sheet = SheetView()
        self.table = named(QTableWidget(), "The table as read")
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.message = plain_label()
        standard = QDialogButtonBox.StandardButton
        self._buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self._add_fields(options)
        self._lay_out()
        self.tables.itemChanged.connect(self._take_ticks)
        self.tables.currentRowChanged.connect(self._look_at)
        self.sheets.activated.connect(self._take_sheet)
        self.sheet.cellClicked.connect(self._take_table_at)
        self.sheet.rangeChosen.connect(self._take_range)
        self._read()
        for row, table in enumerate(self._listed):
            if any(table.region is one.region for one in self._chosen[:1]):
                self.tables.setCurrentRow(row)

    def showEvent(self, event: QShowEvent) -> None:
        """Scroll to the current table, since only now does the sheet have its size."""
        super().showEvent(event)
        self._look_at(self.tables.currentRow())

    def options(self) -> ReadOptions:
        chosen: dict[str, Any] = {name: box.currentData() for name, box in self.choices.items()}
        for name, line in self.lines.items():
            chosen[name] = None if line.value() == line.minimum() else line.value()
        return replace(self._picked, **chosen)

    def _add_fields(self, options: ReadOptions) -> None:
        for name, (label, choices) in _CHOICES.items():
            self.choices[name] = choice = combo({"": "Automatic"} | choices, getattr(options, name))
            choice.activated.connect(
                self._read_afresh if name in ("separator", "encoding") else self._preview
            )
            self._form.addRow(label, choice)
        for name, label in _LINES.items():
            self.lines[name] = line = QSpinBox()
            line.setKeyboardTracking(False)
            line.setSpecialValueText("Automatic")
            line.setRange(-1 if name == "header_line" else 0, MOST_ROWS + AROUND_THE_TABLE)
            value = getattr(options, name)
            line.setValue(line.minimum() if value is None else value)
            line.valueChanged.connect(self._take_sheet)
            self._form.addRow(label, line)
        self.lines["header_line"].setToolTip("0 if the columns have no names")

    def _lay_out(self) -> None:
        left, layout = QVBoxLayout(), QGridLayout(self)
        left.addWidget(self.tables, 1)
        left.addLayout(self._form)
        self.tables.setFixedWidth(290)
        self.tables.setWordWrap(True)
        self.tables.setSpacing(2)
        top = QHBoxLayout()
        top.addWidget(self.sheets)
        top.addWidget(plain_label(_HINT), 1)
        layout.addWidget(QLabel("Tables"), 0, 0)
        layout.addLayout(left, 1, 0, 3, 1)
        layout.addLayout(top, 0, 1)
        layout.addWidget(self.sheet, 1, 1)
        layout.addWidget(QLabel("As read"), 2, 1)
        layout.addWidget(self.table, 3, 1)
        layout.addWidget(self.message, 4, 0, 1, 2)
        layout.addWidget(self._buttons, 5, 0, 1, 2)
        layout.setRowStretch(1, 5)
        layout.setRowStretch(3, 2)
        self.table.setMinimumHeight(60)

    def _read_afresh(self) -> None:
        """Read the file again and forget what was picked, since its tables may now be others."""
        self._picked = ReadOptions()
        self._read()

    def _read(self) -> None:
        def work(progress: Progress) -> tuple[DataFile, list[Listed]]:
            source = open_source(self._path, options, progress)
            return source, source.tables()

        options = replace(self.options(), sheet="", cells=None)
        self._source, self._listed = None, []
        try:
            self._source, self._listed = with_progress(self, "Reading…", work)
        except Problem as problem:
            self._say(str(problem), fine=False)
        names = self._source.all_names if self._source else ()
        with QSignalBlocker(self.tables):
            self.tables.clear()
            for table in self._listed:
                self.tables.addItem(table.description(with_sheet=len(names) > 1))
        self.sheets.clear()
        self.sheets.addItems(names)
        self.sheets.setVisible(len(names) > 1)
        for name in ("separator", "encoding"):
            self._form.setRowVisible(self.choices[name], not any(names))
        self._preview()

    def _pick(self, picked: ReadOptions) -> None:
        self._picked = picked
        for line in self.lines.values():
            with QSignalBlocker(line):
                line.setValue(line.minimum())
        self._preview()

    def _take_ticks(self) -> None:
        rows = range(self.tables.count())
        ticked = (
            row + 1 for row in rows if self.tables.item(row).checkState() == Qt.CheckState.Checked
        )
        if numbers := tuple(ticked):
            self._pick(ReadOptions(tables=numbers))
        else:
            self._say("Tick a table, or drag across a range.", fine=False)

    def _take_table_at(self, row: int, column: int) -> None:
        for number, table in enumerate(self._listed, 1):
            is_in_view = table.sheet.name == self.sheets.currentText()
            if is_in_view and table.region.box.holds(row, column):
                self._pick(ReadOptions(tables=(number,)))

    def _take_range(self, box: Box) -> None:
        self._pick(ReadOptions(sheet=self.sheets.currentText(), cells=box))

    def _take_sheet(self) -> None:
        self._picked = ReadOptions(sheet=self.sheets.currentText())
        self._preview()

    def _look_at(self, row: int) -> None:
        if row >= 0 and self.isVisible():
            self._show_sheet(self._listed[row].sheet.name)
            self.sheet.go_to(self._listed[row].region.box)

    def _preview(self) -> None:
        self.table.clear()
        self.table.setRowCount(0)
        self._chosen = []
        if not (source := self._source):
            return
        options = self.options()
        try:
            self._chosen = source.chosen(options)
            opened = with_progress(self, "Reading…", lambda _: read_source(source, options))
            self._show_table(opened.document.tables[0])
            count = sum(table.row_count for table in opened.document.tables)
            self._say(" ".join([f"{counted(count, 'row')}.", *opened.notes]), fine=True)
        except Problem as problem:
            self._say(str(problem), fine=False)
        with QSignalBlocker(self.tables):
            for row, table in enumerate(self._listed):
                ticked = any(table.region is one.region for one in self._chosen)
                self.tables.item(row).setCheckState(
                    Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
                )
        in_view = self.sheets.currentText()
        names = [table.sheet.name for table in self._chosen] or [options.sheet or in_view]
        self._show_sheet(in_view if in_view in names else names[0])

    def _say(self, message: str, *, fine: bool) -> None:
        self.message.setText(message[:500])
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(fine)

    def _show_sheet(self, name: str) -> None:
        if self._source and name in self._source.all_names:
            self.sheets.setCurrentText(name)
            sheet = self._source.sheet(name)
            chosen = [
                self._picked.cells or one.region.box for one in self._chosen if one.sheet is sheet
            ]
            self.sheet.show_sheet(sheet.grid, [region.box for region in sheet.regions], chosen)

    def _show_table(self, table: Table) -> None:
        columns = table.columns[:40]
        self.table.setColumnCount(len(columns))
        self.table.setRowCount(min(table.row_count, 100))
        self.table.setHorizontalHeaderLabels([join_heading(c.name, c.values.unit) for c in columns])
        for position, column in enumerate(columns):
            for row, number in enumerate(column.values.numbers[:100].tolist()):
                text = f"{number:.15g}" if number == number else column.cells.text_at(row)
                self.table.setItem(row, position, QTableWidgetItem(text))
        self.table.resizeColumnsToContents()
