import json
import os
import subprocess
import sys

import pytest
from scipy import stats

from slopewise.gui.start import load_qt
from support import COMMAND, FIVE


def test_json(cli, write):
    status, out, _ = cli("fit", write(FIVE), "--json")
    answer = json.loads(out)
    assert status == 0
    assert answer["parameters"]["slope"] == {
        "value": 5.0,
        "uncertainty": pytest.approx((14 / 30) ** 0.5, rel=1e-15),
        "interval": pytest.approx(stats.t.interval(0.95, 3, 5, (14 / 30) ** 0.5)),
        "unit": "",
        "text": "5.00 ± 0.68",
    }
    expected = {"n": 5, "dof": 3, "method": "ordinary", "mean_point": [2, 9], "rss": 14}
    assert answer["equation"] == "5.00*x - 1.0"
    assert expected.items() <= answer.items()


def test_unknown_is_null_and_exact_is_zero(cli, write):
    for rows, uncertainty in (("1,2\n2,4\n", None), ("1,2\n2,4\n3,6\n", 0)):
        answer = json.loads(cli("fit", write(rows), "--json")[1])
        assert answer["parameters"]["slope"]["uncertainty"] == uncertainty


def test_columns_by_name_or_position(cli, write):
    path = write("a,Time (s),d (m)\n5,1,2\n3,2,4.1\n9,3,6\n")
    out = cli("fit", path, "--x", "time", "--y", "#3", "--model", "proportional")[1]
    assert out.startswith("d = 2.014 × Time\nslope = 2.014 ± 0.016 m/s\n")
    assert cli("fit", write(FIVE), "--x", "y")[1].startswith("x = ")


def test_a_column_is_added_and_the_project_saved(cli, write, tmp_path):
    path, saved = write("L (cm),t (s)\n30,11\n60,15.5\n90,19\n"), tmp_path / "a.slopewise"
    columns = "--column", "T = t/10", "--column", "T2 [ms^2] = T^2"
    assert cli("table", path, *columns)[1].splitlines()[:2] == [
        "L (cm),t (s),T (s),T2 (ms^2)",
        "30,11,1.1,1210000.0000000002",
    ]
    options = "--y", "T2", "--result", "g [m/s^2] = 4*pi^2/slope", "--save", saved
    out = cli("fit", path, *columns, *options)[1]
    assert "g = 9.8" in out
    assert cli("fit", saved)[1] == out
    assert "g = 98" in cli("fit", saved, "--result", "g [cm/s^2] = 4*pi^2/slope")[1]
    assert "would replace" in cli("fit", saved, "--save", saved)[2]
    advice = cli("table", path, "--column", "l = L/100")[2]
    assert 'Write "L/100[1]" for row 1 = 0.3 cm, or "L/100[cm/m]" for row 1 = 0.3 m.' in advice


def test_table_is_plain_csv(cli, write):
    path = write("Lab 2\nt;f;L [m]\n10:00:00;900 Hz;1,20 ± 0,05\n10:01:00;2 kHz;-\n")
    status, out, errors = cli("table", path)
    assert (status, out) == (0, "t (s),f (Hz),L (m),u(L) (m)\n0,900,1.2,0.05\n60,2000,,\n")
    assert "Skipped 1 line" in errors


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (FIVE, ["--x", "nope"], "#1 x, #2 y"),
        (FIVE, ["--plot", "a.bmp"], ".png, .svg or .pdf"),
        (FIVE, ["--wrong"], "--wrong"),
        (FIVE, ["--encoding", "klingon"], "klingon"),
        ("x,y\n1,2\n", [], "One point"),
        ("x\ty\n1\t1,200\n2\t2,300\n", [], "--decimal comma or --decimal point"),
        ("x,y\n01/02/2024,1\n02/02/2024,2\n", [], "--dates dmy or --dates mdy"),
    ],
)
def test_a_failure_is_one_line(cli, write, content, options, cause):
    status, out, errors = cli("fit", write(content), *options)
    assert (status, out, errors.count("\n")) == (1, "", 1)
    assert cause in errors


def test_fit_never_imports_qt(write, tmp_path):
    arguments = [
        "-X",
        "importtime",
        "-m",
        "slopewise",
        "fit",
        write(FIVE),
        "--plot",
        tmp_path / "a.svg",
    ]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    assert "5.00 ± 0.68" in done.stdout.decode()
    assert b"matplotlib" in done.stderr
    assert b"PySide6" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("platform", "advice"), [({}, "no display"), ({"QT_QPA_PLATFORM": "missing"}, "apt install")]
)
def test_a_window_that_cannot_open_says_what_to_do(platform, advice):
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    done = subprocess.run(COMMAND, env=bare | platform, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert advice in done.stderr


def test_well_behaved_data_have_no_notes(cli, write):
    assert json.loads(cli("fit", write("1,2.1\n2,3.8\n3,6.1\n4,8\n"), "--json")[1])["notes"] == []


def test_missing_qt_libraries_say_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    monkeypatch.setattr(sys, "platform", "linux")
    assert load_qt() == 1
    assert "apt install libegl1" in capsys.readouterr().err


def test_a_run_with_no_fit_does_not_hide_a_result_that_cannot_be_calculated(cli, write):
    content = "x,y,g\n1,1,a\n2,2.1,a\n3,2.9,a\n1,2,b\n2,4.1,b\n3,6,b\n1,5,c\n"
    status, _, errors = cli("fit", write(content), "--by=g", "--result=q=nosuch*slope")
    assert status == 1
    assert "q_a" not in errors
