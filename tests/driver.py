"""Works the real widgets with key presses and clicks, and counts the actions."""

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLineEdit,
    QMenu,
    QProgressDialog,
    QWidget,
)

from slopewise.gui.window import MainWindow
from slopewise.presentation.wording.notation import characters

LEFT = Qt.MouseButton.LeftButton
NONE = Qt.KeyboardModifier.NoModifier


def label(item):
    return item.text().replace("&", "").rstrip("…")


def _in_menus(actions):
    for action in actions:
        if action.menu():
            yield from _in_menus(action.menu().actions())
        elif action.text():
            yield action


class Driver:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.actions = 0
        self.asked, self.otherwise = [], None
        self._expected, self._seen, self._errors = [], [], []
        self._timer = QTimer(interval=5)
        self._timer.timeout.connect(self._watch)
        self._timer.start()
        self.start()

    def start(self):
        self.window = MainWindow(self.folder / "home")
        self.window.result.is_unfolded = True
        self.window.resize(1366, 740)
        self.window.show()
        self.model, self.table = self.window.model, self.window.table
        self.window.opening.begin()
        self.activate(self.window)
        self.plot = self.window.pane.plot
        self.commands = {a.iconText(): a for a in _in_menus(self.window.menuBar().actions())}

    def stop(self):
        self.window.files.may_discard = lambda: True
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def finish(self):
        self.settle()
        self._timer.stop()
        # Qt's offscreen clipboard would otherwise delete Python's QMimeData after Python has gone.
        QApplication.clipboard().clear()
        self.stop()
        assert not self._expected, "a dialog that was expected never came"

    # Dialogs

    def expect(self, *answers):
        """How to answer the next dialogs: a button's label, a path, or a function of the dialog."""
        self._expected += answers

    def _watch(self):
        dialog = QApplication.activeModalWidget()
        if dialog and dialog not in self._seen and not isinstance(dialog, QProgressDialog):
            self._seen.append(dialog)
            QTimer.singleShot(0, lambda: self._answer(dialog))

    def _answer(self, dialog):
        self.asked.append(
            dialog.text()
            if hasattr(dialog, "text") and not hasattr(dialog, "rows")
            else dialog.windowTitle()
        )
        try:
            answer = self._expected.pop(0) if self._expected else self.otherwise
            assert answer, f"unexpected dialog: {self.asked[-1]}"
            self.activate(dialog)
            if callable(answer):
                answer(dialog)
            elif isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                self.actions += 1
                QTest.keyClick(dialog.findChild(QLineEdit, "fileNameEdit"), Qt.Key.Key_Return)
            else:
                self.press(answer, dialog)
            assert not dialog.isVisible(), f"the dialog stayed open: {self.asked[-1]}"
        except BaseException as error:
            self._errors.append(error)
            dialog.reject()
        finally:
            self._seen.remove(dialog)

    def activate(self, window):
        window.activateWindow()
        QApplication.processEvents()
        assert QApplication.activeWindow() is window

    def settle(self):
        for _ in range(3):
            if job := self.model.pending:
                job.result()
                self.model.collect()
            QApplication.processEvents()
        if self._errors and not QApplication.activeModalWidget():
            raise self._errors.pop(0)
        # With no window manager, nothing hands the focus back when a dialog closes.
        away = QApplication.activeWindow() is not self.window and self.window.isVisible()
        if away and not (self._seen or QApplication.activePopupWidget()):
            self.activate(self.window)

    # Hands

    def type(self, text):
        """Tabs and newlines press Tab and Enter. Each field typed is one action."""
        self.actions += max(1, text.count("\t") + text.count("\n"))
        for character in text:
            target = QApplication.activePopupWidget() or QApplication.focusWidget()
            if character in "\t\n":
                QTest.keyClick(target, Qt.Key.Key_Tab if character == "\t" else Qt.Key.Key_Return)
            elif character.isascii():
                QTest.keyClicks(target, character)
            else:
                QApplication.sendEvent(target, QKeyEvent(QEvent.Type.KeyPress, 0, NONE, character))
        self.settle()

    def key(self, *shortcuts):
        for shortcut in shortcuts:
            self.actions += 1
            keys = QKeySequence(shortcut)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, keys.key(), keys.keyboardModifiers()
            )
            self.settle()

    def click(self, widget, position=None, modifier=NONE):
        self.actions += 1
        if (popup := QApplication.activePopupWidget()) and popup is not widget:
            popup.close()
        if QApplication.activeWindow() is not widget.window() and not isinstance(widget, QMenu):
            self.activate(widget.window())
        QTest.mouseClick(widget, LEFT, modifier, position or widget.rect().center())
        self.settle()

    def drag(self, widget, start, end, modifier=NONE):
        self.actions += 1
        QTest.mousePress(widget, LEFT, modifier, start)
        for step in range(1, 5):
            QTest.mouseMove(widget, start + (end - start) * step / 4)
        QTest.mouseRelease(widget, LEFT, modifier, end)
        self.settle()

    def press(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        (button,) = [b for b in buttons if label(b) == text and b.isVisible()]
        assert button.isEnabled(), text
        self.click(button, QPoint(8, button.height() // 2))

    def cell(self, row, column, modifier=NONE):
        centre = self.table.visualRect(self.table.model().index(row, column)).center()
        self.click(self.table.viewport(), centre, modifier)

    def menu(self, name):
        """Two actions: open the menu, click the item."""
        self.actions += 1
        action = self.commands[name]
        assert action.isEnabled(), name
        menu = next(owner for owner in action.associatedObjects() if isinstance(owner, QMenu))
        menu.popup(QPoint(0, 0))
        self.click(menu, menu.actionGeometry(action).center())

    def choose(self, combo, text):
        """Two actions: open the list, pick from it."""
        if combo is self.window.pane.model_choice and combo.findText(text) < 0:
            self.choose(combo, "More models…")
            self.pick(text)
            return
        self.actions += 2
        assert combo.findText(text) >= 0, text
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.settle()

    def pick(self, text):
        """From the menu that has popped up."""
        menu = QApplication.activePopupWidget()
        (action,) = [action for action in menu.actions() if label(action) == text.rstrip("…")]
        self.click(menu, menu.actionGeometry(action).center())

    def link(self, words):
        """Click a link in the result."""
        view = self.window.result
        for spelling in (words.replace(" ", "\xa0"), words):
            found = view.document().find(spelling)
            while not found.isNull() and not found.charFormat().isAnchor():
                found = view.document().find(spelling, found)
            if not found.isNull():
                break
        assert not found.isNull(), words
        found.setPosition(found.selectionStart() + 1)
        self.click(view.viewport(), view.cursorRect(found).center())

    def fill(self, text):
        """An answer to a form: type into it. Its completions must not be in the way."""
        return lambda _: self.type(text)

    def field(self, name, within=None):
        widgets = (within or self.window).findChildren(QWidget)
        return next(w for w in widgets if w.accessibleName() == name and w.isVisible())

    def open(self, content, name="data.csv"):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.window.open(path)
        self.settle()
        return path

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.key("Ctrl+V")

    # Eyes

    @property
    def result(self):
        return self.window.result.toPlainText().replace("\xa0", " ").replace(" = \n", " = ")

    @property
    def notice(self):
        return self.window.notices.label.text()

    @property
    def rows(self):
        model = self.table.model()
        return [
            [model.index(row, column).data() or "" for column in range(model.columnCount())]
            for row in range(min(model.rowCount(), self.window.selection.table.row_count + 1))
        ]

    @property
    def cursor(self):
        return self.table.currentIndex().row(), self.table.currentIndex().column()

    @property
    def legend(self):
        """With the key beneath the plot."""
        picture = self.plot.picture
        return [characters(key.text) for key in (*picture.legend, *picture.marks)]

    @property
    def lettering(self):
        return ["".join(run.text for run in label.runs) for label in self.plot.laid_out.labels]

    def pixel(self, x, y):
        """Where a point of the data lies in the plot widget."""
        area, panel = self.plot.area(0), self.plot.panels[0]
        return QPoint(
            round(area.left() + panel.x.place(x) * area.width()),
            round(area.bottom() - panel.y.place(y) * area.height()),
        )

    def colour_at(self, x, y):
        return self.plot.viewport().grab().toImage().pixelColor(self.pixel(x, y)).name()
