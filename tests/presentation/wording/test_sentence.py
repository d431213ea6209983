"""Only numbers take a decimal comma, only symbols are italic, and the student's text stays."""

import pytest

from slopewise.analysis.analysis import analyse
from slopewise.document.model.document import Conventions
from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.report.blocks import Paragraph, Picture
from slopewise.presentation.report.contents import describe_report
from slopewise.presentation.wording.caption import caption
from slopewise.presentation.wording.notation import as_html, characters
from slopewise.presentation.wording.result import result_lines
from slopewise.presentation.wording.sentence import (
    Number,
    Symbol,
    UnitText,
    as_spans,
    sentence,
    split_at_remark,
    with_decimal_mark,
    with_numbers,
)
from slopewise.presentation.wording.text_line import as_text
from slopewise.presentation.working.page import page_text
from slopewise.presentation.working.pages import all_pages
from slopewise.structs import replace
from support import analysed, configured

COMMA = Conventions(decimal="comma")
ROWS = "1,2.1\n2,3.9\n3,6.2\n4,7.9\n"


def with_commas(content, *options):
    return analysed(replace(configured(content, *options), conventions=COMMA))


def test_each_slot_is_printed_by_its_type():
    said = sentence(
        "In {run}, a fit gives {name} = {value} {unit}.",
        run="m 2.5 {x}",
        name=Symbol("m_0"),
        value=Number("1,200.5"),
        unit=UnitText("m^0.5"),
    )
    assert said == "In m 2.5 {x}, a fit gives m_0 = 1,200.5 m^0.5."
    assert as_html(as_spans(with_decimal_mark(said, COMMA))) == (
        "In m 2.5 {x}, a fit gives <i>m</i><sub>0</sub> = 1\u202f200,5 m<sup>0.5</sup>."
    )


def test_a_formula_takes_commas_in_its_numbers_alone():
    formula = with_numbers('0.5*PM2.5 + "dose 1.5"^2.5')
    assert with_decimal_mark(formula, COMMA) == '0,5*PM2.5 + "dose 1.5"^2,5'


@pytest.mark.parametrize("name", ["PM2.5", "dose 2.5"])
@pytest.mark.parametrize("model", ["line", "poly2", "exponential"])
@pytest.mark.parametrize("heading", ["{},y", "x,{}"])
def test_a_name_keeps_its_point_among_decimal_commas(name, model, heading):
    shown = with_commas(f"{heading.format(name)}\n{ROWS}", "--model", model, "--at-x", "2.25")
    scene = build_scene(shown, shown.graph)
    on_the_figure = [characters(key.text) for key in scene.legend]
    for text in (
        as_text(result_lines(shown)),
        caption(shown, shown.graph),
        " ".join(on_the_figure),
        " ".join(map(page_text, all_pages(shown))),
    ):
        assert name in text
        assert "2,25" in text
        assert name.replace(".", ",") not in text
    assert name in (scene.panels[0].x.label, scene.panels[0].y.label)


def test_a_label_and_a_cell_keep_their_points():
    rows = [f"{run},{row}" for run in ("PM2.5", "site 0.5") for row in ROWS.split()]
    content = "\n".join(["run,x,y", *rows, "PM2.5,5,see 1.5", "PM2.5,6,12.1"])
    shown = with_commas(content, "--x", "x", "--y", "y", "--by", "run")
    text = as_text(result_lines(shown))
    assert "\nsite 0.5\t1,97" in text
    assert "PM2.5: 1 row left out" in text
    assert "“see 1.5”" in text


def test_the_programs_words_stay_upright_beside_columns_of_the_same_name():
    shown = analysed(configured(f"a,A\n{ROWS}5,\n"))
    printed = [caption(shown, shown.graph), *(line.text for line in result_lines(shown))]
    html = " ".join(as_html(as_spans(text)) for text in printed)
    assert "<i>A</i> against <i>a</i>." in html
    assert " A diamond marks" in html
    assert "for want of a number in <i>a</i> or <i>A</i>" in html


def test_a_value_is_told_from_its_remark_whatever_the_unit_says():
    shown = analysed(configured(f"x,y (counts at rest)\n{ROWS}", "--at-x", "2"))
    slope, _, read_off = (line.text for line in result_lines(shown) if line.kind == "answer")
    assert split_at_remark(slope) == (slope, "")
    assert split_at_remark(read_off)[1] == " at x = 2"


def test_a_report_does_not_repeat_what_its_caption_says():
    doc = configured(f"x,y\n{ROWS}", "--exclude", "1")
    analysis = analyse(doc)
    blocks = describe_report(analysis, analysis.graphs.values(), doc.report).blocks
    texts = [block.spans for block in blocks if isinstance(block, Paragraph)]
    texts += [block.caption for block in blocks if isinstance(block, Picture)]
    assert " ".join(map(characters, texts)).count("Left out of the fit: row 1.") == 1
