import csv
import json
import math

import openpyxl
import pytest
from scipy.stats import linregress

from slopewise.document.edits.tables import duplicate_table, rename_table
from slopewise.files.project.codec import decode_project
from support import FIVE, project_bytes

LENGTHS = [0.3, 0.5, 0.7, 0.9, 1.1]
MISSES = [0.01, -0.02, 0.015, 0.01, -0.012]
LAB = "--y=T^2", "--result=g=4*pi^2/slope", "--accepted=g=9.81"


def periods(g):
    return [
        round(math.tau * math.sqrt(L / g) + miss, 3)
        for L, miss in zip(LENGTHS, MISSES, strict=True)
    ]


def readings(g, unit="m", factor=1):
    rows = (f"{T},{L * factor:g}\n" for L, T in zip(LENGTHS, periods(g), strict=True))
    return f"T (s),L ({unit})\n" + "".join(rows)


@pytest.fixture
def starter(cli, write, tmp_path):
    path = tmp_path / "lab.slopewise"
    assert cli("fit", write(readings(5), "teacher.csv"), "--x=L", *LAB, "--save", path)[0] == 0
    return path


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_class_gets_a_row_each_and_one_failure_stops_no_other(cli, write, starter, tmp_path):
    files = [
        write(readings(9.81), "ann.csv"),
        write(FIVE, "=bo.csv"),
        write(readings(8, "cm", 100), "cy.csv"),
    ]
    out = tmp_path / "class.csv"
    status, printed, errors = cli("fit", *files, "--like", starter, "--fits", out, "--json")
    assert status == 1
    assert f"slopewise: {files[1]}: There is no column" in errors
    answers = list(map(json.loads, printed.splitlines()))
    assert [(a["file"], a["results"]["g"]["agrees"]) for a in answers] == [
        (str(files[0]), True),
        (str(files[2]), False),
    ]
    ann, bo, cy = rows_of(out)
    assert [row["g agrees"] for row in (ann, bo, cy)] == ["yes", "", "no"]
    assert "no column" in bo["problem"]
    assert "converted from cm to m" in cy["notes"]
    line = linregress(LENGTHS, [T**2 for T in periods(8)])
    assert float(cy["g (m/s²)"]) == pytest.approx(math.tau**2 / line.slope)
    assert float(cy["u(g) (m/s²)"]) == pytest.approx(math.tau**2 * line.stderr / line.slope**2)


def test_a_pattern_is_expanded_and_each_file_has_its_own_outputs(cli, write, starter, tmp_path):
    for name in ("s1", "s2"):
        write(readings(9.8), f"{name}.csv")
    status, printed, _ = cli(
        "fit", tmp_path / "s*.csv", "--like", starter, "--save", tmp_path / "{}.slopewise"
    )
    assert (status, printed.count("== "), printed.count("g agrees")) == (0, 2, 2)
    out = tmp_path / "class.csv"
    assert cli("fit", tmp_path / "s*.slopewise", "--fits", out)[0] == 0
    assert [row["g agrees"] for row in rows_of(out)] == ["yes", "yes"]


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [
        ("--plot", "one.png", "put {} for each"),
        ("--fits", "b.csv", "which is being read"),
        ("--fits", "lab.slopewise", "which is being read"),
        ("--fits", "class.xlsx", "name it class.csv"),
    ],
)
def test_no_output_replaces_another_file(cli, write, starter, tmp_path, option, name, cause):
    files = [write(readings(9.8), name) for name in ("a.csv", "b.csv", "b.txt")]
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, errors = cli("fit", *files, "--like", starter, option, tmp_path / name)
    assert status == 1
    assert cause in errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_runs_get_a_row_each(cli, write, tmp_path):
    content = "g,x,y\na,1,2\na,2,4.1\na,3,6\nb,1,3\nb,2,6.1\nb,3,9\n"
    out = tmp_path / "class.csv"
    cli("fit", write(content, "p.csv"), write(content, "q.csv"), "--by=g", "--fits", out)
    found = [(row["run"], round(float(row["slope"]))) for row in rows_of(out)]
    assert found == [("a", 2), ("b", 3)] * 2


def test_the_table_that_a_starter_needs_is_found_among_others(cli, write, starter):
    other = "a,b\n" + "".join(f"{i},{i * i}\n" for i in range(30))
    status, printed, _ = cli("fit", write(f"{other}\n\n{readings(9.81)}"), "--like", starter)
    assert (status, "g agrees" in printed) == (0, True)


def test_files_of_one_name_get_outputs_of_their_own(cli, write, starter, tmp_path):
    for folder in ("ann", "bo", "out"):
        (tmp_path / folder).mkdir()
    files = [write(readings(9.8), name) for name in ("ann/g.csv", "bo/g.csv", "cy.csv", "cy.txt")]
    assert cli("fit", *files, "--like", starter, "--save", tmp_path / "out/{}.slopewise")[0] == 0
    saved = {path.stem for path in (tmp_path / "out").iterdir()}
    assert saved == {"ann g", "bo g", "cy.csv", "cy.txt"}


def test_an_output_that_fails_leaves_the_numbers(cli, write, starter, tmp_path):
    options = "--fits", tmp_path / "class.csv", "--save", tmp_path / "nowhere/{}.slopewise"
    assert cli("fit", write(readings(9.81)), "--like", starter, *options)[0] == 1
    (row,) = rows_of(tmp_path / "class.csv")
    assert (row["g agrees"], bool(row["problem"])) == ("yes", True)


def test_other_names_are_matched_when_told(cli, write, starter):
    files = [write(readings(9.81).replace("T (", f"{t} ("), f"{t}.csv") for t in ("T", "P", "per")]
    status, _, errors = cli("fit", *files, "--like", starter, "--match", "T=P")
    assert (status, errors.count("slopewise:"), '--match "T=per"' in errors) == (1, 1, True)
    assert cli("fit", *files, "--like", starter, "--match", "T=P", "--match", "T=per")[0] == 0


def test_sheets_go_into_the_tables_of_their_names(cli, write, starter, tmp_path):
    lab = decode_project(starter.read_bytes())
    lab = duplicate_table(rename_table(lab, lab.tables[0].id, "Earth"), lab.tables[0].id)
    starter.write_bytes(project_bytes(rename_table(lab, lab.tables[1].id, "Moon")))
    book, path = openpyxl.Workbook(), tmp_path / "both.xlsx"
    for name, g in (("moon", 1.6), ("Earth", 9.81)):
        sheet = book.create_sheet(name)
        for row in [("T (s)", "L (m)"), *zip(periods(g), LENGTHS, strict=True)]:
            sheet.append(row)
    book.save(path)
    status, printed, _ = cli("fit", path, "--like", starter)
    assert (status, "g agrees" in printed) == (0, True)
    status, _, errors = cli("fit", path, "--like", starter, "--sheet", "Earth")
    assert (status, "no readings for Moon" in errors) == (1, True)


def test_bars_that_are_too_small_are_widened_in_the_class_table_too(cli, write, tmp_path):
    out = tmp_path / "class.csv"
    assert (
        cli("fit", write(FIVE, "ann.csv"), write(FIVE, "bo.csv"), "--uy=0.01", "--fits", out)[0]
        == 0
    )
    from_the_scatter = linregress(range(5), [1, 3, 7, 13, 21]).stderr
    assert float(rows_of(out)[0]["u(slope)"]) == pytest.approx(from_the_scatter)
