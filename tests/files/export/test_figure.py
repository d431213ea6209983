import random
import re
from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image
from pypdf import PdfReader

from slopewise.document.edits.columns import name_columns
from slopewise.document.edits.figure import set_lettering, set_look
from slopewise.document.model.document import Conventions
from slopewise.document.model.graph import FigureSpec, Lettering, Note
from slopewise.document.model.look import Look
from slopewise.files.export.figure import on_paper, render
from slopewise.files.export.fonts import drawing
from slopewise.files.export.painter import PIXELS_AN_INCH, Painter
from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.scene.layout import LEAST_PLOT
from slopewise.presentation.scene.lettering import Role
from slopewise.presentation.scene.scene import AMBER, Bars, Markers
from slopewise.presentation.wording.caption import caption
from slopewise.presentation.wording.notation import characters
from slopewise.structs import replace
from support import FIVE, PENDULUM, analysed, configured, document, pairs, table


def scene(doc):
    return build_scene(analysed(doc), doc.graphs[0])


def laid_out(doc):
    with drawing("") as measure:
        return on_paper(scene(doc), doc.graphs[0].figure, measure)


def lettered(doc, **lettering):
    return set_lettering(doc, doc.graphs[0].id, Lettering(**lettering))


def said(keys):
    return [characters(key.text) for key in keys]


def svg_text(doc):
    root = ElementTree.fromstring(render(scene(doc), FigureSpec(), "svg"))
    return "".join(text.text for text in root.iter("{http://www.w3.org/2000/svg}text"))


def many_series(count, *options):
    columns = {f"y{k}": [k + 0.1, 2 * k + 1, 3 * k + 2.2, 4 * k + 2.9] for k in range(count)}
    ys = (part for name in columns for part in ("--y", name))
    return configured(table(t=[1, 2, 3, 4], **columns), *ys, *options)


def test_png_is_white_160_mm_and_300_dpi():
    image = Image.open(BytesIO(render(scene(document(FIVE)), FigureSpec(), "png")))
    assert image.width == pytest.approx(160 / 25.4 * 300, abs=1)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.getpixel((0, 0)) == (255, 255, 255)


def test_svg_keeps_the_students_text_as_text():
    doc = document(FIVE.replace("x,y", "$a$ (m),T<10 & <b> (K)"))
    words = svg_text(lettered(doc, title="50% of $x$\x01\x0b\ufffe"))
    assert all(part in words for part in ("$a$ / m", "T<10 & <b> / K", "50% of $x$"))


def test_pdf_is_vectors_with_real_text():
    page = PdfReader(BytesIO(render(scene(document(FIVE)), FigureSpec(), "pdf"))).pages[0]
    assert float(page.mediabox.width) == pytest.approx(160 / 25.4 * 72)
    assert re.search(r"slope = 5\.00 ± 0\.68", page.extract_text())
    assert not page.images


def test_a_single_fit_has_its_equation_its_number_and_r_squared():
    options = "--y", "(t/10)^2", "--result", "g = 4*pi^2/slope", "--compare", "extremes"
    doc = configured(PENDULUM, *options)
    starts = [line.partition(" = ")[0] for line in said(scene(doc).legend)]
    assert starts == ["measurements", "(t/10)2", "g", "R²"]
    assert len(scene(lettered(doc, stated=frozenset(["r_squared"]))).legend) == 3


def test_a_caption_says_how_times_were_read_but_not_how_to_change_that():
    doc = document("t,y\n0:30,1\n1:00,2.2\n1:30,2.9\n")
    text = caption(analysed(doc), doc.graphs[0])
    assert "read as minutes:seconds" in text
    assert "give it the unit" not in text


def test_what_the_legend_leaves_out_is_in_the_caption():
    doc = configured(FIVE, *(part for y in range(2, 13) for part in ("--at-y", str(y))))
    assert len(scene(doc).legend) == 4
    assert all(f"at y = {y}" in caption(analysed(doc), doc.graphs[0]) for y in range(2, 13))


def test_twelve_series_differ_without_colour_and_keep_a_tall_plot():
    doc = many_series(12)
    assert len({key.samples[-1].style.shape for key in scene(doc).legend}) == 12
    full = laid_out(lettered(doc, stated=frozenset(["equation", "quote", "r_squared"])))
    assert full.frame.areas[0].height >= LEAST_PLOT
    assert full.frame.height > laid_out(document(FIVE)).frame.height


def test_a_second_y_axis_shares_the_plot():
    doc = configured(
        "t (s),T (K),p (kPa)\n1,290,100\n2,301,104\n3,309,107\n", "--y", "T", "--y", "p"
    )
    doc = set_look(doc, doc.series[1].id, Look(marker="cross", on_the_right=True))
    main, right = scene(doc).panels
    assert (main.y.label, right.y.label, right.x) == ("T / K", "p / kPa", main.x)
    assert len(set(laid_out(doc).frame.areas)) == 1


def test_a_label_keeps_the_true_unit_and_power_of_ten():
    doc = document("t (s),I (A)\n1,1.1e-9\n2,2.1e-9\n3,2.9e-9\n")
    (main, _) = scene(lettered(doc, labels=(("I", "Strom"), ("t", "Zeit (min)")))).panels
    assert (main.y.label, main.x.label) == ("Strom / (10⁻⁹ A)", "Zeit (s)")
    assert scene(lettered(doc, labels=(("t", "Zeit in s"),))).panels[0].x.label == "Zeit in s"


def test_every_word_can_be_changed_and_the_decimal_mark_too():
    doc = configured(
        "x,y\n0,-1\n1,3\n2,7.5\n3,13\n4,21\n", "--log", "y", "--exclude", "2", "--at-x", "9"
    )
    words = {one for key in (*scene(doc).legend, *scene(doc).marks) for one in key.words}
    doc = lettered(doc, words=tuple((one, "Ж") for one in words), labels=(("residual", "Ж"),))
    text = svg_text(replace(doc, conventions=Conventions(decimal="comma")))
    assert not re.search(r"[a-w]|\d\.\d", text)


def test_points_that_a_log_axis_cannot_show_are_declared():
    doc = configured("x,y\n0,-1\n1,0\n2,7\n3,13\n", "--log", "y")
    hidden = doc.with_graph(replace(doc.graphs[0], hidden=frozenset(["legend"])))
    assert said(scene(hidden).marks) == ["points that a log axis cannot show: 2"]


def test_error_bars_lie_on_the_markers_and_residual_bars_do_not_flood():
    items = scene(configured(FIVE, "--uy", "0.01")).panels[0].items
    points, bars = items[-2:]
    assert (type(points), type(bars), bars.caps > points.style.size / 2) == (Markers, Bars, True)
    x = np.arange(20_000)
    crowd = scene(pairs(x, x + np.random.default_rng(0).normal(0, 900, len(x))))
    orange = [item for panel in crowd.panels for item in panel.items if item.style.ink == AMBER]
    assert [len(item.at) <= 61 for item in orange] == [True, True]


@pytest.mark.parametrize("slope", [1, -1, 0])
def test_the_legend_covers_no_points(slope):
    x = np.linspace(0, 1, 300)
    layout = laid_out(pairs(x, slope * x + np.random.default_rng(2).uniform(-0.05, 0.05, 300)))
    area, items = layout.front[0]
    points = next(item for item in items if isinstance(item, Markers) and len(item.x) == 300)
    boxes = [label.box for label in layout.labels if label.role is Role.LEGEND]
    spots = list(zip(area.left + points.x, area.bottom - points.y, strict=True))
    assert len(boxes) == 4
    assert not any(box.holds(*spot) for box in boxes for spot in spots)


def random_document(seed):
    rng = random.Random(seed)

    def text():
        words = ["V_C", "theta", "x^2", "Temperature", "of", "the", "run_2_raw", "W" * 40, "±"]
        return " ".join(rng.choices(words, k=rng.choice([1, 1, 2, 6, 40])))[:300]

    options = rng.choice(
        [(), ("--uy", "5%"), ("--log", "y"), ("--model", "poly2"), ("--at-y", "3")]
    )
    doc = many_series(rng.choice([1, 1, 2, 8, 12]), *options)
    units = rng.choice([["V"], ["V", "kg m^2/s^2"], ["V", "s", "K"]])
    doc = name_columns(
        doc, doc.tables[0].id, {c.id: (text(), rng.choice(units)) for c in doc.columns}
    )
    doc = set_look(doc, doc.series[-1].id, Look(on_the_right=rng.random() < 0.3))
    doc = lettered(
        doc,
        title=rng.choice(["", text()]),
        notes=tuple(Note(text(), rng.random(), rng.random()) for _ in range(rng.choice([0, 1, 5]))),
        legend=rng.choice(["auto", "auto", "upper left", "below"]),
        stated=rng.choice([None, frozenset(["equation", "quote", "r_squared"])]),
    )
    size = rng.choice([FigureSpec(), FigureSpec(85, 60), FigureSpec(240, 120)])
    return doc.with_graph(replace(doc.graphs[0], figure=size))


@settings(max_examples=settings.default.max_examples // 2)
@given(st.integers(0, 2**32))
def test_no_two_texts_of_a_figure_intersect_and_none_is_clipped(seed):
    doc = random_document(seed)
    layout = laid_out(doc)
    for one, other in combinations(layout.labels, 2):
        assert not one.box.overlaps(other.box._replace(height=other.box.height - 0.01))
    if doc.graphs[0].figure == FigureSpec():
        assert layout.frame.areas[0].height >= LEAST_PLOT
    width, height = int(layout.frame.width), int(layout.frame.height)
    renderer = RendererAgg(width, height, PIXELS_AN_INCH)
    with drawing("") as measure:  # and matplotlib does draw each text within its box
        Painter(replace(layout, back=(), front=tuple(layout.labels)), renderer, measure).paint()
    is_inked = np.asarray(renderer.buffer_rgba())[..., 0] < 200
    assert is_inked.any()
    for label in layout.labels:
        box = label.box
        assert 0 <= box.left <= box.right <= layout.frame.width
        assert 0 <= box.top <= box.bottom <= layout.frame.height
        top, left = (max(0, int(edge) - 3) for edge in (box.top, box.left))
        is_inked[top : int(box.bottom) + 4, left : int(box.right) + 4] = False
    assert not is_inked.any()
