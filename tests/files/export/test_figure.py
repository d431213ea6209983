import re
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.transforms import Bbox
from PIL import Image
from pypdf import PdfReader

from slopewise.document.graph import FigureSpec
from slopewise.files.export.figure import draw_figure, render
from slopewise.files.export.fonts import drawing
from slopewise.presentation.plots.plot import build_scene
from support import FIVE, analysed, document, pairs


def scene(doc):
    return build_scene(analysed(doc), doc.graphs[0])


def test_png_is_white_160_mm_and_300_dpi():
    image = Image.open(BytesIO(render(scene(document(FIVE)), FigureSpec(), "png")))
    assert image.width == pytest.approx(160 / 25.4 * 300, abs=1)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)


def test_svg_keeps_the_students_text_as_text():
    doc = document(FIVE.replace("x,y", "$a_1$ (m),T<10 & <b> (K)"))
    root = ElementTree.fromstring(render(scene(doc), FigureSpec(title="50% of $x$"), "svg"))
    words = {text.text for text in root.iter("{http://www.w3.org/2000/svg}text")}
    assert {"$a_1$ / m", "T<10 & <b> / K", "50% of $x$", "slope = 5.00 ± 0.68 K/m"} <= words


def test_pdf_is_vectors_with_real_text():
    page = PdfReader(BytesIO(render(scene(document(FIVE)), FigureSpec(), "pdf"))).pages[0]
    assert float(page.mediabox.width) == pytest.approx(160 / 25.4 * 72)
    assert re.search(r"slope = 5\.00 ± 0\.68", page.extract_text())
    assert not page.images


@pytest.mark.parametrize("slope", [1, -1, 0])
def test_the_legend_covers_no_points(slope):
    x = np.linspace(0, 1, 300)
    y = slope * x + np.random.default_rng(2).uniform(-0.05, 0.05, 300)
    picture = scene(pairs(x, y))
    with drawing(""):
        figure = draw_figure(picture, FigureSpec())
        axes, panel = figure.axes[0], picture.panels[0]
        box = Bbox.union(
            [legend.get_window_extent() for legend in figure.legends or [axes.get_legend()]]
        )
    points = axes.transData.transform(np.column_stack([panel.x.place(x), panel.y.place(y)]))
    assert box.count_contains(points) == 0
    assert figure.bbox.contains(*box.p0)
    assert figure.bbox.contains(*box.p1)
