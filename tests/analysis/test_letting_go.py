"""Each analysis is made from the one before, and must not keep it alive."""

import gc
import weakref

import pytest

from slopewise.analysis.analysis import analyse
from slopewise.document.cells.cells import Cells
from slopewise.document.edits.columns import add_calculated, set_uncertainty
from slopewise.document.edits.rows import put_cells
from support import FIVE, configured

FAULTS = {
    "none": lambda: configured(FIVE, "--result=r=1/slope"),
    "column": lambda: add_calculated(doc := configured(FIVE), doc.tables[0].id, "z", "x + ("),
    "uncertainty": lambda: set_uncertainty(configured(FIVE), 1, "nothing"),
    "model": lambda: configured(FIVE, "--model=a*x + ("),
    "result": lambda: configured(FIVE, "--result=r=nothing/slope"),
    "read-off": lambda: configured(FIVE, "--at-x=soon"),
    "lines": lambda: configured(FIVE, "--compare=extremes"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_readings_of_earlier_edits_are_let_go(fault):
    document, analysis, readings = FAULTS[fault](), None, []
    for value in range(8):
        document = put_cells(document, 0, {1: Cells.read([str(value)])})
        analysis = analyse(document, earlier=analysis)
        readings.append(weakref.ref(document.column(1).cells.numbers))
    gc.collect()
    assert [one() is not None for one in readings] == [False] * 7 + [True]
