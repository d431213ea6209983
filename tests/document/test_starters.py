import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.analysis.analysis import analyse
from slopewise.document.cells.cells import Cells
from slopewise.document.edits.columns import set_uncertainty, set_unit
from slopewise.document.edits.filling import fill
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.rows import put_cells
from slopewise.document.edits.starters import without_readings
from slopewise.document.edits.tables import add_table, duplicate_table, rename_table
from slopewise.document.edits.unknowns import add_unknowns
from slopewise.document.model.checks import check_document
from slopewise.document.model.document import Document
from slopewise.document.model.left_out import leaves_rows_out
from slopewise.document.suggest.matching import OWN, Unmatched
from slopewise.document.suggest.starters import is_starter, waiting_tables
from slopewise.errors import Problem
from slopewise.files.project.codec import decode_project
from slopewise.files.resources import examples
from slopewise.presentation.wording.result import quantities
from slopewise.structs import replace
from support import FIVE, configured, document, numbers, outcome, project_bytes, table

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


def named(content, name):
    source = document(content)
    return rename_table(source, source.tables[0].id, name)


def g(doc):
    found = outcome(doc).answers[0].quantity
    return found.value, found.uncertainty, found.unit


@pytest.mark.parametrize("path", PROJECTS, ids=lambda path: path.stem)
def test_every_example_is_a_starter_that_its_own_readings_fill(path):
    lab = decode_project(path.read_bytes())
    starter = decode_project(project_bytes(without_readings(lab)))
    assert not any(table.row_count for table in starter.tables if not table.is_derived)
    before, after = analyse(lab), analyse(filled(lab, starter).document)
    first = lab.series[0]
    if not leaves_rows_out(first):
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
        (add_project(*[named(LAB, "trial")] * 2), "2 tables have the columns L, t"),
    ],
)
def test_a_file_that_does_not_suit_is_refused(content, cause):
    with pytest.raises(Problem, match=cause):
        filled(content)


def test_a_column_under_another_name_is_offered():
    content = LAB.replace("t (s)", "time (s)")
    with pytest.raises(Unmatched) as raised:
        filled(content)
    assert (raised.value.name, list(raised.value.choices)) == ("t", ["time", OWN])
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


STANDARDS = (
    "sample,c (mg/L),A,dilution\nS0,0,0.0,\nS1,2,0.21,\nS2,4,0.4,\ntap,,0.1,1\nriver,,0.3,10\n"
)


def calibration():
    """With all but A filled in."""
    lab = configured(STANDARDS, "--x=c", "--y=A")
    lab = add_unknowns(lab, lab.series[0].id)
    blank = lab.column(2).measured.take(np.full(5, -1))
    return lab.with_column(replace(lab.column(2), content=blank))


@given(st.permutations(["s0,0.0", "S1,0.21", "S 2,0.4", "Tap,0.1", "river,0.3"]))
def test_the_teachers_values_follow_the_names_of_the_rows(rows):
    found = filled(table(**by_column("sample,A", rows)), calibration())
    _, c, a, dilution = numbers(found.document)[:4]
    assert {(x, y) for x, y in zip(c, a, strict=True) if x is not None} == {
        (0, 0),
        (2, 0.21),
        (4, 0.4),
    }
    assert dilution[a.index(0.3)] == 10


def by_column(head, rows):
    return dict(zip(head.split(","), zip(*(r.split(",") for r in rows), strict=True), strict=True))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sample,A\nS0,0\nS1,0.2\nS2,0.4\nwell,0.1\nriver,0.3\n", "sample of row 4 does not tell"),
        (STANDARDS.replace("c (mg/L)", "conc (mg/L)").replace(",4,", ",8,"), "no column c\\."),
        (STANDARDS.replace("dilution", "factor").replace(",10", ",5"), "no column dilution"),
        (STANDARDS.replace(",10", ",1:10"), "plain number"),
        (STANDARDS.replace(",10", ",0.1"), "10 for tenfold, and not as 0.1"),
        ("sample,A,A\nS0,0,0\nS1,0.2,0.3\nS2,0.4,0.6\n", "2 columns are called A"),
    ],
)
def test_nothing_is_guessed_about_a_calibration(content, cause):
    with pytest.raises(Problem, match=cause):
        filled(content, calibration())


def test_a_spare_column_can_be_said_not_to_be_the_teachers():
    content = STANDARDS.replace("dilution", "factor").replace(",10", ",5")
    assert numbers(filled(content, calibration(), dilution=OWN).document)[3][-1] == 10
    assert numbers(filled(content, calibration(), dilution="factor").document)[3][-1] == 5


@pytest.mark.parametrize(
    "content",
    [
        "L_cm,t_s\n30,11.1\n50,14.3\n70,16.7\n100,20.0\n",
        "L (m),t (s)\n0.3 ± 0.1,11.1\n0.5 ± 0.1,14.3\n0.7 ± 0.1,16.7\n1 ± 0.1,20\n",
    ],
)
def test_units_in_names_count_and_uncertainties_in_cells_do_not(content):
    assert g(filled(content).document) == pytest.approx(g(configured(LAB, *OPTIONS)))


def test_a_students_project_brings_its_constants_and_read_offs():
    def lab(n, y):
        return configured(LAB, f"--constant=N={n}", "--y=(t/N)^2", f"--at-y={y}")

    starter, own = without_readings(lab(10, 2)), lab(20, 0.7)
    found = filled(own, starter)
    assert quantities(outcome(found.document)) == quantities(outcome(own))
    assert found.notes == ["N is the file's 20, not 10."]
    assert filled(LAB, starter).notes == ["The starter gives (t/N)^2 = 2 for reading_1."]


def test_the_settings_of_runs_are_the_students_or_else_the_starters():
    (path,) = (path for path in PROJECTS if "coffee" in path.stem)
    lab = decode_project(path.read_bytes())
    (mass,) = lab.tables[2].measured
    own = lab.with_column(replace(mass, content=mass.measured.take(np.arange(6)[::-1])))
    starter = without_readings(lab)
    assert filled(own, starter).document.column(mass.id) == own.column(mass.id)
    found = filled(replace(own, tables=own.tables[:1], series=(), values=()), starter)
    assert found.document.column(mass.id) == mass
    assert "The starter gives each run's m." in found.notes


def test_tables_with_the_same_columns_go_by_their_names():
    lab = configured(LAB, *OPTIONS)
    lab = duplicate_table(lab, lab.tables[0].id)
    source = named(LAB, lab.tables[1].name)
    assert [t.row_count for t in filled(source, without_readings(lab)).document.tables] == [0, 4]


def test_only_a_lab_that_is_set_up_and_waiting_is_a_starter():
    lab = configured(LAB, *OPTIONS)
    others = Document(), lab, add_table(lab), without_readings(document(FIVE))
    assert not any(map(is_starter, others))
    assert is_starter(without_readings(lab))
    assert is_starter(replace(add_table(lab), instructions="Now the second part."))


REPEATS = "i,r1,r2,r3\n1,2.0,2.2,2.1\n2,4.1,3.9,4.0\n3,6.0,6.2,6.4\n"


def test_repeats_are_found_however_they_are_spaced_and_one_may_be_missing():
    starter = without_readings(configured(REPEATS, "--y=mean(r1, r2, r3)"))
    more = filled(
        REPEATS.replace("r1,r2", "r_1,R 2").replace("\n", ",7\n").replace("r3,7", "r3,r4"), starter
    )
    assert outcome(more.document).fitted.y == pytest.approx([2.1, 4.0, 6.2])
    assert more.notes == ["Not used: r4."]
    fewer = filled("i,r1,r2\n1,2.0,2.2\n2,4.1,3.9\n3,6.0,6.2\n", starter, r3=OWN)
    assert outcome(fewer.document).fitted.y == pytest.approx([2.1, 4.0, 6.1])


def test_a_mere_label_is_no_unit():
    starter = without_readings(configured(FIVE, "--result=k=slope"))
    assert (
        filled(FIVE.replace("y", "y (counts)"), starter).document == filled(FIVE, starter).document
    )


def test_a_measured_constant_and_another_range_are_remarked_on():
    starter = without_readings(configured(LAB, *OPTIONS, "--constant=m=1 ± 0.1 kg"))
    notes = filled(configured(LAB, "--x-range=0.4:"), starter).notes
    assert notes[0] == "The starter gives m = 1 ± 0.1 kg."
    assert "range that was fitted there" in notes[1]


@pytest.mark.parametrize("times", [["0:00", "3:00", "5:30"], ["23:58", "0:01", "0:03:30"]])
def test_times_typed_into_a_column_of_minutes_count_as_its_formulas_expect(times):
    options = "--column=u=t - 1", "--x-range=3:", "--accepted=slope=2.8"
    doc = without_readings(configured("t (min),T (°C)\n1,2\n3,4\n5,7\n", *options))
    for row, cells in enumerate(zip(times, ["20", "24", "31"], strict=True)):
        doc = put_cells(doc, row, {i: Cells.read([text]) for i, text in enumerate(cells)})
    doc = decode_project(project_bytes(doc))
    assert numbers(doc)[0] == [0, 3, 5.5]
    assert outcome(doc).answers[0].agreement.percent == pytest.approx(0, abs=1e-9)
    assert outcome(doc).fitted.rows.tolist() == [1, 2]


def test_a_starter_made_from_times_asks_for_the_unit_that_they_counted_in():
    starter = without_readings(document("t (min),T (°C)\n0:30,2\n1:00,4\n1:30,7\n"))
    assert starter.column(0).unit == "s"


def timed_starter(unit):
    return without_readings(document(f"t ({unit}),m (g)\n1,2\n3,4\n5,7\n"))


@pytest.mark.parametrize(
    ("unit", "heading", "cells", "expected"),
    [
        ("h", "t", ["0:00", "0:30", "1:30"], [0, 0.5, 1.5]),
        ("h", "t (min)", ["0:00", "0:36", "1:30"], [0, 0.01, 0.025]),
        ("min", "t", ["14:05", "14:10", "15:00"], [0, 5, 55]),
        ("min", "t (s)", ["45", "1:30", "3:00"], [0.75, 1.5, 3]),
        ("min:s", "t (min)", ["6:00", "7:00", "8:30"], [360, 420, 510]),
        ("min:s", "t (h:min)", ["0:00", "0:30", "1:30"], [0, 1800, 5400]),
        ("min:s", "t (min)", ["0", "1.5", "3"], [0, 90, 180]),
        ("min:s", "t", ["0", "45", "90"], [0, 45, 90]),
        ("hh:mm:ss", "t", ["0:00:00", "0:00:45", "0:01:30"], [0, 45, 90]),
    ],
)
def test_a_files_times_count_in_the_starters_unit(unit, heading, cells, expected):
    content = f"{heading},m (g)\n" + "".join(f"{t},{m}\n" for m, t in enumerate(cells))
    doc = decode_project(project_bytes(filled(content, timed_starter(unit)).document))
    assert numbers(doc)[0] == expected
    assert doc.column(0).values.unit == ("s" if ":" in unit else unit)


def test_times_from_a_file_can_be_continued_and_read_in_the_other_way():
    doc = filled("t,m\n1:05,1\n1:10,2\n", timed_starter("min")).document
    doc = set_unit(put_cells(doc, 2, {0: Cells.read(["1:20"])}), 0, "h:min")
    assert (numbers(doc)[0], doc.column(0).values.unit) == ([0, 5, 15], "min")


def test_times_do_not_fill_a_column_of_lengths():
    with pytest.raises(Problem, match="should be in cm"):
        filled("t,m\n1:05,1\n1:10,2\n", timed_starter("cm"))


def test_a_column_of_times_under_another_name_can_fill_one_in_minutes_and_seconds():
    doc = filled("Time,m\n1:05,1\n1:10,2\n", timed_starter("min:s"), t="Time").document
    assert numbers(doc)[0] == [65, 70]


@pytest.mark.parametrize("cells", [["2:15", "2:16", "2:18"], ["0", "1", "3"]])
def test_a_lab_in_minutes_stays_in_minutes_as_a_starter_however_its_times_are_written(cells):
    lab = filled("t,m\n2:15,1\n2:16,2\n2:18,5\n", timed_starter("min")).document
    lab = set_uncertainty(set_unit(lab, 0, "h:min"), 0, "0.05")
    starter = decode_project(project_bytes(without_readings(lab)))
    by_hand = starter
    for row, text in enumerate(cells):
        by_hand = put_cells(by_hand, row, {0: Cells.read([text]), 1: Cells.read([str(row)])})
    content = "t,m\n" + "".join(f"{t},{m}\n" for m, t in enumerate(cells))
    for doc in by_hand, filled(content, starter).document:
        time = outcome(doc).fitted.xs[0]
        assert (time.numbers.tolist(), time.unit) == ([0, 1, 3], "min")
        assert time.bars.tolist() == [0.05] * 3
