"""Sheets with several tables on them."""

import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slopewise.errors import Problem
from slopewise.files.progress import quiet
from slopewise.files.reading.area import Box
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import read_source
from slopewise.files.reading.source import DataFile
from support import document, names, numbers, opened, texts

HEADINGS = [
    *("t (s)", "x (cm)", "m (g)", "F (N)", "U [V]", "I [mA]", "T / K", "p (kPa)", "angle (°)"),
    *("Length", "Period", "Absorbance", "pH", "Volume (mL)", "Height", "r/R", "Spannung", "Strom"),
    *("B (mT)", "f (Hz)", "Depth", "Speed", "Count rate", "c (mol/L)", "Weight", "R (ohm)"),
    *("E (eV)", "Width", "Gain", "Phase", "d (mm)", "Flow", "Torque", "Load", "Strain", "Lux"),
]
TITLES = ["Part 2", "Cooling of water", "Versuch 3: Pendel", "Readings of 12 March", "Results"]
CONSTANTS = [["g", "9.81"], ["room", "21.5", "°C"], ["L =", "0.45"], ["zero error:", "0.02"]]
TWO = "t (s),x (m),,,m (g),F (N)\n1,2.1,,,10,0.1\n2,3.9,,,20,0.2\n3,6.2,,,30,0.31\n4,7.9\n5,9.9\n"


def as_text(cells):
    height, width = (1 + max(place[axis] for place in cells) for axis in (0, 1))
    return "".join(
        "\t".join(cells.get((row, column), "") for column in range(width)) + "\n"
        for row in range(height)
    )


def random_sheet(seed):
    """Tables in a loose grid, each with its own size and corner, among titles and constants."""
    rng = random.Random(seed)
    unused, cells, tables = rng.sample(HEADINGS, len(HEADINGS)), {}, []
    down, across = rng.randint(1, 3), rng.randint(1, 3)
    tops, lefts = [rng.randint(0, 3)] * across, [rng.randint(0, 2)]
    for _ in range(across):
        lefts.append(lefts[-1] + 6 + rng.randint(0, 2))

    def lay(rows, top, left):
        for row, line in enumerate(rows):
            cells.update({(top + row, left + at): text for at, text in enumerate(line)})
        return top + len(rows)

    for _, strip in product(range(down), range(across)):
        top, left = tops[strip] + rng.randint(0, 3), lefts[strip]
        if rng.random() < 0.3:
            top = lay(rng.sample(CONSTANTS, rng.randint(1, 2)), top, left) + 1
        if rng.random() < 0.5:
            top = lay([[rng.choice(TITLES)]], top, left) + rng.randint(0, 1)
        headings, count = [unused.pop() for _ in range(rng.randint(2, 4))], rng.randint(3, 12)
        columns = [
            [f"{rng.uniform(0, 10 ** rng.randint(0, 2)):.2f}" for _ in range(count)]
            for _ in headings
        ]
        if rng.random() < 0.6:
            columns[0] = [str(5 * row + 5) for row in range(count)]
        tables.append((Box(top, top + count + 1, left, left + len(headings)), headings, columns))
        top = lay([headings, *zip(*columns, strict=True)], top, left)
        if rng.random() < 0.3:
            top = lay([["slope", "1.93"]], top + 1, left)
        tops[strip] = top + 1
    return as_text(cells), tables


@settings(max_examples=settings.default.max_examples * 3)
@given(st.integers(0, 2**32))
def test_every_table_that_is_laid_on_a_sheet_is_found_cell_for_cell(seed):
    text, tables = random_sheet(seed)
    source = DataFile.of_bytes(text.encode(), ".tsv", ReadOptions(), quiet)
    boxes = [table.region.box for table in source.tables()]
    assert sorted(map(str, boxes)) == sorted(str(box) for box, _, _ in tables)
    for box, headings, columns in tables:
        read = read_source(source, ReadOptions(tables=(boxes.index(box) + 1,))).document
        assert [column.heading for column in read.columns] == headings
        assert texts(read) == columns


def test_the_likeliest_opens_and_says_that_there_are_others():
    first = opened(TWO)
    assert (names(first.document), first.has_others) == ([("t", "s"), ("x", "m")], True)
    assert first.notes == ("Read A1:B6, one of 2 tables.",)
    assert first.dialect is None  # so Save does not write one table over both


def test_several_get_a_tab_each():
    both = document(TWO, tables=(1, 2))
    assert [(table.name, table.row_count) for table in both.tables] == [("A1:B6", 5), ("E1:F4", 3)]


def test_any_range_can_be_taken():
    assert numbers(document(TWO, cells=Box.parse("a2:b4"))) == [[1, 2, 3], [2.1, 3.9, 6.2]]
    with pytest.raises(Problem, match="nothing in X1:Y5"):
        opened(TWO, cells=Box.parse("X1:Y5"))
    with pytest.raises(Problem, match="as B3:D20"):
        Box.parse("B3")


def test_the_command_line_lists_and_chooses(cli, write):
    path = write(TWO)
    listed = "1 A1:B6, 5 rows: t (s), x (m)\n2 E1:F4, 3 rows: m (g), F (N)\n"
    assert cli("table", path, "--list") == (0, listed, "")
    assert cli("table", path, "--table", 2)[1].startswith("m (g),F (N)\n10,0.1\n")
    assert "F = 0.01050 m" in cli("fit", path, "--x", "m", "--y", "F")[1]
    assert "--list shows the others" in cli("fit", path)[2]
    assert cli("fit", path, "--table", 3) == (
        1,
        "",
        "slopewise: There is no table 3: the last is 2.\n",
    )


def test_segments_under_one_heading_stay_one_table():
    text = "t,v\nSegment 1:\n0,1.0\n1,2.1\n2,2.9\nSegment 2:\n0,5.0\n1,6.1\n2,6.9\n"
    assert texts(document(text))[1:] == [
        ["1.0", "2.1", "2.9", "5.0", "6.1", "6.9"],
        ["Segment 1"] * 3 + ["Segment 2"] * 3,
    ]


def test_settings_between_groups_are_no_readings():
    groups = (f",1,{k}.1\n,2,{k}.3\n,3,{k}.6\n" for k in (1, 2))
    read = opened(",t,s\n" + "\ntilt,15,0.26\n\n".join(groups))
    assert numbers(read.document)[0] == [1, 2, 3, 1, 2, 3]
    assert read.notes == ("Skipped 1 row of settings.",)


def test_named_samples_at_the_end_are_kept_whatever_they_hold():
    standards = "".join(f"S{k},{k * 10},0.{k}1,\n" for k in range(1, 7))
    text = f"sample,c,A,dilution\n{standards}P1,,0.3,2\nP2,,spilt,2\nP3,,0.4,10x\nP4,,0.5,1/10\n"
    assert texts(document(text))[0][-4:] == ["P1", "P2", "P3", "P4"]


def test_a_note_at_the_lower_corner_adds_no_rows():
    text = ",t,v\n,1,2.1\n,2,3.9\n,3,6.2\nerror\n0.04\n"
    assert texts(document(text)) == [["1", "2", "3"], ["2.1", "3.9", "6.2"]]


@pytest.mark.parametrize("part", [{"cells": Box.parse("A1:B4")}, {"last_line": 4}])
def test_part_of_a_plain_file_is_not_saved_over_the_whole(part):
    read = opened("t,v\n1,2.1\n2,3.9\n3,6.2\n4,7.7\n5,9.9\n", **part)
    assert (read.dialect, read.notes[0][:7]) == (None, "Skipped")


def test_a_neighbours_mean_row_deletes_no_reading():
    text = "n,m,,U,I\n1,10,,0.2,4\n2,20,,0.4,8\n3,30,,0.6,13\nMean,20,,0.8,16\n"
    assert numbers(document(text, tables=(2,))) == [[0.2, 0.4, 0.6, 0.8], [4, 8, 13, 16]]


@pytest.mark.parametrize("first", ["R (ohm),100\n", ""])
def test_a_parameter_row_names_a_segment(first):
    doc = document(f"V,I\n{first}1,10\n2,21\n3,30\nR (ohm),220\n1,4.5\n2,9\n3,14\n")
    assert numbers(doc)[1] == [10, 21, 30, 4.5, 9, 14]
    assert texts(doc)[2][2:4] == [first.strip().replace(",", " "), "R (ohm) 220"]


@pytest.mark.parametrize("options", [{"tables": (1,)}, {"cells": Box.parse("B3:F4")}])
def test_a_table_typed_across_is_turned_wherever_it_stands(options):
    text = ",Results\n\n,V (mL),0,5,10,15\n,pH,2.1,3.5,5,6.4\n\nL,T\n1,2\n2,2.9\n3,3.5\n"
    assert numbers(document(text, **options)) == [[0, 5, 10, 15], [2.1, 3.5, 5, 6.4]]


def test_means_with_no_label_are_no_reading():
    rows = "F,x\n10,1.2\n20,2.5\n30,3.6\n40,4.8\n\n"
    assert len(numbers(document(rows + "25,3.03\n"))[0]) == 4
    assert len(numbers(document(rows + "50,6.1\n"))[0]) == 5


def test_constants_that_touch_a_table_are_no_columns():
    text = "I,B,turns,200\n1,0.8,radius,0.105\n2,1.6\n3,2.4\n4,3.2\n5,4.1\n"
    assert names(document(text)) == [("I", ""), ("B", "")]


def test_an_unknown_under_numbered_tubes_stays():
    text = "tube,c,A1,A2\n1,10,0.1,0.11\n2,20,0.2,0.19\n3,30,0.3,0.32\nUnknown,,0.27,0.28\n"
    assert texts(document(text))[0][-1] == "Unknown"


def test_a_merged_heading_reaches_all_its_columns():
    text = (
        "T (K),Time (s),,Mean (s)\n,Trial 1,Trial 2,\n10,79,78,78.5\n20,70,69,69.5\n30,60,62,61\n"
    )
    assert names(document(text))[1:3] == [("Time Trial 1", "s"), ("Time Trial 2", "s")]


def test_every_statistic_under_a_mean_is_skipped():
    text = "who,h,p\nA,180,59\nB,167,68\nC,155,78\nAverage,167,68\nn,3,3\nSEM,7,5\n95% CI,31,24\n"
    assert texts(document(text))[0] == ["A", "B", "C"]


def test_a_result_under_the_last_columns_is_no_row():
    assert len(texts(document("m,F,x\n1,2,3\n2,4,6.1\n3,6,8.8\n,k (N/m),25.2\n"))[0]) == 3


def test_settings_under_a_merged_heading_name_the_columns():
    text = (
        "t (s),[S] (mM),,\n,0.1,0.2,0.5\n0,0.01,0.02,0.01\n15,0.02,0.04,0.06\n30,0.04,0.05,0.09\n"
    )
    assert names(document(text))[:2] == [("t", "s"), ("[S] 0.1 mM", "")]


def test_quantities_down_the_side_are_turned():
    text = ",Rough,One,Two\nm (g),0.51,0.49,0.52\nV (mL),25.5,24.4,25.7\n\nmean,0.1\n"
    assert names(document(text)) == [("trial", ""), ("m", "g"), ("V", "mL")]


def test_dividers_become_a_column():
    text = "Q,h\nLaminar\n1,17\n2,34\n3,51\nTurbulent\n9,276\n12,322\n13,368\n"
    assert texts(document(text))[2] == ["Laminar"] * 3 + ["Turbulent"] * 3


def test_sieve_numbers_are_no_comments():
    text = "Sieve,d,m\n#4,4.75,12.1\n#10,2,55.3\n#40,0.425,210.7\nPan,0,8.2\n"
    assert texts(document(text))[0] == ["#4", "#10", "#40", "Pan"]


@pytest.mark.parametrize(
    ("header", "last"),
    [
        ("T (K),20,T (K),30\nt,A,t,A\n", "A T 30 K"),
        ("Steel,,Brass,\nup,down,up,down\nd,d,d,d\n", "d down Brass"),
    ],
)
def test_what_stands_above_repeated_names_tells_them_apart(header, last):
    assert names(document(header + "1,2,1,3\n2,4.1,2,6\n3,6,3,9.2\n"))[-1][0] == last


def test_unknowns_stay_after_an_empty_row():
    standards = "sample,c,A\nS0,0,0.0\nS1,2,0.2\nS2,4,0.4\nS3,6,0.61\n"
    unknowns = "tap,,0.1\nriver,,0.3\n"
    assert document(f"{standards},,\n{unknowns}").tables == document(standards + unknowns).tables


def test_a_total_with_no_label_is_no_reading():
    counts = "trial,N\n1,5\n2,8\n3,4\n4,6\n5,3\n"
    assert document(f"{counts},26\n").tables == document(counts).tables
    assert document(f"{counts},7\n").tables[0].row_count == 6


def test_a_mean_row_under_a_table_with_an_empty_column_is_no_reading():
    text = "m,T,,L\n1,10,,5\n2,20,,7\n3,30,,12\nMean,20,,8\n"
    assert numbers(document(text)) == [[1, 2, 3], [10, 20, 30], [5, 7, 12]]
