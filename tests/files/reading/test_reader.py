import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.errors import Problem, Question
from slopewise.files import disk
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import open_file, open_source
from support import at_path, document, names, numbers, opened, texts

ROWS = "0.5,1.25\n1.5,2.5\n2.5,-3.75\n3.5,4.0\n"
CLEAN = "t (s),T (°C)\n" + ROWS
NUMBERS = [[0.5, 1.5, 2.5, 3.5], [1.25, 2.5, -3.75, 4.0]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "pipes": CLEAN.replace(",", " | "),
    "markdown": "| t (s) | T (°C) |\n|---|---|\n"
    + "".join(f"|{r.replace(',', '|')}|\n" for r in ROWS.split()),
    "single spaces": CLEAN.replace(",", " "),
    "aligned with decimal commas": GERMAN.replace(";", "     "),
    "sep line": "sep=;\n" + GERMAN,
    "mixed line ends": CLEAN.replace("\n", "\r", 2).replace("\n", "\r\n", 1),
    "double spaced": CLEAN.replace("\n", "\r\r\n"),
    "cp1252": CLEAN.encode("cp1252"),
    "terminal colours": "\x1b[1;32m" + CLEAN.replace("\n", "\x1b[0m\n\x1b[36m"),
    "full-width digits": "t (s),T (°C)\n" + ROWS.translate(str.maketrans("0125.", "０１２５．")),
    "old Mac": CLEAN.encode("mac-roman"),
    "LaTeX": "$t$ (s) & $T$ ($^\\circ$C) \\\\\n\\hline\n"
    + ROWS.replace(",", " & ").replace("\n", " \\\\\n"),
    "dated comment": "# logged 2026-03-12 by the probe\n" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "NULs and marks": "\ufeff\ufeff" + CLEAN.replace("\n", "\n\0"),
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "header over two lines in one cell": '"t\n(s)","T\n(°C)"\n' + ROWS,
    "trailing cells": CLEAN.replace("\n", ",,\n") + ",,,\n",
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "JSON above": '{"rate": 10, "probe": "K"}\n' + CLEAN,
    "title": "Cooling, part 2\n\n" + CLEAN,
    "metadata with numbers": "Gain,5\nRate,100\nRange,0,10\n" + CLEAN,
    "numbers above": "2,4\n\n" + CLEAN,
    "metadata below": CLEAN + "Operator,7\nRoom,21.5\n",
    "metadata beside": "t (s),T (°C),,gain,5\n0.5,1.25,,rate,100\n" + ROWS.split("\n", 1)[1],
    "header in a comment": "# made on Monday\n# t (s),T (°C)\n" + ROWS,
    "spaced header in a comment": "# t (s)  T (°C)\n" + ROWS.replace(",", "\t"),
    "hash then spaces": "# t (s) T (°C)\n" + ROWS.replace(",", " "),
    "units row": "t,T\ns,°C\n" + ROWS,
    "bracketed units row": "Run 1\nt,T\n[s],(°C)\n\n" + ROWS,
    "slash units": "t / s,T [°C]\n" + ROWS,
    "empty row inside": CLEAN.replace("2.5,-", "\n2.5,-"),
    "commented row": CLEAN.replace("2.5,-", "#2.0,99\n2.5,-"),
    "mean row": CLEAN + "Mean,1.0\n",
    "total after a gap": CLEAN + "\nTotal:,4.0\n",
    "header repeated": CLEAN.replace("2.5,-", "t (s),T (°C)\n2.5,-"),
    "another block": CLEAN + "\nm (kg),F (N)\n10,1\n20,2\n30,3\n",
    "another run": CLEAN + "Run 2\n0.5,7\n1.5,8\n2.5,9\n",
    "unlabelled block": CLEAN + "\n\n0.98,0.01\n0.2,0.3\n",
    "noted block below": CLEAN + "\nLINEST\n9.82,0.1\n0.17,0.3\n0.99,0.2\n",
    "total labelled on the right": CLEAN + "8,4.0,<- total\n",
    "settings of the same shape above": "a,1,1\nb,6,6\nc,0,0\nd,2,2\n,"
    + CLEAN.replace("\n", "\n,"),
    "remarks after rows": CLEAN.replace(",", " ").replace("1.25", "1.25 # redo with 2 leads"),
    "typed across the page": "t (s),0.5,1.5,2.5,3.5\nT (°C),1.25,2.5,-3.75,4.0\n",
    "each line in quotes": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "pairs in brackets": "t (s),T (°C)\n" + "".join(f"({line})\n" for line in ROWS.split()),
    "labelled values": "".join("t: {} s, T={}°C\n".format(*r.split(",")) for r in ROWS.split()),
    "spellings": "t (s),T (°C)\n5e-1,1.25°C\n15×10^-1,+2.50\n2.5 s,−3.75\n3.5,4.\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(form):
    doc = document(FORMS[form])
    assert numbers(doc) == NUMBERS
    assert names(doc) == [("t", "s"), ("T", "°C")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n", ["x", "y"]),
        ("T,10,20\n1,2,3\n4,5,7\n", ["T", "10", "20"]),
        ("t,1,2\ns,V,V\n1,2,3\n4,5,7\n", ["t", "1", "2"]),
        ("a,b\n1.5,2,3\n4.5,5,7\n", ["a", "b", "Column 3"]),
        ("a,b,c\n1,2\n4,5\n", ["a", "b", "c"]),
        ("t,t,t\n1,2,3\n4,5,7\n", ["t", "t 2", "t 3"]),
        ("A,,B,\nt,v,t,v\n1,2,3,4\n2,5,7,8\n", ["t A", "v A", "t B", "v B"]),
        ("Name,Ada\nV,A\n1,2\n3,5\n", ["V", "A"]),
        ("L,t (s),\n(cm),1,2\n1,2,3\n2,5,7\n", ["L", "t 1", "t 2"]),
        ("t,a,b\ns,m,m\ntime,across,up\n1,2,3\n2,5,7\n", ["t", "a", "b"]),
        ("Mass (g) Spring length (cm)\n50 1.2\n100 2.5\n", ["Mass", "Spring length"]),
        ("#,a,b\n1,2,3\n2,5,7\n", ["#", "a", "b"]),
        ("Gain,5\nRate,10\n1,2\n3,5\n", ["x", "y"]),
    ],
)
def test_headers(text, expected):
    assert [name for name, _ in names(document(text))] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1;1,878\n2;1,887\n", [1.878, 1.887]),
        ("a\tb\n1\t1,878\n2\t0,435\n", [1.878, 0.435]),
        ("a\tb\n0,5\t1,878\n2\t1,887\n", [1.878, 1.887]),
        ('a,b\n0.5,"1,878"\n2,950\n', [1878, 950]),
        ('a,b\n1,"1,878"\n2,"1,234,567"\n', [1878, 1234567]),
        ("a;b\n0,5;1.878\n2;950\n", [1878, 950]),
        ("a;b\n0.5;1.878\n2;2.500\n", [1.878, 2.5]),
        ('a,b\n1,-1.093\n2,"-1,611"\n3,"-54,7"\n4,-0.5\n', [-1.093, -1.611, -54.7, -0.5]),
        ("a,b\n1,oops\n2,3\n3,n/a\n4,5\n5,?!\n", [None, 3, None, 5, None]),
        ("a    b    c\n1    2.5  7\n2         8\n3    4.5  9\n", [2.5, None, 4.5]),
        ("a b\n1 900 Hz\n2 2 kHz\n", [900, 2000]),
        ("a\t\tb\n1\t\t2\n123456789\t3\n", [2, 3]),
        ("a,b,c,d\n1,2,1,5\n,,2,6\n,,3,7\n", [2, None, None]),
        ("fringe,x\nmin,1\nmax,2\nmin,3\n", [1, 2, 3]),
        ("trial,x,y\nA,1,2\nB,2,4\nC,3,5\nAverage,2,3.7\nMax,3,5\n", [1, 2, 3]),
        ("s,c,A\nBlank,0,0\nStd 1,2,1\nStd,4,2\nStd,6,3\n", [0, 2, 4, 6]),
        ("T,t\n20,2 min 10 s\n30,1 min 5 s\n40,34 s\n", [130, 65, 34]),
        ("w,a\n1,14°30'\n2,15°\n", [14.5, 15]),
        ('"c" "A"\n"1" 0.2 1.0\n"2" 0.4 2.1\n', [0.2, 0.4]),
        ("14:22:10.123 -> 5,1.02\n14:22:11.123 -> 6,2.1\n14:22:12.123 -> 8,3\n", [5, 6, 8]),
        ("id,x,y\n#1,1,2\n#2,2,4\n", [1, 2]),
        ("day,time,T\n2024-01-01,09:00,5\n2024-01-03,09:00,6\n", [0, 2 * 86400]),
    ],
)
def test_second_column(text, expected):
    assert numbers(document(text))[1] == expected


def test_asks_when_nothing_settles_a_point_beside_semicolons():
    with pytest.raises(Question, match=r"point in 1\.000"):
        opened("a;b\n1.000;1\n2.500;3\n")


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\n1\t12,000\n2\t13,500\n",
        "a;b\n0.5;12,000\n2;13,500\n",
        'a,b\n"1,000","12,000"\n2,"13,500"\n',
    ],
)
def test_asks_when_nothing_settles_a_comma(text):
    with pytest.raises(Question, match=",000"):
        opened(text)
    assert numbers(document(text, decimal="comma"))[1] == [12, 13.5]
    assert numbers(document(text, decimal="point"))[1] == [12000, 13500]


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("t,y,X\n1,2,3\n2,4,7\n", "X", "y"),
        ("Trial,m,F\n1,2,3\n2,4,7\n3,5,9\n", "m", "F"),
        ("Trial,F\n1,3\n2,7\n3,9\n", "Trial", "F"),
        ("n,angle,d\n1,2,3\n2,4,7\n", "n", "angle"),
        ("L,u(L),room,T\n1,0.1,20,3\n2,0.2,20,7\n", "L", "T"),
        ("Constants,,V,I\nR,100,1,2\nT,293,2,4\n,,3,7\n", "V", "I"),
        ("when,t (s),d\n10:00:00,0,1\n10:00:01,1,3\n", "t", "d"),
        ("who,a,b\nAda,1,2\nBo,2,5\n", "a", "b"),
    ],
)
def test_first_x_and_y(text, x, y):
    doc = document(text)
    assert (doc.column(doc.series[0].x[0]).name, doc.column(doc.series[0].y).name) == (x, y)


@pytest.mark.parametrize(
    "header",
    ["L / cm ± 0.1 cm,R / Ω (±2%)", "L (± 0.1 cm),R (Ω +/- 2%)", "L (cm),R (Ω)\n± 0.1 cm,± 2%"],
)
def test_an_uncertainty_in_the_header(header):
    doc = document(header + "\n10,1.2\n20,2.4\n")
    assert names(doc) == [("L", "cm"), ("R", "Ω")]
    assert [column.uncertainty for column in doc.tables[0].columns] == ["0.1 cm", "2%"]


def test_says_what_it_skipped_and_assumed():
    notes = opened("Title\n" + GERMAN + "Mittelwert;1,0\n").notes
    assert notes == (
        "Skipped 1 line above the table, 1 summary row.",
        "Read commas as decimal marks.",
    )
    assert opened(CLEAN).notes == ()


def test_options_override_what_is_found():
    doc = document("10,20\n1,2\n3,4\n5,6\n7,8\n", header_line=1, first_line=3, last_line=4)
    assert (names(doc), texts(doc)) == ([("10", ""), ("20", "")], [["3", "5"], ["4", "6"]])
    assert names(document("т,у\n1,2\n".encode("cp1251"), encoding="cp1251"))[0] == ("т", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"just words\nand more\n", "No rows of numbers"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not a text file"),
        (b"PK\x03\x04" + b"x" * 99, "damaged"),
        (b"\xd0\xcf\x11\xe0" + b"x" * 999, "damaged"),
        (CLEAN.encode("utf-16")[:-1], "cut short"),
        (b"x,y\n1,5,2,25\n2,5,4,75\n", "commas may stand inside"),
        (b"x,y\n1,950.5\n2,1,200.5\n3,990.0\n", "Line 3 has more cells"),
        (b'x,y\n1,2\n2,"3\n3,4\n4,5\n', "Line 3 opens a quotation"),
        (b"1," * 2000 + b"\n", "1,000 columns"),
        (b"1\n" * 5_000_100, "5,000,000 rows"),
        ((b"1," * 500 + b"\n") * 51_000, "25,000,000 cells"),
    ],
    ids=range(12),
)
def test_a_bad_file_gets_a_sentence(content, cause):
    with pytest.raises(Problem, match=cause):
        opened(content)


def test_a_file_that_is_missing_or_too_large(tmp_path, monkeypatch):
    with pytest.raises(Problem, match="no such file"):
        open_file(tmp_path / "none.csv", ReadOptions())
    (tmp_path / "big.csv").write_text(CLEAN, "utf-8")
    monkeypatch.setattr(disk, "MOST_BYTES", 10)
    with pytest.raises(Problem, match="too large"):
        open_file(tmp_path / "big.csv", ReadOptions())


def test_a_long_file_reads_across_its_chunks():
    rows = [f"{i},{2 * i}" for i in range(9000)]
    rows[4100], rows[8500] = "4100,", '"8500","17 kV"'
    x, y = numbers(document("Title\nx,y (V)\n" + "\n".join(rows)))
    assert x == list(range(9000))
    assert y == [None if i == 4100 else 2 * i for i in range(9000)]


PIECES = [*'\n\n\n,,;;\t| "#.-±:/%', "1", "23", "4.5", "1,000", "x", "s", "Mean", "12:30", "sep="]


@given(st.binary(max_size=200) | st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_no_bytes_crash_the_reader(content):
    try:
        doc = document(content)
    except Problem as problem:
        message = str(problem)
    else:
        message = "Read."
        assert {len(column) for column in numbers(doc)} == {doc.tables[0].row_count}
    assert message.endswith((".", "?"))


def test_real_lab_files(reference):
    folder = reference / "lab-files"
    cases = json.loads((folder / "expected.json").read_text("utf-8"))
    assert len(cases) >= 24
    for case in cases:
        doc = open_file(folder / case["file"], ReadOptions(sheet=case.get("sheet", ""))).document
        # Positions count from the file's first column, which may lie left of the table.
        shift = max(0, max(case[axis]["column"] for axis in "xy") - len(doc.tables[0].columns))
        x, y = (
            doc.tables[0].columns[case[axis]["column"] - 1 - shift].values.numbers for axis in "xy"
        )
        used = ~np.isnan(x + y)
        assert used.sum() == case["n"], case["file"]
        line = np.polyfit(x[used], y[used], 1)
        assert line == pytest.approx([case["slope"], case["intercept"]], rel=1e-8), case["file"]


def test_every_reading_case(reference, cli):
    folder, wrong = reference / "cases" / "reading", []
    cases = json.loads((folder / "cases.json").read_text("utf-8"))
    assert len(cases) >= 21
    for case in cases:
        status, out, errors = cli("fit", folder / case["file"], *case["options"], "--json")
        for path, value in case["expect"].items() if not status else ():
            expected = value if isinstance(value, str) else pytest.approx(value, rel=1e-6)
            if at_path(json.loads(out), path) != expected:
                wrong.append((case["file"], path, at_path(json.loads(out), path)))
        wrong += [(case["file"], errors)] if status else []
    assert wrong == []


def test_real_sheets_and_loggers_files(reference):
    def has_the_line(case, number):
        path, options = reference / "sheets" / case["file"], ReadOptions(tables=(number,))
        columns = [column.values.numbers for column in open_file(path, options).document.columns]
        for x, y in permutations(columns, 2):
            used = ~np.isnan(x + y)
            if used.sum() == case["n"] and np.ptp(x[used]):
                line = np.polyfit(x[used], y[used], 1)
                if line == pytest.approx([case["slope"], case["intercept"]], rel=1e-6):
                    return True
        return False

    cases, missed = json.loads((reference / "sheets" / "expected.json").read_text("utf-8")), []
    assert len(cases) >= 9
    for case in cases:
        count = len(open_source(reference / "sheets" / case["file"], ReadOptions()).tables())
        if not any(has_the_line(case, number) for number in range(1, count + 1)):
            missed.append(case["file"])
    assert missed == []


def test_the_notice_names_an_encoding_that_is_not_unicode():
    assert opened(CLEAN.encode("cp1252")).notes == ("Read the text as Western European (cp1252).",)
    assert not opened(CLEAN).notes


def test_a_start_and_an_increment_make_a_time_column():
    read = document("X,CH1,Start,Increment\nSequence,Volt,-1e-3,5e-4\n0,1.5\n1,1.25\n2,0.5\n3,0\n")
    assert axes(read) == ["time", "CH1"]
    assert numbers(read)[::2] == [[0, 1, 2, 3], [-0.001, -0.0005, 0, 0.0005]]


def test_a_plate_and_a_ratio_keep_their_headings():
    plate = document(",1,2,3\nA,0.11,0.52,0.23\nB,0.14,0.55,0.21\nC,0.12,0.58,0.26\n")
    assert [name for name, _ in names(plate)[1:]] == ["1", "2", "3"]
    assert names(document("r/R,v/v0\n" + ROWS)) == [("r/R", ""), ("v/v0", "")]


def axes(doc):
    return [doc.column(i).name for i in (*doc.series[0].x, doc.series[0].y)]


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Probe", [1, 2, 3, 4]),
        ("Trial Spring A", [1, 2, 3, 4]),
        ("Subject", [101, 102, 104, 108]),
        ("Student ID", [40213, 40877, 41002, 43950]),
        ("L (m)", [0.2, 0.35, 0.5, 0.8]),
        ("ΔL (cm)", [0.1, 0.1, 0.2, 0.2]),
    ],
)
def test_the_first_x_and_y_are_different_measurements(heading, values):
    columns = {"L (cm)": [20, 35, 50, 80], heading: values, "T (s)": [0.9, 1.2, 1.4, 1.8]}
    rows = [columns, *zip(*columns.values(), strict=True)]
    assert axes(document("".join(",".join(map(str, row)) + "\n" for row in rows))) == ["L", "T"]
