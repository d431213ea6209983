"""An edit recomputes what follows from it, and nothing else."""

import pytest

from slopewise.analysis.analysis import analyse
from slopewise.document.cells.cells import Cells
from slopewise.document.edits.constants import set_constants
from slopewise.document.edits.graphs import add_graph
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.rows import put_cells
from slopewise.document.edits.values import put_result
from slopewise.document.model.constants import parse_constant
from slopewise.document.model.document import Conventions
from slopewise.document.model.values import Result
from slopewise.structs import replace
from support import FIVE, configured, document

DATA = "t,a,b,u\n1,2,5,0.1\n2,4.2,7,0.2\n3,5.9,9.5,0.1\n4,8.3,11,0.3\n"


def figures(analysis):
    found = [
        (*o.parameters, *(a.quantity for a in o.answers))
        for runs in analysis.runs.values()
        for o in runs
    ]
    return [[(q.value, q.uncertainty) for q in quantities] for quantities in found]


@pytest.mark.parametrize(
    "options",
    [["--y=a*d"], ["--y=a", "--uy=d/10"], ["--model=p*x + d"], ["--result=r=slope*d"]],
)
def test_no_fit_is_stale_after_a_constant_changes(options):
    doc = configured(DATA, "--constant=d=2", *options)
    before, changed = analyse(doc), set_constants(doc, [parse_constant("d = 3")])
    assert figures(analyse(changed, earlier=before)) == figures(analyse(changed)) != figures(before)


@pytest.mark.parametrize(
    "conventions", [Conventions(propagation="linear"), Conventions(repeats="half range")]
)
def test_no_fit_is_stale_after_a_convention_changes(conventions):
    doc = configured(DATA, "--constant=d=2±0.1", "--y=mean(a, b, t)*d")
    doc = doc.with_series(replace(doc.series[0], weighting="on"))
    before, changed = analyse(doc), replace(doc, conventions=conventions)
    assert figures(analyse(changed, earlier=before)) == figures(analyse(changed)) != figures(before)


@pytest.mark.parametrize(("column", "refitted"), [(0, "12"), (1, "1"), (2, "2"), (3, "1")])
def test_only_the_fits_that_use_a_cell_are_made_again(column, refitted):
    doc = configured(DATA, "--y=ln(a)", "--uy=u")
    doc = add_graph(doc, doc.tables[0].id)
    doc = add_project(doc.with_series(replace(doc.series[1], y=2)), document(FIVE))
    before, changed = analyse(doc), put_cells(doc, 0, {column: Cells.read(["0.5"])})
    after = analyse(changed, earlier=before)
    renewed = [s.number for s in doc.series if after.outcome(s.id) is not before.outcome(s.id)]
    assert renewed == list(map(int, refitted))
    assert figures(after) == figures(analyse(changed))


def test_a_result_follows_a_fit_on_another_graph():
    doc = add_project(document(DATA), document(FIVE))
    doc = put_result(doc, doc.series[1].id, Result("r", "slope_1"))
    after = analyse(put_cells(doc, 0, {1: Cells.read(["0"])}), earlier=analyse(doc))
    assert figures(after)[1][-1] == figures(after)[0][0]
    assert figures(after)[0][0][0] == pytest.approx(2.66)


def test_a_curve_on_another_graph_does_not_make_an_edit_slow():
    doc = add_project(document(DATA), configured(FIVE, "--model=exponential"))
    before = analyse(doc)
    for table, slow in zip(doc.tables, (False, True), strict=True):
        changed = put_cells(doc, 0, {table.columns[1].id: Cells.read(["1.5"])})
        assert analyse(changed, before, effort="quick").is_complete != slow


def test_a_new_constant_refits_only_what_names_it():
    doc = add_project(configured(DATA, "--model=exponential"), configured(FIVE, "--model=p*x^c"))
    before, changed = analyse(doc), set_constants(doc, [parse_constant("c = 2")])
    changed = put_result(changed, doc.series[0].id, Result("r", "A*c"))
    after = analyse(changed, earlier=before)
    kept = [after.outcome(s.id).solved.fit is before.outcome(s.id).solved.fit for s in doc.series]
    assert kept == [True, False]
    assert figures(after) == figures(analyse(changed))
    assert not analyse(changed, before, effort="quick").is_complete
