"""Export image and Copy image, with the dialog that previews the figure."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer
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
    QWidget,
)

from slopewise.document.edits.graphs import set_graph
from slopewise.document.model.checks import FIGURE_SIZES, LONGEST_LABEL
from slopewise.document.model.graph import FigureSpec, Graph
from slopewise.files.export.formats import FORMATS
from slopewise.files.progress import Progress
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.plot.view_commands import LAYER_NAMES
from slopewise.gui.project.current_file import CurrentFile
from slopewise.gui.state.commands import Command
from slopewise.gui.state.worker import with_progress
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.widgets import combo, named, run
from slopewise.presentation.command_ids import Id
from slopewise.presentation.scene.scene import Scene
from slopewise.structs import replace

_SIZES = {"width": ("&Width", " mm"), "height": ("&Height", " mm"), "dpi": ("Re&solution", " dpi")}
_PREVIEW = 620, 450
_WINDOWS_PNG = 'application/x-qt-windows-mime;value="PNG"'
"""The clipboard format of a PNG on Windows, which Qt offers for transparent images only.

Their other formats then lose their dpi.
"""


class ImageCommands:
    def __init__(self, space: Workspace, plot: PlotView, files: CurrentFile) -> None:
        self._space, self._plot, self._files = space, plot, files
        self._notices, self._settings = space.notices, space.settings

    def commands(self) -> list[Command]:
        return [
            Command(
                Id.COPY_IMAGE,
                "Copy &image",
                self.copy,
                ("Ctrl+Shift+C",),
                "Copy the figure for a report",
            ),
            Command(
                Id.EXPORT_IMAGE,
                "&Export image…",
                self._export,
                ("Ctrl+E",),
                "Save the figure as PNG, SVG or PDF",
            ),
        ]

    def copy(self) -> None:
        if self._space.current_analysis():
            graph = self._plot.graph
            png, image = _drawn(self._plot, self._plot.scene_for(graph), graph.figure)
            data = QMimeData()
            data.setImageData(image)
            data.setData(_WINDOWS_PNG, png)
            QApplication.clipboard().setMimeData(data)
            self._notices.say("The figure is on the clipboard, ready to paste into a report.")

    def _export(self) -> None:
        if not self._space.current_analysis():
            return
        dialog = ExportDialog(self._plot, str(self._settings.value("export/format", "png")))
        if not run(dialog):
            return
        graph, kind = dialog.graph(), dialog.format.currentData()
        unzoomed = self._space.selection.graph
        kept = graph.with_limits(unzoomed.x.limits, unzoomed.y.limits)
        self._space.model.apply("Figure settings", lambda document: set_graph(document, kept))
        self._settings.setValue("export/format", kind)
        kinds, stem = {kind: FORMATS[kind]} | FORMATS, self._files.graph_stem
        if self._space.current_analysis():
            scene = self._plot.scene_for(graph)
            self._files.export("Export image", stem, kinds, partial(_save, scene, graph.figure))


class ExportDialog(QDialog):
    def __init__(self, plot: PlotView, kind: str) -> None:
        super().__init__(plot)
        self.setWindowTitle("Export image")
        self._plot, self._graph = plot, plot.graph
        page = self._graph.figure
        self._timer = QTimer(self, singleShot=True, interval=200)
        self._timer.timeout.connect(self._draw)
        form = QFormLayout()
        self.title = QLineEdit(
            self._graph.lettering.title, placeholderText="none", maxLength=LONGEST_LABEL
        )
        self.title.textChanged.connect(self._changed)
        form.addRow("&Title", self.title)
        self.format = combo(FORMATS, kind)
        form.addRow("&Format", self.format)
        self.sizes: dict[str, QSpinBox] = {}
        for name, (label, unit) in _SIZES.items():
            least, most = FIGURE_SIZES[name]
            self.sizes[name] = size = QSpinBox(minimum=least, maximum=most, suffix=unit)
            size.setValue(int(getattr(page, name)))
            size.valueChanged.connect(self._changed)
            form.addRow(label, size)
        self.layers = {layer: QCheckBox(label) for layer, label in LAYER_NAMES.items()}
        for layer, tick in self.layers.items():
            tick.setChecked(layer not in self._graph.hidden)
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

    def graph(self) -> Graph:
        width, height, dpi = (size.value() for size in self.sizes.values())
        return replace(
            self._graph,
            hidden=frozenset(layer for layer, tick in self.layers.items() if not tick.isChecked()),
            figure=FigureSpec(width, height, dpi),
            lettering=replace(self._graph.lettering, title=self.title.text().strip()),
        )

    def _changed(self) -> None:
        self._timer.start()

    def _draw(self) -> None:
        graph, ratio = self.graph(), self.devicePixelRatioF()
        page = graph.figure
        dpi = 25.4 * ratio * min(_PREVIEW[0] / page.width, _PREVIEW[1] / page.height)
        _, image = _drawn(self, self._plot.scene_for(graph), replace(page, dpi=int(dpi)))
        if image.height() > (tallest := round(ratio * _PREVIEW[1])):  # it has grown
            image = image.scaledToHeight(tallest, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))


def load_matplotlib() -> None:
    """Import the code that draws figures. It takes 0.25 s, so call it on other threads only."""
    import slopewise.files.export.figure  # noqa: F401


def _drawn(parent: QWidget, scene: Scene, page: FigureSpec) -> tuple[bytes, QImage]:
    """The figure as a PNG file, and as an image."""

    def draw(_: Progress) -> tuple[bytes, QImage]:
        from slopewise.files.export.figure import render

        png = render(scene, page, "png")
        return png, QImage.fromData(png)

    return with_progress(parent, "Drawing…", draw)


def _save(scene: Scene, page: FigureSpec, path: Path, _: Progress) -> None:
    from slopewise.files.export.figure import save_figure

    save_figure(path, scene, page)
