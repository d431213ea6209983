"""Whatever an analysis does, the edit is kept, and one file's failure stops no other."""

import os

import numpy as np
import pytest

from slopewise.analysis import column_steps, fit_steps
from slopewise.analysis.analysis import analyse
from slopewise.cli import commands
from slopewise.document.cells.cells import Cells
from slopewise.document.edits.columns import set_uncertainty
from slopewise.document.edits.rows import put_cells
from slopewise.files.resources import examples
from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.wording.data_table import data_table
from slopewise.presentation.wording.result import result_lines
from support import FIVE, configured, document, outcome, result, texts, variable

BLANK_ONCE = "sample,c,A1,A2\nblank,0,0.10,\ns1,1,0.21,0.20\ns2,2,0.30,0.31\ns3,3,0.41,0.40\n"


def fail(*_, **__):
    raise ArithmeticError


def test_a_blank_that_is_read_once_counts_as_any_reading_with_no_uncertainty():
    options = "--column=A=mean(A1, A2)", "--column=net=A - first(A)", "--x=c"
    plain, net = (outcome(configured(BLANK_ONCE, *options, y)) for y in ("--y=A", "--y=net"))
    assert net.parameters[0].value == pytest.approx(plain.parameters[0].value)
    assert net.parameters[0].uncertainty == pytest.approx(plain.parameters[0].uncertainty)


@pytest.mark.faults_expected
@pytest.mark.parametrize(
    ("module", "step"),
    [(column_steps, "from_formula"), (fit_steps, "fit_series"), (fit_steps, "answer")],
)
def test_readings_are_kept_though_a_step_fails(lab, monkeypatch, module, step):
    lab.model.replace(configured(FIVE, "--y=2[1]*y", "--result=r=1/slope"))
    monkeypatch.setattr(module, step, fail)
    lab.table.model().setData(lab.table.model().index(0, 1), "1.5")
    assert texts(lab.model.document)[1][0] == "1.5"
    assert "a fault of its own" in lab.result
    monkeypatch.undo()
    lab.table.model().setData(lab.table.model().index(0, 1), "1")
    assert "slope = 10.0" in lab.result


@pytest.mark.faults_expected
def test_a_fault_in_one_students_file_stops_no_other(cli, write, monkeypatch, tmp_path):
    def fit(document, file, *others):
        return fail() if "first" in file else real(document, file, *others)

    real = commands.fit
    monkeypatch.setattr(commands, "fit", fit)
    files = write(FIVE, "first.csv"), write(FIVE, "second.csv")
    status, printed, said = cli("fit", *files, "--fits", tmp_path / "class.csv")
    assert (status, "slope = 5.00" in printed, "first.csv: Slopewise could not" in said) == (
        1,
        True,
        True,
    )
    assert len((tmp_path / "class.csv").read_text().splitlines()) == 3


ANGLES = "n,θL (°),θR (°)\n3,153.2,106.8\n4,147.0,113.1\n5,145.1,114.9\n6,144.2,115.8\n"


@pytest.mark.parametrize("plotted", [["--x=n", "--y=θ"], ["--x=θ", "--y=n", "--uy=0.1"]])
def test_an_uncertainty_that_cannot_be_read_is_never_a_zero(plotted):
    doc = configured(ANGLES, "--column=θ=(θL - θR)/2", "--result=m=max(θ)", *plotted)
    doc = set_uncertainty(set_uncertainty(doc, 2, "0.1"), 1, "1 ? 2")
    assert variable(doc, "θ").bars is None
    assert outcome(doc).fitted.fit.method == "ordinary"
    assert "It uses θL, whose uncertainty has to be put right first." in result(doc)
    assert "m cannot be calculated" in result(doc)
    notes = data_table(doc, analyse(doc).tables[doc.tables[0].id], []).notes
    assert "The uncertainty of θL could not be used." in notes


def spoilt_copies(doc):
    """With one cell emptied or spoilt. Of a long column, the ends and a seeded few are tried."""
    random = np.random.default_rng(0)
    for column in (column for column in doc.columns if column.is_entered and len(column.cells)):
        count = len(column.cells)
        every = os.environ.get("SLOPEWISE_EVERY_CELL") or count <= 12
        for row in range(count) if every else (0, 1, count - 1, random.integers(count)):
            for text in ("", "spilt"):
                yield put_cells(doc, int(row), {column.id: Cells.read([text])})


@pytest.mark.parametrize(
    "path", [path for group in examples().values() for path in group], ids=lambda path: path.stem
)
def test_emptying_or_spoiling_any_cell_of_an_example_raises_nothing(path):
    doc = document(path.read_bytes())
    whole = analyse(doc)
    for spoilt in spoilt_copies(doc):
        for graph in analyse(spoilt, whole).graphs.values():
            assert result_lines(graph)
            assert build_scene(graph, graph.graph).panels
