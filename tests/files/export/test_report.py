import numpy as np
import pytest
from matplotlib import font_manager
from pypdf import PdfReader

from support import PENDULUM


def report(cli, write, content, *options):
    path = write(content)
    assert cli("fit", path, "--report", path.with_suffix(".pdf"), *options)[0] == 0
    pages = PdfReader(path.with_suffix(".pdf")).pages
    return pages, [" ".join(page.extract_text().split()) for page in pages]


def test_the_report_says_what_was_done(cli, write):
    options = "--y", "(t/10)^2", "--exclude", "4,7", "--result", "g = 4*pi^2/slope", "--working"
    pages, texts = report(cli, write, PENDULUM, *options)
    for words in (
        "Straight line fitted to 6 points",
        "York's method",
        "error bars in L are one standard uncertainty",
        "Left out of the fit: rows 4, 7",
        " ± 0.26 m/s²",
        "1.232 ± 0.044",
        "Working: by calculus",
    ):
        assert words in " ".join(texts)
    assert not pages[0].images


def test_a_long_table_breaks_across_pages_and_repeats_its_head(cli, write):
    rows = "".join(f"{i},{2 * i + np.sin(i):.3f}\n" for i in range(1, 151))
    _, texts = report(cli, write, "t (s),d (m)\n" + rows)
    assert ["Row t / s d / m" in text for text in texts] == [False, True, True, True]
    assert all(row.split(",")[1] in " ".join(texts) for row in rows.split())


def test_non_latin_names_get_a_font_that_has_them(cli, write):
    if not any("WenQuanYi" in f.name or "CJK" in f.name for f in font_manager.fontManager.ttflist):
        pytest.skip("no font with Chinese characters is installed")
    pages, texts = report(cli, write, "Время,温度\n1,2\n2,4.1\n3,6\n")
    fonts = [
        str(font.get_object()["/BaseFont"]) for font in pages[0]["/Resources"]["/Font"].values()
    ]
    assert "温度 against Время" in texts[0]
    assert not any("LastResort" in font for font in fonts)
