"""The student guide, read from the copy that ships with the program."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QMessageBox,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from slopewise import __version__
from slopewise.files.resources import DOCS
from slopewise.gui.widgets.widgets import named

_WIDTH = 880


class Guide(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Slopewise guide")
        self.resize(_WIDTH + 100, 660)
        self.text = named(_Pages(openLinks=False), "Guide")
        self.text.document().setDocumentMargin(16)
        self.text.anchorClicked.connect(self._follow)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton(
            "Back to the guide", QDialogButtonBox.ButtonRole.ResetRole
        ).clicked.connect(self._home)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.text)
        layout.addWidget(buttons)
        self._home()

    def _home(self) -> None:
        self._follow(QUrl("guide.md"))

    def _follow(self, link: QUrl) -> None:
        if link.isRelative() and (page := DOCS / link.path()).is_file():
            self.text.setSource(QUrl.fromLocalFile(page))


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Scale pictures here, because the browser would do it without smoothing."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        link = QUrl(name)
        path = link.toLocalFile() if link.isLocalFile() else str(DOCS / link.path())
        ratio, image = self.devicePixelRatioF(), QImage(path)
        image = image.scaledToWidth(int(_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


def about(parent: QWidget) -> None:
    text = "Fit a line, see why it is the best one, and carry the uncertainties."
    built = "MIT licence. Built with Qt through PySide6, under the LGPL version 3."
    QMessageBox.about(parent, "Slopewise", f"Slopewise {__version__}\n\n{text}\n{built}")
