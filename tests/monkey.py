"""Random things that a student might do to the real window, from a seed."""

import random
import re

from PySide6.QtCore import QEvent, QPoint, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)
from shiboken6 import isValid

from slopewise.document.edits.starters import without_readings
from slopewise.document.model.checks import check_document
from slopewise.document.model.runs import Group
from slopewise.document.model.table import MeansOf
from slopewise.files.project.codec import decode_project
from slopewise.structs import replace
from support import project_bytes

CELLS = [
    "0",
    "-3",
    "1,5",
    "12,000",
    "1e-19",
    "1.7e9",
    "9e99",
    "abc",
    "2 kHz",
    "5 ± 0.2",
    "12:30:00",
    "01/02/2024",
    "=1+1",
    "<b>$x$",
    "温度",
    "12%",
]
FIELDS = [
    "",
    "",
    "",
    "1",
    "0.1",
    "3%",
    "√N",
    "x",
    "y",
    "1/x",
    "ln(y)",
    "sin(x)",
    "x*y",
    "mean(x, y)",
    "°C",
    "m",
    "r = 1/slope",
    "q = intercept/slope",
    "a*x^b",
    "a*x + b",
    "9^9^9",
    "1; 2",
    "-1",
    "d = 2 ± 0.1",
    "{\\$",
    "derivative(y, x)",
    "y - first(y)",
    "a = area(y, x)",
    "x_at(y)",
    "y - slope*x",
    "mean(y where x > 1)",
]
PASTES = [
    "1\t2\n2\t4.1\n3\t5.8\n4\t8.3\n",
    "a;b;u(b)\n1,5;2;0,1\n2,5;4;0,1\n4;9;0,2\n",
    "g,x,y\na,1,2\na,1,2.2\na,2,3.9\nb,1,3\nb,2,6.1\nb,2,5.8\nb,3,9\n",
    "t,y1,y2,y3\n0,0,1,0\n1,1.1,3,3\n2,1.9,5.2,6.5\n3,3.2,7,\n",
    "c,A\n0,0.01\n1,0.2\n2,0.41\n3,0.58\n,0.3\n,0.9\n",
    "4\n6\n3\n5\n5\n2\n7\n4\n4\n",
    "7",
    "\n\n",
    '"',
]
KEYS = [
    "Up",
    "Down",
    "Left",
    "Right",
    "Return",
    "Tab",
    "Del",
    "Shift+Down",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
]
RARE = ("New", "Open", "Export", "Copy image", "Guide", "About", "Add a table", "Duplicate", "Save")


class Monkey:
    def __init__(self, lab, seed):
        self.lab, self.random = lab, random.Random(seed)
        lab.otherwise = self.answer
        self.commands = [name for name in lab.commands if name != "Quit"]

    def act(self):
        lab, pick = self.lab, self.random.choice
        pick(
            [
                self.type,
                self.type,
                self.key,
                self.command,
                self.command,
                self.mouse,
                self.other,
                self.link,
                self.starter if self.random.random() < 0.1 else self.type,
            ]
        )()
        if popup := QApplication.activePopupWidget():
            for _ in range(self.random.randint(1, 6)):
                QTest.keyClick(popup, Qt.Key.Key_Down)
            QTest.keyClick(popup, Qt.Key.Key_Return)
        for dialog in QApplication.topLevelWidgets():
            if dialog is not lab.window and dialog.isVisible():
                dialog.close()
        lab.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        lab.asked.clear()
        check_document(lab.model.document)
        assert lab.model.analysis.document is lab.model.document
        assert "nan" not in lab.result.lower().split()

    def check_project(self):
        def settled(grouping):
            """That a label is half retyped is not saved."""
            groups = tuple(Group(g.id, g.key, g.label, g.is_present) for g in grouping.groups)
            return replace(grouping, groups=groups)

        expected = self.lab.model.document
        for table in expected.tables:
            origin = table.origin
            if isinstance(origin, MeansOf):
                origin = replace(origin, sets=settled(origin.sets))
            split = table.split and settled(table.split)
            expected = expected.with_table(replace(table, origin=origin, split=split))
        assert decode_project(project_bytes(self.lab.model.document)) == expected

    def type(self):
        self.lab.table.setFocus()
        plain = f"{self.random.gauss(5, 3):.2f}"
        text = self.random.choice(CELLS) if self.random.random() < 0.15 else plain
        self.lab.type(text + self.random.choice("\t\t\n"))

    def key(self):
        self.random.choice([self.lab.table, self.lab.table, self.lab.plot]).setFocus()
        self.lab.key(self.random.choice(KEYS))

    def command(self):
        name = self.random.choice(self.commands)
        action = self.lab.commands[name]
        opens_example = "&" not in action.text()
        if not (name.startswith(RARE) or opens_example) or self.random.random() < 0.15:
            action.trigger()

    def mouse(self):
        view = self.random.choice(
            [self.lab.plot, self.lab.table, self.lab.table.headings]
        ).viewport()
        start, end = (
            QPoint(self.random.randrange(view.width()), self.random.randrange(view.height()))
            for _ in "ab"
        )
        modifier = self.random.choice(
            [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier]
        )
        if self.random.random() < 0.2:
            QTest.mouseDClick(view, Qt.MouseButton.LeftButton, pos=start)
        else:
            self.lab.drag(view, start, self.random.choice([start, end]), modifier)
        if self.lab.window.heading.editor.hasFocus():
            self.lab.type(self.random.choice(FIELDS) + self.random.choice(["", "\t", "\n"]))

    def link(self):
        view = self.lab.window.result
        if links := re.findall(r'href="(link:\d+)"', view.toHtml()):
            view.anchorClicked.emit(QUrl(self.random.choice(links)))

    def starter(self):
        """Carry on in this lab with no readings. The old ones may be opened into it."""
        document, folder = self.lab.model.document, self.lab.folder
        (folder / "a.slopewise").write_bytes(project_bytes(document))
        (folder / "a.csv").write_text(self.random.choice(PASTES), "utf-8")
        (path := folder / "starter.slopewise").write_bytes(
            project_bytes(without_readings(document))
        )
        self.lab.window.open(path)
        self.lab.settle()
        if self.random.random() < 0.7:
            self.lab.commands["Fill in the readings from a file"].trigger()

    def other(self):
        pane = self.lab.window.pane
        combo = self.random.choice(
            [
                pane.x_choice,
                pane.y_choice,
                pane.model_choice,
                pane.series_choice,
                pane.table_choice,
                None,
            ]
        )
        if combo is None:
            QApplication.clipboard().setText(self.random.choice(PASTES))
            self.lab.commands["Paste"].trigger()
            return
        index = self.random.choice([0, self.random.randrange(combo.count())])
        if combo.itemText(index):
            combo.setCurrentIndex(index)
            combo.activated.emit(index)

    def answer(self, dialog):
        pick = self.random.choice
        if isinstance(dialog, QMessageBox):
            pick(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog):
            path = self.lab.folder / pick(["a.csv", "a.slopewise", "a.svg", "a.pdf", "a.docx"])
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept() if saving or path.exists() else dialog.reject()
        else:
            for field in dialog.findChildren(QWidget):
                if isValid(field) and field.isVisible() and self.random.random() < 0.6:
                    self.fill(field)
            ok = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok)
            ok.click() if ok.isEnabled() else dialog.reject()

    def fill(self, field):
        text = self.random.choice(FIELDS + self.lab.window.selection.variables.names)
        if isinstance(field, QLineEdit):
            field.setText(text)
        elif isinstance(field, QPlainTextEdit):
            field.setPlainText(text)
        elif isinstance(field, QComboBox):
            field.setCurrentIndex(self.random.randrange(max(1, field.count())))
            field.setEditText(text)
        elif isinstance(field, QCheckBox):
            field.click()
