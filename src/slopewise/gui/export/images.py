"""Export image and Copy image, with the dialog that previews the figure."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
)

from slopewise.document.document import Display, Layer
from slopewise.errors import Problem
from slopewise.files.export.page import FORMATS, Page
from slopewise.gui.plot.plot_pane import LAYER_NAMES
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.project.file_dialogs import choose_to_save
from slopewise.gui.state.model import FitModel
from slopewise.gui.state.worker import current_analysis
from slopewise.gui.widgets.notice_bar import NoticeBar
from slopewise.gui.widgets.widgets import combo, named, run
from slopewise.presentation.scene.scene import Scene

_SIZES = {
    "width": ("&Width", 80, 400, " mm"),
    "height": ("&Height", 60, 400, " mm"),
    "dpi": ("Re&solution", 72, 600, " dpi"),
}
_PREVIEW = 620, 450


class ImageCommands(QObject):
    def __init__(
        self, plot: PlotView, model: FitModel, notices: NoticeBar, settings: QSettings
    ) -> None:
        super().__init__(plot)
        self._plot, self._model, self._notices, self._settings = plot, model, notices, settings
        self._titled = False
        """Whether the remembered title was seen with this document, so that a copy may carry it."""
        model.replaced.connect(self._forget_title)

    def copy(self) -> None:
        if not current_analysis(self._plot, self._model):
            return
        page = self._page() if self._titled else replace(self._page(), title="")
        display = replace(self._plot.display, hidden=self._plot.display.hidden | self._omitted())
        QApplication.clipboard().setImage(_image(self._plot.scene_for(display), page))
        self._notices.say("The figure is on the clipboard, ready to paste into a report.")

    def export(self, stem: str) -> None:
        from slopewise.files.export.figure import save_figure

        if not current_analysis(self._plot, self._model):
            return
        shown = self._plot.display
        start = replace(shown, hidden=shown.hidden | self._omitted())
        kind = str(self._settings.value("export/format", "png"))
        dialog = ExportDialog(self._plot, start, self._page(), kind)
        if not run(dialog):
            return
        page, display, kind = dialog.page(), dialog.display(), dialog.format.currentData()
        omitted = (display.hidden - shown.hidden) | (display.hidden & self._omitted())
        remembered = vars(page) | {"format": kind, "omitted": " ".join(sorted(omitted))}
        for name, value in remembered.items():
            self._settings.setValue(f"export/{name}", value)
        self._titled = True
        kinds = {kind: FORMATS[kind]} | FORMATS
        path: Path | None = choose_to_save(self._plot, self._settings, "Export image", stem, kinds)
        if path:
            try:
                save_figure(path, self._plot.scene_for(display), page)
                self._notices.say(f"Exported {path.name}.")
            except Problem as problem:
                self._notices.warn(str(problem))

    def _forget_title(self) -> None:
        self._titled = False

    def _page(self) -> Page:
        stored: dict[str, Any] = {
            name: self._settings.value(f"export/{name}", default, type(default))
            for name, default in vars(Page()).items()
        }
        return Page(**stored)

    def _omitted(self) -> frozenset[Layer]:
        stored = str(self._settings.value("export/omitted", "")).split()
        return frozenset(layer for layer in LAYER_NAMES if layer in stored)


class ExportDialog(QDialog):
    def __init__(self, plot: PlotView, display: Display, page: Page, kind: str) -> None:
        super().__init__(plot)
        self.setWindowTitle("Export image")
        self._plot, self._display = plot, display
        self._timer = QTimer(self, singleShot=True, interval=200)
        self._timer.timeout.connect(self._draw)
        form = QFormLayout()
        self.title = QLineEdit(page.title, placeholderText="none", maxLength=200)
        self.title.textChanged.connect(self._changed)
        form.addRow("&Title", self.title)
        self.format = combo(FORMATS, kind)
        form.addRow("&Format", self.format)
        self.sizes: dict[str, QSpinBox] = {}
        for name, (label, least, most, unit) in _SIZES.items():
            self.sizes[name] = size = QSpinBox(minimum=least, maximum=most, suffix=unit)
            size.setValue(int(getattr(page, name)))
            size.valueChanged.connect(self._changed)
            form.addRow(label, size)
        self.layers = {layer: QCheckBox(label) for layer, label in LAYER_NAMES.items()}
        for layer, tick in self.layers.items():
            tick.setChecked(layer not in display.hidden)
            tick.toggled.connect(self._changed)
            form.addRow("Include" if layer == "points" else "", tick)
        self.preview = named(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview")
        self.preview.setFixedSize(*_PREVIEW)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton(QDialogButtonBox.StandardButton.Ok).setText("Export…")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QGridLayout(self)
        layout.addLayout(form, 0, 0)
        layout.addWidget(self.preview, 0, 1)
        layout.addWidget(buttons, 1, 0, 1, 2)
        self._draw()

    def page(self) -> Page:
        width, height, dpi = (size.value() for size in self.sizes.values())
        return Page(width, height, dpi, self.title.text().strip())

    def display(self) -> Display:
        hidden = frozenset(layer for layer, tick in self.layers.items() if not tick.isChecked())
        return replace(self._display, hidden=hidden)

    def _changed(self) -> None:
        self._timer.start()

    def _draw(self) -> None:
        page, ratio = self.page(), self.devicePixelRatioF()
        dpi = 25.4 * ratio * min(_PREVIEW[0] / page.width, _PREVIEW[1] / page.height)
        image = _image(self._plot.scene_for(self.display()), replace(page, dpi=int(dpi)))
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))


def _image(scene: Scene, page: Page) -> QImage:
    from slopewise.files.export.figure import render

    return QImage.fromData(render(scene, page, "png"))
