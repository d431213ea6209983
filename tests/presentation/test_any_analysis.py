"""Whatever the numbers and the options, there is text and a picture, with no NaN in either."""

import json
import re

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from slopewise.cli.output import fit_json
from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.scene.placing import place
from slopewise.presentation.scene.scene import Markers
from slopewise.presentation.wording.caption import caption
from slopewise.presentation.wording.result import result_lines
from slopewise.presentation.wording.text_line import as_text
from slopewise.presentation.working.page import page_text
from slopewise.presentation.working.pages import all_pages
from support import analysed, configured, table

number = st.integers(-3, 9) | st.floats(-1e3, 1e3) | st.sampled_from([1e-150, 1e-19, 1.7e9, 1e99])
MODELS = ["line", "line", "line", "proportional", "poly2", "plane", "exponential", "power", "a*x+b"]
OPTIONS = [
    "--uy u",
    "--uy 3%",
    "--uy sqrt(N)",
    "--ux u",
    "--ux 0.1",
    "--y ln(y)",
    "--y mean(y,u)",
    "--band",
    "--log xy",
    "--at-x 2",
    "--at-y 1;2",
    "--at-y 0",
    "--result r=1/slope --accepted r=1",
    "--exclude 1",
    "--compare pairwise --compare absolute",
    "--compare extremes",
    "--x-range :2 --x-range 3:",
    "--constant d=2±0.1 --y d*y",
]


@example([(0, 0, 0), (1e-150, 1e99, 0), (1, 1, 0)], "line", ["--compare pairwise"])
@example([(0, 1, 0), (1, 4e-39, 0), (2, 1, 0)], "line", ["--uy 3%"])
@example([(1, 1e99, 1), (0, 1, 1), (0, 2e-118, 0)], "line", ["--uy 3%", "--ux u"])
@example([(-3, 1e-89, 1), (1.5e-137, -555, 1)], "power", ["--uy u", "--ux u"])
@given(
    st.lists(st.tuples(number, number, number.map(abs)), min_size=1, max_size=7),
    st.sampled_from(MODELS),
    st.lists(st.sampled_from(OPTIONS), max_size=4, unique=True),
)
def test_nothing_breaks(rows, model, options):
    x, y, u = zip(*rows, strict=True)
    doc = configured(table(x=x, y=y, u=u), "--model", model, *" ".join(options).split())
    analysis = analysed(doc)
    texts = [as_text(result_lines(analysis)), caption(analysis, doc.graphs[0])]
    texts += [page_text(page) for page in all_pages(analysis)]
    assert not re.search(r"\b(nan|inf|infinity)\b", " ".join(texts), re.IGNORECASE)
    for outcome in analysis.series:
        if outcome.parameters:
            printed = json.loads(fit_json(analysis, outcome, [], "file"))
            assert printed["n"] == len(outcome.fitted.rows)
    for panel in build_scene(analysis, doc.graphs[0]).panels:
        assert panel.x.low < panel.x.high
        assert panel.y.low < panel.y.high
        for item in place(panel, 600, 400):
            assert not isinstance(item, Markers) or np.isfinite(item.x + item.y).all()
