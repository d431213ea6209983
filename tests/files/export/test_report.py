import re
import shutil
import subprocess

import docx
import numpy as np
import pytest
from matplotlib import font_manager
from pypdf import PdfReader

from slopewise.document.edits.columns import name_columns
from slopewise.document.model.document import Conventions, ReportSpec
from slopewise.files.resources import examples
from slopewise.presentation.report import rich_text
from slopewise.presentation.wording.caption import caption
from slopewise.presentation.wording.data_table import data_table
from slopewise.presentation.wording.result import result_lines
from slopewise.presentation.wording.sentence import as_spans
from slopewise.presentation.working.markup import latex_spans
from slopewise.presentation.working.page import page_latex
from slopewise.presentation.working.pages import all_pages
from slopewise.structs import replace
from support import PENDULUM, analysed, configured, document, project_bytes

G = "--y", "(t/10)^2", "--result", "g = 4*pi^2/slope"


def pages_of(cli, path, *options):
    assert cli("fit", path, "--report", path.with_suffix(".pdf"), *options)[0] == 0
    pages = PdfReader(path.with_suffix(".pdf")).pages
    return [" ".join(page.extract_text().split()) for page in pages]


def word_text(cli, path, *options):
    assert cli("fit", path, "--report", path.with_suffix(".docx"), *options)[0] == 0
    body = docx.Document(path.with_suffix(".docx")).element.body
    return " ".join("".join(p.xpath(".//w:t/text() | .//m:t/text()")) for p in body.xpath(".//w:p"))


@pytest.fixture(params=["pdf", "docx"])
def report(request, cli):
    """Its text, with no spaces."""

    def report(path, *options):
        is_pdf = request.param == "pdf"
        text = "".join(pages_of(cli, path, *options)) if is_pdf else word_text(cli, path, *options)
        return re.sub(r"[\s\u200b]", "", text)

    return report


def has(text, *phrases):
    return [phrase for phrase in phrases if phrase.replace(" ", "") in text]


def test_the_report_says_what_was_done_by_one_route_and_gives_no_advice(report, write):
    text = report(write(PENDULUM), *G, "--exclude", "4,7", "--compare", "extremes", "--working")
    wanted = [
        "Straight line fitted to 6 points",
        "York's method",
        "error bars in L are one standard uncertainty",
        "Left out of the fit: rows 4, 7",
        " ± 0.26 m/s²",
        "Statistics",
        "From sums",
        "Calculating g",
        "The steepest and shallowest lines",
    ]
    assert has(text, *wanted) == wanted
    assert not has(text, "By calculus", "your course", "worth checking")


def test_the_students_own_words_stay_text(report, write):
    own = ["#read(1) $x$ *bold* <b>", "= @label \\ `raw`", "Last words"]
    spec = ReportSpec(own[0], "A. Name\x01", "1 May", own[1], own[2])
    doc = replace(document(PENDULUM), report=spec, conventions=Conventions(decimal="comma"))
    text = report(write(project_bytes(doc), "own.slopewise"))
    assert has(text, *own, "1 May") == [*own, "1 May"]
    assert not re.search(r"±\d+\.\d", text)


def test_it_lists_the_rows_that_were_fitted(cli, write):
    rows = "".join(f"{k},{0.01 * k + 1e-16 * k!r}\n" for k in range(1, 3001))
    pages = pages_of(cli, write("t,d\n" + rows), "--x-range", "2001:2026")
    assert len(pages) <= 3
    assert "2001 2001 20.01 2002" in pages[0]
    assert "2026 2026 20.26 Of its 3,000 rows" in pages[0]


def test_a_long_table_breaks_across_pages_and_repeats_its_head(cli, write):
    rows = "".join(f"{i},{2 * i + np.sin(i):.3f}\n" for i in range(1, 151))
    pages = pages_of(cli, write("t (s),d (m)\n" + rows))
    assert all("Rowt/sd/m" in text.replace(" ", "") for text in pages[:3])
    assert all(row.split(",")[1] in " ".join(pages) for row in rows.split())


def test_it_has_the_graphs_and_tables_that_are_chosen(cli, write):
    path = next(path for paths in examples().values() for path in paths if "coffee" in path.name)
    doc = document(path.read_bytes())
    assert "Figure 2." in word_text(cli, write(project_bytes(doc), "all.slopewise"))
    fewer = replace(doc, report=ReportSpec(omitted=frozenset([doc.graphs[0].id, doc.tables[0].id])))
    text = word_text(cli, write(project_bytes(fewer), "some.slopewise"))
    assert ("Figure 1." in text, "Figure 2." in text, "Position" in text) == (True, False, False)


def test_non_latin_names_get_a_font_that_has_them(cli, write):
    if not any("WenQuanYi" in f.name or "CJK" in f.name for f in font_manager.fontManager.ttflist):
        pytest.skip("no font with Chinese characters is installed")
    text = "".join(pages_of(cli, write("Время,温度\n1,2\n2,4.1\n3,6\n")))
    assert "温度againstВремя" in text.replace(" ", "")


def copied_latex():
    doc = configured(PENDULUM, *G, "--compare", "extremes")
    names = {0: ("V_C^2 $² #%&~{ theta", "$"), 1: ("x̄_1/2² [\\a]", "µs")}
    analysis = analysed(name_columns(doc, doc.tables[0].id, names))
    (variables,), fits = analysis.tables.values(), [analysis.series[0].fitted]
    parts = [
        rich_text.lines_latex(result_lines(analysis)),
        rich_text.table_latex(data_table(analysis.document, variables, fits)),
        latex_spans(as_spans(caption(analysis, analysis.graph))),
        *map(page_latex, all_pages(analysis)),
    ]
    return "\n\n".join(parts)


def test_copied_latex_keeps_its_dollars_apart_from_maths_mode():
    assert r"\$\textsuperscript{2}" in copied_latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_copied_latex_compiles(write):
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    path = write(preamble + copied_latex() + r"\end{document}", "copied.tex")
    command = ["pdflatex", "-halt-on-error", "-draftmode", path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-800:]


def test_word_gets_brackets_as_pairs_so_that_a_power_applies_to_the_whole(cli, write):
    path = write(PENDULUM)
    assert "An aside" not in word_text(cli, path, *G, "--compare", "extremes", "--working")
    body = docx.Document(path.with_suffix(".docx")).element.body
    assert body.xpath(".//m:sSup/m:e/m:d")
    assert not {"(", ")", "|"} & set(body.xpath(".//m:t/text()"))
