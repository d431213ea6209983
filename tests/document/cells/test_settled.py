"""What cells mean is settled as they come in, and stays so through later edits and saving."""

import numpy as np
import pytest

from slopewise.document.cells.cells import Cells
from slopewise.document.edits.columns import set_unit, type_unit
from slopewise.document.edits.rows import put_cells, remove_rows, sort_rows
from slopewise.document.model.document import Document
from slopewise.document.model.rows import Rows
from slopewise.files.export.csv_writer import Dialect
from slopewise.files.project.codec import decode_project
from support import document, lost, numbers, pairs, project_bytes, save

HOUR, DAY = 3600, 86400


def column(*cells):
    return pairs(cells, [(7 * i) % 5 + i / 10 for i in range(len(cells))])


def typed(doc, row, *cells):
    for at, text in enumerate(cells, row):
        doc = put_cells(doc, at, {0: Cells.read([text])})
    return doc


@pytest.mark.parametrize(
    ("cells", "left"),
    [
        (["0:00", "2:00", "4:00", "8:00", "16:00"], [480, 960]),
        (["23:00", "23:30", "00:00", "00:30", "01:00"], [1.5 * HOUR, 2 * HOUR]),
        (["12:10", "12:30", "12:50", "1:10", "1:30"], [HOUR, HOUR + 1200]),
        (
            ["13/01/2024", "20/01/2024", "27/01/2024", "01/02/2024", "01/03/2024"],
            [19 * DAY, 48 * DAY],
        ),
        (["1 V", "2 V", "3 V", "400 mV", "500 mV"], [0.4, 0.5]),
        (["1.5", "2.5", "3.5", '"4,000"', '"5,000"'], [4000, 5000]),
        (["820", "1k", "330", "4.7k", "10k"], [4700, 10000]),
    ],
)
def test_removing_the_rows_that_showed_the_meaning_changes_none_of_the_rest(cells, left):
    doc = column(*cells)
    doc = remove_rows(doc, doc.tables[0].id, Rows(((0, 3),)))
    assert numbers(doc)[0] == numbers(decode_project(project_bytes(doc)))[0] == left


@pytest.mark.parametrize(
    "cells",
    [
        ["21:00", "23:00", "01:00", "03:00"],
        ["11:50", "12:20", "12:50", "1:20", "1:50"],
        ["0:00", "8:00", "25:30"],
        ["58.2", "1:03.5", "1:10.0"],
        ["1.2 cm", "2.5", "3.7"],
        ["02/01/2024", "13/01/2024", "01/02/2024"],
    ],
)
def test_typing_one_by_one_gives_what_a_file_does(cells):
    assert numbers(typed(Document(), 0, *cells))[0] == numbers(column(*cells))[0]


def test_a_corrected_clock_time_stays_on_its_day():
    doc = column("22:00", "23:00", "00:10", "01:00")
    assert numbers(typed(doc, 2, "00:05"))[0][2] == 2 * HOUR + 300
    assert numbers(typed(doc, 2, "23:55"))[0][2] == 2 * HOUR - 300


@pytest.mark.parametrize("slip", ["02:00", "1:00", "22:00"])
def test_a_slip_that_is_corrected_leaves_nothing_behind(slip):
    doc = typed(typed(column("09:00", "10:00", "11:00"), 3, slip, "13:00"), 3, "12:00")
    assert numbers(doc)[0] == [HOUR * i for i in range(5)]


@pytest.mark.parametrize("row", range(1, 6))
@pytest.mark.parametrize("slip", ["2:20", "2:01", "1:20", "0:20", "4:20", "23:20"])
@pytest.mark.parametrize("is_typed", [False, True])
def test_a_slip_of_hours_leaves_no_midnight_once_it_is_corrected(row, slip, is_typed):
    right = [f"14:{minute:02}" for minute in range(5, 40, 5)]
    cells = [*right[:row], slip, *right[row + 1 :]]
    doc = set_unit(column("", ""), 0, "h:min")
    doc = typed(doc, 0, *cells) if is_typed else put_cells(doc, 0, {0: Cells.read(cells)})
    assert np.diff(numbers(typed(doc, row, right[row]))[0]).tolist() == [300] * 6


@pytest.mark.parametrize("slip", ["2:20", "1:20"])
def test_times_typed_after_a_slip_are_on_the_day_of_those_before_it(slip):
    doc = typed(Document(), 0, "14:05", "14:10", "14:15", slip, "14:25", "14:30")
    assert numbers(doc)[0][4:] == [1200, 1500]


def test_a_cell_that_would_change_the_meaning_of_the_others_is_refused_with_advice():
    doc = typed(column("6:10", "12:20"), 2, "25:30")
    assert numbers(doc)[0] == [0, 6 * HOUR + 600, None]
    assert "give the column the unit min:s" in doc.column(0).why_unread(2)
    assert numbers(set_unit(doc, 0, "min:s"))[0] == [370, 740, 1530]


@pytest.mark.parametrize("start", [6, 18])
def test_sorted_clock_times_keep_their_gaps_even_in_a_csv(start, tmp_path):
    doc = column(*(f"{(start + 3 * i) % 24:02}:00" for i in range(6)))
    doc = sort_rows(doc, 1, doc.column(1).values.numbers, descending=False)
    assert numbers(doc)[0] == [3 * HOUR * i for i in (0, 5, 3, 1, 4, 2)]
    assert lost(doc, Dialect()) == ([] if start == 6 else ["how x was typed"])
    save(tmp_path / "a.csv", doc, Dialect())
    assert numbers(document((tmp_path / "a.csv").read_bytes())) == numbers(doc)


def test_one_reading_out_of_turn_does_not_hide_a_midnight():
    assert numbers(column("23:00", "23:30", "23:20", "00:10"))[0] == [0, 1800, 1200, 4200]


def test_a_bare_number_typed_among_minutes_and_seconds_counts_only_if_it_is_no_minute():
    doc = typed(column("0", "0:30"), 2, "1", "1:30")
    assert numbers(doc)[0] == numbers(decode_project(project_bytes(doc)))[0] == [0, 30, None, 90]
    assert doc.column(0).why_unread(2).startswith("Minutes or seconds?")
    assert numbers(typed(column("1:05", "1:02"), 2, "59"))[0] == [65, 62, 59]


def test_times_count_in_the_unit_that_their_column_is_given():
    doc = set_unit(column("23:00", "23:30", "0:30"), 0, "h")
    assert numbers(doc)[0] == [0, 0.5, 1.5]
    assert doc.column(0).values.note.endswith("counts hours from 23:00, and passes midnight")
    assert numbers(typed(doc, 2, "0:45", "1:00"))[0] == [0, 0.5, 1.75, 2]
    assert numbers(set_unit(doc, 0, "s"))[0] == [0, 1800, 5400]
    assert numbers(set_unit(doc, 0, "cm"))[0] == [0, 0.5, 1.5]


def test_a_bare_number_is_never_seconds_in_a_column_of_minutes():
    assert numbers(document("t (min),y\n0:30,1\n1:00,2\n10,3\n"))[0] == [30, 60, None]
    assert numbers(set_unit(column("45", "1:30", "3:00"), 0, "min"))[0] == [0.75, 1.5, 3]


@pytest.mark.parametrize(
    ("cells", "seconds"), [(["0", "20", "45"], [0, 20, 45]), (["0", "45", "1:30"], [0, 45, 90])]
)
def test_plain_numbers_typed_under_minutes_and_seconds_are_seconds(cells, seconds):
    doc = typed(set_unit(Document(), 0, "min:s"), 0, *cells)
    assert (numbers(doc)[0], doc.column(0).values.unit) == (seconds, "s")


def test_a_ratio_with_a_colon_is_no_time():
    assert set_unit(column("1", "2"), 0, "mol:mol").column(0).counted_in == "mol:mol"


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["0:00:00", "0:45:00", "1:30:00"], [0, 45, 90]),
        (["00:00:00", "00:45:12", "01:30:84", "02:15:40"], [0, 45.12, 90.84, 135.4]),
    ],
)
def test_three_fields_that_may_have_no_hours_say_so_and_can_be_told(cells, seconds):
    doc = column(*cells)
    assert "is read as hours:minutes:seconds" in doc.column(0).assumed
    assert doc.column(0).assumed.endswith("give it the unit min:s.")
    assert numbers(type_unit(doc, 0, "min:s"))[0] == seconds
    content = "t (min:s),y\n" + "".join(f"{t},{y}\n" for y, t in enumerate(cells))
    assert numbers(document(content))[0] == seconds


@pytest.mark.parametrize(
    "cells",
    [["0:00:00", "0:00:45", "0:01:30"], ["14:05:00", "14:10:00"], ["0:59:58", "1:00:01"]],
)
def test_three_fields_that_surely_have_hours_keep_them(cells):
    doc = column(*cells)
    assert not doc.column(0).values.advice
    assert numbers(type_unit(doc, 0, "min:s")) == numbers(doc)


@pytest.mark.parametrize("heading", ["t (min.sec)", "t / mm.ss"])
def test_a_point_stands_for_the_colon_where_the_heading_says_so(heading):
    doc = document(f"{heading},y\n0,1\n0.45,2\n1.3,4\n2.05,5\n")
    assert (numbers(doc)[0], doc.column(0).values.unit) == ([0, 45, 90, 125], "s")
