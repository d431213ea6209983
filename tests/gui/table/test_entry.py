"""Pasting, the cell being typed, and dragging columns."""

import pytest
from PySide6.QtCore import QPoint

from slopewise.files.project.codec import decode_project
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.text_line import Offer
from support import FIVE, names, numbers, texts

RUN = "Time (s),Absorbance\n0,1.0\n10,0.5\n20,0.25\n30,0.125\n"


def set_up_run(lab):
    lab.open(RUN)
    lab.expect(lab.fill("lnA\tln(Absorbance)\n"), lab.fill("k = -slope\n"))
    lab.key("Ctrl+M", "Ctrl+R")
    assert "k = 0.0693" in lab.result


@pytest.mark.parametrize("first", ["<0.01", "OVER", "> 2.5", "O.L.", "<LOD"])
@pytest.mark.parametrize("emptied", [False, True])
def test_a_reading_out_of_range_is_no_heading(lab, first, emptied):
    if not emptied:
        lab.open(FIVE)
    lab.cell(0, 0)
    lab.paste(f"{first}\n2\n3\n4\n5\n")
    assert (texts(lab.model.document)[0], names(lab.model.document)[0]) == (
        [first, *"2345"],
        ("x", ""),
    )


@pytest.mark.parametrize(
    ("answer", "top"), [("A heading", "2"), ("In place of a reading", "spilt")]
)
def test_a_word_that_could_be_either_is_asked_about(lab, answer, top):
    lab.open(FIVE)
    lab.cell(0, 1)
    lab.expect(answer)
    lab.paste("spilt\n2\n3\n4\n5\n")
    assert lab.rows[0][1] == top


@pytest.mark.parametrize("cleared", [False, True])
def test_a_new_run_goes_into_the_old_ones_columns_by_name(lab, cleared):
    set_up_run(lab)
    if cleared:
        lab.key("Ctrl+A", "Del")
    lab.cell(0, 0)
    lab.paste("absorbance\tTime (s)\n0.9\t0\n0.3\t10\n0.1\t20\n")
    assert numbers(lab.model.document)[:2] == [[0, 10, 20], [0.9, 0.3, 0.1]]
    assert "k = 0.1098" in lab.result
    assert "by name" in lab.notice


def test_a_run_with_other_headings_keeps_the_model_and_results(lab):
    lab.open(RUN)
    lab.choose(lab.window.pane.model_choice, "Exponential")
    lab.expect(lab.fill("life = 1/k\n"))
    lab.key("Ctrl+R", "Ctrl+A", "Del")
    lab.cell(0, 0)
    lab.expect("t (s)", "N")
    lab.paste("t (s)\tN\n0\t80\n5\t40\n10\t20\n15\t10\n")
    assert "life = 7.21" in lab.result


def test_columns_under_other_names_are_asked_about(lab):
    set_up_run(lab)
    lab.cell(0, 0)
    lab.expect("Into Absorbance", "Into a new column", "Into Time")
    lab.paste("Abs\tpH\tt (s)\n0.9\t7\t0\n0.3\t7\t10\n0.1\t7\t20\n")
    assert [name for name, _ in names(lab.model.document)] == ["t", "Abs", "lnA", "pH"]
    assert "k = 0.1098" in lab.result


def test_a_run_in_another_unit_leaves_ranges_and_read_offs_where_they_were(lab):
    lab.open(RUN)
    lab.expect(lab.fill("\t20\n"), lab.fill("\t15\n"))
    lab.menu("Fit only a range of x")
    lab.key("Ctrl+D")
    lab.paste("Time (ms)\tAbsorbance\n0\t1\n10000\t0.8\n20000\t0.6\n30000\t0\n")
    assert "Absorbance = 0.7" in lab.result
    assert "up to 20 s" in lab.result


@pytest.mark.parametrize(
    "times", [["22:00", "23:00", "00:00", "01:00"], ["0:00", "9:00", "8:00", "12:00"]]
)
def test_cells_copied_within_the_window_keep_their_meaning(lab, times):
    lab.open("t,T\n" + "".join(f"{t},{i}\n" for i, t in enumerate(times)))
    lab.key("Ctrl+Del")
    lab.menu("Sort descending")
    before = numbers(lab.model.document)
    lab.key("Ctrl+A", "Ctrl+X", "Ctrl+V")
    lab.click(lab.window.tabs.tables.plus)
    lab.key("Ctrl+V")
    assert numbers(lab.model.document) == before + before


def test_a_second_run_pasted_into_empty_columns_leaves_the_first(lab):
    lab.open(RUN)
    lab.cell(0, 1)
    lab.menu("Insert column after")
    lab.paste("Time (s)\tAbsorbance\n0\t7\n")
    assert lab.rows[0] == ["0", "1.0", "0", "7"]


def test_rows_in_another_unit_do_not_join_a_column(lab):
    lab.open(RUN)
    lab.cell(4, 0)
    lab.paste("Time (min)\tAbsorbance\n1\t0.01\n")
    assert (len(lab.rows), lab.notice) == (5, "The pasted Time is in min, but Time is in s.")


def test_a_cut_row_with_a_calculated_column_can_be_pasted_back(lab):
    set_up_run(lab)
    before, header = lab.rows, lab.table.verticalHeader()
    lab.click(header.viewport(), QPoint(5, header.sectionViewportPosition(1) + 5))
    lab.key("Ctrl+X")
    assert lab.rows[1] == ["", "", ""]
    lab.key("Ctrl+V")
    assert lab.rows == before


def test_a_cell_that_awaits_its_question_is_saved_and_is_not_lost_by_quitting(lab):
    path = lab.open(FIVE)
    lab.type("3,100")
    lab.expect("Cancel")
    assert not lab.window.close()
    lab.settle()
    lab.type("3,100")
    lab.expect("Thousands: 3100")
    lab.key("Ctrl+S")
    assert path.read_text().splitlines()[1] == "3100,1"


@pytest.mark.parametrize(("typed", "kept"), [("42", "42"), ("3,100", "3,100 ?")])
def test_the_recovery_copy_has_the_cell_being_typed(lab, typed, kept):
    lab.open(FIVE)
    lab.type(typed)
    lab.window.files.recovery.flush()
    (copy,) = (lab.folder / "home" / "recovery").glob("*.slopewise")
    assert texts(decode_project(copy.read_bytes()))[0][0] == kept
    lab.key("Esc")
    lab.window.files.recovery.flush()
    assert not copy.exists()


def test_ctrl_delete_in_a_cell_deletes_a_word_and_not_the_row(lab):
    lab.open(FIVE)
    lab.key("F2")
    lab.type("12 cm")
    lab.key("Left", "Left", "Ctrl+Del", "Return")
    assert (lab.rows[0], len(lab.rows)) == (["12", "1"], 6)


def test_dragging_a_heading_moves_its_column_and_changes_no_result(lab):
    set_up_run(lab)
    result, header = lab.result, lab.table.horizontalHeader()
    start, end = (QPoint(header.sectionViewportPosition(i) + 20, 8) for i in (1, 0))
    lab.drag(header.viewport(), start, end - QPoint(15, 0))
    assert (lab.rows[0][:2], lab.result, header.logicalIndex(0)) == (["1.0", "0"], result, 0)
    lab.key("Ctrl+Z")
    assert lab.rows[0][:2] == ["0", "1.0"]


def give_unit(lab, unit):
    lab.cell(0, 0)
    lab.key("Up", "Up")
    lab.type(f"{unit}\n")


def test_pasted_times_are_described_once_and_only_while_that_holds(lab):
    give_unit(lab, "min")
    lab.cell(0, 0)
    lab.paste("2:15\t60\n2:16\t50\n2:18\t36\n")
    assert lab.notice.count("is read as minutes:seconds") == 1
    assert "counts minutes" in lab.notice
    give_unit(lab, "h:min")
    assert (lab.notice, numbers(lab.model.document)[0]) == ("", [0, 1, 3])


def test_a_heading_shows_how_its_times_are_written_and_what_they_count_in(lab):
    lab.open("t,h\n0:00:00,60\n0:45:00,52\n1:30:00,46\n")
    give_unit(lab, "min:s")
    assert [row[0] for row in lab.rows[:3]] == ["0:00", "0:45", "1:30"]
    assert lab.table.cells.heading(0).unit == "min:s → s"


def test_a_link_to_another_table_keeps_the_cell_being_typed(lab):
    lab.open(FIVE)
    first = lab.window.selection.series.id
    (path := lab.folder / "b.csv").write_text("x,y\n1,3\n2,6.1\n3,8.9\n")
    lab.expect(path)
    lab.menu("Add a file as another series")
    lab.cell(0, 0)
    lab.type("77")
    lab.window.result.offerTaken.emit(first, Offer("", Id.SHOW_ALL))  # the focus stays
    assert texts(lab.model.document)[2] == ["77", "2", "3"]
