"""A Scene as a PNG, SVG or PDF figure, drawn by matplotlib."""

from collections.abc import Callable
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from slopewise.document.model.graph import FigureSpec
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.fonts import drawing
from slopewise.files.export.formats import FORMATS
from slopewise.files.export.painter import PIXELS_AN_INCH, Painter
from slopewise.presentation.scene.layout import PIXELS_A_MILLIMETRE, Layout, lay_out
from slopewise.presentation.scene.scene import Scene
from slopewise.presentation.wording.notation import characters
from slopewise.presentation.working.typeset import Measure

Size = tuple[float, float]
Paint = Callable[[RendererBase], None]

_TEXT = 12
"""The size of a figure's text in pixels, which is 9 points."""


def save_figure(path: Path, scene: Scene, page: FigureSpec) -> None:
    """Write a figure in the format that the path's suffix names, or raise a Problem."""
    kind = path.suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise Problem(f"A figure's name must end in .png, .svg or .pdf, unlike {path.name}.")
    disk.write(path, [render(scene, page, kind)])


def render(scene: Scene, page: FigureSpec, kind: str) -> bytes:
    """Return the bytes of a figure's file, where `kind` is "png", "svg" or "pdf"."""
    out = BytesIO()
    with drawing(all_text(scene)) as measure:
        layout = on_paper(scene, page, measure)
        inches = layout.frame.width / PIXELS_AN_INCH, layout.frame.height / PIXELS_AN_INCH
        write = {"svg": _as_svg, "pdf": _as_pdf}.get(kind) or partial(_as_png, dpi=page.dpi)
        write(out, inches, lambda renderer: Painter(layout, renderer, measure).paint())
    return out.getvalue()


def on_paper(scene: Scene, page: FigureSpec, measure: Measure) -> Layout:
    """Lay a scene out at the page's size, in pixels of 1/96 inch. It grows taller if it must."""
    width, height = (side * PIXELS_A_MILLIMETRE for side in (page.width, page.height))
    return lay_out(scene, width, height, measure, _TEXT, grows=True)


def all_text(scene: Scene) -> str:
    """Return a scene's titles, labels, keys and notes as one string, for choosing fonts."""
    spans = [scene.title, *(key.text for key in (*scene.legend, *scene.marks))]
    spans += [text for text, _ in scene.notes]
    labels = [axis.label for panel in scene.panels for axis in (panel.x, panel.y)]
    return "".join([*labels, *map(characters, spans)])


def _as_png(out: BytesIO, inches: Size, paint: Paint, dpi: int) -> None:
    renderer = RendererAgg(int(inches[0] * dpi), int(inches[1] * dpi), dpi)
    paint(renderer)
    image = Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")
    image.save(out, "png", dpi=(dpi, dpi), compress_level=3)


def _as_svg(out: BytesIO, inches: Size, paint: Paint) -> None:
    from matplotlib.backends.backend_svg import RendererSVG

    text = StringIO()
    renderer = RendererSVG(72 * inches[0], 72 * inches[1], text)
    paint(renderer)
    renderer.finalize()
    out.write(text.getvalue().encode())


def _as_pdf(out: BytesIO, inches: Size, paint: Paint) -> None:
    from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

    file = PdfFile(out)
    file.newPage(*inches)
    paint(RendererPdf(file, 72, inches[1], inches[0]))
    file.finalize()
    file.close()
