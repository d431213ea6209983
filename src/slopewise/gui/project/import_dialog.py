"""The preview in which the student changes how a file is read."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QPlainTextEdit,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from slopewise.document.cells.headings import join_heading
from slopewise.document.checks import MOST_ROWS
from slopewise.document.document import Table
from slopewise.errors import Problem
from slopewise.files.reading.read_grid import ReadOptions
from slopewise.files.reading.reader import first_lines, open_file
from slopewise.files.reading.separator import SEPARATORS
from slopewise.gui.state.worker import with_progress
from slopewise.gui.widgets.widgets import combo, named, plain_label, run
from slopewise.presentation.wording.rounding import counted

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16-le": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac-roman": "Western (old Mac)",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}
_CHOICES = {
    "separator": ("&Separator", SEPARATORS),
    "decimal": ("&Decimal mark", {"point": "Point (1.5)", "comma": "Comma (1,5)"}),
    "dates": ("D&ates", {"dmy": "Day first", "mdy": "Month first"}),
    "encoding": ("&Encoding", _ENCODINGS),
    "sheet": ("S&heet", {}),
}
_LINES = {"header_line": "&Names in line", "first_line": "&First line", "last_line": "&Last line"}


def choose_options(parent: QWidget, path: Path, options: ReadOptions) -> ReadOptions | None:
    dialog = ImportDialog(parent, path, options)
    return dialog.options() if run(dialog) else None


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, path: Path, options: ReadOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"How to read {path.name}")
        self.resize(980, 560)
        self._path = path
        self._form = QFormLayout()
        self.choices: dict[str, QComboBox] = {}
        self.lines: dict[str, QSpinBox] = {}
        for name, (label, choices) in _CHOICES.items():
            value = getattr(options, name)
            listed = (
                {"": "Automatic"} | choices | ({value: value} if name == "sheet" and value else {})
            )
            self.choices[name] = choice = combo(listed, value)
            choice.activated.connect(self._preview)
            self._form.addRow(label, choice)
        for name, label in _LINES.items():
            self.lines[name] = line = QSpinBox()
            line.setKeyboardTracking(False)
            line.setSpecialValueText("Automatic")
            line.setRange(-1 if name == "header_line" else 0, MOST_ROWS)
            line.setValue(
                line.minimum() if getattr(options, name) is None else getattr(options, name)
            )
            line.valueChanged.connect(self._preview)
            self._form.addRow(label, line)
        self.lines["header_line"].setToolTip("0 if the columns have no names")
        self.raw = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The file")
        self.raw.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.raw.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.table = named(QTableWidget(), "The table as read")
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.message = plain_label()
        standard = QDialogButtonBox.StandardButton
        self._buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        layout = QGridLayout(self)
        layout.addLayout(self._form, 1, 0)
        for column, (title, view) in enumerate(
            (("The file", self.raw), ("As read", self.table)), 1
        ):
            layout.addWidget(QLabel(title), 0, column)
            layout.addWidget(view, 1, column)
            layout.setColumnStretch(column, 1)
        layout.addWidget(self.message, 2, 0, 1, 3)
        layout.addWidget(self._buttons, 3, 0, 1, 3)
        self._preview()

    def options(self) -> ReadOptions:
        chosen: dict[str, Any] = {name: box.currentData() for name, box in self.choices.items()}
        for name, line in self.lines.items():
            chosen[name] = None if line.value() == line.minimum() else line.value()
        return ReadOptions(**chosen)

    def _preview(self) -> None:
        self.table.clear()
        self.table.setRowCount(0)
        try:
            self._show_file()
            work = partial(open_file, self._path, self.options())
            opened = with_progress(self, "Reading…", work)
            self._show_table(opened.document.tables[0])
            count = opened.document.tables[0].row_count
            message, fine = " ".join([f"{counted(count, 'row')}.", *opened.notes]), True
        except Problem as problem:
            message, fine = str(problem), False
        self.message.setText(message[:500])
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(fine)

    def _show_file(self) -> None:
        lines, sheets = first_lines(self._path, self.options())
        self.raw.setPlainText("\n".join(f"{i:>3}  {line}" for i, line in enumerate(lines, 1)))
        choice = self.choices["sheet"]
        if choice.count() <= len(sheets):
            current = choice.currentData() or sheets[0]
            choice.clear()
            choice.addItem("Automatic", "")
            for sheet in sheets:
                choice.addItem(sheet, sheet)
            choice.setCurrentIndex(choice.findData(current))
        for name in ("sheet", "separator", "encoding"):
            self._form.setRowVisible(self.choices[name], bool(sheets) == (name == "sheet"))

    def _show_table(self, table: Table) -> None:
        columns = table.columns[:40]
        self.table.setColumnCount(len(columns))
        self.table.setRowCount(min(table.row_count, 100))
        self.table.setHorizontalHeaderLabels([join_heading(c.name, c.values.unit) for c in columns])
        for position, column in enumerate(columns):
            for row, number in enumerate(column.values.numbers[:100].tolist()):
                text = f"{number:.15g}" if number == number else column.cells.text[row]
                self.table.setItem(row, position, QTableWidgetItem(text))
        self.table.resizeColumnsToContents()
