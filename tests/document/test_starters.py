import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.analysis.analysis import analyse
from slopewise.document.checks import check_document
from slopewise.document.document import Document
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.starters import Unmatched, fill, without_readings
from slopewise.document.edits.tables import add_table, duplicate_table, rename_table
from slopewise.document.starters import is_starter, waiting_tables
from slopewise.errors import Problem
from slopewise.files.project.codec import decode_project
from slopewise.files.resources import examples
from slopewise.presentation.wording.result import quantities
from slopewise.structs import replace
from support import FIVE, configured, document, numbers, outcome, project_bytes

LAB = "L (m),t (s)\n0.3,11.1\n0.5,14.3\n0.7,16.7\n1.0,20.0\n"
OPTIONS = "--y=(t/10)^2", "--ux=0.002", "--result=g=4*pi^2/slope"
PROJECTS = [path for paths in examples().values() for path in paths if path.suffix == ".slopewise"]


def filled(content, starter=None, **chosen):
    starter = starter or without_readings(configured(LAB, *OPTIONS))
    source = content if isinstance(content, Document) else document(content)
    found = fill(starter, waiting_tables(starter), source, chosen)
    check_document(found.document)
    assert decode_project(project_bytes(found.document)) == found.document
    return found


def g(doc):
    found = outcome(doc).answers[0].quantity
    return found.value, found.uncertainty, found.unit


@pytest.mark.parametrize("path", PROJECTS, ids=lambda path: path.stem)
def test_every_example_is_a_starter_that_its_own_readings_fill(path):
    lab = decode_project(path.read_bytes())
    starter = decode_project(project_bytes(without_readings(lab)))
    assert not any(column.cells.filled.any() for column in starter.columns if column.is_entered)
    before, after = analyse(lab), analyse(filled(lab, starter).document)
    first = lab.series[0]
    if not (first.excluded or any(run.excluded for run in first.runs)):
        for old, new in zip(before.runs[first.id], after.runs[first.id], strict=True):
            assert quantities(new) == quantities(old)


@given(st.permutations([0, 1, 2]), st.sampled_from([("m", 1), ("cm", 100), ("mm", 1000), ("", 1)]))
def test_the_order_and_the_unit_of_a_files_columns_change_nothing(order, length):
    unit, factor = length
    rows = [line.split(",") for line in LAB.splitlines()[1:]]
    rows = [[f"{float(L) * factor:g}", t, "ok"] for L, t in rows]
    head = [f"L ({unit})" if unit else "L", "t (s)", "remark"]
    found = filled("".join(",".join(row[i] for i in order) + "\n" for row in [head, *rows]))
    assert g(found.document) == pytest.approx(g(configured(LAB, *OPTIONS)))
    assert found.document.tables[0].names == ["L", "t", "(t/10)^2", "remark"]
    assert len(found.notes) == (unit != "m")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LAB.replace("t (s)", "T (s)"), "no column t. The columns are: L, T"),
        (LAB.replace("(m)", "(kg)"), "L is in kg, but should be in m"),
        (add_project(document(LAB), document(LAB)), "2 tables have the columns L, t"),
    ],
)
def test_a_file_that_does_not_suit_is_refused(content, cause):
    with pytest.raises(Problem, match=cause):
        filled(content)


def test_a_column_under_another_name_is_offered():
    content = LAB.replace("t (s)", "time (s)")
    with pytest.raises(Unmatched) as raised:
        filled(content)
    assert (raised.value.name, raised.value.spare) == ("t", ["time"])
    assert g(filled(content, t="time").document) == g(configured(LAB, *OPTIONS))


def test_a_files_uncertainties_count_only_where_the_starter_has_none():
    content = "L (cm) ± 0.5,t (s),u(t) (s)\n30,11.1,0.1\n50,14.3,0.2\n70,16.7,0.1\n"
    found = filled(content)
    assert [c.uncertainty for c in found.document.columns] == ["0.002", '"u(t)"', "", ""]
    assert "L keeps its uncertainty of 0.002, not 0.5 cm." in found.notes


def test_values_that_the_teacher_gave_stay_if_the_rows_match():
    starter = filled(LAB).document
    blank = starter.column(1).measured.take(np.full(4, -1))
    starter = starter.with_column(replace(starter.column(1), content=blank))
    found = filled("t (s)\n11\n14\n17\n20\n", starter)
    assert numbers(found.document)[:2] == [[0.3, 0.5, 0.7, 1], [11, 14, 17, 20]]
    with pytest.raises(Problem, match="3 rows cannot be matched with the 4"):
        filled("t (s)\n11\n14\n17\n", starter)


def test_tables_with_the_same_columns_go_by_their_names():
    lab = configured(LAB, *OPTIONS)
    lab = duplicate_table(lab, lab.tables[0].id)
    source = document(LAB)
    source = rename_table(source, source.tables[0].id, lab.tables[1].name)
    assert [t.row_count for t in filled(source, without_readings(lab)).document.tables] == [0, 4]


def test_only_a_lab_that_is_set_up_and_waiting_is_a_starter():
    lab = configured(LAB, *OPTIONS)
    others = Document(), lab, add_table(lab), without_readings(document(FIVE))
    assert not any(map(is_starter, others))
    assert is_starter(without_readings(lab))
    assert is_starter(replace(add_table(lab), instructions="Now the second part."))
