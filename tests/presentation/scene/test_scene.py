from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.scene.axes import make_axis
from slopewise.presentation.scene.placing import place
from slopewise.presentation.scene.scene import BLUE, Bars, Curve, Markers, Panel, Style
from support import analysed, configured


@given(st.floats(-1, 1), st.integers(-30, 30), st.floats(1, 9), st.integers(-12, 2))
def test_axes_step_by_1_2_or_5_and_the_data_fill_half(start, power, width, narrowing):
    low = start * 10.0**power
    high = low + width * 10.0 ** (power + narrowing)
    axis = make_axis("x", "m", (low, high))
    ticks = [Decimal(text.replace("−", "-")) for _, text in axis.ticks]
    assert 3 <= len(ticks) == len(set(ticks)) <= 11
    assert (ticks[1] - ticks[0]).normalize().as_tuple().digits in [(1,), (2,), (5,)]
    assert max(len(text) for _, text in axis.ticks) <= 10
    first, last = axis.place(np.array([low, high]))
    assert 0 <= first < last <= 1
    assert last - first >= 0.5


@pytest.mark.parametrize(
    ("extent", "label", "tick", "value"),
    [
        ((1.6e-19, 4.8e-19), "q / (10⁻¹⁹ C)", "2.0", 2e-19),
        ((1_700_000_001, 1_700_000_009), "(q − 1700000000) / C", "4", 1_700_000_004),
    ],
)
def test_scale_and_offset_are_stated_once(extent, label, tick, value):
    axis = make_axis("q", "C", extent)
    assert axis.label == label
    at = next(at for at, text in axis.ticks if text == tick)
    assert at == pytest.approx(axis.place(np.array(value)))


def panel(*items):
    axis = make_axis("x", "", (0, 1), (0, 1))
    return Panel(axis, axis, items)


def test_thinning_keeps_every_outlier():
    rng = np.random.default_rng(0)
    x, y = rng.random(200_000), 0.5 + rng.normal(size=200_000) / 500
    y[[17, 123_456]] = 0.05, 0.95
    items = Markers(x, y, Style(BLUE)), Bars(x, y * 0 + 0.5, y, Style(BLUE))
    markers, bars = place(panel(*items), 600, 400)
    assert len(markers.x) < 3000
    assert len(bars.at) <= 601
    assert (markers.y.min(), markers.y.max()) == pytest.approx((20, 380))
    assert (bars.start.min(), bars.end.max()) == pytest.approx((20, 380), abs=1)


def test_a_steep_line_is_clipped_without_bending():
    steep = Curve(np.array([0.0, 1]), np.array([-1e6, 1e6 + 1]), Style(BLUE))
    (line,) = place(panel(steep), 100, 100)
    assert np.abs(line.y).max() <= 120
    assert line.x[1:3] == pytest.approx([50, 50], abs=0.001)


def test_series_on_one_axis_are_converted_or_kept_apart():
    content = "t (s),a (V),b (mV),c (A)\n1,1,3000,5\n2,2.1,2000,6\n3,2.9,1100,8\n"
    doc = configured(content, "--y", "a", "--y", "b")
    analysis = analysed(doc)
    main, _ = build_scene(analysis, doc.graphs[0]).panels
    heights = [item.y.tolist() for item in main.items if isinstance(item, Markers)]
    assert (main.y.label, pytest.approx([3, 2, 1.1]) in heights) == ("a, b / V", True)
    assert analysis.pairs[0].difference.value == pytest.approx(-0.95 - 0.95)
    assert analysis.pairs[0].crossing[0].value == pytest.approx(2 + 0.1 / 3 / 1.9)
    doc = configured(content, "--y", "a", "--y", "c")
    assert [p.y.label for p in build_scene(analysed(doc), doc.graphs[0]).panels] == [
        "a / V",
        "c / A",
    ]


def test_the_axis_of_a_logarithm_names_the_unit_inside():
    doc = configured("t (s),V (mV)\n1,5\n2,3\n", "--y", "ln(V)")
    assert build_scene(analysed(doc), doc.graphs[0]).panels[0].y.label == "ln(V / mV)"
